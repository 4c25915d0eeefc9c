"""Give a command's parts as the shell sees them: words in a row, whatever each means to the program."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from guardlint.languages.bash.commands import Command, Flag
from guardlint.syntax.tree import Node, Reading


def as_written(node: Node) -> Sequence[Node]:
    if not isinstance(node, Command):
        return node.children
    scripts = {script.start: script for script in _scripts(node)}
    words = (scripts.get(word.start, word) for word in node.words)
    return sorted([*words, *node.extras], key=lambda part: part.start)


def _scripts(node: Node) -> Iterator[Node]:
    """Yield the words that hold shell code. Each is that code, and no text."""
    for child in node.children:
        if isinstance(child, Command | Flag):
            yield from _scripts(child)
        elif child.part("?script"):
            yield Reading(child, "script", "", child.children)
