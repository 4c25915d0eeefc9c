"""Choose the few lessons that are worth comparing with a given one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence

from guardlint.engine.rule import Query
from guardlint.lessons.lesson import Lesson
from guardlint.patterns.compare import words


class Candidates:
    """An index of lessons by their patterns' rarest words.

    It works because a wider pattern has no word that a narrower one lacks.
    """

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        self.lessons = lessons
        every = [(n, query) for n, lesson in enumerate(lessons) for query in queries_of(lesson)]
        needs = [(n, query, _words(query)) for n, query in every if query.kind != "text"]
        uses = Counter(word for _, _, needed in needs for word in needed)
        self._texts = [(n, query.text) for n, query in every if query.kind == "text"]
        self._by_key: dict[Hashable, list[tuple[int, frozenset[bytes]]]] = {}
        for number, query, needed in needs:
            rarest = min(sorted(needed), key=uses.__getitem__, default=None)
            key = rarest or next(_shapes(query))
            self._by_key.setdefault(key, []).append((number, needed))

    def wider(self, lesson: Lesson) -> list[Lesson]:
        """Return, in their order, the other lessons that may cover one of a lesson's queries."""
        numbers: set[int] = set()
        for query in queries_of(lesson):
            if query.kind == "text":
                numbers.update(number for number, text in self._texts if text in query.text)
                continue
            has = _words(query)
            for key in {*has, *_shapes(query)}:
                numbers.update(n for n, needed in self._by_key.get(key, ()) if needed <= has)
        return [self.lessons[n] for n in sorted(numbers) if self.lessons[n].id != lesson.id]


def queries_of(lesson: Lesson) -> list[Query]:
    """Return a lesson's distinct queries, whatever their languages."""
    every = (q for rule in lesson.rules for queries in rule.queries.values() for q in queries)
    return list(dict.fromkeys(every))


def connected(names: Iterable[str], groups: Iterable[Sequence[str]]) -> list[list[str]]:
    """Return the sets of two or more names that the groups join, directly or through others."""
    sets = {name: [name] for name in names}
    for group in groups:
        for name in group[1:]:
            small, large = sorted((sets[group[0]], sets[name]), key=len)
            if small is not large:
                large += small
                sets.update(dict.fromkeys(small, large))
    return [sorted(each) for name, each in sets.items() if len(each) > 1 and each[0] == name]


def _words(query: Query) -> frozenset[bytes]:
    return words(query.pattern) if query.pattern else frozenset()


def _shapes(query: Query) -> Iterator[Hashable]:
    """Yield what a query without words is filed under, and then the same for each of its parts."""
    if query.pattern is None:
        yield query.kind, query.text
    else:
        yield from ((part.kind, len(part.children) and part.value) for part in query.pattern.walk())
