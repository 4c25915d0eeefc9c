"""Write the fixed code in the terms of a pattern: with its holes, and its `...`."""

from __future__ import annotations

from guardlint.learn import roles
from guardlint.learn.changes import shape
from guardlint.learn.printing import LISTS, REST, bracketed, in_template, spliced, tidy
from guardlint.learn.sketch import Sketch
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node


class Rewrite:
    """The code that replaced a sketch's anchor.

    As it is, `text` is a fix's template. With `loose` it is a pattern for any code that is fixed
    this way, whatever value it sets: `timeout=$_` and not `timeout=5`.
    """

    def __init__(self, sketch: Sketch, new: Node, *, loose: bool = False) -> None:
        self._sketch = sketch
        self._loose = loose
        # The names that the pattern lacks, which a fix may have to import.
        self.introduced: list[Node] = []
        self.text = tidy(self._write(new), new)

    def _write(self, node: Node) -> str:
        sketch, came = self._sketch, self._sketch.came
        # An added `0` is not the `0` that a hole happens to stand for.
        added_literal = node in came and node.kind in t.LITERALS and not sketch.gone
        if (hole := sketch.hole_of(node)) and not added_literal:
            return hole
        if node.kind == t.NAME:
            return self._name(node)
        if node.kind == t.TEMPLATE and node not in came and came.intersection(node.children):
            return in_template(node, self._write, came) or node.text
        if self._loose and (pattern := self._any_value(node)):
            return pattern
        if node.kind in (*LISTS, t.BLOCK, "command"):
            return self._list(node)
        written = {shape(part) for part in sketch.anchor.children if part in sketch.path}
        kept = [c for c in node.children if shape(c) in written or not came.isdisjoint(c.walk())]
        return spliced(node, self._write, kept)

    def _any_value(self, node: Node) -> str:
        """Return a pattern that leaves a new value open; nothing if this node sets none."""
        if self._is_appended(node):
            return f"({REST})" if node.kind == t.ARGUMENTS else "$_"
        if node in self._sketch.came and roles.is_keyed(node):
            key = node.children[0]
            return spliced(node, lambda part: part.text if part is key else "$_", node.children)
        return ""

    def _is_appended(self, node: Node) -> bool:
        """Say whether this is the last part of `cd dir || exit` or of `send().catch(report)`."""
        parent = node.parent
        if parent not in self._sketch.came or parent is None or node is not parent.children[-1]:
            return False
        if parent.value not in roles.FALLBACKS and not (node.kind == t.ARGUMENTS and node.children):
            return False
        return shape(self._sketch.anchor) in map(shape, parent.children[0].walk())

    def _list(self, node: Node) -> str:
        sketch = self._sketch
        items = [self._item(child) for child in node.children]
        is_new = node in sketch.came and shape(node) != shape(sketch.anchor)
        if node.kind == "command" and not is_new:
            items.append(REST)
        keyed = any(child.role.startswith(t.KEYWORD) for child in node.children)
        if self._loose and keyed and REST not in items:
            items.insert(0, REST)
        return bracketed(node, items)

    def _item(self, node: Node) -> str:
        sketch = self._sketch
        if shape(node) in sketch.folded and (node not in sketch.came or sketch.gone):
            return "" if node.role.startswith(t.OPTIONAL) else REST
        return self._write(node)

    def _name(self, node: Node) -> str:
        if node.parent and node.parent.kind == "phrase":
            return node.text
        if node.value in self._sketch.words:
            return node.value if self._sketch.style.owner == "spelt" else roles.full_name(node)
        self.introduced.append(node)
        return "$_" if self._loose and roles.origin(node) == "local" else node.value
