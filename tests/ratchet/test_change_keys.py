"""`change` and `unless-changed`."""

import json
import re

import pytest

from branched import BARE, WEAKENED, based, edit, judged, places
from gated import add_remote, push, settings
from guardlint import GuardlintError
from harness import FENCE, lesson

APPLIED = {"languages": ["any"], "paths": ["migrations/"], "change": ["edited", "deleted"]}
SCHEMA = {"languages": ["python"], "paths": ["models.py"], "change": "edited"}
SCHEMA["unless-changed"] = ["migrations/"]
FIRST, SECOND = "migrations/1.sql", "migrations/2.sql"
IGNORE = "-- guardlint: ignore[r] it never ran anywhere\n"


def example(heading, *fences):
    return f"\n## {heading}\n" + "".join(f"{FENCE}{info}\nx\n{FENCE}\n" for info in fences)


def start(project, rule=APPLIED, **files):
    text = lesson(rule) + example("Bad", "change=edited") + example("Good", "change=added")
    first = {"playbook/rowcount.md": None, "playbook/r.md": text, "guardlint.toml": settings()}
    return based(project, {**first, FIRST: "select 1;\n", "models.py": "a = 1\n", **files})


@pytest.mark.parametrize(
    ("rule", "change", "flagged"),
    [
        (APPLIED, {FIRST: "select 2;\n"}, [FIRST]),
        ({**APPLIED, "change": "added"}, {"migrations/a.bin": b"\0\1"}, ["migrations/a.bin"]),
        (APPLIED, {FIRST: None}, [FIRST]),
        (APPLIED, {FIRST: None, SECOND: "select 1;\n"}, [FIRST]),
        (APPLIED, {SECOND: "select 2;\n", FIRST: "select 1;\r\n"}, []),
        (SCHEMA, {"models.py": "a = 2\n"}, ["models.py"]),
        (SCHEMA, {"models.py": "a = 2\n", FIRST: None}, ["models.py"]),
        (SCHEMA, {"models.py": "a = 2\n", SECOND: "select 2;\n"}, []),
        (
            {**APPLIED, "change": "added", "must-contain": {"text": "down"}},
            {SECOND: "up\n", "migrations/3.sql": "up down\n"},
            [SECOND],
        ),
    ],
)
def test_a_change_is_flagged_with_or_without_a_named_base(project, rule, change, flagged):
    edit(start(project, rule), change)
    assert places(project) == [("r", path, 1) for path in flagged]
    assert [each.path for each in project.check().findings] == flagged
    project.commit()
    assert [each.path for each in project.check().findings] == flagged
    assert project.check("src/z.ts").findings == ()


def test_what_a_sparse_checkout_leaves_out_is_not_deleted(project):
    start(project).git("sparse-checkout", "set", "playbook")
    assert project.check().exit_code() == 0


def test_a_person_can_allow_the_change(project):
    edit(start(project), {FIRST: None})
    assert [each.severity for each in judged(project, allow_weakening=True)] == ["note"]


def test_a_suppression_answers_only_for_the_change_that_adds_it(project):
    edit(start(project), {FIRST: f"{IGNORE}select 2;\n"})
    assert (project.check().findings, places(project)) == ((), [(WEAKENED, FIRST, 1)])
    project.commit()
    project.git("branch", "-f", "main")
    assert project.check().findings == ()
    assert places(edit(project, {FIRST: f"{IGNORE}select 3;\n"})) == [("r", FIRST, 1)]


def test_with_no_base_the_run_says_that_the_lesson_did_not_apply(project):
    project.write({"guardlint.toml": BARE, "playbook/r.md": lesson(APPLIED), FIRST: "select 1;"})
    for _ in ("no repository", "no default branch"):
        done = project.run("check")
        assert (done.returncode, "`r` did not apply" in done.stdout) == (0, True)
        assert "`r` did not apply" in project.json("check")["remarks"][0]
        project.commit()
        project.git("branch", "-M", "work")


def test_the_baseline_does_not_freeze_a_change(project):
    edit(start(project), {FIRST: "select 2;\n"}).run("baseline")
    assert [each.lesson for each in project.check().findings] == ["r"]


def test_replay_names_the_commits_that_made_such_a_change(project):
    edit(start(project), {SECOND: "select 2;\n"}).commit("Add")
    edit(project, {FIRST: None}).commit("Squash")
    said = project.run("replay", "r", "--since", "main").stdout
    assert ("1 of 2 commits" in said, "Squash" in said) == (True, True)


