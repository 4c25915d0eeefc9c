"""Make a shape of real code: what is kept and what names the API stay, and the rest are holes."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import pairwise

from guardlint.learn.draft import roles
from guardlint.learn.draft.changes import digest
from guardlint.learn.draft.shapes import ANY, HOLE, REST, VARIABLE, WORDS, Shape, shapes_in
from guardlint.learn.values import Remedy
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node

LISTS = frozenset({t.ARGUMENTS, t.PARAMETERS, t.OBJECT, "dictionary", "elements", "array"})
_SERIES = LISTS | {t.BLOCK, "command"}
# Parts with no meaning of their own, which stay whenever their parent does.
_FRAMES = {t.LABEL, t.TOKEN, t.TEXT, t.ARGUMENTS, t.PARAMETERS, t.BLOCK, t.STATEMENT, t.LIST}
# Optional parts that the text around them cannot do without.
_WRITTEN = {"?declares", "?declarator", "?item", "?format", "?clause", "?body", "?test", "?name"}
# What leads in to an optional part, and goes when that goes.
_LEAD_IN = r"(?:\bas|\belse:?|\bfrom|[-=]>|[:=])\s*$"
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
# The brackets of a list that has none in the source.
_IMPLIED = {t.ARGUMENTS: "(", t.OBJECT: "{", "array": "["}


class Outline:
    """The code at `anchor` as a pattern.

    The `kept` nodes are written out and the `blank` ones are holes, each with the way down to it.
    Other arguments are `...` or, if `closed`, a hole each.
    """

    def __init__(
        self,
        anchor: Node,
        kept: Iterable[Node] = (),
        blank: Iterable[Node] = (),
        *,
        closed: bool = False,
    ) -> None:
        self.anchor, self.kept, self.blank, self.closed = anchor, {*kept}, {*blank}, closed
        ends = (anchor, *self.kept, *self.blank)
        self.path = {each for node in ends for each in (node, *node.ancestors())}
        # The code that each hole stands for, by its digest; and the code that `...` stands for.
        self.holes: dict[int, Node] = {}
        self.folded: dict[int, Node] = {}
        # The names that are written out, in order.
        self.names: list[Node] = []
        self.shape = _closed(anchor, self._write(anchor))

    def varied(self, kept: Iterable[Node] = (), blank: Iterable[Node] = ()) -> Outline:
        kept, blank = {*self.kept, *kept}, {*self.blank, *blank}
        return Outline(self.anchor, kept, blank - (kept - self.kept), closed=self.closed)

    def _write(self, node: Node) -> Shape:
        if node.bare() is not node and node not in self.kept:
            return _grouped(node, self._write(node.bare()))
        if node in self.blank or not self._stays(node):
            self.holes[digest(node)] = node
            return hole(node)
        self.names += [node] if node.kind in WORDS else []
        if node.kind == t.NAME:
            hint = VARIABLE if roles.is_variable(node) else ""
            return Shape(t.NAME, (roles.spelling(node),), digest(node), hint)
        if node.kind == t.TEMPLATE and not any(x.kind == t.TEXT for x in self.kept):
            return _in_template(node, self._write, self.path)
        if _is_series(node):
            return _bracketed(node, self._items(node))
        return _spliced(node, self._write, self.path)

    def _stays(self, node: Node) -> bool:
        if node.role == t.NAME_ROLE:
            return node in self.kept
        if node in self.path or node.kind in _FRAMES or node.role in _WRITTEN:
            return True
        if roles.is_owner(node):
            return roles.is_shared_owner(node)
        is_set_member = node.kind == t.MEMBER and roles.is_set(node)
        return roles.is_callee(node) or is_set_member or roles.is_keyword(node)

    def _items(self, node: Node) -> list[Shape]:
        """Write the arguments, entries, words or statements of a list."""
        holes = [n for n, each in enumerate(node.children) if each.bare() in self.blank]
        # A hole says nothing between two `...`, so it keeps its position.
        counted = len(node.children) if self.closed else max(holes, default=0)
        items = []
        for number, child in enumerate(node.children):
            placed = node.kind == t.ARGUMENTS and not child.role and number < counted
            is_program = node.kind == "command" and number == 0
            if child in self.path or placed or is_program:
                items.append(self._write(child))
            else:
                self.folded[digest(child)] = child
                items += [] if child.role.startswith(t.OPTIONAL) else [REST]
        is_open = node.kind == t.ARGUMENTS and node.children and not self.closed
        return _opened(node, items) if is_open or node.kind == "command" else items


def remedy_of(old: Outline, new: Node, came: Sequence[Node]) -> Remedy:
    """Describe the code that took the place of an outline's anchor. `came` is what the fix put in."""
    # Trees are compared without marks such as Rust's `?`, which the fixed form needs.
    had, mark = old.anchor.parent or old.anchor, new.parent or new
    if mark.kind == t.WRAPPER and mark.value != had.value and not mark.value.strip("?!"):
        new, came = mark, [mark]
    exact, loose = (_Rewrite(old, new, came, loose=each) for each in (False, True))
    return Remedy(exact.shape, loose.shape, (*filter(None, exact.imports),))


