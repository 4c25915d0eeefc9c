"""Find the repositories that a change put inside the project, where no check reaches."""

from __future__ import annotations

from collections.abc import Iterator

from guardlint.project.project import Project
from guardlint.ratchet.change.difference import Loosening
from guardlint.scan.discovery import is_excluded
from guardlint.system.files import Revision, WorkTree
from guardlint.system.git import own_path, submodules


def new_repositories(project: Project, base: Revision) -> Iterator[Loosening]:
    root, files = project.root, project.files
    now = submodules(root, files.commit if isinstance(files, Revision) else "HEAD")
    on_disk = files.repositories if isinstance(files, WorkTree) else ()
    if not (now or on_disk):
        return
    before = submodules(root, base.commit)
    # A submodule that was only moved is still at its commit.
    added = {name for name, commit in now.items() if commit not in before.values()}
    if isinstance(files, WorkTree):
        others = {name for name in on_disk if name not in now and _is_another(project, name)}
        added = {name for name in added if (root / name).is_dir()} | others
    for name in sorted(added - before.keys()):
        if not is_excluded(project, f"{name}/"):
            yield Loosening(name, 1, "a nested repository was added, and its files are not checked")


def _is_another(project: Project, name: str) -> bool:
    """A linked work tree, as agents make for their tasks, is this same repository."""
    folder = project.root / name
    if not (folder / ".git").is_file():
        return (folder / ".git").is_dir()
    own = own_path(project.root, "--git-common-dir").resolve()
    target = (folder / ".git").read_text(errors="replace").removeprefix("gitdir:").strip()
    return not (folder / target).resolve().is_relative_to(own / "worktrees")
