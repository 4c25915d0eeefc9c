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
        comment = re.search(rb"/\*", self.mask) if b"/" in self.mask else None
        doubts = [self.mask.find(b'"'), self.mask.find(b"\f"), comment.start() if comment else -1]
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
        mask, depth, above = self.mask, 0, start
        continued, headers = self.outline.continued, self.outline.headers
        decorated = start == 0 and mask.startswith(b"@")
        for found in re.compile(starts).finditer(mask, start, min(end, self.limit)):
            at = found.start() + 1
            code = mask[above:at].rstrip()
            depth += code.count(b"(") - code.count(b")")
            code_end, above = above + len(code), at
            if depth < 0:
                return  # some text was taken for code, as the `:)` in JSX can be
            if depth == 0:
                # A decorator stays with what it decorates.
                if not (
                    decorated or code.endswith(continued) or (headers and self._is_header(code_end))
                ):
                    if at - code_end > _LONG_COMMENT and (
                        line := self._comment_start(code_end, at)
                    ):
                        yield line
                    yield at
                decorated = found[0].endswith(b"@")

    def _is_header(self, end: int) -> bool:
        """Say whether the code that ends here waits for a body, as `if (a)` does."""
        data = self.data
        line = data.rfind(b"\n", 0, end) + 1
        return data.endswith(b")", 0, end) and data.startswith(self.outline.headers, line)

    def _comment_start(self, start: int, end: int) -> int:
        """Return the line where the comments between two statements can be cut off, or else 0."""
        line = self.mask.find(b"\n", start, end) + 1
        return line if line < end and self.data[start:end].lstrip().startswith(b"/") else 0
