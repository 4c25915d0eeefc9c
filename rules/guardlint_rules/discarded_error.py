"""Find Go code that assigns the error of a write, a command or a decoding to `_`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from guardlint import Code, File, rule
from guardlint_rules._handlers.handler import Handler
from guardlint_rules._handlers.intent import with_reason
from guardlint_rules._names import written
from guardlint_rules._options import option

# With no types at hand, only the called name shows that the last result is an error.
_DISCARDS = rb"(?m)^[ \t]*((?:\w+, )*_ :?= )[^\n]*"
# Nothing can be done once the reader has gone, and a buffer, a hash or `utf8` gives no error.
_STREAMS = (
    r"(?i)(^|\.)(w|rw|h|utf8|\w*(writer|conn|buf|buffer|builder|hash|hasher|std(out|err)))\.\w+$"
)


@rule("discarded-error", literals=["_ = ", "_ := "])
def discarded_error(file: File) -> Iterator[Code]:
    verbs = "|".join(map(re.escape, option(file, "verbs")))
    acts = rf"\b(?i:{verbs})([A-Z]\w*)?"
    for found in re.finditer(_DISCARDS, file.data) if verbs else ():
        if not re.search(rf"{acts}\(", found[0].decode(errors="replace")):
            continue
        call = _call_after(file, found.end(1))
        name = written(call["$CALLED"]) if call else ""
        if call and re.search(rf"{acts}$", name) and not re.search(_STREAMS, name):
            code = file.at((found.start(1), call.end))
            if not code.enclosing("defer $_", "if $_ != nil { ... }"):
                yield with_reason(Handler(file, code, (), "", partial(call.matches, "$_")))


def _call_after(file: File, offset: int) -> Code | None:
    """Return the longest call that starts at an offset."""
    call, around = None, file.at((offset, offset + 1)).enclosing("$CALLED(...)")
    while around and around.start == offset:
        call, around = around, around.enclosing("$CALLED(...)")
    return call
