"""The tree that every language is turned into, and that patterns are matched against.

A node has a kind, a value and children, and each child has a role in its parent. Kinds that mean
the same in several languages are named here; any other node keeps its grammar's name.

Every word in a node's value, a number's and a symbol's aside, stands in the source,
so a pattern's words can choose files.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from guardlint.syntax.source import Source

NAME = "name"  # an identifier that refers to something
LABEL = "label"  # one that does not: a property, a key, the name in a definition
STRING = "string"  # the value is the decoded content
NUMBER = "number"  # the value is canonical: 1_000 and 0x3e8 are both "1000"
CONSTANT = "constant"  # true, None, nil
REGEX = "regex"
TOKEN = "token"  # a modifier such as `async`
SYMBOL = "symbol"  # its value need not stand in the source: the flag -n in -anm
TEMPLATE = "template"  # a string with expressions in it: TEXT pieces and the expressions
TEXT = "text"
MEMBER = "member"  # object, LABEL; the value is the operator, unless that is a dot
INDEX = "index"  # object, subscripts
CALL = "call"  # callee, ARGUMENTS
NEW = "new"  # class, ARGUMENTS
ARGUMENTS = "arguments"
PAIR = "pair"  # key, value
OBJECT = "object"  # optional-role entries; an empty pattern matches only an empty one
LIST = "list"  # values separated by commas, with no meaning of their own
BINARY = "binary"  # the value is the operator
UNARY = "unary"
ASSIGN = "assign"  # target, and the value if there is one
GROUP = "group"  # parentheses around one child
WRAPPER = "wrapper"  # a cast or an `export` around the child that has no role
FUNCTION = "function"  # "?name", PARAMETERS, BLOCK
PARAMETERS = "parameters"
PARAMETER = "parameter"
CLASS = "class"
DECORATOR = "decorator"
HANDLER = "handler"  # "?binding", BLOCK
IMPORT = "import"
BLOCK = "block"  # statements; also the root of a source file
STATEMENT = "statement"  # one expression used as a statement
RETURN = "return"
UNKNOWN = "unknown"  # a templated value: holes match it, and no condition holds of it
ERROR = "error"  # a stretch that did not parse

# A role that starts with OPTIONAL marks a part that a pattern may leave unwritten; those that it
# writes match in any order. One that starts with KEYWORD matches in any order, but all must be
# written unless the list holds `...`. Other children match in order.
OPTIONAL = "?"
KEYWORD = "="
NAME_ROLE = "?name"
# A keyword argument that could as well be given by its place. It may fit where it stands too.
NAMED = "=named"
# A part of an IMPORT that all its names share, as the `a` of `use a::{b, c}` is.
SHARED_ROLE = "?shared"

TRANSPARENT = frozenset({GROUP, WRAPPER})
LITERALS = frozenset({STRING, NUMBER, CONSTANT, REGEX})

# The levels of nesting at which code is refused. Each term of `a + b + ...` is one.
DEEPEST = 3000

_START = attrgetter("start")


class Node:
    """A piece of code. Its span is in bytes, and its children are in source order."""

    __slots__ = (
        "_children",
        "_value",
        "end",
        "kind",
        "parent",
        "raw",
        "role",
        "source",
        "start",
    )

    # True of a copy that has the span of a reference to its original, as a YAML alias makes.
    is_copy: ClassVar[bool] = False

    def __init__(
        self,
        source: Source,
        kind: str,
        start: int,
        end: int,
        value: str = "",
        role: str = "",
        children: Sequence[Node] = (),
    ) -> None:
        self.source = source
        self.kind = kind
        self.start = start
        self.end = end
        self.role = role
        self.parent: Node | None = None
        # The parser's own node, where there is one.
        self.raw: Any = None
        self._value: str | None = value
        self._children: Sequence[Node] | None = children
        for child in children:
            child.parent = self

    @property
    def value(self) -> str:
        return self._value or ""

    @property
    def children(self) -> Sequence[Node]:
        return self._children or ()

    def near(self, offset: int) -> Sequence[Node]:
        """Return children in a row, among them any that holds this byte."""
        return self.children

    @property
    def text(self) -> str:
        return self.source.text(self.start, self.end)

    @property
    def operands(self) -> list[Node]:
        """The children that a pattern must write."""
        return [child for child in self.children if not child.role.startswith(OPTIONAL)]

    def part(self, role: str) -> Node | None:
        """Return the first child that has this role."""
        for child in self.children:
            if child.role == role:
                return child
        return None

    def bare(self) -> Node:
        """Return the node inside any parentheses and casts."""
        node = self
        while node.kind in TRANSPARENT and (inner := node.part("")):
            node = inner
        return node

    def ancestors(self) -> Iterator[Node]:
        """Yield the parent, its parent, and so on to the root."""
        node = self.parent
        while node:
            yield node
            node = node.parent

    def enclosing(self, *kinds: str) -> Node | None:
        node = self.parent
        while node and node.kind not in kinds:
            node = node.parent
        return node

    def statement(self) -> Node:
        """Return the innermost statement that holds this node, or itself where there is none."""
        node = self
        while node.parent:
            if node.parent.kind == BLOCK:
                return node
            node = node.parent
        return self

    def walk(self) -> Iterator[Node]:
        """Yield this node and all below it, in source order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))

    def at(self, offset: int) -> Node:
        """Return the innermost node that holds this byte."""
        node = self
        for _ in range(DEEPEST):
            if (children := node._children) is None:
                children = node.near(offset)
            index = bisect_right(children, offset, key=_START) - 1
            if index < 0 or children[index].end <= offset:
                return node
            node = children[index]
        raise RecursionError

    def holding(self, start: int, end: int) -> Node:
        """Return the innermost node that holds all of a span."""
        node = self.at(start)
        while node.parent and node.end < end:
            node = node.parent
        return node

    def __repr__(self) -> str:
        parts = [self.kind, *([repr(self.value)] if self.value else []), *map(repr, self.children)]
        text = f"({' '.join(parts)})"
        return f"{self.role}:{text}" if self.role else text


class Reading(Node):
    """Another spelling of the code at `origin`. It stands nowhere in the source."""

    __slots__ = ()

    def __init__(
        self,
        origin: Node,
        kind: str,
        value: str = "",
        children: Sequence[Node] = (),
        role: str = "",
    ) -> None:
        super().__init__(origin.source, kind, origin.start, origin.end, value, role)
        # Real nodes may be among the children, and they keep their own parents.
        self._children = children

    @property
    def text(self) -> str:
        if self.kind == MEMBER:
            return (self.value or ".").join(child.text for child in self.children)
        return self.value or super().text


class Implied(Reading):
    """A part that the code only implies, as `import a.b.C` does `a.b`. No hole stands for it."""

    __slots__ = ()
