"""Tell from a source's text which names may stand for other code, as `meaning.py` would read them."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import repeat

from guardlint.syntax.mask import DOUBT, STRING, compiled
from guardlint.syntax.reader import (
    BLANKS,
    CODE,
    EITHER,
    NAME,
    REACH,
    UNSURE,
    Reader,
    brackets,
    reader_of,
)
from guardlint.syntax.source import Source, per_source, words
from guardlint.syntax.surface import NEVER

# Among names, it stands for all of them.
ANY_NAME = b""
_SIGN = rb"=(?<![=!<+\-*%|&^]=)(?![=>])"
# The first of several values, up to its comma or to brackets that are too deep to read.
_PAIRED = rb"\s*+(?:[^][(){},;\n\x01]++|\n(?<![\w)\]}\0]\n)|%b)*+[,(\[{\x01]"
_PLAIN_HEAD = rb"[ \t]*+[\w$][\w$. ]*+:?"
# Only a variable can stand for its value, and a member cannot.
_TARGET = rb"(?<![\w$.])%b(?!\.)" % NAME
# What stands before and after a module's name or a key, in its string.
_BEFORE_QUOTED, _AFTER_QUOTED = b"\"'`/-@:", b"\"'`/-.\\"
_MOST_LINES = 30
_BEFORE_VALUE = BLANKS + b"("


@per_source
def stand_ins_of(source: Source) -> StandIns:
    return StandIns(reader_of(source))


class StandIns:
    def __init__(self, reader: Reader) -> None:
        surface = reader.surface
        self._reader, self._code, self._surface = reader, reader.code, surface
        self._gives = rb"%b(?!%b)[\s(]*+" % (_SIGN, self._surface.no_value)
        self._signs = b"=," if surface.pairs_values else b"="
        self._given: dict[bytes, set[bytes]] = {}
        self._members: dict[bytes, set[bytes]] = {}
        self._renamed: dict[tuple[bytes, bool], bool] = {}
        self._may_rename = compiled(b"(%b)|%b" % (surface.renamed, surface.ignored_member)).match
        self._ends_value = compiled(rb"\s*+\)|[ \t]*+,|%b" % surface.value_end).match
        # No line imports anything after this offset.
        self._last_import = self._code.rfind(surface.import_word) if surface.import_word else -1
        if self._last_import >= 0:
            self._last_import += len(self._code[self._last_import :].partition(b"\n")[0])

    def may_be_given(self, name: bytes, value: bytes) -> bool:
        """Say whether a name may stand for a value at whose start a regular expression matches."""
        if (names := self._given.get(value)) is None:
            signs = (self._values[found.start()] for found in self._at_values(value))
            names = self._given[value] = self._with_copies(map(self._targets, signs))
        return name in names or ANY_NAME in names

    def may_be_member(self, name: bytes, label: bytes) -> bool:
        """Say whether a name may stand for a member that has this label."""
        if name == label or self.is_renamed(label, is_label=True):
            return True
        if (names := self._members.get(label)) is None:
            code, size = self._code, len(label)
            ends = [at + size for at in self._reader.source.every(label) if code[at] == label[0]]
            holders = (self.holders(UNSURE, end) for end in ends if self._ends_value(code, end))
            names = self._members[label] = self._with_copies(holders)
        return name in names or ANY_NAME in names

    def is_renamed(self, word: bytes, *, is_label: bool) -> bool:
        """Say whether an import, or a string, may give a word another name."""
        if (word, is_label) not in self._renamed:
            source = self._reader.source
            assert source.language
            code, first, size, may_rename = self._code, word[0], len(word), self._may_rename
            odd = [
                at for at in source.every(word) if code[at] != first or may_rename(code, at + size)
            ]
            hits = (self._renames(at, at + size, is_label) for at in odd)
            is_implied = next(iter(source.language.implied_at(source, word)), None) is not None
            self._renamed[word, is_label] = is_implied or any(hits)
        return self._renamed[word, is_label]

    def may_be_imported(self, start: int, end: int) -> bool:
        """Say whether a word of the code may name a module, or be given another name."""
        if self._may_rename(self._code, end) and self._is_given_name(start, end):
            return True
        return start < self._last_import and self._follows(self._surface.import_mark, start)

    def may_be_quoted_name(self, start: int, end: int, *, renames: bool = False) -> bool:
        """Say whether a word in a string may be a module's name or a key."""
        data, surface = self._reader.data, self._surface
        if data[start - 1] not in _BEFORE_QUOTED or data[end] not in _AFTER_QUOTED:
            return False
        opening, _ = self._reader.mask.quoted_at(start)
        return self._follows(surface.quoted_rename if renames else surface.quoted_name, opening)

    def may_start_value(self, start: int) -> bool:
        """Say whether a variable's value may start at an offset."""
        at = self._reader.code_before(start, _BEFORE_VALUE)
        return at < 0 or self._code[at - 1] in self._signs or self._reader.is_unclear_before(at)

    def may_end_value(self, end: int) -> bool:
        """Say whether a variable's value may end at an offset, which may be unsure."""
        return end < 0 or self._ends_value(self._code, end) is not None

    def holders(self, start: int, end: int) -> set[bytes]:
        """Return the variables that may be given the code of a span, whose ends may be unsure."""
        reader, code = self._reader, self._code
        if start < 0 <= end:
            start = reader.operand_start(end)
        at = reader.code_before(start, _BEFORE_VALUE) if start >= 0 else UNSURE
        if at < 0 or reader.is_unclear_before(at):
            return {ANY_NAME}
        if code.endswith(b",", 0, at):
            return self._row_targets(at)
        if not compiled(self._gives).match(code, at - 1):
            return set()
        is_open = end < 0 or b"(" in code[at:start] or code.endswith(b":=", 0, at)
        is_whole = is_open or compiled(self._surface.value_end).match(code, end)
        return self._targets(at - 1) if is_whole else set()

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

    def _renames(self, start: int, end: int, is_label: bool) -> bool:
        reader = self._reader
        if (place := reader.place(start)) == CODE:
            return self._is_given_name(start, end)
        # A name that is bound in code inside a string is used only there.
        if not (reader.is_exact and self._code.startswith(STRING, start)):
            return place == EITHER
        if self._is_given_name(start - 1, end + 1):
            return True  # as in `import { "a" as b }`
        is_key = is_label and self._surface.quotes_keys
        return self.may_be_quoted_name(start, end, renames=not is_key)

    def _is_given_name(self, start: int, end: int) -> bool:
        found = self._may_rename(self._code, end)
        if found is None or found[1] is None:
            return found is not None
        at = self._reader.code_before(start)
        return at < 0 or self._code.endswith((*self._surface.before_renamed, DOUBT), 0, at)

    def _follows(self, mark: bytes, at: int) -> bool:
        """Say whether a regular expression may be found in the line before an offset."""
        if mark == NEVER:
            return False
        line = self._reader.line_before(at)
        return line is None or compiled(mark).search(line) is not None

    def _with_copies(self, groups: Iterable[set[bytes]]) -> set[bytes]:
        """Return these names, those whose value is not known, and all that are given one of them."""
        names = self._odd_names.union(*groups)
        waiting = list(names)
        while waiting:
            for sign in self._copies.get(waiting.pop(), ()):
                fresh = self._targets(sign) - names
                names |= fresh
                waiting += fresh
        return names

    def _targets(self, sign: int) -> set[bytes]:
        if not self._surface.pairs_values and (name := self._listed_target(sign)):
            return {name}
        start = self.head_start(sign)
        if start < 0 or self._code.find(DOUBT, start, sign) >= 0:
            return {ANY_NAME}
        return set(compiled(_TARGET).findall(self._code, start, sign)) - self._surface.reserved

    def _listed_target(self, sign: int) -> bytes:
        """Return the name before an `=`, if a bracket or a comma shows that it ends no type."""
        end = self._reader.code_before(sign)
        name = self._reader.name_before(end) if end > 0 else b""
        before = self._reader.code_before(end - len(name)) if name else UNSURE
        return name if before > 0 and self._code[before - 1] in b",(<" else b""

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
            written = (sign.start() for sign in compiled(_SIGN).finditer(reader.data))
            names.update(*(self._words_before(at) for at in written if code[at] != ord("=")))
        return names

    def _words_before(self, sign: int) -> Iterable[bytes]:
        """Return the words that may be the targets of an `=` which the mask hides."""
        start = self.head_start(sign)
        return words(self._reader.data[start if start >= 0 else max(sign - REACH, 0) : sign])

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

    def _row_targets(self, comma_end: int) -> set[bytes]:
        """Return the targets of an `=` between whose values a comma may lie."""
        if not (earlier := bisect_left(self._row_signs, comma_end)):
            return set()
        start, sign = self.head_start(comma_end), self._row_signs[earlier - 1]
        if start < 0:
            return {ANY_NAME}
        return self._targets(sign) if start <= sign else set()


def _is_whole(head: bytes) -> bool:
    """Say whether some code starts with a word, and closes no bracket that it has not opened."""
    if compiled(_PLAIN_HEAD).fullmatch(head):
        return True
    is_closed = sum(map(head.count, b")]}")) <= sum(map(head.count, b"([{"))
    return is_closed and compiled(rb"\s*[\w$]").match(head) is not None
