"""Run a lesson on its own examples: each Bad one is flagged, and each Good one is not."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from guardlint.engine.changes import Changed, judge_changed
from guardlint.engine.checker import UNPARSED, Checker, Outcome
from guardlint.engine.coded import CodedRule
from guardlint.engine.fix.settle import Settled, settle
from guardlint.engine.join import asked, gathered, joined
from guardlint.engine.rule import ANY_LANGUAGE, Guard, Rule, Scope
from guardlint.engine.sides import Collector
from guardlint.lessons.lesson import Example, Lesson, OtherFile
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
        others = [self._other(each) for each in example.others]
        facts = _Facts((*example.beside, *(each.path for each in others)), source.language)
        numbers = checker.applicable(source.path, source.language, facts)
        outcomes = [checker.check(source, numbers)]
        if outcomes[0].candidates:
            outcomes = _joined(checker, outcomes[0], [source, *others], facts)
        if example.change:
            written = [each.path for each in example.others if each.change in ("added", "edited")]
            on_change = [number for number in numbers if guards[number].rule.on_change]
            outcomes.append(
                judge_changed(checker, on_change, Changed(example.change, source), written)
            )
        return Outcome(
            [finding for each in outcomes for finding in each.findings],
            [problem for each in outcomes for problem in each.problems],
            [silenced for each in outcomes for silenced in each.silenced],
        )

    def fixed(self, lesson: Lesson, example: Example, source: Source | None = None) -> Settled:
        """Apply all of a lesson's fixes to an example, or to another source in its place."""
        check = partial(self.run, lesson, example)
        return settle(source or self.source(lesson, example), check, unsafe=True)

    def _other(self, file: OtherFile) -> Source:
        language = self.languages.of_path(file.path) or self.languages.named(file.language)
        return Source(file.path, file.code.encode(errors="replace"), language)

    def source(self, lesson: Lesson, example: Example, data: bytes | None = None) -> Source:
        data = example.code.encode(errors="replace") if data is None else data
        language = self.languages.of_path(example.path) or self.languages.named(example.language)
        if language is None and not example.path:
            names = [name for rule in lesson.rules for name in rule.queries]
            language = None if ANY_LANGUAGE in names else self.languages.named(names[0])
        suffixes = language.suffixes if language else ()
        suffix = next((s for s in suffixes if s[1:] == example.language), "".join(suffixes[:1]))
        name = f"example{suffix}"
        if not (example.path or example.beside) and (named := _place_in_scope(lesson, name)):
            is_free = all(named != each.path for each in example.others)
            name = named if is_free and self.languages.of_path(named) is language else name
        return Source(example.path or name, data, language)

    def _judge(self, lesson: Lesson, example: Example) -> Iterator[ExampleFault]:
        findings, problems, *_ = self.run(lesson, example)
        flagged = [finding for finding in findings if finding.lesson == lesson.id]
        yield from (ExampleFault(example.line, problem.message) for problem in problems)
        if findings and not flagged:
            cause = "the example does not parse here, so it proves nothing. Write whole code."
            yield ExampleFault(example.line + findings[0].line, cause)
            return
        if example.kind == "good":
            cause = "this Good example is flagged. Narrow the rule, or correct the example."
            if not example.others and any(rule.joins for rule in lesson.rules):
                cause += f" {_OTHER_FILE}"
            yield from (ExampleFault(example.line + finding.line, cause) for finding in flagged[:1])
        elif not flagged and not problems:
            yield ExampleFault(
                example.line, f"this Bad example is not flagged. {_remedy(lesson, example)}"
            )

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
            result = self.fixed(lesson, before)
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


_OTHER_FILE = "A fence with `with=PATH` below it gives a second file."


def _remedy(lesson: Lesson, example: Example) -> str:
    """Say how to get a Bad example flagged."""
    if not example.change and any(rule.on_change for rule in lesson.rules):
        return "Say what happened to it: write `change=edited`, say, after the fence's language."
    remedy = "Widen the rule, or correct the example."
    is_alone = not example.others and any(rule.joins for rule in lesson.rules)
    return f"{remedy} {_OTHER_FILE}" if is_alone else remedy


def _place_in_scope(lesson: Lesson, name: str) -> str:
    """Return the first file that the rule's `paths` spell out, or a file in such a folder; else "".

    What a file means can depend on its path, as with a pipeline, and so can what `elsewhere` sees.
    """
    scopes = (rule.scope for rule in lesson.rules if not rule.scope.companion)
    plain = (path for scope in scopes for path in scope.paths if set(path).isdisjoint("*?[!\\"))
    path = next(plain, "").removeprefix("./").lstrip("/")
    return path + name if path.endswith("/") else path


def _joined(
    checker: Checker, own: Outcome, files: Sequence[Source], facts: _Facts
) -> list[Outcome]:
    collector = Collector(checker)
    wanted = collector.numbers(asked([own]))
    found = []
    for file in files:
        applicable = collector.applicable(
            file.path, file.language, facts._replace(language=file.language)
        )
        numbers = tuple(number for number in applicable if number in wanted)
        names = [collector.sides[number].name for number in numbers]
        found.append((file.path, names, collector.check(file, numbers)))
    return joined([own], gathered((collector.sides[number] for number in wanted), found))


class _Facts(NamedTuple):
    beside: tuple[str, ...]
    language: Language | None

    def is_test(self, path: str) -> bool:
        return is_test(path, self.language)

    def has_file(self, glob: str) -> bool:
        return any(name == glob or fnmatchcase(name, glob) for name in self.beside)

    def depends_on(self, path: str, *packages: str) -> bool | None:
        return None


def _in_scope(guard: Guard, example: Example) -> Guard:
    """Drop what an example cannot say: facts of the project, and with no path the whole scope."""
    scope = guard.rule.scope
    when = tuple(fact for fact in scope.when if fact.name.endswith("option"))
    scope = (
        scope._replace(when=when) if example.path else Scope(when=when, companion=scope.companion)
    )
    return guard._replace(rule=guard.rule._replace(scope=scope))
