"""Ask git where a change starts, and which files it touches."""

from __future__ import annotations

from pathlib import Path

from guardlint.system.git import GitError, git, split_names, top_level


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
