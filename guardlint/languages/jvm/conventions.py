"""The tests and process launchers that Java and Kotlin share."""

from __future__ import annotations

from guardlint.languages.bash import Launchers, shell_in_calls
from guardlint.languages.jvm import testing
from guardlint.languages.jvm.manifests import MANIFESTS as MANIFESTS
from guardlint.languages.sql import SQL_IN_STRINGS

TESTS = testing.TESTS
_LAUNCHERS = Launchers(
    signs=(b"ProcessBuilder", b"getRuntime", b"commandLine"),
    last_name=rb"\b(?:exec|command|processbuilder)",
    whole=r"(?:\w+\.)?exec",
    spread=r"(?:java\.lang\.)?ProcessBuilder|(?:\w+\.)?(?:command|commandLine)",
)
EMBEDDED = (shell_in_calls(_LAUNCHERS), SQL_IN_STRINGS)
