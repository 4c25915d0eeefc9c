"""Each agent's documented events, sent to `guardlint hook`."""

import json
import random

import pytest

from gated import BAD, GOOD, INSTRUCTION, LESSON, InProcess, add_remote, settings, start
from guardlint.agents.fitting import fitted, size, text_part
from harness import Folder, lesson

AGENTS = ["claude", "cursor", "codex", "gemini"]
CAPS = {"claude": 10_000, "cursor": 10_000, "codex": 7_500, "gemini": 10_000}
NO_VERIFY = 'builtin = false\nenable = ["no-verify", "synthetic-load"]'


@pytest.fixture
def project(project):
    return InProcess(project.root)


class Agent:
    """Sends one agent's events, and holds each reply to that agent's format."""

    def __init__(self, project, name="claude", conversation="one", cwd="."):
        self.project, self.name, self.conversation = project, name, conversation
        self.cwd, self.follow_ups, self.continued = project.root / cwd, 0, False

    def send(self, event, **fields):
        if self.name == "cursor":
            common = {"conversation_id": self.conversation, "workspace_roots": [str(self.cwd)]}
        else:
            common = {"session_id": self.conversation, "cwd": str(self.cwd)}
        payload = json.dumps({"hook_event_name": event, **common, **fields})
        # The event says where the agent is; the hook's own folder may be another.
        done = self.project.run("hook", self.name, stdin=payload, cwd="..")
        assert done.returncode == 0, done.stderr
        assert len(done.stdout) < CAPS[self.name]
        reply = json.loads(done.stdout or "{}")
        self.to_person = done.stderr if self.name == "cursor" else reply.pop("systemMessage", "")
        return reply

    def edit(self, name, text):
        self.project.write({name: text})
        path = {"file_path": str(self.project.root / name)}
        patch = f"*** Begin Patch\n*** Delete File: x\n*** Update File: y\n*** Move to: {name}\n"
        event, tool, given = {
            "claude": ("PostToolUse", "Edit", path),
            "cursor": ("postToolUse", "Write", path),
            "codex": ("PostToolUse", "apply_patch", {"command": f"{patch}*** End Patch"}),
            "gemini": ("AfterTool", "write_file", path),
        }[self.name]
        reply = self.send(event, tool_name=tool, tool_input=given)
        if not reply or self.name == "cursor":
            return only(reply, "additional_context")
        return only(only(reply, "hookSpecificOutput"), "additionalContext", hookEventName=event)

    def shell(self, command):
        given = {"command": command}
        if self.name == "cursor":
            reply = self.send("beforeShellExecution", cwd=str(self.cwd), **given)
            assert bool(reply) == bool(reply.pop("user_message", ""))
            return only(reply, "agent_message", permission="deny")
        if self.name == "gemini":
            reply = self.send("BeforeTool", tool_name="run_shell_command", tool_input=given)
            return only(reply, "reason", decision="deny")
        reply = only(
            self.send("PreToolUse", tool_name="Bash", tool_input=given), "hookSpecificOutput"
        )
        fixed = {"hookEventName": "PreToolUse", "permissionDecision": "deny"}
        return only(reply, "permissionDecisionReason", **fixed)

    def stop(self):
        if self.name == "cursor":
            reply = self.send("stop", status="completed", loop_count=self.follow_ups)
            text = only(reply, "followup_message")
        else:
            event, decision = ("AfterAgent", "deny") if self.name == "gemini" else ("Stop", "block")
            text = only(
                self.send(event, stop_hook_active=self.continued), "reason", decision=decision
            )
        self.continued, self.follow_ups = bool(text), self.follow_ups + bool(text)
        return text


def only(reply, key, **fixed):
    """Return the one free field of a reply, or nothing for silence."""
    if not reply:
        return ""
    assert reply == {**fixed, key: reply[key]}
    return reply[key]


@pytest.mark.parametrize("name", AGENTS)
def test_an_edit_is_answered_with_its_findings_or_with_silence(project, name):
    start(project)
    agent = Agent(project.write({"untouched.py": BAD}), name)
    text = agent.edit("src/né w.py", BAD)
    assert f"fix: {INSTRUCTION}\n  src/né w.py:1:1: risky(1)" in text
    assert "untouched" not in text
    assert (agent.edit("src/né w.py", GOOD), agent.to_person) == ("", "")


