"""What every reader gives: a draft of a lesson, or the reason why there is none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from guardlint.model import GuardlintError, Severity

Keys = dict[str, Any]


class Unsayable(Exception):
    """A rule cannot come in with its meaning. The text names the construct."""


class Test(NamedTuple):
    """A condition, under the key that a lesson gives it. Any one of the values satisfies it."""

    key: str
    # Each is a `Find` where the key takes patterns.
    values: Sequence[Any]
    capture: str = ""


class Find(NamedTuple):
    """One way to find the mistake."""

    # "match", "verbatim" or "node", and what stands under that key.
    key: str
    value: Any
    tests: tuple[Test, ...] = ()
    focus: str = ""

    def with_tests(self, *tests: Test) -> Find:
        return self._replace(tests=(*self.tests, *tests))


class DraftRule(NamedTuple):
    languages: tuple[str, ...]
    finds: Sequence[Find]
    paths: Sequence[str] = ()
    exclude: Sequence[str] = ()
    fix: str | None = None


class Case(NamedTuple):
    """One of the source's own tests."""

    # Where it is written, and the suffix that its code would have as a file.
    place: str
    suffix: str
    code: str
    is_bad: bool = False
    # Where the test goes by lines: those to flag, those marked as fine, and those that may be either.
    bad_lines: frozenset[int] = frozenset()
    good_lines: frozenset[int] = frozenset()
    open_lines: frozenset[int] = frozenset()


class Draft(NamedTuple):
    source_id: str
    tool: str
    # The file that holds the rule, from the project's root if it lies there; or a repository's URL.
    origin: str
    rules: Sequence[DraftRule] = ()
    message: str = ""
    severity: Severity = "error"
    # A title, where the message is only the remedy; and any longer explanation.
    title: str = ""
    explanation: str = ""
    # The words for an id, where `source_id` is only what is banned.
    name: str = ""
    links: Sequence[str] = ()
    enabled: bool = True
    cases: Sequence[Case] = ()
    # Other rules with the same meaning, for where `rules` fail. They are harder to read.
    fallback: Sequence[DraftRule] = ()
    # Code that the rule must flag, and similar code that it must not, where a reader knows some.
    samples: tuple[str, ...] = ()
    # What did not come in, and changes no finding in the languages that did.
    notes: Sequence[str] = ()
    # For a lesson of another playbook: its text, which takes the place of the rules and words.
    text: str = ""


class Skip(NamedTuple):
    source_id: str
    reason: str


# An error stands for a file that could not be read.
Read = Draft | Skip | GuardlintError


def attempt(source_id: str, read: Callable[..., Draft], *arguments: Any) -> Draft | Skip:
    try:
        return read(*arguments)
    except Unsayable as cause:
        return Skip(source_id, str(cause))
