"""Find handlers that log an error and then answer with what passes for an empty result."""

from __future__ import annotations

from collections.abc import Iterator

from guardlint import Code, File, rule
from guardlint_rules._handlers import effects
from guardlint_rules._handlers.finding import handlers, io_handlers
from guardlint_rules._handlers.handler import Handler
from guardlint_rules._handlers.intent import with_reason
from guardlint_rules._handlers.spellings import LITERALS


@rule("logged-then-empty", literals=LITERALS)
def logged_then_empty(file: File) -> Iterator[Code]:
    opening = effects.OPENS_WITH_LOG + b"|" + effects.OPENS_WITH_ASSIGNMENT
    for handler in (*handlers(file, opening), *io_handlers(file, opening)):
        acts = effects.without_logs(handler)
        if len(handler.body) > len(acts) == 1 and _passes_for_empty(handler, acts):
            yield with_reason(handler)


def _passes_for_empty(handler: Handler, acts: list[Code]) -> bool:
    if effects.gives_no_items(handler, acts) or effects.gives_zeros(handler, acts):
        return True
    # A Go function that returns a nil error says that all went well.
    could_tell = handler.results.endswith(("error", "error)")) and handler.last != "return"
    return could_tell and handler.returns and effects.gives_nothing(handler, acts)
