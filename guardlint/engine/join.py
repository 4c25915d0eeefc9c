"""Decide the candidates, by looking their values up among the mentions. Nothing here reads a file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice

from guardlint.engine.checker import Outcome
from guardlint.engine.claims import Ask, Candidate, Claim, Mention
from guardlint.engine.cross_file import verdicts
from guardlint.engine.identity import fingerprint
from guardlint.engine.sides import Side
from guardlint.model import Finding, Place, Problem, Silenced, gravest, in_order
from guardlint.syntax.language import Span
from guardlint.tuples import NamedTuple

# A finding points to this many other places, so that a report grows only with its findings.
_MOST_RELATED = 3


class Gathered(NamedTuple):
    """What the project holds of one side."""

    side: Side
    mentions: list[Mention]
    # The files that could not be read. Those that did not parse, or are not checked out, count only
    # where a verdict hangs on them.
    unread: list[Problem]
    unparsed: list[Problem]


class _Verdict(NamedTuple):
    # None: a file that could not be read might have decided it.
    stands: bool | None
    related: Sequence[Place] = ()


_FALLS, _UNKNOWN = _Verdict(False), _Verdict(None)


def asked(outcomes: Iterable[Outcome]) -> set[str]:
    """Return the sides that some candidate asks."""
    asks = (ask for outcome in outcomes for each in outcome.candidates for ask in each.asks)
    return {claim.side for ask in asks for claim in ask.claims}


def gathered(
    sides: Iterable[Side], outcomes: Iterable[tuple[str, Sequence[str], Outcome]]
) -> dict[str, Gathered]:
    """Sort what a `Collector` found by side. Each outcome comes with its path and its sides' names."""
    found = {side.name: Gathered(side, [], [], []) for side in sides}
    for path, names, outcome in outcomes:
        for name in names:
            found[name].unread.extend(outcome.problems)
        for mention in outcome.mentions:
            if mention.claim.side in names:
                found[mention.claim.side].mentions.append(mention)
        for name, line in outcome.unparsed:
            if name in names:
                cause = (
                    f"line {line} does not parse. Correct it, or leave the file out of the rule."
                )
                found[name].unparsed.append(Problem(path, cause))
    return found


def joined(outcomes: Sequence[Outcome], sides: Mapping[str, Gathered]) -> list[Outcome]:
    """Return each file's outcome with its candidates decided, and then what kept others undecided."""
    judge = _Judge(sides)
    decided = [_decided(each, judge) if each.candidates else each for each in outcomes]
    return [*decided, Outcome(problems=judge.problems())]


def as_judged(first: Outcome, findings: Iterable[Finding]) -> Callable[[Outcome], list[Finding]]:
    """Return a function that gives the findings of a file while it is being fixed.

    `findings` are what the join made of `first`. A verdict follows the values, which a fix that
    moves the code leaves alone.
    """
    flagged = set(map(_range, findings))
    upheld = {values for finding, values in _valued(first) if _range(finding) in flagged}
    return lambda outcome: [
        *outcome.findings,
        *(finding for finding, values in _valued(outcome) if values in upheld),
    ]


def _valued(outcome: Outcome) -> Iterator[tuple[Finding, object]]:
    ways: dict[object, list[Candidate]] = {}
    for candidate in outcome.candidates:
        if candidate.asks and not candidate.answer:
            ways.setdefault(_range(candidate.finding), []).append(candidate)
    for each in ways.values():
        claims = (claim for way in each for ask in way.asks for claim in ask.claims)
        yield each[0].finding, frozenset((claim.side, claim.keys) for claim in claims)


