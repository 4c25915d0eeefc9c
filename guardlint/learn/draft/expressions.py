"""Draft rules for a change inside one statement.

A draft's anchor is the node that its pattern starts from: the changed node, or one around it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from guardlint.learn.draft import roles
from guardlint.learn.draft.changes import Change, digest, holds, vocabulary
from guardlint.learn.draft.narrowing import variants
from guardlint.learn.draft.outline import LISTS, Outline, Rewrite, hole
from guardlint.learn.draft.remedies import gained, remedy_of, site_of
from guardlint.learn.draft.shapes import phrase, words_in
from guardlint.learn.values import Draft, Trait
from guardlint.syntax import tree as t
from guardlint.syntax.meaning import spellings
from guardlint.syntax.tree import Node

# No pattern starts with one of these.
_NO_ANCHORS = {t.LABEL, t.TOKEN, t.TEXT, t.PARAMETER, t.STATEMENT, t.LIST, t.SYMBOL}
_NO_ANCHORS |= {"flag", "phrase", *t.LITERALS, *LISTS}
_MOST_ANCHORS = 3
_MOST_LOST_USES = 4


def expression_drafts(change: Change) -> Iterator[Draft]:
    """Draft the change itself, then with more and more of the code around it."""
    traits: tuple[Trait, ...] = ()
    anchors, said = 0, set[str]()
    for old, new in change.trail:
        if old.kind == t.BLOCK or anchors == _MOST_ANCHORS:
            return
        if not _can_anchor(old, change):
            continue
        # A function may be passed on uncalled, and an option means something only to its call.
        partial = roles.is_callee(old) or (old.kind == t.PAIR and old.enclosing(*roles.CALLS))
        own: tuple[Trait, ...] = ("reference",) if partial else ()
        for outline, more in _outlines(change, old, new):
            # An `if` or a `!` around the mistake says nothing more about it.
            if anchors and not {*words_in(outline.shape)} - said:
                more = (*more, "distant", "distant")
            said.update(words_in(outline.shape) if not partial and not anchors else ())
            yield from _drafts(outline, change, new, (*traits, *own, *more))
        if not partial:
            traits, anchors = (*traits, "context"), anchors + 1


def lost_use_drafts(change: Change) -> Iterator[Draft]:
    """Draft rules for the calls and members that a larger rewrite did away with."""
    stayed = vocabulary(change.came)
    parts = [part for node in change.gone for part in node.walk() if part is not change.old]
    uses = [part for part in parts if _is_whole_use(part) and roles.api_name(part) not in stayed]
    for number, use in enumerate(uses[:_MOST_LOST_USES]):
        heir = _heir(use, change)
        own = Change(((use, heir or change.new),), (use,), (heir,) if heir else change.came)
        # `forEach` is fine, and `forEach(async ...)` is not.
        given = (part for argument in use.children[-1].children for part in argument.children)
        modifiers = [x for x in given if x.kind == t.TOKEN and x.value not in stayed]
        traits: tuple[Trait, ...] = ("rewritten", "distant") if number else ("rewritten",)
        yield from _drafts(Outline(use, modifiers), own, heir, traits)


def other_spelling_drafts(change: Change) -> Iterator[Draft]:
    """Draft rules for what only the text shows: a destructured member, or a cast that went."""
    old, new = change.old, change.new
    for one, two in change.trail[:2] if change.gone else ():
        members = [each for each in spellings(one) if each.kind == t.MEMBER and one.children]
        if members and roles.is_distinctive(name := roles.api_name(members[0])):
            rule = {"match": phrase(f"{{0}}.{name}", hole(members[0].operands[0]))}
            yield Draft(rule, site_of([one], [two]), remedy_of(None, change, None))
    lost = vocabulary([old]) - vocabulary([new])
    for cast in (part for part in old.children if part.kind == t.WRAPPER):
        if cast.value in lost and lost <= vocabulary([cast]) - vocabulary([cast.bare()]):
            rule = {"match": Outline(cast, [cast]).shape}
            yield Draft(rule, site_of([old], [new]), remedy_of(None, change, None))


def _can_anchor(node: Node, change: Change) -> bool:
    if node.kind in _NO_ANCHORS or node.role.startswith(t.KEYWORD) or roles.is_attribute(node):
        return False
    if node.kind == t.NAME:
        return not (change.wraps or roles.is_owner(node) or roles.is_local(node))
    if node is not change.old:
        return True
    if change.wraps and node.kind not in (*roles.CALLS, "command"):
        # A value that was put in a wrapper or a comparison was wrong only for how it was used.
        rare = roles.is_distinctive(roles.api_name(node))
        return change.new.kind in roles.CALLS and rare and not roles.is_callee(node)
    # `z.string().uuid()` became `z.uuid()`.
    return not (roles.is_owner(node) and holds(node, change.new))


def _outlines(change: Change, old: Node, new: Node) -> Iterator[tuple[Outline, tuple[Trait, ...]]]:
    """Yield the plainest patterns for an anchor: with `...` for its arguments, or one hole each."""
    if change.wraps and old is not change.old:
        value = _alone(change.old)
        is_whole = value.kind in (t.ARGUMENTS, t.STATEMENT, "command", *t.LITERALS)
        is_passed = change.new.kind in (*roles.CALLS, t.ARGUMENTS) or value.kind == t.NAME
        kept, blank = ([], [value]) if is_passed and not is_whole else ([value], [])
        # A result that the fix began to take is one of the call that gives it.
        kept += roles.calls(old)[:1] if change.new.kind == t.LIST else []
        yield Outline(old, kept, blank, closed=value.kind == t.ARGUMENTS), ()
        return
    if [node.role for node in change.came] == ["?chain"]:
        # That a member may be missing is a fact about its owner, whichever member it is.
        owner, name = change.old.operands[0].bare(), change.old.operands[-1]
        yield Outline(old, [owner], [name]), ()
        return
    lost = [change.old, *_lost(change)]
    positional = any(map(_is_positional, (*change.gone, *change.came)))
    is_added = positional and not change.gone
    is_call = old is change.old and old.kind in roles.CALLS and not change.wraps
    if is_added or is_call or (positional and change.gone != (change.old,)):
        yield Outline(old, lost, closed=True), ()
    if is_call:
        yield Outline(old, [n for n in lost if n.end <= old.children[0].end]), ("open",)
        yield Outline(old, lost), ("open",)
    elif not is_added:
        yield Outline(old, lost), ()


def _lost(change: Change) -> Iterator[Node]:
    """Yield the parts of the old code that the new code lacks, but no local names."""
    stayed = {digest(part) for node in change.came for part in node.walk()}
    waiting = [] if change.wraps else list(change.gone)
    while waiting:
        node = waiting.pop().bare()
        is_prose = node.kind == t.STRING and " " in node.value and node not in change.gone
        if digest(node) in stayed or is_prose or _is_own(node, change):
            continue
        yield node
        if node.kind == t.TEMPLATE:
            yield from (child for child in node.children if child.kind == t.TEXT)
        elif node.kind != t.BLOCK:
            waiting += node.children


def _is_own(node: Node, change: Change) -> bool:
    """Say whether another place would have other code here: a name, or where a value came from."""
    if node.kind == t.MEMBER and not change.came and not roles.is_callee(node):
        return roles.head(node).kind == t.NAME and roles.origin(roles.head(node)) == "local"
    if node.kind == t.NAME and roles.is_owner(node):
        return roles.origin(node) == "local" and node not in change.gone
    return node.role == t.NAME_ROLE or (roles.is_variable(node) and node.role != "?base")


def _drafts(
    outline: Outline, change: Change, new: Node | None, traits: Sequence[Trait]
) -> Iterator[Draft]:
    def drafted(each: Outline) -> Draft:
        remedy = remedy_of(each, change, new)
        site = site_of([each.anchor, *change.gone], [new, *change.came] if new else change.came)
        absence = _absence(each, change, new) if new else {}
        return Draft({"match": each.shape}, site, remedy, tuple(traits), absence)

    swapped = outline.anchor is change.old and change.old.value not in ("", change.new.value)
    is_operator = (
        swapped
        and change.old.kind == change.new.kind
        and not change.wraps
        and not holds(change.old, change.new)
    )
    return variants(outline, drafted, is_operator=is_operator)


def _absence(outline: Outline, change: Change, new: Node) -> dict[str, Any]:
    """Return the keys that keep a rule off the fixed form."""
    if not change.gone and [node.kind for node in change.came] == ["clause"]:
        return {"not-has": change.came[0].value.upper()}
    fixed = Rewrite(outline, new, change.came, loose=True).shape
    if holds(new, outline.anchor):
        idioms, word = new.source.language and new.source.language.idioms, gained(change)
        # What is returned is the caller's to await.
        texts = ["return {0}"] if word == "await" else idioms and idioms.as_good_as.get(word)
        others = [phrase(text, outline.shape) for text in texts or ()]
        return {"not-inside": [fixed, *others] if others else fixed}
    value = _alone(change.old)
    if change.wraps and value in outline.blank and _alone(change.new).kind in roles.CALLS:
        # A constant needs no escaping or copying.
        return {"not": fixed, "where": {hole(value): {"constant": False}}}
    return {"not": fixed}


def _alone(node: Node) -> Node:
    """Return a list's only argument or a statement's expression, or else the node itself."""
    is_frame = node.kind in (t.ARGUMENTS, t.STATEMENT) and len(node.children) == 1
    return node.children[0].bare() if is_frame else node


def _is_positional(node: Node) -> bool:
    return not node.role and node.parent is not None and node.parent.kind == t.ARGUMENTS


def _heir(use: Node, change: Change) -> Node | None:
    """Return the new call or member that has the same owner as a lost one."""
    first = use.operands[0]
    owner = digest(first.operands[0] if use.kind == t.CALL and first.kind == t.MEMBER else first)
    alike = (part for node in change.came for part in node.walk() if part.kind == use.kind)
    heirs = (each for each in alike if roles.api_name(each) not in vocabulary(change.gone))
    return next((each for each in heirs if owner in map(digest, each.walk())), None)


def _is_whole_use(node: Node) -> bool:
    """Say whether this is a call or a rare member, and not just the start of a longer one."""
    if node.kind in roles.CALLS:
        return bool(roles.api_name(node))
    is_start = roles.is_callee(node) or roles.is_owner(node)
    return node.kind == t.MEMBER and not is_start and roles.is_distinctive(roles.api_name(node))