class _Rewrite:
    """New code with an outline's holes and `...`. If `loose`, it has `timeout=$_` for `timeout=5`."""

    def __init__(self, old: Outline, new: Node, came: Iterable[Node], *, loose: bool) -> None:
        self._old, self._new, self._loose = old, new, loose
        self._came = {part for node in came for part in node.walk()}
        self._spelt = {each.code: each for each in shapes_in(old.shape) if each.kind != HOLE}
        self._path = {digest(node) for node in old.path if node.start >= old.anchor.start}
        self.imports: dict[str, None] = {}
        self.shape = _closed(new, self._write(new))

    def _write(self, node: Node) -> Shape:
        is_new = node in self._came
        if node.bare() is not node and not is_new:
            return _grouped(node, self._write(node.bare()))
        if node.bare() is node and (known := self._known(node, is_new)):
            return known
        if node.kind == t.NAME and not roles.is_keyword(node):
            self.imports[roles.import_of(node)] = None
            if roles.origin(node) == "local" and node.value not in roles.SELF:
                return ANY
            hint = "" if roles.is_known_anywhere(node) else VARIABLE
            return Shape(t.NAME, (node.value,), digest(node), hint)
        if node.kind == t.TEMPLATE and not is_new and self._came.intersection(node.children):
            return _in_template(node, self._write, self._came)
        if _is_series(node):
            return _bracketed(node, self._items(node))
        fresh = [c for c in node.children if not self._came.isdisjoint(c.walk())]
        on_path = [c for c in node.children if digest(c) in self._path]
        return _spliced(node, self._write, fresh + on_path)

    def _known(self, node: Node, is_new: bool) -> Shape | None:
        """Return the pattern's own shape for some code, or a hole for a value that is free."""
        code = digest(node)
        if code in self._spelt and (node.kind == t.NAME or code == digest(self._old.anchor)):
            return self._spelt[code]
        # An added `0` is not the `0` that a hole happens to stand for.
        if code in self._old.holes and not (is_new and self._is_added(node)):
            # In `not: send(escape($_))`, the match's own hole would stand for the wrapper too.
            return ANY if self._loose and is_new else hole(node)
        is_operand = node.parent and node.parent in self._came and node.parent.kind == t.BINARY
        is_free = roles.is_setting(node) or (is_operand and not self._carries_old(node))
        return ANY if self._loose and is_new and is_free and node is not self._new else None

    def _is_added(self, node: Node) -> bool:
        """Say whether the new code has a setting more often than the old, so it did not just move."""
        old, new = ([*map(digest, each.walk())] for each in (self._old.anchor, self._new))
        return roles.is_setting(node) and new.count(digest(node)) > old.count(digest(node))

    def _carries_old(self, node: Node) -> bool:
        return any(digest(part) in {*self._old.holes, *self._spelt} for part in node.walk())

    def _items(self, node: Node) -> list[Shape]:
        old, is_new, items = self._old, node in self._came, []
        for child in node.children:
            if digest(child) in old.folded and not (child in self._came and child.role):
                items += [] if child.role.startswith(t.OPTIONAL) else [REST]
            else:
                items.append(self._write(child))
        if node.kind not in (t.ARGUMENTS, "command") or not items or (is_new and not self._loose):
            return items
        if is_new and not self._carries_old(node):
            return [REST]
        is_keyed = self._loose and node.children[-1].role.startswith(t.KEYWORD)
        return _opened(node, items) if is_keyed or not old.closed else items


def whole(node: Node) -> Shape:
    """Return all of some code as a pattern, with holes only for its local names."""
    imported = [x for x in node.walk() if (x.kind, x.role) == (t.NAME, "?imported")]
    kept = (x for x in node.walk() if not roles.is_variable(x))
    return Outline(node, kept, imported).shape


def hole(node: Node) -> Shape:
    """Return a hole that is named for the last word of its code: `$URL` for `self.brokerUrl`."""
    parent, name = roles.outer(node), roles.api_name(node)
    word, plain = "".join(roles.words_of(name)[-1:]), "OBJECT" if roles.is_owner(node) else "VALUE"
    if node.kind == t.LABEL:
        word, plain = "", "NAME"
    elif parent and parent.kind == t.BINARY:
        word, plain = "", "LEFT" if parent.children[0].bare() is node else "RIGHT"
    is_telling = len(word) > 2 and node.kind not in roles.CALLS and name not in roles.SELF
    return Shape(HOLE, (plain,), digest(node), word.upper() if is_telling else plain)


def _is_series(node: Node) -> bool:
    """A call that is written with no brackets has arguments with no text."""
    return node.kind in _SERIES and (node.kind != t.ARGUMENTS or node.end > node.start)


