"""Sparse checkouts, submodules and links change no verdict in silence."""

import shutil
import subprocess

import pytest

from harness import GUARDLINT, Folder, lesson

SLEEP = lesson({"languages": ["python"], "match": "sleep(...)"})
BAD = "sleep(1)\n"
BARE = {"guardlint.toml": "builtin = false\n"}


def with_submodule(project, at="playbook", files=None):
    lessons = Folder(project.root.with_name("lessons"))
    lessons.write(files or {"r.md": SLEEP, "README.md": "Lessons"}).commit()
    project.write({**BARE, "a/a.py": "x = 1\n"}).commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", lessons.root, at)
    project.commit()
    return project


def link(project, name, target):
    (project.root / name).parent.mkdir(exist_ok=True)
    (project.root / name).symlink_to(target)


def found(project, *arguments, cwd="."):
    report = project.json("check", *arguments, cwd=cwd)
    assert report["problems"] == []
    return [(each["lesson"], each["path"]) for each in report["findings"]]


def refusal(project, *arguments):
    done = project.run("check", *arguments)
    assert done.returncode == 2
    return done.stderr


@pytest.mark.parametrize("at", ["playbook", "playbook/shared"])
def test_a_submodule_of_lessons_that_is_not_checked_out_gives_no_verdict(project, at):
    with_submodule(project, at).git("submodule", "deinit", "-q", "--all")
    assert "git submodule update --init" in refusal(project, "a/a.py")


def test_a_playbook_outside_a_sparse_checkout_gives_no_verdict(project):
    project.write({**BARE, "playbook/r.md": SLEEP, "a/a.py": BAD}).commit()
    project.git("sparse-checkout", "set", "a")
    assert "git sparse-checkout add" in refusal(project)


def test_a_playbook_that_is_gone_gives_no_verdict_until_git_is_told(project):
    project.write({**BARE, "playbook/r.md": SLEEP, "a/a.py": BAD}).commit()
    shutil.rmtree(project.root / "playbook")
    assert "playbook/r.md: git tracks it" in refusal(project)
    project.git("add", "-A")
    assert found(project) == []


def test_a_playbook_behind_a_dead_link_gives_no_verdict(project):
    link(project.write({**BARE, "a.py": BAD}), "playbook", "../nowhere")
    assert "leads nowhere" in refusal(project)


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("api/playbook", "../shared"),
        ("api/playbook/r.md", "../../shared/r.md"),
        ("api/playbook/more", "../../shared"),
    ],
)
def test_a_lesson_behind_a_link_runs_and_is_compared_with_the_base(project, name, target):
    project.write({"api/guardlint.toml": "", "shared/r.md": SLEEP, "api/a.py": "x = 1\n"})
    link(project, name, target)
    link(project, "shared/loop", ".")
    project.commit()
    project.write({"api/b.py": BAD})
    assert found(project, "--base", "main", cwd="api") == [("r", "b.py")]
    project.write({"shared/r.md": SLEEP.replace("sleep", "never")})
    assert [name for name, _ in found(project, "--base", "main", cwd="api")] == [
        "guardrail-weakened"
    ]


def test_linked_settings_are_compared_with_the_base(project):
    project.write({"shared.toml": "", "playbook/r.md": SLEEP, "a.py": "x = 1\n"})
    link(project, "guardlint.toml", "shared.toml")
    project.write({"shared.toml": 'exclude = ["old/"]\n'}).commit()
    assert found(project, "--base", "main") == []
    project.write({"shared.toml": 'exclude = ["old/", "new/"]\n'})
    assert found(project, "--base", "main") == [("guardrail-weakened", "guardlint.toml")]


def test_a_lesson_in_a_submodule_is_compared_with_the_base(project):
    with_submodule(project).git("checkout", "-qb", "change")
    assert found(project, "--base", "main") == []
    (project.root / "playbook/r.md").unlink()
    Folder(project.root / "playbook").commit()
    project.commit()
    assert found(project, "--base", "main") == [("guardrail-weakened", "playbook/r.md")]


@pytest.fixture
def sparse(project):
    files = {
        "guardlint.toml": "builtin = false\n[metrics]\nfile-length = 2\n",
        "playbook/r.md": SLEEP,
        "a/a.py": "x = 1\n",
        "b/test_b.py": f"def test_b():\n    x = 1\n    {BAD}",
        ".github/workflows/guardlint.yml": "on: push\njobs: {a: {steps: [run: guardlint check]}}\n",
    }
    project.write(files).run("baseline")
    project.commit()
    return project


def test_what_a_sparse_checkout_leaves_out_is_neither_fixed_nor_deleted(sparse):
    before = sparse.read("guardlint-baseline.txt")
    assert before.count("b/test_b.py") == 2
    sparse.git("sparse-checkout", "set", "a", "playbook")
    assert found(sparse) == found(sparse, "--base", "main") == []
    assert "Not read: 2 files outside the sparse checkout." in sparse.run("check").stdout
    sparse.run("baseline")
    assert sparse.read("guardlint-baseline.txt") == before


def test_a_workflow_outside_a_subprojects_sparse_checkout_is_not_removed(sparse):
    sparse.write({"a/guardlint.toml": ""}).commit()
    sparse.git("sparse-checkout", "set", "a")
    assert found(sparse, "--base", "main", cwd="a") == []


def test_a_change_to_a_file_outside_the_sparse_checkout_gets_no_verdict(sparse):
    sparse.git("checkout", "-qb", "change")
    sparse.write({"b/new.py": BAD}).commit()
    sparse.git("sparse-checkout", "set", "a", "playbook")
    assert "b/new.py" in refusal(sparse, "--base", "main")


def test_baseline_runs_at_the_same_time_lose_nothing(project):
    project.write({f"playbook/{n}.md": SLEEP.replace("sleep", n) for n in ("a", "b", "c")})
    project.write({**BARE, **{f"s/f{n}.py": f"a({n})\nb({n})\nc({n})\n" for n in range(20)}})
    commands = ([GUARDLINT, "baseline", "--accept", name] for name in "abc")
    runs = [
        subprocess.Popen(each, cwd=project.root, stdout=subprocess.DEVNULL) for each in commands
    ]
    assert [each.wait() for each in runs] == [0, 0, 0]
    assert len(project.check().baselined) == 60
