"""`init`, and the lessons that its instructions point an agent to."""

import json
import os
import re
import subprocess
import tomllib

import pytest

from gated import BAD, INSTRUCTION, LESSON, InProcess, settings, start
from harness import GUARDLINT, lesson

FILES = {
    "claude": (".claude/settings.json", ["PostToolUse", "PreToolUse", "Stop"]),
    "codex": (".codex/hooks.json", ["PostToolUse", "PreToolUse", "Stop"]),
    "cursor": (".cursor/hooks.json", ["postToolUse", "beforeShellExecution", "stop"]),
    "gemini": (".gemini/settings.json", ["AfterTool", "BeforeTool", "AfterAgent"]),
    "copilot": (".github/hooks/guardlint.json", ["PostToolUse", "PreToolUse", "Stop"]),
}


@pytest.fixture
def project(project):
    return InProcess(project.root)


def snapshot(project):
    return {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file()}


@pytest.mark.parametrize("agent", FILES)
def test_an_agents_hooks_are_merged_in_once_and_run(project, agent):
    name, events = FILES[agent]
    theirs = {"hooks": [{"type": "command", "command": "say é"}]}
    old = {"model": "x", "hooks": {events[-1]: [theirs], "Other": []}}
    start(project, files={name: json.dumps(old), "AGENTS.md": "# Ours"})
    assert project.run("init", "--agent", agent).returncode == 0
    new, before = json.loads(project.read(name)), snapshot(project)
    assert project.json("init", "--agent", agent)["written"] == []
    assert snapshot(project) == before
    assert (new["model"], set(new["hooks"])) == ("x", {*events, "Other"})
    kept, added = new["hooks"][events[-1]]
    handler = added if agent in ("cursor", "copilot") else added["hooks"][0]
    assert (kept, handler["timeout"]) == (theirs, 3_600_000 if agent == "gemini" else 3600)
    assert project.read("AGENTS.md").startswith("# Ours\n\n<!-- guardlint:begin -->")
    done = subprocess.run(
        handler["command"],
        shell=True,
        cwd=project.write({"app.py": BAD}).root,
        input=json.dumps({"hook_event_name": events[-1]}),
        capture_output=True,
        text=True,
    )
    assert INSTRUCTION in done.stdout


def handlers(project, agent):
    name, events = FILES[agent]
    entries = (json.loads(project.read(name))["hooks"][event][-1] for event in events)
    return [entry.get("hooks", [entry])[0] for entry in entries]


@pytest.mark.parametrize("agent", FILES)
def test_a_missing_or_dying_guardlint_blocks_nothing_and_is_not_silent(project, agent):
    project.run("init", "--agent", agent, env={"PATH": os.path.dirname(GUARDLINT)})
    project.write({"dying/guardlint": "#!/bin/sh\nkill -9 $$\n"})
    (project.root / "dying/guardlint").chmod(0o755)
    for path in ("/none", str(project.root / "dying")):
        replies = [
            json.loads(subprocess.check_output(each["command"], shell=True, env={"PATH": path}))
            for each in handlers(project, agent)
        ]
        if agent == "cursor":
            assert "not checked" in replies[0].pop("additional_context")
            assert replies == [{}, {}, {}]
        else:
            assert all("not checked" in each.pop("systemMessage") for each in replies)
            assert {key for each in replies for key in each} <= {"type", "message"}


def test_cursor_is_told_of_an_edit_that_guardlint_could_not_read(project):
    project.run("init", "--agent", "cursor")
    command = handlers(project, "cursor")[0]["command"]
    reply = subprocess.check_output(command, shell=True, cwd=project.root, input=b"[]")
    assert "not checked" in json.loads(reply)["additional_context"]


CLAUDE, CURSOR = FILES["claude"][0], FILES["cursor"][0]
CI = "on: push\njobs:\n  a:\n    steps:\n      - run: |\n          guardlint check\n"
PUSH_SCRIPT = ".lefthook/pre-push/guardlint.sh"
CALL = "guardlint hook claude"


