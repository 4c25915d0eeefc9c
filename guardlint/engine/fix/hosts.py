"""Carry the changes of embedded code over to its file, spelt as the host needs them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

from guardlint.engine.fix.guard import is_no_worse
from guardlint.engine.fix.placing import Change, changed, in_order, indentation, moved, with_changes
from guardlint.engine.fix.skeleton import Skeleton, skeletons
from guardlint.model import GuardlintError
from guardlint.patterns.pattern import Pattern, essence
from guardlint.syntax.embedding import embedded_in, extract, with_sections
from guardlint.syntax.fragment import PLACEHOLDER, STAND_IN
from guardlint.syntax.source import Source, SourceCache
from guardlint.syntax.tree import Node

_NEAR_LINES = 3
_CARRIED: SourceCache[tuple[Change, ...], list[Change] | None] = SourceCache()
# The ways in which hosts escape text. The right one is that from which the code is read back.
_ESCAPES: tuple[Callable[[str], str], ...] = (
    lambda text: text,
    lambda text: re.sub(r'(["\\])', r"\\\1", text),
    lambda text: re.sub(r"(['\\])", r"\\\1", text),
    lambda text: re.sub(r"([`\\]|\$(?=\{))", r"\\\1", text),
    lambda text: text.replace("'", "''"),
)


def in_file(place: Node, changes: Sequence[Change]) -> list[Change] | None:
    """Return the changes of the file after which it holds the changed code; None if none do."""
    source = place.source
    changes = [_narrowed(source, change) for change in changes]
    carried = [carried_over(source, change) for change in changes]
    if not all(_is_written(source, change) for change in changes):
        return None
    if source.is_section and any(_empties_attribute(source.file, each) for each in carried):
        return None
    # One word in the place of another is the same in every host.
    words = (text for c in changes for text in (source.data[c.start : c.end], c.data))
    if all(re.fullmatch(rb"[a-zA-Z][\w.-]*", word) for word in words):
        return carried
    try:
        for each in _with_other_quotes(source, changes):
            if escaped := _escaped(place, each, [carried_over(source, one) for one in each]):
                return escaped
    except (GuardlintError, RecursionError):
        pass
    return None


def in_section(section: Source, changes: Sequence[Change]) -> list[Change] | None:
    """Do the same for changes, such as those of imports, that may lie anywhere in a section."""
    own = tuple(_trimmed(section, change) for change in in_order(changes))
    known, file = _CARRIED.of(section), section.file
    if own and own not in known:
        carried = [carried_over(section, change) for change in own]
        after = with_changes(file, carried)
        known[own] = None
        with suppress(GuardlintError):
            found = (_lines(each.data) for each in with_sections(after) if each.host)
            is_read_back = _lines(changed(section.data, own)) in found
            if is_read_back and all(_is_written(section, change) for change in own):
                known[own] = carried
    return known[own] if own else []


def carried_over(source: Source, change: Change) -> Change:
    """Return a change at its place in the file, with the host's indentation on its new lines."""
    start, end = source.in_file(change.start, change.end)
    if start == end and change.start and source.data[change.start - 1] not in b" \t\r\n":
        start = end = source.in_file(change.start - 1, change.start)[1]
    if (language := source.file.language) and language.spelt:
        return Change(start, end, language.spelt(source.file, start, change.text))
    if "\n" not in change.text:
        return Change(start, end, change.text)
    more = indentation(source.file, start).removesuffix(indentation(source, change.start))
    return Change(start, end, change.text.replace("\n", f"\n{more}"))


def _with_other_quotes(source: Source, changes: Sequence[Change]) -> Iterator[Sequence[Change]]:
    """Yield the changes, and then the same code without a quote that may end a host's attribute."""
    yield changes
    if not source.is_section:
        return

    def meaning(own: Sequence[Change]) -> Pattern:
        return essence(with_changes(source, own).root)

    for old, new in ("\"'", "'\""):
        other = [change._replace(text=change.text.replace(old, new)) for change in changes]
        if other != changes and meaning(other) == meaning(changes):
            yield other


def _empties_attribute(file: Source, change: Change) -> bool:
    """A handler with no code in it is an error to a component's compiler."""
    before = file.data[max(change.start - 200, 0) : change.start].rstrip()
    closing = re.compile(rb"""[\s;]*(["'])""").match(file.data, change.end)
    return bool(closing and not change.text.strip() and before.endswith(b"=" + closing[1]))


def _is_written(source: Source, change: Change) -> bool:
    """What the host fills in, or takes from elsewhere, is not there to be changed or moved."""
    if PLACEHOLDER in change.data or STAND_IN in change.data:
        return False
    old = source.text(change.start, change.end)
    over = carried_over(source, change._replace(text=old))
    there = source.file.text(over.start, over.end)
    return re.sub(r"[\s\\]", "", there) in (re.sub(r"[\s\\]", "", x) for x in (old, over.text))


