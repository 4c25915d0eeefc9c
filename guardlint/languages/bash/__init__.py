"""Bash, and the shells that are written like it. The work is in modules that load on first use."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from guardlint.syntax.language import Context, Language, Span
from guardlint.syntax.source import Source
from guardlint.syntax.tree import NAME, Node

# `${NAME}` is a variable, and `./...` is a path.
_HOLES = (
    r"(?<![\\$])\$(?:\.\.\.)?[A-Z_][A-Z0-9_]*\b"
    r"|(?<![^\s;|&(=`])\.\.\.(?![^\s;|&)`])|(?<=[\"'])\.\.\.(?=[\"'])"
)
_NO_EXPANSION = r"(?!\$[({]|`)"
_NODE = b"child_process exec( execSync execFile execa spawn $` Deno.Command".split()
_JVM = [b"ProcessBuilder", b"getRuntime", b"commandLine"]
# Each host of shell code. A program that holds none of these texts starts no command.
_SIGNS: dict[str, Sequence[bytes]] = {
    **dict.fromkeys(["yaml", "json", "make", "dockerfile"], ()),
    **dict.fromkeys(["javascript", "typescript"], _NODE),
    **dict.fromkeys(["java", "kotlin"], _JVM),
    "go": [b"os/exec", b"exec.Command"],
    "python": b"subprocess|os.system|popen|from os import|import os as|pexpect".split(b"|"),
}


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
    from guardlint.languages.bash.grammar import GRAMMAR

    return GRAMMAR.comments(source)


def _readings(node: Node) -> Iterable[Node]:
    from guardlint.languages.bash.readings import readings

    return readings(node)


def _may_lie_in(host: Source) -> bool:
    signs = _SIGNS[host.language.name] if host.language else ()
    return not signs or any(map(host.data.__contains__, signs))


def _fragments(host: Source, hits: Iterable[int]) -> Iterable[Source]:
    from guardlint.languages.bash.hosts import scripts

    return scripts(host, hits, BASH) if _may_lie_in(host) else ()


BASH = Language(
    name="bash",
    aliases=("sh", "shell", "zsh"),
    suffixes=(".sh", ".bash", ".zsh", ".ksh"),
    interpreters=("bash", "sh", "zsh", "dash", "ash", "ksh"),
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
    # A command's words may stand in a variable that is set far from it.
    anchored=False,
    implied=_programs,
    hosts=frozenset(_SIGNS),
    may_lie_in=_may_lie_in,
    fragments=_fragments,
)

LANGUAGES = (BASH,)
