"""A proved rule with its examples, and what the repository says of it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from guardlint.engine.rule import Rule
from guardlint.lessons.lesson import Example
from guardlint.model import Finding
from guardlint.syntax.language import Language


class Candidate(NamedTuple):
    # The rule as it will be written, and compiled without its fix.
    keys: Mapping[str, Any]
    rule: Rule
    instruction: str
    examples: tuple[Example, ...]
    # How unlikely a person would be to write it.
    cost: float = 0
    # How unlikely its change is to be the fix, where there are several.
    doubt: float = 0
    # The file that it was learnt from, and how many places the fix took out of its reach.
    path: str = ""
    explains: int = 1
    # Finds the code that is already written as the fix is.
    fixed_form: Rule | None = None
    # From the repository: where else the mistake is, and how often the fixed form is used.
    hits: tuple[Finding, ...] = ()
    support: int = 0


class Spared(NamedTuple):
    """Code that must stay unflagged: all of `data`, or one line of it."""

    path: str
    language: Language | None
    data: bytes
    line: int = 0
