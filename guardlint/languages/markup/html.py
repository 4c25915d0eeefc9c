"""HTML's scripts and event handlers, also in a page that a server fills in."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint.languages.markup.program import Program
from guardlint.languages.markup.reader import CLASSIC, Reader, Tag
from guardlint.syntax.fragment import STAND_IN, Fragment
from guardlint.syntax.language import Language, Span
from guardlint.syntax.sections import one_program, section
from guardlint.syntax.source import Source

# The tags of Jinja, Django, Go, Handlebars, Liquid, ERB, EJS, PHP and Thymeleaf. None of the
# expressions passes the opening of another tag, so an open one costs little.
_SERVER = re.compile(
    rb"(?s)\{#(?P<jinja>[\s-](?:(?!\{#|#\}).)*+)#\}"
    rb"|\{\{-?\s*(?P<go>/\*(?:(?!\{\{|\*/).)*+)\*/\s*-?\}\}"
    rb"|\{\{!(?P<handlebars>(?:(?!\{\{|-*\}\}).)*+)-*\}\}"
    rb"|<%(?:#|--)(?P<erb>(?:(?!<%|-*%>).)*+)-*%>"
    rb"|\{%-?\s*comment\b(?P<django>.*?)(?:\{%-?\s*endcomment\s*-?%\}|\Z)"
    rb"|\{\{\{[^{}]*\}\}\}|\{\{(?!\s*(?:[\w$]+\s*:\s|\.\.\.))(?:[^{}]|\{[^{}]*\})*+\}\}"
    rb"|\{%(?:(?!\{%|%\}).)*+%\}|<%(?:(?!<%|%>).)*+%>|<\?(?:php|=)(?:(?!<\?|\?>).)*+\?>"
    rb"|\[\[\$\{[^{}]*\}\]\]"
)
_OPENING = rb"(?:\{[{%]|<%|<\?php)[-+~_]?\s*"
_OTHER_BRANCH = re.compile(_OPENING + rb"(?:\}\s*)?(?:else|elif|elsif|elseif|empty)\b")
_BLOCK = re.compile(_OPENING + rb"#?(?:if\w*|unless|for|foreach|each|range|with|block|define)\b")
_END = re.compile(_OPENING + rb"(?:/|\}|end(?:if\w*|unless|for\w*|with|block|\b))")
# Other tags that write nothing.
_SILENT = re.compile(
    rb"\{%[-+]?\s*(?:end\w+|set|load|raw|verbatim|autoescape|localize|spaceless|assign)\b"
    rb"|\{\{-?\s*\$\w+\s*:?=|<%(?![=-])"
)
_VALUE, _NOTHING = b"\x01", b"\x02"
# In a script: a string, a comment, or a run of bytes that the server fills in or drops.
_PIECE = re.compile(
    rb"""(?P<string>"(?:[^"\\\r\n]|\\.)*+"|'(?:[^'\\\r\n]|\\.)*+')|//[^\r\n]*"""
    rb"|(?P<value>\x01[\x01\x02]*)|(?P<nothing>\x02+)"
)
_GENERATED = (
    rb"""(?i)<meta\s+(?:name=["']?generator["']?\s+content=["']?\w[^<>{]*"""
    rb"""|content=["']?\w[^<>{]*name=["']?generator["'\s/]*)>"""
    rb"|<!--[^<>]{0,200}?(?:\bgenerated (?:by|with|on|from)\b|auto-?generated|@generated)"
)
_HEAD_BYTES = 4000
# A person leaves far fewer tags than this on a line, on average.
_PACKED_TAGS = 25


def is_generated(page: bytes) -> bool:
    """Say whether a page names the tool that wrote it, or has been minified."""
    if page.count(b"><") >= _PACKED_TAGS * (page.count(b"\n") + 1):
        return True
    return re.search(_GENERATED, page[:_HEAD_BYTES]) is not None


