"""Read a capture as text or as an amount, for `where`."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from guardlint.patterns.captures import CONTENT
from guardlint.syntax import tree as t
from guardlint.syntax.meaning import views
from guardlint.syntax.tree import Node

if TYPE_CHECKING:
    from fractions import Fraction

# Kubernetes' quantities, which plain numbers are a part of.
_QUANTITY = (
    r"([+-]?(?:\d{1,40}\.?\d{0,40}|\.\d{1,40}))(?:[eE]([+-]?\d{1,3})|([KMGTPE]i|[numkMGTPE]))?"
)
_POWERS = {"n": -3, "u": -2, "m": -1, "k": 1, "K": 1, "M": 2, "G": 3, "T": 4, "P": 5, "E": 6}
_ARITHMETIC: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}


def texts(node: Node) -> Iterator[str]:
    """Yield the code's text, and the content of the string that it is or stands for."""
    for view in views(node):
        if view.kind in (t.STRING, t.LABEL, CONTENT):
            yield view.value
        elif view.kind == t.TEMPLATE:
            yield "".join(p.value if p.kind == t.TEXT else f"{{{p.text}}}" for p in view.children)
        elif view is node.bare():
            yield view.text


def quantity(text: str) -> Fraction | None:
    """Return the exact amount of `250m`, `1.5Gi` or `1e3`; None if it is no quantity."""
    from fractions import Fraction

    found = re.fullmatch(_QUANTITY, text, re.ASCII)
    if found is None:
        return None
    digits, exponent, unit = found.groups("")
    base = Fraction(1024 if unit.endswith("i") else 1000)
    return Fraction(digits) * Fraction(10) ** int(exponent or 0) * base ** _POWERS.get(unit[:1], 0)


def amount(node: Node, depth: int = 32) -> Fraction | None:
    """Return the number or quantity that the code always evaluates to."""
    if not depth:
        return None
    for view in views(node):
        if view.kind in (t.NUMBER, t.STRING, t.LABEL, CONTENT):
            return quantity(view.value)
        if view.kind in (t.BINARY, t.UNARY) and view.value in _ARITHMETIC:
            found = [amount(operand, depth - 1) for operand in view.operands]
            *_, left, right = [quantity("0"), *found]
            if left is not None and right is not None and (right or view.value != "/"):
                return _ARITHMETIC[view.value](left, right)
    return None
