"""Rule a hit out from the bytes around it, before anything is parsed.

From the hit, the pattern is followed outward and compared with the text on either side. A side that
cannot be read with certainty is given up, so a hit is only ever dropped on plain evidence.
"""

from __future__ import annotations

from collections.abc import Iterator

from guardlint.patterns import layout as lay
from guardlint.patterns.layout import Layout, can_be_named, pieces, tokens_of
from guardlint.patterns.pattern import DEEP, Pattern
from guardlint.patterns.skim import Twin, ahead, behind, may_start
from guardlint.syntax import tree as t
from guardlint.syntax.mask import compiled
from guardlint.syntax.reader import CODE, EITHER, NO, TEXT, Reader, reader_of
from guardlint.syntax.source import Source
from guardlint.syntax.stand_ins import stand_ins_of
from guardlint.syntax.surface import Surface

# The ancestors of a part, innermost first, each with the index of the child that the way comes from.
_Trail = tuple[tuple[Pattern, int], ...]
_LEAVES = (t.NAME, t.LABEL, t.CONSTANT)
# A module's name stands for each name that is imported from it, and a value's for each of its uses.
_USES_OF_A_MODULE = 8
_USES_OF_A_VALUE = 3
_SIFTED = (lay.WORD, lay.NUMBER, lay.STRING, lay.PREFIX)


def lead_at(pattern: Pattern, word: bytes, surface: Surface) -> Lead | None:
    """Return the lead for a part of the pattern that is this word, or has it as its operator."""
    return next((Lead(word, *each, surface) for each in _parts(pattern, word, ())), None)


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
    """A word or symbol of a pattern, and the layout of the expression around it."""

    def __init__(self, text: bytes, part: Pattern, trail: _Trail, surface: Surface) -> None:
        self.text, self._kind = text, part.kind
        if part.kind == t.LABEL and trail and trail[0][0].kind == t.MEMBER:
            part, trail = trail[0][0], trail[1:]
        expression, path, outer = _expression(part, trail, surface)
        layout = Layout(expression, surface, path)
        self._items = layout.items
        self._is_argument = bool(outer) and outer[0][0].kind == t.ARGUMENTS and not expression.role
        short = surface.short_function
        is_short = short and part.kind == t.RETURN and text == short.mark
        self._to_result = compiled(short.to_result).match if short and is_short else None
        # Where the lead is in the layout; None if the layout says nothing of its neighbours.
        self._index = 0 if is_short else _index_of(text, part, layout)
        if len(layout.items) == 1 and not self._is_argument:
            self._index = None
        self._has_twin = _has_twin(layout, self._index)
        holes = [item.hole for item in layout.items if item.hole]
        is_plain = self._has_twin or len(holes) == len(set(holes))
        self.sees_all = self._index is not None and not outer and is_plain
        self.is_in_function = any(each.kind in (t.FUNCTION, DEEP) for each, _ in trail[:-1])
        self._operand = None
        # At the root, a name stands only for what it imports.
        wholes = [expression, *(parent for parent, _ in outer)]
        named = [each for each in wholes[1:-1] if can_be_named(each, surface)]
        is_member = any(each.kind == t.MEMBER for each in wholes[1:])
        is_deep = any(each.kind == DEEP for each in wholes[1:])
        self._is_named_outside = bool(named) or is_member or is_deep
        self._named = [
            each
            for each, parent in zip(layout.around, [*layout.around[1:], None], strict=True)
            if _may_be_given(each.pattern, parent and parent.pattern, bool(outer), surface)
        ]
        is_token = self._kind not in _LEAVES
        self._can_be_named = bool(self._named) or self._is_named_outside or not is_token
        if is_token and self._index is not None and not self._can_be_named:
            following = layout.items[self._index + 1 :][:1]
            self._operand = next((each for each in following if each.sort in _SIFTED), None)
        if is_short and short and short.to_result:
            self._operand = None
        self.sifts = self._operand is not None

    def costs(self, source: Source, hits: list[int]) -> Iterator[tuple[int, int]]:
        """Yield the hits that are not ruled out, each with its cost."""
        if not hits:
            return
        reader = reader_of(source)
        for at in self._sifted(reader, hits) if self._operand else hits:
            if cost := self.cost(reader, at):
                yield at, cost

    def _sifted(self, reader: Reader, hits: list[int]) -> Iterator[int]:
        """Leave out the hits of an operator after which its operand cannot start."""
        assert self._operand
        code, first, size, token_after = (
            reader.code,
            self.text[0],
            len(self.text),
            reader.token_after,
        )
        verdicts: dict[bytes, bool] = {}
        for at in hits:
            if code[at] == first and (found := token_after(code, at + size)):
                if (may_fit := verdicts.get(token := found[1])) is None:
                    may_fit = verdicts[token] = may_start(self._operand, token, reader)
                if not may_fit:
                    continue
            yield at

    def may_be_bound(self, reader: Reader, start: int) -> bool:
        """Say whether a name may be bound to some part that holds the lead at this hit."""
        if not self._can_be_named:
            return False
        end = start + len(self.text)
        if self._index is None or self._is_named_outside or reader.place(start) != CODE:
            return True
        if self._kind not in _LEAVES:
            return self._is_value(reader, self._index, self._index + 1, start, end)
        return stand_ins_of(reader.source).may_be_imported(start, end) or self._is_value(
            reader, self._index + 1, self._index + 1, end, end
        )

    def cost(self, reader: Reader, start: int) -> int:
        """Guess how many places a hit will have parsed: 0 if it is in no match, and names no part of one."""
        end, is_word = start + len(self.text), self._kind in _LEAVES
        if (place := reader.place(start)) != CODE:
            if place == TEXT and is_word and self._kind != t.CONSTANT:
                is_name = stand_ins_of(reader.source).may_be_quoted_name(start, end)
                return is_name * (_USES_OF_A_MODULE if self._kind == t.NAME else 1)
            return place == EITHER
        if not is_word:
            return self._from_token(reader, start, end)
        if self._kind != t.CONSTANT and stand_ins_of(reader.source).may_be_imported(start, end):
            return _USES_OF_A_MODULE if self._kind == t.NAME else 1
        if self._index is None:
            return 1
        # The word's own item is compared too, since what stands before it decides what it means.
        return self._fits(reader, self._index + 1, self._index + 1, end, end)

    def may_stand_for(self, reader: Reader, start: int, end: int) -> bool:
        """Say whether an alias may stand here for some part that holds the lead."""
        if (place := reader.place(start)) != CODE:
            return place == EITHER
        if self._index is None or self._is_named_outside:
            return True
        return stand_ins_of(reader.source).may_be_imported(start, end) or any(
            self._fits(reader, part.first, part.stop, start, end) for part in self._named
        )

    def _from_token(self, reader: Reader, start: int, end: int) -> int:
        index = self._index
        if index is None:
            return 1
        if self._to_result:
            found = self._to_result(reader.code, end)
            return not found or ahead(self._items, 1, len(self._items), reader, found.end()) != NO
        if not reader.is_whole(start, self.text):
            return 0
        is_prefix = self._items[index].sort == lay.PREFIX
        if is_prefix and compiled(reader.surface.in_infix).match(reader.code, start):
            return 0
        twin = None
        if self._has_twin and (first := reader.operand_start(start)) >= 0:
            twin = Twin(self._items[index - 1].hole, first, start)
        return self._fits(reader, index, index + 1, start, end, twin)

    def _fits(
        self, reader: Reader, first: int, stop: int, start: int, end: int, twin: Twin | None = None
    ) -> int:
        """Return the cost of a span that is known to match the items from `first` to `stop`."""
        items = self._items
        right = ahead(items, stop, len(items), reader, end, twin)
        left = NO if right == NO else behind(items, first, 0, reader, start)
        if left != NO and (not self._is_argument or reader.may_be_argument(left, right)):
            return 1
        is_value = self._named and self._is_value(reader, first, stop, start, end)
        return _USES_OF_A_VALUE if is_value else 0

    def _is_value(self, reader: Reader, first: int, stop: int, start: int, end: int) -> bool:
        """Say whether a variable may be given some part around such a span."""
        items = self._items
        for part in self._named:
            if part.first <= first and stop <= part.stop:
                if (right := ahead(items, stop, part.stop, reader, end)) == NO:
                    break
                if right >= 0 and reader.code.startswith((b".", b"("), right):
                    continue
                if (left := behind(items, first, part.first, reader, start)) == NO:
                    break
                if stand_ins_of(reader.source).may_be_value(left, right):
                    return True
        return False


