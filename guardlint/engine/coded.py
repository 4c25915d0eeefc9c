"""The public API for rules written in Python. docs/plugins.md describes it, and it is frozen."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from guardlint.engine.values import texts
from guardlint.patterns.captures import SEQUENCE
from guardlint.patterns.match import Match, match_at
from guardlint.patterns.search import candidates, has_words, is_anchored, is_led
from guardlint.patterns.typed_holes import Typed, compile_typed
from guardlint.syntax import tree as t
from guardlint.syntax.meaning import definition, dotted_names, is_constant
from guardlint.syntax.pieces import Pieces
from guardlint.syntax.source import Source, SourceCache, per_source
from guardlint.syntax.tree import Node
from guardlint.tuples import NamedTuple

if TYPE_CHECKING:
    import libcst
    import libcst.metadata
    import tree_sitter

_POSSIBLE: SourceCache[tuple[str, ...], list[Typed]] = SourceCache()
# Rules that share their code ask a file the same questions in turn.
_MATCHED: SourceCache[tuple[Node, tuple[str, ...]], Code | None] = SourceCache()
_ENCLOSING: SourceCache[tuple[Node, tuple[str, ...]], Code | None] = SourceCache()
_FOUND: SourceCache[tuple[object, tuple[str, ...]], list[Code]] = SourceCache()


class Code:
    """A piece of a file: a match of a pattern, one of its captures, or a range."""

    __slots__ = ("_excuse", "_match")

    def __init__(self, match: Match, excuse: str = "") -> None:
        self._match = match
        self._excuse = excuse

    @property
    def start(self) -> int:
        """The offset of the first byte in `File.data`."""
        return self._match.start

    @property
    def end(self) -> int:
        return self._match.end

    @property
    def text(self) -> str:
        node = self._match.node
        whole = (node.start, node.end) == (self.start, self.end)
        return node.text if whole else node.source.text(self.start, self.end)

    @property
    def value(self) -> str:
        """The content of the string that this is or stands for; otherwise its text."""
        return [self.text, *texts(self._match.node)][-1]

    @property
    def names(self) -> frozenset[str]:
        """Each dotted name of a name or member, with imports resolved: `s` and `time.sleep`."""
        return frozenset(dotted_names(self._match.node))

    @property
    def types(self) -> frozenset[str]:
        """Each name of this code's type, as far as the file states it: `Pool` and `pg.Pool`."""
        from guardlint.syntax.types import type_names

        return type_names(self._match.node)

    @property
    def constant(self) -> bool:
        """Whether this holds nothing but literals, and names that are bound once to them."""
        return is_constant(self._match.node)

    @property
    def definition(self) -> Code | None:
        """For a name that is bound once in this file, its value or function."""
        value = definition(self._match.node.bare())
        return _code(value.bare()) if value else None

    @property
    def items(self) -> tuple[Code, ...]:
        """The parts of what `$...NAME` captured, or the items of a list."""
        return tuple(map(_code, self._match.node.bare().operands))

    def excused(self, reason: str) -> Code:
        """Return this as a finding that a comment of the author's answers, to yield as a waiver."""
        return Code(self._match, " ".join(reason.split()))

    def __getitem__(self, capture: str) -> Code:
        return _code(self._match.captures[capture])

    def get(self, capture: str) -> Code | None:
        return self[capture] if capture in self._match.captures else None

    def matches(self, *patterns: str) -> Code | None:
        """Match this very code, inside any parentheses, casts and `;`, against the first that fits."""
        node = self._match.node.bare()
        if node.kind == t.STATEMENT and len(node.children) == 1:
            node = node.children[0].bare()
        known = _MATCHED.of(node.source)
        if (node, patterns) not in known:
            known[node, patterns] = _first(_possible(patterns, node.source), [node])
        return known[node, patterns]

    def enclosing(self, *patterns: str) -> Code | None:
        """Return the nearest code around this that matches one of the patterns."""
        node = self._match.node
        known = _ENCLOSING.of(node.source)
        if (node, patterns) not in known:
            known[node, patterns] = _first(_possible(patterns, node.source), node.ancestors())
        return known[node, patterns]

    def find(self, *patterns: str) -> list[Code]:
        """Return the matches at any depth inside this code, itself included, in source order."""
        source = self._match.node.source
        possible = _possible(patterns, source)
        # In pieces, a search parses each place that could match, and an error there is noticed.
        if not (source.is_in_pieces and all(is_led(each.pattern, source) for each in possible)):
            _look(source, self.start, self.end)
        known, key = _FOUND.of(source), (self._match[:3], patterns)
        if key not in known:
            known[key] = self._search(possible)
        return list(known[key])

    def _search(self, possible: list[Typed]) -> list[Code]:
        node, source = self._match.node, self._match.node.source
        whole = (
            node.parent if self.end > node.end and node.parent and node.kind != SEQUENCE else node
        )
        found: dict[tuple[int, int], Code] = {}
        for typed in possible:
            pattern = typed.pattern
            direct = node is source.root or (
                self.end - self.start > 400 and is_anchored(pattern, source)
            )
            for each in candidates(pattern, source) if direct else whole.walk():
                if self.start <= each.start and each.end <= self.end:
                    for match in _matches(typed, each):
                        found.setdefault((match.start, -match.end), Code(match))
        return [found[span] for span in sorted(found)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Code) and (self.start, self.end) == (other.start, other.end)

    def __hash__(self) -> int:
        return hash((self.start, self.end))

    def __repr__(self) -> str:
        return f"Code({self.text!r})"


