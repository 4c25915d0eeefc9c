"""Find the nodes at which a pattern can match: from each of its words' hits, outward."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from guardlint.patterns.aliases import TEXTS, code_at, followed, holds_function, led
from guardlint.patterns.anchors import ANY_DEPTH, Anchor, anchors, operator
from guardlint.patterns.pattern import ELLIPSIS, RUN, Pattern
from guardlint.patterns.routes import Route, best_route, borrowed, is_absent, routes_to
from guardlint.patterns.unspelt import unspelt
from guardlint.syntax import tree as t
from guardlint.syntax.language import Language
from guardlint.syntax.source import Source, SourceCache, per_source
from guardlint.syntax.tree import Node

# Kinds that only a grammar's own node types give, so that a query finds them all.
_LOCATABLE = frozenset({t.CALL, t.FUNCTION, t.ASSIGN, t.DECORATOR, t.OBJECT})
# Nodes that code can have where the pattern has none.
_UNCOUNTED = frozenset({*t.TRANSPARENT, "computed_property_name", "type_arguments"})


# By a pattern's id, which is quicker than its hash. Keeping the pattern keeps that id its own.
_CANDIDATES: SourceCache[int, tuple[Pattern, list[Node]]] = SourceCache()
_HAS_WORDS: SourceCache[int, tuple[Pattern, bool]] = SourceCache()
_PLACES: SourceCache[int, tuple[Pattern, Route, list[int]]] = SourceCache()
# By a word, whether it is in a string, and whether the names of functions are followed.
_HITS: SourceCache[tuple[bytes, bool, bool], list[Node] | None] = SourceCache()


def candidates(pattern: Pattern, source: Source, hints: Sequence[int] | None = None) -> list[Node]:
    """Return, in source order, every node at which the pattern may match.

    `hints` are offsets, of which the caller knows that one lies in each match that it wants.
    """
    known = _CANDIDATES.of(source)
    if hints is None and id(pattern) in known:
        return known[id(pattern)][1]
    nodes = sorted(_candidates(pattern, source, hints), key=lambda node: (node.start, -node.end))
    if hints is None:
        known[id(pattern)] = pattern, nodes
    return nodes


def has_no_place(pattern: Pattern, source: Source) -> bool:
    """Say whether the text around each hit rules a match out."""
    language = source.language
    routes = routes_to(pattern, language) if language and not source.exhaustive else None
    return not _places(pattern, routes, source)[1] if routes else False


def _places(pattern: Pattern, routes: list[Route], source: Source) -> tuple[Route, list[int]]:
    known = _PLACES.of(source)
    if (found := known.get(id(pattern))) is None:
        found = known[id(pattern)] = pattern, *best_route(routes, source)
    return found[1:]


def is_anchored(pattern: Pattern, source: Source) -> bool:
    """Say whether finding the pattern's candidates is cheaper than walking a part of the tree."""
    language = source.language
    return bool(not source.exhaustive and language and language.anchored and anchors(pattern))


def has_words(pattern: Pattern, source: Source) -> bool:
    """Say whether a source has the words that a match of the pattern needs, or may imply them."""
    known = _HAS_WORDS.of(source)
    if id(pattern) not in known:
        unsure = source.exhaustive or not (source.language and source.language.anchored)
        found = unsure or all(
            source.has_word(each.word) or unspelt(each.word, source, in_string=each.in_string)
            for each in anchors(pattern)
        )
        known[id(pattern)] = pattern, found
    return known[id(pattern)][1]


def hits(pattern: Pattern, source: Source) -> tuple[list[Node], int] | None:
    """Return the innermost nodes at the pattern's rarest word and its aliases, and the word's depth.

    None where that says nothing, because the pattern has no word or a wildcard import hides it.
    """
    anchor = rarest(pattern, source)
    if anchor is None:
        return None
    known = _HITS.of(source)
    key = anchor.word, anchor.in_string, holds_function(pattern)
    if key not in known:
        implied = unspelt(anchor.word, source, in_string=anchor.in_string)
        found = code_at([*source.every(anchor.word), *implied], source.root)
        known[key] = followed(found, pattern, source)
    nodes = known[key]
    return None if nodes is None else (nodes, anchor.depth)


def rarest(pattern: Pattern, source: Source) -> Anchor | None:
    """Return the word that leads the search, of those that every match must hold."""
    first = pattern.children[0] if pattern.kind == RUN else pattern
    words = anchors(first) or anchors(pattern)
    if len(words) < 2:
        return next(iter(words), None)
    # The first word is often a module's, and then stands for each name that is imported from it.
    return min(words, key=lambda a: len(source.every(a.word)) * (8 if a is words[0] else 1))


def _candidates(pattern: Pattern, source: Source, hints: Sequence[int] | None) -> Iterable[Node]:
    language = source.language
    if language is None or source.exhaustive:
        return source.root.walk()
    if not language.anchored:
        return _by_key(pattern, source)
    first = pattern.children[0] if pattern.kind == RUN else pattern
    found = _first_hits(pattern, source, language, hints)
    if found is None:
        return source.root.walk()
    nodes, depth = found
    if not nodes:
        return nodes
    nodes = [*nodes, *_borrowers(nodes, pattern, language)]
    if pattern.kind != RUN:
        return _outward(nodes, depth, pattern)
    around = _outward(nodes, ANY_DEPTH, pattern)
    if anchors(first) and first.kind != ELLIPSIS:
        return [node for node in around if node.parent and node.parent.kind == t.BLOCK]
    return [child for node in around if node.kind == t.BLOCK for child in node.children]


