"""Find runs of lines that stand in more than one place, whatever their spacing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

_SPACING = b" \t\f\"'`;,"
# Lines that repeat by nature: comments, imports, and those that are only brackets.
_IDLE = rb"[^\w\x80-\xff]*$|\s*(?:#|//|/\*|\*[\s/]|%b)"
# An import that lists its names on several lines.
_LONG_IMPORT = rb"(?m)^(?:from +\S+ +)?import +(?:\w+,? +)?[({][^(){}]*[)}].*"


class Duplicate(NamedTuple):
    path: str
    # How many of the file's lines are in a repeated run, where the first starts, and its twin.
    lines: int
    line: int
    twin: str


def duplicates(
    contents: Mapping[str, bytes],
    others: Mapping[str, bytes],
    length: int,
    imports: Mapping[str, bytes],
) -> Iterator[Duplicate]:
    """Yield each of `contents` that has `length` lines in a row which it or any file repeats.

    `imports` gives, for each file, the regular expression for the start of a line that imports.
    """
    lines = {name: _lines(data, imports[name]) for name, data in contents.items()}
    wanted = {text for each in lines.values() for text in each[1]} if others else set()
    for name, data in others.items():
        if name not in lines and sum(map(wanted.__contains__, _squeezed(data))) >= length:
            lines[name] = _lines(data, imports[name])
    first: dict[int, tuple[str, int]] = {}
    twins: dict[str, dict[int, tuple[str, int]]] = {}
    for name in sorted(lines):
        texts = lines[name][1]
        for at in range(len(texts) - length + 1):
            other, start = first.setdefault(hash(texts[at : at + length]), (name, at))
            overlaps = other == name and at - start < length
            if not overlaps and lines[other][1][start : start + length] == texts[at : at + length]:
                twins.setdefault(name, {})[at] = other, start
                twins.setdefault(other, {}).setdefault(start, (name, at))
    for name in sorted(twins.keys() & contents.keys()):
        starts = sorted(twins[name])
        count = length + sum(min(b - a, length) for a, b in pairwise(starts))
        other, start = twins[name][starts[0]]
        yield Duplicate(name, count, lines[name][0][starts[0]], f"{other}:{lines[other][0][start]}")


def _squeezed(data: bytes) -> list[bytes]:
    return data.translate(None, _SPACING).splitlines()


def _lines(data: bytes, imports: bytes) -> tuple[list[int], tuple[bytes, ...]]:
    """Return the numbers and the texts of the lines that count."""
    is_idle = re.compile(_IDLE % imports).match
    texts = _squeezed(data)
    lines = re.sub(
        _LONG_IMPORT, lambda found: b"#" + b"\n#" * found[0].count(b"\n"), data
    ).splitlines()
    numbers = [n for n, line in enumerate(lines, 1) if not is_idle(line)]
    return numbers, tuple(texts[number - 1] for number in numbers)
