"""Follow a path and a line from an earlier state of a project to today's."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import takewhile
from operator import eq

from guardlint.system.files import Files
from guardlint.tuples import NamedTuple


class Earlier(NamedTuple):
    """The state that today's is compared with."""

    files: Files
    # Today's name of each file that was renamed.
    renamed: Mapping[str, str] = {}


class Followed:
    """Compares a file's two states when it is first asked about one of its lines."""

    def __init__(self, earlier: Earlier | None, files: Files) -> None:
        self.earlier = earlier
        self.files = files
        self._lines: dict[str, dict[int, int]] = {}

    def path(self, path: str) -> str:
        return self.earlier.renamed.get(path, path) if self.earlier else path

    def line(self, path: str, line: int) -> int:
        """Return where a line stands now, as it was or edited in its place; 0 if nowhere."""
        if self.earlier and path not in self._lines:
            old, new = _rows(self.earlier.files, path), _rows(self.files, self.path(path))
            self._lines[path] = _line_numbers(old, new)
        return self._lines.get(path, {}).get(line, 0)


def _rows(files: Files, path: str) -> list[bytes]:
    try:
        return [row.strip() for row in files.read(path).splitlines()]
    except OSError:  # it is on one side only, or its check names the cause
        return []


def _line_numbers(old: list[bytes], new: list[bytes]) -> dict[int, int]:
    from difflib import SequenceMatcher

    # Most of a file is the same at both ends, and the matcher is slow.
    head = sum(takewhile(bool, map(eq, old, new)))
    tail = sum(takewhile(bool, map(eq, reversed(old[head:]), reversed(new[head:]))))
    runs = [(0, 0, head), (len(old) - tail, len(new) - tail, tail)]
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        if end - start == new_end - new_start:
            runs.append((head + start, head + new_start, end - start))
    return {start + n: new_start + n for start, new_start, size in runs for n in range(1, size + 1)}
