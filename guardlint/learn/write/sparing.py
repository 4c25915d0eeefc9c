"""Narrow a rule until it leaves alone the code that the user says is right."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from glob import escape
from typing import Any

from guardlint.engine.rule import Rule
from guardlint.learn import trial
from guardlint.learn.draft import roles
from guardlint.learn.draft.outline import Outline
from guardlint.learn.draft.shapes import Printer, anonymous, words_in
from guardlint.learn.judge.ranking import Joined
from guardlint.learn.values import Spared
from guardlint.learn.write.examples import excerpts
from guardlint.lessons.lesson import Example
from guardlint.model import GuardlintError
from guardlint.patterns.compile import is_sound
from guardlint.patterns.match import Match
from guardlint.project.project import Project
from guardlint.scan.discovery import language_of
from guardlint.syntax import tree as t
from guardlint.syntax.language import Languages
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node


def sparing(
    keys: Mapping[str, Any],
    spared: Sequence[Spared],
    languages: Languages,
    still_works: Callable[[Rule], bool],
) -> tuple[Mapping[str, Any], list[Example]] | None:
    """Add an exception for each spared place that the rule flags, and make Good examples of them.

    None if no exception will do.
    """
    places = [(Source(each.path, each.data, each.language), each.line) for each in spared]
    for source, line in places:
        while flagged := _flagged(trial.compiled(keys, languages), source, line):
            for key, value in _exceptions(flagged[0].node, line):
                tried = {**keys, key: [*trial.as_list(keys.get(key, [])), value]}
                try:
                    rule = trial.compiled(tried, languages)
                except GuardlintError:
                    continue
                if len(_flagged(rule, source, line)) < len(flagged) and still_works(rule):
                    keys = tried
                    break
            else:
                return None
    rule = trial.compiled(keys, languages)
    examples = (next(_examples(rule, *place, languages), None) for place in places)
    return keys, [*filter(None, examples)]


def _flagged(rule: Rule, source: Source, line: int) -> list[Match]:
    found = trial.matches(rule, source)
    return [m for m in found if not line or source.line(m.start) <= line <= source.line(m.end)]


def _exceptions(node: Node, line: int) -> Iterator[tuple[str, str]]:
    """Yield keys and values that would spare some code, from the widest to the narrowest."""
    parts = list(node.walk())
    owners = [
        part for part in parts if roles.is_owner(part) and part.end < node.children[0].end + 1
    ]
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
    return Printer({}).text(Outline(node, kept, closed=closed).shape)


def _examples(rule: Rule, source: Source, line: int, languages: Languages) -> Iterator[Example]:
    word = trial.fence_word(source)
    if not line:
        if is_sound(source):
            yield Example("good", source.text(0, len(source.data)), word)
        return
    start, end = source.line_span(line)
    node = source.root.at(end - len(source.data[start:end].lstrip())).statement()
    path = source.path if f"/{escape(source.path)}" in rule.scope.exclude else ""
    for code in excerpts(source, [(node.start, node.end)]) if node.parent else ():
        example = Example("good", code, word, path=path)
        if trial.flags(rule, example, languages) is False:
            yield example


def beside_its_remedy(project: Project, rule: Joined) -> Joined:
    """Spare the function that the fix calls instead, which may have to do what others must not."""
    names = {word for each in rule.drafts.values() for word in words_in(each.remedy.exact)}
    for path, line, column in sorted(rule.left):
        source = Source(path, project.files.read(path), language_of(project, path))
        if not any(source.holds(name.encode()) for name in names):
            continue
        node = source.root.at(source.line_span(line)[0] + column - 1)
        function = next((x for x in node.ancestors() if _name(x).value in names), None)
        shape = function and anonymous(Outline(function, [_name(function)]).shape)
        if function and _name(function).value in words_in(shape):
            lines = range(source.line(function.start), source.line(function.end) + 1)
            parts = (
                part._replace(
                    rule={
                        **part.rule,
                        "not-inside": [*trial.as_list(part.rule.get("not-inside", [])), shape],
                    },
                    left=frozenset(x for x in part.left if x[0] != path or x[1] not in lines),
                )
                for part in rule.parts
            )
            return Joined((*parts,))
    return rule


def _name(node: Node) -> Node:
    """Return the name under which a node defines a function; for any other, its empty root."""
    if node.kind == t.ASSIGN and node.children[-1].bare().kind == t.FUNCTION:
        return node.children[0]
    return (node.kind == t.FUNCTION and node.part(t.NAME_ROLE)) or node.source.root
