"""`comment`, `commented` and `not-commented`."""

import pytest

from harness import findings, lesson
from tables import Row, table

TODO = {"comment": r"\bTODO\b(?!\(\w+\))"}
OPENS = {"comment": "^note$"}
NEEDS = {"match": "risky(...)", "not-commented": "^why:"}


@table(
    [
        Row(TODO, '# TODO a\n# TODO(ops) b\nx = "# TODO"\ny = 1  # TODO\n', expected=[1, 4]),
        Row(TODO, "/*\n * fine\n * TODO é\n */\nconst u = '// TODO'\n", "typescript", expected=[3]),
        Row(
            OPENS,
            "// note\n/* note */\n/**\r\n * note\r\n */\n// a note\n",
            "java",
            expected=[1, 2, 4],
        ),
        Row(OPENS, "-- note\nselect 'note';\n", "sql", expected=[1]),
        Row(OPENS, "note\n\n<!-- note -->\n", "markdown", expected=[3]),
        Row(OPENS, "a: '# note' # note\nb: note\n", "yaml", expected=[1]),
        Row(
            {"comment": r"v(?P<N>\d+)", "where": {"$N": {"above": 2}}}, "# v1\n# v3\n", expected=[2]
        ),
        Row(
            {"match": "def $F(): ...", "has": TODO},
            "def a():\n  # TODO\n  f()\ndef b():\n  f()\n",
            expected=[1],
        ),
        Row(NEEDS, "risky()  # why: a\nrisky()\n", expected=[2]),
        Row(NEEDS, "# why: a\n# and more\nrisky()\nrisky()\n", expected=[4]),
        Row(NEEDS, "# why: a\n\nrisky()\n", expected=[3]),
        Row(NEEDS, "# why: a\nx = 1  # other\nrisky('why: b')\n", expected=[3]),
        Row(
            NEEDS,
            "/*\n * why: a\n */\nrisky()\n/* why: b */ risky()\nrisky()\n",
            "typescript",
            expected=[6],
        ),
        Row(
            {"match": "f()", "commented": ["a", "b"]},
            "f()  # a\nf()  # b\nf()  # c\n",
            expected=[1, 2],
        ),
        Row(
            {"match": "$X.unwrap()", "focus": "unwrap", "not-commented": "safe"},
            "a\n  // safe\n  .unwrap()\nb\n  .unwrap()\n",
            "typescript",
            expected=[5],
        ),
    ]
)
def test_the_rule_flags_these_lines(row):
    assert row.lines == row.expected


def test_a_finding_lies_on_the_words_in_the_comment():
    [found] = findings(TODO, "x = 'é'  # é TODO later\n")
    assert (found.column, found.end_column) == (14, 18)


@pytest.mark.parametrize("path", ["a.py", "a.sh", "a.yaml"])
def test_any_language_means_each_one_that_has_comments_and_they_can_be_suppressed(project, path):
    code = "# TODO a\n# guardlint: ignore[todo] it is planned\n# TODO b\n"
    files = {"playbook/todo.md": lesson({"languages": ["any"], **TODO}), path: code}
    assert [(f.lesson, f.line) for f in project.write(files).check().findings] == [("todo", 1)]


def test_a_comment_on_a_string_speaks_of_the_code_in_it(project):
    rule = {"languages": ["sql"], "match": "DELETE FROM $T", "not-commented": "why"}
    code = '# why: all\ndb.execute("DELETE FROM a")\ndb.execute("DELETE FROM b")\n'
    report = project.write({"playbook/r.md": lesson(rule), "a.py": code}).check(select=["r"])
    assert [each.line for each in report.findings] == [3]
