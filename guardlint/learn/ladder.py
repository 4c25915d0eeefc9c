"""Build the ladder of rules for one change, from the code as it stood to the bare API."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from guardlint.learn import roles
from guardlint.learn.changes import Change, holds, shape, vocabulary
from guardlint.learn.doubts import doubt, is_logic
from guardlint.learn.draft import Draft, by_example, code_span
from guardlint.learn.sketch import FALLBACKS, OWNERS, Sketch, Style
from guardlint.learn.statements import (
    handler_drafts,
    result_drafts,
    statement_drafts,
    wrapper_drafts,
)
from guardlint.learn.trial import listed
from guardlint.learn.wording import string_drafts
from guardlint.syntax import tree as t
from guardlint.syntax.meaning import spellings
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
_CONTAINERS = (t.OBJECT, t.TEMPLATE, "dictionary", "elements", "array")
# A promise that is awaited or returned is somebody's to handle.
_AS_GOOD = {"await": ("return",), "catch": ("await", "return")}
_MOST_ANCHORS = 3
_MOST_BYTES = 1500
_PLAIN_WORDS = 4


def drafts(change: Change) -> Iterator[Draft]:
    """Yield every rule worth trying for a change; none for a changed number or local name."""
    yield from handler_drafts(change)
    if kept := [*result_drafts(change)]:
        yield from kept
    elif change.old.kind == t.BLOCK:
        yield from statement_drafts(change)
    elif change.wraps and change.old.statement() is change.old and _has_body(change.new):
        yield from wrapper_drafts(change)
    else:
        yield from string_drafts(change)
        yield from _destructured(change)
        yield from _unasserted(change)
        if (cost := doubt(change)) is not None:
            yield from _anchored(change, cost + 0.3 * change.partial)
    for cost, vanished in _vanished(change):
        yield from _anchored(vanished, cost)


def _destructured(change: Change) -> Iterator[Draft]:
    """`const { a } = b` reads the member `a`, and a rule says so in the usual spelling."""
    for old, new in change.trail[:2]:
        members = [each for each in spellings(old) if each.kind == t.MEMBER and old.children]
        if members and change.gone and roles.is_distinctive(name := roles.api_name(members[0])):
            rule = {"match": f"$OBJECT.{name}"}
            yield Draft(rule, -0.1, by_example(old, [new]), (old,), (new,))


def _unasserted(change: Change) -> Iterator[Draft]:
    """Where a fix gave up `!!` or a cast and no name, that was the mistake."""
    old, new = change.old, change.new
    lost = vocabulary([old]) - vocabulary([new])
    for cast in (part for part in old.walk() if part.kind == t.WRAPPER and part.value in lost):
        if lost <= vocabulary([cast]) - vocabulary([cast.bare()]):
            pattern = "$VALUE" + cast.source.text(cast.children[0].end, cast.end)
            yield Draft({"match": pattern}, -0.1, by_example(old, [new]), (old,), (new,))


def _has_body(node: Node) -> bool:
    return any(part.kind == t.BLOCK for part in node.walk())


def _anchored(change: Change, cost: float) -> Iterator[Draft]:
    """Write the change itself, then with more and more of the code around it."""
    used = 0
    for old, new in change.trail:
        if old.kind == t.BLOCK or used == _MOST_ANCHORS:
            return

        if old.kind in _NO_ANCHORS or old.role.startswith(t.KEYWORD) or _is_bare_name(old, change):
            continue
        rungs = list(_rungs(change, old, new))
        by_reference = roles.is_callee(old)
        yield from (each._replace(cost=each.cost + cost + 0.25 * by_reference) for each in rungs)
        if rungs and not by_reference:
            # An option means something only to the call that it is given to.
            option = old.kind in (t.PAIR, *_CONTAINERS)
            cost += 0 if option else 0.3 if roles.is_keyed(old.parent or old) else 0.8
            used += 1


def _is_bare_name(node: Node, change: Change) -> bool:
    """A name or literal alone is a rule only where it is a library's, and the fix gave it up."""
    if node.kind == t.NAME:
        return change.wraps or roles.is_owner(node) or roles.is_local(node)
    if node is change.old and node.kind == t.MEMBER and _is_passed_through(change):
        return (
            not roles.is_distinctive(roles.api_name(node))
            and roles.origin(roles.head(node)) == "local"
        )
    return node.kind in t.LITERALS or (change.wraps and roles.is_callee(node))


