"""Vary a draft by what the fix left alone: any part of that may be why it was needed, or may not."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import product

from guardlint.learn.draft import roles, shapes
from guardlint.learn.draft.changes import digest
from guardlint.learn.draft.outline import LISTS, Outline, hole
from guardlint.learn.draft.shapes import HOLE, WORDS, Keys, Shape, code_span, printed, words_in
from guardlint.learn.values import Draft
from guardlint.lessons.keys import as_list
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node

_OPPOSITES = {"==": "!=", "!=": "==", "===": "!==", "!==": "==="}
_LOOPS = ("for", "for_in", "while")
# Libraries give each name of a row the same parameters.
_FAMILIES = ("get post put patch delete head", "debug info warn warning error exception critical")
# Of the parts beside a change, only so many are tried.
_MOST_TRIED = 4
# A pattern with more words or letters than this describes one place, and more code than this is no pattern.
_PLAIN_WORDS = 5
_PLAIN_LENGTH = 70
_MOST_NODES, _MOST_HOLES = 40, 6


def variants(
    outline: Outline, drafted: Callable[[Outline], Draft], *, is_operator: bool = False
) -> Iterator[Draft]:
    """Yield the draft of an outline, then narrower and wider ones. An operator needs no word."""

    def made(each: Outline, *traits: str) -> Draft:
        return drafted(each).marked(*traits, *_vagueness(each, is_operator))

    holes = [each.kind for each in outline.holes.values()]
    if len([*shapes.shapes_in(outline.shape)]) > _MOST_NODES or len(holes) > _MOST_HOLES:
        return
    # Code that did not parse makes no pattern, and is slow to try as one.
    if t.ERROR in holes:
        return
    narrower = [outline.varied(kept) for kept in _neighbours(outline)]
    drafts = [made(outline), *(made(each, "narrowed") for each in narrower)]
    for node, tests, setting in _of_values(outline):
        base = drafted(outline.varied(blank=[node])).marked("narrowed")
        base = base._replace(rule={**base.rule, "where": {hole(node): tests}}, setting=setting)
        drafts.append(base.marked("echoed") if _is_echoed(base) else base)
    yield from drafts
    yield from (other for each in drafts for other in _respelt(each, outline))
    for each, own in zip((outline, *narrower), ([], ["narrowed"]), strict=False):
        if name := _free_name(each, outline):
            yield made(each.varied(blank=[name]), "wider", *own)
    # Code with no word is known only by a neighbour, so it may need a setting as well.
    bases = drafts[:2] if "wordless" in drafts[0].traits else drafts[:1]
    for base, (keys, setting) in product(bases, _of_place(outline.anchor)):
        traits = (*(trait for trait in base.traits if trait != "vague"), "narrowed", "distant")
        yield base._replace(rule={**base.rule, **keys}, traits=traits, setting=setting)


def _is_echoed(draft: Draft) -> bool:
    """Say whether a draft is narrowed to a `url`, and the fix calls `sanitize_url`."""
    word = "".join(draft.setting.split("`")[1:2]).lower()
    is_new = word not in "".join(words_in(draft.rule)).lower()
    return is_new and any(each[3:].lower().endswith(word) for each in draft.gained())


def _free_name(outline: Outline, plain: Outline) -> Node | None:
    """Return a name that may not matter: the mistake is in an option, or before any method."""
    *_, last = None, *(name for name in outline.names if name not in plain.kept)
    others = (name for name in outline.names if name is not last and not roles.is_owner(name))
    is_telling = (roles.is_distinctive(x.value) or roles.is_keyed(x.parent or x) for x in others)
    return last if any(is_telling) else None


def _vagueness(outline: Outline, is_operator: bool) -> list[str]:
    """Say whether a pattern's words are too few, or too many, to name one API."""
    words = words_in(outline.shape, (*WORDS, *t.LITERALS, t.TEXT, "flag", "clause"))
    if not words:
        is_empty_list = any(node.kind in LISTS and not node.children for node in outline.kept)
        is_keyword = outline.anchor in outline.kept and outline.anchor.value.isalpha()
        return [] if is_operator or is_empty_list else ["vague" if is_keyword else "wordless"]
    if len(words) > _PLAIN_WORDS or len(printed(outline.shape)) > _PLAIN_LENGTH:
        return ["wordy"]
    is_function = words_in(outline.shape, [t.NAME]) and len(words[0]) > 1
    is_telling = words[1:] or is_function or is_operator or roles.is_distinctive(words[0])
    return [] if is_telling else ["vague"]


