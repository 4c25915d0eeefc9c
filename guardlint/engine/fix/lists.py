"""Add items to a list in the code, or take some out, with the separators that the list has."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from guardlint.engine.fix import data
from guardlint.engine.fix.placing import (
    COMMA_LISTS,
    Change,
    Inexpressible,
    code_of,
    deletion,
    indentation,
    keep_comments,
    starts_line,
)
from guardlint.engine.fix.skeleton import parts
from guardlint.engine.fix.template import Filled
from guardlint.patterns.pattern import ELLIPSIS, Pattern
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node, Reading


class Step(NamedTuple):
    """The items of the pattern and of the template that stand for each other, by their places."""

    old: range
    new: range


@cache
def steps(old: tuple[Pattern, ...], new: tuple[Pattern, ...], by_key: bool) -> list[Step]:
    """Return how one list becomes the other, in the order of the new one."""
    if by_key:
        return list(_by_key(old, new))
    found: list[Step] = []
    for _, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if b - a == d - c:
            found += [Step(range(a + n, a + n + 1), range(c + n, c + n + 1)) for n in range(b - a)]
        else:
            found.append(Step(range(a, b), range(c, d)))
    return found


def _by_key(old: tuple[Pattern, ...], new: tuple[Pattern, ...]) -> Iterator[Step]:
    """Entries with one key belong together. Those that are left over are renamed, in order."""
    free = dict(enumerate(old))
    pairs: dict[int, int] = {}
    for same_key in (True, False):
        for place, entry in enumerate(new):
            fitting = (
                at
                for at, other in free.items()
                if (other.kind == ELLIPSIS) == (entry.kind == ELLIPSIS)
                and (not same_key or other.children[:1] == entry.children[:1])
            )
            if place not in pairs and (at := next(fitting, None)) is not None:
                pairs[place] = at
                del free[at]
    added: list[int] = []
    for place in range(len(new) + 1):
        if place < len(new) and place not in pairs:
            added.append(place)
            continue
        if added:
            yield Step(range(0), range(added[0], place))
            added = []
        if place < len(new):
            yield Step(range(pairs[place], pairs[place] + 1), range(place, place + 1))
    yield from (Step(range(at, at + 1), range(0)) for at in free)


def only_adds_or_drops(old: Sequence[Pattern], new: Sequence[Pattern]) -> bool:
    """Say whether one list is the other with items added, or with one item dropped."""
    if any(part.kind == ELLIPSIS and part not in old for part in new):
        return False
    kept = (step for step in steps(tuple(old), tuple(new), False) if step.old)
    if all([old[n] for n in step.old] == [new[n] for n in step.new] for step in kept):
        return sum(p.kind == ELLIPSIS for p in old) == sum(p.kind == ELLIPSIS for p in new)
    rests = ([*old[:at], *old[at + 1 :]] for at, part in enumerate(old) if part.kind != ELLIPSIS)
    return any(_one_ellipsis(rest) == _one_ellipsis(new) for rest in rests)


def _one_ellipsis(patterns: Sequence[Pattern]) -> list[Pattern]:
    return [
        p for i, p in enumerate(patterns) if not (i and p.kind == ELLIPSIS and p == patterns[i - 1])
    ]


def insertion(
    filled: Filled, nodes: Sequence[Node], code: Node, after: Node | None
) -> list[Change]:
    """Put nodes of the template into a list, after one of its items or else at its start."""
    trees, items = filled.trees(nodes), parts(code)
    if filled.language.editing.has_styles:
        return _entries(trees, code, after)
    text = filled.text(nodes[0].start, nodes[-1].end, after or code)
    if not trees:
        return []
    if not items or (after and code.kind in COMMA_LISTS and after.text.endswith("...")):
        raise Inexpressible  # nothing may follow Go's spread
    if (
        code.kind == t.ARGUMENTS
        and (code.start, code.end) == (items[0].start, items[0].end)
        and code.text[0] == "("
    ):
        # A generator that shares the call's parentheses.
        both = [*items, *trees] if after else [*trees, *items]
        text = f"({code_of(code)}, {text})" if after else f"({text}, {code_of(code)})"
        return [
            Change(code.start, code.end, text, code.parent, [Reading(code, code.kind, "", both)])
        ]
    separator = ", " if code.kind in COMMA_LISTS else " "
    in_lines = code.kind == t.BLOCK or is_in_lines(after or items[0], code)
    if in_lines:
        separator = "\n" + indentation(code.source, (after or items[0]).start)
    if after is None:
        return [Change(items[0].start, items[0].start, text + separator, code, trees)]
    at = _past_comment(after) if in_lines else after.end
    return [Change(at, at, separator + text, code, trees)]


def is_in_lines(item: Node, code: Node) -> bool:
    """Say whether line ends, and not commas, keep an entry of data apart from the others."""
    source, language = code.source, code.source.language
    if language is None or not language.is_data:
        return False
    if language.editing.has_styles:
        return data.is_block(code)
    has_comma = re.compile(rb"[ \t]*,").match(source.data, item.end)
    return code.kind == t.OBJECT and starts_line(source, item.start) and not has_comma


def _entries(trees: list[Node], code: Node, after: Node | None) -> list[Change]:
    """An entry whose key the mapping has already is merged into the one that is there."""
    merged: list[Change] = []
    present = {e.children[0].value: e.children[1] for e in parts(code) if e.kind == t.PAIR}
    for tree in [tree for tree in trees if tree.kind == t.PAIR]:
        there, value = present.get(tree.children[0].value), tree.children[-1]
        if there and there.kind == value.kind == t.OBJECT and not there.is_copy:
            merged += _entries(list(value.children), there, next(reversed(parts(there)), None))
            trees = [other for other in trees if other is not tree]
    return [*merged, *_new_entries(trees, code, after)] if trees else merged


def _new_entries(trees: list[Node], code: Node, after: Node | None) -> list[Change]:
    source, items = code.source, parts(code)
    beside = after or next(iter(items), None)
    if data.is_block(code):
        margin, dash = data.margin(code), "" if code.kind == t.OBJECT else "- "
        texts = [data.indented(data.written(each, code, code), " " * len(dash)) for each in trees]
        separator = f"\n{margin}{dash}"
    else:
        texts = [data.written(tree, beside or code, code) for tree in trees]
        on_own_line = beside is not None and starts_line(source, beside.start)
        separator = f",\n{indentation(source, beside.start)}" if beside and on_own_line else ", "
    text = separator.join(texts)
    if after is None:
        at = beside.start if beside else code.start + 1
        return [Change(at, at, text + separator if beside else text, code, trees)]
    at = _past_comment(after) if "\n" in separator else after.end
    if at == after.end or data.is_block(code):
        return [Change(at, at, separator + text, code, trees)]
    # The comma goes before the comment, and the new entry after it.
    if source.data[after.end : at].lstrip().startswith(b","):
        return [Change(at, at, f"{separator[1:]}{text},", code, trees)]
    return [
        Change(after.end, after.end, ",", code),
        Change(at, at, separator[1:] + text, code, trees),
    ]


def _past_comment(item: Node) -> int:
    """Return where an item's line ends, if nothing but a comment follows it there."""
    source = item.source
    gap = re.compile(rb"[ \t]*,?[ \t]*").match(source.data, item.end)
    at = gap.end() if gap else item.end
    return source.line_span(source.line(at))[1] if source.comments_in(at, at + 1) else item.end


