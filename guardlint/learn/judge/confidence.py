"""Say whether the evidence makes a rule sure, in one sentence."""

from __future__ import annotations

from math import log2

from guardlint.learn.draft.shapes import ANY, HOLE, REST, VARIABLE, shapes_in, variables, words_in
from guardlint.learn.judge.ranking import Scale, cost, patterns
from guardlint.learn.values import Edit, Theory
from guardlint.output.plain import counted
from guardlint.syntax import tree as t

# What counts against an inferred rule, in bits. A sure one has a fix whose size outweighs it all.
_ANY_RULE, _EACH_DOUBLING_OF_HITS, _ALL_EDITS_UNEXPLAINED, _EACH_BIT_OF_COST = 2.4, 2.7, 4, 2.7
# A rule with no other traits than these says plainly how an API was misused.
PLAIN = {"mentioned", "hides an error", "reference", "respelt", "open", "passed by"}
_BARE = ({t.NAME}, {t.BINARY, HOLE})
# The hits that a plain rule may leave: after a search, and where nobody searched.
_OVERLOOKED, _UNSEEN = 2, 5
# A sure rule explains this share of the edits of its kind.
_MOST_EDITS = 0.8
# A remedy with more new names and values than this is the code of one place.
_MOST_WORDS = 5
# The user calls an example a mistake, so its hits count against a rule only in such numbers.
_MANY_HITS = 50


def verdict(rule: Theory, scale: Scale, *, is_told: bool = True) -> tuple[str, str, list[Edit]]:
    """Return the evidence, any reason to doubt the rule, and the like edits that it misses.

    `is_told` says whether the instruction gives the new code, and does not just point at the example.
    """
    explained, left, seen = len(rule.explained), len(rule.left), scale.seen(rule)
    flags = f"flags {counted(left, 'other place')}" if left else "flags nothing else"
    is_given, kind = rule.fix is not None, scale.kind(rule)
    if scale.examples:
        said = f"It flags {'each' if explained > 1 else 'the'} bad example, and {flags}"
        return said, "" if is_given or left <= _MANY_HITS else "so many may well be right", []
    others = [edit for number, edit in scale.edits.items() if number not in rule.explained]
    others = [x for x in others if x.is_code] if _is_for_code(rule, scale) else others
    missed = [each for each in others if each.kind == kind]
    like = explained + len(missed)
    edits = f"{f'{explained} of ' * bool(missed)}{like} like edits" if like > 1 else "1 edit"
    here = f" ({seen} in the edited files)" if seen else ""
    name = "" if is_given else _redefined(rule, scale)
    doubts = {
        f"the edits only follow a change to the definition of `{name}`": name,
        "the author saw such code and left it alone": 2 * seen > rule.removed,
        **({} if is_given else _doubts(rule, scale, others)),
        "only the example can show what to write": not (is_told or is_given),
        "it misses too many edits": explained < _MOST_EDITS * like,
    }
    said = f"It explains {edits} in {counted(rule.files, 'file')}, and {flags}{here}"
    return said, next((doubt for doubt, holds in doubts.items() if holds), ""), missed


def _doubts(rule: Theory, scale: Scale, others: list[Edit]) -> dict[str, bool]:
    """Return why an inferred rule may not be what its edits were about, and whether each holds."""
    mended = {(scale.edits[n].path, scale.edits[n].function) for n in rule.explained}
    followed_up = mended.intersection((each.path, each.function) for each in others)
    is_partial = len(followed_up) >= _MOST_EDITS * len(mended)
    is_partial = is_partial or (rule.is_partial and rule.removed > 1)
    share = len(others) / (len(others) + len(rule.explained))
    oddness = cost(rule) + log2(len(rule.drafts))
    against = {
        "so few edits do not show that this is wrong elsewhere": _ANY_RULE,
        "much of such code was left as it is": _EACH_DOUBLING_OF_HITS * log2(1 + len(rule.left)),
        "the commit is mostly about something else": _ALL_EDITS_UNEXPLAINED * share,
        "the rule describes the edited places, not a mistake": _EACH_BIT_OF_COST * oddness,
    }
    kinds = {each.kind for each in shapes_in(rule.drafts[0].rule.get("match"))}
    # Edits in one file share its habits, so a further file shows more than a further edit.
    is_enough = sum(against.values()) <= log2(rule.removed * rule.files**2)
    is_enough = is_enough or (not others and _is_plain(rule, scale))
    return {
        "the edits show no one thing to do instead": _is_unclear(rule),
        "the fix took more than the instruction can say": is_partial,
        "a bare name or operator is right in other places": bool(rule.left) and kinds in _BARE,
        max(against, key=against.__getitem__): not is_enough,
    }


def _is_plain(rule: Theory, scale: Scale) -> bool:
    """Say whether a rule needs no more evidence than a fix that does nothing else."""
    has_searched = rule.removed > 1 and not scale.study.incident.in_history
    most_left = min(_OVERLOOKED, rule.files, rule.removed - 1) if has_searched else _UNSEEN
    # What one file lacked, others may not need.
    if rule.asks and rule.files == 1 and (rule.left or not _is_for_code(rule, scale)):
        return False
    is_one = patterns(rule) == 1 and len({variables(each.rule) for each in rule.drafts}) == 1
    return is_one and rule.traits <= {*PLAIN, "rewritten"} and len(rule.left) <= most_left


def _redefined(rule: Theory, scale: Scale) -> str:
    """Return a name of the rule whose definition the commit changed or deleted."""
    redefined = scale.study.incident.deleted.union(*(x.redefined for x in scale.edits.values()))
    names = words_in([each.rule.get("match") for each in rule.drafts])
    return next(filter(redefined.__contains__, names), "")


def _is_for_code(rule: Theory, scale: Scale) -> bool:
    return scale.edits[min(rule.explained)].is_code


def _is_unclear(rule: Theory) -> bool:
    """Say whether the edits disagree, or their remedy has the values or names of one place."""
    draft = rule.drafts[0]
    exact, values = draft.remedy.exact, draft.gained(exact=True)
    # An option that the rule asks for may have a value to choose. Other gaps are local variables.
    has_gap = ANY in shapes_in(exact) or "".join(values).isdigit()
    # Whether a wrapper can go depends on what it is given.
    has_gap = has_gap or (exact or REST).kind == HOLE
    # With no exact form, a loose one is only a hint.
    is_own = (has_gap and not rule.asks) if exact else draft.remedy.loose
    # Only its own file knows a function that has no import.
    names = {x.parts for x in shapes_in(draft.remedy.loose) if x.hint == VARIABLE}
    is_private = names - variables(draft.rule) and not draft.remedy.imports
    is_disputed = rule.traits & {"guess", "wordy", "unclear"} or 2 * rule.sources <= rule.removed
    return bool(is_own or is_private or is_disputed or len(values) > _MOST_WORDS)
