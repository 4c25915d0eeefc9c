"""`init --git-hook`, and real pushes to a bare repository."""

import subprocess
import sys
import tomllib

import pytest
import yaml

from gated import BAD, GOOD, INSTRUCTION, LESSON, InProcess, add_remote, push, start
from harness import Folder
from outside import program


@pytest.fixture
def project(project):
    return InProcess(project.root)


def install(project, **keywords):
    done = project.run("init", "--git-hook", **keywords)
    assert done.returncode == 0, done.stderr
    assert project.json("init", "--git-hook", **keywords)["written"] == []


def test_a_push_is_refused_and_then_accepted_after_the_fix(project):
    files = {".gitignore": "node_modules/\n", "node_modules/tool/run.sh": "true\n"}
    start(project, "sh node_modules/tool/run.sh", files=files)
    remote = add_remote(project)
    install(project)
    project.write({"app.py": BAD}).commit()
    project.write({"app.py": GOOD})
    refused = push(project)
    assert (refused.returncode, INSTRUCTION in refused.stdout) == (1, True)
    fixed = project.commit()
    project.write({"app.py": BAD})
    assert push(project).returncode == 0
    assert remote.git("rev-parse", "main") == fixed


def test_each_pushed_ref_is_judged_and_a_deletion_or_a_note_is_not(project):
    start(project)
    add_remote(project)
    install(project)
    project.git("switch", "-qc", "bad")
    project.write({"app.py": BAD}).commit()
    project.git("switch", "-qc", "good", "main")
    project.write({"more.py": GOOD}).commit()
    assert push(project, "good", "bad").returncode == 1
    assert push(project, "good").returncode == 0
    project.git("notes", "add", "-m", "A note")
    assert push(project, ":good", "refs/notes/commits").returncode == 0


def test_a_weakening_is_printed_and_left_to_ci(project):
    start(project)
    add_remote(project)
    install(project)
    project.write({"app.py": "risky(1)  # guardlint: ignore[no-risky] nothing to lose\n"}).commit()
    done = push(project)
    assert (done.returncode, "guardrail-weakened" in done.stdout) == (0, True)


def test_a_project_below_the_top_with_no_verifier_is_still_checked(project):
    files = {"guardlint.toml": "builtin = false\n", "playbook/no-risky.md": LESSON, "app.py": GOOD}
    project.write({f"my app/{name}": text for name, text in files.items()}).commit()
    add_remote(project)
    install(project, cwd="my app")
    project.write({"other.py": BAD}).commit()
    done = push(project)
    assert (done.returncode, "no verifier is configured" in done.stdout) == (0, True)
    project.write({"my app/app.py": BAD}).commit()
    assert push(project).returncode == 1


SHELL_HOOK = '#!/usr/bin/env bash\nset -eu\n{ echo "$1"; cat; } > .git/seen\nexit 0'
PYTHON_HOOK = (
    f"#!{sys.executable}\nimport sys\n"
    "open('.git/seen', 'w').write(sys.argv[1] + '\\n' + sys.stdin.read())\n"
)


@pytest.mark.parametrize(
    ("folder", "hook"),
    [(".git/hooks", SHELL_HOOK), (".git/hooks", PYTHON_HOOK), (".githooks", SHELL_HOOK)],
    ids=["shell", "python", "hooksPath"],
)
def test_an_earlier_hook_still_gets_its_arguments_and_input(project, folder, hook):
    old = start(project)
    add_remote(project)
    project.write({f"{folder}/pre-push": hook}).git("config", "core.hooksPath", folder)
    (project.root / folder / "pre-push").chmod(0o755)
    install(project)
    project.write({"app.py": BAD}).commit()
    assert push(project).returncode == 1
    new = project.write({"app.py": GOOD}).commit()
    assert push(project).returncode == 0
    assert project.read(".git/seen") == f"origin\nrefs/heads/main {new} refs/heads/main {old}\n"


def test_the_block_comes_before_a_sourced_script_that_never_returns(project):
    start(project)
    add_remote(project)
    hook = '#!/bin/sh\n# husky\n. "$(dirname "$0")/husky.sh"\n'
    project.write({".git/hooks/pre-push": hook, ".git/hooks/husky.sh": "exit 0\n", "app.py": BAD})
    (project.root / ".git/hooks/pre-push").chmod(0o755)
    install(project)
    project.commit()
    assert INSTRUCTION in push(project).stdout


