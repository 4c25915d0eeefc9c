"""Spell the command by which a hook starts this guardlint."""

from __future__ import annotations

import shlex
import shutil
import sysconfig
from pathlib import Path


def launcher(top: Path, *, shared: bool) -> str:
    """Return a shell's words for guardlint. A shared file is committed, and read on other machines."""
    on_path = shutil.which("guardlint")
    own = shutil.which("guardlint", path=sysconfig.get_path("scripts")) or on_path
    if own is None:
        return "guardlint"
    folder = Path(own).absolute().parent
    # A graphical git client or editor has not activated the environment that holds guardlint.
    if not shared:
        return f'PATH="$PATH":{shlex.quote(str(folder))} guardlint'
    if folder.is_relative_to(top):
        inside = shlex.quote(str(folder.relative_to(top)))
        return f'PATH="$PATH:$(git rev-parse --show-toplevel)"/{inside} guardlint'
    return "guardlint" if on_path else shlex.quote(own)