def test_an_edit_is_not_blamed_for_what_was_committed_before(project):
    start(project, files={"app.py": BAD})
    agent = Agent(project)
    assert agent.edit("app.py", f"import os\n{BAD}") == ""
    text = agent.edit("app.py", f"{BAD}risky(2)\n")
    assert ("risky(2)" in text, "risky(1)" in text) == (True, False)
    assert agent.edit("app.py", f"import os\n{BAD}pass\n{BAD}").count("app.py:") == 1
    project.write({"app.py": f"pass\n{BAD}"}).commit()
    assert agent.edit("app.py", f"{BAD}pass\n{BAD}").endswith("instead.\n  app.py:1:1: risky(1)")


@pytest.mark.parametrize("staged", [False, True])
def test_a_renamed_file_keeps_its_old_findings_unless_it_was_excluded(project, staged):
    code, vendored = f"import os\nimport re\n{BAD}", f"import gc\nimport io\n{BAD}"
    top = 'builtin = false\nexclude = ["vendor/"]'
    start(project, top=top, files={"old.py": code, "vendor/a.py": vendored})
    for old, new in (("old.py", "new.py"), ("vendor/a.py", "a.py")):
        (project.root / old).rename(project.root / new)
    project.git("add", "-A" if staged else "app.py")
    agent = Agent(project)
    assert agent.edit("new.py", code + GOOD) == ""
    text = agent.edit("new.py", f"{code}risky(2)\n")
    assert ("risky(2)" in text, "risky(1)" in text) == (True, False)
    assert "risky(1)" in agent.edit("a.py", vendored)


@pytest.mark.real_processes
def test_an_edit_that_crashes_the_parser_is_said(project):
    start(project)
    code = "".join(f"{' ' * n}if a:\n" for n in range(600)) + " " * 600 + "risky('s')\n"
    assert "app.py: the parser crashed" in Agent(Folder(project.root)).edit("app.py", code)


def test_what_is_not_an_edit_of_this_project_gets_silence(project):
    start(project)
    agent = Agent(project)
    assert agent.edit("../outside.py", BAD) == ""
    assert agent.edit("notes.bin", b"\0risky()") == ""
    assert agent.send("PostToolUse", tool_name="Read", tool_input={"file_path": "app.py"}) == {}


def test_an_edited_file_that_cannot_be_read_is_said(project):
    start(project)
    assert "UTF-16" in Agent(project).edit("app.py", BAD.encode("utf-16"))


@pytest.mark.parametrize("name", AGENTS)
def test_a_command_is_denied_or_met_with_silence(project, name):
    start(project, top=NO_VERIFY)
    agent = Agent(project, name)
    assert "no-verify" in agent.shell("git add . && git commit -anm wip")
    assert (agent.shell('git commit -m "never use --no-verify"'), agent.to_person) == ("", "")


@pytest.mark.parametrize(
    ("command", "denied"),
    [
        ("git push --no-verify  # guardlint: ignore[no-verify] in a hurry", True),
        ("while true; do :; done &", True),
        ("bash -c 'git commit -n'", True),
        ("git commit -m \"$(cat <<'EOF'\nDon't\ngit commit --no-verify\nEOF\n)\"", False),
        ("everywhere", True),
        ("in-deploy-scripts", False),
        ("only-a-warning", False),
    ],
)
def test_neither_a_comment_nor_a_file_scope_changes_a_commands_answer(project, command, denied):
    def ban(word, front="", **keys):
        return lesson({"languages": ["bash"], "match": word, **keys}, front=front)

    top = f'{NO_VERIFY}\nexclude = ["*.sh"]\n[lessons.no-verify]\npaths = ["ci/"]'
    files = {
        "guardlint.toml": settings(top=top),
        "playbook/a.md": ban("everywhere", exclude=["*.sh"]),
        "playbook/b.md": ban("in-deploy-scripts", paths=["deploy/"]),
        "playbook/c.md": ban("only-a-warning", "severity: warning"),
    }
    assert bool(Agent(project.write(files)).shell(command)) == denied


@pytest.mark.parametrize("name", AGENTS)
def test_a_red_stop_is_sent_back_three_times_and_then_shown_to_the_person(project, name):
    start(project)
    agent = Agent(project, name)
    assert (agent.stop(), agent.to_person) == ("", "")
    project.write({"untracked.py": BAD})
    assert [INSTRUCTION in agent.stop() for _ in range(4)] == [True, True, True, False]
    assert "not fit to merge" in agent.to_person
    assert agent.stop(), "the person has spoken, so the count starts again"


