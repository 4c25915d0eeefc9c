"""A first run with many findings can be read."""

import pytest

from gated import InProcess
from harness import lesson


@pytest.fixture
def busy(project):
    rules = {
        "a-note": ("note()", "severity: note\nnew-code: error"),
        "z-error": ("error()", ""),
    }
    files = {
        f"playbook/{name}.md": lesson(
            {"languages": ["python"], "match": call}, fix=f"Mend {name}.", front=front
        )
        for name, (call, front) in rules.items()
    }
    code = "note()\n" * 9 + "error()\n" * 6
    return InProcess(project.root).write(
        {**files, "guardlint.toml": "builtin = false", "a.py": code}
    )


def test_errors_come_first_and_whole_and_each_instruction_once(busy):
    text = busy.run("check").stdout
    assert (text.count("Mend z-error."), text.count("Mend a-note.")) == (1, 1)
    assert (text.count(" error z-error\n"), text.count(" note a-note\n")) == (6, 3)
    assert text.index("z-error") < text.index("a-note")
    assert "… and 6 more; `guardlint check --select a-note --all` shows them." in text
    assert text.endswith(
        "    6  error    z-error  in 1 file\n"
        "    9  note     a-note   in 1 file, an error in new code\n\n"
        "Next: fix the errors, or freeze what is old with `guardlint baseline`.\n"
        "6 errors, 9 notes in 1 file; 9 would fail as new code.\n"
    )


@pytest.mark.parametrize("flag", ["--all", "--fail-on=note"])
def test_nothing_is_folded_on_request_or_where_it_fails_the_run(busy, flag):
    assert busy.run("check", flag).stdout.count(" note a-note\n") == 9
