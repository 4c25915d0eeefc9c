"""Rules for a fix inside a string, or in a file whose language has no patterns."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from guardlint.learn import roles
from guardlint.learn.changes import Change
from guardlint.learn.draft import Draft, code_span
from guardlint.learn.sketch import Sketch, Style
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
    """Draft rules for a part of a string, such as `-latest`, in any string like it."""
    old, new = change.old, change.new
    if old.kind != t.STRING or new.kind != t.STRING or not (swap := _swap(old.value, new.value)):
        return
    where = {"where": {"$TEXT": {"regex": swap.expression}}}
    # In a sentence a word is only wording, but a mark such as `%v` means something to the call.
    prose, marked = " " in old.value, not swap.old[0].isalnum()
    # A name of several parts, such as `claude-3-opus-latest`, is not of a kind with `ubuntu-latest`.
    mark = swap.old[0]
    parted = marked and not prose and mark in "-_" and mark in old.value.partition(swap.old)[0]
    rules: list[tuple[float, dict[str, Any]]] = [
        (1.6 * prose + parted, {"match": '"$TEXT"', **where})
    ]
    if parted:
        alike = {"$TEXT": {"regex": f"{mark}.*{swap.expression}"}}
        rules.append((0, {"match": '"$TEXT"', "where": alike}))
    if swap.opening and not prose:
        narrow = {"$TEXT": {"regex": f"^{swap.opening}.*{swap.expression}"}}
        rules.append((0.4, {"match": '"$TEXT"', "where": narrow}))
    for call in [node for node, _ in change.trail[1:4] if node.kind in roles.CALLS][:1]:
        pattern = Sketch(call, Style(), [old]).pattern.replace(old.text, '"$TEXT"')
        rules.append((0.5 + parted if marked or not prose else 1.6, {"match": pattern, **where}))
    for cost, rule in rules:
        yield Draft(rule, cost, _instruction(swap), (old,), (new,))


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
        cost = 1.6 if swap.old[0].isalnum() else 0.6
        yield Draft({"text": swap.expression}, cost, _instruction(swap), change.gone, change.came)


def _line(source: Source, number: int) -> Node:
    span = source.line_span(number)
    return Node(source, t.TEXT, *span, source.text(*span).strip())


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
    before = "^" if start == 0 else r"\b" * text[0].isalnum()
    after = "$" if end == len(one) else r"\b"
    escaped = re.sub(r"[.^$*+?()\[\]{}|\\]", r"\\\g<0>", text)
    opening = one[0] if start and one[0].isalnum() else ""
    return _Swap(before + escaped + after, text, _replacement(text, one, two), opening)


def _replacement(lost: str, old: list[str], new: list[str]) -> str:
    """Return the last words that a text gained, after the mark that the lost ones had."""
    gained = [n for n, token in enumerate(new) if token.isalnum() and token not in old]
    if not gained:
        return ""
    first = next(n for n in gained if n >= gained[-1] - 2)
    mark = "" if lost[0].isalnum() else lost[0]
    return mark + "".join(new[first : gained[-1] + 1])


def _instruction(swap: _Swap) -> str:
    if not swap.new.strip():
        return f"Leave out {code_span(swap.old)}."
    return f"Replace {code_span(swap.old)}, for example with {code_span(swap.new)}."
