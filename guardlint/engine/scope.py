"""Decide whether a rule applies to a path."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from posixpath import normpath, splitext
from typing import Protocol

from guardlint.engine.rule import Fact, Guard, Scope, option_values
from guardlint.syntax.language import Language, Span, is_test
from guardlint.syntax.source import Source, per_source


class Facts(Protocol):
    """What a rule's scope may ask about the project."""

    def is_test(self, path: str) -> bool: ...

    def has_file(self, glob: str) -> bool: ...

    def depends_on(self, path: str, *packages: str) -> bool | None:
        """Say whether a file has one of these. None where there is no evidence either way."""


def applies(guard: Guard, path: str, facts: Facts, language: Language | None = None) -> bool:
    """Say whether a rule applies to a file, or to the tests that its language may keep in it."""
    for scope in (guard.rule.scope, *guard.narrowed):
        if scope.files == "tests" and language and language.tests.inline:
            scope = scope._replace(files="")
        if any(scope) and not _covers(scope, guard, path, facts):
            return False
    return True


def applies_at(guard: Guard, file: Source, offset: int, tests: Sequence[str]) -> bool:
    """Say whether a rule that `applies` to a file does so at a place in it."""
    if not (file.language and file.language.tests.inline):
        return True
    wanted = {scope.files for scope in (guard.rule.scope, *guard.narrowed)} - {""}
    if not wanted:
        return True
    spans = inline_tests(file)
    index = bisect_right(spans, (offset, len(file.data))) - 1
    is_inline = index >= 0 and offset < spans[index][1]
    return wanted == {
        "tests" if is_inline or is_test_file(tests, file.path, file.language) else "source"
    }


def is_test_file(tests: Sequence[str], path: str, language: Language | None) -> bool:
    """The last of the settings' `tests` globs that fits decides, and else the language does."""
    for glob in reversed(tests):
        if in_globs((glob.removeprefix("!"),), path):
            return not glob.startswith("!")
    return is_test(path, language)


@per_source
def inline_tests(file: Source) -> list[Span]:
    """Return the outermost spans of the tests in a file of other code, in order."""
    if not (file.language and file.language.tests.inline):
        return []
    spans: list[Span] = []
    for start, end in sorted(file.language.tests.inline(file), key=lambda s: (s[0], -s[1])):
        if not spans or start >= spans[-1][1]:
            spans.append((start, end))
    return spans


# A lesson's rules ask the same of a file in turn.
@lru_cache(maxsize=16)
def in_globs(globs: tuple[str, ...], path: str) -> bool:
    """Say whether gitignore-style globs select a path that is relative to the project root."""
    # Most paths lack even a glob's letters. The library, slow to import, is then not needed.
    return any(map(f"/{path}/".__contains__, _plain_texts(globs))) and glob_matcher(globs)(path)


@lru_cache(maxsize=4096)
def _plain_texts(globs: tuple[str, ...]) -> list[str]:
    """Return for each glob a text that every path which it selects holds, between two slashes."""
    selecting = (glob.removeprefix("./").strip("/") for glob in globs if not glob.startswith("!"))
    spelt_out = (each for glob in selecting for each in _spelt_out(glob))
    without_sets = (re.sub(r"\[[\w.-]+\]", "?", glob) for glob in spelt_out)
    heads = (re.split(r"[\[\\]", f"/{glob}/")[0] for glob in without_sets)
    return [max(re.findall(r"[\w./-]+", head), key=len) for head in heads]


def _spelt_out(glob: str) -> list[str]:
    """Return a glob for each character of its first set, if that has no range: `a-`, `a_` for `a[-_]`."""
    parts = re.fullmatch(r"([^[\\]*)\[(-?[\w.]+)\](.*)", glob)
    return [parts[1] + each + parts[3] for each in parts[2]] if parts else [glob]


@lru_cache(maxsize=4096)
def glob_matcher(globs: tuple[str, ...]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    lines = [f"/{glob[2:]}" if glob.startswith("./") else glob for glob in globs]
    return GitIgnoreSpec.from_lines(lines, backend="simple").match_file


def glob_fault(globs: tuple[str, ...]) -> str:
    """Say what is wrong with a list of globs; empty if nothing is."""
    for glob in globs:
        if re.search(r"\{[^{}]*,[^{}]*\}", glob):
            return f"`{glob}` has braces, which gitignore-style globs lack. List each choice."
        if re.search(r"\\[\w*]{2}", glob) or glob.startswith("../"):
            return f"`{glob}` must be relative to the project root, with forward slashes."
        if re.search(r"[\[\\!\n]|^/*$", glob):
            try:
                glob_matcher((glob,))
            except (ValueError, re.error):
                return f"`{glob}` is not a valid glob. Write it as a line of a .gitignore file."
    return ""


def companions(templates: tuple[str, ...], path: str) -> Iterator[str]:
    """Yield the paths that a `companion` key names for a file. `*` and `**` stay wildcards."""
    folder, _, name = path.rpartition("/")
    stem, suffix = splitext(name)
    parts = {"{dir}": folder or ".", "{name}": name, "{stem}": stem, "{suffix}": suffix}
    for template in templates:
        for placeholder, part in parts.items():
            template = template.replace(placeholder, part)
        yield normpath(template)


def _covers(scope: Scope, guard: Guard, path: str, facts: Facts) -> bool:
    if scope.files and facts.is_test(path) != (scope.files == "tests"):
        return False
    if scope.paths and not in_globs(scope.paths, path):
        return False
    if scope.exclude and in_globs(scope.exclude, path):
        return False
    for fact in guard.facts() if scope.when else ():
        holds = _holds(fact, guard, path, facts)
        # A rule that stayed quiet where nothing is known would be green without looking.
        if holds is False or (holds is None and scope.certain):
            return False
    return not (scope.companion and any(map(facts.has_file, companions(scope.companion, path))))


def _holds(fact: Fact, guard: Guard, path: str, facts: Facts) -> bool | None:
    """Say whether a fact holds; None where that is not known."""
    answers: list[bool | None]
    if fact.name.endswith("option"):
        answers = [bool(option_values(guard.options, name)) for name in fact.values]
    elif fact.name.endswith("dependency"):
        answers = [facts.depends_on(path, *fact.values)] if fact.values else []
    else:
        answers = [facts.has_file(glob) for glob in fact.values]
    if None in answers and not any(answers):
        return None
    return any(answers) != fact.name.startswith("no-")
