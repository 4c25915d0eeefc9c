"""How a language's expressions look as text, so that a place can be ruled out before it is parsed.

It is for languages that write `a.b`, `a(b, c)` and `a[b]`. Each regular expression is matched at
one offset. Where one of them is in doubt, it must match: that costs a parse, and loses nothing.
"""

from __future__ import annotations

from collections.abc import Mapping

from guardlint.tuples import NamedTuple


class Surface(NamedTuple):
    line_comment: bytes
    # What may stand after an operand and leave it the same operand, parentheses aside: a comment,
    # a cast, type arguments. Also another way to go on, as `["b"]` is for `.b`.
    unclear_after: bytes
    # The same before an operand, at its start and as a look behind.
    unclear_start: bytes
    unclear_before: bytes
    # Kinds whose value is written between two operands, and those where it is written before one.
    infixes: frozenset[str]
    prefixes: frozenset[str]
    # For those whose value does not say it: the token before the operand, or one for each gap.
    tokens: Mapping[str, tuple[bytes, ...]]
    # The bracket that opens each kind of literal.
    literals: Mapping[str, bytes] = {}
    # How a function starts that returns without `return`, and what stands before its result.
    short_function: tuple[bytes, bytes] | None = None
    # What is searched for in a line before a word, to see that it may import that word.
    import_mark: bytes = b""
    # What follows a word that is being given another name.
    renamed: bytes = rb"(?!)"
    # What follows a value that `=` gives to a variable.
    value_end: bytes = b""
    # Whether each name of `a, b = 1, 2` stands for its value.
    pairs_values: bool = False
    # Words that bring commas of their own into an argument.
    comma_words: tuple[bytes, ...] = ()
    # Words that can start an operand, and are never read as a variable.
    reserved: frozenset[bytes] = frozenset()
    # Matches at a prefix that is only one word of an infix operator, as in `a not in b`.
    in_infix: bytes = rb"(?!)"
