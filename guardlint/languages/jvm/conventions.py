"""The tests, manifests and process launchers that Java and Kotlin share."""

from __future__ import annotations

import re

from guardlint.languages.bash import Launchers, shell_in_calls
from guardlint.languages.jvm import testing
from guardlint.languages.sql import SQL_IN_STRINGS
from guardlint.syntax.conventions import (
    Manifest,
)


def _maven(text: str) -> list[str]:
    return _names(re.findall(r"<groupId>\s*(\S+?)\s*</groupId>\s*<artifactId>\s*(\S+?)\s*<", text))


def _gradle(text: str) -> list[str]:
    return _names(re.findall(r"[\"']([\w.-]+):([\w.-]+)[:\"']", text))


def _names(packages: list[tuple[str, str]]) -> list[str]:
    """A package can be named with its group or without."""
    return [name for group, artifact in packages for name in (artifact, f"{group}:{artifact}")]


TESTS = testing.TESTS
MANIFESTS = (
    Manifest("pom.xml", "text", _maven, is_workspace=None),
    Manifest("build.gradle", "text", _gradle, is_workspace=None),
    Manifest("build.gradle.kts", "text", _gradle, is_workspace=None),
)
_LAUNCHERS = Launchers(
    signs=(b"ProcessBuilder", b"getRuntime", b"commandLine"),
    last_name=rb"\b(?:exec|command|processbuilder)",
    whole=r"(?:\w+\.)?exec",
    spread=r"(?:java\.lang\.)?ProcessBuilder|(?:\w+\.)?(?:command|commandLine)",
)
EMBEDDED = (shell_in_calls(_LAUNCHERS), SQL_IN_STRINGS)
