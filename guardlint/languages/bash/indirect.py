"""Guess what a command runs through a function such as `retry`, or a variable such as `$GIT`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from guardlint.languages.bash.commands import Command
from guardlint.languages.bash.words import prefix
from guardlint.syntax import tree as t
from guardlint.syntax.source import Source, per_source
from guardlint.syntax.tree import Node

# For a function that is defined in another file, the name is all there is to go by.
_WRAPPER_NAME = (
    r"(?:.*[_:-])?(?i:retry|retries|backoff)(?:[_-].*|\.sh)?"
    r"|_?(?:run|try|execute)(?:_?(?:cmd|command))?"
)
_AMOUNT = r"[\d.]+[smh]?"
_MOST_OWN_WORDS = 8


def unwrapped(words: Sequence[Node]) -> Iterator[Sequence[Node]]:
    """Yield the words that may be the command, where the first one only runs its arguments."""
    name = words[0].value if words and words[0].kind == t.STRING else ""
    if len(words) < 2 or not name:
        return
    by_name = 0 if re.fullmatch(_WRAPPER_NAME, name.rpartition("/")[2]) else None
    shifts = _functions(words[0].source).get(name, by_name)
    if shifts is None:
        return
    # A function may shift in a loop or a branch, so options and counts are passed over too.
    for at in range(1, min(len(words), _MOST_OWN_WORDS)):
        word = words[at]
        if prefix(word).startswith("-") or re.fullmatch(_AMOUNT, word.value):
            continue
        yield words[at:]
        if at > shifts and word.kind == t.STRING and " " not in word.value:
            return


@per_source
def _functions(source: Source) -> dict[str, int | None]:
    """Return how many arguments each function keeps for itself; None if it does not run the rest."""
    found: dict[str, int | None] = {}
    if not re.search(rb"\(\s*\)|function", source.data):
        return found
    for function in source.root.walk():
        if function.kind == t.FUNCTION:
            name, body = function.children[:2]
            commands = [each.words for each in body.walk() if isinstance(each, Command)]
            found[name.value] = _shifts(commands) if _runs(body, commands, found) else None
    return found


def _runs(body: Node, commands: list[Sequence[Node]], others: dict[str, int | None]) -> bool:
    """Say whether the arguments are run: as they are, from a variable, or by an earlier function."""
    holders = {"@", "*", *re.findall(r"(\w+)=\(?\"?\$\{?[@*]", body.text)}
    for words in filter(None, commands):
        passes_on = words[0].kind == t.STRING and others.get(words[0].value) is not None
        run = words[-1 if passes_on else 0]
        if (run.kind == t.NAME and run.value in holders) or run.value.startswith("${@:"):
            return True
    return False


def _shifts(commands: list[Sequence[Node]]) -> int:
    count = 0
    for first, *rest in filter(None, commands):
        if first.value == "shift":
            count += int(rest[0].value) if rest and re.fullmatch(r"\d", rest[0].value) else 1
        elif sliced := re.match(r"\$\{@:(\d)", first.value):
            count += int(sliced[1]) - 1
    return count
