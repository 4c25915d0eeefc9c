"""Vary a draft: other ways to reach its function, and conditions on its holes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from guardlint.learn import roles
from guardlint.learn.changes import Change
from guardlint.learn.costs import depends_on_operands
from guardlint.learn.draft import Draft
from guardlint.learn.sketch import Sketch, Style, anonymous
from guardlint.learn.trial import as_list
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node

_CONTEXTS = (t.HANDLER, "for", "for_in", "while")


def variants(draft: Draft, change: Change, new: Node, sketch: Sketch) -> Iterator[Draft]:
    old = sketch.anchor
    yield from _other_owners(draft, old, sketch)
    yield from _in_context(draft, old)
    yield from _with_string_first(draft, change, sketch)
    if not sketch.words and old.kind == t.BINARY:
        yield from _of_literals(draft, old, new, sketch)


def _in_context(draft: Draft, anchor: Node) -> Iterator[Draft]:
    """Keep a rule to error handlers or to loops, if its statement stands directly in one."""
    block = anchor.statement().parent
    around = block.parent if block else None
    if around and around.kind in _CONTEXTS and anchor.statement().kind != around.kind:
        inside = {"inside": anonymous(Sketch(around, Style()).pattern)}
        rule, fixed = {**draft.rule, **inside}, {**draft.fixed, **inside}
        yield draft._replace(rule=rule, fixed=fixed, cost=draft.cost + 0.5)


def _with_string_first(draft: Draft, change: Change, sketch: Sketch) -> Iterator[Draft]:
    """Keep a renamed method's rule to calls that start with a string, as this one did.

    A short name such as `replace` belongs to many APIs, and the arguments tell which one is meant.
    """
    call = sketch.anchor
    renamed = change.old.kind == t.LABEL and change.old.parent in call.children[:1]
    if not (renamed and sketch.owners) or roles.is_distinctive(roles.api_name(call)):
        return
    arguments = call.children[-1].children
    if len(arguments) > 1 and (hole := sketch.hole_of(arguments[0])) and _is_term(arguments[0]):
        rule = {**draft.rule, "where": {hole: {"pattern": '"..."'}}}
        yield draft._replace(rule=rule, cost=draft.cost - 0.9)


def _is_term(node: Node) -> bool:
    """Say whether this is a string that is no sentence."""
    return node.kind == t.STRING and len(node.value.split()) < 2


def _other_owners(draft: Draft, anchor: Node, sketch: Sketch) -> Iterator[Draft]:
    """Let the function be reached by its bare name too, or through a module, or through no import."""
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


def _of_literals(draft: Draft, old: Node, new: Node, sketch: Sketch) -> Iterator[Draft]:
    """Keep an operator's rule to literal operands, as in `role == "admin"` and `retries || 3`."""
    for operand in old.children if depends_on_operands(old, new) else ():
        if operand.kind in (t.STRING, t.NUMBER) and (hole := sketch.hole_of(operand)):
            test = {"constant": True} if old.value in roles.FALLBACKS else {"pattern": '"..."'}
            rule = {**draft.rule, "where": {hole: test}}
            yield draft._replace(rule=rule, cost=draft.cost - 1.5)


def _either(draft: Draft, spelt: str, other: str, cost: float) -> Draft:
    """Return a draft that also has each of its patterns in another spelling."""

    def both(keys: Mapping[str, Any]) -> dict[str, Any]:
        lists = {key: as_list(patterns) for key, patterns in keys.items() if key != "where"}
        more = {k: [*old, *(p.replace(spelt, other) for p in old)] for k, old in lists.items()}
        return {**keys, **more}

    rule, absence = both(draft.rule), both(draft.absence)
    return draft._replace(rule=rule, cost=draft.cost + cost, absence=absence, fix={})
