"""Lay an expression of a pattern out as the row of tokens and gaps that its code is written with."""

from __future__ import annotations

import re
from itertools import takewhile

from guardlint.patterns.pattern import ANONYMOUS, ELLIPSIS, HOLE, STRING_HOLE, Pattern
from guardlint.syntax import tree as t
from guardlint.syntax.meaning import BEHIND_NAMES
from guardlint.syntax.reader import NAME
from guardlint.syntax.surface import Surface
from guardlint.tuples import NamedTuple

# The sorts of item. Some tokens stand before an operand, some between two, and some after one.
PREFIX, INFIX, POSTFIX = "prefix", "infix", "postfix"
SIGN = "sign"  # the `=` of an assignment
WORD = "word"  # a name or a constant
LABEL = "label"  # a dot and a member's name; with no text, any name
NUMBER, STRING = "number", "string"
ARGUMENTS = "arguments"
ANY = "any"  # a hole
LOOSE = "loose"  # a hole between two tokens of its own, which can hold any operator
END = "end"  # where an operator's last operand ends
OPAQUE = "opaque"  # code whose text is not known

_CLOSERS = {b"[": b"]", b"{": b"}"}
_ODD_NUMBER = rb"\.|0\d|\d++[._a-zA-Z]"
# What an expression of literals and operators alone is written with.
_CONSTANT_TOKEN = rb"[^\w,;]|\d\w*+|\w{1,2}\0|(?:%b)\b"


class Part(NamedTuple):
    """A part of the pattern, with the index of its first item and the one after its last."""

    pattern: Pattern
    first: int
    stop: int
    # Matches at the start of each value that a name for this part can be given. Empty: not known.
    value: bytes = b""
    # Whether such a value has only literals and operators.
    is_constant: bool = False


class Item:
    __slots__ = ("arguments", "closes", "hole", "opens", "pattern", "sort", "text")

    def __init__(self, sort: str, pattern: Pattern, text: bytes = b"") -> None:
        self.sort, self.pattern, self.text = sort, pattern, text
        self.hole = pattern.value if pattern.kind == HOLE and pattern.value not in ANONYMOUS else ""
        # The parts that a name can stand for, and that start or end with this item.
        self.opens: list[Part] = []
        self.closes: list[Part] = []
        self.arguments: Arguments | None = None


class Arguments(NamedTuple):
    # The layout of each whose place is known, by that place. Holes are left out.
    rows: list[tuple[int, list[Item]]]
    fewest: int
    is_open: bool
    keywords: list[bytes]


class Layout:
    """The items of an expression. `path` has the children's indexes down to a part of interest."""

    def __init__(self, root: Pattern, surface: Surface, path: tuple[int, ...] | None = None):
        self.items: list[Item] = []
        # The parts along the path, innermost first.
        self.around: list[Part] = []
        self._surface = surface
        self._add(root, path)

    def _add(self, pattern: Pattern, path: tuple[int, ...] | None) -> None:
        first = len(self.items)
        for each in pieces(pattern, self._surface, path):
            if isinstance(each, Item):
                self.items.append(each)
            else:
                below = path[1:] if path and path[0] == each else None
                self._add(pattern.children[each], below)
        last = self.items[-1]
        if last.sort == ARGUMENTS and not last.arguments:
            last.arguments = _arguments(last.pattern, self._surface)
        value = _value_start(pattern, self._surface)
        part = Part(pattern, first, len(self.items), value, _is_calculation(pattern))
        if path is not None:
            self.around.append(part)
        if can_be_named(pattern, self._surface):
            self.items[first].opens.append(part)
            last.closes.append(part)


