"""In a large project the workers also choose the files' rules, and tell which are unedited."""

import pytest

from harness import lesson

FILES = 1100
RULE = {"languages": ["python"], "match": "use(...)", "when": {"dependency": "left"}}


@pytest.fixture
def many(project):
    files = {f"part{n % 7}/m{n}.py": f"a = {n}\n" for n in range(FILES)}
    return project.write(
        {
            "guardlint.toml": "builtin = false\n",
            "playbook/r.md": lesson(RULE),
            "pyproject.toml": '[project]\nname = "a"\ndependencies = ["right"]\n',
            "part1/imports.py": "import left\nuse(1)\n",
            "part6/lacks.py": "use(1)\n",
            **files,
        }
    )


def paths(report, key):
    return [each["path"] for each in report[key]]


def test_each_file_gets_its_own_rules_and_a_broken_manifest_is_named_once(many):
    many.write({"part5/pyproject.toml": "[project"})
    report = many.json("check", "--jobs", "2")
    assert paths(report, "findings") == ["part1/imports.py"]
    assert paths(report, "problems") == ["part5/pyproject.toml"]
    assert report == many.json("check", "--jobs", "1")


def test_a_change_brings_in_the_findings_of_an_edit_and_of_a_new_dependency(many):
    many.commit()
    many.write({"part3/m3.py": "import left\nuse(2)\n"})
    arguments = "check", "--base", "HEAD", "--jobs", "2"
    assert paths(many.json(*arguments), "findings") == ["part3/m3.py"]
    many.write({"pyproject.toml": '[project]\nname = "a"\ndependencies = ["left"]\n'})
    assert paths(many.json(*arguments), "findings") == ["part3/m3.py", "part6/lacks.py"]


def test_a_deeply_nested_manifest_is_judged_alike_by_any_number_of_workers(many):
    many.write({"part5/pyproject.toml": f"a = {'[' * 700}{']' * 700}\n"})
    assert many.json("check", "--jobs", "2") == many.json("check", "--jobs", "1")


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_moved_finding_is_new_only_where_the_move_brings_it_under_the_rule(many, jobs):
    many.write({"part2/pyproject.toml": '[project]\nname = "b"\ndependencies = ["left"]\n'})
    many.commit()
    many.git("mv", "part6/lacks.py", "part2/lacks.py")
    many.git("mv", "part1/imports.py", "part4/imports.py")
    report = many.json("check", "--base", "HEAD", "--jobs", jobs)
    assert paths(report, "findings") == ["part2/lacks.py"]
