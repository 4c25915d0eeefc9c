"""Checking the base only for the lessons that fire today gives the verdict of checking it for all."""

import pytest

from harness import lesson

WAIVER = "  # guardlint: ignore[one, two] the vendor wants both"
LESSONS = {
    "guardlint.toml": "builtin = false\n",
    "playbook/one.md": lesson({"languages": ["python"], "match": "one(...)"}),
    "playbook/two.md": lesson({"languages": ["python"], "match": "two(...)"}),
    "playbook/three.md": lesson(
        {"languages": ["python"], "match": "three(...)"}, front="aliases: [old-three]"
    ),
    "playbook/twice.md": lesson(
        {"languages": ["python"], "match": "key($K)", "elsewhere": {"match": "taken($K)"}}
    ),
}


def body(*lines, name="f"):
    return f"def {name}():\n" + "".join(f"    {line}\n" for line in lines)


# The files at the base, the files that change, and the lessons that the change sets off.
CHANGES = {
    "one lesson's code for another's": (
        {"a.py": body("two(1)")},
        {"a.py": body("one(1)")},
        ["one"],
    ),
    "a fix beside a copy": (
        {"a.py": body("one(1)", "two(1)")},
        {"a.py": body("one(1)", "one(1)")},
        ["one"],
    ),
    "a move beside a fix": (
        {"a.py": body("one(1)") + body("two(1)", name="g")},
        {"a.py": "", "b.py": body("one(1)")},
        [],
    ),
    "a waiver that is taken off": (
        {"a.py": body("one(two(1))" + WAIVER)},
        {"a.py": body("one(1)")},
        ["one"],
    ),
    "a waiver of two lessons that stays": (
        {"a.py": body("one(two(1))" + WAIVER, "one(2)")},
        {"a.py": body("one(two(1))" + WAIVER, "one(2)", "go()")},
        [],
    ),
    "a lesson with an alias": (
        {"a.py": body("three(1)", "two(1)")},
        {"a.py": body("three(1)", "three(2)")},
        ["three"],
    ),
    "the other side of a rule on several files": (
        {"a.py": body("key(1)", "key(2)", "two(1)"), "b.py": body("taken(1)")},
        {"a.py": body("key(1)", "key(2)"), "b.py": body("taken(1)", "taken(2)")},
        ["twice"],
    ),
}


@pytest.mark.parametrize("before, after, new", CHANGES.values(), ids=CHANGES)
def test_the_other_lessons_change_no_verdict(project, monkeypatch, before, after, new):
    project.write(LESSONS | before).commit()
    project.write(after)
    report = project.json("check", "--base", "HEAD")
    assert [finding["lesson"] for finding in report["findings"]] == new
    monkeypatch.setattr("guardlint.ratchet.change.findings.lessons_to_compare", lambda *_: [])
    assert project.json("check", "--base", "HEAD") == report
