"""One file's bytes, with what is derived from them on demand."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, wraps
from itertools import accumulate, islice
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from guardlint.syntax.language import Language, Span
from guardlint.syntax.once import cached_property
from guardlint.syntax.pieces import FEWEST_BYTES, Pieces
from guardlint.syntax.tree import Node

if TYPE_CHECKING:
    import tree_sitter as ts

Key = TypeVar("Key")
Value = TypeVar("Value")

BOM = b"\xef\xbb\xbf"
# For more words, splitting a file into its own is quicker than searching it for each.
_MOST_SEARCHED = 6
_MOST_SEARCHED_IN_LONG = 24
_FEWEST_FOR_EXPRESSION = 4000
_WORD = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"
# In code, each of these is more common than the one before it.
_COMMON_LETTERS = b"wvbygh_mpfucdlionarste"
_SPACES = bytes(byte if byte in _WORD else 32 for byte in range(256))
_BLANKS = bytes(byte if byte in b"\r\n" else 32 for byte in range(256))


def words(data: bytes) -> list[bytes]:
    """Split into runs of ASCII letters, digits and underscores."""
    return data.translate(_SPACES).split()


class Source:
    """A file, or a fragment of one. Offsets count bytes after any BOM."""

    def __init__(
        self,
        path: str,
        data: bytes,
        language: Language | None,
        host: Source | None = None,
        offsets: Sequence[int] = (),
        ends: Sequence[int] = (),
    ) -> None:
        self.path = path
        self.data = data.removeprefix(BOM)
        self.language = language
        # For a fragment: the source it lies in, and where there each of its bytes starts and ends.
        self.host = host
        self.offsets = offsets
        self.ends = ends
        # For a fragment: whether it is a section of its host, as `Embedded` defines that.
        self.is_section = False
        # Whether a rule that backtracks gives up early, as the file can be checked again.
        self.short_limits: bool = host.short_limits if host else False
        # How many folders down the outermost package around the file is; 0 if none is known.
        self.package_depth = 0
        # For a pattern: each hole as it was written, by the span of what stands in for it.
        self.holes: dict[Span, str] = {}
        # Whether the root is `Pieces`, or will be.
        self.is_in_pieces = False
        # Turns the fast path off, so that a test can compare the two.
        self.exhaustive = False
        # The spans whose tree the coded rule that ran last has looked at.
        self.looked_at: set[Span] = set()
        # tree-sitter's tree, once a grammar has parsed all of the source.
        self.raw_tree: ts.Tree | None = None
        self._held: dict[bytes, bool] = {}
        self._words: dict[bytes, bool] = {}
        self._endings: dict[bytes, bool] = {}
        # By a word, an offset before which it does not stand.
        self._earliest: dict[bytes, int] = {}
        self._offsets: dict[bytes, list[int]] = {}
        self._caches: defaultdict[object, dict[Any, Any]] = defaultdict(dict)

    @cached_property
    def root(self) -> Node:
        if self.language is None:
            return Node(self, "file", 0, len(self.data))
        return self.language.parse(self)

    @cached_property
    def comments(self) -> Sequence[Span]:
        return self.language.comments(self) if self.language else ()

    @cached_property
    def uncommented(self) -> bytes:
        """The bytes with blanks in the place of each comment."""
        data = bytearray(self.data)
        for start, end in self.comments:
            data[start:end] = data[start:end].translate(_BLANKS)
        return bytes(data)

    @cached_property
    def lowered(self) -> bytes:
        return self.data.lower()

    @cached_property
    def spaced(self) -> bytes:
        """The words alone, each with a space on either side, one byte later than in `data`."""
        data = self.lowered if self.language and self.language.folds_case else self.data
        return b" %b " % data.translate(_SPACES)

    @cached_property
    def line_starts(self) -> list[int]:
        lines = self.data.splitlines(keepends=True)
        ended = self.data.endswith((b"\n", b"\r"))
        return [0, *accumulate(map(len, lines if ended else lines[:-1]))]

    @cached_property
    def newline(self) -> str:
        first = self.data[: self.line_starts[1]] if len(self.line_starts) > 1 else b"\n"
        return "\r\n" if first.endswith(b"\r\n") else chr(first[-1])

    @cached_property
    def _ascii(self) -> bool:
        return self.data.isascii()

    def text(self, start: int, end: int) -> str:
        return self.data[start:end].decode(errors="replace")

    def line(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def line_span(self, line: int) -> Span:
        """Return the span of a line without its line end."""
        starts = self.line_starts
        start, end = starts[line - 1], starts[line] if line < len(starts) else len(self.data)
        while end > start and self.data[end - 1] in b"\r\n":
            end -= 1
        return start, end

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and the column in code points, both from 1."""
        line = self.line(offset)
        return line, self.column(self.line_starts[line - 1], offset)

    def column(self, line_start: int, offset: int) -> int:
        return 1 + (offset - line_start if self._ascii else len(self.text(line_start, offset)))

    def occurrences(self, word: bytes, start: int = 0, end: int | None = None) -> Iterator[int]:
        """Yield where a whole word stands, or anything else wherever it stands."""
        end = len(self.data) if end is None else end
        if word.translate(None, _WORD):
            return find_all(self.data, word, start, end)
        # A search for what ends in a blank is slow in so many blanks, so that one is tested after.
        spaced, length = self.spaced, len(word) + 1
        if self.language and self.language.folds_case:
            word = word.lower()
        return (
            at for at in find_all(spaced, b" " + word, start, end + 1) if spaced[at + length] == 32
        )

    def every(self, word: bytes) -> list[int]:
        """As `occurrences`, for a word that many files are searched for. The list is kept."""
        if (found := self._offsets.get(word)) is None:
            found = self._offsets[word] = self._first(word, None)
        return found

    def count(self, word: bytes, most: int) -> int:
        """Return how many offsets `every` has, and stop at the `most` that matter."""
        if (found := self._offsets.get(word)) is None:
            found = self._first(word, most)
            if len(found) < most:
                self._offsets[word] = found
        return len(found)

    def _first(self, word: bytes, most: int | None) -> list[int]:
        if self.language and self.language.folds_case:
            return list(islice(self.occurrences(word), most))
        found, size = _expression(word).finditer(self.data, self._earliest.get(word, 0)), len(word)
        return [each.end() - size for each in islice(found, most)]

    @property
    def is_parsed(self) -> bool:
        return "root" in vars(self)

    def has_word(self, word: bytes) -> bool:
        if (found := self._words.get(word)) is None:
            there = self.holds(word.lower()) and next(self.occurrences(word), None) is not None
            found = self._words[word] = there
        return found

    def words_among(self, wanted: frozenset[bytes]) -> frozenset[bytes]:
        if len(wanted) <= _MOST_SEARCHED:
            return frozenset(filter(self.has_word, wanted))
        data = self.data
        if self.language and self.language.folds_case:
            own = set(self.spaced.split())
            present = frozenset(word for word in wanted if word.lower() in own)
        elif len(wanted) <= _MOST_SEARCHED_IN_LONG and len(data) >= _FEWEST_FOR_EXPRESSION:
            places = {w: at.end() - len(w) for w in wanted if (at := _expression(w).search(data))}
            self._earliest |= places
            present = frozenset(places)
        else:
            present = wanted.intersection(self.spaced.split())
        self._words.update(dict.fromkeys(present, True))
        return present

    def has_ending(self, word: bytes) -> bool:
        """Say whether some word of the source ends in this one, in any letter case."""
        if (found := self._endings.get(word)) is None:
            found = self._endings[word] = self.holds(word) and word + b" " in self._lowered_words
        return found

    @cached_property
    def _lowered_words(self) -> bytes:
        return self.spaced.lower()

    def holds(self, text: bytes) -> bool:
        """Say whether a text in lower case is in the source, in any letter case."""
        if (found := self._held.get(text)) is None:
            found = self._held[text] = text in self.lowered
        return found

    def again(self, *, piecewise: bool) -> Source:
        """Return this file unparsed.

        If `piecewise`, it is parsed only as far as it is looked at, and may raise `NeedsWhole`.
        """
        other = Source(self.path, b"", self.language)
        other.data, other.short_limits = self.data, self.short_limits
        can_be_cut = self.language is not None and self.language.outline is not None
        other.is_in_pieces = piecewise and can_be_cut and len(self.data) >= FEWEST_BYTES
        other.lowered, other._held = self.lowered, self._held
        other.package_depth = self.package_depth
        return other

    @cached_property
    def whole(self) -> Source:
        """This source with one tree of all of it."""
        return self.again(piecewise=False) if isinstance(self.root, Pieces) else self

    def in_comment(self, offset: int) -> bool:
        if raw := self._raw_at(offset):
            return bool(raw.type.endswith("comment"))
        index = bisect_right(self.comments, (offset, len(self.data))) - 1
        return index >= 0 and offset < self.comments[index][1]

    def comments_in(self, start: int, end: int) -> Sequence[Span]:
        """Return the comments that start in a span."""
        if not isinstance(self.root, Pieces):
            first, last = (bisect_left(self.comments, (at, 0)) for at in (start, end))
            return self.comments[first:last]
        openers = re.compile(rb"#|//|/\*").finditer(self.data, start, end)
        nodes = ((found.start(), self._raw_at(found.start())) for found in openers)
        return [
            (at, raw.end_byte - (self.data[raw.end_byte - 1] == 13))
            for at, raw in nodes
            if raw.start_byte == at and raw.type.endswith("comment")
        ]

    def _raw_at(self, offset: int) -> Any:
        """Asking tree-sitter about one place is cheaper than listing every comment."""
        if self.is_in_pieces and isinstance(self.root, Pieces):
            root = self.root.raw_at(offset)
        elif self.raw_tree and not self.host and "comments" not in vars(self):
            root = self.raw_tree.root_node
        else:
            return None
        return root.descendant_for_byte_range(offset, offset + 1)

    @property
    def file(self) -> Source:
        """The file that this source is, or lies in."""
        return self.host.file if self.host else self

    @property
    def home(self) -> Source:
        """The innermost section that this source is or lies in, or else the file."""
        return self.host.home if self.host and not self.is_section else self

    def is_scaffolding(self, offset: int) -> bool:
        """Say whether this is a section, and the byte is one that its host added to make it parse."""
        at = min(offset, len(self.offsets) - 1)
        return self.is_section and at >= 0 and self.offsets[at] == self.ends[at]

    def from_file(self, offset: int) -> int:
        """Return where an offset of the file lies in this source."""
        return bisect_left(self.offsets, self.host.from_file(offset)) if self.host else offset

    def line_in_file(self, offset: int) -> int:
        return self.file.line(self.in_file(offset, offset)[0])

    def in_file(self, start: int, end: int) -> Span:
        """Return where a span of this source lies in the file that holds it."""
        if self.host is None:
            return start, end
        first = self.offsets[min(start, len(self.offsets) - 1)]
        return self.host.in_file(first, self.ends[end - 1] if end > start else first)


