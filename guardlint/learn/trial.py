"""Try a rule on code. This parses, so call it in a worker or through `in_isolation`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from guardlint.engine.evaluate import Evaluator
from guardlint.engine.fix.settle import settle
from guardlint.engine.rule import ANY_LANGUAGE, Rule
from guardlint.engine.scope import in_globs
from guardlint.lessons.examples import ExampleRunner
from guardlint.lessons.fields import read_yaml
from guardlint.lessons.lesson import Example, Lesson
from guardlint.lessons.rules import compile_rule
from guardlint.lessons.write import to_yaml
from guardlint.model import GuardlintError
from guardlint.patterns.compile import is_sound
from guardlint.patterns.match import Match
from guardlint.project.project import Project
from guardlint.syntax.language import Language, Languages
from guardlint.syntax.source import Source
from guardlint.system.workers import Failure, isolated

Result = TypeVar("Result")
_LESSON = Lesson("candidate", "A candidate", instruction="Fix it.")


def compiled(keys: Mapping[str, Any], languages: Languages) -> Rule:
    """Compile a rule from the very text that would be written. Raises GuardlintError."""
    text = to_yaml(keys)
    field = read_yaml(text, "the rule", "", 0)
    assert field is not None
    return compile_rule(field, _LESSON, languages, ())._replace(yaml=text)


def matches(rule: Rule, source: Source) -> list[Match]:
    if in_globs(rule.scope.exclude, source.path):
        return []
    name = source.language.name if source.language else ""
    queries = rule.queries.get(name) or rule.queries.get(ANY_LANGUAGE, ())
    found = (match for query in queries for match in Evaluator(source, {}).find(query))
    return list({(match.start, match.end): match for match in found}.values())


def example_source(example: Example, languages: Languages) -> Source:
    lesson = _LESSON._replace(rules=(Rule({ANY_LANGUAGE: ()}),))
    return ExampleRunner(languages, {}).source(lesson, example)


def flags(rule: Rule, example: Example, languages: Languages) -> bool | None:
    """Say whether a rule flags an example; None if that is not whole code."""
    source = example_source(example, languages)
    return bool(matches(rule, source)) if example.code.strip() and is_sound(source) else None


def autofixed(rule: Rule, example: Example, languages: Languages) -> Source | None:
    """Return an example as the rule's fix leaves it; None if that changes nothing or fails."""
    runner, lesson = ExampleRunner(languages, {}), _LESSON._replace(rules=(rule,))
    source = example_source(example, languages)
    result = settle(source, lambda data: runner.run(lesson, example, data), unsafe=True)
    worked = result.applied and not result.refusals
    return Source(source.path, result.data, source.language) if worked else None


def family(language: Language | None, languages: Languages) -> list[str]:
    """Return the languages that a mistake in this one can also be made in."""
    if language is None:
        return [ANY_LANGUAGE]
    kin = [each.name for each in languages.all.values() if each.family == language.family != ""]
    return kin or [language.name]


def fence_word(source: Source) -> str:
    """Return the word that makes a fence parse as this source does."""
    if source.language is None:
        return "text"
    suffix = source.path.rpartition(".")[2].lower()
    return suffix if suffix in ("tsx", "jsx") else source.language.name


def as_list(patterns: str | Sequence[str]) -> list[str]:
    return [patterns] if isinstance(patterns, str) else list(patterns)


def in_isolation(project: Project, function: Callable[[], Result]) -> Result:
    """Call a function in a worker. Its errors, and a parser's crash, are raised as GuardlintError."""

    def guarded() -> tuple[Result | None, str]:
        try:
            return function(), ""
        except GuardlintError as error:
            return None, str(error)

    outcome = isolated(guarded, 3 * project.settings.seconds)
    if isinstance(outcome, Failure):
        raise GuardlintError(f"the code could not be read: {outcome.cause}. Give a shorter part.")
    if outcome[1]:
        raise GuardlintError(outcome[1])
    return outcome[0]  # type: ignore[return-value]
