"""Cut out the declarations that hold some offsets, so that the rest of a file need not be parsed.

A cut is made only where everything before it is closed: no string, comment or bracket is open.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

Span = tuple[int, int]

# Below this, and above that share of the file, cutting saves less than it costs.
_FEWEST_BYTES = 2000
_LARGEST_SHARE = 0.8


class Outline(NamedTuple):
    """Regular expressions that show a file's structure without parsing it."""

    # Matches the line end before a declaration.
    starts: bytes
    # Matches a whole comment or string.
    quoted: bytes
    # What is left of one that is not closed.
    unclosed: tuple[bytes, ...]
    # Matches the end of code that the next line continues.
    continued: bytes = rb"[=,\\]\s*\Z"


def excerpt(data: bytes, offsets: Iterable[int], outline: Outline) -> list[Span] | None:
    """Return the spans to parse, or None for all of the file."""
    if len(data) < _FEWEST_BYTES:
        return None
    starts = [found.start() + 1 for found in re.finditer(outline.starts, data)]
    # A decorator stays with what it decorates.
    cuts = [
        0,
        *(at for before, at in pairwise([0, *starts]) if not _decorates(data, before)),
        len(data),
    ]
    chosen: set[int] = set()
    for index in {bisect_right(cuts, offset) - 1 for offset in offsets}:
        chosen.update(_with_owner(data, cuts, index))
    spans: list[Span] = []
    for index in sorted(chosen):
        start = spans.pop()[0] if index - 1 in chosen else cuts[index]
        spans.append((start, cuts[index + 1]))
    if not spans or sum(end - start for start, end in spans) > _LARGEST_SHARE * len(data):
        return None
    edges = [0, *(edge for span in spans for edge in span)]
    closed = all(_is_closed(data, start, end, outline) for start, end in pairwise(edges))
    return spans if closed else None


def _decorates(data: bytes, at: int) -> bool:
    return data[at : at + 9].lstrip(b" ")[:1] == b"@"


def _is_member(data: bytes, at: int) -> bool:
    return at > 0 and data[at : at + 1] == b" "


def _with_owner(data: bytes, cuts: list[int], index: int) -> Iterable[int]:
    """A method needs its class's header. Any other nested definition needs all that is around it."""
    first = last = index
    while _is_member(data, cuts[first]):
        first -= 1
    # Where a class is indented by less, four spaces mark something nested in a method.
    narrow = re.compile(rb"\n {1,3}[a-z@]").search(data, cuts[first], cuts[index])
    if data.startswith(b"class ", cuts[first]) and not narrow:
        return first, index
    while _is_member(data, cuts[last + 1]):
        last += 1
    return range(first, last + 1)


def _is_closed(data: bytes, start: int, end: int, outline: Outline) -> bool:
    code = re.sub(outline.quoted, b"0", data[start:end])
    # Between a class's header and one of its methods, nothing may end the class.
    if (
        _is_member(data, start)
        and _is_member(data, end)
        and re.search(rb"\n(?!class |@|0)[^\s]", code)
    ):
        return False
    balanced = all(code.count(pair[0]) == code.count(pair[1]) for pair in (b"()", b"[]", b"{}"))
    return balanced and not (
        any(mark in code for mark in outline.unclosed) or re.search(outline.continued, code[-200:])
    )
