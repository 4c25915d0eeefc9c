import os
import select
import signal
import subprocess
import sys

import pytest

from gated import BAD, GOOD, INSTRUCTION, LESSON, InProcess, settings, start
from harness import GUARDLINT, Folder


@pytest.fixture
def project(project):
    return InProcess(project.root)


def statuses(report):
    return {each["name"]: each["status"] for each in report["verifiers"]}


@pytest.fixture
def lifeline(tmp_path):
    """A named pipe. It reads as ended once every process that opened it for writing is gone."""
    path = tmp_path / "lifeline"
    os.mkfifo(path)
    pipe = os.open(path, os.O_RDONLY | os.O_NONBLOCK)

    def read():
        assert select.select([pipe], [], [], 60)[0], "a process was left running"
        return os.read(pipe, 100)

    yield f"exec 4>{path}; echo up >&4; sleep 300 &", read
    os.close(pipe)


def test_a_finding_refuses_and_its_fix_passes(project):
    start(project, "true")
    done = project.write({"new.py": BAD}).run("gate")
    assert (done.returncode, INSTRUCTION in done.stdout) == (1, True)
    assert project.write({"new.py": GOOD}).run("gate").returncode == 0


@pytest.mark.parametrize(
    "broken", [LESSON.replace("risky(...)", "riskier(...)"), LESSON.partition("## Bad")[0]]
)
def test_a_lesson_that_proves_nothing_refuses(project, broken):
    start(project, files={"playbook/no-risky.md": broken})
    done = project.run("gate")
    assert done.returncode == 1
    assert "playbook/no-risky.md:" in done.stdout


def test_no_verifier_is_no_verdict_and_an_empty_list_is_a_choice(project):
    project.write({"app.py": GOOD, "package.json": '{"scripts": {"test": "vitest run"}}'})
    done = project.run("gate")
    assert done.returncode == 2
    assert '[[gate.verify]]\nname = "test"\ncommand = "npm test"' in done.stderr
    assert project.write({"guardlint.toml": settings()}).run("gate").returncode == 0


def test_a_failure_shows_its_name_and_the_readable_end_of_its_output(project):
    noisy = r"seq 100000; printf '10%%\r\033[31mboom\033[0m \377\007\n' >&2; exit 3"
    start(project, {"name": "unit", "command": noisy}, "cat")
    done = project.run("gate")
    assert done.returncode == 1
    assert "`unit` failed (exit status 3)" in done.stdout
    assert "  100000\n  boom \ufffd\\x07\n" in done.stdout
    assert "passed  v2" in done.stdout
    assert len(done.stdout) < 2000


def test_every_repeat_must_pass(project):
    count = "echo >> runs; [ $(wc -l < runs) -ne 3 ]"
    start(project, {"command": count, "repeat": 5})
    assert project.json("gate")["verifiers"][0]["cause"] == "exit status 1 on run 3 of 5"
    assert project.json("gate")["passed"]
    assert project.read("runs") == "\n" * 8


def test_paths_spare_a_verifier_only_against_a_base(project):
    each = [{"name": name, "command": "true", "paths": [f"{name}/"]} for name in "abcd"]
    base = start(project, *each, files={"a/x.txt": "1", "c/x.txt": "2", "d/x.txt": "3"})
    project.git("mv", "a/x.txt", "moved.txt")
    project.commit()
    project.write({"b/untracked.txt": "", "c/x.txt": "edited"})
    due = {"a": "passed", "b": "passed", "c": "passed"}
    assert statuses(project.json("gate", "--base", base)) == {**due, "d": "skipped"}
    assert statuses(project.json("gate")) == {**due, "d": "passed"}


@pytest.mark.parametrize(("rest", "cause"), [("true", ""), ("wait", "timed out after 2 s")])
def test_nothing_of_a_verifier_is_left_running(project, lifeline, rest, cause):
    background, read = lifeline
    start(project, {"command": f"trap '' TERM; {background} {rest}", "timeout": 2})
    assert project.json("gate")["verifiers"][0]["cause"] == cause
    assert (read(), read()) == (b"up\n", b"")


def test_a_verifier_dies_with_a_gate_that_is_killed(project, lifeline):
    background, read = lifeline
    start(project, f"{background} wait")
    with subprocess.Popen([GUARDLINT, "gate"], cwd=project.root) as gate:
        assert read() == b"up\n"
        gate.send_signal(signal.SIGKILL)
    assert read() == b""


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"comand": "x"}, ":9: there is no setting `gate.verify.comand`. Did you mean `command`?"),
        ({"command": " "}, ":9: this verifier needs a `command`"),
        ({"command": "x", "repeat": 1.5}, ":10: `repeat` must be a whole number"),
        ({"command": "x", "name": "v1"}, ":8: two verifiers are named `v1`"),
    ],
)
def test_a_wrong_verifier_is_reported_at_its_line(project, second, message):
    done = project.write({"guardlint.toml": settings("true", second)}).run("gate")
    assert done.returncode == 2
    assert f"guardlint.toml{message}" in done.stderr


def test_a_weakening_refuses_unless_it_is_allowed(project):
    base = start(project, "false")
    project.write({"guardlint.toml": settings("true")})
    refused = project.run("gate", "--base", base)
    assert (refused.returncode, "guardrail-weakened" in refused.stdout) == (1, True)
    assert project.run("gate", "--base", base, "--allow-weakening").returncode == 0


