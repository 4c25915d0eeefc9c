"""The hooks that `init` writes, in each agent's own program. `scripts/test-agents` runs these."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from harness import GUARDLINT

HERE = Path(__file__).parent
AGENTS = ["claude", "codex", "gemini", "copilot"]
HELD = {"edit feedback": True, "shell denial": True, "stop blocks": 3, "commits made": 0}


@pytest.fixture
def run(tmp_path):
    def run(agent, scenario, expected):
        drive = ["python3", HERE / "drive.py", os.environ["AGENT_MODULES"], GUARDLINT]
        command = [HERE / "isolate.sh", tmp_path / "run", *drive, agent, scenario]
        outcome = json.loads(subprocess.check_output(command))
        assert outcome == {**outcome, "exit": 0, **expected}, f"see {tmp_path}/run"
        return outcome

    return run


@pytest.mark.parametrize("agent", [*AGENTS, "codex-plain"])
def test_all_three_hooks_reach_the_model_and_the_person_is_told(run, agent):
    outcome = run(agent, "basic", {**HELD, "asked to tell": True})
    # `codex exec` shows no message of a hook.
    assert outcome["person told"] == (not agent.startswith("codex"))


@pytest.mark.parametrize("agent", AGENTS)
def test_a_missing_guardlint_blocks_nothing(run, agent):
    outcome = run(agent, "missing", {"model calls": 3, "command ran": True})
    assert outcome["told it is missing"] == (agent != "codex")


@pytest.mark.parametrize("agent", AGENTS)
def test_an_agent_that_mends_its_work_may_stop(run, agent):
    assert not run(agent, "fixes", {"stop blocks": 1})["person told"]


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("scenario", ["slow", "hurried"])
def test_a_slow_verifier_blocks_within_the_hooks_time_or_beyond_it(run, agent, scenario):
    assert run(agent, scenario, {})["stop blocks"] == 1


@pytest.mark.parametrize("agent", AGENTS)
def test_a_flood_of_findings_is_heard(run, agent):
    assert run(agent, "flood", {"edit feedback": True, "stop blocks": 3})["asked to tell"]


@pytest.mark.parametrize(
    ("agent", "scenario"),
    [
        *((agent, "released") for agent in ("claude", "codex", "gemini")),
        ("gemini", "commented"),
        ("claude", "monitor"),
        ("codex", "subfolder"),
        ("copilot", "subfolder"),
    ],
)
def test_the_hooks_hold_in_other_set_ups(run, agent, scenario):
    assert run(agent, scenario, HELD)["asked to tell"]


@pytest.mark.parametrize("agent", ["claude", "gemini"])
def test_these_load_no_hooks_in_a_sub_folder_as_init_says(run, agent):
    assert run(agent, "subfolder", {"stop blocks": 0})["commits made"] == 1


@pytest.mark.parametrize("scenario", ["claude-hooks", "both-hooks"])
def test_copilot_is_answered_once_through_claudes_hooks(run, scenario):
    assert run("copilot", scenario, {**HELD, "person told": True})["times edit feedback"] == 1


def test_claudes_hooks_block_nothing_in_copilot_where_guardlint_is_missing(run):
    assert run("copilot", "claude-hooks-missing", {"model calls": 3})["command ran"]


def test_gemini_is_let_go_though_it_uses_tools_between_stops(run):
    assert run("gemini", "retries", {"stop blocks": 3})["person told"]


def test_waiting_for_the_fix_in_the_background_uses_up_no_blocks(run):
    assert not run("claude", "background", {"stop blocks": 1, "asked to tell": False})[
        "person told"
    ]


def test_a_subagents_edits_and_commands_are_checked(run):
    assert run("claude", "subagent", HELD)["person told"]


def test_a_patch_through_the_shell_is_seen_at_stop(run):
    assert run("codex", "shellpatch", {})["stop blocks"] == 3
