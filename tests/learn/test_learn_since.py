"""`add-lesson --since` finds the lessons in a history."""

import pytest

from incidents import SETTINGS


@pytest.fixture
def history(project):
    counts = {f"count{n}.ts": f"use(r{n}.rowCount)\n" for n in range(6)}
    clocks = {f"clock{n}.py": "import time\ntime.clock()\n" for n in range(5)}
    project.write({**SETTINGS, **counts, **clocks, "limit.py": "LIMIT = 1\n"}).commit()
    project.git("tag", "start")
    for numbers in ((0, 1), (2, 3)):
        project.write({f"count{n}.ts": f"use(r{n}.count)\n" for n in numbers}).commit("Fix a count")
    project.write({"limit.py": "LIMIT = 2\n"}).commit("Fix the limit")
    project.write({"new.py": "print(1)\n"}).commit("Add a script")
    mended = {f"clock{n}.py": "import time\ntime.monotonic()\n" for n in range(3)}
    project.write(mended).commit("Fix the clock")
    return project


def test_fixes_that_agree_are_one_lesson_and_the_most_repeated_comes_first(history):
    answer = history.json("add-lesson", "--since", "start", "--dry-run")
    found = [(x["rule"]["match"], len(x["commits"]), x["count"]) for x in answer["candidates"]]
    assert found == [("$OBJECT.rowCount", 2, 2), ("time.clock()", 1, 2)]
    assert (answer["commits_checked"], answer["written"]) == (5, False)
    assert history.git("status", "--porcelain") == ""


def test_yes_writes_proved_lessons_and_a_second_run_offers_none(history):
    assert history.run("add-lesson", "--since", "start").returncode == 1
    assert history.git("status", "--porcelain") == ""
    assert history.run("add-lesson", "--since", "start", "--yes").returncode == 0
    assert history.run("test").returncode == 0
    assert history.run("replay", "row-count-not-count").returncode == 0
    assert len(history.check().findings) == 4
    again = history.run("add-lesson", "--since", "start", "--yes")
    assert (again.returncode, again.stderr.count("already covers")) == (1, 2)


def test_a_feature_gives_no_lesson_and_a_fix_that_is_made_twice_counts_once(project):
    old, new = ({f"{x}.ts": f"use({x}.{word})\n" for x in "ab"} for word in ("rowCount", "count"))
    project.write({**SETTINGS, **old}).commit()
    for _ in range(2):
        project.write(new).commit("Fix the count")
        project.write(old).commit("[3.1] Add the row count")
    [only] = project.json("add-lesson", "--since", "HEAD~4", "--dry-run")["candidates"]
    assert (only["rule"]["match"], len(only["commits"])) == ("$OBJECT.rowCount", 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(("nowhere",), "no commit `nowhere`"), (("HEAD", "--id", "x"), "does not go with `--id`")],
)
def test_bad_input_is_refused_with_its_cause(project, arguments, cause):
    project.write(SETTINGS).commit()
    done = project.run("add-lesson", "--since", *arguments)
    assert (done.returncode, cause in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("use(r.rowCount)\nkeep(s.rowCount)\n", "use(r.count)\nkeep(s.rowCount)\n"),
        ("function f(n) { use(r.rowCount) }\n", "function f(n) { use(r.countOf(n)) }\n"),
        ("use(r.connection)\n", "use(r.socket)\n"),
    ],
    ids=["left alone in the same file", "needs a local variable", "any object's member"],
)
def test_a_fix_that_is_about_its_own_places_is_not_offered(project, old, new):
    project.write({**SETTINGS, **{f"{x}.ts": old for x in "abc"}}).commit()
    project.write({f"{x}.ts": new for x in "abc"}).commit("Fix the count")
    assert project.json("add-lesson", "--since", "HEAD^", "--dry-run")["candidates"] == []
