"""Run a `node` rule: tests on the grammar's own tree, which sees through no spelling."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING

from guardlint.engine.expressions import is_found
from guardlint.engine.rule import NodeTest
from guardlint.patterns.anchors import regex_literals
from guardlint.patterns.captures import CONTENT
from guardlint.patterns.match import Match
from guardlint.patterns.pattern import HOLE, Pattern
from guardlint.patterns.verbatim import Bound, literals, match_code
from guardlint.syntax.pieces import NeedsWhole, Pieces
from guardlint.syntax.source import Source, SourceCache, find_all
from guardlint.syntax.tree import Node

if TYPE_CHECKING:
    import tree_sitter as ts

_START = attrgetter("start_byte")
# By a test's id, which is quicker than its hash. Keeping the test keeps that id its own.
_STARTS: SourceCache[int, tuple[NodeTest, list[ts.Node] | None]] = SourceCache()
_MATCHES: SourceCache[NodeTest, list[Match]] = SourceCache()


def node_matches(test: NodeTest, source: Source) -> list[Match]:
    """Return a match for each node that passes, in source order."""
    known = _MATCHES.of(source)
    if test not in known:
        if isinstance(source.root, Pieces):
            raise NeedsWhole
        known[test] = list(_search(test, source))
    return known[test]


def needed_texts(test: NodeTest) -> list[tuple[bytes, ...]]:
    """Return groups of texts in lower case. A file that has a match holds one of each group."""
    if test.pattern:
        return [(text.lower(),) for text in literals(test.pattern)]
    if test.test == "regex":
        each = [regex_literals(expression) for expression in test.operands]
        return [tuple(text for group in each for text in group)] if all(each) else []
    if test.test == "any":
        choices = [max(needed_texts(part), key=_shortest, default=()) for part in test.parts]
        return [tuple(text for group in choices for text in group)] if all(choices) else []
    if test.test in ("not", "where"):
        return []
    groups = [group for part in test.parts for group in needed_texts(part)]
    return sorted(groups, key=_shortest, reverse=True)


def _shortest(group: tuple[bytes, ...]) -> int:
    return min(map(len, group))


def _search(test: NodeTest, source: Source) -> Iterator[Match]:
    if source.raw_tree is None:
        return
    starts = _in_order(test, source)
    for node in _below(source.raw_tree.root_node, None) if starts is None else starts:
        if (bound := _passes(test, node, {}, source)) is None:
            continue
        start, end = _span([node], source)
        captures = {name: _capture(taken or [], end, source) for name, taken in bound.items()}
        yield Match(start, end, source.root.holding(start, end), captures)


def _in_order(test: NodeTest, source: Source) -> list[ts.Node] | None:
    """Return the nodes that may pass, outer ones first; None where that is all of them."""
    known = _STARTS.of(source)
    if id(test) not in known:
        tree = None if source.exhaustive else source.raw_tree
        starts = _starts(test, source, tree) if tree else None
        known[id(test)] = test, None if starts is None else sorted(set(starts), key=_place)
    return known[id(test)][1]


def _place(node: ts.Node) -> tuple[int, int, int]:
    return node.start_byte, -node.end_byte, -node.descendant_count


def _span(nodes: Sequence[ts.Node], source: Source) -> tuple[int, int]:
    """The parser is given a final newline that the source may lack."""
    size = len(source.data)
    return min(nodes[0].start_byte, size), min(nodes[-1].end_byte, size)


def _capture(nodes: Sequence[ts.Node], otherwise: int, source: Source) -> Node:
    start, end = _span(nodes, source) if nodes else (otherwise, otherwise)
    return Node(source, CONTENT, start, end, source.text(start, end))


def _starts(test: NodeTest, source: Source, tree: ts.Tree) -> Iterable[ts.Node] | None:
    """Return every node that may pass; None where that is all of them."""
    if test.pattern:
        return _around_words(test.pattern, source, tree)
    if test.test == "kind":
        return _of_kinds(test.operands, tree)
    if test.test == "all":
        each = (_starts(part, source, tree) for part in test.parts)
        return next((nodes for nodes in each if nodes is not None), None)
    if test.test == "any":
        choices = [_starts(part, source, tree) for part in test.parts]
        return None if None in choices else (node for each in choices for node in each or ())
    return None


def _around_words(pattern: Pattern, source: Source, tree: ts.Tree) -> Iterable[ts.Node] | None:
    if not (texts := literals(pattern)):
        return None if pattern.kind == HOLE or pattern.role else _of_kinds((pattern.kind,), tree)
    rarest = min(texts, key=source.data.count)
    places = find_all(source.data, rarest)
    leaves = (tree.root_node.descendant_for_byte_range(at, at + len(rarest)) for at in places)
    return (node for leaf in leaves if leaf for node in (leaf, *_ancestors(leaf)))


def _of_kinds(kinds: tuple[str, ...], tree: ts.Tree) -> Iterator[ts.Node]:
    import tree_sitter as ts

    if query := _kinds_query(tree.language, kinds):
        yield from ts.QueryCursor(query).captures(tree.root_node).get("node", ())


@cache
def _kinds_query(grammar: ts.Language, kinds: tuple[str, ...]) -> ts.Query | None:
    import tree_sitter as ts

    known = "".join(f"({kind})" for kind in kinds if grammar.id_for_node_kind(kind, True))
    return ts.Query(grammar, f"[{known}] @node") if known else None


def _passes(test: NodeTest, node: ts.Node, bound: Bound, source: Source) -> Bound | None:
    """Return the captures with which a node passes. Of several ways, the first one counts."""
    if test.pattern:
        return match_code(test.pattern, node, bound, source.data)
    if test.test == "kind":
        return bound if node.is_named and node.type in test.operands else None
    if test.test == "regex":
        text = source.text(node.start_byte, node.end_byte)
        return bound if any(is_found(each, text, source) for each in test.operands) else None
    if test.test == "all":
        for part in test.parts:
            if (found := _passes(part, node, bound, source)) is None:
                return None
            bound = found
        return bound
    if test.test == "any":
        return _first(_passes(part, node, bound, source) for part in test.parts)
    if test.test == "position":
        return bound if _is_at(int(test.operands[0]), node) else None
    if test.test == "not":
        return bound if _passes(test.parts[0], node, bound, source) is None else None
    if test.test == "where":
        taken = bound.get(test.operands[0])
        return _passes(test.parts[0], taken[0], bound, source) if taken else bound
    others = _related(test, node, source)
    return _first(_passes(test.parts[0], other, bound, source) for other in others)


def _first(ways: Iterable[Bound | None]) -> Bound | None:
    return next((way for way in ways if way is not None), None)


def _is_at(position: int, node: ts.Node) -> bool:
    siblings = node.parent.named_children if node.parent else []
    return abs(position) <= len(siblings) and siblings[position - (position > 0)] == node


def _related(test: NodeTest, node: ts.Node, source: Source) -> Iterator[ts.Node]:
    """Yield the nodes that a relation looks at, nearest first, up to those that stop it."""

    def stops(other: ts.Node) -> bool:
        return _passes(test.parts[1], other, {}, source) is not None if test.parts[1:] else False

    reaches_on = test.reaches_on
    if test.test == "has":
        tops = [node.child_by_field_name(test.field)] if test.field else node.children
        starts = _in_order(test.parts[0], source) if reaches_on and not test.parts[1:] else None
        for top in filter(None, tops):
            if starts is not None:
                first = bisect_left(starts, _place(top), key=_place)
                yield from starts[first : bisect_left(starts, top.end_byte, key=_START)]
            else:
                yield from _below(top, stops if test.parts[1:] else None) if reaches_on else [top]
        return
    step = {"inside": "parent", "follows": "prev_sibling", "precedes": "next_sibling"}[test.test]
    while other := getattr(node, step):
        if not test.field or other.child_by_field_name(test.field) == node:
            yield other
        if not reaches_on or stops(other):
            return
        node = other


def _ancestors(node: ts.Node) -> Iterator[ts.Node]:
    while parent := node.parent:
        yield parent
        node = parent


def _below(top: ts.Node, stops: Callable[[ts.Node], bool] | None) -> Iterator[ts.Node]:
    stack = [top]
    while stack:
        node = stack.pop()
        yield node
        if not (stops and stops(node)):
            stack += reversed(node.children)
