"""Decide that every finding of one query overlaps a finding of another, conditions and all.

`links` say what each capture of the wider query stands for in the narrower one. `taken` holds the
narrower query's captures that are already bound.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import islice

from guardlint.engine.evaluate import COMPARISONS
from guardlint.engine.rule import ELSEWHERE, REGEX_KINDS, UNLESS_CHANGED, Condition, Query
from guardlint.engine.values import quantity
from guardlint.patterns.compare import Link, Links, Part, generalises, inner_parts, words
from guardlint.patterns.pattern import HOLE, RUN, STRING_HOLE
from guardlint.subsume.scopes import are_within
from guardlint.syntax import tree as t

# A comparison of amounts either has no answer, or is the negation of its opposite.
_OPPOSITES = {"above": "at-most", "at-most": "above", "below": "at-least", "at-least": "below"}
_SIDES = (("above", "at-least", "equals"), ("below", "at-most", "equals"))
# Patterns of these kinds can match a node of another kind.
_SHIFTING = (HOLE, STRING_HOLE, RUN, t.NAME, t.MEMBER, t.IMPORT)
_MOST_WAYS = 50


def covers_query(wide: Query, narrow: Query, *, by_parts: bool) -> bool:
    """Say whether `wide` flags some of the code of every match of `narrow`.

    With `by_parts` it may do so by matching a part of the narrow pattern. That is sound only in a
    language whose code is not embedded in others, and where other spellings come only from names.
    """
    if wide.kind != narrow.kind:
        return False
    if (wide.pattern or wide.text, wide.focus) == (
        narrow.pattern or narrow.text,
        narrow.focus,
    ) and (wide.conditions in ((), narrow.conditions)):
        return True
    if wide.kind not in ("match", *REGEX_KINDS, "node", "change"):
        return False
    ways = islice(_implied(wide, narrow, {}, frozenset()), _MOST_WAYS)
    if any(_points_alike(wide, narrow, links, by_parts) for links in ways):
        return True
    if wide.focus or narrow.focus:
        return False
    if narrow.pattern is None:
        return narrow.kind in REGEX_KINDS and _holds_literal(wide, narrow)
    return by_parts and any(
        _covers_part(wide, narrow, part) for part in inner_parts(narrow.pattern)
    )


def never_matches(query: Query) -> bool:
    """Say whether the pattern, or one of the conditions, always makes another condition fail."""
    same = {name: Link(name, True) for name in _bound(query)}
    for index, condition in enumerate(query.conditions):
        rest = query._replace(conditions=query.conditions[:index] + query.conditions[index + 1 :])
        opposite = condition._replace(negated=not condition.negated)
        on_match = condition.test in ("pattern", "inside") and not condition.capture
        if on_match and condition.negated and _one_of(condition.queries, rest, same, frozenset()):
            return True
        # A condition that binds a capture says more than its negation denies.
        if _bound(rest) == _bound(query) and _all_hold([opposite], rest, same):
            return True
    return False


def _all_hold(conditions: Sequence[Condition], query: Query, links: Links) -> bool:
    return next(_all_follow(conditions, query, links, _own(query)), None) is not None


def _points_alike(wide: Query, narrow: Query, links: Links, by_parts: bool) -> bool:
    """Say whether two matches of one range give findings that overlap."""
    if wide.focus and narrow.focus:
        link = links.get(wide.focus, Link())
        return link.exact and link.name == narrow.focus
    focused = wide if wide.focus else narrow
    if not focused.focus:
        return True
    if focused.pattern is None or not by_parts:
        return False
    uses = [part for part in focused.pattern.walk() if part.value == focused.focus]
    inside = [part for part in inner_parts(focused.pattern) if part.pattern.value == focused.focus]
    return 0 < len(uses) == len(inside)


def _holds_literal(wide: Query, narrow: Query) -> bool:
    """Say whether both regular expressions are plain text, and the wider is a part of the other."""
    if wide.conditions:
        return False
    plain = r"(?:[^\\.^$*+?()\[\]{}|]|\\[^\w\s])+"
    if not all(re.fullmatch(plain, query.text) for query in (wide, narrow)):
        return False
    part, whole = (re.sub(r"\\(.)", r"\1", query.text) for query in (wide, narrow))
    return part == part.strip() and part in whole


def _covers_part(wide: Query, narrow: Query, inner: Part) -> bool:
    """Say whether `wide` flags a part of every match of `narrow`."""
    if not inner.stands_alone or wide.pattern is None or wide.pattern.kind != inner.pattern.kind:
        return False
    assert narrow.pattern
    names = [part.value for part in narrow.pattern.walk()]
    own = [part.value for part in inner.pattern.walk()]
    shared = {name for name in narrow.pattern.captures() if names.count(name) > own.count(name)}
    if inner.pattern.kind == t.MEMBER:
        # The object of `require("a").b` is `a` where a name that holds it is matched alone.
        shared |= inner.pattern.children[0].captures()
    kept = tuple(each for each in narrow.conditions if _holds_of_part(each, inner))
    part = narrow._replace(pattern=inner.pattern._replace(role=""), conditions=kept)
    taken = frozenset(shared | (_bound(narrow) - _bound(part)))
    return words(wide.pattern) <= words(narrow.pattern) and bool(_one_of([wide], part, {}, taken))


def _holds_of_part(condition: Condition, inner: Part) -> bool:
    """Say whether a condition on a whole match also holds of one part of it."""
    if condition.test == "commented":
        return False
    if condition.capture or condition.test == "file-has":
        return True
    if condition.test != "inside" or not condition.negated:
        return condition.test == "inside"
    # What does not lie around the whole may still lie between the whole and the part.
    between = (*(inner.above or ()), inner.pattern.kind, *_SHIFTING)
    kinds = (query.pattern.kind if query.pattern else HOLE for query in condition.queries)
    return inner.above is not None and all(kind not in between for kind in kinds)


def _implied(wide: Query, narrow: Query, links: Links, taken: frozenset[str]) -> Iterator[Links]:
    """Yield each way in which `wide` matches, at the same range, wherever `narrow` does."""
    ways: Iterator[Links] = iter(())
    if wide.pattern and narrow.pattern:
        ways = generalises(wide.pattern, narrow.pattern, links, taken)
    elif (wide.kind, wide.text) == (narrow.kind, narrow.text):
        groups = {name: Link(name, name not in taken) for name in _own(wide)}
        if not groups.keys() & links.keys():
            ways = iter([{**links, **groups}])
    for found in islice(ways, _MOST_WAYS):
        yield from _all_follow(wide.conditions, narrow, found, taken | _own(narrow))


def _all_follow(
    conditions: Sequence[Condition], narrow: Query, links: Links, taken: frozenset[str]
) -> Iterator[Links]:
    if not conditions:
        yield links
        return
    for found in _follows(conditions[0], narrow, links, taken):
        yield from _all_follow(conditions[1:], narrow, found, taken)


def _follows(
    wanted: Condition, narrow: Query, links: Links, taken: frozenset[str]
) -> Iterator[Links]:
    """Yield the links with which a condition holds of every match of `narrow`."""
    subject = links.get(wanted.capture, Link()) if wanted.capture else Link("", True)
    known = [each for each in narrow.conditions if subject.exact and each.capture == subject.name]
    if not wanted.queries:
        if _spelt_out(wanted, subject) or any(_entails(each, wanted, links) for each in known):
            yield links
        return
    known = [each for each in known if (each.test, each.negated) == (wanted.test, wanted.negated)]
    if not wanted.negated:
        yield from _requirement_follows(wanted, known, narrow, links, taken)
    elif _exclusion_follows(wanted, known, narrow, links, taken):
        yield links


def _exclusion_follows(
    wanted: Condition,
    known: Sequence[Condition],
    narrow: Query,
    links: Links,
    taken: frozenset[str],
) -> bool:
    """Say whether `narrow` excludes all that the `wanted` condition excludes."""
    back = dict.fromkeys(taken | _bound(narrow), Link())
    back |= {link.name: Link(name, link.exact) for name, link in links.items() if link.name}
    excluded = [query for each in known for query in each.queries]
    return all(_one_of(excluded, query, back, frozenset(links)) for query in wanted.queries)


def _requirement_follows(
    wanted: Condition,
    known: Sequence[Condition],
    narrow: Query,
    links: Links,
    taken: frozenset[str],
) -> Iterator[Links]:
    """Yield links for each known condition of which every choice implies a wanted one."""
    for each in known:
        earlier = narrow.conditions[: narrow.conditions.index(each)]
        before = taken | _bound(narrow._replace(conditions=earlier))
        ways = [_one_of(wanted.queries, query, links, before) for query in each.queries]
        if all(ways):
            yield _agreed([way[0] for way in ways])


def _one_of(
    choices: Sequence[Query], narrow: Query, links: Links, taken: frozenset[str]
) -> list[Links]:
    """Return the first way in which one of the choices follows from a query, if there is one."""
    return list(islice((way for q in choices for way in _implied(q, narrow, links, taken)), 1))


def _agreed(ways: Sequence[Links]) -> Links:
    """Return the links that all ways agree on. The other captures stand for nothing known."""
    names = {name for way in ways for name in way}
    same = {name for name in names if all(way.get(name) == ways[0].get(name) for way in ways)}
    return {name: ways[0][name] if name in same else Link() for name in names}


def _entails(known: Condition, wanted: Condition, links: Links) -> bool:
    """Say whether one test of a capture's value makes another true."""
    if known.queries or known.option or wanted.option:
        return known._replace(capture="") == wanted._replace(capture="")
    if wanted.test in COMPARISONS and known.test in COMPARISONS:
        return _compares_within(known, wanted, links)
    if (known.test, known.negated) != (wanted.test, wanted.negated):
        return False
    fewer, more = (wanted, known) if wanted.negated else (known, wanted)
    if wanted.test == ELSEWHERE:
        return _shares_alike(wanted, links) and set(fewer.lookups) <= set(more.lookups)
    if wanted.test == UNLESS_CHANGED:
        return are_within(fewer.operands, more.operands)
    return set(fewer.operands) <= set(more.operands)


