"""Spell out the two ways to nest commands that the grammar misreads: backticks, and `((a) | b)`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from guardlint.languages.bash.grammar import without_heredocs
from guardlint.syntax.fragment import Fragment

if TYPE_CHECKING:
    import tree_sitter as ts

_BACKTICKS = rb"`(?:\\.|[^`\\])*+`"
# Escapes, single quotes and comments are found only to be passed over.
_IN_CODE = re.compile(
    rb"""\\.|\$'(?:\\.|[^'\\])*+'|'[^']*+'|(?<![^\s;&|(])#[^\n]*|["()]|%b""" % _BACKTICKS, re.DOTALL
)
_IN_QUOTES = re.compile(rb"""\\.|"|\$\(|%b""" % _BACKTICKS, re.DOTALL)


def may_be_misread(data: bytes | bytearray, raw: ts.Node) -> bool:
    """The grammar sees no error in backticks that nest or follow each other, but loses commands."""
    return raw.has_error or re.search(rb"\\`|`\s*`", data) is not None


def spelt_out(code: Fragment) -> Fragment:
    """Return a script with `$( a )` for each `` `a` ``, and `( (` where `((` opens two subshells."""
    result, done = Fragment(code.host), 0
    for start, end, is_quoted in sorted(_misread(bytes(code.data))):
        result.extend(code.part(done, start))
        if start == end:
            result.separate(b" ")
        else:
            result.insert(b"$( ", code.starts[start], code.ends[start])
            result.extend(spelt_out(_unescaped(code.part(start + 1, end - 1), is_quoted)))
            # The line end closes any comment.
            result.insert(b"\n)", code.starts[end - 1], code.ends[end - 1])
        done = end
    result.extend(code.part(done, len(code.data)))
    return result


def _misread(data: bytes) -> list[tuple[int, int, bool]]:
    """Return the spans of backticks, and the gaps within `((`, each with whether it is in quotes."""
    data = without_heredocs(data.replace(b"\r\n", b"\n\n"))
    found: list[tuple[int, int, bool]] = []
    # Where each open quote or parenthesis stands.
    openers: list[int] = []
    at = 0
    while True:
        is_quoted = bool(openers) and data.startswith(b'"', openers[-1])
        token = (_IN_QUOTES if is_quoted else _IN_CODE).search(data, at)
        if token is None:
            return found
        at = token.end()
        if token[0].startswith(b"`"):
            found.append((*token.span(), is_quoted))
        elif token[0] == b'"' and is_quoted:
            openers.pop()
        elif token[0] in (b'"', b"(", b"$("):
            openers.append(at - 1)
        elif token[0] == b")" and openers:
            opener = openers.pop()
            # To the shell, `((` is arithmetic only if `))` closes it.
            if data.endswith(b"(", 0, opener) and not data.startswith(b")", at):
                found.append((opener, opener, False))


def _unescaped(body: Fragment, is_quoted: bool) -> Fragment:
    """Drop the backslashes that only keep a character inside the backticks."""
    result, done = Fragment(body.host), 0
    for escape in re.finditer(rb'\\[\\`$"]' if is_quoted else rb"\\[\\`$]", bytes(body.data)):
        first, last = escape.start(), escape.end() - 1
        result.extend(body.part(done, first))
        result.insert(escape[0][1:], body.starts[first], body.ends[last])
        done = escape.end()
    result.extend(body.part(done, len(body.data)))
    return result
