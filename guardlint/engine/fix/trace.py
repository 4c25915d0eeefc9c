"""Record which code each part of a pattern matched, and tell what replacing that code would lose."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from guardlint.engine.fix.placing import Inexpressible
from guardlint.patterns.captures import Captures, sequence
from guardlint.patterns.chains import last_terms
from guardlint.patterns.match import Match, Matcher
from guardlint.patterns.pattern import DEEP, ELLIPSIS, HOLE, RUN, STRING_HOLE, Pattern
from guardlint.syntax import tree as t
from guardlint.syntax.tree import OPTIONAL, Node

_BYTES = r"""(?i)\br?br?#*["']"""


class Trace:
    def __init__(self, pattern: Pattern, written: str, match: Match) -> None:
        """`written` is the pattern's text, which shows quotes that its tree does not."""
        language = match.node.source.language
        assert language is not None
        self.pattern, self.written, self.match, self.language = pattern, written, match, language
        if pattern.kind == HOLE:
            self.captures = next(_Tracer().spelt(pattern, match.node, match.captures))
        elif pattern.kind == RUN:
            runs = _Tracer().run(pattern, match.node, match.captures)
            self.captures = next(run.captures for run in runs if run.end == match.end)
        elif match.start > match.node.start and (terms := last_terms(pattern, match.node)):
            self.captures = next(_Tracer().spelt(pattern, terms, match.captures))
        else:
            self.captures = next(_Tracer().within(pattern, match.node, match.captures))

    def code(self, part: Pattern) -> Node:
        """Return the code that a part of the pattern matched."""
        if (node := self.captures.get(f"at {id(part)}")) is None:
            raise Inexpressible
        return node

    def is_spelt(self, part: Pattern) -> bool:
        """Say whether a part matched the code as it is written, and not another reading of it."""
        code = self.code(part)
        return self.captures.get(f"read {id(part)}") in (code, code.bare())

    def hidden_names(self) -> set[str]:
        """Return the pattern's names that the code reaches by an alias, and may mean otherwise."""
        aliased = (p for p in self._parts(self.pattern) if not self.is_spelt(p))
        names = (part for part in aliased if self.code(part).bare().kind == t.NAME)
        return {name.value for part in names for name in part.walk() if name.kind == t.NAME}

    def refuse_loss(self, pattern: Pattern) -> None:
        """Refuse to replace code that says more than the pattern, or that is not what it seems."""
        if not re.search(_BYTES, self.written) and any(map(self._is_bytes, pattern.walk())):
            raise Inexpressible
        for part in self._parts(pattern):
            code = self.code(part)
            code = code if code.kind == part.kind else code.bare()
            if part.kind == t.STATEMENT:
                # `f();` also matches `x = f();`, which is more.
                inner = self.code(part.children[0])
                more = inner is not code and code.children[0].bare() is not inner.bare()
            elif self.language.wordwise and part.kind != t.BLOCK:
                more = _is_indirect(part, code) or (code.kind != part.kind and bool(part.children))
                more = more or (not self.is_spelt(part) and not part.role and bool(part.children))
            else:
                more = not self.is_spelt(part) and not _says_no_more(part, code)
            if more or part.kind == DEEP or has_unwritten(part, code):
                raise Inexpressible

    def _is_bytes(self, part: Pattern) -> bool:
        """Say whether a string of the pattern matched one like `b"a"`, which has another type."""
        code = self.captures.get(f"at {id(part)}") if part.kind in (t.STRING, STRING_HOLE) else None
        return bool(code and re.match(_BYTES, code.text))

    def _parts(self, pattern: Pattern) -> Iterator[Pattern]:
        holes = (HOLE, ELLIPSIS, STRING_HOLE)
        return (p for p in pattern.walk() if p.kind not in holes and f"at {id(p)}" in self.captures)


def has_unwritten(pattern: Pattern, code: Node) -> bool:
    """Say whether the code has optional parts, such as `async` or `?.`, that the pattern lacks."""
    written = sum(child.role.startswith(OPTIONAL) for child in pattern.children)
    own = [c for c in code.children if c.role.startswith(OPTIONAL) and c.start >= code.start]
    return len(own) > written and not any(child.kind == ELLIPSIS for child in pattern.children)


def _says_no_more(part: Pattern, code: Node) -> bool:
    """An alias, `a["b"]` for `a.b` and a string in pieces hold nothing that the pattern lacks."""
    return code.kind in (t.NAME, t.BINARY) or (code.kind, part.kind) == (t.INDEX, t.MEMBER)


def _is_indirect(word: Pattern, code: Node) -> bool:
    """Say whether a plain word of the pattern matched a variable that holds it, or a path to it."""
    if word.kind not in (t.STRING, t.SYMBOL, t.TEXT):
        return False
    written = code.source.text(code.start, code.end)
    if code.kind == t.SYMBOL:
        before = code.source.text(max(code.start - 3, 0), code.start)
        return "$" in before or not re.fullmatch(r"[\w.-]*", written)
    if written == f"\\{word.value}" and word.value.isalnum():
        return True  # `\cd` is the program, whatever aliases there are
    return any(written.count(mark) > word.value.count(mark) for mark in "$`/")


class _Tracer(Matcher):
    """Also records, under each pattern node's id, the code that it matched and how it was read."""

    skims = False

    def spelt(self, pattern: Pattern, node: Node, captures: Captures) -> Iterator[Captures]:
        for found in super().spelt(pattern, node, captures):
            yield {f"read {id(pattern)}": node, f"at {id(pattern)}": node, **found}

    def node(self, pattern: Pattern, node: Node, captures: Captures) -> Iterator[Captures]:
        for found in super().node(pattern, node, captures):
            yield {**found, f"at {id(pattern)}": node}

    def within(self, pattern: Pattern, node: Node, captures: Captures) -> Iterator[Captures]:
        for found in super().within(pattern, node, captures):
            yield {**found, f"at {id(pattern)}": node}

    def statement(
        self, pattern: Pattern, node: Node, captures: Captures, **neighbours: bool
    ) -> Iterator[Captures]:
        for found in super().statement(pattern, node, captures, **neighbours):
            yield {**found, f"read {id(pattern)}": node, f"at {id(pattern)}": node}

    def skip(
        self, pattern: Pattern, nodes: Sequence[Node], parent: Node, captures: Captures
    ) -> Iterator[Captures]:
        for found in super().skip(pattern, nodes, parent, captures):
            yield {**found, f"at {id(pattern)}": sequence(nodes, parent)}
