"""Blank a source's comments and strings without parsing it, and say how far that can be trusted."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from guardlint.syntax.once import cached_property
from guardlint.syntax.outline import Outline, Span
from guardlint.syntax.source import Source, per_source

# What fills a string, and what fills text that may as well be code. A comment becomes blanks.
STRING, DOUBT = b"\0", b"\1"
# By the first byte of a quoted text. After a slash it is empty, and the first two decide.
_FIRST_FILLS = [{ord("#"): b" ", ord("/"): b""}.get(byte, STRING) for byte in range(256)]
# Any other slash opens a regular expression, or is a division after all.
_FILLS = {b"//": b" ", b"/*": b" "}
_OPEN_BRACE = ord("{")
# Text in which each brace is closed again, with nothing between that could quote a brace.
_ALL_CLOSED = rb"""(?:[^{]++|\{[^{}"'`/#\\]*+\})*+"""


@cache
def compiled(expression: bytes) -> re.Pattern[bytes]:
    """As `re.compile`, whose own cache is three times as slow to ask."""
    return re.compile(expression)


def as_parsed(data: bytes) -> bytes:
    """tree-sitter knows no lone CR as a line end, and takes a NUL for the end of the text."""
    data = data.replace(b"\0", b" ")
    return re.sub(rb"\r(?!\n)", b"\n", data) if b"\r" in data else data


@per_source
def mask_of(source: Source) -> Mask:
    assert source.language
    assert source.language.outline
    return Mask(source.data, source.language.outline)


class Mask:
    """`code` is as long as the source, and has its bytes wherever they are code."""

    def __init__(self, data: bytes, outline: Outline) -> None:
        self.data = as_parsed(data)
        # In threes: an opener that opened nothing, code, and quoted text. Any may be empty.
        self._parts = _splitter(outline.openers, outline.quoted).split(self.data)
        self._holds_code = compiled(outline.interpolates).match
        self._quoted = outline.quoted
        parts = self._parts.copy()
        parts[2::3] = [
            text and (_FIRST_FILLS[text[0]] or _FILLS.get(text[:2], DOUBT)) * len(text)
            for text in parts[2::3]
        ]
        self.code = b"".join(parts)

    def quoted_at(self, offset: int) -> Span:
        """Return the span of the comment or string that holds a byte."""
        index = bisect_right(self._ends, offset)
        return self._ends[index - 1], self._ends[index]

    def may_be_inserted(self, offset: int) -> bool:
        """Say whether a byte of a string may lie in code that is put into it."""
        if not self.code.startswith(STRING, max(self.data.rfind(b"{", 0, offset), 0)):
            return False  # the last brace before it is in no string
        start, _ = self.quoted_at(offset)
        is_text = compiled(_ALL_CLOSED).fullmatch
        return bool(self._holds_code(self.data, start)) and not is_text(self.data, start, offset)

    def comments(self) -> list[Span]:
        spans = zip(self._ends[1::3], self._ends[2::3], strict=True)
        return [(start, end) for start, end in spans if self.code.startswith(b" ", start, end)]

    def comments_in_strings(self) -> Iterator[Span]:
        """Yield the text after a string that is a comment's, if that string is not one after all."""
        at, comment_at = 0, compiled(b"(?s)%b" % self._quoted).match
        for opener in compiled(rb"/[/*]|#").finditer(self.data):
            start = opener.start()
            is_in_string = start >= at and self.code.startswith(STRING, start)
            if is_in_string and (comment := comment_at(self.data, start)):
                at, string_end = comment.end(), self.quoted_at(start)[1]
                if string_end < at:
                    yield string_end, at

    def cut_short(self) -> list[Span]:
        """Return the strings that seem to end at a quote in the code that is put into them."""
        if b"{" not in b"".join(self._parts[2::3]):
            return []
        odd = [
            3 * number + 1
            for number, text in enumerate(self._parts[2::3])
            if _OPEN_BRACE in text and text.count(b"{") != text.count(b"}")
        ]
        spans = ((self._ends[index], self._ends[index + 1]) for index in odd)
        return [span for span in spans if self._holds_code(self.data, span[0])]

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(map(len, self._parts)))


@cache
def _splitter(openers: bytes, quoted: bytes) -> re.Pattern[bytes]:
    """Match a run of code, and then the quoted text after it if there is one.

    Passing over code by the set of its own bytes is twice as quick as searching for an opener.
    """
    code = re.escape(bytes(range(256)).translate(None, openers))
    return re.compile(b"(?s)([%b]*+)(%b|)" % (code, quoted))
