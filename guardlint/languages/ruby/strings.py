"""Ruby's strings, symbols, commands in backticks and here documents."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from guardlint.syntax import tree as t
from guardlint.syntax.grammar import Grammar, Lazy, Shape
from guardlint.syntax.interpolation import Inserted, Quoted, contents, dedented, literal
from guardlint.syntax.literals import unescape, verbatim
from guardlint.syntax.parts import around
from guardlint.syntax.source import Source, per_source
from guardlint.syntax.tree import Node

if TYPE_CHECKING:
    import tree_sitter as ts

HEREDOC_ROLE = "?heredoc"
BACKTICK = "`"


def string(grammar: Grammar, source: Source, raw: ts.Node, *, template: bool = False) -> Node:
    if raw.type.startswith("bare_"):
        content, is_plain = raw.byte_range, True
    else:
        opener = raw.children[0]
        content = opener.end_byte, max(opener.end_byte, raw.children[-1].start_byte)
        is_plain = source.data[slice(*opener.byte_range)].lstrip(b":").startswith((b"'", b"%q"))
    decode = _single_quoted if is_plain else unescape
    return literal(source, raw, content, decode, _inserted(grammar, source, raw), template=template)


def _single_quoted(text: str) -> str:
    return re.sub(r"\\([\\'])", r"\1", verbatim(text))


def _inserted(grammar: Grammar, source: Source, raw: ts.Node) -> list[Inserted]:
    return [
        (part.byte_range, [grammar.lower(source, code) for code in grammar.named(part)])
        for part in raw.named_children
        if part.type == "interpolation"
    ]


def adjacent(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    """`"a" "b"` is one string."""
    parts = [string(grammar, source, part) for part in raw.named_children if part.type == "string"]
    if all(part.kind == t.STRING for part in parts):
        joined = Quoted(source, t.STRING, *raw.byte_range, "".join(part.value for part in parts))
        joined.contents = [span for part in parts for span in contents(part)]
        joined.raw = raw
        return joined
    pieces = [
        piece
        for part in parts
        for piece in part.children or [Node(source, t.TEXT, *contents(part)[0], part.value)]
    ]
    node = Node(source, t.TEMPLATE, *raw.byte_range, children=pieces)
    node.raw = raw
    return node


def symbol(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    """`:"a"` and the `a` of `%i[a]` are `:a`."""
    text = string(grammar, source, raw)
    if text.kind != t.STRING:
        return text
    return Lazy(grammar, source, raw, Shape(t.CONSTANT, leaf=lambda _: f":{text.value}"))


def regex(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    if any(part.type == "interpolation" for part in raw.named_children):
        return around(t.REGEX, [string(grammar, source, raw)])
    return Lazy(grammar, source, raw, Shape(t.REGEX, leaf=str))


def command(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    """Backticks and `%x()` call the method that is named by a backtick."""
    script = string(grammar, source, raw, template=True)
    script.start, script.end = raw.children[0].end_byte, raw.children[-1].start_byte
    name = Node(source, t.NAME, raw.start_byte, script.start, BACKTICK)
    node = Node(source, t.CALL, *raw.byte_range, children=[name, around(t.ARGUMENTS, [script])])
    node.raw = raw
    return node


def heredoc_opener(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    """The opener stands for the text, which is written further down."""

    def finish(node: Node, children: list[Node]) -> list[Node]:
        body = _heredocs(source)[0].get(raw.start_byte)
        return [] if body is None else [_heredoc(grammar, source, body)]

    return Lazy(grammar, source, raw, Shape(t.WRAPPER, finish=finish))


def heredoc_body(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    """The text in its own place, where it is no part of the code around it."""
    node = _heredoc(grammar, source, raw)
    node.role = HEREDOC_ROLE
    return node


def _heredoc(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    opener = _heredocs(source)[1].get(raw.start_byte, b"")
    line_end = re.compile(rb"\r?\n").match(source.data, raw.start_byte)
    start = line_end.end() if line_end else raw.start_byte
    end = max(start, source.data.rfind(b"\n", 0, raw.end_byte) + 1)
    decode: Callable[[str], str] = verbatim if b"'" in opener else unescape
    content, decode = dedented(source, (start, end), None if b"~" in opener else 0, decode)
    return literal(source, raw, content, decode, _inserted(grammar, source, raw))


@per_source
def _heredocs(source: Source) -> tuple[dict[int, ts.Node], dict[int, bytes]]:
    """Return each body by its opener's offset, and each opener's text by its body's."""
    assert source.raw_tree is not None
    leaf_at = source.raw_tree.root_node.descendant_for_byte_range
    bodies: dict[int, ts.Node] = {}
    openers: dict[int, bytes] = {}
    for found in re.finditer(rb"<<[~-]?(?:\w+|(['\"`]).*?\1)", source.data):
        opener = leaf_at(found.start(), found.start() + 1)
        at = source.data.find(b"\n", found.end())
        # Where one line has several openers, their bodies follow each other.
        while opener and opener.type == "heredoc_beginning" and at >= 0:
            body = leaf_at(at + 1, at + 2)
            while body and body.type != "heredoc_body":
                body = body.parent
            if body and body.start_byte not in openers and body.start_byte >= found.end():
                bodies[found.start()], openers[body.start_byte] = body, found[0]
                break
            at = source.data.find(b"\n", body.end_byte) if body else -1
    return bodies, openers
