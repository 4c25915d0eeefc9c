"""Say what a handler does with its error, and what it gives in place of the result."""

from __future__ import annotations

import re
from collections.abc import Sequence

from guardlint import Code
from guardlint_rules._handlers import go
from guardlint_rules._handlers.handler import Handler
from guardlint_rules._names import words

# The start of a statement that writes a line in a log.
_LOG_LINE = (
    r"(?i:(?:[\w.]*\.)?(?:console|_?(?:get)?[sgk]?log(?:ger|ging)?\b(?:\(\))?|print|(?:on)?warn)"
    r"[\w.?]*\(|fmt\.Fprint\w*\(os\.Stderr|(?:\w+::)?(?:error|warn|info|debug|eprintln)!)"
    r"|[\w.]*(?:\w(?:Log|Logger|_log|_logger)[.(]|\blog[A-Z_]\w*\(|\b(?i:debug|log)(?:f|ln)?\()"
)
OPENS_WITH_LOG = rf"const \w+ = \w+ (?:as|instanceof) |{_LOG_LINE}".encode()
OPENS_WITH_ASSIGNMENT = rb"(?!(?:if|for|while|return)\b)(?:[^\n=(){}]|\([^\n()]*+\))*+="
# A call tells someone of the failure if its name has one of these words.
_REPORTING = (
    r"log(s|f|ln|ger|ging)?|[sgk]log|timber|console|f?print(f|ln)?|stderr|trace(back)?"
    r"|(debug|info|warn|error|fatal|skip)f?|warnings?|errors|exception|critical|severe"
    r"|report(er)?|capture|sentry|notify|alert|toast|snackbar|track|metrics|telemetry|emit"
    r"|reject|fail(ed|ure)?|exit|abort|interrupt|status|assert|expect"
)
# A value with one of these words owns up to the failure.
_FAILURE = r"(?i)err|fail|unknown|unavailable|invalid|unable|cannot|could not|n/a|\bfalse\b|\bnot? "
_KEYS = r"""(?<=[{,])["']?\w+["']?:"""
# A statement, without its spaces, that hands a value to the screen or to the client as the result.
_ANSWERS = (
    r"(?:return)?(?:set[A-Z]\w*|\w+\.json|jsonify|J(?:SON|son)Response|ResponseEntity\.ok|emit)"
    r"\((.*)\);?"
)
_STOPS_SPINNER = r"set\w*(Loading|Pending|Busy)\(false\);?"
_GUESS = r"""[1-9][\d.]*|["'][\w./:-]*\w["']|[\w.]*(?i:default)\w*(\(\))?"""


def is_silent(handler: Handler) -> bool:
    """Say whether a handler neither rethrows, reports nor uses its error."""
    # A macro that stands alone in a handler writes in a log, whatever the project has named it.
    logs = any(re.match(r"(?!vec!)[\w:]+![(\[{]", each.text) for each in handler.body)
    return not (logs or rethrows(handler) or reports(handler.body) or uses_error(handler))


def rethrows(handler: Handler) -> bool:
    return any(statement.find(*handler.spelling.rethrows) for statement in handler.body)


def callees(statements: Sequence[Code]) -> list[Code]:
    return [call["$CALLED"] for each in statements for call in each.find("$CALLED(...)")]


def reports(statements: Sequence[Code]) -> bool:
    called = (word for callee in callees(statements) for word in words(callee))
    return any(re.fullmatch(_REPORTING, word) for word in called)


def uses_error(handler: Handler) -> bool:
    names = set(re.findall(r"[\w$]+", handler.error)) - {"_"}
    mentioning = (each for each in handler.body if any(name in each.text for name in names))
    if any(use.text in names for each in mentioning for use in each.find("$NAME")):
        return True
    if not (names and handler.spelling.error_outlives):
        return False
    # A later statement may test the error, unless it catches one of its own.
    later = (each for each in handler.rest if not re.search(r"\b(catch|rescue)\b", each))
    return any(names.intersection(re.findall(r"[\w$]+", each)) for each in later)


def is_log(statement: str) -> bool:
    return re.match(_LOG_LINE, statement) is not None


