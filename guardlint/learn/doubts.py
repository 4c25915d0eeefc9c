"""Tell a mistake that can come back from a choice of one place, such as an amount or a bound."""

from __future__ import annotations

import re

from guardlint.learn import roles
from guardlint.learn.changes import Change, holds
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node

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
    """Return how much a change looks like a choice of this one place. None: it is nothing else."""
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
    """A flag or a name that is given to an API can be wrong anywhere. An amount cannot."""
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