def _parts(part: Pattern, word: bytes, trail: _Trail) -> Iterator[tuple[Pattern, _Trail]]:
    value = part.value.encode(errors="replace")
    if word in value.split() if part.children else word == value and part.kind in _LEAVES:
        yield part, trail
    for index, child in enumerate(part.children):
        yield from _parts(child, word, ((part, index), *trail))


def _expression(
    part: Pattern, trail: _Trail, surface: Surface
) -> tuple[Pattern, tuple[int, ...], _Trail]:
    """Return the largest part around one that is laid out with it, the way down, and the rest."""
    path: tuple[int, ...] = ()
    # A cast that stands before its operand has other neighbours.
    while trail and not (part.kind == t.WRAPPER and part.value != "!"):
        parent, index = trail[0]
        if index not in pieces(parent, surface, (index, *path)):
            break
        part, path, trail = parent, (index, *path), trail[1:]
    return part, path, trail


def _index_of(text: bytes, part: Pattern, layout: Layout) -> int | None:
    own = part.children[-1] if part.kind == t.MEMBER else part
    places = range(layout.around[0].first, layout.around[0].stop)
    items = ((at, layout.items[at]) for at in reversed(places))
    fitting = (at for at, item in items if item.pattern is own and item.sort != lay.OPAQUE)
    return next((at for at in fitting if layout.items[at].text == text), None)


def _has_twin(layout: Layout, index: int | None) -> bool:
    """Say whether the operand before the lead is a hole that comes again after it."""
    if not index or (before := layout.items[index - 1]).sort != lay.ANY or not before.hole:
        return False
    return any(item.hole == before.hole for item in layout.items[index:])


def _may_be_given(part: Pattern, parent: Pattern | None, is_inner: bool, surface: Surface) -> bool:
    """Say whether a variable can be given this part, or the member of it that the pattern asks for."""
    if parent is None and not is_inner:
        return part.kind in (t.NAME, t.MEMBER)
    is_owner = parent is None or parent.kind == t.MEMBER
    return can_be_named(part, surface) or (surface.destructures and is_owner)
