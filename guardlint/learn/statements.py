"""Draft rules for a fix that added, wrapped or took out whole statements."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from guardlint.learn import roles
from guardlint.learn.changes import Change, holds, shape
from guardlint.learn.draft import Draft, code_span
from guardlint.learn.outlines import outline
from guardlint.learn.sketch import OWNERS, Sketch, Style, anonymous, plainest
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node

# How many statements away from an added one the call that needs it is looked for.
_REACH = 3
_SHORT_HANDLER = 2
# The usual ways to use a call's result. No pattern says "a statement of its own".
_USES = ("$_ = {}", "return {}", "$_(..., {}, ...)", "{}.$_", "{} == $_", "{} != $_")


def handler_drafts(change: Change) -> Iterator[Draft]:
    """Draft a rule for a short error handler as a whole, where the fix changed or removed it."""
    around = [pair for pair in change.trail[1:4] if pair[0].kind == t.HANDLER]
    found: list[tuple[Node, tuple[Node, ...]]] = [
        (old, (new,)) for old, new in around if _body(old).start <= change.old.start
    ]
    found += [
        (part, change.came)
        for node in change.gone
        for part in (node, *node.children)
        if part.kind == t.HANDLER and not any(holds(each, part) for each in change.came)
    ]
    for handler, came in found:
        body = _body(handler)
        if len(body.children) <= _SHORT_HANDLER:
            sketch = Sketch(handler, Style(open=False), handler.operands)
            # A handler that calls something already does more than swallow the error.
            busy = any(map(roles.calls, body.children))
            instruction = "Let the error through, or report it."
            if came and came[0].kind == t.HANDLER and len(came[0].text) <= 200:
                instruction = f"Do not hide the error. Handle it as in {code_span(came[0].text)}."
            yield Draft(
                {"match": sketch.pattern}, 1.5 if busy else -1, instruction, (handler,), came
            )


def result_drafts(change: Change) -> Iterator[Draft]:
    """Draft rules for a call whose result was dropped, and that the fix assigned."""
    old = change.gone[0] if change.gone else change.old
    call = old.children[0] if old.kind == t.STATEMENT else old
    if call.kind != t.CALL or call.parent is None or call.parent.kind != t.STATEMENT:
        return
    assignments = (part for node in change.came for part in node.walk() if part.kind == t.ASSIGN)
    for kept in (each for each in assignments if shape(each.children[-1]) == shape(call)):
        for owner in OWNERS:
            sketch = Sketch(call, Style(owner))
            rule = {
                "match": sketch.pattern,
                "not-inside": [use.format(anonymous(sketch.pattern)) for use in _USES],
            }
            instruction = f"Use its result, as in {code_span(kept.text)}."
            yield Draft(rule, sketch.cost, instruction, (call,), (kept, *change.came))


def wrapper_drafts(change: Change) -> Iterator[Draft]:
    """Draft rules for a statement that the fix put under a lock, a guard or a `try`."""
    wrapper = change.new
    inner = next(part for part in wrapper.walk() if shape(part) == shape(change.old))
    around = outline(wrapper.children[0] if wrapper.kind == t.STATEMENT else wrapper, inner)
    for cost, sketch in _calls(change.old):
        rule = {"match": sketch.pattern, "not-inside": around}
        instruction = f"Put it inside {code_span(around)}."
        yield Draft(
            rule,
            0.5 + cost,
            instruction,
            change.gone,
            (inner,),
            {"match": sketch.pattern, "inside": around},
        )


def statement_drafts(change: Change) -> Iterator[Draft]:
    """Draft rules for statements that the fix added to a block, or took out of it."""
    if change.gone:
        yield from _removed(change)
        return
    added = [node for node in change.came if node.bare().kind not in (t.FUNCTION, t.CLASS)]
    # Each further statement makes it likelier that this is new work, and no missing step.
    doubt = 0.4 * (len(change.came) - 1)
    for statement in added[:2]:
        for draft in _missing(change, statement):
            yield draft._replace(cost=draft.cost + doubt)


def _removed(change: Change) -> Iterator[Draft]:
    """Draft a rule for a lone keyword such as `debugger`. Removed calls are `ladder`'s."""
    for node in change.gone[:1]:
        if not node.children and node.value and len(change.gone) == 1:
            yield Draft({"match": node.text.rstrip(";")}, 0.5, "Take it out.", (node,), change.came)


