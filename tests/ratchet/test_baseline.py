"""The baseline freezes old findings, and only falls."""

import random
import subprocess

import pytest

from baselined import BASELINE, CLEAN, REVOKE, ROWCOUNT, STALE, fixed, frozen, lower, verdict
from guardlint import GuardlintError
from guardlint.project.project import open_project
from guardlint.ratchet.baseline.update import update
from harness import lesson

PURGE = REVOKE.replace("revoke(", "purge(")


def entries(project):
    return project.read(BASELINE).split("\n")[4:-1]


def test_the_first_run_records_each_finding_on_a_readable_line(project):
    project.write({"playbook/rowcount.md": lesson(ROWCOUNT), "b.ts": PURGE, "a.ts": REVOKE})
    project.write({"guardlint.toml": "builtin = false\n"})
    assert project.run("check").returncode == 1
    assert project.json("baseline")["added"] == 2
    first, second = entries(project)
    assert first.startswith("a.ts rowcount ") and second.startswith("b.ts rowcount ")
    assert first.endswith(":revoke # return report(result.rowCount > 0, 'revoked')")
    done = project.run("check")
    assert (done.returncode, done.stdout) == (0, "No findings in 2 files; 2 in the baseline.\n")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"b.ts": "use(other.rowCount)\n"}, [("rowcount", "b.ts")]),
        ({"a.ts": REVOKE + REVOKE}, [("rowcount", "a.ts")]),
        ({"0.ts": REVOKE}, [("rowcount", "0.ts")]),
        ({"a.ts": fixed(REVOKE) + PURGE}, [("rowcount", "a.ts"), STALE]),
        ({"a.ts": fixed(REVOKE), "b.ts": PURGE}, [("rowcount", "b.ts"), STALE]),
        (
            {"a.ts": fixed(REVOKE).replace("  return", "  log(result.rowCount)\n  return")},
            [("rowcount", "a.ts"), STALE],
        ),
    ],
    ids=["new", "copy", "copy elsewhere", "swap", "swap across files", "swap in a function"],
)
def test_a_finding_that_was_not_there_fails_and_is_not_taken_in(project, change, expected):
    frozen(project, {"a.ts": REVOKE}).write(change)
    assert verdict(project) == expected
    assert lower(project).added == 0
    assert verdict(project) == expected[:1]


def test_a_fix_fails_until_the_baseline_is_lowered_and_then_cannot_come_back(project):
    frozen(project, {"a.ts": REVOKE}).write({"a.ts": fixed(REVOKE)})
    done = project.run("check")
    assert done.returncode == 1 and "Run `guardlint baseline`" in done.stdout
    assert "0 added, 1 removed" in project.run("baseline").stdout
    assert verdict(project) == []
    project.write({"a.ts": REVOKE})
    lower(project)
    assert verdict(project) == [("rowcount", "a.ts")]


def merged(project, first, second):
    """Lower the baseline on two branches, merge them, and say whether git met a conflict."""
    for branch, files in (("first", first), ("second", second)):
        project.git("checkout", "-q", "-b", branch, "main")
        lower(project.write(files))
        project.commit(branch)
    command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", "merge", "first"]
    return subprocess.run(command, cwd=project.root, capture_output=True).returncode != 0


def test_two_lowerings_merge(project):
    frozen(project, {"a.ts": REVOKE, "b.ts": REVOKE, "c.ts": REVOKE})
    assert not merged(project, {"a.ts": CLEAN}, {"c.ts": CLEAN})
    assert verdict(project) == []
    assert len(entries(project)) == 1


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_baseline_resolves_a_conflict_and_takes_nothing_in(project, style):
    frozen(project, {"a.ts": REVOKE, "b.ts": PURGE}).git("config", "merge.conflictStyle", style)
    assert merged(project, {"a.ts": CLEAN}, {"b.ts": CLEAN})
    done = project.run("check")
    assert done.returncode == 2 and "guardlint baseline" in done.stderr
    lower(project.write({"c.ts": "use(r.rowCount)\n"}))
    assert entries(project) == []
    assert verdict(project) == [("rowcount", "c.ts")]


