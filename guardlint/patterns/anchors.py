"""Derive from a pattern or a regular expression the text that any match must contain."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from guardlint.patterns.pattern import DEEP, ELLIPSIS, HOLE, RUN, STRING_HOLE, Pattern
from guardlint.syntax import tree as t
from guardlint.syntax.source import words
from guardlint.tuples import NamedTuple

ANY_DEPTH = 1 << 30
_WORDLESS = frozenset({HOLE, ELLIPSIS, STRING_HOLE, t.NUMBER, t.SYMBOL, t.UNKNOWN})
# Below these, code may be nested more deeply than the pattern is.
_ELASTIC = frozenset({DEEP, RUN, t.BLOCK, t.STATEMENT, t.IMPORT, t.DECORATOR})


class Anchor(NamedTuple):
    word: bytes
    # How many nodes above the word the match's root can be.
    depth: int
    # A string may spell its words in pieces.
    in_string: bool


@lru_cache(maxsize=4096)
def anchors(pattern: Pattern) -> tuple[Anchor, ...]:
    """Return the words of a pattern. Any file where it matches spells each, or has it `unspelt`.

    A string can be spelt with escapes or in pieces, so its words count only when nothing else does.
    """
    found = list(_anchors(pattern, 0))
    return tuple(dict.fromkeys([anchor for anchor in found if not anchor.in_string] or found))


def operator(pattern: Pattern) -> bytes:
    """Return the symbol at a pattern's root, for a pattern that has no word."""
    return pattern.value.partition(" ")[0].encode() if pattern.kind in (t.BINARY, t.UNARY) else b""


def _anchors(pattern: Pattern, depth: int) -> Iterator[Anchor]:
    in_string = pattern.kind in (t.STRING, t.TEXT)
    escaped = in_string and not (pattern.value.isprintable() and "\\" not in pattern.value)
    if pattern.kind not in _WORDLESS and not escaped:
        for word in words(pattern.value.encode(errors="replace")):
            yield Anchor(word, depth, in_string)
    below = (
        ANY_DEPTH if pattern.is_chain() or pattern.kind in _ELASTIC else min(depth + 1, ANY_DEPTH)
    )
    for child in pattern.children:
        yield from _anchors(child, below)


@lru_cache(maxsize=1024)
def regex_literals(expression: str) -> tuple[bytes, ...]:
    """Return texts, in lower case, of which any match holds one. Empty if none is known."""
    from re import _parser  # type: ignore[attr-defined]

    # `re` would end a set at the bracket of a POSIX class in it, as in `[^[:space:]]`.
    if ":]" in expression and re.search(r"\[:\^?\w[^]]*:]", expression):
        return ()
    try:
        with warnings.catch_warnings():
            # A warning means syntax that `re` and `regex` read differently.
            warnings.simplefilter("error")
            return tuple(_required(_parser.parse(expression)))
    except (_parser.error, Warning, RecursionError, OverflowError):
        return ()


def unbroken(text: bytes) -> bytes:
    """Return a part of a text that stays whole in a string that is joined, as `HOST + "/v1"` is."""
    return max(parts, key=len) if len(parts := words(text)) > 1 else text


def _required(items: Any) -> list[bytes]:
    choices: list[list[bytes]] = []
    run = b""
    for operation, argument in items:
        name = str(operation)
        if name == "LITERAL" and 32 < argument < 127 and argument not in b"{\\\"'":
            run += bytes([argument]).lower()
            choices.append([run])
            continue
        if name == "LITERAL" and argument == ord("{"):
            return []  # `regex` reads some braces as fuzzy matching
        run = b""
        if name == "SUBPATTERN" or (name.endswith("_REPEAT") and argument[0] > 0):
            choices.append(_required(argument[-1]))
        elif name == "BRANCH" and all(branches := [_required(each) for each in argument[1]]):
            choices.append([text for branch in branches for text in branch])
    return max(filter(None, choices), key=lambda texts: min(map(len, texts)), default=[])
