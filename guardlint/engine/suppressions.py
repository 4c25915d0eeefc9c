"""Read `guardlint: ignore[ID] reason` comments, and decide what each one silences."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from guardlint.engine.claims import Answer
from guardlint.engine.findings import Hit
from guardlint.engine.rule import Guard
from guardlint.model import suggestion
from guardlint.syntax.source import Source, per_source
from guardlint.tuples import NamedTuple

BAD = "bad-suppression"
UNUSED = "unused-suppression"
# What an editor writes in place of the reason.
REASON_TO_WRITE = "TODO: say why this is right here"
# A bare `TODO` is no reason, nor is a placeholder: the editor's, or one copied from an instruction.
_NO_REASON = rf"(?i)\W*+(?:todo|fixme|(?:the )?reason|{REASON_TO_WRITE})?\W*"

# The directive opens the comment, or follows another tool's: a mention in a sentence is none.
_DIRECTIVE = (
    r"(?im)(?:\A[\s/*#<!-]*|^[\s*]*"
    r"|\A\W*(?:noqa|nosec|nolint|pragma|eslint-|@ts-|(?:type|pylint|pyright|fmt):).*\s(?:#|//)\s*)"
    r"(guardlint[ \t]*:[ \t]*ignore\b[ \t]*(?:\[([^\]\n]*)\])?([^\r\n]*))"
)
# No comment can stand above or on these lines, so one on the next line speaks of them.
_STAY_FIRST = (b"#!", b"<?xml", b"<?php", b"# syntax=")
# In a file of no known language, a comment is told by the usual marks alone.
_ANY_COMMENT = (
    rb"(?im)(?:^|[ \t])(?:[#;%!']+|--+|//+|[/(]\*+|\{[-#]|<!--|<%#|\{\{!-*|\.\.|::|rem|dnl|^[ \t]*[\"*])"
    rb"[ \t]*(guardlint[ \t]*:[^\r\n]*)"
)


class Suppression(NamedTuple):
    start: int
    end: int
    ids: tuple[str, ...]
    reason: str
    line: int
    # The line of code below the comment, and whether any code shares the comment's own line.
    next_line: int
    trailing: bool

    def fault(self, known: Collection[str]) -> str:
        """Say why this silences nothing; empty if it is well formed."""
        if not self.ids:
            return "it names no lesson."
        for name in self.ids:
            if name not in known:
                return f"there is no lesson `{name}`. {suggestion(name, known)}".strip()
        return "it gives no reason." if re.fullmatch(_NO_REASON, self.reason) else ""


class _Lines(NamedTuple):
    """The lines on which a finding can be suppressed."""

    names: Collection[str]
    # Where the finding and the statement around it start, and where they end.
    first_lines: Collection[int]
    last_lines: Collection[int]


def suppressions(file: Source, fragments: Iterable[Source] = ()) -> list[Suppression]:
    """Return the directives in a file's comments, and in those of the code embedded in it."""
    if b"guardlint" not in file.lowered:
        return []
    spans = {source.in_file(*span) for source in (file, *fragments) for span in source.comments}
    if file.language is None:
        spans = {each.span(1) for each in re.finditer(_ANY_COMMENT, file.data)}
    found = {each.start: each for span in spans for each in _directives(_lined(file), *span)}
    # Several directives in a row all speak of the code below the last.
    below: dict[int, int] = {}
    result = []
    for start in sorted(found, reverse=True):
        each = found[start]
        each = each._replace(next_line=below.get(each.next_line, each.next_line))
        if not each.trailing:
            below[each.line] = each.next_line
        result.append(each)
    return result[::-1]


def listed_ids(directive: str) -> tuple[str, ...]:
    """Return the ids that a directive names, given its text from `guardlint` on."""
    found = re.match(_DIRECTIVE, directive)
    names = (name.strip() for name in ((found and found[2]) or "").split(","))
    return tuple(dict.fromkeys(filter(None, names)))


class Silencer(NamedTuple):
    file: Source
    # The engine's own lessons that are on, and the guards whose every finding is known.
    own: Mapping[str, Guard]
    ran: Sequence[Guard]
    known: Collection[str]
    selected: Collection[str]

    def apply(self, directives: Sequence[Suppression], hits: list[Hit]) -> list[Hit]:
        """Answer what the directives silence, and add what is wrong with them."""
        places = _by_line(_lined(self.file), hits) if directives else {}
        ran = {name for guard in self.ran for name in (guard.lesson, *guard.aliases)}
        hits = list(hits)
        faults: list[tuple[str, Suppression, str, list[Hit]]] = []
        for each in directives:
            if fault := each.fault(self.known):
                if not self.selected or {BAD, *each.ids} & set(self.selected):
                    faults.append((BAD, each, fault, []))
                continue
            used = {name: _silenced(each, name, places) for name in each.ids}
            for index in (index for indexes in used.values() for index in indexes):
                answer = Answer(each.reason, self.file.line(each.start))
                hits[index] = hits[index]._replace(answer=answer)
            looked_for = {name: [hits[i] for i in used[name]] for name in each.ids if name in ran}
            faults += ((UNUSED, each, *idle) for idle in _idle(looked_for))
        return hits + [
            Hit(self.own[lesson], each.start, each.end, detail=detail, unless=_spans(covered))
            for lesson, each, detail, covered in faults
            if lesson in self.own
        ]


