"""Turn a tree-sitter tree into the shared tree, as a language's table says, and only on demand."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import TYPE_CHECKING

from guardlint.syntax.language import Span
from guardlint.syntax.mask import as_parsed, compiled, mask_of
from guardlint.syntax.operators import Operators, is_misgrouped, regrouped
from guardlint.syntax.outline import Cuts
from guardlint.syntax.pieces import NeedsWhole, Piece, Pieces
from guardlint.syntax.source import Source
from guardlint.syntax.tree import CALL, DECORATOR, ERROR, TOKEN, Node
from guardlint.tuples import NamedTuple

if TYPE_CHECKING:
    import tree_sitter as ts

# Punctuation says nothing that the kind and the children do not.
_PUNCTUATION = frozenset({"(", ")", "{", "}", "[", "]", ",", ";", ":", ".", "\n", "\0"})


class Shape(NamedTuple):
    """How one of a grammar's node types becomes a node."""

    kind: str
    # None: the node's own tokens, such as its operator.
    value: str | None = ""
    # The role of a child, by its field or else its type. A token that is listed becomes a child.
    roles: Mapping[str, str] = {}
    # Makes the node a leaf, whose value this computes from its text.
    leaf: Callable[[str], str] | None = None
    # Rearranges the children.
    finish: Callable[[Node, list[Node]], list[Node]] | None = None


class Grammar(NamedTuple):
    """A language's table. A type that it does not list keeps its name, tokens and fields."""

    # Gives `module:function` of the grammar that parses a path.
    wheel: Callable[[str], str]
    shapes: Mapping[str, Shape]
    # Types whose node is built by a function, because its kind or span depends on what it holds.
    makers: Mapping[str, Callable[[Grammar, Source, ts.Node], Node]] = {}
    # The precedence of the operators, where the grammar groups some wrongly. Their makers must
    # return a `Lazy` whose children have not been asked for.
    operators: Operators = {}
    # Types that only group: their children go to the parent, and take the role the group had.
    spliced: frozenset[str] = frozenset()
    skipped: frozenset[str] = frozenset({"comment"})
    # Tokens that stand where a name can, though the grammar gives them no node: `this`, `_`.
    operand_tokens: frozenset[str] = frozenset()
    comment_openers: bytes = rb"//|/\*"
    # Respell, at the same length, valid code that the grammar misreads. Only the parser sees it.
    respell: Callable[[bytes], bytes] = lambda data: data
    # The same for valid code that it rejects; tried only where the parse had errors.
    repair: Callable[[bytes, ts.Node], bytes] = lambda data, root: data
    # The same for code whose misreading shows only in its tree.
    reread: Callable[[bytes, ts.Node], bytes] | None = None

    def parse(self, source: Source) -> Node:
        if source.is_in_pieces and source.language and (outline := source.language.outline):
            mask = mask_of(source)
            cuts, read = Cuts(mask.data, mask.code, outline), _Parse(self, source, mask.data).piece
            return Pieces(source, (0, len(mask.data)), cuts.statements(), read, cuts)
        source.raw_tree = whole = _Parse(self, source, as_parsed(source.data)).tree()
        root = self.lower(source, whole.root_node)
        root.start, root.end = 0, len(source.data)
        return root

    def parser(self, source: Source) -> ts.Parser:
        return _parser(self._wheel_for(source))

    def _wheel_for(self, source: Source) -> str:
        # A section has its host's path, which says nothing of its own grammar.
        if source.is_section and source.language:
            return self.wheel(source.language.suffixes[0])
        return self.wheel(source.path)

    def lower(self, source: Source, raw: ts.Node, role: str = "") -> Node:
        """Return the node for one of the grammar's nodes."""
        if raw.type in self.operators and is_misgrouped(raw, self.operators):
            node: Node = regrouped(raw, self.operators, partial(self._with_operands, source))
            node.role = role
            return node
        return self.as_parsed(source, raw, role)

    def _with_operands(
        self, source: Source, raw: ts.Node, left: Node | None, right: Node | None
    ) -> Node:
        node = self.as_parsed(source, raw, "")
        if left or right:
            assert isinstance(node, Lazy)
            node.regroup(left, right)
        return node

    def as_parsed(self, source: Source, raw: ts.Node, role: str) -> Node:
        """Return the node with the operands that the grammar gave it."""
        name = raw.type
        if maker := self.makers.get(name):
            node = maker(self, source, raw)
            # What may stand anywhere, as the text of a here document does, has a role of its own.
            node.role = node.role if raw.is_extra else role
            return node
        return Lazy(self, source, raw, self.shapes.get(name), role)

    def named(self, raw: ts.Node) -> list[ts.Node]:
        return [child for child in raw.named_children if child.type not in self.skipped]

    def comments(self, source: Source) -> list[Span]:
        return self.comments_in(source.data, source.whole.root.raw)

    def comments_in(self, data: bytes, root: ts.Node) -> list[Span]:
        opener = re.compile(self.comment_openers)
        spans: list[Span] = []
        at = 0
        while found := opener.search(data, at):
            raw = root.named_descendant_for_byte_range(found.start(), found.start() + 1)
            at = found.start() + 1
            if raw and raw.type.endswith("comment"):
                at = min(raw.end_byte, len(data))
                text = data[raw.start_byte : at].rstrip(b"\r\n")
                spans.append((raw.start_byte, raw.start_byte + len(text)))
        return spans

    def locate(self, source: Source, kind: str) -> Iterable[int] | None:
        """Return the last byte of each node of a kind, where the table alone makes that kind."""
        import tree_sitter as ts

        # Java's `@A(1)` holds a call for which its grammar has no node.
        kinds = (CALL, DECORATOR) if kind == CALL else (kind,)
        types = tuple(name for name, shape in self.shapes.items() if shape.kind in kinds)
        query = _query(self._wheel_for(source), types)
        if query is None:
            return None
        if isinstance(source.root, Pieces):
            raise NeedsWhole  # such nodes are everywhere
        found = ts.QueryCursor(query).captures(source.root.raw)
        return sorted(min(raw.end_byte, len(source.data)) - 1 for raw in found.get("node", ()))


