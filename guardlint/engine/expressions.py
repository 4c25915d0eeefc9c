"""Run the regular expressions of a rule on a source, under a time limit."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate
from operator import itemgetter
from typing import Any

from guardlint.patterns.anchors import regex_literals
from guardlint.patterns.captures import CONTENT
from guardlint.patterns.match import Match
from guardlint.syntax.source import Source, SourceCache, per_source
from guardlint.syntax.tree import Node

_SECONDS = 3

# A match's span and captures.
_Found = tuple[int, int, dict[str, Node]]
_MATCHES: SourceCache[tuple[str, bool], list[_Found]] = SourceCache()


def is_found(expression: str, text: str, source: Source) -> bool:
    """Search the text of a capture."""
    return _compiled(expression).search(text, timeout=_seconds(text, source)) is not None


def found_in(expression: str, text: str, source: Source) -> list[Any]:
    """Return every match in a text of several lines: at once, or later work would count as its time."""
    compiled = _compiled(expression, multiline=True)
    return list(compiled.finditer(text, timeout=_seconds(text, source)))


def text_matches(
    expression: str, source: Source, touching: Match | None = None, verbatim: bool = False
) -> Iterator[Match]:
    """Match against all of the text, with LF line ends. Comments are blanked unless `verbatim`."""
    known, key = _MATCHES.of(source), (expression, verbatim)
    if key not in known:
        literals = regex_literals(expression)
        if not literals or source.exhaustive or any(map(source.holds, literals)):
            known[key] = sorted(_search(expression, source, verbatim), key=itemgetter(0, 1))
        else:
            known[key] = []
    found = known[key]
    if touching:
        first = bisect_left(found, touching.start, key=itemgetter(1))
        found = found[first : bisect_right(found, touching.end, key=itemgetter(0))]
    return (Match(start, end, source.root.holding(start, end), each) for start, end, each in found)


def _search(expression: str, source: Source, verbatim: bool) -> Iterator[_Found]:
    text, offset = _as_written(source) if verbatim else _searchable(source)
    for found in found_in(expression, text, source):
        start, end = map(offset, found.span())
        captures = {
            f"${name}": Node(
                source, CONTENT, offset(found.start(name)), offset(found.end(name)), value
            )
            for name, value in found.groupdict().items()
            if value is not None
        }
        if verbatim or found[0].strip() or not source.in_comment(start):
            yield start, end, captures


@lru_cache(maxsize=4096)
def _compiled(expression: str, multiline: bool = False) -> Any:
    import regex

    return regex.compile(expression, regex.MULTILINE if multiline else 0)


def _seconds(text: str, source: Source) -> float:
    """Return how long a regular expression may search a text."""
    return min(0.005 + len(text) / 1e6, _SECONDS) if source.short_limits else _SECONDS


@per_source
def _searchable(source: Source) -> tuple[str, Callable[[int], int]]:
    return _decoded(source.uncommented)


@per_source
def _as_written(source: Source) -> tuple[str, Callable[[int], int]]:
    return _decoded(source.data)


def _decoded(data: bytes) -> tuple[str, Callable[[int], int]]:
    """Return the text that a regular expression sees, and the byte offset of each index in it."""
    text = data.decode(errors="surrogateescape")
    if len(text) == len(data) and "\r" not in text:
        return text, range(len(data) + 1).__getitem__
    marked = text.replace("\r\n", "\ud800")
    # The characters that may have several bytes, and how many more there are before each.
    wide = [found.start() for found in re.finditer(r"[^\x00-\x7f]", marked)]
    more = [0, *accumulate(_size(marked[at]) - 1 for at in wide)]
    text = marked.replace("\ud800", "\n").replace("\r", "\n")
    return text, lambda index: index + more[bisect_left(wide, index)]


def _size(character: str) -> int:
    return 2 if character == "\ud800" else len(character.encode(errors="surrogateescape"))
