"""Makefiles. They have `text` rules, and their recipes are checked as shell."""

from __future__ import annotations

import re
from collections.abc import Sequence

from guardlint.syntax.language import Language, Span
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node


def _comments(source: Source) -> Sequence[Span]:
    """In a recipe, a `#` after other text belongs to the shell."""
    comment = rb"(?m)^(?:\t[ \t@]*|(?!\t)(?:[^#\\\r\n]|\\.)*)(#[^\r\n]*)"
    return [found.span(1) for found in re.finditer(comment, source.data)]


MAKE = Language(
    name="make",
    aliases=("makefile",),
    suffixes=(".mk",),
    filenames=("Makefile", "makefile", "GNUmakefile"),
    parse=lambda source: Node(source, "file", 0, len(source.data)),
    comments=_comments,
    contexts=(),
)

LANGUAGES = (MAKE,)
