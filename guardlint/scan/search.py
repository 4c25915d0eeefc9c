"""Find one pattern in a project, with no lesson."""

from __future__ import annotations

from collections.abc import Sequence

from guardlint.engine.checker import UNPARSED, Checker
from guardlint.engine.rule import Guard, Rule
from guardlint.lessons.queries import typed_query
from guardlint.model import GuardlintError, Report
from guardlint.patterns.typed_holes import compile_typed
from guardlint.project.project import Project
from guardlint.scan.scan import Progress, scan
from guardlint.syntax.tree import STRING

SEARCH = "search"


def search(
    project: Project,
    pattern: str,
    languages: Sequence[str] = (),
    paths: Sequence[str] = (),
    progress: Progress | None = None,
) -> Report:
    """Return the matches as notes of the lesson `search`. Suppressions do not hide them."""
    known = project.registry.languages
    queries, errors = {}, []
    for language in [project.language(name) for name in languages] or known.all.values():
        try:
            compiled = compile_typed(pattern, language)
        except GuardlintError as error:
            errors.append(error)
            continue
        # Any text at all is a YAML string, which would hide a mistake in the pattern.
        if languages or compiled.pattern.kind != STRING or pattern.lstrip()[0] in "\"'`":
            queries[language.name] = (typed_query(pattern, compiled),)
    if languages and errors:
        raise errors[0]
    if not queries:
        raise GuardlintError(
            f"the pattern `{pattern}` parses in no language. `--language NAME` says why."
        )
    guards = [
        Guard(SEARCH, f"Matches `{pattern}`", "", "note", Rule(queries)),
        project.lesson(UNPARSED).guard(Rule({}))._replace(severity="note"),
    ]
    checker = Checker(guards, known, {}, most_bytes=project.settings.most_bytes)
    return scan(project, paths, checker=checker, progress=progress)
