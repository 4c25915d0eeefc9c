"""The action, the workflows that `init --ci` writes, and the pre-commit hook, run on real repositories."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from harness import GUARDLINT, REPOSITORY, Folder, lesson
from outside import program

ACTION = REPOSITORY / ".github/actions/guardlint"
SOURCE = "https://git.example.com/team/guardlint.git@v1"
NO_OLD = lesson({"languages": ["python"], "match": "old(...)"}, bad="old(1)", good="new(1)")
SUPPRESSED = "old(2)  # guardlint: ignore[no-old] it is wanted here\n"


@pytest.fixture
def origin(tmp_path):
    """A repository whose main branch has one old finding."""
    origin = Folder(tmp_path / "origin").write({"playbook/no-old.md": NO_OLD, "a.py": "old(1)\n"})
    origin.commit()
    return origin


def checkout(origin, files, *options):
    """Commit files on a branch, and clone that as CI does."""
    origin.git("checkout", "-q", "-B", "change", "main")
    origin.write(files).commit()
    clone = Folder(origin.root.with_name("clone"))
    shutil.rmtree(clone.root, ignore_errors=True)
    origin.git("clone", "-q", *options, origin.root.as_uri(), str(clone.root))
    return clone


def shell(script, folder, **variables):
    temporary = str(folder.root.parent)
    variables = {
        "PATH": f"{Path(GUARDLINT).parent}:{os.environ['PATH']}",
        "GITHUB_STEP_SUMMARY": f"{temporary}/summary.md",
        "GITHUB_OUTPUT": f"{temporary}/output",
        "GITHUB_ACTION_PATH": str(ACTION),
        "RUNNER_TEMP": temporary,
        **variables,
    }
    return subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script],
        cwd=folder.root,
        env={**os.environ, **variables},
        capture_output=True,
        text=True,
    )


def run_step(step, folder, context):
    """Run a step of a workflow or action, looking each expression of its `env` up in a table."""
    variables = {name: context[value.strip("${} ")] for name, value in step["env"].items()}
    return shell(step["run"], folder, **variables)


def event(base="", approved=False, before=""):
    label = "contains(github.event.pull_request.labels.*.name, 'guardlint-approved')"
    return {"github.base_ref": base, "github.event.before": before, label: json.dumps(approved)}


def run_action(folder, context, **inputs):
    """Return the job's exit code, its log and the SARIF's path. This guardlint is used."""
    action = yaml.safe_load((ACTION / "action.yml").read_text())
    inputs = {name: about["default"] for name, about in action["inputs"].items()} | inputs
    context = {
        "steps.install.outputs.guardlint": GUARDLINT,
        **context,
        **{f"inputs.{name}": value for name, value in inputs.items()},
    }
    log, outputs = "", folder.root.with_name("output")
    for step in action["runs"]["steps"]:
        if "run" in step and step["id"] != "install":
            outputs.write_text("")
            done = run_step(step, folder, context)
            log += done.stdout + done.stderr
            for name, value in re.findall("(.*?)=(.*)", outputs.read_text()):
                context[f"steps.{step['id']}.outputs.{name}"] = value
            # Only the last step may fail, or the upload would be skipped.
            assert done.returncode == 0 or step["id"] == "verdict", log
    return done.returncode, log, context.get("steps.check.outputs.sarif-file")


def annotated(log):
    return re.findall(r"(?m)^::error file=([^,]*)", log)


def test_the_action_judges_a_pull_request_in_a_shallow_clone_by_what_it_brought_in(origin):
    clone = checkout(origin, {"b.py": "old(2)\n"}, "--depth=1")
    status, log, sarif = run_action(clone, event("main"))
    assert (status, annotated(log)) == (1, ["b.py"]), log
    assert len(json.loads(Path(sarif).read_text())["runs"][0]["results"]) == 1
    assert "Do it another way." in clone.read("../summary.md")
    status, log, _ = run_action(clone, event())
    assert (status, annotated(log)) == (1, ["a.py", "b.py"])


def test_the_label_lets_a_weakening_through_the_action(origin):
    clone = checkout(origin, {"b.py": SUPPRESSED})
    assert run_action(clone, event("main"))[0] == 1
    assert run_action(clone, event("main", approved=True))[0] == 0


def test_the_actions_inputs_are_never_run_and_no_verdict_fails_the_job(origin):
    clone = checkout(origin, {})
    status, log, sarif = run_action(clone, event(), base="$(touch ran)`touch ran`\n::notice::x")
    assert (status, sarif, (clone.root / "ran").exists()) == (2, None, False)
    obeyed = re.sub(r"(?s)::stop-commands::(\w+)\n.*\n::\1::\n", "", log)
    assert re.findall(r"(?m)^\s*::(\w+)", obeyed) == ["error"]
    steps = yaml.safe_load((ACTION / "action.yml").read_text())["runs"]["steps"]
    assert not any("${{" in step.get("run", "") for step in steps)
    assert [
        step.get("continue-on-error") for step in steps if "upload" in step.get("uses", "")
    ] == [True]


def test_the_github_workflow_gives_the_verdict_on_pull_requests_and_pushes(origin):
    origin.run("init", "--ci", "github", "--from", SOURCE)
    origin.commit()
    steps = yaml.safe_load(origin.read(".github/workflows/guardlint.yml"))["jobs"]["guardlint"][
        "steps"
    ]
    assert [step["run"] for step in steps if "pip" in step.get("run", "")] == [
        f"pip install 'git+{SOURCE}'"
    ]
    [check] = [step for step in steps if step.get("id") == "check"]
    clone = checkout(origin, {"b.py": SUPPRESSED})
    assert run_step(check, clone, event("main")).returncode == 1
    assert run_step(check, clone, event("main", approved=True)).returncode == 0
    assert annotated(run_step(check, clone, event()).stdout) == ["a.py"]


NEW_ONLY = lesson({"languages": ["python"], "match": "old(...)"}, bad="old(1)", good="new(1)")
NEW_ONLY = f"---\nseverity: warning\nnew-code: error\n---\n{NEW_ONLY}"


@pytest.mark.parametrize("host", ["github", "gitlab", "action"])
def test_a_push_to_the_default_branch_is_judged_against_the_tip_before_it(origin, host):
    origin.write({"playbook/no-old.md": NEW_ONLY})
    origin.run("init", "--ci", "gitlab" if host == "gitlab" else "github", "--from", SOURCE)
    tip = origin.commit()

    def run(files, before=tip):
        clone = checkout(origin, files, *["--depth=1"] * (host == "action"))
        if host == "action":
            status, log, report = run_action(clone, event(before=before))
            return status, log, Path(report).read_text()
        if host == "github":
            jobs = yaml.safe_load(clone.read(".github/workflows/guardlint.yml"))["jobs"]
            [step] = [each for each in jobs["guardlint"]["steps"] if each.get("id") == "check"]
            done, report = run_step(step, clone, event(before=before)), "../guardlint.sarif"
        else:
            [script] = yaml.safe_load(clone.read(".gitlab-ci.yml"))["guardlint"]["script"]
            branch = {"CI_DEFAULT_BRANCH": "main", "CI_COMMIT_BRANCH": "main"}
            more = {"CI_PROJECT_DIR": str(clone.root), "CI_COMMIT_BEFORE_SHA": before}
            done, report = shell(script, clone, **branch, **more), "gl-code-quality-report.json"
        return done.returncode, done.stdout, clone.read(report)

    status, _, report = run({"b.py": "old(2)\n"})
    assert (status, '"a.py"' in report) == (1, True)
    assert run({"b.py": "old(2)\n"}, before="0" * 40)[0] == 0
    status, log, _ = run({"guardlint.toml": 'disable = ["no-old"]\n'})
    assert (status, "was disabled" in log) == (0, True)


MERGE_JOB = (
    "test:\n  script: make\n  rules:\n    - if: $CI_PIPELINE_SOURCE == 'merge_request_event'\n"
)


@pytest.mark.parametrize(
    ("files", "rules"),
    [
        ({".gitlab-ci.yml": MERGE_JOB}, [{"when": "on_success"}]),
        (
            {".gitlab-ci.yml": "include: /ci/*.yml\n", "ci/a.yml": MERGE_JOB},
            [{"when": "on_success"}],
        ),
        ({".gitlab-ci.yml": "test:\n  script: make  # no merge_requests\n"}, None),
    ],
)
def test_the_gitlab_job_joins_merge_request_pipelines_and_starts_none(project, files, rules):
    project.write(files).run("init", "--ci", "gitlab", "--from", SOURCE)
    assert yaml.safe_load(project.read(".gitlab-ci.yml"))["guardlint"].get("rules") == rules


def test_the_github_workflow_runs_on_a_default_branch_of_any_name(origin):
    origin.git("branch", "-m", "trunk")
    origin.run("init", "--ci", "github", "--from", SOURCE)
    assert 'branches: ["main", "master", "trunk"]' in origin.read(".github/workflows/guardlint.yml")


def test_the_gitlab_job_gives_the_verdict_on_merge_requests_and_branches(origin):
    origin.run("init", "--ci", "gitlab", "--from", SOURCE)
    base = origin.commit()
    job = yaml.safe_load(origin.read(".gitlab-ci.yml"))["guardlint"]
    clone = checkout(origin, {"b.py": SUPPRESSED})

    def run(**variables):
        always = {"CI_PROJECT_DIR": str(clone.root), "CI_DEFAULT_BRANCH": "main"}
        status = shell(job["script"][0], clone, **always, **variables).returncode
        report = json.loads(clone.read(job["artifacts"]["reports"]["codequality"]))
        return status, "no-old" in [each["check_name"] for each in report]

    assert run(CI_COMMIT_BRANCH="main") == (1, True)
    assert run(CI_COMMIT_BRANCH="change") == (1, False)
    labels = "a,guardlint-approved"
    assert run(CI_MERGE_REQUEST_DIFF_BASE_SHA=base, CI_MERGE_REQUEST_LABELS=labels) == (0, False)


def test_actionlint_passes_our_workflow_and_those_that_init_writes(project):
    actionlint = program("actionlint")
    shutil.copytree(REPOSITORY / ".github", project.root / ".github")
    project.write({"my app/guardlint.toml": ""}).commit()
    for folder in (".", "my app"):
        project.run("init", "--ci", "github", "--from", SOURCE, cwd=folder)
    assert len(list(project.root.glob(".github/workflows/*"))) == 3
    done = subprocess.run([actionlint], cwd=project.root, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_init_appends_to_a_pipeline_once_and_loses_none_of_it(project):
    theirs = "\ufeff# Ours\r\nstages: [build]\r\nbuild:\r\n  script: !reference [.a, script]"
    project.write({".gitlab-ci.yml": theirs})
    assert (
        project.run("init", "--ci", "gitlab", "--from", "git@example.com:a/b.git").returncode == 0
    )
    merged = project.read(".gitlab-ci.yml")
    assert merged.startswith(theirs)
    assert "stage: .pre\r\n" in merged
    assert "'git+ssh://git@example.com/a/b.git'" in merged
    assert project.run("init", "--ci", "gitlab").returncode == 0
    other = project.run("init", "--ci", "gitlab", "--from", "git@example.com:a/b")
    assert "another source" in other.stderr
    assert project.read(".gitlab-ci.yml") == merged


@pytest.mark.parametrize(
    ("provider", "name", "content"),
    [
        ("github", ".github/workflows/guardlint.yml", "name: ours\n"),
        ("gitlab", ".gitlab-ci.yml", "{build: {script: make}}\n"),
        ("gitlab", ".gitlab-ci.yml", "build: {script: make}\n...\n"),
    ],
)
def test_init_leaves_a_file_that_it_cannot_add_to(project, provider, name, content):
    done = project.write({name: content}).run("init", "--ci", provider, "--from", SOURCE)
    assert (done.returncode, project.read(name)) == (2, content)
    assert "left as it is" in done.stderr


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("guardlint", "bare name"),
        ("file:///opt/guardlint", "local path"),
        ("https://token@example.com/a.git", "credential"),
        ("https://example.com/${{ github.token }}'", "not a git URL"),
    ],
)
def test_init_refuses_a_source_that_ci_cannot_or_must_not_use(project, source, said):
    done = project.run("init", "--ci", "github", "--from", source)
    assert (done.returncode, said in done.stderr) == (2, True)
    assert not (project.root / ".github").exists()


def test_the_default_source_is_where_this_copy_was_installed_from(project, tmp_path):
    def init(record):
        metadata = {
            "METADATA": "Name: guardlint\nVersion: 1\n",
            "direct_url.json": json.dumps(record),
        }
        Folder(tmp_path / "site/guardlint-1.dist-info").write(metadata)
        return project.run("init", "--ci", "github", env={"PYTHONPATH": str(tmp_path / "site")})

    assert (
        "local path `/opt/my copy`" in init({"url": "file:///opt/my%20copy", "dir_info": {}}).stderr
    )
    init({"url": "https://example.com/a.git", "vcs_info": {"vcs": "git", "commit_id": "abc123"}})
    assert "'git+https://example.com/a.git@abc123'" in project.read(
        ".github/workflows/guardlint.yml"
    )


def test_pre_commit_blocks_a_bad_commit(origin, tmp_path):
    """pre-commit installs the hook from a copy of this repository, so this needs the package index."""
    hooks = Folder(tmp_path / "hooks")
    wanted = (
        "guardlint",
        "rules",
        "playbook",
        "pyproject.toml",
        "hatch_build.py",
        "README.md",
        ".pre-commit-hooks.yaml",
    )
    hooks.root.mkdir()
    subprocess.run(["cp", "-R", *wanted, hooks.root], cwd=REPOSITORY, check=True)
    hooks.commit()
    origin.write({"-b.py": "old(2)\n", "logo.png": b"\x89PNG\0"}).git("add", "-A")
    done = subprocess.run(
        [sys.executable, "-m", "pre_commit", "try-repo", hooks.root, "check"],
        cwd=origin.root,
        env={**os.environ, "VIRTUALENV_NO_PERIODIC_UPDATE": "1", "PIP_COMPILE": "0"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, re.findall(r"(\S+):1:1 error", done.stdout)) == (1, ["-b.py"]), (
        done.stdout
    )
