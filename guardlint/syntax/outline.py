"""Find where a file can be cut into pieces that parse on their own, without parsing it.

A cut is made only where everything before it is closed: no string, comment, bracket or statement.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint.tuples import NamedTuple

Span = tuple[int, int]

# These are quicker than a lazy `.*?`, and than a repeat of two choices.
BLOCK_COMMENT = rb"/\*[^*]*+(?:\*(?!/)[^*]*+)*+\*/"
DOUBLE_QUOTED = rb'"[^\\"\n]*+(?:"|(?:\\.[^\\"\n]*+)++")'

# A shorter comment is parsed with the code before it.
_LONG_COMMENT = 300
# Enough of the code before a cut to see how it ends.
_LOOK_BACK = 200
# In the mask every bracket is a parenthesis, and a quote that nothing closes is `"`.
_ALIKE = bytes.maketrans(b"[{]}'`\1", b'(())""\0')


class Outline(NamedTuple):
    """What shows a language's structure in its text. The first four are regular expressions."""

    # Matches the line end before a top-level statement.
    starts: bytes
    # Matches a whole comment or string.
    quoted: bytes
    # The bytes that one of those can start with.
    openers: bytes
    # Matches at the opening quote of a string into which code can be put, in braces.
    interpolates: bytes = rb"(?!)"
    # Matches at the start of a class whose members are told by their indentation.
    owner: bytes = b""
    # How code ends, and how the line of a closing parenthesis starts, if the next line continues it.
    continued: tuple[bytes, ...] = (b"\\",)
    headers: tuple[bytes, ...] = ()


class Cuts:
    """The places at which one file can be cut."""

    def __init__(self, data: bytes, code: bytes, outline: Outline) -> None:
        self.data = data
        self.outline = outline
        # The code alone, as `syntax/mask.py` gives it.
        self.mask = code.translate(_ALIKE)
        # After a quote or a comment that is not closed, the mask cannot be trusted. After a form
        # feed, a statement may start unseen.
        doubts = [self.mask.find(mark) for mark in (b'"', b"/*", b"\f")]
        self.limit = min((at for at in doubts if at >= 0), default=len(data))

    def statements(self) -> Iterator[int]:
        """Yield where the pieces of the file start, after the first."""
        return self._between(self.outline.starts, 0, len(self.data))

    def members(self, start: int, end: int) -> list[int]:
        """Return where the members start, if this piece is a class that can be cut further."""
        owner = self.outline.owner and re.compile(self.outline.owner).match(self.mask, start, end)
        first = owner and re.compile(rb"\n([ \t]+)(?:def |async |@)").search(self.mask, start, end)
        if not first:
            return []
        indent = first[1]
        # With less indentation anywhere, that first definition is nested in something else.
        narrower = re.compile(rb"\n[ \t](?![ \t]{%d})[ \t]*[^\s\0]" % (len(indent) - 1))
        if narrower.search(self.mask, start, end):
            return []
        return list(self._between(rb"\n%b(?:def |async |class |@)" % indent, start, end))

    def code_end(self, start: int, end: int) -> int | None:
        """Return where a class ends, from its last member; None if only the parser can tell."""
        # Another statement may follow it in the piece, and a comment or a `;` may count as its end.
        if end > self.limit or re.compile(rb"\n\S").search(self.mask, start, end):
            return None
        last = start + len(self.mask[start:end].rstrip())
        return None if self.data[last:end].strip() or self.data[last - 1] in b";\\" else last

    def _between(self, starts: bytes, start: int, end: int) -> Iterator[int]:
        mask, depth, counted = self.mask, 0, start
        decorated = start == 0 and mask.startswith(b"@")
        for found in re.compile(starts).finditer(mask, start, min(end, self.limit)):
            at = found.start() + 1
            depth += mask.count(b"(", counted, at) - mask.count(b")", counted, at)
            code, counted = counted, at
            if depth < 0:
                return  # some text was taken for code, as the `:)` in JSX can be
            if depth == 0:
                # A decorator stays with what it decorates.
                if not decorated:
                    yield from self._before(code + len(mask[code:at].rstrip(b"\0 \t\r\n")), at)
                decorated = found[0].endswith(b"@")

    def _before(self, code_end: int, at: int) -> Iterator[int]:
        """Cut before a statement and before its long comment, unless the code above runs on."""
        data = self.data
        between = data[code_end:at].lstrip()
        if between[:1] in (b"", b"#") or between.startswith((b"//", b"/*")):
            code = data[max(code_end - _LOOK_BACK, 0) : code_end]
            if code.endswith(self.outline.continued) or (
                code.endswith(b")") and code.rpartition(b"\n")[2].startswith(self.outline.headers)
            ):
                return
            if len(between) > _LONG_COMMENT and between.startswith(b"/"):
                line = self.mask.find(b"\n", code_end, at) + 1
                if 0 < line < at:
                    yield line
        yield at
