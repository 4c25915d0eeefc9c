"""Choose each imported lesson's id, and remember what was written, so that an edit is never lost."""

from __future__ import annotations

import hashlib
import json
import os
import re
import unicodedata
from typing import NamedTuple

from guardlint.importers.values import Draft, Unsayable
from guardlint.lessons.lesson import Lesson
from guardlint.model import GuardlintError
from guardlint.project.project import Project
from guardlint.project.saving import free_id, path_of
from guardlint.system.files import read_text
from guardlint.system.writes import write_file

FILE = "imported.json"
FORMAT_VERSION = 1
_LONGEST_ID = 80


class Entry(NamedTuple):
    tool: str
    origin: str
    source_id: str
    # Of the lesson's text as it was written.
    sha256: str


class Record:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.path = f"{project.settings.playbook}/{FILE}"
        self.entries = self._read()
        self._stored = dict(self.entries)
        self._own = {each.id: each for each in project.playbook}
        self._claimed: set[str] = set()
        self._taken = {name.lower() for name in project.ids}

    def place(self, draft: Draft) -> tuple[str, Lesson | None]:
        """Return the path for a draft, and the lesson that an earlier run left there."""
        free = {name: x for name, x in self.entries.items() if name.lower() not in self._claimed}
        fitting = (name for name, each in free.items() if self._is_for(each, draft))
        if name := min(fitting, key=lambda name: free[name].origin != draft.origin, default=""):
            self._claimed.add(name.lower())
            if earlier := self._own.get(name):
                is_link = (self.project.root / earlier.path).is_symlink()
                if is_link or _digest(earlier.text) != self.entries[name].sha256:
                    raise Unsayable(
                        f"{earlier.path} was edited, and stays as it is. To import it again, delete it"
                    )
                return earlier.path, earlier
            for other in self.project.playbook:
                if name in other.aliases:
                    raise Unsayable(f"it was merged into {other.path}, which stays as it is")
            self._claimed.remove(name.lower())
            del self.entries[name]
        name = free_id(self.project, _id_of(draft), self._claimed)
        self._claimed.add(name.lower())
        return path_of(self.project, name), None

    def claim_aliases(self, lesson: Lesson) -> None:
        """A copied lesson brings its aliases, and each must name one lesson."""
        earlier = self._own[lesson.id].aliases if lesson.id in self._own else ()
        for alias in lesson.aliases:
            if alias not in earlier and alias.lower() in self._taken | self._claimed:
                raise Unsayable(f"its alias `{alias}` already names another lesson")
        self._claimed.update(map(str.lower, lesson.aliases))

    def write(self, lessons: list[tuple[Draft, Lesson]]) -> None:
        """What was written before a failure is recorded too, so that the run can be repeated."""
        try:
            for draft, lesson in lessons:
                if lesson.id not in self._own or self._own[lesson.id].text != lesson.text:
                    write_file(
                        self.project.root / lesson.path, lesson.text.encode(errors="replace")
                    )
                entry = Entry(draft.tool, draft.origin, draft.source_id, _digest(lesson.text))
                self.entries[lesson.id] = entry
        finally:
            if self.entries != self._stored:
                rows = {name: each._asdict() for name, each in sorted(self.entries.items())}
                text = json.dumps({"version": FORMAT_VERSION, "lessons": rows}, indent=2)
                write_file(self.project.root / self.path, f"{text}\n".encode())

    def _is_for(self, entry: Entry, draft: Draft) -> bool:
        """A rule whose file has moved is still the same rule."""
        if (entry.tool, entry.source_id) != (draft.tool, draft.source_id):
            return False
        is_gone = ":" not in entry.origin and not os.path.lexists(self.project.root / entry.origin)
        return entry.origin == draft.origin or is_gone

    def _read(self) -> dict[str, Entry]:
        if not os.path.lexists(self.project.root / self.path):
            return {}
        if (self.project.root / self.path).is_symlink():
            raise GuardlintError("it is a link. Replace it by the file itself.", self.path)
        try:
            data = json.loads(read_text(self.project.files, self.path))
            if data["version"] != FORMAT_VERSION:
                cause = f"it has format version {data['version']}, and this guardlint reads version"
                raise GuardlintError(f"{cause} {FORMAT_VERSION}. Upgrade guardlint.", self.path)
            return {name: Entry(**each) for name, each in data["lessons"].items()}
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            cause = (
                "it is damaged, so edited lessons cannot be told from others. Restore it from git."
            )
            raise GuardlintError(cause, self.path, getattr(error, "lineno", 1)) from None


def _id_of(draft: Draft) -> str:
    """Keep a rule's own id where it can be a file's name. A ban has none, so it gets one."""
    name = draft.name.lower() or draft.source_id
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    kept = r"[a-z0-9]+" if draft.name else r"[A-Za-z0-9]\w*(?:[.+]\w+)*"
    return "-".join(re.findall(kept, plain))[:_LONGEST_ID].rstrip("-.+") or "imported"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
