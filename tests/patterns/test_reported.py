"""Small projects, modelled on public reports of wrong verdicts. The cases are model-labelled."""

import json
from pathlib import Path

import pytest

from harness import lesson

LINES = (Path(__file__).parent / "data" / "reported.jsonl").read_text().splitlines()
CASES = [json.loads(line) for line in LINES]


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_the_expected_lines_are_flagged_and_fixed(case, project):
    name = case.get("lesson", "r")
    own = {"playbook/r.md": lesson(case["rule"])} if "rule" in case else {}
    settings = f'builtin = false\nenable = ["{name}"]\n'
    report = project.write({"guardlint.toml": settings, **own, **case["files"]}).check()
    assert report.problems == ()
    found = {(each.lesson, f"{each.path}:{each.line}") for each in report.findings}
    assert found == {(name, place) for place in case["expect"]}
    if "fixed" in case:
        project.run("check", "--fix", "--unsafe-fixes")
        assert {path: (project.root / path).read_text() for path in case["fixed"]} == case["fixed"]
