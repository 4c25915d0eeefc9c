"""Name a finding by its code, so that the name survives moving and reformatting."""

from __future__ import annotations

from hashlib import blake2b

from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

# What a formatter adds, drops or changes.
_LAYOUT = b" \t\r\n\f\\\"'`,;()"
_MOST_BYTES = 400


def identity(file: Source, start: int, end: int, node: Node | None) -> str:
    """Return a digest of the flagged code."""
    return digest(file.data[start:end].translate(None, _LAYOUT)[:_MOST_BYTES])


def fingerprint(lesson: str, path: str, code: str, occurrence: int) -> str:
    """Return a name that is unique in a report, and stays while the code stays in its file."""
    return digest(f"{lesson}\0{path}\0{code}\0{occurrence}".encode(errors="surrogateescape"), 16)


def digest(data: bytes, size: int = 8) -> str:
    return blake2b(data, digest_size=size).hexdigest()
