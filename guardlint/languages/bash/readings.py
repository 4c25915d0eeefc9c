"""Give the other ways to read a command, a flag or a pipeline."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice

from guardlint.languages.bash import program_of, programs
from guardlint.languages.bash.commands import COMMAND, Command, Flag, command
from guardlint.languages.bash.indirect import unwrapped
from guardlint.languages.bash.words import EXPANSION, copied, joined, pieces
from guardlint.syntax import tree as t
from guardlint.syntax.source import Source, SourceCache, per_source
from guardlint.syntax.tree import Node, Reading

_MOST_READINGS = 64
# Commands that give new values to the variables that they name.
_SETTERS = frozenset({"read", "mapfile", "readarray", "getopts", "unset"})
# An array, or a variable that is allowed to be empty.
_WRAPPER_OR_NOTHING = r'"?\$\{\w+\[@]}"?|\$\{\w+:?(?:-|\+.*)}'
# A variable that is named for what stands before a command, and may be empty.
_PREFIX_NAME = (
    r"(?i)(?:.*_)?(?:dry_?run|dry|sudo|prefix|wrapper|run|runner|exec|maybe|noop)(?:_.*)?"
)
_OPTIONS = r'(?i)\$\{?\w*(?:opts|options|flags)\}?|"?\$\{\w*(?:opts|options|flags)\[@]}"?'
_READINGS: SourceCache[Node, Sequence[Node]] = SourceCache()


def readings(node: Node) -> Sequence[Node]:
    known = _READINGS.of(node.source)
    if node not in known:
        if isinstance(node, Command):
            known[node] = list(_commands(node))
        else:
            known[node] = list(_synonyms(node) if isinstance(node, Flag) else _stretches(node))
    return known[node]


def _synonyms(flag: Flag) -> Iterator[Node]:
    for name in flag.synonyms:
        bare = name.lstrip("-")
        parts = [Reading(flag.children[0], t.SYMBOL, bare), *flag.children[1:]]
        yield Reading(flag, flag.kind, name.removesuffix(bare), parts)


def _stretches(pipeline: Node) -> Iterator[Node]:
    """`a | b` is also found in `x | a | b | y`."""
    stages = pipeline.children
    for size in range(2, min(len(stages), 8)):
        for first in range(len(stages) - size + 1):
            yield Reading(pipeline, pipeline.kind, "", stages[first : first + size])


def _commands(node: Command) -> Iterator[Node]:
    """Read doubtful flags the other way too, variables as their values, and behind a function."""
    forms = [node]
    filled = [new for word in node.words for new in _filled(word)]
    if filled and filled != list(node.words):
        forms.append(_again(node, filled, ()))
    waiting = forms[-1:]
    while waiting and len(forms) < _MOST_READINGS:
        form = waiting.pop()
        behind = [_again(node, words, ()) for words in (*_meant(form.words), *_unhidden(form))]
        # A variable may have hidden a wrapper, as `$SUDO` does.
        behind += [each for each in form.children if isinstance(each, Command) and form is not node]
        forms += behind
        waiting += behind
    for form in list(forms):
        sizes = (1, len(form.doubts), *range(2, len(form.doubts))) if form.doubts else ()
        choices = chain.from_iterable(combinations(form.doubts, size) for size in sizes)
        forms += [_again(form, form.words, each) for each in islice(choices, _MOST_READINGS)]
    return (Reading(node, COMMAND, "", form.children) for form in forms[1:])


def _meant(words: Sequence[Node]) -> Iterator[Sequence[Node]]:
    """A variable whose value is not known stands for the program that it is named for."""
    if words and (first := words[0]).kind == t.NAME:
        program = Node(first.source, t.STRING, first.start, first.end, program_of(first.value))
        if re.match("[a-z]", program.value):
            yield [program, *words[1:]]
    yield from unwrapped(words)


def _unhidden(node: Command) -> Iterator[Sequence[Node]]:
    """An expansion before a command may be settings or options, as in `env $(cat .env) make`."""
    inner = node.operands[-1] if node.operands else None
    is_outermost = not isinstance(node.parent, Command)
    if isinstance(inner, Command) and len(inner.words) > 1:
        first = inner.words[0]
        if first.kind != t.STRING and (first.kind != t.TEMPLATE or "=" in first.text):
            yield [word for word in node.words if word is not first]
    elif is_outermost and node.words[1:] and _may_be_a_prefix(node.words[0]):
        yield node.words[1:]
    # So may one between a program and its subcommand, as in `git $OPTIONS push`.
    if len(node.words) > 2:
        program, options, *rest = node.words
        if (
            program.kind == t.STRING
            and programs.is_known(program.value)
            and _may_be_options(options)
        ):
            yield [program, *rest]


def _may_be_a_prefix(word: Node) -> bool:
    is_named_so = word.kind == t.NAME and re.fullmatch(_PREFIX_NAME, word.value)
    return bool(is_named_so or re.fullmatch(_WRAPPER_OR_NOTHING, word.text))


def _may_be_options(word: Node) -> bool:
    """Say whether an expansion is named for options, and may give several words or none."""
    return re.fullmatch(_OPTIONS, word.text) is not None


def _again(node: Command, words: Sequence[Node], reversed_doubts: Sequence[int]) -> Command:
    extras = [copied(extra, extra.role) for extra in node.extras]
    other = command(words, extras, reversed_doubts=reversed_doubts)
    other.parent = node.parent
    return other


def _filled(word: Node) -> list[Node]:
    """Return the words that the shell makes of a word, where its variables have known values."""
    parts = pieces(word)
    if not any(part.kind == t.NAME for part in parts):
        return [word]
    values = _values(word.source)
    if word.kind == t.NAME and (value := values.get(word.value)):
        quoted = word.text.startswith('"')
        items = value.children if value.kind == t.LIST else [value]
        if value.kind == t.STRING and not quoted:
            items = [Node(word.source, t.STRING, 0, 0, text) for text in value.value.split()]
        return [_moved(item, word) for item in items]
    known = [values.get(part.value) if part.kind == t.NAME else None for part in parts]
    if not any(value and value.kind == t.STRING for value in known):
        return [word]
    texts = [
        Node(word.source, t.TEXT, part.start, part.end, value.value)
        if value and value.kind == t.STRING
        else copied(part)
        for part, value in zip(parts, known, strict=True)
    ]
    return [joined(word.source, word.start, word.end, texts)]


def _moved(value: Node, use: Node) -> Node:
    """Return a value as if it stood where its variable is used. What it runs stays behind."""
    parts = [_moved(part, use) for part in value.children if value.kind == t.TEMPLATE]
    return Node(use.source, value.kind, use.start, use.end, value.value, "", parts)


@per_source
def _values(source: Source) -> dict[str, Node | None]:
    """Return the value of each variable that the script sets once. An array may then grow."""
    values: dict[str, Node | None] = {}
    for node in source.root.walk():
        for name, value in _settings(node):
            values[name] = _extended(values[name], node) if name in values else value
    return values


def _extended(array: Node | None, setting: Node) -> Node | None:
    more = setting.children[-1]
    if array and array.kind == more.kind == t.LIST and setting.value == "+=":
        items = [copied(item) for item in (*array.children, *more.children)]
        return Node(array.source, t.LIST, array.start, array.end, "", "", items)
    return None


def _settings(node: Node) -> Iterator[tuple[str, Node | None]]:
    if node.kind == t.ASSIGN and node.role != "?env":
        name, *values = node.children
        value = values[0] if values and not node.value else None
        plain = value and value.kind in (t.STRING, t.TEMPLATE, t.LIST, EXPANSION)
        yield re.split(r"\[", name.value)[0], value if plain else None
    elif node.kind == "for":
        yield from ((name.value, None) for name in node.children[:1])
    elif isinstance(node, Command) and node.words and node.words[0].value in _SETTERS:
        yield from ((word.value, None) for word in node.words[1:])
