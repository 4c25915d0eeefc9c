"""Follow a hit to the names that are bound to the code around it, and to their uses."""

from collections.abc import Iterable, Iterator

from guardlint.patterns.glance import Glance
from guardlint.patterns.leads import Lead
from guardlint.patterns.pattern import DEEP, Pattern
from guardlint.syntax import tree as t
from guardlint.syntax.language import Names
from guardlint.syntax.meaning import is_alias
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

TEXTS = frozenset({t.STRING, t.TEXT, t.TEMPLATE})


def led(places: list[int], lead: Lead, pattern: Pattern, source: Source) -> list[Node] | None:
    """As `followed`, from a lead's places. Most show in their text that they bind nothing."""
    glance = Glance(lead, source)
    plain: list[int] = []
    bound: list[int] = []
    for at in places:
        is_plain = source.data.startswith(lead.text, at) and not glance.may_be_bound(at)
        (plain if is_plain else bound).append(at)
    others = followed(code_at(bound, source.root), pattern, source, lead) if bound else []
    return None if others is None else [*code_at(plain, source.root), *others]


def followed(
    found: Iterable[Node], pattern: Pattern, source: Source, lead: Lead | None = None
) -> list[Node] | None:
    """Return these nodes, and those at every name that is bound to code around one.

    With a `lead`, a name is left out where the text around it cannot be the pattern's.
    """
    leaves = list(found)
    names = source.language.names if source.language else None
    if names is None:
        return leaves
    functions = lead.is_in_function if lead else holds_function(pattern)
    strings = (leaf for leaf in leaves if leaf.kind in TEXTS and leaf.enclosing(t.ASSIGN))
    if lead and any(each.value == lead.text.decode() for each in strings):
        lead = None  # a name for this string can stand for a member, as a key
    seen: set[Node] = set()
    done: set[tuple[str, Node]] = set()
    for leaf in leaves:  # grows as aliases are found
        for binder in _binders(leaf, functions, seen):
            if binder.kind == t.IMPORT and any(names.wildcards(binder)):
                return None
            for name, scope in _aliases(binder, leaf, names):
                if (name, scope) not in done:
                    done.add((name, scope))
                    uses = source.occurrences(name.encode(), scope.start, scope.end)
                    if lead:
                        glance, size = Glance(lead, source), len(name.encode())
                        uses = (at for at in uses if glance.may_stand_for(at, at + size))
                    leaves.extend(code_at(uses, scope))
    return leaves


def holds_function(pattern: Pattern) -> bool:
    """Say whether a word of the pattern can lie in a function that is passed by its name."""
    parts = (part for child in pattern.children for part in child.walk())
    return any(part.kind in (t.FUNCTION, DEEP) for part in parts)


def code_at(offsets: Iterable[int], within: Node) -> Iterator[Node]:
    for offset in offsets:
        node = within.at(offset)
        if not ((node.kind == t.BLOCK or node.children) and node.source.in_comment(offset)):
            yield node


def _binders(leaf: Node, functions: bool, seen: set[Node]) -> Iterator[Node]:
    node: Node | None = leaf
    while node and node not in seen and (functions or node.kind != t.BLOCK):
        if node.kind == t.IMPORT:
            yield node
            return
        seen.add(node)
        if node.kind == t.ASSIGN or (functions and node.kind == t.FUNCTION):
            yield node
        node = node.parent


def _aliases(binder: Node, hit: Node, names: Names) -> Iterator[tuple[str, Node]]:
    if binder.kind == t.FUNCTION:
        targets: Iterable[Node] = filter(None, [binder.part(t.NAME_ROLE)])
    elif binder.kind == t.ASSIGN:
        targets = (node for target in binder.operands[:1] for node in target.walk())
    else:
        # A hit in one name of an import says nothing of the others.
        own = (child for child in binder.children if child.role not in ("", t.SHARED_ROLE))
        name = next((child for child in own if child.start <= hit.start < child.end), binder)
        # The item `self` has its name in the shared part.
        shared = (child for child in binder.children if child.role == t.SHARED_ROLE)
        targets = (*name.walk(), *shared)
    for target in targets:
        binding = None if target.children else names.binding(target)
        if binding and binding.scope and is_alias(binding):
            yield binding.name, binding.scope
