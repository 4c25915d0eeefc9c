"""Draft rules for a fix that tests whether a call returned anything, before the result is used."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from guardlint.learn import roles
from guardlint.learn.changes import Change, shape
from guardlint.learn.draft import Draft, code_span
from guardlint.learn.sketch import OWNERS, Sketch, Style
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node

_NOTHING = frozenset({"null", "undefined", "None", "nil"})
# The ways to test a variable `{0}`, by language. Any of them counts, and not only the fix's own.
_JAVASCRIPT = ("if (<... {0} ...>) ...", "{0}?.$_", "{0} && $_", "{0} ?? $_", "{0} ? $_ : $_")
_TESTS = {
    "javascript": _JAVASCRIPT,
    "typescript": _JAVASCRIPT,
    "python": (
        "if <... {0} ...>: ...",
        "assert <... {0} ...>",
        "$_ if <... {0} ...> else $_",
        "{0} and $_",
        "{0} or $_",
    ),
    "go": ("{0} == nil", "{0} != nil"),
    "java": ("{0} == null", "{0} != null"),
    "kotlin": ("{0} == null", "{0} != null", "{0}?.$_", "{0} ?: $_"),
}


def null_check_drafts(change: Change) -> Iterator[Draft]:
    """Flag the assignment of the tested variable, wherever no test of it follows."""
    added = change.came[0] if change.came and (change.wraps or not change.gone) else None
    variable = _tested(added.children[0]) if added and added.kind == "if" else None
    if added is None or variable is None:
        return
    assignment = roles.last_assignment(_statements_before(change), {variable.value})
    if assignment and assignment.children[-1].bare().kind == t.CALL:
        yield from _drafts(assignment, variable, added)


def _drafts(assignment: Node, variable: Node, added: Node) -> Iterator[Draft]:
    language = variable.source.language
    tests = _TESTS.get(language.name, ()) if language else ()
    use = _first_member(assignment, variable)
    shown = assignment, *filter(None, [use])
    twins = [part for part in (added.parent or added).walk() if shape(part) in map(shape, shown)]
    instruction = f"Test the result before you use it, as in {code_span(added.children[0].text)}."
    for owner in OWNERS if tests else ():
        sketch = Sketch(assignment, Style(owner), kept=assignment.children[-1].bare())
        if hole := sketch.hole_of(variable):
            tested = [test.format(hole) for test in tests]
            used = {"followed-by": f"{hole}.$_"} if use else {}
            rule = {"match": sketch.pattern, **used, "not-followed-by": tested}
            fixed = {"match": sketch.pattern, "followed-by": tested}
            yield Draft(rule, sketch.cost, instruction, shown, (added, *twins), fixed)


def _statements_before(change: Change) -> Sequence[Node]:
    if change.wraps and change.old.parent:
        return [each for each in change.old.parent.children if each.end <= change.old.start]
    return change.old.children[: change.at]


def _tested(condition: Node) -> Node | None:
    """Return the variable in `x`, `!x`, `x is None` and the like."""
    node = condition.bare()
    if node.kind == t.UNARY or (node.kind == t.BINARY and node.children[-1].text in _NOTHING):
        node = node.children[0].bare()
    return node if node.kind == t.NAME else None


def _first_member(assignment: Node, variable: Node) -> Node | None:
    """Return the first read of one of the variable's members, after the assignment."""
    block = assignment.enclosing(t.BLOCK) or assignment
    later = (part for part in block.walk() if part.start >= assignment.end)
    uses = (part for part in later if part.kind == t.NAME and part.value == variable.value)
    return next((roles.outer(use) for use in uses if roles.is_owner(use)), None)