@per_source
def _lined(file: Source) -> Source:
    """Return the file with the lines that its author sees. A notebook's are those of its cells."""
    if file.language is None or file.language.line_starts is None:
        return file
    other = file.again(piecewise=False)
    other.line_starts = file.language.line_starts(file)
    return other


def _idle(covered: Mapping[str, list[Hit]]) -> Iterator[tuple[str, list[Hit]]]:
    """Yield the ids that silence nothing, and each that covers only candidates, with those."""
    if idle := [f"`{name}`" for name, hits in covered.items() if not hits]:
        yield ", ".join(idle), []
    for name, hits in covered.items():
        if hits and all(hit.asks for hit in hits):
            yield f"`{name}`", hits


def _spans(hits: Iterable[Hit]) -> tuple[tuple[str, tuple[int, int]], ...]:
    return tuple((hit.guard.lesson, (hit.start, hit.end)) for hit in hits)


def _by_line(file: Source, hits: Sequence[Hit]) -> dict[int, dict[int, _Lines]]:
    """Return for each line the places, by their hit's index, that start or end on it."""
    places: dict[int, dict[int, _Lines]] = {}
    for index, hit in enumerate(hits):
        place = _place(file, hit)
        for line in (*place.first_lines, *place.last_lines):
            places.setdefault(line, {})[index] = place
    return places


def _place(file: Source, hit: Hit) -> _Lines:
    spans = [(hit.start, hit.end)]
    if hit.node:
        statement = hit.node.statement()
        spans += [n.source.in_file(n.start, n.end) for n in (hit.node, statement) if n.parent]
        # A comment on the statement that holds a string speaks of the code in that string, and
        # one on a tag of the code in its attributes.
        source = hit.node.source
        while source.host:
            source = source.host
            holder = source.root.at(source.from_file(hit.start)).statement()
            if holder.parent:
                spans.append(source.in_file(holder.start, holder.end))
    first_lines = {file.line(start) for start, _ in spans}
    if hit.start == 0 and file.data.startswith(_STAY_FIRST):
        first_lines.add(2)
    return _Lines(
        (hit.guard.lesson, *hit.guard.aliases),
        first_lines,
        {file.line(max(start, end - 1)) for start, end in spans},
    )


def _silenced(
    suppression: Suppression, name: str, places: Mapping[int, Mapping[int, _Lines]]
) -> list[int]:
    """Return the indexes of the findings, given by line, that one id of a directive silences."""
    line, below = suppression.line, suppression.next_line
    near = (each for at in {line - 1, line, below} for each in places.get(at, {}).items())
    named = [(index, place) for index, place in near if name in place.names]
    on_line = [i for i, p in named if line in p.first_lines or line in p.last_lines]
    under = [i for i, p in named if below in p.first_lines]
    # A comment after code speaks of the next line only when its own has nothing to silence.
    nearest = on_line or under if suppression.trailing else on_line + under
    return nearest or [i for i, p in named if line - 1 in p.first_lines and _within(p, line)]


def _within(place: _Lines, line: int) -> bool:
    """A comment that opens an empty handler's body speaks of the handler."""
    return line < max(place.last_lines)


def _directives(file: Source, start: int, end: int) -> Iterator[Suppression]:
    comment = file.data[start:end]
    for found in re.finditer(_DIRECTIVE.encode(), comment):
        ids = listed_ids(found[1].decode(errors="replace"))
        reason = re.sub(r"(\*/\s*}?|-->)\s*$", "", found[3].decode(errors="replace")).strip()
        at = start + found.start(1)
        before = file.data[file.line_starts[file.line(start) - 1] : start]
        if file.language is None:
            before = re.sub(rb"(?i)\W|rem|dnl", b"", before)
        yield Suppression(
            at,
            start + found.end(1),
            ids,
            reason,
            file.line(at),
            next_line=file.line(end - 1) + 1,
            trailing=bool(before.strip(b" \t{")),
        )
