"""`elsewhere`, `not-elsewhere` and coded rules on several files, in each kind of run."""

import json
from random import Random

import pytest

from branched import BARE, WEAKENED, based, edit, places
from editor import Editor, codes
from guardlint import GuardlintError
from harness import FENCE, lesson

CATALOGUE = {"languages": ["json"], "paths": ["locales/en.json"], "match": '"$KEY": $_'}
MISSING = {"languages": ["typescript"], "match": 't("$KEY")', "not-elsewhere": CATALOGUE}
TWICE = {"languages": ["yaml"], "match": "host: $HOST", "elsewhere": "host: $HOST"}
EN = "locales/en.json"
IGNORE = "// guardlint: ignore[r] it comes from the server"


def files_of(rule, files):
    return {"guardlint.toml": BARE, "playbook/r.md": lesson(rule), **files}


def translated(**more):
    return files_of(MISSING, {"a.ts": 't("save")\nt("quit")\n', EN: '{"save": "Save"}', **more})


def found(project, *paths, **keywords):
    report = project.check(*paths, **keywords)
    assert report.problems == ()
    return [f"{f.path}:{f.line}" + f" {f.lesson}" * (f.lesson != "r") for f in report.findings]


def python(match, **keys):
    return {
        "languages": ["python"],
        "match": match,
        **{k.replace("_", "-"): v for k, v in keys.items()},
    }


