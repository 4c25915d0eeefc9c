"""Run guardlint on the states of a real repository, for `incidents.py` and `commits.py`."""

import json
import subprocess
import sys
from pathlib import Path

GUARDLINT = str(Path(sys.executable).with_name("guardlint"))
CLONES = "where each clone is, such as 'clones/{owner}+{name}'"


def clone_of(template, repository):
    owner, name = repository.split("/")
    clone = Path(template.format(owner=owner, name=name)).resolve()
    if not clone.is_dir():
        sys.exit(f"There is no {clone}. Clone {repository} there, with its history.")
    return clone


def git(folder, *arguments):
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder)


def check(folder, base):
    """Return the exit code of `check --base`, and its findings."""
    command = [GUARDLINT, "check", "--base", base, "--format", "json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        print(done.stderr.strip(), file=sys.stderr)
    return done.returncode, json.loads(done.stdout)["findings"] if done.stdout else []
