"""`guardlint consolidate`, from the plan to the files that it leaves."""

import shutil
import subprocess
from contextlib import chdir
from pathlib import Path
from random import Random

import pytest

from guardlint.cli.main import main
from guardlint.consolidate.proposal import overlap
from guardlint.project.project import open_project
from harness import REPOSITORY, Folder, lesson

FIXTURE = REPOSITORY / "fixtures" / "overlapping"


def rule(match, **keys):
    return {"languages": ["typescript"], "match": match, **keys}


def one(match, bad, *, good="fine()", front="", fix="Do it another way.", **keys):
    return lesson(rule(match, **keys), title=f"No {bad}", bad=bad, good=good, front=front, fix=fix)


def playbook(project, lessons, files=None, settings=""):
    written = {f"playbook/{name}.md": text for name, text in lessons.items()}
    rest = {"guardlint.toml": f"builtin = false\n{settings}", "src/a.ts": "fine()\n"}
    return project.write(written | rest | (files or {}))


def snapshot(project):
    paths = sorted((project.root / "playbook").rglob("*"))
    return {path.name.removesuffix(".md"): path.read_bytes() for path in paths if path.is_file()}


def applied(project, *ids):
    with chdir(project.root):
        assert main(["consolidate", "--apply", *ids]) == 0
    return {each.id: each for each in open_project(project.root).playbook}


def flagged(project, **keywords):
    return [(f.lesson, f.path, f.line) for f in project.check(**keywords).findings]


def kinds(project):
    return {each["id"]: each for each in project.json("consolidate")["proposals"]}


CONSOLE = {
    f"no-console-{name}": one(f"console.{name}(...)", f"console.{name}(1)")
    for name in ("log", "warn")
}
ROWS = {
    "wide": one("$R.rowCount", "r.rowCount"),
    "narrow": one("$R.rowCount > 0", "r.rowCount > 0"),
}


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


def test_any_old_id_silences_a_folded_lesson(project):
    code = "".join(f"r.rowCount > 0 // guardlint: ignore[{name}] known\n" for name in ROWS)
    playbook(project, ROWS, {"src/a.ts": code + "r.rowCount\n"})
    assert applied(project)["wide"].aliases == ("narrow",)
    assert flagged(project) == flagged(project, select=["narrow"]) == [("wide", "src/a.ts", 3)]
    sarif = project.run("check", "--format", "sarif").stdout
    assert '"deprecatedIds":["narrow"]' in "".join(sarif.split())


def test_in_a_family_an_alias_stands_only_for_its_own_pattern(project):
    code = "console.log(1); console.warn(1) // guardlint: ignore[no-console-log] known\n\n"
    playbook(project, CONSOLE, {"src/a.ts": code + "console.log(2)\n"})
    assert list(applied(project)) == ["no-console"]
    assert [line for *_, line in flagged(project)] == [1, 3]
    assert [line for *_, line in flagged(project, select=["no-console-log"])] == [3]


def test_an_instruction_that_a_fold_adds_does_not_keep_a_family_apart(project):
    narrow = one("console.warn(1)", "console.warn(1)", fix="Name the number.")
    copy = one("console.log(...)", "console.log(2)", fix="- Delete it.")
    [merged] = applied(playbook(project, CONSOLE | {"narrow": narrow, "prints": copy})).values()
    assert merged.instruction.split("\n\n") == [
        "Do it another way.",
        "Also:",
        "- Delete it.",
        "For `console.warn(1)`: Name the number.",
    ]


def test_later_lessons_join_a_family_under_their_own_patterns(project):
    applied(playbook(project, CONSOLE, {"src/a.ts": "console.log(1)\nconsole.warn(1)\n"}))
    later = {
        "info": one("console.info(...)", "console.info(1)"),
        "warn-one": one("console.warn(1)", "console.warn(1)"),
    }
    [merged] = applied(project.write({f"playbook/{k}.md": v for k, v in later.items()})).values()
    assert (merged.id, len(merged.rules)) == ("no-console", 1)
    assert flagged(project, select=["warn-one"]) == [("no-console", "src/a.ts", 2)]
    assert flagged(project, select=["info"]) == []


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


