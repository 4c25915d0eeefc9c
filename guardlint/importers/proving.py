"""Compile a draft, try it on its source's tests, and give it examples. Call this in a worker."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from guardlint.engine.rule import Rule
from guardlint.importers import samples
from guardlint.importers.simplify import rule_keys
from guardlint.importers.values import Case, Draft, DraftRule, Unsayable
from guardlint.importers.wording import words_of
from guardlint.lessons.examples import ExampleRunner
from guardlint.lessons.lesson import Example, Lesson
from guardlint.lessons.read import read_lesson
from guardlint.lessons.write import lesson_text, to_yaml
from guardlint.model import Finding, GuardlintError
from guardlint.patterns.compile import is_sound
from guardlint.syntax.source import Source

_MOST_NAMED_LINES = 5


class Proved(NamedTuple):
    """A lesson, and the draft with just those rules and notes that the lesson came to have."""

    draft: Draft
    lesson: Lesson

    @property
    def lacks(self) -> list[str]:
        """The kinds of example that the lesson needs before `test` and `gate` pass it."""
        kinds = {each.kind for each in self.lesson.examples}
        return [kind for kind in ("bad", "good") if self.lesson.rules and kind not in kinds]


class Prover(NamedTuple):
    runner: ExampleRunner

    def proved(self, draft: Draft, path: str) -> Proved:
        """Return the lesson with its source's tests as examples. Raises Unsayable."""
        if draft.text:
            return self._copied(draft, path)
        try:
            return self._tested(self._compiled(draft, path))
        except Unsayable:
            if not draft.fallback:
                raise
        return self._tested(self._compiled(draft._replace(rules=draft.fallback), path))

    def completed(
        self, proved: Proved, earlier: Sequence[Example], seen: Iterable[tuple[Source, int]]
    ) -> Proved:
        """Add what examples are lacking: earlier ones, else places in the project, else new code."""
        draft, lesson = proved
        if draft.text:
            return proved
        language = self.runner.languages.named(draft.rules[0].languages[0])
        name = language.name if language else "text"
        finds = draft.rules[0].finds

        def examples(kind: str, codes: Iterable[str]) -> Iterator[Example]:
            return (Example(kind, f"{code.strip()}\n", name) for code in codes)

        if "bad" in proved.lacks:
            real = (each for source, line in seen for each in self._excerpts("bad", source, line))
            new = examples("bad", chain(draft.samples[:1], samples.built(finds, language)))
            lesson = self._with_first(lesson, "bad", chain(earlier, real, new))
        if "good" in proved.lacks:
            new = examples("good", chain(draft.samples[1:], samples.spared(finds, language)))
            lesson = self._with_first(
                lesson, "good", chain(earlier, self._mended(lesson), new, self._varied(lesson))
            )
        if self._faults(lesson) and any(rule.fix is not None for rule in draft.rules):
            draft = _without_fix(draft, self._faults(lesson)[0])
            lesson = self._read(draft, lesson.path)._replace(examples=lesson.examples)
        return Proved(draft, self._reread(lesson))

    def _copied(self, draft: Draft, path: str) -> Proved:
        try:
            lesson = read_lesson(draft.text, path, *self.runner)
            lesson = self._reread(lesson._replace(sources=(*lesson.sources, *draft.links)))
        except GuardlintError as error:
            raise Unsayable(f"line {error.line or 1}: {_first_line(error.cause)}") from None
        if faults := self._faults(lesson):
            raise Unsayable(f"it fails its own examples: {_first_line(faults[0])}")
        return Proved(draft, lesson)

    def _compiled(self, draft: Draft, path: str) -> Proved:
        """Leave out what can be left out without changing a finding, until the lesson compiles."""
        try:
            return Proved(draft, self._read(draft, path))
        except GuardlintError as error:
            cause = _first_line(error.cause)
        languages = self.runner.languages
        is_data = [
            getattr(languages.named(rule.languages[0]), "is_data", False) for rule in draft.rules
        ]
        # A pattern for code, in a rule that also names JSON, matches nothing there.
        if any(is_data) and not all(is_data) and re.search(r"parse as (json|yaml)", cause):
            kept = [rule for rule, data in zip(draft.rules, is_data, strict=True) if not data]
            notes = [*draft.notes, f"it does not cover data files: {cause}"]
            return self._compiled(draft._replace(rules=kept, notes=notes), path)
        if any(rule.fix is not None for rule in draft.rules):
            return self._compiled(_without_fix(draft, cause), path)
        raise Unsayable(cause)

    def _read(self, draft: Draft, path: str) -> Lesson:
        title, instruction, story = words_of(draft)
        rules = tuple(Rule({}, yaml=to_yaml(keys)) for keys in rule_keys(draft.rules))
        sources = (f"{draft.origin}#{draft.source_id}", *draft.links)
        lesson = Lesson("", title, story, instruction, rules, (), draft.severity, draft.enabled)
        return self._reread(lesson._replace(sources=sources, path=path))

    def _reread(self, lesson: Lesson) -> Lesson:
        return read_lesson(lesson_text(lesson), lesson.path, *self.runner)

    def _tested(self, proved: Proved) -> Proved:
        draft, lesson = proved
        examples: list[Example] = []
        for case in draft.cases:
            whole = Example("bad" if case.is_bad else "good", case.code, self._fence(case.suffix))
            lines = {finding.line for finding in self._flagged(lesson, whole)}
            if case.bad_lines or case.good_lines:
                if self._covers(draft.rules, case):
                    _refuse_wrong_lines(case, lines)
                    examples += self._marked(lesson, case, self.runner.source(lesson, whole))
            elif bool(lines) != case.is_bad:
                raise Unsayable(
                    f"it fails its test: {case.place} is {'' if lines else 'not '}flagged"
                )
            elif self._proves(lesson, whole):
                examples.append(whole)
        distinct = {(each.kind, each.code): each for each in examples}
        return Proved(draft, lesson._replace(examples=tuple(distinct.values())))

    def _covers(self, rules: Sequence[DraftRule], case: Case) -> bool:
        language = self.runner.languages.of_path(f"a{case.suffix}")
        names = {"any", language.name if language else ""}
        return any(names & set(rule.languages) for rule in rules)

    def _marked(self, lesson: Lesson, case: Case, source: Source) -> Iterator[Example]:
        for kind, lines in (("bad", case.bad_lines), ("good", case.good_lines)):
            for line in sorted(lines):
                if line <= len(source.line_starts):
                    each = self._excerpts(kind, source, line)
                    yield from self._with_first(lesson._replace(examples=()), kind, each).examples

    def _excerpts(self, kind: str, source: Source, line: int) -> Iterator[Example]:
        fence = self._fence(f".{source.path.rpartition('.')[2]}", source)
        # Text has no statements, and a data file has only its documents.
        by_line = source.language is None or source.language.is_data
        codes = samples.excerpts(source, line, by_line=by_line)
        return (Example(kind, f"{code}\n", fence) for code in codes)

    def _fence(self, suffix: str, source: Source | None = None) -> str:
        languages = self.runner.languages
        language = source.language if source else languages.of_path(f"a{suffix}")
        if language is None:
            return "text"
        is_other = suffix in language.suffixes[1:] and languages.named(suffix[1:]) is language
        return suffix[1:] if is_other else language.name

    def _mended(self, lesson: Lesson) -> Iterator[Example]:
        for bad in lesson.examples[:1] if any(rule.fix for rule in lesson.rules) else ():
            fixed = self.runner.fixed(lesson, bad)
            yield bad._replace(kind="good", code=fixed.data.decode(errors="replace"))

    def _varied(self, lesson: Lesson) -> Iterator[Example]:
        for bad in lesson.examples[:1]:
            first = self._flagged(lesson, bad)[0]
            start = sum(map(len, bad.code.splitlines(True)[: first.line - 1])) + first.column - 1
            codes = samples.varied(bad.code, start)
            yield from (bad._replace(kind="good", code=f"{code.rstrip()}\n") for code in codes)

    def _with_first(self, lesson: Lesson, kind: str, examples: Iterable[Example]) -> Lesson:
        for each in examples:
            if each.kind == kind and each.code.strip():
                source = self.runner.source(lesson, each)
                if is_sound(source) and self._proves(lesson, each):
                    return lesson._replace(examples=(*lesson.examples, each))
        return lesson

    def _proves(self, lesson: Lesson, example: Example) -> bool:
        findings, problems, *_ = self.runner.run(lesson, example)
        flagged = any(finding.lesson == lesson.id for finding in findings)
        return not problems and (flagged if example.kind == "bad" else not findings)

    def _flagged(self, lesson: Lesson, example: Example) -> list[Finding]:
        findings, problems, *_ = self.runner.run(lesson, example)
        for problem in problems:
            raise Unsayable(f"it fails on its test: {_first_line(problem.message)}")
        return [finding for finding in findings if finding.lesson == lesson.id]

    def _faults(self, lesson: Lesson) -> list[str]:
        """Return what is wrong with the examples that there are."""
        lacking = len(Proved(Draft("", "", ""), lesson).lacks)
        # A rule stands above the examples, so the faults for what is lacking come first.
        return [fault.message for fault in self.runner.failures(self._reread(lesson))[lacking:]]


def _refuse_wrong_lines(case: Case, flagged: set[int]) -> None:
    wrong = {
        "misses": case.bad_lines - flagged,
        "flags": flagged - case.bad_lines - case.open_lines,
    }
    said = [
        f"{verb} line {', '.join(map(str, sorted(lines)[:_MOST_NAMED_LINES]))}"
        for verb, lines in wrong.items()
        if lines
    ]
    if said:
        raise Unsayable(f"it fails its test: it {' and '.join(said)} of {case.place}")


def _without_fix(draft: Draft, cause: str) -> Draft:
    return draft._replace(
        rules=[rule._replace(fix=None) for rule in draft.rules],
        notes=[*draft.notes, f"it has no autofix: {_first_line(cause)}"],
    )


def _first_line(cause: str) -> str:
    """Leave out the remedy, which is for a lesson's author."""
    before_remedy = re.split(r"(?<=[a-z`])\.\s+(?=[A-Z][a-z]+ )", cause)[0]
    return " ".join(before_remedy.split()).removesuffix(".")