class Html(Reader):
    """It reads a copy of the page in which the server's tags are masked."""

    raw = (b"script", b"style", b"textarea", b"title", b"xmp")

    def __init__(self, host: Source) -> None:
        super().__init__(host)
        self.data = _SERVER.sub(self._masked, host.data)
        # The scripts and handlers that share the page's global names.
        self._global: list[Fragment] = []

    def sections(self) -> Iterator[Source]:
        yield from one_program(self._global, CLASSIC, b"\n{}\n")
        yield from self.others

    def is_raw(self, tag: Tag) -> bool:
        return tag.name.lower() in self.raw

    def script(self, tag: Tag, start: int, end: int, language: Language) -> None:
        code = self._code(start, end, language)
        # In JSX, `a={{ b }}` is an object.
        if b"={{" in self.host.data[start:end] and section(code, language).root.raw.has_error:
            plain = self._filled(self.host.data[start:end], start, escaped=False)
            code = code if section(plain, language).root.raw.has_error else plain
        if language is CLASSIC and not language.is_minified(self.data[start:end]):
            self._global += [code] if code.data.strip() else []
        else:
            self.others.append(section(code, language))

    def enter(self, tag: Tag) -> int:
        for name, _, value in tag.attributes:
            if code := value and self._handler(name.lower(), *value):
                handler = Program(self.host)
                handler.insert(b"{", code[0], code[0])
                handler.extend(self._code(*code, CLASSIC, escaped=True))
                handler.separate(b"\n}")
                self._global.append(handler)
        return 0

    def _handler(self, name: bytes, start: int, end: int) -> Span | None:
        """Return the code in an attribute's value: an event's handler, or a `javascript:` link."""
        if name in (b"href", b"action"):
            scheme = re.compile(rb"(?i)\s*javascript:").match(self.data, start, end)
            return (scheme.end(), end) if scheme else None
        return (start, end) if re.fullmatch(rb"on[a-z]{3,}", name) and name != b"online" else None

    def _masked(self, tag: re.Match[bytes]) -> bytes:
        if tag.lastgroup:
            self.comments.append(tag.span(tag.lastgroup))
        controls = (_OTHER_BRANCH, _BLOCK, _END, _SILENT)
        is_silent = tag.lastgroup or any(each.match(tag[0]) for each in controls)
        return (_NOTHING if is_silent else _VALUE) * len(tag[0])

    def _code(self, start: int, end: int, language: Language, escaped: bool = False) -> Program:
        """Return a script with all its branches or, if those do not parse together, with the first."""
        code = self._filled(self.data[start:end], start, escaped)
        if _NOTHING in self.data[start:end] and section(code, language).root.raw.has_error:
            first = self._filled(self._first_branches(start, end), start, escaped)
            return code if section(first, language).root.raw.has_error else first
        return code

    def _first_branches(self, start: int, end: int) -> bytes:
        masked = bytearray(self.data[start:end])
        # For each open block, where its second branch starts.
        seconds: list[int | None] = []
        for tag in _SERVER.finditer(self.host.data[start:end]):
            if _OTHER_BRANCH.match(tag[0]):
                if seconds and seconds[-1] is None:
                    seconds[-1] = tag.start()
            elif _BLOCK.match(tag[0]):
                seconds.append(None)
            elif _END.match(tag[0]) and seconds and (second := seconds.pop()) is not None:
                masked[second : tag.end()] = _NOTHING * (tag.end() - second)
        return bytes(masked)

    def _filled(self, masked: bytes, start: int, escaped: bool) -> Program:
        """A string that the server writes into is no constant, so a name stands for all of it."""
        code, at = Program(self.host), start
        copy = code.unescaped if escaped else code.copy
        for piece in _PIECE.finditer(masked):
            if piece.lastgroup and (_VALUE in piece[0] or _NOTHING in piece[0]):
                copy(at, start + piece.start())
                at = start + piece.end()
                code.insert(b" " if piece["nothing"] else STAND_IN, start + piece.start(), at)
        copy(at, start + len(masked))
        return code


READER = Html
