"""Draft the rules for one change, whatever its kind, from the code as it stood to the bare API."""

from __future__ import annotations

from collections.abc import Iterator

from guardlint.learn import roles
from guardlint.learn.changes import Change, shape, vocabulary
from guardlint.learn.costs import doubt
from guardlint.learn.draft import Draft, by_example
from guardlint.learn.expressions import expression_drafts
from guardlint.learn.null_checks import null_check_drafts
from guardlint.learn.statements import (
    handler_drafts,
    result_drafts,
    statement_drafts,
    wrapper_drafts,
)
from guardlint.learn.strings import string_drafts
from guardlint.syntax import tree as t
from guardlint.syntax.meaning import spellings
from guardlint.syntax.tree import Node


def drafts(change: Change) -> Iterator[Draft]:
    """Yield every rule worth trying for a change; none for a changed number or local name."""
    yield from handler_drafts(change)
    # Rules that know what the fix was for come before those that only describe its text.
    specific = [*result_drafts(change), *null_check_drafts(change)]
    yield from specific
    for draft in _by_form(change):
        yield draft._replace(cost=draft.cost + 2 * bool(specific))
    for cost, lost in _lost_uses(change):
        yield from expression_drafts(lost, cost)


def _by_form(change: Change) -> Iterator[Draft]:
    if change.old.kind == t.BLOCK:
        yield from statement_drafts(change)
    elif change.wraps and change.old.statement() is change.old and roles.has_body(change.new):
        yield from wrapper_drafts(change)
    else:
        yield from string_drafts(change)
        yield from _destructured(change)
        yield from _unasserted(change)
        if (cost := doubt(change)) is not None:
            yield from expression_drafts(change, cost + 0.5 * change.partial)


def _destructured(change: Change) -> Iterator[Draft]:
    """Draft `$OBJECT.a` for a change to `const { a } = b`, which reads that member."""
    for old, new in change.trail[:2]:
        members = [each for each in spellings(old) if each.kind == t.MEMBER and old.children]
        if members and change.gone and roles.is_distinctive(name := roles.api_name(members[0])):
            rule = {"match": f"$OBJECT.{name}"}
            yield Draft(rule, -0.1, by_example(old, [new]), (old,), (new,))


def _unasserted(change: Change) -> Iterator[Draft]:
    """Draft a rule for `!!` or a cast, where the fix took out that and no name."""
    old, new = change.old, change.new
    lost = vocabulary([old]) - vocabulary([new])
    for cast in (part for part in old.walk() if part.kind == t.WRAPPER and part.value in lost):
        if lost <= vocabulary([cast]) - vocabulary([cast.bare()]):
            pattern = "$VALUE" + cast.source.text(cast.children[0].end, cast.end)
            yield Draft({"match": pattern}, -0.1, by_example(old, [new]), (old,), (new,))


def _lost_uses(change: Change) -> Iterator[tuple[float, Change]]:
    """Yield the calls and members that a larger rewrite did away with, each as its own change."""
    kept = vocabulary(change.came)
    parts = (part for node in change.gone for part in node.walk() if part is not change.old)
    lost = [use for use in filter(_is_whole_use, parts) if roles.api_name(use) not in {"", *kept}]
    if not lost and change.old.kind == t.STATEMENT and change.gone and not change.wraps:
        lost = roles.calls(change.old)[:1]
    # Where a comparison became another, it is the comparison that was wrong.
    compared = change.old.kind == change.new.kind == t.BINARY
    shared_cost = 0.4 * compared + 0.15 * (len(lost) - 1)
    for use in lost[:3]:
        name = roles.api_name(use)
        cost = 1.0 if name in kept else 0.15 if roles.is_distinctive(name) else 0.5
        yield from _as_change(use, change, cost + shared_cost)


def _is_whole_use(node: Node) -> bool:
    """Say whether this is a call or a member, and not just the start of a longer one."""
    is_start = roles.is_callee(node) or roles.is_owner(node)
    return node.kind in (t.MEMBER, *roles.CALLS) and not is_start


def _as_change(use: Node, rewrite: Change, cost: float) -> Iterator[tuple[float, Change]]:
    """Pair a lost use with the one that took its place, or else with all of the new code."""
    block = next((pair for pair in rewrite.trail if pair[0].kind == t.BLOCK), rewrite.trail[-1])
    first = shape(use.operands[0])
    alike = (part for node in rewrite.came for part in node.walk() if part.kind == use.kind)
    if successor := next((part for part in alike if shape(part.operands[0]) == first), None):
        yield cost, Change(((use, successor), block), (use,), (successor,))
    elif use.kind in roles.CALLS or roles.is_distinctive(roles.api_name(use)):
        # `forEach` is fine, and `forEach(async ...)` is not.
        kept = vocabulary(rewrite.came)
        parts = (part for argument in use.children[-1].children for part in argument.children)
        modifiers = tuple(x for x in parts if x.kind == t.TOKEN and x.value not in kept)
        yield cost + 0.1, Change(((use, block[1]), block), modifiers or (use,), rewrite.came)
