"""`guardlint consolidate`, from the plan to the files that it leaves."""

import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest

from guardlint.consolidate.proposal import overlap
from guardlint.project.project import open_project
from harness import REPOSITORY, Folder, lesson
from playbooks import CONSOLE, ROWS, applied, flagged, kinds, one, playbook, rule

FIXTURE = REPOSITORY / "fixtures" / "overlapping"


def snapshot(project):
    paths = sorted((project.root / "playbook").rglob("*"))
    return {path.name.removesuffix(".md"): path.read_bytes() for path in paths if path.is_file()}


@pytest.fixture
def overlapping(project):
    shutil.copytree(FIXTURE, project.root, dirs_exist_ok=True)
    return project


def test_the_plan_finds_what_is_planted_and_leaves_the_near_misses(overlapping):
    plan = overlapping.json("consolidate")
    assert (plan["before"], plan["after"]) == (
        {"lessons": 41, "rules": 40},
        {"lessons": 31, "rules": 31},
    )
    found = {each["id"]: (each["action"], each["basis"]) for each in plan["proposals"]}
    assert {name for name, (action, _) in found.items() if action == "apply"} == {
        *("duplicate:hardcoded-aws-key", "duplicate:row-count", "family:no-console"),
        *("family:weak-hash", "scope:env-in-api", "scope:exit-in-api", "subsumed:naive-utcnow"),
        *("subsumed:row-count", "subsumed:unverified-tls"),
    }
    assert found.items() >= {
        ("widening:no-console", ("offer", "observed")),
        ("family:pickle", ("offer", "proved")),
        ("overlap:select-star+sql-by-concatenation", ("report", "observed")),
        ("overlap:shell-true+shell-with-input", ("report", "proved")),
        ("conflict:date-get-time+no-date-now", ("report", "observed")),
        ("conflict:parse-int-radix+parse-int-accepts-junk", ("report", "observed")),
        ("dead:alert-in-checkout", ("report", "proved")),
        ("dead:legacy-jquery-ajax", ("report", "observed")),
        ("dead:it-only+focused-test", ("report", "observed")),
    }
    assert snapshot(overlapping) == snapshot(Folder(FIXTURE))


def test_applying_loses_nothing_and_a_second_run_changes_nothing(overlapping):
    before = open_project(overlapping.root).playbook
    places = {place[1:] for place in flagged(overlapping)}
    assert overlapping.run("consolidate", "--check").returncode == 1
    applied(overlapping)
    after = open_project(overlapping.root)
    for old in before:
        new = after.lesson(old.id)
        assert all(part in new.text for part in (old.title, old.story))
        assert old.instruction in new.instruction
        assert {(e.kind, e.code) for e in old.examples} <= {(e.kind, e.code) for e in new.examples}
        assert {*old.tags, *old.sources} <= {*new.tags, *new.sources}
    assert {place[1:] for place in flagged(overlapping)} == places
    assert overlapping.run("test").returncode == 0
    files = snapshot(overlapping)
    applied(overlapping)
    assert snapshot(overlapping) == files
    assert overlapping.run("consolidate", "--check").returncode == 0


def test_a_baseline_and_the_ratchet_accept_the_merged_playbook(overlapping):
    assert overlapping.run("baseline").returncode == 0
    overlapping.commit()
    applied(overlapping)
    assert overlapping.json("check", "--base", "HEAD")["findings"] == []


def test_the_diff_is_what_apply_writes(overlapping, tmp_path_factory):
    copy = Folder(shutil.copytree(FIXTURE, tmp_path_factory.mktemp("copy") / "project"))
    patch = overlapping.run("consolidate", "--diff").stdout
    subprocess.run(["git", "apply"], input=patch, text=True, cwd=copy.root, check=True)
    applied(overlapping)
    assert snapshot(copy) == snapshot(overlapping)


@pytest.mark.parametrize("deleted", [0, 5])
def test_the_run_after_an_interrupted_one_ends_in_the_same_files(
    overlapping, deleted, monkeypatch, tmp_path_factory
):
    whole = Folder(shutil.copytree(FIXTURE, tmp_path_factory.mktemp("whole") / "project"))
    applied(whole)
    unlink, gone = Path.unlink, []

    def interrupted(path):
        if path.suffix == ".md":
            if len(gone) == deleted:
                raise KeyboardInterrupt
            gone.append(path)
        unlink(path)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "unlink", interrupted)
        applied(overlapping)
    applied(overlapping)
    assert snapshot(overlapping) == snapshot(whole)


def test_a_wider_rule_is_made_only_when_named(project):
    playbook(project, CONSOLE, {"src/a.ts": "console.log(1)\nconsole.table(1)\n"})
    assert kinds(project)["widening:no-console"]["places"] == [{"path": "src/a.ts", "line": 2}]
    applied(project)
    assert len(flagged(project)) == 1
    applied(project, "widening:no-console")
    assert len(flagged(project)) == 2
    assert len(flagged(project, select=["no-console-log"])) == 1


def test_an_observed_fold_is_made_only_when_named(project):
    lessons = {"wide": one("f($A, $A)", "f(a, a)"), "narrow": one("f(1, 1)", "f(1, 1)")}
    playbook(project, lessons, {"src/a.ts": "f(1, 1)\n"})
    assert kinds(project)["subsumed:wide+narrow"]["basis"] == "observed"
    assert len(applied(project)) == 2
    assert list(applied(project, "subsumed:wide+narrow")) == ["wide"]


