"""Find runs of lines that stand in more than one place, whatever their spacing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from guardlint.syntax.conventions import Measures
from guardlint.tuples import NamedTuple

_SPACING = b" \t\f\"'`;,"
# Lines that repeat by nature: those that are only brackets, and the language's own.
_IDLE = rb"[^\w\x80-\xff]*$|\s*(?:%b|%b)"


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
    measures: Mapping[str, Measures],
) -> Iterator[Duplicate]:
    """Yield each of `contents` that has `length` lines in a row which it or any file repeats.

    `measures` says, for each file, which lines repeat by nature.
    """
    lines = {name: _lines(data, measures[name]) for name, data in contents.items()}
    wanted = {text for each in lines.values() for text in each[1]} if others else set()
    for name, data in others.items():
        if name not in lines and sum(map(wanted.__contains__, _squeezed(data))) >= length:
            lines[name] = _lines(data, measures[name])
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


def _lines(data: bytes, measures: Measures) -> tuple[list[int], tuple[bytes, ...]]:
    """Return the numbers and the texts of the lines that count."""
    is_idle = re.compile(_IDLE % (measures.idle, measures.imports)).match
    texts = _squeezed(data)
    long_import = re.compile(measures.long_import, re.MULTILINE)
    lines = long_import.sub(lambda found: b"\n" * found[0].count(b"\n"), data).splitlines()
    numbers = [n for n, line in enumerate(lines, 1) if not is_idle(line)]
    return numbers, tuple(texts[number - 1] for number in numbers)
