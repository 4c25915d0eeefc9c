"""Find the projects that an agent's work belongs to. A repository may hold several."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path

from guardlint.model import Finding, GuardlintError
from guardlint.project.settings import SETTINGS_FILE, find_root, read_settings
from guardlint.system.files import Files, Revision, WorkTree
from guardlint.system.git import top_level


def root_of(file: Path, folder: Path) -> Path | None:
    """Return the project of a file that an agent in `folder` has edited; None for one elsewhere."""
    place = file.parent.resolve()
    around = _enclosing(folder)
    own = around if place == folder else _enclosing(place)
    if around and around[0] in own:
        return around[0]
    if not place.is_relative_to(top_level(folder) or find_root(folder)):
        return None
    apart = [each for each in own if each not in around]
    return apart[-1] if apart else find_root(place)


def roots_near(folder: Path, base: str) -> dict[Path, list[Path]]:
    """Return each project that an agent's change may lie in, with the folders that it leaves out.

    Neither a `cd` nor adding or deleting settings may hide a change. So the enclosing projects
    count, and their neighbours, and those that were there at the base.
    """
    around, top = _enclosing(folder), top_level(folder)
    roots: dict[Path, list[Path]] = {root: [] for root in around}
    if around and top in (None, around[0]):
        return roots
    now = _projects(top or folder, WorkTree)
    then = _projects(top, partial(Revision, commit=base)) if top and base else now
    others = (now | then) - set(around)
    holders = others | set(around[:1])
    outermost = sorted(root for root in others if holders.isdisjoint(root.parents))
    roots |= {root: [] for root in outermost}
    if not around:
        # The defaults apply to what no project covers.
        roots.setdefault(find_root(folder), [root for root in outermost if root in then])
    return roots


def seen_from(folder: Path, root: Path, finding: Finding) -> Finding:
    """Return a project's finding with a path that the agent can open from where it stands."""
    if root == folder:
        return finding
    related = tuple(each._replace(path=str(root / each.path)) for each in finding.related)
    return finding._replace(path=str(root / finding.path), related=related)


def command_from(folder: Path, root: Path, *words: str) -> str:
    """Spell a guardlint command that runs in a project's root."""
    enter = f"cd {shlex.quote(str(root))} && " if root != folder else ""
    return enter + shlex.join(["guardlint", *words])


def _enclosing(folder: Path) -> list[Path]:
    """Return the folders with settings that hold this one in its repository, nearest first."""
    top = top_level(folder)
    above = (each for each in (folder, *folder.parents) if top is None or each.is_relative_to(top))
    return [each for each in above if _has_settings(WorkTree(each))]


def _projects(top: Path, files_of: Callable[[Path], Files]) -> set[Path]:
    names = (
        name for name in files_of(top).names if name.endswith((SETTINGS_FILE, "pyproject.toml"))
    )
    folders = {(top / name).parent for name in names}
    return {each for each in folders if each.is_dir() and _has_settings(files_of(each))}


def _has_settings(files: Files) -> bool:
    try:
        return bool(read_settings(files).table.path)
    except GuardlintError:
        return True  # opening the project reports what is wrong with them
