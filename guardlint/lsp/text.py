"""An editor's buffer, and positions in it in the client's units.

pygls has its own, but also ends a line at a form feed or U+2028, which the protocol does not.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from lsprotocol import types

from guardlint.model import Edit, Finding

_BOM = "\ufeff"
# The codec that counts each position encoding's units, and the bytes in a unit.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@dataclass(frozen=True)
class Text:
    content: str
    encoding: str

    @cached_property
    def lines(self) -> list[str]:
        """Each line with its end. The last has none, and may be empty."""
        return re.split(r"(?<=\n)|(?<=\r)(?!\n)", self.content)

    @property
    def data(self) -> bytes:
        """What a check reads. A lone surrogate stays one character."""
        return self.content.encode(errors="replace")

    def position(self, line: int, column: int) -> types.Position:
        """Convert from a finding's numbers, which start at 1 and leave the BOM out."""
        row = min(max(line, 1), len(self.lines)) - 1
        skipped = row == 0 and self.content.startswith(_BOM)
        before = self.lines[row].rstrip("\r\n")[: max(column, 1) - 1 + skipped]
        codec, size = _UNITS[self.encoding]
        return types.Position(row, len(before.encode(codec, "surrogatepass")) // size)

    def range(self, span: Finding | Edit) -> types.Range:
        start, end = (span.line, span.column), (span.end_line, span.end_column)
        return types.Range(self.position(*start), self.position(*end))

    def line_range(self, line: int) -> types.Range:
        return types.Range(self.position(line, 1), self.position(line, len(self.content) + 1))

    def offset(self, position: types.Position) -> int:
        """Return the index in `content`. A position past a line's end means its end."""
        if position.line >= len(self.lines):
            return len(self.content)
        codec, size = _UNITS[self.encoding]
        units = self.lines[position.line].rstrip("\r\n").encode(codec, "surrogatepass")
        before = units[: position.character * size].decode(codec, "replace")
        return sum(map(len, self.lines[: position.line])) + len(before)

    def changed(self, change: types.TextDocumentContentChangeEvent) -> Text:
        if not isinstance(change, types.TextDocumentContentChangePartial):
            return Text(change.text, self.encoding)
        start, end = self.offset(change.range.start), self.offset(change.range.end)
        return Text(self.content[:start] + change.text + self.content[end:], self.encoding)

    def edit_to(self, data: bytes) -> types.TextEdit:
        """Return one edit, of as few whole lines as can be, that gives this content."""
        old, new = self.lines, Text(data.decode(errors="replace"), self.encoding).lines
        first = min(_shared(old, new), len(old) - 1)
        kept = _shared(old[first:][::-1], new[first:][::-1])
        end = types.Position(len(old) - kept, 0) if kept else self.line_range(len(old)).end
        replaced = types.Range(types.Position(first, 0), end)
        return types.TextEdit(replaced, "".join(new[first : len(new) - kept]))


def _shared(old: list[str], new: list[str]) -> int:
    """Count the lines at the start that are alike."""
    return len(list(takewhile(bool, map(str.__eq__, old, new))))
