"""Choose the changes that look most like the fix, and keep the rules for them that can be proved."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import log2
from typing import Any, NamedTuple

from guardlint.engine.rule import Rule
from guardlint.learn import trial
from guardlint.learn.candidate import Candidate, Spared
from guardlint.learn.changes import IMPORTS, Change, changes, holds, shape, vocabulary
from guardlint.learn.draft import Draft
from guardlint.learn.excerpts import excerpts
from guardlint.learn.incident import Incident, Pair
from guardlint.learn.ladder import drafts
from guardlint.learn.sparing import sparing
from guardlint.learn.wording import line_changes, text_drafts
from guardlint.lessons.lesson import Example
from guardlint.model import GuardlintError
from guardlint.patterns.anchors import anchors, operator
from guardlint.patterns.match import OutOfSteps
from guardlint.project.project import Project
from guardlint.project.workers import Failure, in_workers
from guardlint.syntax import tree as t
from guardlint.syntax.language import Languages, is_test
from guardlint.syntax.source import Source

_MOST_CHANGES = 8
_MOST_FILES_OF_A_CHANGE = 6
_MOST_RULES_OF_A_CHANGE = 14
_MOST_TRIALS = 50
_HIGHEST_COST = 3.2


class Inference(NamedTuple):
    candidates: list[Candidate]
    # How many changes there were, and what could not be looked at.
    changes: int
    notes: list[str]


class _Lead(NamedTuple):
    """A change as it crosses from a worker: where it is, and the words that went and came."""

    pair: int
    number: int
    signature: tuple[str, frozenset[str], frozenset[str]]
    doubt: float


def infer(project: Project, incident: Incident, spared: Sequence[Spared]) -> Inference:
    seconds, notes = project.settings.seconds, []
    groups: dict[object, list[_Lead]] = {}
    found = in_workers(lambda n: _leads(incident, n), range(len(incident.pairs)), 0, seconds)
    for number, leads in sorted(found, key=lambda each: each[0]):
        if isinstance(leads, Failure):
            notes.append(f"{incident.pairs[number].path} was set aside: {leads.cause}.")
            continue
        for lead in leads:
            groups.setdefault((lead.signature, incident.examples and number), []).append(lead)
    # The same edit in several places is more likely the point of a commit than any one edit.
    ranked = sorted(groups.values(), key=lambda g: min(x.doubt for x in g) - log2(len(g)))
    languages = project.registry.languages
    chosen = ranked[: _MOST_CHANGES * (len(incident.pairs) if incident.examples else 1)]
    results = in_workers(
        lambda n: _candidates(incident, chosen[n], spared, languages),
        range(len(chosen)),
        0,
        seconds,
    )
    candidates: list[Candidate] = []
    for number, result in sorted(results, key=lambda each: each[0]):
        if isinstance(result, Failure):
            path = incident.pairs[chosen[number][0].pair].path
            notes.append(f"a change in {path} was set aside: {result.cause}.")
        else:
            candidates += result
    return Inference(candidates, len(groups), notes)


def changes_in(before: Source, after: Source) -> list[Change]:
    language = before.language
    return (
        changes(before, after) if language and language.contexts else [*line_changes(before, after)]
    )


def _leads(incident: Incident, pair: int) -> list[_Lead]:
    before, after = incident.pairs[pair].sources()
    in_test = is_test(before.path, before.language)
    beside_source = not all(is_test(each.path, each.language) for each in incident.pairs)
    told = set(re.findall(r"\w{4,}", f"{incident.title} {incident.story}".lower()))
    leads = []
    for number, change in enumerate(changes_in(before, after)):
        if in_test and not change.gone and _defines_something(change):
            continue
        old, new = vocabulary(change.gone), vocabulary(change.came)
        size = sum(1 for node in (*change.gone, *change.came) for _ in node.walk())
        doubt = max(0, log2(size / 16)) / 2 + 1.5 * (in_test and beside_source)
        doubt += before.language is None or not before.language.contexts
        doubt -= 0.7 * bool(told & {word.lower() for word in old ^ new})
        # An insertion is told from another by what it went into.
        place = {change.old.kind} if old - new else vocabulary([change.old.parent or change.old])
        kept = place if len(place) < 6 else set()
        leads.append(
            _Lead(
                pair,
                number,
                (change.old.kind, frozenset(old - new or kept), frozenset(new - old)),
                doubt,
            )
        )
    return leads


def _defines_something(change: Change) -> bool:
    return any(part.kind in (t.FUNCTION, t.CLASS) for node in change.came for part in node.walk())


def _candidates(
    incident: Incident, group: list[_Lead], spared: Sequence[Spared], languages: Languages
) -> list[Candidate]:
    lead = min(group, key=lambda each: each.doubt)
    numbers = list(dict.fromkeys(each.pair for each in [lead, *group]))[:_MOST_FILES_OF_A_CHANGE]
    bench = Bench([incident.pairs[number] for number in numbers], spared, languages)
    change = changes_in(*bench.sources[0])[lead.number]
    made = text_drafts(change) if change.old.parent is None and change.old.kind == t.TEXT else None
    unique: dict[str, Draft] = {}
    for draft in sorted(made or drafts(change), key=lambda draft: draft.cost):
        if draft.cost <= _HIGHEST_COST:
            unique.setdefault(repr(draft.rule), draft)
    found: list[Candidate] = []
    for draft in list(unique.values())[:_MOST_TRIALS]:
        try:
            candidate = bench.prove(draft, change)
        except (GuardlintError, OutOfSteps):
            continue  # not all code is still a pattern once it has holes
        if candidate:
            explains = min(candidate.explains, len(group))
            found.append(candidate._replace(doubt=lead.doubt, explains=explains))
        if len(found) == _MOST_RULES_OF_A_CHANGE:
            break
    return found


class Bench:
    """The files of one change, parsed once for all the rules that are tried on them."""

    def __init__(self, pairs: Iterable[Pair], spared: Sequence[Spared], languages: Languages):
        self.sources = [pair.sources() for pair in pairs]
        self.spared = [(Source(each.path, each.data, each.language), each.line) for each in spared]
        self.languages = languages
        self.file = self.sources[0][0]

    def prove(self, draft: Draft, change: Change) -> Candidate | None:
        """Return the draft as a candidate, if it flags the code before the change and not after."""
        keys = {"languages": trial.family(self.file.language, self.languages), **draft.rule}
        if self.file.language is None:
            keys["paths"] = [self.file.path.rpartition("/")[2]]
        rule = trial.compiled(keys, self.languages)
        if draft.absence and not self._is_cured(rule, draft):
            keys |= draft.absence
            rule = trial.compiled(keys, self.languages)
        if not self._is_cured(rule, draft):
            return None
        narrowed = sparing(keys, self.spared, self.languages, lambda r: self._is_cured(r, draft))
        if narrowed is None:
            return None
        rule = trial.compiled(narrowed.keys, self.languages)
        examples = next(self._examples(rule, draft, change), None)
        if examples is None:
            return None
        fixed = self._fixed({**narrowed.keys, **draft.fix}, examples, change) if draft.fix else None
        return Candidate(
            {**narrowed.keys, **(draft.fix if fixed else {})},
            rule,
            draft.instruction,
            (*examples, *filter(None, [fixed]), *narrowed.examples),
            draft.cost + narrowed.cost,
            path=self.file.path,
            explains=max(1, sum(_taken_out(rule, *pair) for pair in self.sources)),
            fixed_form=self._fixed_form(keys["languages"], draft.fixed),
        )

    def _is_cured(self, rule: Rule, draft: Draft) -> bool:
        before, after = self.sources[0]
        found = trial.matches(rule, before)
        there = any(m.start <= n.end and n.start <= m.end for m in found for n in draft.old)
        return there and len(trial.matches(rule, after)) < len(found)

    def _examples(
        self, rule: Rule, draft: Draft, change: Change
    ) -> Iterator[tuple[Example, Example]]:
        word = trial.fence_word(self.file)
        for before, after in excerpts(change.trail, draft.old, draft.new):
            bad, good = Example("bad", before, word), Example("good", after, word)
            if (
                trial.flags(rule, bad, self.languages)
                and trial.flags(rule, good, self.languages) is False
            ):
                yield bad, good

    def _fixed(
        self, keys: Mapping[str, Any], examples: tuple[Example, Example], change: Change
    ) -> Example | None:
        """A fix is kept only if it makes the very edit that was made by hand."""
        try:
            rule = trial.compiled(keys, self.languages)
        except GuardlintError:
            return None
        result = trial.autofixed(rule, examples[0], self.languages)
        if result is None:
            return None
        wanted = trial.example_source(examples[1], self.languages)
        made = bool(change.came) and all(holds(result.root, node) for node in change.came)
        if _code(result) == _code(wanted) or (made and not change.partial):
            return examples[0]._replace(kind="fixed", code=result.text(0, len(result.data)))
        return None

    def _fixed_form(self, names: Sequence[str], keys: Mapping[str, Any]) -> Rule | None:
        """Code that names nothing, such as `True`, is found everywhere and supports nothing."""
        try:
            rule = trial.compiled({"languages": names, **keys}, self.languages)
        except GuardlintError:
            return None
        pattern = rule.queries[names[0]][0].pattern
        telling = (
            pattern and pattern.kind not in t.LITERALS and (anchors(pattern) or operator(pattern))
        )
        return rule if telling else None


def _taken_out(rule: Rule, before: Source, after: Source) -> int:
    return len(trial.matches(rule, before)) - len(trial.matches(rule, after))


def _code(source: Source) -> list[int]:
    return [shape(node) for node in source.root.children if node.kind not in IMPORTS]
