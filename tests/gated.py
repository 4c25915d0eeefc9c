"""A small repository with one lesson, for the tests of the gate and the hooks."""

import json
import subprocess

from harness import Folder, lesson

INSTRUCTION = "Call `safe()` instead."
LESSON = lesson(
    {"languages": ["python"], "match": "risky(...)"},
    title="`risky` loses data",
    fix=INSTRUCTION,
    bad="risky()",
    good="safe()",
)
BAD, GOOD = "risky(1)\n", "safe(1)\n"


class InProcess(Folder):
    """Runs the command in this process even where the settings name a plugin or a limit."""

    def _needs_processes(self, cwd="."):
        return False


def settings(*verifiers, gate="", top="builtin = false"):
    """Render settings. A verifier is a command, or a mapping of its keys."""
    text = f"{top}\n[gate]\n{gate}\n" + ("" if verifiers else "verify = []\n")
    for number, each in enumerate(verifiers, 1):
        keys = {"name": f"v{number}", **(each if isinstance(each, dict) else {"command": each})}
        text += "[[gate.verify]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in keys.items())
    return text


def start(project, *verifiers, files=None, **keywords):
    """Commit a project that passes its check."""
    first = {"guardlint.toml": settings(*verifiers, **keywords), "playbook/no-risky.md": LESSON}
    return project.write({**first, "app.py": GOOD, **(files or {})}).commit()


def add_remote(project):
    remote = Folder(project.root.with_name("remote.git"))
    project.git("init", "-q", "--bare", str(remote.root))
    project.git("remote", "add", "origin", str(remote.root))
    project.git("push", "-q", "-u", "origin", "main")
    return remote


def push(project, *arguments):
    command = ["git", "push", "origin", *(arguments or ["main"])]
    return subprocess.run(
        command, cwd=project.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
