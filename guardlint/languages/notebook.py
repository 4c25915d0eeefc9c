"""Jupyter notebooks. The code cells of a Python notebook are one program, less IPython's own syntax."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from guardlint.languages import json as json_language
from guardlint.languages.python import PYTHON
from guardlint.model import GuardlintError
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import TESTS_BY_FOLDER
from guardlint.syntax.fragment import STAND_IN, Fragment
from guardlint.syntax.language import Language, Span
from guardlint.syntax.sections import comments_of, one_program, sections_in
from guardlint.syntax.source import Source, per_source
from guardlint.syntax.tree import Node

_ESCAPE = rb"(?i)\\ud[89ab]..\\u....|\\u....|\\."
_CELL_MAGIC = rb"(?:\s|#.*)*+%%(\w+).*\n?"
# The cell magics that run the rest of their cell as Python.
_RUNS_PYTHON = b"time timeit capture prun debug python python3 pypy ipytest px memit"
# A line for IPython: a magic, a shell command, a call for help, or a magic without its `%`.
_MAGIC = (
    rb"(?P<indent>[ \t]*+)(?P<target>[\w.,()\[\] \t]+=[ \t]*(?=!|%[A-Za-z]))?"
    rb"(?P<magic>(?:[%!?]|[\w.*\[\]]+\?\??[ \t]*\r?$|(?:pip|conda|mamba|cd|ls|cat|mkdir|rm|cp|mv|run"
    rb"|env|load_ext|matplotlib|timeit|time)[ \t]+(?!(?:if|in|is|and|or|not)\b)(?:[\w~]|[-./]\S))"
    rb"(?:\\\r?\n|.)*)\n?"
)
_TOKEN = (
    rb"""(?s)#[^\n]*|\\\r?\n|("{3}|'{3})(?:\\.|(?!\1).)*+(?:\1|\Z)"""
    rb"""|(["'])(?:\\.|(?!\2)[^\n])*+\2?|[(\[{}\])\n]"""
)


@per_source
def _sections(host: Source) -> list[Source]:
    cells = (_python(_text(host, strings)) for strings in _code_cells(host))
    return one_program([cell for cell in cells if cell.data.strip()], PYTHON, b"\n")


@per_source
def _document(host: Source) -> Node | None:
    values = [value for each in json_language.parse(host).children for value in each.children]
    return values[0] if len(values) == 1 and values[0].kind == t.OBJECT else None


def _code_cells(host: Source) -> Iterator[list[Node]]:
    """Yield the strings of each Python cell."""
    if (notebook := _document(host)) is None:
        raise GuardlintError(
            "it is not valid JSON, so its cells cannot be read. "
            "Mend it, or add it to `exclude` in the settings."
        )
    if not _is_python(_kernel(notebook)):
        return
    # Before version 4 the cells lay in worksheets, and their code was their `input`.
    for sheet in (notebook, *_items(_get(notebook, "worksheets"))):
        for cell in _items(_get(sheet, "cells")):
            kind, code = _get(cell, "cell_type"), _get(cell, "source") or _get(cell, "input")
            own = _get(cell, "metadata", "vscode", "languageId")
            if code and kind and kind.value == "code" and _is_python(own):
                strings = _items(code) or [code]
                yield [each for each in strings if host.data.startswith(b'"', each.start)]


def _kernel(notebook: Node | None) -> Node | None:
    language = _get(notebook, "metadata", "kernelspec", "language")
    return language or _get(notebook, "metadata", "language_info", "name")


def _has_other_kernel(source: Source) -> bool:
    """Most notebooks show at a glance that they are Python, and need not be parsed for this."""
    if re.search(rb'"kernelspec":\s*\{[^{}]*"language":\s*"python', source.data):
        return False
    try:
        return not _is_python(_kernel(_document(source)))
    except GuardlintError:
        return False  # a rule that needs its cells reports the cause


def _is_python(name: Node | None) -> bool:
    return name is None or not name.value or "python" in name.value.lower()


def _items(node: Node | None) -> Sequence[Node]:
    return node.children if node and node.kind != t.OBJECT else ()


def _get(node: Node | None, *keys: str) -> Node | None:
    for key in keys:
        pairs = node.children if node and node.kind == t.OBJECT else ()
        node = next((each.children[1] for each in pairs if each.children[0].value == key), None)
    return node