@pytest.mark.parametrize(("name", "offer"), [("log", "scope:a"), ("warn", "family:console")])
def test_a_merge_that_raises_a_severity_is_made_only_when_named(project, name, offer):
    lessons = {
        "a": lesson(rule("console.log(...)", paths=["lib/**"])),
        "b": lesson(rule(f"console.{name}(...)", paths=["src/**"]), front="severity: warning"),
    }
    assert len(applied(playbook(project, lessons))) == 2
    assert [each.severity for each in applied(project, offer).values()] == ["error"]


def test_a_lesson_is_not_deleted_from_under_a_link_to_it(project):
    playbook(project, {"real": ROWS["wide"]})
    (project.root / "playbook" / "link.md").symlink_to("real.md")
    done = project.run("consolidate", "--apply")
    assert (done.returncode, len(snapshot(project))) == (2, 2)
    assert "link to playbook/real.md" in done.stderr


def test_an_unknown_id_is_refused(project):
    done = playbook(project, ROWS).run("consolidate", "--apply", "subsumed:wid")
    assert (done.returncode, len(snapshot(project))) == (2, 2)
    assert "Did you mean `subsumed:wide`?" in done.stderr


def test_patterns_stand_in_for_missing_examples(project):
    lessons = {
        "old": lesson(rule("old($X)", fix="newer($X)")),
        "newer": lesson(rule("newer(...)"), fix="Stop."),
        "rows": lesson(rule("$R.rowCount")),
    }
    playbook(project, lessons, settings='enable = ["postgres-js-rowcount"]')
    assert list(kinds(project)) == ["conflict:old+newer", "dead:rows+postgres-js-rowcount"]


def test_a_built_in_that_is_silent_here_makes_no_lesson_dead(project):
    settings = 'enable = ["postgres-js-rowcount"]'
    assert kinds(playbook(project, {"rows": ROWS["wide"]}, {"package.json": "{}"}, settings)) == {}


def test_a_difference_in_the_check_aborts_with_nothing_changed(project):
    lessons = {name: one("f()", "f()", paths=[f"{name}/**"]) for name in "ab"}
    playbook(project, lessons | ROWS, {"a/x.ts": "g() // guardlint: ignore[b] left over\n"})
    before = snapshot(project)
    done = project.run("consolidate", "--apply")
    assert (done.returncode, snapshot(project)) == (2, before)
    assert "a/x.ts:1: `unused-suppression` would be new here" in done.stderr


def test_a_file_that_cannot_be_checked_aborts(project):
    playbook(project, ROWS, {"src/b.ts": "r.rowCount\n".encode("utf-16")})
    done = project.run("consolidate", "--apply")
    assert (done.returncode, len(snapshot(project))) == (2, 2)
    assert "src/b.ts" in done.stderr


def test_a_lesson_that_replaces_a_built_in_keeps_its_file(project):
    playbook(project, {"a-first": ROWS["wide"], "postgres-js-rowcount": ROWS["wide"]})
    assert list(applied(project)) == ["postgres-js-rowcount"]


def test_a_copy_of_a_built_in_is_reported_and_left(project):
    copy = (REPOSITORY / "playbook" / "focused-test.md").read_text()
    playbook(project, {"ours": copy}, settings='enable = ["focused-test"]')
    assert kinds(project)["dead:ours+focused-test"]["basis"] == "proved"
    assert list(applied(project)) == ["ours"]


def test_a_rule_that_excludes_all_it_matches_is_reported(project):
    playbook(project, {"never": one("f(1)", "f(1)", **{"not": "f(...)"})})
    assert "can never match" in kinds(project)["dead:never"]["reason"]


PATTERNS = [
    "a.f(...)",
    "a.f($X)",
    "a.f(1)",
    "a.g(...)",
    "a.g(1) > 0",
    "b.f(...)",
    "$_.f(1)",
    "h(1)",
]
SCOPES = [{}, {}, {"paths": ["x/**"]}, {"paths": ["y/**"]}, {"exclude": ["x/"]}, {"files": "tests"}]


@pytest.mark.parametrize("seed", range(12))
def test_a_random_playbook_keeps_each_ids_findings_and_settles_in_one_run(project, seed):
    random = Random(seed)
    lessons = {
        f"rule-{number}": lesson(
            [
                rule(random.sample(PATTERNS, random.choice([1, 1, 2])), **random.choice(SCOPES))
                for _ in range(random.choice([1, 1, 1, 2]))
            ],
            title=f"Title {number}",
            fix=random.choice(["Stop.", "Stop.", "Do not."]),
            front=random.choice(["", "", "severity: note", f"aliases: [old-{number}]"]),
        )
        for number in range(8)
    }
    code = "a.f()\na.f(1)\na.f(2)\na.g(1) > 0\na.g(2)\nb.f(1)\nc.f(1)\nh(1)\n"
    playbook(project, lessons, dict.fromkeys(("x/a.ts", "y/a.ts", "y/a.test.ts", "a.ts"), code))
    before = project.check().findings
    applied(project)
    after = project.check().findings
    for old in before:
        near = [
            new for new in after if overlap(old, new) and new.severity in ("error", old.severity)
        ]
        for name in (old.lesson, *old.aliases):
            assert any(name in (new.lesson, *new.aliases) for new in near)
    assert all(any(overlap(old, new) for old in before) for new in after)
    files = snapshot(project)
    applied(project)
    assert snapshot(project) == files
