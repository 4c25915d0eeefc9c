"""Run one query of a rule on one source, and give its matches as hits."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from guardlint.engine.claims import Answer, Ask, Claim, claim_of, lookups_of, side_name
from guardlint.engine.evaluate import Evaluator, focused
from guardlint.engine.findings import Hit
from guardlint.engine.literals import Needs
from guardlint.engine.rule import Guard, Query
from guardlint.engine.scope import applies_at
from guardlint.model import GuardlintError, Problem
from guardlint.patterns.match import Match, OutOfSteps
from guardlint.syntax.language import Span
from guardlint.syntax.source import Source
from guardlint.tuples import NamedTuple

if TYPE_CHECKING:
    from guardlint.engine.coded import CodedRule


class Task(NamedTuple):
    guard: Guard
    query: Query
    needs: Needs


class Way(NamedTuple):
    match: Match
    # In the file: what a finding would point at.
    span: Span
    # From a coded rule: the reason if it is excused, and what it collected.
    excuse: str = ""
    claim: Claim | None = None


def hits_of(
    task: Task, source: Source, coded: Mapping[str, CodedRule], tests: Sequence[str]
) -> Iterator[Hit]:
    """Yield a task's hits. `tests` are the settings' globs for test files."""
    guard, query, file = task.guard, task.query, source.file
    side = side_name(guard, None) if guard.rule.joins else ""
    lookups = lookups_of(guard, query) if side else []
    for match, span, excuse, claim in ways_of(task, source, coded, side):
        if not applies_at(guard, file, span[0], tests):
            continue
        if source.host and query.kind != "file" and source.is_scaffolding(focused(query, match)[0]):
            continue
        asks = [Ask((claim,))] if claim else []
        for negated, sides in lookups:
            claims = [claim_of(name, lookup.shared, match) for name, lookup in sides.items()]
            asks.append(Ask(tuple(filter(None, claims)), negated))
        if asks and not all(ask.claims for ask in asks):
            continue
        fix = None
        if guard.rule.fix:
            from guardlint.engine.fix.edits import fix_for

            fix = fix_for(guard.rule.fix, query, match)
        # A comment belongs to no statement, so it has its line's name and suppressions.
        node = None if query.kind in ("file", "comment") else match.node
        answer = Answer(excuse, file.line(span[0]), False) if excuse else None
        yield Hit(guard, *span, node, match.captures, fix, answer=answer, asks=tuple(asks))


def ways_of(task: Task, source: Source, coded: Mapping[str, CodedRule], side: str) -> Iterator[Way]:
    """Yield a query's matches. For a side, a range counts once for each set of captures."""
    guard, query, evaluator = task.guard, task.query, Evaluator(source, task.guard.options)

    def way(match: Match, excuse: str = "", claim: Claim | None = None) -> Way:
        span = focused(query, match)
        if query.kind == "file" and source.host and span == match[:2]:
            return Way(match, source.file.line_span(1), excuse, claim)
        return Way(match, source.in_file(*span), excuse, claim)

    if query.kind != "check":
        yield from map(way, evaluator.ways(query) if side else evaluator.find(query))
        return
    yielded = coded[query.text].run(source, guard.options)
    if not side:
        excuses = {each.match[:2]: each.excuse for each in yielded if each.excuse}
        for match in evaluator.accepted(query, (each.match for each in yielded)):
            yield way(match, excuses.get(match[:2], ""))
        return
    for match, excuse, value in yielded:
        claim = Claim(side, (value,), source.in_file(match.start, match.end)) if value else None
        yield from (way(each, excuse, claim) for each in evaluator.ways(query, [match]))


def failure(path: str, task: Task, error: Exception) -> Problem:
    """Return the problem that a task's error is to the user."""
    name = task.guard.lesson
    lesson, remedy = f"the lesson `{name}`", "or add the file to the lesson's `exclude`."
    if isinstance(error, OutOfSteps):
        cause = f"a pattern of {lesson} takes too many steps at one place."
        return Problem(path, f"{cause} Give it fewer `...`, {remedy}", name)
    if isinstance(error, TimeoutError):
        cause = f"a regular expression of {lesson} backtracks without end."
        return Problem(path, f"{cause} Simplify it, {remedy}", name)
    if isinstance(error, RecursionError):
        cause = f"the code is nested too deeply for {lesson}."
        return Problem(path, f"{cause} Add the file to `exclude` in the settings.")
    if isinstance(error, GuardlintError):
        return Problem(path, f"{lesson} could not run: {error}")
    rule = f"the coded rule `{task.query.text}` of " if task.query.kind == "check" else ""
    return Problem(path, f"{rule}{lesson} failed with {type(error).__name__}: {error}")
