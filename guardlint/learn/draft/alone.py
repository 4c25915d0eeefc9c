"""Draft rules for a Bad example that no edit explains: the API that it uses, or all of its code."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint.learn.draft import roles
from guardlint.learn.draft.outline import Outline
from guardlint.learn.draft.remedies import site_of
from guardlint.learn.values import Draft, Remedy
from guardlint.syntax import tree as t
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

# These only carry the code that the example is about.
_CARRIERS = (t.STATEMENT, t.RETURN, t.GROUP, t.ASSIGN, "declaration", "await")


def example_drafts(bad: Source, good: Source) -> Iterator[Draft]:
    statements = bad.root.children
    code = [each for each in statements if each.kind != t.IMPORT] or statements
    # Beside a good example, several statements differ by their order, which is no pattern.
    if not code or (good.data and len(statements) > 1):
        return
    advice = "Write it as the Good example does." if good.data else "Do without it."
    draft = Draft({}, site_of([bad.root], []), Remedy("", advice))
    core = _core(code[0]) if len(code) == 1 else None
    if core:
        yield draft._replace(rule={"match": core})
    whole = "\n".join(map(_with_holes, code))
    yield draft._replace(rule={"match": whole}, traits=("narrowed",) if core else ())


def _core(node: Node) -> object:
    while node.kind in _CARRIERS and node.children and not roles.is_set_member(node.children[0]):
        node = node.children[-1]
    if handlers := [each for each in node.children if each.kind == t.HANDLER]:
        parts = (part for each in handlers[0].operands for part in each.walk())
        return Outline(handlers[0], (part for part in parts if not _is_variable(part))).shape
    if node.kind in roles.CALLS:
        return Outline(node, _settings(node.children[-1])).shape
    if node.kind == t.MEMBER:
        return Outline(node).shape
    return _with_holes(node) if node.kind in (t.WRAPPER, t.BINARY, t.STRING) else None


def _settings(items: Node) -> Iterator[Node]:
    """Yield what a call is given that may be the mistake: `verify=False`, or a template."""
    for item in items.children:
        if item.kind == t.OBJECT:
            yield from _settings(item)
        elif item.kind == t.TEMPLATE:
            yield item
        elif roles.is_keyed(item) and item.children[-1].kind in t.LITERALS:
            yield item.children[-1]


def _with_holes(node: Node) -> str:
    """Return code as it is written, with a hole for each of its local names."""
    source, text, at = node.source, "", node.start
    scoped = source.language is not None and source.language.names is not None
    for part in sorted(node.walk(), key=lambda each: each.start) if scoped else ():
        if part.start >= at and _is_variable(part):
            name = re.sub(r"[^A-Z0-9]", "_", part.value.upper())
            text, at = f"{text}{source.text(at, part.start)}${name}", part.end
    return (text + source.text(at, node.end)).strip().rstrip(";")


def _is_variable(node: Node) -> bool:
    if node.kind != t.NAME or node.role.endswith("type"):
        return False
    # In `time.sleep(s)` the owner may be a module that the example does not import.
    member = roles.outer(node) if roles.is_owner(node) else None
    is_module = member is not None and roles.is_callee(member)
    return node.role == "?imported" or (roles.is_local(node) and not is_module)
