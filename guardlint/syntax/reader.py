"""Read the tokens around an offset from a source's masked bytes, as far as that is certain."""

from __future__ import annotations

import re
from functools import cache

from guardlint.syntax.mask import DOUBT, STRING, compiled, mask_of
from guardlint.syntax.source import Source, per_source
from guardlint.syntax.surface import Surface

# In the place of an offset: the text is in doubt, or it is plainly not what was asked for.
UNSURE, NO = -1, -2
# What a byte is a part of.
CODE, COMMENT, TEXT, EITHER = "code", "comment", "text", "code or not"

BLANKS = b" \t\r\n\f\v"
NAME_BYTES = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz$"
NAME = rb"[A-Za-z_$][\w$]*+"
CHAIN = rb"%b(?:\.%b)*+" % (NAME, NAME)
NUMBER_STARTS = b".0123456789"
# How far a look to the left goes, and one over an operand.
REACH = 400
_DEEPEST_BRACKETS = 4
_DOT, _EQUALS = b".="
_OPERAND = rb"[\s(]*+(%b)?" % NAME
_CHAIN_BYTES = NAME_BYTES + b"."
# After one of these, a word may be a member or a part of something else.
_BEFORE_NO_VARIABLE = b".#$" + STRING + DOUBT
# After one of these, a dot may be a number's, the last of three, or a part of `?.`.
_BEFORE_ODD_DOT = NUMBER_STARTS + b"?" + BLANKS + DOUBT
_QUOTES = b"\"'`"
# Beyond ASCII, a character may be a blank or a part of a name. So may an escape.
_DOUBTED = bytes(DOUBT[0] if b > 127 or b in _QUOTES + b"\\" else b for b in range(256))
# What is a comment even where the mask is in doubt.
_PLAIN_COMMENT = rb"/\*\*(?:\r?\n[ \t]*+\*[^\r\n]*+)++|//[^{<`\xe2]{0,400}"


@per_source
def reader_of(source: Source) -> Reader:
    assert source.language
    assert source.language.surface
    return Reader(source, source.language.surface)


