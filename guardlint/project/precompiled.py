"""The built-in lessons as they were compiled when the package was built.

They are to a lesson what bytecode is to a module: where one is missing, outdated or damaged, it is
compiled. Loading a pickle can run code, so they are read from the package's own folder only.
"""

from __future__ import annotations

# A lesson's row is mostly JSON in strings, which JSON itself takes eight times as long to load.
from _pickle import dumps, loads
from collections.abc import Mapping
from pathlib import Path
from zlib import crc32

from guardlint.engine.identity import digest
from guardlint.system.cache import checkout_stamp
from guardlint.version import __version__

# Not a package's name, so that nothing imports from it.
FOLDER = Path(__file__).with_name("compiled-lessons")
# The newest that every supported Python reads, whichever has built the package.
_PROTOCOL = 5
# A file starts with the checksum of the rest.
_CHECKSUM_BYTES = 4


def precompiled(entry: str) -> object | None:
    """Return the row of the lesson that has this digest, if this very code has compiled it."""
    try:
        with open(_path(FOLDER, entry, checkout_stamp()), "rb", buffering=0) as file:
            checksum, body = file.read(_CHECKSUM_BYTES), file.read()
    except OSError:
        return None
    return loads(body) if body and checksum == _checksum(body) else None


def write_rows(folder: Path, rows: Mapping[str, object], *, for_checkout: bool) -> None:
    """A checkout's rows hold only until one of its modules is edited."""
    stamp = checkout_stamp() if for_checkout else ""
    for entry, row in rows.items():
        body = dumps(row, _PROTOCOL)
        Path(_path(folder, entry, stamp)).write_bytes(_checksum(body) + body)


def _checksum(body: bytes) -> bytes:
    return crc32(body).to_bytes(_CHECKSUM_BYTES)


def _path(folder: Path, entry: str, stamp: str) -> str:
    return f"{folder}/{digest(f'{entry} {__version__} {stamp}'.encode(), 16)}.pickle"