class SourceCache(Generic[Key, Value]):
    """What one module has worked out about each source. It is freed with the source."""

    def of(self, source: Source) -> dict[Key, Value]:
        return source._caches[self]


def per_source(compute: Callable[[Source], Value]) -> Callable[[Source], Value]:
    """Make a function run only once for each source."""
    cache: SourceCache[None, Value] = SourceCache()

    @wraps(compute)
    def cached(source: Source) -> Value:
        known: dict[None, Value] = source._caches[cache]
        if not known:
            known[None] = compute(source)
        return known[None]

    return cached


@lru_cache(maxsize=4096)
def _expression(word: bytes) -> re.Pattern[bytes]:
    """Return what matches up to the end of each occurrence. It is quicker than `bytes.find`."""
    if word.translate(None, _WORD):
        return re.compile(re.escape(word))
    # `re` stops at every byte that can start a match, so the expression starts at the word's rarest
    # letter and looks behind for the rest.
    rarest = min(word, key=_COMMON_LETTERS.find, default=b"")
    return re.compile(rb"%b(?<=%b)(?!\w)(?<!\w%b)" % (word[word.find(rarest) :], word, word))


def find_all(data: bytes, needle: bytes, start: int = 0, end: int | None = None) -> Iterator[int]:
    at = data.find(needle, start, end)
    while at >= 0:
        yield at
        at = data.find(needle, at + 1, end)