class File:
    """The one file that a coded rule is given. Each tree is built when first asked for."""

    __slots__ = ("_source", "options")

    def __init__(self, source: Source, options: Mapping[str, Any]) -> None:
        self._source = source
        #: The lesson's options, with the project's settings applied.
        self.options = options

    @property
    def path(self) -> str:
        """The path from the project root, with forward slashes."""
        return self._source.path

    @property
    def language(self) -> str:
        return self._source.language.name if self._source.language else ""

    @property
    def data(self) -> bytes:
        """The content, without any BOM."""
        return self._source.data

    @property
    def tree(self) -> tree_sitter.Tree:
        """tree-sitter's tree. Take text from `data`: the parser may have been given a respelling."""
        _look(self._source, 0, len(self.data))
        whole = self._source.whole
        if not hasattr(whole.root.raw, "has_error") or whole.raw_tree is None:
            raise TypeError(f"{self.language or 'this file'} is not parsed by tree-sitter")
        return whole.raw_tree

    def tree_around(self, code: Code) -> tree_sitter.Node:
        """Return the root of a tree-sitter tree with at least the top-level statement of some code."""
        root = self._source.root
        raw = root.statement_at(code.start) if isinstance(root, Pieces) else None
        if raw is None or raw.end_byte < code.end:
            return self.tree.root_node
        return raw

    @property
    def cst(self) -> libcst.Module:
        """libcst's tree of a Python file."""
        return self._metadata().module

    @property
    def scopes(self) -> Mapping[libcst.CSTNode, libcst.metadata.Scope | None]:
        """libcst's scope of each node of `cst`."""
        from libcst.metadata import ScopeProvider

        return self._metadata().resolve(ScopeProvider)

    def find(self, *patterns: str) -> list[Code]:
        """Return the matches of these patterns, in source order."""
        return _code(self._source.root).find(*patterns)

    def at(self, place: Locatable, **captures: Locatable | str) -> Code:
        """Return the code at a node of either tree, or at a range of bytes, to yield as a finding.

        The lesson's title and instruction can name the captures: `NAME=` gives `$NAME`, and may be text.
        """
        match = self._located(place)
        named = {f"${name}": self._capture(each) for name, each in captures.items()}
        return Code(match._replace(captures={**match.captures, **named}))

    def _capture(self, value: Locatable | str) -> Node:
        if not isinstance(value, str):
            return self._located(value).node
        data = value.encode(errors="replace")
        return Node(Source(self.path, data, None), t.TEXT, 0, len(data))

    def _located(self, place: Locatable) -> Match:
        if isinstance(place, Code):
            return place._match
        if isinstance(place, tuple):
            start, end = place
        elif hasattr(place, "start_byte") and hasattr(place, "end_byte"):
            start, end = place.start_byte, min(place.end_byte, len(self.data))
        else:
            from libcst.metadata import PositionProvider

            span = self._metadata().resolve(PositionProvider)[place]
            start, end = (self._offset(at.line, at.column) for at in (span.start, span.end))
        if not 0 <= start <= end <= len(self.data):
            raise ValueError(f"bytes {start} to {end} are not in the file")
        _look(self._source, start, end)
        around = self._source.root.holding(start, end)
        if (around.start, around.end) != (start, end):
            parent, around = around, Node(self._source, t.TEXT, start, end)
            around.parent = parent
        return Match(start, end, around, {})

    def _offset(self, line: int, column: int) -> int:
        start, end = self._source.line_span(min(line, len(self._source.line_starts)))
        before = self.data[start:end].decode(errors="surrogateescape")[:column]
        return start + len(before.encode(errors="surrogateescape"))

    def _metadata(self) -> libcst.MetadataWrapper:
        # The public API names libcst, which reads this one language.
        if self.language != "python":
            raise TypeError("only Python has a libcst tree")
        return _libcst_tree(self._source)


