"""Drive guardlint as a user does: on a real folder, through the command or the public API.

`Folder.run` and `Folder.check` work in this process and fork no worker. A test of crashes, hangs,
signals or start-up is marked `@pytest.mark.real_processes`, or calls `Folder.spawn`.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import guardlint
import processes

GUARDLINT = str(Path(sys.executable).with_name("guardlint"))
REPOSITORY = Path(__file__).resolve().parent.parent
SUFFIXES = {
    "typescript": "ts",
    "javascript": "js",
    "python": "py",
    "kotlin": "kt",
    "csharp": "cs",
    "ruby": "rb",
    "rust": "rs",
    "terraform": "tf",
    "bash": "sh",
    "markdown": "md",
}
FENCE = "```"
# A plugin stays imported, and only a worker can be stopped at a limit of time.
_NEEDS_PROCESSES = re.compile(rb"^\s*(plugins|seconds)\s*=", re.MULTILINE)
# These are read when a process starts.
_START_UP = ("PYTHON", "LC_", "LANG", "TZ")


def lesson(rule, *, title="A mistake", fix="Do it another way.", bad="", good="", front=""):
    """Render a lesson. A rule is a mapping, or YAML text, or a list of those."""
    text = f"---\n{front}\n---\n" if front else ""
    text += f"# {title}\n\n## Fix\n{fix}\n\n## Rule\n"
    for each in rule if isinstance(rule, list) else [rule]:
        text += f"{FENCE}yaml\n{each if isinstance(each, str) else json.dumps(each)}\n{FENCE}\n"
    for heading, code in (("Bad", bad), ("Good", good)):
        text += f"\n## {heading}\n{FENCE}\n{code}\n{FENCE}\n" if code else ""
    return text


class Folder:
    """A throwaway project."""

    def __init__(self, root):
        self.root = Path(root)

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def run(self, *arguments, stdin="", env=None, cwd="."):
        """Run the command: in this process, unless `env`, `--jobs` or the settings need another."""
        at_start = any(name.startswith(_START_UP) for name in env or ())
        shared_out = any(str(each).startswith("--jobs") for each in arguments)
        if at_start or shared_out or processes.are_real() or self._needs_processes(cwd):
            return self.spawn(*arguments, stdin=stdin, env=env, cwd=cwd)
        return processes.run_here(arguments, self.root / cwd, stdin, env or {})

    def spawn(self, *arguments, stdin="", env=None, cwd="."):
        """Start the installed command."""
        return subprocess.run(
            [GUARDLINT, *arguments],
            cwd=self.root / cwd,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, **(env or {})},
            timeout=300,
        )

    def json(self, *arguments, **keywords):
        done = self.run(*arguments, "--format", "json", **keywords)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def check(self, *paths, **keywords):
        """Call the public function."""
        with processes.real((keywords.get("jobs") or 1) > 1 or self._needs_processes()):
            return guardlint.check(paths, root=self.root, **keywords)

    def _needs_processes(self, cwd="."):
        folders = {self.root, self.root / cwd}
        files = (each / name for each in folders for name in ("guardlint.toml", "pyproject.toml"))
        return any(_NEEDS_PROCESSES.search(file.read_bytes()) for file in files if file.is_file())

    def git(self, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        command = ["git", *identity, *arguments]
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit(self, message="Change"):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")


def rule_and_path(rule, language, path, keys):
    """Spell out the short forms that `findings` takes."""
    rule = {"match": rule} if isinstance(rule, str | list) else rule
    rule = {
        "languages": [language],
        **rule,
        **{k.strip("_").replace("_", "-"): v for k, v in keys.items()},
    }
    return rule, path or f"src/a.{SUFFIXES.get(language, language)}"


def findings(rule, code, language="python", path=None, **keys):
    """Return what one rule, given as a pattern or as a mapping, finds in one file."""
    rule, path = rule_and_path(rule, language, path, keys)
    with tempfile.TemporaryDirectory() as root:
        files = {
            "guardlint.toml": "builtin = false\n",
            "playbook/rule.md": lesson(rule),
            path: code,
        }
        report = Folder(root).write(files).check(cache=False)
    assert report.problems == (), report.problems
    return report.findings


def lines(rule, code, language="python", path=None, **keys):
    """Return the lines that a rule flags. Code that did not parse fails the test."""
    found = findings(rule, code, language, path, **keys)
    assert [finding for finding in found if finding.lesson != "rule"] == []
    return [finding.line for finding in found]


def builtin(lesson_id, path, code, beside=None):
    """Return the findings of one built-in lesson in one file."""
    with tempfile.TemporaryDirectory() as root:
        report = Folder(root).write({**(beside or {}), path: code}).check(select=[lesson_id])
    assert report.problems == (), report.problems
    return [finding for finding in report.findings if finding.path == path]
