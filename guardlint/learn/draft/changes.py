"""Compare two trees, and find what a fix changed. Layout, comments, casts and imports do not count."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple, TypeVar

from guardlint.learn.draft.roles import has_body
from guardlint.syntax import tree as t
from guardlint.syntax.source import Source, SourceCache, words
from guardlint.syntax.tree import Node

IMPORTS = frozenset({t.IMPORT, "imports"})
_ALIKE = 0.4
_MOST_COMPARISONS = 2500
_DIGESTS: SourceCache[Node, int] = SourceCache()

Item = TypeVar("Item")
Trail = tuple[tuple[Node, Node], ...]
# Where children start to differ, and those that were edited, taken out and put in.
_Stretch = tuple[int, list[tuple[Node, Node]], list[Node], list[Node]]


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
    if _bytes(old) == _bytes(new) or {old.kind, new.kind} & IMPORTS:
        return
    trail = ((old, new), *trail)
    if old.kind == new.kind == t.BLOCK:
        yield from _statements(old, new, trail)
    elif digest(old) == digest(new):
        return
    elif _is_replaced(old, new):
        yield Change(trail, (old,), (new,))
    else:
        yield from _parts(old, new, trail)


def _is_replaced(old: Node, new: Node) -> bool:
    """Say whether a node is better seen as replaced whole than as edited in its parts."""
    if (old.kind, old.value) != (new.kind, new.value) or not (old.children or new.children):
        return True
    if old.kind == t.MEMBER and not {*map(digest, old.children)} & {*map(digest, new.children)}:
        return old.children[-1].value != new.children[-1].value
    # `...` would not show that another function takes the arguments in another order.
    if old.kind == t.CALL and _swapped(old.children[-1], new.children[-1], lambda x: not x.role):
        return digest(old.children[0]) != digest(new.children[0])
    # In the shell, `cd dir || exit` holds the statement `cd dir`, but it is the command that counts.
    is_simple = old.kind == t.STATEMENT and not (has_body(old) or has_body(new))
    return not is_simple and (holds(new, old) or holds(old, new))


def _parts(old: Node, new: Node, trail: Trail) -> Iterator[Change]:
    """Yield the changes among two nodes' children."""
    if _swapped(old, new, lambda _: True) or _swapped(old, new, lambda x: x.kind == t.BLOCK):
        return
    found: list[Change] = []
    for _, pairs, gone, came in _stretches(old.children, new.children):
        found += (change for pair in pairs for change in _compare(*pair, trail))
        if gone or came:
            found.append(Change(trail, tuple(gone), tuple(came)))
    own = [change for change in found if _is_beside(change, old)]
    if len(own) > 1 and any(_decides(change.old, old) for change in own):
        gone, came = [n for c in own for n in c.gone], [n for c in own for n in c.came]
        found = [Change(trail, tuple(gone), tuple(came)), *(c for c in found if c not in own)]
    yield from found


def _decides(part: Node, use: Node) -> bool:
    """Say whether the other edits to a call or a comparison follow from the edit to this part."""
    if use.kind in (t.CALL, t.NEW):
        callee = use.children[0].bare()
        return part is callee or (part.parent is callee and not part.children)
    return use.kind == t.BINARY and part.parent is use and part.kind in t.LITERALS


def _swapped(old: Node, new: Node, counts: Callable[[Node], bool]) -> bool:
    """Say whether the children that count are the same, and only changed places."""
    one, two = ([digest(x) for x in node.children if counts(x)] for node in (old, new))
    return one != two and sorted(one) == sorted(two)


def _is_beside(change: Change, use: Node) -> bool:
    """Say whether a change is in this call itself, and not in a function that it is given."""
    return all(old.kind != t.BLOCK for old, _ in change.trail if old.start > use.start)


def _statements(old: Node, new: Node, trail: Trail) -> Iterator[Change]:
    stretches = list(_stretches(old.children, new.children))
    left = {digest(node) for *_, gone, _ in stretches for node in gone}
    moved = left & {digest(node) for *_, came in stretches for node in came}
    for at, pairs, *rest in stretches:
        for pair in pairs:
            yield from _compare(*pair, trail)
        gone, came = (
            tuple(n for n in nodes if digest(n) not in moved and n.kind not in IMPORTS)
            for nodes in rest
        )
        if gone or came:
            earlier = sum(edited.start < came[0].start for _, edited in pairs) if came else 0
            yield Change(trail, gone, came, at + earlier)
            yield from _rehoused(gone, came, trail)


def _rehoused(gone: Sequence[Node], came: Sequence[Node], trail: Trail) -> Iterator[Change]:
    """Compare the calls of one function that statements make before and after a rewrite."""
    old, new = (
        [part for node in nodes for part in node.walk() if part.kind == t.CALL]
        for nodes in (gone, came)
    )
    same = {*map(digest, old)} & {*map(digest, new)}
    edited = {digest(call.children[0]): call for call in new if digest(call) not in same}
    done = 0
    for call in old:
        is_fresh = call.start >= done and digest(call) not in same
        if is_fresh and (twin := edited.pop(digest(call.children[0]), None)):
            done = call.end
            yield from _compare(call, twin, trail)


def _stretches(old: Sequence[Node], new: Sequence[Node]) -> Iterator[_Stretch]:
    # Most of a file is byte for byte the same, and needs no closer look.
    for start, olds, news in differing(old, new, _bytes):
        for at, gone, came in differing(olds, news, lambda node: (node.role, digest(node))):
            pairs = _paired(gone, came)
            taken = {node for pair in pairs for node in pair}
            left = ([node for node in nodes if node not in taken] for nodes in (gone, came))
            yield start + at, pairs, next(left), next(left)


def _paired(gone: Sequence[Node], came: Sequence[Node]) -> list[tuple[Node, Node]]:
    """Decide which new node is an edit of which old one, likeliest first."""
    if not gone or not came:
        return []
    statements = gone[0].parent is not None and gone[0].parent.kind == t.BLOCK
    if not statements and [node.role for node in gone] == [node.role for node in came]:
        return list(zip(gone, came, strict=True))
    if len(gone) * len(came) > _MOST_COMPARISONS:
        return list(zip(gone, came, strict=False))
    own = {node: set(words(_bytes(node))) for node in (*gone, *came)}

    def likeness(old: Node, new: Node) -> float:
        if old.role != new.role:
            return 0
        if old.kind == new.kind == t.BLOCK or holds(new, old):
            return 1
        if old.kind != new.kind and new.children and new.children[-1].kind == t.BLOCK:
            return 0  # statements that went into a `with` or an `if` are one change
        shared = 2 * len(own[old] & own[new]) / max(1, len(own[old]) + len(own[new]))
        alone = len(gone) == len(came) == 1
        return shared + 0.4 * alone if old.bare().kind == new.bare().kind else shared - 0.2

    scored = [(likeness(old, new), old, new) for old in gone for new in came]
    pairs: dict[Node, Node] = {}
    for score, old, new in sorted(scored, key=lambda each: -each[0]):
        if score >= _ALIKE and old not in pairs and new not in pairs.values():
            pairs[old] = new
    return sorted(pairs.items(), key=lambda pair: pair[0].start)


def _bytes(node: Node) -> bytes:
    return node.source.data[node.start : node.end]
