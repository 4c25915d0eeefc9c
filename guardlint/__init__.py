"""The public API, as docs/plugins.md and docs/python-api.md show it. Other modules are private."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from guardlint.version import __version__

if TYPE_CHECKING:
    from guardlint.engine.coded import Code, CodedRule, File, rule
    from guardlint.engine.cross_file import Fact, cross_file_rule
    from guardlint.engine.values import quantity
    from guardlint.model import (
        Edit,
        Finding,
        Fix,
        GuardlintError,
        LessonSummary,
        Place,
        Problem,
        Report,
        Unread,
    )
    from guardlint.project.hookspecs import hookimpl
    from guardlint.verdict import check

__all__ = [
    "Code",
    "CodedRule",
    "Edit",
    "Fact",
    "File",
    "Finding",
    "Fix",
    "GuardlintError",
    "LessonSummary",
    "Place",
    "Problem",
    "Report",
    "Unread",
    "__version__",
    "check",
    "cross_file_rule",
    "hookimpl",
    "quantity",
    "rule",
]

# Importing the package costs nothing until a name is used.
_HOMES = {
    **dict.fromkeys(["Code", "CodedRule", "File", "rule"], "engine.coded"),
    **dict.fromkeys(["Fact", "cross_file_rule"], "engine.cross_file"),
    "hookimpl": "project.hookspecs",
    "quantity": "engine.values",
    "check": "verdict",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'guardlint' has no attribute {name!r}")
    return getattr(import_module(f"guardlint.{_HOMES.get(name, 'model')}"), name)
