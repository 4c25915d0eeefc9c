"""Write code as a pattern where no fix shows which of its parts matter."""

from __future__ import annotations

import re

from guardlint.learn import roles
from guardlint.learn.printing import LISTS, REST, bracketed, spliced, tidy
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node


def outline(node: Node, kept: Node) -> str:
    """Return a compound statement as a pattern for any like it, whatever its bodies hold."""

    def part(each: Node) -> str:
        if each.kind == t.BLOCK or (each.kind in LISTS and not each.start <= kept.start < each.end):
            return bracketed(each, [REST])
        if each.kind == t.NAME and roles.is_local(each) and roles.origin(each) != "module":
            return "$_"
        return spliced(each, part, [c for c in each.children if c.role == "?handler"])

    return tidy(part(node), node)


def with_holes(node: Node) -> str:
    """Return code as it is written, with a hole for each of its local names."""
    source, text, at = node.source, "", node.start
    scoped = source.language is not None and source.language.names is not None
    for part in sorted(node.walk(), key=lambda each: each.start) if scoped else ():
        if part.kind != t.NAME or part.start < at or part.role.endswith("type"):
            continue
        owner = roles.outer(part) if roles.is_owner(part) else None
        # In `time.sleep(s)` the owner may be a module that the example does not import.
        if part.role == "?imported" or (
            roles.is_local(part) and not (owner and roles.is_callee(owner))
        ):
            hole = re.sub(r"[^A-Z0-9]", "_", part.value.upper())
            text, at = f"{text}{source.text(at, part.start)}${hole}", part.end
    return (text + source.text(at, node.end)).strip().rstrip(";")
