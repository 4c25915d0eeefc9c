"""Read what surrounds an error handler: the work that it guards, and what comes after it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from guardlint import Code, File
from guardlint_rules._names import written

if TYPE_CHECKING:
    from tree_sitter import Node

# The node types of all five grammars.
HANDLERS = ("catch_clause", "catch_block", "except_clause")
FINALLY = ("finally_clause", "finally_block")
LOOPS = ("for_statement", "for_in_statement", "enhanced_for_statement", "while_statement")
_BLOCKS = ("statement_block", "block", "statement_list", "statements", "program", "module")
_BRANCHES = ("if_statement", "if_expression", "else_clause", "elif_clause")
_CALLS = ("call_expression", "call", "method_invocation")
_FUNCTIONS = (
    *("function_declaration", "function_definition", "method_declaration", "method_definition"),
    *("arrow_function", "function_expression", "func_literal", "lambda_expression"),
)
# How many statements are read before and after a handler, so that a long function costs no more.
_NEARBY = 8


class Attempt:
    """Some work, and the handler that drops its error."""

    def __init__(self, file: File, handler: Code, work: Code | None, last: str) -> None:
        self.file = file
        self.handler = handler
        self.work = work
        #: The text of the handler's last statement; empty if it does nothing.
        self.last = last

    @cached_property
    def around(self) -> list[Node]:
        """The nodes that hold both the work and the handler, innermost first."""
        start = min(self.handler.start, (self.work or self.handler).start)
        end = max(self.handler.end, (self.work or self.handler).end)
        if self.file.language == "go":
            start = self.handler.start
        node = self.file.tree.root_node.named_descendant_for_byte_range(start, end)
        return list(_upwards(node))

    @property
    def returns(self) -> bool:
        """Whether the handler leaves its function. The `return` of a callback does not."""
        return self.last.startswith("return") and self.around[0].type not in _CALLS

    @cached_property
    def calls(self) -> list[tuple[str, Code]]:
        """The name and code of each call in the work, in the order in which they end."""
        forms = ["$CALLED(...)"]
        if self.file.language in ("typescript", "javascript", "java"):
            forms.append("new $CALLED(...)")
        found = sorted(self.work.find(*forms) if self.work else (), key=lambda call: call.end)
        return [(written(call["$CALLED"]), call) for call in found]

    @cached_property
    def functions(self) -> list[Node]:
        """The functions around the handler, innermost first."""
        return [node for node in self.around[1:] if node.type in _FUNCTIONS]

    @cached_property
    def statement(self) -> Node:
        """The statement that the handler is a part of."""
        return next(n for n in self.around if n.parent is None or n.parent.type in _BLOCKS)

    @cached_property
    def rest(self) -> list[str]:
        """The first statements that run after a handler which does not return."""
        found: list[str] = []
        for node in _upwards(self.statement):
            if node != self.statement and node.type not in (*_BLOCKS, *_BRANCHES):
                break
            later = node.next_named_sibling if node.parent and node.parent.type in _BLOCKS else None
            while later and len(found) < _NEARBY:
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
            if node.type.startswith(("return_", "break_")):
                found.append(self.text(node))
            elif node.type not in _FUNCTIONS:
                waiting += node.named_children
        return found

    def within(self, *types: str) -> Node | None:
        """Return the nearest node of one of these types around the handler, in its function."""
        for node in self.around[1:]:
            if node.type in (*types, *_FUNCTIONS):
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
        return self.text(call).partition("(")[0] if call and call.type in _CALLS else ""

    def text(self, node: Node) -> str:
        return self.file.data[node.start_byte : node.end_byte].decode(errors="replace")


def work_before(file: File, handler: Code) -> Code | None:
    """Return the body of the `try` that a handler belongs to."""
    node = _node(file, handler)
    clause = next((each for each in _upwards(node) if each.type in HANDLERS), None)
    parts = clause.parent.named_children if clause and clause.parent else []
    # What a Java `try` opens in its header can fail too, and is not in its body.
    tried = next((part for part in parts if not part.type.endswith("comment")), None)
    return file.at(tried) if tried and tried.type in _BLOCKS else None


def work_under(file: File, manager: Code) -> Code | None:
    """Return the body of the `with` that a context manager opens."""
    opened = (each for each in _upwards(_node(file, manager)) if each.type == "with_statement")
    body = next((each.child_by_field_name("body") for each in opened), None)
    return file.at(body) if body and manager.end <= body.start_byte else None


def source_of(file: File, check: Code) -> Code | None:
    """Return the statement that last gave a value to the error that a Go `if` looks at."""
    node = _node(file, check)
    error = re.escape(check["$ERROR"].text.encode())
    while node and node.type != "if_statement":
        node = node.parent
    earlier = node and (node.child_by_field_name("initializer") or node.prev_named_sibling)
    for _ in range(_NEARBY):
        if earlier is None:
            break
        if re.match(rb"(\w+, *)*%b *:?=" % error, file.data[earlier.start_byte : earlier.end_byte]):
            return file.at(earlier)
        earlier = earlier.prev_named_sibling
    return None


def _node(file: File, code: Code) -> Node | None:
    return file.tree.root_node.descendant_for_byte_range(code.start, code.start + 1)


def _upwards(node: Node | None) -> Iterator[Node]:
    while node:
        yield node
        node = node.parent
