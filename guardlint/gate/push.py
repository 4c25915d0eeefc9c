"""Read what git is about to push."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from guardlint.model import GuardlintError
from guardlint.system.git import commit_or_nothing, is_in_commit, last_shared


class Push(NamedTuple):
    commit: str
    # The newest of its ancestors that the remote has; empty if it has none.
    base: str


def pushes(root: Path, remote: str, rows: str) -> list[Push]:
    """Return the commits to judge, from what git gives a pre-push hook."""
    found = []
    for row in filter(str.strip, rows.split("\n")):
        fields = row.rsplit(maxsplit=3)
        if len(fields) != 4:
            raise GuardlintError(f"`{row}` is not what git gives a pre-push hook. Run `git push`.")
        # A deletion, or a tag of something other than a commit, brings no code.
        if not fields[1].strip("0") or not (commit := commit_or_nothing(root, fields[1])):
            continue
        base = _base(root, remote, commit, commit_or_nothing(root, fields[3]))
        # In a project below the top, a branch that lacks its folder is none of its business.
        if base != commit and is_in_commit(root, commit):
            found.append(Push(commit, base))
    return list(dict.fromkeys(found))


def _base(root: Path, remote: str, commit: str, replaced: str) -> str:
    """Return the commit that a push replaces if it is an ancestor, or else the newest shared one."""
    if replaced and last_shared(root, commit, replaced) == replaced:
        return replaced
    return last_shared(root, commit, f"--remotes={remote}", *filter(None, [replaced]))
