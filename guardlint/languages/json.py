"""JSON, with the comments and trailing commas that configuration files have."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from guardlint.languages.bash import Jobs, shell_in_jobs
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import (
    TESTS_BY_FOLDER,
)
from guardlint.syntax.data import (
    ARRAY,
    MOST_DEPTH,
    documents,
    pair,
    string_kind,
    too_deep,
)
from guardlint.syntax.editing import Editing
from guardlint.syntax.language import Context, Language, Span
from guardlint.syntax.literals import number
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

_STRING = rb'"(?:[^"\\\r\n]++|\\.)*+"'
_COMMENT = rb"//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_TOKEN = (
    rb"(?P<string>%b)|(?P<comment>%b)|(?P<unknown>\{\{[^{}]*\}\}|\$\{[^{}]*\})"
    rb"|(?P<number>-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)|(?P<constant>-?[A-Za-z_]\w*)|\S"
) % (_STRING, _COMMENT)
_COLLECTIONS = {b"{": (t.OBJECT, b"}"), b"[": (ARRAY, b"]")}

_Tokens = Iterator[re.Match[bytes]]


def parse(source: Source) -> Node:
    tokens = (each for each in re.finditer(_TOKEN, source.data) if each.lastgroup != "comment")
    values = []
    for token in tokens:
        try:
            values.append(_value(source, token, tokens, 0))
        except (ValueError, StopIteration):
            values.append(Node(source, t.ERROR, token.start(), len(source.data)))
            break
    return documents(source, values)


def comments(source: Source) -> Sequence[Span]:
    found = re.finditer(b"%b|(%b)" % (_STRING, _COMMENT), source.data)
    return [each.span() for each in found if each[1]]


def prepare(pattern: str) -> str:
    """Put braces around several entries that were written without them."""
    shape = re.sub(_STRING + rb"|\$\w+|\.\.\.", b"_", pattern.encode(errors="replace"))
    for _ in range(MOST_DEPTH):
        shape = re.sub(rb"[{\[][^{}\[\]]*[}\]]", b"_", shape)
    return f"{{{pattern}}}" if b":" in shape and b"," in shape.rstrip(b",") else pattern


def _value(source: Source, token: re.Match[bytes], tokens: _Tokens, depth: int) -> Node:
    if token[0] not in _COLLECTIONS:
        return _scalar(source, token)
    if depth >= MOST_DEPTH:
        raise too_deep()
    kind, closer = _COLLECTIONS[token[0]]
    start, children = token.start(), []
    token = next(tokens)
    while token[0] != closer:
        child = _value(source, token, tokens, depth + 1)
        if kind == t.OBJECT:
            if next(tokens)[0] != b":" or child.kind in (t.OBJECT, ARRAY):
                raise ValueError("an entry needs a key")
            child.kind = t.LABEL
            child = pair(child, _value(source, next(tokens), tokens, depth + 1))
        children.append(child)
        token = next(tokens)
        if token[0] == b",":
            token = next(tokens)
        elif token[0] != closer:
            raise ValueError("a comma is missing")
    return Node(source, kind, start, token.end(), children=children)


def _scalar(source: Source, token: re.Match[bytes]) -> Node:
    kind, value = token.lastgroup, token[0].decode(errors="replace")
    if kind is None:
        raise ValueError("a value is missing")
    if kind == t.STRING:
        value = _unescaped(value) if "\\" in value else value[1:-1]
        kind = string_kind(value)
    return Node(source, kind, *token.span(), number(value) if kind == t.NUMBER else value)


def _unescaped(literal: str) -> str:
    import json

    # Half a surrogate pair is valid JSON, but no text.
    return str(json.loads(literal, strict=False)).encode(errors="replace").decode()


def _faults(source: Source) -> int:
    """The parser here takes what a strict one does not, and a fix must not write that."""
    import json

    try:
        json.loads(source.text(0, len(source.data)))
    except (ValueError, RecursionError):
        return 1
    return 0


def _jobs(source: Source) -> Jobs:
    from guardlint.languages.bash.in_data import package_scripts

    return package_scripts(source)


LANGUAGES = [
    Language(
        "json",
        (".json", ".jsonc"),
        parse,
        aliases=("jsonc",),
        comments=comments,
        comment_syntax=("// ", ""),
        contexts=(Context("{", "}", t.PAIR), Context()),
        fillers=("{}", "{}: 0"),
        prepare=prepare,
        whole_values=True,
        faults=_faults,
        editing=Editing(has_styles=True),
        anchored=False,
        is_data=True,
        has_directives=False,
        tests=TESTS_BY_FOLDER,
        measures=None,
        idioms=None,
        manifests=(),
        embedded=(shell_in_jobs(_jobs),),
    )
]
