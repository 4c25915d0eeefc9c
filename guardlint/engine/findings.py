"""Turn spans in a file into findings."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from guardlint.engine.claims import Answer, Ask, Candidate
from guardlint.engine.identity import describe, fingerprint
from guardlint.engine.rule import Guard
from guardlint.model import Finding, Fix, Place, Silenced
from guardlint.patterns.captures import Captures
from guardlint.patterns.compile import CAPTURE
from guardlint.syntax.language import Span
from guardlint.syntax.mask import as_parsed
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node
from guardlint.tuples import NamedTuple

_SNIPPET_BYTES = 200
_CAPTURE_CHARACTERS = 80


class Hit(NamedTuple):
    """A finding before it is placed: a span of the file, and the node that matched."""

    guard: Guard
    start: int
    end: int
    node: Node | None = None
    captures: Captures = {}
    fix: Fix | None = None
    # Added to the lesson's title.
    detail: str = ""
    answer: Answer | None = None
    # With either of these it is only a candidate, which has the same fields.
    asks: tuple[Ask, ...] = ()
    unless: tuple[tuple[str, Span], ...] = ()

    @property
    def is_pending(self) -> bool:
        return bool(self.asks or self.unless)


def findings(file: Source, hits: Iterable[Hit]) -> list[Finding]:
    """Return the findings that no comment answers."""
    return [finding for _, finding in _placed(file, [hit for hit in hits if not hit.answer])]


def silenced(file: Source, hits: Iterable[Hit]) -> list[Silenced]:
    placed = _placed(file, [hit for hit in hits if hit.answer])
    return [Silenced(finding, *hit.answer) for hit, finding in placed if hit.answer]


def candidates(file: Source, hits: Iterable[Hit]) -> list[Candidate]:
    return [
        Candidate(finding, (hit.start, hit.end), hit.asks, hit.answer, hit.unless)
        for hit, finding in _placed(file, list(hits))
    ]


def place_of(file: Source, start: int, end: int) -> Place:
    line, column = file.position(start)
    snippet = _snippet(file, file.line_span(line), start)
    return Place(file.path, line, column, *file.position(end), *snippet)


def _placed(file: Source, hits: list[Hit]) -> Iterator[tuple[Hit, Finding]]:
    if not hits:
        return
    seen: dict[tuple[str, str], int] = {}
    lines = _Lines(file)
    for hit in sorted(hits, key=lambda hit: (hit.start, hit.end, hit.guard.lesson)):
        guard = hit.guard
        code, excerpt, owner = describe(file, hit.start, hit.end, hit.node)
        occurrence = seen[guard.lesson, code] = seen.get((guard.lesson, code), 0) + 1
        title = filled(guard.title, hit.captures)
        snippet, snippet_column = _snippet(file, lines.span_at(hit.start), hit.start)
        finding = Finding(
            guard.lesson,
            guard.severity,
            file.path,
            *lines.position(hit.start),
            *lines.position(hit.end),
            f"{title}: {hit.detail}" if hit.detail else title,
            filled(guard.instruction, hit.captures),
            fingerprint(guard.lesson, file.path, code, occurrence),
            fix=hit.fix,
            aliases=guard.aliases,
            snippet=snippet,
            snippet_column=snippet_column,
            identity=code,
            excerpt=excerpt,
            owner=owner,
            new_code=None if guard.new_code == guard.severity else guard.new_code,
        )
        yield hit, finding


class _Lines:
    """As a source's own positions, but counted from the last: a few findings need no list of lines."""

    def __init__(self, file: Source) -> None:
        self._file, self._data = file, as_parsed(file.data)
        self._line, self._offset = 1, 0

    def position(self, offset: int) -> tuple[int, int]:
        data, last = self._data, self._offset
        self._line += data.count(b"\n", last, offset) - data.count(b"\n", offset, last)
        self._offset = offset
        return self._line, self._file.column(data.rfind(b"\n", 0, offset) + 1, offset)

    def span_at(self, offset: int) -> Span:
        data = self._data
        start, end = data.rfind(b"\n", 0, offset) + 1, data.find(b"\n", offset)
        return start, len(data) if end < 0 else end - data.endswith(b"\r", start, end)


def filled(text: str, captures: Captures) -> str:
    """Put the captured code into a title or an instruction."""

    def code(name: re.Match[str]) -> str:
        if name[0] not in captures:
            return name[0]
        flat = " ".join(captures[name[0]].text.split())
        return flat if len(flat) <= _CAPTURE_CHARACTERS else flat[: _CAPTURE_CHARACTERS - 1] + "…"

    return re.sub(CAPTURE, code, text) if captures and "$" in text else text


def _snippet(file: Source, line: Span, offset: int) -> tuple[str, int]:
    start, end = line
    if end - start <= _SNIPPET_BYTES:
        return file.text(start, end), 1
    start = max(start, offset - _SNIPPET_BYTES // 4)
    end = min(end, start + _SNIPPET_BYTES)
    while start < offset and file.data[start] & 0xC0 == 0x80:
        start += 1
    while offset < end < len(file.data) and file.data[end] & 0xC0 == 0x80:
        end -= 1
    return file.text(start, end), file.position(start)[1]
