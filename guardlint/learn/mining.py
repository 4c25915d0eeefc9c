"""Find the fixes in a history that give a sure lesson, and merge those that agree."""

from __future__ import annotations

import gc
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from guardlint.engine.generated import is_generated
from guardlint.learn import trial
from guardlint.learn.draft.edits import draft
from guardlint.learn.draft.roles import words_of
from guardlint.learn.draft.shapes import ANY, shapes_in, words_in
from guardlint.learn.judge.confidence import PLAIN, verdict
from guardlint.learn.judge.evidence import proved
from guardlint.learn.judge.ranking import Scale
from guardlint.learn.propose import best_of, study_of, with_hits
from guardlint.learn.read.incident import described, from_commit, is_code
from guardlint.learn.values import Candidate, Incident, Theory
from guardlint.project.project import Project
from guardlint.scan.scan import Progress
from guardlint.syntax import tree as t
from guardlint.system.git import commits_since
from guardlint.system.workers import Failure, in_workers, work_alone

# How the subject of a commit starts that adds or moves something, and so corrects no mistake.
_NO_FIX = (
    r"(?i)(?:\[[^]]*\] ?)*(?:[\w/., -]+: )?\W*"
    r"(?:feat|docs?|ci|build|revert|bump|release|rename|move|implement|introduce|support"
    r"|add(?:ed|s)? (?!missing))\b"
)
# What stands this much more often than its fixed form, the team does not take for a mistake.
_MOST_NEW_HITS = 5
_MOST_FILES = 40
# How a subject says that some code is wrong wherever it stands. A migration only "replaces" it.
_IN_GENERAL = (
    r"(?i)deprecat|obsolete|legacy|moderni[sz]|insecure|unsafe"
    r"|\b(?:prefer|instead|avoid|in favou?r|(?:es|py)?lint|CVE-)"
)


class Mined(NamedTuple):
    # The words of the fix that explains most, and the ids of the others. It has no code.
    incident: Incident
    candidate: Candidate


class History(NamedTuple):
    # First the mistakes that were fixed most often, then those that stand in most places.
    found: Sequence[Mined]
    commits_checked: int
    notes: Sequence[str]


def mine(project: Project, ref: str, paths: Sequence[str], progress: Progress | None) -> History:
    """Look at each commit since a ref in a worker, which keeps nothing but a sure rule."""
    # A merge only repeats its commits, and a root commit fixes nothing.
    commits = [x for x, parents in commits_since(project.root, ref).items() if len(parents) == 1]
    look, seconds = partial(_lesson_of, project, paths), 3 * project.settings.seconds
    study, found = trial.Study(project, Incident(), []), {}
    for done, (commit, result) in enumerate(in_workers(look, commits, seconds=seconds), 1):
        if isinstance(result, Failure):
            study.notes.append(f"{commit[:12]} was set aside: {result.cause}.")
        elif result:
            found[commit] = result
        if progress:
            progress(done, len(commits))
    newest_first = [found[commit] for commit in commits[::-1] if commit in found]
    merged = trial.in_isolation(project, lambda: _merged(project, newest_first))
    candidates = with_hits(study, [each.candidate for each in merged])
    merged = [each._replace(candidate=x) for each, x in zip(merged, candidates, strict=True)]
    merged = [*filter(_is_worth_offering, merged)]
    merged.sort(key=lambda each: (-len(each.incident.agreeing), -len(each.candidate.hits)))
    return History(merged, len(commits), sorted(study.notes))


def _lesson_of(project: Project, paths: Sequence[str], commit: str) -> Mined | None:
    work_alone()
    gc.enable()  # a worker collects only between its items, and one commit may have many trees
    gc.set_threshold(200_000, 2, 2)
    if re.match(_NO_FIX, described(project, commit).title):
        return None
    incident = from_commit(project, commit, paths, may_be_empty=True)
    # What changes in data is mostly a version or a text, and a tool's output is nobody's mistake.
    pairs = [x for x in incident.pairs if is_code(x.language) and not is_generated(x.after)]
    incident = incident._replace(pairs=pairs[:_MOST_FILES], in_history=True)
    study = trial.Study(project, incident, [])
    edits, _ = draft(study, rules=False)
    most = max(Counter(edit.kind for edit in edits.values()).values(), default=0)
    if len(edits) != 1 and most < max(2, len(edits) / 3):
        return None
    scale = Scale(study, edits)
    theories = proved(study, [x for x in scale.likeliest(draft(study)[1]) if _is_general(x)])
    # Other hits only ever add doubt, so a rule that is doubtful without them stays so.
    if all(verdict(each, scale)[1] for each in scale.ranked(theories)):
        return None
    found = best_of(Scale(study_of(project, incident), edits), theories, ())
    return Mined(incident._replace(pairs=()), found[0]) if found and found[0].is_sure else None


def _is_general(theory: Theory) -> bool:
    """Say whether a rule is about how to use an API, and not about the logic of some places."""
    [(rule, remedy, traits, *_)] = theory.drafts
    # A member that is one plain word, as `.connection` is, belongs to many kinds of object.
    is_api = words_in(rule, [t.NAME]) or [x for word in words_in(rule) for x in words_of(word)][1:]
    return bool(
        is_api and PLAIN.issuperset(traits) and remedy.exact and ANY not in shapes_in(remedy.exact)
    )


def _is_worth_offering(mined: Mined) -> bool:
    """Nobody has pointed at this commit, so the history must show that the mistake can come back."""
    incident, candidate = mined
    # A remedy that nothing uses today was itself replaced.
    if not candidate.support or len(candidate.hits) > candidate.support + _MOST_NEW_HITS:
        return False
    # What is deprecated still works, and so is written again. What was renamed or removed is not.
    is_deprecated = candidate.is_mentioned and "deprecat" in incident.story.lower()
    is_meant = is_deprecated or re.search(_IN_GENERAL, incident.title)
    return bool(incident.agreeing or (is_meant and len({x.path for x in candidate.explained}) > 1))


def _merged(project: Project, found: Sequence[Mined]) -> list[Mined]:
    """Fold each lesson into one that explains more edits and tells its examples apart too."""

    def agrees(rule: Candidate, other: Candidate) -> bool:
        shown = (each for each in other.examples if each.kind != "fixed")
        languages = project.registry.languages
        return all(trial.flags(rule.rule, x, languages) == (x.kind == "bad") for x in shown)

    kept: list[Mined] = []
    # A fix that was carried to another branch is no second mistake.
    once = {frozenset((x.path, x.code) for x in each.candidate.explained): each for each in found}
    for each in sorted(once.values(), key=lambda each: -len(each.candidate.explained)):
        for number, (incident, candidate) in enumerate(kept):
            if agrees(candidate, each.candidate):
                agreeing = (*incident.agreeing, each.incident.commit)
                kept[number] = Mined(incident._replace(agreeing=agreeing), candidate)
                break
        else:
            kept.append(each)
    return kept
