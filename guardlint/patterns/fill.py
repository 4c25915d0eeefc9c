"""Fill in a fix's template, and change no more of the code than the template changes of the pattern.

The pattern, the template and the code are walked together. What pattern and template share is left
as the code has it, so comments, casts, `?.` and parts that the pattern left unwritten stay.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from guardlint.patterns.compile import CAPTURE, Parsed, is_sound, parse_pattern
from guardlint.patterns.match import CONTENT, SEQUENCE, Captures, Match, Matcher, sequence
from guardlint.patterns.pattern import DEEP, ELLIPSIS, HOLE, RUN, STRING_HOLE, Pattern
from guardlint.syntax import tree as t
from guardlint.syntax.language import Language
from guardlint.syntax.source import Source
from guardlint.syntax.tree import OPTIONAL, Node, Reading

# Code that is never pulled apart by the operators around it.
_TIGHT = frozenset(
    {
        *t.LITERALS,
        t.NAME,
        t.LABEL,
        t.MEMBER,
        t.INDEX,
        t.CALL,
        t.GROUP,
        t.TEMPLATE,
        SEQUENCE,
        CONTENT,
    }
)
_COMMA_LISTS = frozenset({t.ARGUMENTS, t.PARAMETERS, t.OBJECT, "array", "dictionary", "elements"})
_TEMPLATES: dict[tuple[str, str], Parsed] = {}


class Change(NamedTuple):
    start: int
    end: int
    text: str


class _Inexpressible(Exception):
    """The code is spelt in a way that the template cannot say."""


def rewrite(pattern: Pattern, template: str, match: Match, imported: bool) -> list[Change] | None:
    """Return the changes that turn a match into the template. `imported`: it brings its imports."""
    source = match.node.source
    assert source.language is not None
    if not template.strip():
        return _deletion(match)
    key = source.language.name, template
    if key not in _TEMPLATES:
        _TEMPLATES[key] = parse_pattern(template, source.language)
    try:
        return list(_Rewriter(pattern, _TEMPLATES[key], match, imported).changes())
    except _Inexpressible:
        return None


def substituted(template: str, captures: Captures) -> str:
    return re.sub(
        CAPTURE, lambda name: _code(captures[name[0]]) if name[0] in captures else "", template
    )


class _Tracer(Matcher):
    """Also records, under each pattern node's id, the code that it matched."""

    def spelt(self, pattern: Pattern, node: Node, captures: Captures) -> Iterator[Captures]:
        for found in super().spelt(pattern, node, captures):
            yield {f"read {id(pattern)}": node, **found}

    def node(self, pattern: Pattern, node: Node, captures: Captures) -> Iterator[Captures]:
        for found in super().node(pattern, node, captures):
            yield {**found, f"at {id(pattern)}": node}

    def within(self, pattern: Pattern, node: Node, captures: Captures) -> Iterator[Captures]:
        for found in super().within(pattern, node, captures):
            yield {**found, f"at {id(pattern)}": node}

    def skip(
        self, pattern: Pattern, nodes: Sequence[Node], parent: Node, captures: Captures
    ) -> Iterator[Captures]:
        for found in super().skip(pattern, nodes, parent, captures):
            yield {**found, f"at {id(pattern)}": sequence(nodes, parent)}


