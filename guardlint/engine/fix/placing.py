"""Make new text fit the code around it: parentheses, indentation, and whole lines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from guardlint.patterns.compile import is_sound
from guardlint.patterns.match import Match
from guardlint.syntax import tree as t
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

COMMA_LISTS = frozenset({t.ARGUMENTS, t.PARAMETERS, t.OBJECT, "array", "dictionary", "elements"})


class Change(NamedTuple):
    start: int
    end: int
    text: str


class Inexpressible(Exception):
    """The code is spelt in a way that the template cannot say."""


def fitted(text: str, parent: Node, start: int, end: int) -> str:
    """Put code in parentheses if, in place of a child of `parent`, it would not stay one node."""
    source = parent.source
    if source.language is None or source.language.wordwise:
        return text
    # At the start of a statement or of an arrow's body, these open a block or a declaration.
    opens = parent.statement().start == start and parent.kind != t.BLOCK
    if (
        opens
        and re.match(r"\{|(?:function|class)\b", text)
        and parent.source.holes.get((start, end)) is None
    ):
        return f"({text})"
    if parent.kind in (t.BLOCK, t.STATEMENT, t.GROUP, t.FUNCTION, t.CLASS):
        return text
    before, after = source.data[parent.start : start], source.data[end : parent.end]
    if parent.kind in COMMA_LISTS:
        before, after = b"f(", b")"
    spellings = (text, f"({text})")
    return next((each for each in spellings if _stays_whole(before, each, after, source)), text)


def _stays_whole(before: bytes, text: str, after: bytes, source: Source) -> bool:
    assert source.language is not None
    contexts = [context for context in source.language.contexts if not context.kind]
    # A later context may put brackets around, inside which a line end means nothing.
    for context in contexts[:1] if "\n" in text else contexts:
        opening, code = context.before.encode() + before, text.encode(errors="replace")
        trial = Source(
            source.path, opening + code + after + context.after.encode(), source.language
        )
        if is_sound(trial):
            inner, span = trial.root.at(len(opening)), (len(opening), len(opening + code))
            nodes = [node for node in (inner, *inner.ancestors()) if (node.start, node.end) == span]
            return bool(nodes) and not any(map(_is_misplaced, nodes))
    return False


def _is_misplaced(node: Node) -> bool:
    """Say whether a grammar takes, without parentheses, what its language does not."""
    parent = node.parent
    if parent is None or parent.kind not in (t.BINARY, t.NEW, t.MEMBER):
        return False
    if parent.kind != t.BINARY:
        return node is parent.children[0] and node.kind == (
            t.CALL if parent.kind == t.NEW else t.NUMBER
        )
    if parent.value == "**" and node is parent.children[0]:
        return node.kind in (t.UNARY, "await")
    operators = {parent.value, node.value if node.kind == t.BINARY else ""}
    return node.kind == t.ASSIGN or ("??" in operators and bool(operators & {"&&", "||"}))


def refuse_joining(statement: Node, changes: Sequence[Change]) -> None:
    """Where semicolons are optional, a line that starts with a bracket continues the one before."""
    source = statement.source
    siblings = (
        statement.parent.children if statement.parent and statement.parent.kind == t.BLOCK else ()
    )
    for change in changes:
        opening = (change.text or source.text(change.end, change.end + 200).lstrip())[:1]
        if not (opening and opening in "([`+-/" and source.language) or source.language.wordwise:
            continue
        if earlier := [each for each in siblings if each.end <= change.start <= statement.start]:
            joined = Source(source.path, f"{earlier[-1].text}\n(x)".encode(), source.language)
            if len(joined.root.children) < 2:
                raise Inexpressible


def indentation(source: Source, offset: int) -> str:
    line = source.text(*source.line_span(source.line(offset)))
    return line[: len(line) - len(line.lstrip(" \t"))]


def reindented(text: str, value: Node | None, before: str) -> str:
    """Move the later lines of captured statements by as much as their first line moves."""
    if value is None or "\n" not in text or before.rpartition("\n")[2].strip():
        return text
    source = value.source
    old = source.text(source.line_starts[source.line(value.start) - 1], value.start)
    new = before.rpartition("\n")[2]
    if old.strip() or old == new:
        return text
    if any(n.kind in (t.STRING, t.TEMPLATE) and "\n" in n.text for n in value.walk()):
        raise Inexpressible
    return re.sub(rf"\n{old}(?=[ \t]*\S)", f"\n{new}", text)


def deletion(match: Match) -> Change:
    """An empty template removes a statement, with its line if nothing else is on it."""
    source, statement = match.node.source, match.node.statement()
    start, end = statement.start, max(statement.end, match.end)
    block = statement.parent
    if start != match.start or end - match.end > 1 or block is None or block.kind != t.BLOCK:
        raise Inexpressible
    if block.start == start and block.parent and len(block.children) == 1:
        raise Inexpressible  # a body without braces cannot be empty
    if source.comments_in(start, end):
        raise Inexpressible
    first, last = source.line_span(source.line(start))[0], source.line_span(source.line(end))[1]
    if not source.data[first:start].strip() and not source.data[end:last].strip():
        start, end = first, min(last + len(source.newline), len(source.data))
    return Change(start, end, "")