def test_each_way_to_blunt_an_installed_hook_is_a_weakening_and_no_other_edit(project):
    start(project, files={"lefthook.yml": "pre-commit:\n", ".github/workflows/a.yml": CI})
    flags = "--agent", "claude", "--agent", "cursor", "--git-hook"
    project.run("init", *flags, env={"PATH": f"{os.path.dirname(GUARDLINT)}:{os.environ['PATH']}"})
    project.commit()

    def weakens(name, old, new):
        text = project.read(name)
        assert old in text
        project.write({name: text.replace(old, new, 1)})
        found = project.json("check", "--base", "HEAD")["findings"]
        project.write({name: text})
        return [each["lesson"] for each in found] == ["guardrail-weakened"]

    excuse = " --exit-zero || echo '{}'"
    shell = '"beforeShellExecution": [\n      {'
    blunting = [
        *(
            (CLAUDE, CALL, new)
            for new in (
                *("guardlint hook claud", "guardlint hook gemini", "guardlint hook pre-push"),
                *("guardlintx hook claude", f"/none/{CALL}", f"PATH=/none {CALL}"),
                *(f"exit 0; {CALL}", f"echo | {CALL}", f"{CALL} </dev/null", f"{CALL} --bogus"),
                f"{CALL} >/dev/null",
            )
        ),
        (CLAUDE, "systemMessage", "decision"),
        (CLAUDE, '"type": "command"', '"type": "prompt"'),
        (CLAUDE, "Bash|Monitor", "Monitor"),
        (CURSOR, shell, f'{shell}"matcher": "never",'),
        (PUSH_SCRIPT, '"$@"', f'"$@"{excuse}'),
        ("lefthook.yml", "runner: sh", "runner: sh\n      skip: true"),
        (".github/workflows/a.yml", "guardlint check", f"guardlint check{excuse}"),
    ]
    harmless = [
        (CLAUDE, CALL, f"uv run {CALL}"),
        (CLAUDE, "Bash|Monitor", "Bash|Monitor|PowerShell"),
        (CLAUDE, "Bash|Monitor", "*"),
        (CLAUDE, "so this was not checked", "so ask Kim"),
    ]
    assert [each for each in blunting if not weakens(*each)] == []
    assert [each for each in harmless if weakens(*each)] == []


@pytest.mark.parametrize("agent", ["claude", "codex", "cursor", "gemini"])
def test_the_hooks_of_the_first_release_are_upgraded_and_that_is_no_weakening(project, agent):
    name = FILES[agent][0]
    start(project)
    project.run("init", "--agent", agent)
    today = project.read(name)
    released = re.sub(r" --exit-zero .*'", "", today).replace("Bash|Monitor", "Bash")
    project.write({name: released}).commit()
    assert project.json("init", "--agent", agent)["written"] == [name]
    assert project.read(name) == today
    assert project.json("check", "--base", "HEAD")["findings"] == []


def test_the_stop_hook_is_given_time_for_all_the_verifiers(project):
    start(project)
    project.run("init", "--agent", "gemini")
    project.write({"guardlint.toml": settings("a", {"command": "b", "timeout": 2000, "repeat": 3})})
    project.run("init", "--agent", "gemini")
    assert handlers(project, "gemini")[2]["timeout"] > (600 + 3 * 2000) * 1000


@pytest.mark.parametrize(
    "text",
    [
        "// only this\n",
        '{\n  // ours\n  "url": "http://a/*b*/" // too\n}\n',
        '{"hooks": { /* ours */ "AfterAgent": [ // none yet\r\n ]}}',
    ],
)
def test_geminis_settings_keep_their_comments(project, text):
    name = FILES["gemini"][0]
    start(project, files={name: text})
    assert "sub-folder" in project.run("init", "--agent", "gemini").stdout
    merged = project.read(name)
    letters = iter(merged)
    assert all(letter in letters for letter in "".join(text.split()))
    plain = json.loads(re.sub(r"(?m)(?:^| )//.*|/\* ours \*/", "", merged))
    assert sorted(plain["hooks"]) == sorted(FILES["gemini"][1])
    assert project.json("init", "--agent", "gemini")["written"] == []
    project.commit()
    project.write({name: merged.replace("3600000", "5000")})
    assert "timeout shortened" in project.run("check", "--base", "HEAD").stdout


def test_the_shared_settings_name_no_path_where_guardlint_is_on_the_path(project):
    path = f"{os.path.dirname(GUARDLINT)}:{os.environ['PATH']}"
    project.run("init", "--agent", "claude", env={"PATH": path})
    assert project.read(".claude/settings.json").count('"guardlint hook claude ') == 3
    assert project.read("CLAUDE.md") == "@AGENTS.md\n"


