"""Add the imports that a fix needs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from guardlint.engine.fix.placing import Change
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import Replacement
from guardlint.syntax.language import Binding
from guardlint.syntax.scopes import bindings
from guardlint.syntax.source import Source, SourceCache
from guardlint.syntax.tree import Node

_ADDED: SourceCache[tuple[str, ...], Sequence[Replacement] | None] = SourceCache()


def import_changes(imports: Sequence[str], place: Node) -> list[Change] | None:
    """Return the insertions that bring these imports in; None if a name there means something else."""
    source = place.source
    missing = []
    for statement in imports:
        wanted = list(_bound_by(Source(source.path, statement.encode(), source.language)))
        present = [_meaning(binding.name, place) for binding in wanted]
        for binding, found in zip(wanted, present, strict=True):
            if any(not set(other.paths[:1]) & set(binding.paths) for other in found):
                return None
            if found and not _is_usable(binding.name, found[0].scope, place):
                return None
        if (not wanted and statement.encode() not in source.data) or not all(present):
            missing.append(_without_present(statement, wanted, present))
    if not missing:
        return []
    return _added(tuple(missing), source)


def _added(statements: tuple[str, ...], source: Source) -> list[Change] | None:
    known = _ADDED.of(source)
    if statements not in known:
        idioms = source.language.idioms if source.language else None
        known[statements] = idioms.add_imports(statements, source) if idioms else None
    replacements = known[statements]
    return None if replacements is None else [Change(*each) for each in replacements]


def _bound_by(statement: Source) -> Iterator[Binding]:
    names = statement.language.names if statement.language else None
    found = (names.binding(node) for node in statement.root.walk() if names and not node.children)
    return iter({binding.name: binding for binding in found if binding}.values())


def _meaning(name: str, place: Node) -> list[Binding]:
    probe = Node(place.source, t.NAME, place.start, place.start, name)
    probe.parent = place
    return bindings(probe)


def _is_usable(name: str, scope: Node | None, place: Node) -> bool:
    """An import that is only for types, under an `if`, or further down, is not there at run time."""
    source = place.source
    leaves = map(source.root.at, source.occurrences(name.encode(), scope.start if scope else 0))
    statement = next(filter(None, (leaf.enclosing(t.IMPORT) for leaf in leaves)), None)
    if statement is None:
        return True  # a `require`
    for_types = any(n.kind == t.TOKEN and n.value == "type" for n in statement.walk())
    block = statement.enclosing(t.BLOCK)
    earlier = statement.end <= place.start or place.enclosing(t.FUNCTION) is not None
    return earlier and not for_types and any(each is block for each in place.ancestors())


def _without_present(statement: str, wanted: list[Binding], present: list[list[Binding]]) -> str:
    """Take out of `import { a, b }` the names that the file has, since a second one is an error."""
    for binding, found in zip(wanted, present, strict=True):
        if found and "{" in statement:
            name = rf"(?:\w+\s+as\s+)?\b{re.escape(binding.name)}\b(?=[^{{]*}})"
            statement = re.sub(rf"{name}\s*,\s*|,\s*{name}", "", statement, count=1)
    return statement
