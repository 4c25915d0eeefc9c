"""Tell who reads a message: a user, the caller of a function, or an error tracker."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase

from guardlint import Code, File
from guardlint_rules._names import is_one_of
from guardlint_rules._options import option
from guardlint_rules.variable_error_message.origins import is_in_a_validator
from guardlint_rules.variable_error_message.spellings import (
    LOGGER,
    REPORTS_ERROR,
    SPELLINGS,
    TELLS_TRACKER,
)
from guardlint_rules.variable_error_message.values import prose

_CLIENT_ERROR = (
    r"\b4\d\d\b|HTTP_4|(\b|(?<=_))(BAD_REQUEST|NOT_FOUND|FORBIDDEN|UNAUTHORIZED|CONFLICT"
    r"|PRECONDITION_FAILED|UNPROCESSABLE_\w+|INVALID_(INPUT|ARGUMENT|REQUEST))\b"
)
# Words that speak to a person, or a later sentence that tells one what to do.
_ADVISES = (
    r"(?i)\b(please|you|your)\b"
    r"|[.;:—–-]\s+(run|use|try|set|pass|check|install|see|add)\s(?![^.]*\b(failed|not found))"
)
# A value that has the wrong form, or that the program has no code for.
_MISUSE = (
    r"(?i)\b((un|not )(supported|implemented)|registered|(invalid|malformed) (\w+ ){0,2}(uu)?ids?)\b"
    r"|\. Available( \w+)?:"
)
# What hands an error back as a value, for the caller to show.
_RESULT = r"err|(\w+\.)?failure|set\w*Error"
_CALLS_BASE = r"(super|__init__)$"


def is_for_a_user(file: File, call: Code) -> bool:
    """Say whether this is an answer to bad input, which no tracker is told of, or no error at all."""
    callee = call["$CALLED"]
    if re.search(_CALLS_BASE, callee.text):
        is_error = re.search(r"Error|Exception", _class_around(file, call))
        return not is_error or _extends_one_for_users(file, call)
    # A log is read by no user, whatever its tone.
    if is_reported(file, call) or re.search(LOGGER, callee.text):
        return False
    code = re.sub(SPELLINGS[file.language].string, "", call.text)
    status = re.search(_CLIENT_ERROR, code) or re.search(rf"code: .({_CLIENT_ERROR})", call.text)
    advises = re.search(_ADVISES, _prose(file, call))
    return bool(status or advises) or is_one_of(callee, option(file, "for-users"))


def ends_the_program(call: Code) -> bool:
    """Say whether this logs a fatal error, which comes once in a run and so floods nothing."""
    return re.search(rf"{LOGGER}(?i:fatalf?)$", call["$CALLED"].text) is not None


def is_generic(file: File, call: Code) -> bool:
    """Say whether an error's class is too broad for a caller to catch it and give an answer.

    An error that is all of another's message, as in `panic(fmt.Errorf(...))`, counts as that one.
    """
    outer = call.enclosing(*SPELLINGS[file.language].calls)
    makers = [call, outer] if outer and outer["$...ARGUMENTS"].text == call.text else [call]
    globs = option(file, "generic-errors")
    return any(fnmatchcase(each["$CALLED"].text, glob) for each in makers for glob in globs)


def is_for_the_caller(file: File, call: Code, texts: list[Code]) -> bool:
    """Say whether an error that nothing here reports is an answer, or names a mistake in the code."""
    return (
        any(re.search(_MISUSE, _prose(file, each)) for each in texts)
        or is_in_a_validator(file, call)
        or any(re.fullmatch(_RESULT, each) for each in _callees(file, call))
    )


def is_reported(file: File, call: Code) -> bool:
    """Say whether a call is to a logger or the tracker, or makes the error that one is given."""
    # A macro has no receiver to tell by, and the only one that is read is a logger's.
    is_macro = file.data.startswith(b"!", call["$CALLED"].end)
    return is_macro or any(
        re.search(rf"(?:{REPORTS_ERROR})$", each) for each in _callees(file, call)
    )


def goes_to_the_tracker(file: File, call: Code) -> bool:
    return any(re.search(rf"{TELLS_TRACKER}$", each) for each in _callees(file, call))


def _extends_one_for_users(file: File, call: Code) -> bool:
    globs = option(file, "for-users")
    bases = re.findall(r"[\w.]+", _class_around(file, call).partition("class ")[2])[1:]
    return any(fnmatchcase(f".{base}", f"*.{glob}") for base in bases for glob in globs)


def _class_around(file: File, call: Code) -> str:
    """Return the first line of the last class that starts before a call."""
    classes = re.findall(rb"(?m)^[\w \t]*\bclass \w.*", file.data[: call.start])
    return classes[-1].decode(errors="replace") if classes else ""


def _callees(file: File, call: Code) -> list[str]:
    """Return what a call calls, and what the call around it does."""
    outer = call.enclosing(*SPELLINGS[file.language].calls)
    return [each["$CALLED"].text for each in (call, outer) if each]


def _prose(file: File, code: Code) -> str:
    return prose(code.text, SPELLINGS[file.language])
