"""The built-in lessons as they were compiled when the package was built.

They are to a lesson what bytecode is to a module: where one is missing or outdated, it is compiled.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path

from guardlint.engine.identity import digest
from guardlint.system.cache import checkout_stamp
from guardlint.version import __version__

# Not a package's name, so that nothing imports from it.
FOLDER = Path(__file__).with_name("compiled-lessons")


def precompiled(entry: str) -> object | None:
    """Return the row of the lesson that has this digest, if this very code has compiled it."""
    try:
        with open(_path(FOLDER, entry, checkout_stamp()), "rb", buffering=0) as file:
            row: object = json.load(file)
    except (OSError, ValueError):
        return None
    return row


def write_rows(folder: Path, rows: Mapping[str, object], *, for_checkout: bool) -> None:
    """A checkout's rows hold only until one of its modules is edited."""
    stamp = checkout_stamp() if for_checkout else ""
    for entry, row in rows.items():
        Path(_path(folder, entry, stamp)).write_text(json.dumps(row, separators=(",", ":")))


def _path(folder: Path, entry: str, stamp: str) -> str:
    return f"{folder}/{digest(f'{entry} {__version__} {stamp}'.encode(), 16)}.json"
