"""Vue's single-file components: scripts, `{{ }}` and directives."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint.languages.markup.program import Program
from guardlint.languages.markup.reader import MARKUP, Attribute, Reader, Tag
from guardlint.syntax.language import Language, Span
from guardlint.syntax.sections import section
from guardlint.syntax.source import Source

_SETUP = rb"""<script(?=\s)(?:"[^"]*"|'[^']*'|[^<>"'])*?\ssetup\b"""
_LOOP = re.compile(rb"(?s)\s*(?:\((.*?)\)|(\S.*?)(?<!\s))\s+(?:in|of)\s")
_SLOT = re.compile(rb"#|v-slot\b|slot-scope$")
_DIRECTIVE = re.compile(rb"[:@#.]|v-")
_IN_PUG = re.compile(
    rb"""(?m)^[ \t]*(?P<comment>//[^\r\n]*)|(?P<code>\{\{)"""
    rb"""|(?<=[\s(,])(?P<name>(?:[:@#]|v-)[^\s=(),]+)=(?:"([^"]*)"|'([^']*)')"""
)


class Vue(Reader):
    marks = re.compile(MARKUP + rb"|(?P<code>\{\{)")

    def __init__(self, host: Source) -> None:
        super().__init__(host)
        # The template sees the names of the scripts only if one of them is `setup`.
        self._scripts = self.program if re.search(_SETUP, host.data) else Program(host)
        # The number of elements around the one with `v-pre` that is open.
        self._verbatim_at: int | None = None

    def sections(self) -> Iterator[Source]:
        if self._scripts is not self.program:
            yield section(self._scripts, self.language)
        yield from super().sections()

    def is_raw(self, tag: Tag) -> bool:
        """So is a custom block, such as `<i18n>`."""
        is_html = tag.name == b"template" and self.value(tag, b"lang") in (None, b"html")
        return super().is_raw(tag) or not (self.open or is_html)

    def content(self, tag: Tag, start: int, end: int) -> None:
        if tag.name == b"template":
            self._pug(start, end)
        else:
            super().content(tag, start, end)

    def script(self, tag: Tag, start: int, end: int, language: Language) -> None:
        if self.open:
            self.page_script(start, end, language)
            return
        template, self.program = self.program, self._scripts
        super().script(tag, start, end, language)
        self.program = template

    def code(self, at: int) -> int:
        if not self.open or self._verbatim_at is not None:
            return at + 2
        return self._interpolation(at, len(self.data))

    def enter(self, tag: Tag) -> int:
        if self._verbatim_at is None and self.value(tag, b"v-pre") is not None:
            self._verbatim_at = len(self.open)
        if self._verbatim_at is not None:
            return 0
        loops = (self._loop(each.value) for each in tag.attributes if each.name == b"v-for")
        names, _ = next(loops, ((0, 0), 0))
        item = self.data[slice(*names)]
        # A slot's names are for the content alone. A loop's are for the other attributes too.
        inner = [item] if item else []
        blocks = 0
        for each in tag.attributes:
            if each.value and each.name in (b"v-if", b"v-else-if"):
                self.program.code(b"if (", *each.value, b") {\n", escaped=True)
                blocks += 1
            elif each.value and _SLOT.match(each.name):
                self._directive(each)
                inner.append(self.data[slice(*each.value)])
            elif item and each.name != b"v-for" and _DIRECTIVE.match(each.name):
                self.program.scope(item)
                self._directive(each)
                self.program.close()
            elif _DIRECTIVE.match(each.name):
                self._directive(each)
        for pattern in inner:
            self.program.scope(pattern)
        return blocks + len(inner)

    def leave(self, name: bytes) -> None:
        super().leave(name)
        if self._verbatim_at is not None and len(self.open) <= self._verbatim_at:
            self._verbatim_at = None

    def _directive(self, attribute: Attribute) -> None:
        name, at, value = attribute
        if argument := re.search(rb"\[(.+)\]", name):
            self.program.expression(at + argument.start(1), at + argument.end(1))
        if value is None:
            if short := re.fullmatch(rb"(?::|v-bind:)([\w-]+)(?:\.\w+)*", name):
                variable = re.sub(rb"-(\w)", lambda dash: dash[1].upper(), short[1])
                self.program.shorthand(variable, at, at + len(name))
        elif name == b"v-for":
            names, start = self._loop(value)
            self._pattern(*names)
            self.program.expression(start, value[1], escaped=True)
        elif _SLOT.match(name):
            self._pattern(*value)
        elif name.startswith((b"@", b"v-on:")):
            self.program.code(b"{", *value, b"}\n", escaped=True)
        else:
            self.program.expression(*value, escaped=True)

    def _pattern(self, start: int, end: int) -> None:
        """Add a pattern for the sake of its default values."""
        if b"=" in self.data[start:end]:
            self.program.code(b"{let ", start, end, b"}\n", escaped=True)

    def _loop(self, value: Span | None) -> tuple[Span, int]:
        """Return the names of a `v-for`, and where what it goes through starts."""
        start, end = value or (0, 0)
        found = _LOOP.match(self.data, start, end)
        return (found.span(found.lastindex or 0), found.end()) if found else ((0, 0), start)

    def _interpolation(self, at: int, limit: int) -> int:
        end = self.data.find(b"}}", at + 2, limit)
        end = limit if end < 0 else end
        self.program.expression(at + 2, end, escaped=True)
        self.tags.append((at, min(end + 2, limit)))
        return min(end + 2, limit)

    def _pug(self, at: int, end: int) -> None:
        """Directives and `{{ }}` are spelt as in HTML. What they bind is not followed."""
        while found := _IN_PUG.search(self.data, at, end):
            at = found.end()
            if found["comment"]:
                self.comments.append(found.span("comment"))
            elif found["code"]:
                at = self._interpolation(found.start(), end)
            else:
                value = found.span(found.lastindex or 0)
                self._directive(Attribute(found["name"], found.start(), value))


READER = Vue