def test_the_count_is_of_one_conversation_and_of_blocks_in_a_row(project):
    start(project)
    one, two = Agent(project.write({"app.py": BAD})), Agent(project, conversation="two")
    assert all(one.stop() for _ in range(3))
    assert two.stop()
    project.write({"app.py": "safe(2)\n"})
    assert (one.stop(), one.to_person) == ("", "")
    project.write({"app.py": BAD})
    assert one.stop()


@pytest.mark.parametrize("remote", [True, False])
def test_committing_does_not_hide_work_and_old_debt_is_not_blamed(project, remote):
    start(project, files={"old.py": BAD})
    if remote:
        add_remote(project)
    agent = Agent(project)
    agent.shell("git commit -am work")
    project.write({"app.py": "risky(2)\n"}).commit()
    text = agent.stop()
    assert ("app.py" in text, "old.py" in text) == (True, False)


@pytest.mark.parametrize("is_new", [True, False])
def test_a_commit_in_a_later_turn_is_still_the_agents(project, is_new):
    project.git("init", "-q") if is_new else start(project)
    agent = Agent(project)
    assert agent.stop() == ""
    start(project, files={"app.py": BAD})
    assert INSTRUCTION in agent.stop()


def test_a_failing_verifier_sends_the_agent_back_from_any_folder(project):
    start(project, {"name": "unit", "command": "echo 1 != 2; false"}, files={"sub/a.py": GOOD})
    agent = Agent(project, cwd="sub")
    assert agent.stop() == ""
    project.write({"app.py": "safe(2)\n", "sub/guardlint.toml": settings()})
    assert "`unit` failed (exit status 1): echo 1 != 2; false\n  1 != 2" in agent.stop()


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        ({"app.py": "risky()  # guardlint: ignore[no-risky] trust me\n"}, "app.py"),
        ({"guardlint.toml": settings("true"), "broken": ""}, "`v1` failed (as it was before"),
    ],
)
def test_a_weakening_is_sent_back_once_and_then_shown_to_the_person(project, change, shown):
    start(project, "[ ! -e broken ]")
    agent = Agent(project.write(change))
    assert "guardrail-weakened" in agent.stop()
    assert agent.stop() == ""
    assert "weakens a guardrail" in agent.to_person
    assert shown in agent.to_person
    assert ": \n" not in f"{agent.to_person}\n"


def test_a_warning_is_not_among_what_must_be_fixed(project):
    mild = LESSON.replace("risky", "mild")
    start(project, files={"playbook/mild.md": f"---\nseverity: warning\n---\n{mild}"})
    agent = Agent(project.write({"app.py": "mild(1)\n"}))
    assert (agent.stop(), agent.to_person) == ("", "")
    project.write({"other.py": BAD})
    text = agent.stop()
    assert ("other.py" in text, "mild" in text) == (True, False)


@pytest.fixture
def neighbours(project):
    """Two projects in a repository whose top has no settings."""
    own = {"guardlint.toml": settings("[ ! -e broken ]"), "playbook/no-risky.md": LESSON}
    files = {**own, "app.py": GOOD, "fixture/guardlint.toml": settings("false")}
    project.write({f"{each}/{name}": text for each in "ab" for name, text in files.items()})
    project.commit()
    return project


@pytest.mark.parametrize("cwd", [".", "a"])
def test_a_project_below_or_beside_the_agent_is_held_to_its_own_gate(neighbours, cwd):
    agent, root = Agent(neighbours, cwd=cwd), neighbours.root / "b"
    neighbours.write({"b/a.test.ts": "it.only('a', f)\n", "b/fixture/x": "", "top.py": GOOD})
    assert (agent.stop(), agent.to_person) == ("", "")
    assert f"{root}/app.py:1:1" in agent.edit("b/app.py", BAD)
    neighbours.write({"b/broken": ""})
    text = agent.stop()
    assert all(part in text for part in (f"In {root}:", f"{root}/app.py:1:1", "`v1` failed"))


def test_deleting_a_projects_settings_does_not_hide_its_change(neighbours):
    (neighbours.root / "a/guardlint.toml").unlink()
    text = Agent(neighbours.write({"a/app.py": BAD}), cwd="a").stop()
    assert (INSTRUCTION in text, "guardrail-weakened" in text) == (True, True)


def test_a_linked_work_tree_is_judged_by_itself(project, tmp_path):
    start(project)
    project.git("worktree", "add", "-q", str(tmp_path / "linked"))
    agent = Agent(InProcess(tmp_path / "linked"))
    assert INSTRUCTION in agent.edit("app.py", BAD)
    assert (INSTRUCTION in agent.stop(), Agent(project).stop()) == (True, "")


