"""PHP's branches, idioms, strings and process launchers."""

from __future__ import annotations

import re
from collections.abc import Sequence

from guardlint.languages.bash import Launchers, shell_in_calls
from guardlint.languages.sql import SQL_IN_STRINGS
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import USUAL_MEASURES, Idioms, Replacement, Spellings, branching
from guardlint.syntax.imports import below, unless_mentioned
from guardlint.syntax.interpolation import contents
from guardlint.syntax.source import Source
from guardlint.syntax.strings import Strings
from guardlint.syntax.tree import Node


def _add_imports(statements: Sequence[str], source: Source) -> list[Replacement] | None:
    top = source.root.children
    namespaces = [node for node in top if node.kind == "namespace"]
    if len(namespaces) > 1 or any(node.children[-1].kind == t.BLOCK for node in namespaces):
        return None  # each namespace has imports of its own
    opening = [n for n in top if n.kind in (t.IMPORT, "namespace", "declare_statement")]
    if opening:
        return below(statements, source, opening[-1])
    if b"<?" not in source.data:
        return below(statements, source, None)
    tag = re.match(rb"(?:#!.*\n)?(<\?php)\s", source.data)
    return below(statements, source, Node(source, "tag", *tag.span(1))) if tag else None


MEASURES = USUAL_MEASURES._replace(
    imports=rb"(?:use|namespace|require|require_once|include|include_once)\s|declare\b|<\?php",
    long_import=rb"^use +[\w\\ ]*\{[^;]*;",
    function_head=rb"\b(?:function|fn)\b",
    branches=branching("conditional_expression", "match_conditional_expression"),
    branch_words=rb"\b(?:if|elseif|for|foreach|while|case|catch|and|or)\b|&&|\|\||\?|=>",
)
IDIOMS = Idioms(
    any_type=rb"\bmixed\b",
    null_tests=(
        *("{0} === null", "{0} !== null", "null === {0}", "null !== {0}", "isset({0})"),
        *("empty({0})", "is_null({0})", "{0}?->$_", "{0} ?? $_"),
    ),
    error_check=None,
    add_imports=_add_imports,
    remove_imports=unless_mentioned,
    spellings=Spellings(
        alias=None, optional_chain=None, cast=None, constant="const {name} = {value};"
    ),
)
STRINGS = Strings(
    joiner=".",
    opening=rb"[\"'`]|<<<[ \t]*['\"]?\w+['\"]?\r?\n\s*+",
    contents=contents,
    keeping_functions=("sprintf", "trim", "escapeshellcmd"),
    spreads=("variadic_unpacking",),
)
_LAUNCHERS = Launchers(
    signs=(b"exec", b"system", b"passthru", b"popen", b"proc_open", b"Process", b"`"),
    last_name=rb"\b(?:exec|shell_exec|system|passthru|popen|proc_open|process|fromshell|run\b)",
    marks=rb"`",
    whole=r"`|exec|shell_exec|system|passthru|popen|proc_open"
    r"|(?:.*\\)?Process(?:::(?:fromShellCommandline|run))?",
    spread="",
)
EMBEDDED = (shell_in_calls(_LAUNCHERS), SQL_IN_STRINGS)
