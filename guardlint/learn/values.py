"""What passes between the steps. None of it holds a node, so all of it can leave a worker."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from guardlint.engine.rule import Rule
from guardlint.learn.draft.shapes import WORDS, Keys, Shape, listing, without, words_in
from guardlint.lessons.lesson import Example
from guardlint.model import Finding
from guardlint.syntax.language import Language, Span
from guardlint.syntax.source import Source
from guardlint.syntax.tree import LITERALS

# The index of a pair of files, and of a change among that pair's.
EditId = tuple[int, int]
# The advice where only a name of the fixed form is known, and where nothing is.
AS_IT_DOES = "as the Good example does."
AS_SHOWN, AS_EXAMPLE = f"Use {{}}, {AS_IT_DOES}", f"Write it {AS_IT_DOES}"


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
    # It is one of many commits that are looked at. Later ones may have mended what it left.
    in_history: bool = False
    # Further commits that fixed the same mistake.
    agreeing: tuple[str, ...] = ()


class Remedy(NamedTuple):
    """How an edit mended a mistake."""

    # The fixed form: as the author wrote it, and with any value where the author chose one.
    exact: Shape | None = None
    loose: Shape | None = None
    imports: tuple[str, ...] = ()
    # The instruction, and the title's end where a comparison with the pattern would not give it.
    # Each has `{}` for the fixed form.
    advice: str = "Write {} instead."
    complaint: str = ""


class Edit(NamedTuple):
    """One change that the author made."""

    path: str
    line: int
    code: str
    # The main words that it brought in or took out, and names whose definition it changed.
    marks: Sequence[str] = ("",)
    redefined: Sequence[str] = ()
    # Where the function around it starts.
    function: int = -1
    # It is to code, and not to what changes along with that, such as a manifest or a doc.
    is_code: bool = True
    # The mark that most edits have. Like edits share it.
    kind: str = ""


class Draft(NamedTuple):
    """A rule that might describe one edit."""

    # The rule's keys, with shapes where it has patterns.
    rule: Keys
    remedy: Remedy = Remedy()
    # Why a person would be less likely to write it, or more. `ranking.WEIGHTS` weighs each.
    traits: tuple[str, ...] = ()
    # Keys that keep the rule off the fixed form, for when it would flag that too.
    absence: Keys = {}
    # What narrows it, for the title: "inside `for`".
    setting: str = ""

    def marked(self, *traits: str) -> Draft:
        return self._replace(traits=(*self.traits, *traits))

    def listing(self, names: Sequence[str]) -> Draft:
        """Allow any of these names where the draft has one of them."""
        absence, exact, loose = without([self.absence, *self.remedy[:2]], names)
        remedy = self.remedy._replace(exact=exact, loose=loose)
        return self._replace(rule=listing(self.rule, names), absence=absence, remedy=remedy)

    def gained(self, exact: bool = False) -> tuple[str, ...]:
        """Return the names and literals of the fixed form that the pattern lacks."""
        kinds, form = (*WORDS, *LITERALS), (exact and self.remedy.exact) or self.remedy.loose
        return (*sorted({*words_in(form, kinds)} - {*words_in(self.rule.get("match"), kinds)}),)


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
    # The keys of the fix, perhaps none, where the user wrote the rule.
    fix: dict[str, object] | None = None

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

    @property
    def asks(self) -> bool:
        """Say whether it flags code for what that lacks."""
        return any(key.startswith("not") for key in self.drafts[0].rule)

    @property
    def is_partial(self) -> bool:
        """Say whether a hit took further edits, beside the one that the draft is of."""
        return len(self.explained) >= 2 * self.removed

    def joined(self, other: Theory) -> Theory:
        """Add another's drafts. A hit that overlaps one of these is the same mistake."""
        own = [(pair, *hit) for (pair, _), hit in self.explained.items()]
        further = {
            edit: hit
            for edit, hit in other.explained.items()
            if not any(pair == edit[0] and a < hit[1] and hit[0] < b for pair, a, b in own)
        }
        drafts, explained = self.drafts + other.drafts, {**self.explained, **further}
        sources, left = self.sources + other.sources, self.left | other.left
        return self._replace(drafts=drafts, explained=explained, sources=sources, left=left)


class Candidate(NamedTuple):
    """A rule that is ready to be a lesson."""

    # The rule as it will be written, and compiled without its fix.
    keys: dict[str, Any]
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