def _trimmed(section: Source, change: Change) -> Change:
    """Keep a change clear of the line ends that a host adds after its last line."""
    start, end, text = change[:3]
    while end > start and section.is_scaffolding(end - 1) and section.data[end - 1] == 10:
        end -= 1
    if start == end and start and section.is_scaffolding(start - 1) and text.endswith("\n"):
        last = len(section.data[:start].rstrip(b"\n"))
        if section.is_scaffolding(last) and last and not section.is_scaffolding(last - 1):
            return Change(last, last, "\n" + text.strip("\n"))
    return Change(start, end, text)


def _narrowed(source: Source, change: Change) -> Change:
    """Leave out of a change the words at either end that it does not change."""
    old = re.findall(rb"\w+|\W", source.data[change.start : change.end])
    new = re.findall(rb"\w+|\W", change.data)
    head = _shared(old, new)
    old, new = old[len(head) :], new[len(head) :]
    tail = _shared(old[::-1], new[::-1])
    text = b"".join(new[: len(new) - len(tail)]).decode(errors="surrogateescape")
    return Change(change.start + sum(map(len, head)), change.end - sum(map(len, tail)), text)


def _shared(one: list[bytes], other: list[bytes]) -> list[bytes]:
    return [
        word
        for word, _ in takewhile(lambda both: both[0] == both[1], zip(one, other, strict=False))
    ]


def _escaped(place: Node, changes: Sequence[Change], carried: list[Change]) -> list[Change] | None:
    source, file = place.source, place.source.file
    start, end = source.in_file(place.start, place.end)
    around = file.root.holding(carried[0].start, carried[-1].end)
    touched = [Change(start, end, ""), *carried]
    # One script may be most of its file. Only its text is compared, so any of its lines may go.
    if source.is_section:
        first, last = source.in_file(0, len(source.data))
        # Between the parts of a section lies the host's own syntax, which must stay.
        is_one_part = file.data[first:last].strip() == source.data.strip()
        cuts = _far_lines(file, first, last, touched) if is_one_part else []
    else:
        cuts = [] if around.children else _far_lines(file, around.start, around.end, touched)
    for skeleton in skeletons(around, touched, cuts):
        before, at = skeleton.after(()), moved(start, skeleton.cuts)
        wanted = next(_as_changed(skeleton, _guests(before, source, at), changes, carried), None)
        if wanted is None:
            continue
        # Where `$$` is an escape, a single `$` is the host's own, and is read back all the same.
        escapes = (
            _ESCAPES if "$" in place.text else (lambda text: text.replace("$", "$$"), *_ESCAPES)
        )
        for texts in dict.fromkeys(tuple(escape(c.text) for c in carried) for escape in escapes):
            escaped = [c._replace(text=text) for c, text in zip(carried, texts, strict=True)]
            after = skeleton.after(escaped)
            found = (_lines(guest.data) for guest in _guests(after, source, at))
            if _lines(wanted) in found and is_no_worse(after, before):
                return escaped
        return None
    return None


def _far_lines(file: Source, start: int, end: int, changes: Sequence[Change]) -> list[Change]:
    """Return cuts of the lines of a span that are neither near its ends nor near the changes."""
    first, last = min(c.start for c in changes), max(c.end for c in changes)
    gaps = ((file.line(low), file.line(high)) for low, high in ((start, first), (last, end)))
    return [
        Change(file.line_starts[low + _NEAR_LINES], file.line_starts[high - _NEAR_LINES], "")
        for low, high in gaps
        if high - low > 2 * _NEAR_LINES
    ]


def _guests(host: Source, like: Source, at: int) -> Iterator[Source]:
    """Yield the code at an offset of a file that is embedded in the same way as some other."""
    if like.host is None:
        yield host
        return
    for outer in _guests(host, like.host, at):
        for embedded in embedded_in(outer.language):
            if like.language and embedded.language.name == like.language.name:
                yield from extract(outer, embedded, [outer.from_file(at)])


def _as_changed(
    skeleton: Skeleton,
    guests: Iterator[Source],
    changes: Sequence[Change],
    carried: Sequence[Change],
) -> Iterator[bytes]:
    """Yield the changed text of the guest that the changes lie in."""
    for guest in guests:
        own = []
        for change, over in zip(changes, carried, strict=True):
            at = moved(over.start, skeleton.cuts)
            start = guest.from_file(at)
            size = change.end - change.start
            starts_there = start < len(guest.data) and guest.in_file(start, start)[0] == at
            # An insertion may follow the guest's last byte.
            follows = not size and start > 0 and guest.in_file(start - 1, start)[1] == at
            if starts_there or follows:
                own.append(Change(start, start + size, change.text))
        if len(own) == len(changes):
            yield changed(guest.data, own)


def _lines(data: bytes) -> list[bytes]:
    return [line for line in data.splitlines() if line.strip()]
