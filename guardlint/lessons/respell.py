"""Write each Bad example in other ways that mean the same, and warn of those that escape its rule."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from guardlint.lessons.examples import ExampleFault, ExampleRunner
from guardlint.lessons.lesson import Example, Lesson
from guardlint.patterns.compile import is_sound
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import Spellings
from guardlint.syntax.scopes import bindings
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

_NAME = "respelt"
# The places in one finding at which each kind of spelling is tried.
_MOST_PLACES = 4


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def escapes(runner: ExampleRunner, lesson: Lesson) -> list[ExampleFault]:
    """Return a warning for each kind of spelling in which a Bad example is no longer flagged."""
    found: dict[str, ExampleFault] = {}
    for example in lesson.examples:
        if example.kind != "bad" or not lesson.rules:
            continue
        for kind, line in _escaped(runner, lesson, example):
            remedy = "Widen the rule if that is the same mistake."
            if any(q.kind == "text" for r in lesson.rules for qs in r.queries.values() for q in qs):
                remedy = "A `match` pattern sees through that, where `text` does not."
            message = f"this Bad example escapes with {kind}:\n{line}\n{remedy}"
            found.setdefault(kind, ExampleFault(example.line, message))
    return sorted(found.values())


def _escaped(runner: ExampleRunner, lesson: Lesson, example: Example) -> Iterator[tuple[str, str]]:
    source = runner.source(lesson, example)
    if source.language is None or source.language.idioms is None:
        return
    flagged = [f for f in runner.run(lesson, example).findings if f.lesson == lesson.id]
    if not flagged:
        return
    start = _offset(source, flagged[0].line, flagged[0].column)
    end = _offset(source, flagged[0].end_line, flagged[0].end_column)
    nodes = [node for node in source.root.walk() if node.start < end and start < node.end]
    # Where the mistake is a missing `?.`, that spelling is the cure.
    good = {runner.source(lesson, e).data.strip() for e in lesson.examples if e.kind == "good"}
    for kind, respell, form in _probes(source.language.idioms.spellings):
        if form is None:
            continue
        for other in _respelt(source, (respell(node, form) for node in nodes)):
            if other.data.strip() in good:
                continue
            findings, problems, *_ = runner.run(lesson, example, other.data)
            if not problems and sum(f.lesson == lesson.id for f in findings) < len(flagged):
                yield kind, _changed_lines(source, other)
                break


def _respelt(source: Source, places: Iterable[list[_Edit]]) -> Iterator[Source]:
    """Yield the source with the edits of each of the last few places, where it still parses."""
    for edits in list(filter(None, places))[-_MOST_PLACES:]:
        other = Source(source.path, _applied(source.data, edits), source.language)
        if is_sound(other):
            yield other


def _layout(node: Node, form: str) -> list[_Edit]:
    """Put a call's arguments on a line of their own, or else spaces around a dot."""
    if node.kind == t.ARGUMENTS and node.children and node.text.startswith("("):
        return [_Edit(node.start + 1, node.start + 1, "\n    ")]
    if dot := _dot(node):
        return [_Edit(*dot, ". ")]
    return []


def _chain(node: Node, form: str) -> list[_Edit]:
    dot = _dot(node)
    assigned = any(
        n.kind in (t.ASSIGN, t.NEW) and n.start <= node.start < n.operands[0].end
        for n in node.ancestors()
    )
    return [_Edit(*dot, form)] if dot and not assigned else []


def _cast(node: Node, form: str) -> list[_Edit]:
    if not _dot(node) or node.enclosing(t.DECORATOR):
        return []
    owner = node.operands[0]
    # A line that starts with a bracket would continue the line before it.
    guard = ";" if 0 < owner.start == node.statement().start else ""
    return [_Edit(owner.start, owner.end, guard + form.format(value=owner.text))]


def _constant(node: Node, form: str) -> list[_Edit]:
    parent, statement = node.parent, node.statement()
    if node.kind not in (t.STRING, t.NUMBER) or parent is None or node.enclosing(t.IMPORT):
        return []
    if parent.kind != t.ARGUMENTS and not (
        parent.role == t.KEYWORD and node is parent.children[-1]
    ):
        return []
    source = node.source
    margin = source.text(source.line_span(source.line(statement.start))[0], statement.start)
    if margin.strip():
        return []
    declaration = f"{form.format(name=_NAME, value=node.text)}\n{margin}"
    return [
        _Edit(statement.start, statement.start, declaration),
        _Edit(node.start, node.end, _NAME),
    ]


def _alias(node: Node, form: str) -> list[_Edit]:
    """Import a name that the finding uses under another, and rename each of its uses."""
    found = bindings(node) if node.kind == t.NAME and not node.enclosing(t.IMPORT) else []
    if len(found) != 1 or found[0].origin != "import":
        return []
    leaves = [node.source.root.at(at) for at in node.source.occurrences(node.value.encode())]
    imported = [leaf for leaf in leaves if leaf.enclosing(t.IMPORT)]
    if len(imported) != 1:
        return []
    leaf = imported[0]
    renamed = _NAME if leaf.kind == t.NAME else form.format(imported=leaf.text, name=_NAME)
    uses = (use for use in leaves if use.kind == t.NAME and use is not leaf)
    return [_Edit(leaf.start, leaf.end, renamed), *(_Edit(u.start, u.end, _NAME) for u in uses)]


def _probes(forms: Spellings) -> list[tuple[str, Callable[[Node, str], list[_Edit]], str | None]]:
    """Return each kind of spelling, the function that writes it, and the language's form of it."""
    return [
        ("another layout", _layout, ""),
        ("an optional chain", _chain, forms.optional_chain),
        ("a local constant", _constant, forms.constant),
        ("an import alias", _alias, forms.alias),
        ("a cast", _cast, forms.cast),
    ]


def _dot(node: Node) -> tuple[int, int] | None:
    """Return the span of a member's plain dot."""
    if node.kind != t.MEMBER or len(node.children) != 2:
        return None
    start, end = node.children[0].end, node.children[1].start
    return (start, end) if node.source.data[start:end] == b"." else None


def _applied(data: bytes, edits: list[_Edit]) -> bytes:
    for start, end, text in sorted(edits, reverse=True):
        data = data[:start] + text.encode() + data[end:]
    return data


def _offset(source: Source, line: int, column: int) -> int:
    start, end = source.line_span(line)
    return start + len(source.text(start, end)[: column - 1].encode())


def _changed_lines(old: Source, new: Source) -> str:
    before = set(re.split(rb"\r?\n", old.data))
    changed = [line for line in re.split(rb"\r?\n", new.data) if line not in before]
    return b"\n".join(changed[:3]).decode(errors="replace")