def _text(host: Source, strings: list[Node]) -> Fragment:
    import json

    cell = Fragment(host)
    for string, following in pairwise([*strings, None]):
        assert string is not None
        at = string.start + 1
        for escape in re.compile(_ESCAPE).finditer(host.data, at, string.end - 1):
            cell.copy(at, escape.start())
            at = escape.end()
            cell.insert(json.loads(b'"%b"' % escape[0]).encode(errors="replace"), *escape.span())
        cell.copy(at, string.end - 1)
        # A line's end takes in what stands between two strings, so removing a line removes its string.
        ends_line = at == string.end - 1 and cell.data.endswith(b"\n")
        if following and ends_line and b"\n" in host.data[at : following.start]:
            cell.ends[-1] = following.start + 1
    return cell


def _python(cell: Fragment) -> Fragment:
    """Leave out what only IPython reads. Where Python needs a statement or a value, a call stands in."""
    data, code = bytes(cell.data), Fragment(cell.host)
    at = 0
    while magic := re.compile(_CELL_MAGIC).match(data, at):
        if magic[1] not in _RUNS_PYTHON.split():
            return code
        at = magic.end()
    while at < len(data):
        magic = re.compile(_MAGIC, re.MULTILINE).match(data, at)
        # The code that `%time` and its like are given goes on until its brackets close.
        times = magic and magic["magic"].startswith((b"%time", b"%prun", b"%memit"))
        end = magic.end() if magic and not times else _statement_end(data, at)
        if magic is None:
            code.extend(cell.part(at, end))
        elif magic["indent"] or magic["target"]:
            start, last = magic.start("magic"), end - data.endswith(b"\n", 0, end)
            code.extend(cell.part(at, start))
            code.insert(STAND_IN + b"()", cell.starts[start], cell.ends[last - 1])
            code.extend(cell.part(last, end))
        at = end
    if code.data and not code.data.endswith(b"\n"):
        code.separate(b"\n")
    return code


def _statement_end(data: bytes, at: int) -> int:
    """Inside brackets and strings, a line that starts with `%` or `!` is Python."""
    depth = 0
    for token in re.compile(_TOKEN).finditer(data, at):
        depth += (token[0] in b"([{") - (token[0] in b")]}")
        if token[0] == b"\n" and depth <= 0:
            return token.end()
    return len(data)


def _parse(source: Source) -> Node:
    return Node(source, "file" if _document(source) else t.ERROR, 0, len(source.data))


def _comments(source: Source) -> Sequence[Span]:
    return comments_of(_sections(source)) if _document(source) else ()


def _line_starts(source: Source) -> list[int]:
    """Each cell also ends a line of its own, so that a comment speaks of no other cell."""
    sections = _sections(source) if _document(source) else []
    starts = (each.in_file(at, at)[0] for each in sections for at in each.line_starts)
    return sorted({0, *starts})


def _spelt(file: Source, at: int, text: str) -> str:
    """Where each line of a cell is a string on a line of the file, so is each new one."""
    import json

    line = file.data[slice(*file.line_span(file.line(at)))]
    own_line = re.fullmatch(rb'([ \t]*)"(?:[^"\\]|\\.)*+",?', line)
    between = f'\\n",\n{own_line[1].decode()}"' if own_line else "\\n"
    return between.join(json.dumps(each, ensure_ascii=False)[1:-1] for each in text.split("\n"))


NOTEBOOK = Language(
    name="notebook",
    aliases=("ipynb", "jupyter"),
    suffixes=(".ipynb",),
    parse=_parse,
    comments=_comments,
    # A comment is a line of a cell.
    comment_syntax=('"# ', '\\n",'),
    line_starts=_line_starts,
    contexts=(),
    spelt=_spelt,
    is_foreign=_has_other_kernel,
    is_data=False,
    has_directives=False,
    tests=TESTS_BY_FOLDER._replace(paths=r"(?:^|/)(?:tests?/|(?:test_[^/]*|[^/]*_test)\.ipynb$)"),
    measures=None,
    idioms=None,
    manifests=PYTHON.manifests,
    embedded=(sections_in(PYTHON, _sections),),
)

LANGUAGES = (NOTEBOOK,)
