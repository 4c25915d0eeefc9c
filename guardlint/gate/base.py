"""Find the commit since which work counts as new, where nobody names one."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from guardlint.system.git import commit_or_nothing, last_shared
from guardlint.system.remotes import USUAL_BRANCHES, pushes_since, tips_without

_TRUNKS = tuple(f"refs/heads/{name}" for name in USUAL_BRANCHES)


class Since(NamedTuple):
    """A moment after which pushing does not take work out of the change."""

    # In seconds, as git's reflog has it.
    time: int
    # The last commit that had been pushed by then; empty if none had.
    pushed: str


def work_base(root: Path, start: str | None = None, since: Since | None = None) -> str:
    """Return the last commit that was pushed before the mark, or else that at which the work began."""
    head = commit_or_nothing(root, "HEAD")
    if not head:
        return ""
    if pushed := last_shared(root, head, *_others_work(root, since)):
        return pushed
    if start == "":
        return ""
    trunk = next((ref for ref in _TRUNKS if commit_or_nothing(root, ref)), "")
    base = head
    for mark in filter(None, (trunk, start and commit_or_nothing(root, start))):
        base = last_shared(root, base, mark) or base
    return base


def _others_work(root: Path, since: Since | None) -> list[str]:
    """Return what the remotes would hold without this clone's pushes. What was fetched is not new."""
    if since is None:
        return ["--remotes"]
    earlier = since.pushed and commit_or_nothing(root, since.pushed)
    own = [
        push
        for push in pushes_since(root, since.time)
        if not earlier or last_shared(root, push.commit, earlier) != push.commit
    ]
    if not own:
        return ["--remotes"]
    commits = {push.commit for push in own}
    # The newest push of each ref comes first, so this keeps what its oldest replaced.
    replaced = {push.ref: push.replaced for push in own}
    return list(filter(None, [earlier, *replaced.values(), *tips_without(root, commits)]))
