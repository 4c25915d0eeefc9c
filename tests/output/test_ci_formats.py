"""GitHub's annotations and job summary, and GitLab's code quality report."""

import html
import json
import re
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from harness import lesson

AWKWARD = "%0A, ::error::x ##[error] <img src=x> [a](b) *c* | `d` \x1b[31m @me https://a.example"


def banning(name, severity="error", **words):
    rule = {"languages": ["python"], "match": f"{name}($X)"}
    return {f"playbook/no-{name}.md": lesson(rule, front=f"severity: {severity}", **words)}


@pytest.fixture
def mixed(project):
    lessons = banning("aa", "note") | banning("bb", "warning") | banning("cc", fix="Use `dd`.")
    code = "aa(1)\nbb(1)\ncc(\n  1)\né = cc(1)\né = cc(1)\n"
    return project.write({"guardlint.toml": "builtin = false\n", **lessons, "a.py": code})


def github(project, *arguments, **keywords):
    """Return the commands as the runner reads them, the job summary and the process."""
    page = project.root.parent / "summary.md"
    page.write_text("Earlier.\n")
    environment = {"GITHUB_STEP_SUMMARY": str(page)}
    done = project.run("check", "--format", "github", *arguments, env=environment, **keywords)
    commands = []
    for line in (done.stdout + done.stderr).split("\n"):
        if found := re.fullmatch(r"\s*::(\S+) ?(.*?)::(.*)", line):
            pairs = (pair.split("=", 1) for pair in found[2].split(","))
            commands.append((found[1], {key: unquote(v) for key, v in pairs}, unquote(found[3])))
        else:
            assert "##[" not in line
    return commands, page.read_text(), done


def test_annotations_come_errors_first_and_hold_the_instruction(mixed):
    commands, _, done = github(mixed)
    assert [name for name, _, _ in commands] == ["error"] * 3 + ["warning", "notice"]
    assert commands[0][1] == {"file": "a.py", "line": "3", "endLine": "4", "title": "no-cc"}
    assert (commands[1][1]["col"], commands[1][1]["endColumn"]) == ("5", "10")
    assert commands[1][2] == "a.py:5:5: A mistake\nFix: Use `dd`."
    assert done.returncode == 1


def test_the_job_summary_is_appended_to_and_keeps_every_lesson_within_its_limit(project):
    for n in range(14):
        project.write(banning(f"f{n}", title="Not $X", fix=f"Mend number {n}: $X."))
    calls = (f"f{n}('{m}{'<' * 2000}')\n" for n in range(14) for m in range(50))
    _, page, _ = github(project.write({"a.py": "".join(calls)}))
    assert page.startswith("Earlier.\n## guardlint")
    assert all(f"Mend number {n}:" in page for n in range(14))
    assert len(page.encode()) < 2**20


def test_what_could_not_be_checked_is_an_error_in_every_format(mixed):
    mixed.write({"::error::b.py": "x = 1\n".encode("utf-16")})
    commands, page, done = github(mixed, "--also", "gitlab=../quality.json")
    assert (done.returncode, len(commands)) == (2, 6)
    assert commands[0][1]["file"] == "::error::b.py"
    assert "UTF-16" in page
    assert json.loads(mixed.read("../quality.json"))[0]["severity"] == "blocker"
    assert mixed.run("check", "--format", "sarif").stderr.startswith("guardlint: ::error::b.py")


def test_a_broken_lesson_is_annotated_at_its_line(project):
    project.write({"app/guardlint.toml": "", "app/playbook/a.md": lesson("mach: a()")}).commit()
    [(name, where, message)], _, done = github(project, cwd="app")
    assert (name, where["file"], where["line"]) == ("error", "app/playbook/a.md", "8")
    assert "Did you mean `match`?" in message
    assert done.returncode == 2


def test_an_error_that_names_an_awkward_path_is_one_command(mixed):
    commands, _, done = github(mixed, "::warning::x\n::notice::y")
    assert ([name for name, _, _ in commands], done.returncode) == (["error"], 2)


def test_a_job_summary_that_cannot_be_written_changes_no_verdict(mixed):
    done = mixed.run("check", "--format", "github", env={"GITHUB_STEP_SUMMARY": "no/such/file"})
    assert (done.returncode, done.stdout.count("::error ")) == (1, 3)
    assert "job summary was not written" in done.stderr


