"""Find a query's matches in one source, and test its conditions."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import partial
from itertools import tee
from typing import Any

from guardlint.engine.expressions import is_found, text_matches
from guardlint.engine.relations import Where, relation
from guardlint.engine.rule import ELSEWHERE, Condition, Query, option_values
from guardlint.engine.values import amount, quantity, texts
from guardlint.patterns.anchors import anchors, regex_literals, unbroken
from guardlint.patterns.captures import CONTENT, Captures
from guardlint.patterns.match import Match, match_at
from guardlint.patterns.pattern import HOLE, RUN, Pattern
from guardlint.patterns.search import candidates, has_no_place, has_words
from guardlint.patterns.unspelt import unspelt
from guardlint.syntax import tree as t
from guardlint.syntax.meaning import dotted_names, is_constant, views
from guardlint.syntax.scopes import bindings
from guardlint.syntax.source import Source, find_all
from guardlint.syntax.tree import Node

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "above": operator.gt,
    "at-least": operator.ge,
    "below": operator.lt,
    "at-most": operator.le,
    "equals": operator.eq,
}
_MOST_RUNS_KEPT = 1000


class Evaluator:
    """Queries of one lesson, on one source."""

    def __init__(self, source: Source, options: Mapping[str, Any]) -> None:
        self.source = source
        self.options = options
        # By a pattern's id, its first statement and the captures: its matches, found on demand.
        self._runs: dict[tuple[object, ...], Iterator[Match]] = {}

    def find(self, query: Query) -> Iterator[Match]:
        """Yield the matches that meet the query's conditions, one for each range in focus."""
        if query.kind == "file":
            whole = Match(0, len(self.source.data), self.source.root, {})
            first_line = self.source.line_span(1)[1]
            return (match._replace(end=first_line) for match in self.accepted(query, [whole]))
        if query.pattern is None or query.pattern.kind == RUN or query.focus:
            return self.accepted(query, self._raw(query, {}, partial(self._anywhere, query)))
        # Every match at one node has the same range, so the first that is accepted is enough.
        ways = (match_at(query.pattern, n, {}) for n in self._anywhere(query, query.pattern))
        if query.conditions:
            ways = (self.accepted(query, each) for each in ways)
        return filter(None, (next(each, None) for each in ways))

    def ways(self, query: Query, matches: Iterable[Match] | None = None) -> Iterator[Match]:
        """Yield every way in which the query, or one of these matches, meets the conditions."""
        if matches is None:
            is_whole = query.kind == "file"
            anywhere = partial(self._anywhere, query)
            matches = self.find(query) if is_whole else self._raw(query, {}, anywhere)
        for match in matches:
            for captures in self._meets(query.conditions, match):
                yield match._replace(captures=captures)

    def accepted(self, query: Query, matches: Iterable[Match]) -> Iterator[Match]:
        seen = set()
        for match in matches:
            if not query.focus and (match.start, match.end) in seen:
                continue
            for captures in self._meets(query.conditions, match):
                span = focused(query, found := match._replace(captures=captures))
                if span not in seen:
                    seen.add(span)
                    yield found
                if not query.focus or query.focus in match.captures:
                    break

    def _anywhere(self, query: Query, pattern: Pattern) -> Iterable[Node]:
        places = None if anchors(pattern) else hints(query, self.source)
        if pattern.kind == HOLE and places is None and not self._has_surroundings(query):
            return ()
        return candidates(pattern, self.source, places)

    def _has_surroundings(self, query: Query) -> bool:
        """Say whether the file has something for each `inside`. A lone hole is tried everywhere."""
        return self.source.exhaustive or all(
            any(
                each.pattern is None
                or next(self._raw(each, {}, partial(self._anywhere, each)), None)
                for each in condition.queries
            )
            for condition in query.conditions
            if condition.test == "inside" and not (condition.negated or condition.capture)
        )

    def _raw(
        self, query: Query, captures: Captures, where: Where, touching: Match | None = None
    ) -> Iterator[Match]:
        if query.pattern is None:
            for match in self._texts(query, touching):
                if all(captures.get(k, v).text == v.text for k, v in match.captures.items()):
                    yield match._replace(captures={**captures, **match.captures})
        elif has_words(query.pattern, self.source):
            is_repeated = touching is not None and query.pattern.kind == RUN
            for node in where(query.pattern):
                yield from (self._run if is_repeated else match_at)(query.pattern, node, captures)

    def _run(self, pattern: Pattern, first: Node, captures: Captures) -> Iterator[Match]:
        """`a; ...; b` has a match for each later `b`, and each asks its conditions the same."""
        key = (id(pattern), first, *captures.items())
        if len(self._runs) > _MOST_RUNS_KEPT:
            self._runs.clear()
        self._runs[key], ways = tee(self._runs.get(key) or match_at(pattern, first, captures))
        return ways

    def _texts(self, query: Query, touching: Match | None) -> Iterable[Match]:
        if query.kind in ("text", "verbatim"):
            return text_matches(query.text, self.source, touching, query.kind == "verbatim")
        if query.node:
            from guardlint.engine.nodes import node_matches

            return node_matches(query.node, self.source)
        from guardlint.engine.comments import comment_matches

        return comment_matches(query.text, self.source)

    def _meets(self, conditions: Sequence[Condition], match: Match) -> Iterator[Captures]:
        # `elsewhere` comes last, and is left to the join.
        if not conditions or conditions[0].test == ELSEWHERE:
            yield match.captures
            return
        condition = conditions[0]
        subject = match.captures.get(condition.capture)
        if condition.capture and subject is None:
            return
        # Of a templated value, only how it is written is known.
        if subject and subject.bare().kind == t.UNKNOWN and condition.test != "verbatim":
            return
        if condition.queries:
            ways: Iterable[Captures] = self._related(condition, match, subject)
            if condition.negated:
                ways = [match.captures] if next(iter(ways), None) is None else []
        elif condition.test == "commented":
            commented = self._is_commented(condition, match, subject)
            ways = [match.captures] if commented != condition.negated else []
        else:
            verdict = subject and self._test(condition, subject, match.captures)
            ways = [match.captures] if verdict is (not condition.negated) else []
        tried = False
        for captures in ways:
            # A way that binds nothing new leads where the one before it led.
            if not (tried and len(captures) == len(match.captures)):
                yield from self._meets(conditions[1:], match._replace(captures=captures))
            tried = tried or len(captures) == len(match.captures)

    def _related(self, condition: Condition, match: Match, of: Node | None) -> Iterator[Captures]:
        """Yield the captures of each match of the condition's queries that lies where it asks."""
        subjects = [match]
        if of is not None:
            nodes = views(of) if condition.test in ("pattern", "has") else [of]
            subjects = [Match(node.start, node.end, node, match.captures) for node in nodes]
        for subject in subjects:
            nodes_for, lies = relation(condition.test, subject, of is not None, self.source)
            touching = subject if condition.test in ("pattern", "has", "inside") else None
            for query in condition.queries:
                for other in self._raw(query, match.captures, nodes_for, touching):
                    if lies(other):
                        yield from self._meets(query.conditions, other)

    def _is_commented(self, condition: Condition, match: Match, focus: Node | None) -> bool:
        from guardlint.engine.comments import is_commented

        starts = {match.start, (focus or match).start}
        return any(is_commented(r, self.source, at) for r in condition.operands for at in starts)

    def _test(self, condition: Condition, node: Node, captures: Captures) -> bool | None:
        """Test a capture's value. None where the test has no answer, so that its negation fails too."""
        operands = condition.operands or option_values(self.options, condition.option)
        if condition.test == "regex":
            return any(is_found(r, text, self.source) for text in texts(node) for r in operands)
        if condition.test == "verbatim":
            written = self.source.text(node.start, node.end)
            return any(is_found(each, written, self.source) for each in operands)
        if condition.test == "one-of":
            names = {*texts(node), *dotted_names(node)}
            return any(fnmatchcase(name, glob) for name in names for glob in operands)
        if condition.test == "constant":
            return node.kind == CONTENT or is_constant(node)
        if condition.test == "type":
            from guardlint.syntax.types import has_type

            return has_type(node, operands)
        if condition.test == "origin":
            origins = {binding.origin for binding in bindings(_head(node))}
            return bool((origins or {"undeclared"}) & set(operands))
        return _compared(condition.test, node, operands, captures)


