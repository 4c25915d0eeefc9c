"""Rule a hit out from the bytes around it, before anything is parsed.

From the hit, the pattern is followed outward and compared with the text on either side. A side that
cannot be read with certainty is given up, so a hit is only ever dropped on plain evidence.
"""

from __future__ import annotations

from collections.abc import Iterator

from guardlint.patterns import layout as lay
from guardlint.patterns.layout import Item
from guardlint.patterns.leads import Lead
from guardlint.patterns.naming import may_start
from guardlint.patterns.skim import ahead, behind
from guardlint.patterns.twins import Twin
from guardlint.syntax import tree as t
from guardlint.syntax.mask import compiled
from guardlint.syntax.reader import CODE, EITHER, NAME, NO, TEXT, UNSURE, reader_of
from guardlint.syntax.source import Source
from guardlint.syntax.stand_ins import ANY_NAME, stand_ins_of

# A module's name stands for each name that is imported from it, and a value's for each of its uses.
_USES_OF_A_MODULE = 8
_USES_OF_A_VALUE = 3
# A hit that may not even be code is less often a match than one that was seen to fit.
_IN_DOUBT = 2
# So many names are searched for, for one lead in one file. Beyond that, parsing is quicker.
_MOST_NAMES = 50
# A name, with any byte in doubt after it, or else one byte.
_TOKEN = rb"[\s(]*+(%b\x01?|(?s:.)|)" % NAME
_OPERATORS = (lay.PREFIX, lay.INFIX)
_BLANK = ord(" ")


