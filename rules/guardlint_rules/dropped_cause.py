"""Find handlers that replace an error with one of their own, and keep nothing of the first."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint import Code, File, rule
from guardlint_rules._handlers import effects
from guardlint_rules._handlers.finding import handlers
from guardlint_rules._handlers.intent import is_question, reaches_outside, unless_harmless

# Python keeps the first error as the context of the second, unless it is told not to.
_REPLACES = (
    r"(?s)throw (new )?[A-Z].*|raise .* from None"
    r"|return (.*, )?(errors\.New|fmt\.Errorf)\(.*\)"
)
# What a failed command printed says more than its exit status.
_QUOTES_OUTPUT = r"(?i)[(,{]\s*(stderr|out(put)?)\b"
_OPENING = rb"throw\b|raise\b|return\b(?!.*\berr\b).*(?:errors\.New|fmt\.Errorf)\(.*\)\s"


@rule("dropped-cause", literals=["catch", "from None", "errors.New", "fmt.Errorf"])
def dropped_cause(file: File) -> Iterator[Code]:
    for handler in handlers(file, _OPENING):
        replaces = len(handler.body) == 1 and re.fullmatch(_REPLACES, handler.last)
        if not replaces or effects.uses_error(handler) or re.search(_QUOTES_OUTPUT, handler.last):
            continue
        if reaches_outside(handler) and not is_question(handler):
            yield from unless_harmless(handler)
