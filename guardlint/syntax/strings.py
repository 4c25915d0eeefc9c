"""How a programming language builds the strings and lists that hold shell and SQL."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from guardlint.syntax import tree as t
from guardlint.syntax.outline import Span
from guardlint.syntax.tree import Node
from guardlint.tuples import NamedTuple

_OPENER = rb"(?i)[a-z]*(\"\"\"|'''|['\"`])"


def between_quotes(data: bytes, start: int, end: int) -> Span:
    """Return the span of a literal without its prefix and its quotes."""
    opener = re.compile(_OPENER).match(data, start, end)
    return (opener.end(), end - len(opener[1])) if opener else (start, end)


def _contents(string: Node) -> Sequence[Span]:
    return [between_quotes(string.source.data, string.start, string.end)]


class Strings(NamedTuple):
    # The operator that joins two strings.
    joiner: str = "+"
    # A regular expression, for text in lower case, that ends where a string's content starts.
    opening: bytes = rb"[\"'`]"
    # Where a STRING's content is written.
    contents: Callable[[Node], Sequence[Span]] = _contents
    # Whether a string that is a statement can be the value of its body, and is no documentation.
    last_is_value: bool = False
    # Methods that leave the words of their string as they are, and functions that do so to their
    # first argument.
    keeping_methods: tuple[str, ...] = ()
    keeping_functions: tuple[str, ...] = ()
    # Kinds of node: lists, what has a list as its last child, and what spreads one into another.
    lists: tuple[str, ...] = (t.LIST, "array")
    around_lists: tuple[str, ...] = ()
    spreads: tuple[str, ...] = ()
    # Functions that make a list of their arguments, and methods that add theirs to a list.
    list_makers: tuple[str, ...] = ()
    adders: tuple[str, ...] = ()
