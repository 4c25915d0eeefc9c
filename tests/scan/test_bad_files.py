"""A bad file costs only itself, and is named if it could hide a mistake."""

import json
import os
import signal
import subprocess
import time
from functools import partial

import pytest

from harness import GUARDLINT, lesson
from outside import under_permissions

pytestmark = pytest.mark.real_processes

CALL = "bad(1)\n"
LANGUAGES = ["python", "typescript", "javascript", "go", "kotlin"]
PLUGIN = """
import os, pathlib, guardlint
@guardlint.rule("fragile", literals=["bad"])
def fragile(file):
    if "crash" in file.path:
        os.kill(os.getpid(), 11)
    if "delete" in file.path:
        os.remove("gone.py")
    while "hang" in file.path:
        pathlib.Path(f"{os.getpid()}.pid").touch()
    return file.find("bad(...)")
@guardlint.hookimpl
def guardlint_coded_rules():
    return [fragile]
"""


@pytest.fixture
def guarded(project):
    patterns = {**dict.fromkeys(LANGUAGES, "bad(...)"), "bash": "bad ...", "yaml": "bad: 1"}
    rule = lesson([{"languages": [name], "match": each} for name, each in patterns.items()])
    settings = "builtin = false\n[limits]\nseconds = 3\nmegabytes = 1\n"
    return project.write({"playbook/r.md": rule, "guardlint.toml": settings, "ok.py": CALL})


def fragile(project, limits=""):
    settings = f'builtin = false\nplugins = ["p.py"]\nexclude = ["p.py"]\n{limits}'
    rule = lesson({"languages": ["python"], "check": "fragile"})
    return project.write({"p.py": PLUGIN, "playbook/r.md": rule, "guardlint.toml": settings})


BAD_FILES = {
    "ifs.py": "".join(f"{' ' * n}if a:\n" for n in range(600)) + " " * 600 + "bad('s')\n",
    "comments.py": "# a\n" * 4000 + CALL,
    "open-comments.js": CALL + "/* a " * 10_000,
    "brackets.ts": "(" * 20_000 + "bad(1)" + ")" * 20_000,
    "arrays.py": "x = " + "[" * 20_000 + "bad(1)" + "]" * 20_000,
    "terms.py": "x = " + "+".join(["bad(1)"] + ["1"] * 20_000),
    "minified.js": "var a=1;" * 40_000 + CALL,
    "huge.js": "var a=1;" * 200_000 + CALL,
    "annotation.kt": "val x = bad(1)\n@Foo",
    "dashes.yaml": "- " * 254 + "bad: 1\n",
    "laughs.yaml": "a0: &a0 {bad: 1}\n"
    + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30)),
    "tag.sh": "echo {\U000e0067}\nbad 1\n",
    "utf16-script": "#!/bin/sh\nbad 1\n".encode("utf-16"),
    "latin1.py": b"# caf\xe9\n" + CALL.encode(),
    "invalid.ts": b"\xff\xc0\x80;\n" + CALL.encode(),
    "utf16.py": CALL.encode("utf-16"),
    "utf16-no-bom.ts": CALL.encode("utf-16-be"),
    "one-nul.py": b"x = 'a long enough line \0'\n" + CALL.encode(),
    "-dash [x] y\nz.py": CALL,
    os.fsdecode(b"caf\xe9.py"): CALL,
}


def test_each_bad_file_is_named_and_hides_nothing_in_the_others(guarded):
    guarded.write({**BAD_FILES, "empty.py": "", "big-and-harmless.js": "var a=1;" * 200_000})
    os.mkfifo(guarded.root / "pipe.py")
    (guarded.root / "dangling.py").symlink_to("nowhere")
    (guarded.root / "circle").symlink_to(".")
    guarded.write({".gitignore": "[z-a]\n\\\n!\n", "pyproject.toml": b"# caf\xe9\n"})
    done = guarded.run("check", "--format", "json")
    report = json.loads(done.stdout)
    named = {each["path"] for each in report["findings"] + report["problems"]}
    assert named == {*BAD_FILES, "ok.py", "pipe.py"}
    causes = {problem["path"]: problem["message"] for problem in report["problems"]}
    assert "UTF-16" in causes["utf16.py"] and "UTF-16" in causes["utf16-no-bom.ts"]
    assert "megabytes" in causes["huge.js"] and "exclude" in causes["huge.js"]
    assert not {"latin1.py", "comments.py", "annotation.kt", "one-nul.py"} & causes.keys()
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)


