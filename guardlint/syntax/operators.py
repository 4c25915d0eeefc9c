"""Group an expression's operators by their precedence, where the grammar has not.

Several grammars read `!f(x)` as `(!f)(x)`, or `a && b!` as `(a && b)!`, and report no error.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import tree_sitter as ts

# How tightly an operator holds the operand on its left, and on its right. 0: it has none there.
Grip = tuple[int, int]
# By node type. Where one type has many operators, by the token in its field `operator`.
Operators = Mapping[str, "Grip | Callable[[ts.Node], Grip]"]
Built = TypeVar("Built")

_OPERAND = 0, 0


def prefix(level: int) -> Grip:
    return 0, 2 * level


def postfix(level: int) -> Grip:
    return 2 * level, 0


def infix(level: int) -> Grip:
    return 2 * level, 2 * level + 1


def right_infix(level: int) -> Grip:
    return 2 * level + 1, 2 * level


def by_token(levels: Mapping[str, Grip]) -> Callable[[ts.Node], Grip]:
    """Give the grip of a node by its operator. Each key lists operators with blanks between."""
    grips = {token: grip for tokens, grip in levels.items() for token in tokens.split()}

    def grip(raw: ts.Node) -> Grip:
        token = raw.child_by_field_name("operator")
        return grips.get(token.type, _OPERAND) if token else _OPERAND

    return grip


def is_misgrouped(raw: ts.Node, operators: Operators) -> bool:
    """Say whether some operator of an expression has taken an operand that another holds tighter."""
    waiting = [(raw, _grip(raw, operators))]
    while waiting:
        node, (left, right) = waiting.pop()
        if left and (first := node.child(0)) and first.type in operators:
            grip = _grip(first, operators)
            if 0 < grip[1] < left:
                return True
            waiting.append((first, grip))
        if right and (last := node.child(node.child_count - 1)) and last.type in operators:
            grip = _grip(last, operators)
            if 0 < grip[0] < right:
                return True
            waiting.append((last, grip))
    return False


def regrouped(
    raw: ts.Node,
    operators: Operators,
    build: Callable[[ts.Node, Built | None, Built | None], Built],
) -> Built:
    """Build an expression anew. `build` gets each of its nodes with the true left and right operand."""
    operands: list[Built] = []
    # The operators that wait for their right operand, each with its left one and its grip.
    waiting: list[tuple[ts.Node, Built | None, int]] = []

    def close(above: int) -> None:
        while waiting and waiting[-1][2] > above:
            operator, first, _ = waiting.pop()
            operands.append(build(operator, first, operands.pop()))

    for node, (left, right) in _in_a_row(raw, operators):
        if left:
            close(left)
        first = operands.pop() if left else None
        if right:
            waiting.append((node, first, right))
        else:
            operands.append(build(node, first, None))
    close(0)
    return operands[0]


def _in_a_row(raw: ts.Node, operators: Operators) -> Iterator[tuple[ts.Node, Grip]]:
    """Yield an expression's operators and operands in the order of the source."""
    stack: list[tuple[ts.Node, Grip | None]] = [(raw, None)]
    while stack:
        node, grip = stack.pop()
        if grip:
            yield node, grip
            continue
        left, right = grip = _grip(node, operators)
        if right:
            stack.append((node.children[-1], None))
        stack.append((node, grip))
        if left:
            stack.append((node.children[0], None))


def _grip(raw: ts.Node, operators: Operators) -> Grip:
    grip = operators.get(raw.type, _OPERAND)
    return grip if isinstance(grip, tuple) else grip(raw)