def _missing(change: Change, added: Node) -> Iterator[Draft]:
    """Draft rules for the calls, and the function, that need an added statement."""
    step = _step(added)
    if not step:
        return
    for statement, side, distance in _neighbours(change, added):
        key = "followed-by" if side == "after" else "preceded-by"
        twins = _twins(statement, change.new.children)
        for cost, sketch in _calls(statement):
            yield Draft(
                {"match": sketch.pattern, f"not-{key}": step},
                cost + distance,
                f"Add {_shown(added, step)} {side} it.",
                (statement,),
                (added, *twins),
                {"match": sketch.pattern, key: step},
            )
    function = change.old.parent
    if function and function.kind == t.FUNCTION and function.part(t.NAME_ROLE):
        yield from _in_function(change, function, added, step)


def _neighbours(change: Change, added: Node) -> Iterator[tuple[Node, str, float]]:
    """Yield each statement that may need the added one, the side that is on, and a cost."""
    earlier, later = change.old.children[: change.at], change.old.children[change.at :]
    shared = roles.variables(added)
    # A cleanup belongs to the statement that made its object, however far back that is.
    if made := roles.last_assignment(earlier, shared):
        yield made.statement(), "after", 0.1 + 0.25 * (made.statement() is not earlier[-1])
    for side, statements in (("after", earlier[::-1]), ("before", later)):
        for distance, statement in enumerate(statements[:_REACH]):
            related = shared & roles.variables(statement)
            yield statement, side, 0.25 * distance + (0.5 if related else 1.2)


def _in_function(change: Change, function: Node, added: Node, step: str) -> Iterator[Draft]:
    pattern = Sketch(function, Style()).pattern
    beside = change.old.children[max(0, change.at - 1) :][:1]
    twins = [twin for node in beside for twin in _twins(node, change.new.children)]
    yield Draft(
        {"match": pattern, "not-has": step},
        0.8 if change.at in (0, len(change.old.children)) else 1.4,
        f"Add {_shown(added, step)} to it.",
        tuple(beside) or (change.old,),
        (added, *twins),
        {"match": pattern, "has": step},
    )


def _step(added: Node) -> str:
    """Return a pattern for what an added statement does."""
    if any(child.kind == t.BLOCK for child in added.children) and not roles.calls(added):
        return outline(added, added)
    if found := roles.calls(added):
        pattern = plainest(found[0])
    else:
        core = added.children[0] if added.kind == t.STATEMENT else added
        target = core.operands[:1] if core.kind == t.ASSIGN else ()
        if not target or target[0].kind != t.MEMBER:
            return ""
        pattern = Sketch(core, Style("hole"), target).pattern
    return anonymous(pattern)


def _calls(statement: Node) -> Iterator[tuple[float, Sketch]]:
    for depth, call in enumerate(roles.calls(statement)[:2]):
        sketches = {each.pattern: each for each in (Sketch(call, Style(o)) for o in OWNERS[::-1])}
        yield from ((0.3 * depth + sketch.cost, sketch) for sketch in sketches.values())


def _twins(statement: Node, among: Sequence[Node]) -> list[Node]:
    """Return the same statement in the fixed code, if it is there."""
    return [node for node in among if shape(node) == shape(statement)][:1]


def _shown(added: Node, step: str) -> str:
    return code_span(added.text.strip().rstrip(";") if len(added.text) <= 80 else step)


def _body(handler: Node) -> Node:
    return handler.children[-1]