class _Rewriter:
    def __init__(self, pattern: Pattern, template: Parsed, match: Match, imported: bool) -> None:
        self.pattern, self.template, self.match, self.imported = pattern, template, match, imported
        self.source = match.node.source
        if pattern.kind == RUN:
            runs = _Tracer().run(pattern, match.node, match.captures)
            traces: Iterator[Captures] = (run.captures for run in runs if run.end == match.end)
        else:
            traces = _Tracer().within(pattern, match.node, match.captures)
        self.trace = next(traces)
        # The template's first `...` stands for the pattern's first, and so on.
        dots = (part for part in pattern.walk() if part.kind == ELLIPSIS and not part.value)
        self.values = {
            hole: self.code(next(dots)) if hole.text == "..." else self.trace.get(hole.text)
            for hole in template.code_holes()
        }

    def code(self, pattern: Pattern) -> Node:
        if (node := self.trace.get(f"at {id(pattern)}")) is None:
            raise _Inexpressible
        return node

    def changes(self) -> Iterator[Change]:
        nodes = self.template.nodes
        if self.pattern.kind != RUN and len(nodes) == 1:
            return self.align(self.pattern, nodes[0])
        if self.pattern.kind == RUN:
            if len(nodes) == len(self.pattern.children):
                pairs = zip(self.pattern.children, nodes, strict=True)
                return (change for part, node in pairs for change in self.align(part, node))
            return self.replace(self.pattern.children, nodes)
        statement = self.match.node.statement()
        if statement.start != self.match.start or statement.end - self.match.end > 1:
            raise _Inexpressible  # several statements cannot stand for an expression
        return self.replace([self.pattern], nodes)

    def align(self, pattern: Pattern, new: Node) -> Iterator[Change]:
        wanted = self.template.pattern(new)
        if wanted[:2] == pattern[:2] and wanted.children == pattern.children:
            return
        code = self.code(pattern)
        spelt = self.trace.get(f"read {id(pattern)}") is code.bare() or pattern.kind == code.kind
        if spelt and wanted[:2] == pattern[:2] and wanted.kind == new.kind and pattern.kind != DEEP:
            old, now = list(pattern.children), list(zip(wanted.children, new.children, strict=True))
            if [part.role for part in old] == [part.role for part, _ in now] and not any(
                (before.kind == ELLIPSIS) != (after.kind == ELLIPSIS)
                for before, (after, _) in zip(old, now, strict=True)
            ):
                for part, (_, node) in zip(old, now, strict=True):
                    yield from self.align(part, node)
                return
            if pattern.kind in _COMMA_LISTS and (changes := self.splice(old, now, code.bare())):
                yield from changes
                return
        yield from self.replace([pattern], [new])

    def splice(
        self, old: list[Pattern], now: list[tuple[Pattern, Node]], code: Node
    ) -> list[Change]:
        """Add items to the end of a list, or drop one, and leave the others as they are."""
        kept = [part for part, _ in now]
        items = code.children
        if kept[: len(old)] == old and items:
            added = self.filled(now[len(old)][1].start, now[-1][1].end, code)
            if code.start == items[0].start:  # a generator that shares the call's parentheses
                return [
                    Change(code.start, code.start, "("),
                    Change(code.end, code.end, f", {added})"),
                ]
            return [Change(items[-1].end, items[-1].end, f", {added}")]
        for index, part in enumerate(old):
            rest = old[:index] + old[index + 1 :]
            if (
                part.kind != ELLIPSIS
                and _one_ellipsis(rest) == _one_ellipsis(kept)
                and len(items) > 1
            ):
                at = items.index(self.code(part))
                start, end = (
                    (items[at - 1].end, items[at].end) if at else (items[0].start, items[1].start)
                )
                self.keep_comments(start, end, ())
                return [Change(start, end, "")]
        return []

    def replace(self, patterns: Sequence[Pattern], nodes: Sequence[Node]) -> Iterator[Change]:
        spans = [node for node in map(self.code, patterns) if node.start < node.end]
        first = spans[0] if spans else self.code(patterns[0])
        if first.kind in t.TRANSPARENT and patterns[0].kind not in (HOLE, t.WRAPPER):
            first = spans[0] = first.bare()
        start, end = first.start, max((node.end for node in spans), default=first.end)
        low, high = nodes[0].start, nodes[-1].end
        used = [v for hole, v in self.values.items() if low <= hole.start < high and v is not None]
        for pattern in patterns:
            self.keep_meaning(pattern, nodes)
        self.keep_comments(start, end, used)
        text = self.filled(low, high, first)
        if self.source.data[end - 1 : end] == b";" and not text.endswith((";", "}")):
            text += ";"
        if _is_shorthand(first):
            text = f"{first.text}: {text}" if first.kind == t.NAME else f"{text}: {first.text}"
        elif len(nodes) == 1 and first.parent and not self.is_tight(nodes[0]):
            text = _fitted(text, first.parent, start, end)
        yield Change(start, end, text)

    def is_tight(self, node: Node) -> bool:
        value = next(
            (v for hole, v in self.values.items() if hole[1:] == (node.start, node.end)), None
        )
        return (value or node).kind in _TIGHT

    def keep_meaning(self, pattern: Pattern, nodes: Sequence[Node]) -> None:
        """Refuse to replace code that says more than the pattern, or that is not what it seems."""
        names = {n.value for node in nodes for n in node.walk() if n.kind == t.NAME}
        for part in pattern.walk():
            code, read = (self.trace.get(f"{how} {id(part)}") for how in ("at", "read"))
            if part.kind in (HOLE, ELLIPSIS, STRING_HOLE) or code is None or read is None:
                continue
            code = code if code.kind == part.kind else code.bare()
            if part.kind == DEEP or (part.kind == t.STATEMENT and code.kind != t.STATEMENT):
                raise _Inexpressible
            if read is not code and code.kind not in (t.NAME, t.INDEX, t.BINARY):
                raise _Inexpressible
            # Behind an alias, the pattern's own name for a module may not be in scope.
            hidden = code.kind == t.NAME and read is not code and not self.imported
            if hidden and names & {p.value for p in part.walk() if p.kind == t.NAME}:
                raise _Inexpressible
            written = sum(child.role.startswith(OPTIONAL) for child in part.children)
            own = [
                c for c in code.children if c.role.startswith(OPTIONAL) and c.start >= code.start
            ]
            if len(own) > written and not any(child.kind == ELLIPSIS for child in part.children):
                raise _Inexpressible

    def keep_comments(self, start: int, end: int, used: Sequence[Node]) -> None:
        for first, last in self.source.comments:
            if start <= first < end and not any(n.start <= first and last <= n.end for n in used):
                raise _Inexpressible

    def filled(self, start: int, end: int, place: Node) -> str:
        """Return a stretch of the template with the captured code in its holes."""
        template = self.template.nodes[0].source
        line = self.source.line_span(self.source.line(place.start))
        indent = re.match(r"[ \t]*", self.source.text(*line))
        newline = "\n" + (indent[0] if indent else "")
        pieces: list[str] = []
        at = start
        for hole in self.template.holes:
            if not start <= hole.start < end:
                continue
            before = template.text(at, hole.start).replace("\n", newline)
            at = min(hole.end, end)
            value = self.values.get(hole)
            text = (
                hole.text if value is None else self.text_for(value, template.root.at(hole.start))
            )
            if not text and (comma := re.match(rb",\s*", template.data[at:end])):
                at += comma.end()
            elif not text:
                before = re.sub(r",\s*$", "", before)
            pieces += [before, _reindented(text, value, "".join([newline, *pieces, before]))]
        return "".join([*pieces, template.text(at, end).replace("\n", newline)])

    def text_for(self, value: Node, hole: Node) -> str:
        if value.kind == SEQUENCE:
            items = value.children
            if items and items[0].parent and items[0].parent.kind in _COMMA_LISTS:
                siblings = items[0].parent.children
                if siblings.index(items[-1]) - siblings.index(items[0]) >= len(items):
                    return ", ".join(map(_code, items))  # a keyword between them was matched
            return _code(value)
        if isinstance(value, Reading) and value.kind != CONTENT:
            if value.kind != t.LABEL or not value.value.isidentifier():
                raise _Inexpressible
            return value.value
        if hole.kind == t.STRING and any(q in _code(value) for q in hole.text[-1:]):
            raise _Inexpressible
        if value.kind in _TIGHT or hole.parent is None or hole.kind == t.STRING:
            number = value.kind == t.NUMBER and hole.parent and hole.parent.kind == t.MEMBER
            return f"({_code(value)})" if number else _code(value)
        return _fitted(_code(value), hole.parent, hole.start, hole.end)


