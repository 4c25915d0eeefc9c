"""Note what the hooks report, since most mistakes that they stop never reach a commit.

The log is lines of JSON under git's own folder: its version, and then one entry for each finding.
"""

from __future__ import annotations

import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from guardlint.engine.identity import digest
from guardlint.model import Finding, GuardlintError
from guardlint.project.settings import read_settings
from guardlint.system.files import WorkTree
from guardlint.system.git import top_level
from guardlint.system.state import state_folder
from guardlint.system.writes import alone_in, write_file
from guardlint.tuples import NamedTuple

FORMAT_VERSION = 1
MOST_ENTRIES = 5000
Moment = Literal["edit", "shell", "stop", "push"]
_DAMAGE = (ValueError, TypeError, KeyError, OverflowError, RecursionError)


class Logged(NamedTuple):
    lesson: str
    fingerprint: str
    # When it was first reported. The time is in seconds since 1970.
    moment: str
    time: int


def record(root: Path, moment: Moment, findings: Sequence[Finding]) -> None:
    """Add the findings that the log lacks."""
    with suppress(GuardlintError, OSError):  # no failure to log may change what a hook answers
        if not (findings and (path := _path(root)) and read_settings(WorkTree(root)).hook_log):
            return
        path.parent.mkdir(exist_ok=True)
        with alone_in(path.parent):
            rows, now = _rows(path), int(time.time())
            known = {entry.fingerprint for entry in _entries(rows)}
            new = {each.fingerprint: each for each in findings if each.fingerprint not in known}
            if new:
                entries = (Logged(each.lesson, name, moment, now) for name, each in new.items())
                rows += (json.dumps(entry._asdict()) for entry in entries)
                rows = [json.dumps({"version": FORMAT_VERSION}), *rows[-MOST_ENTRIES:], ""]
                write_file(path, "\n".join(rows).encode(), durable=False)


def read_log(root: Path) -> list[Logged]:
    """Return a project's entries, the oldest first."""
    path = _path(root)
    try:
        return _entries(_rows(path)) if path else []
    except OSError as error:
        raise GuardlintError(f"it cannot be read: {error.strerror}.", str(path)) from None


def _path(root: Path) -> Path | None:
    """All work trees of a repository share a log, and each project in it has its own."""
    if (top := top_level(root)) is None:
        return None
    folder = "" if root == top else f"-{digest(os.fsencode(root.relative_to(top)))}"
    return state_folder(root) / f"hook-log{folder}.jsonl"


def _rows(path: Path) -> list[str]:
    try:
        rows = path.read_bytes().decode("utf-8-sig", "replace").split("\n")
    except FileNotFoundError:
        return []
    version = FORMAT_VERSION
    with suppress(*_DAMAGE):  # where the first line is damaged, the entries after it still count
        version, rows = json.loads(rows[0])["version"], rows[1:]
    if version != FORMAT_VERSION:
        cause = f"it has format version {version}, and this guardlint reads version"
        raise GuardlintError(f"{cause} {FORMAT_VERSION}. Upgrade guardlint.", str(path))
    return [row for row in rows if row]


def _entries(rows: Sequence[str]) -> list[Logged]:
    entries = []
    for row in rows:
        with suppress(*_DAMAGE):  # a damaged line is skipped
            fields = json.loads(row)
            lesson, fingerprint, moment = (
                str(fields[name]) for name in ("lesson", "fingerprint", "moment")
            )
            entries.append(Logged(lesson, fingerprint, moment, int(fields["time"])))
    return entries
