"""Narrow a rule, new or in a lesson, until it leaves alone the code that is known to be right."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from glob import escape
from itertools import groupby
from typing import Any

from guardlint.engine.rule import Rule
from guardlint.learn import trial
from guardlint.learn.draft import roles
from guardlint.learn.draft.outline import Outline
from guardlint.learn.draft.shapes import Keys, printed, words_in
from guardlint.learn.read.snippets import in_language_of
from guardlint.learn.values import Spared, Theory
from guardlint.learn.write.authoring import with_examples
from guardlint.learn.write.examples import first_example
from guardlint.lessons.keys import as_list, keys_in, with_keys
from guardlint.lessons.lesson import Example, Lesson
from guardlint.model import GuardlintError
from guardlint.patterns.compile import is_sound
from guardlint.patterns.match import Match
from guardlint.project.project import Project
from guardlint.syntax import tree as t
from guardlint.syntax.language import Languages
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

_Place = tuple[str, int, int]


def narrowed(project: Project, lesson: Lesson, spared: Sequence[Spared]) -> Lesson:
    """Return a lesson with an exception and a Good example for each place. Its other text stays."""
    languages, text = project.registry.languages, lesson.text.replace("\r\n", "\n")
    examples = [each for each in lesson.examples if each.kind == "bad"]
    if lesson.origin != "project" or not lesson.rules:
        cause = f"`{lesson.id}` has no rule in this playbook. Copy the lesson there to change it."
        raise GuardlintError(cause)

    def narrow(rule: Rule) -> tuple[str, list[Example]]:
        bad, keys = (
            [x for x in examples if trial.flags(rule, x, languages)],
            keys_in(rule.yaml, lesson.path),
        )
        like = trial.example_source((*examples, Example("bad", ""))[0], languages)
        own = in_language_of(like, spared)
        found = sparing(
            keys, own, languages, lambda new: all(trial.flags(new, x, languages) for x in bad)
        )
        if found is None:
            cause = "no exception spares these places and keeps the Bad examples. Edit the rule."
            raise GuardlintError(cause, lesson.path, rule.line)
        new, good = found
        return with_keys(rule.yaml, {k: v for k, v in new.items() if keys.get(k) != v}), good

    rules = trial.in_isolation(project, lambda: [*map(narrow, lesson.rules)])
    for old, (new, _) in zip(lesson.rules, rules, strict=True):
        text = text.replace(old.yaml.strip(), new.strip(), 1)
    return with_examples(project, lesson._replace(text=text), [x for _, own in rules for x in own])


def sparing(
    keys: Keys, spared: Sequence[Spared], languages: Languages, still_works: Callable[[Rule], bool]
) -> tuple[dict[str, Any], list[Example]] | None:
    """Add an exception for each spared place that the rule flags, and make Good examples of them.

    None if no exception will do.
    """
    places = [(Source(each.path, each.data, each.language), each.line) for each in spared]
    for source, line in places:
        while flagged := _flagged(trial.compiled(keys, languages), source, line):
            for key, value in _exceptions(flagged[0].node, line):
                tried = {**keys, key: [*as_list(keys.get(key, [])), value]}
                with suppress(GuardlintError):
                    rule = trial.compiled(tried, languages)
                    if len(_flagged(rule, source, line)) < len(flagged) and still_works(rule):
                        keys = tried
                        break
            else:
                return None
    rule = trial.compiled(keys, languages)
    return dict(keys), [*filter(None, (_example(rule, *place, languages) for place in places))]


def _flagged(rule: Rule, source: Source, line: int) -> list[Match]:
    found = trial.matches(rule, source)
    return [m for m in found if not line or source.line(m.start) <= line <= source.line(m.end)]


def _exceptions(node: Node, line: int) -> Iterator[tuple[str, str]]:
    """Yield keys and values that would spare some code, from the widest to the narrowest."""
    parts = list(node.walk())
    owners = [x for x in parts if roles.is_owner(x) and x.end <= node.children[0].end]
    shared = [part for part in parts if not roles.is_variable(part)]
    for kept in (owners, [*owners, *shared], parts):
        yield "not", _pattern(node, kept, closed=kept is not owners)
    function = node.enclosing(t.FUNCTION)
    if function and (name := function.part(t.NAME_ROLE)):
        yield "not-inside", _pattern(function, [name])
    if line:
        yield "exclude", f"/{escape(node.source.path)}"
    for outer in list(node.ancestors())[:4]:
        if outer.kind not in (t.BLOCK, t.STATEMENT, t.ARGUMENTS):
            yield "not-inside", _pattern(outer, [node])


def _pattern(node: Node, kept: Sequence[Node], *, closed: bool = False) -> str:
    return str(printed(Outline(node, kept, closed=closed).shape))


def _example(rule: Rule, source: Source, line: int, languages: Languages) -> Example | None:
    whole = Example("good", source.text(0, len(source.data)), trial.fence_word(source))
    if not line:
        return whole if is_sound(source) else None
    start, end = source.line_span(line)
    node = source.root.at(end - len(source.data[start:end].lstrip())).statement()
    path = source.path if f"/{escape(source.path)}" in rule.scope.exclude else ""
    like = whole._replace(path=path)
    return first_example(rule, [node], like, languages) if node.parent else None


def beside_its_remedy(project: Project, theory: Theory, keys: Keys) -> tuple[Theory, Keys]:
    """Spare the functions that the fix calls instead, which may have to do what others must not."""
    new = {*words_in([each.remedy.loose for each in theory.drafts])}
    fresh, left = new - {*words_in([each.rule for each in theory.drafts])}, {*theory.left}
    for path, places in groupby(sorted(left) if fresh else (), key=lambda place: place[0]):
        # In the module that the fix names, a function may be called as the one that it replaces.
        names = fresh if fresh.isdisjoint(re.findall(r"\w+", path)) else new
        for place, name, pattern in _in_functions(trial.source_of(project, path), places, names):
            # Not every `get` is the replacement for `requests.get`, so then its file is spared.
            key, value = (
                ("not-inside", pattern) if name in fresh else ("exclude", f"/{escape(path)}")
            )
            left -= {x for x in left if x == place or (key == "exclude" and x[0] == path)}
            keys = {**keys, key: [*dict.fromkeys([*as_list(keys.get(key, [])), value])]}
    return theory._replace(left=frozenset(left)), keys


def _in_functions(
    source: Source, places: Iterable[_Place], names: set[str]
) -> Iterator[tuple[_Place, str, str]]:
    """Yield each place in a function of one of these names, with that name and a pattern for it."""
    if not any(source.has_word(name.encode()) for name in names):
        return
    for place in places:
        node = source.root.at(source.line_span(place[1])[0] + place[2] - 1)
        for function in (x for x in node.ancestors() if _name(x).value in names):
            name = _name(function)
            # The pattern lacks a name that the function has from what it is assigned to.
            if name.value in (pattern := _pattern(function, [name])):
                yield place, name.value, pattern


def _name(node: Node) -> Node:
    """Return the name under which a node defines a function; for any other, its empty root."""
    if node.kind == t.ASSIGN and node.children[-1].bare().kind == t.FUNCTION:
        return node.children[0]
    return (node.kind == t.FUNCTION and node.part(t.NAME_ROLE)) or node.source.root
