"""A fix's template with one match's captures in its holes: as a tree, and as text."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache

from guardlint.engine.fix.guard import TEXTS, within
from guardlint.engine.fix.placing import (
    COMMA_LISTS,
    Inexpressible,
    code_of,
    indentation,
    reindented,
)
from guardlint.engine.fix.skeleton import parts
from guardlint.engine.fix.trace import Trace
from guardlint.patterns.captures import CONTENT, SEQUENCE
from guardlint.patterns.compile import CAPTURE, Hole, Parsed, parse_pattern
from guardlint.patterns.pattern import ELLIPSIS, HOLE, Pattern
from guardlint.syntax import tree as t
from guardlint.syntax.language import Language
from guardlint.syntax.tree import Node, Reading

# A hole or a node of the template, around whose code brackets may be needed.
Site = Hole | Node
Brackets = Mapping[Site, tuple[str, str]]


class Compiled:
    """A template, with what is the same for every match."""

    def __init__(self, parsed: Parsed) -> None:
        self.nodes, self.holes, self.code_holes = parsed.nodes, parsed.holes, parsed.code_holes()
        self.source = parsed.nodes[0].source
        self.pattern = cache(parsed.pattern)
        text = self.source.text(0, len(self.source.data))
        self.glued = re.findall(CAPTURE, text)
        self.braced = [f"${name}" for name in re.findall(r"\$\{(\w+)", text)]
        self.names = [node for node in self.source.root.walk() if node.kind == t.NAME]

    def holes_in(self, start: int, end: int) -> list[Hole]:
        return [hole for hole in self.holes if hole.start < end and start < hole.end]


_COMPILED: dict[tuple[str, str], Compiled] = {}


def compiled(text: str, language: Language) -> Compiled:
    key = language.name, text
    if key not in _COMPILED:
        _COMPILED[key] = Compiled(parse_pattern(text, language))
    return _COMPILED[key]


class Filled:
    def __init__(self, template: Compiled, trace: Trace, imported: bool) -> None:
        """`imported`: the fix brings its imports, so its names mean what they say."""
        match, language = trace.match, trace.language
        self.template, self.trace, self.language = template, trace, language
        self.hidden = set() if imported else trace.hidden_names()
        # The template's first `...` stands for the pattern's first, and so on.
        dots = (part for part in trace.pattern.walk() if part.kind == ELLIPSIS and not part.value)
        self.values = {
            hole: trace.code(next(dots)) if hole.text == "..." else trace.captures.get(hole.text)
            for hole in template.code_holes
        }
        self._matched = dict(self.values)
        # Code that a name stands for may mean something else where the name is used.
        own = trace.pattern.captures()
        taken = (value for hole, value in self.values.items() if value and hole.text in own)
        if any(v.start < v.end and not match.start <= v.start < match.end for v in taken):
            raise Inexpressible
        # `get$X` is one name to a parser, but its author means the capture.
        if not language.wordwise and not own.isdisjoint(template.glued):
            raise Inexpressible
        # In the shell, so is `${X:?}`: it is a variable of that name.
        if language.wordwise and not own.isdisjoint(template.braced):
            raise Inexpressible
        # With fewer of them in the template, it is not known which was meant.
        self.unpaired: list[Pattern] = (
            list(dots) if any(h.text == "..." for h in self.values) else []
        )
        # The brackets to write, and the places at which some might have been written.
        self.brackets: Brackets = {}
        self.sites: dict[Site, Sequence[tuple[str, str]]] = {}

    def start_again(self, brackets: Brackets) -> None:
        """Forget what an attempt gave to the holes, and write these brackets in the next."""
        self.values, self.brackets = dict(self._matched), brackets

    def captures_in(self, start: int, end: int) -> list[Node]:
        values = map(self.values.get, self.template.holes_in(start, end))
        return [value for value in values if value is not None]

    def trees(self, nodes: Sequence[Node]) -> list[Node]:
        """Return these nodes of the template as `Reading`s, with the captured nodes in their holes."""
        if self.language.wordwise and nodes:
            nodes = _words(nodes[0].parent, nodes[0].start, nodes[-1].end) or nodes
        return [tree for node in nodes for tree in self._trees(node)]

    def _trees(self, node: Node) -> Sequence[Node]:
        holes = self.template.holes_in(node.start, node.end)
        value = self.values.get(holes[0]) if len(holes) == 1 else None
        if value is not None and self.template.pattern(node).kind in (HOLE, ELLIPSIS):
            return self._captured(value)
        children = [tree for child in parts(node) for tree in self._trees(child)]
        text = node.value if not holes else self._with_values(node.value)
        return [Reading(node, node.kind, text, children)] if text or node.kind != t.TEXT else []

    def _captured(self, value: Node) -> Sequence[Node]:
        if self.language.wordwise and value.kind != CONTENT and value.start < value.end:
            item = value.children[0] if value.kind == SEQUENCE else value
            if words := _words(item.parent, value.start, value.end):
                return words
        return value.children if value.kind == SEQUENCE else [value]

    def _with_values(self, text: str) -> str:
        """Fill the holes that lie in a string or in a longer name."""
        for hole in self.template.holes:
            stand_in, value = self.template.source.text(hole.start, hole.end), self.values.get(hole)
            if stand_in not in text:
                continue
            if value is None:
                text = text.replace(stand_in, hole.text)
            elif value.kind == CONTENT or (
                self.language.editing.has_styles and value.kind in TEXTS
            ):
                text = text.replace(stand_in, value.value)
            elif self.language.editing.has_styles and value.children:
                raise Inexpressible
            else:
                text = text.replace(stand_in, code_of(value))
        return text

    def text(self, start: int, end: int, place: Node) -> str:
        """Return a stretch of the template with the captured code in its holes."""
        template = self.template.source
        if any(start <= n.start < end and n.value in self.hidden for n in self.template.names):
            raise Inexpressible
        margin = "\n" + indentation(template, start)
        newline = "\n" + indentation(place.source, place.start)
        pieces: list[str] = []
        at = start
        for hole in self.template.holes:
            if not start <= hole.start < end:
                continue
            before = template.text(at, hole.start).replace(margin, newline)
            at = min(hole.end, end)
            value = self.values.get(hole)
            text = hole.text if value is None else self._text_for(value, hole)
            if not text and (comma := re.match(rb",\s*", template.data[at:end])):
                at += comma.end()
            elif not text and template.root.at(hole.start).kind not in (t.STRING, t.TEXT):
                before = re.sub(r",\s*$|(?<=\S) $|\n[ \t]*$", "", before)
            pieces += [before, reindented(text, value, "".join([newline, *pieces, before]))]
        return "".join([*pieces, template.text(at, end).replace(margin, newline)])

    def _text_for(self, value: Node, hole: Hole) -> str:
        text = code_of(value)
        if value.kind == SEQUENCE:
            return _listed(value)
        if isinstance(value, Reading) and value.kind != CONTENT:
            if value.kind != t.LABEL or not all(map(str.isidentifier, value.value.split("."))):
                raise Inexpressible
            return value.value
        if value.kind == CONTENT and text != value.value and not self.language.wordwise:
            # It is spelt with escapes, so its span is that of the whole string.
            return re.sub(r"""(?s)\A(["'`])(.*)\1\Z""", r"\2", text)
        if self.language.wordwise:
            is_quoted = self.template.source.data.count(b'"', 0, hole.start) % 2
            return text[1:-1] if is_quoted and re.fullmatch(r"\".*\"|'.*'", text) else text
        if is_spread(value) or _has_markup_escapes(value):
            raise Inexpressible
        if is_in_braces(value):
            return self._text_for(value.children[0], hole)
        if value.kind in (t.NAME, t.LABEL, t.GROUP, CONTENT):
            return text
        opening, closing = self.bracketed(hole, self.language.editing.brackets[:1])
        return opening + text + closing

    def bracketed(self, site: Site, choices: Sequence[tuple[str, str]]) -> tuple[str, str]:
        """Note that these brackets may stand at a site, and return those that do in this attempt."""
        self.sites[site] = choices
        return self.brackets.get(site, ("", ""))


def _listed(sequence: Node) -> str:
    items = sequence.children
    holder = items[0].parent if items else None
    is_list = holder is not None and holder.kind in COMMA_LISTS
    if holder and is_list and len(within(holder, sequence.start, sequence.end)) > len(items):
        return ", ".join(map(code_of, items))  # a keyword between them was matched
    return code_of(sequence)


def _words(holder: Node | None, start: int, end: int) -> list[Node]:
    """Return the words that a span of a command consists of; none if it holds a part of one."""
    # A flag holds its value, but it is the command that has the words.
    while holder and holder.role and holder.parent:
        holder = holder.parent
    words = within(holder, start, end) if holder else []
    return words if words and (words[0].start, words[-1].end) == (start, end) else []


def is_spread(value: Node) -> bool:
    """A spread is not one value."""
    data = value.source.data
    spreads = data.startswith((b"*", b"..."), value.start) or data.endswith(b"...", 0, value.end)
    return spreads and value.kind not in (t.UNARY, SEQUENCE, CONTENT) and bool(value.children)


def _has_markup_escapes(value: Node) -> bool:
    """In an attribute's string `&amp;` is an escape and a backslash is none; in code, the reverse."""
    is_attribute = value.parent is not None and value.parent.role == "?attribute"
    return is_attribute and value.kind == t.STRING and bool(re.search(r"\\|&#?\w+;", value.text))


def is_in_braces(node: Node) -> bool:
    """Say whether this is code that markup holds in braces, which are no part of it."""
    return (
        node.kind == t.GROUP
        and len(node.children) == 1
        and node.source.data[node.start] == ord("{")
    )
