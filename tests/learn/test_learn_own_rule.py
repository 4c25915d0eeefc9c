"""`add-lesson --rule` proves a rule that someone wrote, and `--narrow` narrows a lesson."""

import re
from textwrap import dedent

import pytest

from harness import lesson
from incidents import SETTINGS, flagged

RULE = "match: requests.get(...)\nnot: requests.get(..., timeout=$_)\n"
PROVE = "add-lesson", "--from-commit", "HEAD", "--id", "learnt", "--rule"


@pytest.fixture
def incident(project):
    code = "import requests\nrequests.get(a{0})\nrequests.post(b{0})\n"
    project.write({**SETTINGS, "a.py": code.format(""), "b.py": "requests.get(c)\n"}).commit()
    project.write({"a.py": code.format(", timeout=5")}).commit("Stop waiting")
    return project


def test_a_rule_is_told_what_it_missed_and_what_else_it_flags(incident):
    [only] = incident.json(*PROVE, "-", "--dry-run", stdin=RULE)["candidates"]
    assert only["missed"] == [{"path": "a.py", "line": 3, "code": "requests.post(b)"}]
    assert ([x["path"] for x in only["hits"]], only["confidence"]) == (["b.py"], "doubtful")
    assert "a.py:3  requests.post(b)" in incident.run(*PROVE, "-", stdin=RULE).stdout


def test_the_rule_that_the_skill_shows_is_proved_and_written_as_an_error(incident):
    incident.run("init", "--agent", "claude", "--agent", "codex")
    skill = incident.read(".claude/skills/guardlint-lesson/SKILL.md")
    assert incident.read(".agents/skills/guardlint-lesson/SKILL.md") == skill
    rule = dedent(re.search(r"(?s)<<'RULE'\n(.*?)\n +RULE", skill)[1])
    incident.write({"rule.yaml": "\ufeff" + rule.replace("\n", "\r\n")})
    assert incident.run(*PROVE, "rule.yaml").returncode == 0
    assert [(x.path, x.severity) for x in incident.check().findings] == [("b.py", "error")]


def test_a_rule_in_another_encoding_is_refused(incident):
    incident.write({"rule.yaml": 'match: requests.get(...)\nnot: $_("é")'.encode("latin-1")})
    done = incident.run(*PROVE, "rule.yaml")
    assert (done.returncode, "rule.yaml: the rule is not UTF-8" in done.stderr) == (2, True)


def test_a_rule_that_explains_nothing_is_not_written(incident):
    answer = incident.json(*PROVE, "-", stdin="match: sleep(...)")
    assert (answer["written"], len(answer["missed"])) == (False, 2)


def test_a_fix_that_does_not_repeat_the_edits_is_left_out(incident):
    rule = "match: requests.$M($URL)\nfix: requests.$M($URL, timeout=1)\n"
    done = incident.run(*PROVE, "-", stdin=rule)
    assert "the `fix` was left out" in done.stderr
    assert "fix:" not in incident.read("playbook/learnt.md")


def test_a_rule_is_proved_on_examples(project):
    project.write({**SETTINGS, "b.py": "requests.get(c)\n"})
    examples = "--bad", "requests.get(u)", "--good", "requests.get(u, timeout=1)"
    wide = project.run("add-lesson", *examples, "--rule", "-", stdin="match: requests.get(...)")
    assert (wide.returncode, "flags a good one" in wide.stderr) == (1, True)
    project.run("add-lesson", *examples, "--id", "learnt", "--rule", "-", stdin=RULE)
    assert flagged(project) == ["b.py:1"]


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("", "a YAML mapping"),
        ("match: [a", "not valid YAML"),
        ("languages: [python]\nmatch: f()\nnto: g()", "<stdin>:3"),
        ("match: f()\nnto: g()", "no key `nto`"),
        ("match: f((", "does not parse"),
    ],
)
def test_a_wrong_rule_is_refused_with_its_cause(incident, rule, cause):
    done = incident.run(*PROVE, "-", stdin=rule)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_a_lesson_is_narrowed_by_its_waived_places_and_keeps_its_text(project):
    rule = "languages: [ts]\nmatch: $X.rowCount # any driver\nnot:\n  - own.rowCount\nfiles: source"
    text = re.sub(
        r"(?m)^\{.*\}$", rule, lesson({"languages": ["ts"]}, bad="a.rowCount", good="a.n")
    )
    code = "done.rowCount\ntable.rowCount // guardlint: ignore[learnt] a table of the page\n"
    project.write({**SETTINGS, "playbook/learnt.md": text.replace("\n", "\r\n"), "a.ts": code})
    assert project.run("add-lesson", "--narrow", "learnt").returncode == 1
    assert project.run("add-lesson", "--narrow", "learnt", "--yes").returncode == 0
    new = project.read("playbook/learnt.md")
    assert ("# any driver\r\nfiles: source" in new, new.count("\n")) == (True, new.count("\r\n"))
    project.write({"a.ts": "done.rowCount\ntable.rowCount\nown.rowCount\n"})
    assert (flagged(project), project.run("test").returncode) == (["a.ts:1"], 0)


