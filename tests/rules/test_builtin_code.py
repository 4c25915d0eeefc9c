"""The built-in lessons for code. In each sample, «» marks exactly what must be reported."""

import re

import pytest

from builtin_samples import SAMPLES
from builtin_samples.handlers import MEANT
from harness import Folder, builtin, findings

CASES = [
    (lesson, f"{lesson}-{number}/{path}", code)
    for lesson, samples in SAMPLES.items()
    for number, (path, code) in enumerate(samples)
]


def unmarked(code):
    return re.sub("[«»]", "", code)


def marked(code, found):
    """Put the marks where the findings are."""
    lines = code.split("\n")
    marks = [(f.line, f.column, "«") for f in found] + [
        (f.end_line, f.end_column, "»") for f in found
    ]
    for line, column, mark in sorted(marks, reverse=True):
        lines[line - 1] = lines[line - 1][: column - 1] + mark + lines[line - 1][column - 1 :]
    return "\n".join(lines)


def wrongly_marked(samples, found):
    """Return the samples whose marks differ from the findings, marked as they were found."""
    shown = {
        path: marked(unmarked(code), [each for each in found if each.path == path])
        for path, code in samples.items()
    }
    return [shown[path] for path, code in samples.items() if shown[path] != code]


@pytest.fixture(scope="module", params=["\n", "\r\n"], ids=["LF", "CRLF"])
def report(request, tmp_path_factory):
    """Check all the samples in one run."""
    files = {path: unmarked(code).replace("\n", request.param) for _, path, code in CASES}
    return Folder(tmp_path_factory.mktemp("samples")).write(files).check(select=list(SAMPLES))


@pytest.mark.parametrize("lesson", SAMPLES)
def test_a_lesson_reports_exactly_the_marked_code(report, lesson):
    assert report.problems == ()
    assert "unparsed-code" not in {finding.lesson for finding in report.findings}
    samples = {path: code for owner, path, code in CASES if owner == lesson}
    assert wrongly_marked(samples, [f for f in report.findings if f.lesson == lesson]) == []


def test_the_examples_of_each_lesson_hold(project):
    done = project.run("test", *SAMPLES, "missing-sibling-test")
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(("driver", "count"), [("postgres", 1), ("pg", 0)])
def test_rowcount_is_wrong_only_on_postgres_js(driver, count):
    manifest = {"package.json": f'{{"dependencies": {{"{driver}": "1"}}}}'}
    assert len(builtin("postgres-js-rowcount", "a.ts", "f(r.rowCount)", manifest)) == count


def test_only_an_unsafe_fix_removes_a_focus(project):
    project.write({"a.test.ts": 'it.only("a", f)\n'})
    project.run("check", "--select", "focused-test", "--fix")
    assert project.read("a.test.ts") == 'it.only("a", f)\n'
    project.run("check", "--select", "focused-test", "--fix", "--unsafe-fixes")
    assert project.read("a.test.ts") == 'it("a", f)\n'


def test_with_reporters_only_those_and_a_rethrow_count(project):
    rows = [
        ("a.ts", "try {} «catch (e) { console.error(e); return [] }»"),
        ("a.ts", "try {} «catch (e) { logger.warn(e) }»"),
        ("a.ts", "p.«catch((e) => console.error(e))»"),
        ("a.ts", "try {} catch (e) { this.report(e); return [] }"),
        ("a.ts", "import { report as r } from './x'\ntry {} catch (e) { r(e); return [] }"),
        ("a.ts", "try {} catch (e) { Sentry.captureException(e) }"),
        ("a.ts", "try {} catch (e) { if (bad(e)) throw e; return [] }"),
        ("a.py", "try: f()\n«except Exception: logging.exception('x')»"),
        ("a.go", "package a\nfunc f() error { «if err != nil { log.Print(err); return nil }» }"),
        ("a.go", "package a\nfunc f() error { if err != nil { report(err); return nil } }"),
    ]
    settings = '[lessons.swallowed-error.options]\nreporters = ["report", "Sentry.capture*"]\n'
    samples = {f"{number}/{path}": code for number, (path, code) in enumerate(rows)}
    project.write({path: unmarked(code) for path, code in samples.items()})
    found = project.write({"guardlint.toml": settings}).check(select=["swallowed-error"]).findings
    assert wrongly_marked(samples, found) == []


def test_strict_reports_each_handler_that_is_meant(project):
    files = {f"{number}/{path}": code for number, (path, code) in enumerate(MEANT)}
    project.write({**files, "guardlint.toml": "[lessons.swallowed-error.options]\nstrict = true\n"})
    found = project.check(select=["swallowed-error"]).findings
    assert sorted(finding.path for finding in found) == sorted(files)


def test_a_suppression_is_not_taken_for_a_reason():
    code = "f().catch(() => {}) // guardlint: ignore[swallowed-error] the next poll repeats it\n"
    assert builtin("swallowed-error", "a.ts", code) == []
    nameless = builtin("swallowed-error", "a.ts", code.replace("[swallowed-error]", ""))
    assert "swallowed-error" in {finding.lesson for finding in nameless}


def test_an_option_names_more_assertions():
    code = "from golden import same\ndef test_a():\n    same(render())\n"
    settings = '[lessons.test-without-assertion.options]\nassertions = ["golden.*"]\n'
    assert len(builtin("test-without-assertion", "test_a.py", code)) == 1
    assert builtin("test-without-assertion", "test_a.py", code, {"guardlint.toml": settings}) == []


def test_handlers_are_those_in_the_configured_paths(project):
    settings = '[lessons.untraced-handler]\npaths = ["api/"]\noptions = {spans = ["timed"]}\n'
    code = "def a(): pass\n@timed\ndef b(): pass\n"
    project.write({"guardlint.toml": settings, "api/a.py": code, "lib/a.py": code})
    [found] = project.check(select=["untraced-handler"]).findings
    assert (found.path, found.message) == ("api/a.py", "The handler `a` opens no span")


def test_a_test_in_another_folder_is_no_sibling(project):
    tested = "a/a.ts a/a.spec.tsx a/[id].js a/__tests__/[id].test.js a/b.py a/test_b.py a/c.go a/c_test.go"
    exempt = "a/x.d.ts a/__init__.py vite.config.ts"
    untested = ["b/a.ts", "b/b.py", "b/c.go"]
    project.write(dict.fromkeys([*tested.split(), *exempt.split(), *untested], "\n"))
    assert [f.path for f in project.check(select=["missing-sibling-test"]).findings] == untested


def test_focus_can_be_a_name_that_the_pattern_spells():
    code = "db.wait(1)\n  .wait(2)"
    found = findings("$_.wait(...)", code, "typescript", focus="wait")
    assert marked(code, found) == "db.«wait»(1)\n  .«wait»(2)"


def test_where_reads_a_quoted_key_without_its_quotes():
    assert len(findings("{$KEY: 1}", 'f({"a": 1})', "typescript", where={"$KEY": "^a$"})) == 1


def test_a_handler_in_code_that_did_not_parse_is_not_passed_in_silence():
    found = builtin("swallowed-error", "a.ts", "try { f( } catch (e { ]\n")
    assert [finding.lesson for finding in found] == ["unparsed-code"]
