"""Take the types out of Semgrep's typed holes: `($P: Pool)`, or `(Pool $P)` where types come first."""

from __future__ import annotations

import re

from guardlint.model import GuardlintError
from guardlint.patterns.compile import compile_pattern
from guardlint.patterns.pattern import Pattern
from guardlint.syntax.language import Language
from guardlint.tuples import NamedTuple

_HOLE = r"(?P<hole>\$[A-Z_][A-Z0-9_]*)"
_TYPE = r"(?P<type>[*&]*(?:mut |\[\])*[*&]*[A-Za-z_\\][\w.:\\]*(?:<[^()$]*>|\[[^()$]*\])*\??)"
_OPERATORS = r"(?!(?:await|new|out|ref|in|throw|not|yield)\s)"
# Parentheses after a name, or before a body or an arrow, hold parameters.
_BEFORE = r"(?<![\w>\])])(?<!catch )(?<!function )"
_AFTER = r"(?!\s+->|\s*(?:=>|\{|:[^=\n]*=>))"


class Typed(NamedTuple):
    pattern: Pattern
    # Each capture with the type that it must have.
    types: tuple[tuple[str, str], ...] = ()


def compile_typed(text: str, language: Language) -> Typed:
    """Compile a pattern in which holes may have types."""
    facts = language.names and language.names.types
    if facts is None or not ("$" in text and "(" in text and (facts.come_first or ":" in text)):
        return Typed(compile_pattern(text, language))
    inner = rf"{_HOLE}\s*:\s*{_TYPE}"
    if facts.come_first:
        inner = rf"{_OPERATORS}{_TYPE}\s+{_HOLE}"
    types: list[tuple[str, str]] = []

    def untyped(found: re.Match[str]) -> str:
        # `$_` captures nothing, and a test needs something to look at.
        name = f"$TYPED_{len(types) + 1}" if found["hole"] == "$_" else found["hole"]
        types.append((name, found["type"]))
        return name

    plain = re.sub(rf"{_BEFORE}\(\s*{inner}\s*\){_AFTER}", untyped, text)
    try:
        return Typed(compile_pattern(plain, language), tuple(dict.fromkeys(types)))
    except GuardlintError:
        return Typed(compile_pattern(text, language))
