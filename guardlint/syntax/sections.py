"""What the hosts share whose files hold their own code in sections: components, pages, notebooks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from guardlint.syntax.fragment import Fragment, joined
from guardlint.syntax.language import Embedded, Language, Span
from guardlint.syntax.source import Source


def sections_in(language: Language, read: Callable[[Source], Iterable[Source]]) -> Embedded:
    """Declare that some of the sections which this function gives are in a language."""

    def find(host: Source, hits: Iterable[int]) -> Iterator[Source]:
        return (s for s in read(host) if s.language and s.language.name == language.name)

    return Embedded(language, find, is_section=True)


def section(fragment: Fragment, language: Language) -> Source:
    source = fragment.source(language)
    source.is_section = True
    return source


def one_program(parts: Sequence[Fragment], language: Language, between: bytes) -> list[Source]:
    """Join parts that share their names. One that does not parse stands alone, or it would hide the next."""

    def whole(kept: Sequence[Fragment]) -> list[Source]:
        return [section(joined(kept[0].host, kept, between), language)] if kept else []

    together = whole(parts)
    if len(parts) < 2 or not together[0].root.raw.has_error:
        return together
    alone = {part: whole([part])[0] for part in parts}
    broken = {part: source for part, source in alone.items() if source.root.raw.has_error}
    return [*whole([part for part in parts if part not in broken]), *broken.values()]


def comments_of(sections: Iterable[Source]) -> list[Span]:
    """Return where the comments of these sections lie in their file, in order."""
    spans = (source.in_file(*span) for source in sections for span in source.comments)
    return sorted(span for span in spans if span[0] < span[1])
