"""Find handlers that turn an error into nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from guardlint import Code, File, rule
from guardlint_rules._assertions import later_uses
from guardlint_rules._attempts import Attempt, source_of, work_before, work_under
from guardlint_rules._intent import is_meant
from guardlint_rules._names import flag, is_one_of, option, words


class _Spelling(NamedTuple):
    """How a language writes the parts of a handler."""

    rethrows: tuple[str, ...]
    # Statements that hand on a $VALUE, or nothing.
    yields: tuple[str, ...]
    # Matches an empty value that is written without spaces.
    empty: str
    # A `catch` that names its $ERROR.
    binds: str = ""
    # Calls of a $METHOD that take a function as the $HANDLER, and the forms of that function.
    callbacks: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()


_JVM_EMPTY = (
    r'null|""|(\w+\.)*(empty\w*|EMPTY\w*|absent|none)(<.*>)?(\(\))?'
    r"|\w*(List|Set|Map|Stream)\.of\(\)|(new)?\w*(List|Set|Map)(<.*>)?\(\)"
)
_JAVASCRIPT = _Spelling(
    rethrows=("throw $_", "Promise.reject(...)"),
    yields=(
        "return",
        "return Promise.resolve()",
        "return Promise.resolve($VALUE)",
        "return $VALUE",
    ),
    empty=r"null|undefined|void0|\[\]|\{\}|''|\"\"|``|new(Map|Set|Array)(<.*>)?(\(\))?",
    binds="catch ($ERROR) { ... }",
    callbacks=("$_.catch($HANDLER)", "$_.then($_, $HANDLER)"),
    functions=("($ERROR, ...) => { $...BODY }", "() => { $...BODY }"),
)
_SPELLINGS = {
    "typescript": _JAVASCRIPT,
    "javascript": _JAVASCRIPT,
    "python": _Spelling(
        rethrows=("raise ...",),
        yields=("return", "return $VALUE"),
        empty=r"None|\[\]|\{\}|\(\)|b?''|b?\"\"|(list|dict|set|frozenset|tuple|str)\(\)",
        binds="except $_ as $ERROR: ...",
    ),
    "go": _Spelling(
        rethrows=("panic(...)",),
        yields=("return", "return $VALUE"),
        empty=r'((nil|0|false|""|[\w.\[\]*&]+\{\}),)*nil|""|(\[\])?[\w.*]+\{\}|map\[.*\{\}',
    ),
    "java": _Spelling(
        rethrows=("throw $_;",),
        yields=("return;", "return $VALUE;"),
        empty=rf"{_JVM_EMPTY}|new\w+(\[0\]|\[\]\{{\}})",
        binds="catch ($_ $ERROR) { ... }",
        callbacks=("$_.exceptionally($HANDLER)",),
        functions=("($ERROR) -> { $...BODY }",),
    ),
    "kotlin": _Spelling(
        rethrows=("throw $_",),
        # A block's last expression is its value.
        yields=("return", "return $VALUE", "$VALUE"),
        empty=rf"{_JVM_EMPTY}|Unit|\w*([lL]ist|[sS]et|[mM]ap|[aA]rray)Of(<.*>)?\(\)",
        binds="catch ($ERROR: $_) { ... }",
        callbacks=(
            "runCatching(...).getOrElse($HANDLER)",
            "runCatching(...).onFailure($HANDLER)",
            "$_.catch($HANDLER)",
        ),
        functions=("{ $ERROR -> $...BODY }", "{ $...BODY }"),
    ),
}

# A call tells someone of the failure if its name has one of these words.
_REPORTING = (
    r"log(s|f|ln|ger|ging)?|[sgk]log|timber|console|f?print(f|ln)?|stderr|trace(back)?"
    r"|(debug|info|warn|error|fatal|skip)f?|warnings?|errors|exception|critical|severe"
    r"|report(er)?|capture|sentry|notify|alert|toast|snackbar|track|metrics|telemetry|emit"
    r"|reject|fail(ed|ure)?|exit|abort|interrupt|status|assert|expect"
)
_CATCH_ALL = r"(^|[(,\s])(builtins\.)?(Base)?Exception\s*($|[,)])"
_GO_ERROR = r"e|err\w{0,2}|err[A-Z]\w*|\w+Err(or)?|[a-z]err"
# Go checks an error every few lines, so the text chooses the checks that are worth a look.
_GO_CHECK = rb"!= ?nil ?\{(?!\s*(?:return\b.*(?:\berr\b|Errorf|errors\.)|[tb]\.(?:Fatal|Error)))"


@rule("swallowing-catch", literals=["catch", ".then", "exceptionally", "runCatching"])
def swallowing_catch(file: File) -> Iterator[Code]:
    for handler in file.find("catch { $...BODY }"):
        if _handler_swallows(file, handler) and not _is_expected(handler):
            yield from _unless_meant(file, handler, work_before(file, handler), handler)
    for call in file.find(*_SPELLINGS[file.language].callbacks):
        callback = call["$HANDLER"]
        function = (callback.definition or callback).matches(*_SPELLINGS[file.language].functions)
        swallows = _callback_swallows(file, function) if function else is_one_of(callback, ["noop"])
        named = swallows and call.matches("$TASK.$METHOD(...)")
        if named and not _is_awaited_later(file, named):
            handler = file.at((named["$METHOD"].start, call.end))
            yield from _unless_meant(file, handler, named["$TASK"], function)


@rule(
    "swallowing-except",
    literals=["except:", "except :", " Exception", "(Exception", "BaseException"],
)
def swallowing_except(file: File) -> Iterator[Code]:
    for handler in file.find("except: $...BODY", "except $TYPE: $...BODY"):
        kind = handler.get("$TYPE")
        if (kind is None or re.search(_CATCH_ALL, kind.text)) and _handler_swallows(file, handler):
            yield from _unless_meant(file, handler, work_before(file, handler), handler)
    for manager in file.find(
        "contextlib.suppress(..., Exception, ...)", "contextlib.suppress(..., BaseException, ...)"
    ):
        yield from _unless_meant(file, manager, work_under(file, manager), None)


@rule("swallowing-error-check", literals=["!= nil", "!=nil"])
def swallowing_error_check(file: File) -> Iterator[Code]:
    narrowed = bool(option(file, "reporters"))
    for found in re.finditer(_GO_CHECK, file.data):
        before = file.data[max(0, found.start() - 60) : found.start()]
        name = re.split(rb"[^\w.]", before.removesuffix(b" "))[-1]
        if re.fullmatch(_GO_ERROR, name.decode()) and (narrowed or not _hands_on(name, found)):
            check = file.at(found.span()).enclosing("if $ERROR != nil { $...BODY }")
            if check and check["$ERROR"].end + 1 >= found.start() and _go_swallows(file, check):
                yield from _unless_meant(file, check, source_of(file, check), check)


def _hands_on(error: bytes, check: re.Match[bytes]) -> bool:
    """Say whether the text of a check's first statement shows that it passes the error on."""
    first = re.compile(rb"\s*([^\n{}]*)").match(check.string, check.end())
    code = re.sub(rb'"(?:[^"\\]|\\.)*"|(?://|/\*|`).*', b"", first[1]) if first else b""
    return error in re.findall(rb"[(,] ?(\w+)[,).]", code)


