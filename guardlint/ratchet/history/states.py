"""The files of neighbouring commits, each worked out from the last and not asked of git."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

from guardlint.system.files import Revision
from guardlint.system.git import EditedBlob, missing_content, read_objects

# Past this many added and deleted files, listing the folders anew is quicker than mending them.
_MOST_MENDED = 200


class Contents:
    """The blobs that have been read, which all states share."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.by_id: dict[str, bytes] = {}

    def load(self, files: Iterable[tuple[Revision, str]]) -> None:
        """Read these files of these commits, with one call of git."""
        every = ((state.blobs.get(name), name) for state, name in files)
        wanted = {blob: name for blob, name in every if blob and blob not in self.by_id}
        contents = read_objects(self.root, list(wanted)) if wanted else ()
        for (blob, name), content in zip(wanted.items(), contents, strict=True):
            if content is None:
                raise missing_content(name)
            self.by_id[blob] = content


class State(Revision):
    """A commit's files. With no commit, it is the nothing that came before the first."""

    def __init__(self, commit: str, contents: Contents) -> None:
        super().__init__(contents.root, commit)
        self._shared = contents
        if not commit:
            self.blobs = {}

    def read(self, name: str, limit: int = -1) -> bytes:
        if name not in self.blobs:
            return super().read(name)
        self.preload([name])
        return self._shared.by_id[self.blobs[name]][: limit if limit >= 0 else None]

    def preload(self, names: Iterable[str]) -> None:
        self._shared.load((self, name) for name in names)

    def parent(self, commit: str, differences: Sequence[EditedBlob]) -> State:
        """Return the state that these differences turned into this one."""
        state = State(commit, self._shared)
        if not commit:
            return state
        before = {each.old: each.old_blob for each in differences if each.old}
        added = {each.new for each in differences if each.new} - before.keys()
        deleted = [name for name in before if name not in self.blobs]
        state.blobs = self.blobs | before
        for name in added:
            del state.blobs[name]
        if len(added) + len(deleted) <= _MOST_MENDED:
            state._folders = _mended(self._folders, added, deleted)
        return state


def _mended(
    folders: dict[str, set[str]], without: Iterable[str], more: Iterable[str]
) -> dict[str, set[str]]:
    """Return each folder's entries after some files go and come. The given sets are left alone."""
    folders = dict(folders)
    for path in without:
        while path and not folders.get(path):
            path, _, name = path.rpartition("/")
            folders[path] = folders[path] - {name}
    for path in more:
        while path:
            path, _, name = path.rpartition("/")
            folders[path] = {name, *folders.get(path, ())}
    return folders
