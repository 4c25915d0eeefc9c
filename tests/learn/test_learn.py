"""add-lesson: its ways in, what it refuses, and what it writes."""

import pytest

from harness import Folder, lesson
from incidents import SETTINGS, best, fixed, flagged, learn


def test_advice_takes_its_words_from_the_commit_and_has_no_rule(project):
    fixed(project, "a.py", "T = 1\n", "T = 2\n", message="Wait longer\n\n## Rule\n```yaml\nx")
    assert (
        project.run("add-lesson", "--from-commit", "HEAD", "--advice", "Measure it.").returncode
        == 0
    )
    [found] = [each for each in project.json("lessons")["lessons"] if each["id"] == "wait-longer"]
    assert (found["title"], found["rules"]) == ("Wait longer", 0)


def test_with_no_input_the_uncommitted_fix_is_used_and_paths_narrow_it(project):
    project.write(
        {**SETTINGS, "a/x.py": "import os\nos.system(c)\n", "b/y.py": "d.has_key(k)\n"}
    ).commit()
    project.write({"a/x.py": "import os\nrun(c)\n", "b/y.py": "k in d\n"})
    assert best(project, "b") == {"match": "$OBJECT.has_key($VALUE)", "fix": "$VALUE in $OBJECT"}


def test_a_handler_can_be_given_without_its_try(project):
    project.write({**SETTINGS, "a.ts": "try { f() } catch (e) { return [] }\n"})
    learn(project, "--bad", "catch { return [] }", "--good", "catch (e) { log(e); return [] }")
    assert flagged(project) == ["a.ts:1"]


@pytest.mark.parametrize(
    ("bad", "good", "pattern"),
    [
        ("const n = result.rowCount", "", "$RESULT.rowCount"),
        ("requests.get(url, verify=False)", "", "requests.get(..., verify=False)"),
        ("try { f() } catch (e) { return [] }", "", "catch { return [] }"),
        ("const y = x as any", "const y = x as User", "$VALUE as any"),
        ('import m from "moment"', 'import d from "dayjs"', 'import $VALUE from "moment"'),
        ("SELECT * FROM users", "SELECT id FROM users", "SELECT *"),
    ],
)
def test_a_bad_example_that_no_edit_explains_is_its_own_rule(project, bad, good, pattern):
    project.write(SETTINGS)
    assert best(project, "--bad", bad, *["--good", good] * bool(good)) == {"match": pattern}


def test_beside_examples_a_commit_gives_only_the_words_and_the_source(project):
    commit = fixed(project, "a.js", "T = 1\n", "T = 2\n", message="Read the count")
    assert best(project, "--from-commit", "HEAD", "--bad", "eval(a)") == {"match": "eval(...)"}
    assert (
        f"source: {commit}\n---\n# `eval` is called\n\nFrom the fix “Read the count”."
        in project.read("playbook/learnt.md")
    )


def test_further_examples_generalise_the_rule(project):
    project.write(
        {
            **SETTINGS,
            "a.py": "import os\nos.popen(x)\nos.system(y)\nos.getcwd()\n",
            "good.py": "run([c])\n",
        }
    )
    learn(
        project,
        "--bad",
        "os.system(c)",
        "--bad",
        "os.popen(c)",
        "--good",
        "good.py",
        "--not",
        "os.getcwd()",
    )
    assert flagged(project) == ["a.py:2", "a.py:3"]
    assert project.run("test").returncode == 0


@pytest.mark.parametrize("spared", ["b.ts:2", "table.rowCount"])
def test_what_must_stay_unflagged_does_and_becomes_a_good_example(project, spared):
    beside = {"b.ts": "const a = done.rowCount\nconst b = table.rowCount\n"}
    fixed(project, "a.ts", "use(result.rowCount)\n", "use(result.count)\n", beside)
    learn(project, "--from-commit", "HEAD", "--not", spared)
    assert flagged(project) == ["b.ts:1"]
    assert "table.rowCount" in project.read("playbook/learnt.md").partition("## Good")[2]


@pytest.mark.parametrize("code", ["import time\ntime.sleep(3)\n", "x = 1\n"])
def test_a_pattern_alone_gives_a_lesson_that_passes_its_test(project, code):
    project.write({**SETTINGS, "a.py": code})
    assert best(project, "--pattern", "time.sleep(...)") == {"match": "time.sleep(...)"}
    assert project.run("test").returncode == 0


def test_a_pattern_is_proved_on_the_commit_that_it_is_given_with(project):
    fixed(project, "a.py", "n = old(1)\nkeep()\n", "n = new(1)\nkeep()\n")
    wrong = project.run("add-lesson", "--from-commit", "HEAD", "--pattern", "keep()", "--yes")
    assert (wrong.returncode, "does not flag code that this commit fixed" in wrong.stderr) == (
        1,
        True,
    )
    learn(project, "--from-commit", "HEAD", "--pattern", "old(...)")
    assert "## Good\n```python\nn = new(1)\n```" in project.read("playbook/learnt.md")


