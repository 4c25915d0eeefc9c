"""Compare two trees, and find what a fix changed. Layout, comments, casts and imports do not count."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple, TypeVar

from guardlint.learn.draft.roles import api_name, has_body, head
from guardlint.syntax import tree as t
from guardlint.syntax.source import Source, SourceCache, words
from guardlint.syntax.tree import Node

IMPORTS = frozenset({t.IMPORT, "imports"})
_ALIKE = 0.4
_MOST_COMPARISONS = 2500
_DIGESTS: SourceCache[Node, int] = SourceCache()

Item = TypeVar("Item")
Trail = tuple[tuple[Node, Node], ...]


class Change(NamedTuple):
    """One edit: the nodes `gone` from the old tree gave way to those that `came` in the new one."""

    # The smallest old node that holds the change with its new counterpart, then their ancestors.
    trail: Trail
    gone: tuple[Node, ...]
    came: tuple[Node, ...]
    # Among statements: how many of the old block's come before the change.
    at: int = 0

    @property
    def old(self) -> Node:
        return self.trail[0][0]

    @property
    def new(self) -> Node:
        return self.trail[0][1]

    @property
    def wraps(self) -> bool:
        """Say whether the old code is still there, inside something new."""
        return len(self.gone) == len(self.came) == 1 and holds(self.came[0], self.gone[0])

    @property
    def place(self) -> Node:
        """The old code that went or, where statements were only added, the one beside them."""
        if self.gone or self.old.kind != t.BLOCK or not self.old.children:
            return (*self.gone, self.old)[0]
        return self.old.children[min(self.at, len(self.old.children) - 1)]

    @property
    def scopes(self) -> Trail:
        """The statement that holds the change, and the block, each before it and after it."""
        blocks = [pair for pair in self.trail if pair[0].kind == t.BLOCK][:1]
        own = self.old.statement(), self.new.statement()
        return (*blocks,) if self.old.kind == t.BLOCK else (own, *blocks)

    def counterpart(self, start: int, end: int) -> Node:
        """Return what became of the smallest old code that holds both the change and this span."""
        around = (new for old, new in self.trail if old.start <= start and end <= old.end)
        return next(around, self.trail[-1][1])


def changes(before: Source, after: Source) -> Iterator[Change]:
    return _compare(before.root, after.root, ())


def digest(node: Node) -> int:
    """Return a number that two pieces of code share when they are the same code."""
    known = _DIGESTS.of(node.source)
    if node not in known:
        bare = node.bare()
        parts = [(child.role, digest(child)) for child in bare.children]
        loose = sorted(part for part in parts if part[0].startswith((t.OPTIONAL, t.KEYWORD)))
        ordered = (part for part in parts if not part[0].startswith((t.OPTIONAL, t.KEYWORD)))
        known[node] = hash((bare.kind, bare.value, *ordered, *loose))
    return known[node]


def holds(outer: Node, inner: Node) -> bool:
    """Say whether some part of one node, short of all of it, is the same code as another."""
    wanted = digest(inner)
    return digest(outer) != wanted and any(digest(part) == wanted for part in outer.walk())


def vocabulary(nodes: Sequence[Node]) -> set[str]:
    """Return the names, operators and literals in some code."""
    return {part.value for node in nodes for part in node.walk()} - {""}


def differing(
    old: Sequence[Item], new: Sequence[Item], key: Callable[[Item], Hashable]
) -> Iterator[tuple[int, Sequence[Item], Sequence[Item]]]:
    """Yield each run of old items that gave way to new ones, after its position."""
    matcher = SequenceMatcher(None, [*map(key, old)], [*map(key, new)])
    for tag, start, end, first, last in matcher.get_opcodes():
        if tag != "equal":
            yield start, old[start:end], new[first:last]


def _compare(old: Node, new: Node, trail: Trail) -> Iterator[Change]:
    old, new = old.bare(), new.bare()
    trail, are_blocks = ((old, new), *trail), old.kind == new.kind == t.BLOCK
    if _bytes(old) == _bytes(new) or (not are_blocks and digest(old) == digest(new)):
        return
    if not are_blocks and _is_replaced(old, new):
        yield Change(trail, (old,), (new,))
    else:
        yield from _among_children(old, new, trail)


def _among_children(old: Node, new: Node, trail: Trail) -> Iterator[Change]:
    runs = list(differing(old.children, new.children, _bytes))
    # What only moved, or is only laid out anew, is no change.
    same = {digest(x) for run in runs for x in run[1]} & {digest(x) for run in runs for x in run[2]}
    for at, *sides in runs:
        gone, came = (
            [x for x in xs if digest(x) not in same and x.kind not in IMPORTS] for xs in sides
        )
        for one, other in sorted(_paired(gone, came).items(), key=lambda pair: pair[0].start):
            gone.remove(one)
            came.remove(other)
            yield from _compare(one, other, trail)
        if gone or came:
            yield Change(trail, (*gone,), (*came,), at + (sides[1].index(came[0]) if came else 0))


def _is_replaced(old: Node, new: Node) -> bool:
    """Say whether a node is better seen as replaced whole than as edited in its parts."""
    if (old.kind, old.value) != (new.kind, new.value) or not (old.children or new.children):
        return True
    # With another name, constant or owner, the edits to the other parts follow from that.
    if {*map(digest, old.children)}.isdisjoint(map(digest, new.children)):
        has_constant = old.kind == t.BINARY and any(x.kind in t.LITERALS for x in old.children)
        is_turned = old.kind == t.CALL and holds(new.children[-1], head(old))
        if has_constant or is_turned or api_name(old) != api_name(new):
            return True
    # In the shell, `cd dir || exit` holds the statement `cd dir`, but it is the command that counts.
    is_simple = old.kind == t.STATEMENT and not (has_body(old) or has_body(new))
    return not is_simple and (holds(new, old) or holds(old, new))


def _paired(gone: Sequence[Node], came: Sequence[Node]) -> dict[Node, Node]:
    """Decide which new node is an edit of which old one, likeliest first."""
    are_statements = any(node.statement() is node for node in gone[:1])
    is_plain = not are_statements and [node.role for node in gone] == [node.role for node in came]
    if is_plain or len(gone) * len(came) > _MOST_COMPARISONS:
        return dict(zip(gone, came, strict=False))
    in_place = {*zip(gone, came, strict=True)} if len(gone) == len(came) else set()
    own = {node: set(words(_bytes(node))) for node in (*gone, *came)}

    def likeness(old: Node, new: Node) -> float:
        if old.role != new.role:
            return 0
        if old.kind == new.kind == t.BLOCK or holds(new, old):
            return 1
        if old.kind != new.kind and new.children and new.children[-1].kind == t.BLOCK:
            return 0  # statements that went into a `with` or an `if` are one change
        shared = 2 * len(own[old] & own[new]) / max(1, len(own[old]) + len(own[new]))
        # A statement that stands where another stood is likely its edit, above all if it is alone.
        bonus = (_ALIKE if len(gone) == 1 else _ALIKE / 2) if (old, new) in in_place else 0
        return shared + bonus if old.bare().kind == new.bare().kind else shared - 0.2

    scored = [(likeness(old, new), old, new) for old in gone for new in came]
    pairs: dict[Node, Node] = {}
    for score, old, new in sorted(scored, key=lambda each: -each[0]):
        if score >= _ALIKE and old not in pairs and new not in pairs.values():
            pairs[old] = new
    return pairs


def _bytes(node: Node) -> bytes:
    return node.source.data[node.start : node.end]
