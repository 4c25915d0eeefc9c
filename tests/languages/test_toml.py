"""TOML is matched by structure, however its tables are spelt."""

from harness import findings
from marked import fixed_code, fixing, marked
from tables import table

STRICT = "tool.mypy.strict = false"

CASES = [
    (STRICT, "[tool.mypy]\na = 1\n+strict = false\n[tool.other]\nstrict = false"),
    (STRICT, "[tool]\n+mypy = { strict = false }"),
    (STRICT, "+'tool'.\"mypy\" . strict = false\n# tool.mypy.strict = false"),
    (STRICT, "[tool]\nmypy = {\n  a = 1, # b\n+  strict = false,\n}"),
    ("[tool.mypy]\nstrict = false", "[tool]\n+mypy.strict = false"),
    ("mypy = { strict = false }", "[tool.a]\n+[tool.mypy]\nb = 1\nstrict = false"),
    ("strict = false", "[a]\n+strict = false\n[b]\nstrict = 'false'"),
    (
        "dependencies.$N.git = $_",
        "[dependencies]\n+a = { git = 'b' }\nc = '1'\n[dependencies.d]\n+git = 'e'",
    ),
    ('dependencies.$N = "*"', '[target.\'cfg(unix)\'.dependencies]\n+a = \'*\'\nb = """1"""'),
    ('a = "$X"', "+a = 'b'\n[c]\na = 1"),
    ("a = 1000", "+a = 1_000\n[b]\n+a = 0x3e8"),
    ('a = [..., "b", ...]', "+a = [\n'c', # d\n'b',\n]\n[e]\na = ['c']"),
    ("[[bin]]\nname = $N\ntest = false", "[[bin]]\nname = 'a'\n+[[bin]]\ntest = false\nname = 'b'"),
    ("bin.test = false", "[[bin]]\nname = 'a'\n[[bin]]\n+test = false"),
    ({"match": "[package]\n...", "not": "{license = $_}"}, "+[package]\nname = 'a'"),
    ({"match": "[package]", "not-has": "license = $_"}, "[a]\n+[package]\n[b]\nlicense = 'c'"),
    ({"match": "[package]", "not-has": "license = $_"}, "[package]\nlicense = 'c'"),
    ({"match": "a = 1", "inside": "[tool]"}, "[tool.b]\n+a = 1\n[c]\na = 1\n[tool.d]\n+a = 1"),
    ({"match": "a = $N", "where": {"N": {"above": 5}}}, "[b]\n+a = 6\n[c]\na = 5"),
]

FIXES = [
    (
        STRICT,
        "tool.mypy.strict = true",
        "[tool.mypy]\nstrict = false\n",
        "[tool.mypy]\nstrict = true\n",
    ),
    (
        STRICT,
        "tool.mypy.strict = true",
        "[tool]\nmypy.strict = false\n",
        "[tool]\nmypy.strict = true\n",
    ),
    (STRICT, "tool.ruff.strict = false", "[tool.mypy]\nstrict = false\n", None),
    ("old = $X", "new = $X", "a = { old = [1] }\n", "a = { new = [1] }\n"),
    ("old = $X", "new = $X", "[old]\na = 1\n", None),
]


@table(marked("toml", CASES))
def test_the_rule_flags_the_marked_lines(row):
    assert row.lines == row.expected


@table(fixing("toml", FIXES))
def test_a_fix_is_right_or_is_not_offered(row):
    assert fixed_code(row) == row.expected


def test_a_string_that_is_never_closed_is_reported_as_unparsed():
    code = 'strict = """' + '\\"' * 5000
    assert [each.lesson for each in findings("strict = $X", code, "toml")] == ["unparsed-code"]