class _Parse:
    """The parsing of one source, as a whole or piece by piece."""

    def __init__(self, grammar: Grammar, source: Source, data: bytes) -> None:
        self._grammar, self._source, self._data = grammar, source, data
        self._parser = grammar.parser(source)
        # All of the text as the parser sees it, once that is needed.
        self._text = b""
        self._is_repaired = False

    def tree(self) -> ts.Tree:
        grammar, parse = self._grammar, self._parser.parse
        # Some grammars reject, and one hangs on, a file with no final newline.
        self._text = self._text or grammar.respell(self._data) + b"\n"
        first = parse(self._text)
        # A repair goes over all of the text, so it is not made again for each piece.
        if first.root_node.has_error and not self._is_repaired:
            mended = grammar.repair(self._text, first.root_node)
            second = first if mended == self._text else parse(mended)
            if len(errors(second.root_node)) < len(errors(first.root_node)):
                self._text, self._is_repaired, first = mended, True, second
        if (
            grammar.reread
            and (clearer := grammar.reread(self._text, first.root_node)) != self._text
        ):
            return parse(clearer)
        return first

    def piece(self, spans: Sequence[Span]) -> Piece:
        self._parser.included_ranges = _ranges(spans)
        raw = self._without_repair(spans) or self.tree().root_node
        if raw.has_error:
            raise NeedsWhole
        return Piece(raw, self._grammar.lower(self._source, raw).children, None)

    def _without_repair(self, spans: Sequence[Span]) -> ts.Node | None:
        """Parse a piece that needs no repair. Most need none, so only the piece is respelt."""
        grammar, text = self._grammar, self._data
        if self._text or grammar.reread or not text.endswith(b"\n"):
            return None
        for start, end in spans:
            if (respelt := grammar.respell(code := text[start:end])) != code:
                text = b"".join([text[:start], respelt, text[end:]])
        raw = self._parser.parse(text).root_node
        return None if raw.has_error else raw