def without_logs(handler: Handler) -> list[Code]:
    """Return a handler's statements, less its lines in a log and its casts of the error."""
    cast = rf"const \w+ = {re.escape(handler.error)} (as|instanceof) "
    return [each for each in handler.body if not re.match(f"{_LOG_LINE}|{cast}", each.text)]


def gives_nothing(handler: Handler, acts: Sequence[Code]) -> bool:
    """Say whether these statements of a handler end with no value, or with an empty one."""
    value = _given(handler, acts) if acts else ""
    empty = f"|{handler.spelling.absent}|{handler.spelling.collection}"
    return value is not None and re.fullmatch(empty, value) is not None


def gives_no_items(handler: Handler, acts: Sequence[Code]) -> bool:
    """Say whether these statements of a handler end with an empty collection."""
    value = _given(handler, acts) if acts else None
    if value in ("nil", "nil,nil"):
        return re.match(r"\(?(\[\]|map\[)", handler.results) is not None
    return value is not None and re.fullmatch(handler.spelling.collection, value) is not None


def gives_zeros(handler: Handler, acts: Sequence[Code]) -> bool:
    """Say whether they end with a count of 0, or a record of nothing but empty values."""
    value = _without_names(handler, acts)
    empty = rf"{handler.spelling.collection}|0(\.0)?"
    if not re.search(rf"(?<![\w.])(?:{empty})(?![\w.])", value) or re.search(
        _FAILURE, acts[-1].text
    ):
        return False
    rest = re.sub(rf"\]\*[\w.]+|{empty}|{handler.spelling.absent}", "", value)
    return re.fullmatch(r"[][(){},]*", rest) is not None


def answers_no_items(handler: Handler) -> bool:
    """Say whether all that a handler does is to show or send an empty collection, or a record of one."""
    acts = [each for each in handler.body if not re.fullmatch(_STOPS_SPINNER, each.text)]
    if len(acts) != 1 or handler.file.language == "go" or re.search(_FAILURE, acts[0].text):
        return False
    answer = re.fullmatch(_ANSWERS, re.sub(r"\s+", "", acts[0].text))
    value = re.sub(_KEYS, "", answer[1] if answer else _given(handler, acts) or "")
    rest, collections = re.subn(rf"(?<![\w.])(?:{handler.spelling.collection})(?![\w.])", "", value)
    return collections > 0 and bool(
        re.fullmatch(rf"([][(){{}},0]|{handler.spelling.absent})*", rest)
    )


def gives_guess(handler: Handler, acts: Sequence[Code]) -> bool:
    """Say whether they end with a fixed value or a default, which a success could give too."""
    value = _without_names(handler, acts)
    return re.fullmatch(_GUESS, value) is not None and not re.search(_FAILURE, acts[-1].text)


def _without_names(handler: Handler, acts: Sequence[Code]) -> str:
    """Return the value given, less the keys and the type of a record, and Go's nil error."""
    value = (_given(handler, acts) if acts else None) or ""
    return re.sub(rf"""{_KEYS}|^&?[\w.]+(?=\{{\w)|,nil$""", "", value)


def _given(handler: Handler, acts: Sequence[Code]) -> str | None:
    """Return the value that the last statement gives, without spaces; None if it gives none."""
    if len(acts) == 2 and re.fullmatch("return;?", acts[1].text) and acts[0].matches("$_ = $_"):
        acts = acts[:1]
    # After other steps, a bare `return` or an assignment is part of a recovery.
    alone = len(acts) == 1
    found = acts[-1].matches(*(["$_ = $VALUE"] if alone else []), *handler.spelling.yields)
    if found is None:
        return None
    value = found.get("$VALUE")
    if value is None:
        return "" if alone else None
    text = (value.matches("$VALUE") or value).text
    variable = handler.file.language == "go" and re.fullmatch(r"(?!nil\b)(\w+)(, nil)?", text)
    if variable and (declared := go.unfilled(handler, variable[1])):
        text = declared + (variable[2] or "")
    return re.sub(r"(?<!['\"`\s])\s+", "", text)
