"""C#."""

import re

from guardlint.languages.csharp import branches, conventions, manifests, names, testing
from guardlint.languages.csharp.grammar import GRAMMAR, IMPLICIT
from guardlint.syntax import tree as t
from guardlint.syntax.editing import Editing, is_invalid
from guardlint.syntax.import_paths import with_parents
from guardlint.syntax.language import Context, Language
from guardlint.syntax.parts import with_no_arguments
from guardlint.syntax.tree import Node

_STATEMENT = r"(?:if|for|foreach|while|do|switch|try|lock|using|return|class|public|private)\b"
_METHOD = "class C { void F() {\n"


def _is_invalid(node: Node) -> bool:
    """In an interpolation, a `:` starts the format."""
    parts = node.children if node.kind == t.TEMPLATE else ()
    return any(part.kind == "conditional_expression" for part in parts) or is_invalid(node)


CSHARP = Language(
    name="csharp",
    aliases=("c#", "cs"),
    suffixes=(".cs", ".csx"),
    parse=GRAMMAR.parse,
    comments=GRAMMAR.comments,
    comment_syntax=("// ", ""),
    names=names.NAMES,
    readings={
        t.IMPORT: with_parents,
        t.NAME: names.other_names,
        t.MEMBER: names.unqualified,
        t.DECORATOR: with_no_arguments,
        t.NEW: names.with_declared_type,
        IMPLICIT: names.short_or_full,
    },
    values={t.MEMBER: names.constant},
    borrowers={t.NEW: names.made_with, t.NAME: names.full_name},
    implied=names.implied_words,
    implied_at=names.implied_at,
    respelt=frozenset({IMPLICIT}),
    contexts=(
        Context("", "\nclass C {}", t.DECORATOR, unless=r"(?!\[)"),
        Context(f"{_METHOD}try {{}} ", "\n}}", t.HANDLER, unless=r"(?!catch\b)"),
        Context(f"{_METHOD}try {{}} ", "\n}}", "finally", unless=r"(?!finally\b)"),
        Context("", "\n;", t.IMPORT, unless=r"(?!(?:global|using)\b)"),
        Context(f"{_METHOD}_ = ", "\n;}}", unless=_STATEMENT),
        Context(_METHOD, "\n;}}"),
        Context("class C {\n", "\n}"),
        Context(),
    ),
    fillers=("{}", "{}();", "T {};", "T {}", "{} = 1", "{};;", "case {}: break;"),
    # `catch (...)` is the obvious pattern for any handler, which need not name a type.
    prepare=lambda pattern: re.sub(r"\bcatch\s*\(\s*\.\.\.\s*\)", "catch", pattern),
    editing=Editing(is_invalid=_is_invalid),
    is_data=False,
    has_directives=True,
    tests=testing.TESTS,
    measures=conventions.MEASURES,
    idioms=conventions.IDIOMS,
    manifests=manifests.MANIFESTS,
    embedded=conventions.EMBEDDED,
    strings=conventions.STRINGS,
)

CSHARP = CSHARP._replace(embedded=(*CSHARP.embedded, branches.passed_over(CSHARP)))

LANGUAGES = (CSHARP,)
