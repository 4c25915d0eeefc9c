"""Rank theories, and join those that explain like edits.

A rule gains by each edit that it explains. What the author left alone counts against it, the more so
the more edits there are: one edit says little of the places that its author never saw, and then a
few other hits are even a sign that the mistake comes back.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import log2
from typing import NamedTuple

from guardlint.learn.draft.shapes import generalised, words_in
from guardlint.learn.values import Draft, Edit, EditId, Theory, Trait

# In bits: 1 makes a rule half as likely.
WEIGHTS: Mapping[Trait, float] = {
    "context": 0.7,  # it starts one node further out than the change
    "narrowed": 0.7,  # it names something that the fix left alone
    "files": 0.5,  # it is kept to tests, or to source
    "respelt": 0.04,  # it lists another way to write the same
    "reference": 0.15,  # it is a function or an option, and not the call
    "open": 0.15,  # it allows any arguments, although the fix rearranged them
    "vague": 0.65,  # its one word is a common one
    "wordless": 1.6,
    "wordy": 0.8,
    "rewritten": 0.4,  # it is one part of a larger change
    "step": 0.7,  # it asks for a statement that the fix added
    "distant": 0.25,  # for each step away from the change
    "guess": 1.5,  # the change looks like other logic or wording
    "names": 0.1,  # for each doubling of the functions that it lists
    "patterns": 0.2,  # and of its patterns for one function
    "places": 0.45,  # the same, where those are narrowed
    "widened": 0,  # it lists names that no edit has
    "hides an error": -0.7,
    "echoed": -1.1,  # what it is narrowed to is in the name of the remedy
    "mentioned": -0.4,  # the commit's message has a word that the edit changed
}
# What a hit that is left counts, against 1 for an edit: in a file that the author edited, and in
# another. An author can miss only so many, beyond two for each edit; any more count in full.
_SEEN, _UNSEEN, _MISSED = 2.5, 0.4, 8
# What other hits add to a rule from a single edit, at most, and how many of them are believable.
_RECURRENCE, _BELIEVABLE = 0.9, 45
# An author who made so many edits looked for all the places.
_THOROUGH = 8
# A rule that leaves this many hits, beyond two for each edit, flags usual code.
MOST_LEFT = 80
_LEAST_SCORE = -1.6
_MOST_PROVED = 120
_MOST_WORDLESS = 8
_MOST_SEEDS = 16
_MOST_PATTERNS = 4


class Joined(NamedTuple):
    """Theories that are one rule."""

    parts: tuple[Theory, ...]

    @property
    def drafts(self) -> dict[EditId, Draft]:
        return {edit: each for part in self.parts[::-1] for edit, each in part.drafts.items()}

    @property
    def left(self) -> frozenset[tuple[str, int, int]]:
        return frozenset().union(*(part.left for part in self.parts))

    @property
    def cost(self) -> float:
        # Listing the names of an API is natural. Listing places only repeats the edits.
        names = len({part.first.subject for part in self.parts})
        each = WEIGHTS["places" if "narrowed" in self.parts[0].first.traits else "patterns"]
        listing = WEIGHTS["names"] * log2(names) + each * log2(len(self.parts) / names)
        return cost(self.drafts.values()) + listing


class Scale:
    """Weighs theories against the edits of one incident."""

    def __init__(
        self, edits: Mapping[EditId, Edit], is_test: Callable[[str, int], bool], examples: bool
    ) -> None:
        self.edits, self.examples = edits, examples
        self.edited = {edit.path for edit in edits.values()}
        self._is_test = is_test
        self._tests = {key for key, edit in edits.items() if is_test(edit.path, edit.line)}

    def likeliest(self, theories: Sequence[Theory]) -> list[Theory]:
        """Choose the theories that are worth proving."""
        kin = Counter(self._kin(each) for each in theories for _ in each.drafts)

        def promise(each: Theory) -> float:
            shared = log2(self._weight(each.drafts) * min(kin[self._kin(each)], len(self.edits)))
            return shared / 2 - cost(each.drafts.values())

        return sorted(theories, key=promise, reverse=True)[:_MOST_PROVED]

    def contenders(self, done: Sequence[Theory], waiting: Sequence[Theory]) -> list[Theory]:
        """Return the waiting theories that could beat those whose hits are known."""
        best = max(map(self.score, self.ranked(done)), default=_LEAST_SCORE)
        # Other hits add to a score no more than this.
        most = _RECURRENCE if len(self.edits) < _THOROUGH else 0
        rules = (x for x in self.ranked([*done, *waiting]) if self.score(x) + most > best)
        chosen = {id(part.compiled) for rule in rules for part in rule.parts}
        hopeful = [each for each in waiting if id(each.compiled) in chosen]
        wordless = [each for each in hopeful if not words_in(each.rule.get("match"))]
        return [each for each in hopeful if each not in wordless[_MOST_WORDLESS:]]

    def ranked(self, theories: Sequence[Theory]) -> list[Joined]:
        """Return the believable rules, best first. Of examples, a rule must explain all."""
        theories = [*theories, *filter(None, map(self._in_its_files, theories))]
        seeds = sorted((Joined((each,)) for each in theories), key=self.score, reverse=True)
        found = [self._grown(seed, theories) for seed in seeds[:_MOST_SEEDS]] + seeds
        if self.examples:
            found = [each for each in found if len(each.drafts) == len(self.edits)]
        else:
            found = [each for each in found if self.score(each) >= _LEAST_SCORE]
            found = [x for x in found if len(x.left) <= MOST_LEFT + 2 * len(x.drafts)]
        return sorted(found, key=self.score, reverse=True)

    def score(self, rule: Joined) -> float:
        drafts, left, traits = rule.drafts, len(rule.left), rule.parts[0].first.traits
        # Edits in one file share its habits, so they are worth less than edits in several.
        work = max(len(drafts) + len({pair for pair, _ in drafts}), len(self.edits) / 2) / 2
        thorough = 0 if self.examples else min(1, log2(work) / log2(_THOROUGH))
        seen = sum(path in self.edited for path, _, _ in rule.left)
        missed = min(left - seen, _MISSED + 2 * len(drafts))
        passed_over = _SEEN * seen + _UNSEEN * missed + (left - seen - missed)
        precision = thorough * log2(len(drafts) / (len(drafts) + passed_over))
        # A common word has other hits whatever it means.
        is_common = "vague" in traits or "wordless" in traits
        recurrence = 0 if is_common else _RECURRENCE * (1 - thorough) * left / (left + 1.5)
        believable = _BELIEVABLE / 2 if is_common or "narrowed" in traits else _BELIEVABLE
        flood = log2(max(1, left / (believable + len(drafts))))
        return log2(self._weight(drafts)) + precision + recurrence - flood - rule.cost

    def like(self, rule: Joined) -> list[EditId]:
        """Return the edits that a rule explains, and those of the same kind."""
        drafts = rule.drafts
        [(key, _)] = Counter(self.edits[edit].key for edit in drafts).most_common(1)
        return [edit for edit, each in self.edits.items() if edit in drafts or each.key == key]

    def _in_its_files(self, theory: Theory) -> Theory | None:
        """Keep a theory to tests or to source, if its edits are all of one and some hits are not."""
        kind, *others = {edit in self._tests for edit in theory.drafts}
        left = frozenset(place for place in theory.left if self._is_test(*place[:2]) == kind)
        if others or left == theory.left or self.examples:
            return None
        setting = "in a test" if kind else ""
        drafts = {
            edit: x._replace(traits=(*x.traits, "files"), setting=x.setting or setting)
            for edit, x in theory.drafts.items()
        }
        rule = {**theory.rule, "files": "tests" if kind else "source"}
        return theory._replace(rule=rule, drafts=drafts, left=left)

    def _grown(self, rule: Joined, theories: Sequence[Theory]) -> Joined:
        """Add theories of like edits for as long as the rule gains by it."""
        kin = self._kin(rule.parts[0])
        others = [each for each in theories if self.examples or self._kin(each) == kin]
        while True:
            done = rule.drafts.keys()
            others = [each for each in others if each.drafts.keys() - done]
            wider = sorted((Joined((*rule.parts, x)) for x in others), key=self.score, reverse=True)
            gaining = (x for x in wider if self.examples or self.score(x) > self.score(rule))
            if (best := next(filter(_is_short, gaining), None)) is None:
                return rule
            rule = best

    def _kin(self, theory: Theory) -> tuple[object, ...]:
        """Return what theories share if they say the same of like edits."""
        narrowed = "narrowed" in theory.first.traits
        keys = sorted(set(theory.rule) - {"not", "where"})
        key = self.edits[next(iter(theory.drafts))].key
        return key, theory.languages, narrowed, theory.rule.get("files"), *keys

    def _weight(self, edits: Iterable[EditId]) -> float:
        """Count edits. Those to tests count less where source changed too: they may follow it."""
        tests = self._tests if len(self._tests) < len(self.edits) else ()
        return sum(0.7 if edit in tests else 1 for edit in edits)


def cost(drafts: Iterable[Draft]) -> float:
    costs = [sum(WEIGHTS[trait] for trait in each.traits) for each in drafts]
    return sum(costs) / len(costs)


def _is_short(rule: Joined) -> bool:
    rules = [part.rule for part in rule.parts]
    return len(rules) <= _MOST_PATTERNS or len(generalised(rules)) <= _MOST_PATTERNS
