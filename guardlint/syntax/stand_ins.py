"""Tell from a source's text which names may stand for other code, as `meaning.py` would read them."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import repeat

from guardlint.syntax.mask import DOUBT, compiled
from guardlint.syntax.reader import (
    BLANKS,
    CODE,
    EITHER,
    NAME,
    REACH,
    TEXT,
    UNSURE,
    Reader,
    brackets,
    reader_of,
)
from guardlint.syntax.source import Source, find_all, per_source, words
from guardlint.syntax.surface import NEVER

# Among names, it stands for all of them.
_ANY = b""
_SIGN = rb"=(?<![=!<+\-*%|&^]=)(?![=>])"
# The first of several values, up to its comma or to brackets that are too deep to read.
_PAIRED = rb"\s*+(?:[^][(){},;\n\x01]++|\n(?<![\w)\]}\0]\n)|%b)*+[,(\[{\x01]"
_PLAIN_HEAD = rb"[ \t]*+[\w$][\w$. ]*+:?"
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
        self._gives = rb"%b(?!%b)[\s(]*+" % (_SIGN, self._surface.no_value)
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
        if self._code.startswith(b"(", end):
            return False
        return self._is_given_name(start, end) or self._follows(self._surface.import_mark, start)

    def may_be_quoted_name(self, start: int, end: int, *, renames: bool = False) -> bool:
        """Say whether a word in a string may be a module's name or a key."""
        data, surface = self._reader.data, self._surface
        if data[start - 1] not in _BEFORE_QUOTED or data[end] not in _AFTER_QUOTED:
            return False
        opening, _ = self._reader.mask.quoted_at(start)
        return self._follows(surface.quoted_rename if renames else surface.quoted_name, opening)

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
        if not compiled(self._gives).match(code, at - 1):
            return False
        is_open = end < 0 or b"(" in code[at:start] or code.endswith(b":=", 0, at)
        if not (is_open or compiled(self._surface.value_end).match(code, end)):
            return False
        return bool(self._targets(at - 1))

    def head_start(self, sign: int) -> int:
        """Return where the line starts that has the targets of the `=` at this offset."""
        assert self._reader.source.language
        outline = self._reader.source.language.outline
        assert outline
        code, start = self._code, sign + 1
        for _ in range(_MOST_LINES):
            start = code.rfind(b"\n", max(start - REACH, 0), start - 1) + 1
            if start == 0:
                return 0 if sign < REACH else UNSURE
            head, above = code[start:sign], self._reader.code_before(start)
            if not (above > 0 and code.endswith(outline.continued, 0, above)) and _is_whole(head):
                return start
        return UNSURE

    def _renames(self, start: int, end: int, is_member: bool) -> bool:
        if (place := self._reader.place(start)) != CODE:
            is_text = place == TEXT
            return self.may_be_quoted_name(start, end, renames=True) if is_text else place == EITHER
        return self._is_given_name(start, end) or (is_member and self.may_be_value(UNSURE, end))

    def _is_given_name(self, start: int, end: int) -> bool:
        code, surface = self._code, self._surface
        if not compiled(surface.renamed).match(code, end):
            return compiled(surface.ignored_member).match(code, end) is not None
        at = self._reader.code_before(start)
        return at < 0 or code.endswith((*surface.before_renamed, DOUBT), 0, at)

    def _follows(self, mark: bytes, at: int) -> bool:
        """Say whether a regular expression may be found in the line before an offset."""
        if mark == NEVER:
            return False
        line = self._reader.line_before(at)
        return line is None or compiled(mark).search(line) is not None

    def _names_for(self, value: bytes) -> set[bytes]:
        signs = (self._values[found.start()] for found in self._at_values(value))
        names = self._odd_names.union(*map(self._targets, signs))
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

    def _at_values(self, start: bytes) -> Iterator[re.Match[bytes]]:
        return filter(None, map(compiled(start).match, repeat(self._code), self._values))

    @cached_property
    def _values(self) -> dict[int, int]:
        """By where each value starts, its `=`. Most calls, members and lists are left out."""
        special = b"|".join(sorted(self._surface.openers | self._surface.reserved))
        plain = rb"[\[{]|(?!(?:%b)\b)%b[.(]" % (special, NAME)
        signs = compiled(rb"%b(?!%b)" % (self._gives, plain)).finditer(self._code)
        return {sign.end(): sign.start() for sign in signs}

    @cached_property
    def _copies(self) -> dict[bytes, list[int]]:
        """By a name, each `=` that gives another name the same value."""
        ends = self._surface.value_end, self._surface.unclear_after
        signs: dict[bytes, list[int]] = {}
        for found in self._at_values(rb"%b(?=\s*+\)|%b|\s*+(?:%b))" % (NAME, *ends)):
            signs.setdefault(found[0], []).append(self._values[found.start()])
        return signs

    @cached_property
    def _odd_names(self) -> set[bytes]:
        """The names that are given a value which the text does not show at once."""
        reader, code, surface = self._reader, self._code, self._surface
        odd = self._at_values(rb"[\w$]*+\x01|%b" % surface.hidden_value)
        signs = [self._values[found.start()] for found in odd]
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
        row = rb"%b(?!%b)(?=%b)" % (_SIGN, self._surface.no_value, _PAIRED % brackets())
        rows = compiled(row).finditer(self._code)
        return [at for at in (row.start() for row in rows) if self._has_several_targets(at)]

    def _has_several_targets(self, sign: int) -> bool:
        start = self.head_start(sign)
        return start < 0 or self._code.find(b",", start, sign) >= 0

    def _is_in_row(self, comma_end: int) -> bool:
        """Say whether a comma may lie between the values that one `=` gives."""
        earlier = bisect_left(self._row_signs, comma_end)
        if not earlier:
            return False
        start = self.head_start(comma_end)
        return start < 0 or start <= self._row_signs[earlier - 1]


def _is_whole(head: bytes) -> bool:
    """Say whether some code starts with a word, and closes no bracket that it has not opened."""
    if compiled(_PLAIN_HEAD).fullmatch(head):
        return True
    is_closed = sum(map(head.count, b")]}")) <= sum(map(head.count, b"([{"))
    return is_closed and compiled(rb"\s*[\w$]").match(head) is not None
