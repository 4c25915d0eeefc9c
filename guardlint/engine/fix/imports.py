"""Add the imports that a fix needs, and remove those that it leaves unused."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from guardlint.engine.fix.guard import FixGuard, is_no_worse
from guardlint.engine.fix.placing import Change, changed, in_order, with_changes
from guardlint.syntax import tree as t
from guardlint.syntax.language import Binding
from guardlint.syntax.scopes import bindings
from guardlint.syntax.source import Source, SourceCache, words
from guardlint.syntax.tree import Node

_ADDED: SourceCache[tuple[str, ...], list[Change] | None] = SourceCache()
_IMPORTS: SourceCache[bytes, list[Node]] = SourceCache()
_BOUND: dict[tuple[str, str], list[Binding]] = {}


def import_changes(imports: Sequence[str], place: Node) -> list[Change] | None:
    """Return the insertions that bring these imports in; None if a name there means something else."""
    source = place.source
    missing = []
    for statement in imports:
        wanted = _bound_by(statement, source)
        present = [_meaning(binding.name, place) for binding in wanted]
        for binding, found in zip(wanted, present, strict=True):
            if any(not set(other.paths[:1]) & set(binding.paths) for other in found):
                return None
            if found and not _is_usable(binding, found[0].scope, place):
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
        replacements = idioms.add_imports(statements, source) if idioms else None
        changes = [Change(*each) for each in replacements or ()]
        is_sound = not changes or FixGuard(source.root).allows(changes)
        known[statements] = changes if replacements is not None and is_sound else None
    return known[statements]


def _bound_by(statement: str, file: Source) -> list[Binding]:
    assert file.language is not None
    key, names = (file.language.name, statement), file.language.names
    if key not in _BOUND:
        nodes = Source(file.path, statement.encode(), file.language).root.walk()
        found = (names.binding(node) for node in nodes if names and not node.children)
        _BOUND[key] = list({binding.name: binding for binding in found if binding}.values())
    return _BOUND[key]


def _meaning(name: str, place: Node) -> list[Binding]:
    probe = Node(place.source, t.NAME, place.start, place.start, name)
    probe.parent = place
    return bindings(probe)


def _is_usable(wanted: Binding, scope: Node | None, place: Node) -> bool:
    """An import that is only for types, under an `if`, or further down, is not there at run time."""
    source = place.source
    leaves = map(
        source.root.at, source.occurrences(wanted.name.encode(), scope.start if scope else 0)
    )
    statement = next(filter(None, (leaf.enclosing(t.IMPORT) for leaf in leaves)), None)
    if statement is None:
        return True  # a `require`
    # Two packages can have one name, as `errors` and `github.com/pkg/errors` do.
    own = wanted.scope.source.root if wanted.scope else statement
    if len(modules := {*_packages(statement), *_packages(own)}) > 1 and "" not in modules:
        return False
    for_types = any(n.kind == t.TOKEN and n.value == "type" for n in statement.walk())
    block = statement.enclosing(t.BLOCK)
    earlier = statement.end <= place.start or place.enclosing(t.FUNCTION) is not None
    # A template runs after its script, wherever it stands.
    earlier = earlier or any(
        source.is_scaffolding(node.start) for node in place.ancestors() if node.parent
    )
    return earlier and not for_types and any(each is block for each in place.ancestors())


def _packages(statement: Node) -> Iterator[str]:
    """Yield the path that an import has in quotes; an empty one for a file of the project."""
    for path in [node.value for node in statement.walk() if node.kind == t.STRING][:1]:
        yield "" if path.startswith((".", "/", "~", "#", "@/")) else path


def _without_present(statement: str, wanted: list[Binding], present: list[list[Binding]]) -> str:
    """Take out of `import { a, b }` the names that the file has, since a second one is an error."""
    for binding, found in zip(wanted, present, strict=True):
        if found and "{" in statement:
            name = rf"(?:\w+\s+as\s+)?\b{re.escape(binding.name)}\b(?=[^{{]*}})"
            statement = re.sub(rf"{name}\s*,\s*|,\s*{name}", "", statement, count=1)
    return statement


def with_removals(source: Source, changes: Sequence[Change]) -> list[Change]:
    """Return these changes and the removal of each import whose last use they take away; else none."""
    if source.language is None or source.language.idioms is None:
        return []
    gone = {word for change in changes for word in words(source.data[change.start : change.end])}
    gone -= {word for change in changes if change.parent for word in _names_in(change.wanted)}
    last = [word for word in gone if _is_last_use(source, word, changes)]
    if not last:
        return []
    after = with_changes(source, changes)
    return _composed(after.data, changes, removals(source, after, last))


def removals(before: Source, after: Source, gone: Iterable[bytes]) -> list[Change]:
    """Return the changes that remove each import of these words that was used before and is not now."""
    idioms = after.language.idioms if after.language else None
    unused = [
        leaf
        for word in sorted(gone)
        if not _is_used_by_host(before, word) and not any(_uses(after, word))
        for leaf in _imports_of(after, word)
        if any(_uses(before, word))
    ]
    changes = [Change(*each) for each in idioms.remove_imports(unused)] if idioms and unused else []
    return changes if changes and is_no_worse(with_changes(after, changes), after) else []


def _names_in(trees: Sequence[Node]) -> Iterator[bytes]:
    return (
        node.value.encode(errors="replace")
        for tree in trees
        for node in tree.walk()
        if node.kind == t.NAME
    )


def _is_last_use(source: Source, word: bytes, changes: Sequence[Change]) -> bool:
    def is_changed(use: Node) -> bool:
        return any(change.start < use.end and use.start < change.end for change in changes)

    return bool(_imports_of(source, word)) and all(map(is_changed, _uses(source, word)))


def _imports_of(source: Source, word: bytes) -> list[Node]:
    """Return the leaves at which imports bind a name. They come before its first use."""
    known = _IMPORTS.of(source)
    if word not in known:
        known[word] = []
        for at in source.occurrences(word):
            leaf = source.root.at(at)
            if _is_imported(leaf, word):
                known[word] += [] if leaf in known[word] else [leaf]
            elif leaf.kind == t.NAME and not leaf.enclosing(t.IMPORT):
                break
    # With several, as `import a.b` and `import a.c` are, it is not known which the code used.
    return known[word] if len(known[word]) == 1 else []


def _is_imported(leaf: Node, word: bytes) -> bool:
    names = leaf.source.language.names if leaf.source.language else None
    binding = names.binding(leaf) if names else None
    if names is None or binding is None or binding.name.encode() != word:
        return False
    declared = leaf.enclosing(t.ASSIGN, t.FUNCTION)
    is_loaded = declared and declared.kind == t.ASSIGN and names.loads(declared.children[-1])
    return binding.origin == "import" or bool(binding.scope and is_loaded)


def _uses(source: Source, word: bytes) -> Iterator[Node]:
    """Yield the code that names an import, or that may because it did not parse."""
    for at in source.occurrences(word):
        node = source.root.at(at)
        if source.in_comment(at) or node.enclosing(t.IMPORT) or _is_imported(node, word):
            continue
        if node.kind == t.NAME:
            if not _is_shadowed(node, word):
                yield node
        elif node.kind not in (t.LABEL, t.STRING, t.TEXT) or node.enclosing(t.ERROR):
            yield node


def _is_shadowed(name: Node, word: bytes) -> bool:
    """In a header, a class or a comprehension, a name may mean the import beside one that hides it."""
    names = name.source.language.names if name.source.language else None
    imported = [leaf.enclosing(t.BLOCK) for leaf in _imports_of(name.source, word)]
    found, body = bindings(name), name.enclosing(t.BLOCK)
    is_declared = bool(names and (own := names.binding(name)) and own.origin == "parameter")

    def hides(binding: Binding) -> bool:
        scope = binding.scope
        if (
            scope is None
            or binding.origin == "import"
            or scope in imported
            or scope.kind == t.CLASS
        ):
            return False
        return is_declared or (
            body is not None and scope.start <= body.start and body.end <= scope.end
        )

    return bool(found) and all(map(hides, found))


def _is_used_by_host(source: Source, word: bytes) -> bool:
    """A component's markup can use what its script imports, also as `<my-part>` for `MyPart`."""
    if source.host is None:
        return False
    if not source.is_section:
        return True
    others = bytearray(source.file.lowered)
    for start, end in zip(source.offsets, source.ends, strict=True):
        others[start:end] = b" " * (end - start)
    return word.lower() in {*words(bytes(others)), *words(bytes(others).replace(b"-", b""))}


def _composed(data: bytes, first: Sequence[Change], then: Sequence[Change]) -> list[Change]:
    """Return as changes of the original both the first ones, which gave `data`, and changes of that."""
    if not then:
        return []
    # Each span of `data` that is or will be new, with how much longer the first changes made it.
    spans, grown = [(change.start, change.end, 0) for change in then], 0
    for change in in_order(first):
        more = len(change.data) - (change.end - change.start)
        spans.append((change.start + grown, change.end + grown + more, more))
        grown += more
    groups: list[tuple[int, int, int]] = []
    for start, end, more in sorted(spans):
        if groups and start <= groups[-1][1]:
            earlier = groups.pop()
            start, end, more = earlier[0], max(end, earlier[1]), more + earlier[2]
        groups.append((start, end, more))
    result, grown = [], 0
    for start, end, more in groups:
        own = (
            Change(c.start - start, c.end - start, c.text) for c in then if start <= c.start <= end
        )
        text = changed(data[start:end], own).decode(errors="surrogateescape")
        result.append(Change(start - grown, end - grown - more, text))
        grown += more
    return result
