"""Run a lesson on its own examples: each Bad one is flagged, and each Good one is not."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import zip_longest
from typing import NamedTuple

from guardlint.engine.checker import UNPARSED, Checker, Outcome
from guardlint.engine.coded import CodedRule
from guardlint.engine.fix.settle import settle
from guardlint.engine.rule import ANY_LANGUAGE, Guard, Rule, Scope
from guardlint.lessons.lesson import Example, Lesson
from guardlint.syntax.language import Language, Languages, is_test
from guardlint.syntax.source import Source


class ExampleFault(NamedTuple):
    """Something wrong with a lesson, at a line of its file."""

    line: int
    message: str


class ExampleRunner(NamedTuple):
    languages: Languages
    coded: Mapping[str, CodedRule]

    def failures(self, lesson: Lesson) -> list[ExampleFault]:
        """Return what keeps the examples from proving the lesson. Advice needs no proof."""
        if not lesson.rules:
            return []
        of_kind = {k: [e for e in lesson.examples if e.kind == k] for k in ("bad", "good", "fixed")}
        found = [
            ExampleFault(
                lesson.rules[0].line, f"the lesson has no {kind.title()} example. {remedy}"
            )
            for kind, remedy in _REMEDIES.items()
            if not of_kind[kind]
        ]
        for example in of_kind["bad"] + of_kind["good"]:
            found += self._judge(lesson, example)
        return sorted([*found, *self._fixed(lesson, of_kind["bad"], of_kind["fixed"])])

    def run(self, lesson: Lesson, example: Example, data: bytes | None = None) -> Outcome:
        """Check an example, or other bytes in its place, with this lesson alone."""
        source = self.source(lesson, example, data)
        options = {**lesson.options, **example.options}
        guards = [_in_scope(guard, example)._replace(options=options) for guard in lesson.guards()]
        guards.append(Guard(UNPARSED, "", "", "error", Rule({})))
        checker = Checker(guards, self.languages, self.coded)
        facts = _Facts(example.beside, source.language)
        return checker.check(source, checker.applicable(source.path, source.language, facts))

    def source(self, lesson: Lesson, example: Example, data: bytes | None = None) -> Source:
        data = example.code.encode(errors="replace") if data is None else data
        language = self.languages.of_path(example.path) or self.languages.named(example.language)
        if language is None and not example.path:
            names = [name for rule in lesson.rules for name in rule.queries]
            language = None if ANY_LANGUAGE in names else self.languages.named(names[0])
        suffixes = language.suffixes if language else ()
        suffix = next((s for s in suffixes if s[1:] == example.language), "".join(suffixes[:1]))
        return Source(example.path or f"example{suffix}", data, language)

    def _judge(self, lesson: Lesson, example: Example) -> Iterator[ExampleFault]:
        findings, problems, _ = self.run(lesson, example)
        flagged = [finding for finding in findings if finding.lesson == lesson.id]
        yield from (ExampleFault(example.line, problem.message) for problem in problems)
        for finding in findings if not flagged else ():
            cause = "the example does not parse here, so it proves nothing. Write whole code."
            yield ExampleFault(example.line + finding.line, cause)
            return
        if example.kind == "good":
            cause = "this Good example is flagged. Narrow the rule, or correct the example."
            yield from (ExampleFault(example.line + finding.line, cause) for finding in flagged[:1])
        elif not flagged and not problems:
            cause = "this Bad example is not flagged. Widen the rule, or correct the example."
            yield ExampleFault(example.line, cause)

    def _fixed(
        self, lesson: Lesson, bad: Sequence[Example], fixed: Sequence[Example]
    ) -> Iterator[ExampleFault]:
        """The first Fixed example belongs to the first Bad one, and so on."""
        for before, after in zip_longest(bad, fixed):
            if before is None:
                yield ExampleFault(
                    after.line, "this Fixed example has no Bad one before it. Add one."
                )
                continue
            source = self.source(lesson, before)
            result = settle(source, lambda data, b=before: self.run(lesson, b, data), unsafe=True)  # type: ignore[misc]
            yield from (ExampleFault(before.line, refusal) for refusal in result.refusals)
            text = result.data.decode(errors="replace")
            if after and text.strip() != after.code.strip():
                yield ExampleFault(
                    after.line, f"the fix gives other code than this:\n{text.rstrip()}"
                )


_REMEDIES = {
    "bad": "Add `## Bad` with code that it must flag.",
    "good": "Add `## Good` with similar code that it must not flag.",
}


class _Facts(NamedTuple):
    beside: tuple[str, ...]
    language: Language | None

    def is_test(self, path: str) -> bool:
        return is_test(path, self.language)

    def has_file(self, glob: str) -> bool:
        return any(name == glob or fnmatchcase(name, glob) for name in self.beside)

    def depends_on(self, path: str, package: str) -> bool | None:
        return None


def _in_scope(guard: Guard, example: Example) -> Guard:
    """Drop what an example cannot say: facts of the project, and with no path the whole scope."""
    scope = guard.rule.scope
    when = tuple(fact for fact in scope.when if fact.name.endswith("option"))
    scope = (
        scope._replace(when=when) if example.path else Scope(when=when, companion=scope.companion)
    )
    return guard._replace(rule=guard.rule._replace(scope=scope))