def test_two_branches_that_fix_different_twins_never_merge_into_a_stale_baseline(project):
    twin, gap = "use(r.rowCount)\n", "a()\nb()\nc()\n"
    frozen(project, {"a.ts": twin + gap + twin})
    if merged(project, {"a.ts": fixed(twin) + gap + twin}, {"a.ts": twin + gap + fixed(twin)}):
        lower(project)
    assert verdict(project) == []


@pytest.mark.parametrize("padding", [0, 60])
def test_a_narrow_lesson_folded_into_a_wide_one_passes_and_frees_no_entry(project, padding):
    code = f"use({'1 + ' * padding}0 < r.rowCount)\n"
    narrow = {**ROWCOUNT, "match": "$N < $R.rowCount"}
    frozen(project, {"a.ts": code}, wide=lesson(ROWCOUNT), narrow=lesson(narrow))
    assert len(entries(project)) == 2
    (project.root / "playbook/narrow.md").unlink()
    project.write({"playbook/wide.md": lesson(ROWCOUNT, front="aliases: [narrow]")})
    assert verdict(project) == []
    assert verdict(project.write({"b.ts": code})) == [("wide", "b.ts")]
    assert verdict(project.write({"b.ts": "", "a.ts": code * 2})) == [("wide", "a.ts")]
    lower(project.write({"a.ts": code}))
    assert [line.split()[1] for line in entries(project)] == ["wide"]


def test_two_lessons_that_flag_one_statement_can_be_merged(project):
    rules = [ROWCOUNT, {**ROWCOUNT, "match": "$R.rows"}]
    code = "use(r.rowCount, r.rows)\n"
    frozen(project, {"a.ts": code}, one=lesson(rules[0]), two=lesson(rules[1]))
    project.git("rm", "-q", "playbook/one.md", "playbook/two.md")
    project.write({"playbook/both.md": lesson(rules, front="aliases: [one, two]")})
    assert verdict(project) == []


def test_a_warning_is_kept_quiet_and_never_fails_new_or_fixed(project):
    frozen(project, {"a.ts": REVOKE}, rowcount=lesson(ROWCOUNT, front="severity: warning"))
    report = project.write({"a.ts": fixed(REVOKE)}).check()
    assert (report.exit_code(), report.exit_code("warning")) == (0, 1)
    assert project.write({"b.ts": PURGE}).check().exit_code() == 0


def test_mended_code_that_did_not_parse_leaves_a_warning(project):
    frozen(project, {"a.ts": "const a = @@ rowCount ]] ((\n"}).write({"a.ts": CLEAN})
    [stale] = project.check().findings
    assert "`unparsed-code`" in stale.message and stale.severity == "warning"


def test_settings_cannot_hide_a_stale_entry(project):
    frozen(project, {"a.ts": REVOKE}).write({"a.ts": CLEAN})
    off = (
        'builtin = false\ndisable = ["stale-baseline"]\n[lessons.stale-baseline]\nseverity = "note"'
    )
    assert project.write({"guardlint.toml": off}).run("check").returncode != 0


def test_accept_takes_in_one_lesson_only(project):
    frozen(project, {"a.ts": REVOKE})
    project.write({"playbook/run.md": lesson({**ROWCOUNT, "match": "db.run(...)"}), "b.ts": PURGE})
    assert "run (2)" in project.run("baseline").stdout
    assert project.run("baseline", "--accept", "run").returncode == 0
    assert verdict(project) == [("rowcount", "b.ts")]
    assert update(open_project(project.root), ["rowcount"]).added == 1
    assert "Did you mean `run`" in project.run("baseline", "--accept", "rum").stderr


def test_a_run_never_calls_an_entry_stale_that_it_did_not_look_for(project):
    other = lesson({**ROWCOUNT, "match": "absent()"})
    frozen(project, {"src/a.ts": REVOKE}, rowcount=lesson(ROWCOUNT), other=other)
    project.write({"src/a.ts": CLEAN})
    assert verdict(project, "clean.ts") == verdict(project, select=["other"]) == []
    assert verdict(project, "src") == verdict(project, select=["rowcount"]) == [STALE]
    project.write({"guardlint.toml": 'builtin = false\ndisable = ["rowcount"]\n'})
    assert verdict(project) == []
    assert lower(project).entries == 1


