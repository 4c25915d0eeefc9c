"""replay: a lesson on the commit that it came from, and on history."""

import pytest

from harness import lesson


def teach(project, source="", match="$X.rowCount"):
    front = f"source: {source}" if source else ""
    text = lesson({"languages": ["js"], "match": match}, front=front)
    return project.write({"playbook/rows.md": text})


@pytest.fixture
def fix(project):
    project.write({"a.js": "use(r.rowCount)\nkeep(q.rowCount)\n"}).commit("Start")
    return project.write({"a.js": "use(r.count)\nkeep(q.rowCount)\n"}).commit("Read the count")


@pytest.mark.parametrize("form", ["{}", "https://example.com/a/b/commit/{}"])
def test_the_lesson_would_have_stopped_its_incident_whatever_the_work_tree_holds(
    project, fix, form
):
    teach(project, form.format(fix)).write({"a.js": "unsaved(\n"})
    status = project.git("status", "--porcelain")
    answer = project.json("replay", "rows")
    [commit] = answer["commits"]
    assert (answer["passed"], commit["commit"]) == (True, fix)
    assert [[f["line"] for f in commit[key]] for key in ("fixed", "remaining", "introduced")] == [
        [1],
        [2],
        [],
    ]
    assert (project.read("a.js"), project.git("status", "--porcelain")) == ("unsaved(\n", status)


@pytest.mark.parametrize(
    ("match", "said"),
    [
        ("$X.other", "would not have stopped"),
        ("$X.count", "fix does not pass"),
        ("use(...)", "would not have stopped"),
    ],
)
def test_a_lesson_that_misses_its_incident_or_flags_the_fix_fails(project, fix, match, said):
    done = teach(project, fix, match).run("replay", "rows")
    assert (done.returncode, said in done.stdout) == (1, True)


@pytest.mark.parametrize(
    ("source", "cause"),
    [("", "names no commit"), ("abcdef1234", "no commit `abcdef1234`"), ("HEAD~1", "first commit")],
)
def test_a_source_that_cannot_be_replayed_is_no_verdict(project, fix, source, cause):
    done = teach(project, source).run("replay", "rows")
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_since_names_the_commits_that_brought_the_mistake_in_and_no_move_or_merge(project, fix):
    project.git("checkout", "-qb", "side")
    first = project.write({"b.js": "one()\nb.rowCount\n"}).commit("Add one")
    project.git("checkout", "-q", "main")
    project.git("mv", "a.js", "c.js")
    project.commit("Rename")
    second = project.write({"c.js": "new1(q.rowCount)\nuse(r.count)\nkeep(q.rowCount)\n"}).commit(
        "Add two"
    )
    project.git("merge", "-q", "--no-ff", "side", "-m", "Merge")
    answer = teach(project).json("replay", "rows", "--since", fix)
    found = {
        c["commit"]: [(f["path"], f["line"]) for f in c["introduced"]] for c in answer["commits"]
    }
    assert found == {first: [("b.js", 2)], second: [("c.js", 1)]}
    assert answer["commits_checked"] == 4
