"""Run git."""

from __future__ import annotations

import os
from pathlib import Path

from guardlint.model import GuardlintError

# A hook inherits these, and they would point git at another repository, index or spelling of paths.
_LOCAL = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"),
    *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE"),
    *("GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"),
)


class GitError(GuardlintError):
    """git ran, and failed."""

    def __init__(self, command: str, status: int, message: str) -> None:
        super().__init__(f"`git {command}` failed: {message or f'exit status {status}'}")
        self.status = status


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    """Return what a git command prints."""
    return git_with_warnings(folder, *arguments, stdin=stdin)[0]


def git_with_warnings(folder: Path, *arguments: str, stdin: bytes = b"") -> tuple[bytes, bytes]:
    """Return a git command's stdout and stderr, which is in English whatever the locale."""
    import subprocess

    # A repository's own configuration must not be able to start a program.
    command = ["git", "--literal-pathspecs", "-c", "core.fsmonitor=false", *arguments]
    english = {**environment(), "LANGUAGE": "en"}
    try:
        done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True, env=english)
    except FileNotFoundError:
        raise GuardlintError("this needs git, which is not on the PATH. Install git.") from None
    if done.returncode:
        raise GitError(arguments[0], done.returncode, done.stderr.decode(errors="replace").strip())
    return done.stdout, done.stderr


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _LOCAL}


def split_names(output: bytes) -> list[str]:
    """Return the paths in the output of a command run with `-z`."""
    return os.fsdecode(output).split("\0")[:-1]


def top_level(folder: Path) -> Path | None:
    """Return the top of the work tree that holds a folder."""
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def commit_of(folder: Path, ref: str) -> str:
    """Return the id of the commit that a user's ref names."""
    if top_level(folder) is None:
        raise GuardlintError(f"`{ref}` needs a git repository, and this folder is in none.")
    if commit := commit_or_nothing(folder, ref):
        return commit
    remedy = "Check the name, or run `git fetch`."
    if git(folder, "rev-parse", "--is-shallow-repository").strip() == b"true":
        remedy = "The clone is shallow: run `git fetch --unshallow` (in Actions, `fetch-depth: 0`)."
    raise GuardlintError(f"there is no commit `{ref}` here. {remedy}")


def changed_files(folder: Path, base: str) -> list[str]:
    """Name what differs below a folder from a commit, untracked files included."""
    differing = git(folder, "diff", "--name-only", "--no-renames", "--relative", "-z", base, "--")
    untracked = git(folder, "ls-files", "-z", "--others", "--exclude-standard")
    return sorted(set(split_names(differing + untracked)))


def last_shared(folder: Path, tip: str, *others: str) -> str:
    """Return the newest commit of `tip` that the others have too; empty if they share none.

    The others are commits, or options of `git rev-list` such as `--remotes`.
    """
    rows = git(folder, "rev-list", "--boundary", tip, "--not", *others, "--").decode().split()
    if not rows:
        return tip
    boundary = [row[1:] for row in rows if row.startswith("-")]
    return git(folder, "merge-base", tip, *boundary).decode().strip() if boundary else ""


def commit_or_nothing(folder: Path, ref: str) -> str:
    """Return a commit's id; empty outside a repository, or where there is no such commit."""
    if top_level(folder) is None:
        return ""
    try:
        found = git(folder, "rev-parse", "--verify", "-q", "--end-of-options", f"{ref}^{{commit}}")
    except GitError as error:
        if error.status != 1:
            raise
        return ""
    return found.decode().strip()
