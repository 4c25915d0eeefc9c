"""The facts that Java and Kotlin have in common, beyond how they bind names."""

from __future__ import annotations

import re

from guardlint.languages.jvm import conventions, names
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import Idioms, Measures
from guardlint.syntax.editing import Editing
from guardlint.syntax.grammar import Grammar
from guardlint.syntax.language import Language
from guardlint.syntax.strings import Strings
from guardlint.syntax.tree import Node

_STRINGS = Strings(
    keeping_methods=("format", "formatted", "split", "strip", "trim", "trimIndent"),
    keeping_functions=("format",),
    lists=(t.LIST, "array", "array_initializer"),
    around_lists=("array_creation_expression",),
    spreads=("spread_expression",),
    list_makers=("of", "asList", "listOf", "mutableListOf", "arrayOf"),
    adders=("add",),
)


def language(
    name: str, suffixes: tuple[str, ...], grammar: Grammar, measures: Measures, idioms: Idioms
) -> Language:
    return Language(
        name,
        suffixes,
        grammar.parse,
        is_data=False,
        has_directives=True,
        tests=conventions.TESTS,
        measures=measures,
        idioms=idioms,
        manifests=conventions.MANIFESTS,
        embedded=conventions.EMBEDDED,
        strings=_STRINGS,
        comments=grammar.comments,
        comment_syntax=("// ", ""),
        locate=grammar.locate,
        names=names.NAMES._replace(types=names.TYPES[name]),
        readings=names.READINGS,
        implied=lambda source: (names.VALUE.encode(),),
        implied_at=names.unnamed_values,
        prepare=_prepare,
        # In a Kotlin string, more than a name needs braces after its `$`.
        editing=Editing(brackets=(("(", ")"), ("{", "}"))),
    )


def _prepare(pattern: str) -> str:
    """`catch { ... }` is not Java or Kotlin, but it is the obvious pattern for any handler."""
    return re.sub(r"\bcatch\s*\{", "catch (...) {", pattern)


def import_parts(node: Node, children: list[Node]) -> list[Node]:
    """An import is its dotted path as one label, then an optional `*` or alias."""
    parts = []
    for child in children:
        if not child.role:
            child = Node(node.source, t.LABEL, child.start, child.end, "".join(child.text.split()))
        parts.append(child)
    return parts
