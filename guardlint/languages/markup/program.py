"""Spell a component's scripts and template as one program, so that its names mean what they do there."""

from __future__ import annotations

import re

from guardlint.syntax.fragment import Fragment

_ENTITY = re.compile(rb"&(?:[a-zA-Z]\w{1,30}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")


class Program(Fragment):
    """Each part of a template stands in a block, so that it is no part of the statement before it."""

    def script(self, start: int, end: int) -> None:
        if self.data:
            self.separate(b"{}\n")
        self.copy(start, end)
        self.separate(b"\n")

    def code(
        self, before: bytes, start: int, end: int, after: bytes, escaped: bool = False
    ) -> None:
        """Add code between two pieces of scaffolding. If it is `escaped`, `&lt;` stands for `<`."""
        data = self.host.data
        closing = b"\n" + after if b"//" in data[start:end] else after
        self.separate(before)
        if escaped:
            self.unescaped(start, end)
        else:
            self.copy(start, end)
        self.separate(closing)

    def unescaped(self, start: int, end: int) -> None:
        for entity in _ENTITY.finditer(self.host.data, start, end):
            from html import unescape

            self.copy(start, entity.start())
            self.insert(unescape(entity[0].decode()).encode(), *entity.span())
            start = entity.end()
        self.copy(start, end)

    def expression(self, start: int, end: int, escaped: bool = False) -> None:
        if self.host.data[start:end].strip():
            self.code(b"{(", start, end, b")}\n", escaped)

    def shorthand(self, name: bytes, start: int, end: int) -> None:
        """Add the variable that an attribute stands for. It names the attribute too, so no fix changes it."""
        self.separate(b"{(")
        self.insert(name, start, end)
        self.separate(b")}\n")

    def scope(self, names: bytes) -> None:
        """Open a block in which these names, or those in this pattern, hide the outer ones."""
        self.separate(b"{let %b;\n" % names if names.strip() else b"{\n")

    def close(self, blocks: int = 1) -> None:
        self.separate(b"}\n" * blocks)
