"""Turn a `metavariable-comparison` into tests of captures. It is parsed, and never evaluated."""

from __future__ import annotations

import ast
import re
from itertools import product

from guardlint.importers.semgrep.patterns import anchored
from guardlint.importers.values import Test, Unsayable

_MARK = "capture_"
_LONGEST = 1000
_MOST_CHOICES = 64
_TESTS = {
    ast.Gt: "above",
    ast.GtE: "at-least",
    ast.Lt: "below",
    ast.LtE: "at-most",
    ast.Eq: "equals",
}
_TESTS |= {ast.NotEq: "not-equals"}
_MIRRORED = {"above": "below", "below": "above", "at-least": "at-most", "at-most": "at-least"}


def comparison(expression: str) -> list[list[Test]]:
    """Return the choices, of which all the tests of one must hold."""
    try:
        if len(expression) > _LONGEST:
            raise ValueError
        code = re.sub(r"\$(?=[A-Z_])", _MARK, f"({expression})")
        return _choices(ast.parse(code, mode="eval").body, negated=False)
    except (SyntaxError, ValueError, TypeError, KeyError, RecursionError):
        raise Unsayable(
            f"the `metavariable-comparison` `{expression.strip()}` cannot be said"
        ) from None


def _choices(node: ast.expr, negated: bool) -> list[list[Test]]:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return _choices(node.operand, not negated)
    if not isinstance(node, ast.BoolOp):
        test = _test(node)
        opposite = test.key[4:] if test.key.startswith("not-") else f"not-{test.key}"
        return [[test._replace(key=opposite) if negated else test]]
    parts = [_choices(each, negated) for each in node.values]
    if isinstance(node.op, ast.Or) != negated:
        return [choice for part in parts for choice in part]
    found: list[list[Test]] = [[]]
    for part in parts:
        found = [one + other for one, other in product(found, part)]
        if len(found) > _MOST_CHOICES:
            raise ValueError
    return found


def _test(node: ast.expr) -> Test:
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "re.match":
        expression, subject = node.args
        return Test("regex", [anchored(str(ast.literal_eval(expression)))], _capture(subject))
    if not isinstance(node, ast.Compare):
        raise ValueError
    left, [operator], [right] = node.left, node.ops, node.comparators
    if isinstance(operator, ast.In | ast.NotIn):
        values = ast.literal_eval(right)
        if not isinstance(values, list | tuple) or not values:
            raise ValueError
        return _among(list(values), _capture(left), isinstance(operator, ast.NotIn))
    key = _TESTS[type(operator)]
    if _MARK not in ast.unparse(left):
        left, right, key = right, left, _MIRRORED.get(key, key)
    if _MARK in ast.unparse(right):
        if key.endswith("equals") and not ast.unparse(left).startswith("int("):
            raise ValueError  # they may be strings, which `equals` cannot compare
        return Test(key, [_capture(right)], _capture(left))
    value = ast.literal_eval(right)
    if key.endswith("equals"):
        return _among([value], _capture(left), key != "equals")
    if type(value) not in (int, float):
        raise ValueError
    return Test(key, [value], _capture(left))


def _among(values: list[object], capture: str, negated: bool) -> Test:
    prefix = "not-" if negated else ""
    if all(type(each) in (int, float) for each in values):
        return Test(f"{prefix}equals", values, capture)
    if all(isinstance(each, str) for each in values):
        return Test(f"{prefix}regex", [f"^{re.escape(str(each))}$" for each in values], capture)
    raise ValueError


def _capture(node: ast.expr) -> str:
    found = re.fullmatch(rf"(?:(?:int|str)\()?{_MARK}(\w+)\)?", ast.unparse(node))
    if found is None:
        raise ValueError
    return f"${found[1]}"
