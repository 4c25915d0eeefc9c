"""Narrow a lesson that exists, so that it spares more code."""

from __future__ import annotations

from collections.abc import Sequence

from guardlint.engine.rule import Rule
from guardlint.learn import trial
from guardlint.learn.read.snippets import in_language_of, spared_place
from guardlint.learn.values import Spared
from guardlint.learn.write.authoring import with_examples
from guardlint.learn.write.sparing import sparing
from guardlint.lessons.keys import keys_in, with_keys
from guardlint.lessons.lesson import Example, Lesson
from guardlint.model import GuardlintError
from guardlint.project.project import Project
from guardlint.scan.scan import scan


def narrowed(project: Project, lesson: Lesson, spared: Sequence[Spared]) -> Lesson:
    """Return a lesson with an exception and a Good example for each place, proved and not written.

    The rest of its text stays as it is. Raises GuardlintError where no exception will do.
    """
    languages, text = project.registry.languages, lesson.text.replace("\r\n", "\n")
    if lesson.origin != "project" or not lesson.rules:
        cause = f"`{lesson.id}` has no rule in this playbook. Copy the lesson there to change it."
        raise GuardlintError(cause)

    first = next((x for x in lesson.examples if x.kind == "bad"), Example("bad", ""))

    def narrow(rule: Rule) -> tuple[str, list[Example]]:
        bad = [x for x in lesson.examples if x.kind == "bad" and trial.flags(rule, x, languages)]
        keys = keys_in(rule.yaml, lesson.path)
        own = in_language_of(trial.example_source(first, languages), spared)
        found = sparing(
            keys, own, languages, lambda new: all(trial.flags(new, x, languages) for x in bad)
        )
        if found is None:
            cause = "no exception spares these places and keeps the Bad examples. Edit the rule."
            raise GuardlintError(cause, lesson.path, rule.line)
        changed = {key: value for key, value in found[0].items() if keys.get(key) != value}
        return with_keys(rule.yaml, changed), found[1]

    rules = trial.in_isolation(project, lambda: [*map(narrow, lesson.rules)])
    for old, (new, _) in zip(lesson.rules, rules, strict=True):
        text = text.replace(old.yaml.strip(), new.strip(), 1)
    return with_examples(project, lesson._replace(text=text), [x for _, own in rules for x in own])


def waived_places(project: Project, lesson: Lesson, paths: Sequence[str] = ()) -> list[Spared]:
    """Return the places at which a comment silences a lesson."""
    silenced = (each.finding for each in scan(project, paths, select=[lesson.id]).silenced)
    return [spared_place(project, x.path, x.line) for x in silenced if x.lesson == lesson.id]
