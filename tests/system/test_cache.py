"""Everything that a verdict depends on is in the cache's key."""

import os

import pytest

from harness import lesson

# Enough files for their results to be cached.
FILES = {f"src/a{number}.py": "old(1)\nnew(1)\n" for number in range(8)}
RULE = """from guardlint import hookimpl, rule

@rule("banned")
def banned(file):
    yield from file.find(PATTERN)

@hookimpl
def guardlint_coded_rules():
    return [banned]
"""
OLD, NEW = 'PATTERN = "old(...)"\n', 'PATTERN = "new(...)"\n'
BESIDE = "import os, sys\nsys.path.append(os.path.dirname(__file__))\n"


def with_plugin(project, plugin, files):
    rule = lesson({"languages": ["python"], "check": "banned", "paths": ["src/"]})
    settings = f'builtin = false\nplugins = ["{plugin}"]\n'
    return project.write({**FILES, **files, "guardlint.toml": settings, "playbook/r.md": rule})


def flagged(project):
    report = project.json("check", env={"PYTHONPATH": str(project.root / "lib")})
    assert report["problems"] == []
    return {finding["line"] for finding in report["findings"]}


def test_an_edit_that_keeps_a_plugins_size_and_time_is_seen(project):
    with_plugin(project, "rules.py", {"rules.py": OLD + RULE})
    stamp = os.stat(project.root / "rules.py")
    assert flagged(project) == {1}
    project.write({"rules.py": NEW + RULE})
    os.utime(project.root / "rules.py", ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert flagged(project) == {2}


@pytest.mark.parametrize(
    "plugin, files, edited",
    [
        (
            "tools/rules.py",
            {"tools/rules.py": f"{BESIDE}from words import PATTERN\n{RULE}"},
            "tools/words.py",
        ),
        ("rules", {"lib/rules.py": f"from words import PATTERN\n{RULE}"}, "lib/words.py"),
        (
            "team.lint.rules",
            {
                "lib/team/__init__.py": "",
                "lib/team/lint/rules.py": f"from ..words import PATTERN\n{RULE}",
            },
            "lib/team/words.py",
        ),
    ],
)
def test_an_edit_to_what_a_plugin_imports_is_seen(project, plugin, files, edited):
    with_plugin(project, plugin, {**files, edited: OLD})
    assert flagged(project) == {1}
    assert flagged(project.write({edited: f"{NEW}\n"})) == {2}


def test_an_edit_to_what_a_rule_imports_as_it_runs_is_seen(project):
    lazy = RULE.replace("(file):\n", "(file):\n    from words import PATTERN\n")
    with_plugin(project, "tools/rules.py", {"tools/rules.py": BESIDE + lazy, "tools/words.py": OLD})
    assert flagged(project) == {1}
    assert flagged(project.write({"tools/words.py": f"{NEW}\n"})) == {2}


def test_a_process_that_outlives_an_edit_to_a_plugin_misleads_no_other(project):
    assert with_plugin(project, "rules.py", {"rules.py": OLD + RULE}).check().findings
    project.write({"rules.py": f"{NEW}\n{RULE}"}).check()
    assert flagged(project) == {2}


def test_an_editors_lock_in_a_plugins_package_changes_nothing(project):
    with_plugin(project, "team", {"lib/team/__init__.py": OLD + RULE})
    (project.root / "lib/team/.#rules.py").symlink_to("nobody@nowhere")
    assert flagged(project) == {1}


def test_a_file_that_once_had_a_retry_fares_as_it_would_without_the_cache(project):
    rule = lesson({"languages": ["python"], "match": "f(..., $A, ..., $B, ..., $C, 0) + $D"})
    slow, endless = (f"f({'1, ' * count}) + 1\nf(1, 2, 3, 0) + 1\n" for count in (40, 600))
    project.write({**FILES, "guardlint.toml": "builtin = false", "playbook/slow.md": rule})
    assert project.write({"c.py": slow}).check().findings
    assert project.write({"b.py": endless}).check() == project.check(cache=False)


def test_an_edit_to_what_a_plugin_imports_is_a_weakening(project):
    files = {"tools/rules.py": f"{BESIDE}from words import PATTERN\n{RULE}", "tools/words.py": OLD}
    with_plugin(project, "tools/rules.py", {**files, ".gitignore": "__pycache__/\n"}).commit()
    project.write({"tools/words.py": 'PATTERN = "nothing(...)"\n'})
    found = project.json("check", "--base", "HEAD")["findings"]
    assert [(each["lesson"], each["path"]) for each in found] == [
        ("guardrail-weakened", "tools/words.py")
    ]


def test_with_its_lessons_cached_a_check_imports_no_slow_library(project):
    project.write({"a.ts": "const a = 1\n"}).run("check")
    project.write({"a.ts": "try { save() } catch {}\n"})
    done = project.run("check", "--format", "json", "a.ts", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.split("\n")}
    assert "swallowed-error" in done.stdout and "tree_sitter" in imported
    assert not imported & {"inspect", "libcst", "markdown_it", "pluggy", "rich", "yaml"}
