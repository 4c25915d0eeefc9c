"""Decide which parts of a file some queries need parsed."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

from guardlint.engine.evaluate import hints
from guardlint.engine.rule import Query
from guardlint.patterns.pattern import RUN
from guardlint.patterns.search import rarest
from guardlint.syntax.source import OutsideExcerpt, Source
from guardlint.syntax.tree import CLASS

T = TypeVar("T")


def cut_for(queries: Iterable[Query], source: Source) -> None:
    """Limit the source to the declarations that hold the queries' words, if each has some."""
    if not (source.language and source.language.outline):
        return
    offsets: list[int] = []
    for query in queries:
        anchor = query.pattern and rarest(query.pattern, source)
        found = source.occurrences(anchor.word) if anchor else hints(query, source)
        if found is None:
            return
        offsets += found
    source.cut(offsets)


def within_excerpt(search: Callable[[], Iterable[T]], source: Source) -> list[T]:
    """Run a search. Where it looks outside the excerpt, take that in, and at last all of the file."""
    for growths_left in (1, 0):
        try:
            return list(search())
        except OutsideExcerpt as outside:
            if growths_left and outside.offsets:
                source.cut(outside.offsets)
            else:
                source.widen()
    return list(search())


def is_local(query: Query) -> bool:
    """Say whether a query can be judged without knowing which declarations stand side by side."""
    if query.pattern is None or any(part.kind in (RUN, CLASS) for part in query.pattern.walk()):
        return False
    return all(is_local(nested) for condition in query.conditions for nested in condition.queries)