def _fitted(text: str, parent: Node, start: int, end: int) -> str:
    """Put code in parentheses if, in place of a child of `parent`, it would not stay one node."""
    language = parent.source.language
    if language is None or parent.kind in (t.BLOCK, t.STATEMENT, t.GROUP, t.FUNCTION, t.CLASS):
        return text
    data = parent.source.data
    before, after = data[parent.start : start], data[end : parent.end]
    if parent.kind in _COMMA_LISTS:
        before, after = b"f(", b")"
    for spelling in (text, f"({text})"):
        if _stays_whole(
            before, spelling.encode(errors="replace"), after, language, parent.source.path
        ):
            return spelling
    return text


def _stays_whole(before: bytes, text: bytes, after: bytes, language: Language, path: str) -> bool:
    for context in (c for c in language.contexts if not c.kind):
        opening = context.before.encode() + before
        source = Source(path, opening + text + after + context.after.encode(), language)
        if is_sound(source):
            span = len(opening), len(opening) + len(text)
            inner = source.root.at(span[0])
            return any((node.start, node.end) == span for node in (inner, *inner.ancestors()))
    return False


def _reindented(text: str, value: Node | None, before: str) -> str:
    """Move the later lines of captured statements by as much as their first line moves."""
    if value is None or "\n" not in text or before.rpartition("\n")[2].strip():
        return text
    source = value.source
    old = source.text(source.line_starts[source.line(value.start) - 1], value.start)
    new = before.rpartition("\n")[2]
    if old.strip() or old == new:
        return text
    if any(n.kind in (t.STRING, t.TEMPLATE) and "\n" in n.text for n in value.walk()):
        raise _Inexpressible
    return re.sub(rf"\n{old}(?=[ \t]*\S)", f"\n{new}", text)


def _deletion(match: Match) -> list[Change] | None:
    """An empty template removes a statement, with its line if nothing else is on it."""
    source, statement = match.node.source, match.node.statement()
    start, end = statement.start, max(statement.end, match.end)
    block = statement.parent
    if start != match.start or end - match.end > 1 or block is None or block.kind != t.BLOCK:
        return None
    if block.start == start and block.parent and len(block.children) == 1:
        return None  # a body without braces cannot be empty
    if any(start <= first < end for first, _ in source.comments):
        return None
    first, last = source.line_span(source.line(start))[0], source.line_span(source.line(end))[1]
    if not source.data[first:start].strip() and not source.data[end:last].strip():
        start, end = first, min(last + len(source.newline), len(source.data))
    return [Change(start, end, "")]


def _is_shorthand(node: Node) -> bool:
    """In `{ a }`, one word is both the key and the value."""
    parent = node.parent
    siblings = parent.children if parent and node.kind in (t.NAME, t.LABEL) else ()
    return len(siblings) > 1 and siblings[0].start == siblings[1].start == node.start


def _one_ellipsis(patterns: Sequence[Pattern]) -> list[Pattern]:
    return [
        p for i, p in enumerate(patterns) if not (i and p.kind == ELLIPSIS and p == patterns[i - 1])
    ]


def _code(node: Node) -> str:
    return node.source.data[node.start : node.end].decode(errors="surrogateescape")