def _unless_meant(
    file: File, handler: Code, work: Code | None, block: Code | None
) -> Iterator[Code]:
    """Yield a swallowing handler, whose statements are the block's, unless it shows its intent."""
    body = block["$...BODY"].items if block else ()
    acts = [each.text for each in body if not _does_nothing(each, logs=False)]
    strict = flag(file, "strict")
    if strict or not is_meant(Attempt(file, handler, work, acts[-1] if acts else "")):
        yield handler


def _handler_swallows(file: File, handler: Code) -> bool:
    caught = handler.matches(_SPELLINGS[file.language].binds)
    return _swallows(file, handler["$...BODY"].items, caught["$ERROR"].text if caught else "")


def _callback_swallows(file: File, function: Code) -> bool:
    error = function.get("$ERROR")
    return _swallows(file, function["$...BODY"].items, error.text if error else "it arguments")


def _go_swallows(file: File, check: Code) -> bool:
    body, error = check["$...BODY"].items, check["$ERROR"].text
    if not body:
        return check.matches("if ... {} else { ... }") is None
    if not _swallows(file, body, error):
        return False
    function = check.enclosing("func(...) { ... }")
    if function and body[-1].text == "return" and _is_deferred_to(file, function, check):
        return False
    typed = function and function.matches("func(...) $RESULTS { ... }")
    if typed is None:
        # A goroutine or a serving loop has no caller to tell, and an error is how it learns to stop.
        return not (file.path.endswith("_test.go") or check.enclosing("go $_", "for { ... }"))
    # A bare return carries a named result out.
    named = re.search(rf"[(,]\s*{error}\b", typed["$RESULTS"].text)
    return not (named and body[-1].text == "return")


