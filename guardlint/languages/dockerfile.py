"""Dockerfiles. They have `text` rules, and their `RUN` instructions are checked as shell."""

from __future__ import annotations

import re
from collections.abc import Sequence

from guardlint.syntax.language import Language, Span
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node


def _comments(source: Source) -> Sequence[Span]:
    """A comment is a whole line, even in the middle of an instruction."""
    return [found.span(1) for found in re.finditer(rb"(?m)^[ \t]*(#[^\r\n]*)", source.data)]


DOCKERFILE = Language(
    name="dockerfile",
    aliases=("docker", "containerfile"),
    suffixes=(".dockerfile", ".containerfile"),
    filenames=("dockerfile",),
    paths=r"(?:^|/)(?:Docker|Container)file(?:[._-][^/]*)?(?<!ignore)$",
    parse=lambda source: Node(source, "file", 0, len(source.data)),
    comments=_comments,
    contexts=(),
)

LANGUAGES = (DOCKERFILE,)
