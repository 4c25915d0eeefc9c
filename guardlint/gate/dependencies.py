"""Lend a temporary checkout the work tree's dependencies, which its verifiers need."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from guardlint.system.git import untracked

# Where package managers install into a project. A Python environment may have any name.
_INSTALLED = frozenset(
    {"node_modules", ".yarn", ".pnp.cjs", ".pnp.loader.mjs", ".venv", "venv", "vendor", "deps"}
)


def installed_dependencies(top: Path) -> list[str]:
    """Name the work tree's untracked folders of packages."""
    paths = map(Path, untracked(top, "--directory"))
    return [
        str(path)
        for path in paths
        if path.name in _INSTALLED
        or path.parent.name == ".yarn"
        or os.path.isfile(top / path / "pyvenv.cfg")
    ]


def borrow(names: Sequence[str], top: Path, folder: Path) -> list[str]:
    """Link these paths of the work tree into a checkout that lacks them, and name those linked."""
    linked = []
    for name in names:
        source, target = top / name, folder / name
        if source.exists() and target.parent.is_dir() and not os.path.lexists(target):
            if source.name == "node_modules":
                _link_packages(source, target, top, folder)
            else:
                target.symlink_to(source)
            linked.append(name)
    return linked


def own_code_first(root: Path) -> dict[str, str]:
    """Return variables under which a borrowed Python environment imports the checkout's code.

    An editable install points at the work tree, and uv would repoint it at the checkout.
    """
    if not any((root / name).is_file() for name in ("pyproject.toml", "setup.py", "setup.cfg")):
        return {}
    code = root / "src" if (root / "src").is_dir() else root
    paths = filter(None, (str(code), os.environ.get("PYTHONPATH")))
    return {"PYTHONPATH": os.pathsep.join(paths), "UV_NO_SYNC": "1"}


def _link_packages(source: Path, target: Path, top: Path, folder: Path) -> None:
    """Link one package at a time, so that a workspace's own packages come from the commit."""
    target.mkdir()
    for entry in source.iterdir():
        link, real = target / entry.name, Path(os.path.realpath(entry))
        inside = real.relative_to(top) if real.is_relative_to(top) else None
        if entry.name.startswith(("@", ".bin")) and entry.is_dir():
            _link_packages(entry, link, top, folder)
        elif inside and "node_modules" not in inside.parts and entry.is_symlink():
            link.symlink_to(folder / inside)
        else:
            link.symlink_to(entry)
