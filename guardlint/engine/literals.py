"""Choose, from a file's bytes alone, the queries that can match it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Generic, TypeVar

from guardlint.engine.evaluate import capture_literals
from guardlint.engine.rule import REGEX_KINDS, Query
from guardlint.patterns.anchors import anchors, operator, regex_literals, unbroken
from guardlint.patterns.pattern import Pattern
from guardlint.patterns.unspelt import unspelt
from guardlint.syntax import tree as t
from guardlint.syntax.language import Language
from guardlint.syntax.source import Source, find_all
from guardlint.tuples import NamedTuple

if TYPE_CHECKING:
    from guardlint.engine.coded import CodedRule

T = TypeVar("T")
# A language that has `<>` reads it as `!=`. In a list of pointers, `{}` may stand for `&T{}`.
_SPELLINGS = {(t.BINARY, b"!="): (b"!=", b"<>"), (t.UNARY, b"&"): (b"&", b"*")}


class Needs(NamedTuple):
    """What a file must hold for a query to match."""

    words: frozenset[bytes] = frozenset()
    # One text of each group, in any letter case.
    texts: tuple[tuple[bytes, ...], ...] = ()
    # Those of the words and texts that a string may spell in pieces.
    in_strings: frozenset[bytes] = frozenset()

    def has_texts(self, source: Source) -> bool:
        for group in self.texts:
            if not (any(map(source.holds, group)) or self._is_spelt_apart(group, source)):
                return False
        return True

    def _is_spelt_apart(self, group: tuple[bytes, ...], source: Source) -> bool:
        texts = self.in_strings.intersection(group)
        return bool(texts) and any(unspelt(text, source, in_string=True) for text in texts)


def needs_of(query: Query, coded: Mapping[str, CodedRule], language: str = "") -> Needs:
    if query.pattern:
        own = _pattern_needs(query, query.pattern)
    else:
        own = Needs(texts=_texts(query, coded, language))
    words, texts, in_strings = set(own.words), list(own.texts), set(own.in_strings)
    for condition in query.conditions:
        if condition.queries and not condition.negated:
            each = [needs_of(other, coded) for other in condition.queries]
            words.update(frozenset.intersection(*(needs.words for needs in each)))
            in_strings.update(*(needs.in_strings for needs in each))
            if len(each) == 1:
                texts += each[0].texts
            elif own.words and all(needs.texts for needs in each):
                texts.append(tuple(text for needs in each for text in needs.texts[0]))
    groups = tuple(group for group in texts if group and all(group))
    return Needs(frozenset(words), groups, frozenset(in_strings))


def _pattern_needs(query: Query, pattern: Pattern) -> Needs:
    words = frozenset(anchor.word for anchor in anchors(pattern))
    symbol, literals = b"" if words else operator(pattern), capture_literals(query)
    symbols = _SPELLINGS.get((pattern.kind, symbol), (symbol,))
    in_strings = (anchor.word for anchor in anchors(pattern) if anchor.in_string)
    return Needs(words, (symbols, literals), frozenset({*literals, *in_strings}))


def _texts(
    query: Query, coded: Mapping[str, CodedRule], language: str
) -> tuple[tuple[bytes, ...], ...]:
    if query.node:
        from guardlint.engine.nodes import needed_texts

        return tuple(needed_texts(query.node))
    if query.kind == "check":
        literals = coded[query.text].literals_in(language)
        return (tuple(literal.encode().lower() for literal in literals),)
    return (regex_literals(query.text),) if query.kind in REGEX_KINDS else ()


def offsets_of(wanted: Iterable[Needs], file: Source) -> Iterator[int]:
    """Yield an offset in a host for each place where a guest's rule may match."""
    searched = set()
    for needs in wanted:
        groups = [*((word.lower(),) for word in sorted(needs.words)), *needs.texts]
        if not groups:
            yield from range(len(file.data))
            return
        rarest = min(groups, key=lambda group: sum(map(file.lowered.count, group)))
        if rarest not in searched:
            searched.add(rarest)
            yield from (at for text in rarest for at in find_all(file.lowered, text))


class Index(Generic[T]):
    """Items by their longest word, so that the cost per file does not grow with their number."""

    def __init__(self, items: Iterable[tuple[Needs, T]]) -> None:
        self.items = list(items)
        self._by_word: dict[bytes, list[int]] = {}
        self._wordless: list[int] = []
        for number, (needs, _) in enumerate(self.items):
            if needs.words:
                self._by_word.setdefault(max(sorted(needs.words), key=len), []).append(number)
            else:
                self._wordless.append(number)
        self._needs = list(dict.fromkeys(needs for needs, _ in self.items))
        self._words = frozenset(word for needs, _ in self.items for word in needs.words)
        self._in_strings = {word for each in self._needs for word in each.words & each.in_strings}

    def select(self, source: Source) -> list[T]:
        """Return the items whose needs the source meets, in their own order."""
        if not self.items:
            return []
        present = source.words_among(self._words)
        if self._words and source.language:
            present |= self._meant(source, source.language, present)
        numbers = [number for word in present for number in self._by_word.get(word, ())]
        chosen = (self.items[number] for number in sorted(numbers + self._wordless))
        return [
            item for needs, item in chosen if needs.words <= present and needs.has_texts(source)
        ]

    def _meant(self, source: Source, language: Language, spelt: frozenset[bytes]) -> set[bytes]:
        """Return the words that a source may mean, and does not spell."""
        implied = self._words.intersection(language.implied(source))
        if not language.anchored:
            return set(implied)
        unsure = (implied | self._in_strings) - spelt
        return {w for w in unsure if unspelt(w, source, in_string=w in self._in_strings)}

    def hiding_in(self, source: Source, language: Language | None) -> list[Needs]:
        """Return the needs that code of the items' language may meet somewhere in a source."""
        implied = self._words.intersection(language.implied(source) if language else ())
        absent: set[bytes] = set()

        def has_words(needs: Needs) -> bool:
            for word in needs.words - implied:
                # In a host's string, an escape such as `\n` can run into the start of a word.
                if not source.has_ending(word.lower()):
                    absent.add(word)
                    return False
            return True

        wanted = self._needs if language is source.language else self._needs_in_hosts
        return [
            needs
            for needs in wanted
            if absent.isdisjoint(needs.words) and has_words(needs) and needs.has_texts(source)
        ]

    @cached_property
    def _needs_in_hosts(self) -> list[Needs]:
        """A host may join or escape a text between its words, as a Makefile's `$$` does."""
        return [
            Needs(each.words, tuple(tuple(map(unbroken, group)) for group in each.texts))
            for each in self._needs
        ]
