"""Vary a draft by what the fix left alone, any part of which may be why it was needed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import product
from typing import Any

from guardlint.learn.draft import roles
from guardlint.learn.draft.changes import digest
from guardlint.learn.draft.outline import LISTS, Outline, hole
from guardlint.learn.draft.remedies import code_span
from guardlint.learn.draft.shapes import HOLE, WORDS, Printer, Shape, anonymous, replaced
from guardlint.learn.values import Draft, Trait
from guardlint.syntax import tree as t
from guardlint.syntax.language import Span
from guardlint.syntax.tree import Node

_OPPOSITES = {"==": "!=", "!=": "==", "===": "!==", "!==": "==="}
_LOOPS = ("for", "for_in", "while")
# Of the parts beside a change, and of the calls before it, only so many are tried.
_MOST_TRIED = 4
# A pattern with more words or letters than this describes one place, and more code than this is no pattern.
_PLAIN_WORDS = 5
_PLAIN_LENGTH = 70
_MOST_NODES = 40


def variants(
    outline: Outline, drafted: Callable[[Outline], Draft], *, is_operator: bool = False
) -> Iterator[Draft]:
    """Yield the draft of an outline, then wider and narrower ones. An operator needs no word."""

    def made(each: Outline, *traits: Trait) -> Draft:
        draft = drafted(each)._replace(subject=roles.api_name(each.anchor))
        return draft._replace(traits=(*draft.traits, *traits, *_vagueness(each, is_operator)))

    if sum(1 for _ in outline.shape.walk()) > _MOST_NODES:
        return
    plain = made(outline)
    narrower = [made(outline.varied(kept), "narrowed") for kept in _neighbours(outline)]
    yield from (plain, *narrower)
    yield from _other_owners(outline, plain, made)
    if outline.anchor.kind == t.BINARY and outline.anchor.value in _OPPOSITES:
        yield from (_or_opposite(each, outline.anchor.value) for each in (plain, *narrower))
    for node, tests, setting in _of_values(outline):
        # What the test names makes up for a vague pattern.
        base = made(outline.varied(blank=[node]), "narrowed")
        traits = tuple(each for each in base.traits if each not in ("vague", "wordless"))
        rule = {**base.rule, "where": {hole(node): tests}}
        yield base._replace(rule=rule, traits=traits, setting=setting)
    # Code with no word is known only by a neighbour, so it may need a setting as well.
    bases = [plain, *narrower[: "wordless" in plain.traits]]
    for base, (keys, setting, shown) in product(bases, _of_place(outline.anchor)):
        yield base._replace(
            rule={**base.rule, **keys},
            site=base.site._replace(bad=(*base.site.bad, *shown)),
            traits=(*(x for x in base.traits if x != "vague"), "narrowed", "distant"),
            setting=setting,
        )


def _vagueness(outline: Outline, is_operator: bool) -> tuple[Trait, ...]:
    """Say whether a pattern's words are too few, or too many, to name one API."""
    parts = list(outline.shape.walk())
    words = [each for each in parts if each.kind in (*WORDS, *t.LITERALS, t.TEXT, "flag", "clause")]
    if not words:
        is_empty_list = any(node.kind in LISTS and not node.children for node in outline.kept)
        is_keyword = outline.anchor in outline.kept and outline.anchor.value.isalpha()
        return () if is_operator or is_empty_list else ("vague" if is_keyword else "wordless",)
    if len(words) > _PLAIN_WORDS or len(Printer({}).text(outline.shape)) > _PLAIN_LENGTH:
        return ("wordy",)
    word = str(words[0].parts[0])
    is_common = not roles.is_distinctive(word) and (words[0].kind != t.NAME or len(word) == 1)
    return ("vague",) if len(words) == 1 and is_common else ()


def _neighbours(outline: Outline) -> Iterator[list[Node]]:
    """Yield nodes to write out too: an owner, a call or a constant beside the change, or all."""
    for node in _unwritten(outline)[:_MOST_TRIED]:
        value = node.children[-1].bare() if roles.is_keyed(node) else node
        is_word = value.kind == t.STRING and len(value.value.split()) < 2
        if is_word or value.kind in (t.CONSTANT, t.MEMBER, *roles.CALLS, t.DECORATOR):
            yield [value]
        elif value.kind == t.NAME and (roles.is_owner(value) or not roles.is_local(value)):
            yield [value] if value.value not in roles.SELF else []
    if (name := outline.anchor.part(t.NAME_ROLE)) is not None:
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


