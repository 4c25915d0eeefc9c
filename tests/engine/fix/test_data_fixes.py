"""A fix of YAML or JSON follows the style and the indentation of its place."""

import pytest
import yaml

from fix_tables import FixRow, fix_table


def yml(*case, **keys):
    return FixRow("a.yml", "yaml", *case, **keys)


def jsn(*case, **keys):
    return FixRow("a.json", "json", *case, **keys)


ABSENT = {"not": "{limit: $_}"}
TEMPLATES = [
    ("os: $R\n...", "os: $R\nlimit: 30\n..."),
    ("{os: $R}", "{os: $R, limit: 30}"),
    ("{os: $R}", "os: $R\nlimit: 30"),
]
PLACES = [
    (
        "a:\n  os: b\n  steps:\n    - run: |\n        c\n",
        "a:\n  os: b\n  limit: 30\n  steps:\n    - run: |\n        c\n",
    ),
    (
        "a:\n    -   x: 1\n        os: b # why\n    - c\n",
        "a:\n    -   x: 1\n        os: b # why\n        limit: 30\n    - c\n",
    ),
    ("- os:\r\n  - b\r\n\r\n# c\r\n", "- os:\r\n  - b\r\n  limit: 30\r\n\r\n# c\r\n"),
    ("a: &a\n  os: >\n    b\n\n  c: *d\n", "a: &a\n  os: >\n    b\n  limit: 30\n\n  c: *d\n"),
    ("a: {c: d, os: b}", "a: {c: d, os: b, limit: 30}"),
    ("x: &x {y: 1}\na:\n  <<: *x\n  os:\n", "x: &x {y: 1}\na:\n  <<: *x\n  os:\n  limit: 30\n"),
]


@fix_table(yml(*template, *place, **ABSENT) for template in TEMPLATES for place in PLACES)
def test_a_key_is_added_at_any_indentation_and_in_any_style(row):
    assert row.fixed == row.expected