def _rungs(change: Change, old: Node, new: Node) -> Iterator[Draft]:
    seen: set[str] = set()
    # A decorator, an attribute or an entry is missed where some other one is.
    role = change.came[0].role if change.came and not change.gone else ""
    optional = role.startswith(t.OPTIONAL) and old is change.old
    beside = [node for node in old.children if optional and node.role == role]
    # An added positional argument is missing where the count is short, whatever its value would be.
    counted = change.old.kind == t.ARGUMENTS and not change.gone and not role
    counted = counted and all(node.kind != t.OBJECT for node in change.came)
    styles = [style for style in _STYLES if not (counted and style.open)]
    if old is not change.old and _is_passed_through(change):
        anything = [style._replace(any_value=True) for style in styles if not style.names]
        styles = anything if change.old.kind == t.ARGUMENTS else [*anything, *styles]
    for place, style in product([change.old, *beside[:3]], styles):
        sketch = Sketch(old, style, change.gone, change.came, place)
        if sketch.pattern in seen or len(sketch.pattern) > _MOST_BYTES:
            continue
        seen.add(sketch.pattern)
        if sketch.words or _is_operator_rule(change, old):
            draft = _draft(change, old, new, sketch)
            if place is not change.old:
                draft = draft._replace(cost=draft.cost + 0.1, old=(*draft.old, place))
            yield draft
            yield from _variants(draft, old, sketch)
            if not sketch.words and old.kind == t.BINARY:
                yield from _of_literals(draft, old, new, sketch)


def _is_passed_through(change: Change) -> bool:
    """Say whether the fix gave a value to a function first, as to one that escapes it."""
    old, new = _alone(change.old), _alone(change.new)
    return change.wraps and new.kind in roles.CALLS and old.kind not in (t.ARGUMENTS, *t.LITERALS)


def _alone(node: Node) -> Node:
    return node.children[0] if node.kind == t.ARGUMENTS and len(node.children) == 1 else node


def _is_operator_rule(change: Change, anchor: Node) -> bool:
    """A pattern with no word can still name an operator or keyword that the fix replaced."""
    old, new = change.old, change.new
    replaced = anchor is old and change.gone == (old,) and old.value not in ("", new.value)
    if old.kind == t.HANDLER:
        return anchor is old
    plain = bool(old.children) and not _has_body(old)
    return replaced and plain and not (change.wraps or is_logic(old, new))


def _draft(change: Change, old: Node, new: Node, sketch: Sketch) -> Draft:
    rule, cost = {"match": sketch.pattern}, _cost(change, old, sketch)
    shown = (*change.gone, change.old)
    if new.kind == t.BLOCK:
        return Draft(rule, cost, by_example(old, change.came), shown, change.came)
    loose, exact = sketch.fixed(new, loose=True), sketch.fixed(new)
    absence: dict[str, Any] = {"not": loose}
    if holds(new, old):
        others = _AS_GOOD.get("await" if new.kind == "await" else roles.api_name(new), ())
        also = [f"{word} {sketch.pattern}" for word in others]
        absence = {"not-inside": [loose, *also] if also else loose}
    elif change.wraps and (hole := sketch.hole_of(_alone(change.old))):
        # The hole would capture the wrapper too; and a constant needs no escaping or copying.
        absence = {"not": re.sub(rf"\{hole}\b", "$_", loose)}
        if _is_passed_through(change):
            absence["where"] = {hole: {"constant": False}}
        # A value with a telling name is the point, more than the place where it goes.
        telling = roles.is_distinctive(roles.api_name(change.old))
        cost += 1.2 if telling else 0.5 * (change.old.kind != t.ARGUMENTS)
    elif [node.kind for node in change.came] == ["clause"] and not change.gone:
        absence, exact = {"not-has": change.came[0].value.upper()}, ""
    # A sentence or a query belongs to its one place, so a fix must not copy it to the others.
    parts = (part for node in change.came for part in node.walk())
    worded = not exact or any(p.kind in (t.STRING, t.TEXT) and " " in p.value for p in parts)
    came, fix = (*change.came, change.new), {} if worded else _fix(exact, sketch)
    general = len(exact) <= 100 and not worded
    instruction = f"Write {code_span(exact)} instead." if general else by_example(old, [new])
    return Draft(rule, cost, instruction, shown, came, {"match": loose}, fix, absence)


def _cost(change: Change, anchor: Node, sketch: Sketch) -> float:
    style = sketch.style
    cost = sketch.cost + 0.25 * max(0, len(sketch.words) - _PLAIN_WORDS)
    cost += 0.1 * style.open if _shifts_arguments(change) else 0.3 * (not style.open)
    if style.any_method:
        # In `expect(x).toBe(y)` it is the first call that names the API.
        subject = [call for call in roles.calls(anchor)[1:2] if roles.is_owner(call)]
        fluent = change.wraps and any(call.children[-1].children for call in subject)
        if fluent or anchor.kind == t.FUNCTION:
            cost -= 0.15
        else:
            cost += 0.25 if _spares_method(change) else 0.6
    if not sketch.words:
        cost += 1.6 if anchor.kind == t.BINARY and _depends_on_operands(anchor, change.new) else 0.4
    # That a member may be missing is a fact about its owner.
    if [node.role for node in change.came] == ["?chain"] and style.owner == "hole":
        cost += 1.2
    return cost + 0.6 * (anchor.kind in (t.PAIR, *_CONTAINERS))


def _spares_method(change: Change) -> bool:
    """Say whether the mistake is in a call's module or argument, whichever method that is."""
    replaced = change.gone == (change.old,) and change.old.kind not in roles.CALLS
    given = any(old.kind == t.ARGUMENTS for old, _ in change.trail[1:3]) and bool(change.gone)
    return given or (replaced and roles.is_owner(change.old))


