"""Keep one typed value for each of a project's files between runs."""

from typing import Generic, TypeVar

from guardlint.project.project import Project
from guardlint.system.codec import codec_for

Value = TypeVar("Value")


class FileCache(Generic[Value]):
    """A file's value holds while its stamp, such as a digest of its content, stays the same."""

    def __init__(self, project: Project, kind: type[Value], *key: str) -> None:
        """`key` names the work, and all that its values depend on besides the stamps."""
        self._project = project
        self._codec = codec_for(kind)
        self._key = (*key, str(project.root), type(project.files).__name__)
        self._entries = project.cache.load(*self._key)
        self._changed = False

    def __contains__(self, name: str) -> bool:
        """Say whether a file has a value under any stamp, which can save working its stamp out."""
        return name in self._entries

    def get(self, name: str, stamp: str) -> Value | None:
        stored_stamp, row = self._entries.get(name, (None, None))
        return self._codec.decode(row) if stored_stamp == stamp else None

    def put(self, name: str, stamp: str, value: Value) -> None:
        self._entries[name] = stamp, self._codec.encode(value)
        self._changed = True

    def save(self) -> None:
        """Store what was put, and forget the files that are gone."""
        if self._changed and self._project.cache.folder:
            files = self._project.files
            kept = {name: entry for name, entry in self._entries.items() if files.is_file(name)}
            self._project.cache.store(kept, *self._key)
