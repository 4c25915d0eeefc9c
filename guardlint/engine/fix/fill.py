"""Change no more of the code than a fix's template changes of the pattern.

The pattern, the template and the code are walked together. What pattern and template share is left
as the code has it, so comments, casts, `?.` and parts that the pattern left unwritten stay.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product
from operator import attrgetter

from guardlint.engine.fix import data
from guardlint.engine.fix.guard import FixGuard, within
from guardlint.engine.fix.lists import insertion, is_in_lines, only_adds_or_drops, removals, steps
from guardlint.engine.fix.placing import COMMA_LISTS, Change, Inexpressible
from guardlint.engine.fix.replacing import header, keep_cluster, replacement, swap
from guardlint.engine.fix.template import Brackets, Filled, compiled, is_in_braces, is_spread
from guardlint.engine.fix.trace import Trace, has_unwritten
from guardlint.patterns.match import Match
from guardlint.patterns.pattern import ELLIPSIS, HOLE, RUN, Pattern
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node

_MOST_ATTEMPTS = 24


def rewrite(
    pattern: Pattern, written: str, template: str, match: Match, imported: bool
) -> list[Change] | None:
    """Return changes that turn a match into the template and that the guard allows, if any do.

    `written` is the pattern's text. `imported`: the fix brings its imports.
    """
    guard = FixGuard(match.node)
    try:
        trace = Trace(pattern, written, match)
        if not template.strip():
            changes = _deletion(trace)
            return changes if guard.allows(changes) else None
        filled = Filled(compiled(template, trace.language), trace, imported)
        for may_swap in (True, False):
            rewriter = _Rewriter(filled, may_swap)
            for brackets in islice(_bracketings(filled), _MOST_ATTEMPTS):
                filled.start_again(brackets)
                changes = rewriter.changes()
                if not changes or guard.allows(changes):
                    return changes
            if not rewriter.has_swapped:
                break
    except Inexpressible:
        pass
    return None


def _bracketings(filled: Filled) -> Iterator[Brackets]:
    """Yield choices of brackets, fewest first. The attempt with none shows where they can stand."""
    filled.sites = {}
    yield {}
    sites = {site: choices for site, choices in filled.sites.items() if choices}
    for count in range(1, len(sites) + 1):
        for chosen in combinations(sites, count):
            for brackets in product(*(sites[site] for site in chosen)):
                yield dict(zip(chosen, brackets, strict=True))


def _deletion(trace: Trace) -> list[Change]:
    """An empty template removes statements, or an entry of a mapping or a list of data."""
    match, item = trace.match, trace.match.node
    trace.refuse_loss(trace.pattern)
    if not trace.language.is_data and item.kind != t.PAIR and item.role != t.KEYWORD:
        item = item.statement()
        if item.start != match.start or item.end - match.end > 1:
            raise Inexpressible
    if item.parent is None or (item.parent.kind != t.BLOCK and item.parent.kind not in COMMA_LISTS):
        raise Inexpressible
    whole = Node(item.source, item.kind, item.start, max(item.end, match.end))
    return removals([whole], item.parent)


class _Rewriter:
    def __init__(self, filled: Filled, may_swap: bool) -> None:
        """`may_swap`: an operator may be changed alone, which leaves no place for brackets."""
        self.filled, self.template, self.trace = filled, filled.template, filled.trace
        self.code, self.language = self.trace.code, filled.language
        self.may_swap, self.has_swapped = may_swap, False

    def changes(self) -> list[Change]:
        pattern, nodes = self.trace.pattern, self.template.nodes
        if pattern.kind == RUN:
            if len(nodes) == len(pattern.children):
                return self.each_aligned(pattern.children, nodes)
            old = pattern.children
            return self.replace_or_splice(old, nodes, old, nodes, self.trace.match.node.parent)
        if len(nodes) > 1:
            return [replacement(self.filled, [pattern], nodes)]
        code, kinds = self.code(pattern), (pattern.kind, nodes[0].kind)
        # An import's braces belong to none of its parts, so only a whole new one can change them.
        if kinds == (t.IMPORT, t.IMPORT) and ("{" in self.trace.written) != ("{" in nodes[0].text):
            return [replacement(self.filled, [pattern], nodes)]
        # In data, one entry may become several, and several one.
        if self.language.is_data and kinds == (t.PAIR, t.OBJECT) and code.parent:
            return self.splice([pattern], nodes[0].children, code.parent, is_whole=False)
        if self.language.is_data and kinds == (t.OBJECT, t.PAIR):
            return self.splice(pattern.children, nodes, code)
        return self.align(pattern, nodes[0])

    def each_aligned(self, old: Sequence[Pattern], new: Sequence[Node]) -> list[Change]:
        return [change for both in zip(old, new, strict=True) for change in self.align(*both)]

    def align(self, pattern: Pattern, new: Node) -> list[Change]:
        wanted = self.template.pattern(new)
        is_same = wanted[:2] == pattern[:2] and wanted.children == pattern.children
        if is_same and not (self.language.wordwise and self.adds_quotes(new)):
            return []
        new = new.children[0] if is_in_braces(new) else new
        if not (
            self.is_spelt(pattern, wanted)
            and wanted.kind == pattern.kind == new.kind
            and pattern.children
        ):
            return [replacement(self.filled, [pattern], [new])]
        code = self.code(pattern).bare()
        by_parts = self.by_entries if self.language.editing.has_styles else self.by_parts
        if (changes := by_parts(pattern, wanted, new, code)) is not None:
            return changes
        holder = code if wanted.value == pattern.value else None
        return self.replace_or_splice([pattern], [new], pattern.children, new.children, holder)

    def is_spelt(self, pattern: Pattern, wanted: Pattern) -> bool:
        """Say whether the code has the pattern's parts. Refuse code that cannot be edited at all."""
        code = self.code(pattern)
        spelt = self.trace.is_spelt(pattern) or pattern.kind == code.kind != t.IMPORT
        # Names that the pattern does not list must not move to another module with those it does.
        moves = has_unwritten(pattern, code) and _module(pattern) != _module(wanted)
        if code.is_copy or (pattern.kind == t.IMPORT and (moves or not spelt)):
            raise Inexpressible
        return spelt and not (self.language.wordwise and pattern.value != code.value)

    def adds_quotes(self, new: Node) -> bool:
        """Say whether the template quotes a hole that the pattern does not, which no tree shows."""
        groups = (node for node in new.walk() if node.kind == t.GROUP)
        return any(f'"{group.children[0].value}"' not in self.trace.written for group in groups)

    def by_parts(
        self, pattern: Pattern, wanted: Pattern, new: Node, code: Node
    ) -> list[Change] | None:
        """Edit the parts of a node that keeps its kind; None where all of it must be replaced."""
        old, now = pattern.children, wanted.children
        self.keep_meaning(pattern, wanted, code)
        if _outline(old) == _outline(now):
            if wanted.value == pattern.value:
                return self.each_aligned(old, new.children)
            if self.may_swap and not self.language.wordwise and (own := swap(new, code)):
                self.has_swapped = True
                return [own, *self.each_aligned(old, new.children)]
        if self.language.is_data and pattern.kind == t.OBJECT:
            return self.splice(old, new.children, code)
        adds_words = (
            self.language.wordwise and len(now) > len(old) and wanted.value == pattern.value
        )
        is_row = pattern.kind in COMMA_LISTS or adds_words
        if is_row and code.children and only_adds_or_drops(old, now):
            return self.splice(old, new.children, code)
        if now and old[-1].kind == t.BLOCK and old[-1] == now[-1]:
            return [header(self.filled, pattern, new, code)]
        return None

    def keep_meaning(self, pattern: Pattern, wanted: Pattern, code: Node) -> None:
        """Refuse to let a `?.` guard something else, or to count a spread as one item."""
        old, now = pattern.children, wanted.children
        if code.part("?chain") and not (now and _is_same_receiver(old[0], now[0])):
            raise Inexpressible
        values = (self.code(part) for part in old if part.kind == HOLE)
        if pattern.kind in COMMA_LISTS and any(map(is_spread, values)):
            raise Inexpressible

    def by_entries(
        self, pattern: Pattern, wanted: Pattern, new: Node, code: Node
    ) -> list[Change] | None:
        """The same for data, where a block below its key cannot trade places with a value beside it."""
        if pattern.kind != t.PAIR:
            return self.splice(pattern.children, new.children, code)
        old, now = pattern.children[1], new.children[1]
        value = self.code(old)
        stays = old == wanted.children[1] or (old.kind == now.kind and old.children)
        blocks = map(data.is_block, (value, *self.filled.trees([now])))
        if stays or (value.start < value.end and not any(blocks)):
            return self.each_aligned(pattern.children, new.children)
        return [replacement(self.filled, [pattern], [new])]

    def replace_or_splice(
        self,
        patterns: Sequence[Pattern],
        nodes: Sequence[Node],
        old: Sequence[Pattern],
        new: Sequence[Node],
        code: Node | None,
    ) -> list[Change]:
        """Where replacing all of it would lose a comment or an unwritten part, edit single items."""
        try:
            return [replacement(self.filled, patterns, nodes)]
        except Inexpressible:
            if code is None:
                raise
            self.filled.start_again(self.filled.brackets)
            return self.splice(old, new, code, is_whole=False)

    def splice(
        self, old: Sequence[Pattern], new: Sequence[Node], code: Node, is_whole: bool = True
    ) -> list[Change]:
        """Add, drop and change items of a list. `is_whole`: the pattern's end is the list's."""
        now = tuple(map(self.template.pattern, new))
        changes: list[Change] = []
        dropped: list[Pattern] = []
        # A run of statements need not start its block, nor an entry its mapping.
        is_run = self.trace.pattern.kind == RUN and old is self.trace.pattern.children
        is_mapping = self.language.is_data and code.kind == t.OBJECT
        named = (self.code(part) for part in old if part.kind != ELLIPSIS)
        last = _before(next(named, code), code) if is_run or is_mapping else None
        for step in steps(tuple(old), now, code.kind == t.OBJECT):
            parts, nodes = [old[n] for n in step.old], [new[n] for n in step.new]
            if not nodes:
                dropped += parts
            elif not parts:
                at_end = is_whole and step.new.stop == len(new)
                changes += self.insert(nodes, code, last, at_end)
            else:
                changes += self.exchange(parts, nodes)
                dropped += parts[1:]
                written = (node for node in map(self.code, parts) if node.start < node.end)
                last = next(written, last)
        return changes + self.drop(dropped, old, now, code)

    def exchange(self, parts: Sequence[Pattern], nodes: Sequence[Node]) -> list[Change]:
        """Put items of the template in the place of the first of these items."""
        if any(part.kind == ELLIPSIS for part in parts):
            if [part[:2] for part in parts] != [self.template.pattern(n)[:2] for n in nodes]:
                raise Inexpressible
            return []
        if len(nodes) == 1:
            return self.align(parts[0], nodes[0])
        return [replacement(self.filled, parts[:1], nodes)]

    def insert(
        self, nodes: Sequence[Node], code: Node, last: Node | None, at_end: bool
    ) -> list[Change]:
        if code.kind == t.OBJECT:
            # The entries that the pattern does not name are there already.
            nodes = [node for node in nodes if self.template.pattern(node).kind != ELLIPSIS]
            # In a block, an entry reads best beside the one that the template puts it by.
            at_end = at_end and not (last and is_in_lines(last, code))
        after = code.children[-1] if at_end and code.children else last
        return insertion(self.filled, nodes, code, after) if nodes else []

    def drop(
        self, parts: Sequence[Pattern], old: Sequence[Pattern], now: Sequence[Pattern], code: Node
    ) -> list[Change]:
        items: list[Node] = []
        for part in parts:
            if part.kind == ELLIPSIS:
                if code.kind != t.OBJECT and (part.value or not only_adds_or_drops(old, now)):
                    raise Inexpressible
                continue
            self.trace.refuse_loss(part)
            item = self.code(part)
            if self.language.wordwise:
                keep_cluster(item)
            # A flag and its value are two words.
            words = within(code, item.start, item.end) if self.language.wordwise else [item]
            if not words:
                raise Inexpressible
            items += words
        return removals(items, code)


def _before(item: Node, code: Node) -> Node | None:
    siblings = code.near(item.start - 2)
    place = bisect_right(siblings, item.start, key=attrgetter("end"))
    return siblings[place - 1] if place else None


def _module(statement: Pattern) -> list[Pattern]:
    return [part for part in statement.children if not part.role]


def _is_same_receiver(old: Pattern, new: Pattern) -> bool:
    return old.captures() == new.captures() and (old.kind == new.kind or not old.captures())


def _outline(patterns: Sequence[Pattern]) -> list[tuple[str, bool]]:
    return [(pattern.role, pattern.kind == ELLIPSIS) for pattern in patterns]