ODD_NAMES = [os.fsdecode(b"caf\xe9.py"), "a\rb.py", 'a"\x1b\\.py', "a b\n.py", "é .py"]


@pytest.mark.parametrize("form", ["sarif", "gitlab"])
def test_a_code_host_gets_valid_unicode_whatever_the_names(guarded, form):
    guarded.commit()
    guarded.write(dict.fromkeys(ODD_NAMES, CALL)).run("baseline")
    guarded.write({os.fsdecode(b"\xff.py"): CALL, os.fsdecode(b"\xfe.py"): CALL.encode("utf-16")})
    report = json.loads(guarded.run("check", "--base", "HEAD", "--format", form).stdout)
    assert b"caf" in json.dumps(report, ensure_ascii=False).encode()


def test_git_applies_the_diff_whatever_the_names(project):
    rule = lesson({"languages": ["python"], "match": "bad($X)", "fix": "good($X)"})
    project.write({"guardlint.toml": "builtin = false", "playbook/r.md": rule})
    project.write(dict.fromkeys(ODD_NAMES, CALL)).commit()
    command = [GUARDLINT, "check", "--diff", "--unsafe-fixes"]
    patch = subprocess.run(command, cwd=project.root, capture_output=True).stdout
    subprocess.run(["git", "apply"], input=patch, cwd=project.root, check=True)
    assert {project.read(name) for name in ODD_NAMES} == {"good(1)\n"}


@pytest.mark.parametrize("in_git", [False, True])
def test_what_cannot_be_opened_is_named_unless_it_is_excluded(guarded, in_git):
    as_user = under_permissions()
    if in_git:
        guarded.commit()
    guarded.write({"guardlint.toml": 'builtin = false\nexclude = ["volume/"]'})
    guarded.write(dict.fromkeys(["a.py", "script", "shut/a.py", "volume/a.py"], CALL))
    shut = [guarded.root / name for name in ("a.py", "script", "shut", "volume")]
    for path in shut:
        path.chmod(0)
    runs = [
        subprocess.run(
            [*as_user, GUARDLINT, "check", "--format=json", *paths],
            cwd=guarded.root,
            capture_output=True,
        )
        for paths in ([], ["ok.py", "a.py", "script", "shut"])
    ]
    for path in shut:
        path.chmod(0o700)
    for report in (json.loads(done.stdout) for done in runs):
        assert [finding["path"] for finding in report["findings"]] == ["ok.py"]
        assert [problem["path"] for problem in report["problems"]] == ["a.py", "script", "shut/"]


