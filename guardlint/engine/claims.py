"""What one file tells the join: plain values, which depend on that file alone.

A rule on several files cannot decide a match by itself. The match becomes a *candidate*, which
*asks* whether some *side* holds the same values. A side is the places of the project that one
pattern or coded rule finds, and each of them is a *mention*.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from guardlint.engine.identity import digest
from guardlint.engine.rule import ELSEWHERE, Guard, Lookup, Query
from guardlint.model import Finding, Place
from guardlint.patterns.captures import CONTENT
from guardlint.patterns.match import Match
from guardlint.patterns.pattern import essence
from guardlint.syntax import tree as t
from guardlint.syntax.language import Span
from guardlint.syntax.meaning import spellings, string_value
from guardlint.syntax.tree import Node, Reading
from guardlint.tuples import NamedTuple

_WORDS = (t.STRING, t.LABEL, t.NUMBER, t.CONSTANT, t.SYMBOL, CONTENT)


class Claim(NamedTuple):
    """The values that a match has for one side."""

    side: str
    # The shared captures' content, in each way that it can be read; for a coded rule, JSON.
    keys: tuple[str, ...]
    # In the file: the match, and each shared capture.
    span: Span
    captured: tuple[Span, ...] = ()


class Ask(NamedTuple):
    """Another place must make one of these claims or, if `negated`, none of them."""

    claims: tuple[Claim, ...]
    negated: bool = False


class Mention(NamedTuple):
    claim: Claim
    place: Place


class Answer(NamedTuple):
    """The comment that silences a hit."""

    reason: str
    line: int
    is_suppression: bool = True


class Candidate(NamedTuple):
    """A finding that stands if the other files bear it out."""

    finding: Finding
    span: Span
    asks: tuple[Ask, ...]
    answer: Answer | None
    # For a suppression that may be unused: the lesson and span of each candidate that it covers.
    unless: tuple[tuple[str, Span], ...]


def side_name(guard: Guard, lookup: Lookup | None) -> str:
    """Name the side of one of a guard's lookups, or else that of its coded rule."""
    rule = guard.rule
    return digest(ascii((guard.lesson, guard.aliases, rule.line, rule.scope, lookup)).encode())


def lookups_of(guard: Guard, query: Query) -> list[tuple[bool, dict[str, Lookup]]]:
    """Return for each of a query's `elsewhere` keys whether it is negated, and its sides."""
    return [
        (each.negated, {side_name(guard, lookup): lookup for lookup in each.lookups})
        for each in query.conditions
        if each.test == ELSEWHERE
    ]


def claim_of(side: str, shared: tuple[str, ...], match: Match) -> Claim | None:
    """Return what a match says; None if a capture is missing, or a template hides its value."""
    nodes = [match.captures[name] for name in shared if name in match.captures]
    if len(nodes) < len(shared) or any(_is_templated(node.bare()) for node in nodes):
        return None
    keys = product(*(dict.fromkeys(_contents(node.bare())) for node in nodes))
    return Claim(
        side,
        tuple(map("\0".join, keys)),
        match.node.source.in_file(match.start, match.end),
        tuple(node.source.in_file(node.start, node.end) for node in nodes),
    )


def _is_templated(node: Node) -> bool:
    """Say whether some of a value is filled in later, as with `menu.${name}` or a shell's `$NAME`."""
    language = node.source.language
    is_expansion = node.kind == t.NAME and language is not None and language.wordwise
    if node.kind == t.TEMPLATE or (is_expansion and "$" in node.text):
        return string_value(node) is None
    return node.kind == t.UNKNOWN


def _contents(node: Node) -> Iterator[str]:
    """Yield what a capture says, in a form that is the same in every language."""
    language = node.source.language
    if node.kind == t.NAME:
        yield node.value
        yield from _stands_for(node)
    elif node.kind in _WORDS:
        # A symbol, such as `:save`, says its name.
        yield node.value.removeprefix(":") if node.kind == t.CONSTANT else node.value
        if node.kind == t.LABEL and language and language.is_data:
            yield from _dotted_paths(node)
    elif (text := string_value(node)) is not None:
        yield text
    elif node.kind == t.MEMBER:
        yield "".join(node.text.split()).replace("?.", ".")
        # A class's full name also stands for its short one.
        yield from (each.value for each in spellings(node) if each.kind == t.NAME)
    else:
        yield digest(ascii(essence(node)).encode(), 16)
    if language and language.folds_case:
        written = node.text.strip('"`[]')
        if written.lower() == node.value:
            yield written


def _stands_for(name: Node) -> Iterator[str]:
    """Yield the string that a name holds, or what it was imported as. Its declaration is only a name."""
    names = name.source.language.names if name.source.language else None
    if names is None or isinstance(name, Reading) or names.binding(name):
        return
    if (text := string_value(name)) is not None:
        yield text
    for spelling in spellings(name):
        if spelling.kind == t.MEMBER and spelling.children[-1].value != "default":
            yield spelling.children[-1].value


def _dotted_paths(key: Node) -> Iterator[str]:
    """Yield the path of a nested key; also without a sole top key, as a catalogue's `en` is."""
    keys, entry = [key.value], key.parent
    while entry and entry.parent and (outer := entry.parent.parent) and outer.kind == t.PAIR:
        keys.insert(0, outer.children[0].value)
        entry = outer
    yield ".".join(keys)
    if keys[1:] and entry and entry.parent and len(entry.parent.children) == 1:
        yield ".".join(keys[1:])