CASES = {
    "a name and a string": (
        python("class $JOB(Job): ...", paths=["jobs/"], not_elsewhere='register("$JOB")'),
        {"jobs/a.py": "class A(Job): pass\nclass B(Job): pass\n", "app.py": 'register("A")'},
        ["jobs/a.py:2"],
    ),
    "an import's alias": (
        python("class $JOB(Job): ...", not_elsewhere="register($JOB)"),
        {"a.py": "class A(Job): pass\n", "app.py": "from a import A as First\nregister(First)"},
        [],
    ),
    "a constant": (
        {**MISSING, "match": "t($KEY)"},
        {"a.ts": 'const K = "save", Q = "quit"\nt(K)\nt(Q)', EN: '{"save": 1}'},
        ["a.ts:3"],
    ),
    "two declarations of one value": (
        python("$NAME = $_", elsewhere="$NAME = $_"),
        {"a.py": 'A = "x"\nC = 1\n', "b.py": 'B = "x"\nC = 2\n'},
        ["a.py:2", "b.py:2"],
    ),
    "a nested key by its path": (
        MISSING,
        {"a.ts": 't("menu.save")\nt("menu.quit")', EN: '{"menu": {"save": 1}, "quit": 2}'},
        ["a.ts:2"],
    ),
    "a key that is filled in later": (
        {**MISSING, "match": "t($KEY)"},
        {"a.ts": "t(`menu.${a}`)\nt(`menu.b`)", EN: "{}"},
        ["a.ts:2"],
    ),
    "a shell's variable": (
        {**MISSING, "languages": ["bash"], "match": "npm run $KEY"},
        {"a.sh": 'npm run "$1"\nnpm run $task\nown=b\nnpm run $own', EN: "{}"},
        ["a.sh:4"],
    ),
    "a key below the locale": (
        {**MISSING, "not-elsewhere": {"languages": ["yaml"], "match": "$KEY: $_"}},
        {
            "a.ts": 't("menu.save")\nt("a.b")',
            "en.yml": "en: {menu: {save: 1}}",
            "x.yml": "{x: {a: {b: 1}}, y: 2}",
        },
        ["a.ts:2"],
    ),
    "a symbol and a method": (
        {"languages": ["ruby"], "match": "before($M)", "not-elsewhere": "def $M ... end"},
        {"a.rb": "before :login\nbefore :audit\n", "b.rb": "def login; end"},
        ["a.rb:2"],
    ),
    "a class by its full name": (
        {"languages": ["csharp"], "match": "class $C { ... }", "not-elsewhere": "$_.Add<$C>()"},
        {"a.cs": "class A { }\nclass B { }\n", "b.cs": "s.Add<Jobs.A>();"},
        ["a.cs:2"],
    ),
    "twice in one file": (
        TWICE,
        {"a.yaml": "- host: x\n- host: y\n- host: x"},
        ["a.yaml:1", "a.yaml:3"],
    ),
    "a wider match of the same place": (
        {**TWICE, "match": "rules: [..., {host: $HOST}, ...]"},
        {"a.yaml": "rules: [{host: x}]"},
        [],
    ),
    "each way to match one range": (
        {**TWICE, "match": "hosts: [..., $HOST, ...]"},
        {"a.yaml": "hosts: [x, y]", "b.yaml": "host: y"},
        ["a.yaml:1"],
    ),
    "a name in a language that ignores case": (
        python(
            'table = "$T"', not_elsewhere={"languages": ["sql"], "match": "CREATE TABLE $T (...)"}
        ),
        {
            "a.py": 'table = "users"\ntable = "Orders"\ntable = "gone"',
            "a.sql": 'CREATE TABLE Users (id int);\nCREATE TABLE "Orders" (id int);',
        },
        ["a.py:3"],
    ),
    "templated values": (TWICE, {"a.yaml": "host: ${A}", "b.yaml": "host: ${A}"}, []),
    "two shared captures": (
        python("route($VERB, $PATH)", elsewhere="route($VERB, $PATH)"),
        {"a.py": "route(GET, '/a')\nroute(PUT, '/a')", "b.py": 'route(GET, "/a")'},
        ["a.py:1", "b.py:1"],
    ),
    "no shared capture": (
        python("start()", not_elsewhere="stop()"),
        {"a.py": "start()"},
        ["a.py:1"],
    ),
    "any of a list": (
        python("use($X)", not_elsewhere=["one($X)", "two($X, $Y)"]),
        {"a.py": "use(1)\nuse(2)\nuse(3)", "b.py": "one(1)\ntwo(2, 3)"},
        ["a.py:3"],
    ),
    "both keys": (
        python("use($X)", elsewhere="one($X)", not_elsewhere="two($X)"),
        {"a.py": "use(1)\nuse(2)\nuse(3)", "b.py": "one(1)\none(2)\ntwo(2)"},
        ["a.py:1"],
    ),
    "conditions and a scope of its own": (
        python(
            "use($X)",
            elsewhere={"match": "old($X)", "not-inside": "if $_: ...", "exclude": ["c.py"]},
        ),
        {"a.py": "use(1)\nuse(2)\nuse(3)", "b.py": "old(1)\nif a: old(2)", "c.py": "old(3)"},
        ["a.py:1"],
    ),
    "text in a file of no language": (
        python(
            'env["$N"]',
            not_elsewhere={"languages": ["any"], "paths": [".env"], "text": r"^(?P<N>\w+)="},
        ),
        {"a.py": 'env["A"]\nenv["B"]', ".env": "\ufeffA=1\r\n"},
        ["a.py:2"],
    ),
    "an excluded file is no other place": (
        TWICE,
        {
            "guardlint.toml": f'{BARE}exclude = ["old/"]',
            "a.yaml": "host: x",
            "old/a.yaml": "host: x",
        },
        [],
    ),
    "unless the lookup names it": (
        MISSING,
        {"guardlint.toml": f'{BARE}exclude = ["locales/"]', "a.ts": 't("a")', EN: '{"a": 1}'},
        [],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_rule_flags_these_places(project, case):
    rule, files, expected = CASES[case]
    assert found(project.write(files_of(rule, files))) == expected


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (python("f($X)", has={"match": "g()", "elsewhere": "h()"}), "inside another condition"),
        (
            python("f($X)", elsewhere={"match": "g()", "elsewhere": "h()"}),
            "inside another condition",
        ),
        (python("f($X)", elsewhere={"match": "g()", "not-inside": "h($X)"}), r"must capture \$X"),
        (python("f($X)", elsewhere={"paths": ["a"]}), "looks for nothing"),
    ],
)
def test_a_lookup_that_cannot_be_joined_is_refused(project, rule, cause):
    with pytest.raises(GuardlintError, match=cause):
        project.write(files_of(rule, {"a.py": ""})).check()


