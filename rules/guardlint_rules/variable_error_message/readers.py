"""Tell who reads a message: a user, the caller of a function, or an error tracker."""

from __future__ import annotations

import re

from guardlint import Code, File
from guardlint_rules._names import is_one_of
from guardlint_rules._options import option
from guardlint_rules.variable_error_message.spellings import LOGGER, REPORTS_ERROR, SPELLINGS
from guardlint_rules.variable_error_message.values import without_prose

_CLIENT_ERROR = r"\b4\d\d\b|HTTP_4|\b(BAD_REQUEST|NOT_FOUND|FORBIDDEN|UNAUTHORIZED|CONFLICT)\b"
_SERVER_ERROR = r"\b5\d\d\b|HTTP_5|(?i:internal|server|gateway|unavailable)"
# Words that speak to a person, or a later sentence that tells one what to do.
_ADVISES = r"(?i:\b(please|you|your)\b|[.;:—–-]\s+(run|use|try|set|pass|check|install|see|add)\s(?!failed))"
_REJECTS = r"(?i)\b(expected|must|invalid|unknown|unexpected|unsupported|malformed)\b"
_ANSWER = r"(?i)\b(api|http)\w*$"


def is_for_a_user(file: File, call: Code) -> bool:
    """Say whether this is an answer to bad input, which no tracker is told of, or no error at all."""
    callee = call["$CALLED"]
    if re.search(r"(super|__init__)$", callee.text):
        classes = re.findall(rb"(?m)^[\w \t]*\bclass \w.*", file.data[: call.start])
        return not (classes and re.search(rb"Error|Exception", classes[-1]))
    code = without_prose(call.text, SPELLINGS[file.language])
    status = re.search(_CLIENT_ERROR, code) or re.search(rf"code: .({_CLIENT_ERROR})", call.text)
    # A log is read by no user, whatever its tone.
    advises = re.search(_ADVISES, _prose(file, call)) and not re.search(LOGGER, callee.text)
    return bool(status or advises) or is_one_of(callee, option(file, "for-users"))


def ends_the_program(call: Code) -> bool:
    """Say whether this logs a fatal error, which comes once in a run and so floods nothing."""
    return re.search(rf"{LOGGER}(?i:fatalf?)$", call["$CALLED"].text) is not None


def answers_a_request(file: File, call: Code) -> bool:
    """Say whether a request's handler makes an API's error, and does not call it its own fault."""
    spelling = SPELLINGS[file.language]
    if not spelling.function or not re.search(_ANSWER, call["$CALLED"].text):
        return False
    if re.search(_SERVER_ERROR, without_prose(call.text, spelling)) or _is_reported(file, call):
        return False
    function = call.enclosing(spelling.function)
    parameters = function["$...PARAMETERS"].items if function else ()
    return any(re.match(r"_?req(uest)?\b", each.text) for each in parameters)


def rejects_a_value(file: File, call: Code, text: Code) -> bool:
    """Say whether an error tells a function's caller that a value is not of the form it takes."""
    return bool(re.search(_REJECTS, _prose(file, text))) and not _is_reported(file, call)


def _is_reported(file: File, call: Code) -> bool:
    """Say whether a call is to a logger or the tracker, or makes the error that one is given."""
    outer = call.enclosing(*SPELLINGS[file.language].calls)
    callees = [each["$CALLED"].text for each in (call, outer) if each]
    # A macro has no receiver to tell by, and the only one that is read is a logger's.
    is_macro = file.data.startswith(b"!", call["$CALLED"].end)
    return is_macro or any(re.search(rf"(?:{REPORTS_ERROR})$", each) for each in callees)


def _prose(file: File, code: Code) -> str:
    return " ".join(each[0] for each in re.finditer(SPELLINGS[file.language].string, code.text))