def stop(project):
    event = {"hook_event_name": "Stop", "session_id": "s", "cwd": str(project.root)}
    return project.run("hook", "claude", stdin=json.dumps(event)).stdout


def test_the_push_the_stop_and_ci_agree_about_a_migration_that_is_pushed_but_not_merged(project):
    add_remote(start(project))
    assert project.run("init", "--git-hook").returncode == 0
    edit(project, {SECOND: "select 2;\n"}).commit()
    assert push(project, "change").returncode == 0
    edit(project, {SECOND: "select 3;\n"}).commit()
    assert (SECOND in stop(project), places(project, base="origin/main")) == (False, [])
    assert SECOND not in push(project, "change").stdout
    edit(project, {FIRST: "select 3;\n"}).commit()
    assert (FIRST in stop(project), places(project, base="origin/main")) == (
        True,
        [("r", FIRST, 1)],
    )
    refused = push(project, "change")
    assert (refused.returncode, FIRST in refused.stdout) == (1, True)


def test_the_command_that_the_stop_hook_names_gives_what_the_hook_found(project):
    add_remote(start(project))
    edit(project, {SECOND: "select 2;\n"}).commit()
    project.git("push", "-q", "-u", "origin", "change")
    # More findings than the hook has room for, so that it names a command.
    many = {f"migrations/{'a' * 100}{number}.sql": "select 1;\n" for number in range(200)}
    project.git("checkout", "-q", "main")
    project.write(many).commit()
    project.git("push", "-q", "origin", "main")
    project.git("checkout", "-q", "change")
    project.git("merge", "-q", "--no-edit", "main")
    project.git("push", "-q")
    edit(project, dict.fromkeys([*many, SECOND], "select 3;\n"))
    [command] = re.findall(r"`guardlint (check [^`]+)`", stop(project))
    assert {each["path"] for each in project.json(*command.split())["findings"]} == set(many)


@pytest.mark.parametrize("content", [None, f"{IGNORE}select 3;\n"])
def test_the_push_leaves_a_deletion_or_a_suppression_to_the_person_who_reviews(project, content):
    add_remote(start(project))
    assert project.run("init", "--git-hook").returncode == 0
    edit(project, {FIRST: content}).commit()
    pushed = push(project, "change")
    assert (pushed.returncode, FIRST in pushed.stdout) == (0, True)
    assert project.run("check", "--base", "origin/main").returncode == 1


def test_examples_say_what_happened_to_each_file(project):
    def tested(*good):
        text = lesson(SCHEMA) + example("Bad", "change=edited") + example("Good", *good)
        return project.write({"playbook/r.md": text}).run("test").returncode

    assert tested("change=edited", f"with={SECOND} change=added") == 0
    assert tested("change=edited", f"with={SECOND}") == 1


@pytest.mark.parametrize(
    ("keys", "is_weaker"),
    [
        ({"change": ["added", "edited"]}, False),
        ({"unless-changed": ["migrations/*.sql"]}, False),
        ({"change": "added"}, True),
        ({"unless-changed": ["migrations/", "docs/"]}, True),
    ],
)
def test_an_edit_to_the_rule_is_a_weakening_unless_it_is_proved_as_strict(project, keys, is_weaker):
    edit(start(project, SCHEMA), {"playbook/r.md": lesson(SCHEMA | keys)})
    assert places(project) == [(WEAKENED, "playbook/r.md", 1)] * is_weaker


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({**APPLIED, "change": "renamed"}, "cannot be `renamed`"),
        ({**APPLIED, "text": "a"}, "cannot be used together"),
        ({**APPLIED, "fix": "a"}, "Leave `fix` out"),
        ({"languages": ["any"], "text": "a", "unless-changed": "b"}, "belongs to `change`"),
    ],
)
def test_a_wrong_rule_is_refused(project, rule, cause):
    with pytest.raises(GuardlintError, match=cause):
        project.write({"playbook/r.md": lesson(rule)}).check()


def test_a_person_can_allow_the_change_without_naming_a_base(project):
    edit(start(project), {FIRST: None})
    [finding] = project.json("check", "--allow-weakening")["findings"]
    assert (finding["path"], finding["severity"]) == (FIRST, "note")


@pytest.mark.parametrize(("change", "warns"), [("added", False), ("edited", True)])
def test_a_folder_to_which_nothing_may_be_added_need_not_exist(project, change, warns):
    start(project, {**APPLIED, "paths": ["legacy/"], "change": change})
    assert ("matches no file" in project.run("test").stdout) == warns
