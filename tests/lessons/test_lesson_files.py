"""Reading lessons: as people save them, and with a place, a cause and a remedy when they are wrong."""

import random

import pytest

import guardlint
from harness import REPOSITORY, lesson

GOOD = """\
---
severity: warning
---
# No pickles

They run code.

## Fix
Use JSON.

## Rule
```yaml
languages: [python]
match: pickle.loads($DATA)
fix: json.loads($DATA)
```

## Bad
```python
pickle.loads(raw)
```

## Fixed
```python
json.loads(raw)
```

## Good
```python
json.loads(raw)
```
"""


@pytest.mark.parametrize(
    "saved",
    [
        GOOD,
        "\ufeff" + GOOD.replace("\n", "\r\n"),
        "\n\n" + GOOD.rstrip("\n"),
        GOOD.replace("## Fix\n", "## FIX\n")
        .replace("## Rule", "##  rule:")
        .replace("warning", "Warning"),
        GOOD.replace("[python]", "Py").replace("```python", "```PY").replace("```yaml", "```YML"),
        GOOD.replace("```", "~~~").replace("\n", " \n").replace("# No pickles ", "No pickles\n==="),
    ],
)
def test_a_lesson_reads_the_same_however_it_is_saved(project, saved):
    project.write({"playbook/deep/no-pickles.md": saved, "a.py": "pickle.loads(x)"})
    [finding] = project.check().findings
    assert (finding.lesson, finding.severity) == ("no-pickles", "warning")
    assert (finding.message, finding.instruction) == ("No pickles", "Use JSON.")
    assert project.run("test", "no-pickles").returncode == 0


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("fix:", "not_inside:", 15, "Did you mean `not-inside`?"),
        ("severity", "severty", 2, "Did you mean `severity`?"),
        ("warning", "warn", 2, "Did you mean `warning`?"),
        ("severity: warning", "version: 2", 2, "Upgrade guardlint"),
        ("[python]", "[pyhton]", 13, "Did you mean `python`?"),
        ("languages: [python]\n", "", 13, "names no language"),
        ("match: pickle.loads($DATA)", "match: pickle.loads(", 14, "does not parse as python"),
        ("match: pickle.loads($DATA)", "match: pickle.loads($data)", 14, "capitals"),
        ("match: pickle.loads($DATA)", "match: pickle.loads($$$DATA)", 14, "not `$$$`"),
        ("match: pickle.loads($DATA)", "match: ...", 14, "would match anything"),
        ("match: pickle.loads($DATA)", "match: {a: $DATA}", 14, "in quotes"),
        ("match: pickle.loads($DATA)", "match: @a: b", 14, "not valid YAML"),
        ("match: pickle.loads($DATA)", "match: []", 14, "empty list"),
        ("match: pickle.loads($DATA)", "text: (", 14, "not a valid regular expression"),
        ("match: pickle.loads($DATA)", "check: nothing", 14, "no coded rule `nothing`"),
        (
            "fix: json.loads($DATA)",
            "fix: json.loads($TZ)",
            15,
            "$TZ, which the pattern does not capture",
        ),
        ("fix: json.loads($DATA)", "match: b()", 15, "given twice"),
        ("fix: json.loads($DATA)", "where: {$OTHER: a}", 15, "$OTHER is not captured"),
        ("fix: json.loads($DATA)", "where: {$DATA: {above: 1GB}}", 15, "not a number"),
        ("fix: json.loads($DATA)", "paths: ['*.{py,pyi}']", 15, "braces"),
        ("## Rule", "## Rlue", 11, "Did you mean `rule`?"),
        ("## Rule", "## The check", 12, "not under `## Rule`"),
        ("## Rule", "**Rule**", 12, "not under `## Rule`"),
        ("pickle.loads($DATA)", "pickle.loads($Data)", 14, "capitals"),
        (
            "match: pickle.loads($DATA)",
            "match: '($DATA: $TYPE).decode()'",
            14,
            "cannot have a type",
        ),
        ("## Fix\nUse JSON.", "\n", 4, "does not say what to do"),
        ("# No pickles", "", 1, "no title"),
        ("```python\npickle", "```python pth=a.py\npickle", 19, "Did you mean `path`?"),
    ],
)
def test_a_wrong_lesson_is_refused_with_its_line_and_a_remedy(project, old, new, line, said):
    project.write({"playbook/a.md": GOOD.replace(old, new, 1), "a.py": ""})
    with pytest.raises(guardlint.GuardlintError) as refusal:
        project.check()
    assert str(refusal.value).startswith(f"playbook/a.md:{line}: ")
    assert said in str(refusal.value)


def test_two_lessons_cannot_share_an_id(project):
    done = project.write({"playbook/a.md": GOOD, "playbook/old/a.md": GOOD, "a.py": ""}).run(
        "check"
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert "also names playbook/a.md" in done.stderr


def test_a_lesson_with_a_built_in_id_replaces_it_and_a_readme_is_no_lesson(project):
    project.write({"playbook/postgres-js-rowcount.md": GOOD, "playbook/README.md": "notes"})
    assert project.write({"a.ts": "r.rowCount"}).check().findings == ()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (
            "pickle.loads(raw)",
            "marshal.loads(raw)",
            "a.md:19: failed a: this Bad example is not flagged",
        ),
        (
            "## Good\n```python\njson",
            "## Good\n```python\npickle",
            "a.md:30: failed a: this Good example is flagged",
        ),
        ("## Fixed\n```python\njson", "## Fixed\n```python\nyaml", "the fix gives other code"),
        ("## Bad\n```python\npickle.loads(raw)\n```", "", "no Bad example"),
    ],
)
def test_an_example_that_proves_nothing_fails_test_but_not_check(project, old, new, said):
    project.write({"playbook/a.md": GOOD.replace(old, new, 1), "a.py": ""})
    done = project.run("test", "a")
    assert (done.returncode, said in done.stdout) == (1, True)
    assert project.check().exit_code() == 0


def test_an_example_is_in_the_rules_scope_unless_it_names_a_path(project):
    rule = {"languages": ["python"], "match": "f()", "paths": ["app/"], "files": "tests"}
    text = lesson(rule, bad="f()") + "\n## Good\n```python path=app/main.py\nf()\n```\n"
    project.write({"playbook/a.md": text, "playbook/advice.md": "# Think first\n"})
    assert [each["passed"] for each in project.json("test", "a", "advice")["lessons"]] == [
        True,
        True,
    ]


def test_any_lesson_gives_a_result_or_a_clear_error(project):
    rng = random.Random(7)
    texts = [path.read_text() for path in sorted((REPOSITORY / "playbook").glob("*.md"))]
    bits = [
        "$X",
        "...",
        "<... ",
        "[",
        "{",
        '"',
        ":",
        "\n",
        "```",
        "- ",
        "&a ",
        "*a",
        "\0",
        "é",
        "---\n",
        "\\",
    ]
    project.write({"a.py": "f(1)", "a.ts": "f(1)", "guardlint.toml": "builtin = false"})
    outcomes = set()
    for _ in range(150):
        text = rng.choice([GOOD, *texts])
        start, end = text.find("## Rule"), text.find("## Bad")
        at = rng.randrange(*rng.choice([(start, end), (start, end), (0, len(text))]))
        project.write(
            {"playbook/a.md": text[:at] + rng.choice(bits) + text[at + rng.randrange(6) :]}
        )
        try:
            outcomes.add(project.check().problems)
        except guardlint.GuardlintError as error:
            outcomes.add(error.path)
    assert outcomes == {(), "playbook/a.md"}
