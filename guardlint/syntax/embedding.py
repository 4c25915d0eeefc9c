"""Follow what a language declares to be embedded in it, to any depth."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from guardlint.syntax.language import Embedded, Language
from guardlint.syntax.source import Source, find_all


def embedded_in(host: Language | None) -> Sequence[Embedded]:
    return host.embedded if host else ()


def guests(host: Language | None) -> list[Language]:
    """Return each language that can lie in a host's code, directly or inside another guest."""
    found: dict[str, Language] = {}
    for embedded in embedded_in(host):
        for language in (embedded.language, *guests(embedded.language)):
            found.setdefault(language.name, language)
    return list(found.values())


def may_hold(host: Source, embedded: Embedded) -> bool:
    """Return False where a glance shows that a source holds no such code."""
    return not embedded.signs or any(sign in host.data for sign in embedded.signs)


def extract(host: Source, embedded: Embedded, hits: Iterable[int]) -> Iterator[Source]:
    """Yield at least those pieces of embedded code that hold one of these offsets."""
    for source in embedded.find(host, hits):
        source.is_section = embedded.is_section
        yield source


def fragments_holding(host: Source, text: bytes) -> Iterator[Source]:
    """Yield at least the embedded code, at any depth, that holds a text given in lower case."""
    if host.language is None or not host.holds(text):
        return
    for embedded in host.language.embedded:
        if may_hold(host, embedded):
            for fragment in extract(host, embedded, find_all(host.lowered, text)):
                yield fragment
                yield from fragments_holding(fragment, text)


def with_sections(source: Source) -> Iterator[Source]:
    """Yield a source and its sections: all the code that is the file's own, and no string's."""
    yield source
    for embedded in embedded_in(source.language):
        if embedded.is_section and may_hold(source, embedded):
            for section in extract(source, embedded, range(len(source.data))):
                yield from with_sections(section)


def all_sections(file: Source, languages: Sequence[Language]) -> Source | None:
    """Join a file's sections, in the first of these languages that one of them has; None if none does."""
    from guardlint.syntax.fragment import Fragment

    sections = [source for source in with_sections(file) if source.host is file]
    names = {language.name for language in languages}
    own = (source.language for source in sections if source.language)
    language = next((each for each in own if each.name in names), None)
    if language is None or len(sections) == 1:
        return sections[0] if language else None
    whole = Fragment(file)
    for source in sections:
        whole.data += source.data
        whole.starts += source.offsets
        whole.ends += source.ends
        whole.separate(b"\n")
    joined = whole.source(language)
    joined.is_section = True
    return joined