def test_a_commit_is_judged_apart_from_the_work_tree(project):
    good = start(project, "[ ! -e stray ]")
    bad = project.write({"app.py": BAD}).commit()
    project.write({"app.py": GOOD, "stray": "", "guardlint.toml": "not toml"})
    before = project.git("status", "--porcelain"), project.git("worktree", "list")
    assert project.json("gate", "--commit", "HEAD~1")["commit"] == good
    assert project.run("gate", "--commit", good).returncode == 0
    done = project.run("gate", "--commit", "HEAD", "--base", "HEAD~1")
    assert (done.returncode, f"Commit {bad}: refused" in done.stdout) == (1, True)
    assert (project.git("status", "--porcelain"), project.git("worktree", "list")) == before


def test_a_refusal_is_stored_and_has_one_retry(project, tmp_path):
    runs = tmp_path / "runs"
    start(project, f"echo >> {runs}; [ $(wc -l < {runs}) -gt 2 ]")

    def ask(*flags):
        done = project.run("gate", "--commit", "HEAD", *flags)
        return done.returncode, len(runs.read_text()), "stored refusal" in done.stdout, done.stdout

    assert ask()[:3] == (1, 1, False)
    assert ask()[:3] == (1, 1, True)
    *retried, text = ask("--retry")
    assert (retried, "Host load" in text) == ([1, 2, False], True)
    assert ask("--retry")[:3] == (1, 2, True)
    project.commit()
    assert ask()[:3] == (0, 3, False)


def test_a_retry_that_passes_stands_and_stays_on_record(project, tmp_path):
    runs = tmp_path / "runs"
    start(project, f"echo >> {runs}; [ $(wc -l < {runs}) -eq 2 ]")
    asked = [project.json("gate", "--commit", "HEAD", *flags) for flags in ([], ["--retry"], [])]
    assert [each["passed"] for each in asked] == [False, True, True]
    assert [statuses(each) for each in asked[2]["attempts"]] == [{"v1": "failed"}, {"v1": "passed"}]


def test_another_base_does_not_shed_a_refusal(project):
    start(project, {"command": "false", "paths": ["src/"]})
    assert project.run("gate", "--commit", "HEAD").returncode == 1
    assert project.run("gate", "--commit", "HEAD", "--base", "HEAD").returncode == 1
    assert project.run("gate", "--commit", "HEAD", "--base", "HEAD", "--retry").returncode == 1


def test_a_failed_setup_is_no_refusal(project, tmp_path):
    start(project, "[ -e installed ]", gate=f'setup = "cp {tmp_path}/package installed"')
    done = project.run("gate", "--commit", "HEAD")
    assert (done.returncode, "set-up command" in done.stderr) == (2, True)
    (tmp_path / "package").touch()
    assert project.run("gate", "--commit", "HEAD").returncode == 0


def test_borrowed_packages_come_from_the_work_tree_and_own_ones_from_the_commit(project):
    reads = "cat node_modules/dep/v node_modules/@own/lib/v .env; rm -rf node_modules/*; false"
    files = {".gitignore": "node_modules\n.env\n", "node_modules/dep/v": "dep ", ".env": "env"}
    start(project, reads, gate='borrow = [".env"]', files={**files, "lib/v": "committed "})
    (project.root / "node_modules/@own").mkdir()
    (project.root / "node_modules/@own/lib").symlink_to("../../lib")
    report = project.write({"lib/v": "dirty "}).json("gate", "--commit", "HEAD")
    assert report["verifiers"][0]["output"] == "dep committed env"
    assert project.read("node_modules/dep/v") == "dep "


def test_a_damaged_record_is_no_clean_slate(project):
    commit = start(project, "true")
    project.write({f".git/guardlint/refusals/{commit}.json": "{"})
    done = project.run("gate", "--commit", "HEAD")
    assert (done.returncode, "damaged" in done.stderr) == (2, True)


def test_metrics_read_the_report_that_a_verifier_writes_and_a_refusal_keeps_it(project):
    top = 'builtin = false\n[metrics]\nmypy = "out/mypy.txt"'
    files = {".gitignore": "out/\n", "said.txt": "Success: no issues found in 1 source file\n"}
    start(project, "mkdir -p out; cp said.txt out/mypy.txt", top=top, files=files)
    assert project.run("gate").returncode == 0
    error = "app.py:1: error: Wrong  [misc]\nFound 1 error in 1 file (checked 1 source file)\n"
    project.write({"said.txt": error}).commit()
    for _ in range(2):
        found = project.json("gate", "--commit", "HEAD")["findings"]
        assert [each["lesson"] for each in found] == ["reported-errors"]


def test_a_submodule_is_there_as_the_commit_records_it(project):
    inner = Folder(project.root / "lib/inner").write({"v": "recorded"})
    inner.commit()
    start(project, "cat lib/inner/v; false")
    inner.write({"v": "later"}).commit()
    assert project.json("gate", "--commit", "HEAD")["verifiers"][0]["output"] == "recorded"
    assert len(project.git("worktree", "list").splitlines()) == 1


def test_an_editable_install_imports_the_commits_code(project, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(project.root / "src"))
    files = {"pyproject.toml": "", "src/mine.py": "print('committed')\n"}
    start(project, f"{sys.executable} -c 'import mine'; false", files=files)
    report = project.write({"src/mine.py": "print('dirty')\n"}).json("gate", "--commit", "HEAD")
    assert report["verifiers"][0]["output"] == "committed"
