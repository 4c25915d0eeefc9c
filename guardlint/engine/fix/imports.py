"""Add the imports that a fix needs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from guardlint.engine.fix.placing import Change
from guardlint.syntax import tree as t
from guardlint.syntax.language import Binding
from guardlint.syntax.scopes import bindings
from guardlint.syntax.source import Source, SourceCache
from guardlint.syntax.tree import Node

_ADDED: SourceCache[tuple[str, ...], list[Change] | None] = SourceCache()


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
    if source.language and source.language.name == "python":
        return _python(missing, source)
    return [_after_imports(missing, source)]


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


def _after_imports(statements: list[str], source: Source) -> Change:
    """Insert after the imports, package clause and directives that open the file."""
    last = None
    for node in source.root.children:
        directive = node.kind == t.STATEMENT and node.children[0].kind == t.STRING
        if not (directive or node.kind.startswith(("import", "package"))):
            break
        last = node
    if last is None:
        # A shebang, and comments that direct the compiler, work only at the top.
        directives = re.match(rb"(?:(?:#!|///|// ?@).*\n)*", source.data)
        at = directives.end() if directives else 0
        return Change(at, at, "".join(f"{statement}\n" for statement in statements))
    line = source.line(last.start + len(source.data[last.start : last.end].rstrip()) - 1)
    at = source.line_span(line)[1]
    gap = "\n" * last.kind.startswith("package")
    return Change(at, at, gap + "".join(f"\n{statement}" for statement in statements))


def _python(statements: list[str], source: Source) -> list[Change] | None:
    known, key = _ADDED.of(source), tuple(statements)
    if key not in known:
        known[key] = _with_libcst(statements, source)
    return known[key]


def _with_libcst(statements: list[str], source: Source) -> list[Change] | None:
    import libcst
    from libcst.codemod import CodemodContext
    from libcst.codemod.visitors import AddImportsVisitor, GatherImportsVisitor

    wanted = GatherImportsVisitor(CodemodContext())
    libcst.parse_module("\n".join(statements)).visit(wanted)
    # Only the file's head is given to libcst, which is slow and refuses any code that is broken.
    body = (node for node in source.root.children[1:] if node.kind != t.IMPORT)
    first = next(iter(source.root.children), None)
    opens = first and (first.kind == t.IMPORT or first.text.lstrip("rRuU")[:1] in "'\"")
    code = next(body, None) if opens else first
    end = source.line_starts[source.line(code.start) - 1] if code else len(source.data)
    # Latin-1 makes each byte one character, so that an index is an offset.
    head = source.data[:end].decode("latin-1")
    # The statement keeps the comments before it with the code that they belong to.
    tail = "pass" + source.newline
    try:
        module = libcst.parse_module(head + tail)
    except libcst.ParserSyntaxError:
        return None
    visitor = AddImportsVisitor(CodemodContext(), list(wanted.symbol_mapping.values()))
    new = visitor.transform_module(module).code.removesuffix(tail)
    same = _common(head, new)
    rest = _common(head[same:][::-1], new[same:][::-1])
    text = new[same : len(new) - rest].encode("latin-1", "replace").decode(errors="surrogateescape")
    return [Change(same, len(head) - rest, text)] if new != head else []


def _common(one: str, other: str) -> int:
    """Return the length of the start that two texts share."""
    size = next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
    return min(len(one), len(other)) if size is None else size
