"""Narrow a rule until it leaves alone the code that the user says is right."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from glob import escape
from typing import Any, NamedTuple

from guardlint.engine.rule import Rule
from guardlint.learn import trial
from guardlint.learn.excerpts import excerpts
from guardlint.learn.outlines import outline
from guardlint.learn.sketch import Sketch, Style
from guardlint.lessons.lesson import Example
from guardlint.model import GuardlintError
from guardlint.patterns.compile import is_sound
from guardlint.patterns.match import Match
from guardlint.syntax import tree as t
from guardlint.syntax.language import Languages
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

# From the widest exception to the narrowest.
_STYLES = (
    Style("spelt"),
    Style("spelt", open=False, literals=True),
    Style("spelt", open=False, literals=True, names=True),
)


class Narrowed(NamedTuple):
    keys: Mapping[str, Any]
    cost: float = 0
    # The spared code, as Good examples.
    examples: tuple[Example, ...] = ()


def narrow(
    keys: Mapping[str, Any],
    spared: Sequence[tuple[Source, int]],
    languages: Languages,
    still_works: Callable[[Rule], bool],
) -> Narrowed | None:
    """Add an exception for each spared place that the rule flags. None if no exception will do."""
    cost = 0.0
    for source, line in spared:
        while flagged := _flagged(trial.compiled(keys, languages), source, line):
            for key, value in _exceptions(flagged[0].node, line):
                tried = {**keys, key: [*trial.as_list(keys.get(key, ())), value]}
                try:
                    rule = trial.compiled(tried, languages)
                except GuardlintError:
                    continue
                if len(_flagged(rule, source, line)) < len(flagged) and still_works(rule):
                    keys, cost = tried, cost + 0.4
                    break
            else:
                return None
    rule = trial.compiled(keys, languages) if spared else Rule({})
    examples = (next(_examples(rule, *place, languages), None) for place in spared)
    return Narrowed(keys, cost, tuple(filter(None, examples)))


def _flagged(rule: Rule, source: Source, line: int) -> list[Match]:
    found = trial.matches(rule, source)
    return [m for m in found if not line or source.line(m.start) <= line <= source.line(m.end)]


def _exceptions(node: Node, line: int) -> Iterator[tuple[str, str]]:
    for style in _STYLES:
        yield "not", Sketch(node, style, [node] if style.names else ()).pattern
    function = node.enclosing(t.FUNCTION)
    if function and function.part(t.NAME_ROLE):
        yield "not-inside", outline(function, node)
    if line:
        yield "exclude", f"/{escape(node.source.path)}"
    for outer in list(node.ancestors())[:4]:
        if outer.kind not in (t.BLOCK, t.STATEMENT, t.ARGUMENTS):
            yield "not-inside", Sketch(outer, _STYLES[1], kept=node).pattern


def _examples(rule: Rule, source: Source, line: int, languages: Languages) -> Iterator[Example]:
    word = trial.fence_word(source)
    if not line:
        if is_sound(source):
            yield Example("good", source.text(0, len(source.data)), word)
        return
    start, end = source.line_span(line)
    node = source.root.at(end - len(source.data[start:end].lstrip())).statement()
    path = source.path if f"/{escape(source.path)}" in rule.scope.exclude else ""
    trail = tuple((each, each) for each in (node, *node.ancestors()))
    for code, _ in excerpts(trail, [node], [node]) if node.parent else ():
        example = Example("good", code, word, path=path)
        if trial.flags(rule, example, languages) is False:
            yield example
