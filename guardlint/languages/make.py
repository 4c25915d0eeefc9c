"""Makefiles. They have `text` rules, and their recipes are checked as shell."""

from __future__ import annotations

import re
from collections.abc import Sequence

from guardlint.languages.bash import Jobs, shell_in_jobs
from guardlint.syntax.conventions import (
    TESTS_BY_FOLDER,
    USUAL_MEASURES,
)
from guardlint.syntax.language import Language, Span
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node


def _comments(source: Source) -> Sequence[Span]:
    """In a recipe, a `#` after other text belongs to the shell."""
    comment = rb"(?m)^(?:\t[ \t@]*|(?!\t)(?:[^#\\\r\n]|\\.)*)(#[^\r\n]*)"
    return [found.span(1) for found in re.finditer(comment, source.data)]


def _jobs(source: Source) -> Jobs:
    from guardlint.languages.bash.in_make import recipes

    return recipes(source)


MAKE = Language(
    name="make",
    aliases=("makefile",),
    suffixes=(".mk",),
    filenames=("Makefile", "makefile", "GNUmakefile"),
    parse=lambda source: Node(source, "file", 0, len(source.data)),
    comments=_comments,
    contexts=(),
    is_data=False,
    has_directives=True,
    tests=TESTS_BY_FOLDER,
    measures=USUAL_MEASURES,
    idioms=None,
    manifests=(),
    embedded=(shell_in_jobs(_jobs),),
)

LANGUAGES = (MAKE,)
