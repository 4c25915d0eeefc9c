"""A tree whose statements are parsed when they are first looked at.

Rules look at few of a file's declarations, and parsing the others is most of what a check would cost.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from guardlint.syntax.outline import Cuts, Span
from guardlint.syntax.tree import BLOCK, Node
from guardlint.tuples import NamedTuple

if TYPE_CHECKING:
    import tree_sitter as ts

    from guardlint.syntax.source import Source

# In a smaller file or class, cutting saves less than it costs.
FEWEST_BYTES = 1500


class NeedsWhole(BaseException):
    """A piece did not parse, or a rule looks everywhere. No rule may catch this."""


class Piece(NamedTuple):
    raw: ts.Node
    statements: Sequence[Node]
    # The body of the class that this piece is, where that is in pieces too.
    body: Pieces | None = None


class Pieces(Node):
    """The block of a file or of a class. `read` parses some spans of the file as one.

    `edges` lie between the pieces. They are asked for only as far as the block is looked at.
    """

    __slots__ = ("_cuts", "_edges", "_later_edges", "_parsed", "_read")

    def __init__(
        self,
        source: Source,
        span: Span,
        edges: Iterable[int],
        read: Callable[[Sequence[Span]], Piece],
        cuts: Cuts | None = None,
    ) -> None:
        super().__init__(source, BLOCK, *span)
        self._children = None
        self._later_edges = chain(edges, [self.end])
        self._edges = [self.start, next(self._later_edges)]
        self._read = read
        self._cuts = cuts
        self._parsed: dict[int, Piece] = {}

    @property
    def children(self) -> Sequence[Node]:
        if self._children is None:
            self._edges += self._later_edges
            pieces = map(self._piece, range(len(self._edges) - 1))
            self._children = [node for piece in pieces for node in piece.statements]
        return self._children

    def near(self, offset: int) -> Sequence[Node]:
        return self._piece(self._index(offset), offset).statements

    def raw_at(self, offset: int) -> ts.Node:
        """Return the root of the parser's tree that holds this byte."""
        raw, _, body = self._piece(self._index(offset), offset)
        return body.raw_at(offset) if body and body.start <= offset < body.end else raw

    def statement_at(self, offset: int) -> ts.Node | None:
        """As `raw_at`, but None where that tree lacks a part of the top-level statement."""
        raw, _, body = self._piece(self._index(offset), offset)
        return None if body else raw

    def _index(self, offset: int) -> int:
        edges = self._edges
        while edges[-1] <= offset and (edge := next(self._later_edges, None)) is not None:
            edges.append(edge)
        return bisect_right(edges, offset, 1, len(edges) - 1) - 1

    def _piece(self, index: int, wanted: int = 0) -> Piece:
        if (piece := self._parsed.get(index)) is None:
            start, end = self._edges[index : index + 2]
            piece = self._keep(index, self._parse(start, end, wanted))
        return piece

    def _keep(self, index: int, piece: Piece) -> Piece:
        for statement in piece.statements:
            statement.parent = self
        self._parsed[index] = piece
        return piece

    def _parse(self, start: int, end: int, wanted: int) -> Piece:
        cuts = self._cuts if end - start >= FEWEST_BYTES else None
        members = cuts.members(start, end) if cuts else []
        if not cuts or len(members) < 2:
            return self._read([(start, end)])
        # A class needs its head and one member: the last, if the text does not show where it ends.
        code_end = cuts.code_end(members[-1], end)
        count = max(bisect_right(members, wanted), 1) if code_end else len(members)
        piece = self._read([(start, members[0]), (members[count - 1], [*members, end][count])])
        owner = piece.statements[0]
        *header, block = owner.children
        owner.end = block.end = code_end or block.end
        first = min(block.start, members[0])
        body = Pieces(self.source, (first, block.end), members, self._read)
        body.role, body.parent, body.raw = block.role, owner, block.raw
        body.start = block.start if block.start < members[0] else _code_from(self.source, first)
        for index, before in ((0, True), (count, False)):
            own = [node for node in block.children if (node.start < members[0]) is before]
            body._keep(index, Piece(piece.raw, own, None))
        owner._children = [*header, body]
        return Piece(piece.raw, piece.statements, body)


def _code_from(source: Source, line: int) -> int:
    """Return where the code of a line starts."""
    while source.data[line] in b" \t":
        line += 1
    return line