def _first_hits(
    pattern: Pattern, source: Source, language: Language, hints: Sequence[int] | None
) -> tuple[list[Node], int] | None:
    if hints is None and (routes := routes_to(pattern, language)):
        route, places = _places(pattern, routes, source)
        if not places:
            return [], 0
        if route.mark:
            marked = list(code_at(places, source.root))
            nodes = followed(marked, pattern, source) if route.has_aliases else marked
            return None if nodes is None else (nodes, ANY_DEPTH)
        if route.anchor is None:
            return list(_at_tokens(places, source)), 1
        lead = route.leads[0]
        nodes = (
            led(places, lead, pattern, source)
            if lead
            else followed(code_at(places, source.root), pattern, source)
        )
        return None if nodes is None else (nodes, route.anchor.depth)
    if anchors(pattern):
        return hits(pattern, source)
    return _wordless_hits(pattern, source, language, hints)


def is_led(pattern: Pattern, source: Source) -> bool:
    """Say whether the search for a pattern goes to each place where the text allows a match."""
    return bool((source.language and routes_to(pattern, source.language)) or anchors(pattern))


def lacks_symbol(pattern: Pattern, source: Source) -> bool:
    """Say whether a pattern has no word, and the source lacks the symbol or mark that leads its search."""
    routes = routes_to(pattern, source.language) if source.language else []
    return bool(routes) and is_absent(routes[0], source) and not anchors(pattern)


def _at_tokens(places: list[int], source: Source) -> Iterator[Node]:
    for node in code_at(places, source.root) if places else ():
        yield node
        # A short function's `return` is written nowhere.
        function = node.parent if node.kind == t.TOKEN else node
        if function and function.kind == t.FUNCTION and function.children:
            yield from function.children[-1].children[:1]


def _borrowers(leaves: list[Node], pattern: Pattern, language: Language) -> Iterator[Node]:
    for kind in borrowed(pattern, language):
        yield from (other for leaf in leaves for other in language.borrowers[kind](leaf))


def _wordless_hits(
    pattern: Pattern, source: Source, language: Language, hints: Sequence[int] | None
) -> tuple[list[Node], int] | None:
    """Go by the caller's hints, by the pattern's operator, or by its kind."""
    offsets: Iterable[int] | None = hints
    if offsets is None and (symbol := operator(pattern)) and not borrowed(pattern, language):
        offsets = source.occurrences(symbol)
    if offsets is not None:
        found: Iterable[Node] = code_at(offsets, source.root)
    elif pattern.kind in _LOCATABLE and (ends := language.locate(source, pattern.kind)) is not None:
        # These count in a comment too: a Python function can end in one.
        found = map(source.root.at, ends)
    else:
        return None
    nodes = followed(found, pattern, source)
    return None if nodes is None else (nodes, ANY_DEPTH)


def _by_key(pattern: Pattern, source: Source) -> Iterable[Node]:
    """Return the entries, or the mappings, that have the pattern's rarest key."""
    entries = pattern.children if pattern.kind == t.OBJECT else (pattern,)
    keys = [entry.children[0] for entry in entries if entry.kind == t.PAIR]
    names = [key.value for key in keys if key.kind == t.LABEL]
    if not names:
        return source.root.walk()
    pairs = min((_entries(source).get(name, []) for name in names), key=len)
    if pattern.kind == t.PAIR:
        return pairs
    return dict.fromkeys(pair.parent for pair in pairs if pair.parent)


@per_source
def _entries(source: Source) -> dict[str, list[Node]]:
    by_key: dict[str, list[Node]] = {}
    for node in source.root.walk():
        if node.kind == t.PAIR:
            by_key.setdefault(node.children[0].value, []).append(node)
    return by_key


def _outward(leaves: Iterable[Node], depth: int, pattern: Pattern) -> dict[Node, int]:
    reached: dict[Node, int] = {}
    for leaf in leaves:
        node: Node | None = leaf
        # A word in a string may be a joined piece, or the module of a `require`.
        in_text = leaf.kind in TEXTS and depth != ANY_DEPTH
        left = depth + (depth != ANY_DEPTH and _ends_qualified_name(leaf))
        while node and reached.get(node, -1) < left:
            reached[node] = left
            if pattern.kind == t.FUNCTION and node.kind in (t.ASSIGN, t.PAIR):
                # The function takes its name from what it is assigned to.
                reached.setdefault(node.children[-1], 0)
            if pattern.kind == t.IMPORT and node.kind == t.ASSIGN:
                # So does a `require`.
                reached.update(dict.fromkeys(node.children[-1].walk(), ANY_DEPTH))
            node = node.parent
            if node and node.kind == t.BLOCK:
                in_text = False
            if node and left != ANY_DEPTH and not in_text and _is_counted(node):
                left -= 1
    return reached


def _ends_qualified_name(leaf: Node) -> bool:
    """The last part of a qualified name can stand for all of it."""
    member = leaf.parent
    if leaf.kind != t.LABEL or member is None or member.kind != t.MEMBER:
        return False
    language = leaf.source.language
    respell = language.readings.get(t.MEMBER) if language else None
    return bool(respell and any(respell(member)))


def _is_counted(node: Node) -> bool:
    if node.kind == t.INDEX:
        # What is called may have type arguments that look like an index.
        return node.parent is None or node.parent.kind != t.CALL
    # A name may be one piece of a string, and a match a stretch of a chain of operators.
    is_piece = node.kind in (t.TEMPLATE, t.BINARY)
    return node.kind not in _UNCOUNTED and not is_piece and node.role != t.NAMED