if TYPE_CHECKING:
    Locatable = Code | tree_sitter.Node | libcst.CSTNode | tuple[int, int]


class Yielded(NamedTuple):
    match: Match
    # The reason, if it is excused.
    excuse: str
    # What a rule on several files collected there, as JSON.
    value: str


class CodedRule(NamedTuple):
    """What `rule` or `cross_file_rule` makes of a function."""

    name: str
    function: Callable[[File], Iterable[Any]]
    # For every language, or for each by its name.
    literals: tuple[str, ...] | Mapping[str, tuple[str, ...]] = ()
    # For a rule on several files: judges all that `function` has collected.
    join: Callable[..., Iterable[Any]] | None = None

    def literals_in(self, language: str) -> tuple[str, ...]:
        every = self.literals
        return every if isinstance(every, tuple) else every.get(language, ())

    def run(self, source: Source, options: Mapping[str, Any]) -> list[Yielded]:
        source.looked_at = set()
        found = []
        for item in self.function(File(source, options)):
            code, value = _collected(item) if self.join else (item, "")
            if not isinstance(code, Code):
                raise TypeError(
                    f"it yielded {type(code).__name__}; yield `file.at(...)` or a match"
                )
            found.append(Yielded(code._match, code._excuse, value))
        return found


def _collected(item: object) -> tuple[object, str]:
    import json

    if not isinstance(item, tuple) or len(item) != 2:
        raise TypeError(f"`collect` yielded {type(item).__name__}; yield some code and a value")
    return item[0], json.dumps(item[1], sort_keys=True)


def rule(
    name: str, *, literals: Iterable[str] | Mapping[str, Iterable[str]] = ()
) -> Callable[[Callable[[File], Iterable[Code]]], CodedRule]:
    """Declare a coded rule, which a lesson names with `check`.

    It runs only on files that hold one of `literals`, in any letter case; with none, on every file.
    A mapping gives each language its own.
    """
    if isinstance(literals, Mapping):
        by_language = {language: _listed(each) for language, each in literals.items()}
        return lambda function: CodedRule(name, function, by_language)
    needed = _listed(literals)
    return lambda function: CodedRule(name, function, needed)


def _listed(literals: Iterable[str]) -> tuple[str, ...]:
    return (literals,) if isinstance(literals, str) else tuple(literals)


@per_source
def _libcst_tree(source: Source) -> libcst.MetadataWrapper:
    import libcst

    module = libcst.parse_module(source.text(0, len(source.data)))
    return libcst.MetadataWrapper(module, unsafe_skip_copy=True)


def _look(source: Source, start: int, end: int) -> None:
    """Code that did not parse can hide something from a rule only where it looks at the tree."""
    source.looked_at.add((start, end))


def _code(node: Node) -> Code:
    return Code(Match(node.start, node.end, node, {}))


def _first(patterns: list[Typed], nodes: Iterable[Node]) -> Code | None:
    if not patterns:
        return None
    for node in nodes:
        for pattern in patterns:
            for match in _matches(pattern, node):
                return Code(match)
    return None


def _matches(typed: Typed, node: Node) -> Iterable[Match]:
    found = match_at(typed.pattern, node, {})
    if not typed.types:
        return found
    from guardlint.syntax.types import has_type

    return (
        match
        for match in found
        if all(has_type(match.captures[hole], [name]) for hole, name in typed.types)
    )


def _possible(texts: tuple[str, ...], source: Source) -> list[Typed]:
    """Compile patterns, and return those whose words the source has."""
    if source.language is None:
        raise TypeError("a file of no known language has no patterns")
    known = _POSSIBLE.of(source)
    if texts not in known:
        patterns = [compile_typed(text, source.language) for text in texts]
        known[texts] = [each for each in patterns if has_words(each.pattern, source)]
    return known[texts]
