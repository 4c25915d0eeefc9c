"""Compile and match the `code` of a `node` rule: a pattern on the grammar's own tree."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, TypeAlias

from guardlint.model import GuardlintError
from guardlint.patterns.pattern import ELLIPSIS, HOLE, Pattern
from guardlint.syntax.language import Language
from guardlint.syntax.source import Source

if TYPE_CHECKING:
    import tree_sitter as ts

Bound: TypeAlias = "Mapping[str, Sequence[ts.Node]]"
HOLES = r"(?<![\w$])\$(?:\.\.\.(?:[A-Z_][A-Z0-9_]*\b)?|[A-Z_][A-Z0-9_]*\b)"
# The role of a keyword or a punctuation mark.
_TOKEN = "token"
_ANONYMOUS = ("$_", "$...", "$..._")
_MOST_CHARACTERS = 10_000


def trees_of(text: str, language: Language) -> Iterator[ts.Tree]:
    """Parse a text with each of a language's grammars; there is none for YAML or SQL."""
    for suffix in language.suffixes:
        source = Source(f"pattern{suffix}", text.encode(errors="replace"), language)
        if source.root and source.raw_tree:
            yield source.raw_tree


def compile_code(text: str, language: Language, part: str = "") -> Pattern:
    """Return the pattern of the one node that the text is, or of its first node of the kind `part`."""
    if len(text) > _MOST_CHARACTERS:
        raise GuardlintError(f"a pattern may have {_MOST_CHARACTERS} characters. Shorten it.")
    for pattern in _readings(text.strip(), language):
        if part:
            pattern = next((each for each in pattern.walk() if each.kind == part), Pattern("ERROR"))
        elif len(pattern.children) > 1:
            continue
        while len(pattern.children) == 1 and not part:
            pattern = pattern.children[0]
        if pattern.kind != ELLIPSIS and all(each.kind != "ERROR" for each in pattern.walk()):
            return pattern
    what = f"code with a `{part}` in it" if part else "one node"
    raise GuardlintError(
        f"`{text.strip()}` does not parse as {what} of {language.name}.\n"
        "Write whole code around it, and name its kind under `part`."
    )


def _readings(text: str, language: Language) -> Iterator[Pattern]:
    """Parse with a name in the place of each hole. In some grammars a capital decides its kind."""
    pieces = re.split(f"({HOLES})", text)
    written = pieces[1::2]
    for word in ("hole", "Hole"):
        pieces[1::2] = [f"{word}{number}_guardlint" for number in range(len(written))]
        holes = dict(zip(map(str.encode, pieces[1::2]), written, strict=True))
        code = "".join(pieces)
        for tree in trees_of(code, language):
            yield _pattern(tree.root_node, code.encode(errors="replace"), holes)


def _pattern(node: ts.Node, code: bytes, holes: Mapping[bytes, str]) -> Pattern:
    text = code[node.start_byte : node.end_byte]
    if hole := holes.get(text.strip()):
        return Pattern(ELLIPSIS if "..." in hole else HOLE, "" if hole in _ANONYMOUS else hole)
    if not node.children:
        for name, hole in holes.items():
            text = text.replace(name, hole.encode())
        return Pattern(node.type, text.decode(errors="replace"), "" if node.is_named else _TOKEN)
    written = (c for c in node.children if c.is_named or code[c.start_byte : c.end_byte].strip())
    children = tuple(_pattern(child, code, holes) for child in written if not child.is_missing)
    return Pattern(node.type, children=children)


@lru_cache(maxsize=1024)
def literals(pattern: Pattern) -> tuple[bytes, ...]:
    """Return the texts that every match holds."""
    leaves = (each for each in pattern.walk() if each.kind not in (HOLE, ELLIPSIS))
    # A token is compared by its kind, and one that follows `$...` need not be there.
    return tuple(each.value.encode() for each in leaves if each.value.strip() and not each.role)


def match_code(pattern: Pattern, node: ts.Node, bound: Bound, data: bytes) -> Bound | None:
    """Return the captures with which a node is the pattern."""
    if pattern.kind == HOLE:
        return _bind(pattern.value, [node], bound, data) if node.is_named else None
    if pattern.kind != node.type or node.is_named == bool(pattern.role):
        return None
    if pattern.children:
        return _children(pattern.children, node.children, bound, data)
    is_same = pattern.role or data[node.start_byte : node.end_byte] == pattern.value.encode()
    return bound if is_same else None


def _children(
    patterns: Sequence[Pattern], nodes: Sequence[ts.Node], bound: Bound, data: bytes
) -> Bound | None:
    """Match in order. The code may have more tokens and comments, and anything after the last."""
    at = index = 0
    while index < len(patterns):
        pattern = patterns[index]
        index += 1
        if at == len(nodes):
            return None
        if pattern.kind == ELLIPSIS:
            marks = 0
            while index < len(patterns) and patterns[index].role:
                index, marks = index + 1, marks + 1
            end = _end_of_run(patterns[index:], nodes, at, bound, data)
            found = _bind(pattern.value, nodes[at : max(at, end - marks)], bound, data)
            at = end
        else:
            while (found := _child(pattern, nodes[at], bound, data)) is None:
                if (nodes[at].is_named and not _is_comment(nodes[at])) or at + 1 == len(nodes):
                    return None
                at += 1
            at += 1
        if found is None:
            return None
        bound = found
    return bound


def _child(pattern: Pattern, node: ts.Node, bound: Bound, data: bytes) -> Bound | None:
    if pattern.kind == HOLE and _is_comment(node):
        return None
    return match_code(pattern, node, bound, data)


def _end_of_run(
    later: Sequence[Pattern], nodes: Sequence[ts.Node], start: int, bound: Bound, data: bytes
) -> int:
    """`$...` takes as few nodes as it can, and never gives one back."""
    if later and later[0].kind == ELLIPSIS:
        return start + 1
    for at in range(start, len(nodes)) if later else ():
        if _child(later[0], nodes[at], bound, data) is not None:
            return at
    return len(nodes)


def _is_comment(node: ts.Node) -> bool:
    return node.type.endswith("comment")


def _bind(name: str, nodes: Sequence[ts.Node], bound: Bound, data: bytes) -> Bound | None:
    if not name:
        return bound
    if name not in bound:
        return {**bound, name: nodes}
    return bound if _tokens(bound[name], data) == _tokens(nodes, data) else None


def _tokens(nodes: Sequence[ts.Node], data: bytes) -> list[bytes]:
    found, stack = [], list(nodes)
    while stack:
        node = stack.pop()
        stack += node.children
        if not node.children:
            found.append(data[node.start_byte : node.end_byte])
    return found
