"""Say where a condition such as `inside` or `has` looks, from the match that it is about."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from guardlint.patterns.anchors import anchors
from guardlint.patterns.captures import SEQUENCE, Captures
from guardlint.patterns.match import Match, match_at
from guardlint.patterns.pattern import HOLE, RUN, Pattern
from guardlint.patterns.search import candidates, is_anchored
from guardlint.syntax import tree as t
from guardlint.syntax.meaning import BEHIND_NAMES
from guardlint.syntax.source import Source, SourceCache
from guardlint.syntax.tree import Node, Reading

# Gives the nodes at which a pattern is tried.
Where = Callable[[Pattern], Iterable[Node]]
# Less code than this is walked sooner than searched.
_FEWEST_SEARCHED = 400
# By a pattern's id, which stays its own because `candidates` keeps the pattern.
_MATCHING: SourceCache[int, list[Node]] = SourceCache()
_NAMING: SourceCache[tuple[Node, bytes], list[Node]] = SourceCache()


def relation(
    test: str, match: Match, of_capture: bool, source: Source
) -> tuple[Where, Callable[[Match], bool]]:
    """Return where to look for another match, and the test of where it lies."""
    start, end, node, _ = match
    if test == "pattern":
        last = _before_semicolon(source, end)
        return (
            partial(_same, node),
            lambda other: other.start == start and _before_semicolon(source, other.end) == last,
        )
    if test == "inside":
        return partial(_around, match), lambda other: other.start <= start and end <= other.end
    if test == "has":
        below = partial(_below, match, of_capture)
        return below, lambda other: start <= other.start and other.end <= end
    anywhere = partial(_anywhere, source)
    if test == "preceded-by":
        return anywhere, lambda other: other.end <= start and _in_reach(node, other.node)
    if test == "followed-by":
        return anywhere, lambda other: other.start >= end and _in_reach(node, other.node)
    return anywhere, lambda other: True


def _same(node: Node, pattern: Pattern) -> Iterable[Node]:
    if node.kind in (SEQUENCE, t.BLOCK):
        return node.children[:1]
    if pattern.kind == RUN:
        return [node.statement()]
    return [node, *(node.children if node.kind == t.STATEMENT else ()), *_wrappers(node)]


def _around(match: Match, pattern: Pattern) -> Iterable[Node]:
    node = match.node
    outer = [node, *_real(node).ancestors()]
    if pattern.kind != RUN:
        return outer
    first, source = pattern.children[0], node.source
    blocks = [each for each in reversed(outer) if each.kind == t.BLOCK]
    firsts: Iterable[Node]
    if name := _assigned(first, match.captures):
        firsts = (each for block in blocks for each in _naming(block, name))
    elif anchors(first) and is_anchored(pattern, source):
        firsts = (each for each in candidates(pattern, source) if each.parent in blocks)
    else:
        firsts = (each for block in blocks for each in block.children)
    return dict.fromkeys(each for each in firsts if each.start <= match.start)


def _naming(block: Node, name: bytes) -> list[Node]:
    """Return the statements of a block that hold a name. Each use of the name may ask."""
    known = _NAMING.of(block.source)
    if (block, name) not in known:
        places = block.source.occurrences(name, block.start, block.end)
        holding = (each for at in places for each in block.near(at) if each.start <= at < each.end)
        known[block, name] = list(dict.fromkeys(holding))
    return known[block, name]


def _assigned(statement: Pattern, captures: Captures) -> bytes:
    """Return the name that a pattern such as `$X = ...` assigns to, if `$X` is known to be one."""
    while statement.children and statement.kind not in BEHIND_NAMES:
        parent, statement = statement, statement.children[0]
        target = captures.get(statement.value) if statement.kind == HOLE else None
        if target and target.kind == t.NAME and (parent.kind == t.ASSIGN or "=" in parent.value):
            plain = not target.source.exhaustive and target.value == target.text
            return target.value.encode() if plain else b""
    return b""


def _below(match: Match, of_capture: bool, pattern: Pattern) -> Iterable[Node]:
    start, end, node, _ = match
    found: Iterable[Node]
    if end - start > _FEWEST_SEARCHED and is_anchored(pattern, node.source):
        found = candidates(pattern, node.source)
    else:
        found = (node.parent if end > node.end and node.parent else node).walk()
    inner = (each for each in found if start <= each.start and each.end <= end)
    return (each for each in inner if of_capture or end > node.end or each is not node)


def _anywhere(source: Source, pattern: Pattern) -> Iterable[Node]:
    known = _MATCHING.of(source)
    if id(pattern) not in known:
        nodes = candidates(pattern, source)
        known[id(pattern)] = [each for each in nodes if next(match_at(pattern, each, {}), None)]
    return list(known[id(pattern)])


def _wrappers(node: Node) -> Iterator[Node]:
    """Yield the ancestors that span the same code."""
    for parent in node.ancestors():
        if (parent.start, parent.end) != (node.start, node.end):
            return
        yield parent


def _real(node: Node) -> Node:
    if isinstance(node, Reading) or (node.parent is None and node is not node.source.root):
        return node.source.root.holding(node.start, node.end)
    return node


def _before_semicolon(source: Source, end: int) -> int:
    return end - (source.data[end - 1 : end] == b";")


def _in_reach(node: Node, other: Node) -> bool:
    """Say whether two nodes are in one function, or in two of which one holds the other."""
    one, two = (each.enclosing(t.FUNCTION) or each.source.root for each in (node, other))
    return one.start <= other.start < one.end or two.start <= node.start < two.end
