"""Find the edits of an incident, and gather the drafts that several of them agree on."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from guardlint.engine.scope import inline_tests
from guardlint.learn import trial
from guardlint.learn.draft import roles
from guardlint.learn.draft.alone import example_drafts
from guardlint.learn.draft.changes import Change, changes, vocabulary
from guardlint.learn.draft.expressions import expression_drafts, is_local_choice
from guardlint.learn.draft.remedies import novelties, plain_remedy
from guardlint.learn.draft.shapes import (
    HOLE,
    WORDS,
    identity,
    replaced,
    shapes_in,
    variables,
    words_in,
)
from guardlint.learn.draft.statements import statement_drafts
from guardlint.learn.draft.strings import line_changes, string_drafts
from guardlint.learn.values import Draft, Edit, EditId, Incident, Pair, Remedy, Theory
from guardlint.model import GuardlintError
from guardlint.patterns.compile import is_sound
from guardlint.syntax import tree as t
from guardlint.syntax.language import is_test
from guardlint.syntax.source import Source

# Beyond this many in one file, further edits tell nothing new.
_MOST_CHANGES = 80
# The instruction gives the author's own values if this share of the edits has them.
_AGREED = 0.9


class Drafted(NamedTuple):
    edits: dict[EditId, Edit]
    theories: list[Theory]
    # Names whose definition the fix renamed, removed or gave another type or other parameters.
    redefined: set[str]


class _Found(NamedTuple):
    edit: Edit
    drafts: list[Draft]
    # The words that may give the edit its kind, likeliest first.
    marks: Sequence[str] = ("",)
    redefined: Sequence[str] = ()


def draft(study: trial.Study, *, rules: bool = True) -> Drafted:
    """Describe every edit and, with `rules`, draft rules for each."""
    incident = study.incident
    files = study.in_each(lambda pair: _file(pair, incident, rules))
    found = {(pair, n): each for pair, file in files.items() for n, each in enumerate(file)}
    common = Counter(mark for each in found.values() for mark in set(each.marks))
    edits = {
        n: x.edit._replace(kind=max(x.marks, key=common.__getitem__)) for n, x in found.items()
    }
    groups: dict[tuple[tuple[str, ...], str, str], dict[EditId, Draft]] = {}
    for number, each in found.items():
        family = trial.family(incident.pairs[number[0]].language, study.languages)
        for one in sorted(each.drafts, key=lambda one: len(one.traits)):
            key = family, edits[number].kind, identity(one.rule)
            groups.setdefault(key, {}).setdefault(number, one)
    theories = [
        Theory((_commonly_named([*same.values()]),), family, dict.fromkeys(same, (0, 0)), len(same))
        for (family, *_), same in groups.items()
    ]
    redefined = {name for each in found.values() for name in each.redefined}
    return Drafted(edits, theories, redefined | incident.deleted)


def compared(pair: Pair) -> tuple[Source, Source, list[Change]]:
    """Compare two files by their trees or, where the language has no patterns, by their lines."""
    before, after = pair.sources()
    compare = changes if before.language and before.language.contexts else line_changes
    # Code that no longer parses would seem to have been taken out.
    if compare is changes and not is_sound(after) and is_sound(before):
        raise GuardlintError("it does not parse after the fix.")
    found = (x for x in compare(before, after) if not (_adds_a_test(x) or _is_import(x)))
    return before, after, list(islice(found, _MOST_CHANGES))


# For a worker that ends soon. In one that goes on to other items, the trees would never be freed.
compared_once = lru_cache(maxsize=8)(compared)


def typical(drafts: Sequence[Draft]) -> Draft:
    """Return a draft with the commonest remedy. It keeps only the code that the others agree on."""

    def added(each: Draft, form: object) -> frozenset[str]:
        kinds = (*WORDS, *t.LITERALS)
        return frozenset(words_in(form, kinds)) - {*words_in(each.rule.get("match"), kinds)}

    # An edit that only puts a variable there does not show the remedy.
    telling = [each for each in drafts if added(each, each.remedy.loose)] or drafts
    forms = Counter(added(each, each.remedy.loose) for each in telling)
    exact = Counter(added(each, each.remedy.exact) for each in telling)
    best = max(
        telling, key=lambda x: (forms[added(x, x.remedy.loose)], exact[added(x, x.remedy.exact)])
    )
    remedy = best.remedy
    if 2 * max(forms.values()) <= len(telling):
        remedy = remedy._replace(advice="", exact=None, loose=None)
        if 2 * sum(each.remedy.complaint == remedy.complaint for each in telling) <= len(telling):
            best = best.marked("unclear")
    if exact[added(best, best.remedy.exact)] < _AGREED * len(telling):
        remedy = remedy._replace(exact=None)
    # A name that the files import from different places has no one import that a fix could add.
    if len({each.remedy.imports for each in telling} - {()}) > 1:
        remedy = remedy._replace(is_portable=False)
    return best._replace(remedy=remedy)


def _commonly_named(drafts: Sequence[Draft]) -> Draft:
    """Of equal rules return the typical one. A hole keeps its name only if most of them give it."""
    best = typical(drafts)
    hints = Counter(x.hint for each in drafts for x in {*shapes_in(each.rule.get("match"))})
    match = best.rule.get("match")
    for hole in shapes_in(match):
        if hole.kind == HOLE and hole.parts and 2 * hints[hole.hint] <= len(drafts):
            match = replaced(match, hole.__eq__, hole._replace(hint=str(hole.parts[0])))
    return best._replace(rule={**best.rule, "match": match}) if match else best


def _file(pair: Pair, incident: Incident, rules: bool) -> list[_Found]:
    before, after, found = compared(pair)
    if not incident.examples:
        told = re.findall(r"\w{3,}", f"{incident.title} {incident.story}")
        message = {*told, *(word.removesuffix("s") for word in told)}
        return [
            _described(each, pair, [*_drafts(each)] if rules else [], message) for each in found
        ]
    # All of an example is one mistake, however many changes mend it.
    remedy = Remedy("", "Write it as the Good example does." if pair.after else "Do without it.")
    drafts = [each for change in found if pair.after for each in _drafts(change)]
    if not drafts and not any(map(is_local_choice, found)):
        drafts = [*example_drafts(before, after, remedy)]
    return [_Found(Edit(pair.path, 1, before.text(0, 200).strip(), remedy), drafts)]


def _drafts(change: Change) -> Iterator[Draft]:
    yield from string_drafts(change)
    if change.old.parent or change.old.kind != t.TEXT:
        yield from statement_drafts(change)
        yield from expression_drafts(change)


def _described(change: Change, pair: Pair, drafts: list[Draft], message: set[str]) -> _Found:
    source, line = change.old.source, change.old.source.line(change.place.start)
    code = source.text(*source.line_span(line)).strip()[:200]
    edit = Edit(pair.path, pair.line_in_file(line), code, plain_remedy(change))
    changed = vocabulary(change.gone) ^ vocabulary(change.came)
    marks = [
        sign + word
        for sign, *sides in (("+", change.came, change.gone), ("-", change.gone, change.came))
        for name in islice(novelties(*sides), 2)
        for word in name.strip("\"'`").split(".")[::-1]
        if word in changed
    ]
    if change.old.kind == change.new.kind == t.BINARY and not change.wraps:
        marks.append(t.BINARY)
    marks = marks or [roles.api_name(change.old.parent or change.old)]
    drafts = [_as_told(each, drafts[0], message, changed) for each in drafts]
    return _Found(edit, drafts, marks, [*_redefined(change), *_undefined(change)])


def _as_told(draft: Draft, plainest: Draft, message: set[str], changed: set[str]) -> Draft:
    """Mark a draft whose change, or whose narrowing, the commit's message names."""
    detail = {word for word in words_in(draft.rule) if len(word) > 2} - {*words_in(plainest.rule)}
    if "narrowed" in draft.traits and detail and detail <= message and not variables(draft.rule):
        draft = draft.marked("vouched")
    return draft.marked("mentioned") if message & changed else draft


