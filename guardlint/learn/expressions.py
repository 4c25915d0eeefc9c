"""Draft rules for a fix inside one statement.

A draft's anchor is the node that its pattern starts from: the changed node, or one around it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product
from typing import Any

from guardlint.learn import roles
from guardlint.learn.changes import Change, holds, shape
from guardlint.learn.costs import is_logic, neighbour_cost, pattern_cost
from guardlint.learn.draft import Draft, by_example, code_span
from guardlint.learn.rewrite import Rewrite
from guardlint.learn.sketch import OWNERS, Sketch, Style
from guardlint.learn.variants import variants
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node

_STYLES = [
    Style(owner, *choices)
    for owner in OWNERS
    for choices in product((True, False), (False, True), (False, True), (False, True))
]
# No pattern starts with one of these.
_NO_ANCHORS = frozenset(
    {t.LABEL, t.TOKEN, t.TEXT, t.ARGUMENTS, t.PARAMETERS, t.PARAMETER, t.STATEMENT, t.LIST}
    | {t.SYMBOL, "flag", "phrase"}
)
# A promise that is awaited or returned is somebody's to handle.
_AS_GOOD = {"await": ("return",), "catch": ("await", "return")}
_COMPARISONS = frozenset({"==", "!=", "===", "!==", "is", "is not", "<", "<=", ">", ">="})
_MOST_ANCHORS = 3
_MOST_NEIGHBOURS = 6
_MOST_BYTES = 1500


def expression_drafts(change: Change, cost: float) -> Iterator[Draft]:
    """Draft the change itself, then with more and more of the code around it, at a rising cost."""
    used = 0
    for old, new in change.trail:
        if old.kind == t.BLOCK or used == _MOST_ANCHORS:
            return
        if old.kind in _NO_ANCHORS or old.role.startswith(t.KEYWORD) or _is_bare_name(old, change):
            continue
        if old is change.old and _needs_context(change):
            continue
        found = list(_at_anchor(change, old, new))
        by_reference = roles.is_callee(old)
        yield from (each._replace(cost=each.cost + cost + 0.25 * by_reference) for each in found)
        if found and not by_reference:
            # An option means something only to the call that it is given to.
            option = old.kind in roles.CONTAINERS
            cost += 0 if option else 0.3 if roles.is_keyed(old.parent or old) else 0.8
            used += 1


def _at_anchor(change: Change, old: Node, new: Node) -> Iterator[Draft]:
    seen: set[str] = set()
    for kept, style in product([change.old, *_neighbours(change, old)], _styles(change, old)):
        sketch = Sketch(old, style, change.gone, change.came, kept)
        if sketch.pattern in seen or len(sketch.pattern) > _MOST_BYTES:
            continue
        seen.add(sketch.pattern)
        if sketch.words or _is_operator_rule(change, old):
            draft = _draft(change, old, new, sketch)
            if kept is not change.old:
                cost = draft.cost + neighbour_cost(kept, sketch)
                draft = draft._replace(cost=cost, old=(*draft.old, kept))
            yield draft
            yield from variants(draft, change, new, sketch)


def _neighbours(change: Change, anchor: Node) -> list[Node]:
    """Return parts that the fix left alone, any of which may be why the change was needed."""
    if anchor is change.old and change.gone == (anchor,):
        return _unwrapped(change)
    # The decorators, attributes or entries beside an added one.
    if anchor is not change.old or change.gone or not change.came[0].role.startswith(t.OPTIONAL):
        return []
    return [node for node in anchor.children if node.role == change.came[0].role][:_MOST_NEIGHBOURS]


def _styles(change: Change, anchor: Node) -> list[Style]:
    styles = _STYLES
    if _adds_positional(change):
        # It is missing wherever the count is short, whatever its value would be.
        styles = [style for style in styles if not style.open]
    new = dict(change.trail)[anchor]
    if change.partial and roles.api_name(anchor) != roles.api_name(new):
        # The fix also chose another method, so the old one is a part of the mistake.
        styles = [style for style in styles if not style.any_method]
    if anchor is not change.old and _is_passed_through(change):
        anything = [style._replace(any_value=True) for style in styles if not style.names]
        return anything if change.old.kind == t.ARGUMENTS else [*anything, *styles]
    return styles


def _adds_positional(change: Change) -> bool:
    """Say whether the fix only added arguments without keywords, and no object of options."""
    if change.old.kind != t.ARGUMENTS or change.gone or change.came[0].role:
        return False
    return all(node.kind != t.OBJECT for node in change.came)


def _draft(change: Change, old: Node, new: Node, sketch: Sketch) -> Draft:
    rule, cost = {"match": sketch.pattern}, pattern_cost(change, old, sketch)
    shown = (*change.gone, change.old)
    if new.kind == t.BLOCK:
        return Draft(rule, cost, by_example(old, change.came), shown, change.came)
    loose, exact = Rewrite(sketch, new, loose=True).text, Rewrite(sketch, new)
    absence, more = _absence(change, new, sketch, loose)
    copied = not _is_local_wording(change)
    short = copied and len(exact.text) <= 100
    instruction = f"Write {code_span(exact.text)} instead." if short else by_example(old, [new])
    fix = _fix(exact) if copied else {}
    came = (*change.came, change.new)
    return Draft(rule, cost + more, instruction, shown, came, {"match": loose}, fix, absence)


def _absence(change: Change, new: Node, sketch: Sketch, fixed: str) -> tuple[dict[str, Any], float]:
    """Return the keys that keep a rule off the `fixed` pattern, and what they add to its cost."""
    if holds(new, sketch.anchor):
        others = _AS_GOOD.get("await" if new.kind == "await" else roles.api_name(new), ())
        also = [f"{word} {sketch.pattern}" for word in others]
        return {"not-inside": [fixed, *also] if also else fixed}, 0
    if change.wraps and (hole := sketch.hole_of(_alone(change.old))):
        # The hole would capture the wrapper too; and a constant needs no escaping or copying.
        keys: dict[str, Any] = {"not": re.sub(rf"\{hole}\b", "$_", fixed)}
        if _is_passed_through(change):
            keys["where"] = {hole: {"constant": False}}
        # A value with a distinctive name is the point, more than the place where it goes.
        named = roles.is_distinctive(roles.api_name(change.old))
        return keys, 1.2 if named else 0.5 * (change.old.kind != t.ARGUMENTS)
    if _adds_clause(change):
        return {"not-has": change.came[0].value.upper()}, 0
    return {"not": fixed}, 0


def _adds_clause(change: Change) -> bool:
    return not change.gone and [node.kind for node in change.came] == ["clause"]


def _is_local_wording(change: Change) -> bool:
    """Say whether the fix wrote a sentence or a clause of SQL, which must not be copied elsewhere."""
    parts = (part for node in change.came for part in node.walk())
    prose = any(part.kind in (t.STRING, t.TEXT) and " " in part.value for part in parts)
    return prose or _adds_clause(change)


def _fix(rewrite: Rewrite) -> dict[str, Any]:
    """Return the keys of the fix, unless it needs a name that only this file has."""
    imports = []
    for name in rewrite.introduced:
        where = roles.origin(name)
        if where == "import":
            imports.append(roles.import_of(name))
        elif where != "unknown" or (roles.is_local(name) and not roles.is_owner(name)):
            return {}
    if any(roles.is_relative(each) or not each.startswith(("import", "from")) for each in imports):
        return {}
    return {"fix": rewrite.text, **({"imports": list(dict.fromkeys(imports))} if imports else {})}


def _is_bare_name(node: Node, change: Change) -> bool:
    """Say whether a node says too little to be a pattern alone, as a local name or a literal does."""
    if node.kind == t.NAME:
        return change.wraps or roles.is_owner(node) or roles.is_local(node)
    if node is change.old and node.kind == t.MEMBER and _is_passed_through(change):
        return (
            not roles.is_distinctive(roles.api_name(node))
            and roles.origin(roles.head(node)) == "local"
        )
    return node.kind in t.LITERALS or (change.wraps and roles.is_callee(node))


def _needs_context(change: Change) -> bool:
    """Say whether the old code was wrong only for how it was used, so that alone it is no rule."""
    old, new = change.old, change.new
    # `if (job.timeout)` became `if (job.timeout !== undefined)`.
    compared = change.wraps and new.value in _COMPARISONS and old.kind not in roles.CALLS
    # `z.string().uuid()` became `z.uuid()`.
    return compared or (roles.is_owner(old) and old.kind == t.CALL and holds(old, new))


def _is_passed_through(change: Change) -> bool:
    """Say whether the fix gave a value to a function first, as to one that escapes it."""
    old, new = _alone(change.old), _alone(change.new)
    return change.wraps and new.kind in roles.CALLS and old.kind not in (t.ARGUMENTS, *t.LITERALS)


def _alone(node: Node) -> Node:
    """Return a list's only argument or a statement's expression, or else the node itself."""
    return (
        node.children[0]
        if node.kind in (t.ARGUMENTS, t.STATEMENT) and len(node.children) == 1
        else node
    )


def _is_operator_rule(change: Change, anchor: Node) -> bool:
    """Say whether a pattern with no word still names an operator or keyword that the fix replaced."""
    old, new = change.old, change.new
    replaced = anchor is old and change.gone == (old,) and old.value not in ("", new.value)
    if old.kind == t.HANDLER:
        return anchor is old
    plain = bool(old.children) and not roles.has_body(old)
    return replaced and plain and not (change.wraps or is_logic(old, new) or _unwrapped(change))


def _unwrapped(change: Change) -> list[Node]:
    """Return the call that the fix took out from under a keyword, such as `defer` or `await`."""
    calls = (part for part in change.old.children if part.kind == t.CALL)
    return [call for call in calls if shape(call) == shape(_alone(change.new))]