def _neighbours(outline: Outline) -> Iterator[list[Node]]:
    """Yield nodes to write out too: an owner, a call or a constant beside the change, or all."""
    for node in _unwritten(outline)[:_MOST_TRIED]:
        value = node.children[-1].bare() if roles.is_keyed(node) else node
        is_word = value.kind == t.STRING and len(value.value.split()) < 2
        is_name = value.kind == t.NAME and (roles.is_owner(value) or not roles.is_local(value))
        is_api = value.kind in (t.CONSTANT, t.MEMBER, *roles.CALLS, t.DECORATOR)
        if (is_word or is_name or is_api) and value.value not in roles.SELF:
            yield [value]
    if name := outline.anchor.part(t.NAME_ROLE):
        yield [name]
    parts = list(outline.anchor.walk())
    if len(parts) <= _MOST_NODES and not roles.has_body(outline.anchor):
        blank = {part for node in outline.blank for part in node.walk()}
        yield [x for x in parts if x not in blank and not roles.is_variable(x)]


def _unwritten(outline: Outline) -> list[Node]:
    nodes = (node.bare() for node in (*outline.holes.values(), *outline.folded.values()))
    others = (node for node in outline.anchor.children if node not in outline.path)
    optional = [node for node in others if node.role.startswith(t.OPTIONAL)]
    return [node for node in (*nodes, *optional) if node.kind != t.STATEMENT]


def _respelt(draft: Draft, outline: Outline) -> Iterator[Draft]:
    """Let a draft flag the same mistake negated, with an owner, or in a like method."""
    anchor, shape, name = outline.anchor, draft.rule["match"], roles.api_name(outline.anchor)
    if anchor.kind == t.BINARY and (opposite := _OPPOSITES.get(anchor.value)):
        parts = (
            x.replace(anchor.value, opposite) if isinstance(x, str) else x for x in shape.parts
        )
        yield _or_with(draft, shape.code, shape._replace(parts=tuple(parts)))
    if anchor.kind not in roles.CALLS:
        return
    callee = anchor.operands[0].bare()
    if callee.kind == t.NAME and (name[0].isupper() or roles.is_distinctive(name)):
        owned = Shape(HOLE, (), 2, "MODULE"), ".", Shape(t.LABEL, (name,))
        yield _or_with(draft, digest(callee), Shape(t.MEMBER, owned))
    has_owner = callee.kind == t.MEMBER and digest(callee.operands[0]) not in outline.holes
    is_kept = has_owner and name in words_in(draft.remedy.loose)
    for row in (row.split() for row in _FAMILIES if is_kept and name in row.split()):
        yield draft.listing(sorted(row, key=lambda each: each != name)).marked("family")


def _or_with(draft: Draft, code: int, other: Shape) -> Draft:
    """Give each pattern of a draft an alternative, with another shape for some code."""

    def both(keys: Keys) -> Keys:
        lists = {key: as_list(value) for key, value in keys.items() if key != "where"}
        more = shapes.replaced(lists, lambda each: each.code == code, other)
        return {**keys, **{k: [*v, *(x for x in more[k] if x not in v)] for k, v in lists.items()}}

    return draft._replace(rule=both(draft.rule), absence=both(draft.absence)).marked("respelt")


def _of_values(outline: Outline) -> Iterator[tuple[Node, Keys, str]]:
    """Yield tests of a value beside the change: how it is named, or that it is a literal."""
    values = (node for node in _unwritten(outline) if not node.role and not roles.is_owner(node))
    for node in list(values)[:_MOST_TRIED]:
        inner = node.operands[0] if node.kind == t.UNARY else node
        name = roles.api_name(inner) if inner.kind in (t.NAME, t.MEMBER) else ""
        for word in dict.fromkeys([name, *roles.words_of(name)[-1:]]):
            if len(word) > 2 and word not in roles.SELF:
                yield node, {"regex": _ending(word)}, f"for a {code_span(word)}"
        if node.kind in (t.STRING, t.NUMBER):
            tests = {"pattern": '"..."'} if node.kind == t.STRING else {"constant": True}
            yield node, tests, "with a literal"


def _ending(name: str) -> str:
    """Match the last words of a name in any style: `key` is in `apiKey`, and not in `monkey`."""
    if roles.words_of(name) != [name]:
        return f"(?i){re.escape(name.lower())}$"
    return rf"(\b{name.lower()}|_{name.lower()}|{name.title()}|{name.upper()})$"


def _of_place(anchor: Node) -> Iterator[tuple[Keys, str]]:
    """Yield conditions on where the code stands: what is around it, and what comes before."""
    for outer in anchor.ancestors():
        bases = [x for x in outer.children if outer.kind == t.CLASS and x.kind != t.BLOCK]
        named = [x for base in bases for x in base.walk() if x.kind == t.NAME][:1]
        if outer.kind in (t.HANDLER, *_LOOPS) or named:
            setting = f"in a subclass of `{named[0].value}`" if named else f"inside `{outer.value}`"
            yield {"inside": shapes.anonymous(Outline(outer, named).shape)}, setting
    statement = anchor.statement()
    beside = statement.parent.children if statement.parent and anchor.enclosing(t.FUNCTION) else ()
    for before in [each for each in beside if each.end <= statement.start][-2:]:
        for call in roles.calls(before)[:1]:
            keys = {"preceded-by": shapes.anonymous(Outline(call).shape)}
            yield keys, f"after {code_span(roles.api_name(call))}"