def test_narrowing_never_loses_a_bad_example(project):
    text = lesson({"languages": ["ts"], "match": "$X.rowCount"}, bad="a.rowCount", good="a.n")
    project.write({**SETTINGS, "playbook/rows.md": text})
    done = project.run("add-lesson", "--narrow", "rows", "--not", "a.rowCount", "--yes")
    assert (done.returncode, project.read("playbook/rows.md")) == (2, text)


def test_a_rule_with_no_pattern_that_comes_alone_must_name_its_languages(project):
    done = project.write(SETTINGS).run("add-lesson", "--rule", "-", stdin="text: TODO")
    assert (done.returncode, "Add `languages`" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("scope", "is_written"),
    [
        ("paths: [a.py]", True),
        ("paths: [src/**]", False),
        ("files: tests", False),
        ("when: {file: manage.py}", False),
    ],
)
def test_a_rule_explains_only_the_edits_in_its_scope(incident, scope, is_written):
    assert incident.json(*PROVE, "-", stdin=RULE + scope)["written"] == is_written


def test_the_evidence_does_not_count_a_place_that_was_spared(incident):
    [only] = incident.json(*PROVE, "-", "--not", "b.py:1", stdin=RULE)["candidates"]
    assert (only["count"], "flags nothing else" in only["evidence"]) == (0, True)


def test_the_title_of_a_text_rule_keeps_its_classes(incident):
    [only] = incident.json(*PROVE, "-", stdin=r"text: requests\.\w+\(\w\)")["candidates"]
    assert only["title"].startswith(r"`requests.\w+(\w)` is used")


def test_a_rule_with_an_empty_match_is_refused(project):
    done = project.write(SETTINGS).run("add-lesson", "--rule", "-", stdin="match: []")
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)


@pytest.mark.parametrize(
    ("rule", "title"),
    [
        ("match: requests.get(...)\nnot: $_(..., timeout=$_)", "without `timeout`"),
        (
            "match: requests.get(...)\nnot-inside: 'def safe(...): ...'",
            "outside `def safe(...): ...`",
        ),
    ],
)
def test_a_rule_that_comes_alone_is_read_in_a_language_that_suits_all_of_it(project, rule, title):
    project.write({**SETTINGS, "a.py": "requests.get(a)\n"})
    answer = project.json("add-lesson", "--rule", "-", stdin=rule)
    assert answer["candidates"][0]["title"] == f"`requests.get` is called {title}"
    assert "## Fix\nDo without it, or make it match `" in answer["lesson"]["text"]


def test_a_text_rule_with_no_hit_asks_for_an_example(project):
    done = project.write(SETTINGS).run(
        "add-lesson", "--rule", "-", stdin="text: no\nlanguages: any"
    )
    assert (done.returncode, "Give some with `--bad`" in done.stderr) == (2, True)


def test_a_lesson_that_cannot_be_narrowed_is_named_with_its_line(project):
    text = lesson({"languages": ["ts"], "match": "$X.rowCount"}, bad="a.rowCount", good="a.n")
    project.write({**SETTINGS, "playbook/rows.md": re.sub(r"```\n(?=a\.)", "```ts\n", text)})
    done = project.run("add-lesson", "--narrow", "rows", "--not", "a.rowCount", "--yes")
    assert re.search(r"playbook/rows.md:\d+: no exception spares", done.stderr), done.stderr
