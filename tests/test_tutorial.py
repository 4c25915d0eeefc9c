"""The tutorial's commands run as they stand on the page, and print what it shows."""

import os
import re
import subprocess
from pathlib import Path

from harness import GUARDLINT, REPOSITORY, Folder

# A block of commands, and the block of output that follows it if they print anything.
STEP = re.compile(r"(?ms)^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?")
END_OF_STEP = "-- end of step --"


def without_commit_ids(text):
    return re.sub(r"\b[0-9a-f]{40}\b", "COMMIT", text)


def test_the_tutorial_prints_what_it_shows_and_pushes_only_the_mended_code(tmp_path):
    page = (REPOSITORY / "docs/tutorial.md").read_text()
    steps = STEP.findall(page)
    assert page.count("```") == 2 * sum(1 + bool(shown) for _, shown in steps)
    identity = {
        f"GIT_{role}_{part}": value
        for role in ("AUTHOR", "COMMITTER")
        for part, value in (("NAME", "test"), ("EMAIL", "test@example.com"))
    }
    path = f"{Path(GUARDLINT).parent}{os.pathsep}{os.environ['PATH']}"

    done = subprocess.run(
        ["sh", "-c", "".join(f"{commands}echo '{END_OF_STEP}'\n" for commands, _ in steps)],
        cwd=tmp_path,
        env={**os.environ, **identity, "PATH": path, "LANGUAGE": "en"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
    )

    printed = without_commit_ids(done.stdout).split(f"{END_OF_STEP}\n")[:-1]
    assert printed == [without_commit_ids(shown) for _, shown in steps]
    pushed = Folder(tmp_path / "origin.git").git("show", "main:orders.py")
    assert "order.refunded_at = datetime.now(UTC)" in pushed
