"""Work out, once for a pattern, what stands around a word or symbol from which it is searched for."""

from __future__ import annotations

from collections.abc import Iterator

from guardlint.patterns import layout as lay
from guardlint.patterns.layout import Item, Layout, Part, can_be_named, pieces, tokens_of
from guardlint.patterns.pattern import DEEP, Pattern
from guardlint.syntax import tree as t
from guardlint.syntax.surface import Surface

# The ancestors of a part, innermost first, each with the index of the child that the way comes from.
_Trail = tuple[tuple[Pattern, int], ...]
_LEAVES = (t.NAME, t.LABEL, t.CONSTANT)
_SIFTED = (lay.WORD, lay.NUMBER, lay.STRING, lay.PREFIX)


def lead_at(pattern: Pattern, word: bytes, surface: Surface) -> Lead | None:
    """Return the lead for a part of the pattern that is this word, or has it as operator or bracket."""
    return next((Lead(word, *each, surface) for each in _parts(pattern, word, (), surface)), None)


def own_leads(pattern: Pattern, surface: Surface) -> list[Lead]:
    """Return leads of which each match has one in its root itself, so that no alias can hide it."""
    if pattern.kind == t.WRAPPER:
        # A cast has another spelling.
        return [Lead(b"!", pattern, (), surface)] if pattern.value == "!" else []
    texts = tokens_of(pattern, surface)[:1]
    if pattern.kind == t.RETURN and surface.short_function:
        texts += (surface.short_function.mark,)
    return [Lead(text, pattern, (), surface) for text in texts]


class Lead:
    """A word or symbol of a pattern, and the layout of the largest expression around it."""

    def __init__(self, text: bytes, part: Pattern, trail: _Trail, surface: Surface) -> None:
        self.text, self.kind, self.is_word = text, part.kind, part.kind in _LEAVES
        below_root = [part, *(parent for parent, _ in trail)][:-1]
        self.is_in_function = any(each.kind in (t.FUNCTION, DEEP) for each in below_root)
        if part.kind == t.LABEL and trail and trail[0][0].kind == t.MEMBER:
            part, trail = trail[0][0], trail[1:]
        expression, path, outer = _expression(part, trail, surface)
        layout = Layout(expression, surface, path)
        self.items = layout.items
        self.is_argument = bool(outer) and outer[0].kind == t.ARGUMENTS and not expression.role
        # For an argument, the layout of its call, up to the parenthesis; empty if it is not known.
        self.callee = _callee(outer[1:], surface) if self.is_argument else []
        short = surface.short_function
        # Whether this is the mark of a function that returns without `return`.
        self.is_short = short is not None and part.kind == t.RETURN and text == short.mark
        # Where the lead is among the items; None if they say nothing of its neighbours.
        self.index = 0 if self.is_short else _index_of(text, part, layout, self.is_argument)
        # Whether a name that is this word can stand for more than the word, as `b` can for `a + b`.
        self.ends_more = _ends_more(layout.items, self.index)
        self.has_twin = _has_twin(layout.items, self.index)
        self.sees_all = self.index is not None and not outer and self._sees_each_item()
        # The parts around the lead that a name can stand for, and whether one beyond the layout can.
        self.named = list(_named(layout.around, bool(outer), surface))
        self.is_named_outside = _is_named_outside(outer, surface)
        self.can_be_named = self.is_word or self.is_named_outside or bool(self.named)
        # The item after an operator, where the first token of its code can rule a hit out.
        self.operand = None if self.is_short and short and short.to_result else self._operand()

    def _sees_each_item(self) -> bool:
        if any(item.sort == lay.OPAQUE for item in self.items):
            return False
        holes = [item.hole for item in self.items if item.hole]
        return self.has_twin or len(holes) == len(set(holes))

    def _operand(self) -> Item | None:
        if self.index is None or self.can_be_named:
            return None
        following = self.items[self.index + 1 : self.index + 2]
        return next((item for item in following if item.sort in _SIFTED), None)


def _parts(
    part: Pattern, word: bytes, trail: _Trail, surface: Surface
) -> Iterator[tuple[Pattern, _Trail]]:
    value = part.value.encode(errors="replace")
    is_value = word in value.split() if part.children else word == value and part.kind in _LEAVES
    if is_value or surface.literals.get(part.kind) == word:
        yield part, trail
    for index, child in enumerate(part.children):
        yield from _parts(child, word, ((part, index), *trail), surface)


def _expression(
    part: Pattern, trail: _Trail, surface: Surface
) -> tuple[Pattern, tuple[int, ...], list[Pattern]]:
    """Return the largest part that is laid out with this one, the way down, and the parts beyond."""
    path: tuple[int, ...] = ()
    # A cast that stands before its operand has other neighbours.
    while trail and not (part.kind == t.WRAPPER and part.value != "!"):
        parent, index = trail[0]
        if index not in pieces(parent, surface, (index, *path)):
            break
        part, path, trail = parent, (index, *path), trail[1:]
    return part, path, [parent for parent, _ in trail]


def _index_of(text: bytes, part: Pattern, layout: Layout, is_argument: bool) -> int | None:
    if len(layout.items) == 1 and not is_argument:
        return None
    own = part.children[-1] if part.kind == t.MEMBER else part
    for at in reversed(range(layout.around[0].first, layout.around[0].stop)):
        item = layout.items[at]
        if item.pattern is own and item.text == text and item.sort != lay.OPAQUE:
            return at
    return None


def _callee(around: list[Pattern], surface: Surface) -> list[Item]:
    items = Layout(around[0], surface).items if around else []
    return items[:-1] if items and items[-1].sort == lay.ARGUMENTS else []


def _ends_more(items: list[Item], index: int | None) -> bool:
    return index is not None and any(part.first < index for part in items[index].closes)


def _has_twin(items: list[Item], index: int | None) -> bool:
    """Say whether the operand before the lead is a hole that comes again after it."""
    if not index or (before := items[index - 1]).sort != lay.ANY or not before.hole:
        return False
    return any(item.hole == before.hole for item in items[index:])


def _named(around: list[Part], is_inner: bool, surface: Surface) -> Iterator[Part]:
    """Yield the parts that a variable can be given, or the member of which it can."""
    for part, parent in zip(around, [*around[1:], None], strict=True):
        if parent is None and not is_inner:
            # At the root, a name stands only for what it imports.
            is_named = part.pattern.kind in (t.NAME, t.MEMBER)
        else:
            is_owner = parent is None or parent.pattern.kind == t.MEMBER
            is_named = can_be_named(part.pattern, surface) or (surface.destructures and is_owner)
        if is_named:
            yield part


def _is_named_outside(outer: list[Pattern], surface: Surface) -> bool:
    is_held = any(each.kind in (t.MEMBER, DEEP) for each in outer)
    return is_held or any(can_be_named(each, surface) for each in outer[:-1])
