"""Find the edits of an incident, and gather the drafts that several of them agree on."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from guardlint.engine.scope import inline_tests
from guardlint.learn import trial
from guardlint.learn.draft import expressions, roles, statements
from guardlint.learn.draft.alone import example_drafts
from guardlint.learn.draft.changes import Change, changes, holds, vocabulary
from guardlint.learn.draft.remedies import gained, lost
from guardlint.learn.draft.shapes import commonly_named, identity
from guardlint.learn.draft.strings import line_changes, string_drafts
from guardlint.learn.read.incident import Incident, Pair
from guardlint.learn.values import Draft, Edit, EditId, Theory
from guardlint.project.project import Project
from guardlint.syntax import tree as t
from guardlint.syntax.language import is_test
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node
from guardlint.system.workers import Failure, in_workers

# Beyond this many in one file, further edits tell nothing new.
_MOST_CHANGES = 80
_ARITHMETIC = {"+", "-", "*", "/", "%"}
# Within a row, one operator in place of another is other logic, and neither is wrong as such.
_LOGIC = (
    {"<", "<=", ">", ">=", "==", "!="},
    {"<", "<=", ">", ">=", "===", "!=="},
    _ARITHMETIC,
    {"&&", "||"},
    {"and", "or"},
    {"is", "is not"},
    {"in", "not in"},
)


class Drafted(NamedTuple):
    edits: dict[EditId, Edit]
    theories: list[Theory]
    # Names whose definition the fix renamed, removed or gave another type or other parameters.
    redefined: set[str]
    # What could not be looked at.
    notes: list[str]


class _File(NamedTuple):
    edits: list[tuple[Edit, list[tuple[Hashable, Draft]]]]
    redefined: set[str]


def draft(project: Project, incident: Incident, *, rules: bool = True) -> Drafted:
    """Describe every edit and, with `rules`, draft rules for each."""
    pairs, languages = incident.pairs, project.registry.languages
    found = Drafted({}, [], set(incident.deleted), [])
    theories: dict[Hashable, dict[EditId, Draft]] = {}
    results = in_workers(
        lambda n: _file(pairs[n], incident, rules), range(len(pairs)), 0, project.settings.seconds
    )
    for pair, file in sorted(results, key=lambda each: each[0]):
        if isinstance(file, Failure):
            found.notes.append(f"{pairs[pair].path} was set aside: {file.cause}.")
            continue
        found.redefined.update(file.redefined)
        family = tuple(trial.family(pairs[pair].language, languages))
        for number, (edit, drafts) in enumerate(file.edits):
            found.edits[pair, number] = edit
            for key, each in drafts:
                same = theories.setdefault((family, key), {})
                if (pair, number) not in same or len(each.traits) < len(same[pair, number].traits):
                    same[pair, number] = each
    for (family, _), same in theories.items():  # type: ignore[misc]
        rule = commonly_named([each.rule for each in same.values()])
        found.theories.append(Theory(rule, family, same))
    return found


def changes_in(before: Source, after: Source) -> list[Change]:
    """Compare two files by their trees or, where the language has no patterns, by their lines."""
    has_patterns = before.language and before.language.contexts
    found = changes(before, after) if has_patterns else [*line_changes(before, after)]
    return [x for x in found if not (_adds_a_test(x) or _is_import(x))][:_MOST_CHANGES]


def _file(pair: Pair, incident: Incident, rules: bool) -> _File:
    before, after = pair.sources()
    found = changes_in(before, after) if pair.after or not incident.examples else []
    message = set(re.findall(r"\w{3,}", f"{incident.title} {incident.story}"))
    if incident.examples:
        # All of an example is one mistake, however many changes mend it.
        drafts = [each for change in found for each in _drafts(change)]
        if not drafts and (not found or not any(map(_is_local_choice, found))):
            drafts = [*example_drafts(before, after)]
        edit = Edit(pair.path, 1, before.text(0, 200).strip(), "")
        return _File([(edit, [*map(_keyed, drafts if rules else ())])], set())
    edits = []
    for change in found:
        drafts = [*_drafts(change)] if rules else []
        if message & (vocabulary(change.gone) ^ vocabulary(change.came)):
            drafts = [each._replace(traits=(*each.traits, "mentioned")) for each in drafts]
        edit = _edit(change)
        edit = edit._replace(path=pair.path, line=pair.line_in_file(edit.line))
        edits.append((edit, [_keyed(_echoed(each, change)) for each in drafts]))
    return _File(edits, {name for change in found for name in _redefined(change)})


def _echoed(draft: Draft, change: Change) -> Draft:
    """Note where a draft is narrowed to a `url`, and the fix calls `sanitize_url`."""
    echoes = {word.lower() for word in roles.words_of(gained(change).rpartition(".")[2])}
    named = [word.lower() for word in roles.words_of("".join(draft.setting.split("`")[1::2]))]
    is_echoed = named and echoes.issuperset(named) and "where" in draft.rule
    return draft._replace(traits=(*draft.traits, "echoed")) if is_echoed else draft


def _keyed(draft: Draft) -> tuple[Hashable, Draft]:
    """Drafts are the same if their rules are; what replaced the old code does not count."""
    adds = draft.remedy.complaint.startswith("without")
    return (identity(draft.rule), adds and draft.remedy.complaint.rpartition(".")[2]), draft


def _drafts(change: Change) -> Iterator[Draft]:
    yield from statements.handler_drafts(change)
    yield from string_drafts(change)
    if _is_local_choice(change) or (change.old.parent is None and change.old.kind == t.TEXT):
        return
    if change.wraps or not change.gone:
        yield from statements.null_test_drafts(change)
    is_statement = change.old.kind == t.BLOCK or change.old.statement() is change.old
    if is_statement and change.gone:
        yield from statements.wrapper_drafts(change)
    if change.old.kind == t.BLOCK:
        yield from (statements.removal_drafts if change.gone else statements.step_drafts)(change)
    elif not (change.wraps and is_statement and roles.has_body(change.new)):
        found = [*expressions.other_spelling_drafts(change), *expressions.expression_drafts(change)]
        is_guess = _is_guess(change)
        yield from (x._replace(traits=(*x.traits, "guess")) if is_guess else x for x in found)
    yield from expressions.lost_use_drafts(change)


def _is_local_choice(change: Change) -> bool:
    """Say whether a change is surely about this one place: an amount, a name, or other logic."""
    old, new = change.old, change.new
    if change.gone != (old,):
        return False
    if change.wraps or holds(old, new):
        around = new if change.wraps else old
        return around.value in _ARITHMETIC and any(x.kind == t.NUMBER for x in around.children)
    if old.kind == t.NAME and roles.is_local(old) and not roles.is_owner(old):
        return new.kind == t.NAME and roles.is_local(new)
    if old.kind in t.LITERALS and new.kind in t.LITERALS:
        parent = roles.outer(old)
        given = parent and (roles.is_keyed(parent) or parent.kind in (t.ARGUMENTS, t.BINARY))
        return not given or re.sub(r"[\d.]+", "0", old.value) == re.sub(r"[\d.]+", "0", new.value)
    swapped = old.kind == new.kind == t.BINARY and old.value != new.value
    is_logic = swapped and any({old.value, new.value} <= row for row in _LOGIC)
    return is_logic or old.role == t.NAME_ROLE


def _is_guess(change: Change) -> bool:
    """Say whether a change is likelier to be other logic or wording than a wrong use of an API."""
    old = change.old
    if change.gone != (old,):
        return False
    around = change.new if change.wraps else old if holds(old, change.new) else None
    is_compound = old.kind != t.FUNCTION and any(x.kind == t.BLOCK for x in old.children)
    return is_compound or (around is not None and around.kind == t.UNARY)


def _edit(change: Change) -> Edit:
    old, new, source = change.old, change.new, change.old.source
    place = change.gone[0] if change.gone else old
    if old.kind == t.BLOCK and not change.gone and old.children:
        place = old.children[min(change.at, len(old.children) - 1)]
    line = source.line(place.start)
    fresh = vocabulary(change.came) - vocabulary(change.gone)
    *owners, last = gained(change).split(".")
    word = next((x for x in (last, *owners[::-1]) if x in fresh), last)
    if old.kind == new.kind == t.BINARY and change.gone == (old,) and not change.wraps:
        word = old.kind
    key = word or (f"-{lost(change)}" if change.gone else f"+{_callee(old)}")
    return Edit(source.path, line, source.text(*source.line_span(line)).strip()[:200], key)


def _callee(node: Node) -> str:
    return roles.api_name(node.parent) if node.parent else ""


def _redefined(change: Change) -> Iterator[str]:
    yield from _with_other_parameters(change)
    for old, _ in change.trail[:3]:
        if old.role.endswith("type") and old.parent:
            yield from (x.value for x in old.parent.children if x.kind == t.LABEL)
    stayed = vocabulary(change.came)
    for part in (part for node in change.gone for part in node.walk()):
        if part.kind in (t.NAME, t.LABEL) and part.value not in stayed and _is_defined(part):
            yield part.value


def _with_other_parameters(change: Change) -> Iterator[str]:
    lists = [old for old, _ in change.trail[:2] if old.kind == t.PARAMETERS]
    # A parameter that may be left out is no reason to change a call.
    if lists and (change.gone or not all(x.part("?default") for x in change.came)):
        # A constructor is called by the name of its class.
        owners = (lists[0].parent, lists[0].enclosing(t.CLASS))
        yield from (name.value for x in owners if x and (name := x.part(t.NAME_ROLE)))


def _is_defined(word: Node) -> bool:
    whole = word.parent if word.parent and word.parent.kind == t.MEMBER else word
    parent = whole.parent
    is_set = parent is not None and parent.kind == t.ASSIGN and parent.operands[0] is whole
    is_own = roles.head(whole).value in roles.SELF or not word.enclosing(t.FUNCTION)
    return word.role.endswith("name") or (is_set and is_own and word.end == whole.end)


def _adds_a_test(change: Change) -> bool:
    if change.gone:
        return False
    source, start = change.new.source, change.came[0].start
    is_inline = any(first <= start < last for first, last in inline_tests(source))
    parts = (part for node in change.came for part in node.walk())
    defines = any(part.kind in (t.FUNCTION, t.CLASS) for part in parts)
    return defines and (is_inline or is_test(source.path, source.language))


def _is_import(change: Change) -> bool:
    """Say whether a change is to an import that is written as an assignment of a call."""
    made = next((old for old, _ in change.trail if old.kind == t.ASSIGN), None)
    if made is None or made.enclosing(t.FUNCTION) or not roles.calls(made):
        return False
    return any(x.kind == t.NAME and roles.origin(x) == "import" for x in made.children[0].walk())
