"""Read a macro's arguments as code. To the grammar they are only tokens."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from guardlint.syntax import tree as t
from guardlint.syntax.grammar import Grammar, Lazy, Shape, blanked
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

if TYPE_CHECKING:
    import tree_sitter as ts

GROUPS = ("token_tree", "token_repetition")
# Each level of groups is parsed again, with all that it holds.
_MOST_NESTED = 100
_SEPARATORS = frozenset({",", ";", "=>", ":"})
_OPERANDS = frozenset({"identifier", "metavariable", "primitive_type", "self", "super", "crate"})
# What well-known macros add to Rust: tracing's `%a` and `?a`, quote's `#a`, lazy_static's `ref`.
_SIGILS = (
    rb"(?:\A|[(,=])\s*([%?])(?=[\w&*])",
    rb"""(?<![\w"#])(#)(?=\w)""",
    rb"\bstatic\s+(ref)\b",
)


def arguments(node: Node, grammar: Grammar) -> list[Node]:
    """Return the code between the brackets of a group of tokens, and the tokens that are none."""
    if sum(bool(each.raw) and each.raw.type in GROUPS for each in node.ancestors()) >= _MOST_NESTED:
        raise RecursionError
    source, tokens = node.source, node.raw.children
    first = next((i for i, token in enumerate(tokens) if token.type in "([{"), 0)
    last = max((i for i, token in enumerate(tokens) if token.type in ")]}"), default=0)
    inner = [token for token in tokens[first + 1 : last] if token.type not in grammar.skipped]
    if not inner:
        return []

    def code(part: Sequence[ts.Node]) -> list[Node] | None:
        return _code(grammar, source, part[0].start_byte, part[-1].end_byte)

    if (whole := code(inner)) is not None:
        return whole
    found: list[Node] = []
    for piece in _runs(inner, lambda run, token: not {run[-1].type, token.type} & _SEPARATORS):
        if piece[0].type in _SEPARATORS:
            continue
        if len(piece) < len(inner) and (parsed := code(piece)) is not None:
            found += parsed
            continue
        for chain in _runs(piece, _continues):
            parsed = code(chain) if len(chain) > 1 else None
            found += parsed or [_token(grammar, source, token) for token in chain]
    return found


def _code(grammar: Grammar, source: Source, start: int, end: int) -> list[Node] | None:
    """Parse a span as a list of expressions, or else as statements."""
    text = source.data[start:end]
    for sigil in _SIGILS:
        text = blanked(text, sigil)
    if root := _parsed(grammar, source, b"[%b\n];" % text, start - 1):
        array = root.children[0].children[0]
        return [grammar.lower(source, each) for each in grammar.named(array)]
    if root := _parsed(grammar, source, b"{%b\n}" % text, start - 1):
        body = grammar.lower(source, root.children[0].children[0])
        body.start, body.end = start, end
        return [body]
    return None


def _parsed(grammar: Grammar, source: Source, text: bytes, offset: int) -> ts.Node | None:
    tree = grammar.parser(source).parse(text)
    whole = not tree.root_node.has_error and tree.root_node.child_count == 1
    return tree.root_node_with_offset(offset, (0, 0)) if whole else None


def _runs(
    tokens: Sequence[ts.Node], joins: Callable[[list[ts.Node], ts.Node], bool]
) -> Iterator[list[ts.Node]]:
    run = [tokens[0]]
    for token in tokens[1:]:
        if not joins(run, token):
            yield run
            run = []
        run.append(token)
    yield run


def _continues(chain: list[ts.Node], token: ts.Node) -> bool:
    """Say whether a token goes on with a path, a member or a call."""
    before = chain[-1].type
    if before in (".", "::", "!"):
        return len(chain) > 1
    if not (before in _OPERANDS or before.endswith("literal") or before in (*GROUPS, "?", "await")):
        return False
    if token.type in GROUPS:
        return token.children[0].type != "{"
    return token.type in (".", "::", "!", "?")


def _token(grammar: Grammar, source: Source, token: ts.Node) -> Node:
    if token.type in GROUPS:
        shape = Shape("tokens", finish=lambda node, children: arguments(node, grammar))
        return Lazy(grammar, source, token, shape)
    if token.is_named:
        return grammar.lower(source, token)
    text = source.text(*token.byte_range)
    return Node(source, t.TOKEN, *token.byte_range, re.sub(r"\s+", "", text))