def test_files_keep_their_bom_line_ends_indent_and_links(project):
    block = "<!-- guardlint:begin -->\r\nold\r\n<!-- guardlint:end -->"
    files = {
        ".claude/settings.json": '\ufeff{\r\n\t"a": "é"\r\n}',
        "AGENTS.md": f"a\r\n{block}\r\nz",
    }
    (project.write(files).root / "CLAUDE.md").symlink_to("AGENTS.md")
    project.run("init", "--agent", "claude")
    assert project.read(".claude/settings.json").startswith('\ufeff{\r\n\t"a": "é",\r\n\t"hooks"')
    text = project.read("CLAUDE.md")
    assert (text[:3], text[-3:], text.count("\n")) == ("a\r\n", "\r\nz", text.count("\r\n"))
    assert ("lessons --for" in text, "old" in text, "@AGENTS" in text) == (True, False, False)


@pytest.mark.parametrize(
    "files",
    [
        {".claude/settings.json": '{\n// mine\n"a": 1}'},
        {".gemini/settings.json": '{"hooks": {"AfterAgent": {}}}'},
        {".gemini/settings.json": '{"hooks": {"Other": [1], "Other": [2]}}'},
        {"AGENTS.md": "<!-- guardlint:begin -->\nmine"},
    ],
)
def test_a_file_that_cannot_be_merged_stops_everything(project, files):
    before = snapshot(project.write(files))
    done = project.run("init", "--agent", "claude", "--agent", "gemini")
    assert (done.returncode, done.stderr.startswith(*files)) == (2, True)
    assert snapshot(project) == before


@pytest.mark.parametrize(
    ("files", "commands"),
    [
        (
            {
                "package.json": '{"scripts": {"test": "jest", "lint": "x --fix", "typecheck": "tsc"}}',
                "pnpm-lock.yaml": "",
            },
            ["pnpm run typecheck", "pnpm test"],
        ),
        ({"package.json": '{"scripts": {"test": "echo no test specified && exit 1"}}'}, []),
        ({"Makefile": "lint := 1\ntest: all\n\tgo test\n", "go.mod": ""}, ["make test"]),
        ({"pyproject.toml": "[tool.pytest.ini_options]\n", "uv.lock": ""}, ["uv run pytest"]),
        (
            {"justfile": "test *args:\n  a\n@lint dir=\"a:b\" $V='1':\n  b\ncheck what:\n  c\n"},
            ["just lint", "just test"],
        ),
        ({"go.mod": ""}, ["go test ./..."]),
    ],
)
def test_verifiers_are_proposed_from_the_projects_own_scripts(project, files, commands):
    assert project.write(files).run("init").returncode == 0
    gate = tomllib.loads(project.read("guardlint.toml")).get("gate", {"verify": []})
    assert [each["command"] for each in gate["verify"]] == commands


def test_existing_settings_get_a_proposal_and_no_edit(project):
    project.write({"pyproject.toml": "[tool.guardlint]\n", "go.mod": ""})
    assert "[[tool.guardlint.gate.verify]]" in project.run("init").stdout
    assert project.read("pyproject.toml") == "[tool.guardlint]\n"


def test_ci_gets_its_source(project):
    source = "git+https://example.com/guardlint.git"
    assert project.run("init", "--from", source).returncode == 2
    assert ".gitlab-ci.yml" in project.json("init", "--ci", "gitlab", "--from", source)["written"]
    assert source in project.read(".gitlab-ci.yml")


def test_the_lessons_for_a_path_are_those_in_force_there_and_the_advice(project):
    top = 'builtin = false\nexclude = ["vendor/"]\n[lessons.api-style]\npaths = ["api/"]'
    files = {
        "playbook/no-risky.md": LESSON,
        "playbook/in-tests.md": lesson({"languages": ["python"], "match": "a", "files": "tests"}),
        "playbook/off.md": lesson({"languages": ["python"], "match": "a"}, front="enabled: false"),
        "playbook/be-brief.md": "# Long names tire\n\nThe story.\n\n## Fix\nShorten them.\n",
        "playbook/api-style.md": "# Plural routes\n\n## Fix\nAdd an s.\n",
    }
    project.write({"guardlint.toml": settings(top=top), "api/a.go": "", **files})

    def ids(path):
        return [each["id"] for each in project.json("lessons", "--for", path)["lessons"]]

    assert ids("tests/test_new.py") == ["be-brief", "in-tests", "no-risky"]
    assert ids("api") == ["api-style", "be-brief"]
    assert ids("vendor/a.py") == []
    assert "Name the file" in project.run("lessons", "--for", "new/").stderr
    assert project.run("lessons", "--for", "a.py", "--format", "agent").stdout.startswith(
        f"error no-risky: `risky` loses data\nfix: {INSTRUCTION}\n\n"
        "advice be-brief: Long names tire\nwhy: The story.\nfix: Shorten them.\n"
    )
