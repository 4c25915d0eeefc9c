"""Read the tokens around an offset from a source's bytes, as far as that can be done with certainty."""

from __future__ import annotations

import re
from functools import cache

from guardlint.syntax.source import Source, per_source
from guardlint.syntax.surface import Surface

# In the place of an offset: the text is in doubt, or it is plainly not what was asked for.
UNSURE, NO = -1, -2

# How far a look to the left goes.
_REACH = 200
_LONGEST_COMMENT = 4000
_BLANKS = b" \t\r\n\f\v"
_CHAIN_BYTES = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz$."
# After these, a word may be a module's name or a key, in a string.
_IN_STRING = b"\"'`/-@:"
_NAME = rb"\s*+([A-Za-z_$][\w$]*+)(?![\x80-\xff\\])"
# After a name: the `=` that gives it a value, and what may hide such a one.
_GIVEN = (
    rb"""((?:\s*:[^=;("'<]{0,300}+|[\w\s.*\[\]]{0,80}+:?)=(?![=>]))"""
    rb"""|\s*:[^=;]{0,300}+=|[\w\s.*\[\]]{0,80}+[/\\]"""
)
# The rest of `a.b.c`; what ends an expression; and the operators that hold most loosely.
_MEMBERS = rb"(?:\.[A-Za-z_$][\w$]*+)*+"
_CLOSES = rb"\s*+(?:[,;)\]}]|:(?!=))"
_CONNECTS = rb"\s*+(?:&&|\|\||(?:and|or)\s)"
_SETS_FIELD = rb"\s*(?:self|this)\.\w+ ?="
_GIVEN_IN_A_ROW = rb"|\s*+,[\w\s,.*\[\]]{0,300}+:?="
# The start of a documentation comment, each of whose lines opens with a star.
_DOCUMENTATION = rb"/\*\*(?:\r?\n[ \t]*\*(?!/)(?:[^*\r\n]++|\*(?!/))*+)++"
_compiled = cache(re.compile)


@per_source
def reader_of(source: Source) -> Reader | None:
    surface = source.language.surface if source.language else None
    return Reader(source, surface) if surface else None


