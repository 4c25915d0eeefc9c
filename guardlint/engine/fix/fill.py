"""Fill in a fix's template, and change no more of the code than the template changes of the pattern.

The pattern, the template and the code are walked together. What pattern and template share is left
as the code has it, so comments, casts, `?.` and parts that the pattern left unwritten stay.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from guardlint.engine.fix.placing import (
    COMMA_LISTS,
    Change,
    Inexpressible,
    deletion,
    fitted,
    indentation,
    refuse_joining,
    reindented,
)
from guardlint.engine.fix.trace import Trace, has_unwritten
from guardlint.patterns.compile import CAPTURE, Parsed, parse_pattern
from guardlint.patterns.match import CONTENT, SEQUENCE, Captures, Match, sequence
from guardlint.patterns.pattern import ELLIPSIS, HOLE, RUN, Pattern
from guardlint.syntax import tree as t
from guardlint.syntax.source import find_all
from guardlint.syntax.tree import OPTIONAL, Node, Reading

# Code that is never pulled apart by the operators around it.
_TIGHT = frozenset({*t.LITERALS, t.NAME, t.LABEL, t.MEMBER, t.INDEX, t.CALL, t.GROUP, t.TEMPLATE})
_TEMPLATES: dict[tuple[str, str], Parsed] = {}


def rewrite(pattern: Pattern, template: str, match: Match, imported: bool) -> list[Change] | None:
    """Return the changes that turn a match into the template. `imported`: it brings its imports."""
    source = match.node.source
    assert source.language is not None
    key = source.language.name, template
    try:
        trace = Trace(pattern, match)
        if not template.strip():
            trace.refuse_loss(pattern)
            changes = [deletion(match)]
        else:
            if key not in _TEMPLATES:
                _TEMPLATES[key] = parse_pattern(template, source.language)
            changes = list(_Rewriter(trace, _TEMPLATES[key], match, imported).changes())
        refuse_joining(match.node.statement(), changes)
    except Inexpressible:
        return None
    return changes


def substituted(template: str, captures: Captures) -> str:
    return re.sub(
        CAPTURE, lambda name: _code(captures[name[0]]) if name[0] in captures else "", template
    )


class _Rewriter:
    def __init__(self, trace: Trace, template: Parsed, match: Match, imported: bool) -> None:
        self.trace, self.pattern, self.template, self.match = trace, trace.pattern, template, match
        self.code = trace.code
        self.source = match.node.source
        self.wordwise = bool(self.source.language and self.source.language.wordwise)
        self.hidden = set() if imported else trace.hidden_names()
        # The template's first `...` stands for the pattern's first, and so on.
        dots = (part for part in self.pattern.walk() if part.kind == ELLIPSIS and not part.value)
        self.values = {
            hole: self.code(next(dots)) if hole.text == "..." else trace.captures.get(hole.text)
            for hole in template.code_holes()
        }
        # Code that a name stands for may mean something else where the name is used.
        own = self.pattern.captures()
        taken = (value for hole, value in self.values.items() if value and hole.text in own)
        if any(v.start < v.end and not match.start <= v.start < match.end for v in taken):
            raise Inexpressible
        # With fewer of them in the template, it is not known which was meant.
        self.unpaired = [part for part in dots if any(hole.text == "..." for hole in self.values)]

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
        line = self.source.line_starts[self.source.line(statement.start) - 1]
        if self.source.data[line : self.match.start].strip() or statement.end - self.match.end > 1:
            raise Inexpressible  # several statements can stand only for one on a line of its own
        if statement.parent and statement.parent.raw is None and statement.parent.parent:
            raise Inexpressible  # a body without braces
        return self.replace([self.pattern], nodes)

    def align(self, pattern: Pattern, new: Node) -> Iterator[Change]:
        wanted = self.template.pattern(new)
        if wanted[:2] == pattern[:2] and wanted.children == pattern.children:
            return
        code = self.code(pattern)
        spelt = self.trace.is_spelt(pattern) or pattern.kind == code.kind != t.IMPORT
        spelt = spelt and not (self.wordwise and pattern.value != code.value)
        # Names that the pattern does not list must not move to another module with those it does.
        if pattern.kind == t.IMPORT:
            moves = has_unwritten(pattern, code) and _module(pattern) != _module(wanted)
            if moves or not spelt:
                raise Inexpressible
        alike = spelt and wanted.kind == pattern.kind == new.kind and pattern.children
        changes = self.by_parts(pattern, wanted, new, code.bare()) if alike else None
        yield from self.replace([pattern], [new]) if changes is None else changes

    def by_parts(
        self, pattern: Pattern, wanted: Pattern, new: Node, code: Node
    ) -> list[Change] | None:
        """Edit the parts of a node that keeps its kind; None where all of it must be replaced."""
        old, now = list(pattern.children), list(zip(wanted.children, new.children, strict=True))
        if _outline(old) == _outline(wanted.children):
            same = wanted.value == pattern.value
            own = [] if same or self.wordwise else self.swap(pattern, wanted.value, code)
            if same or own:
                pairs = zip(old, new.children, strict=True)
                return own + [change for part, node in pairs for change in self.align(part, node)]
        if pattern.kind in COMMA_LISTS and (changes := self.splice(old, now, code)):
            return changes
        if now and old[-1].kind == t.BLOCK and old[-1] == now[-1][0]:
            return [self.header(pattern, new, code)]
        return None

    def swap(self, pattern: Pattern, value: str, code: Node) -> list[Change]:
        """Change a keyword, or an operator where that cannot change what binds to what."""
        if pattern.kind in (t.BINARY, t.UNARY):
            nested = code.parent and code.parent.kind in (t.BINARY, t.UNARY)
            if nested or any(operand.kind not in _TIGHT for operand in code.children):
                return []
        old = pattern.value.encode()
        edges = [code.start, *(at for c in code.children for at in (c.start, c.end)), code.end]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            for at in find_all(self.source.data, old, start, end) if old and value else ():
                if not self.source.in_comment(at):
                    data, word = self.source.data, value[0].isalpha()
                    before = " " * (word and at > code.start and not data[at - 1 : at].isspace())
                    after = " " * (word and not data[at + len(old) :][:1].isspace())
                    return [Change(at, at + len(old), before + value + after)]
        return []

    def header(self, pattern: Pattern, new: Node, code: Node) -> Change:
        """Replace what stands before a body that stays."""
        for part in pattern.children[:-1]:
            self.trace.refuse_loss(part)
        body = self.code(pattern.children[-1])
        if has_unwritten(pattern, code):
            raise Inexpressible
        end = body.start
        while self.source.data[end - 1 : end].isspace() or self.source.in_comment(end - 1):
            end -= 1
        self.keep_comments(code.start, end, ())
        return Change(
            code.start, end, self.filled(new.start, new.children[-1].start, code).rstrip()
        )

    def splice(
        self, old: list[Pattern], now: list[tuple[Pattern, Node]], code: Node
    ) -> list[Change]:
        """Add items to the end of a list, or drop one, and leave the others as they are."""
        kept = [part for part, _ in now]
        items = code.children
        if kept[: len(old)] == old and items:
            if items[-1].text.endswith("..."):
                raise Inexpressible  # nothing may follow Go's spread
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
        if self.wordwise:
            self.keep_words(patterns[0], first, low, high)
        used = [v for hole, v in self.values.items() if low <= hole.start < high and v is not None]
        self.keep_code(patterns, first)
        self.keep_comments(start, end, used)
        text = self.filled(low, high, first)
        if self.source.data[end - 1 : end] == b";" and not text.endswith((";", "}")):
            text += ";"
        if _is_shorthand(first):
            text = f"{first.text}: {text}" if first.kind == t.NAME else f"{text}: {first.text}"
        elif len(nodes) == 1 and first.parent and not self.is_tight(nodes[0], text):
            text = fitted(text, first.parent, start, end)
        yield Change(start, end, text)

    def keep_code(self, patterns: Sequence[Pattern], first: Node) -> None:
        """Refuse to replace what the template has no place for."""
        for pattern in patterns:
            self.trace.refuse_loss(pattern)
        replaced = {id(part) for pattern in patterns for part in pattern.walk()}
        if any(self.code(dots).children for dots in self.unpaired if id(dots) in replaced):
            raise Inexpressible
        # An `elif` is an `if` to a pattern, but nothing else can stand in its place.
        if first.kind == "if" and first.raw is None:
            raise Inexpressible

    def is_tight(self, node: Node, text: str) -> bool:
        span = node.start, node.end
        value = next((value for hole, value in self.values.items() if hole[1:] == span), None)
        return (value or node).kind in (*_TIGHT, SEQUENCE, CONTENT) and "\n" not in text

    def keep_words(self, pattern: Pattern, code: Node, low: int, high: int) -> None:
        """Refuse to cut a cluster of flags, or to lose words that the pattern left unwritten."""
        flag = (
            code.parent if code.parent and code.kind == t.SYMBOL and len(code.value) == 1 else code
        )
        siblings = flag.parent.children if flag.parent and flag.role else ()
        if any(flag.start == other.end or flag.end == other.start for other in siblings):
            raise Inexpressible
        for part in pattern.walk():
            if any(child.kind == ELLIPSIS and not child.role for child in part.children):
                self.give_the_rest(part, low, high)

    def give_the_rest(self, command: Pattern, low: int, high: int) -> None:
        """A `...` at the end of a command takes all the rest, flags and redirections too."""
        written = [self.code(child) for child in command.children if child.kind != ELLIPSIS]
        others = [child for child in self.code(command).children if child not in written]
        if not any(child.role.startswith(OPTIONAL) for child in others):
            return
        last = self.code(command.children[-1])
        taken = [last, *filter(None, [self.trace.captures.get(command.children[-1].value)])]
        holes = [hole for hole, v in self.values.items() if low <= hole.start < high and v in taken]
        mixed = any(word.end > others[0].start for word in written)
        if mixed or len(command.children) - len(written) > 1 or not holes or last.kind != SEQUENCE:
            raise Inexpressible
        self.values.update(dict.fromkeys(holes, sequence(others, self.code(command))))

    def keep_comments(self, start: int, end: int, used: Sequence[Node]) -> None:
        for first, last in self.source.comments_in(start, end):
            if not any(n.start <= first and last <= n.end for n in used):
                raise Inexpressible

    def filled(self, start: int, end: int, place: Node) -> str:
        """Return a stretch of the template with the captured code in its holes."""
        template = self.template.nodes[0].source
        names = (node for node in template.root.walk() if node.kind == t.NAME)
        if any(start <= name.start < end and name.value in self.hidden for name in names):
            raise Inexpressible
        margin, newline = (
            "\n" + indentation(template, start),
            "\n" + indentation(self.source, place.start),
        )
        pieces: list[str] = []
        at = start
        for hole in self.template.holes:
            if not start <= hole.start < end:
                continue
            before = template.text(at, hole.start).replace(margin, newline)
            at = min(hole.end, end)
            value = self.values.get(hole)
            text = (
                hole.text if value is None else self.text_for(value, template.root.at(hole.start))
            )
            if not text and (comma := re.match(rb",\s*", template.data[at:end])):
                at += comma.end()
            elif not text:
                before = re.sub(r",\s*$", "", before)
            pieces += [before, reindented(text, value, "".join([newline, *pieces, before]))]
        return "".join([*pieces, template.text(at, end).replace(margin, newline)])

    def text_for(self, value: Node, hole: Node) -> str:
        if value.kind == SEQUENCE:
            items = value.children
            if items and items[0].parent and items[0].parent.kind in COMMA_LISTS:
                siblings = items[0].parent.children
                if siblings.index(items[-1]) - siblings.index(items[0]) >= len(items):
                    return ", ".join(map(_code, items))  # a keyword between them was matched
            return _code(value)
        if isinstance(value, Reading) and value.kind != CONTENT:
            if value.kind != t.LABEL or not value.value.isidentifier():
                raise Inexpressible
            return value.value
        text = _code(value)
        if hole.kind == t.STRING:
            # The content is pasted as it was written, so it must need no escape in either string.
            if re.search(r"[\\\n]", text) or hole.text[-1:] in text:
                raise Inexpressible
            return text
        if (
            re.match(r"\*|\.\.\.", text)
            and value.kind not in (t.UNARY, SEQUENCE)
            and not self.wordwise
        ):
            raise Inexpressible  # a spread is not one value
        if hole.parent is None or (value.kind in (t.NAME, t.LABEL, t.GROUP, CONTENT)):
            return text
        return fitted(text, hole.parent, hole.start, hole.end)


def _module(statement: Pattern) -> list[Pattern]:
    return [part for part in statement.children if not part.role]


def _outline(patterns: Sequence[Pattern]) -> list[tuple[str, bool]]:
    return [(pattern.role, pattern.kind == ELLIPSIS) for pattern in patterns]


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
