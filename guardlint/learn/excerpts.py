"""Cut the code around a change down to an example: whole statements, and no others."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from guardlint.learn import roles
from guardlint.learn.changes import Trail
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node

# Beyond this, the lines of an example hide what it is meant to show.
_MOST_LINES = 14
_SHORT = 9


def excerpts(trail: Trail, old: Sequence[Node], new: Sequence[Node]) -> Iterator[tuple[str, str]]:
    """Yield the code before and after, best first, each also with the imports that it uses."""
    tops = dict.fromkeys((_top(one), _top(two)) for one, two in trail)
    levels = [pair for pair in tops if pair[0].kind != t.BLOCK or pair == trail[0]]
    plain = [pair for pair in trail[:4] if t.BLOCK not in (pair[0].kind, pair[1].kind)]
    cut = [_both(pair, old, new) for pair in levels]
    alone = [_both(pair, old, new) for pair in reversed(plain)]
    long = bool(cut) and cut[0][0][0].count("\n") > _MOST_LINES
    for forms in [*alone, *cut] if long else [*cut[:1], *alone, *cut[1:]]:
        for bad, good in forms:
            yield bad, good
            if (needed := (_imports(old, bad), _imports(new, good))) != ("", ""):
                yield needed[0] + bad, needed[1] + good


def _both(
    tops: tuple[Node, Node], old: Sequence[Node], new: Sequence[Node]
) -> list[tuple[str, str]]:
    """Return a short statement whole, and any without the parts that the change is not in."""
    one, two = tops
    pruned = _excerpt(one, old), _excerpt(two, new)
    if t.BLOCK in (one.kind, two.kind) or max(map(_lines, tops)) > _SHORT:
        return [pruned]
    return [*dict.fromkeys([(_excerpt(one, [one]), _excerpt(two, [two])), pruned])]


def _top(node: Node) -> Node:
    """Return the statement around a node or, in data, the part that starts its line."""
    if node.kind == t.BLOCK or node.enclosing(t.BLOCK):
        return node if node.kind == t.BLOCK else node.statement()
    return next((each for each in (node, *node.ancestors()) if _starts_line(each)), node)


def _starts_line(node: Node) -> bool:
    return node.source.position(node.start)[1] == len(_margin(node)) + 1


def _lines(node: Node) -> int:
    return node.source.line(node.end) - node.source.line(node.start) + 1


def _excerpt(top: Node, kept: Sequence[Node]) -> str:
    path = {each for node in kept for each in (node, *node.ancestors())}
    if top.kind == t.BLOCK:
        parts = [child for child in top.children if child in path]
        # Where a statement only went, what is left around it is the good code.
        return "\n".join(_excerpt(part, kept) for part in parts or top.children[:1])
    margin = len(_margin(top))
    first, *rest = _pruned(top, path, kept).replace("\r\n", "\n").rstrip().split("\n")
    return "\n".join([first, *(line[:margin].lstrip() + line[margin:] for line in rest)])


def _pruned(node: Node, path: Collection[Node], kept: Collection[Node]) -> str:
    source = node.source
    if _lines(node) <= (_SHORT if node in kept else 1) or not node.children:
        return node.text
    children = [c for c in node.children if node.start <= c.start and c.end <= node.end]
    if node.kind in (t.BLOCK, t.OBJECT) and len(children) > 1 and _is_one_a_line(children):
        shown = [child for child in children if child in path] or [min(children, key=_size)]
        comma = "," * source.text(children[0].end, children[1].start).startswith(",")
        inner = f"{comma}\n{_margin(children[-1])}".join(_pruned(c, path, kept) for c in shown)
        opening = source.text(node.start, children[0].start)
        closing = source.text(children[-1].end, node.end)
        return opening + inner + closing
    text, at = "", node.start
    for child in children:
        if child.start >= at:
            text += source.text(at, child.start) + _pruned(child, path, kept)
            at = child.end
    return text + source.text(at, node.end)


def _is_one_a_line(nodes: Sequence[Node]) -> bool:
    return len({node.source.line(node.start) for node in nodes}) == len(nodes)


def _size(node: Node) -> int:
    return node.end - node.start


def _margin(node: Node) -> str:
    start, _ = node.source.line_span(node.source.line(node.start))
    line = node.source.text(start, node.start)
    return line[: len(line) - len(line.lstrip())]


def _imports(kept: Sequence[Node], code: str) -> str:
    names = {
        part.value: part
        for node in kept
        for part in node.statement().walk()
        if part.kind == t.NAME and part.value in code
    }
    found = (roles.import_of(name) for name in names.values() if roles.origin(name) == "import")
    lines = "\n".join(dict.fromkeys(filter(None, found)))
    return f"{lines}\n\n" if lines else ""
