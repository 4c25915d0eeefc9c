"""Go through the tags, comments and scripts of markup. A dialect says what its own marks mean."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from guardlint.languages.javascript import JAVASCRIPT, TYPESCRIPT
from guardlint.languages.markup.program import Program
from guardlint.syntax.language import Language, Span
from guardlint.syntax.sections import section
from guardlint.syntax.source import Source

# A section's grammar goes by its language's first suffix.
TSX = TYPESCRIPT._replace(suffixes=(".tsx",))
assert JAVASCRIPT.idioms is not None
# A script that is no module cannot import.
CLASSIC = JAVASCRIPT._replace(
    idioms=JAVASCRIPT.idioms._replace(add_imports=lambda statements, source: None)
)
_BY_LANG = {b"ts": TYPESCRIPT, b"typescript": TYPESCRIPT, b"tsx": TSX}
_BY_TYPE = {
    **dict.fromkeys(
        (b"", b"javascript", b"x-javascript", b"ecmascript", b"babel", b"jsx"), CLASSIC
    ),
    b"module": JAVASCRIPT,
    b"typescript": TYPESCRIPT,
}
_VOID = frozenset(b"area base br col embed hr img input link meta param source track wbr".split())

MARKUP = (
    rb"(?P<comment><!--(?:-?>|(?s:.*?)(?:-->|\Z)))"
    rb"|(?P<tag><[A-Za-z][^\s/>{]*)|</(?P<closing>[A-Za-z][^\s/<>]*)\s*>?"
)
_ATTRIBUTE = re.compile(
    rb"(?:\s|/(?![>/*]))*+"
    rb"(?:(?P<end>/?>|\Z)|(?P<name>[^\s>](?:[^\s=>/]|/(?!>))*+)(?P<equals>\s*=\s*)?)"
)
_VALUE = re.compile(rb""""([^"]*)"?|'([^']*)'?|((?:[^\s>/]|/(?!>))*)""")
_STYLE_COMMENT = re.compile(rb"/\*(?s:.*?)(?:\*/|\Z)|(?<![^\s;])//[^\r\n]*")


class Attribute(NamedTuple):
    name: bytes
    start: int
    # Without its quotes.
    value: Span | None


class Tag(NamedTuple):
    name: bytes
    attributes: list[Attribute]
    end: int
    # Whether no content and no closing tag follow.
    is_empty: bool


class Reader:
    """One pass over a file. `program` collects the code that shares the file's names."""

    # What opens a comment, a tag, or code of the dialect.
    marks = re.compile(MARKUP)
    # The elements whose content is no markup.
    raw: tuple[bytes, ...] = (b"script", b"style")

    def __init__(self, host: Source) -> None:
        self.host, self.data = host, host.data
        self.comments: list[Span] = []
        self.tags: list[Span] = []
        self.program, self.language = Program(host), JAVASCRIPT
        # The scripts that have names of their own.
        self.others: list[Source] = []
        # The open elements, each with the number of blocks that it has opened in the program.
        self.open: list[tuple[bytes, int]] = []
        self._open_names: Counter[bytes] = Counter()

    def read(self, at: int = 0) -> None:
        while mark := self.marks.search(self.data, at):
            at = self.step(mark)
        while self.open:
            self.leave(self.open[-1][0])

    def sections(self) -> Iterator[Source]:
        yield section(self.program, self.language)
        yield from self.others

    def step(self, mark: re.Match[bytes]) -> int:
        """Read what starts at a mark, and return where it ends."""
        if mark.lastgroup == "comment":
            self.comments.append(mark.span())
            return mark.end()
        if mark.lastgroup == "closing":
            self.leave(mark["closing"])
            return mark.end()
        if mark.lastgroup != "tag":
            return self.code(mark.start())
        earlier = len(self.tags)
        tag = self._tag(mark[0][1:], mark.end())
        # Those in its attributes are a part of it.
        self.tags[earlier:] = [(mark.start(), tag.end)]
        if self.is_raw(tag) and not tag.is_empty:
            closing = re.compile(rb"(?i)</%b\s*>|\Z" % re.escape(tag.name))
            end = next(closing.finditer(self.data, tag.end))
            self.content(tag, tag.end, end.start())
            return end.end()
        self.open.append((tag.name, self.enter(tag)))
        self._open_names[tag.name] += 1
        if tag.is_empty:
            self.leave(tag.name)
        return tag.end

    def leave(self, name: bytes) -> None:
        """Close an element, and those in it whose closing tags are left out."""
        before = self._open_names[name]
        while before and self._open_names[name] == before:
            inner, blocks = self.open.pop()
            self._open_names[inner] -= 1
            self.program.close(blocks)

    def code(self, at: int) -> int:
        """Read what a mark of the dialect opens, and return where it ends."""
        return at + 1

    def enter(self, tag: Tag) -> int:
        """Add the code in a tag's attributes, and return how many blocks stay open for its content."""
        return 0

    def is_raw(self, tag: Tag) -> bool:
        return tag.name in self.raw

    def content(self, tag: Tag, start: int, end: int) -> None:
        """Read the content of a raw element."""
        if tag.name.lower() == b"style":
            self.comments += (
                each.span() for each in _STYLE_COMMENT.finditer(self.data, start, end)
            )
        elif tag.name.lower() == b"script" and (language := self.language_of(tag)):
            self.script(tag, start, end, language)

    def script(self, tag: Tag, start: int, end: int, language: Language) -> None:
        """Add one of the component's own scripts."""
        self.program.script(start, end)
        if language.name == TYPESCRIPT.name and self.language is not TSX:
            self.language = language

    def page_script(self, start: int, end: int, language: Language) -> None:
        """Add a script that runs apart from the component."""
        own = Program(self.host)
        own.script(start, end)
        self.others.append(section(own, language))

    def language_of(self, script: Tag) -> Language | None:
        """None for a block of data, such as JSON or a template."""
        kind = (self.value(script, b"type") or b"").partition(b";")[0].rpartition(b"/")[2]
        return _BY_LANG.get(self.value(script, b"lang") or b"") or _BY_TYPE.get(kind.strip())

    def value(self, tag: Tag, name: bytes) -> bytes | None:
        """Return an attribute's value in lower case; None if the tag has no such attribute."""
        for attribute in tag.attributes:
            if attribute.name.lower() == name:
                return self.data[slice(*attribute.value or (0, 0))].lower()
        return None

    def attribute(self, name: re.Match[bytes], element: bytes) -> tuple[Attribute, int]:
        """Read the attribute that starts with this match, and return where it ends."""
        value = _VALUE.match(self.data, name.end()) if name["equals"] else None
        span = value.span(value.lastindex or 0) if value else None
        return Attribute(name["name"], name.start("name"), span), (value or name).end()

    def _tag(self, name: bytes, at: int) -> Tag:
        attributes = []
        while (found := _ATTRIBUTE.match(self.data, at)) and found["name"]:
            attribute, at = self.attribute(found, name)
            attributes.append(attribute)
        assert found is not None
        return Tag(name, attributes, found.end(), found["end"] == b"/>" or name in _VOID)
