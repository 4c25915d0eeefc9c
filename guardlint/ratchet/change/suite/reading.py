"""Read the tests of a file, and the functions that they may call."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint.ratchet.change.dodges import code_at
from guardlint.ratchet.change.suite.assertions import Assertions, assertions_of, is_unreachable
from guardlint.syntax import tree as t
from guardlint.syntax.source import Source, words
from guardlint.syntax.tree import Node
from guardlint.tuples import NamedTuple


class Test(NamedTuple):
    path: str
    name: str
    # Its first line, with its decorators, and its last.
    line: int
    last_line: int
    # The words of its code after its name, with a blank between them.
    body: bytes
    assertions: Assertions
    # Why no runner takes it; empty if one does.
    unfound: str
    # The class or function around it. Where that is used elsewhere, the test runs from there.
    holder: str
    # The conditions under which it is built or collected, such as a build tag, with their lines.
    conditions: dict[str, int]
    is_skipped: bool
    # The line of a focus on other tests of its file.
    shut_out_at: int


class Function(NamedTuple):
    """A function that is no test."""

    path: str
    name: str
    line: int
    body: bytes
    assertions: Assertions


def tests_in(source: Source) -> Iterator[Test]:
    assert source.language is not None
    known = source.language.tests
    if known.definition is None:
        return
    skips, focuses = (list(_marked(source, each)) for each in (known.skip, known.focus))
    conditions = list(re.finditer(known.condition, source.data)) if known.condition else []
    for found in re.finditer(known.definition, source.data):
        if not (node := code_at(source, found.start())):
            continue
        holders = (each for each in (node, *node.ancestors()) if each.end > found.end())
        test = next((each for each in holders if each.kind in (t.FUNCTION, t.CALL)), node)
        is_in_focus = not focuses or any(_holds(each, test) for each in focuses)
        yield Test(
            source.path,
            found.groups()[-1].decode(errors="replace").replace("\\", "").strip("`"),
            source.line_in_file(test.start),
            source.line_in_file(test.end - 1),
            b" ".join(words(source.uncommented[found.end() : test.end])),
            assertions_of(test),
            _unfound(test),
            _holder(test),
            {
                each[1].decode(errors="replace"): source.line_in_file(each.start(1))
                for each in conditions
                if _holds(source.root.at(each.start(1)).enclosing(t.CLASS) or source.root, test)
            },
            any(_holds(each, test) or _holds(test, each) for each in skips),
            0 if is_in_focus else source.line_in_file(focuses[0].start),
        )


def functions_in(source: Source) -> Iterator[Function]:
    """Yield each named function, down to the methods of classes and the helpers in groups of tests."""
    assert source.language is not None
    definition = source.language.tests.definition
    for node in source.root.walk():
        name = node.part(t.NAME_ROLE) if node.kind == t.FUNCTION else None
        if name and not (definition and re.search(definition, source.data[node.start : name.end])):
            body = b" ".join(words(source.uncommented[name.end : node.end]))
            line = source.line_in_file(node.start)
            yield Function(source.path, name.value, line, body, assertions_of(node))


def _marked(source: Source, expression: bytes | None) -> Iterator[Node]:
    """Yield the definition or the whole call that each match of an expression belongs to."""
    if not expression:
        return
    for found in re.finditer(expression, source.data):
        if node := code_at(source, found.start()):
            decorator = node if node.kind == t.DECORATOR else node.enclosing(t.DECORATOR)
            yield (decorator and decorator.parent) or node.statement()


def _holds(outer: Node, inner: Node) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def _unfound(test: Node) -> str:
    assert test.source.language is not None
    if is_unreachable(test):
        return "it lies in code that never runs"
    if not test.source.language.tests.is_found(test):
        return "a runner passes over it, or over its class"
    return ""


def _holder(test: Node) -> str:
    holder = test.enclosing(t.CLASS, t.FUNCTION)
    name = holder and holder.part(t.NAME_ROLE)
    return name.value if name else ""
