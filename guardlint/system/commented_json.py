"""Read JSON that has comments, and change it without losing them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

_DECODER = json.JSONDecoder()
_BLANKS = re.compile(r"[\s,:]*")
_Edit = tuple[int, int, str]


def without_comments(text: str) -> str:
    """Put blanks in the place of each comment, so that every line and offset stays."""
    return re.sub(
        r'(?s)("(?:[^"\\]|\\.)*")|//[^\r\n]*|/\*.*?\*/',
        lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]),
        text,
    )


def with_value(text: str, value: Any, indent: str) -> str:
    """Return a text that holds this value, and that differs only where the value does.

    A list or an object that loses a member is written anew.
    """
    plain = without_comments(text)
    edits = _edits(text, plain, _after_blanks(plain, 0), value, indent, "\n")
    for start, end, new in reversed(list(edits)):
        text = text[:start] + new + text[end:]
    return text


def _edits(
    text: str, plain: str, start: int, new: Any, indent: str, newline: str
) -> Iterator[_Edit]:
    """Yield in order the edits to the value at an offset. `newline` has its line's indentation."""
    old, end = _DECODER.raw_decode(plain, start)
    if old == new:
        return
    if not (
        isinstance(old, dict | list)
        and type(old) is type(new)
        and _keyed(old).keys() <= _keyed(new).keys()
    ):
        yield start, end, _spelt(new, indent, newline)
        return
    wanted, inner, at = _keyed(new), newline + indent, start + 1
    for key in _keyed(old):
        if isinstance(old, dict):
            at = _DECODER.raw_decode(plain, _after_blanks(plain, at))[1]
        at = _after_blanks(plain, at)
        yield from _edits(text, plain, at, wanted.pop(key), indent, inner)
        at = _DECODER.raw_decode(plain, at)[1]
    if wanted:
        labels = (f"{json.dumps(key)}: " if isinstance(old, dict) else "" for key in wanted)
        rows = (
            label + _spelt(item, indent, inner)
            for label, item in zip(labels, wanted.values(), strict=True)
        )
        # A comment after the last member stays with it.
        comments = text[at : end - 1].rstrip()
        yield at, end - 1, f"{',' if old else ''}{comments}{inner}{f',{inner}'.join(rows)}{newline}"


def _keyed(value: dict[str, Any] | list[Any]) -> dict[Any, Any]:
    return dict(value) if isinstance(value, dict) else dict(enumerate(value))


def _after_blanks(plain: str, at: int) -> int:
    found = _BLANKS.match(plain, at)
    return found.end() if found else at


def _spelt(value: Any, indent: str, newline: str) -> str:
    return json.dumps(value, indent=indent, ensure_ascii=False).replace("\n", newline)