def _shifts_arguments(change: Change) -> bool:
    """Say whether the fix added, moved or took out an argument that is known by its position."""
    if change.gone == (change.old,):
        return change.old.kind in roles.CALLS and change.new.kind != t.BLOCK and not change.wraps
    lists = [node.parent for node in (*change.gone, *change.came) if not node.role]
    return any(each and each.kind == t.ARGUMENTS for each in lists)


def _fix(template: str, sketch: Sketch) -> dict[str, Any]:
    """Return the fix, unless it needs a name that only this file has."""
    imports = []
    for name in sketch.introduced:
        where = roles.origin(name)
        if where == "import":
            imports.append(roles.import_of(name))
        elif where != "unknown" or (roles.is_local(name) and not roles.is_owner(name)):
            return {}
    if any(roles.is_relative(each) or not each.startswith(("import", "from")) for each in imports):
        return {}
    return {"fix": template, **({"imports": list(dict.fromkeys(imports))} if imports else {})}


def _of_literals(draft: Draft, old: Node, new: Node, sketch: Sketch) -> Iterator[Draft]:
    """`role == "admin"` and `retries || 3` were wrong with any literal like that one."""
    for operand in old.children if _depends_on_operands(old, new) else ():
        if operand.kind in (t.STRING, t.NUMBER) and (hole := sketch.hole_of(operand)):
            test = {"constant": True} if old.value in FALLBACKS else {"pattern": '"..."'}
            rule = {**draft.rule, "where": {hole: test}}
            yield draft._replace(rule=rule, cost=draft.cost - 1.5)


def _depends_on_operands(old: Node, new: Node) -> bool:
    """`==` is always wrong beside `===`. Beside `equals` it is wrong only for some operands."""
    return old.kind != new.kind or old.value in FALLBACKS


def _variants(draft: Draft, anchor: Node, sketch: Sketch) -> Iterator[Draft]:
    """A function may be reached through an object or module here and by its bare name there."""
    name, called = roles.api_name(anchor), anchor.kind in roles.CALLS
    if called and roles.is_distinctive(name) and sketch.pattern.startswith(f"{name}("):
        yield _either(draft, f"{name}(", f"$MODULE.{name}(", 0.25)
    if len(sketch.owners) != 1:
        return
    owner = sketch.owners[0]
    if called and sketch.pattern.startswith(f"{owner}.{name}("):
        yield _either(draft, f"{owner}.{name}(", f"{name}(", 0.1 if name[:1].isupper() else 0.5)
    # A method of some object is not a library's function of the same name.
    if called or roles.is_callee(anchor) or not roles.is_distinctive(name):
        where = {"where": {owner: {"not-origin": "import"}}}
        yield draft._replace(rule={**draft.rule, **where}, cost=draft.cost + 0.3)


def _either(draft: Draft, spelt: str, other: str, cost: float) -> Draft:
    """Return a draft that also has each of its patterns in another spelling."""

    def both(keys: Mapping[str, Any]) -> dict[str, Any]:
        lists = {key: listed(patterns) for key, patterns in keys.items() if key != "where"}
        more = {k: [*old, *(p.replace(spelt, other) for p in old)] for k, old in lists.items()}
        return {**keys, **more}

    rule, absence = both(draft.rule), both(draft.absence)
    return draft._replace(rule=rule, cost=draft.cost + cost, absence=absence, fix={})


def _vanished(change: Change) -> Iterator[tuple[float, Change]]:
    """Yield the calls and members that a larger rewrite did away with, each as its own change."""
    kept = vocabulary(change.came)
    block = next((pair for pair in change.trail if pair[0].kind == t.BLOCK), change.trail[-1])
    parts = (part for node in change.gone for part in node.walk() if part is not change.old)
    uses = (part for part in parts if part.kind in (t.MEMBER, *roles.CALLS))
    whole = (use for use in uses if not roles.is_callee(use) and not roles.is_owner(use))
    lost = [use for use in whole if roles.api_name(use) not in {"", *kept}]
    if not lost and change.old.kind == t.STATEMENT and change.gone and not change.wraps:
        lost = roles.calls(change.old)[:1]
    # Where a comparison became another, it is the comparison that was wrong.
    compared = change.old.kind == change.new.kind == t.BINARY
    for use in lost[:3]:
        name, first = roles.api_name(use), shape(use.operands[0])
        cost = 1.0 if name in kept else 0.15 if roles.is_distinctive(name) else 0.5
        cost += 0.4 * compared + 0.15 * (len(lost) - 1)
        alike = (part for node in change.came for part in node.walk() if part.kind == use.kind)
        if heir := next((part for part in alike if shape(part.operands[0]) == first), None):
            yield cost, Change(((use, heir), block), (use,), (heir,))
        elif use.kind in roles.CALLS or roles.is_distinctive(name):
            # `forEach` is fine, and `forEach(async ...)` is not.
            marks = (part for given in use.children[-1].children for part in given.children)
            lost_marks = tuple(m for m in marks if m.kind == t.TOKEN and m.value not in kept)
            yield cost + 0.1, Change(((use, block[1]), block), lost_marks or (use,), change.came)
