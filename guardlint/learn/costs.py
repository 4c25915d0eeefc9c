"""Judge how unlikely a change is to be a mistake that comes back, and a pattern to be its rule."""

from __future__ import annotations

import re

from guardlint.learn import roles
from guardlint.learn.changes import Change, holds
from guardlint.learn.sketch import Sketch
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node

# A pattern with more words than this describes one place.
_PLAIN_WORDS = 4
# Attributes that name, label or style an element, whatever it does.
_NOT_MODES = frozenset({"className", "class", "id", "key", "name", "title", "alt", "href", "src"})
_ARITHMETIC = {"+", "-", "*", "/", "%"}
# Within a row, one operator in place of another is other logic, and neither is wrong as such.
_LOGIC = (
    {"<", "<=", ">", ">=", "==", "!="},
    {"<", "<=", ">", ">=", "===", "!=="},
    _ARITHMETIC,
    {"&&", "||"},
    {"and", "or"},
    {"is", "is not"},
    {"in", "not in"},
)


def doubt(change: Change) -> float | None:
    """Return how much a change looks like a choice of this one place; None if it surely is one."""
    old, new = change.old, change.new
    if change.gone != (old,):
        return 0
    if change.wraps or holds(old, new):
        around = new if change.wraps else old
        if around.value in _ARITHMETIC and any(part.kind == t.NUMBER for part in around.children):
            return None
        return {t.UNARY: 1.5, t.BINARY: 0.7}.get(around.kind, 1.5 * _is_compound(old))
    if old.kind == t.NAME and roles.is_local(old) and not roles.is_owner(old):
        return None if new.kind == t.NAME and roles.origin(new) == "local" else 0.8
    if old.kind == t.LABEL and old.role == t.NAME_ROLE:
        return None
    if old.kind in t.LITERALS:
        return _literal_doubt(old, new)
    if _is_compound(old):
        return 1.5
    return 1.5 * is_logic(old, new) + 0.4 * (old.kind == t.BINARY != new.kind)


def _literal_doubt(old: Node, new: Node) -> float | None:
    """Judge a changed literal. A flag or a name for an API can be wrong anywhere; an amount cannot."""
    parent = roles.outer(old)
    given = parent and (roles.is_keyed(parent) or parent.kind in (t.ARGUMENTS, t.BINARY))
    if new.kind in t.LITERALS and (old.kind == t.NUMBER or not given or _is_amount(old, new)):
        return None
    flag = old.kind == t.CONSTANT or old.value in ("true", "false")
    return 0.3 if flag else 2 if " " in old.value else 0.8


def _is_amount(old: Node, new: Node) -> bool:
    return re.sub(r"\d+", "0", old.value) == re.sub(r"\d+", "0", new.value)


def is_logic(old: Node, new: Node) -> bool:
    swapped = old.kind == new.kind == t.BINARY and old.value != new.value
    return swapped and any({old.value, new.value} <= row for row in _LOGIC)


def _is_compound(node: Node) -> bool:
    return node.kind != t.FUNCTION and any(child.kind == t.BLOCK for child in node.children)


def pattern_cost(change: Change, anchor: Node, sketch: Sketch) -> float:
    """Return how unlikely a person would be to write this pattern for the change."""
    style = sketch.style
    cost = sketch.cost + 0.25 * max(0, len(sketch.words) - _PLAIN_WORDS)
    cost += 0.1 * style.open if _shifts_arguments(change) else 0.3 * (not style.open)
    if style.any_method:
        # In `expect(x).toBe(y)` it is the first call that names the API.
        subject = [call for call in roles.calls(anchor)[1:2] if roles.is_owner(call)]
        fluent = change.wraps and any(call.children[-1].children for call in subject)
        if fluent or anchor.kind in (t.FUNCTION, t.CLASS) or _adds_optional_chain(change):
            cost -= 0.15
        else:
            cost += 0.3 if _spares_method(change) else 0.6
    if not sketch.words:
        cost += 1.6 if anchor.kind == t.BINARY and depends_on_operands(anchor, change.new) else 0.4
    # That a member may be missing is a fact about its owner.
    if _adds_optional_chain(change) and style.owner == "hole":
        cost += 1.2
    return cost + 0.6 * (anchor.kind in roles.CONTAINERS)


def neighbour_cost(kept: Node, sketch: Sketch) -> float:
    """Return the cost of naming a part that the fix left alone.

    It is below zero for an attribute that sets what an HTML element does, as `target="_blank"` does:
    an element has many uses, and the added attribute is more likely for that one than for all.
    """
    if kept.kind != "jsx_attribute" or not roles.is_keyed(kept):
        return 0.1
    key, value = kept.children
    is_mode = key.value not in _NOT_MODES and re.fullmatch(r"[a-z_]+", value.value)
    is_html = re.match(r"<[a-z]+\s", sketch.anchor.text)
    spelt = value.kind == t.STRING and value.text in sketch.pattern
    return -1.2 if is_mode and is_html and spelt else 0.1


def _spares_method(change: Change) -> bool:
    """Say whether the mistake is in a call's module or argument, whichever method that is."""
    replaced = change.gone == (change.old,) and change.old.kind not in roles.CALLS
    given = any(old.kind == t.ARGUMENTS for old, _ in change.trail[1:3]) and bool(change.gone)
    return given or (replaced and roles.is_owner(change.old))


def _adds_optional_chain(change: Change) -> bool:
    return [node.role for node in change.came] == ["?chain"]


def _shifts_arguments(change: Change) -> bool:
    """Say whether the fix added, moved or took out an argument that is known by its position."""
    if change.gone == (change.old,):
        return change.old.kind in roles.CALLS and change.new.kind != t.BLOCK and not change.wraps
    lists = [node.parent for node in (*change.gone, *change.came) if not node.role]
    return any(each and each.kind == t.ARGUMENTS for each in lists)


def depends_on_operands(old: Node, new: Node) -> bool:
    """Say whether an operator is wrong only for some operands: `==` beside `equals`, not `===`."""
    return old.kind != new.kind or old.value in roles.FALLBACKS
