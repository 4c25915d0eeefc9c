"""Choosing by words and parsing in pieces find what a walk of all of every file finds."""

import pytest

from guardlint.output.formats.json import render
from guardlint.project.project import open_project
from guardlint.project.scan import scan
from harness import findings, lines
from programs import RULES, generated

FILLER = "".join(f"def f{n}(a):\n    return ordinary(a, {n})\n\n" for n in range(60))


@pytest.mark.parametrize("seed, line_end", [(0, b"\n"), (1, b"\n"), (2, b"\r\n")])
def test_the_fast_path_finds_what_a_walk_of_every_node_finds(tmp_path, seed, line_end):
    generated(tmp_path, seed, files=20)
    for file in (tmp_path / "src").iterdir():
        file.write_bytes(file.read_bytes().replace(b"\n", line_end))
    fast = scan(open_project(tmp_path, cache=False))
    project = open_project(tmp_path, cache=False)
    project.checker().exhaustive = True
    assert render(scan(project)) == render(fast)
    assert len({finding.lesson for finding in fast.findings}) == sum(map(len, RULES.values()))


def test_an_error_in_another_declaration_changes_no_verdict():
    code = f"def broken(:\n    pass\n\n{FILLER}def g():\n    time.sleep(1)\n"
    assert lines("time.sleep(...)", code) == [185]


@pytest.mark.parametrize(
    "rule, broken",
    [
        ({"match": "time.sleep(...)"}, "time.sleep(1 2 +)"),
        ({"match": "$A == $A"}, "a == = a ("),
        ({"check": "swallowing-except"}, "try: a(\n    except Exception pass"),
    ],
)
def test_an_error_at_a_rules_words_is_reported_in_a_large_file(rule, broken):
    found = findings(rule, f"{FILLER}def g():\n    {broken}\n\n{FILLER}")
    assert found
    assert {finding.line for finding in found} <= {182, 183}


def test_a_comment_before_a_variance_mark_does_not_hide_a_declaration():
    code = "interface A<\n  /** why */\n  out T = B,\n> { f: typeof out }\nout(1)\n"
    assert lines("out(...)", code, "typescript") == [5]
