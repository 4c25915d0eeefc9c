"""Tell whether an error is caught in the function that throws it, and goes no further."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from guardlint import Code, File
from guardlint_rules.variable_error_message.spellings import (
    ARGUMENTS,
    LOGGER,
    REPORTS_ERROR,
    SPELLINGS,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_THROWN = rb"\b(throw|raise)\s+\Z"
_CLAUSES = ("catch_clause", "except_clause", "catch_block")
# A clause up to its body.
_HEADER = r"catch\s*(\([^)]*\))?|except[^:]*"
_ANY_ERROR = {"Exception", "BaseException", "RuntimeException", "Throwable"}
_GOES_FURTHER = rf"\b(throw|raise|reject)\b|(?:{REPORTS_ERROR})\s*[({{]|exc_info\(|format_exc\("
# Calls that take an error and send it to no tracker.
_ONLY_SHOWS = (
    rf"(?:{LOGGER}|console\.|toast\.)\w+{ARGUMENTS}|\b(?:str|String|repr|isinstance|print)\(\w+"
)


def ends_here(file: File, call: Code) -> bool:
    """Say whether a handler around a `throw` takes its error, and neither reports it nor passes it on."""
    if not re.search(_THROWN, file.data[max(0, call.start - 20) : call.start]):
        return False
    made = call["$CALLED"].text.rpartition(".")[2]
    for clause in _clauses_around(file, call):
        text = file.data[clause.start_byte : clause.end_byte].decode(errors="replace")
        header = re.match(_HEADER, text)
        if header is None:
            return False
        words = re.findall(r"\w+", header[0])[1:]
        types = {word for word in words if word[0].isupper()}
        # A handler that passes errors on may take this one as a subclass, which the file need not show.
        if _passes_on(file, text[header.end() :], set(words) - types - {"as"}):
            return False
        if not types or types & {made, *_ANY_ERROR}:
            return True
    return False


def _clauses_around(file: File, call: Code) -> Iterator[Node]:
    """Yield the handlers of each `try` in this function whose body holds a call, the nearest first."""
    function = call.enclosing(*SPELLINGS[file.language].functions)
    node = file.tree_around(call).descendant_for_byte_range(call.start, call.end)
    while node and node.parent and node.start_byte > (function.start if function else -1):
        if node.type not in _CLAUSES:
            later = (each for each in node.parent.children if each.start_byte >= node.end_byte)
            yield from (each for each in later if each.type in _CLAUSES)
        node = node.parent


def _passes_on(file: File, body: str, names: set[str]) -> bool:
    """Say whether a handler throws, reports, or hands the error itself to other code."""
    if re.search(_GOES_FURTHER, body):
        return True
    code = re.sub(_ONLY_SHOWS, "", re.sub(SPELLINGS[file.language].string, "", body))
    return any(
        re.search(rf"(?<![\w.]){name}\b(?!\??\.|:| instanceof| is )", code) for name in names
    )
