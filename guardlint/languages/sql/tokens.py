"""Split SQL into leaves with sqlparse's lexer, and nest what stands in parentheses."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from guardlint.syntax import tree as t
from guardlint.syntax.language import Span
from guardlint.syntax.literals import number, verbatim
from guardlint.syntax.source import Source, per_source
from guardlint.syntax.tree import Node
from guardlint.tuples import NamedTuple

WORD = "word"  # a keyword or a name; one in quotes is a NAME
PARENTHESES = "parentheses"

_BODY = rb"(?is)(\b(?:as|do)\s+)(\$(?:[a-z_]\w*)?\$)(.*?)\2"


class Lexed(NamedTuple):
    tokens: list[Node]
    comments: list[Span]


@per_source
def lexed(source: Source) -> Lexed:
    leaves, comments, end = [], [], 0
    # In Latin-1 each byte is one character, so lengths are offsets.
    code = re.sub(_BODY, _opened, source.data).decode("latin-1")
    for category, text in _lexer().get_tokens(code):
        start, end = end, end + len(text)
        if category[0] == "Comment":
            comments.append((start, start + len(text.rstrip("\r\n"))))
        elif category[0] != "Text":
            leaves.append(_leaf(source, tuple(category), text, start, end))
    return Lexed(_nested(source, leaves), comments)


def _opened(body: re.Match[bytes]) -> bytes:
    """The body of a function is written as a string, but it is statements."""
    end = b";".ljust(len(body[2]))
    return body[1] + end + body[3] + end


@cache
def _lexer() -> Any:
    from sqlparse import keywords, lexer, tokens

    # These come before the library's own, which join some keywords and know fewer placeholders.
    first = [
        (r"[ \t\r\n\f]+", tokens.Whitespace),
        (r"[enb]?'\\'(?=[\s,);]|\Z)|[enb]?'(?:[^'\\]+|''|\\[\s\S])*+'", tokens.String.Single),
        (r"[a-z_\x80-\xff](?:[\w\x80-\xff]|\$(?![{$]))*", tokens.Keyword),
        (r"[(),;*]|<=>|<>|[<>!]=|=(?!=|>)|\+|-(?![->])", tokens.Punctuation),
        (
            r"\$?\{\{.*?\}\}|[$#]?\{[^{}]*\}|\?\d*|%(?:\(\w+\))?[sdvq]\b|@+\w+",
            tokens.Name.Placeholder,
        ),
        (r"\{%.*?%\}|\{#.*?#\}", tokens.Comment),
    ]
    instance: Any = lexer.Lexer()
    instance.clear()
    instance.set_SQL_REGEX([*first, *keywords.SQL_REGEX])
    return instance


def _leaf(source: Source, category: tuple[str, ...], lexeme: str, start: int, end: int) -> Node:
    text = lexeme.encode("latin-1").lower().decode(errors="replace")
    kind = t.TOKEN
    if category[0] == "Keyword":
        kind = WORD
    elif "Placeholder" in category:
        kind = t.UNKNOWN
    elif "Number" in category:
        kind, text = t.NUMBER, number(text)
    elif category[-1] == "Single":
        kind, text = t.STRING, verbatim(re.sub(r"['\\](')", r"\1", text[text.index("'") + 1 : -1]))
    elif category[0] == "Name" or category[-1] == "Symbol":
        kind, text = t.NAME, text.strip('"`[]')
    elif text in ("'", '"'):
        kind = _broken(source)
    elif text == "<>":
        text = "!="
    elif category[0] == "Literal":
        kind, text = t.STRING, verbatim(text.split("$", 2)[-1].rsplit("$", 2)[0])
    return Node(source, kind, start, end, text)


def _nested(source: Source, leaves: list[Node]) -> list[Node]:
    levels: list[list[Node]] = [[]]

    def close(end: int, kind: str) -> None:
        inner = levels.pop()
        inner[0].kind = kind
        levels[-1].append(Node(source, PARENTHESES, inner[0].start, end, children=inner))

    for leaf in [*leaves, None]:
        mark = ";" if leaf is None else leaf.value if leaf.kind == t.TOKEN else ""
        # A statement's end also ends what it left open, so that the next one is read afresh.
        while mark == ";" and len(levels) > 1:
            close(levels[-1][-1].end, _broken(source))
        if leaf is None:
            break
        if mark == "(":
            levels.append([leaf])
        elif mark == ")" and len(levels) > 1:
            close(leaf.end, t.TOKEN)
        else:
            leaf.kind = _broken(source) if mark == ")" else leaf.kind
            levels[-1].append(leaf)
    return levels[0]


def _broken(source: Source) -> str:
    """In a program, a string may well be a part of a statement."""
    return t.TOKEN if source.host else t.ERROR
