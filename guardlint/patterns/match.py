"""Match a pattern against one node, backtracking under a step budget."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from guardlint.patterns.captures import Captures, bind, fill, sequence, stretch
from guardlint.patterns.chains import CONNECTIVES, last_terms
from guardlint.patterns.fitting import (
    in_order,
    in_place,
    is_same_word,
    may_be_the_only_item,
    may_differ,
)
from guardlint.patterns.naming import may_be_read_as
from guardlint.patterns.pattern import (
    ANONYMOUS,
    DEEP,
    DOTTED,
    ELLIPSIS,
    HOLE,
    LONG,
    RUN,
    STRING_HOLE,
    Pattern,
)
from guardlint.patterns.statements import (
    Rest,
    in_reach,
    inner,
    inner_at_any_time,
    is_compound,
    linked,
)
from guardlint.syntax import tree as t
from guardlint.syntax.meaning import BEHIND_NAMES, readings, spellings, views
from guardlint.syntax.tree import KEYWORD, OPTIONAL, Implied, Node
from guardlint.tuples import NamedTuple

_STEP_BUDGET = 1_000_000
_SHORT_STEP_BUDGET = 4_000
_ANY_STATEMENTS = (Pattern(ELLIPSIS),)
_NOT_AS_SPELT = frozenset({t.NAME, t.LABEL, t.LIST})


class OutOfSteps(Exception):
    """One attempt to match took more than the budget."""


class Match(NamedTuple):
    start: int
    end: int
    # The matched node; for a run of statements, the first of them.
    node: Node
    captures: Captures


def match_at(pattern: Pattern, node: Node, captures: Captures) -> Iterator[Match]:
    """Yield each way in which the pattern matches this node, or a run that starts at it."""
    if pattern.kind == RUN:
        return Matcher(node.source.short_limits).run(pattern, node, captures)
    if node.kind != pattern.kind and not may_differ(pattern, node):
        return iter(())
    ways = Matcher(node.source.short_limits).root(pattern, node, captures)
    matches = (Match(node.start, node.end, node, each) for each in ways)
    if pattern.kind == t.BINARY and pattern.value == node.value and node.value in CONNECTIVES:
        return _or_at_end(matches, pattern, node, captures)
    return matches


def _or_at_end(
    matches: Iterator[Match], pattern: Pattern, node: Node, captures: Captures
) -> Iterator[Match]:
    """`a && b` is also the end of `x && a && b`, though that is grouped as `(x && a) && b`."""
    if first := next(matches, None):
        yield first
        yield from matches
    elif (end := last_terms(pattern, node)) is not None:
        for found in Matcher(node.source.short_limits).spelt(pattern, end, captures):
            yield Match(end.start, end.end, node, found)


class Matcher:
    """One attempt. Every method yields the captures with which its part matches."""

    # A body that is all `...` matches unseen, so it need not be built or even parsed.
    skims = True

    def __init__(self, short_limits: bool = False) -> None:
        self.steps = _SHORT_STEP_BUDGET if short_limits else _STEP_BUDGET

    def root(self, pattern: Pattern, node: Node, captures: Captures) -> Iterator[Captures]:
        yield from self.spelt(pattern, node, captures)
        if pattern.kind != HOLE:
            for spelling in spellings(node):
                yield from self.spelt(pattern, spelling, captures)

    def run(self, pattern: Pattern, first: Node, captures: Captures) -> Iterator[Match]:
        block = first.parent
        if block is None or block.kind != t.BLOCK:
            return
        # Most statements start no run, and then their neighbours need not be built or even parsed.
        opening = pattern.children[0]
        if opening.kind != ELLIPSIS and next(self.node(opening, first, captures), None) is None:
            return
        index = block.children.index(first)
        if index and opening.kind == ELLIPSIS:
            return
        rest = linked(block.children[index:], None)
        for found, end in self.statements(pattern.children, rest, captures, first.start, False):
            yield Match(first.start, end, first, found)

    def node(self, pattern: Pattern, node: Node, captures: Captures) -> Iterator[Captures]:
        yield from self.spelt(pattern, node, captures)
        if pattern.kind in (HOLE, ELLIPSIS, DEEP):
            return
        if node.kind == t.NAME:
            is_nameable = pattern.kind in BEHIND_NAMES or pattern.kind == STRING_HOLE
            if not (is_nameable and may_be_read_as(pattern, node)):
                return
        if node.kind not in (t.LABEL, t.BLOCK, t.ARGUMENTS) and readings(node):
            for view in list(views(node))[1:]:
                yield from self.spelt(pattern, view, captures)

    def spelt(self, pattern: Pattern, node: Node, captures: Captures) -> Iterator[Captures]:
        """Match the node as it is written; its children may still be read in other ways."""
        self.steps -= 1
        if self.steps < 0:
            raise OutOfSteps
        kind = pattern.kind
        if kind in (HOLE, STRING_HOLE):
            yield from fill(pattern, node, captures)
        elif kind == DOTTED:
            yield from self.dotted(pattern.children, node, 0, captures)
        elif kind == ELLIPSIS:
            yield from self.skip(pattern, [node], node, captures)
        elif kind == DEEP:
            for part in node.walk():
                yield from self.within(pattern.children[0], part, captures)
        elif kind == t.STATEMENT:
            yield from self.statement(pattern, node, captures)
        elif kind == t.MEMBER and pattern.is_chain():
            yield from self.chain(pattern.children[0], node, captures)
        elif kind == node.kind and pattern.value == node.value:
            if kind == t.BLOCK:
                yield from self.block(pattern, node, captures)
            elif pattern.children:
                yield from self.children(pattern.children, node, captures)
            elif not (node.children if kind == t.OBJECT else node.operands):
                yield captures
        elif kind in _NOT_AS_SPELT:
            yield from self.alike(pattern, node, captures)

    def alike(self, pattern: Pattern, node: Node, captures: Captures) -> Iterator[Captures]:
        """Match a word or a list that has another kind or value than its pattern."""
        if pattern.kind == t.LIST:
            if may_be_the_only_item(pattern, node):
                yield from self.ordered(pattern.children, [node], node, captures)
        # `a = 1` is also a class's field, whose name is a label.
        elif node.kind in (pattern.kind, t.LABEL) and is_same_word(pattern.value, node):
            yield captures

    def dotted(
        self, patterns: Sequence[Pattern], name: Node, at: int, captures: Captures
    ) -> Iterator[Captures]:
        """Match a module's name from a character on. A hole takes one part of it, or several."""
        self.steps -= 1
        if self.steps < 0:
            raise OutOfSteps
        if name.kind != t.LABEL or isinstance(name, Implied):
            return
        if not patterns:
            if at > len(name.value):
                yield captures
            return
        pattern, parts = patterns[0], name.value[at:].split(".")
        for count in range(1, len(parts) + 1) if at <= len(name.value) else ():
            text = ".".join(parts[:count])
            ways: Iterable[Captures] = [captures] if text == pattern.value else []
            if pattern.kind == HOLE and parts[0]:
                ways = bind(pattern.value, stretch(name, text), captures)
            for found in ways:
                yield from self.dotted(patterns[1:], name, at + len(text) + 1, found)

    def block(self, pattern: Pattern, node: Node, captures: Captures) -> Iterator[Captures]:
        if self.skims and pattern.children == _ANY_STATEMENTS:
            return iter((captures,))
        rest = linked(node.children, None)
        ends = self.statements(pattern.children, rest, captures, 0, True, node)
        return (found for found, _ in ends)

    def within(self, pattern: Pattern, node: Node, captures: Captures) -> Iterator[Captures]:
        """Match one of the nodes that a search at any depth comes to."""
        if pattern.kind in (node.kind, DEEP) or may_differ(pattern, node):
            yield from self.root(pattern, node, captures)

    def statement(
        self,
        pattern: Pattern,
        node: Node,
        captures: Captures,
        *,
        follows: bool = False,
        leads: bool = False,
    ) -> Iterator[Captures]:
        """An expression written as a statement also matches where its value is used.

        It `follows` or `leads` another statement of the pattern if no `...` lies between them.
        """
        expression = pattern.children[0]
        if expression.kind in (HOLE, DEEP):
            plain = node.kind == t.STATEMENT and len(node.children) == 1
            yield from self.spelt(expression, node.children[0] if plain else node, captures)
        elif not is_compound(node):
            stack = [node]
            while stack:
                part = stack.pop()
                yield from self.within(expression, part, captures)
                stack.extend(reversed(in_reach(part, follows, leads)))

    def header(self, pattern: Pattern, statement: Node, captures: Captures) -> Iterator[Captures]:
        """After `...`, `open($F);` also stands for all of `with open(f): pass`."""
        if pattern.kind == t.STATEMENT and is_compound(statement):
            for part in statement.bare().children:
                if part.kind != t.BLOCK and pattern.children[0].kind != HOLE:
                    yield from self.statement(pattern, part, captures)

    def chain(self, start: Pattern, node: Node, captures: Captures) -> Iterator[Captures]:
        """`a. ... .b()`: any number of members and calls may follow `a`."""
        while True:
            yield from self.node(start, node, captures)
            node = node.bare()
            if node.kind not in (t.MEMBER, t.CALL, t.INDEX) or not node.children:
                return
            node = node.children[0]

    def children(
        self, patterns: Sequence[Pattern], parent: Node, captures: Captures
    ) -> Iterator[Captures]:
        loose = [p for p in patterns if p.role and p.role.startswith((OPTIONAL, KEYWORD))]
        if not loose:
            return self.ordered(patterns, in_order(parent.children), parent, captures)
        # An ellipsis takes what the others leave, so it goes last.
        loose.sort(key=lambda pattern: pattern.kind == ELLIPSIS)
        ordered = [p for p in patterns if not p.role.startswith((OPTIONAL, KEYWORD))]
        return self.unordered(loose, ordered, parent.children, parent, captures)

    def unordered(
        self,
        loose: Sequence[Pattern],
        ordered: Sequence[Pattern],
        nodes: Sequence[Node],
        parent: Node,
        captures: Captures,
    ) -> Iterator[Captures]:
        if not loose:
            yield from self.ordered(ordered, in_order(nodes), parent, captures)
            return
        pattern = loose[0]
        if pattern.kind == ELLIPSIS:
            others = [node for node in nodes if node.role != pattern.role]
            taken = [node for node in nodes if node.role == pattern.role]
            for found in self.skip(pattern, taken, parent, captures):
                yield from self.unordered(loose[1:], ordered, others, parent, found)
            return
        for index, node in enumerate(nodes):
            if node.role == pattern.role:
                for found in self.node(pattern, node, captures):
                    others = [*nodes[:index], *nodes[index + 1 :]]
                    yield from self.unordered(loose[1:], ordered, others, parent, found)

    def ordered(
        self,
        patterns: Sequence[Pattern],
        nodes: Sequence[Node],
        parent: Node,
        captures: Captures,
        at: int = 0,
    ) -> Iterator[Captures]:
        if not patterns:
            if at == len(nodes):
                yield captures
            return
        pattern, later = patterns[0], patterns[1:]
        if pattern.kind == ELLIPSIS:
            for end in range(at if later else len(nodes), len(nodes) + 1):
                self.steps -= 1
                for found in self.skip(pattern, nodes[at:end], parent, captures):
                    yield from self.ordered(later, nodes, parent, found, end)
        elif at < len(nodes) and (node := in_place(pattern, nodes[at])):
            # A hole takes the node itself, and none of its readings.
            ways = (self.spelt if pattern.kind == HOLE else self.node)(pattern, node, captures)
            for found in ways:
                yield from self.ordered(later, nodes, parent, found, at + 1)

    def skip(
        self, pattern: Pattern, nodes: Sequence[Node], parent: Node, captures: Captures
    ) -> Iterator[Captures]:
        if self.steps < 0:
            raise OutOfSteps
        if pattern.value in ANONYMOUS:
            return iter((captures,))
        return iter(bind(pattern.value, sequence(nodes, parent), captures))

    def statements(
        self,
        patterns: Sequence[Pattern],
        rest: Rest,
        captures: Captures,
        end: int,
        whole: bool,
        block: Node | None = None,
        *,
        follows: bool = False,
    ) -> Iterator[tuple[Captures, int]]:
        """Also yield where the statements end. Unless `whole`, more of them may follow."""
        if not patterns:
            if rest is None or not whole:
                yield captures, end
            return
        pattern, later = patterns[0], patterns[1:]
        if pattern.kind == ELLIPSIS:
            yield from self._from_ellipsis(patterns, rest, captures, end, whole, block)
            return
        if rest is None:
            return
        first, rest = rest
        leads = bool(later) and later[0].kind != ELLIPSIS
        if pattern.kind == first.kind == t.STATEMENT:
            self.steps -= 1
            ways = self.statement(pattern, first, captures, follows=follows, leads=leads)
        else:
            ways = self.node(pattern, first, captures)
        for found in ways:
            yield from self.statements(later, rest, found, first.end, whole, block, follows=True)

    def _from_ellipsis(
        self,
        patterns: Sequence[Pattern],
        rest: Rest,
        captures: Captures,
        end: int,
        whole: bool,
        block: Node | None,
    ) -> Iterator[tuple[Captures, int]]:
        """As `statements`, where the first pattern is `...`: let it take ever more of them."""
        pattern, later = patterns[0], patterns[1:]
        block = block or (rest and rest[0].parent)
        skipped: list[Node] = []
        while True:
            self.steps -= 1
            if later or rest is None:
                for found in self.skip(pattern, skipped, block, captures) if block else [captures]:
                    yield from self.statements(later, rest, found, end, whole, block)
            if rest is None:
                return
            statement, rest = rest
            skipped.append(statement)
            end = statement.end
            # What follows a plain `...` may be nested in a statement that it passes.
            if later and pattern.value in ("", LONG):
                for found in self.header(later[0], statement, captures):
                    yield from self.statements(later[1:], rest, found, end, whole, block)
                reach = inner_at_any_time if pattern.value else inner
                rest = linked(reach(statement), rest)
