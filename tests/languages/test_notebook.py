"""Python's rules apply to the code cells of a notebook."""

import json

import pytest

from harness import lesson
from tables import Row, table

HUSH = "# guardlint: ignore[rule] it is meant"


def notebook(*cells, language="python", indent=1, as_lines=True):
    cells = [
        {"cell_type": "code", "outputs": [], "source": c.splitlines(True) if as_lines else c}
        for c in cells
    ]
    prose = {"cell_type": "markdown", "source": ["time.sleep(0) é"]}
    content = {"cells": [prose, *cells], "metadata": {"kernelspec": {"language": language}}}
    return json.dumps(content, indent=indent, ensure_ascii=False) + "\n"


def marked(*cells, rule="time.sleep(...)", **keys):
    text = notebook(*cells, **keys)
    expected = [n for n, line in enumerate(text.splitlines(), 1) if "(1" in line]
    return Row(rule, text, path="a.ipynb", expected=expected)


@table(
    [
        marked("from time import sleep as nap", 'nap(1, "é\\n")'),
        marked("import os\ntime.sleep(1)", as_lines=False),
        marked("%timeit time.sleep(0)\n!echo \\\n time.sleep(0)\ntime.sleep?\ntime.sleep(1)"),
        marked("if a:\n    !time.sleep(0)\nb = %time time.sleep(0)\npip install a\ntime.sleep(1)"),
        marked("a = (b\n% time.sleep(1))\nc = '''\n!'''; time.sleep(1)"),
        marked("%%bash\ntime.sleep(0) &", "%%time\ntime.sleep(1)"),
        marked("%timeit f(a,\n    time.sleep(0))\ntime.sleep(1)"),
        marked("f(a,", "import time as t", "t.sleep(1)"),
        marked("time.sleep(0)", language="R"),
        marked('key = "(1)"', rule={"languages": ["any"], "text": '^key = "'}),
        marked("# TODO (1)", rule={"languages": ["any"], "comment": "^TODO"}),
    ]
)
def test_a_rule_flags_the_python_and_nothing_else(row):
    assert row.lines == row.expected


def with_rule(project, text, settings="", **rule):
    rule = lesson({"languages": ["python"], "match": "old($X)", **rule})
    files = {"guardlint.toml": f"builtin = false\n{settings}", "playbook/rule.md": rule}
    return project.write({**files, "a.ipynb": text})


@pytest.mark.parametrize("form", [{}, {"indent": None}, {"as_lines": False}])
def test_a_comment_silences_one_line_of_its_own_cell(project, form):
    text = notebook(f"{HUSH}\nold(0)\nold(1)\nold(0)  {HUSH}\n{HUSH}", "old(2)", **form)
    found = with_rule(project, text).check(cache=False).findings
    lines = text.splitlines()
    assert [lines[f.line - 1][f.column - 1 :][:6] for f in found] == ["old(1)", "guardl", "old(2)"]


@pytest.mark.parametrize("form", [{}, {"indent": None}, {"as_lines": False}])
def test_a_fix_leaves_the_notebook_as_jupyter_would_write_it(project, form):
    before = notebook("%load_ext a\nfrom b import old\nimport os", 'if a:\n    old("é")', **form)
    fix = 'log("a\\tb")\nnew.fresh($X)'
    with_rule(project, before, fix=fix, imports=["import new"]).run(
        "check", "--fix", "--unsafe-fixes"
    )
    body = 'if a:\n    log("a\\tb")\n    new.fresh("é")'
    after = notebook("%load_ext a\nimport os\nimport new", body, **form)
    # In a file of one line, a new line of a cell gets no string of its own.
    if form == {"indent": None}:
        cells = json.loads(project.read("a.ipynb"))["cells"][1:]
        assert notebook(*("".join(cell["source"]) for cell in cells), **form) == after
    else:
        assert project.read("a.ipynb") == after


def test_a_notebook_that_is_no_json_is_a_problem(project):
    [problem] = with_rule(project, notebook("old(1)")[:-9]).check(cache=False).problems
    assert "not valid JSON" in problem.message


def test_the_metrics_count_the_code_and_not_the_json(project):
    cells = ["def f(a):\n    return a and b or c", *(f"a{n} = 1" for n in range(5))]
    text = notebook(*cells)
    with_rule(project, text, "[metrics]\ncomplexity = 2\nfile-length = 7\nduplicated-code = 2\n")
    project.write({"b.ipynb": notebook(*(f"b{n} = 1" for n in range(8)))})
    found = project.check(cache=False).findings
    line = text[: text.index("def f")].count("\n") + 1
    assert [(f.path, f.line) for f in found] == [("a.ipynb", line), ("b.ipynb", 1)]


def test_outputs_do_not_count_towards_the_size_limit(project):
    text = notebook("old(1)").replace('"outputs": []', f'"outputs": ["{"A" * 1_100_000}"]')
    report = with_rule(project, text, "[limits]\nmegabytes = 1\n").check(cache=False)
    assert (len(report.findings), report.problems) == (1, ())


def test_an_agent_hears_of_a_finding_in_the_cell_that_it_edited(project):
    with_rule(project, notebook("a = 1")).commit()
    project.write({"a.ipynb": notebook("old(1)")})
    event = {
        "hook_event_name": "PostToolUse",
        "session_id": "one",
        "cwd": str(project.root),
        "tool_name": "NotebookEdit",
        "tool_input": {"notebook_path": str(project.root / "a.ipynb")},
    }
    reply = project.run("hook", "claude", stdin=json.dumps(event)).stdout
    assert "a.ipynb:13" in reply
