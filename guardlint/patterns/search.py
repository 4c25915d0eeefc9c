"""Find the nodes at which a pattern can match: from each of its words' hits, outward."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from guardlint.patterns.anchors import ANY_DEPTH, Anchor, anchors, operator
from guardlint.patterns.glance import Lead, lead_at, own_leads
from guardlint.patterns.pattern import DEEP, ELLIPSIS, RUN, Pattern
from guardlint.patterns.unspelt import unspelt
from guardlint.syntax import tree as t
from guardlint.syntax.language import Language, Names
from guardlint.syntax.meaning import is_alias
from guardlint.syntax.reader import reader_of
from guardlint.syntax.source import Source, SourceCache, per_source
from guardlint.syntax.tree import Node
from guardlint.tuples import NamedTuple

# Kinds that only a grammar's own node types give, so that a query finds them all.
_LOCATABLE = frozenset({t.CALL, t.FUNCTION, t.ASSIGN, t.DECORATOR, t.OBJECT})
# Nodes that code can have where the pattern has none.
_UNCOUNTED = frozenset({*t.TRANSPARENT, "computed_property_name", "type_arguments"})
_TEXTS = frozenset({t.STRING, t.TEXT, t.TEMPLATE})
# So many looks at the text around a hit cost about as much as parsing the code around one.
_GLANCES_PER_PARSE = 30
# A word with more hits is glanced at only once the other words have been counted.
_FEW_HITS = 8
# More than any search can cost.
_UNTRIED = 1 << 30
_MOST_PLANS = 4096


class _Plan(NamedTuple):
    # The likely rarest first, each with its lead if it has one.
    words: list[tuple[Anchor, Lead | None]]
    own: list[Lead]


_PLANS: dict[tuple[int, int], tuple[Pattern, Language, _Plan | None]] = {}
# By a pattern's id, which is quicker than its hash. Keeping the pattern keeps that id its own.
_CANDIDATES: SourceCache[int, tuple[Pattern, list[Node]]] = SourceCache()
_HAS_WORDS: SourceCache[int, tuple[Pattern, bool]] = SourceCache()
# By a word, whether it is in a string, and whether the names of functions are followed.
_HITS: SourceCache[tuple[bytes, bool, bool], list[Node] | None] = SourceCache()
_OFFSETS: SourceCache[bytes, list[int]] = SourceCache()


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
    key = anchor.word, anchor.in_string, _holds_function(pattern)
    if key not in known:
        implied = unspelt(anchor.word, source, in_string=anchor.in_string)
        found = _code_at([*_offsets(anchor.word, source), *implied], source.root)
        known[key] = _followed(found, pattern, source)
    nodes = known[key]
    return None if nodes is None else (nodes, anchor.depth)


def rarest(pattern: Pattern, source: Source) -> Anchor | None:
    """Return the word that leads the search, of those that every match must hold."""
    first = pattern.children[0] if pattern.kind == RUN else pattern
    words = anchors(first) or anchors(pattern)
    if len(words) < 2:
        return next(iter(words), None)
    # The first word is often a module's, and then stands for each name that is imported from it.
    return min(words, key=lambda a: len(_offsets(a.word, source)) * (8 if a is words[0] else 1))


def _offsets(word: bytes, source: Source) -> list[int]:
    known = _OFFSETS.of(source)
    if word not in known:
        known[word] = source.every(word)
    return known[word]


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
    plan = _plan(pattern, language)
    if hints is None and plan:
        return _glanced_hits(pattern, source, plan)
    if anchors(pattern):
        return hits(pattern, source)
    return _wordless_hits(pattern, source, language, hints)


def is_led(pattern: Pattern, source: Source) -> bool:
    """Say whether the search for a pattern goes to each place where the text allows a match."""
    return bool(anchors(pattern) or (source.language and _plan(pattern, source.language)))


def _plan(pattern: Pattern, language: Language) -> _Plan | None:
    """Return what can lead the search; None if the text around a hit says nothing."""
    key = id(pattern), id(language)
    if key not in _PLANS:
        if len(_PLANS) > _MOST_PLANS:
            _PLANS.clear()
        plan, surface = None, language.surface
        # What a node borrows is not written in it.
        if surface and not _borrowed(pattern, language):
            is_run = pattern.kind == RUN and anchors(pattern.children[0])
            root = pattern.children[0] if is_run else pattern
            # Of a word that stands twice, the deeper place counts.
            words = {a.word: a for a in sorted(anchors(root), key=lambda each: each.depth)}
            leads = [
                (each, None if each.in_string else lead_at(root, each.word, surface))
                for each in sorted(words.values(), key=lambda each: -len(each.word))
            ]
            own = own_leads(pattern, surface)
            plan = _Plan(leads, own) if leads or own else None
        _PLANS[key] = pattern, language, plan
    return _PLANS[key][2]


def _glanced_hits(pattern: Pattern, source: Source, plan: _Plan) -> tuple[list[Node], int] | None:
    """As `hits`, but from the word or token that leaves the fewest places to parse."""
    cost, chosen = _UNTRIED, None
    places: list[int] = []
    for anchor, lead in _in_order_of_trial(plan, source):
        spelt = _offsets(anchor.word, source)
        if len(spelt) >= cost * _GLANCES_PER_PARSE:
            continue
        total, kept = _kept(spelt, lead, source, cost) if lead else (len(spelt), spelt)
        if total >= cost:
            continue
        implied = unspelt(anchor.word, source, in_string=anchor.in_string)
        if total + len(implied) < cost:
            cost, places, chosen = total + len(implied), [*kept, *implied], (anchor, lead)
        if not cost:
            return [], 0
    own = [(lead, _offsets(lead.text, source)) for lead in plan.own]
    if own and sum(len(spelt) for _, spelt in own) < cost * _GLANCES_PER_PARSE:
        passed = (at for lead, spelt in own for at in spelt if lead.cost(reader_of(source), at))
        kept = list(islice(passed, cost + 1))
        if len(kept) <= cost:
            return list(_at_tokens(kept, source)), 1
    assert chosen is not None
    anchor, lead = chosen
    nodes = _followed(_code_at(places, source.root), pattern, source, lead)
    return None if nodes is None else (nodes, anchor.depth)


def _in_order_of_trial(plan: _Plan, source: Source) -> list[tuple[Anchor, Lead | None]]:
    """Put the rarest word first, unless the likely one is rare enough to spare the counting."""
    if len(plan.words) < 2 or len(_offsets(plan.words[0][0].word, source)) <= _FEW_HITS:
        return plan.words
    return sorted(plan.words, key=lambda each: len(_offsets(each[0].word, source)))


def _kept(hits: list[int], lead: Lead, source: Source, limit: int) -> tuple[int, list[int]]:
    """Return the cost of the hits that are not ruled out, and those. It stops at a cost of `limit`."""
    total, kept = 0, []
    if not hits:
        return total, kept
    reader = reader_of(source)
    for at in hits:
        if cost := lead.cost(reader, at):
            total += cost
            kept.append(at)
            if total >= limit:
                break
    return total, kept


def _at_tokens(places: list[int], source: Source) -> Iterator[Node]:
    for node in _code_at(places, source.root) if places else ():
        yield node
        # A short function's `return` is written nowhere.
        function = node.parent if node.kind == t.TOKEN else node
        if function and function.kind == t.FUNCTION and function.children:
            yield from function.children[-1].children[:1]


def _borrowed(pattern: Pattern, language: Language) -> list[str]:
    return [kind for kind in language.borrowers if any(p.kind == kind for p in pattern.walk())]


def _borrowers(leaves: list[Node], pattern: Pattern, language: Language) -> Iterator[Node]:
    for kind in _borrowed(pattern, language):
        yield from (other for leaf in leaves for other in language.borrowers[kind](leaf))


def _wordless_hits(
    pattern: Pattern, source: Source, language: Language, hints: Sequence[int] | None
) -> tuple[list[Node], int] | None:
    """Go by the caller's hints, by the pattern's operator, or by its kind."""
    offsets: Iterable[int] | None = hints
    if offsets is None and (symbol := operator(pattern) or _inner_symbol(pattern, language)):
        offsets = source.occurrences(symbol)
    if offsets is not None:
        found: Iterable[Node] = _code_at(offsets, source.root)
    elif pattern.kind in _LOCATABLE and (ends := language.locate(source, pattern.kind)) is not None:
        # These count in a comment too: a Python function can end in one.
        found = map(source.root.at, ends)
    else:
        return None
    nodes = _followed(found, pattern, source)
    return None if nodes is None else (nodes, ANY_DEPTH)


def _inner_symbol(pattern: Pattern, language: Language) -> bytes:
    """Return the longest operator anywhere in a pattern, where each is sure to be written."""
    if language.surface is None or _borrowed(pattern, language):
        return b""
    # What follows the first statement of a run may lie in another block.
    parts = () if pattern.kind == RUN else pattern.walk()
    symbols = (part.value for part in parts if part.children and " " not in part.value)
    return max(symbols, key=len, default="").encode()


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
        in_text = leaf.kind in _TEXTS and depth != ANY_DEPTH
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


def _followed(
    found: Iterable[Node], pattern: Pattern, source: Source, lead: Lead | None = None
) -> list[Node] | None:
    """Return these nodes, and those at every name that is bound to code around one.

    With a `lead`, a name is left out where the text around it cannot be the pattern's.
    """
    leaves = list(found)
    names = source.language.names if source.language else None
    if names is None:
        return leaves
    functions = _holds_function(pattern)
    strings = (leaf for leaf in leaves if leaf.kind in _TEXTS and leaf.enclosing(t.ASSIGN))
    if lead and any(each.value == lead.text.decode() for each in strings):
        lead = None  # a name for this string can stand for a member, as a key
    seen: set[Node] = set()
    followed: set[tuple[str, Node]] = set()
    for leaf in leaves:  # grows as aliases are found
        for binder in _binders(leaf, functions, seen):
            if binder.kind == t.IMPORT and any(names.wildcards(binder)):
                return None
            for name, scope in _aliases(binder, leaf, names):
                if (name, scope) not in followed:
                    followed.add((name, scope))
                    uses = source.occurrences(name.encode(), scope.start, scope.end)
                    if lead:
                        reader, size = reader_of(source), len(name.encode())
                        uses = (at for at in uses if lead.may_stand_for(reader, at, at + size))
                    leaves.extend(_code_at(uses, scope))
    return leaves


def _holds_function(pattern: Pattern) -> bool:
    """Say whether a word of the pattern can lie in a function that is passed by its name."""
    parts = (part for child in pattern.children for part in child.walk())
    return any(part.kind in (t.FUNCTION, DEEP) for part in parts)


def _code_at(offsets: Iterable[int], within: Node) -> Iterator[Node]:
    for offset in offsets:
        node = within.at(offset)
        if not ((node.kind == t.BLOCK or node.children) and node.source.in_comment(offset)):
            yield node


def _binders(leaf: Node, functions: bool, seen: set[Node]) -> Iterator[Node]:
    node: Node | None = leaf
    while node and node not in seen and (functions or node.kind != t.BLOCK):
        if node.kind == t.IMPORT:
            yield node
            return
        seen.add(node)
        if node.kind == t.ASSIGN or (functions and node.kind == t.FUNCTION):
            yield node
        node = node.parent


def _aliases(binder: Node, hit: Node, names: Names) -> Iterator[tuple[str, Node]]:
    if binder.kind == t.FUNCTION:
        targets: Iterable[Node] = filter(None, [binder.part(t.NAME_ROLE)])
    elif binder.kind == t.ASSIGN:
        targets = (node for target in binder.operands[:1] for node in target.walk())
    else:
        # A hit in one name of an import says nothing of the others.
        own = (child for child in binder.children if child.role not in ("", t.SHARED_ROLE))
        name = next((child for child in own if child.start <= hit.start < child.end), binder)
        # The item `self` has its name in the shared part.
        shared = (child for child in binder.children if child.role == t.SHARED_ROLE)
        targets = (*name.walk(), *shared)
    for target in targets:
        binding = None if target.children else names.binding(target)
        if binding and binding.scope and is_alias(binding):
            yield binding.name, binding.scope
