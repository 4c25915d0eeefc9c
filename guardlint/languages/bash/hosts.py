"""Give the shell code that lies in a file of another language, as one script for each job."""

from __future__ import annotations

from collections.abc import Iterator

from guardlint.languages.bash import BASH, Jobs
from guardlint.languages.bash.in_data import broken_parts
from guardlint.languages.bash.statements import is_broken
from guardlint.syntax import tree as t
from guardlint.syntax.fragment import joined
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

# The blank line ends a step whose last line is continued.
_BETWEEN_STEPS = b"\n\n"


def scripts(host: Source, jobs: Jobs) -> Iterator[Source]:
    for steps in filter(None, jobs):
        if len(steps) > 1:
            # A step that does not parse stands alone, or its open quote would hide the others.
            broken = [step for step in steps if is_broken(step.source(BASH))]
            yield from (step.source(BASH) for step in broken)
            steps = [step for step in steps if step not in broken]
        yield joined(host, steps, _BETWEEN_STEPS).source(BASH)
    for part in broken_parts(host):
        yield part.source(BASH._replace(parse=_unreadable, comments=lambda source: ()))


def _unreadable(source: Source) -> Node:
    return Node(source, t.ERROR, 0, len(source.data))
