"""Keep users' text from acting on a terminal."""

from __future__ import annotations

import re

_CONTROL = "[\0-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def one_line(text: str) -> str:
    """Show control characters, line ends among them, as escapes."""
    return text if text.isprintable() else re.sub(_CONTROL, lambda c: ascii(c[0])[1:-1], text)


def lines(text: str, indent: str = "") -> str:
    """Show control characters as escapes but keep the lines, each after the first indented."""
    return f"\n{indent}".join(map(one_line, text.split("\n")))


def unicode(text: str) -> str:
    """Show a file name's undecodable bytes as escapes: strict readers refuse JSON that holds one."""
    return text.encode(errors="backslashreplace").decode()


def inert(log: str) -> str:
    """In a CI log, GitHub obeys a line that starts with `::` or holds `##[`."""
    return re.sub(r"(?m)^([ \t]*):(?=:)", r"\1\\x3a", log).replace("##[", "## [")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
