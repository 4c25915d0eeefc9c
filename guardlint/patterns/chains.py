"""Read the last terms of `x && a && b` as `a && b`, though the tree has no node for them."""

from __future__ import annotations

from guardlint.patterns.pattern import Pattern
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node, Reading

CONNECTIVES = frozenset({"&&", "||", "??", "and", "or"})


class LastTerms(Reading):
    """The end of a `chain`. The node `before` holds all its other terms."""

    __slots__ = ("before", "chain")

    def __init__(self, chain: Node, before: Node, left: Node) -> None:
        super().__init__(chain, t.BINARY, chain.value, [left, chain.children[1]])
        self.chain, self.before, self.start = chain, before, left.start


def last_terms(pattern: Pattern, chain: Node) -> LastTerms | None:
    """Return as many terms as the pattern has, from the end of a longer chain of its operator."""
    if not _joins(chain, pattern.value):
        return None
    earlier, inner = chain.children[0], pattern.children[0]
    if (inner.kind, inner.value) == (t.BINARY, pattern.value):
        left = last_terms(inner, earlier)
        return LastTerms(chain, left.before, left) if left else None
    return LastTerms(chain, *earlier.children) if _joins(earlier, pattern.value) else None


def _joins(node: Node, operator: str) -> bool:
    return (node.kind, node.value, len(node.children)) == (t.BINARY, operator, 2)
