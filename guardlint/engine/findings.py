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
    return [finding for _, finding in _placed(file, (hit for hit in hits if not hit.answer))]


def silenced(file: Source, hits: Iterable[Hit]) -> list[Silenced]:
    placed = _placed(file, (hit for hit in hits if hit.answer))
    return [Silenced(finding, *hit.answer) for hit, finding in placed if hit.answer]


def candidates(file: Source, hits: Iterable[Hit]) -> list[Candidate]:
    return [
        Candidate(finding, (hit.start, hit.end), hit.asks, hit.answer, hit.unless)
        for hit, finding in _placed(file, hits)
    ]


def place_of(file: Source, start: int, end: int) -> Place:
    line, column = file.position(start)
    return Place(file.path, line, column, *file.position(end), *_snippet(file, line, start))


def _placed(file: Source, hits: Iterable[Hit]) -> Iterator[tuple[Hit, Finding]]:
    seen: dict[tuple[str, str], int] = {}
    for hit in sorted(hits, key=lambda hit: (hit.start, hit.end, hit.guard.lesson)):
        guard = hit.guard
        code, excerpt, owner = describe(file, hit.start, hit.end, hit.node)
        occurrence = seen[guard.lesson, code] = seen.get((guard.lesson, code), 0) + 1
        line, column = file.position(hit.start)
        title = filled(guard.title, hit.captures)
        snippet, snippet_column = _snippet(file, line, hit.start)
        finding = Finding(
            guard.lesson,
            guard.severity,
            file.path,
            line,
            column,
            *file.position(hit.end),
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


def filled(text: str, captures: Captures) -> str:
    """Put the captured code into a title or an instruction."""

    def code(name: re.Match[str]) -> str:
        if name[0] not in captures:
            return name[0]
        flat = " ".join(captures[name[0]].text.split())
        return flat if len(flat) <= _CAPTURE_CHARACTERS else flat[: _CAPTURE_CHARACTERS - 1] + "…"

    return re.sub(CAPTURE, code, text) if captures and "$" in text else text


def _snippet(file: Source, line: int, offset: int) -> tuple[str, int]:
    start, end = file.line_span(line)
    if end - start <= _SNIPPET_BYTES:
        return file.text(start, end), 1
    start = max(start, offset - _SNIPPET_BYTES // 4)
    end = min(end, start + _SNIPPET_BYTES)
    while start < offset and file.data[start] & 0xC0 == 0x80:
        start += 1
    while offset < end < len(file.data) and file.data[end] & 0xC0 == 0x80:
        end -= 1
    return file.text(start, end), file.position(start)[1]
