"""Try a rule on code. This parses, so call it in a worker or through `in_isolation`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from guardlint.engine.evaluate import Evaluator
from guardlint.engine.rule import ANY_LANGUAGE, Rule, Scope
from guardlint.engine.scope import in_globs, inline_tests, is_test_file
from guardlint.learn.values import Incident, Pair
from guardlint.lessons.examples import ExampleRunner
from guardlint.lessons.keys import compile_text
from guardlint.lessons.lesson import Example, Lesson
from guardlint.lessons.write import to_yaml
from guardlint.model import GuardlintError
from guardlint.patterns.compile import is_sound
from guardlint.patterns.match import Match
from guardlint.project.project import Project
from guardlint.scan.discovery import language_of
from guardlint.scan.scan import Progress
from guardlint.syntax.language import Language, Languages, suffix_of
from guardlint.syntax.source import Source
from guardlint.system.workers import Failure, in_workers, isolated

Result = TypeVar("Result")
_LESSON = Lesson(
    "candidate", "A candidate", instruction="Fix it.", rules=(Rule({ANY_LANGUAGE: ()}),)
)


class Study(NamedTuple):
    """An incident, in the project as its author left it."""

    project: Project
    incident: Incident
    # What could not be looked at. The steps add to it.
    notes: list[str]
    progress: Progress | None = None

    @property
    def languages(self) -> Languages:
        return self.project.registry.languages

    def in_each(self, function: Callable[[Pair], Result]) -> dict[int, Result]:
        """Call a function on each pair of files, in workers. Return the results by their index."""
        pairs, seconds, found = self.incident.pairs, self.project.settings.seconds, {}
        for n, result in in_workers(lambda n: function(pairs[n]), range(len(pairs)), 0, seconds):
            if isinstance(result, Failure):
                self.notes.append(f"{pairs[n].path} was set aside: {result.cause}.")
            else:
                found[n] = result
        return dict(sorted(found.items()))

    def test_lines(self, path: str) -> list[range]:
        """Return the lines of a file that are in tests. Some languages keep those in source."""
        project, language = self.project, self.languages.of_path(path)
        if is_test_file(project.settings.tests, path, language):
            return [range(sys.maxsize)]
        if not (language and language.tests.inline and project.files.is_file(path)):
            return []
        source = source_of(project, path)
        spans = in_isolation(project, lambda: inline_tests(source))
        return [range(source.line(start), source.line(end) + 1) for start, end in spans]


def compiled(keys: Mapping[str, Any] | str, languages: Languages, path: str = "") -> Rule:
    """Compile a rule from the very text that would be written. Raises GuardlintError."""
    text = keys if isinstance(keys, str) else to_yaml(keys)
    return compile_text(text, _LESSON, languages, {}, path)


def matches(rule: Rule, source: Source) -> list[Match]:
    if in_globs(rule.scope.exclude, source.path):
        return []
    name = source.language.name if source.language else ""
    queries = rule.queries.get(name) or rule.queries.get(ANY_LANGUAGE, ())
    found = (match for query in queries for match in Evaluator(source, {}).find(query))
    return list({(match.start, match.end): match for match in found}.values())


def source_of(project: Project, path: str) -> Source:
    return Source(path, project.files.read(path), language_of(project, path))


def example_source(example: Example, languages: Languages) -> Source:
    return ExampleRunner(languages, {}).source(_LESSON, example)


def flags(rule: Rule, example: Example, languages: Languages) -> bool | None:
    """Say whether a rule flags an example; None if that is not whole code."""
    source = example_source(example, languages)
    return bool(matches(rule, source)) if example.code.strip() and is_sound(source) else None


def autofixed(rule: Rule, source: Source, languages: Languages) -> Source | None:
    """Return some code as the rule's fix leaves it; None if a fix is refused as harmful."""
    unscoped = _LESSON._replace(rules=(rule._replace(scope=Scope()),))
    result = ExampleRunner(languages, {}).fixed(
        unscoped, Example("bad", "", path=source.path), source
    )
    return None if result.refusals else Source(source.path, result.data, source.language)


def within(found: Sequence[Match], start: int, end: int) -> list[Match]:
    """Return the matches that overlap a span."""
    return [each for each in found if each.start < end and start < each.end]


def family(language: Language | None, languages: Languages) -> tuple[str, ...]:
    """Return the languages that a mistake in this one can also be made in."""
    if language is None:
        return (ANY_LANGUAGE,)
    kin = [each.name for each in languages.all.values() if each.family == language.family != ""]
    return tuple(kin or [language.name])


def fence_word(source: Source) -> str:
    """Return the word that makes a fence parse as this source does."""
    if source.language is None:
        return "text"
    suffix = suffix_of(source.path)
    has_own_grammar = suffix and any(each.suffix == suffix for each in source.language.contexts)
    return suffix[1:] if has_own_grammar else source.language.name


def in_isolation(project: Project, function: Callable[[], Result]) -> Result:
    """Call a function in a worker. Its errors, and a parser's crash, are raised as GuardlintError."""

    def guarded() -> tuple[Result] | str:
        try:
            return (function(),)
        except GuardlintError as error:
            return str(error)

    outcome = isolated(guarded, 3 * project.settings.seconds)
    if isinstance(outcome, Failure):
        outcome = f"the code could not be read: {outcome.cause}. Give a shorter part."
    if isinstance(outcome, str):
        raise GuardlintError(outcome)
    return outcome[0]