def test_a_file_that_vanishes_during_the_run_is_named(project):
    # Large files go first, and the plugin deletes the other one.
    fragile(project).write({"delete.py": CALL * 2, "gone.py": CALL})
    report = project.json("check", "--jobs", "1")
    assert {finding["path"] for finding in report["findings"]} == {"delete.py"}
    assert [problem["path"] for problem in report["problems"]] == ["gone.py"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_crash_or_a_hang_costs_that_one_file(project, jobs):
    names = [f"{n}.py" for n in range(9)]
    fragile(project, "[limits]\nseconds = 0.5").write(
        dict.fromkeys([*names, "4crash.py", "6hang.py"], CALL)
    )
    report = project.json("check", "--jobs", str(jobs))
    assert [finding["path"] for finding in report["findings"]] == names
    crash, hang = report["problems"]
    assert (crash["path"], "crashed" in crash["message"]) == ("4crash.py", True)
    assert (hang["path"], "over 0.5 seconds" in hang["message"]) == ("6hang.py", True)


@pytest.mark.parametrize(
    ("rule", "code", "said"),
    [
        ({"text": "(a|aa)+$"}, "x = '" + "a" * 80 + "!'", "backtracks without end"),
        (
            {"match": "f(..., $A, ..., $B, ..., $C, ..., $D, ..., $E, 0)"},
            f"f({'1, ' * 300})",
            "steps",
        ),
    ],
)
def test_a_rule_that_backtracks_without_end_is_a_problem_in_each_file(guarded, rule, code, said):
    names = [f"slow{number}.py" for number in range(10)]
    guarded.write({"guardlint.toml": "builtin = false", **dict.fromkeys(names, f"{code}\n{CALL}")})
    guarded.write({"playbook/slow.md": lesson({"languages": ["python"], **rule})})
    report = guarded.json("check")
    assert [finding["path"] for finding in report["findings"]] == ["ok.py", *names]
    assert [problem["path"] for problem in report["problems"]] == names
    [message] = {problem["message"] for problem in report["problems"]}
    assert all(part in message for part in (said, "`slow`", "`exclude`"))


def test_a_slow_rule_gets_its_full_limit_until_it_runs_past_it_with_any_number_of_workers(project):
    rule = lesson({"languages": ["python"], "match": "f(..., $A, ..., $B, ..., $C, 0) + $D"})
    slow, endless = (f"f({'1, ' * count}) + 1\nf(1, 2, 3, 0) + 1\n" for count in (40, 600))
    project.write({"guardlint.toml": "builtin = false", "playbook/slow.md": rule})
    project.write({"a.py": slow, "b.py": endless, "c.py": slow, "d.py": "f(1, 2, 3, 0) + 1\n"})
    one, many = (project.json("check", "--jobs", jobs) for jobs in "14")
    assert one == many
    assert [finding["path"] for finding in one["findings"]] == ["a.py", "d.py"]
    assert [problem["path"] for problem in one["problems"]] == ["b.py", "c.py"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_no_worker(project, number):
    fragile(project).write({"hang1.py": CALL, "hang2.py": CALL})
    command = [GUARDLINT, "check", "--jobs", "2"]
    with subprocess.Popen(command, cwd=project.root, stderr=subprocess.PIPE) as run:
        while len(workers := list(project.root.glob("*.pid"))) < 2 and run.poll() is None:
            time.sleep(0.02)
        run.send_signal(number)
        assert (run.stderr.read(), run.wait()) == (b"", 128 + number)
    for worker in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(int(worker.stem), 0)


def test_a_closed_pipe_ends_the_run_quietly(guarded):
    guarded.write({"many.py": CALL * 3000})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([GUARDLINT, "check"], cwd=guarded.root, **pipes) as run:
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 141)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no device is always full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(("stream", "path"), [("stdout", "ok.py"), ("stderr", "missing.py")])
def test_output_to_a_full_disk_is_no_verdict(guarded, stream, path, unbuffered):
    env = {**os.environ, "PYTHONUNBUFFERED": unbuffered}
    with open("/dev/full", "w") as full:
        streams = {"stderr": subprocess.PIPE, stream: full}
        done = subprocess.run([GUARDLINT, "check", path], cwd=guarded.root, env=env, **streams)
    assert (done.returncode, b"Traceback" in (done.stderr or b"")) == (2, False)


@pytest.mark.parametrize("filler", ["\0" * 9000, "# a\n" * 300_000], ids=["nul", "large"])
def test_a_file_that_the_check_refuses_is_not_compared_with_the_base(guarded, filler):
    guarded.write({"test_a.py": f"def test_a():\n    assert a\n{CALL}"}).commit()
    guarded.write({"test_a.py": f"{filler}a = 1  # noqa\n{CALL}"})
    report = guarded.json("check", "--base", "HEAD")
    assert (report["findings"], [each["path"] for each in report["problems"]]) == (
        [],
        ["test_a.py"],
    )


def test_a_parent_that_ignores_its_children_changes_no_verdict(guarded):
    ignore = partial(signal.signal, signal.SIGCHLD, signal.SIG_IGN)
    command = [GUARDLINT, "check", "--no-cache", "ok.py"]
    done = subprocess.run(command, cwd=guarded.root, preexec_fn=ignore, capture_output=True)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_file_that_cost_a_worker_is_left_alone_by_the_later_passes(project):
    fragile(project, "[metrics]\ncomplexity = 1\n").commit()
    code = f"def f(a):\n    return a if a else f(a)  # noqa\n{CALL}"
    report = project.write({"crash.py": code, "ok.py": code}).json("check", "--base", "HEAD")
    assert [problem["path"] for problem in report["problems"]] == ["crash.py"]
    found = {(finding["path"], finding["lesson"]) for finding in report["findings"]}
    assert found == {("ok.py", name) for name in ("r", "complexity", "check-dodged")}


def test_settings_that_exclude_all_but_themselves_give_no_verdict(project):
    done = project.write({"guardlint.toml": 'exclude = ["src/"]\n', "src/a.py": "a = 1\n"}).run(
        "check"
    )
    assert (done.returncode, "no source file was found" in done.stderr) == (2, True)