class Reader:
    """A method that gives an offset may give `UNSURE` or `NO` instead."""

    def __init__(self, source: Source, surface: Surface) -> None:
        self.source, self.data, self.surface = source, source.data, surface
        self.mask = mask_of(source)
        code = self.mask.code
        if surface.joins_lines and b"\\" in code:
            code = code.replace(b"\\\n", b"  ").replace(b"\\\r\n", b"   ")
        cut_short, has_quotes = self.mask.cut_short(), any(map(code.__contains__, _QUOTES))
        # Whether all that the mask hides is quoted text.
        self.is_exact = not (
            cut_short or has_quotes or surface.may_be_misread(source.path, source.data, code)
        )
        if has_quotes or b"\\" in code or not code.isascii():
            code = code.translate(_DOUBTED)
        doubts = [] if self.is_exact else self._doubtful_comments()
        self.code = _with_doubts(code, cut_short + doubts)
        self._gap = compiled(rb"[\s)]*+((?=%b|\x01))?" % surface.unclear_after).match
        self._operand = compiled(_OPERAND).match
        self._unclear_before = compiled(rb"(?<=\x01)|" + surface.unclear_before).match
        self._find_unclear = compiled(surface.unclear_within).search
        self._unclear_start = surface.unclear_start + DOUBT

    def is_unclear_before(self, at: int) -> bool:
        return self._unclear_before(self.code, at) is not None

    def place(self, at: int) -> str:
        """Say what a byte that is no blank is a part of."""
        byte = self.code[at]
        if byte == self.data[at]:
            return CODE
        if byte == DOUBT[0]:
            return EITHER
        if byte != STRING[0]:
            return COMMENT
        return TEXT if self.is_exact and not self.mask.may_be_inserted(at) else EITHER

    def _doubtful_comments(self) -> list[tuple[int, int]]:
        """Code that was taken for a comment, or the reverse, would misjudge the hits beside it."""
        taken = [span for span in self.mask.comments() if not self._is_plain_comment(*span)]
        return [*taken, *self.mask.comments_in_strings()]

    def _is_plain_comment(self, start: int, end: int) -> bool:
        opens_line = self.data[max(start - REACH, 0) : start].rstrip(b" \t").endswith(b"\n")
        return opens_line and bool(compiled(_PLAIN_COMMENT).fullmatch(self.data, start, end))

    def gap(self, end: int) -> tuple[int, bool]:
        """Return where the token after an operand starts, and whether it may still be the operand's."""
        found = self._gap(self.code, end)
        assert found is not None
        return found.end(), found.lastindex is not None

    def after(self, end: int, token: bytes) -> int:
        """Return the end of a token that must follow an operand."""
        gap = self._gap(self.code, end)
        assert gap is not None
        if self.code.startswith(token, at := gap.end()) and self.is_whole(at, token):
            return at + len(token)
        return UNSURE if gap.lastindex else NO

    def before(self, start: int, token: bytes) -> int:
        """Return the start of a token that must stand before an operand."""
        at = self.code_before(start, BLANKS + b"(")
        if at < 0:
            return at
        if self.code.endswith(token, 0, at) and self.is_whole(at - len(token), token):
            return at - len(token)
        return UNSURE if self._unclear_before(self.code, at) else NO

    def is_whole(self, at: int, token: bytes) -> bool:
        """Say whether a token is not just a part of a longer word or operator."""
        code, end = self.code, at + len(token)
        if token[0] in NAME_BYTES:
            # A number may touch the word after it, as in `1in a`.
            if at and code[at - 1] in NAME_BYTES and not self.name_before(at)[:1].isdigit():
                return False
            return end == len(code) or code[end] not in NAME_BYTES
        if token[0] == _EQUALS and code[at - 1 : at] in (b"=", b"!"):
            return False
        return token in b"]}" or not code.startswith(b"=", end)

    def operand(self, at: int) -> tuple[int, bytes | None]:
        """Return where the operand after an offset starts inside any parentheses, and its first name."""
        found = self._operand(self.code, at)
        assert found is not None
        name, end = found[1], found.end()
        if name:
            return (UNSURE, None) if self.code.startswith(DOUBT, end) else (end - len(name), name)
        return UNSURE if self.code[end : end + 1] in self._unclear_start else end, None

    def names_variable(self, at: int) -> bool:
        """Say whether the operand after an offset is sure to start with a variable."""
        start, name = self.operand(at)
        is_name = name is not None and name not in self.surface.reserved
        return is_name and not self.code.startswith(STRING, start + len(name or b""))

    def code_before(self, at: int, skipped: bytes = BLANKS) -> int:
        """Return where the code before an offset ends."""
        # Most gaps have one byte at most.
        if at > 1 and self.code[at - 2] not in skipped:
            return at - 1 if self.code[at - 1] in skipped else at
        first = at - REACH if at > REACH else 0
        kept = len(self.code[first:at].rstrip(skipped))
        return first + kept if kept else UNSURE

    def name_before(self, end: int) -> bytes:
        """Return the word or the number that ends here."""
        text = self.code[end - REACH if end > REACH else 0 : end]
        return text[len(text.rstrip(NAME_BYTES)) :]

    def variable_start(self, start: int) -> int:
        """Return the start of a word again, if it is plainly no member."""
        at = self.code_before(start)
        return start if at > 0 and self.code[at - 1] not in _BEFORE_NO_VARIABLE else UNSURE

    def member_start(self, start: int) -> int:
        """Return the dot before a word, if that is plainly a member."""
        code = self.code
        is_plain = start > 1 and code[start - 1] == _DOT and code[start - 2] not in _BEFORE_ODD_DOT
        return start - 1 if is_plain else UNSURE

    def chain_start(self, end: int) -> int:
        """Return where the operand starts that ends here, if it has only names and dots."""
        text = self.code[end - REACH if end > REACH else 0 : end]
        others = len(text.rstrip(_CHAIN_BYTES))
        # A number may touch the keyword before it, as in `return.5`.
        if not others or compiled(CHAIN).fullmatch(text, others) is None:
            return UNSURE
        return self.variable_start(end - len(text) + others)

    def closes_group(self, at: int) -> bool:
        return compiled(rb"\s*+\)").match(self.code, at) is not None

    def may_end_otherwise(self, at: int) -> bool:
        """Say whether the operand before an offset may end in what leaves it the same, as a cast does."""
        end, surface = self.code_before(at, BLANKS + b")"), self.surface
        if end < 0 or self.code[end - 1] in surface.unclear_ends + DOUBT:
            return True
        if not surface.cast:
            return False
        start = self.operand_start(at)
        return start < 0 or compiled(surface.cast).search(self.code, start, at) is not None

    def may_be_operand(self, start: int, end: int, *, is_tight: bool) -> bool:
        """Say whether a span may be all of an operand. One that `is_tight` has no bare connective."""
        text = self.code[start:end]
        # The operator after it may stand inside these parentheses too.
        if text.lstrip().startswith(b"("):
            return True
        text = _outside_brackets(text)
        if compiled(rb"[(\[{]").search(text):
            return False
        return not (is_tight and compiled(self.surface.connectives).search(text))

    def line_before(self, at: int) -> bytes | None:
        """Return the code of a line up to an offset; None if that is too long."""
        first = at - REACH if at > REACH else 0
        start = self.code.rfind(b"\n", first, at) + 1
        return self.code[start:at] if start or not first else None

    def may_be_argument(self, start: int, end: int) -> bool:
        """Say whether a span may be all of an argument. Either of its ends may be unsure."""
        code = self.code
        at = self.code_before(start) if start >= 0 else UNSURE
        if at >= 0 and code[at - 1] not in b"(," and not self.is_unclear_before(at):
            return False
        if end < 0:
            return True
        following, is_unclear = self.gap(end)
        return is_unclear or b")" in code[end:following] or code.startswith(b",", following)

    def arguments(self, at: int) -> tuple[list[tuple[int, int]], int]:
        """From inside a call's parenthesis, return the span of each argument, and the call's end."""
        code, argument, first, spans = self.code, _forward(b"").match, at, []
        while True:
            found = argument(code, at)
            assert found is not None
            end = found.end()
            if code[at:end].strip():
                spans.append((at, end))
            if not code.startswith(b",", end):
                is_clear = code.startswith(b")", end) and not self._is_unclear(first, end)
                return spans, end + 1 if is_clear else UNSURE
            at = end + 1

    def operand_end(self, at: int) -> int:
        """Return an offset that no operand of an operator passes, if it starts at this one."""
        found = _forward(self.surface.stops).match(self.code, at, at + REACH)
        assert found is not None
        end = found.end()
        is_stopped = end < at + REACH and self.code[end : end + 1] not in b"([{" + DOUBT
        return end if is_stopped and not self._is_unclear(at, end) else UNSURE

    def operand_start(self, end: int) -> int:
        """Return an offset before which no operand of an operator starts, if it ends at this one."""
        return self._back_over(_backward(self.surface.stops, self.surface.has_sure_brackets), end)

    def group_start(self, end: int) -> int:
        """Return where the brackets open that close at this offset."""
        return self._back_over(compiled(_reversed_brackets()), end)

    def opening(self, at: int) -> int:
        """Return where the innermost bracket opens that holds an offset."""
        return self._back_over(_to_opening(), at)

    def _back_over(self, expression: re.Pattern[bytes], end: int) -> int:
        """Return how far an expression gets from an offset, in the code read backwards."""
        found = expression.match(self.code[end - REACH if end > REACH else 0 : end][::-1])
        if found is None or self._is_unclear(end - found.end(), end):
            return UNSURE
        return end - found.end()

    def _is_unclear(self, start: int, end: int) -> bool:
        if self._find_unclear(self.code, start, end) is None:
            return False
        if not self.surface.has_sure_brackets:
            return True
        return self._find_unclear(_outside_brackets(self.code[start:end])) is not None


