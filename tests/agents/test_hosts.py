"""What particular agents do: Copilot's shapes, Claude's background work, and a hook's timeout."""

import json

import pytest

from gated import BAD, INSTRUCTION, InProcess, start

AT = {"timestamp": "2026-01-01T00:00:00Z"}
PATCH = "*** Begin Patch\n*** Update File: app.py\n*** End Patch"
SKIP_HOOKS = {"command": "git push --no-verify"}


@pytest.fixture
def project(project):
    return InProcess(project.root)


def send(project, agent, **fields):
    payload = json.dumps({"cwd": str(project.root), **fields})
    done = project.run("hook", agent, stdin=payload)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout or "{}")


@pytest.mark.parametrize("agent", ["copilot", "claude"])
@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Write", {"path": "app.py"}),
        ("Edit", PATCH),
        ("create_file", {"filePath": "app.py"}),
        ("multi_replace_string_in_file", {"replacements": [{"filePath": "app.py"}]}),
        ("editFiles", {"files": ["app.py"]}),
        ("apply_patch", {"input": PATCH}),
    ],
)
def test_copilots_edits_are_answered_where_its_cli_and_vs_code_look(project, agent, tool, given):
    start(project)
    project.write({"app.py": BAD})
    reply = send(
        project, agent, hookEventName="PostToolUse", tool_name=tool, tool_input=given, **AT
    )
    assert INSTRUCTION in reply["additionalContext"]
    assert reply["hookSpecificOutput"]["additionalContext"] == reply["additionalContext"]


@pytest.mark.parametrize("agent", ["copilot", "claude"])
def test_copilot_is_denied_and_sent_back_in_both_shapes(project, agent):
    start(project, top='builtin = false\nenable = ["no-verify"]')
    project.write({"app.py": BAD})
    for fields in (
        {"hook_event_name": "PreToolUse", "tool_name": "run_in_terminal", "tool_input": SKIP_HOOKS},
        {"toolName": "bash", "toolArgs": json.dumps(SKIP_HOOKS)},
    ):
        reply = send(project, agent, **fields, **AT)
        assert (
            reply["permissionDecision"]
            == reply["hookSpecificOutput"]["permissionDecision"]
            == "deny"
        )
    reply = send(project, agent, hook_event_name="Stop", **AT)
    assert reply["decision"] == reply["hookSpecificOutput"]["decision"] == "block"


@pytest.mark.parametrize("agent", ["copilot", "claude"])
def test_a_failure_denies_nothing_in_copilot(project, agent):
    reply = send(
        project, agent, hook_event_name="PreToolUse", tool_name="Bash", tool_input={}, **AT
    )
    assert ("checked nothing" in reply["systemMessage"], "permissionDecision" in reply) == (
        True,
        False,
    )


def test_copilot_with_hooks_of_its_own_gets_no_answer_from_claudes(project):
    start(project)
    project.run("init", "--agent", "copilot")
    assert send(project.write({"app.py": BAD}), "claude", hook_event_name="Stop", **AT) == {}


def test_waiting_for_background_work_uses_up_no_block(project):
    start(project)
    project.write({"app.py": BAD})

    def stop(continued, *tasks):
        fields = {"stop_hook_active": continued, "background_tasks": list(tasks)}
        return send(project, "claude", hook_event_name="Stop", **fields)

    assert "stop again to wait" in stop(False, {"id": "a"})["reason"]
    assert [set(stop(True, {"id": "a"})) for _ in range(3)] == [{"systemMessage"}] * 3
    assert ["decision" in stop(count > 0) for count in range(4)] == [True, True, True, False]


def test_a_verifier_is_ended_before_the_hook_would_be_and_counts_as_red(project):
    hooks = {"AfterAgent": [{"hooks": [{"command": "guardlint hook gemini", "timeout": 1000}]}]}
    start(project, "sleep 600", files={".gemini/settings.json": json.dumps({"hooks": hooks})})
    reply = send(project.write({"b.py": ""}), "gemini", hook_event_name="AfterAgent")
    assert "time ran out" in reply["reason"]
