"""Find handlers that answer a failed read with a value of their own making, and tell nobody."""

from __future__ import annotations

from collections.abc import Iterator

from guardlint import Code, File, rule
from guardlint_rules._handlers import effects
from guardlint_rules._handlers.finding import handlers
from guardlint_rules._handlers.intent import reaches_outside, unless_harmless
from guardlint_rules._handlers.spellings import LITERALS

_OPENING = rb"return\b|" + effects.OPENS_WITH_ASSIGNMENT
# No value is no guess, and neither is one that speaks of an error or says `false`.
_NO_GUESS = (
    rb"return(?: nil| null| None)?[ ;]*+[\r\n}]"
    rb"|return (?:[^\r\n/#;}]|\},)*?(?:[eE]rr|\b[fF]alse\b)"
)


@rule("guessed-on-error", literals=LITERALS)
def guessed_on_error(file: File) -> Iterator[Code]:
    for handler in handlers(file, _OPENING, unless=_NO_GUESS):
        body = handler.body
        # Nothing at all is for `swallowed-error` to report.
        if (
            len(body) != 1
            or effects.gives_nothing(handler, body)
            or effects.answers_no_items(handler)
        ):
            continue
        made_up = effects.gives_zeros(handler, body) or effects.gives_guess(handler, body)
        if made_up and not effects.uses_error(handler) and reaches_outside(handler):
            yield from unless_harmless(handler)
