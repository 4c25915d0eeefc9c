"""GitHub's `primaryLocationLineHash`, by which code scanning follows an alert between commits."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection

_WINDOW = 100


def line_hashes(data: bytes, wanted: Collection[int]) -> dict[int, str]:
    """Hash 100 UTF-16 units from each line's start, without spaces and tabs, and count repeats."""
    text = re.sub(r"\r\n?", "\n", data.decode(errors="replace")).replace(" ", "").replace("\t", "")
    units = (text + "\uffff" + "\0" * _WINDOW).encode("utf-16-le")
    seen: Counter[bytes] = Counter()
    hashes, at = {}, 0
    for number, line in enumerate(text.split("\n")[: max(wanted, default=0)], 1):
        window = units[at : at + 2 * _WINDOW]
        seen[window] += 1
        at += len(line.encode("utf-16-le")) + 2
        if number in wanted:
            value = 0
            for low, high in zip(window[::2], window[1::2], strict=True):
                value = (value * 37 + low + (high << 8)) % 2**64
            hashes[number] = f"{value:x}:{seen[window]}"
    return hashes
