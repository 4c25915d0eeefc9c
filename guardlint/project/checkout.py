"""Refuse a checkout that lacks the project's guardrails, where every check would pass."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from guardlint.model import GuardlintError
from guardlint.project.settings import SETTINGS_FILE
from guardlint.system.files import WorkTree
from guardlint.system.git import SUBMODULE_MODE, top_level, tracked


def refuse_partial(files: WorkTree, playbook: str) -> None:
    """Raise if git tracks settings or lessons that are not on the disk."""
    folder = files.root / playbook
    links = [each for each in _links(folder) if not each.name.startswith(".")]
    for link in links:
        if not link.exists():
            cause = "this link leads nowhere, so its lessons cannot run."
            remedy = "Check out what it points to, or remove it."
            raise GuardlintError(f"{cause} {remedy}", os.path.relpath(link, files.root))
    top = top_level(files.root)
    is_there = folder.is_dir()
    if top is None or (is_there and not files.may_be_partial):
        return
    real = (each.resolve() for each in (files.root / SETTINGS_FILE, folder, *links))
    paths = [str(each) for each in real if each.is_relative_to(top)]
    for name, mode, is_sparse in tracked(top, paths):
        if remedy := _remedy(top / name, mode, is_sparse, has_playbook=is_there):
            cause = "git tracks it, but it is not on the disk, so the project's lessons cannot run."
            raise GuardlintError(f"{cause} {remedy}", os.path.relpath(top / name, files.root))


def _links(folder: Path) -> list[Path]:
    """Return the symbolic links among a folder and its entries."""
    found = [folder] if os.path.islink(folder) else []
    with suppress(OSError, ValueError), os.scandir(folder) as entries:
        found += sorted(Path(entry) for entry in entries if entry.is_symlink())
    return found


def _remedy(path: Path, mode: str, is_sparse: bool, has_playbook: bool) -> str:
    """Say how to get a tracked path back; empty if it is there, or is one lesson that was deleted."""
    if mode == SUBMODULE_MODE and not (path.is_dir() and any(path.iterdir())):
        return "Run `git submodule update --init` (in GitHub Actions, set `submodules: true`)."
    if os.path.lexists(path):
        return ""
    if is_sparse:
        return "Add it to the sparse checkout, with `git sparse-checkout add`."
    if not has_playbook and path.suffix.lower() == ".md":
        return "Restore the playbook with `git restore`, or remove it with `git rm`."
    return ""
