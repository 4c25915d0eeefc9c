"""Keep JSON values between runs. A cache that is missing, damaged or read-only is just empty."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from guardlint.engine.identity import digest
from guardlint.model import GuardlintError
from guardlint.system.writes import write_file
from guardlint.tuples import NamedTuple
from guardlint.version import __version__

_MOST_ENTRIES = 200
# For fewer files, loading the whole project's values costs more than working theirs out.
_FEWEST_FILES = 8
_LIBRARIES = ("tree_sitter", "regex", "yaml", "markdown_it", "libcst", "pathspec")


class Cache(NamedTuple):
    # None: the cache is off.
    folder: Path | None = None
    # Changes with guardlint, its libraries and its plugins.
    version: str = ""

    def pays_for(self, files: int) -> bool:
        """Say whether work on this many files should keep a value for each."""
        return self.folder is not None and files >= _FEWEST_FILES

    def load(self, *key: str) -> dict[str, Any]:
        if self.folder is None:
            return {}
        try:
            checksum, _, body = (path := self._path(key)).read_bytes().partition(b"\n")
        except OSError:  # what is not loaded is worked out again
            return {}
        with suppress(OSError):
            os.utime(path)  # the entries that were used longest ago are dropped first
        return dict(json.loads(body)) if checksum == self._checksum(key, body) else {}

    def store(self, value: dict[str, Any], *key: str) -> None:
        if self.folder is None:
            return
        body = json.dumps(value, separators=(",", ":")).encode()
        with suppress(GuardlintError, OSError):  # a cache that cannot be written only costs time
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_file(self._path(key), self._checksum(key, body) + b"\n" + body, durable=False)
            entries = sorted(self.folder.glob("*.json"), key=os.path.getmtime)
            for old in entries[:-_MOST_ENTRIES]:
                old.unlink()

    def _path(self, key: tuple[str, ...]) -> Path:
        assert self.folder is not None
        return (
            self.folder / f"{digest(repr((self.version, key)).encode(errors='replace'), 16)}.json"
        )

    def _checksum(self, key: tuple[str, ...], body: bytes) -> bytes:
        return digest(ascii((self.version, key)).encode() + body, 16).encode()


NO_CACHE = Cache()


def open_cache(plugins: str = "") -> Cache:
    """`plugins` is the `version_of` their code."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    if not os.path.isabs(home):
        return Cache()
    return Cache(Path(home, "guardlint"), digest(ascii((_installation(), plugins)).encode()))


def version_of(code: Iterable[Path]) -> str:
    """Describe some files and packages by their content."""
    files = {file for path in code for file in ([path] if path.is_file() else path.rglob("*.py"))}
    contents = []
    for file in sorted(files):
        with suppress(OSError):  # an editor's lock is a dangling link
            contents.append(digest(file.read_bytes()))
    return " ".join(contents)


@cache
def checkout_stamp() -> str:
    """Describe a checkout's modules, of which any one can change alone. Empty for an installed copy."""
    package = Path(__file__).parents[1]
    # pyproject.toml is no sign of a checkout: some packages leave theirs in site-packages.
    rules = package.parent / "rules/guardlint_rules"
    if not rules.is_dir():
        return ""
    return _stamp(file for folder in (package, rules) for file in _modules(str(folder)))


@cache
def _installation() -> str:
    """Describe the installed code by its files' sizes and times, which an upgrade changes."""
    specs = [find_spec(name) for name in ("guardlint", "guardlint_rules", *_LIBRARIES)]
    origins = [spec.origin for spec in specs if spec and spec.origin]
    # Nix and reproducible images give every file the same time.
    return ascii([sys.version, __version__, origins, _stamp(origins), checkout_stamp()])


def _stamp(files: Iterable[str]) -> str:
    return digest(
        ascii([(each.st_size, each.st_mtime_ns) for each in map(os.stat, files)]).encode()
    )


def _modules(folder: str) -> Iterator[str]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.endswith(".py"):
            yield entry.path
        elif entry.is_dir() and entry.name not in ("__pycache__", "playbook", "compiled-lessons"):
            yield from _modules(entry.path)
