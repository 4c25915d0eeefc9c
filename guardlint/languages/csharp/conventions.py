"""C#'s branches, idioms, strings and process launchers."""

from __future__ import annotations

import re
from collections.abc import Sequence

from guardlint.languages.bash import Launchers, shell_in_calls
from guardlint.languages.sql import SQL_IN_STRINGS
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import USUAL_MEASURES, Idioms, Replacement, Spellings, branching
from guardlint.syntax.imports import below, unless_mentioned
from guardlint.syntax.interpolation import contents
from guardlint.syntax.meaning import dotted_names
from guardlint.syntax.parts import KEYWORD_KIND
from guardlint.syntax.source import Source
from guardlint.syntax.strings import Strings
from guardlint.syntax.tree import Node

_PLAIN_DIRECTIVE = rb"#[ \t]*(?:define|undef|nullable|region|endregion|!).*"
_LAUNCHER = r"(?:.*\.)?(?:Process\.Start|ProcessStartInfo)"


def _add_imports(statements: Sequence[str], source: Source) -> list[Replacement]:
    usings = [node for node in source.root.children if node.kind == t.IMPORT]
    # The last may stand under `#if`, and `#define` must stay before all code.
    directives = re.finditer(rb"(?m)^[ \t]*#[ \t]*(?:if|define|undef)\b", source.data)
    guarded = next((found.start() for found in directives), len(source.data))
    if plain := [node for node in usings if node.end <= guarded]:
        return below(statements, source, plain[-1])
    # A licence stays first too, but documentation belongs to what follows it.
    header = re.match(
        rb"(?:\s*(?://(?!/).*|/\*(?!\*)(?s:.*?)\*/|%b))*" % _PLAIN_DIRECTIVE, source.data
    )
    last = Node(source, "header", *header.span()) if header and header[0] else None
    return below(statements, source, last)


def _line(call: Node) -> list[Node]:
    """Return a process's program and its arguments, which are one string or a list."""
    if not call.operands or not any(
        re.fullmatch(_LAUNCHER, n) for n in dotted_names(call.operands[0])
    ):
        return []
    settings = call.part("?initializer")
    given = {
        each.children[0].value.lower(): each.children[-1]
        for each in (*call.operands[-1].children, *(settings.children if settings else ()))
        if each.kind in (t.ASSIGN, KEYWORD_KIND)
    }
    placed = [each for each in call.operands[-1].operands if each.kind != KEYWORD_KIND]
    named = (given[key] for key in ("filename", "arguments", "argumentlist") if key in given)
    return [*placed[:2], *named]


MEASURES = USUAL_MEASURES._replace(
    imports=rb"(?:global\s+)?using\s+(?:static\s+)?[\w.]+\s*[;=]|namespace\s",
    function_head=rb"=>|\)\s*(?:\{|$)",
    branches={
        **branching("conditional_expression"),
        "switch_expression_arm": lambda arm: arm.children[0].value != "_",
    },
    branch_words=rb"\b(?:if|for|foreach|while|case|catch)\b|&&|\|\||\?|=>",
)
IDIOMS = Idioms(
    any_type=rb"\bdynamic\b",
    null_tests=(
        *("{0} == null", "{0} != null", "{0} is null", "{0} is not null"),
        *("{0}?.$_", "{0} ?? $_"),
    ),
    error_check=None,
    add_imports=_add_imports,
    remove_imports=unless_mentioned,
    spellings=Spellings(
        alias=None, optional_chain="?.", cast=None, constant="var {name} = {value};"
    ),
)
STRINGS = Strings(
    contents=contents,
    keeping_methods=("Trim",),
    keeping_functions=("Format",),
    around_lists=("array_creation_expression", "implicit_array_creation_expression"),
    spreads=("spread_element",),
    adders=("Add", "AddRange"),
)
_LAUNCHERS = Launchers(
    signs=(b"Process.Start", b"ProcessStartInfo", b"Diagnostics.Process"),
    last_name=rb"\b(?:start|processstartinfo)\b",
    whole="",
    spread="",
    opening=rb"\s*[({=\w]",
    line=_line,
)
EMBEDDED = (shell_in_calls(_LAUNCHERS), SQL_IN_STRINGS)
