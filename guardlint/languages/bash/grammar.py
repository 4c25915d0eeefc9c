"""Respell, at the same length, the valid shell that tree-sitter-bash rejects or crashes on."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from guardlint.syntax.grammar import Grammar, blanked
from guardlint.syntax.source import Source

if TYPE_CHECKING:
    import tree_sitter as ts

# An expression that a workflow or a template fills in before the shell runs.
TEMPLATED = r"\$\{\{(?:[^{}]|\{[^{}]*\})*\}\}"
# The grammar's scanner crashes on some characters beyond ASCII, and none of them is syntax.
_ASCII = bytes(range(128)) + b"x" * 128
_ONE_LINE = ("command", "redirected_statement", "file_redirect", "declaration_command")
_MOST_PARSES = 20
_RESPELLINGS = (
    # An escaped character is plain text, but `'\'` holds none and `<<\EOF` names a delimiter.
    (rb"(?<!<<)(?<!<<-)(?<!<< )\\[^'\n]", b"xx"),
    # `[` is an ordinary command, and the grammar's own reading of it fails on many arguments.
    (rb"(?<![^\s;&|(!`])\[(?=\s)|(?<=\s)\](?![^\s;&|)`])", b"x"),
    (rb"(\bfor +\w+) (?= *do\b)", rb"\1;"),
    (rb"\btime(?= +(?:\{|while|until|for|if)\s)", b"    "),
    # The grammar takes `!` only before a simple command, a test or a subshell.
    (rb"(?<![^\s;&|(])!(?= +(?:\{|while|until|for|if|case)\s)", b" "),
    # The grammar drops a `-` before a redirection.
    (rb"(?<= )-(?= +\d*[<>])", b"x"),
)
_SIMPLIFIED = (
    # Three times, from the inside out.
    *[(rb"\$\{(?:\\'|[^{}$`'\"\n]|\$[\w$]|\$\{x+\}|\"[^\"`(\n]*\"|'[^'\n]*')+\}", b"${", b"}")] * 3,
    # zsh: a test for a name, a flag on a command's output, a glob's qualifiers, a function with no name.
    (rb"(?<![$(])\(\( (?:[^()'\"`;\n]|\([^()'\"`\n]*\))+ \)\)", b"((", b"))"),
    (rb"(?<=\$\{)\([@\w]+\)(?=\"?\$\()", b"", b":-"),
    (rb"(?<=[\w*/])\([N./@:-][\w./@:,-]*\)", b"", b""),
    (rb"(?m)^\(\) (?=\{)", b"", b"()"),
    (rb"\$\(\((?:[^()'\"`\n]|\([^()'\"`\n]*\))+\)\)", b"${", b"}"),
    (rb"\[\[ (?:(?!\$\(|\]\]\s)[^`\n]){1,400}? \]\]", b"[[ ", b" ]]"),
    (rb"(?<= )''(?=[\s;)])", b"", b""),
    (rb"<>", b"<", b""),
    (rb"(?<=\s)(?:==|=~)(?=\s)(?![^\n]*\]\])", b"", b""),
)
_CHOICE = rb"""(?:"[^"`(\n]*"|'[^'\n]*'|[^\s|()"'`#\\])++"""
_CASE_PATTERNS = rb"((?:\bin|;;)(?:\s|#.*)++)(%b(?: *\|[ \\\n]*%b)*+)(?=\))" % (_CHOICE, _CHOICE)
# As in `a=$(b) 2>/dev/null`, for which the grammar wants a command.
_REDIRECTED_ASSIGNMENT = (
    rb"(?<![^\s;&|(])\w+=\"?\$(?:\{x+\}|\([^()\n]*\))\"?"
    rb"((?: +[\d&]?>&?[\w/]+)+)(?= *(?:&&|\|\||[;\n]))"
)
_HEREDOC = rb"(?<!<)<<(-?)[ \t]*(['\"\\]?)([\w.-]+)['\"]?"


def raw_tree(source: Source) -> ts.Node:
    """Return the grammar's tree, in which each command ends where its line does."""
    parsed = source
    for _ in range(_MOST_PARSES):
        root: ts.Node = GRAMMAR.parse(parsed).raw
        source.raw_tree = parsed.raw_tree
        ends = _missed_ends(root, parsed.data)
        if not ends:
            break
        data = bytearray(parsed.data)
        for at in ends:
            data[at] = ord(";")
        parsed = Source(source.path, bytes(data), source.language)
    return root


def next_statement(data: bytes, offset: int) -> int:
    """Guess, by its lack of indentation, where the second statement from an offset starts; else 0."""
    start = (
        rb"\s*\S(?s:.*?)(?<![\\|&])(?<![\\|&]\n)\n(?!(?:then|do|else|elif|fi|done|esac)\b)(?=[\w#])"
    )
    found = re.compile(start).match(without_heredocs(data.replace(b"\r\n", b"\n\n")), offset)
    return found.end() if found else 0


def _missed_ends(root: ts.Node, data: bytes) -> list[int]:
    """After `a | b | c` or `a=1 b=2`, the grammar may read the next line as more of the command."""
    first: dict[int, int] = {}
    for line_end in re.finditer(rb"(?<![\\\r\n])[\r\n]", data):
        at = line_end.start()
        node = root.descendant_for_byte_range(at, at + 1)
        if node and node.type in _ONE_LINE and node.id not in first:
            before = [c for c in node.children if c.end_byte <= at + 1 and c.type != "comment"]
            first[node.id] = before[-1].end_byte if before else at
    return [at for at in first.values() if data[at] in b" \t\r\n"]


def _respell(data: bytes) -> bytes:
    data = data.translate(_ASCII).replace(b"\\\r\n", b" \\\n").replace(b"\r\n", b"\n\n")
    data = re.sub(TEMPLATED.encode(), partial(_plain, b"${", b"}"), data)
    for expression, replacement in _RESPELLINGS:
        data = re.sub(expression, replacement, data)
    return data


def _repair(data: bytes, root: ts.Node) -> bytes:
    """Also make plain words of what the grammar knows only in part, where no command is in it."""
    data = without_heredocs(data)
    for expression, opener, closer in _SIMPLIFIED:
        data = re.sub(expression, partial(_plain, opener, closer), data)
    data = blanked(data, _REDIRECTED_ASSIGNMENT)
    return re.sub(_CASE_PATTERNS, _plain_choices, data)


def _plain_choices(found: re.Match[bytes]) -> bytes:
    """The grammar rejects some globs around a quoted part, as in `*/"$dir"/*)`."""
    return found[1] + re.sub(_CHOICE, partial(_plain, b"", b""), found[2])


def _plain(opener: bytes, closer: bytes, found: re.Match[bytes]) -> bytes:
    """Return a name of the same length between these brackets."""
    return opener + b"x" * (len(found[0]) - len(opener) - len(closer)) + closer


def without_heredocs(data: bytes) -> bytes:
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
