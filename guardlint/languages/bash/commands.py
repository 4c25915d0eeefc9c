"""Sort a command's words into its program, flags and operands, as that program does.

Flags, assignments and redirections have optional roles. The command that a wrapper runs is the
wrapper's last operand.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from itertools import takewhile

from guardlint.languages.bash import programs
from guardlint.languages.bash.programs import Option
from guardlint.languages.bash.words import (
    EXPANSION,
    HOLE,
    copied,
    is_ellipsis,
    offset,
    pieces,
    prefix,
    tail,
)
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node

COMMAND = "command"
FLAG = "flag"  # a SYMBOL, which is the name without its dashes, and an optional value

Script = Callable[[Node], Node | None]


class Command(Node):
    """A command, and what is needed to read it in another way."""

    __slots__ = ("doubts", "extras", "words")

    words: Sequence[Node]
    extras: Sequence[Node]
    # The places among the words of flags that may or may not take the next word as their value.
    doubts: Sequence[int]


class Flag(Node):
    __slots__ = ("synonyms",)

    synonyms: Sequence[str]


def command(
    words: Sequence[Node],
    extras: Sequence[Node],
    script: Script = lambda word: None,
    reversed_doubts: Collection[int] = (),
) -> Command:
    """Return the command. `script` parses a word that holds shell code."""
    sorter = _Sorter(words, script, reversed_doubts)
    sorter.sort()
    children = sorted([*sorter.children, *extras], key=lambda child: child.start)
    parts = [*words, *extras]
    start, end = min(part.start for part in parts), max(part.end for part in parts)
    node = Command(parts[0].source, COMMAND, start, end, "", "", children)
    node.words, node.extras, node.doubts = words, extras, sorter.doubts
    return node


def runs_its_input(node: Node) -> bool:
    """Say whether a command, behind any wrapper, is a shell that is given no script of its own."""
    operands = node.operands
    if not isinstance(node, Command) or not operands:
        return False
    if isinstance(operands[-1], Command):
        return runs_its_input(operands[-1])
    program = operands[0].value
    return (
        len(operands) == 2
        if program == "ssh"
        else len(operands) == 1 and program in programs.SHELLS
    )


class _Sorter:
    def __init__(self, words: Sequence[Node], script: Script, reverse: Collection[int]) -> None:
        self.words = words
        self.script = script
        self.reverse = reverse
        self.children: list[Node] = []
        self.doubts: list[int] = []
        self.at = 1
        # The program and the subcommands read so far, as the tables name them.
        self.name = ""
        self.options: dict[str, Option] = {}
        self.given: set[str] = set()

    def sort(self) -> None:
        if not self.words:
            return
        self.children.append(program := _program(self.words[0]))
        self.name = program.value if program.kind == t.STRING else ""
        self.options = programs.options(self.name)
        operands, ended = 0, False
        while self.at < len(self.words):
            word = self.words[self.at]
            if self.name == "find" and word.value in programs.FIND_ACTIONS:
                self._action(word)
            elif not ended and _is_flag(word):
                ended = prefix(word) == "--" and word.kind == t.STRING
                self._flags(word)
            elif self._wraps(operands, ended) and not is_ellipsis(word):
                self._wrapped(self.words[self.at :])
                return
            else:
                operands += not is_ellipsis(word)
                operands *= not self._operand(word, operands)
            self.at += 1

    def _action(self, flag: Node) -> None:
        self._flag(flag, flag.value, 0, None, last=False)
        words = list(takewhile(lambda w: w.value not in (";", "+"), self.words[self.at + 1 :]))
        self._wrapped(words)
        self.at += len(words) + 1

    def _wraps(self, operands: int, ended: bool) -> bool:
        """Say whether the next word starts a command that this one runs."""
        if self.given & programs.INQUIRIES.get(self.name, set()):
            return False
        if self.name in programs.WRAPPERS_AFTER_DASHES:
            return ended
        return programs.WRAPPERS.get(self.name) == operands

    def _wrapped(self, words: Sequence[Node]) -> None:
        if len(words) == 1 and words[0].kind == HOLE:
            self.children.append(copied(words[0]))
        elif len(words) == 1 and self.name in programs.SCRIPT_WRAPPERS and " " in words[0].text:
            self.children.append(self._with_script(words[0], ""))
        else:
            settings = []
            while words and (name := re.match(r"\w+=", prefix(words[0]))):
                settings.append(_assignment(words[0], name[0][:-1]))
                words = words[1:]
            self.children += [command(words, settings, self.script)] if words else settings

    def _operand(self, word: Node, place: int) -> bool:
        """Add an operand, and say whether it is a subcommand that the tables know."""
        runs = self.name == "trap" or (self._is_shell() and "-c" in self.given)
        is_script = runs and place == 1
        self.children.append(self._with_script(word, "") if is_script else copied(word))
        longer = f"{self.name} {word.value}"
        if word.kind != t.STRING or place > 1 or not programs.is_known(longer):
            return False
        self.name, self.options = longer, {**self.options, **programs.options(longer)}
        return True

    def _is_shell(self) -> bool:
        return self.name in programs.SHELLS

    def _with_script(self, word: Node, role: str) -> Node:
        block = self.script(word)
        if block is None:
            return copied(word, role)
        block.role = "?script"
        kind, value = (t.STRING, word.value) if word.kind == t.STRING else ("script", word.text)
        return Node(word.source, kind, word.start, word.end, value, role, [block])

    def _flags(self, word: Node) -> None:
        text = prefix(word)
        name, equals, _ = text.partition("=")
        if text in ("-", "--") and word.kind == t.TEMPLATE:
            self._flag(word, text, 0, None)
        elif name.startswith("--") or name in self.options or not self._is_cluster(text):
            self._flag(word, name, 0, len(name) + 1 if equals else None)
        else:
            for index, letter in enumerate(text[1:], 1):
                option = self.options.get(f"-{letter}")
                rest = text[index + 1 :]
                valued = option.value if option else rest[:1] and not rest[0].isalpha()
                if valued and (rest or word.kind != t.STRING):
                    self._flag(word, f"-{letter}", index, index + 1 + rest.startswith("="))
                    return
                self._flag(word, f"-{letter}", index, None, last=not rest)

    def _is_cluster(self, text: str) -> bool:
        """Say whether `-abc` is three flags. For some programs it is one."""
        program = self.name.partition(" ")[0]
        if program in programs.SINGLE_DASH or not text[1].isalpha():
            return False
        return programs.is_known(program) or bool(re.fullmatch(r"-[a-zA-Z]{1,4}|-\w\d+", text))

    def _flag(self, word: Node, name: str, index: int, cut: int | None, last: bool = True) -> None:
        """Add the flag at `index` of a cluster, or at 0 for a whole word. Its value is at `cut`."""
        bare = name.lstrip("-")
        dashes = name[: len(name) - len(bare)]
        first = index or len(dashes)
        span = offset(word, first), offset(word, first + len(bare))
        parts = [Node(word.source, t.SYMBOL, *span, bare)]
        option = self.options.get(name)
        if cut is not None:
            parts.append(copied(tail(word, cut), "?value"))
        elif word.kind == t.TEMPLATE and last:
            # `--$NAME`, with or without a value.
            parts = _computed(word, parts[0])
        elif last and self._takes_next(option, name, alone=index <= 1):
            self.at += 1
            scripted = option is not None and option.value == programs.SCRIPT
            value = self.words[self.at]
            parts.append(
                self._with_script(value, "?value") if scripted else copied(value, "?value")
            )
        start = span[0] if index > 1 else word.start
        end = max(parts[-1].end, word.end if last else 0)
        flag = Flag(word.source, FLAG, start, end, dashes, "?flag", parts)
        names = option.names if option else ()
        if self.name in programs.EITHER_DASH:
            names = f"-{bare}", f"--{bare}"
        flag.synonyms = [other for other in names if other != name]
        self.given.add(name)
        self.children.append(flag)

    def _takes_next(self, option: Option | None, name: str, alone: bool) -> bool:
        following = self.words[self.at + 1] if self.at + 1 < len(self.words) else None
        if following is None or is_ellipsis(following) or name == "--":
            return False
        if option:
            return option.value in (programs.VALUE, programs.SCRIPT)
        if _is_flag(following) or self.name in programs.WRAPPERS or self._is_shell():
            return False
        self.doubts.append(self.at)
        likely = alone and not programs.is_known(self.name)
        return likely != (self.at in self.reverse)


def _is_flag(word: Node) -> bool:
    text = prefix(word)
    return text.startswith("-") and (len(text) > 1 or word.kind == t.TEMPLATE)


def _program(word: Node) -> Node:
    """Return the program's name, without the path to it."""
    last = pieces(word)[-1]
    text = last.value
    if last.kind == EXPANSION and (default := re.fullmatch(r"\$\{\w+:?[-=]([\w./-]+)\}", text)):
        text = default[1]
    elif word.kind != t.STRING:
        has_hole = any(piece.kind == HOLE for piece in word.children)
        if has_hole or last.kind != t.TEXT or "/" not in text:
            return copied(word)
    name = text.rpartition("/")[2].removesuffix(".exe")
    return Node(word.source, t.STRING, word.start, word.end, name)


def _assignment(word: Node, name: str) -> Node:
    label = Node(word.source, t.LABEL, word.start, offset(word, len(name)), name)
    parts = [label, tail(word, len(name) + 1)]
    return Node(word.source, t.ASSIGN, word.start, word.end, "", "?env", parts)


def _computed(word: Node, symbol: Node) -> list[Node]:
    """Return the parts of a flag whose name is not all plain text."""
    _, name, *rest = word.children
    if symbol.value or (rest and not (rest[0].kind == t.TEXT and rest[0].value[0] == "=")):
        return [tail(word, len(prefix(word)) - len(symbol.value))]
    if not rest:
        return [copied(name)]
    value = Node(word.source, t.TEMPLATE, name.end, word.end, "", "", list(map(copied, rest)))
    return [copied(name), copied(tail(value, 1), "?value")]
