"""Build the text of code that lies in other code, and keep where each byte of it came from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from guardlint.syntax.language import Language, Span
from guardlint.syntax.source import Source

# Stands for a value that is filled in at run time. Shell and SQL both read it as UNKNOWN.
PLACEHOLDER = b"${{_}}"
# The same in a programming language, where it is a name of which nothing is known.
STAND_IN = b"_filled_in_"

_BLANKS = b" \t\r\n"
_ESCAPE = re.compile(
    rb"\\(?:x[0-9a-f]{2}|u\{[0-9a-f]+\}|ud[89ab]..\\u....|(?-i:u....|U.{8})|[0-7]{1,3}|\r\n|.)",
    re.IGNORECASE | re.DOTALL,
)


class Fragment:
    def __init__(self, host: Source) -> None:
        self.host = host
        self.data = bytearray()
        self.starts: list[int] = []
        self.ends: list[int] = []

    def source(self, language: Language) -> Source:
        return Source(self.host.path, bytes(self.data), language, self.host, self.starts, self.ends)

    def copy(self, start: int, end: int) -> None:
        """Add a stretch of the host as it stands."""
        self.data += self.host.data[start:end]
        self.starts += range(start, end)
        self.ends += range(start + 1, end + 1)

    def insert(self, text: bytes | bytearray, start: int, end: int) -> None:
        """Add text that a stretch of the host stands for."""
        self.data += text
        self.starts += [start] * len(text)
        self.ends += [end] * len(text)

    def part(self, start: int, end: int) -> Fragment:
        """Return a stretch of this fragment's own text."""
        part, kept = Fragment(self.host), slice(start, end)
        part.data, part.starts, part.ends = self.data[kept], self.starts[kept], self.ends[kept]
        return part

    def separate(self, text: bytes) -> None:
        """Add text that has no place in the host."""
        at = self.ends[-1] if self.ends else 0
        self.insert(text, at, at)

    def extend(self, other: Fragment, escaped: bytes = b"") -> None:
        """Add another fragment, with a backslash before each of the `escaped` characters."""
        if not escaped:
            self.data += other.data
            self.starts += other.starts
            self.ends += other.ends
            return
        for byte, start, end in zip(other.data, other.starts, other.ends, strict=True):
            self.insert(b"\\%c" % byte if byte in escaped else b"%c" % byte, start, end)

    def decoded(
        self, value: str, spans: Sequence[Span], escapes: bool, doubled: bytes = b""
    ) -> None:
        """Add the value of a literal, whose content is written in these spans of the host.

        The host's own parser has decoded it. This finds each character's spelling, passing over
        the indentation, line ends and `doubled` characters that decoding drops.
        """
        text = value.encode(errors="replace")
        written = b"".join(self.host.data[start:end] for start, end in spans)
        if written == text:
            for span in spans:
                self.copy(*span)
            return
        places = [at for span in spans for at in range(*span)] or [spans[0][0]]
        at = 0
        characters = [each.encode() for each in text.decode()]
        for index, character in enumerate(characters):
            following = b"".join(characters[index + 1 : index + 2])
            first, at = _spelling(character, following, written, at, escapes)
            if character in doubled and following != character == written[at : at + 1]:
                at += 1
            first, last = (
                places[min(each, len(places) - 1)] for each in (first, max(first, at - 1))
            )
            self.insert(character, first, last + 1)


def joined(host: Source, fragments: Iterable[Fragment], separator: bytes) -> Fragment:
    whole = Fragment(host)
    for fragment in fragments:
        whole.extend(fragment)
        whole.separate(separator)
    return whole


def _spelling(character: bytes, following: bytes, written: bytes, at: int, escapes: bool) -> Span:
    """Return where the next character is written, from an offset on."""
    while at < len(written):
        if escapes and (escape := _ESCAPE.match(written, at)):
            if escape[0][-1] in b"\r\n":
                at = escape.end()
                continue
            # A backslash that starts no escape of the language stays in the value.
            kept = character + following == escape[0][:2] != b"\\\\"
            return at, at + 1 if kept else escape.end()
        if written.startswith(character, at):
            return at, at + len(character)
        if character in _BLANKS:
            return at, at + (written[at] in _BLANKS)
        if not character.isascii() and written[at] > 127:
            return at, at + 1  # a byte that is no UTF-8
        at += 1
    return at, at
