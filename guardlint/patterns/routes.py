"""Choose the word, token or mark that leads the search for a pattern, and the hits worth a parse."""

from collections.abc import Iterator
from itertools import repeat

from guardlint.patterns.anchors import ANY_DEPTH, Anchor, anchors
from guardlint.patterns.glance import Glance
from guardlint.patterns.leads import Lead, lead_at, own_leads
from guardlint.patterns.marks import mark_hits, mark_places, marks_in
from guardlint.patterns.pattern import RUN, Pattern
from guardlint.patterns.unspelt import unspelt
from guardlint.syntax import tree as t
from guardlint.syntax.language import Language
from guardlint.syntax.reader import COMMENT, reader_of
from guardlint.syntax.source import Source
from guardlint.syntax.surface import Surface
from guardlint.tuples import NamedTuple

# So many looks at the text around a hit cost about as much as parsing the code around one.
_GLANCES_PER_PARSE = 20
# A word with more hits is glanced at only once the other words have been counted.
_FEW_HITS = 3
# So many hits are sifted, by the one token after each, in the time of a glance.
_SIFTED_PER_GLANCE = 6
# The share of its places that any other lead would keep too, where one has seen all of the pattern.
_SHARED = 0.85
# What a hit costs whose text is not read: any name that it binds has to be followed.
_UNREAD = 4
# Few marks lie in the value of a name, whose uses then have to be parsed too.
_USES_OF_A_MARK = 2
# More than any search can cost.
_UNTRIED = 1 << 30
_MOST_KEPT = 4096
_NOWHERE: list[int] = []


class Route(NamedTuple):
    """One way to all the matches of a pattern."""

    # None for a mark, and where the leads are tokens of the pattern's root, which no alias can hide.
    anchor: Anchor | None
    # For an anchor, one lead. It is None if the text around a hit says nothing.
    leads: tuple[Lead | None, ...]
    texts: tuple[bytes, ...]
    # In the place of texts: the expression of a mark, and whether an alias can hide that.
    mark: bytes = b""
    has_aliases: bool = False


# By the ids of a pattern and a language. Keeping both keeps those ids their own.
_ROUTES: dict[tuple[int, int], tuple[Pattern, Language, list[Route]]] = {}


def routes_to(pattern: Pattern, language: Language) -> list[Route]:
    """Return the routes, the likely best first; none if the text around a hit says nothing."""
    key = id(pattern), id(language)
    if key not in _ROUTES:
        if len(_ROUTES) > _MOST_KEPT:
            _ROUTES.clear()
        _ROUTES[key] = pattern, language, _routes(pattern, language)
    return _ROUTES[key][2]


def best_route(routes: list[Route], source: Source) -> tuple[Route, list[int]]:
    """Return the route that leaves the fewest places to parse, and those places."""
    if len(routes) == 1:
        return routes[0], _kept(routes[0], source, _UNTRIED)[1]
    untried = routes.copy()
    best, least, avoidable = (routes[0], _NOWHERE), _UNTRIED, _UNTRIED
    while avoidable and (route := _quickest(untried, source, avoidable * _GLANCES_PER_PARSE)):
        untried.remove(route)
        cost, places = _kept(route, source, least)
        if cost < least:
            best, least = (route, places), cost
            sees_all = all(lead and lead.sees_all for lead in route.leads)
            avoidable = cost - int(len(places) * _SHARED) if sees_all else cost
    return best


def borrowed(pattern: Pattern, language: Language) -> list[str]:
    return [kind for kind in language.borrowers if any(p.kind == kind for p in pattern.walk())]


def is_absent(route: Route, source: Source) -> bool:
    """Say whether a source lacks a route's text altogether."""
    return not (
        mark_hits(route.mark, source) if route.mark else any(map(source.every, route.texts))
    )


def _routes(pattern: Pattern, language: Language) -> list[Route]:
    if not (language.surface and language.outline):
        return []
    if borrowed(pattern, language):
        # What a node borrows is not written in it. Its words are searched for with no glance.
        return [] if anchors(pattern) else _by_marks(pattern, language)
    return [*_by_texts(pattern, language.surface), *_by_marks(pattern, language)]


def _by_marks(pattern: Pattern, language: Language) -> list[Route]:
    # What follows the first statement of a run may lie in another block.
    root = pattern.children[0] if pattern.kind == RUN else pattern
    # No name stands for all of a match, nor for a part of an import.
    routes = (
        Route(None, (None,), (), mark, part is not pattern and pattern.kind != t.IMPORT)
        for part, mark in marks_in(root, language)
    )
    return list(dict.fromkeys(routes))


def _by_texts(pattern: Pattern, surface: Surface) -> Iterator[Route]:
    is_run = pattern.kind == RUN and anchors(pattern.children[0])
    root = pattern.children[0] if is_run else pattern
    # Of a word that stands twice, the deeper place counts.
    words = {each.word: each for each in sorted(anchors(root), key=lambda each: each.depth)}
    own = own_leads(pattern, surface)
    texts = tuple(lead.text for lead in own)
    for anchor in sorted(words.values(), key=lambda each: -len(each.word)):
        if (anchor.word,) != texts:
            lead = None if anchor.in_string else lead_at(root, anchor.word, surface)
            yield Route(anchor, (lead,), (anchor.word,))
    if own:
        yield Route(None, tuple(own), texts)
    if not words and (symbol := _inner_symbol(pattern, surface)) and symbol not in texts:
        yield Route(Anchor(symbol, ANY_DEPTH, False), (lead_at(root, symbol, surface),), (symbol,))


def _inner_symbol(pattern: Pattern, surface: Surface) -> bytes:
    """Return the longest operator in a pattern, or a literal's bracket. Each is sure to be written."""
    # What follows the first statement of a run may lie in another block.
    parts = [] if pattern.kind == RUN else list(pattern.walk())
    symbols = [part.value.encode() for part in parts if part.children and " " not in part.value]
    brackets = [surface.literals.get(part.kind, b"") for part in parts]
    return max(symbols + brackets, key=len, default=b"")


def _quickest(routes: list[Route], source: Source, most: int) -> Route | None:
    """Return the route whose hits take the fewest glances, if those are fewer than `most`."""
    quickest = None
    for route in routes:
        if (glances := _glances(route, source, most)) < most:
            quickest, most = route, glances
            if glances <= _FEW_HITS:
                break
    return quickest


def _glances(route: Route, source: Source, most: int) -> int:
    if route.mark:
        return len(mark_hits(route.mark, source))
    lead = route.leads[0]
    per_glance = _SIFTED_PER_GLANCE if lead and lead.operand else 1
    return sum([source.count(text, most * per_glance) for text in route.texts]) // per_glance


def _kept(route: Route, source: Source, limit: int) -> tuple[int, list[int]]:
    """Return the cost of the hits that are not ruled out, and those. It stops at a cost of `limit`."""
    if route.mark:
        places = list(mark_places(route.mark, source))
        return len(places) * (_USES_OF_A_MARK if route.has_aliases else 1), places
    kept = _implied(route.anchor, source) if route.anchor else []
    total = len(kept)
    for text, lead in zip(route.texts, route.leads, strict=True):
        if not (hits := source.every(text)):
            continue
        for at, cost in Glance(lead, source).costs(hits) if lead else zip(hits, repeat(_UNREAD)):
            total += cost
            kept.append(at)
            if total >= limit:
                return total, kept
    return total, kept


def _implied(anchor: Anchor, source: Source) -> list[int]:
    places = unspelt(anchor.word, source, in_string=anchor.in_string)
    return [at for at in places if reader_of(source).place(at) != COMMENT]
