"""Work out which captures a match and the places that `elsewhere` looks at have in common."""

from __future__ import annotations

from collections.abc import Iterator

from guardlint.engine.rule import Lookup, Query


def bound(query: Query) -> set[str]:
    """Return the captures that every match of a query binds."""
    names = query.captures()
    for condition in query.conditions:
        if condition.queries and not condition.negated:
            names |= set.intersection(*map(bound, condition.queries))
    return names


def sharing(lookup: Lookup, query: Query) -> Iterator[Lookup]:
    """Split a lookup into parts whose patterns each share the same captures with a query."""
    parts: dict[tuple[str, ...], dict[str, list[Query]]] = {}
    for language, others in lookup.queries:
        for other in others:
            # What a coded rule captures is not known until it runs.
            shared = bound(other) if query.kind == "check" else bound(other) & bound(query)
            parts.setdefault(tuple(sorted(shared)), {}).setdefault(language, []).append(other)
    for names, part in parts.items():
        queries = tuple((language, tuple(each)) for language, each in part.items())
        yield Lookup(queries, lookup.scope, names)


def out_of_reach(lookup: Lookup, query: Query) -> set[str]:
    """Return the query's captures that a lookup mentions but does not always bind."""
    others = (other for _, each in lookup.queries for other in each)
    return {name for other in others for name in _mentioned(other) - bound(other)} & bound(query)


def _mentioned(query: Query) -> set[str]:
    nested = (other for condition in query.conditions for other in condition.queries)
    own = query.node.mentioned() if query.node else query.captures()
    return own.union(*map(_mentioned, nested))
