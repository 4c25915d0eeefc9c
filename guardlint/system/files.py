"""A project's files, on the disk or in a commit. Names are relative to the root, with `/`."""

from __future__ import annotations

import errno
import os
import re
import stat
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol

from guardlint.engine.scope import glob_matcher, in_globs
from guardlint.model import GuardlintError
from guardlint.system.git import (
    blob_ids,
    git_with_warnings,
    missing_content,
    read_objects,
    split_names,
    top_level,
)
from guardlint.tuples import NamedTuple

_NEVER_WALKED = frozenset({".git", ".hg", ".svn", "node_modules", "__pycache__"})
# The globs of each `.gitignore` above a file, with its folder.
_Ignores = tuple[tuple[str, tuple[str, ...]], ...]


class Files(Protocol):
    @property
    def names(self) -> Sequence[str]:
        """Every file that a whole run looks at, sorted. Symbolic links are left out."""

    @property
    def absent(self) -> Collection[str]:
        """The project's files that a sparse checkout leaves out. They are not deleted."""

    def under(self, folder: str, *, links: bool = False) -> Sequence[str]:
        """Every file below a folder, whether git ignores it or not. `links` enters linked folders."""

    def entries(self, folder: str) -> frozenset[str]:
        """The names of the files and folders in a folder; empty if there is no such folder."""

    def is_file(self, name: str) -> bool: ...

    def read(self, name: str, limit: int = -1) -> bytes:
        """Return a file's content, or its start. Raises OSError."""

    def preload(self, names: Iterable[str]) -> None:
        """Prepare for these to be read, in worker processes too."""


class _Listed(NamedTuple):
    names: list[str]
    absent: frozenset[str] = frozenset()


