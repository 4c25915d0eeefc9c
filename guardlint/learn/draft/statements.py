"""Draft rules for a fix that added or wrapped whole statements, or mended an error handler."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from guardlint.learn.draft import roles
from guardlint.learn.draft.changes import Change, digest, holds
from guardlint.learn.draft.outline import Outline, hole, remedy_of, whole
from guardlint.learn.draft.shapes import Keys, Shape, anonymous, phrase
from guardlint.learn.draft.variants import variants
from guardlint.learn.values import Draft, Remedy
from guardlint.syntax import tree as t
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

# How many statements away from an added one the call that needs it is looked for.
_REACH = 2
# These only carry the code that an example is about.
_CARRIERS = (t.STATEMENT, t.RETURN, t.GROUP, t.ASSIGN, "declaration", "await")
_SHORT_HANDLER = 2
# A handler with any of these does something about its error.
_HANDLING = (*roles.CALLS, t.IMPORT, "raise", "throw")
# The usual ways to use a call's result. No pattern says "a statement of its own".
_USES = ("$_ = {0}", "return {0}", "$_(..., {0}, ...)", "{0}.$_", "{0} == $_", "{0} != $_")


def statement_drafts(change: Change) -> Iterator[Draft]:
    yield from _handlers(change)
    if change.wraps or not change.gone:
        yield from _null_tests(change)
    if change.gone and (change.old is change.scopes[0][0] or change.new.kind == t.ASSIGN):
        yield from _wrappers(change)
    elif change.old.kind == t.BLOCK:
        # Each further statement makes it likelier that this is new work, and no missing step.
        traits = ("step", "rewritten") if len(change.came) > 1 else ("step",)
        for added in change.came[:_REACH]:
            # One call does not tell what an added condition is for.
            unclear = ["unclear"] * (added.kind == "if")
            yield from (each.marked(*traits, *unclear) for each in _steps(change, added))


def example_drafts(bad: Source, *, is_alone: bool) -> Iterator[Draft]:
    """Draft rules for a Bad example that no edit explains: the API that it uses, or all its code."""
    code = [each for each in bad.root.children if each.kind != t.IMPORT] or bad.root.children
    # Beside a good example, several statements differ by their order, which is no pattern.
    if not code or (bad.root.children[1:] and not is_alone):
        return
    remedy, node = _said("", "Do without it.") if is_alone else Remedy(), code[0]
    while node.kind in _CARRIERS and node.children:
        if node.kind == t.ASSIGN and node.children[0].kind == t.MEMBER:
            break
        node = node.children[-1]
    node = next((each for each in node.children if each.kind == t.HANDLER), node)
    if not code[1:] and node.kind in (*roles.CALLS, t.MEMBER):
        yield Draft({"match": Outline(node, _settings(node.children[-1])).shape}, remedy)
    elif not code[1:] and node.kind in (t.WRAPPER, t.BINARY, t.STRING, t.HANDLER):
        yield Draft({"match": whole(node)}, remedy)
    lines = [part for each in code for part in (whole(each), "\n")]
    yield Draft({"match": Shape(t.BLOCK, (*lines,))}, remedy, ("narrowed",))


def _settings(items: Node) -> Iterator[Node]:
    """Yield what a call is given that may be the mistake: `verify=False`, or a template."""
    for item in items.children:
        yield from _settings(item) if item.kind == t.OBJECT else ()
        if item.kind == t.TEMPLATE or (
            roles.is_keyed(item) and item.children[1].kind in t.LITERALS
        ):
            yield item if item.kind == t.TEMPLATE else item.children[1]


def _said(complaint: str, advice: str) -> Remedy:
    return Remedy(advice=advice, complaint=complaint)


def _handlers(change: Change) -> Iterator[Draft]:
    """Draft a rule for a short error handler as a whole, where the fix changed or removed it."""
    around = (old for old, _ in change.trail[1:4] if old.children[-1].start <= change.old.start)
    parts = (part for node in change.gone for part in (node, *node.children))
    gone = (part for part in parts if not any(holds(each, part) for each in change.came))
    for handler in (each for each in (*around, *gone) if each.kind == t.HANDLER):
        body = handler.children[-1].children
        kinds = {part.kind for each in body for part in each.walk()}
        if len(body) <= _SHORT_HANDLER and kinds.isdisjoint(_HANDLING):
            remedy = _said("and hides the error", "Let the error through, or report it.")
            yield Draft({"match": whole(handler)}, remedy, ("hides an error",))


def _null_tests(change: Change) -> Iterator[Draft]:
    """Draft a rule for a call whose result the fix tests, before it is used."""
    idioms, tested = roles.idioms_of(change.old), _tested(change.came[0])
    if not (idioms and tested):
        return
    block = next(old for old, _ in change.trail if old.kind == t.BLOCK)
    at = change.at if block is change.old else block.children.index(change.old.statement())
    made = _last_assignment(block.children[:at], {tested.value})
    if made is None or made.children[-1].bare().kind != t.CALL:
        return
    rule: dict[str, object] = {"match": Outline(made, [made.children[-1].bare()]).shape}
    later = (x for x in block.walk() if x.start >= made.end and digest(x) == digest(tested))
    if any(map(roles.is_owner, later)):
        rule["followed-by"] = phrase("{0}.$_", hole(tested))
    rule["not-followed-by"] = [phrase(each, hole(tested)) for each in idioms.null_tests]
    remedy = _said("and its result is not tested", "Test the result before you use it.")
    yield Draft(rule, remedy, ("hides an error",))


def _tested(statement: Node) -> Node | None:
    """Return the name that an `if` negates, compares with a constant, or takes as it is."""
    if statement.kind != "if":
        return None
    test = statement.operands[0].bare()
    other = test.children[-1] if test.kind == t.BINARY else None
    is_global = other and other.kind == t.NAME and roles.origin(other) == "unknown"
    if other and other.kind != t.CONSTANT and not is_global:
        return None
    tested = test.children[0].bare() if test.kind in (t.UNARY, t.BINARY) else test
    return tested if tested.kind == t.NAME else None


def _wrappers(change: Change) -> Iterator[Draft]:
    """Draft rules for calls that the fix kept the result of, or put under a lock, guard or `with`."""
    twins = {digest(part): part for node in change.came for part in node.walk()}
    for call in (call for node in change.gone for call in roles.calls(node)[:1]):
        if (twin := twins.get(digest(call))) is None:
            continue
        had = {(each.kind, roles.api_name(each)) for each in _up(call, change.gone)}
        new = [x for x in _up(twin, change.came) if (x.kind, roles.api_name(x)) not in had]
        if new and new[0].kind == t.ASSIGN and call.parent and call.parent.kind == t.STATEMENT:
            remedy = _said(
                "and its result is dropped", "Take its result, as the Good example does."
            )
            yield from (x.marked("unclear") for x in _varied(call, {"not-inside": _USES}, remedy))
        elif new and roles.has_body(wrapper := new[-1]):
            yield from _under(wrapper, call, twin)


def _under(wrapper: Node, call: Node, twin: Node) -> Iterator[Draft]:
    header = [x for x in _outside_bodies(wrapper) if not roles.is_variable(x)]
    shape = anonymous(Outline(wrapper, [twin] if twin in header else header).shape)
    remedy = Remedy(shape, shape, (), "Put it in {}.", "outside {}")
    found = _varied(call, {"not-inside": shape}, remedy)
    return (each if twin in header else each.marked("rewritten") for each in found)


def _steps(change: Change, added: Node) -> Iterator[Draft]:
    """Draft rules for the calls, and the function, that need a statement which the fix added."""
    if added.bare().kind in (t.FUNCTION, t.CLASS) or (core := _core(added)) is None:
        return
    for beside, side, distance in _beside(change, added):
        for depth, call in enumerate(roles.calls(beside)[:2]):
            is_alike = roles.api_name(core) == roles.api_name(call)
            # A call beside one like it is told from that by the constants that it is given.
            given = [x for x in core.children[-1].children if is_alike and x.kind in t.LITERALS]
            step = anonymous(Outline(core, given).shape)
            keys = {"not": step} if is_alike else {}
            keys["not-followed-by" if side == "after" else "not-preceded-by"] = step
            remedy = remedy_of(Outline(call), core, [core])._replace(loose=step)
            remedy = remedy._replace(
                advice=f"Add {{}} {side} it.", complaint=f"with no {{}} {side} it"
            )
            remote = ["distant"] * (distance + depth)
            yield from (each.marked(*remote) for each in _varied(call, keys, remedy))
    function = change.old.parent
    if function and function.kind == t.FUNCTION and (own := function.part(t.NAME_ROLE)):
        step = anonymous(Outline(core).shape)
        remedy = Remedy(step, step, (), "Add {} to it.", "without {}")
        rule = {"match": Outline(function, [own]).shape, "not-has": step}
        yield Draft(rule, remedy, ("context",))


def _varied(call: Node, keys: Keys, remedy: Remedy) -> Iterator[Draft]:
    """Draft a call with some conditions. `_USES` among them gets the call for its `{0}`."""

    def drafted(outline: Outline) -> Draft:
        own = {
            key: [phrase(text, outline.shape) for text in value] if value is _USES else value
            for key, value in keys.items()
        }
        return Draft({"match": outline.shape, **own}, remedy)

    return variants(Outline(call), drafted)


def _beside(change: Change, added: Node) -> Iterator[tuple[Node, str, int]]:
    """Yield each statement that may need the added one, the side that is on, and how remote it is."""
    earlier, later = change.old.children[: change.at], change.old.children[change.at :]
    shared = _variables(added)
    # A cleanup belongs to the statement that made its object, however far back that is.
    if made := _last_assignment(earlier, shared):
        yield made.statement(), "after", 0
    for side, statements in (("after", earlier[::-1]), ("before", later)):
        for distance, statement in enumerate(statements[:_REACH]):
            unrelated = 1 if shared & _variables(statement) else 3
            yield statement, side, distance + (0 if _name(statement) == _name(added) else unrelated)


def _core(statement: Node) -> Node | None:
    """Return what a statement does: its call, the member that it sets, or what its body does."""
    core = statement.children[0] if statement.kind == t.STATEMENT else statement
    if calls := roles.calls(statement):
        return calls[0]
    if core.kind == t.ASSIGN and core.children[0].kind == t.MEMBER:
        return core
    body = (each for part in statement.children if part.kind == t.BLOCK for each in part.children)
    return next(filter(None, map(_core, body)), None)


def _name(node: Node) -> str:
    core = _core(node) or node
    return roles.api_name(core.children[0] if core.kind == t.ASSIGN else core)


def _variables(node: Node) -> set[str]:
    return {part.value for part in node.walk() if roles.is_variable(part)}


def _last_assignment(statements: Sequence[Node], names: set[str]) -> Node | None:
    """Return the last assignment to one of these variables that the statements themselves make."""
    parts = (part for each in reversed(statements) for part in (each, *each.children))
    assignments = (part for part in parts if part.kind == t.ASSIGN and len(part.operands) > 1)
    return next((each for each in assignments if names & _variables(each.operands[0])), None)


def _up(node: Node, tops: Sequence[Node]) -> list[Node]:
    """Return a node's ancestors, as far as one of the tops."""
    chain = [node, *node.ancestors()]
    around = chain[1 : next(n for n, each in enumerate(chain) if each in tops) + 1]
    return [each for each in around if each.kind not in (t.STATEMENT, t.BLOCK, *t.TRANSPARENT)]


def _outside_bodies(node: Node) -> Iterator[Node]:
    for child in node.children:
        if child.kind != t.BLOCK and child.role not in ("?else", "?binding"):
            yield from (child, *_outside_bodies(child))
