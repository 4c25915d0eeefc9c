"""JSON patterns, on strict JSON and on the dialect of configuration files."""

import json
import random

import pytest

from harness import findings, lesson, lines


def flagged(rule, code, **keys):
    return lines(rule, code, "json", **keys)


@pytest.mark.parametrize("pattern", ['{"a": 1, "b": $B}', '"b": $B, "a": 1', '{..., "a": 1, ...}'])
def test_keys_match_in_any_order_among_others(pattern):
    assert flagged(pattern, '[{"b": 2, "c": 3, "a": 1},\n{"a": 2, "b": 2}]') == [1]


def test_a_pattern_of_one_key_points_at_that_entry():
    [found] = findings('"strict": false', '\ufeff{"é": 1,\r\n "è": 2, "strict": false}', "json")
    assert (found.line, found.column, found.end_column) == (2, 10, 25)


def test_values_keep_their_types():
    code = '[{"a": 100000},\n{"a": "100000"},\n{"a": 1e+5},\n{"a": true},\n{"a": "tru\\u0065"}]'
    assert flagged('"a": 100000', code) == [1, 3]
    assert flagged('"a": true', code) == [4]
    assert flagged('"a": "true"', code) == [5]


def test_a_quoted_hole_captures_a_key():
    code = '{"scripts": {"build": "a",\n"postinstall": "b"}}'
    assert flagged('"scripts": {"$NAME": $_}', code, where={"$NAME": "^post"}, focus="$NAME") == [2]


def test_comments_and_trailing_commas_are_read():
    code = """{ /* "strict": false */
  "url": "http://example.com/*",
  // guardlint: ignore[rule] being migrated
  "a": {"strict": false,},
  "b": [{"strict": false},],
}"""
    assert flagged('"strict": false', code, path="tsconfig.jsonc") == [5]


def test_a_templated_value_is_unknown():
    code = '[{"a": "${A}"},\n{"a": {{ a }}},\n{"a": "b"}]'
    assert flagged('"a": $A', code, where={"$A": {"not-regex": "c"}}) == [3]


@pytest.mark.parametrize(
    "code", ['{"strict": false', '{"a": 1 "strict": false}', '{"strict" false}']
)
def test_a_rules_word_in_a_broken_file_is_reported(code):
    assert [f.lesson for f in findings('"strict": false', code, "json")] == ["unparsed-code"]


def test_deep_nesting_is_a_problem(project):
    rule = lesson({"languages": ["json"], "match": '"a": 1'})
    project.write({"playbook/r.md": rule, "deep.json": "[" * 20_000 + '{"a": 1}'})
    [problem] = project.check().problems
    assert (problem.path, "nested" in problem.message) == ("deep.json", True)


def test_any_string_is_found_however_it_is_escaped():
    chance = random.Random(1)
    texts = ["".join(chance.choices('ab"\\/*é😀\n\t,:', k=6)) for _ in range(40)]
    rows = (json.dumps({"k": text}, ensure_ascii=chance.random() < 0.5) for text in texts)
    patterns = [f'"k": {json.dumps(text)}' for text in texts[::2]]
    assert flagged(patterns, "[" + ",\n".join(rows) + "]") == list(range(1, 41, 2))
