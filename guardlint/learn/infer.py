"""Choose the changes that look most like the fix, and keep the rules for them that can be proved."""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import log2
from typing import NamedTuple

from guardlint.learn.bench import Bench
from guardlint.learn.candidate import Candidate, Spared
from guardlint.learn.changes import Change, changes, vocabulary
from guardlint.learn.draft import Draft
from guardlint.learn.incident import Incident
from guardlint.learn.ladder import drafts
from guardlint.learn.strings import line_changes, text_drafts
from guardlint.model import GuardlintError
from guardlint.patterns.match import OutOfSteps
from guardlint.project.project import Project
from guardlint.syntax import tree as t
from guardlint.syntax.language import Languages, is_test
from guardlint.syntax.source import Source
from guardlint.system.workers import Failure, in_workers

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


class _Edit(NamedTuple):
    """A change without its nodes, which cannot leave the worker that parsed them."""

    # Its place: the index of the pair of files, and its own among that pair's changes.
    pair: int
    number: int
    # The kind of code, and the words that went and came. Repeats of one edit share this.
    signature: tuple[str, frozenset[str], frozenset[str]]
    # How unlikely it is to be the fix.
    doubt: float


def infer(project: Project, incident: Incident, spared: Sequence[Spared]) -> Inference:
    seconds, notes = project.settings.seconds, []
    groups: dict[object, list[_Edit]] = {}
    found = in_workers(lambda n: _edits(incident, n), range(len(incident.pairs)), 0, seconds)
    for number, edits in sorted(found, key=lambda each: each[0]):
        if isinstance(edits, Failure):
            notes.append(f"{incident.pairs[number].path} was set aside: {edits.cause}.")
            continue
        for edit in edits:
            groups.setdefault((edit.signature, incident.examples and number), []).append(edit)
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


def _edits(incident: Incident, pair: int) -> list[_Edit]:
    """Describe the changes in one pair of files. Newly added tests are left out."""
    before, after = incident.pairs[pair].sources()
    in_test = is_test(before.path, before.language)
    beside_source = not all(is_test(each.path, each.language) for each in incident.pairs)
    no_grammar = before.language is None or not before.language.contexts
    message = set(re.findall(r"\w{4,}", f"{incident.title} {incident.story}".lower()))
    edits = []
    for number, change in enumerate(changes_in(before, after)):
        if in_test and not change.gone and _defines_something(change):
            continue
        old, new = vocabulary(change.gone), vocabulary(change.came)
        size = sum(1 for node in (*change.gone, *change.came) for _ in node.walk())
        mentioned = bool(message & {word.lower() for word in old ^ new})
        doubt = max(0, log2(size / 16)) / 2 + 1.5 * (in_test and beside_source)
        doubt += no_grammar - 0.7 * mentioned
        # An insertion loses no words, so the code that it went into tells it from other ones.
        lost = old - new or _few(vocabulary([change.old.parent or change.old]))
        signature = change.old.kind, frozenset(lost), frozenset(new - old)
        edits.append(_Edit(pair, number, signature, doubt))
    return edits


def _few(words: set[str]) -> set[str]:
    return words if len(words) < 6 else set()


def _defines_something(change: Change) -> bool:
    return any(part.kind in (t.FUNCTION, t.CLASS) for node in change.came for part in node.walk())


def _candidates(
    incident: Incident, group: list[_Edit], spared: Sequence[Spared], languages: Languages
) -> list[Candidate]:
    """Prove the cheapest drafts for an edit, which `group` holds with its repeats."""
    edit = min(group, key=lambda each: each.doubt)
    numbers = list(dict.fromkeys(each.pair for each in [edit, *group]))[:_MOST_FILES_OF_A_CHANGE]
    bench = Bench([incident.pairs[number] for number in numbers], spared, languages)
    change = changes_in(*bench.sources[0])[edit.number]
    is_line = change.old.parent is None and change.old.kind == t.TEXT
    unique: dict[str, Draft] = {}
    for draft in sorted(
        text_drafts(change) if is_line else drafts(change), key=lambda draft: draft.cost
    ):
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
            found.append(candidate._replace(doubt=edit.doubt, explains=explains))
        if len(found) == _MOST_RULES_OF_A_CHANGE:
            break
    return found


def changes_in(before: Source, after: Source) -> list[Change]:
    """Compare two files by their trees or, where the language has no patterns, by their lines."""
    language = before.language
    return (
        changes(before, after) if language and language.contexts else [*line_changes(before, after)]
    )
