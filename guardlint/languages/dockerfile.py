"""Dockerfiles. They have `text` rules, and their commands are checked as shell."""

from __future__ import annotations

import re
from collections.abc import Sequence

from guardlint.languages.bash import Jobs, shell_in_jobs
from guardlint.syntax.conventions import (
    TESTS_BY_FOLDER,
)
from guardlint.syntax.language import Language, Span
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node


def _comments(source: Source) -> Sequence[Span]:
    """A comment is a whole line, even in the middle of an instruction."""
    return [found.span(1) for found in re.finditer(rb"(?m)^[ \t]*(#[^\r\n]*)", source.data)]


def _jobs(source: Source) -> Jobs:
    from guardlint.languages.bash.in_docker import stages

    return stages(source)


DOCKERFILE = Language(
    name="dockerfile",
    aliases=("docker", "containerfile"),
    suffixes=(".dockerfile", ".containerfile"),
    filenames=("dockerfile",),
    paths=r"(?:^|/)(?:Docker|Container)file(?:[._-][^/]*)?(?<!ignore)$",
    parse=lambda source: Node(source, "file", 0, len(source.data)),
    comments=_comments,
    contexts=(),
    is_data=False,
    has_directives=True,
    tests=TESTS_BY_FOLDER,
    measures=None,
    idioms=None,
    manifests=(),
    embedded=(shell_in_jobs(_jobs),),
)

LANGUAGES = (DOCKERFILE,)
