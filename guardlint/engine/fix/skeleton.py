"""Cut a source down to the code around some changes, so that trying them costs no more in a long file.

What stays is the way from the root to the changes, and their neighbours in each list that they touch.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from guardlint.engine.fix.placing import COMMA_LISTS, Change, with_changes
from guardlint.syntax import tree as t
from guardlint.syntax.pieces import Pieces
from guardlint.syntax.source import Source, SourceCache
from guardlint.syntax.tree import Node

# In a smaller node, cutting saves less than it costs.
_FEWEST_BYTES, _FEWEST_BYTES_BESIDE = 120, 400
# How far down the cuts go.
_DEEP, _TOP, _NONE = range(3)
# A node with more children is a list of them, but for the first few and the last.
_MOST_FIXED_PARTS = 8
_HEAD_PARTS = 3
# A larger skeleton is paid for from its file's allowance, which bounds the cost of a check.
_FREE_BYTES = 4000
_ALLOWANCE, _ALLOWANCE_PER_BYTE = 1_000_000, 30

_PARTS: SourceCache[Node, Sequence[Node]] = SourceCache()
_SPENT: SourceCache[None, int] = SourceCache()
_START, _END = attrgetter("start"), attrgetter("end")


class Skeleton(NamedTuple):
    source: Source
    cuts: list[Change]
    # For each node that lost children, those that it has left.
    kept: dict[Node, Sequence[Node]]

    def after(self, changes: Sequence[Change]) -> Source:
        """Return the skeleton with these changes made."""
        return with_changes(self.source, [*self.cuts, *changes])


def skeletons(
    place: Node, changes: Sequence[Change], cuts: Sequence[Change] = ()
) -> Iterator[Skeleton]:
    """Yield ever more of the source around a place. A cut may spoil the tree, as one through a
    here-document does, and then the caller asks for the next."""
    source = place.source
    start, end = min(map(_START, changes)), max(map(_END, changes))
    path = {place, *place.ancestors()}
    sizes = set()
    for depth in _DEEP, _TOP, _NONE:
        skeleton = Skeleton(source, [*cuts] if depth == _DEEP else [], {})
        waiting = [source.root] if depth != _NONE else []
        while waiting:
            kept = _cut(waiting.pop(), start, end, skeleton, keeps_first=depth == _TOP)
            large = (node for node in kept if depth == _DEEP and _is_worth_cutting(node, path))
            waiting += (node for node in large if node.start < start or end < node.end)
        size = len(source.data) - sum(cut.end - cut.start for cut in skeleton.cuts)
        if size not in sizes and _can_afford(source.file, size):
            sizes.add(size)
            yield skeleton


def parts(node: Node) -> Sequence[Node]:
    """Return a node's children as they are written, without any that stand for no text in it."""
    known = _PARTS.of(node.source)
    if node not in known:
        language = node.source.language
        children = language.editing.parts(node) if language else node.children
        known[node] = [child for child in children if node.start <= child.start < child.end]
    return known[node]


def _is_worth_cutting(node: Node, path: set[Node]) -> bool:
    return node.end - node.start >= (_FEWEST_BYTES if node in path else _FEWEST_BYTES_BESIDE)


def _cut(node: Node, start: int, end: int, skeleton: Skeleton, keeps_first: bool) -> Sequence[Node]:
    """Cut out the children of a list that are far from a span, and return those that are left."""
    in_pieces = isinstance(node, Pieces)
    children = _near(node, start, end) if in_pieces else parts(node)
    if node.kind == t.BLOCK or node.kind in COMMA_LISTS or node.parent is None:
        head, tail = int(keeps_first and not in_pieces), len(children)
    elif len(children) > _MOST_FIXED_PARTS:
        head, tail = _HEAD_PARTS, len(children) - 1
    else:
        return children
    first, last = _beside(children, start, end)
    if first >= last:
        return children
    head, tail = min(head, first), max(tail, last)
    before = node.start if in_pieces else children[head].start, children[first].start
    after = children[last - 1].end, node.end if in_pieces else children[tail - 1].end
    spans = [span for span in (before, after) if span[0] < span[1]]
    if any(low < end and start < high for low, high in spans):
        return children  # the span is in a comment beyond the statements that were parsed
    skeleton.cuts.extend(Change(*span, "") for span in spans)
    skeleton.kept[node] = [*children[:head], *children[first:last], *children[tail:]]
    return skeleton.kept[node]


def _beside(children: Sequence[Node], start: int, end: int) -> tuple[int, int]:
    """Return the places of the child that a span is inside, or else of those at it and next to it."""
    first = bisect_left(children, start, key=_END)
    last = bisect_right(children, end, key=_START)
    if last - first == 1 and children[first].start < start and end < children[first].end:
        return first, last
    return max(first - 1, 0), min(last + 1, len(children))


def _near(block: Node, start: int, end: int) -> Sequence[Node]:
    """Return the statements around a span, and parse as few others as can be."""
    start = min(max(start, block.start), block.end - 1)
    found, at = [*block.near(start)], start
    if found and start <= found[0].start:
        found = [*block.near(max(start - 2, 0)), *found]
    while at < min(end, block.end):
        more = block.near(at)
        found += more
        at = max(at + 1, more[-1].end if more else 0)
    return list(dict.fromkeys(found))


def _can_afford(file: Source, size: int) -> bool:
    if size <= _FREE_BYTES:
        return True
    spent = _SPENT.of(file)
    spent[None] = spent.get(None, 0) + size
    return spent[None] <= _ALLOWANCE + _ALLOWANCE_PER_BYTE * len(file.data)