def _compared(test: str, node: Node, operands: Iterable[str], captures: Captures) -> bool | None:
    left = amount(node)
    rights = [amount(captures[o]) if o in captures else quantity(o) for o in operands]
    if left is None or not rights or None in rights:
        return None
    return any(COMPARISONS[test](left, right) for right in rights)


def is_ruled_out(query: Query, source: Source) -> bool:
    """Say whether the text alone shows that a query has no match. That is so in most files."""
    # A pattern with no word may be led by the literals of its conditions instead.
    if query.pattern is None or (query.conditions and not anchors(query.pattern)):
        return False
    return has_no_place(query.pattern, source)


def focused(query: Query, match: Match) -> tuple[int, int]:
    """Return the span that a finding points at."""
    node = match.captures.get(query.focus)
    return (node.start, node.end) if node else (match.start, match.end)


def hints(query: Query, source: Source) -> list[int] | None:
    """Return where the texts stand that a query's `where` needs; None if it needs none."""
    literals = capture_literals(query)
    spelt = [at for text in literals for at in find_all(source.lowered, text)]
    meant = [at for text in literals for at in unspelt(text, source, in_string=True)]
    return spelt + meant if literals else None


def capture_literals(query: Query) -> tuple[bytes, ...]:
    """Return texts of which the `where` conditions need one in the match's own captures."""
    own = query.pattern.captures() if query.pattern and query.conditions else ()
    for condition in query.conditions:
        is_search = condition.test in ("regex", "verbatim") and not condition.negated
        if is_search and condition.capture in own:
            literals = [regex_literals(expression) for expression in condition.operands]
            if literals and all(literals):
                return tuple(unbroken(text) for each in literals for text in each)
    return ()


def _head(node: Node) -> Node:
    """Return the name that a chain of members and calls starts with."""
    while (node := node.bare()).children:
        first = node.children[0]
        # A parameter, or the body of an arrow function, may be nothing but a name.
        is_same_code = (first.start, first.end) == (node.start, node.end)
        if node.kind not in (t.MEMBER, t.CALL, t.INDEX) and not is_same_code:
            break
        node = first
    return node
