"""`guardlint import`: what is written, when it is left alone, and what is said."""

import hashlib
import json

import pytest

from harness import Folder, lesson

RULES = """\
rules:
  - id: no-sleep
    languages: [python]
    severity: WARNING
    message: >-
      `time.sleep($N)` blocks the loop. Use
      `asyncio.sleep` instead.
    patterns:
      - pattern-either:
          - patterns:
              - pattern: time.sleep($N)
      - pattern-not: time.sleep(0)
"""
TAINT = "  - {id: flow, mode: taint, languages: [python], message: m}\n"
TESTS = "import time\n# ruleid: no-sleep\ntime.sleep(1)\n# ok: no-sleep\ntime.sleep(0)\n"
LESSON = """\
---
severity: warning
source: rules.yml#no-sleep
---
# `time.sleep($N)` blocks the loop

## Fix
Use `asyncio.sleep` instead.

## Rule
```yaml
languages: [python]
match: time.sleep($N)
not: time.sleep(0)
```

## Bad
```python
time.sleep(1)
```

## Good
```python
time.sleep(0)
```
"""
SHARED = lesson({"languages": ["python"], "match": "risky()"}, bad="risky()", good="safe()")


@pytest.fixture
def project(project):
    return project.write({"guardlint.toml": "builtin = false\n", "rules.yml": RULES})


def files(project):
    paths = (each for each in project.root.parent.rglob("*") if each.is_file())
    return {each.relative_to(project.root.parent).as_posix(): each.read_bytes() for each in paths}


@pytest.mark.parametrize("saved", [RULES, "\ufeff" + RULES.replace("\n", "\r\n")])
def test_a_rule_becomes_the_lesson_that_a_person_would_write(project, saved):
    done = project.write({"rules.yml": saved, "rules.py": TESTS}).run("import", "rules.yml")
    assert (done.returncode, done.stderr) == (0, "")
    assert project.read("playbook/no-sleep.md") == LESSON


def test_json_names_what_came_in_and_a_skip_exits_with_1(project):
    done = project.write({"rules.yml": RULES + TAINT}).run(
        "import", "rules.yml", "--format", "json"
    )
    answer = json.loads(done.stdout)
    assert "taint" in answer["skipped"][0].pop("reason")
    assert done.returncode == 1
    assert answer == {
        "version": 1,
        "imported": [{"source_id": "no-sleep", "lesson": "no-sleep"}],
        "skipped": [{"source_id": "flow"}],
    }


def test_a_rule_that_fails_its_tests_is_skipped(project):
    done = project.write({"rules.py": TESTS.replace("(0)", "(2)")}).run("import", "rules.yml")
    assert done.returncode == 1
    assert "flags line 5 of rules.py" in done.stdout
    assert not (project.root / "playbook").exists()


@pytest.mark.parametrize(
    ("code", "bad"), [("def f():\n    time.sleep(5)\n", "time.sleep(5)"), ("", "time.sleep(n)")]
)
def test_with_no_tests_the_bad_example_is_from_the_project_or_the_pattern(project, code, bad):
    project.write({"a.py": code}).run("import", "rules.yml")
    assert f"## Bad\n```python\n{bad}\n```" in project.read("playbook/no-sleep.md")
    assert project.run("test").returncode == 0


def test_a_lesson_that_still_needs_an_example_is_named(project):
    project.write({"kind.yml": "id: matches\nlanguage: python\nrule: {kind: match_statement}\n"})
    assert "playbook/matches.md needs a Bad" in project.run("import", "kind.yml").stdout


def test_it_ends_with_the_findings_the_old_comments_and_a_step_that_works(project):
    project.write({"a.py": "time.sleep(1)  # nosemgrep\ntime.sleep(2)  # noqa\n"})
    said = project.run("import", "rules.yml").stdout
    assert "1 rule imported, 0 skipped.\nThe lessons have 2 findings today." in said
    assert "the 1 comment " in said
    assert project.run("check", "--fail-on", "warning").returncode == 1
    project.run(*said.splitlines()[-1].split()[1:])
    assert project.run("check", "--fail-on", "warning").returncode == 0


