"""Match regular expressions against what comments say, for `comment` and `commented`."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import itemgetter

from guardlint.engine.expressions import found_in
from guardlint.patterns.captures import CONTENT
from guardlint.patterns.match import Match
from guardlint.syntax.language import Span
from guardlint.syntax.source import Source, SourceCache
from guardlint.syntax.tree import Node
from guardlint.tuples import NamedTuple

_OPENER = rb"(?:<!--+|(?:\{\{-?\s*|\{)?/\*+!?|//+!?|\{#|#+|--+)?"
_CLOSER = rb"(?:--+>|\*+/(?:\s*-?\}+)?|#\})\Z"
# A line's words, without the star that opens each line of a block.
_LINE = rb"[ \t]*(?:\*+(?=\s|\Z)[ \t]*)?([^\r\n]*)(?:\r\n?|\n)?"
_MATCHES: SourceCache[str, list[Match]] = SourceCache()


class _Content(NamedTuple):
    """A comment without its marks and indentation."""

    text: str
    # Where each line starts: in the text, and in the source.
    starts: list[tuple[int, int]]

    def offset(self, index: int) -> int:
        first, at = self.starts[bisect_right(self.starts, index, key=itemgetter(0)) - 1]
        return at + len(self.text[first:index].encode(errors="surrogateescape"))


def comment_matches(expression: str, source: Source) -> list[Match]:
    """Return each match in the content of a comment. A named group is a capture."""
    known = _MATCHES.of(source)
    if expression not in known:
        known[expression] = list(_search(expression, source))
    return known[expression]


def is_commented(expression: str, source: Source, offset: int) -> bool:
    """Say whether a comment on this offset's line, or directly above it, matches."""
    contents = (_content(source, span).text for span in _beside(source, offset))
    if any(found_in(expression, text, source) for text in contents):
        return True
    # A comment on a string speaks of the code in it.
    host = source.host
    if host is None:
        return False
    return is_commented(expression, host, host.from_file(source.in_file(offset, offset)[0]))


def _search(expression: str, source: Source) -> Iterator[Match]:
    for span in source.comments:
        content = _content(source, span)
        at = content.offset
        for found in found_in(expression, content.text, source):
            captures = {
                f"${name}": Node(source, CONTENT, at(found.start(name)), at(found.end(name)), value)
                for name, value in found.groupdict().items()
                if value is not None
            }
            start, end = map(at, found.span())
            yield Match(start, end, source.root.holding(start, end), captures)


def _beside(source: Source, offset: int) -> Iterator[Span]:
    """Yield the comments on a line, and those that fill the lines just above it."""
    comments, line = source.comments, source.line(offset)
    index = bisect_left(comments, (source.line_span(line)[1], 0))
    top = line
    while index > 0:
        index -= 1
        start, end = comments[index]
        last = source.line(max(start, end - 1))
        if last < top - 1 or (last < line and _has_code(source, source.line(start), last)):
            return
        yield start, end
        top = source.line(start)


def _has_code(source: Source, first: int, last: int) -> bool:
    """The braces around a comment in markup are a part of it."""
    text = source.uncommented[source.line_span(first)[0] : source.line_span(last)[1]]
    return b"".join(text.split()) not in (b"", b"{}")


def _content(source: Source, span: Span) -> _Content:
    data, (start, end) = source.data, span
    opener = re.compile(_OPENER).match(data, start, end)
    is_line = data.startswith((b"//", b"#", b"--"), start)
    start = opener.end() if opener else start
    closer = None if is_line else re.compile(_CLOSER).search(data, max(start, end - 80), end)
    lines: list[str] = []
    starts, length = [], 0
    for line in re.compile(_LINE).finditer(data, start, closer.start() if closer else end):
        if line[0] or not lines:
            lines.append(line[1].rstrip().decode(errors="surrogateescape"))
            starts.append((length, line.start(1)))
            length += len(lines[-1]) + 1
    return _Content("\n".join(lines), starts)
