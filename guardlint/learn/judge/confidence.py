"""Say whether the evidence makes a rule sure, in one sentence."""

from __future__ import annotations

from guardlint.learn.draft.shapes import ANY, HOLE, REST, VARIABLE, shapes_in, variables, words_in
from guardlint.learn.judge.ranking import Scale, forms, patterns
from guardlint.learn.read.incident import is_code
from guardlint.learn.values import Edit, Theory
from guardlint.lessons.keys import as_list
from guardlint.output.plain import counted
from guardlint.syntax import tree as t

# Of the edits of its kind, a sure rule explains the first share. Of all the commit's edits it
# explains the second, unless the message names it.
_MOST_EDITS, LEAST_SHARE = 0.8, 1 / 3
# A rule with no other traits than these says plainly how an API was misused.
PLAIN = {"mentioned", "hides an error", "reference", "respelt", "open"}
# And one with any of these describes the edited places more than the API.
_PARTICULAR = {"narrowed", "context", "step", "rewritten", "wordless", "wider"}
_FEW_HITS, _UNSEEN_HITS, _EDITS_PER_HIT, _MANY_EDITS = 3, 5, 4, 8
# A remedy with more new names and values than this is the code of one place.
_MOST_WORDS = 5
# The user calls an example a mistake, so its hits count against a rule only in such numbers.
_MANY_HITS = 50


def verdict(rule: Theory, scale: Scale) -> tuple[str, str, list[Edit]]:
    """Return the evidence, any reason to doubt the rule, and the like edits that it misses."""
    explained, left, seen = len(rule.explained), len(rule.left), scale.seen(rule)
    others = f"flags {counted(left, 'other place')}" if left else "flags nothing else"
    is_given, kind = rule.fix is not None, scale.kind(rule)
    if scale.examples:
        said = f"It flags {'each' if explained > 1 else 'the'} bad example, and {others}"
        return said, "" if is_given or left <= _MANY_HITS else "so many may well be right", []
    missed = [x for key, x in scale.edits.items() if x.kind == kind and key not in rule.explained]
    like = explained + len(missed)
    edits = f"{f'{explained} of ' * bool(missed)}{like} like edits" if like > 1 else "1 edit"
    here = f" ({seen} in the edited files)" if seen else ""
    doubts = {
        "the author saw such code and left it alone": 2 * seen > rule.removed,
        **({} if is_given else _doubts(rule, scale)),
        "it misses too many edits": explained < _MOST_EDITS * like,
    }
    said = f"It explains {edits} in {counted(rule.files, 'file')}, and {others}{here}"
    return said, next((doubt for doubt, holds in doubts.items() if holds), ""), missed


def _doubts(rule: Theory, scale: Scale) -> dict[str, object]:
    """Return why an inferred rule may not be what its edits were about, and whether each holds."""
    removed, traits, share = rule.removed, rule.traits, len(rule.explained) / len(scale.edits)
    redefined = scale.study.incident.deleted.union(*(x.redefined for x in scale.edits.values()))
    names = words_in([each.rule.get("match") for each in rule.drafts])
    name = next(filter(redefined.__contains__, names), "")
    # What one file lacked, others may not need.
    is_plain = len(rule.drafts) == 1 and traits <= {*PLAIN, "rewritten"}
    is_data = not is_code(scale.study.incident.pairs[min(rule.explained)[0]].language)
    is_obvious = share == 1 and is_plain and not (rule.asks and (rule.left or is_data))
    is_local = rule.files == 1 and not (is_obvious or (removed > 1 and "echoed" in traits))
    # An author who made several edits has searched, so what is left was left on purpose.
    most_left = max(min(_FEW_HITS, removed - 1), removed / _EDITS_PER_HIT)
    if removed == 1 or scale.study.incident.in_history:
        most_left = max(most_left, _UNSEEN_HITS)
    is_aside = share < LEAST_SHARE and "mentioned" not in traits
    return {
        f"the edits only follow a change to the definition of `{name}`": name,
        "edits to one file do not show that this is wrong in others": is_local,
        "much of such code was left as it is": len(rule.left) > most_left,
        "the commit is mostly about something else": is_aside,
        "the edits show no one thing to do instead": _is_unclear(rule),
        "the fix took more than the instruction can say": _is_partial(rule, scale),
        "the rule may flag other code that looks the same": removed > 1 and _is_common(rule),
        "the rule describes the edited places, not a mistake": removed > 1 and _is_particular(rule),
    }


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


def _is_partial(rule: Theory, scale: Scale) -> bool:
    """Say whether each hit, or each function with one, needed another edit as well."""
    others = {(x.path, x.function) for key, x in scale.edits.items() if key not in rule.explained}
    mended = {(scale.edits[key].path, scale.edits[key].function) for key in rule.explained}
    return (rule.removed > 1 and rule.is_partial) or mended <= others


def _is_common(rule: Theory) -> bool:
    """Many kinds of object have a `.find`, and a bare name or operator is right in many places."""
    kinds = {each.kind for each in shapes_in(rule.drafts[0].rule.get("match"))}
    is_member = t.LABEL in kinds and all("vague" in each.traits for each in rule.drafts)
    return is_member or (bool(rule.left) and kinds in ({t.BINARY, HOLE}, {t.NAME}))


def _is_particular(rule: Theory) -> bool:
    """Say whether a rule repeats the edits, or rests on a detail for which nothing vouches."""
    traits, half = rule.traits, rule.removed / 2
    spellings = {variables(each.rule) for each in rule.drafts}
    if len(spellings) >= max(2, half) or patterns(rule) > min(2, half):
        return True
    if traits & {"echoed", "vouched"} or (rule.removed >= _MANY_EDITS and rule.files > 1):
        return False
    # A condition is the logic of its place, and so are the amounts and texts that an API is given.
    match = as_list(rule.drafts[0].rule.get("match"))[:1]
    kinds = [each.kind for each in shapes_in(match)]
    has_values = len(words_in(match)) > 1 and words_in(match, (t.STRING, t.NUMBER))
    is_detailed = traits & _PARTICULAR or "if" in kinds or kinds.count(t.BINARY) > 1 or has_values
    # To ask for something in fewer places does no harm.
    is_harmless = rule.asks and len(rule.drafts) == 1 and "context" not in traits
    is_unnamed = "mentioned" not in traits and ("vague" in traits or forms(rule) > 1)
    return bool((is_detailed and not is_harmless) or is_unnamed)
