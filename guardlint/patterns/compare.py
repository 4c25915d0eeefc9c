"""Decide from two patterns alone that one matches wherever the other does.

Every step mirrors one in match.py, and says no where that module or meaning.py leaves any doubt.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from guardlint.patterns.anchors import anchors
from guardlint.patterns.pattern import (
    ANONYMOUS,
    DEEP,
    ELLIPSIS,
    HOLE,
    LONG,
    RUN,
    STRING_HOLE,
    Pattern,
)
from guardlint.syntax import tree as t

HOLES = (HOLE, ELLIPSIS, STRING_HOLE)
# Words of the calls that a name can be read as: those that build a message or load a module.
_HELD_CALLS = r"(?i)format|printf|require|import"
_REFERENCES = (t.NAME, t.MEMBER, t.INDEX)
_IMPLYING = (t.IMPORT, t.DECORATOR)
_MOST_STEPS = 20_000


class Link(NamedTuple):
    """What a capture of the wider pattern stands for in the narrower one."""

    # The narrower pattern's capture that holds equal code, and whether it is the very same node.
    name: str = ""
    exact: bool = False
    # The part of the narrower pattern that the captured node matches.
    part: Pattern | None = None


Links: TypeAlias = Mapping[str, Link]


class Part(NamedTuple):
    """A part of a pattern that is always matched by code inside the match's own range."""

    pattern: Pattern
    # Whether that code is also a match of the part as a pattern of its own.
    stands_alone: bool
    # The kinds of the nodes above it, up to the match's own. None where they may be of any kind.
    above: frozenset[str] | None


def generalises(
    wide: Pattern, narrow: Pattern, links: Links, taken: Collection[str] = ()
) -> Iterator[Links]:
    """Yield each way in which `wide` matches every node that `narrow` matches.

    `links` holds the captures that `wide` finds already bound, and `taken` those that `narrow` does.
    """
    # Files are chosen by a pattern's words, and a string's words count only where it has no other.
    if _same_root(wide, narrow) and words(wide) <= words(narrow):
        yield from _Comparison(wide, narrow, taken).node(wide, narrow, links)


def words(pattern: Pattern) -> frozenset[bytes]:
    return frozenset(anchor.word for anchor in anchors(pattern))


def inner_parts(pattern: Pattern) -> Iterator[Part]:
    """Yield the parts below a pattern's root that cannot be matched through a name.

    Also yield a member that is an operand. Through a name, it is flagged where that name is bound.
    """
    if pattern.kind in (t.MEMBER, t.INDEX):
        # `const { b } = a` is read as `a.b` with only `b` in its range.
        yield from (Part(last, False, None) for last in pattern.children[-1:] if last.kind == HOLE)
    else:
        yield from _inner_parts(pattern, frozenset(t.TRANSPARENT))


def _inner_parts(parent: Pattern, above: frozenset[str] | None) -> Iterator[Part]:
    searched = parent.kind in (t.STATEMENT, DEEP)
    elastic = searched or parent.kind in (t.BLOCK, RUN) or above is None
    above = None if elastic else (above or frozenset()) | {parent.kind}
    for child in parent.children if parent.kind not in (t.IMPORT, t.DECORATOR) else ():
        # A function takes its name from the variable that it is assigned to.
        if child.role == t.NAME_ROLE or child.kind in (ELLIPSIS, STRING_HOLE):
            continue
        if child.kind == HOLE:
            yield Part(child, False, above)
        elif child.kind in _REFERENCES:
            follows_names = parent.kind in (t.CALL, t.NEW, t.ASSIGN, *t.TRANSPARENT)
            if child.kind != t.NAME and not follows_names and not child.is_chain():
                yield Part(child, True, above)
        elif searched or not _may_be_held(child):
            yield Part(child, child.kind not in (t.STATEMENT, DEEP, t.BLOCK), above)
            yield from _inner_parts(child, above)


