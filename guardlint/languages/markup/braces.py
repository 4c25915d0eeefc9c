"""Find where JavaScript that lies in markup ends, without parsing it."""

from __future__ import annotations

import re
from collections.abc import Callable

_TOKEN = re.compile(
    rb"""(?P<comment>//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z))"""
    rb"""|"(?:[^"\\\r\n]|\\(?s:.))*+"?|'(?:[^'\\\r\n]|\\(?s:.))*+'?"""
    rb"""|[\w$\x80-\xff]+|\S"""
)
_REGEX = re.compile(rb"/(?:[^/\\\[\r\n]|\\.|\[(?:[^\]\\\r\n]|\\.)*+\]?)*+/?")
_TEXT = re.compile(rb"(?s)(?:[^`\\$]|\\.|\$(?!\{))*+(`|\$\{)?")
# After these an operand follows, so `/` opens a regular expression and `<` a tag.
_BEFORE_OPERAND = frozenset(
    b"( [ { , ; : = ? & | > + - * % ~ ^ return typeof case in of else await yield".split()
)


def code_end(data: bytes, at: int, markup: Callable[[int], int] | None = None) -> int:
    """Return the offset of the `}` that closes the code at an offset, or else the end of the data.

    `markup` is given each `<` where a tag can stand, and returns where that ends.
    """
    depth, wants_operand = 0, True
    while token := _TOKEN.search(data, at):
        text, at = token[0], token.end()
        if text == b"}" and not depth:
            return token.start()
        depth += (text == b"{") - (text == b"}")
        if text == b"`":
            at = _template_end(data, at)
        elif text == b"/" and wants_operand and (literal := _REGEX.match(data, token.start())):
            at = literal.end()
        elif text == b"<" and wants_operand and markup:
            at = max(at, markup(token.start()))
        # `!` stands before an operand or after one, and leaves what may follow as it is.
        if not token["comment"] and text != b"!":
            wants_operand = text in _BEFORE_OPERAND
    return len(data)


def outermost(code: bytes) -> bytes:
    """Return code with `_` in the place of its strings and of all that stands inside brackets."""
    masked, depth, at = bytearray(b"_" * len(code)), 0, 0
    while token := _TOKEN.search(code, at):
        text, start = token[0], token.start()
        if not depth:
            masked[at:start] = code[at:start]
        at = _template_end(code, token.end()) if text == b"`" else token.end()
        depth -= text in (b")", b"]", b"}")
        if not depth and text[:1] not in b"\"'`":
            masked[start:at] = b" " * len(text) if token["comment"] else text
        depth += text in (b"(", b"[", b"{")
    return bytes(masked[:at]).ljust(len(code))


def _template_end(data: bytes, at: int) -> int:
    while (text := _TEXT.match(data, at)) and text[1] == b"${":
        at = min(code_end(data, text.end()) + 1, len(data))
    return text.end() if text else len(data)
