"""How a language's expressions look as text, so that a place can be ruled out before it is parsed.

It is for languages that write `a.b`, `a(b, c)` and `a[b]`. The regular expressions see the code with
its comments and strings masked (`syntax/mask.py`). Where one of them is in doubt, it must match: that
costs a parse, and loses nothing.
"""

from collections.abc import Callable, Mapping

from guardlint.tuples import NamedTuple

NEVER = rb"(?!)"
# In the place of a child's role: the node has no children.
CHILDLESS = "no child"
# What may stand between two tokens, beside blanks: a comment, a joined line, or a byte in doubt.
_MAY_BE_BLANK = rb"[#/\\\0\x01\x80-\xff]|<!--|-->"


class Mark(NamedTuple):
    """Text that each node of a kind is written with, and all code that can be read as such a node."""

    kind: str
    # Matches at a byte of the node, in the source and in its mask. Use `then` for a later token.
    expression: bytes
    # Where given, it is the mark only of nodes with this value, with a first or a last child in
    # this role, or with a parent of one of these kinds.
    value: str | None = None
    first: str | None = None
    last: str | None = None
    parents: tuple[str, ...] = ()


def then(token: bytes) -> bytes:
    """Return an expression that looks ahead, and matches if the next token may be this one."""
    return rb"(?=\s*+(?:%b|%b))" % (token, _MAY_BE_BLANK)


class ShortFunction(NamedTuple):
    """A function that returns without `return`."""

    # The token that each has, and what matches from that token's end to the result.
    mark: bytes
    to_result: bytes
    # The token before the result.
    last: bytes
    # The keyword of an expression that is the same function, written out.
    long_form: bytes = b""


class Surface(NamedTuple):
    # Kinds whose value is written between two operands, and those where it is written before one.
    infixes: frozenset[str]
    prefixes: frozenset[str]
    # For those whose value does not say it: the token before the operand, or one for each gap.
    tokens: Mapping[str, tuple[bytes, ...]]
    # Words that are never a variable. All constants, and all operators that are words, are among them.
    reserved: frozenset[bytes]
    # Matches after a value that `=` gives to a variable.
    value_end: bytes
    # Matches at the end of the name of each function whose call a variable can stand for.
    named_calls: bytes
    # Matches after an operand at what leaves it the same operand, parentheses aside: a cast, type
    # arguments. Also at another way to go on, as `["b"]` is for `.b`.
    unclear_after: bytes = NEVER
    # The same before an operand: the bytes that such a thing starts with, and a look behind.
    unclear_start: bytes = b""
    unclear_before: bytes = NEVER
    # The bytes that such a thing after an operand ends with, and what is found in any other.
    unclear_ends: bytes = b""
    cast: bytes = b""
    # Is found in code where a comma or a bracket may be other than it seems.
    unclear_within: bytes = NEVER
    # Whether a pair of brackets is always a whole part of an operand, whatever it holds.
    has_sure_brackets: bool = False
    # Matches each operator, such as `&&`, whose operands may be comparisons.
    connectives: bytes = NEVER
    # Beside `,` and `;`, what no operand of an operator holds outside brackets.
    stops: bytes = b""
    # Names that can start another spelling of some operand, as in `window.a` and `require("a")`.
    openers: frozenset[bytes] = frozenset()
    # The bracket that opens each kind of literal.
    literals: Mapping[str, bytes] = {}
    # For the kinds whose value is not written, or is written far more often than the node.
    marks: tuple[Mark, ...] = ()
    short_function: ShortFunction | None = None
    # Matches at a prefix that is only one word of an infix operator, as in `a not in b`.
    in_infix: bytes = NEVER
    # What each line has that may import a word, and what is found in it before that word.
    import_word: bytes = b""
    import_mark: bytes = NEVER
    # Matches after a word that is being given another name, and how the code before it then ends.
    renamed: bytes = NEVER
    before_renamed: tuple[bytes, ...] = ()
    # Matches after a member at what a variable is given along with it, and changes nothing.
    ignored_member: bytes = NEVER
    # Is found in the line before a string that may name a module or a member, and in the line
    # before one that may import a module under another name.
    quoted_name: bytes = NEVER
    quoted_rename: bytes = NEVER
    # Whether any string may be the name of a member, as in `a[KEY]`.
    quotes_keys: bool = False
    # Matches after an `=` that gives no variable a value that it can stand for.
    no_value: bytes = NEVER
    # Matches at the start of a value that a cast may hide.
    hidden_value: bytes = NEVER
    # Whether a variable can be given a member of a value that is written without it.
    destructures: bool = False
    # Whether each name of `a, b = 1, 2` stands for its value.
    pairs_values: bool = False
    # Whether a backslash joins two lines.
    joins_lines: bool = False
    # Given a path, its bytes and their mask: whether the mask may have taken code for quoted text.
    may_be_misread: Callable[[str, bytes, bytes], bool] = lambda path, data, code: False