class Lazy(Node):
    """A node whose value and children are worked out when first asked for."""

    __slots__ = ("_grammar", "_operands", "_shape")

    def __init__(
        self, grammar: Grammar, source: Source, raw: ts.Node, shape: Shape | None, role: str = ""
    ) -> None:
        # This runs for every sibling on the way to every hit, so it does not call up.
        self.source = source
        self.kind = shape.kind if shape else ERROR if raw.is_error else raw.type
        self.start = raw.start_byte
        self.end = raw.end_byte
        self.role = role
        self.parent = None
        self.raw = raw
        self._value = None
        self._children = () if shape and shape.leaf else None
        self._grammar = grammar
        self._shape = shape
        self._operands: dict[int, Node] | None = None

    def regroup(self, left: Node | None, right: Node | None) -> None:
        """Put these in the place of the grammar's first and last child."""
        self._operands = {}
        if left:
            self._operands[self.raw.children[0].id], self.start = left, left.start
        if right:
            self._operands[self.raw.children[-1].id], self.end = right, right.end

    @property
    def value(self) -> str:
        if self._value is None:
            self._value = self._find_value()
        return self._value

    @property
    def children(self) -> Sequence[Node]:
        if self._children is None:
            self._children = self._find_children()
        return self._children

    def near(self, offset: int) -> Sequence[Node]:
        # This is `children` again, since a search calls it at every level of every hit.
        if self._children is None:
            self._children = self._find_children()
        return self._children

    def _find_value(self) -> str:
        shape = self._shape
        if shape and shape.leaf:
            return shape.leaf(self.text)
        if shape and shape.value is not None:
            return shape.value
        if not self.raw.child_count:
            return self.text
        listed, operands = shape.roles if shape else (), self._grammar.operand_tokens
        tokens = [each.type for each in self.raw.children if not each.is_named]
        kept = [t for t in tokens if not (t in _PUNCTUATION or t in listed or t in operands)]
        return " ".join(kept)

    def _find_children(self) -> Sequence[Node]:
        shape = self._shape
        children: list[Node] = []
        self._gather(self.raw, "", children)
        if shape and shape.finish:
            children = shape.finish(self, children)
        for child in children:
            child.parent = self
        return children

    def _gather(self, raw: ts.Node, inherited: str, children: list[Node]) -> None:
        grammar, source, shape = self._grammar, self.source, self._shape
        roles = shape.roles if shape else None
        # Where no field or token matters, as in a block, the quick way to the children will do.
        plain = shape is not None and not roles
        tokens = grammar.operand_tokens
        only_named = plain and not tokens
        operands, operators = self._operands, grammar.operators
        shapes, makers, spliced = grammar.shapes, grammar.makers, grammar.spliced
        for index, child in enumerate(raw.named_children if only_named else raw.children):
            name, role = child.type, inherited
            if not (only_named or child.is_named or name in tokens):
                if roles and name in roles:
                    children.append(Node(source, TOKEN, *child.byte_range, name, roles[name]))
                continue
            if not plain:
                role = _role(raw.field_name_for_child(index) or "", name, roles) or inherited
            if operands and child.id in operands:
                children.append(operands[child.id])
                children[-1].role = role
            elif name in spliced:
                self._gather(child, role, children)
            elif name in operators or name in makers:
                children.append(self._made(child, name, role))
            elif name not in grammar.skipped:
                children.append(Lazy(grammar, source, child, shapes.get(name), role))

    def _made(self, child: ts.Node, name: str, role: str) -> Node:
        grammar = self._grammar
        if name in grammar.operators and not self._has_operand(child):
            return grammar.lower(self.source, child, role)
        return grammar.as_parsed(self.source, child, role)

    def _has_operand(self, child: ts.Node) -> bool:
        """The grouping of an operator's operands was looked at with its own."""
        at_edge = child.start_byte == self.start or child.end_byte == self.end
        return at_edge and self.raw.type in self._grammar.operators


def _role(field: str, name: str, roles: Mapping[str, str] | None) -> str | None:
    """Without a table, a child's role is its field."""
    return roles.get(field) or roles.get(name) if roles else field


def errors(raw: ts.Node) -> list[Span]:
    """Return the stretches that did not parse, and the places where a token is missing."""
    spans: list[Span] = []
    stack = [raw]
    while stack:
        node = stack.pop()
        if node.is_error or node.is_missing:
            spans.append((node.start_byte, node.end_byte))
        stack.extend(child for child in node.children if child.has_error)
    return sorted(spans)


def blanked(data: bytes, pattern: bytes) -> bytes:
    """Replace what the first group of each match holds with spaces, and keep line ends."""

    def blank(found: re.Match[bytes]) -> bytes:
        start, end = found.start(1) - found.start(), found.end(1) - found.start()
        return found[0][:start] + re.sub(rb"[^\n]", b" ", found[1]) + found[0][end:]

    return compiled(pattern).sub(blank, data)


@cache
def _language(wheel: str) -> ts.Language:
    import tree_sitter as ts

    module, _, function = wheel.partition(":")
    # `_binding` is private, but the package only passes it on, and was measured to add some 20 ms
    # to each start by importing `importlib.resources`.
    package = find_spec(module)
    spec = package and PathFinder.find_spec(
        f"{module}._binding", package.submodule_search_locations
    )
    if spec is None:
        raise ModuleNotFoundError(f"the grammar {module} is not installed")
    return ts.Language(getattr(module_from_spec(spec), function)())


def _parser(wheel: str) -> ts.Parser:
    import tree_sitter as ts

    # A parser cannot be shared by threads, and making one costs next to nothing.
    return ts.Parser(_language(wheel))


def _ranges(spans: Sequence[Span]) -> list[ts.Range]:
    import tree_sitter as ts

    # Each span starts a line. Lines are never read from the tree, so any rising numbers do.
    return [ts.Range((start, 0), (end, 0), start, end) for start, end in spans]


@cache
def _query(wheel: str, types: tuple[str, ...]) -> ts.Query | None:
    import tree_sitter as ts

    language = _language(wheel)
    known = " ".join(f"({name})" for name in types if language.id_for_node_kind(name, True))
    return ts.Query(language, f"[{known}] @node") if known else None