def test_the_cache_and_a_run_on_one_file_agree_with_a_fresh_run_after_any_edit(project):
    chance, names = Random(1), [f"{number}.yaml" for number in range(10)]
    project.write(files_of(TWICE, dict.fromkeys(names, "a: 1")))
    seen = set()
    for _ in range(12):
        text = "".join(f"- host: h{chance.randrange(8)}\n" for _ in range(chance.randrange(3)))
        edit(project, {chance.choice(names[1:]): chance.choice([text, text, None])})
        fresh = project.check(cache=False).findings
        assert project.check().findings == fresh
        for name in {each.path for each in fresh} | {names[0]}:
            assert project.check(name).findings == tuple(f for f in fresh if f.path == name)
        seen.add(fresh)
    assert len(seen) > 3


def test_moving_the_rule_in_its_lesson_does_not_lose_what_is_cached(project):
    assert found(project.write(translated())) == ["a.ts:2"]
    assert found(project.write({"playbook/r.md": "\n\n" + lesson(MISSING)})) == ["a.ts:2"]


def test_each_format_points_to_the_other_place(project):
    project.write(files_of(TWICE, {"a.yaml": "host: x", "b.yaml": "a: 1\nhost: x"}))
    for name in ("text", "agent", "github", "gitlab"):
        assert (
            "see also b.yaml:2:1: host: x"
            in project.run("check", "a.yaml", "--format", name).stdout
        )
    [finding] = project.json("check", "a.yaml")["findings"]
    assert finding["related"] == [
        {"path": "b.yaml", "line": 2, "column": 1, "end_line": 2, "end_column": 8}
    ]
    [result] = json.loads(project.run("check", "a.yaml", "--format", "sarif").stdout)["runs"][0][
        "results"
    ]
    [other] = (each["physicalLocation"] for each in result["relatedLocations"])
    assert (other["artifactLocation"]["uri"], other["region"]["startLine"]) == ("b.yaml", 2)


def test_many_equal_values_give_a_report_that_grows_only_with_them(project):
    report = project.write(files_of(TWICE, {"a.yaml": "- host: x\n" * 300})).check()
    assert [len(each.related) for each in report.findings] == [3] * 300
    assert len({each.fingerprint for each in report.findings}) == 300


@pytest.mark.parametrize("content", ['{"save": "Save",, }x', '{"save": 1}'.encode("utf-16")])
def test_a_needed_file_that_cannot_be_read_is_one_problem_and_no_verdict(project, content):
    project.write(translated()).run("baseline")
    for paths in ((), ("a.ts",)):
        report = project.write({EN: content}).check(*paths)
        assert ([each.path for each in report.problems], report.findings) == ([EN], ())
        assert "`r` needs this file" in report.problems[0].message


def test_a_needed_file_outside_a_sparse_checkout_is_a_problem(project):
    project.write(translated()).commit()
    project.git("sparse-checkout", "set", "playbook")
    report = project.check()
    assert ([each.path for each in report.problems], report.findings) == ([EN], ())


def test_a_suppression_is_used_or_unused_by_what_the_other_file_holds(project):
    project.write(translated(**{"a.ts": f't("quit") {IGNORE}\n'}))
    assert (found(project), len(project.check().silenced)) == ([], 1)
    assert found(project.write({EN: '{"quit": 1}'})) == ["a.ts:1 unused-suppression"]


def test_a_baseline_holds_the_finding_until_the_other_file_mends_it(project):
    assert project.write(translated()).run("baseline").returncode == 0
    assert found(project) == found(project, "a.ts") == []
    project.write({EN: '{"save": 1, "quit": 2}'})
    assert [each.lesson for each in project.check().findings] == ["stale-baseline"]


