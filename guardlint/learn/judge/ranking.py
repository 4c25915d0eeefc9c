"""Rank theories, and join those that explain like edits.

A rule gains by each hit that the fix took away. What the author left alone counts against it, the
more so the more edits there are: one edit says little of the places that its author never saw, and
then a few other hits are even a sign that the mistake comes back.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from math import log2

from guardlint.learn.draft.shapes import generalised, shapes_in
from guardlint.learn.trial import Study
from guardlint.learn.values import Edit, EditId, Theory

# In bits: 1 makes a rule half as likely.
WEIGHTS = {
    "context": 0.7,  # it starts one node further out than the change
    "narrowed": 0.7,  # it names something that the fix left alone
    "wider": 0.2,  # it has a hole for a name
    "family": 0.06,  # it lists names that no edit has
    "files": 0.5,  # it is kept to tests, or to source
    "passed by": -0.15,  # the same, where the other kind has many hits or several files were edited
    "respelt": 0.04,  # it lists another way to write the same
    "reference": 0.15,  # it is a function or an option, and not the call
    "open": 0.15,  # it allows any arguments, although the fix rearranged them
    "vague": 0.65,  # its one word is a common one
    "wordless": 1.6,
    "wordy": 0.8,
    "rewritten": 0.4,  # it is one part of a larger change
    "unclear": 0,  # no one thing took its place
    "step": 0.7,  # it asks for a statement that the fix added
    "distant": 0.25,  # for each step away from the change
    "guess": 1.5,  # the change looks like other logic or wording
    "names": 0.03,  # for each doubling of the names that it lists
    "patterns": 0.25,  # and of its patterns
    "borrowed": 0.6,  # by the share of its edits that did not suggest it
    "hides an error": -0.7,
    "echoed": -1.1,  # what it is narrowed to is in the name of the remedy
    "mentioned": -0.4,  # the commit's message has a word that the edit changed
}
# What a hit that is left counts, against 1 for an edit: in a file that the author edited, and in
# another. An author can miss only so many, beyond two for each edit; any more count in full.
_SEEN, _UNSEEN, _MISSED = 2.5, 0.3, 8
# What other hits add to a rule from a single edit, at most, and how many of them are believable.
_RECURRENCE, _BELIEVABLE = 0.9, 45
# An author who made so many edits looked for all the places.
_THOROUGH = 8
# A rule that leaves this many hits, beyond two for each edit, flags usual code.
MOST_LEFT = 80
_USUAL = 12
_LEAST_SCORE = -1.6
# Only so many theories are proved, surveyed at once, and joined with others.
_MOST_PROVED, _MOST_SURVEYED, _MOST_JOINED = 100, 30, 6
_MOST_PATTERNS = 4


class Scale:
    """Weighs theories against the edits of one incident."""

    def __init__(self, study: Study, edits: Mapping[EditId, Edit]) -> None:
        self.study, self.edits, self.examples = study, edits, study.incident.examples
        self._edited, self._test_lines = {x.path for x in edits.values()}, cache(study.test_lines)

    def likeliest(self, theories: Sequence[Theory]) -> list[Theory]:
        """Choose the theories that are worth proving: those of many edits, or of a common kind."""
        kinds = Counter(edit.kind for edit in self.edits.values())

        def promise(each: Theory) -> float:
            return log2(each.sources * kinds[self.kind(each)]) / 2 - cost(each)

        return sorted(theories, key=promise, reverse=True)[:_MOST_PROVED]

    def contenders(self, done: Sequence[Theory], waiting: Sequence[Theory]) -> list[Theory]:
        """Choose the theories whose hits are worth counting: they could beat the best, or join it."""
        hopeful = waiting
        if best := next(iter(self.ranked(done)), None):
            top, kin = self.score(best), self._kin(best)
            hopeful = [
                each
                for each in waiting
                if self.score(each) + _RECURRENCE * (1 - self._thoroughness(each)) > top
                or (self._kin(each) == kin and each.explained.keys() - best.explained)
            ]
        return sorted(hopeful, key=self.score, reverse=True)[:_MOST_SURVEYED]

    def ranked(self, theories: Sequence[Theory]) -> list[Theory]:
        """Return the believable rules, best first. Of examples, a rule must explain all."""
        theories = [*theories, *filter(None, map(self._in_its_files, theories))]
        theories.sort(key=self.score, reverse=True)
        found = [self._grown(each, theories) for each in theories[:_MOST_JOINED]] + theories
        return sorted(filter(self._is_believable, found), key=self.score, reverse=True)

    def score(self, rule: Theory) -> float:
        removed, left, seen, traits = rule.removed, len(rule.left), self.seen(rule), rule.traits
        thorough = self._thoroughness(rule)
        missed = min(left - seen, _MISSED + 2 * removed)
        passed_over = _SEEN * seen + _UNSEEN * missed + (left - seen - missed)
        precision = thorough * log2(removed / (removed + passed_over))
        # A common word has other hits whatever it means.
        is_common = traits & {"vague", "wordless"}
        recurrence = 0 if is_common else _RECURRENCE * (1 - thorough) * left / (left + 1.5)
        believable = _BELIEVABLE / 2 if is_common or "narrowed" in traits else _BELIEVABLE
        flood = log2(max(1, left / (believable + removed)))
        return log2(removed) + precision + recurrence - flood - cost(rule)

    def seen(self, rule: Theory) -> int:
        """Count the hits that are left in the edited files."""
        return sum(path in self._edited for path, _, _ in rule.left)

    def kind(self, rule: Theory) -> str:
        return Counter(self.edits[edit].kind for edit in rule.explained).most_common(1)[0][0]

    def _is_test(self, path: str, line: int) -> bool:
        return any(line in lines for lines in self._test_lines(path))

    def _thoroughness(self, rule: Theory) -> float:
        """Edits in one file share its habits, so they show less than edits in several."""
        work = max(rule.removed + rule.files, len(self.edits) / 2)
        return 0 if self.examples else min(1, log2(work / 2) / log2(_THOROUGH))

    def _is_believable(self, rule: Theory) -> bool:
        if self.examples:
            return len(rule.explained) == len(self.edits)
        return self.score(rule) >= _LEAST_SCORE and len(rule.left) <= MOST_LEFT + 2 * rule.removed

    def _in_its_files(self, theory: Theory) -> Theory | None:
        """Keep a theory to tests or to source, if its edits are all of one and some hits are not."""
        in_tests, *others = {self._is_test(*self.edits[x][:2]) for x in theory.explained}
        left = frozenset(place for place in theory.left if self._is_test(*place[:2]) == in_tests)
        if others or left == theory.left or self.examples:
            return None
        draft, spared = theory.drafts[0], len(theory.left - left)
        is_meant = theory.files > 1 or spared > max(_USUAL, len(left) / 2)
        draft = draft.marked("passed by" if is_meant else "files")
        rule = {**draft.rule, "files": "tests" if in_tests else "source"}
        setting = draft.setting or ("in a test" if in_tests else "")
        return theory._replace(drafts=(draft._replace(rule=rule, setting=setting),), left=left)

    def _grown(self, rule: Theory, theories: Sequence[Theory]) -> Theory:
        """Join theories of like edits for as long as the rule gains by it."""
        kin = self._kin(rule)
        others = [each for each in theories if self.examples or self._kin(each) == kin]
        while True:
            own = rule.explained.keys()
            others = [x for x in others if x.explained.keys() - own and own - x.explained.keys()]
            wider = [each for each in map(rule.joined, others) if each.removed > rule.removed]
            wider.sort(key=self.score, reverse=True)
            gaining = (x for x in wider if self.examples or self.score(x) > self.score(rule))
            if (best := next((x for x in gaining if patterns(x) <= _MOST_PATTERNS), None)) is None:
                return rule
            rule = best

    def _kin(self, theory: Theory) -> tuple[object, ...]:
        """Return what theories share if they say the same of like edits."""
        rule, is_narrowed = theory.drafts[0].rule, "narrowed" in theory.traits
        keys = sorted(set(rule) - {"not", "where"})
        return self.kind(theory), theory.languages, is_narrowed, rule.get("files"), *keys


def cost(rule: Theory) -> float:
    """Listing the names of an API is natural. Listing patterns or places only repeats the edits."""
    own = max(sum(WEIGHTS[trait] for trait in each.traits) for each in rule.drafts)
    own += WEIGHTS["borrowed"] * max(0, 1 - rule.sources / rule.removed)
    forms = {tuple(x.kind for x in shapes_in(each.rule.get("match"))) for each in rule.drafts}
    count = len(rule.drafts if "narrowed" in rule.traits else forms)
    return own + WEIGHTS["names"] * log2(len(rule.drafts)) + WEIGHTS["patterns"] * log2(count)


def patterns(rule: Theory) -> int:
    return len(generalised([each.rule for each in rule.drafts]))
