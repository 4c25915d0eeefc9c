"""Find the commit since which work counts as new, where nobody names one."""

from __future__ import annotations

from pathlib import Path

from guardlint.system.git import commit_or_nothing, last_shared

_TRUNKS = ("refs/heads/main", "refs/heads/master")


def work_base(root: Path, start: str | None = None) -> str:
    """Return the last commit that was pushed, or else the one at which the work began."""
    head = commit_or_nothing(root, "HEAD")
    if not head:
        return ""
    if pushed := last_shared(root, head, "--remotes"):
        return pushed
    if start == "":
        return ""
    trunk = next((ref for ref in _TRUNKS if commit_or_nothing(root, ref)), "")
    base = head
    for mark in filter(None, (trunk, start and commit_or_nothing(root, start))):
        base = last_shared(root, base, mark) or base
    return base
