"""Draft rules for the expressions that a change edited or did away with.

A draft's anchor is the node that its pattern starts from: the changed node, or one around it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint.learn.draft import roles
from guardlint.learn.draft.changes import Change, digest, holds, vocabulary
from guardlint.learn.draft.outline import LISTS, Outline, hole, remedy_of
from guardlint.learn.draft.shapes import ANY, Keys, Shape, phrase, shapes_in
from guardlint.learn.draft.variants import variants
from guardlint.learn.values import AS_SHOWN, Draft, Remedy
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node

# No pattern starts with one of these.
_NO_ANCHORS = {t.LABEL, t.TOKEN, t.TEXT, t.PARAMETER, t.STATEMENT, t.LIST, t.SYMBOL}
_NO_ANCHORS |= {"flag", "phrase", *t.LITERALS, *LISTS}
_MOST_ANCHORS = 2
_MOST_LOST_USES = 4
# Within a row, one operator in place of another is other logic, and neither is wrong as such.
_ARITHMETIC = "+ - * / // %"
_LOGIC = (_ARITHMETIC, "< <= > >= == !=", "< <= > >= === !==", "&& || and or", "is not in")


def expression_drafts(change: Change) -> Iterator[Draft]:
    old, new = change.old, change.new
    if is_local_choice(change):
        return
    is_in_a_body = old.statement() is old and roles.has_body(new)
    is_put_in_a_statement = change.wraps and (is_in_a_body or _alone(new).kind == t.ASSIGN)
    if old.kind != t.BLOCK and not is_put_in_a_statement:
        # A negation, or other code around a body, is likelier other logic than a wrong use of an API.
        around = new if change.wraps else old if holds(old, new) else None
        is_compound = old.kind != t.FUNCTION and any(x.kind == t.BLOCK for x in old.children)
        is_guess = change.gone == (old,) and (is_compound or (around and around.kind == t.UNARY))
        yield from (each.marked("guess") if is_guess else each for each in _outward(change))
        yield from _lost_casts(change)
    yield from _lost_uses(change)


def is_local_choice(change: Change) -> bool:
    """Say whether a change is surely about this one place: an amount, a name, or other logic."""
    old, new = change.old, change.new
    if change.gone != (old,):
        return False
    if change.wraps or holds(old, new):
        around = new if change.wraps else old
        has_amount = any(each.kind == t.NUMBER for each in around.children)
        return has_amount and around.value in _ARITHMETIC.split()
    if roles.is_variable(old) and not roles.is_owner(old):
        return roles.is_variable(new)
    if old.kind in t.LITERALS and new.kind in t.LITERALS:
        parent = roles.outer(old)
        given = parent and (roles.is_keyed(parent) or parent.kind in (t.ARGUMENTS, t.BINARY))
        return not given or re.sub(r"[\d.]+", "0", old.value) == re.sub(r"[\d.]+", "0", new.value)
    both = {*old.value.split(), *new.value.split()} if old.kind == new.kind == t.BINARY else {""}
    return old.role == t.NAME_ROLE or any(both <= {*row.split()} for row in _LOGIC if len(both) > 1)


def _outward(change: Change) -> Iterator[Draft]:
    """Draft the change itself, then with more and more of the code around it."""
    anchors = 0
    for old, new in change.trail:
        # Of markup, only an opening tag is a pattern.
        if old.kind == t.BLOCK or anchors == _MOST_ANCHORS or any(map(roles.is_tag, old.children)):
            return
        if not _can_anchor(old, change):
            continue
        # A function may be passed on uncalled, and an option means something only to its call.
        is_option = old.kind == t.PAIR and old.enclosing(*roles.CALLS) is not None
        is_partial = roles.is_callee(old) or is_option
        for outline, traits in _outlines(change, old):
            traits += ["unclear"] * (old.kind == "if")  # a condition is the logic of its place
            traits += ["context"] * anchors + (["reference"] if is_partial else [])
            yield from (each.marked(*traits) for each in _drafts(outline, change, new))
        anchors += not is_partial


def _lost_uses(change: Change) -> Iterator[Draft]:
    """Draft rules for the calls, members and lone keywords that a larger rewrite did away with."""
    stayed = vocabulary(change.came)
    parts = [part for node in change.gone for part in node.walk() if part is not change.old]
    uses = [x for x in parts if _is_whole_use(x) and (roles.api_name(x) or x.value) not in stayed]
    for number, use in enumerate(uses[:_MOST_LOST_USES]):
        # `forEach` is fine, and `forEach(async ...)` is not.
        given = (x for items in use.children[-1:] for item in items.children for x in item.children)
        outline = Outline(use, [x for x in given if x.kind == t.TOKEN and x.value not in stayed])
        traits = ["rewritten", "distant"] if number else ["rewritten"]
        yield from (each.marked(*traits) for each in _in_its_place(outline, change))


def _in_its_place(outline: Outline, change: Change) -> Iterator[Draft]:
    """Draft a lost use. Its remedy is a new use of the same owner, or else only a hint."""
    use, had = outline.anchor, {*vocabulary(change.gone), ""}
    parts = (part for node in change.came for part in node.walk() if part.kind == use.kind)
    new = [part for part in parts if roles.api_name(part) not in had]
    for heir in (x for x in new if digest(roles.head(x)) == digest(roles.head(use))):
        return _drafts(outline, Change(((use, heir),), (use,), (heir,)), heir)
    remedy, traits = Remedy(None, Outline(new[0]).shape if new else None, (), AS_SHOWN), ["unclear"]
    # Where a result was used, something else must have taken its place.
    if not change.came and use.statement().text.rstrip(";") == use.text:
        remedy, traits = Remedy(advice="Take it out."), []
    return variants(outline, lambda each: Draft({"match": each.shape}, remedy).marked(*traits))


def _lost_casts(change: Change) -> Iterator[Draft]:
    """Draft rules for a cast that went, which only the text shows."""
    lost = vocabulary([change.old]) - vocabulary([change.new])
    for cast in (part for part in change.old.children if part.kind == t.WRAPPER):
        if cast.value in lost and lost <= vocabulary([cast]) - vocabulary([cast.bare()]):
            yield Draft({"match": Outline(cast, [cast]).shape})


def _can_anchor(node: Node, change: Change) -> bool:
    if node.kind in _NO_ANCHORS or node.role.startswith(t.KEYWORD) or roles.is_attribute(node):
        return False
    if node.kind == t.NAME:
        # A built-in type such as `String` is a value too, and only what is around it tells which.
        is_common = roles.origin(node) == "unknown" and not roles.is_distinctive(node.value)
        needs_more = roles.is_local(node) or (is_common and roles.is_type(node))
        return not (change.wraps or roles.is_owner(node) or needs_more)
    if node is not change.old:
        return True
    if change.wraps and node.kind not in (*roles.CALLS, "command"):
        # A value that was put in a wrapper or a comparison was wrong only for how it was used.
        rare = roles.is_distinctive(roles.api_name(node))
        return change.new.kind in roles.CALLS and rare and not roles.is_callee(node)
    # `z.string().uuid()` became `z.uuid()`.
    return not (roles.is_owner(node) and holds(node, change.new))


def _outlines(change: Change, old: Node) -> list[tuple[Outline, list[str]]]:
    """Return the plainest patterns for an anchor: with `...` for its arguments, or one hole each."""
    if change.wraps and old is not change.old:
        return [(_around_wrapped(change, old), [])]
    if [node.role for node in change.came] == ["?chain"]:
        # That a member may be missing is a fact about its owner, whichever member it is.
        return [(Outline(old, [change.old.operands[0].bare()], change.old.operands[-1:]), [])]
    lost = [change.old, *_lost(change)]
    plain, closed = Outline(old, lost), Outline(old, lost, closed=True)
    if old is change.old and old.kind in roles.CALLS and not change.wraps:
        if _passes_on(old, change.new):
            return [(plain, []), (closed, ["open"])]
        callee = Outline(old, [each for each in lost if each.end <= old.children[0].end])
        # A constant that the fix dropped may be what made the call wrong.
        dropped = ["distant"] * 2 * bool({t.NUMBER, t.CONSTANT} & {each.kind for each in lost})
        return [(closed, []), (callee, ["open", *dropped]), (plain, ["open"])]
    are_arguments = change.old.kind == t.ARGUMENTS and not all(
        x.role for x in change.gone + change.came
    )
    if change.gone == (change.old,) or not are_arguments:
        return [(plain, [])]
    return [(closed, []), (plain, [])] if change.gone else [(closed, [])]


def _passes_on(old: Node, new: Node) -> bool:
    """Say whether some arguments went to another function as they were, and so may be any."""
    lists = (each for each in old.walk() if each.kind == t.ARGUMENTS and each.children)
    return not {*map(digest, lists)}.isdisjoint(map(digest, new.children))


def _around_wrapped(change: Change, anchor: Node) -> Outline:
    """Outline the code around a value that the fix wrapped. What is only passed on may be any."""
    value = _alone(change.old)
    is_whole = value.kind in (t.ARGUMENTS, t.STATEMENT, "command", *t.LITERALS)
    is_passed = change.new.kind in (*roles.CALLS, t.ARGUMENTS) or value.kind == t.NAME
    kept, blank = ([], [value]) if is_passed and not is_whole else ([value], [])
    # A result that the fix began to take is one of the call that gives it.
    kept += roles.calls(anchor)[:1] if change.new.kind == t.LIST else []
    return Outline(anchor, kept, blank, closed=value.kind == t.ARGUMENTS)


def _lost(change: Change) -> Iterator[Node]:
    """Yield the parts of the old code that the new code lacks, but no local names."""
    stayed = {digest(part) for node in change.came for part in node.walk()}
    waiting = [] if change.wraps else list(change.gone)
    while waiting:
        node = waiting.pop().bare()
        if digest(node) in stayed or _is_own(node, change):
            continue
        yield node
        # `is` was right for `x == None`, and is not for any `==`.
        yield from (x for x in node.children if node.kind == t.BINARY and x.kind == t.CONSTANT)
        if node.kind == t.TEMPLATE:
            yield from (child for child in node.children if child.kind == t.TEXT)
        # An option that went is wrong whichever of this place's values it had.
        elif roles.is_keyed(node) and node.children[1].kind == t.MEMBER:
            is_local = roles.origin(roles.head(node.children[1])) == "local"
            yield from node.children[:1] if is_local else node.walk()
        elif node.kind != t.BLOCK:
            waiting += node.children


def _is_own(node: Node, change: Change) -> bool:
    """Say whether another place would have other code here: a name, or some wording."""
    if node.kind == t.STRING:
        return " " in node.value and node not in change.gone
    if node.kind == t.NAME and roles.is_owner(node):
        return roles.origin(node) == "local" and node not in change.gone
    return node.role == t.NAME_ROLE or (roles.is_variable(node) and node.role != "?base")


def _drafts(outline: Outline, change: Change, new: Node) -> Iterator[Draft]:
    old = change.old

    def drafted(each: Outline) -> Draft:
        remedy = remedy_of(each, new, change.came)
        is_reworded = old.kind == t.STRING and change.new.kind in (t.STRING, t.TEMPLATE)
        absence = _absence(each, change, new, remedy.loose or each.shape)
        made = Draft({"match": each.shape}, remedy, (), absence)
        # Other code in a variable that the rule cannot name is no remedy to show.
        is_hidden = ANY in shapes_in(remedy.exact) and not made.gained()
        return made.marked("unclear") if is_reworded or is_hidden else made

    is_swap = old.kind == change.new.kind and old.value not in ("", change.new.value)
    is_operator = outline.anchor is old and is_swap and not (change.wraps or holds(old, change.new))
    return variants(outline, drafted, is_operator=is_operator)


def _absence(outline: Outline, change: Change, new: Node, fixed: Shape) -> Keys:
    """Return the keys that keep a rule off the fixed form."""
    if not change.gone and [node.kind for node in change.came] == ["clause"]:
        return {"not-has": change.came[0].value.upper()}
    if holds(new, outline.anchor):
        idioms, word = roles.idioms_of(new), f".{roles.api_name(new)}"
        # What is returned is the caller's to await.
        texts = ["return {0}"] if new.kind == "await" else idioms and idioms.as_good_as.get(word)
        others = [phrase(text, outline.shape) for text in texts or ()]
        return {"not-inside": [fixed, *others] if others else fixed}
    value = _alone(change.old)
    if change.wraps and value in outline.blank and _alone(change.new).kind in roles.CALLS:
        # A constant needs no escaping or copying.
        return {"not": fixed, "where": {hole(value): {"constant": False}}}
    if outline.anchor.kind == t.MEMBER and [node.role for node in change.came] == ["?chain"]:
        return {"not": fixed, "not-inside": phrase("{0} = $_", outline.shape)}  # no `?.` can be set
    return {"not": fixed}


def _alone(node: Node) -> Node:
    """Return a list's only argument or a statement's expression, or else the node itself."""
    is_frame = node.kind in (t.ARGUMENTS, t.STATEMENT) and len(node.children) == 1
    return node.children[0].bare() if is_frame else node


def _is_whole_use(node: Node) -> bool:
    """Say whether this is a call, a rare member or a statement such as `debugger`."""
    if node.kind in roles.CALLS or not node.children:
        is_keyword = bool(node.value) and node.parent is not None and node.parent.kind == t.BLOCK
        return bool(roles.api_name(node)) if node.children else is_keyword
    is_start = roles.is_callee(node) or roles.is_owner(node)
    return node.kind == t.MEMBER and not is_start and roles.is_distinctive(roles.api_name(node))