def test_a_dry_run_and_a_listing_write_nothing(project):
    project.write({"eslint.config.js": "throw 1", "ruff.toml": "line-length = 9\n"})
    before = files(project)
    assert "1 rule would be imported" in project.run("import", "rules.yml", "--dry-run").stdout
    listing = project.run("import").stdout
    assert "rules.yml (Semgrep): 1 rule" in listing
    assert "eslint --print-config" in listing
    assert "ruff" not in listing
    assert files(project) == before


def test_a_second_run_changes_nothing_and_a_third_follows_the_source(project):
    project.run("import", "rules.yml")
    before = files(project.write({"sub/a.py": "time.sleep(7)\n"}))
    assert project.run("import", "../rules.yml", cwd="sub").returncode == 0
    assert files(project) == before
    (project.root / "rules.yml").unlink()
    project.write({"moved.yml": RULES.replace("WARNING", "INFO")})
    assert "updated   playbook/no-sleep.md" in project.run("import", "moved.yml").stdout
    assert "severity: note" in project.read("playbook/no-sleep.md")


def test_an_edited_lesson_is_left_but_other_line_ends_are_no_edit(project):
    project.run("import", "rules.yml")
    text = project.read("playbook/no-sleep.md")
    project.write({"playbook/no-sleep.md": text.replace("\n", "\r\n")})
    assert project.run("import", "rules.yml").returncode == 0
    project.write({"playbook/no-sleep.md": text + "\n## Why\nMine.\n"})
    before = files(project)
    done = project.run("import", "rules.yml")
    assert (done.returncode, files(project)) == (1, before)
    assert "playbook/no-sleep.md was edited" in done.stdout


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("Mine", "Mine-2"),
        ("sleep-in-test", "sleep-in-test-2"),
        ("../../out", "out"),
        ("/tmp/a b", "tmp-a-b"),
        ("README", "README-2"),
        ("..", "imported"),
    ],
)
def test_an_id_never_replaces_a_lesson_or_leaves_the_playbook(project, given, name):
    project.write({"playbook/mine.md": SHARED, "rules.yml": RULES.replace("no-sleep", given)})
    before = files(project)
    for _ in range(2):
        assert project.json("import", "rules.yml")["imported"][0]["lesson"] == name
    written = {f"project/playbook/{each}" for each in (f"{name}.md", "imported.json")}
    assert {path: data for path, data in files(project).items() if path not in written} == before


def test_a_message_cannot_add_a_section_to_the_lesson(project):
    message = "Bad.\n\n## Rule\n```yaml\nmatch: other()\n```\n## Good\n```\nunclosed"
    rule = {"id": "a", "languages": ["python"], "pattern": "f()", "message": message}
    project.write({"rules.yml": json.dumps({"rules": [rule]}), "a.py": "f()\nother()\n"})
    assert project.run("import", "rules.yml").returncode == 0
    assert [each.line for each in project.check().findings] == [1]


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        (
            "bad.yml",
            "rules:\n  - id: a\n    pattern: [f(\n",
            "bad.yml:3: the file is not valid YAML",
        ),
        (".eslintrc.json", '{\n"rules": }', ".eslintrc.json:2: the file is not valid JSON"),
        ("ruff.toml", "a = 1\n[lint\n", "ruff.toml:2: the file is not valid TOML"),
        ("eslint.config.js", "export default []", "npx eslint --print-config"),
        ("other.yml", "a: 1\n", "holds no rule"),
        ("loop.yml", "rules: &a [*a]\n", "loop.yml:1: "),
    ],
)
def test_a_broken_source_gives_its_place_and_the_others_come_in(project, name, text, said):
    done = project.write({name: text}).run("import", name, "rules.yml")
    assert done.returncode == 2
    assert said in done.stderr
    assert (project.root / "playbook/no-sleep.md").exists()


