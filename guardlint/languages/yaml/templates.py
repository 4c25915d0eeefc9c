"""Turn a YAML file's bytes into text that libyaml accepts, with one character for each byte.

A byte that must not count as syntax, because it is in a template's action or is not printable
ASCII, is moved into Unicode's private area, from where `unmasked` brings it back.
"""

from __future__ import annotations

import codecs
import re
from typing import NamedTuple

from guardlint.syntax.language import Span
from guardlint.syntax.tree import UNKNOWN

_PRIVATE = "".join(chr(0xE000 + byte) for byte in range(256))
_PRINTABLE = "".join(
    chr(byte) if 32 <= byte < 127 or byte in b"\t\n\r" else _PRIVATE[byte] for byte in range(256)
)
_COMMENT = r"\{\{-? ?/\*(?:(?!\{\{-? ?/\*).)*?\*/ ?-?\}\}|(?<![^\s])\{#(?:(?!\{#).)*?#\}"
_QUOTED = r"\"(?:[^\"\\\n]|\\.)*+\"|`[^`]{0,2000}+`"
# A quote right after the braces ends a string that merely holds them.
_ACTION = (
    rf"{_COMMENT}|\{{\{{(?![\"'][\s,\]])(?:{_QUOTED}|(?!\{{\{{)[^\"`])*?\}}\}}"
    r"|\{%[-+\s](?:(?!\{%).)*?%\}|<%(?:(?!<%).)*?%>"
)
_ACTIONS = rf"(?s)(?<![^\r\n])[ \t]*#[^\r\n]*|((?:{_ACTION})(?:[ \t]*(?:{_ACTION}))*)"
# Actions that put no text in their place.
_SILENT = (
    r"\{[%#]|<%[^=]|\{\{[-\s]*(?:/\*|\$\w+(?:\s*,\s*\$\w+)?\s*:?="
    r"|(?:if|else|end|range|with|define|block|fail|break|continue)\b)"
)
# One branch of a condition often gives an empty collection, and the other its entries.
_EMPTY_BRANCH = r"(?m)^[ \t]*(?:\{\}|\[\])(?=\s*\{\{-? ?(?:else|end)\b)"
# A script's here-document that is written at the margin, with the `)` that may close it. That is no
# YAML, but what it means is plain. Its lines become a part of the line that opens it.
_FLUSH_HEREDOC = (
    r"(?m)^ +[^\s#].*<<-? ?['\"]?(\w+)\b.*\n(?:(?! *\1\r?$).*\n){0,400}+\1(?:\r?\n\).*?)?(?=\r?$)"
)
_LINE_ENDS = {byte: _PRIVATE[byte] for byte in b"\r\n"}


class Splice(NamedTuple):
    """Lines whose entries are not known: an action gives them, or they did not parse."""

    start: int
    end: int
    indent: int
    kind: str = UNKNOWN


class Masked(NamedTuple):
    text: str
    splices: list[Splice]
    # The template language's own comments.
    comments: list[Span]


def masked(data: bytes) -> Masked:
    text = codecs.charmap_decode(data, "strict", _PRINTABLE)[0]
    if "\t" in text:
        # libyaml refuses a tab even on a line that holds nothing else.
        text = re.sub(r"(?m)^[ \t]+(?=[#\r\n]|\Z)", lambda blank: " " * len(blank[0]), text)
    if "<<" in text:
        text = re.sub(_FLUSH_HEREDOC, lambda found: found[0].translate(_LINE_ENDS), text)
    result = Masked(text, [], [])
    if not any(opening in text for opening in ("{{", "{%", "{#", "<%")):
        return result
    text = re.sub(_EMPTY_BRANCH, lambda empty: "\n" * len(empty[0]), text)
    pieces, at = [], 0
    for run in re.finditer(_ACTIONS, text):
        if run[1]:
            before = text[at : run.start()]
            if _takes_lines(run, result):
                # Line ends, because spaces would count as the indentation of a block scalar.
                pieces.append(before.rstrip(" \t").ljust(run.end() - at, "\n"))
            else:
                pieces += [before, run[1].translate(_PRIVATE)]
            at = run.end()
    return result._replace(text="".join([*pieces, text[at:]]))


def unmasked(text: str) -> str:
    def original(run: re.Match[str]) -> str:
        return bytes(ord(each) - 0xE000 for each in run[0]).decode(errors="replace")

    return text if text.isascii() else re.sub("[\ue000-\ue0ff]+", original, text)


def _takes_lines(run: re.Match[str], result: Masked) -> bool:
    """Say whether actions in a row stand for whole lines, or none, and not for part of a value."""
    text, (start, end) = run.string, run.span()
    actions = list(re.compile(_ACTION, re.DOTALL).finditer(text, start, end))
    result.comments.extend(
        (each.start() + 2, each.end() - 2) for each in actions if re.match(_COMMENT, each[0], re.S)
    )
    if not re.compile(r"[ \t]*(?:[\r\n]|\Z)|[ \t]+#").match(text, end):
        return False
    above = text[max(0, start - 200) : start]
    before = re.split(r"[\r\n]", above)[-1]
    if before and run[1].startswith("{%") and re.search(r"\s[|>][-+]?\s+\Z", above):
        return False  # Ansible's block scalars take their indentation from such a line
    if all(re.match(_SILENT, action[0]) for action in actions):
        return True
    indent = re.search(r"\b(n?)indent\s+(\d{1,3})\b", run[1])
    if before.strip() and not (indent and indent[1]):
        return False
    own = 0 if run[1].startswith("{{-") and indent else len(before)
    columns = int(indent[2]) + (0 if indent[1] else own) if indent else own
    result.splices.append(Splice(start, end, columns))
    return True
