"""From what the user gave to ranked, proved candidates."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from guardlint.learn.draft.edits import Drafted, draft
from guardlint.learn.draft.shapes import Keys, identity
from guardlint.learn.judge import given
from guardlint.learn.judge.confidence import is_general, verdict
from guardlint.learn.judge.proof import proved
from guardlint.learn.judge.ranking import Scale
from guardlint.learn.judge.survey import hits_of, surveyed, test_finder
from guardlint.learn.trial import Study, in_isolation
from guardlint.learn.values import Candidate, Edit, Incident, Spared, Theory
from guardlint.learn.write.candidates import Writer
from guardlint.project.project import Project
from guardlint.scan.scan import Progress
from guardlint.system.files import Revision
from guardlint.system.git import changed_files

_MOST_CANDIDATES = 5
_MOST_WRITTEN = 20
_MOST_NOTES = 5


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
    proposal = _prove(study, request) if request.rule else infer(study, request.spared)
    candidates = with_hits(study._replace(project=project), proposal.candidates)
    return proposal._replace(candidates=candidates, notes=sorted({*study.notes})[:_MOST_NOTES])


def study_of(project: Project, incident: Incident) -> Study:
    """Only the project as the author left it shows what they left alone."""
    if incident.commit and not incident.examples and changed_files(project.root, incident.commit):
        project = project.with_files(Revision(project.root, incident.commit))
    return Study(project, incident, [])


def infer(study: Study, spared: Sequence[Spared] = (), *, only_sure: bool = False) -> Proposal:
    """Go through the steps. With `only_sure`, stop once no sure and general rule can come of it."""
    drafted = draft(study)
    scale = Scale(drafted.edits, test_finder(study.project), study.incident.examples)
    likeliest = scale.likeliest(drafted.theories)

    def is_wanted(rule: Theory) -> bool:
        return is_general(rule, scale) and not verdict(rule, scale, drafted.redefined).doubt

    # Other hits only ever add doubt, so a rule that is doubtful without them stays so.
    general = [each for each in likeliest if only_sure and is_general(each, scale)]
    if only_sure and not any(map(is_wanted, scale.ranked(proved(study, general)))):
        return Proposal(())
    theories = waiting = proved(study, likeliest)
    done: list[Theory] = []
    for is_last in (False, True):
        chosen = scale.contenders(scale.ranked(done), waiting, is_last)
        done += surveyed(study, chosen)
        waiting = [each for each in waiting if not any(each is other for other in chosen)]
    ranked = [*filter(is_wanted, scale.ranked(done)[:1])] if only_sure else scale.ranked(done)
    candidates = _written(Writer(study, spared, scale, drafted.redefined), ranked)
    return Proposal(candidates, "" if candidates else _reason(study, spared, drafted, theories))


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


def _prove(study: Study, request: Request) -> Proposal:
    """Prove the user's own rule: on the fix, else on the examples, else on its first hit."""
    theory = given.on_incident(study, request.rule)
    if theory is None and not (study.incident.commit or study.incident.examples):
        study = study._replace(incident=given.first_example(study, request.rule, request.language))
        theory = given.on_incident(study, request.rule)
    edits, is_example = draft(study, rules=False).edits, study.incident.examples
    missed = [edit for key, edit in edits.items() if not theory or key not in theory.explained]
    if is_example and missed:
        reason = "the rule does not flag every bad example, or it flags a good one"
        return Proposal((), reason, missed)
    if theory is None:
        reason = "the rule does not flag code that this commit fixed, or it flags the fix too"
        return Proposal((), reason, missed)
    [(remedy, _)] = Counter(edits[key].remedy for key in theory.explained).most_common(1)
    theory = theory._replace(drafts=(theory.drafts[0]._replace(remedy=remedy),))
    scale = Scale(edits, test_finder(study.project), is_example)
    writer = Writer(study, request.spared, scale, given=request.rule)
    found = _written(writer, surveyed(study, [theory], whole=True))
    if found and "fix" in request.rule and "fix" not in found[0].keys:
        study.notes.append(
            "the `fix` was left out: a fix needs a sure rule, and must repeat every edit."
        )
    return Proposal(found, "" if found else "the rule flags code that must stay unflagged")


def _written(writer: Writer, ranked: Sequence[Theory]) -> list[Candidate]:
    made = filter(None, map(writer.candidate, islice(_distinct(ranked), _MOST_WRITTEN)))
    return in_isolation(writer.study.project, lambda: list(islice(made, _MOST_CANDIDATES)))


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


def _reason(
    study: Study, spared: Sequence[Spared], drafted: Drafted, proved: Sequence[Theory]
) -> str:
    incident = study.incident
    if not incident.pairs:
        return "the change only adds, deletes or renames files, or edits binary ones"
    if incident.examples and not any(pair.after for pair in incident.pairs) and not proved:
        return "the example alone makes no pattern, so give `--good` too"
    if study.notes and not drafted.edits:
        return "the files of the fix could not be compared"
    if not drafted.edits:
        return "nothing changed that a rule could name, only such things as imports or comments"
    if not proved:
        cause = "no pattern tells the code before from the code after"
        return f"{cause}, as with a changed constant, a renamed variable or other logic"
    if spared and not incident.examples:
        return "no rule flags the code before the fix and spares the code that you named"
    return "each rule that fits this fix describes only this one place, or fires everywhere"
