"""A tool's report counts only if it shows a whole run on today's code."""

import os
import time

import pytest

TYPE_ERROR = "src/a.ts(1,14): error TS2322: Type 'string' is not assignable to type 'number'."
CLEAN = "Files: 2\nTotal time: 0.10s\n"
WORKSPACE = {
    "apps/web/package.json": '{"name": "@x/web"}',
    "apps/web/src/a.ts": "",
    "apps/api/package.json": '{"name": "api"}',
    "apps/api/src/a.ts": "",
    "src/a.ts": "",
}
PNPM = "Scope: 2 of 3 workspace projects\napps/web check$ tsc\napps/api check$ tsc\n"
PNPM += f"apps/web check: {TYPE_ERROR}\napps/web check: Failed\n"
BAILED = " ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL  @x/web@ check: `tsc`\n"
TURBO = f"@x/web:check: cache miss, executing 1f\n@x/web:check: {TYPE_ERROR}\n"


def checked(project, report, key="tsc"):
    settings = f'builtin = false\n[metrics]\n{key} = "out.txt"\n'
    return project.write({**WORKSPACE, "guardlint.toml": settings, "out.txt": report}).check()


def labelled(label, text):
    return "".join(f"{label}{line}\n" for line in text.splitlines())


@pytest.mark.parametrize(
    "report",
    [
        f"{TURBO}{labelled('api:check: ', CLEAN)} Tasks: 1 successful, 2 total\nFailed: @x/web#check",
        f"\x1b[35m@x/web:check:types: \x1b[0m{TYPE_ERROR}\r\n",
        f"::group::api:check\n{CLEAN}::endgroup::\n::group::@x/web:check\n{TYPE_ERROR}\n",
        f"{PNPM}apps/api check: Done\n{BAILED}",
        f".../web check: {TYPE_ERROR}\n",
        f"[@x/web]: {TYPE_ERROR}\n",
        f"@x/web: {TYPE_ERROR}\n",
        f"> api@1.0.0 check\n> tsc\n{CLEAN}\n> @x/web@1.0.0 check\n> tsc\n{TYPE_ERROR}\n",
        "@x/web:check: src/a.ts:1:14 - error TS2322: Type 'string' is not assignable.\n",
    ],
)
def test_an_error_is_placed_in_the_package_that_its_label_names(project, report):
    found = checked(project, report)
    assert found.problems == ()
    assert [each.path for each in found.findings] == ["apps/web/src/a.ts"]


def test_labels_are_read_in_a_clean_run_and_in_mypys_output(project):
    assert checked(project, labelled("api:check: ", CLEAN)).exit_code() == 0
    text = "src/a.ts:3: error: No\nFound 1 error in 1 file (checked 1 source file)"
    [found] = checked(project, labelled("api:check: ", text), "mypy").findings
    assert (found.path, found.line) == ("apps/api/src/a.ts", 3)


@pytest.mark.parametrize(
    ("key", "report", "cause"),
    [
        ("tsc", CLEAN.replace("2", "0"), "checked no file"),
        ("tsc", TURBO + labelled("api:check: ", CLEAN.replace("2", "0")), "`api`, tsc checked no"),
        ("tsc", "b.tsx(1,18): error TS2657: JSX expressions must have one parent.", "stopped"),
        ("tsc", "b.js(1,1): error TS8010: Type annotations can only be used in .ts", "stopped"),
        ("tsc", f"{TYPE_ERROR}\nb.ts(1,1): error TS1381: Unexpected token.", "stopped"),
        ("tsc", "tsconfig.json(1,1): error TS18002: The 'files' list is empty.", "stopped"),
        ("tsc", f"{TURBO}api:check: FATAL ERROR: Reached heap limit\n", "did not finish"),
        ("tsc", f"{TURBO} Tasks: 0 successful, 2 total\nFailed: @x/web#check\n", "--continue"),
        (
            "tsc",
            f"Running check in 2 packages\n{TURBO}Tasks: 0 successful, 1 total\nFailed: a#check",
            "--continue",
        ),
        ("tsc", PNPM + BAILED, "--no-bail"),
        ("mypy", "Success: no issues found in 0 source files\n", "checked no file"),
        (
            "sarif",
            '{"runs": [{"results": [], "invocations": [{"executionSuccessful": true,'
            ' "toolConfigurationNotifications": [{"level": "error"}]}]}]}',
            "failed",
        ),
        ("coverage", "mode: set\n", "lists no line"),
        ("coverage", "mode: set\na/a.go:3.1,4.2 1 1\na/a.go:5.1,", "breaks off"),
    ],
)
def test_a_tool_that_checked_nothing_or_stopped_early_gives_no_verdict(project, key, report, cause):
    [problem] = checked(project, report, key).problems
    assert cause in problem.message


def test_gos_cover_profile_counts_each_statement_once(project):
    blocks = ["3.1,6.2 3 0", "7.1,8.2 1 0", "3.1,6.2 3 5"]
    [found] = checked(
        project, "mode: count\n" + labelled("a/a.go:", "\n".join(blocks)), "coverage"
    ).findings
    assert "75% of the lines" in found.message


def gated(project, verifiers="", ignored="out.txt\n"):
    """Return a project with a clean report, and a change that was committed after it."""
    settings = f'builtin = false\n[metrics]\ntsc = "out.txt"\n[gate]\nverify = [{verifiers}]\n'
    project.write({"guardlint.toml": settings, ".gitignore": ignored, "a.ts": "", "out.txt": CLEAN})
    project.commit()
    os.utime(project.root / "out.txt", (time.time() - 60,) * 2)
    project.write({"a.ts": "export {}\n"}).commit()
    return project


GATES = pytest.mark.parametrize("arguments", [(), ("--commit", "HEAD")], ids=["work", "commit"])


@GATES
@pytest.mark.parametrize("ignored", ["out.txt\n", ""], ids=["ignored", "committed"])
def test_the_gate_gives_no_verdict_on_a_report_older_than_the_code(project, arguments, ignored):
    done = gated(project, ignored=ignored).run("gate", *arguments)
    assert done.returncode == 2
    assert "older than the code, as a.ts has changed" in done.stdout + done.stderr
    project.write({"out.txt": CLEAN + "\n"}).commit()
    assert project.run("gate", *arguments).returncode == 0


@GATES
def test_a_verifier_that_may_write_the_report_runs_whatever_its_paths(project, arguments):
    verifier = """{name = "types", command = "echo 'Total time: 1s' > out.txt", paths = ["web/"]}"""
    done = gated(project, verifier).run("gate", "--base", "HEAD~1", *arguments)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_report_on_other_code_is_not_borrowed_for_a_commit(project):
    gated(project).write({"out.txt": CLEAN})
    assert project.run("gate", "--commit", "HEAD~1").returncode == 2