def test_a_fix_is_written_only_where_the_join_found_a_mistake(project):
    rule = {**MISSING, "fix": 'untranslated("$KEY")', "fix-safety": "safe"}
    project.write(
        {**translated(), "playbook/r.md": lesson(rule), "a.ts": 'f(t("a"), t("save"), t("b"))'}
    )
    assert project.run("check", "--fix").returncode == 0
    assert project.read("a.ts") == 'f(untranslated("a"), t("save"), untranslated("b"))'


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({EN: "{}"}, [("r", "a.ts", 1)]),
        ({EN: None}, [("r", "a.ts", 1)]),
        ({EN: '{"save": "Keep", "more": 1}'}, []),
        ({"a.ts": 't("quit")\nt("new")\n'}, [("r", "a.ts", 2)]),
        ({"a.ts": 't("new")\n', EN: '{"new": 1}'}, []),
    ],
)
def test_under_a_base_a_finding_is_new_whichever_file_brought_it_in(project, change, expected):
    edit(based(project, translated()), change)
    assert places(project) == places(project, "a.ts") == expected


def test_under_a_base_a_file_that_no_rule_checks_counts_too(project):
    rule, files, _ = CASES["text in a file of no language"]
    edit(based(project, files_of(rule, files)), {".env": "B=1"})
    assert places(project) == [("r", "a.py", 1)]


@pytest.mark.parametrize(
    ("keys", "is_weaker"),
    [
        ({"not-elsewhere": {**CATALOGUE, "paths": ["locales/"]}}, True),
        ({"not-elsewhere": [CATALOGUE, 'known("$KEY")']}, True),
        ({"elsewhere": "other()"}, True),
        ({"commented": "x"}, True),
        ({"languages": ["typescript", "javascript"]}, False),
    ],
)
def test_an_edit_to_the_rule_is_a_weakening_unless_it_is_proved_as_strict(project, keys, is_weaker):
    edit(based(project, translated()), {"playbook/r.md": lesson(MISSING | keys)})
    assert places(project) == [(WEAKENED, "playbook/r.md", 1)] * is_weaker


def test_replay_names_the_commit_that_changed_only_the_other_file(project):
    first = project.write(translated()).commit()
    project.write({EN: '{"save": "Keep"}'}).commit("Reword")
    project.write({EN: "{}"}).commit("Empty the catalogue")
    said = project.run("replay", "r", "--since", first).stdout
    assert ("1 of 2 commits" in said, "Empty the catalogue" in said, "a.ts:1" in said) == (
        True,
    ) * 3


def after_edit(project, name, text):
    project.write({name: text})
    event = {"hook_event_name": "PostToolUse", "session_id": "s", "cwd": str(project.root)}
    event |= {"tool_name": "Edit", "tool_input": {"file_path": str(project.root / name)}}
    return project.run("hook", "claude", stdin=json.dumps(event)).stdout


def test_an_agent_hears_what_its_edit_broke_in_another_file_and_not_what_was_broken(project):
    project.write(translated()).commit()
    assert after_edit(project, EN, '{"save": "Keep"}') == ""
    for name, text in ((EN, "{}"), ("a.ts", 't("save")\nt("quit")\n\n')):
        told = after_edit(project, name, text)
        assert ("a.ts:1:1" in told, "a.ts:2:1" in told) == (True, False)


def test_the_editor_follows_the_other_file_in_its_buffer_and_on_the_disk(project):
    project.write(files_of(TWICE, {"a.yaml": "host: x", "b.yaml": "host: y"}))
    one, other = project.root / "a.yaml", project.root / "b.yaml"
    with Editor(project.root) as editor:
        assert editor.open(one) == editor.open(other) == []
        assert codes(editor.change(other, "{😀: 1, host: x}")) == ["r"]
        [related] = editor.diagnostics(one, bool)[0].related_information
        assert (related.location.uri, related.location.range.start.character) == (other.as_uri(), 8)
        editor.close(other)
        editor.diagnostics(one, lambda found: not found)
        project.write({"c.yaml": "host: x"})
        assert codes(editor.diagnostics(one, bool)) == ["r"]


