"""Tell which files a change cannot have given other guards, without working their guards out."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from guardlint.engine.rule import Fact
from guardlint.engine.scope import companions
from guardlint.project.facts import ProjectFacts
from guardlint.ratchet.run import Run
from guardlint.syntax.language import Language, suffix_of


class Surroundings:
    """What the rules' scopes can ask about a file besides its content, before and after a change."""

    def __init__(self, now: Run, then: Run) -> None:
        self._checker = now.checker
        self._sides = [each.facts() for each in (now.project, then.project)]
        self._has_file = cache(lambda glob: self._agree(lambda side: side.has_file(glob)))
        self._asked: dict[str, tuple[list[Fact], tuple[str, ...]]] = {}
        self._by_place: dict[tuple[str, str, str], bool] = {}

    def are_same(self, path: str, language: Language) -> bool:
        facts, templates = self._questions(language)
        place = path.rpartition("/")[0], suffix_of(path), language.name
        if place not in self._by_place:
            agree = all(self._has_one_answer(fact, path) for fact in facts)
            # Whether a broken manifest matters is for the guards to say.
            self._by_place[place] = agree and not self._sides[0].problems
        return self._by_place[place] and (
            not templates or all(map(self._has_file, companions(templates, path)))
        )

    def _questions(self, language: Language) -> tuple[list[Fact], tuple[str, ...]]:
        """Return the `when` facts and the companions of a language's guards."""
        if language.name not in self._asked:
            guards = self._checker.guards_of(language).values()
            facts = dict.fromkeys(fact for guard in guards for fact in guard.facts())
            templates = tuple(each for guard in guards for each in guard.rule.scope.companion)
            self._asked[language.name] = list(facts), templates
        return self._asked[language.name]

    def _has_one_answer(self, fact: Fact, path: str) -> bool:
        if fact.name.endswith("dependency"):
            return self._agree(lambda side: side.lists(path, fact.values))
        return fact.name.endswith("option") or all(map(self._has_file, fact.values))

    def _agree(self, ask: Callable[[ProjectFacts], object]) -> bool:
        now, then = self._sides
        return ask(now) == ask(then)
