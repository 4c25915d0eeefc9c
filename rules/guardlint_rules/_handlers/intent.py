"""Decide what becomes of a handler that drops its error: nothing, a waiver, or a finding."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint import Code
from guardlint_rules._handlers.handler import Handler
from guardlint_rules._handlers.reasons import documented_answer, reason_for
from guardlint_rules._handlers.spellings import FINALLY, LOOPS

# Each of these tables matches the end of a called name. Whatever else is meant takes a reason.
# Calls that look at a value which is at hand, and fail to say that it has another form.
_PARSES = (
    r"\w*[pP]arse\w*|[dD]ecode\w*|\w+[dD]ecode|(Unm|M)arshal\w*|loads|literal_eval|from_?iso\w+"
    r"|strptime|valueOf|URL|URI|RegExp|[cC]ompile|BigInt|atob|Intl\.\w+|int|float|Decimal|UUID"
    r"|to(Int|Long|Float|Double)|Atoi|Sscanf|\w+Unescape|SplitHostPort|json|JSON\.stringify|Date"
    r"|URLSearchParams|Int64|Float64"
)
# Go's way to read or write a whole document, whose failure loses all of it.
_DECODES = r"(Unm|M)arshal\w*|Decode"
# Calls that ask whether something is there, and fail to say no.
_LOOKS = (
    r"(l?stat|access|realpath|readlink)(Sync)?|L?[sS]tat|require(\.resolve)?|import(_module)?"
    r"|Class\.forName|LookPath|Cookie|os\.(Getwd|UserHomeDir|Executable)|filepath\.(Glob|Abs|Rel)"
)
_RELEASES = r"a?[cC]lose(Sync)?|[rR]ollback|[aA]bort|[dD]isconnect|dispose|[kK]ill|terminate"
# With an argument these may name an order or a record.
_RELEASES_ITSELF = r"cancel|destroy|stop|end|release|unsubscribe"
_REMOVES = r"(unlink|rm|rmdir)(Sync)?|rmtree|(os|fs)\.[rR]emove(All)?"
# Calls whose failure costs nothing, or has no other place to be told.
_DISPENSABLE = r"(local|session)Storage\.\w+|print|(std(out|err)|console|_?log(ger|ging)?)\.\w+"
# Calls that only rearrange what is in memory.
_PLAIN = (
    r"(?i:trim\w*|[lr]?strip|split|join|slice|replace(All)?)|to[A-Z]\w*|lower|(starts|ends)_?[wW]ith"
    r"|includes|test|map|filter|push|is[A-Z_]\w*|isinstance|has\w*|len|str|[sS]tring|Number|\[\]byte"
    r"|clone|repeat|pad(Start|End)|charCodeAt|\w*Array\.from|Text(De|En)coder"
    r"|Buffer\.from|slice\.call|then|exists\w*|resolve|New(Reader|Decoder)|(headers|searchParams)\.get"
)
# A name with one of these verbs reaches outside the process.
_OUTSIDE = (
    r"(?i)(^|\.|_)(save|write|send|post|put|patch|insert|update|upsert|delete|create|fetch|query|exec"
    r"|load|read|list\w|publish|store|persist|commit|upload|process|handle|apply|run|charge|sync|dump|get$)"
    r"|(^|\.)_?(db|api|client|http|requests|session|repo\w*|\w*service)\."
)
# So does work that is awaited, or that is given a Go context by which to cancel it.
_WAITS = r"\bawait\b|\((ctx|\w+\.Context\(\))[,)]"
# A call with one of these verbs changes something, so its failure loses work.
_WRITES = (
    r"_*(?i:save|write|send|post|insert|update|upsert|commit|publish|persist|upload|charge)"
    r"([A-Z_]\w*)?|executeUpdate"
)
# These change something too, but may be a clean-up, whose failure loses nothing.
_CHANGES = r"_*(?i:delete|store|put|register)([A-Z_]\w*)?|[cC]reate(Many)?|rm(Sync|tree)?|RemoveAll"
_PASSING = r"(?i)cache|clipboard|postMessage|telemetry|metric|analytics"
# An empty collection passes for data, where null says that there is none.
_COLLECTION = (
    r"(\[\]|\{\}|\b(list|dict|set|tuple|array)\(\)|(List|Set|Map|Array|Vec|listOf|mapOf|setOf)\b"
    r"|\bEmpty<)"
)
_NOTHING = rf"return\b\W*((null|undefined|None|0)\b|$|.*{_COLLECTION}\W*(as .*|of\(\)\W*)?$)"
_TELLS = r"\b(throw|raise)\b|(?i:error|fail|warn|toast|reject|exit|status)\w*[(.]"
_BLAMES_CALLER = r"(?i)not.?found|404"
_ASSERTS = r"\b(expect\(|[aA]ssert)"
# What a test runner calls to tidy up.
_TEARS_DOWN = (
    r"(?i)(async)?tear_?down\w*|(\w+\.)?after(Each|All)?|(t\.|(\w+\.)?add|test|class)Cleanup"
)
_TEST = r"(it|test)(\.\w+)*|test_\w+"
_POLLS = r"(?i)poll|backoff|retry|eventually|until"
_FINDS_PROGRAM = r"""\(\s*\[?["'`](which|where|command -v)\b"""


def unless_harmless(handler: Handler) -> Iterator[Code]:
    """Yield a handler, as a waiver if a comment explains it, unless it is seen to lose nothing."""
    kinds = (
        _is_probe,
        _is_dispensable,
        _is_clean_up,
        _catches_verdict,
        _tries_again,
        _keeps_fallback,
        _fails_later,
        _is_checked_by_test,
    )
    if not any(kind(handler) for kind in kinds):
        yield with_reason(handler)


def with_reason(handler: Handler) -> Code:
    """Return a handler's code, as a waiver if a comment explains it."""
    reason = reason_for(handler)
    if not reason and not _passes_for_data(handler):
        reason = documented_answer(handler)
    return handler.code.excused(reason) if reason else handler.code


def writes(handler: Handler) -> bool:
    """Say whether the work changes something outside the process."""
    return any(_is(_WRITES, name) for name, _ in handler.calls)


def changes_records(handler: Handler) -> bool:
    """Say whether the work stores, sends or deletes something that is more than a copy."""
    names = [name for name, _ in handler.calls if not re.search(_PASSING, name)]
    return any(_is(f"{_WRITES}|{_CHANGES}", name) for name in names)


def is_named_for_a_write(handler: Handler) -> bool:
    """Say whether the function's name promises a write, and the work is all that could do it."""
    name = handler.name_of(handler.functions[0]) if handler.functions else ""
    is_last = all(each.startswith("return") for each in handler.rest)
    return _is(_WRITES, name) and is_last and not re.search(_PASSING, name)


def is_question(handler: Handler) -> bool:
    """Say whether the work only asks if something is there, or if one value has some form."""
    names = _steps(handler)
    return all(_is(f"{_PARSES}|{_LOOKS}", name) and not _is(_DECODES, name) for name in names)


def reaches_outside(handler: Handler) -> bool:
    """Say whether the work shows that it reads, writes or runs something."""
    waits = handler.work is not None and re.search(_WAITS, handler.work.text)
    return bool(waits) or any(re.search(_OUTSIDE, name) for name, _ in handler.calls)


def _is_probe(handler: Handler) -> bool:
    """The work asks a question about something at hand, and the error is the answer no."""
    if handler.work is None:
        return False
    text, names = handler.work.text, _steps(handler)
    if not handler.calls and re.match(r"(import|from) ", text):
        return True
    if _reads_body(handler) or re.match(r"_, \w+ :?= os\.L?[sS]tat\(", text):
        return True
    if names and all(_is(r"access(Sync)?|querySelector(All)?", name) for name in names):
        return True  # there is no data to lose: a selector that is not valid matches nothing
    if _passes_for_data(handler):
        return False
    if names and all(_is(_LOOKS, name) for name in names):
        return True
    if len(names) == 1 and re.search(_FINDS_PROGRAM, text):
        return True
    if not handler.calls:
        return bool(
            re.search(r"\w[.\[]", text) and not re.search(r"`|\w\(|await|throw|raise", text)
        )
    return _only_parses(handler, text, names)


def _only_parses(handler: Handler, text: str, names: list[str]) -> bool:
    """The work opens with a parse or a look-up, and does nothing else that could be lost."""
    if not (names and _is(f"{_PARSES}|{_LOOKS}", names[0])):
        return False
    awaited = re.findall(r"\bawait\s+(?!import\(|[\w.()]+\.(?:json|text)\(\))", text)
    others = [name for name in names if not _is(f"{_PARSES}|{_LOOKS}", name)]
    if not handler.last and not handler.exits:
        # No answer is given, so the other calls are work that is lost. A setter keeps its default.
        return not awaited and all(_is(r"set[A-Z]\w*", name) for name in others)
    return not awaited and not any(re.search(_OUTSIDE, name) for name in others)


def _reads_body(handler: Handler) -> bool:
    """A message that has arrived may have no body, as in `response.json().catch(() => ({}))`."""
    body = r"[\w.]+\s*(\.clone\(\)\s*)?\.(json|text)\(\)"
    return bool(handler.work and re.fullmatch(body, handler.work.text)) and "[]" not in handler.last


def _is_dispensable(handler: Handler) -> bool:
    """All the work is a courtesy, such as a log line, or something that a browser may refuse."""
    names = _steps(handler)
    # The error of a TanStack mutation also goes to its `onError` and its state.
    if names and _is("mutateAsync", names[0]):
        return not any(re.search(_OUTSIDE, name) for name in names if "mutateAsync" not in name)
    needed = [name for name in names if not _is(_DISPENSABLE, name)]
    spared = needed != names and all(_is(_PARSES, name) for name in needed)
    return spared and not _passes_for_data(handler)


def _is_clean_up(handler: Handler) -> bool:
    """The work lets go of a handle, or tidies up after a test."""
    if _returns_success(handler) or writes(handler):
        return False
    steps = [(name, call.text) for name, call in handler.calls if not _is(_PLAIN, name)]
    # In a `finally`, a second error would hide the first.
    releases = f"{_RELEASES}|{_REMOVES}" if handler.within(*FINALLY) else _RELEASES
    if steps and all(
        _is(releases, name) or (_is(_RELEASES_ITSELF, name) and text.endswith("()"))
        for name, text in steps
    ):
        return True
    names = [get(each) for each in handler.functions for get in (handler.name_of, handler.taker_of)]
    tidying = f"{_TEARS_DOWN}|{_TEST}" if handler.within(*FINALLY) else _TEARS_DOWN
    return any(re.fullmatch(tidying, name) for name in names) or _ends_fixture(handler)


def _ends_fixture(handler: Handler) -> bool:
    """What follows the `yield` of a pytest fixture is its tear-down."""
    decorated = handler.functions[0].parent if handler.functions else None
    before = handler.file.data[decorated.start_byte : handler.code.start] if decorated else b""
    return re.match(rb"(?s)@[\w.]*fixture.*\n\s*yield\b", before) is not None


def _catches_verdict(handler: Handler) -> bool:
    """The type that is caught is one answer, such as `NumberFormatException`."""
    header = re.match(r"catch\s*\(([^)]*)\)", handler.code.text)
    if not (header and handler.spelling.verdict) or _passes_for_data(handler) or writes(handler):
        return False
    types = re.findall(r"\b[A-Z]\w*\b(?![.\\])", header[1])
    return all(re.fullmatch(handler.spelling.verdict, each) for each in types)


def _tries_again(handler: Handler) -> bool:
    """Success leaves early, so the handler leads on to another round."""
    if handler.file.language == "go":
        polled = handler.functions and re.search(_POLLS, handler.taker_of(handler.functions[0]))
        return bool(polled) and (
            handler.last == "return false, nil" or not _returns_success(handler)
        )
    if handler.last or not handler.exits:
        return False
    if not (handler.statement.type.startswith("try_") or handler.spelling.attempt):
        return False
    if loop := handler.within(*LOOPS):
        # When the rounds run out, only what follows the loop can tell anyone.
        return loop.type in LOOPS[:3] or loop.next_named_sibling is not None
    return False


def _keeps_fallback(handler: Handler) -> bool:
    """The work would replace a value that will do."""
    return _gives_value(f"return {_default(handler)}")


def _default(handler: Handler) -> str:
    """Return the value that the line before gives to the one variable that the work sets."""
    work = handler.work.text.strip("{} \t\r\n;") if handler.work and not handler.last else ""
    target = re.fullmatch(r"([\w.]+) = ([^;\n]*)", work)
    if target is None:
        return ""
    name, before = re.escape(target[1]), handler.statement.prev_named_sibling
    default = before and re.match(rf"(\w+ )*{name}(:[^=]+)? = (.*)", handler.text(before))
    return default[3] if default else ""


def _fails_later(handler: Handler) -> bool:
    """The next statement throws, tests for the missing value and complains, or asserts."""
    if handler.returns or not handler.rest:
        return False
    after, whole = handler.rest[0], handler.text(handler.statement)
    if re.match(r"(throw|raise)\b", after):
        return True
    if any(re.match(rf"(await |self\.|self::|\$this->)?{_ASSERTS}", each) for each in handler.rest):
        return not re.search(_ASSERTS, whole)
    condition, _, branch = after.partition("\n")
    given = re.findall(r"(\w+)(?::[^=\n]+)? = ", whole)
    tested = any(re.match(rf"if\W+(not )?{name}\b", condition) for name in given)
    complains = re.search(_TELLS, branch or condition) and not re.search(_BLAMES_CALLER, after)
    return tested and bool(complains)


def _is_checked_by_test(handler: Handler) -> bool:
    """A test compares the fallback with a value, or lets work run by itself and asserts its effect."""
    tests = [each for each in handler.functions if re.fullmatch(_TEST, handler.taker_of(each))]
    if not tests:
        return False
    statement = handler.text(handler.statement)
    if statement.startswith("expect("):
        # Compared with nothing, the fallback would pass the test.
        return re.search(r"\.to(Strict)?Equal\(\s*(?!null|undefined)\w", statement) is not None
    after = handler.file.data[handler.statement.end_byte : tests[0].end_byte]
    return statement.startswith("void ") and re.search(_ASSERTS.encode(), after) is not None


def _steps(handler: Handler) -> list[str]:
    """Return the calls that can fail, less those that only prepare an argument of a known one."""
    known = [call for name, call in handler.calls if _is(f"{_PARSES}|{_DISPENSABLE}", name)]
    return [
        name
        for name, call in handler.calls
        if call in known or not (_is(_PLAIN, name) or _gives_argument(name, call, known))
    ]


def _gives_argument(name: str, code: Code, calls: list[Code]) -> bool:
    """Say whether this is a method of a value at hand, as in `Unmarshal(event.Content(), &a)`."""
    if "." not in name or re.search(_OUTSIDE, name):
        return False
    return any(call["$CALLED"].end <= code.start and code.end <= call.end for call in calls)


def _gives_value(statement: str) -> bool:
    return statement.startswith("return") and not re.match(_NOTHING, statement)


def _passes_for_data(handler: Handler) -> bool:
    """Say whether the failure leaves an empty collection, or in Go looks like a success."""
    if handler.file.language == "go":
        decodes = any(_is(_DECODES, name) for name, _ in handler.calls)
        listed = re.match(r"\[\]|map\[", handler.results)
        empty = listed or handler.last == "return" or handler.last.endswith("{}")
        return bool(decodes and empty) or _returns_success(handler)
    left = handler.last or _default(handler)
    if not left and handler.exits and handler.rest and handler.rest[0].startswith("return"):
        left = handler.rest[0]
    return re.search(_COLLECTION, left) is not None


def _returns_success(handler: Handler) -> bool:
    """Say whether a Go function could have returned the error, and returns nil in its place."""
    return re.search(r"\berror\)?$", handler.results) is not None


def _is(table: str, name: str) -> bool:
    return re.search(rf"(?:^|\.)(?:{table})$", name) is not None