def pieces(part: Pattern, surface: Surface, path: tuple[int, ...] | None) -> list[Item | int]:
    """Return how a part is written: its own items, and the index of each child that has its own."""
    kind, children, tokens = part.kind, part.children, tokens_of(part, surface)
    if not children and kind not in surface.prefixes and kind not in surface.literals:
        return [_leaf(part)]
    if kind in surface.literals:
        return [Item(PREFIX, part, tokens[0]), _after_bracket(part, tokens[0])]
    if kind == t.ASSIGN:
        return _assignment(part, path)
    if kind in surface.prefixes and tokens:
        return [Item(PREFIX, part, tokens[0]), *_after_prefix(part)]
    if any(child.role.startswith(t.OPTIONAL) or child.kind == ELLIPSIS for child in children):
        return [Item(OPAQUE, part)]
    if kind == t.WRAPPER and part.value == "!":
        return [0, Item(POSTFIX, part, b"!")]
    if kind == t.WRAPPER and (path is None or path[:1] == (0,)):
        return [Item(OPAQUE, part)]  # a cast may stand before its operand instead
    if kind in (t.MEMBER, t.CALL, t.INDEX):
        return _postfix(part)
    return _infix(part, tokens)


def tokens_of(part: Pattern, surface: Surface) -> tuple[bytes, ...]:
    """Return the tokens that are written before or between a part's operands; none if unknown."""
    kind = part.kind
    if kind in surface.tokens:
        return surface.tokens[kind]
    if kind in surface.literals:
        return (surface.literals[kind],)
    if kind == t.INDEX:
        return (b"[",)
    tokens = tuple(part.value.encode(errors="replace").split())
    if kind in surface.prefixes:
        return tokens if len(tokens) == 1 else ()
    return tokens if kind in surface.infixes and len(part.children) == 2 else ()


def named_part(pattern: Pattern, surface: Surface) -> Part | None:
    """Return a pattern as a part of no layout, if a name can stand for it."""
    is_named = can_be_named(pattern, surface)
    return Part(pattern, 0, 0, _value_start(pattern, surface)) if is_named else None


def can_be_named(part: Pattern, surface: Surface) -> bool:
    """Say whether a name can be read as code that matches this part."""
    if part.kind == t.CALL:
        callee = part.children[0]
        word = callee.children[-1] if callee.kind == t.MEMBER else callee
        is_named = re.search(surface.named_calls, word.value.encode(errors="replace"))
        return bool(is_named) or word.kind not in (t.NAME, t.LABEL)
    if part.kind == t.INDEX:
        return part.children[-1].kind not in (t.NUMBER, t.UNARY, t.CONSTANT)
    if _is_calculation(part):
        return not any(each.kind in (t.NAME, t.MEMBER, t.CALL) for each in part.walk())
    return part.kind in BEHIND_NAMES or part.kind == STRING_HOLE


def _is_calculation(part: Pattern) -> bool:
    return part.kind in (t.BINARY, t.UNARY) and not _may_be_message(part)


def _may_be_message(part: Pattern) -> bool:
    return part.kind == t.BINARY and part.value in ("+", "%")


def _value_start(part: Pattern, surface: Surface) -> bytes:
    kind, text = part.kind, re.escape(part.value.encode(errors="replace"))
    if kind == t.NAME and _is_word(part):
        return b"|".join([text + rb"(?![\w$])", *map(re.escape, sorted(surface.openers))])
    if kind == t.CONSTANT and _is_word(part):
        return text + rb"\b"
    if kind == t.NUMBER:
        return rb"%b(?!\d)|%b" % (text, _ODD_NUMBER) if part.value.isdigit() else rb"[\d.]"
    if kind == t.UNARY and b" " not in text:
        return text
    if kind in (t.STRING, STRING_HOLE):
        return rb"\w{0,2}\0|%b[\s)]*+(?:\+|%b)" % (NAME, surface.unclear_after)
    if kind == t.BINARY and part.value and not _may_be_message(part):
        token = _CONSTANT_TOKEN % b"|".join(sorted(surface.reserved))
        return rb"(?>%b)*?%b" % (token, re.escape(part.value.split()[0].encode()))
    return b""


def _is_word(part: Pattern) -> bool:
    return re.fullmatch(NAME, part.value.encode(errors="replace")) is not None


