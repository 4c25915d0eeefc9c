"""Decode string and number literals, in the spellings that most languages share."""

from __future__ import annotations

import re

_ESCAPE = (
    r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|u\{([0-9a-fA-F]{1,6})\}"
    r"|([0-7]{1,3})|(.))"
)
_SIMPLE = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "\n": ""}


def verbatim(text: str) -> str:
    """Return a raw string's content, whatever line ends the file was saved with."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def unescape(text: str) -> str:
    """Return a string's content with its backslash escapes decoded."""
    text = verbatim(text)
    return re.sub(_ESCAPE, _decoded, text, flags=re.DOTALL) if "\\" in text else text


def unquote(text: str) -> str:
    return unescape(text[1:-1])


def number(text: str) -> str:
    """Return one spelling for each number: `1_000`, `0x3e8` and `1e3` are all `1000`."""
    digits = text.replace("_", "").lower().rstrip("ln")
    try:
        return str(int(digits, 8 if re.fullmatch("0[0-7]+", digits) else 0))
    except ValueError:
        pass
    try:
        value = float(digits.rstrip("fd"))
    except ValueError:
        return digits
    return str(int(value)) if value.is_integer() else repr(value)


def _decoded(escape: re.Match[str]) -> str:
    if character := escape[6]:
        return _SIMPLE.get(character, character if character in "\\'\"`$/" else escape[0])
    code = int(escape[5], 8) if escape[5] else int(escape[escape.lastindex or 0], 16)
    return chr(code) if code < 0xD800 or 0xE000 <= code <= 0x10FFFF else escape[0]
