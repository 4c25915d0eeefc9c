"""`check`, and the small commands, as a user runs them."""

import json
import os
import pty
import subprocess

import pytest

from harness import GUARDLINT, lesson

BAD = "const revoked = result.rowCount > 0\n"


def paths(report):
    return [finding.path for finding in report.findings]


def test_with_no_settings_a_finding_says_where_what_and_how(project):
    done = project.write({"app/[id]/page.tsx": BAD}).run("check")
    assert done.returncode == 1
    assert done.stdout.startswith(
        "app/[id]/page.tsx:1:17 error postgres-js-rowcount\n"
        "  postgres.js reports changed rows as `.count`\n"
        "  1 │ const revoked = result.rowCount > 0\n"
        "    │                 ^^^^^^^^^^^^^^^\n"
        "  fix: Read `.count`"
    )


def test_json_has_the_documented_fields(project):
    report = project.write({"a.ts": BAD, "b.py": "", "c.txt": ""}).json("check")
    [finding] = report.pop("findings")
    assert report == {"version": 1, "files_checked": 2, "problems": []}
    place = {"line": 1, "column": 17, "end_line": 1, "end_column": 32}
    assert (
        finding.items() >= {"lesson": "postgres-js-rowcount", "severity": "error", **place}.items()
    )
    assert finding["edits"] == [{**place, "column": 24, "text": "count"}]


def test_a_fingerprint_survives_moved_lines_and_tells_copies_apart(project):
    before = [f.fingerprint for f in project.write({"a.ts": BAD * 2}).check().findings]
    after = [f.fingerprint for f in project.write({"a.ts": "\n// x\n" + BAD * 2}).check().findings]
    assert (after, len(set(after))) == (before, 2)


def test_the_agent_format_gives_each_instruction_once(project):
    output = project.write({"a.ts": BAD, "b.ts": BAD}).run("check", "--format", "agent").stdout
    assert output.count("Read `.count`") == 1
    assert f"a.ts:1:17: {BAD}" in output and f"b.ts:1:17: {BAD}" in output


@pytest.mark.parametrize("form", ["text", "agent"])
def test_terminal_escapes_in_names_and_code_stay_text(project, form):
    output = (
        project.write({"a\x1b[2J\nb.ts": "r.rowCount // \x1b]0;x\x07"})
        .run("check", "--format", form)
        .stdout
    )
    assert "\x1b" not in output and "a\\x1b[2J\\nb.ts:1:1" in output


@pytest.mark.parametrize("form", ["text", "agent"])
def test_a_name_or_code_gives_no_command_to_a_ci_runner(project, form):
    project.write({"::error::a.ts": "r.rowCount // ##[error]x"})
    output = project.run("check", "--format", form).stdout
    assert "\\x3a:error::a.ts:1:1" in output and "##[" not in output


def test_a_terminal_gets_colour(project):
    project.write({"a.ts": BAD})
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}
    subprocess.run([GUARDLINT, "check"], cwd=project.root, stdout=theirs, env=environment)
    assert b"\x1b[1;31merror" in os.read(ours, 10_000)


def test_a_warning_fails_only_when_asked(project):
    project.write(
        {"a.ts": BAD, "guardlint.toml": '[lessons.postgres-js-rowcount]\nseverity = "warning"'}
    )
    assert [project.run("check", *flag).returncode for flag in ([], ["--fail-on", "warning"])] == [
        0,
        1,
    ]


