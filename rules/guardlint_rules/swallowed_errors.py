"""Find handlers that turn an error into nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from guardlint import Code, File, rule
from guardlint_rules._names import is_one_of, option, words


class _Spelling(NamedTuple):
    """How a language writes the parts of a handler."""

    rethrows: tuple[str, ...]
    # Statements that hand on a $VALUE, or nothing.
    yields: tuple[str, ...]
    # Matches an empty value, written without spaces.
    empty: str


_JAVASCRIPT = _Spelling(
    rethrows=("throw $_", "Promise.reject(...)"),
    yields=(
        "return;",
        "return Promise.resolve();",
        "return Promise.resolve($VALUE)",
        "return $VALUE",
    ),
    empty=r"null|undefined|void0|\[\]|\{\}|''|\"\"|``|new(Map|Set|Array)(<.*>)?(\(\))?",
)
_SPELLINGS = {
    "typescript": _JAVASCRIPT,
    "javascript": _JAVASCRIPT,
    "python": _Spelling(
        rethrows=("raise ...",),
        yields=("return", "return $VALUE"),
        empty=r"None|\[\]|\{\}|\(\)|b?''|b?\"\"|(list|dict|set|frozenset|tuple|str)\(\)",
    ),
    "go": _Spelling(
        rethrows=("panic(...)",),
        yields=("return", "return $VALUE"),
        empty=r"((nil|0|false|\"\"|[\w.\[\]*&]+\{\}),)*nil|\"\"|\[\][\w.*]+\{\}|map\[.*\{\}",
    ),
}

# A call tells someone of the failure if its name has one of these words.
_REPORTING = frozenset(
    """
    log logs logf logln logger logging console print printf println fprint fprintf fprintln
    stderr traceback trace debug debugf info infof warn warnf warning warnings error errorf
    errors exception fatal fatalf critical slog klog glog report reporter capture sentry
    notify alert toast snackbar track metrics telemetry emit reject fail failed failure
    exit abort skip skipf status assert expect
    """.split()  # noqa: SIM905
)
_CATCH_ALL = r"(^|[(,\s])(builtins\.)?(Base)?Exception\s*($|[,)])"
_GO_ERROR = r"(?:e|err\w{0,2}|err[A-Z]\w*|\w+Err(?:or)?)"


@rule("swallowing-catch", literals=["catch"])
def swallowing_catch(file: File) -> Iterator[Code]:
    for handler in file.find("catch { $...BODY }"):
        caught = handler.matches("catch ($ERROR) { ... }")
        error = caught and caught["$ERROR"]
        if _swallows(file, handler["$...BODY"].items, error) and not _is_expected(handler):
            yield handler
    for call in file.find("$_.catch($HANDLER)"):
        if _callback_swallows(file, call["$HANDLER"]):
            method = call.matches("$_.$METHOD(...)") or call
            yield file.at(((method.get("$METHOD") or call).start, call.end))


@rule("swallowing-except", literals=["except:", "except :", "Exception"])
def swallowing_except(file: File) -> Iterator[Code]:
    for handler in file.find("except: $...BODY", "except $TYPE: $...BODY"):
        kind = handler.get("$TYPE")
        if kind is None or re.search(_CATCH_ALL, kind.text):
            caught = handler.matches("except $_ as $ERROR: ...")
            if _swallows(file, handler["$...BODY"].items, caught and caught["$ERROR"]):
                yield handler
    yield from file.find("contextlib.suppress(..., Exception, ...)")
    yield from file.find("contextlib.suppress(..., BaseException, ...)")


@rule("swallowing-error-check", literals=["!= nil", "!=nil", "nil !="])
def swallowing_error_check(file: File) -> Iterator[Code]:
    # Go checks an error every few lines, so the text chooses the checks that are worth a look.
    checks = rf"(?<![\w.])(?:{_GO_ERROR}\s*!=\s*nil|nil\s*!=\s*{_GO_ERROR})\s*\{{"
    passed_on = rb"\s*(?:return\b.*(?:\berr\b|Errorf|errors\.)|\w+\.Fatal)"
    for found in re.finditer(checks.encode() + rb"(?!%b)" % passed_on, file.data):
        check = file.at(found.span()).enclosing(
            "if $ERROR != nil { $...BODY }", "if nil != $ERROR { $...BODY }"
        )
        if check and check["$ERROR"].start in range(*found.span()) and _go_swallows(file, check):
            yield check


def _swallows(file: File, body: Sequence[Code], error: Code | None) -> bool:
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
    if any(_REPORTING & words(callee) for callee in callees):
        return False
    return not (error and any(_mentions(statement, error) for statement in body))


def _does_nothing(statement: Code, logs: bool) -> bool:
    """Say whether this is a placeholder or, where `logs` count for nothing, a line in a log."""
    if re.fullmatch(r"(?s)pass|\.\.\.|(['\"]).*\1;?", statement.text):
        return True
    return logs and bool(re.match(r"(?i)[\w.]*(console|log|print)[\w.]*\(", statement.text))


def _yields_nothing(last: Code, spelling: _Spelling, alone: bool) -> bool:
    """After other steps, a bare `return` or an assignment is part of a recovery."""
    found = last.matches(*spelling.yields, *(["$_ = $VALUE"] if alone else []))
    if found is None:
        return False
    value = found.get("$VALUE")
    return _is_empty(value, spelling) if value else alone


def _is_empty(value: Code, spelling: _Spelling) -> bool:
    bare = value.matches("$VALUE") or value
    return bool(re.fullmatch(spelling.empty, re.sub(r"(?<!['\"`\s])\s+", "", bare.text)))


def _mentions(code: Code, error: Code) -> bool:
    """Say whether code uses the error, or any name that it was destructured into."""
    names = set(re.findall(r"[\w$]+", error.text)) - {"_"}
    return any(each.text in names for each in code.find("$NAME"))


def _callback_swallows(file: File, callback: Code) -> bool:
    function = callback.matches("($ERROR, ...) => { $...BODY }", "() => { $...BODY }")
    if function:
        return _swallows(file, function["$...BODY"].items, function.get("$ERROR"))
    if definition := callback.definition:
        return definition.matches("(...) => { ... }") is not None and _callback_swallows(
            file, definition
        )
    return is_one_of(callback, ["noop"])


def _is_expected(handler: Code) -> bool:
    """In `try { act(); fail() } catch {}` the error is the result that a test expects."""
    attempt = handler.enclosing("try { $...BODY }")
    last = attempt["$...BODY"].items[-1:] if attempt else ()
    return any(re.match(r"([\w.]+\.)?(fail|unreachable)\(", each.text) for each in last)


def _go_swallows(file: File, check: Code) -> bool:
    body, error = check["$...BODY"].items, check["$ERROR"]
    if not body:
        return check.matches("if ... {} else { ... }") is None
    function = check.enclosing("func(...) { ... }")
    typed = function and function.matches("func(...) $RESULTS { ... }")
    results = typed["$RESULTS"].text if typed else ""
    if re.search(rf"[(,]\s*{re.escape(error.text)}\b", results) and body[-1].text == "return":
        return False  # a bare return carries the named result out
    if not results and (file.path.endswith("_test.go") or _ends_background_work(check)):
        return False
    return _swallows(file, body, error)


def _ends_background_work(check: Code) -> bool:
    """A goroutine or a serving loop has no caller to tell, and an error is how it learns to stop."""
    return check.enclosing("go $_", "for { ... }") is not None
