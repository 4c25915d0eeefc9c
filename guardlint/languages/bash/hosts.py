"""Give the shell code that lies in a file of another language, as one script for each job."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from guardlint.languages.bash.grammar import raw_tree
from guardlint.languages.bash.in_code import commands
from guardlint.languages.bash.in_data import broken_parts, package_scripts, pipeline_jobs
from guardlint.languages.bash.in_docker import stages
from guardlint.languages.bash.in_make import recipes
from guardlint.syntax import tree as t
from guardlint.syntax.fragment import joined
from guardlint.syntax.language import Language
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

_FINDERS = {"json": package_scripts, "yaml": pipeline_jobs, "make": recipes, "dockerfile": stages}
# The blank line ends a step whose last line is continued.
_BETWEEN_STEPS = b"\n\n"


def scripts(host: Source, hits: Iterable[int], bash: Language) -> Iterator[Source]:
    finder = _FINDERS.get(host.language.name if host.language else "")
    for steps in filter(None, finder(host) if finder else commands(host, hits)):
        if len(steps) > 1:
            # A step that does not parse stands alone, or its open quote would hide the others.
            broken = [step for step in steps if raw_tree(step.source(bash)).has_error]
            yield from (step.source(bash) for step in broken)
            steps = [step for step in steps if step not in broken]
        yield joined(host, steps, _BETWEEN_STEPS).source(bash)
    for part in broken_parts(host):
        yield part.source(bash._replace(parse=_unreadable, comments=lambda source: ()))


def _unreadable(source: Source) -> Node:
    return Node(source, t.ERROR, 0, len(source.data))
