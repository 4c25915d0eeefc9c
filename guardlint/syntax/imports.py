"""Add and remove import statements in the way that suits most languages."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile

from guardlint.syntax import tree as t
from guardlint.syntax.conventions import Replacement
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

# A comment that tools read as code, or in which a name is a link.
_DOCUMENTATION = r"/\*\*|///|// ?@|# ?type:"
# Says that an import is there on purpose, though it may look unused.
_INTENDED = rb"(?i)noqa|unused|side.effect|re-?export"


def after_imports(statements: Sequence[str], source: Source) -> list[Replacement]:
    """Insert after the imports, package clause and directives that open the file."""
    last = None
    # A component's template may come before its script.
    own = list(dropwhile(lambda node: source.is_scaffolding(node.start), source.root.children))
    for node in own:
        directive = node.kind == t.STATEMENT and node.children[0].kind == t.STRING
        if not (directive or node.kind.startswith(("import", "package"))):
            break
        last = node
    if source.is_section and own:
        return [_in_section(statements, own[0], last)]
    if last is None:
        # A shebang, and comments that direct the compiler, work only at the top.
        directives = re.match(rb"(?:(?:#!|///|// ?@).*\n)*", source.data)
        at = directives.end() if directives else 0
        return [(at, at, "".join(f"{statement}\n" for statement in statements))]
    line = source.line(last.start + len(source.data[last.start : last.end].rstrip()) - 1)
    at = source.line_span(line)[1]
    gap = "\n" if last.kind.startswith("package") else ""
    return [(at, at, gap + "".join(f"\n{statement}" for statement in statements))]


def below(statements: Sequence[str], source: Source, last: Node | None) -> list[Replacement]:
    """Insert statements on the lines after a node, or at the start of the file."""
    if last is None:
        return [(0, 0, "".join(f"{statement}\n" for statement in statements) + "\n")]
    end = last.start + len(source.data[last.start : last.end].rstrip())
    at = source.line_span(source.line(end - 1))[1]
    if source.uncommented[end:at].strip():
        at = end  # other code shares the line
    gap = "" if last.kind == t.IMPORT and not last.value else "\n"
    return [(at, at, gap + "".join(f"\n{statement}" for statement in statements))]


def _in_section(statements: Sequence[str], first: Node, last: Node | None) -> Replacement:
    """A script starts after its tag, perhaps on the same line, and is often indented."""
    source = first.source
    line = source.text(*source.line_span(source.line(first.start)))
    indent = line[: len(line) - len(line.lstrip())]
    if last:
        at = source.line_span(source.line(last.end - 1))[1]
        return at, at, "".join(f"\n{indent}{statement}" for statement in statements)
    at = first.start
    while at and not source.is_scaffolding(at - 1):
        at -= 1
    at = len(source.data) - len(source.data[at:].lstrip())
    return at, at, "".join(f"{statement}\n{indent}" for statement in statements)


def unless_mentioned(names: Sequence[Node]) -> list[Replacement]:
    """Remove the imports of those names that no string, documentation or member may refer to."""
    return without_imports([name for name in names if not any(mentions(name))])


def mentions(name: Node) -> Iterator[Node]:
    """Yield the code, other than plain names, that may need what an import binds at this leaf."""
    source, statement = name.source, name.statement()
    if re.search(_INTENDED, source.data[slice(*_lines(source, statement.start, statement.end))]):
        yield statement
    for at in source.occurrences(name.value.rpartition(".")[2].encode()):
        node = source.root.at(at)
        if source.in_comment(at):
            start = max(start for start, _ in source.comments if start <= at)
            if re.match(_DOCUMENTATION, source.text(start, at)):
                yield node
        elif node.kind in (t.STRING, t.TEXT):
            is_prose = re.search(r"\w \w", node.value) and ">>>" not in node.value
            if not (is_prose or node.enclosing(t.IMPORT) or statement.start <= at < statement.end):
                yield node
        elif node.kind == t.LABEL and not statement.start <= at < statement.end:
            yield node


def without_imports(names: Sequence[Node]) -> list[Replacement]:
    """Take names out of their import statements, and remove each statement that has no other."""
    unwanted: dict[Node, list[Node]] = {}
    for name in names:
        unwanted.setdefault(name.enclosing(t.IMPORT) or name.statement(), []).append(name)
    emptied, replacements = [], []
    for statement, own in unwanted.items():
        items = _items(statement)
        gone = [item for item in items if any(item.start <= n.start < item.end for n in own)]
        if len(gone) == len(items):
            emptied.append(statement)
        else:
            replacements.append(_without_items(statement, gone))
    for group in dict.fromkeys(statement.parent for statement in emptied):
        if group and group.parent and all(each in emptied for each in group.children):
            emptied = [each for each in emptied if each.parent is not group]
            # A group of imports goes with its last one, but a body cannot be empty.
            emptied += [] if group.kind == t.BLOCK else [group]
    return sorted([*replacements, *_without_statements(emptied)])


def _items(statement: Node) -> list[Node]:
    """Return the parts of a statement that each bring in one name; none if it is all one."""
    names = statement.source.language.names if statement.source.language else None
    if not re.search("[,{]", statement.text):
        return []
    leaves = (node for node in statement.walk() if not node.children)
    items = []
    for leaf in (leaf for leaf in leaves if names and names.binding(leaf)):
        # An item is all that stands between two commas, as `a as b` does.
        while (
            leaf.parent and leaf.parent is not statement and not re.search("[,{]", leaf.parent.text)
        ):
            leaf = leaf.parent
        items.append(leaf)
    return list(dict.fromkeys(items))


def _without_items(statement: Node, items: Sequence[Node]) -> Replacement:
    data = statement.source.data[statement.start : statement.end]
    for item in reversed(items):
        before, after = data[: item.start - statement.start], data[item.end - statement.start :]
        line = re.match(rb",?[ \t]*\r?\n", after)
        if line and before.rstrip(b" \t").endswith(b"\n") and b"," in line[0]:
            data = before.rstrip(b" \t") + after[line.end() :]
        elif comma := re.match(rb"\s*,[ \t]*(?:\\\r?\n\s*)?", after):
            rest = after[comma.end() :]
            data = (before.rstrip(b" \t") if rest[:1] in b"\r\n" else before) + rest
        else:
            data = re.sub(rb",(?:\s|\\\r?\n)*\Z", b"", before) + after
    data = re.sub(rb",\s*\{\s*\}", b"", data)
    return statement.start, statement.end, data.decode(errors="surrogateescape")


def _without_statements(statements: Sequence[Node]) -> list[Replacement]:
    """Remove statements with their lines, and leave no doubled blank line where they stood."""
    spans: list[tuple[int, int]] = []
    for statement in sorted(statements, key=lambda each: each.start):
        source, data = statement.source, statement.source.data
        start, end = (
            statement.start,
            statement.start + len(data[statement.start : statement.end].rstrip()),
        )
        first, last = _lines(source, start, end)
        rest = source.uncommented[end:last]
        if data[first:start].strip() or rest.strip(b"; \t\r\n"):
            spans.append((start, end + len(rest) - len(rest.lstrip(b"; \t"))))
        elif spans and spans[-1][1] == first:
            spans[-1] = spans[-1][0], last
        else:
            spans.append((first, last))
    return [_with_blank_line(statements[0].source.data, *span) for span in spans]


def _with_blank_line(data: bytes, start: int, end: int) -> Replacement:
    above = re.search(rb"(?:\A|\(\r?\n|\n(\r?\n))\Z", data[max(start - 4, 0) : start])
    below = re.compile(rb"(?:\r?\n)+" if start == 0 else rb"\r?\n").match(data, end)
    if above and below:
        return start, below.end(), ""
    if above and above[1] and data.startswith(b")", end):
        return start - len(above[1]), end, ""
    return start, end, ""


def _lines(source: Source, start: int, end: int) -> tuple[int, int]:
    """Return the span of the lines that a span lies on, with the last one's line end."""
    starts, last = source.line_starts, source.line(max(start, end - 1))
    return starts[source.line(start) - 1], starts[last] if last < len(starts) else len(source.data)
