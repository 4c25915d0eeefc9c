"""A run says what it did not look at, and fails only where that could hide an error."""

import json

import pytest

from harness import Folder, lesson

MISTAKE = "function f(e){if(e&&e.a){var t=e.b;return t.rowCount}}"
BUNDLE = MISTAKE * 30
WRAPPED = BUNDLE.replace("&&", "&&\n").replace("=", "=\n")
LINE = "Not read: 2 .ada files, 1 .zig file (no language); 1 nested repository (lib)."


@pytest.fixture
def mixed(project):
    names = ("a.py", "s/a.ada", "s/b.ADA", "c.zig", "logo.png", "LICENSE", "gen/d.zig")
    project.write({**dict.fromkeys(names, ""), "guardlint.toml": 'exclude = ["gen/"]\n'}).commit()
    Folder(project.root / "lib").write({"b.py": ""}).commit()
    return project


@pytest.mark.parametrize("name", ["text", "agent", "github", "sarif", "gitlab"])
def test_each_format_says_what_was_not_read(mixed, name):
    done = mixed.run("check", "--format", name)
    assert done.returncode == 0
    assert LINE in (done.stderr if name == "gitlab" else done.stdout)


def test_json_and_the_report_list_each_path(mixed):
    expected = [("c.zig", "language"), ("lib", "repository")]
    expected += [("s/a.ada", "language"), ("s/b.ADA", "language")]
    assert [(each["path"], each["reason"]) for each in mixed.json("check")["unread"]] == expected
    assert [(each.path, each.reason) for each in mixed.check().unread] == expected


def test_a_named_file_is_mentioned_by_name_whatever_its_suffix(mixed):
    done = mixed.run("check", "a.py", "c.zig", "logo.png")
    assert done.stdout == "Not read: c.zig, logo.png (no language).\nNo findings in 1 file.\n"


def test_a_nested_repository_that_is_named_is_read(mixed):
    assert mixed.run("check", "lib").stdout == "No findings in 1 file.\n"


def test_against_a_base_only_what_the_change_touched_is_mentioned(mixed):
    mixed.write({".git/info/exclude": "lib\n", "s/a.ada": "changed"})
    assert mixed.json("check", "--base", "main")["unread"] == [
        {"path": "s/a.ada", "reason": "language"}
    ]


@pytest.mark.parametrize("code", [BUNDLE, WRAPPED, "var a=r.rowCount;" * 100])
def test_the_built_in_lessons_leave_minified_code_to_a_teams_own(project, code):
    project.write({"static/app.js": code})
    assert project.run("check").stdout.startswith("Not read: 1 minified file (static/app.js).\nNo")
    project.write({"playbook/r.md": lesson({"languages": ["js"], "match": "$_.rowCount"})})
    assert {each.lesson for each in project.check().findings} == {"r"}


@pytest.mark.parametrize(
    "code",
    [
        f'const logo = "{"QUJD" * 20_000}"\n{MISTAKE}\n',
        f"const data = {json.dumps([{'a': n} for n in range(3000)], separators=',:')}\n{MISTAKE}\n",
        "function f(e){\n  if(e&&e.a){\n    return e.rowCount\n  }\n}\n" * 30,
        "function g(e) {\n  const a = e\n}\n" * 30 + BUNDLE,
    ],
    ids=["a long string", "data", "few spaces", "a pasted line"],
)
def test_code_that_is_written_by_hand_is_not_minified(project, code):
    report = project.write({"a.js": code}).check()
    assert report.unread == ()
    assert report.findings


@pytest.mark.parametrize(
    ("front", "settings", "expected"),
    [
        ("severity: error", "", ("error", None)),
        ("severity: note", "", ("note", None)),
        ("severity: warning\nnew-code: error", "", ("warning", "error")),
        ("severity: error", '[lessons.unparsed-code]\nseverity = "warning"', ("warning", None)),
    ],
)
def test_unparsed_code_is_as_grave_as_what_it_could_hide(project, front, settings, expected):
    rule = {"languages": ["ts"], "match": "legacy(...)"}
    files = {"playbook/r.md": lesson(rule, front=front), "guardlint.toml": settings}
    project.write({**files, "playbook/n.md": lesson(rule, front="severity: note")}).commit()
    [found] = project.write({"a.ts": "const a = @@ legacy ]] ((\n"}).check().findings
    assert (found.lesson, found.severity, found.new_code) == ("unparsed-code", *expected)
    [new] = project.json("check", "--base", "main")["findings"]
    assert new["severity"] == (expected[1] or expected[0])


@pytest.mark.parametrize("command", ["test", "lessons"])
@pytest.mark.parametrize(
    ("scope", "settings", "said"),
    [
        ({"paths": ["store/", "stoer/"]}, "", "`stoer/` in `paths` matches no file"),
        ({}, '[lessons.r]\npaths = ["stoer/"]', "`stoer/` in `paths` matches no file"),
        ({"paths": ["docs/"]}, "", "applies to no file"),
        ({"when": {"dependency": "reqests"}}, "", "applies to no file"),
        ({"paths": ["store/"], "when": {"no-file": "docs"}}, "", ""),
    ],
)
def test_a_scope_that_matches_no_file_is_named(project, command, scope, settings, said):
    rule = {"languages": ["python"], "match": "f()", **scope}
    project.write({"playbook/r.md": lesson(rule, bad="f()", good="g()"), "docs/a.md": ""})
    project.write({"guardlint.toml": f"builtin = false\n{settings}", "store/a.py": ""})
    done = project.write({"requirements.txt": "requests\n"}).run(command)
    output = done.stdout + done.stderr
    assert done.returncode == 0
    assert said in output if said else "no file" not in output


@pytest.mark.parametrize("name", ["package.json", "tsconfig.json", "NOTES.md", ".env"])
def test_a_report_replaces_no_untracked_file_of_the_users(project, name):
    project.write({name: '{"a": 1}', "a.py": ""})
    assert project.run("check", "--format", "json", "--output", name).returncode == 2
    assert project.read(name) == '{"a": 1}'


def test_code_in_another_kernel_or_in_a_template_is_named_and_not_counted(project):
    def notebook(language):
        return json.dumps({"cells": [], "metadata": {"kernelspec": {"language": language}}})

    files = {"r.ipynb": notebook("R"), "p.ipynb": notebook("python"), "a.blade.php": "{{ $a }}"}
    project.write({**files, "a.html.erb": "<%= a %>"})
    named = "1 .erb file (no language); the code in 2 files (a.blade.php, r.ipynb: no language)"
    assert project.run("check").stdout == f"Not read: {named}.\nNo findings in 1 file.\n"