def example(heading, catalogue):
    return (
        f'\n## {heading}\n{FENCE}ts\nt("a")\n{FENCE}\n{FENCE}json with={EN}\n{catalogue}\n{FENCE}\n'
    )


def test_examples_prove_the_lesson_with_a_second_file(project):
    project.write(
        {"playbook/r.md": lesson(MISSING) + example("Bad", "{}") + example("Good", '{"a": 1}')}
    )
    assert project.run("test").returncode == 0
    project.write(
        {"playbook/r.md": lesson(MISSING) + example("Bad", '{"a": 1}') + example("Good", "{}")}
    )
    said = project.run("test").stdout
    assert ("Bad example is not flagged" in said, "Good example is flagged" in said) == (True, True)


@pytest.mark.parametrize(
    ("rule", "bad"),
    [
        (
            TWICE
            | {"paths": ["a.yaml"], "elsewhere": {"paths": ["a.yaml"], "match": "host: $HOST"}},
            "[host: x, host: x]",
        ),
        (
            {"languages": ["bash"], "paths": [".woodpecker/"], "match": "ls"},
            "steps: [commands: [ls]]",
        ),
    ],
)
def test_an_example_with_no_path_lies_where_the_rule_looks(project, rule, bad):
    examples = f"\n## Bad\n{FENCE}yaml\n{bad}\n{FENCE}\n## Good\n{FENCE}yaml\na: 1\n{FENCE}\n"
    assert (
        project.write({"playbook/r.md": lesson(rule) + examples}).run("test", "r").returncode == 0
    )


PLUGIN = """\
from guardlint import cross_file_rule, hookimpl

def numbers(file):
    for call in file.find("step($N)"):
        yield call, [int(call["$N"].text)]

@cross_file_rule("gaps", collect=numbers, literals=["step"])
def gaps(facts, options):
    known = {fact.value: fact for fact in facts}
    for (number,), fact in known.items():
        if number > 1 and (number - 1,) not in known:
            yield fact.pointing_to(known[1,])

@hookimpl
def guardlint_coded_rules():
    return [gaps]
"""


def test_a_coded_rule_judges_the_facts_of_all_files(project):
    files = {"guardlint.toml": f'{BARE}plugins = ["rules.py"]', "rules.py": PLUGIN}
    files |= {"a.py": "step(1)", "b.py": "step(2)", "c.py": "step(3)", "src/a.ts": None}
    based(project, files_of({"languages": ["python"], "check": "gaps"}, files))
    assert project.json("check")["findings"] == []
    edit(project, {"b.py": None})
    [finding] = project.json("check", "--base", "main")["findings"]
    assert (finding["path"], finding["related"][0]["path"]) == ("c.py", "a.py")
    edit(project, {"a.py": None})
    [problem] = project.json("check", "c.py")["problems"]
    assert "the coded rule `gaps` failed with KeyError" in problem["message"]


def test_consolidate_merges_copies_and_keeps_a_rule_that_looks_elsewhere_apart(project):
    other = MISSING | {"not-elsewhere": {**CATALOGUE, "paths": ["locales/de.json"]}}
    examples = example("Bad", "{}") + example("Good", '{"a": 1}')
    lessons = {
        "playbook/r.md": lesson(MISSING) + examples,
        "playbook/s.md": lesson(MISSING) + examples,
    }
    project.write(translated(**lessons, **{"playbook/t.md": lesson(other)}))
    assert project.run("consolidate", "--apply").returncode == 0
    assert sorted(each.name for each in (project.root / "playbook").iterdir()) == ["r.md", "t.md"]
    assert project.run("test", "r").returncode == 0
    assert found(project) == ["a.ts:1 t", "a.ts:2", "a.ts:2 t"]
