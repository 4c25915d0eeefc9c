"""A change to one file, as a patch that `git apply` takes."""

from __future__ import annotations

import difflib
import os
import re


def unified_diff(name: str, before: bytes | None, after: bytes | None) -> bytes:
    """None stands for a file that does not exist."""
    old, new = (re.findall(rb"[^\n]*\n|[^\n]+", data or b"") for data in (before, after))
    labels = (
        b"/dev/null" if data is None else _quoted(f"{side}/{name}")
        for side, data in (("a", before), ("b", after))
    )
    rows = difflib.diff_bytes(difflib.unified_diff, old, new, *labels)  # type: ignore[arg-type]
    return b"".join(
        r if r.endswith(b"\n") else r + b"\n\\ No newline at end of file\n" for r in rows
    )


def _quoted(name: str) -> bytes:
    plain = os.fsencode(name)
    escaped = re.sub(rb'["\\\0-\x1f]', lambda byte: b"\\%03o" % byte[0][0], plain)
    return plain if escaped == plain else b'"%s"' % escaped
