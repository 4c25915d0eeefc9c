"""The tests and process launchers that Java and Kotlin share."""

from __future__ import annotations

import re

from guardlint.languages.bash import Launchers, shell_in_calls
from guardlint.languages.jvm import testing
from guardlint.languages.jvm.manifests import MANIFESTS as MANIFESTS
from guardlint.languages.sql import SQL_IN_STRINGS
from guardlint.syntax import tree as t
from guardlint.syntax.meaning import dotted_names
from guardlint.syntax.tree import Node

TESTS = testing.TESTS


def _launcher_names(callee: Node) -> list[str]:
    """A launcher may be a method of what a call returns."""
    names = [name for name in dotted_names(callee) if name]
    owner = callee.children[0] if callee.kind == t.MEMBER else None
    if owner and not names and re.search(r"getRuntime|ProcessBuilder", owner.text):
        return [callee.children[-1].value]
    return names


_LAUNCHERS = Launchers(
    signs=(b"ProcessBuilder", b"getRuntime", b"commandLine"),
    last_name=rb"\b(?:exec|command|processbuilder)",
    whole=r"(?:\w+\.)?exec",
    spread=r"(?:java\.lang\.)?ProcessBuilder|(?:\w+\.)?(?:command|commandLine)",
    names=_launcher_names,
)
EMBEDDED = (shell_in_calls(_LAUNCHERS), SQL_IN_STRINGS)