def test_a_run_on_one_file_gives_it_the_verdict_of_a_whole_run(project):
    chance = random.Random(6)
    pieces = [REVOKE, PURGE, "use(r.rowCount)\n", CLEAN]
    names = ["a.ts", "b.ts", "c.ts"]

    def shuffled():
        return {name: "".join(chance.choices(pieces, k=chance.randint(0, 2))) for name in names}

    frozen(project, {})
    for _ in range(15):
        (project.root / BASELINE).unlink()
        lower(project.write(shuffled()))
        whole = project.write(shuffled()).check().findings
        for name in names:
            about = [(f.path, f.line) for f in whole if name == f.path or name in f.message]
            assert [(f.path, f.line) for f in project.check(name).findings] == about


@pytest.mark.parametrize(
    "broken",
    [
        REVOKE.encode("utf-16"),
        "function f( {{ result.rowCount ]",
        REVOKE.replace("id) {", "id)"),
        REVOKE.replace("id)\n", "id\n"),
    ],
    ids=["UTF-16", "unparsed", "no brace", "no bracket"],
)
def test_an_entry_whose_file_could_not_be_checked_is_kept(project, broken):
    frozen(project, {"a.ts": REVOKE, "b.ts": "use(r.rowCount)\n"})
    project.write({"a.ts": broken, "b.ts": CLEAN})
    assert project.check().exit_code() != 0
    lower(project)
    assert verdict(project.write({"a.ts": REVOKE})) == []


def test_odd_paths_and_a_crlf_baseline_survive(project):
    names = ["my dir/é 100%.ts", "#a.ts", "=======.ts", "line\nbreak.ts", "version 1.ts"]
    frozen(project, dict.fromkeys(names, REVOKE))
    saved = "\ufeff" + project.read(BASELINE).replace("\n", "\r\n")
    assert not lower(project.write({BASELINE: saved})).written
    assert verdict(project) == []


def test_a_rule_for_any_text_does_not_flag_the_baseline(project):
    rule = {"languages": ["any"], "text": "hunter2"}
    frozen(project, {"notes.txt": "hunter2 opens\nthe word is hunter2\n"}, secret=lesson(rule))
    assert verdict(project.write({"notes.txt": "new\nhunter2 opens\nthe word is hunter2\n"})) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "no `version`"), ("version 2\n", "Upgrade"), ("version 1\n{}\n", ":2: this line")],
)
def test_a_damaged_baseline_is_refused_and_left_alone(project, text, cause):
    done = frozen(project, {"a.ts": REVOKE}).write({BASELINE: text}).run("baseline")
    assert done.returncode == 2 and cause in done.stderr
    assert project.read(BASELINE) == text


def test_any_bytes_in_the_baseline_give_a_verdict_or_a_clear_error(project):
    whole = frozen(project, {"a.ts": REVOKE * 2, "b c.ts": PURGE}).read(BASELINE).encode()
    chance, outcomes = random.Random(1), set()
    for _ in range(60):
        data = bytearray(whole)
        at = chance.randrange(100, len(data))
        data[at : at + chance.randint(0, 3)] = chance.choice(
            [b" ", b"\n", b"%", b"\xff", b"%00", b"("]
        )
        try:
            outcomes.add(project.write({BASELINE: bytes(data)}).check().exit_code())
        except GuardlintError as error:
            outcomes.add(error.path)
    assert outcomes == {0, 1, BASELINE}


def test_show_gives_the_debt_by_lesson_and_folder_and_its_trend(project):
    frozen(project, {"src/a.ts": REVOKE + PURGE, "lib/b.ts": REVOKE, "c.ts": PURGE})
    lower(project.write({"c.ts": CLEAN}))
    project.commit()
    shown = project.json("baseline", "--show")
    assert (shown["lessons"], shown["folders"]) == ({"rowcount": 3}, {"src": 2, "lib": 1})
    assert [point["entries"] for point in shown["trend"]] == [4, 3]
    assert "       2  src\n" in project.run("baseline", "--show").stdout
