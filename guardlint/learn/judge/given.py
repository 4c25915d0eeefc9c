"""Make a theory of a rule that a person or an agent wrote."""

from __future__ import annotations

import re
from collections.abc import Sequence

from guardlint.engine.rule import ANY_LANGUAGE, Rule
from guardlint.learn import trial
from guardlint.learn.draft.shapes import Keys
from guardlint.learn.judge.proof import with_edits
from guardlint.learn.judge.survey import hits_of
from guardlint.learn.read import guessing
from guardlint.learn.values import Draft, Incident, Pair, Remedy, Theory
from guardlint.lessons.keys import as_list
from guardlint.model import GuardlintError
from guardlint.patterns.compile import is_sound
from guardlint.scan.discovery import language_of
from guardlint.syntax.language import Language

FIX_KEYS = ("fix", "fix-safety", "imports")
# What makes code of a pattern: a value for each kind of hole.
_FILLINGS = (
    (r"<\.\.\.\s|\s\.\.\.>", ""),
    (r"(?<=[\"'`])\.\.\.(?=[\"'`])", "text"),
    (r"(?m)^(\s+)\.\.\.$", r"\1work()"),
    (r"\$(?:\.\.\.)?([A-Z_][A-Z0-9_]*)", lambda hole: hole[1].lower().strip("_") or "value"),
    (r"(?<![\w)\]])\.\.\.(?![\w(\[{])", "value"),
)


def on_incident(study: trial.Study, keys: Keys) -> Theory | None:
    """Return the rule with the edits that it explains; None if there is none."""
    families = {trial.family(each.language, study.languages) for each in study.incident.pairs}
    if "languages" in keys:
        families = {tuple(as_list(keys["languages"]))}
    found, errors = [], []
    # A fix may have files in languages that the rule is not written for.
    for family in sorted(families, key=lambda each: (ANY_LANGUAGE in each, each)):
        try:
            found.append(_theory(study, keys, family))
        except GuardlintError as error:
            errors.append(error)
    if errors and not found:
        raise errors[0]
    proved = (each for each in with_edits(study, found) if each.explained)
    return max(proved, key=lambda each: each.removed, default=None)


def first_example(study: trial.Study, keys: Keys, language: str) -> Incident:
    """Return a Bad example for a rule that came alone: a file that it flags, or its own pattern."""
    project, names = study.project, as_list(keys.get("languages", []))
    pattern = next((each for each in as_list(keys.get("match", "")) if isinstance(each, str)), "")
    if not (names or pattern):
        raise GuardlintError("the rule does not show what language it is for. Add `languages`.")
    names = names or [x.name for x in guessing.pattern_languages(project, pattern, language)]
    able = [*filter(None, map(study.languages.named, names))]
    rule = _theory(study, keys, names).compiled
    assert rule
    hosts = {hit.path: language_of(project, hit.path) for hit in hits_of(study, [rule])[rule.yaml]}
    if own := [path for path, each in hosts.items() if each in able or not able]:
        pair = Pair(own[0], hosts[own[0]], project.files.read(own[0]), b"")
        chosen = [hosts[path] for path in own]
    else:
        among = [each for each in able if each.names] or able
        chosen = [*guessing.likeliest(project, among, pattern.encode())] if able else []
        pair = trial.in_isolation(project, lambda: _filled_in(rule, pattern, chosen[:1]))
        pair = pair._replace(language=chosen[0])
    kin = {name for each in chosen for name in trial.family(each, study.languages)}
    return Incident([pair], examples=True, also=tuple(filter(kin.__contains__, names)))


def _theory(study: trial.Study, keys: Keys, names: Sequence[str]) -> Theory:
    rule = {key: value for key, value in keys.items() if key not in ("languages", *FIX_KEYS)}

    def compiled() -> Rule:
        # Only so that a wrong fix is refused.
        trial.compiled({**keys, "languages": list(names)}, study.languages)
        return trial.compiled({"languages": list(names), **rule}, study.languages)

    drafts = (Draft(rule, Remedy("", "")),)
    return Theory(drafts, tuple(names), {}, compiled=trial.in_isolation(study.project, compiled))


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
