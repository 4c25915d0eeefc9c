"""The rule that add-lesson infers from a commit."""

import random

import pytest

from harness import Folder
from incidents import SETTINGS, best, fixed, flagged, learn


def test_the_row_count_incident_gives_the_rule_and_its_siblings_in_any_spelling(project):
    code = (
        "async function revoke(id) {{\n  const result = await db.delete(id)\n  return {} > 0\n}}\n"
    )
    others = (
        'const { rowCount } = await run()\nif (done?.["rowCount"]) go()\nconst n = done.count\n'
    )
    commit = fixed(
        project,
        "src/keys.ts",
        code.format("((result as any).rowCount ?? 0)"),
        code.format("result.count"),
        {"src/other.js": others},
        "fix(db): read the count\n\nRevoking never worked.\n\nSigned-off-by: x",
    )
    assert best(project, "--from-commit", "HEAD") == {
        "match": "$RESULT.rowCount",
        "fix": "$RESULT.count",
    }
    assert flagged(project) == ["src/other.js:1", "src/other.js:2"]
    assert project.read("playbook/learnt.md").startswith(
        f"---\nsource: {commit}\n---\n# `.rowCount` is used instead of `.count`\n\n"
        "From the fix “Read the count”.\n\nRevoking never worked.\n\n## Fix"
    )
    assert project.run("test").returncode == 0


@pytest.mark.parametrize(
    "after",
    [
        "try {\n    return await load()\n  } catch (error) {\n    report(error)\n    return []\n  }",
        "try {\n    return await load()\n  } catch (cause) {\n    throw new Error('x', { cause })\n  }",
        "return await load()",
    ],
)
def test_the_empty_catch_incident_gives_the_handler_however_it_was_fixed(project, after):
    before = "try {\n    return await load()\n  } catch (e) {\n    return []\n  }"
    code = "async function list() {{\n  {}\n}}\n"
    fixed(project, "a.ts", code.format(before), code.format(after))
    assert best(project, "--from-commit", "HEAD") == {"match": "catch { return [] }"}


@pytest.mark.parametrize("pinned", ["claude-3-5-sonnet-20241022", "claude-sonnet-4-20250514"])
def test_the_latest_incident_gives_a_rule_for_any_such_string(project, pinned):
    code = 'const reply = await client.create({{ model: "{}" }})\n'
    beside = {"b.ts": "f('mistral-small-latest')\nf('latest-news')\nf('ubuntu-latest')\n"}
    fixed(project, "a.ts", code.format("claude-3-5-sonnet-latest"), code.format(pinned), beside)
    rule = best(project, "--from-commit", "HEAD")
    assert rule == {"match": '"$TEXT"', "where": {"$TEXT": {"regex": "-.*-latest$"}}}
    assert flagged(project) == ["b.ts:1"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("TIMEOUT = 30\nget(url, retries=3)\n", "TIMEOUT = 60\nget(url, retries=5)\n"),
        ("save(a)\ncheck(a)\n", "check(a)\nsave(a)\n"),
        ("def f(a, n):\n    return a < n\n", "def f(a, n):\n    return a <= n\n"),
        ("def f(a):\n    return a\n", "def f(b):\n    return b\n"),
        ("import os\nx = f('a')\n", 'import sys\n# why\nx = f(\n    "a",\n)\n'),
    ],
)
def test_where_no_honest_rule_exists_it_says_so_and_offers_advice(project, before, after):
    fixed(project, "a.py", before, after)
    done = project.run("add-lesson", "--from-commit", "HEAD", "--yes")
    assert (done.returncode, "no honest rule" in done.stderr, "--advice" in done.stderr) == (
        1,
        True,
        True,
    )
    assert not (project.root / "playbook").exists()


def test_the_repeated_edit_outranks_the_rest_of_a_commit_and_its_new_tests(project):
    old = "import json, yaml\nyaml.load(a)\nx = json.dumps(a)\nyaml.load(b)\n"
    project.write({**SETTINGS, "a.py": old, "test_a.py": "def test_a(): f()\n"}).commit()
    new = old.replace("load", "safe_load").replace("dumps(a", "dumps(a, indent=2")
    project.write({"a.py": new, "test_a.py": "def test_a(): f()\ndef test_b(): g()\n"}).commit()
    assert best(project, "--from-commit", "HEAD")["match"] == "yaml.load(...)"


def test_a_rule_that_fires_everywhere_is_narrowed_by_meaning_and_not_by_paths(project):
    beside = {f"app/m{n}.js": "Date.now()\n" * 10 for n in range(9)}
    beside |= {"hmr/b.js": "Date.now()\n", "app/b.js": "send(2, Date.now())\n"}
    fixed(project, "hmr/a.js", "send(1, Date.now())\n", "send(1, monotonic())\n", beside)
    assert "paths" not in best(project, "--from-commit", "HEAD")
    assert flagged(project) == ["app/b.js:1"]


def test_a_call_that_is_right_everywhere_else_is_kept_to_handlers(project):
    code = "try:\n    run()\nexcept OSError:\n    logger.{}(text)\n"
    beside = {"b.py": "logger.error(a)\n" * 100, "c.py": code.format("error")}
    fixed(project, "a.py", code.format("error"), code.format("exception"), beside)
    learn(project, "--from-commit", "HEAD")
    assert flagged(project) == ["c.py:4"]


def test_the_fix_of_a_command_keeps_its_other_words(project):
    project.write({**SETTINGS, "a.sh": "git push --force origin main\n"})
    learn(project, "--bad", "git push --force", "--good", "git push --force-with-lease")
    project.run("check", "--fix", "--unsafe-fixes")
    assert project.read("a.sh") == "git push --force-with-lease origin main\n"


def test_the_fix_of_a_template_keeps_its_wording(project):
    code = "function f(q) {{ fetch(`/a?q=${{{0}}}`); fetch(`/c/${{{0}}}/d`) }}\n" * 4
    before, after = ({f"{n}.js": code.format(x) for n in range(4)} for x in ("q", "encode(q)"))
    project.write({**SETTINGS, **before, "b.js": "fetch(`/b/${n}`)"}).commit()
    project.write(after).commit("Fix the address")
    learn(project, "--from-commit", "HEAD")
    project.run("check", "--fix", "--unsafe-fixes")
    assert project.read("b.js") == "fetch(`/b/${encode(n)}`)"


def test_the_rule_does_not_depend_on_the_code_around_the_fix(tmp_path):
    chance = random.Random(5)
    filler = ["n = count(a)", "# why", "", "if a:\n        b()", "print(f'{a}')", "a = [1, 2]"]
    rules = []
    for attempt in range(4):
        lines = chance.choices(filler, k=6)
        lines.insert(
            chance.randrange(7), chance.choice(["return CALL", "x = [CALL]", "use(CALL, 1)"])
        )
        code = "import tempfile\ndef f(a):\n    " + "\n    ".join(lines) + "\n"
        project = Folder(tmp_path / str(attempt))
        fixed(
            project,
            "a.py",
            *(code.replace("CALL", f"tempfile.{name}(a)") for name in ("mktemp", "mkstemp")),
        )
        rules.append(best(project, "--from-commit", "HEAD"))
    assert rules == [{"match": "tempfile.mktemp(...)", "fix": "tempfile.mkstemp(...)"}] * 4