def _may_be_held(pattern: Pattern) -> bool:
    """Say whether a name that is bound elsewhere can be read as something that this matches."""
    if pattern.kind == t.CALL:
        callee = pattern.children[0]
        last = callee.children[-1] if callee.kind == t.MEMBER else callee
        return last.kind not in (t.NAME, t.LABEL) or bool(re.search(_HELD_CALLS, last.value))
    if pattern.kind in (t.BINARY, t.UNARY):
        return pattern.value in ("+", "%") or _may_be_literal(pattern)
    if pattern.kind == "await":
        return any(child.kind in (HOLE, DEEP) or _may_be_held(child) for child in pattern.children)
    return pattern.kind in (*t.LITERALS, t.TEMPLATE, t.FUNCTION, *t.TRANSPARENT)


def _may_be_literal(pattern: Pattern) -> bool:
    if pattern.kind in (t.BINARY, t.UNARY, *t.TRANSPARENT):
        return all(map(_may_be_literal, pattern.children))
    return pattern.kind in (*t.LITERALS, *HOLES, DEEP)


def _same_root(wide: Pattern, narrow: Pattern) -> bool:
    """At a root, the pattern's kind decides which nodes are tried at all."""
    return wide.kind == narrow.kind and wide.is_chain() == narrow.is_chain()


def _may_take_implied(wide: Pattern) -> bool:
    """No hole stands for what code only implies: `import $P.*` misses some of `import a.b.*`."""
    holes = [part for part in wide.walk() if part.kind in HOLES and part.value not in ANONYMOUS]
    return bool(holes) and (wide.kind == t.DECORATOR or wide.children[-1].kind == t.TOKEN)


def _is_loose(pattern: Pattern) -> bool:
    return pattern.role.startswith((t.OPTIONAL, t.KEYWORD))


