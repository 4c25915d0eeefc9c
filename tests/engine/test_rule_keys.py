"""Each key of a rule, on code that it must flag and code that it must leave."""

import pytest

from harness import findings, lesson, lines

TS = "typescript"


def test_a_list_matches_any_of_its_patterns_once_for_each_range():
    assert lines(["a(...)", "b(...)", "$F(1)"], "a(1)\nb(2)\nc(3)") == [1, 2]


def test_not_excludes_only_the_same_range():
    code = "get(u)\nget(u, timeout=1)\nget(get(u, timeout=1))"
    assert lines("get(...)", code, not_="get(..., timeout=$T, ...)") == [1, 3]


def test_inside_takes_any_of_a_list_and_all_of_all():
    code = "def f():\n  for a in b:\n    g()\n  g()\nfor a in b:\n  g()\ng()"
    places = ["def $F(...): ...", "for $A in $B: ..."]
    assert lines("g()", code, inside=places) == [3, 4, 6]
    assert lines("g()", code, inside={"all": places}) == [3]
    assert lines("g()", code, not_inside=places) == [7]


def test_inside_a_run_reaches_the_end_of_the_block_and_shares_captures():
    code = "a.read()\na = open(x)\nif c:\n  a.read()\nb.read()"
    assert lines("$F.read()", code, inside="$F = open(...)\n...") == [4]


def test_has_looks_at_any_depth():
    code = "def a():\n  if x:\n    log(1)\ndef b():\n  pass"
    assert lines("def $F(...): ...", code, has="log(...)") == [1]
    assert lines("def $F(...): ...", code, not_has="log(...)") == [4]
    assert lines("def $F(...): ...", "def a(): a()\ndef b(): a()", has="$F()") == [1]


def test_a_step_must_come_earlier_or_later_in_the_same_function():
    code = "def a():\n  diff()\n  apply()\ndef b():\n  apply()\n  diff()"
    assert lines("apply()", code, not_preceded_by="diff()") == [5]
    assert lines("apply()", code, preceded_by="diff()") == [3]
    assert lines("apply()", code, not_followed_by="diff()") == [3]
    assert lines("apply()", code, followed_by="diff()") == [5]


def test_a_file_must_contain_something():
    rule = {"must-contain": {"text": "SPDX"}}
    assert lines(rule, "x = 1\ny = 2") == [1]
    assert lines(rule, "x = 'SPDX'") == []
    assert lines("random()", "random()\nseed(1)", must_contain="seed(...)") == []
    assert lines("random()", "random()\nseed(1)", file_has="seed(...)") == [1]


@pytest.mark.parametrize(
    ("condition", "flagged"),
    [
        ("^ab", [3, 7]),
        ({"not-regex": "^ab"}, [4, 5, 6, 8, 9]),
        ({"constant": True}, [3, 4, 5, 7, 8]),
        ({"constant": False}, [6, 9]),
        ({"above": 100}, [5, 8]),
        ({"at-most": "0"}, [4]),
        ({"at-least": "1Gi"}, [8]),
        ({"not-equals": 0}, [5, 8]),
        ({"pattern": "$A * $B"}, [5]),
        ({"has": "user"}, [6]),
        ({"one-of": ["os.*"]}, [9]),
        ({"origin": "import"}, [9]),
    ],
)
def test_where_tests_a_capture(condition, flagged):
    code = "from os import sep\nK = 'abc'\nf('abc')\nf(0)\nf(60 * 60)\nf(g(user))\nf(K)\nf('1.5Gi')\nf(sep)"
    assert lines("f($X)", code, where={"$X": condition}) == flagged


def test_where_compares_two_captures_exactly():
    code = "f('700m', 0.7)\nf('1000Mi', '1000M')\nf('1GB', 1)"
    assert lines("f($A, $B)", code, where={"$A": {"above": "$B"}}) == [2]


def test_a_nested_query_has_conditions_of_its_own():
    logs = {"match": "$LOG(...)", "where": {"$LOG": "log"}}
    code = "try {} catch { my.logger(1) }\ntry {} catch { other(1) }"
    assert lines("catch { ... }", code, TS, not_has=logs) == [2]


def test_focus_points_at_a_capture():
    [found] = findings("f($A, $B)", "f(one, two)", focus="$B")
    assert (found.column, found.end_column) == (8, 11)


def test_text_leaves_comments_out_and_knows_every_line_end():
    code = "# TODO here\r\nx = 'é TODO'\r\nTODO\r\n"
    found = findings({"text": "TODO('|$)"}, code)
    assert [(f.line, f.column, f.end_column) for f in found] == [(2, 8, 13), (3, 1, 5)]


def test_text_in_any_language_reads_files_of_no_language():
    assert lines(
        {"text": "(?i)secret", "languages": ["any"]}, "a\nSECRET=1", path=".env.example"
    ) == [2]


