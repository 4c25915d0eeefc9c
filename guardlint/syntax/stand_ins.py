"""Tell from a source's text which names may stand for other code, as `meaning.py` would read them."""

from __future__ import annotations

from functools import cached_property

from guardlint.syntax.mask import compiled
from guardlint.syntax.reader import (
    BLANKS,
    CODE,
    COMMENT,
    NAME,
    REACH,
    TEXT,
    UNSURE,
    Reader,
    reader_of,
)
from guardlint.syntax.source import Source, find_all, per_source, words

# Among names, it stands for all of them.
_ANY = b""
_GIVES = rb"=(?<![=!<+\-*%|&^]=)(?![=>])[\s(]*+"
# The first of several values, up to its comma or to brackets that are too deep to read.
_PAIRED = rb"(?:[^][(){},;=\n]++|(?<![\w)\]}\0\s])\s++|\((?:[^()]++|\([^()]*+\))*+\))*+[,(\[{\x01]"
# Only a variable can stand for its value, and a member cannot.
_TARGET = rb"(?<![\w$.])%b(?!\.)" % NAME
# What stands before and after a module's name or a key, in its string.
_BEFORE_QUOTED, _AFTER_QUOTED = b"\"'`/-@:", b"\"'`/-.\\"
_MOST_LINES = 30


@per_source
def stand_ins_of(source: Source) -> StandIns:
    return StandIns(reader_of(source))


class StandIns:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._code, self._surface = reader, reader.code, reader.surface
        self._given: dict[bytes, set[bytes]] = {}
        self._renamed: dict[tuple[bytes, bool], bool] = {}

    def may_be_given(self, name: bytes, value: bytes) -> bool:
        """Say whether a name may stand for a value at whose start a regular expression matches."""
        if (names := self._given.get(value)) is None:
            names = self._given[value] = self._names_for(value)
        return name in names or _ANY in names

    def is_renamed(self, word: bytes, *, is_member: bool) -> bool:
        """Say whether an import may give a word another name, or an assignment may to a member."""
        if (word, is_member) not in self._renamed:
            source = self._reader.source
            assert source.language
            hits = (self._renames(at, at + len(word), is_member) for at in source.every(word))
            is_implied = next(iter(source.language.implied_at(source, word)), None) is not None
            self._renamed[word, is_member] = is_implied or any(hits)
        return self._renamed[word, is_member]

    def may_be_imported(self, start: int, end: int) -> bool:
        """Say whether a word of the code may name a module, or be given another name."""
        code, surface = self._code, self._surface
        if code.startswith(b"(", end):
            return False
        if compiled(surface.renamed).match(code, end):
            return True
        line = code.rfind(b"\n", start - REACH if start > REACH else 0, start)
        if line < 0 and start > REACH:
            return True
        return compiled(surface.import_mark).search(code, line + 1, start) is not None

    def may_be_quoted_name(self, start: int, end: int) -> bool:
        """Say whether a word in a string may be a module's name or a key."""
        data = self._reader.data
        is_set_off = data[start - 1] in _BEFORE_QUOTED and data[end] in _AFTER_QUOTED
        return is_set_off and self._surface.names_in_strings

    def may_be_value(self, start: int, end: int) -> bool:
        """Say whether a variable may be given the code that has this span. Either may be unsure."""
        reader, code = self._reader, self._code
        if end >= 0 and code.startswith((b".", b"("), end):
            return False
        if start < 0 <= end:
            start = reader.operand_start(end)
        at = reader.code_before(start, BLANKS + b"(") if start >= 0 else UNSURE
        if at < 0 or reader.is_unclear_before(code, at):
            return True
        if code.endswith(b",", 0, at):
            return self._surface.pairs_values and self._is_in_row(at)
        if not compiled(_GIVES).match(code, at - 1):
            return False
        is_open = end < 0 or b"(" in code[at:start] or code.endswith(b":=", 0, at)
        if not (is_open or compiled(self._surface.value_end).match(code, end)):
            return False
        return bool(self._targets(at - 1))

    def head_start(self, sign: int) -> int:
        """Return where the line starts that has the targets of the `=` at this offset."""
        assert self._reader.source.language
        assert (outline := self._reader.source.language.outline)
        code, start = self._code, sign + 1
        for _ in range(_MOST_LINES):
            start = code.rfind(b"\n", max(start - REACH, 0), start - 1) + 1
            if start == 0:
                return 0 if sign < REACH else UNSURE
            head, above = code[start:sign], self._reader.code_before(start)
            is_closed = sum(map(head.count, b")]}")) <= sum(map(head.count, b"([{"))
            runs_on = above > 0 and code.endswith(outline.continued, 0, above)
            if is_closed and not runs_on and compiled(rb"\s*[\w$]").match(head):
                return start
        return UNSURE

    def _renames(self, start: int, end: int, is_member: bool) -> bool:
        if (place := self._reader.place(start)) != CODE:
            return self.may_be_quoted_name(start, end) if place == TEXT else place != COMMENT
        if compiled(self._surface.renamed).match(self._code, end):
            return True
        return is_member and self.may_be_value(UNSURE, end)

    def _names_for(self, value: bytes) -> set[bytes]:
        signs = compiled(rb"%b(?:%b)" % (_GIVES, value)).finditer(self._code)
        names = self._odd_names.union(*(self._targets(sign.start()) for sign in signs))
        waiting = list(names)
        while waiting:
            for sign in self._copies.get(waiting.pop(), ()):
                fresh = self._targets(sign) - names
                names |= fresh
                waiting += fresh
        return names

    def _targets(self, sign: int) -> set[bytes]:
        start = self.head_start(sign)
        return {_ANY} if start < 0 else set(compiled(_TARGET).findall(self._code, start, sign))

    @cached_property
    def _copies(self) -> dict[bytes, list[int]]:
        """By a name, each `=` that gives another name the same value."""
        ends = self._surface.value_end, self._surface.unclear_after
        copy = compiled(rb"%b(%b)(?=\s*+\)|%b|\s*+(?:%b))" % (_GIVES, NAME, *ends))
        signs: dict[bytes, list[int]] = {}
        for found in copy.finditer(self._code):
            signs.setdefault(found[1], []).append(found.start())
        return signs

    @cached_property
    def _odd_names(self) -> set[bytes]:
        """The names that are given a value which the text does not show at once."""
        reader, code, surface = self._reader, self._code, self._surface
        odd = rb"%b[\w$]*+[%b\x01]" % (_GIVES, surface.unclear_start)
        signs = [found.start() for found in compiled(odd).finditer(code)]
        names = set[bytes]().union(*map(self._targets, signs + self._row_signs))
        if not reader.is_exact:
            hidden = (at for at in find_all(reader.data, b"=") if code[at] != ord("="))
            lines = (reader.data[max(at - REACH, 0) : at].rpartition(b"\n")[2] for at in hidden)
            names.update(*map(words, lines))
        return names

    @cached_property
    def _row_signs(self) -> list[int]:
        """Each `=` that may pair several names with as many values."""
        if not self._surface.pairs_values:
            return []
        rows = compiled(rb"=(?<![=!<>]=)(?!=)(?=\s*+%b)" % _PAIRED).finditer(self._code)
        return [at for at in (row.start() for row in rows) if self._has_several_targets(at)]

    def _has_several_targets(self, sign: int) -> bool:
        start = self.head_start(sign)
        return start < 0 or self._code.find(b",", start, sign) >= 0

    def _is_in_row(self, comma_end: int) -> bool:
        """Say whether a comma may lie between the values that one `=` gives."""
        start = self.head_start(comma_end)
        return start < 0 or any(start <= sign < comma_end for sign in self._row_signs)