def removals(items: Sequence[Node], code: Node) -> list[Change]:
    """Take items out of a list, each with the separator after it, or at the end with that before."""
    if any(item.is_copy for item in items):
        raise Inexpressible
    for item in items:
        keep_comments(item.source, item.start, item.end)
    if code.kind == t.BLOCK:
        return [deletion(code.source, item.start, item.end, code) for item in items]
    siblings = parts(code)
    places = {bisect_right(siblings, item.start, key=attrgetter("start")) - 1 for item in items}
    # Neighbours go together.
    runs = groupby(enumerate(sorted(places)), lambda each: each[1] - each[0])
    bounds = ([place for _, place in run] for _, run in runs)
    return [_removal(siblings, run[0], run[-1], code) for run in bounds]


def _removal(items: Sequence[Node], first: int, last: int, code: Node) -> Change:
    source, start, end = code.source, items[first].start, items[last].end
    is_block = is_in_lines(items[first], code)
    dash = source.data.rfind(b"-", 0, start) if is_block and code.kind != t.OBJECT else start
    comma = re.compile(rb"[ \t]*,").match(source.data, end)
    change = deletion(source, dash, comma.end() if comma else end, code)
    takes_lines = change.start < dash or (dash == 0 and change.end > end + 1)
    if not (takes_lines and (comma or is_block)):
        if last + 1 < len(items):
            change = Change(start, items[last + 1].start, "", code)
        elif first:
            change = Change(items[first - 1].end, end, "", code)
    # A comment at the end of the last line would come to stand beside another entry.
    keep_comments(source, change.start, _past_comment(items[last]) if is_block else end)
    keep_comments(source, end, change.end)
    return change