def _other_owners(outline: Outline, plain: Draft, made: Callable[..., Draft]) -> Iterator[Draft]:
    """Let any method follow a call, or an API be reached both with an owner and without one."""
    anchor = outline.anchor
    callee = anchor.operands[0].bare() if anchor.kind in roles.CALLS else anchor
    owner = callee.operands[0].bare() if callee.kind == t.MEMBER else None
    # What `retry(...).toBe()` needs around it may be for `retry`, whichever method follows.
    if owner and owner.kind == t.CALL and roles.is_distinctive(roles.api_name(owner)):
        yield made(outline.varied([owner], callee.operands[-1:]), "narrowed")
    name = roles.api_name(callee)
    # A method of a variable has no other way to it, unless it is a class.
    is_class = name[:1].isupper() and (not owner or digest(owner) in outline.holes)
    if anchor is callee or not (is_class or (roles.is_distinctive(name) and not owner)):
        return
    other = Shape(t.NAME, (name,))
    if owner is None:
        other = Shape(t.MEMBER, (Shape(HOLE, (), 2, "MODULE"), ".", Shape(t.LABEL, (name,))))

    def both(keys: Mapping[str, Any]) -> dict[str, Any]:
        lists = {k: v if isinstance(v, list) else [v] for k, v in keys.items() if k != "where"}
        more = replaced(lists, lambda each: each.code == digest(callee), other)
        return {**keys, **{k: [*v, *(x for x in more[k] if x not in v)] for k, v in lists.items()}}

    traits = (*plain.traits, "respelt")
    yield plain._replace(rule=both(plain.rule), absence=both(plain.absence), traits=traits)


def _or_opposite(draft: Draft, operator: str) -> Draft:
    """A comparison that is wrong is as wrong where it is negated."""
    shape = draft.rule["match"]
    parts = (
        x.replace(operator, _OPPOSITES[operator]) if isinstance(x, str) else x for x in shape.parts
    )
    rule = {**draft.rule, "match": [shape, shape._replace(parts=tuple(parts))]}
    return draft._replace(rule=rule, traits=(*draft.traits, "respelt"))


def _of_values(outline: Outline) -> Iterator[tuple[Node, dict[str, Any], str]]:
    """Yield tests of a value beside the change: how it is named, or that it is a literal."""
    values = (node for node in _unwritten(outline) if not node.role and not roles.is_owner(node))
    for node in list(values)[:_MOST_TRIED]:
        inner = node.operands[0] if node.kind == t.UNARY else node
        name = roles.api_name(inner) if inner.kind in (t.NAME, t.MEMBER) else ""
        for word in dict.fromkeys([name, *roles.words_of(name)[-1:]]):
            if len(word) > 2 and word not in roles.SELF:
                regex = f"(?i){re.escape(word.lower())}$"
                yield node, {"regex": regex}, f"for a {code_span(word)}"
        if node.kind in (t.STRING, t.NUMBER):
            tests = {"pattern": '"..."'} if node.kind == t.STRING else {"constant": True}
            yield node, tests, "with a literal"


def _of_place(anchor: Node) -> Iterator[tuple[dict[str, Any], str, list[Span]]]:
    """Yield conditions on where the code stands: what is around it, and what comes before."""
    for outer in anchor.ancestors():
        bases = [x for x in outer.children if outer.kind == t.CLASS and x.kind != t.BLOCK]
        named = [x for base in bases for x in base.walk() if x.kind == t.NAME][:1]
        if outer.kind in (t.HANDLER, *_LOOPS) or named:
            setting = f"in a subclass of `{named[0].value}`" if named else f"inside `{outer.value}`"
            yield {"inside": anonymous(Outline(outer, named).shape)}, setting, []
    statement = anchor.statement()
    beside = statement.parent.children if statement.parent and anchor.enclosing(t.FUNCTION) else ()
    for before in [each for each in beside if each.end <= statement.start][-2:]:
        for call in roles.calls(before)[:1]:
            keys = {"preceded-by": anonymous(Outline(call).shape)}
            yield keys, f"after {code_span(roles.dotted(call))}", [(call.start, call.end)]
