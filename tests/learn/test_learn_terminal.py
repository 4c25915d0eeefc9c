"""add-lesson's questions, answered through a pseudo-terminal."""

import os
import pty
import select
import subprocess

import pytest

from harness import GUARDLINT, lesson


def converse(project, *turns):
    """Answer each prompt once it is shown. Return the exit code and all that was on the screen."""
    ours, theirs = pty.openpty()
    command = [GUARDLINT, "add-lesson", "--from-commit", "HEAD"]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    environment = {**os.environ, "TERM": "dumb"}
    process = subprocess.Popen(command, cwd=project.root, env=environment, **streams)
    os.close(theirs)
    screen, seen, left = "", 0, list(turns)
    try:
        while select.select([ours], [], [], 30)[0] and (data := _read(ours)):
            screen += data.decode(errors="replace")
            if left and left[0][0] in screen[seen:] and screen.endswith(": "):
                seen = len(screen)
                os.write(ours, left.pop(0)[1].encode())
        assert left == [], screen
        return process.wait(30), screen
    finally:
        process.kill()
        process.wait()
        os.close(ours)


def _read(descriptor):
    try:
        return os.read(descriptor, 65536)
    except OSError:  # the other end has closed
        return b""


@pytest.fixture
def incident(project):
    others = "const a = done.rowCount\nconst b = table.rowCount\n"
    files = {"guardlint.toml": "builtin = false\n", "a.ts": "use(r.rowCount)\n", "b.ts": others}
    project.write(files).commit()
    project.write({"a.ts": "use(r.count)\n"}).commit("Read the count")
    return project


NAMING = ("What to do", "\n"), ("Title [", "Read the count\n"), ("Id [read-count]", "\n")


def test_the_user_rejects_a_hit_picks_a_rule_and_freezes_its_siblings(incident):
    status, screen = converse(
        incident,
        ("Candidate", "9\n"),
        ("Choose from 1 to", "r 1\n"),
        ("Hits that are fine", "2\n"),
        ("Candidate", "\n"),
        *NAMING,
        ("baseline", "y\n"),
    )
    assert status == 0
    assert "2 hits" in screen
    assert "b.ts:1  const a = done.rowCount" in screen.partition("Wrote playbook/read-count.md")[2]
    assert "table.rowCount" not in screen.partition("Wrote")[2]
    assert incident.run("check").returncode == 0
    incident.write({"c.ts": "x.rowCount\ntable.rowCount\n"})
    assert [(f.path, f.line) for f in incident.check().findings] == [("c.ts", 1)]


def test_an_edited_pattern_is_proved_before_it_is_offered(incident):
    status, screen = converse(
        incident,
        ("Candidate", "e\n"),
        ("Pattern", "$X.other\n"),
        ("does not flag", "e 1\n"),
        ("Pattern", "use($X.rowCount)\n"),
        ("Candidate", "1\n"),
        *NAMING,
    )
    assert (status, "nowhere else" in screen) == (0, True)
    assert "match: use($X.rowCount)" in incident.read("playbook/read-count.md")


def test_the_example_can_go_to_the_lesson_that_already_covers_it(incident):
    text = lesson({"languages": ["ts"], "match": "$X.rowCount"}, bad="a.rowCount", good="a.n")
    incident.write({"playbook/rows.md": text})
    assert converse(incident, ("Candidate", "\n"), ("Add the example", "\n"))[0] == 0
    assert os.listdir(incident.root / "playbook") == ["rows.md"]
    assert incident.read("playbook/rows.md").startswith(text)
    assert incident.json("test", "rows")["lessons"][0]["examples"] == 4


def test_with_no_honest_rule_advice_is_offered(incident):
    incident.write({"t.py": "T = 1\n"}).commit()
    incident.write({"t.py": "T = 2\n"}).commit("Wait longer")
    turns = ("advice", "\n"), ("What to do", "Measure first.\n"), ("Title", "\n"), ("Id", "\n")
    assert converse(incident, *turns)[0] == 0
    assert incident.read("playbook/wait-longer.md").endswith("## Fix\nMeasure first.\n")


@pytest.mark.parametrize("key", ["q\n", "\x04"])
def test_leaving_writes_nothing(incident, key):
    assert converse(incident, ("Candidate", key))[0] == 1
    assert incident.git("status", "--porcelain") == ""