def test_a_record_of_version_1_opens_and_a_newer_one_is_refused(project):
    digest = hashlib.sha256(SHARED.encode()).hexdigest()
    entry = {"tool": "Semgrep", "origin": "rules.yml", "source_id": "no-sleep", "sha256": digest}
    record = {"version": 1, "lessons": {"old": entry}}
    project.write({"playbook/old.md": SHARED, "playbook/imported.json": json.dumps(record)})
    assert "updated   playbook/old.md" in project.run("import", "rules.yml").stdout
    project.write({"playbook/imported.json": json.dumps(record | {"version": 2})})
    done = project.run("import", "rules.yml")
    assert (done.returncode, "Upgrade guardlint" in done.stderr) == (2, True)
    done = project.write({"playbook/imported.json": "[" * 9999}).run("import", "rules.yml")
    assert (done.returncode, "it is damaged" in done.stderr) == (2, True)


@pytest.mark.parametrize("folder", ["../team", "../team/playbook"])
def test_a_playbook_is_copied_with_its_origin_and_none_of_its_code_runs(project, folder):
    coded = lesson({"languages": ["python"], "check": "own"})
    Folder(project.root.parent / "team").write(
        {
            "guardlint.toml": 'plugins = ["plugin.py"]\n',
            "plugin.py": "raise SystemExit(9)\n",
            "playbook/risky.md": SHARED,
            "playbook/coded.md": coded,
            "playbook/README.md": "# Ours\n",
        }
    )
    answer = project.json("import", folder)
    assert answer["imported"] == [{"source_id": "risky", "lesson": "risky"}]
    assert "coded rule `own`" in answer["skipped"][0]["reason"]
    assert "source: ../team/playbook/risky.md" in project.read("playbook/risky.md")


def test_a_repository_is_read_at_its_ref_and_then_followed(project):
    team = Folder(project.root.parent / "team").write({"playbook/risky.md": SHARED})
    team.commit()
    team.git("tag", "v1")
    first = team.git("rev-parse", "HEAD").strip()
    team.write({"playbook/risky.md": SHARED.replace("A mistake", "Newer")}).commit()
    url = f"file://{team.root}"
    assert project.run("import", f"{url}@v1").returncode == 0
    assert f"source: {url}@{first}\n---\n# A mistake" in project.read("playbook/risky.md")
    assert project.run("import", url).returncode == 0
    assert "# Newer" in project.read("playbook/risky.md")
    assert project.run("import", f"{url}@missing").returncode == 2
    assert project.run("import", f"{url}@0000000").returncode == 2
    assert project.run("import", f"{url}@{first[:8]}").returncode == 0
    assert f"source: {url}@{first}\n" in project.read("playbook/risky.md")
    assert project.run("import", "../team@v1", "--dry-run").returncode == 0


def test_a_lesson_is_named_when_its_rule_is_gone_or_can_no_longer_be_said(project):
    project.write({"rules/a.yml": RULES, "rules/b.yml": RULES.replace("no-sleep", "other")})
    project.run("import", "rules")
    (project.root / "rules/b.yml").unlink()
    project.write({"rules/a.yml": RULES.replace("    severity", "    mode: taint\n    severity")})
    said = project.run("import", "rules").stdout
    assert "playbook/other.md is no longer in its source" in said
    assert "playbook/no-sleep.md stays as it was imported" in said


def test_two_rules_with_one_id_each_keep_a_lesson(project):
    project.write({"rules.yml": RULES + RULES.removeprefix("rules:\n").replace("time.", "")})
    for _ in range(2):
        imported = project.json("import", "rules.yml")["imported"]
        assert [each["lesson"] for each in imported] == ["no-sleep", "no-sleep-2"]


def test_copied_aliases_cannot_make_the_playbook_ambiguous(project):
    aliased = f"---\naliases: [old]\n---\n{SHARED}"
    Folder(project.root.parent / "team").write({"a.md": aliased, "b.md": aliased})
    assert [each["source_id"] for each in project.json("import", "../team")["skipped"]] == ["b"]
    assert project.run("test").returncode == 0
