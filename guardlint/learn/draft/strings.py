"""Draft rules for a fix inside a string, or in a file whose language has no patterns."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from guardlint.learn.draft.changes import Change, differing
from guardlint.learn.draft.remedies import code_span
from guardlint.learn.values import Draft, Remedy
from guardlint.syntax import tree as t
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

_TOKEN = r"[^\W_]+|\s+|."
# More words than this are a rewording, and no mistake that will come back.
_MOST_WORDS = 2
_MOST_LINES = 5000


class _Swap(NamedTuple):
    """Words of a text that gave way to others, as a regular expression and as they stood."""

    expression: str
    old: str
    new: str


def string_drafts(change: Change) -> Iterator[Draft]:
    """Draft rules for a part of a string, such as `-latest`, in any string like it."""
    old, new = change.old, change.new
    is_line = old.kind == t.TEXT and old.parent is None
    if not (is_line or old.kind == new.kind == t.STRING):
        return
    if (swap := _swap(old.value, new.value)) is None:
        return
    advice = f"Leave out {code_span(swap.old)}."
    if swap.new.strip():
        advice = f"Replace {code_span(swap.old)}, for example with {code_span(swap.new)}."
    remedy, mark = Remedy("", advice), "" if swap.old[0].isalnum() else swap.old[0]
    if is_line:
        rule = {"text": swap.expression, "paths": [old.source.path.rpartition("/")[2]]}
        yield Draft(rule, remedy, ("rewritten",) if mark else ("guess",))
        return
    # In a sentence a word is only wording.
    traits, expressions = ["guess"] if " " in old.value else [], [swap.expression]
    # A name of several parts, such as `a-b-latest`, is not of a kind with `b-latest`.
    if mark and mark in old.value.partition(swap.old)[0]:
        expressions.insert(0, f"{_escaped(mark)}.*{swap.expression}")
    for number, expression in enumerate(expressions):
        keys = {"match": '"$TEXT"', "where": {"$TEXT": {"regex": expression}}}
        yield Draft(keys, remedy, (*traits, *["context"] * number))


def line_changes(before: Source, after: Source) -> Iterator[Change]:
    """Yield each line that was edited in a few words, as a change from one text to another."""
    for _, gone, came in differing(_lines(before), _lines(after), lambda line: line.value):
        for one, two in zip(gone, came, strict=True) if len(gone) == len(came) else ():
            if _swap(one.value, two.value):
                yield Change(((one, two),), (one,), (two,))


def _lines(source: Source) -> list[Node]:
    spans = map(source.line_span, range(1, min(len(source.line_starts), _MOST_LINES) + 1))
    return [Node(source, t.TEXT, *span, source.text(*span).strip()) for span in spans]


def _swap(old: str, new: str) -> _Swap | None:
    """Find the few words that a text lost. A changed version or amount loses none."""
    one, two = re.findall(_TOKEN, old), re.findall(_TOKEN, new)
    lost = [n for n, token in enumerate(one) if token.isalpha() and token not in two]
    kept = any(token.isalpha() and token in two for token in one)
    if not kept or not lost or lost[-1] - lost[0] > 2 * (_MOST_WORDS - 1):
        return None
    start, end = lost[0], lost[-1] + 1
    if start and one[start - 1].strip():
        start -= 1  # the mark before the word belongs to it, as in `-latest`
    text = "".join(one[start:end])
    before = "^" if start == 0 else r"\b" if text[0].isalnum() else ""
    after = "$" if end == len(one) else r"\b"
    return _Swap(before + _escaped(text) + after, text, _replacement(text, one, two))


def _escaped(text: str) -> str:
    return re.sub(r"[.^$*+?()\[\]{}|\\]", r"\\\g<0>", text)


def _replacement(lost: str, old: list[str], new: list[str]) -> str:
    """Return the last words that a text gained, after the mark that the lost ones had."""
    gained = [n for n, token in enumerate(new) if token.isalnum() and token not in old]
    if not gained:
        return ""
    first = next(n for n in gained if n >= gained[-1] - 2)
    mark = "" if lost[0].isalnum() else lost[0]
    return mark + "".join(new[first : gained[-1] + 1])