class _Judge:
    """Answers candidates' questions, and remembers which files a problem leaves in doubt."""

    def __init__(self, sides: Mapping[str, Gathered]) -> None:
        self._sides = sides
        self._by_key: dict[tuple[str, str], list[Mention]] = {}
        self._verdicts: dict[tuple[str, Claim], list[Place]] = {}
        self._unread = {name: list(each.unread) for name, each in sides.items()}
        # The files that asked each side, and those of them that got no answer.
        self._askers: dict[str, set[str]] = {name: set() for name in sides}
        self._unanswered: dict[str, set[str]] = {name: set() for name in sides}
        for name, (side, mentions, _, _) in sides.items():
            mentions = sorted(mentions, key=lambda mention: mention.place)
            if side.coded is None:
                for mention in mentions:
                    for key in mention.claim.keys:
                        self._by_key.setdefault((name, key), []).append(mention)
            elif isinstance(found := verdicts(side.coded, mentions, side.guard.options), str):
                self._unread[name].append(Problem("", found))
            else:
                self._verdicts |= found

    def verdict(self, candidate: Candidate) -> _Verdict:
        answers = [self._answer(candidate.finding.path, ask) for ask in candidate.asks]
        for outcome in (_FALLS, _UNKNOWN):
            if outcome in answers:
                return outcome
        return _Verdict(True, [place for each in answers for place in each.related])

    def problems(self) -> list[Problem]:
        found = []
        for name, each in self._sides.items():
            lesson = f"the lesson `{each.side.guard.lesson}`"
            unparsed = each.unparsed if self._unanswered[name] else []
            affects = tuple(sorted(self._askers[name]))
            for problem in (*self._unread[name], *unparsed):
                cause = "needs this file, but" if problem.path else "gave no verdict:"
                message = f"{lesson} {cause} {problem.message}"
                found.append(problem._replace(message=message, affects=affects))
        return list(dict.fromkeys(found))

    def _answer(self, path: str, ask: Ask) -> _Verdict:
        first = ask.claims[0]
        for claim in ask.claims:
            self._askers[claim.side].add(path)
        if self._sides[first.side].side.coded:
            if (path, first) in self._verdicts:
                return _Verdict(True, self._verdicts[path, first])
            return _UNKNOWN if self._unread[first.side] else _FALLS
        others = (place for claim in ask.claims for place in self._others(path, claim))
        if places := list(islice(others, _MOST_RELATED)):
            return _FALLS if ask.negated else _Verdict(True, places)
        sides = [claim.side for claim in ask.claims]
        if any(self._unread[name] or self._sides[name].unparsed for name in sides):
            for name in sides:
                self._unanswered[name].add(path)
            return _UNKNOWN
        return _Verdict(ask.negated)

    def _others(self, path: str, claim: Claim) -> Iterator[Place]:
        for key in claim.keys:
            for mention in self._by_key.get((claim.side, key), ()):
                if mention.place.path != path or not _is_same_place(claim, mention.claim):
                    yield mention.place


def _is_same_place(one: Claim, other: Claim) -> bool:
    """Two patterns may match more or less of one place, and then they capture the same code."""
    pairs = zip((one.span, *one.captured), (other.span, *other.captured), strict=True)
    return one.span == other.span or all(a[0] < b[1] and b[0] < a[1] for a, b in pairs)


def _decided(outcome: Outcome, judge: _Judge) -> Outcome:
    found, silenced = list(outcome.findings), list(outcome.silenced)
    possible: set[tuple[str, Span]] = set()
    for candidate in (each for each in outcome.candidates if each.asks):
        stands, related = judge.verdict(candidate)
        if stands is not False:
            possible.add((candidate.finding.lesson, candidate.span))
        if stands:
            places = tuple(dict.fromkeys(related))[:_MOST_RELATED]
            finding = candidate.finding._replace(related=places)
            if candidate.answer:
                silenced.append(Silenced(finding, *candidate.answer))
            else:
                found.append(finding)
    unused = (each for each in outcome.candidates if each.unless)
    once = _merged(found) + [each.finding for each in unused if possible.isdisjoint(each.unless)]
    answered = {(_range(each.finding), each.finding.message): each for each in silenced}
    return Outcome(_numbered(once), outcome.problems, list(answered.values()))


def _merged(findings: Iterable[Finding]) -> list[Finding]:
    """One finding for each lesson and range, which answers to the aliases of all its rules."""
    kept: dict[object, Finding] = {}
    for finding in findings:
        first = kept.setdefault(_range(finding), finding)
        if first is not finding:
            severity = gravest([first.severity, finding.severity])
            new_code = gravest(each.as_new().severity for each in (first, finding))
            kept[_range(finding)] = first._replace(
                aliases=tuple(dict.fromkeys(first.aliases + finding.aliases)),
                severity=severity,
                new_code=None if new_code == severity else new_code,
                related=first.related or finding.related,
                unless_generated=first.unless_generated or finding.unless_generated,
            )
    return list(kept.values())


def _numbered(findings: Iterable[Finding]) -> list[Finding]:
    """A fingerprint counts the like findings before it, and not the candidates that fell."""
    seen: Counter[tuple[str, str, str]] = Counter()
    numbered = []
    for finding in in_order(findings):
        seen[key := (finding.lesson, finding.path, finding.identity)] += 1
        numbered.append(finding._replace(fingerprint=fingerprint(*key, seen[key])))
    return numbered


def _range(finding: Finding) -> tuple[object, ...]:
    start, end = (finding.line, finding.column), (finding.end_line, finding.end_column)
    return finding.lesson, finding.path, start, end
