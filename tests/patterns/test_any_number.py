"""`...` in braces and among returned values."""

from marked import marked
from tables import table

PYTHON = [
    ("f({...})", "+f({})\n+f({'a': 1, **b})\n+f({1})\nf([1])"),
    (["f({$X})", "f({..., $X, ...})"], "f({'a': 1})\nf({**a})\n+f({1})"),
    ("return ..., None", "def f():\n+ return None\n+ return 1, None\n return None, 1"),
    ("f((..., 1))", "f(1)\n+f((2, 1))"),
]
GO = [("return ..., err", "func f() {\n+return err\n+return 1, err\nreturn nil\n}")]


@table([*marked("python", PYTHON), *marked("go", GO)])
def test_the_rule_flags_the_marked_lines(row):
    assert row.lines == row.expected