class Reader:
    """A method that takes an offset hands `UNSURE` and `NO` on."""

    def __init__(self, source: Source, surface: Surface) -> None:
        self.source, self.data, self.surface = source, source.data, surface
        self.name_at = _compiled(_NAME).match
        self._next = _compiled(rb"[\s)]*+((?=%b|[\x80-\xff]))?" % surface.unclear_after).match
        self._first = _compiled(rb"[\s(]*+((?=%b|[\x80-\xff]))?" % surface.unclear_start).match
        self._is_unclear = _compiled(surface.unclear_before + rb"|(?<=[.\x80-\xff])").match
        self._values: dict[bytes, list[int]] = {word: [] for word in surface.reserved}

    def after(self, at: int, token: bytes) -> int:
        """Return the end of a token that must follow an operand."""
        if at < 0:
            return at
        gap = self._next(self.data, at)
        assert gap is not None
        end = gap.end() + len(token)
        if self.data.startswith(token, gap.end()) and self.data[end : end + 1] != b"=":
            return end
        return UNSURE if gap.lastindex else NO

    def before(self, at: int, token: bytes) -> int:
        """Return the start of a token that must stand before an operand."""
        at = self._code_before(at)
        if at < 0:
            return at
        if self.data.endswith(token, 0, at):
            is_longer = token == b"==" and self.data.endswith((b"===", b"!=="), 0, at)
            return NO if is_longer else at - len(token)
        return UNSURE if self._is_unclear(self.data, at) else NO

    def operand(self, at: int) -> int:
        """Return where the operand after an offset starts, inside any parentheses."""
        gap = self._first(self.data, at) if at >= 0 else None
        return UNSURE if gap is None or gap.lastindex else gap.end()

    def may_be_argument(self, start: int, end: int) -> bool:
        at = self._code_before(start, _BLANKS)
        if at >= 0 and self.data[at - 1] not in b"(," and not self._is_unclear(self.data, at):
            return False
        gap = self._next(self.data, end) if end >= 0 else None
        return gap is None or b")" in gap[0] or self.after(end, b",") != NO

    def arguments(self, at: int) -> tuple[list[int] | None, int]:
        """From inside a call's parenthesis: where each argument starts, if known, and its end."""
        data, argument, first = self.data, _argument().match, at
        starts = []
        while found := argument(data, at):
            if found[1].strip():
                starts.append(at)
            at = found.end()
            if found[2] == b")":
                is_odd = any(map(data[first:at].__contains__, self.surface.comma_words))
                return None if is_odd else starts, at
        return None, UNSURE

    def stands_alone(self, name_end: int, *, or_in_condition: bool) -> bool:
        """Say whether no operator follows a name, with its members and one call of them.

        With `or_in_condition`, one that joins conditions may follow.
        """
        data = self.data
        members = _compiled(_MEMBERS).match(data, name_end)
        assert members is not None
        end = members.end()
        if data.startswith(b"(", end) and (end := self.arguments(end + 1)[1]) < 0:
            return False
        ends = _CLOSES + b"|" + _CONNECTS if or_in_condition else _CLOSES
        return _compiled(ends).match(data, end) is not None

    def is_in_infix(self, prefix: int) -> bool:
        return _compiled(self.surface.in_infix).match(self.data, prefix) is not None

    def chain_start(self, at: int) -> int:
        """Return where `a.b.c` starts, from the start of `c`."""
        if self.data[at - 1 : at] != b".":
            return at
        text = self.data[at - _REACH if at > _REACH else 0 : at]
        rest = len(text.rstrip(_CHAIN_BYTES))
        return at - len(text) + rest if rest and not text.startswith(b".", rest) else UNSURE

    def is_in_prose(self, at: int) -> bool:
        """Say whether an offset lies in a line that is all comment, or is all in a long string."""
        data = self.data
        start = data.rfind(b"\n", at - _REACH if at > _REACH else 0, at)
        line = data[start + 1 : at].lstrip()
        if start < 0 or not line.startswith((self.surface.line_comment, b"* ")):
            return False
        if not line.startswith(b"* "):
            # A string or a block comment may end in such a line, and code may be put into it.
            return not _compiled(rb"""["'`{}<\r]|\*/""").search(line)
        opening = data.rfind(b"/**", max(at - _LONGEST_COMMENT, 0), at)
        is_comment = _compiled(_DOCUMENTATION).fullmatch
        return (
            self.surface.line_comment == b"//"
            and opening >= 0
            and bool(is_comment(data, opening, at))
        )

    def values_of(self, name: bytes) -> list[int]:
        """Return where each value starts that a name may be given."""
        if name not in self._values:
            given = _compiled(_GIVEN + _GIVEN_IN_A_ROW * self.surface.pairs_values).match
            places = (at for at in self.source.occurrences(name) if not self._ends_header(at, name))
            after = (given(self.data, at + len(name)) for at in places)
            self._values[name] = [
                found.end()
                if found[1] and not self._is_listed(found.start() - len(name))
                else UNSURE
                for found in filter(None, after)
            ]
        return self._values[name]

    def _ends_header(self, at: int, name: bytes) -> bool:
        """In `if a == b:` the colon opens a block, and no type."""
        if not self.data.startswith((b":\n", b":\r"), at + len(name)):
            return False
        before = self._line_before(at).strip()
        return bool(before) and not before.endswith((b"const", b"let", b"var", b",", b"/"))

    def follows_operand(self, at: int) -> bool:
        """Say whether an operand may end before an offset, as it does before an index."""
        at = self._code_before(at, _BLANKS)
        return at < 0 or self.data[at - 1] not in b"=,([{:;&|?"

    def _line_before(self, at: int) -> bytes:
        return self.data[max(at - _REACH, 0) : at].rpartition(b"\n")[2]

    def _is_listed(self, name: int) -> bool:
        """The last name of `a, b = 1, 2` is not given what follows the `=`."""
        return self.surface.pairs_values and self.before(name, b",") != NO

    def may_be_value(self, start: int, end: int) -> bool:
        """Say whether a variable may be given the code that has this span."""
        data = self.data
        if end >= 0 and data.startswith((b".", b"("), end):
            return False
        at = self._code_before(start)
        if at < 0:
            return True
        last = data[at - 1 : at]
        if last == b",":
            return self.surface.pairs_values and not self._is_in_call_or_return(at, start, end)
        if last != b"=":
            return self._is_unclear(data, at) is not None
        if data[at - 2 : at - 1] in b"=!<+-*%|&^" or _compiled(_SETS_FIELD).fullmatch(
            self._line_before(at)
        ):
            return False
        is_open = end < 0 or b"(" in data[at:start] or data.endswith(b":=", 0, at)
        return is_open or _compiled(self.surface.value_end).match(data, end) is not None

    def may_be_imported(self, start: int, end: int) -> bool:
        """Say whether a word may name a module, or be given another name."""
        data, surface = self.data, self.surface
        if data[end : end + 1] == b"(":
            return False
        if data[start - 1 : start] in _IN_STRING or _compiled(surface.renamed).match(data, end):
            return True
        if not surface.import_mark:
            return False
        line = data.rfind(b"\n", start - _REACH if start > _REACH else 0, start)
        if line < 0 or data.endswith((b"\\", b"\\\r"), 0, line):
            return True
        return _compiled(surface.import_mark).search(data, line, start) is not None

    def _code_before(self, at: int, skipped: bytes = _BLANKS + b"(") -> int:
        """Return where the code before an operand ends; unsure if that may be in a comment."""
        if at <= 0:
            return UNSURE
        text = self.data[at - _REACH if at > _REACH else 0 : at]
        code = text.rstrip(skipped)
        gap = text[len(code) :]
        if gap.strip(b" (\t"):
            _, is_whole, line = code.rpartition(b"\n")
            if not is_whole or self.surface.line_comment in line:
                return UNSURE
        return at - len(gap) if code else UNSURE

    def _is_in_call_or_return(self, comma_end: int, start: int, end: int) -> bool:
        line = self._line_before(comma_end)
        if line.lstrip().startswith(b"return ") and b"=" not in line:
            return True
        is_grouped = b"(" in self.data[comma_end:start] or b"var" in line or b"const" in line
        return not is_grouped and end >= 0 and self.data.startswith(b")", end)


@cache
def _argument() -> re.Pattern[bytes]:
    """Match one argument and the `,` or `)` after it, unless it holds what is hard to read."""
    plain = rb"""[^][(){},"'`/#<\\]++|"(?:[^"\\\n{]++|\\.)*+"(?!")|'(?:[^'\\\n{]++|\\.)*+'(?!')"""
    nested = rb"(?!)"
    for _ in range(2):
        nested = rb"[(\[{](?:%b|,|%b)*+[)\]}]" % (plain, nested)
    return re.compile(rb"((?:%b|%b)*+)([,)])" % (plain, nested))
