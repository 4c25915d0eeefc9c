"""Ruby's branches, idioms, strings and process launchers."""

from __future__ import annotations

import re
from collections.abc import Sequence

from guardlint.languages.bash import Launchers, shell_in_calls
from guardlint.languages.sql import SQL_IN_STRINGS
from guardlint.syntax.conventions import USUAL_MEASURES, Idioms, Replacement, Spellings, branching
from guardlint.syntax.interpolation import contents
from guardlint.syntax.source import Source
from guardlint.syntax.strings import Strings

_REQUIRE = rb"require(?:_relative)?[ (]"


def _add_imports(statements: Sequence[str], source: Source) -> list[Replacement]:
    """Insert after the opening `require` lines, or else after the comments that direct Ruby."""
    last = None
    for statement in source.root.children:
        if not re.compile(_REQUIRE).match(source.data, statement.start):
            break
        last = statement
    if last:
        at = source.line_span(source.line(last.end - 1))[1]
        return [(at, at, "".join(f"\n{statement}" for statement in statements))]
    magic = re.match(
        rb"(?:#(?:!|.*\b(?:frozen_string_literal|coding|typed):).*\n\s*)*", source.data
    )
    at = magic.end() if magic else 0
    return [(at, at, "".join(f"{statement}\n" for statement in statements) + "\n")]


MEASURES = USUAL_MEASURES._replace(
    imports=_REQUIRE,
    idle=rb"#|end\s*$",
    function_head=rb"\b(?:def|do)\b",
    branches={**branching("conditional"), "case": lambda node: True},
    branch_words=rb"\b(?:if|elsif|unless|for|while|until|when|in|rescue|and|or)\b|&&|\|\||\?",
)
IDIOMS = Idioms(
    any_type=None,
    null_tests=("{0}.nil?", "{0}.present?", "{0}.blank?", "{0}&.$_(...)", "{0} && $_", "{0} || $_"),
    error_check=None,
    add_imports=_add_imports,
    # A `require` runs code, and binds no name.
    remove_imports=lambda names: [],
    spellings=Spellings(alias=None, optional_chain="&.", cast=None, constant="{name} = {value}"),
)
STRINGS = Strings(
    opening=rb"[\"'`]|%[qw]?[({\[<|!]|<<[~-]?['\"]?\w+['\"]?[^\n]*\n\s*+",
    contents=contents,
    last_is_value=True,
    keeping_methods=("squish", "strip", "chomp", "freeze", "strip_heredoc", "split", "shellsplit"),
    keeping_functions=("format", "sprintf"),
    spreads=("splat_argument",),
    adders=("push", "append", "concat"),
)
_LAUNCHERS = Launchers(
    signs=(b"system", b"exec", b"spawn", b"popen", b"Open3", b"sh ", b"sh(", b"`", b"%x"),
    last_name=rb"\b(?:system|exec|spawn|popen|capture[23]|sh\b)",
    marks=rb"`|%x",
    opening=rb"!?[\s(]",
    whole=r"`|IO\.popen",
    spread="",
    either=r"system!?|exec|spawn|sh|(?:Process|PTY)\.spawn|(?:Open3\.)?(?:capture|popen)(?:2e?|3)",
)
EMBEDDED = (shell_in_calls(_LAUNCHERS), SQL_IN_STRINGS)
