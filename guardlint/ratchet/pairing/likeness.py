"""Tell edited code from other code, by the excerpts of two findings."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial

from guardlint.engine.excerpt import CUT, TERM, shortened
from guardlint.model import Finding
from guardlint.syntax.source import BOM
from guardlint.system.files import Files
from guardlint.tuples import NamedTuple

# The share of the shorter excerpt's terms that the longer must have.
_IN_EDITED_CODE = 0.7
_WITH_OTHER_NAMES = 0.5
# Each old excerpt is compared with at most so many, so that the work grows with the findings.
_MOST_COMPARED = 100


class Sketch(NamedTuple):
    # The operators and brackets, with a mark for each name, number and string.
    shape: str
    # The names and strings. A member's name keeps its `.`, and that of a call its `(`.
    terms: frozenset[str]
    is_cut: bool


class Today(NamedTuple):
    """A finding of today's."""

    excerpt: Sketch
    line: Sketch
    # Gives the terms of the function that holds it.
    function: Callable[[], frozenset[str]]


Score = Callable[[Sketch, Today], float]


def best(
    before: Mapping[int, str], findings: Mapping[int, Finding], files: Files, score: Score
) -> Iterator[tuple[int, int]]:
    """Yield the keys of excerpts and findings that are alike, the most alike first, each once."""
    terms_in = cache(partial(_terms_in, files))
    olds = {key: _sketch(text) for key, text in before.items() if text}
    news = {
        key: Today(
            _sketch(each.excerpt), _sketch(each.snippet), partial(terms_in, each.path, each.owner)
        )
        for key, each in findings.items()
    }
    while chosen := _best_among_neighbours(olds, news, score):
        for old, new in chosen.items():
            del olds[old], news[new]
            yield old, new


def of_edited_code(old: Sketch, new: Today) -> float:
    """Names or strings changed, or parts were added or taken out."""
    same_shape = old.shape in (new.excerpt.shape, new.line.shape)
    shared = max(_shared(old, new.excerpt), _shared(old, new.line))
    if not (same_shape or shared >= _IN_EDITED_CODE) or _stands_apart(old, new):
        return 0
    return same_shape + shared + _shared(old, new.excerpt)


def of_code_with_other_names(old: Sketch, new: Today) -> float:
    """Only names or strings changed, and not most of them."""
    shared = _shared(old, new.excerpt)
    return shared if old.shape == new.excerpt.shape and shared >= _WITH_OTHER_NAMES else 0


def _stands_apart(old: Sketch, new: Today) -> bool:
    """Say whether the old code still stands, fixed, beside the new. A rename takes a name away."""
    lost = old.terms - new.excerpt.terms - new.line.terms
    gained = new.excerpt.terms - old.terms
    is_whole = not (old.is_cut or new.excerpt.is_cut)
    return bool(lost and gained and is_whole) and lost <= new.function()


def _best_among_neighbours(
    olds: Mapping[int, Sketch], news: Mapping[int, Today], score: Score
) -> dict[int, int]:
    by_shape = sorted(news, key=lambda key: news[key].excerpt.shape)
    shapes = [news[key].excerpt.shape for key in by_shape]
    ahead: dict[str, int] = {}
    scored = []
    for old, sketch in olds.items():
        ahead[sketch.shape] = ahead.get(sketch.shape, -1) + 1
        middle = bisect_left(shapes, sketch.shape) + ahead[sketch.shape]
        start = max(min(middle - _MOST_COMPARED // 2, len(shapes) - _MOST_COMPARED), 0)
        for new in by_shape[start : start + _MOST_COMPARED]:
            if points := score(sketch, news[new]):
                scored.append((-points, old, new))
    chosen: dict[int, int] = {}
    taken = set()
    for _, old, new in sorted(scored):
        if old not in chosen and new not in taken:
            chosen[old] = new
            taken.add(new)
    return chosen


def _sketch(text: str) -> Sketch:
    """Commas and semicolons are a formatter's, as are a string's quotes and prefix."""
    shape = re.sub(r"[\s,;]", "", re.sub(TERM, lambda term: "S" if term[1] else "N", text))
    is_cut = text.startswith(CUT) or text.endswith(CUT)
    return Sketch(shape, frozenset(map(_term, re.finditer(TERM, text))), is_cut)


def _term(found: re.Match[str]) -> str:
    if quote := found[1]:
        return found[0].partition(quote)[2].removesuffix(quote)
    before = found.string[found.start() - 1 : found.start()]
    after = found.string[found.end() : found.end() + 1]
    return ("." if before == "." else "") + found[0] + ("(" if after == "(" else "")


def _terms_in(files: Files, path: str, span: tuple[int, int]) -> frozenset[str]:
    try:
        data = files.read(path).removeprefix(BOM)[slice(*span)]
    except OSError:  # its findings were read from it, so it has only just gone
        return frozenset()
    rows = map(shortened, data.decode(errors="replace").split("\n"))
    return frozenset(_term(found) for row in rows for found in re.finditer(TERM, row))


def _shared(one: Sketch, other: Sketch) -> float:
    return len(one.terms & other.terms) / (min(len(one.terms), len(other.terms)) or 1)
