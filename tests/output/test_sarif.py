"""SARIF that GitHub's code scanning takes."""

import gzip
import json
import os
import random
import subprocess

from guardlint.model import Finding, Report
from guardlint.output.formats import sarif
from harness import lesson
from outside import program

RULE = {"languages": ["python"], "match": "old($X)", "fix": "new($X)"}


def run_of(project, *arguments):
    done = project.run("check", "--format", "sarif", *arguments)
    return json.loads(done.stdout)["runs"][0], done


def test_microsofts_validator_reports_no_error(project):
    validator = program("sarif-multitool")
    words = {"title": "Not $X", "front": "aliases: [older]\ntags: [a, a]"}
    project.write({"playbook/no-old.md": lesson(RULE, **words), "a.py": "pass\n"}).commit()
    project.write(
        {
            "a b/#%é?.py": '\ufeff"😀"; old({0: "[a](1)"})\r\n',
            "c:d.py": "old(1)  # guardlint: ignore[no-old] wanted\nold(2)\n",
            "wide.py": "x = 1\n".encode("utf-16"),
            "guardlint.toml": 'disable = ["focused-test"]\n',
        }
    )
    project.run("check", "--base", "HEAD", "--format", "sarif", "--output", "../good.sarif")
    good = project.read("../good.sarif")
    assert len(json.loads(good)["runs"][0]["results"]) >= 2
    project.write({"../bad.sarif": good.replace('"ruleIndex": ', '"ruleIndex": 99')})
    subprocess.run(
        [validator, "validate", "good.sarif", "bad.sarif", "--output", "said.sarif"],
        cwd=project.root.parent,
        env={**os.environ, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"},
        capture_output=True,
    )
    said = json.loads(project.read("../said.sarif"))["runs"][0]["results"]
    faulty = {
        each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].rpartition("/")[2]
        for each in said
        if each.get("level") == "error"
    }
    assert faulty == {"bad.sarif"}, said


def test_a_result_has_its_place_its_fix_and_githubs_line_hash(project):
    project.write({"playbook/no-old.md": lesson(RULE, title="Not $X"), "a #é.py": "é = old({1})"})
    run, done = run_of(project)
    [result] = run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "a%20%23%C3%A9.py"
    assert place["region"] == {"startLine": 1, "startColumn": 5, "endLine": 1, "endColumn": 13}
    assert result["message"]["text"].startswith("Not {{1}}")
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == "no-old"
    [replacement] = result["fixes"][0]["artifactChanges"][0]["replacements"]
    assert replacement["insertedContent"]["text"] == "new"
    assert replacement["deletedRegion"] == {**place["region"], "endColumn": 8}
    assert (run["invocations"][0]["executionSuccessful"], done.returncode) == (True, 1)


def test_the_line_hash_of_an_empty_file_is_the_one_that_github_computes():
    report = Report(1, (Finding("a", "error", "a.py", 1, 1, 1, 1, "m", "i", "f"),))
    [result] = json.loads(sarif.render(report))["runs"][0]["results"]
    assert result["partialFingerprints"]["primaryLocationLineHash"] == "c129715d7a2bc9a3:1"


def test_a_clean_run_has_an_empty_list_of_results(project):
    assert run_of(project.write({"a.py": "pass\n"}))[0]["results"] == []


def test_the_rules_are_the_lessons_that_ran_or_were_broken(project):
    project.write({"playbook/no-old.md": lesson(RULE), "a.py": "pass  # guardlint: ignore\n"})
    run, _ = run_of(project.write({"guardlint.toml": "builtin = false\n"}))
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == ["bad-suppression", "no-old"]


def test_too_many_results_are_cut_by_severity_and_that_is_said(project):
    notes = lesson({"languages": ["any"], "text": "q"}, front="severity: note")
    project.write(
        {"playbook/note.md": notes, "playbook/no-old.md": lesson(RULE), "z.py": "old(1)\n"}
    )
    run, done = run_of(project.write({f"{n}.txt": "q\n" * 1000 for n in range(25)}))
    assert (len(run["results"]), run["results"][-1]["level"]) == (25_000, "error")
    [note] = run["invocations"][0]["toolExecutionNotifications"]
    assert "25,000 most severe of 25,001" in note["message"]["text"]
    assert note["message"]["text"] in done.stderr
    assert done.returncode == 1


def test_too_large_a_log_is_cut_by_severity():
    noise = random.Random(1).randbytes
    findings = tuple(
        Finding(
            "a",
            "note" if n < 100 else "error",
            "a.py",
            n + 1,
            1,
            n + 1,
            2,
            noise(100_000).hex(),
            "i",
        )
        for n in range(101)
    )
    log = sarif.render(Report(1, findings))
    run = json.loads(log)["runs"][0]
    assert len(gzip.compress(log.encode(), 1)) < 11_000_000 and len(run["results"]) < 101
    assert run["results"][-1]["level"] == "error"
    assert "left out" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_a_rules_description_leaves_captures_open_and_other_dollars_alone(project):
    text = lesson(RULE, title="The value $X is old", fix="Pass `$X` to `new`, and set $HOME.")
    run, _ = run_of(project.write({"playbook/no-old.md": text, "a.py": "old(1)\n"}))
    rules = {each["id"]: each for each in run["tool"]["driver"]["rules"]}
    assert rules["no-old"]["shortDescription"]["text"] == "The value … is old"
    assert rules["no-old"]["help"]["text"].endswith("Pass `X` to `new`, and set $HOME.")
    assert [name for name, rule in rules.items() if "$" in rule["shortDescription"]["text"]] == []
