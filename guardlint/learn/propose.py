"""From what the user gave to ranked, proved candidates."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from guardlint.learn import trial
from guardlint.learn.draft.edits import Drafted, draft
from guardlint.learn.draft.shapes import identity, words_in
from guardlint.learn.judge import given
from guardlint.learn.judge.confidence import is_general, verdict
from guardlint.learn.judge.proof import proved, unflagged
from guardlint.learn.judge.ranking import Joined, Scale
from guardlint.learn.judge.survey import hits_of, surveyed, test_finder
from guardlint.learn.judge.widening import widened
from guardlint.learn.read.incident import Incident
from guardlint.learn.read.snippets import in_language_of
from guardlint.learn.values import Candidate, Edit, Spared, Theory
from guardlint.learn.write.candidates import Writer
from guardlint.learn.write.sparing import beside_its_remedy
from guardlint.model import GuardlintError
from guardlint.output.plain import one_line
from guardlint.project.project import Project
from guardlint.scan.scan import Progress
from guardlint.system.files import Revision
from guardlint.system.git import changed_files

_MOST_CANDIDATES = 5
_MOST_WRITTEN = 20
_SURVEYED_FIRST = 24


class Request(NamedTuple):
    incident: Incident
    spared: Sequence[Spared] = ()
    # The keys of a rule that the user wrote or edited. Empty: infer one.
    rule: Mapping[str, Any] = {}
    language: str = ""
    # Whether only a sure and general rule is of use, so that no other need be tried on the repository.
    only_sure: bool = False


class Proposal(NamedTuple):
    # Best first. Empty means that there is no honest rule, and then `reason` says why.
    candidates: Sequence[Candidate]
    reason: str = ""
    notes: Sequence[str] = ()
    # The edits or examples that the user's own rule does not explain, where it is no candidate.
    missed: Sequence[Edit] = ()
    # The files that may have a hit, where a survey has ruled out the others.
    files: Sequence[str] = ()


def propose(project: Project, request: Request, progress: Progress | None = None) -> Proposal:
    fixed = as_fixed(project, request.incident)
    proposal = _prove(fixed, request) if request.rule else infer(fixed, request, progress)
    paths = proposal.files if fixed is project else ()
    candidates, notes = with_hits(project, proposal.candidates, paths)
    return proposal._replace(candidates=candidates, notes=[*proposal.notes, *notes])


def as_fixed(project: Project, incident: Incident) -> Project:
    """Return the project as the author left it, which shows what they left alone."""
    is_past = incident.commit and not incident.examples
    if is_past and changed_files(project.root, incident.commit):
        return project.with_files(Revision(project.root, incident.commit))
    return project


def with_hits(
    project: Project, candidates: Sequence[Candidate], paths: Sequence[str] = ()
) -> tuple[list[Candidate], list[str]]:
    """Return the candidates with their hits in the work tree, and what could not be checked."""
    if not candidates:
        return [], []
    found, problems = hits_of(project, (each.rule for each in candidates), paths)
    mended, _ = hits_of(project, (each.fixed_form for each in candidates))
    done = []
    for each in candidates:
        hits, uses = found[each.rule.yaml], mended[each.fixed_form.yaml] if each.fixed_form else []
        # The fixed form may be a part of the mistake, as `close()` is of `defer close()`.
        support = {(x.path, x.line) for x in uses} - {(x.path, x.line) for x in hits}
        done.append(each._replace(hits=tuple(hits), support=len(support)))
    return done, [f"{one_line(each.path)}: {each.message}" for each in problems[:5]]


def written(
    project: Project, request: Request, drafted: Drafted, scale: Scale, ranked: Sequence[Joined]
) -> list[Candidate]:
    """Make candidates of the best rules."""
    if not ranked:
        return []

    def made() -> Iterator[Candidate]:
        # Code that must be spared is in the language of the code that the rule is about.
        spared = in_language_of(request.incident.pairs[min(ranked[0].drafts)[0]], request.spared)
        writer = Writer(project, request.incident, spared, given.fix_of(request.rule))
        for rule in islice(_distinct(ranked), _MOST_WRITTEN):
            rule = beside_its_remedy(project, rule)
            like = {edit: drafted.edits[edit] for edit in scale.like(rule)}
            missed = unflagged(request.incident, rule, like)
            judged = verdict(rule, scale, drafted, len(missed), given=bool(request.rule))
            try:
                candidate = writer.candidate(rule, judged)
            except GuardlintError:
                continue  # rules that each compile need not do so as one
            if candidate:
                explained = [drafted.edits[x] for x in sorted(rule.drafts)]
                yield candidate._replace(explained=explained, missed=missed)

    return trial.in_isolation(project, lambda: list(islice(made(), _MOST_CANDIDATES)))


def infer(project: Project, request: Request, progress: Progress | None = None) -> Proposal:
    incident = request.incident
    drafted = draft(project, incident)
    scale = Scale(drafted.edits, test_finder(project), incident.examples)
    likeliest = scale.likeliest(drafted.theories)
    if request.only_sure:
        likeliest = _hopeful(likeliest, scale, drafted)
    theories = proved(project, incident, likeliest)
    # A pattern with no word must be tried on every node of the repository, so it is never first.
    first = [each for each in theories if words_in(each.rule.get("match"))][:_SURVEYED_FIRST]
    files = {pair.path for pair in incident.pairs if project.files.is_file(pair.path)}
    done = surveyed(project, first, incident, progress, files)
    others = scale.contenders(done, [each for each in theories if each not in first])
    ranked = scale.ranked([*done, *surveyed(project, others, incident, progress, files)])
    if request.only_sure:
        ranked = [each for each in ranked[:1] if is_general(each, scale)]
    elif ranked and not incident.examples:
        ranked[:0] = widened(project, incident, ranked[0])
    candidates = written(project, request, drafted, scale, ranked)
    reason = "" if candidates else _reason(request, drafted, bool(theories))
    files.update(path for rule in ranked for path, _, _ in rule.left)
    # The survey of an example's rule may have been given up.
    return Proposal(
        candidates, reason, drafted.notes, (), () if incident.examples else sorted(files)
    )


def _hopeful(theories: Sequence[Theory], scale: Scale, drafted: Drafted) -> list[Theory]:
    """Other hits only ever add doubt, so a rule that is doubtful without them stays so."""
    general = (x for x in scale.ranked(theories)[:_MOST_CANDIDATES] if is_general(x, scale))
    sure = (x for x in general if verdict(x, scale, drafted).is_sure)
    return [*{id(part): part for rule in sure for part in rule.parts}.values()]


def _prove(project: Project, request: Request) -> Proposal:
    """Prove the user's own rule: on the fix, else on the examples, else on its first hit."""
    incident = request.incident
    theory = given.on_incident(project, request.rule, incident)
    if theory is None and not (incident.commit or incident.examples):
        incident = given.first_example(project, request.rule, request.language)
        theory = given.on_incident(project, request.rule, incident)
    drafted = draft(project, incident, rules=False)
    missed = [x for edit, x in drafted.edits.items() if not theory or edit not in theory.drafts]
    if incident.examples and missed:
        reason = "the rule does not flag every bad example, or it flags a good one"
        return Proposal((), reason, drafted.notes, missed)
    if theory is None or theory.compiled is None:
        reason = "the rule does not flag code that this commit fixed, or it flags the fix too"
        return Proposal((), reason, drafted.notes, missed)
    hits = hits_of(project, [theory.compiled])[0][theory.compiled.yaml]
    theory = theory._replace(left=frozenset((hit.path, hit.line, hit.column) for hit in hits))
    request = request._replace(incident=incident)
    scale = Scale(drafted.edits, test_finder(project), incident.examples)
    candidates = written(project, request, drafted, scale, [Joined((theory,))])
    if not candidates:
        return Proposal((), "the rule flags code that must stay unflagged", drafted.notes)
    if "fix" in request.rule and "fix" not in candidates[0].keys:
        drafted.notes.append(
            "the `fix` was left out: a fix needs a sure rule, and must repeat every edit."
        )
    return Proposal(candidates, "", drafted.notes)


def _distinct(ranked: Sequence[Joined]) -> Iterator[Joined]:
    """Yield at most two of the rules that flag the same lines."""
    seen: dict[object, set[object]] = {}
    for rule in ranked:
        lines = frozenset(place[:2] for place in rule.left)
        alike = seen.setdefault((frozenset(rule.drafts), lines), set())
        texts = frozenset(identity(part.rule) for part in rule.parts)
        if len(alike) < 2 and texts not in alike:
            alike.add(texts)
            yield rule


def _reason(request: Request, drafted: Drafted, has_proved: bool) -> str:
    incident = request.incident
    if not incident.pairs:
        return "the change only adds, deletes or renames files, or edits binary ones"
    if incident.examples and not any(pair.after for pair in incident.pairs) and not has_proved:
        return "the example alone makes no pattern, so give `--good` too"
    if not drafted.edits:
        return (
            "nothing changed that a rule could name, only such things as order, imports or comments"
        )
    if not has_proved:
        return (
            "no pattern tells the code before from the code after, "
            "as with a changed constant, a renamed variable or other logic"
        )
    if request.spared and not incident.examples:
        return "no rule flags the code before the fix and spares the code that you named"
    return "each rule that fits this fix describes only this one place, or fires everywhere"
