"""Find what a name is bound to. The cost follows the name's occurrences, not the file's size."""

from __future__ import annotations

import re

from guardlint.syntax.language import Binding, DottedPath, Names
from guardlint.syntax.source import Source, SourceCache, per_source
from guardlint.syntax.tree import IMPORT, Node

# By scope and name: the declarations, and the assignments.
_BOUND: SourceCache[tuple[Node, str], tuple[list[Binding], list[Binding]]] = SourceCache()


def bindings(name: Node) -> list[Binding]:
    """Return every binding of the variable that this name refers to; none if it is undeclared."""
    language = name.source.language
    if language is None or language.names is None or not name.value:
        return []
    for scope in language.names.scopes(name):
        declared, written = _bound_in(scope, name.value, language.names)
        if any(binding.since <= name.start for binding in declared):
            return declared + written
    return []


@per_source
def wildcards(source: Source) -> list[DottedPath]:
    """Return the modules that an undeclared name may come from."""
    names = source.language.names if source.language else None
    if names is None or not names.wildcard_mark:
        return []
    marks = re.finditer(names.wildcard_mark, source.data)
    leaves = (source.root.at(mark.end() - 1) for mark in marks)
    imports = filter(None, (leaf.enclosing(IMPORT) for leaf in leaves))
    return list(dict.fromkeys(path for node in imports for path in names.wildcards(node)))


def _bound_in(scope: Node, name: str, names: Names) -> tuple[list[Binding], list[Binding]]:
    """Return the declarations that a scope makes of a name, and the assignments to that variable."""
    known = _BOUND.of(scope.source)
    if (scope, name) not in known:
        found: list[tuple[int, Binding]] = []
        source, word = scope.source, name.encode()
        places = source.occurrences(word, scope.start, scope.end)
        for offset in (at for at in places if names.may_bind(source.data, at, at + len(word))):
            binding = names.binding(scope.at(offset))
            if binding and binding.name == name and binding not in (b for _, b in found[-1:]):
                found.append((offset, binding))
        found = [(offset, each._replace(site=scope.at(offset))) for offset, each in found]
        inner = [b.scope for _, b in found if b.scope and b.scope.start > scope.start]
        known[scope, name] = (
            [binding for _, binding in found if binding.scope is scope],
            [
                binding
                for offset, binding in found
                if binding.scope is None and not any(s.start <= offset < s.end for s in inner)
            ],
        )
    return known[scope, name]
