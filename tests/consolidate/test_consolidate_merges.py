"""Which lessons merge, and what the merged lesson keeps of them."""

import pytest

from harness import lesson
from playbooks import CONSOLE, ROWS, applied, flagged, kinds, one, playbook, rule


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
