"""Ask git what this clone has pushed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from guardlint.system.git import GitError, commit_or_nothing, git


class Pushed(NamedTuple):
    ref: str
    commit: str
    # What the ref held before; empty if the push made it.
    replaced: str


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
