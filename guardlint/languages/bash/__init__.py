"""Bash, and the shells that are written like it. The work is in modules that load on first use."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from guardlint.syntax.conventions import TESTS_BY_FOLDER, USUAL_MEASURES, branching
from guardlint.syntax.editing import Editing
from guardlint.syntax.language import Context, Embedded, Language, Span
from guardlint.syntax.source import Source
from guardlint.syntax.tree import NAME, Node
from guardlint.tuples import NamedTuple

if TYPE_CHECKING:
    from guardlint.syntax.fragment import Fragment

# `${NAME}` is a variable, and `./...` is a path.
_HOLES = (
    r"(?<![\\$])\$(?:\.\.\.)?[A-Z_][A-Z0-9_]*\b"
    r"|(?<![^\s;|&(=`])\.\.\.(?![^\s;|&)`])|(?<=[\"'])\.\.\.(?=[\"'])"
)
_NO_EXPANSION = r"(?!\$[({]|`)"
# A file's own function around a launcher, such as `run`, `sh` or `run_command`.
OWN_LAUNCHER = (
    r"(?:self\.|this\.)?_?(?:run|sh|shell|(?:run|exec|execute)_?(?:[cC]md|[cC]ommand|[sS]hell))"
)
# How such a function's last name is written, in lower case.
OWN_LAST_NAME = rb"_?(?:run|sh|shell|(?:run|exec|execute)_?(?:cmd|command|shell))\b"

# For each job of a host, its steps, which run one after the other.
Jobs = Iterable[list["Fragment"]]


class Launchers(NamedTuple):
    """How a programming language starts commands."""

    # A program that holds none of these texts starts no command.
    signs: tuple[bytes, ...]
    # The rest are regular expressions. This one is for the start of a last name, in lower case.
    last_name: bytes
    # These dotted names take a script or a list, and then perhaps a list of more arguments.
    whole: str
    # These take each word as an argument.
    spread: str
    # These take a script if they have one argument, and else a word in each.
    either: str = ""
    # These take something else before their words.
    after_context: str = ""
    # What follows a launcher's name where it is called, and what starts a command without a name.
    opening: bytes = rb"\s*[(`<]"
    marks: bytes = b""
    # The dotted names of a callee, where they are not plain to see.
    names: Callable[[Node], Iterable[str]] | None = None
    # For launchers of another form: the words of a call, or the pieces of its command line.
    words: Callable[[Node], Sequence[Node]] = lambda call: ()
    line: Callable[[Node], Sequence[Node]] = lambda call: ()


def shell_in_jobs(jobs: Callable[[Source], Jobs]) -> Embedded:
    """Declare that a host's files hold scripts, which this function finds."""

    def find(host: Source, hits: Iterable[int]) -> Iterable[Source]:
        from guardlint.languages.bash.hosts import scripts

        return scripts(host, jobs(host))

    return Embedded(BASH, find, is_section=False)


def shell_in_calls(launchers: Launchers) -> Embedded:
    """Declare that a host's programs start commands in these ways."""

    def find(host: Source, hits: Iterable[int]) -> Iterable[Source]:
        from guardlint.languages.bash.hosts import scripts
        from guardlint.languages.bash.in_code import commands

        return scripts(host, commands(host, hits, launchers))

    return Embedded(BASH, find, is_section=False, signs=launchers.signs)


def _prepare(pattern: str) -> str:
    """A `case` may always have more branches than the pattern, so `...` among them says nothing."""
    return re.sub(r"(\bcase\s+\S+\s+in|;;)\s+\.\.\.(?=\s+[^\s)])", r"\1", pattern)


def program_of(variable: str) -> str:
    """Return the program that a variable such as `KUBECTL` or `HELM_BIN` is named for."""
    return re.sub(r"_(?:bin|binary|cmd|command|exe|path)$", "", variable.lower()).replace("_", "-")


def _programs(source: Source) -> Iterable[bytes]:
    # In a Makefile a variable is `$(NAME)`.
    names = set(re.findall(rb"\$[{(]?(\w+)", source.data))
    return (word.encode() for name in names for word in program_of(name.decode()).split("-"))


def _parse(source: Source) -> Node:
    from guardlint.languages.bash.statements import parse

    return parse(source)


def _comments(source: Source) -> Sequence[Span]:
    from guardlint.languages.bash.statements import comments

    return comments(source)


def _readings(node: Node) -> Iterable[Node]:
    from guardlint.languages.bash.readings import readings

    return readings(node)


def _as_written(node: Node) -> Sequence[Node]:
    from guardlint.languages.bash.written import as_written

    return as_written(node)


_BRANCHES = {
    **branching("elif", "ternary_expression"),
    # The arms of a `case` are its branches, but for the default one.
    "case": lambda node: node.value == "case" and not node.part("?case_item"),
    "case_item": lambda node: node.children[0].text != "*",
}

BASH = Language(
    name="bash",
    aliases=("sh", "shell", "zsh"),
    suffixes=(".sh", ".bash", ".zsh", ".ksh"),
    interpreters=("bash", "sh", "zsh", "dash", "ash", "ksh"),
    opening=rb"\s*(?!return |yield )[a-z][\w-]*(?: [\w./:-]+)* --?[a-zA-Z]",
    # husky runs its hooks with `sh`, so they have no shebang.
    paths=r"(?:^|/)\.husky/[a-z-]+$",
    parse=_parse,
    comments=_comments,
    readings=dict.fromkeys(("command", "flag", "pipeline"), _readings),
    # A lone `${NAME}` or `$(...)` is that expansion, and not a command that it names.
    contexts=(
        *(Context(": ", kind=kind, unless=_NO_EXPANSION) for kind in (NAME, "substitution")),
        Context(),
    ),
    prepare=_prepare,
    holes=_HOLES,
    wordwise=True,
    editing=Editing(brackets=(("{ ", "; }"),), parts=_as_written, is_invalid=lambda node: False),
    # A command's words may stand in a variable that is set far from it.
    anchored=False,
    implied=_programs,
    is_data=False,
    has_directives=True,
    tests=TESTS_BY_FOLDER._replace(ignore_comment=rb"shellcheck\s+disable"),
    measures=USUAL_MEASURES._replace(branches=_BRANCHES, wordless_branches=("case_item",)),
    idioms=None,
    manifests=(),
    embedded=(),
)

LANGUAGES = (BASH,)
