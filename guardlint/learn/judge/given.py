"""Make a theory of a rule that a person or an agent wrote."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from guardlint.engine.rule import ANY_LANGUAGE, Rule
from guardlint.learn import trial
from guardlint.learn.draft.changes import digest
from guardlint.learn.draft.edits import changes_in
from guardlint.learn.draft.remedies import remedy_of, site_of
from guardlint.learn.judge.survey import hits_of
from guardlint.learn.read import guessing
from guardlint.learn.read.incident import Incident, Pair
from guardlint.learn.values import Draft, EditId, Remedy, Site, Theory
from guardlint.model import GuardlintError
from guardlint.patterns.compile import is_sound
from guardlint.project.project import Project
from guardlint.scan.discovery import language_of
from guardlint.syntax import tree as t
from guardlint.syntax.language import Language
from guardlint.system.workers import Failure, in_workers

_FIX_KEYS = ("fix", "fix-safety", "imports")
# What makes code of a pattern: a value for each kind of hole.
_FILLINGS = (
    (r"<\.\.\.\s|\s\.\.\.>", ""),
    (r"(?<=[\"'`])\.\.\.(?=[\"'`])", "text"),
    (r"(?m)^(\s+)\.\.\.$", r"\1work()"),
    (r"\$(?:\.\.\.)?([A-Z_][A-Z0-9_]*)", lambda hole: hole[1].lower().strip("_") or "value"),
    (r"(?<![\w)\]])\.\.\.(?![\w(\[{])", "value"),
)


def on_incident(project: Project, keys: Mapping[str, Any], incident: Incident) -> Theory | None:
    """Return the rule with the edits that it explains; None if there is none."""
    languages = project.registry.languages
    families = dict.fromkeys(tuple(trial.family(x.language, languages)) for x in incident.pairs)
    found, errors = [], []
    for family in [tuple(trial.as_list(keys["languages"]))] if "languages" in keys else families:
        try:
            found.append(_with_edits(project, _theory(project, keys, family), incident))
        except GuardlintError as error:
            errors.append(
                (ANY_LANGUAGE in family, error)
            )  # a fix may have files in other languages
    if errors and not found:
        raise min(errors, key=lambda each: each[0])[1]
    return max((each for each in found if each.drafts), key=lambda x: len(x.drafts), default=None)


def first_example(project: Project, keys: Mapping[str, Any], language: str) -> Incident:
    """Return a Bad example for a rule that came alone: a file that it flags, or its own pattern."""
    pattern = trial.as_list(keys.get("match", ""))[0]
    pattern = pattern if isinstance(pattern, str) else ""
    if "languages" in keys:
        names = trial.as_list(keys["languages"])
        able = [*filter(None, map(project.registry.languages.named, names))]
    elif not pattern:
        raise GuardlintError("the rule does not show what language it is for. Add `languages`.")
    else:
        able = guessing.pattern_languages(project, pattern, language)
        names = [each.name for each in able]
    rule = _theory(project, keys, names).compiled
    assert rule
    hits = hits_of(project, [rule])[0][rule.yaml]
    hosts = {hit.path: language_of(project, hit.path) for hit in hits}
    if own := [path for path, each in hosts.items() if each in able or not able]:
        pair = Pair(own[0], hosts[own[0]], project.files.read(own[0]), b"")
        chosen = [hosts[path] for path in own]
    else:
        programming = [each for each in able if each.names]
        chosen = (
            [*guessing.likeliest(project, programming or able, pattern.encode())] if able else []
        )
        pair = trial.in_isolation(project, lambda: _filled_in(rule, pattern, chosen[:1]))
        pair = pair._replace(language=chosen[0])
    kin = (name for each in chosen for name in trial.family(each, project.registry.languages))
    return Incident([pair], examples=True, also=tuple(x for x in dict.fromkeys(kin) if x in names))


def fix_of(keys: Mapping[str, Any]) -> dict[str, Any]:
    return {key: keys[key] for key in _FIX_KEYS if key in keys}


def _theory(project: Project, keys: Mapping[str, Any], names: Sequence[str]) -> Theory:
    rule = {key: value for key, value in keys.items() if key not in ("languages", *_FIX_KEYS)}
    whole, languages = {"languages": list(names), **rule}, project.registry.languages

    def compiled() -> Rule:
        trial.compiled({**whole, **fix_of(keys)}, languages)  # a wrong fix is bad input
        return trial.compiled(whole, languages)

    return Theory(rule, tuple(names), {}, trial.in_isolation(project, compiled))


def _with_edits(project: Project, theory: Theory, incident: Incident) -> Theory:
    results = in_workers(
        lambda n: _explained(theory, incident.pairs[n], incident.examples),
        range(len(incident.pairs)),
        0,
        project.settings.seconds,
    )
    drafts: dict[EditId, Draft] = {}
    for pair, found in sorted(results, key=lambda each: each[0]):
        if not isinstance(found, Failure):
            drafts |= {(pair, number): each for number, each in found.items()}
    return theory._replace(drafts=drafts)


def _explained(theory: Theory, pair: Pair, is_example: bool) -> dict[int, Draft]:
    assert theory.compiled
    sources = pair.sources()
    before, after = (trial.matches(theory.compiled, source) for source in sources)
    if is_example:
        if not before or after:
            return {}
        advice = "Write it as the Good example does." if pair.after else "Do without it."
        span, whole = (before[0].start, before[0].end), (0, len(sources[1].data))
        return {0: Draft(theory.rule, Site(span, whole, (span,), ()), Remedy("", advice))}
    found = {}
    for number, change in enumerate(changes_in(*sources) if len(before) > len(after) else ()):
        old, new = (each if each.kind == t.BLOCK else each.statement() for each in change.trail[0])
        flagged = trial.within(before, (old.start, old.end))
        if len(flagged) <= len(trial.within(after, (new.start, new.end))):
            continue
        near = change.gone[0] if change.gone else change.old
        if near.kind == t.BLOCK and near.children:
            near = near.children[min(change.at, len(near.children) - 1)]
        node = min(flagged, key=lambda match: abs(match.start - near.start)).node
        twins = [x for x in change.new.children if digest(x) == digest(node.statement())][:1]
        site = site_of([node], [*twins, *change.came] or [change.new])
        site = site._replace(after=(new.start, new.end))
        found[number] = Draft(theory.rule, site, remedy_of(None, change, None))
    return found


def _filled_in(rule: Rule, pattern: str, languages: Sequence[Language | None]) -> Pair:
    for hole, filling in _FILLINGS:
        pattern = re.sub(hole, filling, pattern)
    for language in filter(None, languages):
        for context in language.contexts:
            path = f"<example>{context.suffix or ''.join(language.suffixes[:1])}"
            for code in (pattern, context.before + pattern + context.after):
                pair = Pair(path, language, code.encode(), b"")
                if is_sound(source := pair.sources()[0]) and trial.matches(rule, source):
                    return pair._replace(language=None)
    raise GuardlintError("the lesson needs code that the rule flags. Give some with `--bad`.")
