"""Work that is pushed during a conversation is still the agent's, at its stop and in a plain `gate`."""

import json

import pytest

from gated import BAD, GOOD, InProcess, add_remote, settings, start

TEST = "def test_a():\n    assert safe(1) == 2\n"


@pytest.fixture
def project(project):
    project = InProcess(project.root)
    start(project, files={"test_a.py": TEST})
    add_remote(project)
    return project


def send(project, event):
    command = {"tool_name": "Bash", "tool_input": {"command": "ls"}}
    payload = {"hook_event_name": event, "session_id": "s", "cwd": str(project.root), **command}
    return project.run("hook", "claude", stdin=json.dumps(payload)).stdout


def push(project, files, branch="main"):
    project.write(files).commit()
    project.git("push", "-q", "origin", f"HEAD:{branch}")


@pytest.mark.parametrize("branch", ["main", "topic"])
def test_a_weakening_is_sent_back_though_it_was_pushed(project, branch):
    send(project, "PreToolUse")
    push(
        project, {"guardlint.toml": settings(top='builtin = false\ndisable = ["no-risky"]')}, branch
    )
    push(project, {"b.py": BAD}, branch)
    assert "was disabled" in json.loads(send(project, "Stop"))["reason"]


def test_a_plain_gate_judges_what_the_stop_will(project):
    send(project, "PreToolUse")
    push(project, {"test_a.py": TEST.replace("assert ", "")})
    done = project.run("gate")
    assert (done.returncode, "test-switched-off" in done.stdout) == (1, True)
    assert "test-switched-off" in json.loads(send(project, "Stop"))["reason"]
    push(project, {"test_a.py": TEST})
    assert (project.run("gate").returncode, send(project, "Stop")) == (0, "")


def test_what_was_pushed_before_or_by_others_is_not_the_agents(project):
    push(project, {"old.py": BAD})
    send(project, "PreToolUse")
    colleague = InProcess(project.root.with_name("colleague"))
    project.git("clone", "-q", "-b", "main", "../remote.git", str(colleague.root))
    push(colleague, {"theirs.py": BAD})
    project.git("pull", "-q", "--ff-only")
    push(project, {"mine.py": GOOD})
    assert send(project, "Stop") == ""
    send(project, "PreToolUse")
    push(project, {"mine.py": BAD})
    reason = json.loads(send(project, "Stop"))["reason"]
    assert ("mine.py" in reason, "theirs.py" in reason, "old.py" in reason) == (True, False, False)


def test_a_script_that_can_no_longer_fail_is_said_by_the_gate_and_at_stop(project):
    push(project, {"guardlint.toml": settings("sh t.sh"), "t.sh": "grep -q safe app.py\n"})
    project.write({"app.py": "other()\n", "t.sh": "grep -q safe app.py || true\n"})
    assert project.run("gate", "--base", "main").returncode == 1
    assert "note guardrail-weakened" in project.run("gate").stdout
    assert "`|| true`" in json.loads(send(project, "Stop"))["reason"]