@pytest.mark.parametrize(
    ("first", "second", "rules"),
    [
        ({"paths": ["a/**"], "exclude": ["a/old/**"]}, {"paths": ["b/**"]}, 1),
        ({"paths": ["a/**"], "exclude": ["old"]}, {"paths": ["b/**"]}, 2),
        ({"paths": ["a/**", "!a/old/*"]}, {"paths": ["b/**"]}, 2),
        ({"files": "tests"}, {"files": "source"}, 1),
        ({"languages": ["javascript"]}, {}, 1),
        ({"languages": ["javascript"], "paths": ["a/**"]}, {"paths": ["b/**"]}, 2),
        ({"when": {"file": "a/x.ts"}}, {"when": {"file": "none"}}, 1),
    ],
)
def test_two_scopes_become_exactly_their_union(project, first, second, rules):
    names = ("x.ts", "x.js", "old/x.ts", "x.test.ts")
    files = {f"{folder}/{name}": "f(1)\n" for folder in "abc" for name in names}
    lessons = {"one": one("f($X)", "f(1)", **first), "two": one("f($Y)", "f(2)", **second)}
    before = {path for _, path, _ in flagged(playbook(project, lessons, files))}
    [merged] = applied(project).values()
    assert len(merged.rules) == rules
    assert {path for _, path, _ in flagged(project)} == before


@pytest.mark.parametrize(
    "settings",
    [
        '[lessons.narrow]\nseverity = "note"',
        '[lessons.wide]\nexclude = ["old/**"]',
        'disable = ["narrow"]',
    ],
)
def test_lessons_that_the_settings_treat_differently_stay_apart(project, settings):
    assert len(applied(playbook(project, ROWS, settings=settings))) == 2


def test_settings_under_the_old_ids_still_hold(project):
    settings = "".join(f'[lessons.{name}]\nseverity = "note"\n' for name in CONSOLE)
    playbook(project, CONSOLE, {"src/a.ts": "console.log(1)\nconsole.warn(1)\n"}, settings)
    assert len(applied(project)) == 1
    assert [finding.severity for finding in project.check().findings] == ["note", "note"]


def test_unrelated_lessons_stay_apart_whatever_their_instructions(project):
    lessons = {name: one(f"{name}(...)", f"{name}()") for name in ("eval", "alert", "a.b", "c.d")}
    assert len(applied(playbook(project, lessons))) == 4
    assert [each["action"] for each in kinds(project).values()] == ["offer"]


def test_two_rules_about_one_call_are_no_family(project):
    lessons = {"same": one("a.eq($A, $A)", "a.eq(x, x)"), "null": one("a.eq($A, 0)", "a.eq(x, 0)")}
    assert len(applied(playbook(project, lessons))) == 2


@pytest.mark.parametrize(
    ("language", "key", "spellings", "left"),
    [
        ("any", "text", [r"console\.log\b", r"console\.warn\b"], ["console"]),
        ("any", "text", [r"(?i)\bTODO[a-z]+", r"(?i)\bpassword[a-z]+"], ["a", "b"]),
        ("bash", "match", ["git push --force", "git push --mirror"], ["git-push"]),
        ("sql", "match", ["DROP TABLE $T", "DROP INDEX $T"], ["drop"]),
        ("yaml", "match", ["privileged: true", "debug: true"], ["a", "b"]),
    ],
)
def test_a_family_shares_a_word_that_means_something(project, language, key, spellings, left):
    lessons = [lesson({"languages": [language], key: each}) for each in spellings]
    assert list(applied(playbook(project, dict(zip("ab", lessons, strict=True))))) == left


@pytest.mark.parametrize(
    ("wide", "other", "told"),
    [
        ({}, rule("f($Y, $X)"), "Also: Swap 1 and 2."),
        ({}, rule("f($Y, 2) > $X"), "For `f(1, 2) > X`: Swap 1 and X."),
        ({}, rule("f($Y, 2) > $X", fix="g($X)"), "For `f(1, 2) > X`: Swap 1 and X."),
        (
            {"paths": ["lib/**"]},
            rule("f($Y, $X)", paths=["src/**"], files="source"),
            "In `src/**`: Swap 1 and 2.",
        ),
    ],
)
def test_an_absorbed_instruction_names_the_same_code(project, wide, other, told):
    lessons = {
        "a": lesson(rule("f($X, $_Z)", **wide), title="No $X", fix="Drop $X."),
        "b": lesson(other, fix="Swap $Y and $X."),
    }
    [merged] = applied(playbook(project, lessons, {"src/a.ts": "f(1, 2) > 3\n"})).values()
    assert "Swap $Y and $X." in merged.story
    assert {(each.message, each.instruction) for each in project.check().findings} == {
        ("No 1", f"Drop 1.\n\n{told}")
    }


