"""A finding that fails only as new code keeps its plain severity in the editor, and says so."""

from editor import Editor, codes, span
from harness import lesson

RULE = {"languages": ["python"], "match": "old(...)"}


def test_a_finding_says_that_it_would_fail_as_new_code_and_can_be_suppressed(project):
    project.write(
        {
            "guardlint.toml": "builtin = false\n",
            "playbook/strict.md": lesson(RULE, front="severity: warning\nnew-code: error"),
            "playbook/mild.md": lesson({**RULE, "match": "odd(...)"}, front="severity: warning"),
        }
    )
    file = project.root / "a.py"
    with Editor(project.root) as editor:
        strict, mild = editor.open(file, "old(1)\nodd(1)\n")
        assert (strict.severity, mild.severity) == (2, 2)
        assert strict.message.startswith("A mistake (would fail as new code)\n")
        assert "would fail as new code" in editor.hover(file, 0, 1)
        assert "new code" not in mild.message + editor.hover(file, 1, 1)
        editor.act(file, span(0, 1), "Suppress strict")
        assert editor.texts[file].startswith("# guardlint: ignore[strict] ")


def test_only_a_suppression_of_a_lesson_that_may_not_have_loaded_is_let_be(project):
    files = {"playbook/no-old.md": lesson(RULE), "playbook/broken.md": "no lesson at all"}
    project.write({"guardlint.toml": "builtin = false\n", **files})
    text = (
        "é = 1  # guardlint: ignore[no-old, broken] it is wanted\n"
        "x = 1  # guardlint: ignore[no-old]\n"
        "y = 1  # guardlint: ignore it names [nothing]\n"
    )
    with Editor(project.root) as editor:
        found = [each for each in editor.open(project.root / "a.py", text) if each.code]
    assert codes(found) == ["bad-suppression"] * 2
    assert [each.range.start.line for each in found] == [1, 2]
