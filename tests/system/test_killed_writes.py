"""A command that is killed while it writes leaves every file whole."""

import random
import shutil
import subprocess
import time

import pytest

from harness import GUARDLINT, Folder, lesson


def contents(root):
    # A killed write may leave its temporary file, which no command reads.
    files = (path for path in root.rglob("*") if path.is_file() and path.suffix != ".tmp")
    return {str(path.relative_to(root)): path.read_bytes() for path in files}


@pytest.mark.parametrize("command", [["check", "--fix"], ["baseline"], ["consolidate", "--apply"]])
def test_a_killed_write_leaves_every_file_old_or_new(project, tmp_path, command):
    for number in range(12):
        rule = {
            "languages": ["python"],
            "match": f"old{number // 2}()",
            "fix": "new()",
            "fix-safety": "safe",
        }
        text = lesson(rule, title=f"Mistake {number}", bad=f"old{number // 2}()", good="new()")
        project.write(
            {f"playbook/r{number}.md": text, f"{number}.py": "old0()\n" + "x = 1\n" * 500}
        )
    before = contents(project.write({"guardlint.toml": "builtin = false"}).root)
    finished = Folder(shutil.copytree(project.root, tmp_path / "finished"))
    assert finished.run(*command).returncode == 0
    after = contents(finished.root)
    assert after != before

    rng = random.Random(1)
    for attempt in range(3):
        root = shutil.copytree(project.root, tmp_path / str(attempt))
        folders = [root, root / "playbook"]
        untouched = [folder.stat().st_mtime_ns for folder in folders]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([GUARDLINT, *command], cwd=root, **quiet) as run:
            while run.poll() is None and [f.stat().st_mtime_ns for f in folders] == untouched:
                time.sleep(0.0002)
            # guardlint: ignore[sleep-in-test] the moment of the kill is what the test varies
            time.sleep(rng.random() * 0.004 * attempt)
            run.kill()
        left = contents(root)
        for name in {*before, *after, *left}:
            assert left.get(name) in (before.get(name), after.get(name))
        assert Folder(root).run(*command).returncode == 0
        assert contents(root) == after
