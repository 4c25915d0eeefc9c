"""Find the edits of an incident, and gather the drafts that several of them agree on."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from guardlint.learn import trial
from guardlint.learn.draft import expressions, roles, shapes, statements, strings
from guardlint.learn.draft.changes import Change, changes, vocabulary
from guardlint.learn.draft.shapes import ANY, HOLE, WORDS, Shape, replaced, shapes_in
from guardlint.learn.read.incident import is_code
from guardlint.learn.values import AS_SHOWN, Draft, Edit, EditId, Incident, Pair, Remedy, Theory
from guardlint.model import GuardlintError
from guardlint.patterns.compile import is_sound
from guardlint.syntax import tree as t
from guardlint.syntax.language import is_test
from guardlint.syntax.source import Source

# Beyond this many in one file, further edits tell nothing new.
_MOST_CHANGES = 80
# The instruction gives a name or a value if this share of the edits has it.
_AGREED = 0.7


def draft(study: trial.Study, *, rules: bool = True) -> tuple[dict[EditId, Edit], list[Theory]]:
    """Describe every edit and, with `rules`, draft rules for each."""
    files = study.in_each(lambda pair: _edits_of(pair, study.incident, rules))
    found = {(pair, n): each for pair, file in files.items() for n, each in enumerate(file)}
    common = Counter(mark for edit, _ in found.values() for mark in set(edit.marks))
    edits, groups = {}, dict[tuple[tuple[str, ...], str, str], dict[EditId, Draft]]()
    for number, (edit, drafts) in found.items():
        edits[number] = edit._replace(kind=max(edit.marks, key=common.__getitem__))
        family = trial.family(study.incident.pairs[number[0]].language, study.languages)
        for one in sorted(drafts, key=lambda one: len(one.traits)):
            key = family, edits[number].kind, shapes.identity(one.rule)
            groups.setdefault(key, {}).setdefault(number, one)
    return edits, [
        Theory((typical([*same.values()]),), family, dict.fromkeys(same, (0, 0)), len(same))
        for (family, *_), same in groups.items()
    ]


def compared(pair: Pair) -> tuple[Source, Source, list[Change]]:
    """Compare two files by their trees or, where the language has no patterns, by their lines."""
    before, after = pair.sources()
    compare = changes if before.language and before.language.contexts else strings.line_changes
    # Code that no longer parses would seem to have been taken out.
    if compare is changes and not is_sound(after) and is_sound(before):
        raise GuardlintError("it does not parse after the fix.")
    found = [*islice((x for x in compare(before, after) if not _adds_a_function(x)), _MOST_CHANGES)]
    # A `require` only follows the code that uses it, unless it is all that changed.
    main = [each for each in found if not all(map(roles.is_required, each.gone + each.came))]
    return before, after, main or found


# For a worker that ends soon. In one that goes on to other items, the trees would never be freed.
compared_once = lru_cache(maxsize=8)(compared)


def typical(drafts: Sequence[Draft]) -> Draft:
    """Return the draft with the commonest remedy, with a hole for all that the others vary."""
    telling = [each for each in drafts if "unclear" not in each.traits] or drafts
    agreed = _agreed([each.gained(exact=True) for each in telling])
    imports = Counter(each.remedy.imports for each in telling if each.remedy.imports)
    forms = Counter(shapes.printed(each.remedy.loose) for each in telling)
    telling = sorted(telling, key=lambda each: -forms[shapes.printed(each.remedy.loose)])
    best = min(telling, key=lambda x: (len(agreed ^ {*x.gained(True)}), -imports[x.remedy.imports]))
    # A sentence is the wording of its own places, however many have it.
    varied = [(x,) for x in best.gained(exact=True) if x not in agreed or re.search(r"\w \w", x)]
    exact = replaced(best.remedy.exact, lambda each: each.parts in varied, ANY)
    # A name that the files import from different places has no one import to add.
    exact = exact._replace(hint=shapes.VARIABLE) if exact and len(imports) > 1 else exact
    remedy = best.remedy._replace(exact=exact)
    if not (varied or _agreed([[_brackets(each)] for each in telling])):
        best = best.marked("unclear")
    if not agreed.issuperset(best.gained()):
        name = next((Shape(t.NAME, (x,)) for x in best.gained() if x in agreed), None)
        best, remedy = best if name else best.marked("unclear"), Remedy(None, name, (), AS_SHOWN)
    return best._replace(rule=_commonly_named(best.rule, drafts), remedy=remedy)


def _agreed(choices: Sequence[Sequence[str]]) -> set[str]:
    counts = Counter(word for each in choices for word in each)
    return {word for word, count in counts.items() if count >= _AGREED * len(choices)}


def _brackets(draft: Draft) -> str:
    """Remedies with the same words may yet differ, as `copy([], x)` does from `copy({}, x)`."""
    return "".join(re.findall(r"\[\]|\{\}", shapes.printed(draft.remedy.exact or "")))


def _commonly_named(rule: shapes.Keys, drafts: Sequence[Draft]) -> shapes.Keys:
    """A hole keeps its name only if most of the edits give it."""
    hints = Counter(x.hint for each in drafts for x in {*shapes_in(each.rule.get("match"))})
    for hole in shapes_in(rule.get("match")):
        if hole.kind == HOLE and hole.parts and 2 * hints[hole.hint] <= len(drafts):
            rule = replaced(rule, hole.__eq__, hole._replace(hint=str(hole.parts[0])))
    return rule


def _edits_of(pair: Pair, incident: Incident, rules: bool) -> list[tuple[Edit, list[Draft]]]:
    before, _, found = compared(pair)
    if incident.examples:  # all of an example is one mistake, however many changes mend it
        drafts = [each for change in found if pair.after for each in _drafts(change, set())]
        if not drafts and not any(map(expressions.is_local_choice, found)):
            drafts = [*statements.example_drafts(before, is_alone=not pair.after)]
        return [(Edit(pair.path, 1, before.text(0, 200).strip()), drafts)]
    told = re.findall(r"\w{3,}", f"{incident.title} {incident.story}")
    message = {*told, *(word.removesuffix("s") for word in told)}
    return [(_described(x, pair), [*_drafts(x, message)] if rules else []) for x in found]


def _drafts(change: Change, message: set[str]) -> Iterator[Draft]:
    """Yield a change's drafts, marked if the commit's message names what changed."""
    drafts = [*strings.string_drafts(change)]
    if change.old.parent or change.old.kind != t.TEXT:
        drafts += (*statements.statement_drafts(change), *expressions.expression_drafts(change))
    is_mentioned = message & (vocabulary(change.gone) ^ vocabulary(change.came))
    return (each.marked("mentioned") if is_mentioned else each for each in drafts)


def _described(change: Change, pair: Pair) -> Edit:
    source = change.old.source
    line = source.line(change.place.start)
    code = source.text(*source.line_span(line)).strip()[:200]
    function = next((old.start for old, _ in change.trail if old.kind == t.FUNCTION), -1)
    in_code, line = is_code(pair.language), pair.line_in_file(line)
    redefined = [*_redefined(change), *_undefined(change)] if in_code else []
    return Edit(pair.path, line, code, _marks(change), redefined, function, in_code)


def _marks(change: Change) -> list[str]:
    old, marks = change.old, []
    for sign, own, other in (("+", change.came, change.gone), ("-", change.gone, change.came)):
        known = {*vocabulary(other), ""}
        parts = (x for node in own for x in node.walk() if x.value not in known)
        shared = (x for x in parts if x.kind != t.NAME or roles.origin(x) != "local")
        marks += [sign + x.value for x in sorted(shared, key=lambda x: x.kind not in WORDS)[:3]]
    if old.kind == change.new.kind == t.BINARY and not change.wraps:
        marks.append(t.BINARY)
    # Edits to several members of one owner are alike, whatever became of each.
    if old.kind == t.LABEL and (owner := roles.head(old.parent or old)).kind == t.NAME:
        marks += [] if owner.value in roles.SELF else [owner.value]
    return marks or [roles.api_name(old.parent or old)]


def _redefined(change: Change) -> Iterator[str]:
    """Yield the names that a change gives another type or other parameters."""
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


def _adds_a_function(change: Change) -> bool:
    """Say whether a change adds a definition, or a test. In other code a callback may be a step."""
    source, parts = change.new.source, [each.bare() for each in change.came]
    if is_test(source.path, source.language):
        parts = [part for node in parts for part in node.walk()]
    is_added = change.old.kind == t.BLOCK and not change.gone
    return is_added and any(each.kind in (t.FUNCTION, t.CLASS) for each in parts)