def test_an_instruction_keeps_its_paragraphs_and_list_in_the_job_summary(project):
    fix = "Do one\nof these:\n- `a`\n- <b>\n\nThen test."
    _, page, _ = github(project.write({**banning("f", fix=fix), "a.py": "f(1)\n"}))
    assert "Do one of these:\n\n- `a`\n\n- &lt;b&gt;\n\nThen test.\n" in page


def test_awkward_names_and_code_stay_text(project):
    name = f"::stop-commands::\n# {AWKWARD.replace('/', '')}.py"
    project.write({**banning("f", title="Not $X", fix="Drop `$X`."), name: f"f('{AWKWARD}')\n"})
    [(_, where, message)], page, done = github(project, "--also", "gitlab=../quality.json")
    assert where["file"] == name.replace("\x1b", "\\x1b")
    assert "%0A, ::error::x" in message
    quality = project.read("../quality.json")
    assert "\x1b" not in done.stdout + done.stderr + page + json.loads(quality)[0]["description"]
    assert json.loads(quality)[0]["location"]["path"] == name
    rendered = MarkdownIt("js-default", {"html": True}).render(page)
    assert set(re.findall(r"<(\w+)", rendered)) <= {"h2", "h3", "p", "strong", "ul", "li", "code"}
    assert "<img src=x> [a](b) *c* | `d`" in html.unescape(rendered)


def test_gitlab_gets_a_distinct_fingerprint_for_each_finding_that_survives_a_move(mixed):
    issues = json.loads(mixed.run("check", "--format", "gitlab").stdout)
    assert [each["severity"] for each in issues] == ["info", "minor", "major", "major", "major"]
    assert issues[2]["location"] == {"path": "a.py", "lines": {"begin": 3, "end": 4}}
    assert (issues[2]["check_name"], issues[2]["description"]) == (
        "no-cc",
        "A mistake — Fix: Use `dd`.",
    )
    mixed.write({"a.py": "\n\n" + mixed.read("a.py")})
    moved = json.loads(mixed.run("check", "--format", "gitlab").stdout)
    assert [each["fingerprint"] for each in moved] == [each["fingerprint"] for each in issues]
    assert len({each["fingerprint"] for each in issues}) == 5


def test_code_hosts_get_paths_from_the_top_of_the_repository(project):
    files = {"guardlint.toml": "", **banning("f"), "a.py": "f(1)\n"}
    project.write({f"app/{name}": text for name, text in files.items()}).commit()
    further = [f"--also={name}=../../{name}" for name in ("gitlab", "sarif", "json")]
    [(_, where, _)], _, _ = github(project, *further, cwd="app")
    assert where["file"] == "app/a.py"
    assert '"app/a.py"' in project.read("../gitlab")
    assert '"app/a.py"' in project.read("../sarif")
    assert '"a.py"' in project.read("../json")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--also", "sarif"], "names no file"),
        (["--also", "sariff=x"], "Did you mean `sarif`?"),
        (["--also", "sarif=x", "--output", "./x"], "two reports"),
        (["--also", "sarif=x", "--output", "playbook"], "it is a folder"),
        (["--output", "a.py"], "would replace this source file"),
    ],
)
def test_a_wrong_destination_is_refused_before_anything_is_written(mixed, arguments, said):
    done = mixed.run("check", *arguments)
    assert (done.returncode, said in done.stderr) == (2, True)
    assert not (mixed.root / "x").exists()


def test_a_report_replaces_an_earlier_one_and_no_other_tracked_file(project):
    project.write({"a.ts": "r.rowCount\n", "README.md": "# A\n", "data.json": '{"version": 1}'})
    project.write({"playbook/a.md": "# Advice\n", "guardlint.toml": ""})
    (project.root / "link").symlink_to("README.md")
    formats = ["text", "json", "agent", "sarif", "github", "gitlab"]
    reports = [f"--also={name}={name}.json" for name in formats]
    for _ in range(2):
        assert project.run("check", *reports).returncode == 1
        project.commit()
    for name in ("README.md", "data.json", "link", "playbook/b.md", "guardlint.toml"):
        done = project.run("check", "--output", name)
        assert (done.returncode, "Name another file" in done.stderr) == (2, True)
    assert project.git("status", "--short") == ""