def _shares_alike(wanted: Condition, links: Links) -> bool:
    """Say whether each capture that the other places share is the same code in both queries."""
    shared = (name for lookup in wanted.lookups for name in lookup.shared)
    return all(name in links and links[name][:2] == (name, True) for name in shared)


def _compares_within(known: Condition, wanted: Condition, links: Links) -> bool:
    renamed = tuple(
        each if each not in links else links[each].name if links[each].exact else ""
        for each in wanted.operands
    )
    if (known.test, known.negated, known.operands) == (wanted.test, wanted.negated, renamed):
        return True
    return _bound_is_tighter(known, wanted)


def _bound_is_tighter(known: Condition, wanted: Condition) -> bool:
    """Say whether every amount within the known bound is within the wanted one."""
    has, needs = (_OPPOSITES.get(c.test, "") if c.negated else c.test for c in (known, wanted))
    amounts = [quantity(each) for each in (*known.operands, *wanted.operands)]
    if len(amounts) != 2 or amounts[0] is None or amounts[1] is None:
        return False
    if not any(has in side and needs in side for side in _SIDES):
        return False
    if has != "equals" and needs == "equals":
        return False
    at_bound = amounts[0] == amounts[1] and has in ("above", "below")
    return at_bound or COMPARISONS[needs](amounts[0], amounts[1])


def _spelt_out(wanted: Condition, subject: Link) -> bool:
    """Say whether the narrower pattern writes out a value that passes a test."""
    part = subject.part
    if part is None or not wanted.operands:
        return False
    if part.kind == t.NUMBER and wanted.test in COMPARISONS:
        return _compares_within(Condition("equals", operands=(part.value,)), wanted, {})
    # A name or a string may be reached through another name, whose text then counts as well.
    if wanted.test == "one-of" and part.kind in (t.LABEL, t.NAME, t.STRING) and not wanted.negated:
        return any(fnmatchcase(part.value, glob) for glob in wanted.operands)
    if wanted.test == "regex" and part.kind == t.LABEL:
        import regex

        try:
            found = any(regex.search(each, part.value, timeout=1) for each in wanted.operands)
        except TimeoutError:
            return False
        return found != wanted.negated
    return False


def _own(query: Query) -> frozenset[str]:
    return frozenset(query.node.mentioned() if query.node else query.captures())


def _bound(query: Query) -> frozenset[str]:
    """Return the captures that a match of a query may bind."""
    binding = (each for each in query.conditions if not each.negated)
    return _own(query).union(*(_bound(nested) for each in binding for nested in each.queries))
