"""Find handlers that tell of a failure in words of their own, and keep nothing of its cause."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint import Code, File, rule
from guardlint_rules._handlers import effects
from guardlint_rules._handlers.finding import handlers
from guardlint_rules._handlers.handler import Handler
from guardlint_rules._handlers.intent import is_question, reaches_outside, unless_harmless
from guardlint_rules._handlers.spellings import LITERALS

# Python keeps the first error as the context of the second, unless it is told not to.
_REPLACES = (
    r"(?s)throw (new )?[A-Z].*|raise .* from None"
    r"|return (.*, )?(errors\.New|fmt\.Errorf)\(.*\)"
)
_OWN_FAULT = r"InternalServerError|ServiceUnavailable|\b50[03]\b"
_FAILED = (
    r"(?i:fail(ed|ure)|could ?n.?t|unable to|cannot|went wrong|\.error\(|error (in|while|\w+ing)\b)"
    rf"|{_OWN_FAULT}"
)
# The caller's mistake is the cause, or else `error-as-not-found` has more to say.
_BLAMES_CALLER = r"(?i)\b4[02]\d\b|Error4\d\d|BadRequest|Unauthorized|Forbidden|not.?found|invalid"
# What a failed command printed says more than its exit status.
_QUOTES_OUTPUT = r"(?i)[(,{]\s*(stderr|out(put)?)\b"
# These find the error that is being handled for themselves.
_FINDS_CAUSE = r"exception\b|exc_info|traceback|_exc\(|last_error"
_REPLACING = rb"throw\b|raise\b|return\b(?!.*[(,] ?err[,).]).*(?:errors\.New|fmt\.Errorf)\("
_NAMES_ERROR = r"\b(?:e|ex|exc|err)[,).}]"
# The first call admits a failure, on its own line or the next.
_TELLS = rf"(?:.{{0,80}}\(\r?\n)?.{{0,120}}?(?:{_FAILED})"
_ADMITS = rf"(?!.{{0,200}}{_NAMES_ERROR}){_TELLS}"
# In the file, a comment or another statement may follow on that line.
_OPENING = _REPLACING + rf"|(?![^\r\n/#;]{{0,200}}{_NAMES_ERROR}){_TELLS}".encode()


@rule("dropped-cause", literals={**LITERALS, "python": (*LITERALS["python"], "from None")})
def dropped_cause(file: File) -> Iterator[Code]:
    for handler in handlers(file, _OPENING):
        if not (_replaces(handler) or _admits(handler)) or effects.uses_error(handler):
            continue
        if re.search(_QUOTES_OUTPUT, handler.last) or is_question(handler):
            continue
        if reaches_outside(handler) or re.search(_OWN_FAULT, handler.code.text):
            yield from unless_harmless(handler)


def _replaces(handler: Handler) -> bool:
    """Say whether the handler only raises an error of its own."""
    return len(handler.body) == 1 and re.fullmatch(_REPLACES, handler.last) is not None


def _admits(handler: Handler) -> bool:
    """Say whether the handler opens by telling a log, a person or a client that the work failed."""
    first = handler.body[0].text if handler.body else ""
    if not re.match(_ADMITS, first) or re.match(r"(if|try|for)\b", first):
        return False
    finds_cause = any(re.search(_FINDS_CAUSE, each.text) for each in handler.body)
    return not (finds_cause or re.search(_BLAMES_CALLER, first) or effects.rethrows(handler))
