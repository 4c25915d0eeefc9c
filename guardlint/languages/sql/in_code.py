"""Find the strings of a program that are SQL."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from guardlint.syntax import tree as t
from guardlint.syntax.appended import added_after, is_item, with_added
from guardlint.syntax.fragment import Fragment
from guardlint.syntax.host_strings import TEXTS, called, strings_of, text_of, whole_text
from guardlint.syntax.source import Source, find_all
from guardlint.syntax.tree import Node

_BLANK = rb"(?:[\s(|\\]|(?<=\\)[nrt]|--[^\n]*\n|/\*[^*]*\*/)"
_OBJECT = (
    rb"(?:table|index|view|schema|database|sequence|function|trigger|type|extension|role|user)"
)
# In a file, in lower case: how a string that may be SQL starts. No other file is parsed.
_START = (
    rb"(?=%b{0,400}+(?:(?:explain(?: analyze)?|begin;?)\s+)?"
    rb"(?:select(?:\s|\\[nrt]|\*)(?:[\s\w.]{0,40}[(*\d$]|[^;]{0,4000}?\bfrom\b)"
    rb"|(?:insert|merge|replace|delete)\s[^;]{0,24}?\b(?:into|from)\b|update\s[^;]{1,120}?\bset\s"
    rb"|with\s[^;.]{1,200}?\bas(?: \w+)*\s*\(|(?:create|alter|drop)\s+(?:\w+\s+){0,3}%b\s"
    rb"|(?:truncate|grant|lock table)\s"
    rb"|(?:where|having)\s+[^\s;]+\s*(?:[=<>!]|in\s*\(|is (?:not )?null|like\s)))"
    % (_BLANK, _OBJECT)
)
_TAG_ENDS = (b"sql", b"SQL", b"Sql", b"Raw", b".raw", b".having")
_AFTER_TAG = re.compile(rb"(?:<[^`;]{1,400}>)?(?:`|\(\s*[\"'`])")
_NAME = rb"[\w.\"`\[\]${}%]+"
_STATEMENT = re.compile(
    rb"%b*+(?:explain(?: analyze)?\s+|begin\W+)?(?:select\b(?:.*\bfrom\b|\s*[\w.]*\s*[(*\d$])"
    rb"|(?:insert|merge)\s+(?:\w+\s+){0,2}into\s|(?-i:REPLACE INTO|LOCK TABLE)\s|delete\s+(?:\w+\s+)?from\s"
    rb"|update\s+(?:%b\s+){1,3}set\s|with\s+(?:recursive\s+)?%b\s*(?:\([^()]*\))?\s*as\b[\w\s]*\("
    rb"|(?:create|alter|drop)\s+(?:\w+\s+){0,3}%b\s"
    rb"|truncate\s+(?:table\s|%b\s*(?:;|cascade|restart|$))|grant\s.*\son\s.*\sto\s"
    rb"|(?-i:WHERE|HAVING)\s)" % (_BLANK, _NAME, _NAME, _OBJECT, _NAME),
    re.IGNORECASE | re.DOTALL,
)
_QUOTED = rb"'[^']*'|\"[^\"]*\"|--[^\n]*|/\*.*?\*/"
_PROSE = re.compile(
    rb"(?i:(?<![\w.:@$])(?:the|your|this|that|please|instead|should|failed)(?![\w.]))"
    rb"|[a-z)][.!:]\s*$|[a-z][.:] +[A-Za-z%$]|\A\s*[A-Z][a-z]+ [a-z ]+\Z"
)
# What these are given is SQL, though it may be only a part of a statement.
_TAGS = r"\w*(?:[sS]ql|SQL|Raw)|raw|having"


def queries(host: Source) -> Iterator[Fragment]:
    seen: set[Node] = set()
    for at in sorted(_openers(host)):
        literal = host.root.at(at)
        if literal.kind not in (*TEXTS, t.TEXT) or (whole := whole_text(literal)) in seen:
            continue
        seen.add(whole)
        # A string that is a statement on its own is a docstring, or else a result.
        if whole.parent and (whole.parent.kind != t.STATEMENT or strings_of(whole).last_is_value):
            fragment = text_of(whole)
            if fragment.data.lstrip().startswith(b"|"):
                # The margin that Kotlin's `trimMargin` removes.
                fragment.data[:] = re.sub(rb"(?m)^([ \t]*)\|", rb"\1 ", fragment.data)
            if _is_tagged(whole) or _is_statement(bytes(fragment.data)):
                added = list(takewhile(_continues, added_after(whole)))
                seen.update(added)
                yield with_added(fragment, added)


def _continues(piece: Node) -> bool:
    """A list may hold the parts of one query, or several queries."""
    text = bytes(text_of(piece).data) if is_item(piece) else b""
    return not _STATEMENT.match(text) or text.split()[0] in (b"WHERE", b"HAVING")


def _openers(host: Source) -> Iterator[int]:
    data = host.data
    opening = host.language.strings.opening if host.language else b""
    yield from (found.end() for found in re.finditer(b"(?:%b)%b" % (opening, _START), host.lowered))
    ends = (at + len(tag) for tag in _TAG_ENDS for at in find_all(data, tag))
    yield from (found.end() - 1 for end in ends if (found := _AFTER_TAG.match(data, end)))


def _is_tagged(text: Node) -> bool:
    call = text.parent
    if call and call.kind == t.ARGUMENTS and call.children[0] is text:
        call = call.parent
    if call is None or call.kind != t.CALL:
        return False
    return call.operands[0].text != "String.raw" and bool(re.fullmatch(_TAGS, called(call)))


def _is_statement(text: bytes) -> bool:
    code = re.sub(_QUOTED, b"0", text, flags=re.DOTALL)
    return bool(_STATEMENT.match(text)) and not _PROSE.search(code)