def test_nothing_is_written_on_a_dry_run_or_with_no_terminal_and_no_choice(project):
    fixed(project, "a.js", "use(r.rowCount)\n", "use(r.count)\n", {"b.js": "q.rowCount\n"})
    dry = project.run("add-lesson", "--from-commit", "HEAD", "--dry-run")
    assert (dry.returncode, "## Rule" in dry.stdout) == (0, True)
    undecided = project.run("add-lesson", "--from-commit", "HEAD")
    assert (undecided.returncode, "--yes" in undecided.stderr) == (1, True)
    listed = project.json("add-lesson", "--from-commit", "HEAD")
    assert listed["candidates"][0]["hits"] == [
        {"path": "b.js", "line": 1, "column": 1, "code": "q.rowCount"}
    ]
    assert project.git("status", "--porcelain") == ""
    chosen = project.json("add-lesson", "--from-commit", "HEAD", "--candidate", "2")
    assert listed["candidates"][1]["rule"]["match"] in project.read(chosen["lesson"]["path"])


def test_a_lesson_is_never_overwritten_and_yes_only_mentions_one_that_covers_it(project):
    text = lesson({"languages": ["js", "ts"], "match": "$X.rowCount"}, bad="a.rowCount", good="a.n")
    fixed(project, "a.js", "r.rowCount\n", "r.count\n", {"playbook/db/rows.md": text})
    refused = project.run("add-lesson", "--from-commit", "HEAD", "--yes", "--id", "Rows")
    assert (refused.returncode, "already a lesson" in refused.stderr) == (2, True)
    answer = learn(project, "--from-commit", "HEAD")
    assert (answer["covered_by"], answer["written"]) == (["rows"], True)
    assert project.read("playbook/db/rows.md") == text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "no uncommitted edit"),
        (("--from-commit", "HEAD"), "first commit"),
        (("--from-commit", "nowhere"), "no commit `nowhere`"),
        (("--bad", "f(", "--good", "g()", "--language", "python"), "do not all parse"),
        (("--bad", "src/gone.py", "--good", "g()"), "no such file"),
        (("--bad", "f()", "g()"), "its own `--bad`"),
        (("--bad", "f()", "--good", "f()"), "also given as a good one"),
        (("--bad", "f()", "--good", "g()", "--not", "a.py:9"), "no such line"),
        (("--pattern", "f((", "--language", "python"), "does not parse"),
        (("--advice", "Mind.", "--id", "../up"), "cannot be an id"),
    ],
)
def test_bad_input_is_refused_with_its_cause(project, arguments, cause):
    project.write({"a.py": "x = 1\n"}).commit()
    done = project.run("add-lesson", "--yes", *arguments)
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_a_merge_gives_what_it_brought_in(project):
    project.write({**SETTINGS, "a.js": "r.rowCount\n"}).commit()
    project.git("checkout", "-qb", "fix")
    project.write({"a.js": "r.count\n"}).commit()
    project.git("checkout", "-q", "main")
    project.write({"b.js": "x()\n"}).commit()
    project.git(
        "merge", "-q", "--no-ff", "fix", "-m", "Merge pull request #1 from a/fix\n\nRead count"
    )
    assert best(project, "--from-commit", "HEAD")["match"] == "$OBJECT.rowCount"
    assert "From the fix “Read count”." in project.read("playbook/learnt.md")


def test_a_shallow_clone_says_how_to_get_the_parent(project, tmp_path_factory):
    fixed(project, "a.js", "r.rowCount\n", "r.count\n")
    clone = Folder(tmp_path_factory.mktemp("clone"))
    clone.git("clone", "-q", "--depth", "1", project.root.as_uri(), ".")
    done = clone.run("add-lesson", "--from-commit", "HEAD", "--yes")
    assert (done.returncode, "git fetch --deepen=1" in done.stderr) == (2, True)


def test_a_fix_is_found_in_a_renamed_file_with_crlf_among_binary_files(project):
    code = "\ufeff// café\r\n" + "".join(f"step{n}()\r\n" for n in range(9))
    project.write({**SETTINGS, "a.js": code + "use(r.rowCount)\r\n", "i.png": b"\0\1"}).commit()
    project.git("mv", "a.js", "b é.js")
    project.write({"b é.js": code + "use(r.count)\r\n", "i.png": b"\0\2"}).commit()
    assert best(project, "--from-commit", "HEAD")["match"] == "$OBJECT.rowCount"
    binary = project.run("add-lesson", "--from-commit", "HEAD", "--yes", "i.png")
    assert (binary.returncode, "binary" in binary.stderr) == (1, True)


def test_a_commit_of_500_files_gives_its_one_repeated_edit(project):
    def files(method, step):
        return {
            f"m{n}.py": f"N = {n + step}\n" + f"log.{method}(N)\n" * (n % 50 == 0)
            for n in range(500)
        }

    project.write({**SETTINGS, **files("warn", 0)}).commit()
    project.write(files("warning", 1)).commit()
    assert best(project, "--from-commit", "HEAD")["match"] == "log.warn(...)"


@pytest.mark.parametrize(
    ("path", "code", "examples"),
    [
        ("a.rs", "fn f() { a.read().unwrap(); }", ("file.read().unwrap()", "file.read()?")),
        ("a.py", "try: f()\nexcept:\n    pass", ("except:\n    pass", "except E:\n    raise")),
        (
            "a.py",
            "yaml.load(a, Loader=yaml.Loader)",
            ("yaml.load(s, Loader=yaml.Loader)", "yaml.safe_load(s)"),
        ),
    ],
)
def test_loose_code_is_read_in_the_language_of_the_project(project, path, code, examples):
    project.write({**SETTINGS, path: f"{code}\n"})
    learn(project, "--bad", examples[0], "--good", examples[1])
    assert [each.partition(":")[0] for each in flagged(project)] == [path]
