"""Write a file so that it is always whole: the old content or the new."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from guardlint.model import GuardlintError


def write_file(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Replace a file, keeping its mode. A symbolic link stays, and its target is written."""
    path = Path(os.path.realpath(path))
    temporary = path.with_name(f".guardlint-{os.urandom(6).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(temporary, "xb") as file:
            with suppress(FileNotFoundError):
                old = path.stat()
                with suppress(PermissionError):
                    os.fchown(file.fileno(), old.st_uid, old.st_gid)
                os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        os.replace(temporary, path)
    except OSError as error:
        cause = f"it cannot be written: {error.strerror}. The file is as it was."
        raise GuardlintError(cause, os.path.relpath(path)) from None
    finally:
        with suppress(OSError):
            temporary.unlink()


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """Wait until no other process is in such a block for this folder. No lock file is left."""
    import fcntl

    handle = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems have no locks
            fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)
