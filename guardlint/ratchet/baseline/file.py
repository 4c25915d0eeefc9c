"""Read and write the baseline's file: one sorted line for each frozen finding."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from guardlint.model import Finding, GuardlintError
from guardlint.output.plain import one_line
from guardlint.project.settings import BASELINE_FILE
from guardlint.system.files import Files, read_text
from guardlint.tuples import NamedTuple

FORMAT_VERSION = 1

_HEAD = f"""\
# Findings that guardlint has frozen. Do not edit: `guardlint baseline` lowers this file,
# and resolves a merge conflict in it.
version {FORMAT_VERSION}
"""
_NUMBER = r"\d{1,12}(?:\.\d{1,6})?"
_ENTRY = rf"(\S+) (\S+) ([\w~]+(?::\S+)?)(?: =({_NUMBER}))?(?: @(\w+))?(?: #(.*))?"
_EXCERPT_CHARACTERS = 300
_REMEDY = f"Restore the file from git, as with `git checkout HEAD -- {BASELINE_FILE}`."


class Entry(NamedTuple):
    path: str
    lesson: str
    identity: str
    # A metric's value.
    amount: float | None = None
    # Makes two lowerings differ where git would else take them for one, and keep too much debt.
    mark: str = ""
    # For the reader of a diff. It also recognises the statement once that is edited.
    excerpt: str = ""
    line: int = 0

    @property
    def key(self) -> tuple[str, str, str]:
        """Entries with one key stand for the same code, written more than once."""
        return self.path, self.lesson, self.identity


class Baseline(NamedTuple):
    entries: tuple[Entry, ...] = ()
    # The metrics that have had their first recording.
    metrics: frozenset[str] = frozenset()
    # The line of git's first conflict marker. The entries are then those of either side.
    conflict: int = 0


def read_baseline(files: Files, *, conflicted: bool = False) -> Baseline | None:
    """Return a project's baseline, or None if it has none."""
    if not files.is_file(BASELINE_FILE):
        return None
    baseline = parse(read_text(files, BASELINE_FILE))
    if baseline.conflict and not conflicted:
        cause = "it holds a merge conflict. Run `guardlint baseline`, which resolves it."
        raise GuardlintError(cause, BASELINE_FILE, baseline.conflict)
    return baseline


# A language server asks at every keystroke.
@lru_cache(maxsize=2)
def parse(text: str) -> Baseline:
    sides: Mapping[str, list[Entry]] = {side: [] for side in ("", "<", "|", "=")}
    metrics: set[str] = set()
    side, conflict, versioned = "", 0, False
    as_entry = re.compile(_ENTRY).fullmatch
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line[0] == "#":
            continue
        if line.startswith(("<<<<<<<", "|||||||", "=======", ">>>>>>>")):
            side, conflict = line[0].strip(">"), conflict or number
        elif line.startswith("version ") and line.count(" ") == 1:
            _check_version(line[8:], number)
            versioned = True
        elif line.startswith("metric ") and line.count(" ") == 1:
            metrics.add(_unescaped(line[7:]))
        elif found := as_entry(line):
            path, lesson, identity, amount, mark, excerpt = found.groups("")
            value = float(amount) if amount else None
            names = _unescaped(path), _unescaped(lesson)
            sides[side].append(Entry(*names, identity, value, mark, excerpt.strip(), number))
        else:
            raise GuardlintError(
                f"this line is not a baseline's entry. {_REMEDY}", BASELINE_FILE, number
            )
    if not versioned:
        raise GuardlintError(f"it has no `version` line. {_REMEDY}", BASELINE_FILE, 1)
    entries = (*sides[""], *_either(sides["<"], sides["="]))
    return Baseline(entries, frozenset(metrics), conflict)


def render(baseline: Baseline) -> str:
    metrics = "".join(f"metric {_escaped(name)}\n" for name in sorted(baseline.metrics))
    lines = "".join(sorted(map(_line, baseline.entries)))
    return f"{_HEAD}{metrics}\n{lines}" if lines else f"{_HEAD}{metrics}"


def entry_for(finding: Finding) -> Entry:
    excerpt = one_line(finding.excerpt)[:_EXCERPT_CHARACTERS].rstrip()
    return Entry(finding.path, finding.lesson, finding.identity, excerpt=excerpt)


def amount_text(amount: float) -> str:
    return f"{amount:.2f}".rstrip("0").rstrip(".")


def _line(entry: Entry) -> str:
    line = f"{_escaped(entry.path)} {_escaped(entry.lesson)} {entry.identity}"
    if entry.amount is not None:
        line += f" ={amount_text(entry.amount)}"
    if entry.mark:
        line += f" @{entry.mark}"
    return f"{line} # {entry.excerpt}\n" if entry.excerpt else f"{line}\n"


def _check_version(version: str, line: int) -> None:
    if version != str(FORMAT_VERSION):
        cause = f"the baseline has format version {version}, and this guardlint reads version"
        raise GuardlintError(f"{cause} {FORMAT_VERSION}. Upgrade guardlint.", BASELINE_FILE, line)


def _either(ours: Iterable[Entry], theirs: Iterable[Entry]) -> list[Entry]:
    """Allow what either side of a conflict allows, but nothing twice."""
    groups: dict[tuple[str, ...], tuple[list[Entry], list[Entry]]] = {}
    for side, entries in enumerate((ours, theirs)):
        for entry in entries:
            groups.setdefault(entry.key, ([], []))[side].append(entry)
    return [entry for sides in groups.values() for entry in max(sides, key=_room)]


def _room(entries: list[Entry]) -> tuple[int, float]:
    return len(entries), sum(entry.amount or 0 for entry in entries)


def _escaped(name: str) -> str:
    """Write what would end a field, or pass for a comment or a conflict marker, as `%XX`."""

    def escape(found: re.Match[str]) -> str:
        return "".join(f"%{byte:02X}" for byte in found[0].encode(errors="surrogateescape"))

    return re.sub("^[#<=>|]|[\\s%\0-\x1f\x7f-\x9f\udc80-\udcff]", escape, name)


def _unescaped(name: str) -> str:
    if "%" not in name:
        return name
    from urllib.parse import unquote

    return unquote(name, errors="surrogateescape")
