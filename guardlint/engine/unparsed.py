"""Find where a query's words lie in code that did not parse, so that a match may be hidden."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from guardlint.engine.findings import Hit
from guardlint.engine.literals import Needs
from guardlint.engine.rule import REGEX_KINDS, Guard, Query
from guardlint.model import SEVERITIES, gravest
from guardlint.patterns.anchors import ANY_DEPTH
from guardlint.patterns.compile import is_sound
from guardlint.patterns.pattern import RUN
from guardlint.patterns.search import hits, is_led, lacks_symbol, rarest
from guardlint.syntax import tree as t
from guardlint.syntax.language import Span
from guardlint.syntax.pieces import Pieces
from guardlint.syntax.source import Source, find_all, per_source
from guardlint.syntax.tree import Node

# A statement that parsed whole can be trusted, even inside a stretch that did not.
_WHOLE = frozenset({t.STATEMENT, t.RETURN, t.IMPORT, t.FUNCTION, t.CLASS, "declaration"})
# Around an error the parser may put a word under nodes that the code does not have.
_SLACK = 2
_sound = per_source(is_sound)


def unparsed(query: Query, needs: Needs, source: Source) -> Iterator[Span]:
    """Yield the spans of the query's words, and their aliases, that the parser could not place."""
    if query.kind in REGEX_KINDS or (query.kind == "check" and not source.looked_at):
        return
    # A piece with an error ends the piecewise check, so it is enough that each has been parsed.
    if source.is_in_pieces and query.pattern and is_led(query.pattern, source):
        return
    if query.pattern and lacks_symbol(query.pattern, source):
        return
    if isinstance(root := source.root, Pieces):
        if not ("whole" in vars(source) and is_sound(source.whole)):
            for start, _ in _suspects(query, needs, source)[0]:
                root.raw_at(start)
        return
    if _sound(source):
        return
    spans, depth = _suspects(query, needs, source)
    places: set[object] = set()
    for start, end in spans:
        leaf = source.root.at(start)
        # A stretch with nothing parsed in it is reported once.
        place = leaf if leaf.kind == t.ERROR and leaf.raw is None else source.line(start)
        if place not in places and not source.in_comment(start) and _damaged(leaf, depth + _SLACK):
            places.add(place)
            yield start, min(end, source.line_span(source.line(start))[1])


def unparsed_hits(guard: Guard, blind: list[Hit], found: list[Hit], file: Source) -> list[Hit]:
    """Give one finding for each line where some lesson could not look and found nothing."""
    flagged = {(hit.guard.lesson, file.line(at)) for hit in found for at in (hit.start, hit.end)}
    lines: dict[int, list[Hit]] = {}
    for hit in blind:
        if (hit.guard.lesson, file.line(hit.start)) not in flagged:
            lines.setdefault(file.line(hit.start), []).append(hit)
    return [
        min(hits, key=lambda hit: (hit.start, hit.end))._replace(
            guard=_as_grave_as(guard, [hit.guard for hit in hits]),
            detail=", ".join(sorted({f"`{hit.guard.lesson}`" for hit in hits})),
        )
        for hits in lines.values()
    ]


def _as_grave_as(own: Guard, blinded: list[Guard]) -> Guard:
    """Take the severity that a hidden finding would have, unless the settings give a lower one."""
    severity = gravest(guard.severity for guard in blinded)
    new_code = gravest(guard.in_new_code for guard in blinded)
    return own._replace(
        severity=max(severity, own.severity, key=SEVERITIES.index),
        new_code=max(new_code, own.in_new_code, key=SEVERITIES.index),
    )


def _suspects(query: Query, needs: Needs, source: Source) -> tuple[Iterable[Span], int]:
    """Return where a match could lie, and how many nodes above that it could reach."""
    if query.pattern and (anchor := rarest(query.pattern, source)):
        # The rarest word says most: `console` in a broken line is no sign of `console.table`.
        word, depth = anchor.word, ANY_DEPTH if query.pattern.kind == RUN else anchor.depth
        aliases, _ = hits(query.pattern, source) or ([], 0)
        spans = [(at, at + len(word)) for at in source.occurrences(word)]
        return spans + [(node.start, node.end) for node in aliases if node.kind == t.NAME], depth
    if not needs.texts:
        return ((node.start, node.end) for node in _errors(source.root)), ANY_DEPTH
    looked = source.looked_at if query.kind == "check" else [(0, len(source.data))]
    spans = sorted(
        {
            (at, at + len(text))
            for start, end in looked
            for text in needs.texts[0]
            for at in find_all(
                source.lowered, text, max(start - len(text) + 1, 0), end + len(text) - 1
            )
        }
    )
    if query.kind == "check":
        spans = [(start, end) for start, end in spans if not _runs_on(source.data, end)]
    return spans, ANY_DEPTH


def _runs_on(data: bytes, end: int) -> bool:
    return data[end - 1 : end + 1].isalpha() and end < len(data)


def _damaged(leaf: Node, depth: int) -> bool:
    """Say whether the code that a match at this leaf would span has an error in it."""
    node: Node | None = leaf
    while node and node.kind != t.BLOCK:
        if node.kind == t.ERROR:
            return True
        if depth >= 0 and _holds_error(node):
            return True
        if node.kind in _WHOLE and not _holds_error(node):
            return False
        node, depth = node.parent, depth - 1
    return False


def _holds_error(node: Node) -> bool:
    """Look at a node's own parts. An error in a nested block belongs to a statement there."""
    if node.raw is not None and not node.raw.has_error:
        return False
    if node.kind == t.ERROR or _lacks_token(node):
        return True
    return any(_holds_error(child) for child in node.children if child.kind != t.BLOCK)


def _lacks_token(node: Node) -> bool:
    tokens = node.raw.children if node.raw is not None else ()
    return any(token.is_missing and token.type != ";" for token in tokens)


def _errors(root: Node) -> Iterator[Node]:
    stack = [root]
    while stack:
        node = stack.pop()
        if node.kind == t.ERROR or _lacks_token(node):
            yield node
        else:
            stack.extend(c for c in reversed(node.children) if c.raw is None or c.raw.has_error)
