"""Astro's components: the front matter, `{ }` with markup in it, and the browser's scripts."""

from __future__ import annotations

import re

from guardlint.languages.javascript import TYPESCRIPT
from guardlint.languages.markup.braces import code_end
from guardlint.languages.markup.reader import MARKUP, TSX, Attribute, Reader, Tag
from guardlint.syntax.fragment import STAND_IN
from guardlint.syntax.language import Language
from guardlint.syntax.source import Source

_FRONT_MATTER = re.compile(rb"(?s)(?:\s|<!--.*?-->)*+---(.*?)(?:(?<=[\r\n])[ \t]*---|\Z)")
_OPENS = re.compile(rb"\s*+<(?:!--|>|[A-Za-z][\w:.-]*[\s/>])")
_NESTED = re.compile(MARKUP + rb"|(?P<code>\{)|(?P<fragment></?>)|(?P<end>\})")
_ONLY_COMMENTS = re.compile(rb"(?:\s|//[^\r\n]*|/\*(?:[^*]|\*(?!/))*+\*/)*+\}")
_TEMPLATE = re.compile(rb"(?s)`(?:[^`\\]|\\.)*+`?")


class Astro(Reader):
    """Markup inside code is spelt as JSX that holds only the code in that markup."""

    marks = re.compile(MARKUP + rb"|(?P<code>\{)")

    def __init__(self, host: Source) -> None:
        super().__init__(host)
        self.language = TYPESCRIPT

    def read(self, at: int = 0) -> None:
        if matter := _FRONT_MATTER.match(self.data):
            above = re.compile(rb"(?s)<!--.*?-->").finditer(self.data, 0, matter.start(1))
            self.comments += (comment.span() for comment in above)
            self.program.script(*matter.span(1))
        super().read(matter.end() if matter else at)

    def is_raw(self, tag: Tag) -> bool:
        return super().is_raw(tag) or self.value(tag, b"is:raw") is not None

    def script(self, tag: Tag, start: int, end: int, language: Language) -> None:
        # Astro compiles a script with no attribute as TypeScript, and leaves any other as it is.
        self.page_script(start, end, language if tag.attributes else TYPESCRIPT)

    def attribute(self, name: re.Match[bytes], element: bytes) -> tuple[Attribute, int]:
        data, start = self.data, name.start("name")
        at = name.end() if name["equals"] and not data.startswith(b"{", start) else start
        if short := re.compile(rb"\{\s*([\w$]+)\s*\}").match(data, start):
            self.program.shorthand(short[1], *short.span())
            end = short.end()
        elif data.startswith(b"{", at):
            end = self.code(at)
        elif template := _TEMPLATE.match(data, at):
            self.program.expression(*template.span())
            end = template.end()
        else:
            return super().attribute(name, element)
        return Attribute(name["name"], start, (at, end)), end

    def code(self, at: int) -> int:
        data, program = self.data, self.program
        if comments := _ONLY_COMMENTS.match(data, at + 1):
            program.code(b"{", at + 1, comments.end() - 1, b"}\n")
            return comments.end()
        spread = re.compile(rb"\s*\.\.\.").match(data, at + 1)
        start = copied = spread.end() if spread else at + 1

        def markup(opening: int) -> int:
            nonlocal copied
            if not _OPENS.match(data, opening):
                return opening
            program.copy(copied, opening)
            copied = self._markup(opening)
            return copied

        program.separate(b"{(")
        end = code_end(data, start, markup)
        program.code(b"", copied, end, b")}\n")
        return min(end + 1, len(data))

    def _markup(self, at: int) -> int:
        """Read the elements that stand in a row in code, and return where they end."""
        self.language, outside = TSX, len(self.open)
        self.program.insert(b"<>" + STAND_IN, at, at)
        fragments = 0
        while (mark := _NESTED.search(self.data, at)) and mark.lastgroup != "end":
            if mark.lastgroup == "fragment":
                at, fragments = mark.end(), fragments + (1 if mark[0] == b"<>" else -1)
            else:
                at = self.step(mark)
            is_done = len(self.open) <= outside and fragments <= 0
            if is_done and not _OPENS.match(self.data, at):
                break
        while len(self.open) > outside:
            self.leave(self.open[-1][0])
        self.program.insert(b"</>", at, at)
        return at


READER = Astro