def _is_deferred_to(file: File, function: Code, check: Code) -> bool:
    """Say whether a deferred function reads the same variable that this check looks at."""
    if b"defer" not in file.data[function.start : check.start]:
        return False
    error, source = check["$ERROR"].text, source_of(file, check)
    if source is None or (":=" in source.text and source.start > check.start):
        return False
    deferred = (each for each in function.find("defer $_") if each.end <= check.start)
    uses = (re.search(rf"\b{error}\b( :?=)?", each.text) for each in deferred)
    return any(use and not use[1] for use in uses)


def _swallows(file: File, body: Sequence[Code], binding: str) -> bool:
    """Say whether a handler's statements drop the error, which the names in `binding` hold."""
    spelling = _SPELLINGS[file.language]
    reporters = option(file, "reporters")
    acts = [each for each in body if not _does_nothing(each, logs=bool(reporters))]
    if acts and not _yields_nothing(acts[-1], spelling, alone=len(acts) == 1):
        return False
    if any(statement.find(*spelling.rethrows) for statement in body):
        return False
    callees = [call["$CALLED"] for each in body for call in each.find("$CALLED(...)")]
    if reporters:
        return not any(is_one_of(callee, reporters) for callee in callees)
    if any(re.fullmatch(_REPORTING, word) for callee in callees for word in words(callee)):
        return False
    names = set(re.findall(r"[\w$]+", binding)) - {"_"}
    return not any(each.text in names for statement in body for each in statement.find("$NAME"))


def _does_nothing(statement: Code, logs: bool) -> bool:
    """Say whether this is a placeholder or, where `logs` count for nothing, a line in a log."""
    if re.fullmatch(r"(?s)pass|\.\.\.|;|(\"\"\"|''').*\1", statement.text):
        return True
    return logs and bool(
        re.match(r"(?i)([\w.]*\.)?(console|_?log(ger|ging)?\b|print)[\w.]*\(", statement.text)
    )


def _yields_nothing(last: Code, spelling: _Spelling, alone: bool) -> bool:
    """After other steps, a bare `return` or an assignment is part of a recovery."""
    found = last.matches(*(["$_ = $VALUE"] if alone else []), *spelling.yields)
    if found is None:
        return False
    value = found.get("$VALUE")
    return _is_empty(value, spelling) if value else alone


def _is_empty(value: Code, spelling: _Spelling) -> bool:
    text = (value.matches("$VALUE") or value).text
    return re.fullmatch(spelling.empty, re.sub(r"(?<!['\"`\s])\s+", "", text)) is not None


def _is_awaited_later(file: File, call: Code) -> bool:
    """`task.catch(noop); await task` only marks a rejection as handled; the error still arrives."""
    task = call["$TASK"]
    if file.language not in ("typescript", "javascript") or not task.text.isidentifier():
        return False
    # Only what takes the promise itself sees it reject; `await task.catch(noop)` does not.
    takers = ("await $TASK", "return $TASK", "expect($TASK)")
    later = (use.enclosing(*takers) for use in later_uses(file, task))
    return any(taker and taker["$TASK"].text == task.text for taker in later)


def _is_expected(handler: Code) -> bool:
    """Say whether the error is what a test wants, as in `try { act(); fail() } catch {}`."""
    if re.match(r"catch ?\([^)]*\bexpected\b", handler.text):
        return True
    attempt = handler.enclosing("try { $...BODY } catch { ... }")
    last = attempt["$...BODY"].items[-1:] if attempt else ()
    return any(re.match(r"([\w.]+\.)?(fail\w*|unreachable)[(<]", each.text) for each in last)
