"""Check a commit out in a temporary folder."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from guardlint.system.git import GitError, git, submodules


@contextmanager
def checkout(top: Path, commit: str) -> Iterator[Path]:
    """Yield the top of a work tree that holds exactly this commit."""
    with tempfile.TemporaryDirectory(prefix="guardlint-", ignore_cleanup_errors=True) as parent:
        folder = Path(parent, top.name).resolve()
        # In two steps, so that no post-checkout hook runs and no sparse pattern applies.
        git(top, "worktree", "add", "-q", "--detach", "--no-checkout", str(folder), commit)
        try:
            git(folder, "read-tree", "--reset", "-u", "--no-sparse-checkout", "HEAD")
            _fill_submodules(top, folder)
            yield folder
        finally:
            with suppress(GitError):  # git prunes the entry itself once the folder is gone
                git(top, "worktree", "remove", "--force", str(folder))


def _fill_submodules(top: Path, folder: Path) -> None:
    """Check out each submodule that the work tree has, at the recorded commit, with no network."""
    for name, commit in submodules(folder, "HEAD").items():
        if (top / name / ".git").exists():
            git(folder, "clone", "-q", "--shared", "--no-checkout", "--", str(top / name), name)
            git(folder / name, "reset", "-q", "--hard", commit, "--")
            _fill_submodules(top / name, folder / name)
