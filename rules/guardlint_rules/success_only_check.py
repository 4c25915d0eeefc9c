"""Find Go code that acts when a call worked, and does nothing when it failed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from guardlint import Code, File, rule
from guardlint_rules._handlers import go
from guardlint_rules._handlers.handler import Handler
from guardlint_rules._handlers.intent import is_question, reaches_outside, with_reason

# After one of these, the code below the `if` is the branch for a failure.
_LEAVES = r"\b(return|continue|break|goto|panic|Exit|Fatalf?)\b"
# Such a branch is none at all if it only says that there was nothing, and no error.
_NO_RESULT = r"return ((nil|0|\"\"|false), )+nil"


@rule("success-only-check", literals=["== nil {", "== nil &&"])
def success_only_check(file: File) -> Iterator[Code]:
    for found in re.finditer(rb"== nil (?:&&[^{\n|]*)?\{", file.data):
        error = go.error_before(file, found.start())
        check = go.if_at(file, found.start()) if error else None
        if check is None or not check["$CONDITION"].text.startswith(f"{error} == nil"):
            continue
        # In a chain of tests, a failure is only the answer no.
        if go.has_else(check) or file.data.endswith(b"else ", 0, check.start):
            continue
        head = file.at((check.start, found.end()))
        handler = Handler(file, head, (), error, partial(go.source_of, file, check, error))
        leaves = any(re.match(_LEAVES, each.text) for each in check["$...BODY"].items)
        if leaves and not re.fullmatch(_NO_RESULT, handler.rest[0] if handler.rest else ""):
            continue
        if _matters(handler) and not (is_question(handler) or _is_read_later(handler)):
            yield with_reason(handler)


def _matters(handler: Handler) -> bool:
    """Say whether the function could return the error, or the work is more than a look at a file."""
    if handler.results.endswith(("error", "error)")):
        return bool(handler.calls)
    looks = any(name.startswith(("os.", "io.")) for name, _ in handler.calls)
    return reaches_outside(handler) and not looks


def _is_read_later(handler: Handler) -> bool:
    """Say whether anything but this `if` reads the error before it is given another value."""
    if handler.work is None or handler.work.start > handler.code.start:
        return False
    data, name = handler.file.data, re.compile(rb"\b%b\b( :?=)?" % handler.error.encode())
    if name.search(data, handler.work.end, handler.code.start):
        return True
    use = name.search(data, handler.statement.end_byte, handler.functions[0].end_byte)
    return not use[1] if use else re.search(rf"\b{handler.error} ", handler.results) is not None