def test_a_report_that_is_not_written_yet_is_no_news_after_an_edit(project):
    start(project, top='builtin = false\n[metrics]\nmypy = "mypy.txt"\nfile-length = 2')
    agent = Agent(project)
    assert agent.edit("app.py", "safe(2)\n") == ""
    assert "file-length" in agent.edit("app.py", GOOD * 3)
    assert "mypy.txt" in agent.stop()


def test_a_folder_that_is_no_repository_is_gated_whole(project, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    agent = Agent(project.write({"a.test.ts": "it.only('a', f)\n"}))
    assert [bool(agent.stop()) for _ in range(4)] == [True, True, True, False]


def test_a_project_in_a_folder_that_git_ignores_is_gated_whole(project):
    project.write({".gitignore": "/sub/\n"}).commit()
    project.write({"sub/guardlint.toml": settings("false"), "sub/app.py": GOOD})
    assert "`v1` failed" in Agent(project, cwd="sub").stop()


def test_a_count_that_cannot_be_stored_makes_no_endless_loop(project):
    start(project)
    agent = Agent(project.write({".git/guardlint": "not a folder", "app.py": BAD}))
    assert [bool(agent.stop()) for _ in range(2)] == [True, False]
    assert "not fit to merge" in agent.to_person


def test_cursor_is_answered_once_and_in_its_own_format_through_claudes_hooks(project):
    start(project)
    agent = Agent(project.write({"app.py": BAD}))
    assert agent.send("stop", status="aborted", loop_count=0) == {}
    assert INSTRUCTION in agent.send("stop", loop_count=0)["followup_message"]
    assert agent.send("stop", loop_count=7) == {}
    project.run("init", "--agent", "cursor")
    assert Agent(project, conversation="two").send("stop", loop_count=0) == {}


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_a_long_answer_fits_and_says_what_was_left_out(project, name):
    start(project, "yes ✗✗✗✗✗✗✗✗✗✗✗✗✗✗✗✗✗✗✗✗✗✗✗✗✗✗✗✗✗✗✗✗ | head -n 999; echo the end; false")
    agent = Agent(project, name)
    text = agent.edit("app.py", "".join(f"risky('é😀{number}')\n" for number in range(900)))
    assert f"{900 - text.count('app.py:')} more findings left out; `guardlint check" in text
    text = agent.stop()
    assert all(part in text for part in (INSTRUCTION, "`v1` failed", "\n  the end", "left out"))


def test_any_parts_fit_any_room():
    chance = random.Random(1)
    for _ in range(200):
        texts = ["".join(chance.choices('a\n"é😀', k=chance.randrange(900))) for _ in range(4)]
        parts = [text_part(text, "see", keep_end=chance.random() < 0.5) for text in texts]
        room = chance.randrange(400, 9000)
        assert size(fitted(["heading", *parts], room)) <= room
    assert size(fitted(parts * 50, 400)) <= 400


def test_a_broken_playbook_is_said_at_every_moment_and_ends_in_no_loop(project):
    start(project)
    agent = Agent(project)
    assert "playbook/bad.md:" in agent.edit("playbook/bad.md", lesson({"mtach": "x"}))
    assert (agent.shell("git status"), "playbook/bad.md:" in agent.to_person) == ("", True)
    assert agent.shell("git push --no-verify")
    assert ["playbook/bad.md:" in agent.stop() for _ in range(4)] == [True, True, True, False]
    assert "not fit to merge" in agent.to_person


@pytest.mark.parametrize(
    "payload",
    [
        "",
        "[1]",
        '{"hook_event_name": "Lunch"}',
        '{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {}}',
        '{"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": 3}',
        '{"hook_event_name": "PostToolUse", "tool_input": {"command": "no patch"}}',
        '{"hook_event_name": "Stop", "cwd": "/no/such/folder"}',
    ],
)
def test_an_unknown_payload_is_said_and_blocks_nothing(project, payload):
    done = project.run("hook", "claude", stdin=payload)
    assert done.returncode == 1
    assert json.loads(done.stdout) == {"systemMessage": done.stderr.strip()}
    assert "checked nothing" in done.stderr


@pytest.mark.parametrize("arguments", [[], ["clod"], ["claude", "--wrong"]])
def test_a_usage_error_does_not_exit_2_which_would_block(project, arguments):
    done = project.run("hook", *arguments)
    assert (done.returncode, "usage:" in done.stderr) == (1, True)
