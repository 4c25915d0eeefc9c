"""Follow the result of `SELECT COUNT(*)` through a function, to see if only zero is asked about."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint import Code, File, rule

_QUERY = (
    rb"(?i)select(?:\s|\\n|[\"'+])+(count\s*\(\s*[*1]\s*\))(?:::\w+)?"
    rb"(?:\s+(?:as\s+)?\\?[\"`]?\w+\\?[\"`]?)??(?:\s|\\n|[\"'+f])+from\b"
)
_FUNCTIONS = {
    "python": ("def $_(...): ...",),
    "javascript": ("function (...) { ... }",),
    "typescript": ("function (...) { ... }",),
    "go": ("func $_(...) { ... }",),
    "java": ("$_ $_(...) { ... }",),
    "rust": ("fn $_(...) { ... }",),
    "kotlin": ("fun $_(...) { ... }",),
}
_MOST_STEPS = 12

# Each describes the code right around a value, which is written `@`, with no blanks or parentheses
# beside it.
_ZERO_TEST = (
    r"@\s*(?:(?:>|<=|[=!]==?)\s*['\"]?0[Ln]?['\"]?|(?:>=|<)\s*1[Ln]?)"
    r"|(?:0[Ln]?\s*(?:<|>=|[=!]==?)|1[Ln]?\s*(?:<=|>))\s*@"
    r"|(?:!|not|bool|Boolean)@|(?:if|elif|while)@.*|@\?[^.?:].*|.*\sif@else\b.*|@(?:&&|and\b).*"
)
_NULL_TEST = r"@(?:[=!]==?|is|is not)\s*(?:null|nil|None|undefined)"
_SAME_VALUE = (
    r"(?:await|[+*]|int|Number|parseInt|BigInt|[\w.]*parse(?:Int|Long))?@(?:,\s*10\))?"
    r"|@\?|@(?:\??\.|\[|!|as\b|if\b|\?\?|\?:|\|\||or\b).*|.*(?:\?|&&|\band)@(?::.*)?|\([\w.]+\)@"
)
_MORE_TEXT = r".*\+@|@[+%][^=].*|\w+\s*=@|[\w.$]+(?:<.*>)?@"
# Calls that give their text back, and do not run it.
_STILL_TEXT = r"(?i).*\b(?:text|sql|raw|sprintf|format\w*|rebind|dedent|trim\w*|strip)\b"


@rule(
    "count-only-compared-with-zero",
    literals=["count(*", "count(1)", "count( *", "count( 1", "count (*", "count (1)"],
)
def count_only_compared_with_zero(file: File) -> Iterator[Code]:
    for query in re.finditer(_QUERY, file.data):
        count = file.at(query.span(1))
        string = count.enclosing("$_")
        opener = file.data[string.start : query.start()] if string else b""
        if string and re.fullmatch(rb"[a-zA-Z#]*[\"'`]+(?:\s|\\n?)*", opener):
            tests = list(_uses(file, string, True, _MOST_STEPS))
            if tests and all(tests):
                yield count


def _uses(file: File, value: Code, is_text: bool, steps: int) -> Iterator[bool]:
    """Yield, for each use that a value leads to, whether it only tells zero from the rest."""
    while parent := value.enclosing("$_"):
        if not steps or (is_text and re.search(r"(?i)\b(?:group\s+by|union)\b", value.text)):
            yield False
            return
        context = _context(file, value, parent)
        call = parent.matches("$CALLEE(...)")
        assignment = parent.matches("$TARGET = $VALUE")
        if _is_statement(file, value):
            yield from _fetches(file, value, steps)
            return
        if assignment and assignment["$VALUE"].start <= value.start:
            yield from _variables(file, assignment["$TARGET"], parent, is_text, steps)
            if file.language == "python" and context.endswith(":=@"):
                yield from _uses(file, parent, is_text, steps - 1)
            return
        if re.fullmatch(_ZERO_TEST, context, re.DOTALL):
            yield True
            return
        if re.fullmatch(_NULL_TEST, context):
            return
        if not _carries_on(value, call, context, is_text):
            yield False
            return
        if call:
            if filled := _filled(file, parent, value):
                yield from _variables(file, *filled, False, steps)
                return
            is_text = is_text and bool(re.fullmatch(_STILL_TEXT, call["$CALLEE"].text, re.DOTALL))
        value = parent


def _carries_on(value: Code, call: Code | None, context: str, is_text: bool) -> bool:
    """Say whether the code around a query, or around its result, still stands for it."""
    is_called = call is not None and call["$CALLEE"].end >= value.end
    is_query = is_text and (call or re.fullmatch(_MORE_TEXT, context, re.DOTALL))
    return bool(is_query or is_called or re.fullmatch(_SAME_VALUE, context, re.DOTALL))


def _filled(file: File, call: Code, value: Code) -> tuple[Code, Code] | None:
    """Return the variable that a call puts its result in, and the code after which it holds it."""
    if file.language == "go":
        others = (
            each for each in call.find("&$TARGET") if not value.start <= each.start < value.end
        )
        return next(((each["$TARGET"], call) for each in others), None)
    if file.language in ("javascript", "typescript"):
        found = call.matches("$_(..., function (..., $RESULT) { ... })")
        if found and not call.matches("$_.catch(...)"):
            return found["$RESULT"], found["$RESULT"]
    return None


def _context(file: File, value: Code, parent: Code) -> str:
    before = file.data[parent.start : value.start].rstrip(b"( \t\r\n").lstrip()
    after = file.data[value.end : parent.end].lstrip(b") \t\r\n").rstrip()
    return (before + b"@" + after).decode(errors="replace")


def _is_statement(file: File, value: Code) -> bool:
    """Say whether a call's result is dropped."""
    line = file.data[file.data.rfind(b"\n", 0, value.start) + 1 : value.start].strip()
    parent = value.enclosing("$_")
    in_block = parent is not None and value in map(_expression, parent.items)
    return line == b"defer" or (in_block and line in (b"", b"await") and value.text.endswith(")"))


def _expression(statement: Code) -> Code | None:
    inner = statement.items
    return inner[0] if len(inner) == 1 and inner[0].start == statement.start else None


def _fetches(file: File, call: Code, steps: int) -> Iterator[bool]:
    """A Python cursor gives the result of `execute` to the next `fetch`."""
    if file.language == "python" and (run := call.matches("$CURSOR.execute(...)")):
        for fetch in _scope(file, call).find("$CURSOR.fetchone()", "$CURSOR.fetchall()"):
            if fetch.start > call.end and fetch["$CURSOR"].text == run["$CURSOR"].text:
                yield from _uses(file, fetch, False, steps - 1)
                return


def _variables(file: File, target: Code, at: Code, is_text: bool, steps: int) -> Iterator[bool]:
    """Follow each variable of a target until it is given another value."""
    if re.search(r"\.|\w\[", target.text):
        yield False  # a field, which other code can read
        return
    writes = ("$TARGET = $_", "&$TARGET") if file.language == "go" else ("$TARGET = $_",)
    for name in sorted(set(re.findall(r"\b[A-Za-z]\w*\b(?!\s*:)|\b_\w+", target.text)) - {"err"}):
        for use in _scope(file, at).find(name):
            if use.start < at.end or use.text != name:
                continue
            again = use.enclosing(*writes)
            if again and again["$TARGET"].start <= use.start < again["$TARGET"].end:
                break
            yield from _uses(file, use, is_text, steps - 1)


def _scope(file: File, code: Code) -> Code | File:
    return code.enclosing(*_FUNCTIONS[file.language]) or file
