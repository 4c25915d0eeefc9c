"""Find Go code that assigns the error of a read, a write or a command to `_`, or to nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from guardlint import Code, File, rule
from guardlint_rules._handlers.handler import Handler, nodes_around
from guardlint_rules._handlers.intent import with_reason
from guardlint_rules._names import written
from guardlint_rules._options import option

# With no types at hand, only the called name shows that the last result is an error.
_DISCARDS = rb"\n[ \t]*+((?:\w++, )*+_ :?= )[^\n]*"
# Calls that are known to return an error, each as a statement of its own.
_BARE = (
    rb"\n[ \t]*+()(?:os\.(?:WriteFile|Rename)|(?:json|yaml|toml|xml)\.Unmarshal"
    rb"|\w*[cC]md\.(?:Run|Start)|(?:db|tx)\.(?:Exec|ExecContext|Commit))\("
)
# Nothing can be done once the reader has gone, and a buffer or a hash gives no error.
_STREAMS = r"(?<!\bf)(?<![fF]ile)\.Write(String|Byte|Rune|To|Err)?$|(?i:\b(w|rw|\w*conn))\.\w+$"
# Their last result is no error, or their input is at hand.
_NO_ERROR = r"\b(utf8|pem|hex|base64)\.|(^|\.)Load(And\w+|Or\w+)?$"

# A call that is given a context waits for something, and so it can fail.
_CANCELLABLE = r"\w\((ctx|\w+\.Context\(\))[,)]"
# These only read or extend the context, or else tidy up.
_NO_WORK = (
    r"(From|Context|Ctx|\.Value|\.Start|Span)$|\bcontext\.|Remove|Close|Shutdown|Rollback|Stop"
)


@rule("discarded-error", literals=["_ = ", "_ := ", "os.", ".Unmarshal", "md.", ".Exec", ".Commit"])
def discarded_error(file: File) -> Iterator[Code]:
    for start, call in (*_assigned_to_blank(file), *_unassigned(file)):
        code = file.at((start, call.end))
        if not code.enclosing("defer $_", "if $_ != nil { ... }"):
            yield with_reason(Handler(file, code, (), "", partial(call.matches, "$_")))


def _assigned_to_blank(file: File) -> Iterator[tuple[int, Code]]:
    verbs = "|".join(map(re.escape, option(file, "verbs")))
    if not verbs:
        return
    acts = rf"\b(?i:{verbs})([A-Z]\w*)?"
    for found in re.finditer(_DISCARDS, file.data):
        if not re.search(rf"{acts}\(|{_CANCELLABLE}", found[0].decode(errors="replace")):
            continue
        call = _call_after(file, found.end(1))
        name = written(call["$CALLED"]) if call else ""
        if call is None or re.search(f"{_STREAMS}|{_NO_ERROR}", name):
            continue
        waits = re.search(_CANCELLABLE, call.text) and not re.search(_NO_WORK, name)
        if waits or re.search(rf"{acts}$", name):
            yield found.start(1), call


def _unassigned(file: File) -> Iterator[tuple[int, Code]]:
    for found in re.finditer(_BARE, file.data):
        call = _call_after(file, found.end(1))
        if call and call["$CALLED"].end == found.end() - 1:
            around = (node for node in nodes_around(file, call) if node.end_byte == call.end)
            if any(node.type == "expression_statement" for node in around):
                yield call.start, call


def _call_after(file: File, offset: int) -> Code | None:
    """Return the longest call that starts at an offset."""
    call, around = None, file.at((offset, offset + 1)).enclosing("$CALLED(...)")
    while around and around.start == offset:
        call, around = around, around.enclosing("$CALLED(...)")
    return call
