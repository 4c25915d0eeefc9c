"""Prove drafts on the files of a change, and make candidates of those that hold."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from guardlint.engine.rule import Rule
from guardlint.learn import trial
from guardlint.learn.candidate import Candidate, Spared
from guardlint.learn.changes import IMPORTS, Change, holds, shape
from guardlint.learn.draft import Draft
from guardlint.learn.excerpts import excerpts
from guardlint.learn.incident import Pair
from guardlint.learn.narrowing import narrow
from guardlint.lessons.lesson import Example
from guardlint.model import GuardlintError
from guardlint.patterns.anchors import anchors, operator
from guardlint.syntax import tree as t
from guardlint.syntax.language import Languages
from guardlint.syntax.source import Source


class Bench:
    """The files of one change, parsed once for all the rules that are tried on them."""

    def __init__(self, pairs: Iterable[Pair], spared: Sequence[Spared], languages: Languages):
        self.sources = [pair.sources() for pair in pairs]
        self.spared = [(Source(each.path, each.data, each.language), each.line) for each in spared]
        self.languages = languages
        self.file = self.sources[0][0]

    def prove(self, draft: Draft, change: Change) -> Candidate | None:
        """Return the draft as a candidate, if it flags the code before the change and not after."""
        keys = {"languages": trial.family(self.file.language, self.languages), **draft.rule}
        if self.file.language is None:
            keys["paths"] = [self.file.path.rpartition("/")[2]]
        rule = trial.compiled(keys, self.languages)
        if draft.absence and not self._tells_apart(rule, draft):
            keys |= draft.absence
            rule = trial.compiled(keys, self.languages)
        if not self._tells_apart(rule, draft):
            return None
        narrowed = narrow(keys, self.spared, self.languages, lambda r: self._tells_apart(r, draft))
        if narrowed is None:
            return None
        rule = trial.compiled(narrowed.keys, self.languages)
        examples = next(self._examples(rule, draft, change), None)
        if examples is None:
            return None
        fixed = self._fixed({**narrowed.keys, **draft.fix}, examples, change) if draft.fix else None
        return Candidate(
            {**narrowed.keys, **(draft.fix if fixed else {})},
            rule,
            draft.instruction,
            (*examples, *filter(None, [fixed]), *narrowed.examples),
            draft.cost + narrowed.cost,
            path=self.file.path,
            explains=max(1, sum(_taken_out(rule, *pair) for pair in self.sources)),
            fixed_form=self._fixed_form(keys["languages"], draft.fixed),
        )

    def _tells_apart(self, rule: Rule, draft: Draft) -> bool:
        """Say whether a rule flags the changed code, and flags less once the file is fixed."""
        before, after = self.sources[0]
        found = trial.matches(rule, before)
        there = any(m.start <= n.end and n.start <= m.end for m in found for n in draft.old)
        return there and len(trial.matches(rule, after)) < len(found)

    def _examples(
        self, rule: Rule, draft: Draft, change: Change
    ) -> Iterator[tuple[Example, Example]]:
        word = trial.fence_word(self.file)
        for before, after in excerpts(change.trail, draft.old, draft.new):
            bad, good = Example("bad", before, word), Example("good", after, word)
            if (
                trial.flags(rule, bad, self.languages)
                and trial.flags(rule, good, self.languages) is False
            ):
                yield bad, good

    def _fixed(
        self, keys: Mapping[str, Any], examples: tuple[Example, Example], change: Change
    ) -> Example | None:
        """Return the Fixed example, if the rule's fix makes the very edit that was made by hand."""
        try:
            rule = trial.compiled(keys, self.languages)
        except GuardlintError:
            return None
        result = trial.autofixed(rule, examples[0], self.languages)
        if result is None:
            return None
        wanted = trial.example_source(examples[1], self.languages)
        made = bool(change.came) and all(holds(result.root, node) for node in change.came)
        if _code(result) == _code(wanted) or (made and not change.partial):
            return examples[0]._replace(kind="fixed", code=result.text(0, len(result.data)))
        return None

    def _fixed_form(self, names: Sequence[str], keys: Mapping[str, Any]) -> Rule | None:
        """Compile the rule for the fixed code, unless that names nothing and is found everywhere."""
        try:
            rule = trial.compiled({"languages": names, **keys}, self.languages)
        except GuardlintError:
            return None
        pattern = rule.queries[names[0]][0].pattern
        telling = (
            pattern and pattern.kind not in t.LITERALS and (anchors(pattern) or operator(pattern))
        )
        return rule if telling else None


def _taken_out(rule: Rule, before: Source, after: Source) -> int:
    return len(trial.matches(rule, before)) - len(trial.matches(rule, after))


def _code(source: Source) -> list[int]:
    return [shape(node) for node in source.root.children if node.kind not in IMPORTS]
