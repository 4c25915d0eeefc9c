"""Tell the language of an example or a pattern that comes with no file name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence

from guardlint.learn.trial import in_isolation
from guardlint.patterns.compile import compile_pattern
from guardlint.project.project import Project
from guardlint.scan.discovery import targets
from guardlint.syntax.language import Language
from guardlint.syntax.source import words
from guardlint.system.workers import in_workers

_MOST_BYTES = 400_000


def able_languages(
    project: Project, among: Sequence[Language], test: Callable[[Language], bool]
) -> list[Language]:
    """Return the languages that pass a test, which may parse. An empty `among` means all."""
    among = among or [each for each in project.registry.languages.all.values() if each.contexts]
    results = in_workers(lambda number: test(among[number]), range(len(among)))
    return [among[number] for number in sorted(n for n, result in results if result is True)]


def pattern_languages(project: Project, pattern: str, name: str) -> list[Language]:
    """Return the languages in which a pattern compiles, or raise its error in the likeliest one."""
    named = [project.language(name)] if name else []
    able = able_languages(project, named, lambda each: bool(compile_pattern(pattern, each)))
    if not able:
        every = list(project.registry.languages.all.values())
        likely = named or likeliest(project, every, pattern.encode())
        in_isolation(project, lambda: compile_pattern(pattern, likely[0]))
    return able


def likeliest(project: Project, possible: Sequence[Language], code: bytes) -> list[Language]:
    """Return the language that some code is in, or all that it may be in where nothing tells.

    Some languages accept almost any text, so they need evidence that a programming one does not.
    """
    for each in possible:
        if each.opening and re.match(each.opening, code):
            return [each]
    word = max(words(re.sub(rb"\$[A-Z_]+", b"", code)), key=len, default=b"")
    files: Counter[str] = Counter()
    using: Counter[str] = Counter()
    for name, language in targets(project) if len(possible) > 1 else ():
        if language in possible and language is not None:
            files[language.name] += 1
            using[language.name] += word in project.files.read(name, _MOST_BYTES)
    programming = [each for each in possible if each.names]
    among = programming or possible
    # Where nothing else tells, loose statements are in a language that scripts are written in.
    ranked = sorted(
        among, key=lambda each: (-using[each.name], -files[each.name], not each.interpreters)
    )
    if using[ranked[0].name] or not programming:
        return ranked[:1]
    return [each for each in ranked if files[each.name]] or ranked