class _Comparison:
    """Every method yields the links with which its wide part matches all that its narrow part does."""

    def __init__(self, wide: Pattern, narrow: Pattern, taken: Collection[str]) -> None:
        self.wide, self.narrow, self.taken = wide, narrow, taken
        self.steps = _MOST_STEPS

    def node(self, wide: Pattern, narrow: Pattern, links: Links) -> Iterator[Links]:
        self.steps -= 1
        if self.steps < 0 or (narrow.kind == ELLIPSIS) != (wide.kind == ELLIPSIS):
            return
        if wide.kind in HOLES:
            if wide.kind != STRING_HOLE or narrow.kind in (STRING_HOLE, t.STRING):
                yield from self.link(wide, narrow, links)
        elif wide.kind == t.STATEMENT and wide.children[:1] and wide.children[0].kind == HOLE:
            is_hole = narrow.kind == t.STATEMENT and narrow.children[0].kind == HOLE
            yield from self.link(wide.children[0], narrow.children[0] if is_hole else None, links)
        elif wide.value == narrow.value and _same_root(wide, narrow):
            yield from self.children(wide, narrow, links)

    def children(self, wide: Pattern, narrow: Pattern, links: Links) -> Iterator[Links]:
        """The two are of one kind, which decides how their children line up."""
        if wide.kind in _IMPLYING and wide != narrow and _may_take_implied(wide):
            return
        if wide.kind in (t.STATEMENT, DEEP):
            if _same_root(wide.children[0], narrow.children[0]):
                yield from self.node(wide.children[0], narrow.children[0], links)
        elif wide.kind == RUN or wide.is_chain():
            yield from self.pairwise(wide.children, narrow.children, links)
        elif wide.kind == t.BLOCK:
            yield from self.ordered(wide.children, narrow.children, links, in_block=True)
        elif wide.kind != t.OBJECT or wide.children or not narrow.children:
            loose = sorted(filter(_is_loose, wide.children), key=lambda p: p.kind == ELLIPSIS)
            ordered = [child for child in wide.children if not _is_loose(child)]
            yield from self.unordered(loose, ordered, narrow.children, links)

    def link(self, hole: Pattern, part: Pattern | None, links: Links) -> Iterator[Links]:
        named = part is not None and part.kind == hole.kind and part.value not in ANONYMOUS
        name = part.value if part and named else ""
        if hole.value in ANONYMOUS:
            yield links
        elif hole.value not in links:
            exact = bool(name) and self.binds_alike(hole.value, name)
            is_plain = hole.kind == HOLE and self.wide.kind not in _IMPLYING
            yield {**links, hole.value: Link(name, exact, part if is_plain else None)}
        elif name and links[hole.value].name == name:
            yield links

    def binds_alike(self, wide_name: str, narrow_name: str) -> bool:
        """A repeated capture holds the node at its first place, and the others are only equal."""
        wide, narrow = (
            [index for index, part in enumerate(pattern.walk()) if part.value == name]
            for pattern, name in ((self.wide, wide_name), (self.narrow, narrow_name))
        )
        in_order = len(narrow) == 1 or not any(map(_is_loose, self.narrow.walk()))
        alike = self.wide == self.narrow or (len(wide) == len(narrow) and in_order)
        return alike and narrow_name not in self.taken

    def pairwise(
        self, wide: Sequence[Pattern], narrow: Sequence[Pattern], links: Links
    ) -> Iterator[Links]:
        if not wide and not narrow:
            yield links
        elif wide and narrow and not _loses_depth(wide, narrow[:1]):
            for found in self.node(wide[0], narrow[0], links):
                yield from self.pairwise(wide[1:], narrow[1:], found)

    def unordered(
        self,
        loose: Sequence[Pattern],
        ordered: Sequence[Pattern],
        narrow: Sequence[Pattern],
        links: Links,
    ) -> Iterator[Links]:
        if not loose:
            left = [part for part in narrow if not part.role.startswith(t.OPTIONAL)]
            # Keyword arguments are read as standing last, where only a `...` can take them.
            yield from self.ordered(ordered, sorted(left, key=_is_loose), links)
        elif loose[0].kind == ELLIPSIS:
            role = loose[0].role
            taken = [part for part in narrow if part.role == role]
            others = [part for part in narrow if part.role != role]
            for found in self.skip(loose[0], taken, links):
                yield from self.unordered(loose[1:], ordered, others, found)
        else:
            for index, part in enumerate(narrow):
                for found in self.node(loose[0], part, links) if part.role == loose[0].role else ():
                    others = [*narrow[:index], *narrow[index + 1 :]]
                    yield from self.unordered(loose[1:], ordered, others, found)

    def ordered(
        self,
        wide: Sequence[Pattern],
        narrow: Sequence[Pattern],
        links: Links,
        in_block: bool = False,
    ) -> Iterator[Links]:
        self.steps -= 1
        if not wide or self.steps < 0:
            if not wide and not narrow:
                yield links
        elif wide[0].kind == ELLIPSIS:
            for end in range(len(narrow) + 1):
                if not (in_block and _loses_depth(wide, narrow[:end])):
                    for found in self.skip(wide[0], narrow[:end], links):
                        yield from self.ordered(wide[1:], narrow[end:], found, in_block)
        elif narrow and wide[0].role == narrow[0].role:
            for found in self.node(wide[0], narrow[0], links):
                yield from self.ordered(wide[1:], narrow[1:], found, in_block)

    def skip(self, ellipsis: Pattern, parts: Sequence[Pattern], links: Links) -> Iterator[Links]:
        alone = len(parts) == 1 and parts[0].role == ellipsis.role
        return self.link(ellipsis, parts[0] if alone else None, links)


def _loses_depth(wide: Sequence[Pattern], passed: Sequence[Pattern]) -> bool:
    """What follows `$...BODY` is not nested. After `...` it may be, and after `....` more deeply."""
    depths = {"": 1, LONG: 2}
    if wide[0].kind != ELLIPSIS or len(wide) == 1:
        return False
    own = depths.get(wide[0].value, 0)
    return any(part.kind == ELLIPSIS and depths.get(part.value, 0) > own for part in passed)
