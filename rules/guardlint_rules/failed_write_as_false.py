"""Find handlers that answer a failed write with `false`, and keep nothing of its cause."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint import Code, File, rule
from guardlint_rules._handlers.finding import handlers, io_handlers
from guardlint_rules._handlers.intent import changes_records, with_reason, writes

_RETURNS_FALSE = r"return [fF]alse\b"
# A function of such a name writes only to learn whether it can.
_ASKS = r"_*(is|can|has|check|test|probe|ping|supports)([A-Z_]\w*)?"


@rule("failed-write-as-false", literals=["return false", "return False"])
def failed_write_as_false(file: File) -> Iterator[Code]:
    opening = _RETURNS_FALSE.encode()
    for handler in (*handlers(file, opening), *io_handlers(file, opening)):
        if len(handler.body) != 1 or not re.fullmatch(f"{_RETURNS_FALSE};?", handler.last):
            continue
        asks = any(re.fullmatch(_ASKS, handler.name_of(each)) for each in handler.functions)
        # A list has an `insert` too, which takes a position.
        on_list = any(re.search(r"\.insert\(-?\d", call.text) for _, call in handler.calls)
        if writes(handler) and changes_records(handler) and not (asks or on_list):
            yield with_reason(handler)