def _leaf(part: Pattern) -> Item:
    text = part.value.encode(errors="replace")
    if part.kind in (t.NAME, t.CONSTANT) and _is_word(part):
        return Item(WORD, part, text)
    sorts = {HOLE: ANY, t.NUMBER: NUMBER, t.STRING: STRING, STRING_HOLE: STRING}
    return Item(sorts.get(part.kind, OPAQUE), part, text)


def _last_operand(part: Pattern, index: int) -> list[Item | int]:
    return [index] if part.children[index].kind == HOLE else [index, Item(END, part)]


def _after_bracket(part: Pattern, bracket: bytes) -> Item:
    return Item(OPAQUE, part) if part.children else Item(POSTFIX, part, _CLOSERS[bracket])


def _after_prefix(part: Pattern) -> list[Item | int]:
    children = part.children
    if not children or children[0].role.startswith(t.OPTIONAL):
        return [Item(OPAQUE, part)]
    if part.kind == t.NEW and len(children) == 2 and children[1].kind == t.ARGUMENTS:
        return [0, Item(ARGUMENTS, children[1], b"new")]
    return _last_operand(part, 0) if len(children) == 1 else [0, Item(OPAQUE, part)]


def _assignment(part: Pattern, path: tuple[int, ...] | None) -> list[Item | int]:
    operands = [at for at, each in enumerate(part.children) if not each.role.startswith(t.OPTIONAL)]
    if len(operands) != 2 or not path or part.children[operands[1]].kind == ELLIPSIS:
        return [Item(OPAQUE, part)]
    target, value = operands
    sign = Item(SIGN, part.children[target], b"=")
    if path[0] == value:
        return [sign, *_last_operand(part, value)]
    # After any other target may come a type, with nothing to set it off.
    is_member = path[0] == target and part.children[target].kind == t.MEMBER
    return [target, sign, *_last_operand(part, value)] if is_member else [Item(OPAQUE, part)]


def _postfix(part: Pattern) -> list[Item | int]:
    if part.kind == t.INDEX:
        opening = Item(INFIX, part, b"[")
        if len(part.children) != 2:
            return [0, opening, Item(OPAQUE, part)]
        return [0, opening, _enclosed(part, 1), Item(POSTFIX, part, b"]")]
    last = part.children[-1]
    if len(part.children) == 2 and not part.value:
        if part.kind == t.CALL and last.kind == t.ARGUMENTS:
            return [0, Item(ARGUMENTS, last)]
        if part.kind == t.MEMBER and last.kind == HOLE:
            return [0, Item(LABEL, last)]
        if part.kind == t.MEMBER and last.kind == t.LABEL and _is_word(last):
            return [0, Item(LABEL, last, last.value.encode())]
    return [Item(OPAQUE, part)]


def _infix(part: Pattern, tokens: tuple[bytes, ...]) -> list[Item | int]:
    between = [Item(INFIX, part, token) for token in tokens]
    if tokens and len(part.children) == 2:
        return [0, *between, *_last_operand(part, 1)]
    if len(tokens) == 2 and len(part.children) == 3:
        return [0, between[0], _enclosed(part, 1), between[1], *_last_operand(part, 2)]
    return [Item(OPAQUE, part)]


def _enclosed(part: Pattern, index: int) -> Item | int:
    child = part.children[index]
    return Item(LOOSE, child) if child.kind == HOLE else index


def _arguments(arguments: Pattern, surface: Surface) -> Arguments:
    given = arguments.children
    fixed = [each for each in given if each.kind != ELLIPSIS]
    keys = [each.children[0] for each in fixed if each.role and each.children]
    placed = () if any(each.role for each in given) else takewhile(fixed.__contains__, given)
    return Arguments(
        [(at, Layout(each, surface).items) for at, each in enumerate(placed) if each.kind != HOLE],
        len(fixed),
        len(fixed) < len(given),
        [key.value.encode(errors="replace") for key in keys if key.kind == t.LABEL],
    )
