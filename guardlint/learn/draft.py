"""A rule that might describe a change. Nothing has been proved of it yet."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from guardlint.syntax.tree import Node

_MOST_CHARACTERS = 240


class Draft(NamedTuple):
    # The rule's keys, without `languages` and the fix.
    rule: Mapping[str, Any]
    # How unlikely a person would be to write this rule: 0 for the obvious one.
    cost: float
    instruction: str
    # The code that the Bad example must show, and the Good one.
    old: tuple[Node, ...]
    new: tuple[Node, ...]
    # A rule for the fixed form, whose uses elsewhere support this one.
    fixed: Mapping[str, Any] = {}
    # The keys `fix` and `imports`.
    fix: Mapping[str, Any] = {}
    # Keys to add if the rule would otherwise flag the fixed code too.
    absence: Mapping[str, Any] = {}


def by_example(old: Node, new: Sequence[Node]) -> str:
    """Return an instruction for a change that no template can state."""
    if not new:
        return "Take it out."
    before, after = code_span(old.text), code_span(" ".join(node.text for node in new))
    if len(before) + len(after) > _MOST_CHARACTERS:
        return "Change it as the lesson's Good example shows."
    return f"Change it as this was changed: {before} became {after}."


def code_span(code: str) -> str:
    """Return code as Markdown, on one line."""
    lines = re.sub(r"(?<=[\w)\]\"'])[ \t]*\r?\n\s*(?=\w)", "; ", code.strip())
    flat = " ".join(lines.split())
    return f"`` {flat} ``" if "`" in flat else f"`{flat}`"