def _outside_brackets(code: bytes) -> bytes:
    return compiled(brackets()).sub(b" ", code)


def _with_doubts(code: bytes, spans: list[tuple[int, int]]) -> bytes:
    if not spans:
        return code
    doubted = bytearray(code)
    for start, end in spans:
        doubted[start:end] = DOUBT * (end - start)
    return bytes(doubted)


@cache
def brackets(opener: bytes = rb"[(\[{]", closer: bytes = rb"[)\]}]") -> bytes:
    """Return an expression for a pair of brackets with all that they hold."""
    inner = b""
    for _ in range(_DEEPEST_BRACKETS):
        inner = rb"|%b(?:[^][(){}\x01]++%b)*+%b" % (opener, inner, closer)
    return inner[1:]


def _reversed_brackets() -> bytes:
    return brackets(rb"[)\]}]", rb"[(\[{]")


@cache
def _to_opening() -> re.Pattern[bytes]:
    return re.compile(rb"(?:[^][(){}\x01]++|%b)*+[(\[{]" % _reversed_brackets())


@cache
def _forward(stops: bytes) -> re.Pattern[bytes]:
    return re.compile(rb"(?:[^][(){},;\x01%b]++|%b)*+" % (stops, brackets()))


@cache
def _backward(stops: bytes, has_sure_brackets: bool) -> re.Pattern[bytes]:
    """Match an operand in reversed text, if an assignment, `=>`, `return` or a stop is before it.

    A `>` may close type arguments, and an unsure `}` a class, so either of them is past reading.
    """
    keyword = rb"%b(?![\w$.#])" % b"return"[::-1]
    plain = rb"[^][(){},;=>\w\x01%b]++|(?!%b)\w++|=[=!<]++" % (stops, keyword)
    group = _reversed_brackets() if has_sure_brackets else rb"(?!\})" + _reversed_brackets()
    return re.compile(rb"(?:%b|%b)*+(?=[(\[{,;%b]|=(?!>)|>=|%b)" % (plain, group, stops, keyword))
