"""Decide which parts of a file some queries need parsed."""

from __future__ import annotations

from collections.abc import Iterable

from guardlint.engine.evaluate import hints
from guardlint.engine.rule import Query
from guardlint.patterns.pattern import RUN
from guardlint.patterns.search import rarest
from guardlint.syntax.outline import Span, excerpt
from guardlint.syntax.source import Source
from guardlint.syntax.tree import CLASS


def excerpt_for(queries: Iterable[Query], source: Source) -> list[Span] | None:
    """Return the declarations that hold the queries' words; None where all must be parsed."""
    outline = source.language and source.language.outline
    if not outline:
        return None
    offsets: list[int] = []
    for query in queries:
        anchor = query.pattern and rarest(query.pattern, source)
        found = source.occurrences(anchor.word) if anchor else hints(query, source)
        if found is None:
            return None
        offsets += found
    return excerpt(source.data, offsets, outline)


def is_local(query: Query) -> bool:
    """Say whether a query can be judged without knowing which declarations stand side by side."""
    if query.pattern is None or any(part.kind in (RUN, CLASS) for part in query.pattern.walk()):
        return False
    return all(is_local(nested) for condition in query.conditions for nested in condition.queries)