def test_a_familys_title_names_no_capture_that_a_pattern_lacks(project):
    lessons = {
        name: lesson(rule(f"console.{name}({hole})"), title=f"No {name} of {hole}")
        for name, hole in (("log", "$TEXT"), ("warn", "$CAUSE"))
    }
    [merged] = applied(playbook(project, lessons)).values()
    assert merged.title == "No log of TEXT or warn of CAUSE"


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


def test_a_narrower_rule_keeps_a_fix_that_the_wider_lacks(project):
    narrow = lesson(
        rule("$R.rowCount > 0", fix="changed($R)"), bad="r.rowCount > 0", good="changed(r)"
    )
    narrow += "\n## Fixed\n```\nchanged(r)\n```\n"
    playbook(project, ROWS | {"narrow": narrow}, {"src/a.ts": "go(x.rowCount > 0)\n"})
    assert list(applied(project)) == ["wide"]
    assert project.run("test").returncode == 0
    project.run("check", "--fix", "--unsafe-fixes")
    assert project.read("src/a.ts") == "go(changed(x))\n"


def test_a_good_example_that_the_wider_rule_flags_holds_back_only_its_own_merge(project):
    contrary = one("$R.rowCount < 1", "r.rowCount < 1", good="log(r.rowCount)")
    playbook(project, ROWS | {"contrary": contrary})
    assert "stay apart" in kinds(project)["conflict:contrary+wide"]["reason"]
    assert sorted(applied(project)) == ["contrary", "wide"]
    assert project.run("consolidate", "--check").returncode == 0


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


def test_a_story_that_two_lessons_share_is_told_once(project):
    lessons = {name: text.replace("## Fix", "It broke.\n\n## Fix") for name, text in ROWS.items()}
    story = applied(playbook(project, lessons))["wide"].story.strip()
    assert story == "It broke.\n\n## From `narrow`: No r.rowCount > 0"


def test_remarks_options_and_the_way_a_file_was_saved_are_kept(project):
    front = "# Ask the data team.\nsource: abc123\ntags: [café]\noptions: {limit: 3}"
    narrow = one("$R.rowCount > 0", "r.rowCount > 0", front=front)
    narrow = narrow.replace("## Bad\n", "## Bad\n### In March\nSeen in the billing job:\n")
    saved = "\ufeff" + ROWS["wide"].replace("\n", "\r\n")
    merged = applied(playbook(project, {"wide": saved, "sub/narrow": narrow}))["wide"]
    assert (merged.sources, merged.tags, merged.options) == (("abc123",), ("café",), {"limit": 3})
    assert merged.story.endswith("Ask the data team.\n\nIn March\nSeen in the billing job:")
    text = project.read("playbook/wide.md")
    assert text.startswith("\ufeff---\r\n")
    assert text.count("\n") == text.count("\r\n")


@pytest.mark.parametrize(
    ("language", "wide", "narrow", "code"),
    [
        ("bash", "git push --force ...", "git push --force origin main", "git push -f origin main"),
        ("yaml", "image: $IMAGE", "image: nginx", "image: nginx"),
        ("go", "time.Sleep($D)", "time.Sleep($N * time.Second)", "time.Sleep(2 * time.Second)"),
        ("java", "$T.sleep(...)", "Thread.sleep(100)", "Thread.sleep(100);"),
    ],
)
def test_lessons_fold_in_every_language(project, language, wide, narrow, code):
    lessons = {
        name: lesson({"languages": [language], "match": match}, bad=code, good="ok")
        for name, match in (("wide", wide), ("narrow", narrow))
    }
    assert list(applied(playbook(project, lessons))) == ["wide"]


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
