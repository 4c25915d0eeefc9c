"""Quote the code around a finding so that its layout and its strings' lengths do not show."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from operator import itemgetter

from guardlint.syntax.language import Span
from guardlint.syntax.source import Source

# A string with its prefix, to the end of the text if it is not closed; or a word.
TERM = r"""(?:\b[A-Za-z]{1,2})?(\"\"\"|'''|["'`])(?:\\.|(?!\1).)*+(?:\1|$)|\w+"""
CUT = "…"
# So many terms are kept on either side of the finding's start, from so many bytes.
_MOST_TERMS = 10
_MOST_BYTES = 600
_LONGEST_TERM = 40


def excerpt(source: Source, spans: Sequence[Span], at: int) -> str:
    """Return the spans' text near an offset, on one line."""
    first, last = at - _MOST_BYTES, at + _MOST_BYTES
    if spans and first > spans[0][0]:
        # A line seldom starts inside a string, where every quote would read as its opposite.
        first = source.data.find(b"\n", first, at) + 1 or at
    before = _text(source, spans, first, at)
    text = before + _text(source, spans, at, last)
    terms = list(map(re.Match.span, _terms().finditer(text)))
    is_long = len(text) > _LONGEST_TERM and any(b - a > _LONGEST_TERM for a, b in terms)
    middle = bisect_right(terms, len(before), key=itemgetter(1))
    if middle + _MOST_TERMS < len(terms):
        text = text[: terms[middle + _MOST_TERMS - 1][1]] + CUT
    if middle > _MOST_TERMS:
        text = CUT + text[terms[middle - _MOST_TERMS][0] :]
    return (shortened(text) if is_long else text).strip()


def shortened(text: str) -> str:
    """Cut each long string or word."""
    return _terms().sub(_short_term, text)


@cache
def _terms() -> re.Pattern[str]:
    return re.compile(TERM)


def _text(source: Source, spans: Sequence[Span], first: int, last: int) -> str:
    pieces = []
    for start, end in spans:
        start, end = start if start > first else first, end if end < last else last
        if start < end:
            pieces.append(source.data[start:end])
    text = b" ".join(pieces).decode(errors="replace")
    # The marks at both ends keep a blank there.
    return " ".join(f"|{text}|".split())[1:-1]


def _short_term(term: re.Match[str]) -> str:
    if len(term[0]) <= _LONGEST_TERM:
        return term[0]
    return term[0][:_LONGEST_TERM].rstrip("\\") + (CUT + term[1] if term[1] else "")
