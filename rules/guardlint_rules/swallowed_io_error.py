"""Find handlers that take every failure of a read or a write for an empty result."""

from __future__ import annotations

from collections.abc import Iterator

from guardlint import Code, File, rule
from guardlint_rules._handlers import effects
from guardlint_rules._handlers.finding import io_handlers
from guardlint_rules._handlers.intent import changes_records, reaches_outside, unless_harmless
from guardlint_rules._handlers.spellings import IO_LITERALS


@rule("swallowed-io-error", literals=IO_LITERALS)
def swallowed_io_error(file: File) -> Iterator[Code]:
    for handler in io_handlers(file):
        if effects.gives_nothing(handler, handler.body) and effects.is_silent(handler):
            empties = effects.gives_no_items(handler, handler.body) and reaches_outside(handler)
            if empties or changes_records(handler):
                yield from unless_harmless(handler)
