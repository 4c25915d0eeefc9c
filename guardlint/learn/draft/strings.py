"""Draft rules for a fix inside a string, or in a file whose language has no patterns."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint.learn.draft.changes import Change, differing
from guardlint.learn.draft.shapes import code_span
from guardlint.learn.values import Draft, Remedy
from guardlint.syntax import tree as t
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

_TOKEN = r"[^\W_]+|\s+|."
# More words than this are a rewording, and no mistake that will come back.
_MOST_WORDS = 2
_MOST_LINES = 5000


def string_drafts(change: Change) -> Iterator[Draft]:
    """Draft rules for a part of a string, such as `-latest`, in any string like it."""
    old, new = change.old, change.new
    is_line = old.kind == t.TEXT and old.parent is None
    if not (
        (is_line or old.kind == new.kind == t.STRING) and (lost := _lost(old.value, new.value))
    ):
        return
    expression, text = lost
    mark = "" if text[0].isalnum() else text[0]
    remedy = Remedy(advice=_advice(text, mark, old.value, new.value))
    if is_line:
        rule = {"text": expression, "paths": [old.source.path.rpartition("/")[2]]}
        yield Draft(rule, remedy, ("rewritten",) if mark else ("guess",))
        return
    # A name of several parts, such as `a-b-latest`, is not of a kind with `b-latest`.
    starts = [f"{_escaped(mark)}.*", ""] if mark and mark in old.value.partition(text)[0] else [""]
    for number, start in enumerate(starts):
        keys = {"match": '"$TEXT"', "where": {"$TEXT": {"regex": start + expression}}}
        # In a sentence a word is only wording.
        yield Draft(keys, remedy, ("guess",) * (" " in old.value) + ("context",) * number)


def line_changes(before: Source, after: Source) -> Iterator[Change]:
    """Yield each line that was edited in a few words, as a change from one text to another."""
    for _, gone, came in differing(_lines(before), _lines(after), lambda line: line.value):
        for one, two in zip(gone, came, strict=True) if len(gone) == len(came) else ():
            if _lost(one.value, two.value):
                yield Change(((one, two),), (one,), (two,))


def _lines(source: Source) -> list[Node]:
    spans = map(source.line_span, range(1, min(len(source.line_starts), _MOST_LINES) + 1))
    return [Node(source, t.TEXT, *span, source.text(*span).strip()) for span in spans]


def _lost(old: str, new: str) -> tuple[str, str] | None:
    """Return the few words that a text lost, after a regular expression for them."""
    one, two = re.findall(_TOKEN, old), re.findall(_TOKEN, new)
    lost = [n for n, token in enumerate(one) if token.isalpha() and token not in two]
    kept = any(token.isalpha() and token in two for token in one)
    if not kept or not lost or lost[-1] - lost[0] > 2 * (_MOST_WORDS - 1):
        return None
    # The mark before the word belongs to it, as in `-latest`.
    start, end = lost[0] - bool(lost[0] and one[lost[0] - 1].strip()), lost[-1] + 1
    text = "".join(one[start:end])
    before = "^" if start == 0 else r"\b" if text[0].isalnum() else ""
    return before + _escaped(text) + ("$" if end == len(one) else r"\b"), text


def _advice(lost: str, mark: str, old: str, new: str) -> str:
    """Name the last words that a text gained, after the mark that the lost ones had."""
    one, two = re.findall(_TOKEN, old), re.findall(_TOKEN, new)
    if not (gained := [n for n, token in enumerate(two) if token.isalnum() and token not in one]):
        return f"Leave out {code_span(lost)}."
    words = two[next(n for n in gained if n >= gained[-1] - 2) : gained[-1] + 1]
    return f"Replace {code_span(lost)}, for example with {code_span(mark + ''.join(words))}."


def _escaped(text: str) -> str:
    return re.sub(r"[.^$*+?()\[\]{}|\\]", r"\\\g<0>", text)