def test_stdin_stands_in_for_a_file_and_output_goes_to_one(project):
    project.write({"a.ts": ""})
    done = project.run(
        "check", "--stdin-filename", "a.ts", "--format=json", "--output", "o/r.json", stdin=BAD
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert json.loads(project.read("o/r.json"))["findings"][0]["path"] == "a.ts"


def test_git_decides_which_files_count(project):
    project.write(dict.fromkeys(["forced/a.ts", "deleted.ts", ".github/a.ts"], BAD)).commit()
    project.write({".gitignore": "forced/\nignored/\n", "ignored/a.ts": BAD, "new.ts": BAD})
    (project.root / "deleted.ts").unlink()
    (project.root / "loop.ts").symlink_to("loop.ts")
    (project.root / "link.ts").symlink_to("new.ts")
    assert paths(project.check()) == [".github/a.ts", "forced/a.ts", "new.ts"]
    assert paths(project.check("ignored/a.ts", "link.ts")) == ["ignored/a.ts", "link.ts"]


def test_outside_git_a_walk_leaves_out_what_is_ignored_or_installed(project):
    names = ["a/b.ts", "a/gen/c.ts", "node_modules/d.ts", "env/e.ts", ".hidden/f.ts"]
    project.write({**dict.fromkeys(names, BAD), "a/.gitignore": "gen/", "env/pyvenv.cfg": ""})
    assert paths(project.check()) == [".hidden/f.ts", "a/b.ts"]


def test_a_path_outside_this_project_is_checked_in_its_own(project):
    project.write({"one/guardlint.toml": "", "two/guardlint.toml": "", "two/a.ts": BAD})
    assert project.json("check", "../two", cwd="one")["findings"][0]["path"] == "a.ts"


@pytest.mark.parametrize(
    ("files", "silent"),
    [
        ({"package.json": '{"dependencies": {"pg": "8"}}'}, True),
        ({"package.json": '\ufeff{"devDependencies": {"postgres": "3"}}'}, False),
        ({"p/package.json": "{}", "package.json": '{"dependencies": {"postgres": "3"}}'}, False),
        (
            {
                "p/package.json": "{}",
                "package.json": '{"workspaces": [], "dependencies": {"postgres": "3"}}',
            },
            False,
        ),
    ],
)
def test_a_dependency_is_looked_up_in_the_manifests_above_a_file(project, files, silent):
    assert paths(project.write({**files, "p/a.ts": BAD}).check()) == ([] if silent else ["p/a.ts"])


@pytest.mark.parametrize(
    ("name", "settings", "flagged"),
    [
        ("guardlint.toml", '\ufeffexclude = ["gen/"]\r\n', ["a.ts"]),
        ("pyproject.toml", '[tool.guardlint]\nexclude = ["./a.ts"]', ["gen/b.ts"]),
        ("guardlint.toml", "builtin = false", []),
        (
            "guardlint.toml",
            'builtin = false\nenable = ["postgres-js-rowcount"]',
            ["a.ts", "gen/b.ts"],
        ),
        ("guardlint.toml", 'disable = ["postgres-js-rowcount"]', []),
        ("guardlint.toml", '[lessons.postgres-js-rowcount]\npaths = ["gen"]', ["gen/b.ts"]),
        ("guardlint.toml", 'required-version = ">=0.1"', ["a.ts", "gen/b.ts"]),
    ],
)
def test_settings_choose_lessons_and_files(project, name, settings, flagged):
    assert paths(project.write({name: settings, "a.ts": BAD, "gen/b.ts": BAD}).check()) == flagged


def test_settings_can_say_which_files_are_tests_and_where_the_playbook_is(project):
    rule = lesson({"languages": ["python"], "match": "f()", "files": "tests"})
    project.write({"guardlint.toml": 'playbook = "docs/rules"\ntests = ["qa/", "!tests/data/"]'})
    project.write(
        {
            "docs/rules/r.md": rule,
            **dict.fromkeys(["qa/a.py", "tests/b.py", "tests/data/c.py"], "f()"),
        }
    )
    assert paths(project.check(select=["r"])) == ["qa/a.py", "tests/b.py"]


@pytest.mark.parametrize(
    ("settings", "arguments", "said"),
    [
        (
            "\nexlude = []",
            [],
            "guardlint.toml:2: there is no setting `exlude`. Did you mean `exclude`?",
        ),
        ('builtin = "no"', [], "guardlint.toml:1: `builtin` must be true or false"),
        ("builtin = ", [], "guardlint.toml:1: the file is not valid TOML"),
        ('disable = ["postgres-js-rowcont"]', [], "Did you mean `postgres-js-rowcount`?"),
        ('[lessons.postgres-js-rowcount]\nseverty = "note"', [], "guardlint.toml:2: "),
        ("[lessons.postgres-js-rowcount.options]\nx = 1", [], "has no option `x`"),
        ('required-version = "9.9"', [], "asks for guardlint 9.9"),
        ("version = 2", [], "Upgrade guardlint"),
        ('playbook = "nowhere"', [], "there is no folder `nowhere`"),
        ('plugins = ["no_such_plugin"]', [], "is not installed"),
        ('exclude = ["*"]', [], "no source file was found"),
        ("", ["nothing.ts"], "nothing.ts: there is no such file"),
        ("", ["--select", "nothing"], "there is no lesson `nothing`"),
        ("", ["--format", "jsn"], "Did you mean `json`?"),
        ("", ["--jobs", "0"], "not a whole number"),
    ],
)
def test_bad_input_gives_no_verdict_and_says_why(project, settings, arguments, said):
    done = project.write({"guardlint.toml": settings, "a.ts": ""}).run("check", *arguments)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert said in done.stderr


def test_search_finds_a_pattern_in_every_language_that_can_say_it(project):
    project.write({"a.py": "f(1)\ng(2)", "b.ts": "f(3) // guardlint: ignore[search] no"})
    assert project.run("search", "f($X)").stdout.split("\n")[0] == "a.py:1:1: f(1)"
    assert [f["path"] for f in project.json("search", "f($X)")["findings"]] == ["a.py", "b.ts"]
    assert [f["path"] for f in project.json("search", "f($X)", "-l", "ts")["findings"]] == ["b.ts"]
    assert project.run("search", "f($X", "-l", "py").returncode == 2
    assert project.run("search", "((").returncode == 2


def test_lessons_lists_and_explain_shows_one_by_a_former_id(project):
    text = lesson(
        {"languages": ["py"], "match": "f()"}, title="No f", front="aliases: [old]\nenabled: false"
    )
    project.write({"playbook/r.md": text, "guardlint.toml": "builtin = false"})
    [listed] = project.json("lessons")["lessons"]
    assert (
        listed.items()
        >= {"id": "r", "title": "No f", "aliases": ["old"], "rules": 1, "enabled": False}.items()
    )
    assert "# No f" in project.run("explain", "old").stdout


def test_help_with_a_command_gives_that_commands_options(project):
    assert project.run("help", "check").stdout == project.run("check", "--help").stdout