CHECKOUT = "{uses: co}", "uses: co\nwith:\n  keep: false"
UNSET = {"not": "{with: {keep: $_}}"}
TIMED = {"not": '{"limit": $_}'}
DATA = [
    FixRow(
        "a.tf",
        "terraform",
        "b {\n  c = $X\n}",
        "b {\n  c = $X\n  d = 1\n}",
        "b {\n  c = 1 # why\n  e = 2\n}\n",
        "b {\n  c = 1 # why\n  d = 1\n  e = 2\n}\n",
        **{"not": "b {\n  d = $_\n}"},
    ),
    FixRow(
        "a.toml",
        "toml",
        "c = $X\ne = $Y",
        "c = $X\nd = 1\ne = $Y",
        "[b]\nc = 1\ne = 2\n",
        "[b]\nc = 1\nd = 1\ne = 2\n",
        **{"not": "c = $_\nd = $_"},
    ),
    yml(
        "{b: $X}",
        "n: 1\nb: $X",
        "a:\n  - 1\nb: 2\n",
        "a:\n  - 1\nn: 1\nb: 2\n",
        **{"not": "{n: $_}"},
    ),
    yml(*CHECKOUT, "- uses: co\n- a\n", "- uses: co\n  with:\n    keep: false\n- a\n", **UNSET),
    yml(
        *CHECKOUT,
        "- uses: co\n  with:\n    a: 1\n",
        "- uses: co\n  with:\n    a: 1\n    keep: false\n",
        **UNSET,
    ),
    yml(*CHECKOUT, "- {uses: co}\n", "- {uses: co, with: {keep: false}}\n", **UNSET),
    yml(*CHECKOUT, "- uses: co\n  with: a\n", None, **UNSET),
    yml("a: $X", "b: $X\nc: 1", "- a: 2\n  d: 3\n", "- b: 2\n  c: 1\n  d: 3\n"),
    yml("a: $X", "b: $X", "a: 1\nb: 2\n", None),
    yml(
        "a: $X",
        "b:\n  c: $X",
        "- a:\n    d: 1\n    e: |\n      f\n",
        "- b:\n    c:\n      d: 1\n      e: |\n        f\n",
    ),
    yml("a: all", "a:\n  b: read", "c:\n    a: all\n", "c:\n    a:\n        b: read\n"),
    yml("a: {b: $X}", "c: $X", "a:\n  b: 1\n", "c: 1\n"),
    yml("a: {b: $X}", "c: $X", "a:\n  b: 1\n  d: 2\n", None),
    yml(
        "a: $X",
        "",
        "- a: 1\n  b: 2\n- b: 2\n  a: 1\n- a: 1\n- {a: 1, b: 2}\n",
        "- b: 2\n- b: 2\n- a: 1\n- {b: 2}\n",
    ),
    yml("a: $X", "", "a: 1 # why\nb: 2\n", None),
    yml("a: $X\nb: $Y", "b: $Y", "a: 1\nb: 2\nc: 3\n", "b: 2\nc: 3\n"),
    yml("a: [b]", "a: [b, c]", "d:\n  a:\n  - b\n", "d:\n  a:\n  - b\n  - c\n"),
    yml("a: [..., b, ...]", "a: [..., ...]", "a:\n  - c\n  - b\n  - d\n", "a:\n  - c\n  - d\n"),
    yml(
        "a:\n  - b",
        "a:\n  - c: 1\n    d: 2\n  - b",
        "a:\n  - b\n",
        "a:\n  - c: 1\n    d: 2\n  - b\n",
    ),
    yml("a: $X", "b: c, $X", "{a: d}\n", '{b: "c, d"}\n'),
    yml("a: $X", "b: $X-c", "a: 'd: e'\n", "b: 'd: e-c'\n"),
    yml("a: 1", "a: 2", "- a: '1'\n- a: 1\n", "- a: '2'\n- a: 2\n"),
    yml("a: 1", "a: 2", "b: &b {a: 1}\nc: *b\n", "b: &b {a: 2}\nc: *b\n"),
    jsn(
        '{"os": $R}',
        '{"os": $R, "limit": 30}',
        '{"os": 1, "a": 2}',
        '{"os": 1, "a": 2, "limit": 30}',
        **TIMED,
    ),
    jsn(
        '{"os": $R}',
        '{"os": $R, "limit": 30}',
        '{\r\n\t"os": 1\r\n}\r\n',
        '{\r\n\t"os": 1,\r\n\t"limit": 30\r\n}\r\n',
        **TIMED,
    ),
    jsn(
        '{"os": $R}',
        '{"os": $R, "limit": 30}',
        '{\n  "os": 1 // why\n}',
        '{\n  "os": 1, // why\n  "limit": 30\n}',
        **TIMED,
    ),
    jsn(
        '{"os": $R}',
        '{\n  "limit": {\n    "a": 1\n  },\n  "os": $R\n}',
        '{\n    "os": 1\n}',
        '{\n    "limit": {\n        "a": 1\n    },\n    "os": 1\n}',
        **TIMED,
    ),
    jsn('"a": {}', '"a": {"b": 1}', '{"a": {}}', '{"a": {"b": 1}}'),
    jsn('"a": $X', "", '{\n  "b": 1,\n  "a": 2\n}', '{\n  "b": 1\n}'),
    jsn(
        '{"a": $X, "b": $Y, "c": $Z}',
        '{"a": $X}',
        '{\n  "a": 1,\n  "b": 2,\n  "c": 3\n}',
        '{\n  "a": 1\n}',
    ),
    jsn('"a": "$X"', '"b": "c $X"', '{"a": "d \\"e\\""}', '{"b": "c d \\"e\\""}'),
    jsn('"a": $X', '"b": $X', '{"a": 1, "b": 2}', None),
]


@fix_table(DATA)
def test_entries_and_values_change_in_the_style_of_the_file(row):
    assert row.fixed == row.expected


@pytest.mark.parametrize(("before", "after"), [each for each in PLACES if "*d" not in each[0]])
def test_the_expected_files_are_yaml_with_one_more_key(before, after):
    assert str(yaml.safe_load(after)).replace(", 'limit': 30", "") == str(yaml.safe_load(before))