def _opened(node: Node, items: list[Shape]) -> list[Shape]:
    """Allow further arguments. The `...` before a keyword does so already."""
    is_open = REST in items and node.children[-1].role.startswith(t.KEYWORD)
    return items if is_open else [*items, REST]


def _closed(node: Node, shape: Shape) -> Shape:
    """An opening tag is a whole pattern only when it closes itself."""
    return shape._replace(parts=(*shape.parts[:-1], " />")) if roles.is_tag(node) else shape


def _grouped(node: Node, inner: Shape) -> Shape:
    loose = inner.kind in (t.BINARY, t.UNARY, t.ASSIGN, "await")
    return Shape(node.kind, ("(", inner, ")"), inner.code) if loose else inner


def _spliced(node: Node, write: Callable[[Node], Shape], shown: Collection[Node]) -> Shape:
    """Return a node on one line, with its own punctuation, and only the `shown` optional parts."""
    if not node.children:
        return Shape(node.kind, (node.text,), digest(node))
    if roles.is_attribute(node) and node.children[1:]:
        name, value = write(node.children[0]), write(node.children[1].bare())
        written = (value,) if value.kind == t.STRING else ("{", value, "}")
        return Shape(node.kind, (name, "=", *written), digest(node))
    parts: list[str | Shape] = []
    gap, at, dropped = "", node.start, False
    for child in node.children:
        if child.start < at or child.end > node.end:
            continue
        gap, at = _joined(gap, _gap(node, at, child.start), dropped), child.end
        optional = child.role.startswith(t.OPTIONAL) and child.role not in _WRITTEN
        dropped = optional and child not in shown
        if not dropped:
            parts += [gap, write(child)]
            gap = "\n" if child.kind == t.DECORATOR else ""
        elif child.role == "?chain":
            gap += (node.value or ".") if node.kind == t.MEMBER else ""
        else:
            gap = re.sub(_LEAD_IN, "", gap)
    return Shape(node.kind, (*parts, _joined(gap, _gap(node, at, node.end), dropped)), digest(node))


def _joined(text: str, gap: str, dropped: bool) -> str:
    if dropped and text.endswith("(") and gap.startswith(")"):
        return text[:-1].rstrip() + gap[1:]
    gap = gap.lstrip(";") if dropped else gap
    return text + (gap.lstrip() if text.endswith((" ", "\n")) else gap)


def _gap(node: Node, start: int, end: int) -> str:
    """Return the keywords and punctuation between two children."""
    gap = node.source.data[start:end]
    if gap.strip(b" .,()"):
        gap = node.source.uncommented[start:end]
    text = gap.decode(errors="replace").replace("\\\n", "")
    return re.sub(r"\s+", " ", re.sub(r"\s*\n\s*(?=[.)\]])|(?<=[.(\[])\s+", "", text))


def _bracketed(node: Node, items: Sequence[Shape]) -> Shape:
    """Return arguments, entries, words or statements between the node's own brackets."""
    items = [REST, *items, REST] if node.kind == t.PARAMETERS else items
    items = [x for x, after in pairwise([*items, ANY]) if not x is after is REST]
    items = items or ([REST] if node.children else [])
    first = node.text.strip()[:1]
    opens = not node.children or node.children[0].start > node.start
    opening = first if opens and first in _BRACKETS else _IMPLIED.get(node.kind, "")
    padding = " " if items and opening == "{" and node.kind in (t.OBJECT, t.BLOCK) else ""
    before, between, after = opening + padding, ", ", padding + _BRACKETS.get(opening, "")
    if node.kind == "command":
        before, between, after = "", " ", ""
    elif node.kind == t.BLOCK and not opening and node.raw is not None:
        before, between, after = "\n    ", "\n    ", "\n"
    elif node.kind == t.BLOCK:
        items, between = [*map(_unterminated, items)], "; "
    inner = [part for item in items for part in (between, item)][1:]
    return Shape(node.kind, (before, *inner, after), digest(node))


def _unterminated(statement: Shape) -> Shape:
    *parts, last = statement.parts or ("",)
    return statement._replace(parts=(*parts, last.rstrip(";") if isinstance(last, str) else last))


def _in_template(node: Node, write: Callable[[Node], Shape], wanted: Collection[Node]) -> Shape:
    """Return a template string with one of its expressions and none of its wording."""
    parts = [child for child in node.operands if child.kind != t.TEXT]
    opening = re.match(r"\w*[\"'`]", node.text)
    if opening is None or not parts:
        return hole(node)
    part = next((each for each in parts if each in wanted), parts[0])
    mark = node.source.text(node.start, part.start).rstrip()[-2:-1]
    start = f"{opening[0]}...{mark if mark in '$#' else ''}{{"
    return Shape(node.kind, (start, write(part), f"}}...{opening[0][-1]}"), digest(node))