class WorkTree:
    """The disk. `unsaved` stands in for some files, as an editor's buffers do."""

    def __init__(self, root: Path, unsaved: Mapping[str, bytes] | None = None) -> None:
        self.root = root
        self.unsaved = dict(unsaved or {})
        self._prefix = os.path.join(root, "")
        # The folders, each with a final `/`, that could not be opened to list the files so far.
        self.shut: set[str] = set()
        # The files' sizes as they were listed.
        self.sizes: dict[str, int] = {}

    @cached_property
    def names(self) -> Sequence[str]:
        return sorted({*filter(self._is_own_file, self._listed.names), *self.unsaved})

    @cached_property
    def absent(self) -> Collection[str]:
        return self._listed.absent if self.may_be_partial else ()

    @cached_property
    def repositories(self) -> Sequence[str]:
        """The submodules and nested repositories, checked out or not, whose files `names` lacks."""
        others = set(self._listed.names).difference(self.names)
        return sorted(name.rstrip("/") for name in others if self._is_repository(name))

    @cached_property
    def may_be_partial(self) -> bool:
        """Whether git may track more than is on the disk. Asking git would slow every start."""
        top = top_level(self.root)
        if top is None:
            return False
        signs = (".gitmodules", ".git/info/sparse-checkout")
        return (top / ".git").is_file() or any((top / name).exists() for name in signs)

    def entries(self, folder: str) -> frozenset[str]:
        try:
            return frozenset(os.listdir(self._prefix + folder))
        except (OSError, ValueError):
            return frozenset()

    def under(self, folder: str, *, links: bool = False) -> Sequence[str]:
        found = [name for name in self.unsaved if name.startswith(f"{folder}/")]
        entered = set()
        walk = os.walk(self._prefix + folder, onerror=self._refuse_folder, followlinks=links)
        for parent, folders, files in walk:
            if (real := os.path.realpath(parent)) in entered:
                folders.clear()
                continue
            entered.add(real)
            folders[:] = sorted(name for name in folders if name not in _NEVER_WALKED)
            start = os.path.join(parent, "")[len(self._prefix) :]
            found += (start + name for name in files)
        return sorted(set(found))

    def is_file(self, name: str) -> bool:
        return name in self.unsaved or os.path.isfile(self._prefix + name)

    def read(self, name: str, limit: int = -1) -> bytes:
        if name in self.unsaved:
            return self.unsaved[name][: limit if limit >= 0 else None]
        # Opening a named pipe must not wait for a writer.
        descriptor = os.open(self._prefix + name, os.O_RDONLY | os.O_NONBLOCK)
        try:
            about = os.fstat(descriptor)
            if not stat.S_ISREG(about.st_mode):
                if stat.S_ISDIR(about.st_mode):
                    raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
                raise OSError(errno.EINVAL, "Not a regular file")
            # One call reads nearly every file, and a file object would make four more.
            wanted = limit if 0 <= limit <= about.st_size else about.st_size + 1
            data = os.read(descriptor, wanted)
            if len(data) in (about.st_size, limit):
                return data
            with open(descriptor, "rb", closefd=False) as file:
                return data + file.read(limit - len(data) if limit >= 0 else -1)
        finally:
            os.close(descriptor)

    def preload(self, names: Iterable[str]) -> None:
        """Workers read the disk themselves."""

    @cached_property
    def _listed(self) -> _Listed:
        listed = self._from_git() if top_level(self.root) else None
        return listed or _Listed(list(self._walk()))

    def _from_git(self) -> _Listed | None:
        """Return git's view; None where the project lies in a folder that git ignores."""
        top = top_level(self.root) or self.root
        listing, warnings = git_with_warnings(
            self.root, "ls-files", "-zt", "--cached", "--others", "--exclude-standard"
        )
        # git only warns, and names the folder from the top of the repository.
        for name in re.findall(rb"(?s)could not open directory '(.*?)/': ", warnings):
            if (folder := top / os.fsdecode(name)).is_relative_to(self.root):
                self.shut.add(f"{folder.relative_to(self.root)}/")
        if not listing and top != self.root:
            return None
        rows = split_names(listing)
        skipped = (row[2:] for row in rows if row[0] == "S")
        absent = frozenset(name for name in skipped if not os.path.lexists(self._prefix + name))
        return _Listed([row[2:] for row in rows], absent)

    def _walk(self) -> Iterator[str]:
        """Walk as git would, reading each `.gitignore`, and leave installed packages out."""
        waiting: list[tuple[str, _Ignores]] = [("", ())]
        while waiting:
            folder, ignores = waiting.pop()
            entries = self._entries(folder)
            if folder and "pyvenv.cfg" in entries:
                continue
            if ".gitignore" in entries:
                ignores = (*ignores, (folder, self._globs(f"{folder}.gitignore")))
            for name, is_folder in entries.items():
                path = f"{folder}{name}/" if is_folder else folder + name
                if name in _NEVER_WALKED or any(in_globs(g, path[len(at) :]) for at, g in ignores):
                    continue
                if is_folder:
                    waiting.append((path, ignores))
                else:
                    yield path

    def _entries(self, folder: str) -> dict[str, bool]:
        """Return each name in a folder, and whether it is a folder itself."""
        try:
            entries = os.scandir(self._prefix + folder)
            return {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError:
            self.shut.add(folder or "./")
            return {}

    def _globs(self, name: str) -> tuple[str, ...]:
        """Return the valid lines of a `.gitignore`. Without the others, more is checked."""
        try:
            lines = self.read(name).decode("utf-8-sig", "replace").splitlines()
        except OSError:  # a file that cannot be read excludes nothing, so more is checked
            return ()
        return tuple(filter(_is_glob, lines))

    def _is_own_file(self, name: str) -> bool:
        try:
            about = os.lstat(self._prefix + name)
        except (FileNotFoundError, NotADirectoryError):
            return False  # tracked, and deleted
        except OSError:
            return True  # reading it will name the cause
        self.sizes[name] = about.st_size
        return not (stat.S_ISLNK(about.st_mode) or stat.S_ISDIR(about.st_mode))

    def _is_repository(self, name: str) -> bool:
        path = self.root / name.rstrip("/")
        if path.is_symlink() or not path.is_dir():
            return False
        return ".git" in (entries := self.entries(name)) or not entries

    def _refuse_folder(self, error: OSError) -> None:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            name = str(error.filename).removeprefix(self._prefix)
            raise GuardlintError(
                f"it cannot be read: {error.strerror}. Mend its permissions.", name
            )


class Revision:
    """The files of a commit, read from git's objects."""

    def __init__(self, root: Path, commit: str, absent: Collection[str] = ()) -> None:
        self.root = root
        self.commit = commit
        # These are left out, as they are from the work tree that the commit is compared with.
        self.absent = absent
        self._contents: dict[str, bytes] = {}

    @cached_property
    def blobs(self) -> dict[str, str]:
        """Each file's object id."""
        blobs = blob_ids(self.root, self.commit)
        return {name: blob for name, blob in blobs.items() if name not in self.absent}

    @cached_property
    def names(self) -> Sequence[str]:
        return sorted(self.blobs)

    def under(self, folder: str, *, links: bool = False) -> Sequence[str]:
        return [name for name in self.names if name.startswith(f"{folder}/")]

    def entries(self, folder: str) -> frozenset[str]:
        return frozenset(self._folders.get(folder, ()))

    @cached_property
    def _folders(self) -> dict[str, set[str]]:
        folders: dict[str, set[str]] = {}
        for path in self.names:
            while path:
                path, _, name = path.rpartition("/")
                if path in folders:
                    folders[path].add(name)
                    break
                folders[path] = {name}
        return folders

    def is_file(self, name: str) -> bool:
        return name in self.blobs

    def read(self, name: str, limit: int = -1) -> bytes:
        if name not in self.blobs:
            raise FileNotFoundError(errno.ENOENT, "No such file in that commit", name)
        self.preload([name])
        return self._contents[name][: limit if limit >= 0 else None]

    def preload(self, names: Iterable[str]) -> None:
        wanted = [name for name in names if name not in self._contents and name in self.blobs]
        if not wanted:
            return
        contents = read_objects(self.root, [self.blobs[name] for name in wanted])
        for name, content in zip(wanted, contents, strict=True):
            if content is None:
                raise missing_content(name)
            self._contents[name] = content


def read_text(files: Files, name: str) -> str:
    """Return a file that guardlint itself is configured with, or raise an error that names it."""
    try:
        return files.read(name).decode().removeprefix("\ufeff")
    except OSError as error:
        remedy = "Make it a file that can be read, or remove it."
        raise GuardlintError(f"it cannot be read: {error.strerror}. {remedy}", name) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise GuardlintError("the file is not UTF-8. Save it as UTF-8.", name, line) from None


def _is_glob(line: str) -> bool:
    try:
        if "[" in line or "\\" in line:
            glob_matcher((line,))
    except (ValueError, re.error):
        return False
    return bool(line.strip(" !"))