def test_a_hooks_folder_that_repositories_share_gates_only_this_one(project, tmp_path):
    other = Folder(tmp_path / "elsewhere/other")
    for each in (project, other):
        start(each)
        add_remote(each)
        each.git("config", "core.hooksPath", str(tmp_path / "hooks"))
        each.write({"app.py": BAD}).commit()
    install(project)
    assert (push(project).returncode, push(other).returncode) == (1, 0)


def test_husky_gets_the_hook_in_its_own_file(project):
    runner = '#!/bin/sh\nsh -e .husky/pre-push "$@"\n'
    start(project, files={".husky/pre-push": "touch .git/seen\n", ".husky/_/pre-push": runner})
    add_remote(project)
    (project.root / ".husky/_/pre-push").chmod(0o755)
    project.git("config", "core.hooksPath", ".husky/_")
    install(project)
    assert project.read(".husky/_/pre-push") == runner
    project.write({"app.py": BAD}).commit()
    assert INSTRUCTION in push(project).stdout
    project.write({"app.py": GOOD}).commit()
    assert push(project).returncode == 0
    assert (project.root / ".git/seen").exists()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("lefthook.yml", "# only a comment"),
        ("lefthook.yml", "pre-commit:\n  commands:\n    a:\n      run: a\n"),
        (
            "lefthook.yml",
            "pre-push:  # slow\r\n    commands:\r\n        a:\r\n            run: a\r\n",
        ),
        (".lefthook.yaml", "pre-push:\n  jobs:\n    - run: a\ncolors: false\n"),
        ("lefthook.yml", "pre-push:\ncolors: false\n"),
        ("lefthook.toml", '[pre-push.commands.a]\nrun = "a"\n'),
    ],
)
def test_lefthook_keeps_every_line_and_gains_one_script(project, name, text):
    start(project, files={name: text})
    install(project)
    rows = iter(project.read(name).splitlines())
    assert all(row in rows for row in text.splitlines())
    read = tomllib.loads if name.endswith("toml") else yaml.safe_load
    added = read(project.read(name))["pre-push"]["scripts"]["guardlint.sh"]
    assert added == {"runner": "sh", "use_stdin": True}
    assert project.read(".lefthook/pre-push/guardlint.sh").endswith('hook pre-push "$@"\n')
    assert project.json("init", "--git-hook")["written"] == []


RUN = '"guardlint hook pre-push {1}"'
COMMAND = (
    f"# ours\npre-push:\n  commands:\n    guardlint:\n      run: {RUN}\n      use_stdin: true\n"
)
RELEASED = {
    "lefthook.yml": COMMAND,
    ".lefthook.yml": f"{COMMAND}    a:\n      run: a\n",
    "lefthook.toml": f'# ours\n[pre-push.commands."guardlint"]\nrun = {RUN}\nuse_stdin = true\n',
    "lefthook.jsonc": '// ours\n{"pre-push": {"commands": {"guardlint": '
    f'{{"run": {RUN}, "use_stdin": true}}}}}}}}',
}


@pytest.mark.parametrize("name", RELEASED)
def test_lefthooks_command_becomes_a_script_and_that_is_no_weakening(project, name):
    start(project, files={name: RELEASED[name]})
    install(project)
    text = project.read(name)
    assert ("ours" in text, "guardlint.sh" in text, "{1}" in text) == (True, True, False)
    assert project.json("check", "--base", "HEAD")["findings"] == []
    project.commit()
    (project.root / ".lefthook/pre-push/guardlint.sh").unlink()
    assert project.run("check", "--base", "HEAD").returncode == 1


def test_lefthook_runs_the_gate_for_a_branch_that_is_not_checked_out(project):
    lefthook = program("lefthook")
    start(project, files={"lefthook.yml": ""})
    install(project)
    project.commit()
    add_remote(project)
    subprocess.run([lefthook, "install"], cwd=project.root, check=True, capture_output=True)
    for branch, code in (("good", GOOD), ("bad", BAD)):
        project.git("checkout", "-q", "-b", branch)
        project.write({"new.py": code}).commit()
        project.git("checkout", "-q", "main")
    assert push(project, "good").returncode == 0
    refused = push(project, "bad")
    assert (refused.returncode, "no-risky" in refused.stdout) == (1, True)


def test_a_lefthook_file_that_cannot_be_edited_safely_is_left_alone(project):
    text = "pre-push: {commands: {a: {run: a}}}\n"
    start(project, files={"lefthook.yml": text})
    done = project.run("init", "--git-hook")
    assert (done.returncode, "use_stdin" in done.stderr) == (2, True)
    assert project.read("lefthook.yml") == text
