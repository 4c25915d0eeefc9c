"""The frozen values that a check returns."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


class GuardlintError(Exception):
    """No verdict can be given. The text holds the place, the cause and the remedy."""

    def __init__(self, cause: str, path: str = "", line: int = 0) -> None:
        place = f"{path}:{line}" if path and line else path
        super().__init__(f"{place}: {cause}" if place else cause)
        self.cause, self.path, self.line = cause, path, line


class PastLimitError(GuardlintError):
    """A file is refused, since it is past a stated limit. `clause` says which."""

    def __init__(self, clause: str) -> None:
        super().__init__(f"{clause}, so it was not checked. Add it to `exclude` in the settings.")
        self.clause = clause


class Edit(NamedTuple):
    """Text that replaces a range of the unmodified file."""

    line: int
    column: int
    end_line: int
    end_column: int
    text: str
    # The same range as byte offsets, counted after any BOM.
    start: int
    end: int


class Fix(NamedTuple):
    """Edits that belong together, in file order."""

    edits: tuple[Edit, ...]
    safe: bool
    # Where `edits` remove an import: the same fix without that, as another fix may need the import.
    keeping_imports: tuple[Edit, ...] = ()


class Place(NamedTuple):
    """Another piece of code that a finding points to. Positions count as a finding's do."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    # The first line of the code, or a window of a very long one, and the column it starts at.
    snippet: str = ""
    snippet_column: int = 1


class Finding(NamedTuple):
    """One mistake. Lines and columns start at 1, columns count code points, ends are exclusive."""

    lesson: str
    severity: Severity
    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    message: str
    instruction: str
    fingerprint: str = ""
    fix: Fix | None = None
    # The lesson's former ids that stand for this finding.
    aliases: tuple[str, ...] = ()
    # The first line of the code, or a window of a very long one, and the column it starts at.
    snippet: str = ""
    snippet_column: int = 1
    # A digest of the code that survives moving and reformatting; the baseline is keyed on it.
    identity: str = ""
    # The statement around it, on one line and cut short, by which edited code is recognised.
    excerpt: str = ""
    # The bytes of the function or test that holds it, or else of the file.
    owner: tuple[int, int] = (0, 0)
    # The severity that it would have in new code, if that is another.
    new_code: Severity | None = None
    # For a rule on several files, the other places that make this a mistake.
    related: tuple[Place, ...] = ()
    # What `new_code` would be, if the file's head did not say that a tool wrote it.
    unless_generated: Severity | None = None

    def as_new(self) -> "Finding":
        """Return it as it stands in a change that brought it in."""
        return self._replace(severity=self.new_code or self.severity, new_code=None)


class Silenced(NamedTuple):
    """A finding that a comment answers: a suppression, or one that its lesson takes as an excuse."""

    finding: Finding
    reason: str
    # Where the reason stands.
    line: int
    is_suppression: bool = True


class Problem(NamedTuple):
    """Something that could not be checked. `path` is empty where no one file is the cause."""

    path: str
    message: str
    # The lesson whose rule ran past its limit of time or steps, if that is the cause.
    overrun: str = ""
    # The other files that have no full verdict either, since a rule on several needs this one.
    affects: tuple[str, ...] = ()


class Unread(NamedTuple):
    """A file or a folder that a verdict does not cover. It fails nothing."""

    path: str
    # No language reads it, or the code in it; the built-in lessons left it alone; it is a submodule
    # or a nested repository; a sparse checkout leaves it out.
    reason: Literal["language", "foreign", "minified", "repository", "sparse"]
    # Whether the run was asked for this very file.
    is_named: bool = False


class LessonSummary(NamedTuple):
    """What a report says of a lesson that ran."""

    id: str
    title: str
    story: str
    instruction: str
    severity: Severity
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()


class Report(NamedTuple):
    """The result of a check."""

    files_checked: int
    findings: tuple[Finding, ...]
    problems: tuple[Problem, ...] = ()
    lessons: tuple[LessonSummary, ...] = ()
    # Findings that the baseline holds. They fail nothing.
    baselined: tuple[Finding, ...] = ()
    silenced: tuple[Silenced, ...] = ()
    # Whether it holds only what a change brought in.
    is_change: bool = False
    # What the run left out, such as a lesson that could not apply. These fail nothing.
    remarks: tuple[str, ...] = ()
    # Whether a rule on several files found something to compare.
    has_joined: bool = False
    unread: tuple[Unread, ...] = ()
    # Gives the bytes of a checked file, for formats that quote or hash more than one line.
    read: Callable[[str], bytes] = lambda path: b""

    def __eq__(self, other: object) -> bool:
        """Two runs that find the same are equal, though each has its own `read`."""
        return isinstance(other, Report) and self[:-1] == other[:-1]

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self[:-1])

    def exit_code(self, fail_on: Severity = "error") -> int:
        """Return 2 if there is no full verdict, 1 if a finding fails the run, and else 0."""
        if self.problems:
            return 2
        failing = SEVERITIES[: SEVERITIES.index(fail_on) + 1]
        return int(any(finding.severity in failing for finding in self.findings))


def gravest(severities: Iterable[Severity]) -> Severity:
    return min(severities, key=SEVERITIES.index)


def is_lower(severity: Severity, than: Severity) -> bool:
    return SEVERITIES.index(severity) > SEVERITIES.index(than)


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Sort findings as every report lists them."""
    return tuple(
        sorted(
            findings, key=lambda f: (f.path, f.line, f.column, f.end_line, f.end_column, f.lesson)
        )
    )


def suggestion(word: str, known: Iterable[str]) -> str:
    """Return the remedy for a word that is not one of the known ones."""
    from difflib import get_close_matches

    names = sorted(known)
    if close := get_close_matches(word.lower(), names, n=1):
        return f"Did you mean `{close[0]}`?"
    return f"Use one of: {', '.join(names)}." if 0 < len(names) <= 30 else ""
