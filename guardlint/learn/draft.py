"""A rule that might describe a change. Nothing has been proved of it yet."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from guardlint.syntax.tree import Node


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


def code_span(code: str) -> str:
    """Return code as Markdown, on one line."""
    flat = " ".join(code.split())
    return f"`` {flat} ``" if "`" in flat else f"`{flat}`"