def test_the_title_and_the_instruction_can_name_captures(project):
    text = lesson(
        {"languages": ["py"], "match": "$F(shell=True)"},
        title="$F runs a shell",
        fix="Give $F a list.",
    )
    [found] = project.write({"playbook/shell.md": text, "a.py": "run(shell=True)"}).check().findings
    assert (found.message, found.instruction) == ("run runs a shell", "Give run a list.")


@pytest.mark.parametrize(
    ("keys", "flagged"),
    [
        ({"paths": ["app/"]}, ["app/a.py", "app/db/b.py"]),
        ({"paths": ["app/**"], "exclude": ["db/"]}, ["app/a.py"]),
        ({"files": "tests"}, ["tests/test_a.py"]),
        ({"files": "source"}, ["app/a.py", "app/db/b.py"]),
        ({"companion": "**/test_{stem}.py", "files": "source"}, ["app/db/b.py"]),
        ({"when": {"dependency": "Flask"}, "paths": ["b.py"]}, ["app/db/b.py"]),
        ({"when": {"dependency": "django"}}, []),
        ({"when": {"no-file": "requirements.txt"}}, []),
    ],
)
def test_a_rule_applies_only_in_its_scope(project, keys, flagged):
    project.write(dict.fromkeys(["app/a.py", "app/db/b.py", "tests/test_a.py"], "f()"))
    rule = {"languages": ["python"], "match": "f()", **keys}
    project.write({"playbook/r.md": lesson(rule), "requirements.txt": "flask>=3\n"})
    assert [finding.path for finding in project.check(select=["r"]).findings] == flagged


def test_an_option_gives_an_operand_and_the_settings_can_change_it(project):
    rule = {
        "languages": ["python"],
        "match": "wait($N)",
        "where": {"$N": {"above": {"option": "most"}}},
    }
    project.write(
        {"playbook/r.md": lesson(rule, front="options: {most: 5}"), "a.py": "wait(3)\nwait(9)"}
    )
    assert [finding.line for finding in project.check().findings] == [2]
    project.write({"guardlint.toml": "[lessons.r.options]\nmost = 1\n"})
    assert [finding.line for finding in project.check().findings] == [1, 2]


WRONG_OPTIONS = [
    ("regex", "(", "not a valid regular expression"),
    ("not-regex", "a{99999999}", "repeats too often"),
    ("above", "five", "not a number"),
    ("origin", "imported", "Did you mean `import`?"),
]


def with_option(test, default):
    inner = {"match": "wait($N)", "where": {"$N": {test: {"option": "x"}}}}
    rule = {"languages": ["python"], "match": "f(...)", "has": inner}
    return lesson(rule, front=f"options:\n  x: {default}", bad="f(wait(9))")


@pytest.mark.parametrize(("test", "value", "said"), WRONG_OPTIONS)
def test_an_option_that_its_test_cannot_use_is_refused_in_the_lesson(project, test, value, said):
    in_example = with_option(test, "").replace("Bad\n```", f"Bad\n```python option.x={value}")
    for text, line in ((with_option(test, value), 3), (in_example, 16)):
        done = project.write({"playbook/r.md": text, "a.py": ""}).run("check")
        assert done.stderr.startswith(f"playbook/r.md:{line}: in the option `x`, ")
        assert (done.returncode, said in done.stderr) == (2, True)


@pytest.mark.parametrize(("test", "value", "said"), WRONG_OPTIONS)
def test_an_option_that_its_test_cannot_use_is_refused_in_the_settings(project, test, value, said):
    settings = f'[lessons.r.options]\nx = "{value}"\n'
    project.write({"playbook/r.md": with_option(test, ""), "guardlint.toml": settings, "a.py": ""})
    done = project.run("check")
    assert done.stderr.startswith("guardlint.toml:2: in the option `x`, ")
    assert (done.returncode, said in done.stderr) == (2, True)


def test_an_alias_on_one_pattern_stands_only_for_that_pattern(project):
    rule = {"languages": ["python"], "match": [{"match": "a()", "aliases": ["no-a"]}, "b()"]}
    project.write({"playbook/r.md": lesson(rule, front="aliases: [no-a, old]"), "a.py": "a()\nb()"})
    assert [finding.line for finding in project.check(select=["no-a"]).findings] == [1]
    assert [finding.line for finding in project.check(select=["old"]).findings] == [1, 2]
    project.write({"guardlint.toml": 'disable = ["no-a"]\n'})
    assert [finding.line for finding in project.check().findings] == [2]


@pytest.mark.parametrize(
    ("option", "said"),
    [
        ('strict = "yes"', "the option `strict` is `yes`. Write true or false"),
        ("reporters = 5", "the option `reporters` must list names"),
    ],
)
def test_a_coded_rules_option_of_the_wrong_type_gives_no_verdict(project, option, said):
    settings = f"[lessons.swallowed-error.options]\n{option}\n"
    project.write(
        {"guardlint.toml": settings, "a.js": "try { save() } catch (e) { show(1); return [] }\n"}
    )
    done = project.run("check")
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr
