"""Say which nodes a part of a pattern is compared with, by their kinds and roles."""

from collections.abc import Sequence
from operator import attrgetter

from guardlint.patterns.pattern import ELLIPSIS, HOLE, STRING_HOLE, Pattern
from guardlint.syntax import tree as t
from guardlint.syntax.tree import KEYWORD, OPTIONAL, Node

_ROLE = attrgetter("role")


def may_differ(pattern: Pattern, node: Node) -> bool:
    """Say whether a pattern's root can match a node of another kind."""
    if pattern.kind == HOLE:
        return node.kind not in (t.LABEL, t.TOKEN, t.TEXT, t.GROUP, t.STATEMENT, t.ARGUMENTS)
    if pattern.kind == STRING_HOLE:
        return node.kind == t.STRING
    language = node.source.language
    has_readings = language is not None and node.kind in language.readings
    if node.kind in (t.NAME, "await"):
        return pattern.kind == t.MEMBER or has_readings
    return node.kind in (t.CALL, t.INDEX) if pattern.is_chain() else has_readings


def in_order(nodes: Sequence[Node]) -> Sequence[Node]:
    """Return what a pattern must account for. Keywords go last, since their place means nothing."""
    if not any(map(_ROLE, nodes)):
        return nodes
    keywords = [node for node in nodes if node.role == KEYWORD]
    return [n for n in nodes if n.role != KEYWORD and not n.role.startswith(OPTIONAL)] + keywords


def in_place(pattern: Pattern, node: Node) -> Node | None:
    """Return what a part of a pattern is compared with, if the node's role fits it."""
    if node.role == t.NAMED and node.parent and not pattern.role:
        # Several may stand in any order, so only a hole is sure to fit.
        is_only = sum(each.role == t.NAMED for each in node.parent.children) == 1
        return node.children[-1] if is_only or pattern.kind in (HOLE, STRING_HOLE) else None
    # A reading borrows real nodes as its children, and those keep the roles they had.
    fits = pattern.role == node.role or not (pattern.role or node.role.startswith(KEYWORD))
    return node if fits else None


def is_same_word(word: str, node: Node) -> bool:
    """Letter case may make no difference."""
    if word == node.value:
        return True
    ignores_case = node.source.language and node.source.language.ignores_case
    return bool(ignores_case and word.lower() == node.value.lower() and ignores_case(node))


def may_be_the_only_item(items: Pattern, node: Node) -> bool:
    """`return ..., err` is also `return err`."""
    is_returned = node.parent is not None and node.parent.kind == t.RETURN
    return is_returned and any(item.kind == ELLIPSIS for item in items.children)
