"""Find the places that rules on several files compare their matches with."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from guardlint.engine.checker import Checker, Found, Outcome
from guardlint.engine.claims import Ask, Mention, claim_of, lookups_of, side_name
from guardlint.engine.coded import CodedRule
from guardlint.engine.findings import Hit, place_of
from guardlint.engine.rule import ELSEWHERE, Guard, Lookup, Query, Rule
from guardlint.engine.tasks import Task, ways_of
from guardlint.model import Problem
from guardlint.syntax.source import Source
from guardlint.tuples import NamedTuple


class Side(NamedTuple):
    name: str
    # Finds the side's places.
    guard: Guard
    shared: tuple[str, ...] = ()
    # The coded rule that collects and judges them, if it is not a lookup.
    coded: CodedRule | None = None
    # Where this holds a rule's own matches, and not what they look for: the side that they ask.
    asks: str = ""


class Collector(Checker):
    """Gives a file's mentions in place of its findings. Each guard's number is that of its side."""

    def __init__(self, checker: Checker) -> None:
        found = (side for guard in checker.guards for side in _sides(guard, checker))
        self.sides = list({side.name: side for side in found}.values())
        guards = [side.guard for side in self.sides]
        super().__init__(guards, checker.languages, checker.coded, most_bytes=checker.most_bytes)
        self._by_guard = {id(side.guard): side for side in self.sides}

    def numbers(self, names: Iterable[str]) -> set[int]:
        wanted = set(names)
        return {number for number, side in enumerate(self.sides) if side.name in wanted}

    def _run(self, task: Task, source: Source) -> Iterator[Hit]:
        side = self._by_guard[id(task.guard)]
        for way in ways_of(task, source, self.coded, side.name):
            claim = way.claim if side.coded else claim_of(side.name, side.shared, way.match)
            if claim:
                yield Hit(task.guard, *way.span, asks=(Ask((claim,)),))

    def _concluded(
        self, file: Source, fragments: list[Source], numbers: tuple[int, ...], found: Found
    ) -> Outcome:
        mentions = [
            Mention(hit.asks[0].claims[0], place_of(file, hit.start, hit.end))
            for hit in found.pending.values()
        ]
        sides = ((self._by_guard[id(hit.guard)], hit) for hit in found.blind)
        unparsed = {side.name: file.line(hit.start) for side, hit in sides}
        problems: list[Problem] = list(dict.fromkeys(found.failures))
        return Outcome(
            problems=problems, mentions=tuple(mentions), unparsed=tuple(unparsed.items())
        )


def _sides(guard: Guard, checker: Checker) -> Iterator[Side]:
    if not guard.rule.joins:
        return
    askers: dict[tuple[str, Lookup], dict[str, list[Query]]] = {}
    for language, queries in guard.rule.queries.items():
        for query in queries:
            for _, lookups in lookups_of(guard, query):
                for each in lookups.items():
                    askers.setdefault(each, {}).setdefault(language, []).append(query)
            if query.kind == "check" and checker.coded[query.text].join:
                yield Side(side_name(guard, None), guard, coded=checker.coded[query.text])
    for (name, lookup), own in askers.items():
        rule = Rule(dict(lookup.queries), lookup.scope)
        yield Side(name, guard._replace(rule=rule, narrowed=()), lookup.shared)
        queries_alone = {language: tuple(map(_alone, each)) for language, each in own.items()}
        rule = Rule(queries_alone, guard.rule.scope)
        yield Side(f"{name}?", guard._replace(rule=rule), lookup.shared, asks=name)


def _alone(query: Query) -> Query:
    return query._replace(conditions=tuple(c for c in query.conditions if c.test != ELSEWHERE))
