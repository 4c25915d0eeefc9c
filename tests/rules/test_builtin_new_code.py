"""What the built-in lessons make of new code, with no settings: an error, a waiver or a note."""

from builtin_samples.reasons import WAIVED

MESSAGE = "throw new Error(`no ${id}`)\n"


def verdicts(project, old, new):
    project.write({"keep.py": "", **old}).commit()
    return project.write(new).json("check", "--base", "HEAD")["findings"]


def test_the_mistakes_are_errors_only_in_new_code(project):
    mistakes = {
        "a.ts": "try { save(a) } catch {}\n",
        "b.ts": "for (const a of all) { try { save(a) } catch { continue } }\n",
        "retry.test.ts": "jest.retryTimes(3)\n",
        "skip.test.ts": 'it.skip("a", f)\n',
        "sleep.test.ts": "await sleep(50)\n",
        "test_skip.py": 'import pytest\npytestmark = pytest.mark.skip(reason="taxes round down")\n',
    }
    found = verdicts(project, {}, mistakes)
    assert {f["path"] for f in found if f["severity"] == "error"} == set(mistakes)
    old = [finding.severity for finding in project.check().findings]
    assert old == ["warning", "note", "warning", "note", "warning", "note"]


def test_a_message_stops_new_code_only_where_a_tracker_is_known(project):
    manifests = {
        "sentry/package.json": '{"dependencies": {"@sentry/node": "9"}}',
        "own/package.json": '{"dependencies": {"our-tracker": "1"}}',
        "none/package.json": '{"dependencies": {"react": "19"}}',
        "go/go.mod": "module a\nrequire github.com/getsentry/sentry-go v0.31.1\n",
        "py/requirements.txt": "rollbar\n",
        "guardlint.toml": '[lessons.variable-error-message.options]\ntrackers = ["our-tracker"]\n',
    }
    files = {f"{folder}/a.ts": MESSAGE for folder in ("sentry", "own", "none", "unknown")}
    files |= {f"{folder}/warn.ts": "log.warn(`no ${id}`)\n" for folder in ("sentry", "none")}
    files["go/a.go"] = 'package a\nfunc f() { log.Errorf("no %s", id) }\n'
    files["py/a.py"] = 'log.error(f"no {order.id}")\n'
    found = verdicts(project, manifests, files)
    assert [(f["path"], f["severity"]) for f in found] == [
        ("go/a.go", "error"),
        ("none/a.ts", "note"),
        ("own/a.ts", "error"),
        ("py/a.py", "error"),
        ("sentry/a.ts", "error"),
        ("sentry/warn.ts", "note"),
        ("unknown/a.ts", "note"),
    ]
    assert "`order.id`" in found[3]["message"]


def test_a_comment_that_says_why_is_listed_as_a_waiver(project):
    rows = {f"{number:02}/{path}": row for number, (path, *row) in enumerate(WAIVED)}
    files = {path: code.replace("%", reason) + "\n" for path, (code, reason) in rows.items()}
    found = [f for f in verdicts(project, {}, files) if f["lesson"] != "check-dodged"]
    assert [(f["path"], f["lesson"]) for f in found] == [(path, "waiver-added") for path in rows]
    assert [f["path"] for f in found if rows[f["path"]][1] not in f["message"]] == []
