"""Draft rules for a fix that added, wrapped or took out whole statements."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from guardlint.learn.draft import roles
from guardlint.learn.draft.changes import Change, digest, holds
from guardlint.learn.draft.narrowing import variants
from guardlint.learn.draft.outline import Outline, Rewrite, hole
from guardlint.learn.draft.remedies import code_span, site_of
from guardlint.learn.draft.shapes import anonymous, phrase
from guardlint.learn.values import Draft, Remedy, Site, Trait
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node

# How many statements away from an added one the call that needs it is looked for.
_REACH = 2
_SHORT_HANDLER = 2
# The usual ways to use a call's result. No pattern says "a statement of its own".
_USES = ("$_ = {0}", "return {0}", "$_(..., {0}, ...)", "{0}.$_", "{0} == $_", "{0} != $_")


def handler_drafts(change: Change) -> Iterator[Draft]:
    """Draft a rule for a short error handler as a whole, where the fix changed or removed it."""
    around = [pair for pair in change.trail[1:4] if pair[0].kind == t.HANDLER]
    found: list[tuple[Node, Sequence[Node]]] = [
        (old, [new]) for old, new in around if old.children[-1].start <= change.old.start
    ]
    parts = (part for node in change.gone for part in (node, *node.children))
    gone = (part for part in parts if not any(holds(each, part) for each in change.came))
    found += ((part, change.came) for part in gone if part.kind == t.HANDLER)
    for handler, came in found:
        body = handler.children[-1]
        if len(body.children) <= _SHORT_HANDLER and not any(map(roles.calls, body.children)):
            kept = (part for node in handler.operands for part in node.walk())
            shape = Outline(handler, (part for part in kept if not roles.is_variable(part))).shape
            remedy = Remedy("and hides the error", "Let the error through, or report it.")
            yield Draft({"match": shape}, site_of([handler], came), remedy, ("hides an error",))


def wrapper_drafts(change: Change) -> Iterator[Draft]:
    """Draft rules for calls that the fix kept the result of, or put under a lock, guard or `with`."""
    twins = {digest(part): part for node in change.came for part in node.walk()}
    for call in (call for node in change.gone for call in roles.calls(node)[:1]):
        if (twin := twins.get(digest(call))) is None:
            continue
        had = {(each.kind, roles.api_name(each)) for each in _up(call, change.gone)}
        new = [x for x in _up(twin, change.came) if (x.kind, roles.api_name(x)) not in had]
        if new and new[0].kind == t.ASSIGN and call.parent and call.parent.kind == t.STATEMENT:
            kept = phrase("$_ = {0}", Outline(call).shape)
            remedy = Remedy(
                "and its result is dropped", "Keep its result, and use that.", None, kept
            )
            site = site_of([call], [new[0]])
            yield from _varied(call, {"not-inside": _USES}, site, remedy, ())
        elif new and roles.has_body(new[-1]):
            yield from _wrapped(call, twin, new[-1])


def null_test_drafts(change: Change) -> Iterator[Draft]:
    """Draft rules for a call whose result the fix tests, before it is used."""
    added, language = change.came[0], change.old.source.language
    if not (added.kind == "if" and language and language.idioms):
        return
    tested = _tested(added.operands[0].bare())
    block = next(old for old, _ in change.trail if old.kind == t.BLOCK)
    at = change.at if block is change.old else block.children.index(change.old.statement())
    made = roles.last_assignment(block.children[:at], {tested.value})
    if tested.kind != t.NAME or made is None or made.children[-1].bare().kind != t.CALL:
        return
    uses = [x for x in _twins(tested, block) if x.start >= made.end and roles.is_owner(x)][:1]
    keys: dict[str, Any] = {"followed-by": phrase("{0}.$_", hole(tested))} if uses else {}
    keys["not-followed-by"] = [phrase(test, hole(tested)) for test in language.idioms.null_tests]
    outline = Outline(made, [made.children[-1].bare()])
    twins = [x for node in (made, *uses) for x in _twins(node.statement(), added.parent)[:1]]
    remedy = Remedy("and its result is not tested", "Test the result before you use it.")
    site = site_of([made, *uses], [*twins, added])
    yield Draft({"match": outline.shape, **keys}, site, remedy, ("hides an error",))


def step_drafts(change: Change) -> Iterator[Draft]:
    """Draft rules for the calls, and the function, that need a statement which the fix added."""
    added = [node for node in change.came if node.bare().kind not in (t.FUNCTION, t.CLASS)]
    # Each further statement makes it likelier that this is new work, and no missing step.
    traits: tuple[Trait, ...] = ("step", "rewritten") if len(change.came) > 1 else ("step",)
    for statement in added[:2]:
        if (core := _core(statement)) is None:
            continue
        for beside, side, distance in _beside(change, statement):
            for depth, call in enumerate(roles.calls(beside)[:2]):
                more: list[Trait] = ["distant"] * (distance + depth)
                site = site_of([beside], [*_twins(beside, change.new)[:1], statement])
                yield from _steps(call, core, side, site, (*traits, *more))
        function = change.old.parent
        if function and function.kind == t.FUNCTION and (name := function.part(t.NAME_ROLE)):
            step = anonymous(Outline(core).shape)
            rule = {"match": Outline(function, [name]).shape, "not-has": step}
            remedy = Remedy(f"without {code_span(_name(core))}", "Add {} to it.", step, step)
            site = site_of([name, *change.old.children[:1]], [statement, change.new])
            yield Draft(rule, site, remedy, (*traits, "context"))


def removal_drafts(change: Change) -> Iterator[Draft]:
    """Draft a rule for a lone keyword such as `debugger`. A removed call is a lost use."""
    node = change.gone[0]
    if len(change.gone) == 1 and node.value and not node.children:
        rule = {"match": Outline(node).shape}
        yield Draft(rule, site_of([node], change.came), Remedy("", "Take it out."), ("rewritten",))


def _wrapped(call: Node, twin: Node, wrapper: Node) -> Iterator[Draft]:
    header = [x for x in _outside_bodies(wrapper) if not roles.is_variable(x)]
    shape = anonymous(Outline(wrapper, [twin] if twin in header else header).shape)
    word = roles.dotted(wrapper) or wrapper.value or wrapper.kind
    if guards := [x for x in header if x.kind in (t.MEMBER, t.CALL) and wrapper.kind == "if"]:
        word += f" {roles.dotted(guards[0])}"
    remedy = Remedy(f"outside {code_span(word)}", "Put it in {}.", shape, shape)
    site = site_of([call], [twin, wrapper])
    return _varied(
        call, {"not-inside": shape}, site, remedy, () if twin in header else ("rewritten",)
    )


def _steps(
    call: Node, core: Node, side: str, site: Site, traits: tuple[Trait, ...]
) -> Iterator[Draft]:
    is_alike = roles.api_name(core) == roles.api_name(call)
    # A call beside one like it is told from that by the constants that it is given.
    given = [x for x in core.children[-1].children if x.kind in t.LITERALS] if is_alike else []
    step = anonymous(Outline(core, given).shape)
    keys = {"not-followed-by" if side == "after" else "not-preceded-by": step}
    exact = Rewrite(Outline(call), core, [core], loose=False).shape
    name = f"{_name(core)}({given[0].text})" if given else _name(core)
    complaint = f"with no {code_span(name)} {side} it"
    remedy = Remedy(complaint, f"Add {{}} {side} it.", exact, step)
    return _varied(call, {"not": step, **keys} if is_alike else keys, site, remedy, traits)


def _varied(
    call: Node, keys: Mapping[str, Any], site: Site, remedy: Remedy, traits: tuple[Trait, ...]
) -> Iterator[Draft]:
    """Draft a call with some conditions. A tuple among them has patterns with `{0}` for the call."""

    def drafted(outline: Outline) -> Draft:
        own = {
            key: [phrase(text, outline.shape) for text in value] if value is _USES else value
            for key, value in keys.items()
        }
        return Draft({"match": outline.shape, **own}, site, remedy, traits)

    return variants(Outline(call), drafted)


def _beside(change: Change, added: Node) -> Iterator[tuple[Node, str, int]]:
    """Yield each statement that may need the added one, the side that is on, and how remote it is."""
    earlier, later = change.old.children[: change.at], change.old.children[change.at :]
    shared = roles.variables(added)
    # A cleanup belongs to the statement that made its object, however far back that is.
    if made := roles.last_assignment(earlier, shared):
        yield made.statement(), "after", 0
    for side, statements in (("after", earlier[::-1]), ("before", later)):
        for distance, statement in enumerate(statements[:_REACH]):
            is_alike = any(_name(call) == _name(added) for call in roles.calls(statement)[:1])
            unrelated = 1 if shared & roles.variables(statement) else 3
            yield statement, side, distance + (0 if is_alike else unrelated)


def _core(added: Node) -> Node | None:
    """Return what an added statement does: its call, or the member that it sets."""
    if found := roles.calls(added):
        return found[0]
    core = added.children[0] if added.kind == t.STATEMENT else added
    return core if core.kind == t.ASSIGN and roles.is_set_member(core.children[0]) else None


def _name(node: Node) -> str:
    core = _core(node) or node
    return roles.dotted(core.children[0] if core.kind == t.ASSIGN else core)


def _up(node: Node, tops: Sequence[Node]) -> list[Node]:
    """Return a node's ancestors, as far as one of the tops."""
    chain = [node, *node.ancestors()]
    around = chain[1 : next(n for n, each in enumerate(chain) if each in tops) + 1]
    return [each for each in around if each.kind not in (t.STATEMENT, t.BLOCK, *t.TRANSPARENT)]


def _outside_bodies(node: Node) -> Iterator[Node]:
    for child in node.children:
        if child.kind != t.BLOCK and child.role not in ("?else", "?binding"):
            yield from (child, *_outside_bodies(child))


def _twins(statement: Node, block: Node | None) -> list[Node]:
    """Return the same code wherever it stands in a block."""
    parts = block.walk() if block else ()
    return [node for node in parts if digest(node) == digest(statement)]


def _tested(test: Node) -> Node:
    """Return what a condition compares with nothing, negates, or takes as it is."""
    last = test.children[-1] if test.kind == t.BINARY else test
    is_nothing = last.kind == t.CONSTANT or (
        last.kind == t.NAME and roles.origin(last) == "unknown"
    )
    return (
        test.children[0].bare()
        if test.kind == t.UNARY or (is_nothing and last is not test)
        else test
    )
