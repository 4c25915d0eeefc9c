"""Rules for a fix inside a string, or in a file whose language has no patterns."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from guardlint.learn.changes import Change
from guardlint.learn.draft import Draft, code_span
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
    # The first word of the text, where that is not among them.
    opening: str


def string_drafts(change: Change) -> Iterator[Draft]:
    """A part of a string, such as `-latest`, is a mistake in any string like it."""
    old, new = change.old, change.new
    if old.kind != t.STRING or new.kind != t.STRING or not (swap := _swap(old.value, new.value)):
        return
    instruction = _instruction(swap)
    expressions = [(swap.expression, 1.2 if " " in old.value else 0.0)]
    if swap.opening:
        expressions.append((f"^{swap.opening}.*{swap.expression}", expressions[0][1] + 0.4))
    for expression, cost in expressions:
        rule = {"match": '"$TEXT"', "where": {"$TEXT": {"regex": expression}}}
        yield Draft(rule, cost, instruction, (old,), (new,))


def line_changes(before: Source, after: Source) -> Iterator[Change]:
    """Yield each line that was edited in a few words, as a change from one text to another."""
    old, new = before.data.splitlines()[:_MOST_LINES], after.data.splitlines()[:_MOST_LINES]
    for tag, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
        if tag == "replace" and end - start == last - first:
            for offset in range(1, end - start + 1):
                one, two = _line(before, start + offset), _line(after, first + offset)
                if _swap(one.value, two.value):
                    yield Change(((one, two),), (one,), (two,))


def text_drafts(change: Change) -> Iterator[Draft]:
    if swap := _swap(change.old.value, change.new.value):
        cost = 0.6 if re.match(r"\\?\W", swap.old) else 1.6
        yield Draft({"text": swap.expression}, cost, _instruction(swap), change.gone, change.came)


def _line(source: Source, number: int) -> Node:
    span = source.line_span(number)
    return Node(source, t.TEXT, *span, source.text(*span).strip())


def _swap(old: str, new: str) -> _Swap | None:
    one, two = re.findall(_TOKEN, old), re.findall(_TOKEN, new)
    start = _shared(one, two)
    shared = _shared(one[start:][::-1], two[start:][::-1])
    end = len(one) - shared
    words = [token for token in one[start:end] if token.isalnum()]
    rest = [token for token in one[:start] + one[end:] if token.isalnum()]
    # A version or an amount that moved on was not wrong as such.
    if not rest or not 0 < len(words) <= _MOST_WORDS or re.search(r"\d", "".join(words)):
        return None
    if start and one[start].isalnum() and one[start - 1].strip():
        start -= 1
    text = "".join(one[start:end])
    expression = re.sub(r"[.^$*+?()\[\]{}|\\]", r"\\\g<0>", text)
    before = r"\b" * text[0].isalnum()
    after = "$" if end == len(one) and " " not in old else r"\b" * text[-1].isalnum()
    opening = one[0] if start and one[0].isalnum() else ""
    return _Swap(
        before + expression + after, text, "".join(two[start : len(two) - shared]), opening
    )


def _shared(one: list[str], two: list[str]) -> int:
    """Return how many tokens two texts start with alike."""
    unlike = (n for n, (a, b) in enumerate(zip(one, two, strict=False)) if a != b)
    return next(unlike, min(len(one), len(two)))


def _instruction(swap: _Swap) -> str:
    if not swap.new.strip():
        return f"Leave out {code_span(swap.old)}."
    return f"Replace {code_span(swap.old)}, for example with {code_span(swap.new)}."
