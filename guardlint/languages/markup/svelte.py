"""Svelte's components: scripts, `{ }`, blocks and directives."""

from __future__ import annotations

import re

from guardlint.languages.markup.braces import code_end, outermost
from guardlint.languages.markup.reader import MARKUP, Attribute, Reader, Tag
from guardlint.syntax.language import Language
from guardlint.syntax.source import Source

_KEYWORD = re.compile(rb"\s*(:else\s+if\b|[#:@]\w+|\.\.\.|(?=(?:const|let)\s)|)")
_CLOSING = re.compile(rb"\{\s*/[a-z]+\s*\}")
_COMMENT = re.compile(rb"//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z)")
# The text of a value, up to the next code in it.
_TEXTS = {
    b'"': re.compile(rb'[^"{]*'),
    b"'": re.compile(rb"[^'{]*"),
    b"": re.compile(rb"(?:[^\s>/{]|/(?!>))*"),
}
_FUNCTION = re.compile(rb"(?:use|transition|in|out|animate):([\w$.]+)(?:\||$)")
_SHORTHAND = re.compile(rb"(?:bind|class|style):([\w$]+)(?:\||$)")
_ITEM = re.compile(rb"(?s).*[\s)\]}_](as)[\s{\[]")


class Svelte(Reader):
    marks = re.compile(MARKUP + rb"|(?P<code>\{)")

    def __init__(self, host: Source) -> None:
        super().__init__(host)
        # The keyword of each open block.
        self._blocks: list[bytes] = []

    def script(self, tag: Tag, start: int, end: int, language: Language) -> None:
        if self.open or self._blocks:
            self.page_script(start, end, language)
        else:
            super().script(tag, start, end, language)

    def attribute(self, name: re.Match[bytes], element: bytes) -> tuple[Attribute, int]:
        data, start = self.data, name.start("name")
        if comment := _COMMENT.match(data, start):
            self.comments.append(comment.span())
            return Attribute(b"", start, None), comment.end()
        if data.startswith(b"{", start):
            end = self._after(start)
            return Attribute(b"", start, (start, end)), end
        if element in self.raw or not name["equals"]:
            return super().attribute(name, element)
        quote = data[name.end() : name.end() + 1]
        quote = quote if quote in _TEXTS else b""
        first = at = name.end() + len(quote)
        while (text := _TEXTS[quote].match(data, at)) and data.startswith(b"{", at := text.end()):
            at = self._after(at)
        return Attribute(name["name"], start, (first, at)), min(at + len(quote), len(data))

    def enter(self, tag: Tag) -> int:
        data, patterns = self.data, []
        for name, at, value in tag.attributes:
            start, end = value or (0, 0)
            if name.startswith(b"let:"):
                patterns.append(data[start + 1 : end - 1] if value else name[4:])
                continue
            if function := _FUNCTION.match(name):
                self.program.expression(at + function.start(1), at + function.end(1))
            elif not value and (short := _SHORTHAND.match(name)):
                self.program.shorthand(short[1], at, at + len(name))
            elif not name and (short := re.fullmatch(rb"\{\s*([\w$]+)\s*\}", data[start:end])):
                self.program.shorthand(short[1], start, end)
                continue
            while (start := data.find(b"{", start, end)) >= 0:
                start = self._mustache(start)
        if patterns:
            self.program.scope(b", ".join(patterns))
        return int(bool(patterns))

    def code(self, at: int) -> int:
        if closing := _CLOSING.match(self.data, at):
            self.program.close(len(self._blocks[-1:]))
            del self._blocks[-1:]
            return closing.end()
        end = self._mustache(at)
        self.tags.append((at, end))
        return end

    def _after(self, brace: int) -> int:
        return min(code_end(self.data, brace + 1) + 1, len(self.data))

    def _mustache(self, at: int) -> int:
        """Add the code in a pair of braces, and return where they end."""
        found = _KEYWORD.match(self.data, at + 1)
        assert found is not None
        keyword, start, program = b" ".join(found[1].split()), found.end(), self.program
        end = code_end(self.data, start)
        if keyword.startswith(b"#"):
            self._blocks.append(keyword)
            self._open_block(keyword, start, end)
        elif keyword == b":else if":
            program.code(b"} else if (", start, end, b") {\n")
        elif keyword == b":else" and self._blocks[-1:] == [b"#if"]:
            program.separate(b"} else {\n")
        elif keyword.startswith(b":"):
            program.close()
            self._bind(start, end)
        elif keyword == b"@const":
            program.code(b"", found.start(1) + 1, end, b";\n")
        elif re.compile(rb"(?:const|let)\s").match(self.data, start):
            program.code(b"", start, end, b";\n")
        elif outermost(self.data[start:end]).strip():
            program.expression(start, end)
        else:
            program.code(b"{", start, end, b"}\n")
        return min(end + 1, len(self.data))

    def _open_block(self, keyword: bytes, start: int, end: int) -> None:
        program, code = self.program, outermost(self.data[start:end])
        if keyword == b"#if":
            program.code(b"if (", start, end, b") {\n")
        elif keyword == b"#snippet":
            program.code(b"function ", start, end, b" {\n")
        elif keyword == b"#each":
            self._each(code, start, end)
        elif keyword == b"#await" and (clause := re.search(rb"\s(?:then|catch)(?![\w$])", code)):
            program.expression(start, start + clause.start())
            self._bind(start + clause.end(), end)
        else:
            program.expression(start, end)
            program.scope(b"")

    def _each(self, code: bytes, start: int, end: int) -> None:
        """`LIST as ITEM, INDEX (KEY)`, of which only the list is needed."""
        item = _ITEM.match(code)
        cut = item.span(1) if item else (code.find(b","), code.find(b",") + 1)
        cut = cut if cut[1] else (len(code), len(code))
        key = code.find(b"(", cut[1])
        self.program.expression(start, start + cut[0])
        self._bind(start + cut[1], start + key if key >= 0 else end)
        if key >= 0:
            self.program.expression(start + key + 1, start + code.rfind(b")"))

    def _bind(self, start: int, end: int) -> None:
        if self.data[start:end].strip():
            self.program.code(b"{let ", start, end, b";\n")
        else:
            self.program.scope(b"")


READER = Svelte
