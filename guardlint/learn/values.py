"""What passes between the steps. None of it holds a node, so all of it can leave a worker."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from guardlint.engine.rule import Rule
from guardlint.learn.draft.shapes import Shape
from guardlint.lessons.lesson import Example
from guardlint.model import Finding
from guardlint.syntax.language import Language, Span

# The index of a pair of files, and of a change among that pair's.
EditId = tuple[int, int]
# Why a person would be less likely to write a rule, or more. `ranking.WEIGHTS` weighs each.
Trait = str


class Edit(NamedTuple):
    """One change that the author made."""

    path: str
    line: int
    code: str
    # The main word that it brought in or took out. Like edits share it.
    key: str


class Site(NamedTuple):
    """Where a rule must tell one edit's old code from its new code."""

    before: Span
    after: Span
    # The code that the Bad example must show, and the Good one.
    bad: tuple[Span, ...]
    good: tuple[Span, ...]


class Remedy(NamedTuple):
    """What to say of a mistake, and how one edit mended it."""

    # Ends the title, as "without `timeout`" does.
    complaint: str
    # The instruction, with `{}` for the fixed form.
    advice: str
    # The fixed form: as the author wrote it, and with any value where the author chose one.
    exact: Shape | None = None
    loose: Shape | None = None
    # The imports that `exact` needs as an autofix; None if it cannot be one.
    imports: tuple[str, ...] | None = None
    # The names in it that the file neither defines nor imports.
    undeclared: tuple[str, ...] = ()
    # The instruction where the fixed form is too long, or too much about one place.
    plain: str = ""
    # False where the code was rewritten or a text replaced, so that no one thing is the remedy.
    is_clear: bool = True
    # Whether the new code needs no variable and no wording of this one place.
    is_general: bool = False


class Draft(NamedTuple):
    """A rule that might describe one edit."""

    # The rule's keys, with shapes where it has patterns.
    rule: Mapping[str, Any]
    site: Site
    remedy: Remedy
    traits: tuple[Trait, ...] = ()
    # Keys that keep the rule off the fixed form, for when it would flag that too.
    absence: Mapping[str, Any] = {}
    # What narrows it, for the title: "inside `for`".
    setting: str = ""
    # The name of the function or member that it is about.
    subject: str = ""


class Theory(NamedTuple):
    """A rule for all the edits that gave the same draft, and what the repository says of it."""

    rule: Mapping[str, Any]
    languages: tuple[str, ...]
    drafts: Mapping[EditId, Draft]
    compiled: Rule | None = None
    # The places that it flags once the fix is made: path, line and column.
    left: frozenset[tuple[str, int, int]] = frozenset()

    @property
    def first(self) -> Draft:
        return next(iter(self.drafts.values()))


class Candidate(NamedTuple):
    """A rule that is ready to be a lesson."""

    # The rule as it will be written, and compiled without its fix.
    keys: Mapping[str, Any]
    rule: Rule
    title: str
    instruction: str
    examples: tuple[Example, ...]
    confidence: Literal["sure", "doubtful"]
    evidence: str
    # The file that it was learnt from, the edits that it explains, and like ones that it does not.
    path: str = ""
    explained: Sequence[Edit] = ()
    missed: Sequence[Edit] = ()
    # Finds the code that is already written as the fix is.
    fixed_form: Rule | None = None
    # From the work tree: where else the mistake is, and how often the fixed form is used.
    hits: tuple[Finding, ...] = ()
    support: int = 0

    @property
    def is_sure(self) -> bool:
        return self.confidence == "sure"


class Spared(NamedTuple):
    """Code that must stay unflagged: all of `data`, or one line of it."""

    path: str
    language: Language | None
    data: bytes
    line: int = 0
