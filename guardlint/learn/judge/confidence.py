"""Say whether the evidence makes a rule sure, in one sentence."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from math import log2
from typing import NamedTuple

from guardlint.learn.draft.edits import Drafted
from guardlint.learn.draft.roles import words_of
from guardlint.learn.draft.shapes import WORDS, generalised, shapes_in, words_in
from guardlint.learn.judge.ranking import WEIGHTS, Joined, Scale
from guardlint.learn.values import Theory
from guardlint.output.plain import counted
from guardlint.syntax import tree as t

# Of the edits of its kind, a sure rule explains this share.
_MOST_EDITS = 0.8
# Of all the commit's edits it explains this share, unless the message names it.
_LEAST_SHARE = 0.25
# From one edit only a rule with no other traits than these is sure, and only with so few other hits.
_OBVIOUS = {"mentioned", "hides an error", "reference", "respelt", "open", "rewritten"}
_FEW_HITS = 5
# More patterns than this list the places that were edited.
_MOST_PATTERNS = 2
# A rule with other traits than these is too particular to offer unasked.
_GENERAL = {"mentioned", "hides an error", "reference", "respelt", "open", "files"}
# The user calls an example a mistake, so its hits count against a rule only in such numbers.
_MANY_HITS = 50


class Verdict(NamedTuple):
    is_sure: bool
    evidence: str

    def doubting(self, doubt: str) -> Verdict:
        return Verdict(False, f"{self.evidence[:-1]}; {doubt}.") if doubt and self.is_sure else self


def verdict(
    rule: Joined, scale: Scale, drafted: Drafted, missed: int = 0, *, given: bool = False
) -> Verdict:
    """Judge a rule that `missed` so many like edits. Less is asked of one that was `given`."""
    explained, like, left = len(rule.drafts), len(rule.drafts) + missed, len(rule.left)
    here = sum(path in scale.edited for path, _, _ in rule.left)
    files = len({pair for pair, _ in rule.drafts})
    others = f"flags {counted(left, 'other place')}" if left else "flags nothing else"
    if scale.examples:
        said = f"It flags {'each' if explained > 1 else 'the'} bad example, and {others}"
        doubt = "" if given or left <= _MANY_HITS else "so many may well be right"
    else:
        share = f"{explained} of {like}" if explained < like else str(explained)
        said = f"It explains {share} {'like edits' if like > 1 else 'edit'}"
        said += f" in {counted(files, 'file')}, and {others}"
        said += f" ({here} in the edited files)" if here else ""
        doubt = _doubt(explained, like, here)
        if not given:
            doubt = _renamed(rule, drafted.redefined) or doubt or _guessed(rule, scale)
            doubt = doubt or _mended_otherwise(rule, drafted.theories)
    return Verdict(True, f"{said}.").doubting(doubt)


def is_general(rule: Joined, scale: Scale) -> bool:
    """Say whether a rule is about how to use an API, and not about the logic of some places.

    It has one plain pattern, each edit made the same named change, and the author left none of it.
    """
    traits = {trait for part in rule.parts for trait in part.first.traits}
    if traits - _GENERAL or any(path in scale.edited for path, _, _ in rule.left):
        return False
    drafts, matches = rule.drafts.values(), [part.rule.get("match") for part in rule.parts]
    if not all(map(_names_an_api, matches)) or len(generalised([x.rule for x in rule.parts])) > 1:
        return False
    is_named = all(each.remedy.complaint and each.remedy.is_general for each in drafts)
    return is_named and len({scale.edits[edit].key for edit in rule.drafts}) == 1


def _names_an_api(match: object) -> bool:
    """A member that is one plain word, as `.connection` is, belongs to many kinds of object."""
    words = [each for each in shapes_in(match) if each.kind in WORDS]
    return len(words) > 1 or any(
        x.kind == t.NAME or len(words_of(str(x.parts[0]))) > 1 for x in words
    )


def _doubt(explained: int, like: int, here: int) -> str:
    if explained < _MOST_EDITS * like:
        return "it misses too many edits"
    return "the author saw such code and left it alone" if 2 * here > explained else ""


def _renamed(rule: Joined, redefined: Collection[str]) -> str:
    names = [word for part in rule.parts for word in words_in(part.rule.get("match"))]
    name = next((each for each in names if each in redefined), "")
    return f"the edits only follow a change to the definition of `{name}`" if name else ""


def _mended_otherwise(rule: Joined, theories: Sequence[Theory]) -> str:
    """The instruction would be wrong if as many edits did something else to the same code."""
    words = words_in(rule.parts[0].rule.get("match"))
    same = (x for x in theories if words and words_in(x.rule.get("match")) == words)
    others = {edit for each in same for edit in each.drafts} - rule.drafts.keys()
    return "the edits show no one thing to do instead" if len(others) >= len(rule.drafts) else ""


def _guessed(rule: Joined, scale: Scale) -> str:
    """Say why an inferred rule may not be what its edits were about."""
    explained, left, drafts = len(rule.drafts), len(rule.left), rule.drafts.values()
    traits = {trait for part in rule.parts for trait in part.first.traits}
    is_whole_fix = explained == len(scale.edits)
    # What one place lacked, others may not need.
    is_added = left and any(key.startswith("not") for key in rule.parts[0].rule)
    if explained == 1 and (not is_whole_fix or traits - _OBVIOUS or is_added):
        return "one edit does not show why it was made"
    if left > max(explained, _FEW_HITS if is_whole_fix else 0):
        return "more such code was left than was changed"
    if explained < _LEAST_SHARE * len(scale.edits) and "mentioned" not in traits:
        return "the commit is mostly about something else"
    if traits & {"guess", "wordy"} or 2 * sum(x.remedy.is_clear for x in drafts) <= explained:
        return "the edits show no one thing to do instead"
    patterns = len(generalised([part.rule for part in rule.parts]))
    is_thin = (
        patterns > min(explained / 2, _MOST_PATTERNS)
        or rule.cost > log2(explained) - WEIGHTS["files"]
    )
    return "the edits have too little in common" if explained > 1 and is_thin else ""