def _redefined(change: Change) -> Iterator[str]:
    for old, _ in change.trail[:3]:
        # A parameter that may be left out is no reason to change a call.
        if old.kind == t.PARAMETERS and (change.gone or not change.came[0].part("?default")):
            # A constructor is called by the name of its class.
            owners = filter(None, (old.parent, old.enclosing(t.CLASS)))
            yield from (name.value for x in owners if (name := x.part(t.NAME_ROLE)))
        elif old.role.endswith("type") and old.parent:
            yield from (x.value for x in old.parent.children if x.kind == t.LABEL)


def _undefined(change: Change) -> Iterator[str]:
    stayed = vocabulary(change.came)
    for word in (part for node in change.gone for part in node.walk() if part.kind in WORDS):
        whole = word.parent if word.parent and word.parent.kind == t.MEMBER else word
        is_own = roles.head(whole).value in roles.SELF or not word.enclosing(t.FUNCTION)
        is_set = is_own and roles.is_set(whole) and word.end == whole.end
        if word.value not in stayed and (is_set or word.role.endswith("name")):
            yield word.value


def _adds_a_test(change: Change) -> bool:
    kinds = (part.kind for node in change.came for part in node.walk())
    if change.gone or {t.FUNCTION, t.CLASS}.isdisjoint(kinds):
        return False
    source, start = change.new.source, change.came[0].start
    is_inline = any(first <= start < last for first, last in inline_tests(source))
    return is_inline or is_test(source.path, source.language)


def _is_import(change: Change) -> bool:
    """Say whether a change is to an import that is written as an assignment of a call."""
    made = next((old for old, _ in change.trail if old.kind == t.ASSIGN), None)
    if made is None or made.enclosing(t.FUNCTION) or not roles.calls(made):
        return False
    return any(x.kind == t.NAME and roles.origin(x) == "import" for x in made.children[0].walk())
