"""Respell, at the same length, the valid shell that tree-sitter-bash rejects or crashes on."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from guardlint.syntax.grammar import Grammar

if TYPE_CHECKING:
    import tree_sitter as ts

# An expression that a workflow or a template fills in before the shell runs.
TEMPLATED = r"\$\{\{(?:[^{}]|\{[^{}]*\})*\}\}"
# The grammar's scanner crashes on some characters beyond ASCII, and none of them is syntax.
_ASCII = bytes(range(128)) + b"x" * 128
_HEREDOC = rb"(?<!<)<<(-?)[ \t]*(['\"\\]?)([\w.-]+)['\"]?"


def _respell(data: bytes) -> bytes:
    data = data.translate(_ASCII).replace(b"\\\r\n", b" \\\n").replace(b"\r\n", b"\n\n")
    data = re.sub(TEMPLATED.encode(), lambda found: _plain(found[0], b"${", b"}"), data)
    # The grammar joins a line that starts with `\git` to the one before it.
    return re.sub(rb"(?m)^\\(?=\w)", b" ", data)


def _repair(data: bytes, root: ts.Node) -> bytes:
    return _without_heredocs(data)


def _plain(text: bytes, opener: bytes, closer: bytes) -> bytes:
    """Return a name of the same length between these brackets."""
    return opener + b"x" * (len(text) - len(opener) - len(closer)) + closer


def _without_heredocs(data: bytes) -> bytes:
    """Turn `<<EOF` into `< EOF`, and blank the document."""
    result = bytearray(data)
    resume = 0
    for found in re.finditer(_HEREDOC, data):
        before = data[data.rfind(b"\n", 0, found.start()) + 1 : found.start()]
        if result[found.start()] != ord("<") or _is_text(before):
            continue
        line_end = re.compile(rb"(?<!\\)\n|\Z").search(data, found.end())
        start = max(resume, line_end.start() if line_end else 0)
        last = re.compile(rb"\n[ \t]*%b(?=\)?(?:\n|\Z))" % re.escape(found[3])).search(data, start)
        if last:
            result[found.start() + 1 : found.end(1)] = b" " * (1 + len(found[1]))
            result[start : last.end()] = b"\n".ljust(last.end() - start)
            resume = last.end()
    return bytes(result)


def _is_text(before: bytes) -> bool:
    """Say whether the start of a line leaves a quote or a comment open."""
    rest = re.sub(rb"""\\.|'[^']*'|"(?:\\.|[^"\\])*\"""", b"", before.rpartition(b"$(")[2])
    return re.search(rb"""['"]|(?:^|\s)#""", rest) is not None


GRAMMAR = Grammar(
    wheel=lambda path: "tree_sitter_bash:language",
    shapes={},
    comment_openers=rb"#",
    respell=_respell,
    repair=_repair,
)