class Glance:
    """The looks at one lead's hits in one source. A hit that is ruled out has a cost of 0."""

    def __init__(self, lead: Lead, source: Source) -> None:
        self._lead, self._items, self._source = lead, lead.items, source
        self._reader, self._stand_ins = reader_of(source), stand_ins_of(source)
        # By a name that is given a part of the pattern, whether it is used where that part can be.
        self._used: dict[bytes, bool] = {ANY_NAME: True}

    def costs(self, hits: list[int]) -> Iterator[tuple[int, int]]:
        """Yield the hits that may be in a match or name a part of one, with how many parses each costs."""
        lead, code = self._lead, self._reader.code
        size, first = len(lead.text), lead.text[0]
        in_code = self._from_word if lead.is_word else self._from_token
        for at in self._sifted(hits, lead.operand) if lead.operand else hits:
            # The mask has a blank for each byte of a comment.
            if (byte := code[at]) != _BLANK:
                cost = in_code(at, at + size) if byte == first else self._hidden(at, at + size)
                if cost:
                    yield at, cost

    def may_be_bound(self, start: int) -> bool:
        """Say whether a name may be bound to some part that holds the lead at this hit."""
        lead, end = self._lead, start + len(self._lead.text)
        if not lead.can_be_named:
            return False
        if lead.index is None or lead.is_named_outside or self._reader.place(start) != CODE:
            return True
        if not lead.is_word:
            return self._is_value(lead.index, lead.index + 1, start, end)
        is_imported = self._stand_ins.may_be_imported(start, end)
        return is_imported or self._is_value(lead.index + 1, lead.index + 1, end, end)

    def may_stand_for(self, start: int, end: int) -> bool:
        """Say whether an alias may stand here for some part that holds the lead."""
        lead = self._lead
        if (place := self._reader.place(start)) != CODE:
            return place == EITHER
        if lead.index is None or lead.is_named_outside:
            return True
        return self._stand_ins.may_be_imported(start, end) or any(
            self._fits(part.first, part.stop, start, end) for part in lead.named
        )

    def _sifted(self, hits: list[int], operand: Item) -> Iterator[int]:
        """Leave out the hits of an operator after which its operand cannot start."""
        reader, text = self._reader, self._lead.text
        code, first, size, token_after = reader.code, text[0], len(text), compiled(_TOKEN).match
        verdicts: dict[bytes, bool] = {}
        for at in hits:
            if code[at] == first and (found := token_after(code, at + size)):
                if (may_fit := verdicts.get(token := found[1])) is None:
                    may_fit = verdicts[token] = may_start(operand, token, reader)
                if not may_fit:
                    continue
            yield at

    def _hidden(self, start: int, end: int) -> int:
        """Return the cost of a hit that the mask hides."""
        place = self._reader.place(start)
        if place == TEXT and self._lead.kind in (t.NAME, t.LABEL):
            return self._import_cost() if self._stand_ins.may_be_quoted_name(start, end) else 0
        return _IN_DOUBT if place == EITHER else 0

    def _import_cost(self) -> int:
        return _USES_OF_A_MODULE if self._lead.kind == t.NAME else 1

    def _from_word(self, start: int, end: int) -> int:
        lead, reader = self._lead, self._reader
        if lead.kind != t.CONSTANT and self._stand_ins.may_be_imported(start, end):
            return self._import_cost()
        if (index := lead.index) is None:
            return 1
        if lead.kind == t.LABEL:
            first = reader.member_start(start)
        else:
            first = UNSURE if lead.ends_more else reader.variable_start(start)
        if first >= 0:
            return self._fits(index, index + 1, first, end)
        # The word's own item is compared too, since what stands before it decides what it means.
        return self._fits(index + 1, index + 1, end, end)

    def _from_token(self, start: int, end: int) -> int:
        lead, items, reader = self._lead, self._items, self._reader
        if (index := lead.index) is None:
            return 1
        if lead.is_short and (short := reader.surface.short_function):
            found = compiled(short.to_result).match(reader.code, end)
            return 0 if found and ahead(items, 1, len(items), reader, found.end()) == NO else 1
        if not reader.is_whole(start, lead.text):
            return 0
        is_prefix = items[index].sort == lay.PREFIX
        if is_prefix and compiled(reader.surface.in_infix).match(reader.code, start):
            return 0
        twin = Twin(items[index - 1].hole, UNSURE, start) if lead.has_twin else None
        return self._fits(index, index + 1, start, end, twin)

    def _fits(self, first: int, stop: int, start: int, end: int, twin: Twin | None = None) -> int:
        """Return the cost of a span that is known to match the items from `first` to `stop`."""
        items, reader = self._items, self._reader
        right = ahead(items, stop, len(items), reader, end, twin)
        left = NO if right == NO else behind(items, first, 0, reader, start, is_hit=first == stop)
        if left != NO and (not self._lead.is_argument or self._may_be_argument(left, right)):
            return 1
        is_value = self._lead.named and self._is_value(first, stop, start, end)
        return _USES_OF_A_VALUE if is_value else 0

    def _may_be_argument(self, start: int, end: int) -> bool:
        reader, callee = self._reader, self._lead.callee
        if not reader.may_be_argument(start, end):
            return False
        if not callee or start < 0 or (opening := reader.opening(start)) < 0:
            return True
        if not reader.code.startswith(b"(", opening):
            return False
        # Where it opens no call, this parenthesis may be the argument's own.
        at = reader.code_before(opening)
        if at < 0 or reader.code[at - 1] in b"(,":
            return True
        return behind(callee, len(callee), 0, reader, opening) != NO

    def _is_value(self, first: int, stop: int, start: int, end: int) -> bool:
        """Say whether some part around such a span may be given to a variable that is of use."""
        items, reader, stand_ins = self._items, self._reader, self._stand_ins
        for part in self._lead.named:
            if first < part.first or part.stop < stop:
                continue
            if part.first == first < stop and not stand_ins.may_start_value(start):
                continue
            is_operator = part.is_constant and items[stop - 1].sort in _OPERATORS
            if is_operator and reader.names_variable(end):
                continue
            if (right := ahead(items, stop, part.stop, reader, end)) == NO:
                break
            if not stand_ins.may_end_value(right):
                continue
            left = behind(items, first, part.first, reader, start, is_hit=first == stop)
            if left == NO:
                break
            # The value of `n = a + (b)` does not end where its last operand does.
            if right >= 0 and items[part.stop - 1].sort == lay.END and reader.closes_group(right):
                right = UNSURE
            if left < 0 and right < 0:
                left = self._start_of_hole(part.first, first, start, is_hit=first == stop)
            if any(map(self._is_used, stand_ins.holders(left, right))):
                return True
        return False

    def _start_of_hole(self, hole: int, first: int, start: int, *, is_hit: bool) -> int:
        """Return where a value starts if that item is a hole, from where the item `first` does."""
        if hole == first or self._items[hole].sort != lay.ANY:
            return UNSURE
        end = behind(self._items, first, hole + 1, self._reader, start, is_hit)
        return self._reader.operand_start(end) if end >= 0 else UNSURE

    def _is_used(self, name: bytes) -> bool:
        if name not in self._used:
            self._used[name] = True  # ends the search at `a = b; b = a`
            uses = self._source.occurrences(name)
            if len(self._used) < _MOST_NAMES:
                self._used[name] = any(self.may_stand_for(at, at + len(name)) for at in uses)
        return self._used[name]
