"""What passes between the steps. None of it holds a node, so all of it can leave a worker."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from guardlint.engine.rule import Rule
from guardlint.learn.draft.shapes import Keys, Shape
from guardlint.lessons.lesson import Example
from guardlint.model import Finding
from guardlint.syntax.language import Language, Span
from guardlint.syntax.source import Source

# The index of a pair of files, and of a change among that pair's.
EditId = tuple[int, int]


class Pair(NamedTuple):
    """One file, or one example, before the fix and after it."""

    path: str
    language: Language | None
    before: bytes
    after: bytes
    # Where these are only the code of a component or a notebook: the suffix that selects its
    # grammar, and the file's line for each line of `before`.
    suffix: str = ""
    lines: tuple[int, ...] = ()

    def __hash__(self) -> int:
        return hash((self.path, self.before, self.after))

    def sources(self) -> tuple[Source, Source]:
        path = self.path + self.suffix
        return Source(path, self.before, self.language), Source(path, self.after, self.language)

    def line_in_file(self, line: int) -> int:
        return self.lines[min(line, len(self.lines)) - 1] if self.lines else line


class Incident(NamedTuple):
    """Code before a fix and after it."""

    pairs: Sequence[Pair] = ()
    title: str = ""
    story: str = ""
    commit: str = ""
    # The pairs are the user's own examples: all of each "before" is bad, and no "after" is.
    examples: bool = False
    # Other languages that the examples may be in, where nothing says which is meant.
    also: tuple[str, ...] = ()
    # The words of the source files that the fix deleted.
    deleted: frozenset[str] = frozenset()
    # Further commits that fixed the same mistake.
    agreeing: tuple[str, ...] = ()


class Remedy(NamedTuple):
    """What to say of a mistake, and how one edit mended it."""

    # Ends the title, as "without `timeout`" does.
    complaint: str
    # The instruction with no code, and with `{}` for the fixed form.
    plain: str
    advice: str = ""
    # The fixed form: as the author wrote it, and with any value where the author chose one.
    exact: Shape | None = None
    loose: Shape | None = None
    # The imports that `exact` needs, and the names in it that the file does not import.
    imports: tuple[str, ...] = ()
    undeclared: tuple[str, ...] = ()
    # `exact` is right in any file, so it can be an autofix.
    is_portable: bool = False


class Edit(NamedTuple):
    """One change that the author made."""

    path: str
    line: int
    code: str
    remedy: Remedy
    # A word that it brought in or took out. Like edits share it.
    kind: str = ""


class Draft(NamedTuple):
    """A rule that might describe one edit."""

    # The rule's keys, with shapes where it has patterns.
    rule: Keys
    remedy: Remedy
    # Why a person would be less likely to write it, or more. `ranking.WEIGHTS` weighs each.
    traits: tuple[str, ...] = ()
    # Keys that keep the rule off the fixed form, for when it would flag that too.
    absence: Keys = {}
    # What narrows it, for the title: "inside `for`".
    setting: str = ""

    def marked(self, *traits: str) -> Draft:
        return self._replace(traits=(*self.traits, *traits))


class Theory(NamedTuple):
    """A rule, which flags what any of its drafts does, and what the repository says of it."""

    drafts: tuple[Draft, ...]
    languages: tuple[str, ...]
    # The edits that it explains, each with the hit that the edit took away.
    explained: Mapping[EditId, Span]
    # How many edits its drafts came from. It may explain others, which were mended in other ways.
    sources: int = 1
    # Its first draft, compiled.
    compiled: Rule | None = None
    # The places that it flags once the fix is made: path, line and column.
    left: frozenset[tuple[str, int, int]] = frozenset()

    @property
    def removed(self) -> int:
        """How many hits the fix took away. One may have taken several edits."""
        return len({(pair, hit) for (pair, _), hit in self.explained.items()})

    @property
    def files(self) -> int:
        return len({pair for pair, _ in self.explained})

    @property
    def traits(self) -> set[str]:
        return {trait for draft in self.drafts for trait in draft.traits}

    def joined(self, other: Theory) -> Theory:
        """Add another's drafts. A hit that overlaps one of these is the same mistake."""
        own = [(pair, *hit) for (pair, _), hit in self.explained.items()]
        further = {
            edit: hit
            for edit, hit in other.explained.items()
            if not any(pair == edit[0] and a < hit[1] and hit[0] < b for pair, a, b in own)
        }
        # A pattern is not worth listing beside one that explains all of its edits.
        kept = self.drafts if self.explained.keys() - other.explained.keys() else ()
        drafts, explained = kept + other.drafts, {**self.explained, **further}
        sources, left = self.sources + other.sources, self.left | other.left
        compiled = self.compiled if kept else other.compiled
        return Theory(drafts, self.languages, explained, sources, compiled, left)


class Candidate(NamedTuple):
    """A rule that is ready to be a lesson."""

    # The rule as it will be written, and compiled without its fix.
    keys: Keys
    rule: Rule
    title: str
    instruction: str
    examples: tuple[Example, ...]
    confidence: Literal["sure", "doubtful"]
    evidence: str
    # The edits that it explains, and like ones that it does not.
    explained: Sequence[Edit]
    missed: Sequence[Edit]
    # The message of its commit names what the edits changed.
    is_mentioned: bool
    # Finds the code that is already written as the fix is.
    fixed_form: Rule | None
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
