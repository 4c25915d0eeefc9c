"""From what the user gave to ranked, proved candidates."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from guardlint.learn import bad_only, guessing, own_rule, trial
from guardlint.learn.all_examples import covering_all
from guardlint.learn.candidate import Candidate, Spared
from guardlint.learn.incident import Incident
from guardlint.learn.infer import infer
from guardlint.learn.ranking import rank
from guardlint.learn.trial import in_isolation
from guardlint.model import GuardlintError
from guardlint.output.plain import one_line
from guardlint.project.project import Project
from guardlint.scan.scan import Progress
from guardlint.scan.search import SEARCH, search
from guardlint.syntax.language import Language
from guardlint.syntax.source import Source

_MOST_CANDIDATES = 5
_TOO_WIDE = "each rule that fits this fix describes only this one place, or fires everywhere"


class Request(NamedTuple):
    incident: Incident
    spared: Sequence[Spared] = ()
    # The keys of a rule that the user wrote or edited. Empty: infer one.
    rule: Mapping[str, Any] = {}
    language: str = ""


class Proposal(NamedTuple):
    # Best first. Empty means that there is no honest rule, and then `reason` says why.
    candidates: Sequence[Candidate]
    reason: str = ""
    notes: Sequence[str] = ()


def propose(project: Project, request: Request, progress: Progress | None = None) -> Proposal:
    incident, languages = request.incident, project.registry.languages
    notes: list[str] = []
    fixed = not incident.examples or any(pair.after for pair in incident.pairs)
    if request.rule:
        found, changes = [_own_rule(project, request)], 1
    else:
        found, changes, notes = infer(project, incident, request.spared) if fixed else ([], 0, [])
    only_bad = incident.examples and not changes
    if only_bad:
        found = in_isolation(
            project, lambda: bad_only.candidates(incident, request.spared, languages)
        )
    if incident.examples and found:
        found = in_isolation(project, lambda: covering_all(found, incident, languages))
    if not found:
        return Proposal((), _reason(request, changes), notes)
    ranking = rank(project, found, progress, given=bool(request.rule) or only_bad)
    notes += (f"{one_line(each.path)}: {each.message}" for each in ranking.problems[:5])
    best = _distinct(ranking.candidates)[:_MOST_CANDIDATES]
    return Proposal(best, "" if best else _TOO_WIDE, notes)


def _reason(request: Request, changes: int) -> str:
    if not request.incident.pairs:
        return "the change only adds, deletes or renames files, or edits binary ones"
    if request.incident.examples and not any(pair.after for pair in request.incident.pairs):
        return "the example alone makes no pattern, so give `--good` too"
    if not changes:
        return (
            "nothing changed that a rule could name, only such things as order, imports or comments"
        )
    if request.spared and not request.incident.examples:
        return "no rule flags the code before the fix and spares the code that you named"
    return (
        "no pattern tells the code before from the code after, "
        "as with a changed constant, a renamed variable or other logic"
    )


def _distinct(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Keep at most two of the rules that flag the same lines, and those with different patterns."""
    patterns: dict[object, list[object]] = {}
    kept = []
    for each in candidates:
        lines = frozenset((hit.path, hit.line) for hit in each.hits)
        alike = patterns.setdefault((each.path, lines), [])
        if len(alike) < 2 and each.keys.get("match") not in alike:
            alike.append(each.keys.get("match"))
            kept.append(each)
    return kept


def _own_rule(project: Project, request: Request) -> Candidate:
    """Prove the user's own rule: on the fix, else on the examples, else on its first hit."""
    incident, keys, languages = request.incident, request.rule, project.registry.languages
    if incident.pairs and not incident.examples:
        found = in_isolation(
            project, lambda: own_rule.on_incident(keys, incident, request.spared, languages)
        )
        if found:
            return found
    pattern = trial.as_list(keys["match"])[0]
    if incident.examples:
        language, bad = incident.pairs[0].language, [pair.sources()[0] for pair in incident.pairs]
        names = trial.family(language, languages)
    else:
        names, bad = _first_hit(project, pattern, request)
        if incident.commit:
            raise GuardlintError(
                "the pattern does not flag code that this commit fixed. "
                "Correct it, or leave `--from-commit` out."
            )
    language = languages.all[names[0]]
    path = f"<example>{''.join(language.suffixes[:1])}"
    spared = [s if s.language else s._replace(language=language, path=path) for s in request.spared]
    return in_isolation(project, lambda: own_rule.on_examples(keys, names, bad, spared, languages))


def _first_hit(project: Project, pattern: str, request: Request) -> tuple[list[str], list[Source]]:
    """Return the languages of a pattern, and a file in which it matches if there is one."""
    languages = project.registry.languages
    able = guessing.pattern_languages(project, pattern, request.language)
    spared = {each.path for each in request.spared if each.line}
    report = search(project, pattern, [each.name for each in able])
    paths = dict.fromkeys(each.path for each in report.findings if each.lesson == SEARCH)
    sources = [
        Source(path, project.files.read(path), language)
        for path in sorted(paths, key=lambda path: path in spared)
        if (language := languages.of_path(path)) in able
    ]
    chosen: Sequence[Language | None] = [each.language for each in sources]
    if not sources:
        programming = [each for each in able if each.names]
        chosen = guessing.likeliest(project, programming or able, pattern.encode())
    names = (name for each in chosen for name in trial.family(each, languages))
    bad = [each for each in sources[:1] if each.path not in spared]
    return [name for name in dict.fromkeys(names) if languages.all[name] in able], bad
