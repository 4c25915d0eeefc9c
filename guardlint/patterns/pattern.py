"""A compiled pattern: a plain, immutable tree with the kinds and roles of the code's own tree."""

from collections.abc import Callable, Iterator

from guardlint.syntax.meaning import spellings
from guardlint.syntax.tree import GROUP, MEMBER, OPTIONAL, TRANSPARENT, Node
from guardlint.tuples import NamedTuple

HOLE = "$"  # `$X`; the value is the name, and `$_` captures nothing
ELLIPSIS = "..."  # `...`, or `$...ARGS` with the name as its value
STRING_HOLE = '"$"'  # `"$X"`, or `"..."` with no value
DEEP = "<...>"  # `<... P ...>`
DOTTED = "dotted"  # a module's name with holes among its parts: `a.$B.c`
RUN = "run"  # several statements in a row

LONG = "...."  # the value of an ellipsis that also enters callbacks
ANONYMOUS = ("", "$_", "$..._", LONG)


class Pattern(NamedTuple):
    kind: str
    value: str = ""
    role: str = ""
    children: tuple["Pattern", ...] = ()

    def walk(self) -> Iterator["Pattern"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def is_chain(self) -> bool:
        """Say whether this is the `a. ...` of `a. ... .b()`."""
        return self.kind == MEMBER and self.children[-1].kind == ELLIPSIS

    def captures(self) -> set[str]:
        """Return the names that a match of this pattern binds."""
        holes = (part for part in self.walk() if part.kind in (HOLE, ELLIPSIS, STRING_HOLE))
        return {hole.value for hole in holes if hole.value not in ANONYMOUS}


def pattern_of(
    node: Node, special: Callable[[Node], Pattern | None] = lambda node: None
) -> Pattern:
    """Return the pattern that is spelt as this code. `special` may give any part's instead."""
    role = node.role
    while node.kind == GROUP and (inner := node.part("")):
        node = inner
    if found := special(node):
        return found._replace(role=role)
    language = node.source.language
    if language and node.kind in language.respelt:
        written = all(special(child) is None for child in node.children[-1:])
        node = next(iter(spellings(node)), node) if written else node
    children = tuple(pattern_of(child, special) for child in node.children)
    return Pattern(node.kind, node.value, role, children)


def essence(node: Node) -> Pattern:
    """Return what two captures of one name must share: all but casts and `?.`."""

    def without_casts(part: Node) -> Pattern | None:
        return (
            essence(bare)
            if part.kind in TRANSPARENT and (bare := part.bare()) is not part
            else None
        )

    return _without_chains(pattern_of(node, without_casts))._replace(role="")


def _without_chains(pattern: Pattern) -> Pattern:
    kept = (child for child in pattern.children if child.role != OPTIONAL + "chain")
    return pattern._replace(children=tuple(map(_without_chains, kept)))
