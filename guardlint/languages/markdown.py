"""Markdown. Its tree holds what is not prose, for `text` rules to lie inside or outside of."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from guardlint.model import GuardlintError
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import (
    TESTS_BY_FOLDER,
)
from guardlint.syntax.language import Language, Span, suffix_of
from guardlint.syntax.literals import verbatim
from guardlint.syntax.source import Source, per_source
from guardlint.syntax.tree import Node

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

CODE_BLOCK = "code_block"  # "?language", content: fenced, indented, or in <pre>
CODE_SPAN = "code_span"  # content
HEADING = "heading"  # the value is its level as `#` signs; content

_FRONT_MATTER = r"(?s)\A(---|\+\+\+)[ \t]*\n(?=\S).*?\n\1[ \t]*(?=\n|\Z)"
_INLINE = (
    rb"(?s)\\.|(?P<comment><!--.*?(?:-->|\Z)|\{/\*.{0,2000}?\*/\})"
    rb"|(?<!`)(?P<ticks>`++)(?P<span>.+?)(?<!`)(?P=ticks)(?!`)"
    rb"|<(?P<tag>pre|code)\b[^<>]*>(?P<html>.*?)(?:</(?P=tag)>|\Z)"
)


def parse(source: Source) -> Node:
    return _read(source)[0]


@per_source
def _read(source: Source) -> tuple[Node, list[Span]]:
    """Return the tree and the comments."""
    text = verbatim(source.text(0, len(source.data)))
    text = re.sub(_FRONT_MATTER, lambda matter: "\n" * matter[0].count("\n"), text)
    tokens = _parser(suffix_of(source.path) == ".mdx").parse(text)
    comments: list[Span] = []
    nodes: list[Node] = []
    for index, token in enumerate(tokens):
        if token.type in ("fence", "code_block"):
            nodes.append(_code_block(source, token))
        elif token.type in ("inline", "html_block"):
            inner = list(_inline(source, *_span(source, token), comments))
            if index and tokens[index - 1].type == "heading_open":
                inner = [_heading(source, tokens[index - 1], token, inner)]
            nodes += inner
    return Node(source, "document", 0, len(source.data), children=nodes), comments


def comments(source: Source) -> Sequence[Span]:
    if b"<!--" not in source.data and b"{/*" not in source.data:
        return ()  # so that a `text` rule that finds nothing costs no parse
    return _read(source.root.source)[1]


def prepare(pattern: str) -> str:
    if not pattern.startswith(("#", "`", "~", "<")) and not pattern.endswith(("==", "--")):
        raise GuardlintError(
            "a Markdown pattern is a heading, a code block or a code span. "
            "For prose and links, use `text` with a regular expression."
        )
    return pattern


@cache
def _parser(mdx: bool) -> MarkdownIt:
    from markdown_it import MarkdownIt

    # The inline parser gives no positions. MDX has components in place of HTML and indented code.
    unused = ["inline", "text_join", "reference", *(["code", "html_block"] if mdx else [])]
    return MarkdownIt("commonmark", {"maxNesting": 100}).disable(unused)


def _span(source: Source, token: Token) -> Span:
    first, after = token.map or (0, 1)
    return source.line_starts[first], source.line_span(min(after, len(source.line_starts)))[1]


def _code_block(source: Source, token: Token) -> Node:
    start, end = _span(source, token)
    code, parts = token.content.removesuffix("\n"), []
    body = start, end
    if token.type == "fence":
        line = source.line(start)
        start = source.data.index(token.markup.encode(), start)
        if name := re.match(r"\s*([\w+#-]+)", token.info, re.ASCII):
            at = source.data.index(name[1].encode(), start)
            parts.append(Node(source, t.LABEL, at, at + len(name[1]), name[1], "?language"))
        last = min(line + code.count("\n") + 1, len(source.line_starts))
        body = (source.line_starts[line], source.line_span(last)[1]) if code else (end, end)
    parts.append(Node(source, t.STRING, *body, code))
    return Node(source, CODE_BLOCK, start, end, children=parts)


def _heading(source: Source, opening: Token, inline: Token, inner: list[Node]) -> Node:
    start, end = _span(source, opening)
    title = inline.content.encode()
    at = source.data.find(title, start, end)
    span = (at, at + len(title)) if at >= 0 else _span(source, inline)
    for node in inner:
        node.role = t.OPTIONAL
    content = Node(source, t.STRING, *span, inline.content, children=inner)
    return Node(source, HEADING, start, end, "#" * int(opening.tag[1]), children=[content])


def _inline(source: Source, start: int, end: int, comments: list[Span]) -> Iterator[Node]:
    """Yield the code in a stretch of prose, and add its comments to the list."""
    for found in re.compile(_INLINE).finditer(source.data, start, end):
        if found["comment"]:
            # Without its end it is only a comment where it opens the block.
            if found[0].endswith((b"-->", b"}")) or not source.data[start : found.start()].strip():
                comments.append(found.span())
        elif found["ticks"] or found["tag"]:
            body = found.span("span" if found["ticks"] else "html")
            content = Node(source, t.STRING, *body, verbatim(source.text(*body)))
            kind = CODE_BLOCK if found["tag"] == b"pre" else CODE_SPAN
            yield Node(source, kind, *found.span(), children=[content])


LANGUAGES = [
    Language(
        "markdown",
        (".md", ".markdown", ".mdx"),
        parse,
        aliases=("md", "mdx"),
        comments=comments,
        comment_syntax=("<!-- ", " -->"),
        prepare=prepare,
        whole_values=True,
        anchored=False,
        is_data=False,
        has_directives=False,
        tests=TESTS_BY_FOLDER,
        measures=None,
        idioms=None,
        manifests=(),
        embedded=(),
    )
]
