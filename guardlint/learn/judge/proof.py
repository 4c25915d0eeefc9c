"""Keep of each theory the edits whose old code it flags, and whose new code it does not."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from guardlint.engine.rule import Rule
from guardlint.learn import trial
from guardlint.learn.draft.shapes import Printer, shapes_in
from guardlint.learn.judge.ranking import Joined
from guardlint.learn.read.incident import Incident
from guardlint.learn.values import Draft, Edit, EditId, Theory
from guardlint.model import GuardlintError
from guardlint.patterns.match import OutOfSteps
from guardlint.project.project import Project
from guardlint.syntax.language import Languages
from guardlint.syntax.source import Source
from guardlint.system.workers import Failure, in_workers

# A longer pattern is a copy of one place, and takes seconds to compile.
_MOST_NODES = 80


def proved(project: Project, incident: Incident, theories: Sequence[Theory]) -> list[Theory]:
    """Return the theories that explain an edit, compiled. Each has its absence only if it needs it."""
    languages = project.registry.languages
    if not theories:
        return []
    forms = trial.in_isolation(project, lambda: [_forms(each, languages) for each in theories])
    every = [form for each in forms for form in each]
    pairs = sorted({pair for each in every for pair, _ in each.drafts})
    results = in_workers(
        lambda pair: _explained(incident, pair, every),
        range(len(incident.pairs)) if incident.examples else pairs,
        0,
        project.settings.seconds,
    )
    explained: dict[int, dict[EditId, Draft]] = {id(form): {} for form in every}
    for _, result in sorted(results, key=lambda each: each[0]):
        for form, edits in zip(every, [] if isinstance(result, Failure) else result, strict=False):
            explained[id(form)] |= {edit: form.drafts.get(edit, form.first) for edit in edits}
    best = (max(each, key=lambda form: len(explained[id(form)])) for each in forms if each)
    return [form._replace(drafts=explained[id(form)]) for form in best if explained[id(form)]]


def unflagged(incident: Incident, rule: Joined, edits: Mapping[EditId, Edit]) -> list[Edit]:
    """Return the edits whose old code a rule does not flag. It may flag more than it came from."""

    @cache
    def lines(pair: int) -> set[int]:
        source = incident.pairs[pair].sources()[0]
        found = (
            x for part in rule.parts if part.compiled for x in trial.matches(part.compiled, source)
        )
        return {n for x in found for n in range(source.line(x.start), source.line(x.end) + 1)}

    drafts = rule.drafts
    return [x for key, x in edits.items() if key not in drafts and x.line not in lines(key[0])]


def keys_of(rule: Mapping[str, Any], languages: Sequence[str]) -> dict[str, Any]:
    """Print a rule of shapes."""
    return {"languages": list(languages), **Printer(rule).value(rule)}


def _forms(theory: Theory, languages: Languages) -> list[Theory]:
    rules = [theory.rule]
    if absence := theory.first.absence:
        where = {**absence.get("where", {}), **theory.rule.get("where", {})}
        rules.append({**theory.rule, **absence, **({"where": where} if where else {})})
    found = []
    for rule in rules:
        if any(len([*shape.walk()]) > _MOST_NODES for shape in shapes_in(rule)):
            continue
        try:
            compiled = trial.compiled(keys_of(rule, theory.languages), languages)
        except GuardlintError:
            continue  # not all code is still a pattern once it has holes
        found.append(theory._replace(rule=rule, compiled=compiled))
    return found


def _explained(incident: Incident, pair: int, theories: Sequence[Theory]) -> list[list[EditId]]:
    sources = incident.pairs[pair].sources()
    found: list[list[EditId]] = []
    for each in theories:
        drafts = {edit: draft for edit, draft in each.drafts.items() if edit[0] == pair}
        assert each.compiled
        try:
            if incident.examples:
                before, after = (trial.matches(each.compiled, source) for source in sources)
                found.append([(pair, 0)] if before and not after else [])
            else:
                found.append(_told_apart(each.compiled, drafts, *sources) if drafts else [])
        except OutOfSteps:
            found.append([])
    return found


def _told_apart(rule: Rule, drafts: Mapping[EditId, Draft], *sources: Source) -> list[EditId]:
    before, after = (trial.matches(rule, source) for source in sources)
    return [
        edit
        for edit, (_, site, *_) in drafts.items()
        if len(trial.within(before, site.before)) > len(trial.within(after, site.after))
    ]
