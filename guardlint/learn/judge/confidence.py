"""Say whether the evidence makes a rule sure, in one sentence."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from guardlint.learn.draft.edits import typical
from guardlint.learn.draft.roles import words_of
from guardlint.learn.draft.shapes import ANY, HOLE, shapes_in, variables, words_in
from guardlint.learn.judge.ranking import Scale, forms, patterns
from guardlint.learn.values import Edit, Theory
from guardlint.lessons.keys import as_list
from guardlint.output.plain import counted
from guardlint.syntax import tree as t

# Of the edits of its kind, a sure rule explains this share.
_MOST_EDITS = 0.8
# Of all the commit's edits it explains this share, unless the message names it.
_LEAST_SHARE = 0.25
# A rule with no other traits than these says plainly how an API was misused.
_PLAIN = {"mentioned", "hides an error", "reference", "respelt", "open"}
# And one with any of these describes the edited places more than the API.
_PARTICULAR = {"narrowed", "context", "step", "rewritten", "wordless", "wider"}
_FEW_HITS, _MANY_EDITS, _EDITS_PER_HIT = 5, 8, 4
# The user calls an example a mistake, so its hits count against a rule only in such numbers.
_MANY_HITS = 50


class Verdict(NamedTuple):
    evidence: str
    # Why the rule is not sure; empty if it is.
    doubt: str
    # The like edits that it does not explain.
    missed: Sequence[Edit] = ()


def verdict(
    rule: Theory, scale: Scale, redefined: Collection[str], *, given: bool = False
) -> Verdict:
    """Judge a rule. Less is asked of one that the user has `given`."""
    explained, left, seen = len(rule.explained), len(rule.left), scale.seen(rule)
    others = f"flags {counted(left, 'other place')}" if left else "flags nothing else"
    if scale.examples:
        said = f"It flags {'each' if explained > 1 else 'the'} bad example, and {others}"
        return Verdict(said, "" if given or left <= _MANY_HITS else "so many may well be right")
    kind = scale.kind(rule)
    missed = [x for key, x in scale.edits.items() if x.kind == kind and key not in rule.explained]
    like = explained + len(missed)
    share = f"{explained} of {like}" if missed else str(like)
    edits = f"{share} like edits" if like > 1 else "1 edit"
    here = f" ({seen} in the edited files)" if seen else ""
    said = f"It explains {edits} in {counted(rule.files, 'file')}, and {others}{here}"
    doubts = {
        "the author saw such code and left it alone": 2 * seen > rule.removed,
        **({} if given else _doubts(rule, scale, redefined)),
        "it misses too many edits": explained < _MOST_EDITS * like,
    }
    return Verdict(said, next((doubt for doubt, holds in doubts.items() if holds), ""), missed)


def is_general(rule: Theory, scale: Scale) -> bool:
    """Say whether a rule is about how to use an API, and not about the logic of some places.

    It has one plain pattern, each edit made the same named change, and the author passed by none.
    """
    words = words_in(match := rule.drafts[0].rule.get("match"))
    # A member that is one plain word, as `.connection` is, belongs to many kinds of object.
    is_api = words_in(match, [t.NAME]) or len([x for word in words for x in words_of(word)]) > 1
    remedies = [each.remedy for each in rule.drafts]
    is_named = all(x.complaint and x.loose and ANY not in shapes_in(x.exact) for x in remedies)
    is_plain = rule.traits <= {*_PLAIN, "files", "usual elsewhere"} and patterns(rule) == 1
    return bool(is_api and is_named and is_plain and not scale.seen(rule))


def _doubts(rule: Theory, scale: Scale, redefined: Collection[str]) -> dict[str, object]:
    """Return why an inferred rule may not be what its edits were about, and whether each holds."""
    removed, left, traits = rule.removed, len(rule.left), rule.traits
    names = words_in([each.rule.get("match") for each in rule.drafts])
    name = next((each for each in names if each in redefined), "")
    share = len(rule.explained) / len(scale.edits)
    # What some places lacked, others may not need.
    is_added = left and any(key.startswith("not") for key in rule.drafts[0].rule)
    is_obvious = share == 1 and traits <= {*_PLAIN, "rewritten"} and not is_added
    most_left = max(removed, _FEW_HITS * (share == 1))
    if is_added and "mentioned" not in traits:
        most_left = max(1, removed // _EDITS_PER_HIT)
    is_unclear = traits & {"guess", "wordy"} or "unclear" in typical(rule.drafts).traits
    return {
        f"the edits only follow a change to the definition of `{name}`": name,
        "one edit does not show why it was made": removed == 1 and not is_obvious,
        "much of such code was left as it is": left > most_left,
        "the commit is mostly about something else": share < _LEAST_SHARE
        and "mentioned" not in traits,
        "the edits show no one thing to do instead": is_unclear or 2 * rule.sources <= removed,
        "the rule describes the edited places more than a mistake": removed > 1
        and (_is_particular(rule) or _repeats_the_edits(rule)),
    }


def _is_particular(rule: Theory) -> bool:
    """Say whether a rule rests on a detail, or on a common word, for which nothing vouches."""
    traits = rule.traits
    if traits & {"echoed", "vouched"} or (rule.removed >= _MANY_EDITS and rule.files > 1):
        return False
    match = as_list(rule.drafts[0].rule.get("match"))[:1]
    kinds = [each.kind for each in shapes_in(match)]
    # Whether `||` should be `??` depends on the values.
    is_operator = set(kinds) == {t.BINARY, HOLE}
    is_vague = "vague" in traits and (rule.left or "mentioned" not in traits)
    # A condition is the logic of its place, and so are the amounts and texts that an API is given.
    is_logic = "if" in kinds or kinds.count(t.BINARY) > 1
    has_values = len(words_in(match)) > 1 and words_in(match, (t.STRING, t.NUMBER))
    is_detailed = traits & _PARTICULAR or forms(rule) > 1 or is_logic or has_values
    return bool(is_vague or (is_operator and rule.left) or is_detailed)


def _repeats_the_edits(rule: Theory) -> bool:
    """Say whether a rule lists a pattern, or a variable, for nearly each edit."""
    listed = {variables(each.rule) for each in rule.drafts}
    return len(listed) >= max(2, rule.removed / 2) or patterns(rule) > min(rule.removed / 2, 2)
