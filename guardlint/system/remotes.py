"""Ask git about a clone's remotes: their default branch, what was pushed, what is yet to fetch."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from guardlint.system.git import GitError, commit_or_nothing, git, has_branch
from guardlint.tuples import NamedTuple

# What a default branch is called, where no remote says.
USUAL_BRANCHES = ("main", "master")


class Pushed(NamedTuple):
    ref: str
    commit: str
    # What the ref held before; empty if the push made it.
    replaced: str


def default_branch(folder: Path) -> str:
    """Return the ref of a remote's default branch, `origin`'s first, or else of a usual local one."""
    ends = ("HEAD", *USUAL_BRANCHES)
    wanted = [f"refs/remotes/{remote}/{end}" for remote in ("origin", "*") for end in ends]
    wanted += [f"refs/heads/{name}" for name in USUAL_BRANCHES]
    refs = os.fsdecode(git(folder, "for-each-ref", "--format=%(refname)", *wanted)).split("\n")
    return next((ref for glob in wanted for ref in refs if fnmatchcase(ref, glob)), "")


def branch_behind(folder: Path, ref: str) -> str:
    """Return the branch that a ref such as HEAD stands for, less `origin/`; empty if there is none."""
    try:
        found = git(folder, "symbolic-ref", "--short", ref)
    except GitError:
        return ""
    return os.fsdecode(found).strip().removeprefix("origin/")


def deepening(folder: Path, ref: str) -> str:
    """Return the command that fetches the base. `--unshallow` alone follows only one branch."""
    remotes = git(folder, "remote").decode(errors="replace").split()
    remote = next((name for name in remotes if ref.startswith(f"{name}/")), "")
    is_branch = re.fullmatch(r"(?!HEAD|[0-9a-f]{7,}$)\w[\w./-]*", ref) and not remote
    remote = remote or ("origin" if "origin" in remotes or not remotes else remotes[0])
    wanted = [f"+refs/heads/*:refs/remotes/{remote}/*"]
    if is_branch and not has_branch(folder, ref):
        wanted.append(f"{ref}:{ref}")
    return shlex.join(["git", "fetch", "--unshallow", remote, *wanted])


def fetch_alone(folder: Path, url: str, ref: str) -> None:
    """Make an empty folder a repository with one commit, FETCH_HEAD, and no hook or checkout."""
    git(folder, "init", "-q", "--template=")
    try:
        git(folder, "fetch", "-q", "--depth=1", "--no-tags", "--", url, ref)
    except GitError:
        if not re.fullmatch(r"[0-9a-f]{7,}", ref):
            raise
        # No server knows a commit by its short name.
        git(folder, "fetch", "-q", "--", url, "+refs/heads/*:refs/remotes/origin/*")
        git(folder, "fetch", "-q", "--", ".", commit_or_nothing(folder, ref) or ref)


def pushes_since(folder: Path, time: int) -> Iterator[Pushed]:
    """Yield each move of a remote's ref that was not learnt from that remote, newest first in each ref."""
    asked = ("--walk-reflogs", "--remotes", "--date=unix", "--no-show-signature")
    rows = git(folder, "log", *asked, "--format=%H %gD %gs").decode(errors="replace")
    steps: dict[str, int] = {}
    for commit, ref, at, why in re.findall(r"(?m)^(\w+) (\S+)@\{(\d+)\} ?(.*)", rows):
        steps[ref] = steps.get(ref, 0) + 1
        is_learnt = why.startswith(("fetch", "pull", "clone", "remote")) or ref.endswith("/HEAD")
        if int(at) >= time and not is_learnt:
            yield Pushed(ref, commit, _earlier(folder, ref, steps[ref]))


def tips_without(folder: Path, commits: Iterable[str]) -> list[str]:
    """Return the commits of the remotes' refs that have none of these in their history."""
    lacking = (f"--no-contains={commit}" for commit in sorted(commits))
    listed = git(folder, "for-each-ref", "--format=%(objectname)", *lacking, "refs/remotes")
    return sorted(set(listed.decode().split()))


def _earlier(folder: Path, ref: str, steps: int) -> str:
    try:
        return commit_or_nothing(folder, f"{ref}@{{{steps}}}")
    except GitError:
        return ""  # the log does not go back so far
