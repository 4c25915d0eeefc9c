"""An error handler, with the work that it guards and what comes after it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from guardlint import Code, File
from guardlint_rules._handlers.spellings import BLOCKS, BRANCHES, CALLS, FUNCTIONS, SPELLINGS
from guardlint_rules._names import written

if TYPE_CHECKING:
    from tree_sitter import Node

# How many statements are read before and after a handler, so that a long function costs no more.
NEARBY = 8
# A placeholder, a docstring, or a mention of the error that only quietens a linter.
_IDLE = r"(?s)pass|\.\.\.|;|(\"\"\"|''').*\1|(void\s*\(?|del |_ = )\s*\w+\)?;?"


class Handler:
    """The code that runs when some work fails.

    All but `code`, `body` and `error` take some searching, so they are read when asked for.
    """

    def __init__(
        self,
        file: File,
        code: Code,
        statements: Sequence[Code],
        error: str,
        find_work: Callable[[], Code | None],
    ) -> None:
        self.file = file
        self.spelling = SPELLINGS[file.language]
        self.code = code
        #: Its statements, less those that do nothing.
        self.body = [each for each in statements if not re.fullmatch(_IDLE, each.text)]
        #: The text that names the error; it may be a pattern of several names.
        self.error = error
        #: The text of its last statement; empty if it does nothing.
        self.last = self.body[-1].text if self.body else ""
        self._find_work = find_work

    @cached_property
    def work(self) -> Code | None:
        """The code whose failure is handled."""
        return self._find_work()

    @cached_property
    def around(self) -> list[Node]:
        """The nodes that hold both the work and the handler, innermost first."""
        start = min(self.code.start, (self.work or self.code).start)
        end = max(self.code.end, (self.work or self.code).end)
        if self.file.language == "go":
            start = self.code.start
        root = self.file.tree_around(self.code)
        nodes = list(upwards(root.named_descendant_for_byte_range(start, end)))
        if any(node.type in FUNCTIONS for node in nodes[1:]):
            return nodes
        # Outside a function, the statements before and after it are the file's.
        return list(upwards(self.file.tree.root_node.named_descendant_for_byte_range(start, end)))

    @property
    def returns(self) -> bool:
        """Whether the handler leaves its function. The `return` of a callback does not."""
        return self.last.startswith("return") and self.around[0].type not in CALLS

    @cached_property
    def calls(self) -> list[tuple[str, Code]]:
        """The name and code of each call in the work, in the order in which they end."""
        forms = self.spelling.calls
        found = sorted(self.work.find(*forms) if self.work else (), key=lambda call: call.end)
        # In Ruby a bare name is a call too, but beside other calls it only stands for a value.
        found = [call for call in found if not call.text.isidentifier()] or found
        return [(self._usual(written(call["$CALLED"])), call) for call in found]

    def _usual(self, name: str) -> str:
        """Return a called name as the tables of names spell it."""
        if self.file.language == "csharp":
            name = re.sub(r"(\w)(\w*?)(?:Async)?$", lambda last: last[1].lower() + last[2], name)
        for ending, usual in self.spelling.synonyms:
            if re.search(rf"(?:^|\.)(?:{ending})$", name):
                return usual
        return name

    @cached_property
    def functions(self) -> list[Node]:
        """The functions around the handler, innermost first."""
        return [node for node in self.around[1:] if node.type in FUNCTIONS]

    @cached_property
    def statement(self) -> Node:
        """The statement that the handler is a part of."""
        return next(n for n in self.around if n.parent is None or n.parent.type in BLOCKS)

    @cached_property
    def rest(self) -> list[str]:
        """The first statements that run after a handler which does not return."""
        found: list[str] = []
        for node in upwards(self.statement):
            if node != self.statement and node.type not in (*BLOCKS, *BRANCHES):
                break
            later = node.next_named_sibling if node.parent and node.parent.type in BLOCKS else None
            while later and len(found) < NEARBY:
                if not later.type.endswith("comment"):
                    found.append(self.text(later))
                later = later.next_named_sibling
        return found

    @cached_property
    def exits(self) -> list[str]:
        """Each `return` and `break` of the statement, outside the functions that it defines."""
        found, waiting = [], [self.statement]
        while waiting:
            node = waiting.pop()
            if node.type.startswith(("return", "break")):
                found.append(self.text(node))
            elif node.type not in FUNCTIONS:
                waiting += node.named_children
        return found

    @property
    def results(self) -> str:
        """The result types that a Go function around the handler declares."""
        results = self.functions[0].child_by_field_name("result") if self.functions else None
        return self.text(results) if results else ""

    def within(self, *types: str) -> Node | None:
        """Return the nearest node of one of these types around the handler, in its function."""
        for node in self.around[1:]:
            if node.type in (*types, *FUNCTIONS):
                return node if node.type in types else None
        return None

    def name_of(self, function: Node) -> str:
        """Return a function's own name, or that of the variable or key that holds it."""
        owners = [function, function.parent] if function.parent else [function]
        names = (owner.child_by_field_name(field) for owner in owners for field in ("name", "key"))
        name = next(filter(None, names), None)
        return self.text(name) if name and name.end_byte <= function.end_byte else ""

    def taker_of(self, function: Node) -> str:
        """Return the name of the call that a function is an argument of."""
        call = function.parent and function.parent.parent
        return self.text(call).partition("(")[0] if call and call.type in CALLS else ""

    def text(self, node: Node) -> str:
        return self.file.data[node.start_byte : node.end_byte].decode(errors="replace")


def nodes_around(file: File, code: Code) -> Iterator[Node]:
    """Yield the nodes that hold the start of some code, innermost first."""
    return upwards(file.tree_around(code).descendant_for_byte_range(code.start, code.start + 1))


def upwards(node: Node | None) -> Iterator[Node]:
    while node:
        yield node
        node = node.parent
