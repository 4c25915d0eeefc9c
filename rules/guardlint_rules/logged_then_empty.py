"""Find handlers that log an error and then answer with an empty collection."""

from __future__ import annotations

from collections.abc import Iterator

from guardlint import Code, File, rule
from guardlint_rules._handlers import effects
from guardlint_rules._handlers.finding import handlers
from guardlint_rules._handlers.intent import with_reason
from guardlint_rules._handlers.spellings import LITERALS


@rule("logged-then-empty", literals=LITERALS)
def logged_then_empty(file: File) -> Iterator[Code]:
    for handler in handlers(file, effects.OPENS_WITH_LOG):
        acts = effects.without_logs(handler)
        if len(handler.body) > len(acts) == 1 and effects.gives_no_items(handler, acts):
            yield with_reason(handler)
