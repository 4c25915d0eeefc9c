"""Say what a syntax error may hide from the measures of functions."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator

from guardlint.engine.identity import owner_of
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import Measures
from guardlint.syntax.language import Span
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node


def intact_functions(file: Source) -> list[str]:
    """Name the functions with no error in them or right after them, as a stray brace leaves one."""
    errors = sorted(node.start for node in _errors(file.root))
    functions = [node for node in file.root.walk() if node.kind == t.FUNCTION]
    starts = [*sorted(node.start for node in functions), len(file.data) + 1]

    def is_touched(node: Node) -> bool:
        following = starts[bisect_left(starts, node.end)]
        return bisect_left(errors, node.start) < bisect_left(errors, following)

    return sorted({*map(owner_of, functions)} - {*map(owner_of, filter(is_touched, functions))})


def unparsed_functions(file: Source, measures: Measures) -> Iterator[Span]:
    """Yield each stretch that looks like a function and is none in the tree, with its block."""
    end = 0
    for node in _errors(file.root):
        start = file.line_span(file.line(node.start))[0]
        last = file.line_span(file.line(max(node.end - 1, node.start)))[1]
        looks_like_one = re.search(measures.function_head, file.data[start:last])
        if start >= end and looks_like_one and not _in_function(node):
            line = file.data[start:last]
            indent = re.escape(line[: len(line) - len(line.lstrip())])
            block = re.compile(rb"(?:\n+%b[ \t)].*)*" % indent).match(file.data, last)
            end = block.end() if block else last
            yield start, end


def _in_function(node: Node) -> bool:
    return node.kind == t.FUNCTION or node.enclosing(t.FUNCTION) is not None


def _errors(node: Node) -> list[Node]:
    """Return what the parser could not place, and the nodes in which it missed a token."""
    if node.kind == t.ERROR:
        return [node]
    if not getattr(node.raw, "has_error", True):
        return []
    inner = [error for child in node.children for error in _errors(child)]
    return inner or ([node] if hasattr(node.raw, "has_error") else [])
