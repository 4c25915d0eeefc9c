"""Draft rules for a Bad example that no edit explains: the API that it uses, or all of its code."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint.learn.draft import roles
from guardlint.learn.draft.outline import Outline, whole
from guardlint.learn.values import Draft, Remedy
from guardlint.syntax import tree as t
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

# These only carry the code that the example is about.
_CARRIERS = (t.STATEMENT, t.RETURN, t.GROUP, t.ASSIGN, "declaration", "await")


def example_drafts(bad: Source, good: Source, remedy: Remedy) -> Iterator[Draft]:
    statements = bad.root.children
    code = [each for each in statements if each.kind != t.IMPORT] or statements
    # Beside a good example, several statements differ by their order, which is no pattern.
    if not code or (good.data and len(statements) > 1):
        return
    if len(code) == 1 and (core := _core(code[0])):
        yield Draft({"match": core}, remedy)
    yield Draft({"match": "\n".join(map(_with_holes, code))}, remedy, ("narrowed",))


def _core(node: Node) -> object:
    while node.kind in _CARRIERS and node.children:
        if node.kind == t.ASSIGN and node.children[0].kind == t.MEMBER:
            return None
        node = node.children[-1]
    if handlers := [each for each in node.children if each.kind == t.HANDLER]:
        return whole(handlers[0])
    if node.kind in (*roles.CALLS, t.MEMBER):
        return Outline(node, _settings(node.children[-1])).shape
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
    for part in node.walk() if source.language and source.language.names else ():
        # In `time.sleep(s)` the owner may be a module that the example does not import.
        is_module = roles.is_owner(part) and roles.is_callee(roles.outer(part) or part)
        is_local = roles.is_variable(part) and not (is_module or part.role.endswith("type"))
        if part.start >= at and (is_local or (part.kind, part.role) == (t.NAME, "?imported")):
            name = re.sub(r"[^A-Z0-9]", "_", part.value.upper())
            text, at = f"{text}{source.text(at, part.start)}${name}", part.end
    return (text + source.text(at, node.end)).strip().rstrip(";")
