"""Read the `#else` and `#elif` branches that the grammar passes over, as each stands in its place."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from guardlint.languages.csharp.grammar import GRAMMAR
from guardlint.syntax.fragment import Fragment
from guardlint.syntax.language import Embedded, Language, Span
from guardlint.syntax.source import Source

_DIRECTIVE = rb"(?m)^[ \t]*#(if|elif|else|endif)\b.*"


class _Branch(NamedTuple):
    # Its place in its `#if`, after those of the branches around it.
    path: tuple[int, ...]
    # From its directive to the next.
    span: Span


def passed_over(language: Language) -> Embedded:
    """Declare that a file holds itself again, as it is with other branches taken."""

    def find(host: Source, hits: Iterable[int]) -> Iterator[Source]:
        seen = GRAMMAR.respell(host.data)
        branches, offsets = _branches(host), sorted(hits)
        paths = {
            path
            for path, (start, end) in branches
            if any(path) and seen[start:end].lstrip().startswith(b"#")
            if bisect_left(offsets, start) < bisect_left(offsets, end)
        }
        return (_taking(host, branches, path).source(language) for path in sorted(paths))

    return Embedded(language, find, is_section=False, signs=(b"#el",))


def _branches(host: Source) -> list[_Branch]:
    found, path, starts = [], list[int](), list[int]()
    for directive in re.finditer(_DIRECTIVE, host.uncommented):
        if directive[1] == b"if":
            path.append(0)
            starts.append(directive.start())
        elif path:
            found.append(_Branch(tuple(path), (starts[-1], directive.start())))
            path[-1] += 1
            starts[-1] = directive.start()
            if directive[1] == b"endif":
                del path[-1], starts[-1]
    return sorted(found, key=lambda branch: branch.span)


def _taking(host: Source, branches: Sequence[_Branch], path: tuple[int, ...]) -> Fragment:
    """Return the file with the branches on a path, and the first of each `#if` that has none there."""
    left_out = [span for spans in _groups(branches) for span in _not_taken(spans, path)]
    whole = Fragment(host)
    whole.copy(0, len(host.data))
    # The file's own comments speak for this code, and a suppression must not count twice.
    whole.data[:] = re.sub(_DIRECTIVE, lambda found: b" " * len(found[0]), host.uncommented)
    for start, end in left_out:
        whole.data[start:end] = re.sub(rb"[^\r\n]", b" ", whole.data[start:end])
    return whole


def _groups(branches: Sequence[_Branch]) -> Iterator[list[_Branch]]:
    """Yield the branches of each `#if`."""
    starting = {branch.span[0]: branch for branch in branches}
    for first in (branch for branch in branches if branch.path[-1] == 0):
        group = [first]
        while following := starting.get(group[-1].span[1]):
            group.append(following)
        yield group


def _not_taken(group: Sequence[_Branch], path: tuple[int, ...]) -> list[Span]:
    taken = next((each for each in group if each.path == path[: len(each.path)]), group[0])
    return [each.span for each in group if each is not taken]
