"""What the hooks note, and what the report makes of it."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from gated import BAD, GOOD, LESSON, settings, start
from harness import Folder, lesson

LOG = ".git/guardlint/hook-log.jsonl"
SHELL_LESSON = lesson({"languages": ["bash"], "match": "wipe ..."})


def send(project, event, run=None, **fields):
    payload = {"hook_event_name": event, "session_id": "s", "cwd": str(project.root), **fields}
    done = (run or project.run)("hook", "claude", stdin=json.dumps(payload))
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def edit(project, name, text, run=None):
    path = {"file_path": str(project.write({name: text}).root / name)}
    return send(project, "PostToolUse", run, tool_name="Edit", tool_input=path)


def entries(project):
    head, *rows = map(json.loads, project.read(LOG).splitlines())
    assert head == {"version": 1}
    return rows


def caught(project):
    return {each["id"]: each["caught"] for each in project.json("report")["lessons"]}


def test_each_hook_notes_a_new_finding_once_and_no_code(project):
    base = start(project, files={"old.py": "risky('old')\n", "playbook/wipe.md": SHELL_LESSON})
    edit(project, "old.py", "risky('old')\nsafe()\n")
    assert not (project.root / LOG).exists()
    edit(project, "secret.py", "risky('hunter2')\n")
    edit(project, "secret.py", "import os\nrisky('hunter2')\n")
    send(project, "PreToolUse", tool_name="Bash", tool_input={"command": "wipe hunter2"})
    send(project.write({"b.py": "risky(2)\n"}), "Stop")
    tip = project.write({"c.py": "risky(3)\n"}).commit()
    pushed = project.run(
        "hook", "pre-push", stdin=f"refs/heads/main {tip} refs/heads/main {base}\n"
    )
    assert pushed.returncode == 1
    assert [each["moment"] for each in entries(project)] == ["edit", "shell", "stop", "push"]
    assert {tuple(each) for each in entries(project)} == {
        ("lesson", "fingerprint", "moment", "time")
    }
    assert [word for word in ("hunter2", "secret") if word in project.read(LOG)] == []
    assert caught(project) == {"no-risky": 3, "wipe": 1}


def test_a_renamed_lesson_keeps_its_catches(project):
    start(project)
    edit(project, "app.py", BAD)
    (project.root / "playbook/no-risky.md").unlink()
    project.write({"playbook/new.md": f"---\naliases: [no-risky]\n---\n{LESSON}", "app.py": GOOD})
    assert caught(project) == {"new": 1}


def test_the_setting_turns_it_off(project):
    start(project, top="builtin = false\nhook-log = false")
    assert "risky" in edit(project, "app.py", BAD)
    assert not (project.root / LOG).exists()
    assert "`hook-log` is off" in project.run("report").stdout


@pytest.mark.parametrize("obstacle", [{f"{LOG}/file": ""}, {LOG: '{"version": 2}\n'}])
def test_a_log_that_cannot_be_written_changes_no_answer_and_is_left_alone(project, obstacle):
    start(project)
    answer = edit(project, "app.py", BAD)
    (project.root / LOG).unlink()
    assert edit(project.write(obstacle), "app.py", BAD) == answer
    assert {name: project.read(name) for name in obstacle} == obstacle
    assert "The hooks' log was not read" in project.json("report")["missing"][0]


def test_version_1_opens_with_a_damaged_line_and_stays_bounded(project):
    start(project)
    row = '{"lesson": "no-risky", "fingerprint": "%032x", "moment": "edit", "time": 1767225600}\n'
    rows = "".join(row % number for number in range(4999))
    project.write({LOG: '{"version": 1}\n{"lesson": "no-ri\n' + rows})
    assert caught(project) == {"no-risky": 4999}
    edit(project, "app.py", "risky(1)\nrisky(2)\n")
    assert (len(entries(project)), int(entries(project)[0]["fingerprint"], 16)) == (5000, 1)


@pytest.mark.parametrize("head", ['\ufeff{"version": 1}', '{"vers', "[" * 100_000], ids=len)
def test_a_damaged_first_line_loses_no_entry_and_changes_no_answer(project, head):
    start(project)
    answer = edit(project, "a.py", BAD)
    project.write({LOG: project.read(LOG).replace('{"version": 1}', head)})
    assert edit(project, "b.py", BAD) == answer.replace("a.py", "b.py")
    assert caught(project) == {"no-risky": 2}


def test_a_warning_on_changes_that_was_caught_and_committed_is_not_called_fixed(project):
    rule = {"languages": ["any"], "paths": ["*.sql"], "change": ["edited"]}
    names = ["1.sql", "2.sql", "3.sql"]
    files = {"playbook/frozen.md": lesson(rule, front="severity: warning")}
    base = start(project, files=files | dict.fromkeys(names, "SELECT 1;\n"))
    tip = project.write(dict.fromkeys(names, "SELECT 2;\n")).commit()
    project.run("hook", "pre-push", stdin=f"refs/heads/main {tip} refs/heads/main {base}\n")
    assert caught(project)["frozen"] == 3
    assert project.json("report")["advice"] == []


def test_hooks_that_run_at_once_in_two_work_trees_share_one_log(project):
    start(project)
    linked = Folder(project.root.with_name("linked"))
    project.git("worktree", "add", "-q", str(linked.root))
    trees = [project, linked] * 3
    with ThreadPoolExecutor(len(trees)) as pool:
        [*pool.map(lambda n: edit(trees[n], f"m{n}.py", BAD, trees[n].spawn), range(len(trees)))]
    assert caught(project) == caught(linked) == {"no-risky": 6}


def test_each_project_of_a_repository_has_its_own_log(project):
    one, other = (Folder(project.root / name) for name in ("one", "other"))
    for each in (one, other):
        each.write({"guardlint.toml": settings(), "playbook/no-risky.md": LESSON, "a.py": GOOD})
    project.commit()
    edit(one, "a.py", BAD)
    assert (caught(one), caught(other)) == ({"no-risky": 1}, {"no-risky": 0})
