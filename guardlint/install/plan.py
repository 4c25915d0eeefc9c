"""Edits to a user's own configuration: all are planned before any is written."""

from __future__ import annotations

import json
import os
import re
from codecs import BOM_UTF8
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from guardlint.model import GuardlintError
from guardlint.system.commented_json import with_value, without_comments
from guardlint.system.files import WorkTree, read_text
from guardlint.system.writes import write_file


@dataclass
class Plan:
    root: Path
    texts: dict[Path, str] = field(default_factory=dict)
    executable: set[Path] = field(default_factory=set)
    # Files to rename first, each to its new path.
    moves: dict[Path, Path] = field(default_factory=dict)
    # What the person still has to do.
    notes: list[str] = field(default_factory=list)

    def name(self, path: Path) -> str:
        return os.path.relpath(path, self.root)

    def read(self, path: Path) -> str:
        """Return a file's text as planned so far; empty if there is no such file."""
        if path in self.texts:
            return self.texts[path]
        return read_text(WorkTree(self.root), self.name(path)) if path.exists() else ""

    def write(self, path: Path, text: str) -> None:
        """Plan a file's text. New lines get the line ends that the file has."""
        old = self.read(path)
        if old.count("\r\n") * 2 > old.count("\n"):
            text = re.sub(r"\r?\n", "\r\n", text)
        if text != old:
            self.texts[path] = text

    def read_json(self, path: Path, *, comments: bool = False) -> dict[str, Any]:
        def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
            for key, count in Counter(key for key, _ in pairs).items():
                if count > 1:
                    cause = f"it has `{key}` twice in one object, and one would be lost. Join them."
                    raise GuardlintError(cause, self.name(path))
            return dict(pairs)

        text = without_comments(self.read(path)) if comments else self.read(path)
        try:
            data = json.loads(text.rstrip() or "{}", object_pairs_hook=once_each)
        except json.JSONDecodeError as error:
            cause = f"it is not plain JSON ({error.msg}), so nothing was changed."
            remedy = "Correct it." if comments else "Correct it; comments are not JSON."
            raise GuardlintError(f"{cause} {remedy}", self.name(path), error.lineno) from None
        if not isinstance(data, dict):
            raise GuardlintError("it must hold a JSON object. Correct it.", self.name(path), 1)
        return data

    def write_json(self, path: Path, data: dict[str, Any]) -> None:
        if data == self.read_json(path, comments=True):
            return
        old = self.read(path)
        found = re.search(r'(?m)^[ \t]+(?=")', old)
        indent, plain = found[0] if found else "  ", without_comments(old)
        if plain == old:
            self.write(path, f"{json.dumps(data, indent=indent, ensure_ascii=False)}\n")
        else:
            self.write(path, with_value(old if plain.strip() else after(old, "{}\n"), data, indent))

    def apply(self) -> list[str]:
        """Write the files, and name them."""
        for old, new in self.moves.items():
            old.rename(new)
        for path, text in self.texts.items():
            bom = BOM_UTF8 if path.is_file() and path.read_bytes().startswith(BOM_UTF8) else b""
            write_file(path, bom + text.encode(errors="backslashreplace"))
        for path in self.executable:
            path.chmod(path.stat().st_mode | 0o111)
        return list(map(self.name, self.texts))


def after(text: str, addition: str) -> str:
    """Add a paragraph to the end of a text."""
    if not text.strip():
        return addition
    return f"{text}{missing_newline(text)}\n{addition}"


def missing_newline(text: str) -> str:
    """Return what a text needs for more to start on a line of its own."""
    return "\n" if text and not text.endswith("\n") else ""
