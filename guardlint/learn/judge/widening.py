"""Widen a rule about one member of an object to the members beside it that need the same fix."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from guardlint.learn import trial
from guardlint.learn.draft.roles import is_distinctive
from guardlint.learn.draft.shapes import HOLE, LISTED, Shape, shapes_in, without, words_in
from guardlint.learn.judge.proof import keys_of
from guardlint.learn.judge.ranking import Joined
from guardlint.learn.judge.survey import hits_of, surveyed
from guardlint.learn.read.incident import Incident
from guardlint.learn.values import Theory
from guardlint.model import Finding, GuardlintError
from guardlint.project.project import Project
from guardlint.syntax import tree as t

# Libraries give each name of a row the same parameters.
_FAMILIES = (
    {"get", "post", "put", "patch", "delete", "head"},
    {"trace", "debug", "info", "warn", "warning", "error", "exception", "critical", "fatal"},
)
# More edits than this show themselves which names are meant.
_MOST_EDITS = 2
_MOST_NEW_HITS = 30


def widened(project: Project, incident: Incident, rule: Joined) -> list[Joined]:
    """Return the rule with further names, if the fix kept its name and the project shows any."""
    part = rule.parts[0]
    if len(rule.drafts) > _MOST_EDITS:
        return []
    members = (x for x in shapes_in(part.rule.get("match")) if x.kind == t.MEMBER)
    sides = ([side for side in x.parts if isinstance(side, Shape)] for x in members)
    owner, *_, label = next(sides, [LISTED, LISTED])
    if label.kind != t.LABEL or (name := str(label.parts[0])) not in words_in(
        part.first.remedy.loose
    ):
        return []
    drafts = {key: x._replace(traits=(*x.traits, "widened")) for key, x in part.drafts.items()}
    known = {word for each in rule.parts for word in words_in(each.rule["match"])}
    try:
        names = sorted(_siblings(project, part, owner, name) - known)
        rules = [without(part.rule, name, Shape(t.LABEL, (each,))) for each in names]
        more = _compiled(project, part._replace(drafts=drafts), rules)
    except GuardlintError:
        return []  # not every name can be a hole
    more = [each for each in surveyed(project, more, incident, None, set()) if each.left]
    is_believable = 0 < len(Joined((*more,)).left) <= _MOST_NEW_HITS
    return [Joined((*rule.parts, *more))] if is_believable else []


def _siblings(project: Project, part: Theory, owner: Shape, name: str) -> set[str]:
    """Return the owner's members that lack the fix here and have it there, or are of one family."""
    lacking, mended = _uses(project, part, owner, name)
    if not words_in(owner):
        return {*filter(is_distinctive, lacking & mended)}
    # What is wrong in comparing with one constant is so with the others of its kind.
    if next(shapes_in(part.rule["match"])).kind == t.BINARY and name[0].isupper():
        return {each for each in lacking if each[:1].isupper()}
    family = next((row for row in _FAMILIES if name.lower() in row), ())
    return {each for each in lacking if each in mended or each.lower() in family}


def _uses(project: Project, part: Theory, owner: Shape, name: str) -> list[set[str]]:
    """Return what stands in the place of a name in code that lacks the fix, and in code that has it."""
    # A variable is taken for the same kind of thing where it has the same name.
    where = {owner: {"regex": f"(?i){owner.hint.lower()}$"}} if owner.kind == HOLE else {}
    wrong = {**part.rule, "where": {**part.rule.get("where", {}), **where}}
    loose = part.first.remedy.loose
    right = {"match": loose, "where": where if owner in shapes_in(loose) else {}}
    probes = [{**{k: v for k, v in x.items() if v}, "focus": LISTED} for x in (wrong, right)]
    rules = [each.compiled for each in _compiled(project, part, without(probes, name))]
    found, _ = hits_of(project, rules)
    return [{*map(_focus, found[each.yaml])} for each in rules if each]


def _compiled(project: Project, part: Theory, rules: list[Mapping[str, Any]]) -> list[Theory]:
    def theory(rule: Mapping[str, Any]) -> Theory:
        compiled = trial.compiled(keys_of(rule, part.languages), project.registry.languages)
        return Theory(rule, part.languages, part.drafts, compiled)

    return trial.in_isolation(project, lambda: [*map(theory, rules)])


def _focus(hit: Finding) -> str:
    return hit.snippet[hit.column - hit.snippet_column : hit.end_column - hit.snippet_column]
