"""Plugins: the example one really installed, and small ones that go wrong."""

import shutil
import subprocess
import sys

import pytest

from harness import REPOSITORY

SETTINGS = 'plugins = ["guardlint-example"]\n'
CODE = """from datetime import datetime
from os import environ as env

LABELS = ["é", env["REGION"]]
STARTED = datetime.utcnow()


def region():
    return [env.get(name) for name in ("REGION", "ZONE")]
"""
FAULTY = """from guardlint import hookimpl, rule

@rule("faulty", literals=["boom"])
def faulty(file):
    yield file.at(file.tree.root_node.children[7])

@hookimpl
def guardlint_coded_rules():
    return [faulty]
"""
FAULTY_LESSON = (
    "# Faulty\n\n## Fix\nNone.\n\n## Rule\n```yaml\nlanguages: [python]\ncheck: faulty\n```\n"
)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The environment of a run that has the example plugin installed."""
    folder = tmp_path_factory.mktemp("plugin")
    shutil.copytree(REPOSITORY / "examples/plugin", folder / "source")
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--disable-pip-version-check"]
    command = [sys.executable, "-m", "pip", "install", *offline, "--target", "site", "./source"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    shutil.rmtree(folder / "source")
    return {"PYTHONPATH": str(folder / "site")}


@pytest.mark.parametrize("name", ["guardlint-example", "guardlint_example"])
def test_a_named_plugin_brings_its_rule_and_its_lessons(project, installed, name):
    project.write({"guardlint.toml": f'plugins = ["{name}"]\n', "app.py": CODE})
    coded, pattern = project.json("check", env=installed)["findings"]
    assert (coded["line"], coded["column"], coded["end_column"]) == (4, 16, 29)
    assert coded["message"] == '`env["REGION"]` runs when the module is imported'
    assert (pattern["lesson"], pattern["line"]) == ("naive-utcnow", 5)


def test_the_packs_lessons_pass_their_examples(project, installed):
    project.write({"guardlint.toml": SETTINGS})
    done = project.run("test", "environment-at-import", "naive-utcnow", env=installed)
    assert (done.returncode, "4 examples" in done.stdout) == (0, True)


def test_a_plugin_that_is_installed_but_not_named_changes_nothing(project, installed):
    project.write({"app.py": CODE})
    report = project.json("check", env=installed)
    assert (report["findings"], report) == ([], project.json("check"))
    assert project.run("check", "--format", "csv", env=installed).returncode == 2


def test_a_plugin_that_is_named_but_not_installed_is_refused(project):
    done = project.write({"guardlint.toml": SETTINGS, "app.py": CODE}).run("check")
    assert (done.returncode, "`guardlint-example` is not installed" in done.stderr) == (2, True)


def test_a_plugin_can_add_a_format(project, installed):
    project.write({"guardlint.toml": SETTINGS, "app.py": CODE})
    done = project.run("check", "--select", "naive-utcnow", "--format", "csv", env=installed)
    row = "app.py,5,naive-utcnow,`utcnow()` gives a time with no zone"
    assert done.stdout == f"path,line,lesson,message\n{row}\n"


def test_a_rule_that_raises_is_a_problem_and_hides_no_finding(project):
    files = {"tools/rules.py": FAULTY, "playbook/broken.md": FAULTY_LESSON}
    settings = 'plugins = ["tools/rules.py"]\nexclude = ["tools/"]\n'
    code = "try:\n    boom()\nexcept Exception:\n    pass\n"
    project.write({**files, "guardlint.toml": settings, "a.py": code, "b.py": "quiet()\n"})
    report = project.json("check")
    [problem] = report["problems"]
    assert problem["path"] == "a.py"
    assert "`faulty`" in problem["message"] and "IndexError" in problem["message"]
    assert [finding["lesson"] for finding in report["findings"]] == ["swallowed-error"]
    assert project.run("check").returncode == 2


def test_libcst_is_imported_only_for_a_file_that_a_libcst_rule_needs(project, installed):
    # Python reports each import on stderr, in the workers too.
    env = {**installed, "PYTHONPROFILEIMPORTTIME": "1"}
    code = (
        "from datetime import datetime\ntry:\n    datetime.utcnow()\nexcept Exception:\n    pass\n"
    )
    project.write({"guardlint.toml": SETTINGS, "a.py": code})
    done = project.run("check", env=env)
    assert "naive-utcnow" in done.stdout and "swallowed-error" in done.stdout
    assert "libcst" not in done.stderr
    assert "libcst" in project.write({"b.py": CODE}).run("check", env=env).stderr


SPARING = """from guardlint import hookimpl, rule

@rule("sparing", literals={"python": ["boom"], "go": ["bang"]})
def sparing(file):
    for call in file.find("boom(...)"):
        node = file.tree_around(call).descendant_for_byte_range(call.start, call.end)
        while node.parent.parent:
            node = node.parent
        yield file.at(node)

@hookimpl
def guardlint_coded_rules():
    return [sparing]
"""


def test_a_rule_that_parses_little_sees_whole_statements_and_misses_no_broken_one(project):
    lesson = FAULTY_LESSON.replace("faulty", "sparing").replace("python", "python, go, javascript")
    functions = "".join(f"def f{number}():\n    pass\n" for number in range(100))
    methods = "".join(f"    def f{number}(self):\n        pass\n" for number in range(100))
    files = {
        "guardlint.toml": 'builtin = false\nplugins = ["tools/rules.py"]\nexclude = ["tools/"]\n',
        "tools/rules.py": SPARING,
        "playbook/sparing.md": lesson,
        "function.py": f"{functions}def g():\n    boom()\n{functions}",
        "method.py": f"class A:\n{methods}    def g(self):\n        boom()\n{methods}",
        "broken.py": f"{functions}def g():\n    boom(1 2 $)\n{functions}",
        "lacks_its_literal.go": "package a\nfunc f() { boom() }\n",
        "needs_none.js": "boom()\n",
    }
    findings = project.write(files).json("check")["findings"]
    whole = {(f["path"], f["line"], f["end_line"]) for f in findings if f["path"] != "broken.py"}
    assert whole == {("function.py", 201, 202), ("method.py", 1, 403), ("needs_none.js", 1, 1)}
    assert "broken.py" in {finding["path"] for finding in findings}
