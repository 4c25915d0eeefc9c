"""`new-code` and waivers: fix it or say why, in new code only."""

import json

import pytest

from branched import BARE, LESSON, RULE, SETTINGS, WEAKENED, based, judged, settings
from gated import InProcess, add_remote, push
from harness import lesson

RAISED = "severity: warning\nnew-code: error"
NEW = "export function added(q) {\n  return use(q.rowCount)\n}\n"
WAIVED = NEW.replace("  return", "  // guardlint: ignore[rowcount] this result is pg's\n  return")
EXCUSING = """\
from guardlint import hookimpl, rule

@rule("excusable", literals=["rowCount"])
def excusable(file):
    for code in file.find("$R.rowCount"):
        yield code.excused(file.data.partition(b"why:")[2].partition(b"\\n")[0].decode())

@hookimpl
def guardlint_coded_rules():
    return [excusable]
"""


def raised(project, files=(), front=RAISED, rule=RULE):
    text = lesson(rule, front=front, bad="r.rowCount", good="r.count")
    start = {LESSON: text, SETTINGS: BARE + "[gate]\nverify = []\n", **dict(files)}
    return based(InProcess(project.root), start)


def levels(findings):
    return [(each.lesson, each.path, each.severity) for each in findings]


def hook(project, event, **fields):
    payload = {"hook_event_name": event, "session_id": "s", "cwd": str(project.root), **fields}
    return json.loads(project.run("hook", "claude", stdin=json.dumps(payload)).stdout or "{}")


def test_only_a_base_makes_a_finding_new(project):
    project = raised(project).write({"src/b.ts": NEW})
    assert levels(judged(project)) == [("rowcount", "src/b.ts", "error")]
    assert {each.severity for each in project.check().findings} == {"warning"}
    plain = project.run("check")
    assert plain.returncode == 0
    assert "2 would fail as new code" in plain.stdout


def test_a_new_mistake_stops_the_edit_the_stop_the_gate_and_the_push_until_it_is_waived(project):
    project = raised(project)
    project.git("checkout", "-q", "main")
    add_remote(project)
    project.run("init", "--git-hook")
    edit = {"tool_name": "Write", "tool_input": {"file_path": "src/b.ts"}}

    project.write({"src/b.ts": NEW}).git("add", "src")
    assert "error rowcount" in str(hook(project, "PostToolUse", **edit))
    project.commit()
    assert hook(project, "Stop")["decision"] == "block"
    gate = project.json("gate")
    assert [(f["path"], f["severity"]) for f in gate["findings"]] == [
        ("src/a.ts", "warning"),
        ("src/b.ts", "error"),
    ]
    assert push(project).returncode == 1

    project.write({"src/b.ts": WAIVED})
    assert hook(project, "PostToolUse", **edit) == {}
    project.commit()
    stop = hook(project, "Stop")
    assert "decision" not in stop
    assert "this result is pg's" in stop["systemMessage"]
    assert project.run("gate").returncode == 0
    assert push(project).returncode == 0


def test_a_waiver_is_listed_with_its_reason_once(project, tmp_path):
    project = raised(project).write({"src/b.ts": WAIVED})
    [waiver] = judged(project)
    assert (waiver.lesson, waiver.severity, waiver.line) == ("waiver-added", "note", 2)
    page = tmp_path / "summary.md"
    options = "--base", "main", "--format", "github"
    assert project.run("check", *options, env={"GITHUB_STEP_SUMMARY": str(page)}).returncode == 0
    assert "this result is pg" in page.read_text()
    base = project.commit()
    assert judged(project.write({"src/b.ts": "\n" + WAIVED.replace("q", "rows")}), base=base) == ()


def test_a_suppression_with_no_reason_waives_nothing(project):
    project = raised(project).write({"src/b.ts": WAIVED.replace(" this result is pg's", "")})
    assert {each.lesson for each in judged(project)} == {"rowcount", "bad-suppression"}


@pytest.mark.parametrize(("front", "expected"), [(RAISED, "waiver-added"), ("", WEAKENED)])
def test_a_comment_that_excuses_is_judged_as_a_suppression_is(project, front, expected):
    files = {"rules.py": EXCUSING, SETTINGS: BARE + 'plugins = ["rules.py"]\n'}
    project = raised(project, files, front, {"languages": ["typescript"], "check": "excusable"})
    [found] = judged(project.write({"src/b.ts": "// why: it is pg\n" + NEW}))
    assert found.lesson == expected


def test_the_change_that_adopts_guardlint_may_waive_too(project):
    project.write({"a.py": "x = 1\n"}).commit()
    sleep = "import time\ntime.sleep(1)  # guardlint: ignore[sleep-in-test] the lease must expire\n"
    project.write({SETTINGS: "", "tests/test_a.py": sleep})
    assert [each.lesson for each in judged(project)] == ["waiver-added"]


@pytest.mark.parametrize(
    ("keys", "old", "new"),
    [
        ('severity = "note"', "note", "note"),
        ('new-code = "note"', "warning", "note"),
        ('severity = "note"\nnew-code = "warning"', "note", "warning"),
    ],
)
def test_the_settings_replace_a_lessons_and_a_rules_severities(project, keys, old, new):
    files = settings(f"[lessons.rowcount]\n{keys}\n")
    project = raised(project, files, rule={**RULE, "new-code": "error"}).write({"src/b.ts": NEW})
    assert {each.severity for each in project.check().findings} == {old}
    assert [each.severity for each in judged(project)] == [new]


def test_lowering_new_code_is_a_weakening_and_raising_it_is_none(project):
    project = raised(project, front="severity: note\nnew-code: warning")
    assert judged(project.write(settings('[lessons.rowcount]\nnew-code = "error"\n'))) == ()
    [found] = judged(project.write(settings('[lessons.rowcount]\nnew-code = "note"\n')))
    assert "lowered in new code from warning to note" in found.message


def test_when_raises_a_rule_only_where_a_manifest_names_the_package(project):
    when = {"dependency": ["@sentry/*", {"option": "trackers"}]}
    manifests = {"sentry": "@sentry/node", "own": "house-tracker", "other": "left-pad"}
    project = raised(
        project,
        {f"{k}/package.json": json.dumps({"dependencies": {v: "1"}}) for k, v in manifests.items()},
        front="severity: note\noptions: {trackers: [house-tracker]}",
        rule={**RULE, "when": when, "new-code": "error"},
    )
    project.write({f"{folder}/b.ts": NEW for folder in (*manifests, "unknown")})
    assert {each.path: each.severity for each in judged(project)} == {
        "own/b.ts": "error",
        "sentry/b.ts": "error",
        "unknown/b.ts": "note",
    }


def test_a_file_that_the_change_cannot_have_affected_costs_no_verdict(project):
    project = based(project, {"old.ts": NEW.encode("utf-16")})
    assert project.check().problems
    assert judged(project.write({"src/z.ts": "y()\n"})) == ()
