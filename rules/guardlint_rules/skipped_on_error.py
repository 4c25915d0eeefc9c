"""Find loops that pass over an item whose work failed, and tell nobody."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint import Code, File, rule
from guardlint_rules._handlers.finding import handlers
from guardlint_rules._handlers.handler import Handler
from guardlint_rules._handlers.intent import is_question, unless_harmless
from guardlint_rules._handlers.spellings import LOOPS

# These loops run until something succeeds, so the next round is another try at the same item.
_RETRIES = r"(for|while)\b[^\n]*(?i:attempt|retr[iy]|tries|deadline|timeout)|for \{|(while|loop)\b"


@rule("skipped-on-error", literals=["continue"])
def skipped_on_error(file: File) -> Iterator[Code]:
    for handler in handlers(file, rb"continue\b"):
        if len(handler.body) == 1 and re.match(r"continue\b", handler.last):
            loop = handler.within(*LOOPS)
            retries = loop and re.match(_RETRIES, handler.text(loop))
            if not (retries or _filters(handler)):
                yield from unless_harmless(handler)


def _filters(handler: Handler) -> bool:
    """Say whether the work is a test of the item, whose failure means that it is not wanted."""
    validates = any(re.search(r"(?i)(^|\.)(validate|check)\w*$", name) for name, _ in handler.calls)
    return validates or (bool(handler.calls) and is_question(handler))
