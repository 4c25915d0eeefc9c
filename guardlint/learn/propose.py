"""From what the user gave to ranked, proved candidates."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from guardlint.learn.draft.edits import draft
from guardlint.learn.draft.shapes import Keys, identity, words_in
from guardlint.learn.judge import given
from guardlint.learn.judge.evidence import hits_of, proved, surveyed
from guardlint.learn.judge.ranking import Scale
from guardlint.learn.trial import Study, in_isolation
from guardlint.learn.values import Candidate, Edit, Incident, Spared, Theory
from guardlint.learn.write.candidates import candidate
from guardlint.project.project import Project
from guardlint.scan.scan import Progress
from guardlint.system.files import Revision
from guardlint.system.git import changed_files

_MOST_CANDIDATES, _MOST_WRITTEN, _MOST_NOTES = 5, 20, 5


class Request(NamedTuple):
    incident: Incident
    spared: Sequence[Spared] = ()
    # The keys of a rule that the user wrote or edited. Empty: infer one.
    rule: Keys = {}
    language: str = ""


class Proposal(NamedTuple):
    # Best first. Empty means that there is no honest rule, and then `reason` says why.
    candidates: Sequence[Candidate]
    reason: str = ""
    # The edits or examples that the user's own rule does not explain, where it is no candidate.
    missed: Sequence[Edit] = ()
    notes: Sequence[str] = ()


def propose(project: Project, request: Request, progress: Progress | None = None) -> Proposal:
    study = study_of(project, request.incident)._replace(progress=progress)
    proposal = _prove(study, request) if request.rule else _infer(study, request.spared)
    candidates = with_hits(study._replace(project=project), proposal.candidates)
    return proposal._replace(candidates=candidates, notes=sorted({*study.notes})[:_MOST_NOTES])


def study_of(project: Project, incident: Incident) -> Study:
    """Only the project as the author left it shows what they left alone."""
    if incident.commit and not incident.examples and changed_files(project.root, incident.commit):
        project = project.with_files(Revision(project.root, incident.commit))
    return Study(project, incident, [])


def best_of(scale: Scale, theories: Sequence[Theory], spared: Sequence[Spared]) -> list[Candidate]:
    """Count the other hits of the proved theories that may win, and write the best."""
    # A pattern with no word must be tried on every node, so it waits for the second round.
    first = scale.contenders([], [x for x in theories if words_in(x.drafts[0].rule.get("match"))])
    done, waiting = surveyed(scale.study, first), [x for x in theories if x not in first]
    done += surveyed(scale.study, scale.contenders(done, waiting))
    return _written(scale, scale.ranked(done), spared)


def with_hits(study: Study, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return the candidates with their hits, and with the uses of their fixed forms."""
    rules = [rule for each in candidates for rule in (each.rule, each.fixed_form)]
    found, done = hits_of(study, rules) if rules else {}, []
    for each in candidates:
        hits, uses = found[each.rule.yaml], found[each.fixed_form.yaml] if each.fixed_form else []
        # The fixed form may be a part of the mistake, as `close()` is of `defer close()`.
        support = {(x.path, x.line) for x in uses} - {(x.path, x.line) for x in hits}
        done.append(each._replace(hits=tuple(hits), support=len(support)))
    return done


def _infer(study: Study, spared: Sequence[Spared]) -> Proposal:
    edits, drafted = draft(study)
    scale, incident = Scale(study, edits), study.incident
    theories = proved(study, scale.likeliest(drafted))
    if found := best_of(scale, theories, spared):
        return Proposal(found)
    is_alone = incident.examples and not any(pair.after for pair in incident.pairs)
    reasons = {
        "the change only adds, deletes or renames files, or edits binary ones": not incident.pairs,
        "the example alone makes no pattern, so give `--good` too": is_alone and not theories,
        "the files of the fix could not be compared": study.notes and not edits,
        "nothing changed that a rule could name, only such things as imports or comments": not edits,
        "no pattern tells the code before from the code after, as with a changed constant, "
        "a renamed variable or other logic": not theories,
        "no rule flags the code before the fix and spares the code that you named": spared,
        "each rule that fits this fix describes only this one place, or fires everywhere": True,
    }
    return Proposal((), next(reason for reason, holds in reasons.items() if holds))


def _prove(study: Study, request: Request) -> Proposal:
    """Prove the user's own rule: on the fix, else on the examples, else on its first hit."""
    theory = given.on_incident(study, request.rule)
    if theory is None and not (study.incident.commit or study.incident.examples):
        study = study._replace(incident=given.first_example(study, request.rule, request.language))
        theory = given.on_incident(study, request.rule)
    edits, _ = draft(study, rules=False)
    missed = [edit for key, edit in edits.items() if not theory or key not in theory.explained]
    if study.incident.examples and missed:
        reason = "the rule does not flag every bad example, or it flags a good one"
        return Proposal((), reason, missed)
    if theory is None:
        reason = "the rule does not flag code that this commit fixed, or it flags the fix too"
        return Proposal((), reason, missed)
    scale, has_good = Scale(study, edits), any(each.after for each in study.incident.pairs)
    theory = given.worded(theory, request.rule, scale.kind(theory), has_good=has_good)
    found = _written(scale, surveyed(study, [theory], whole=True), request.spared)
    if found and "fix" in request.rule and "fix" not in found[0].keys:
        study.notes.append(
            "the `fix` was left out: a fix needs a sure rule, and must repeat every edit."
        )
    return Proposal(found, "" if found else "the rule flags code that must stay unflagged")


def _written(scale: Scale, ranked: Sequence[Theory], spared: Sequence[Spared]) -> list[Candidate]:
    made = (candidate(scale, each, spared) for each in islice(_distinct(ranked), _MOST_WRITTEN))
    best = islice(filter(None, made), _MOST_CANDIDATES)
    return in_isolation(scale.study.project, lambda: list(best))


def _distinct(ranked: Sequence[Theory]) -> Iterator[Theory]:
    """Yield at most two of the rules that flag the same lines."""
    seen: dict[object, set[object]] = {}
    for rule in ranked:
        lines = frozenset(place[:2] for place in rule.left)
        alike = seen.setdefault((frozenset(rule.explained), lines), set())
        texts = frozenset(identity(each.rule) for each in rule.drafts)
        if len(alike) < 2 and texts not in alike:
            alike.add(texts)
            yield rule
