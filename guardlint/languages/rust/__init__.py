"""Rust."""

from guardlint.languages.rust import conventions, manifests, testing
from guardlint.languages.rust.grammar import GRAMMAR
from guardlint.languages.rust.names import NAMES, unqualified
from guardlint.syntax import tree as t
from guardlint.syntax.editing import Editing, is_invalid
from guardlint.syntax.import_paths import with_parents
from guardlint.syntax.language import Context, Language
from guardlint.syntax.parts import with_no_arguments
from guardlint.syntax.tree import Node

_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">="})


def _is_invalid(node: Node) -> bool:
    """Comparisons do not chain, and after `as u8` a `<` opens type arguments."""
    if node.kind != t.BINARY:
        return is_invalid(node)
    operators = [each.value for each in (node, *node.operands) if each.kind == t.BINARY]
    if node.value in _COMPARISONS and _COMPARISONS.intersection(operators[1:]):
        return True
    last = node.operands[0]
    while last.kind == t.BINARY:
        last = last.operands[-1]
    return (node.value in ("<", "<<") and last.value == "as") or is_invalid(node)


RUST = Language(
    name="rust",
    aliases=("rs",),
    suffixes=(".rs",),
    parse=GRAMMAR.parse,
    comments=GRAMMAR.comments,
    comment_syntax=("// ", ""),
    names=NAMES,
    readings={t.IMPORT: with_parents, t.MEMBER: unqualified, t.DECORATOR: with_no_arguments},
    contexts=(
        Context("fn f() {\n", "\n}"),
        Context("fn f() {\n", "\n;}"),
        Context("fn f() { match a {\n", "\n}}", "case"),
        Context("type T = ", ";"),
        Context("const A: T = T {", "};", t.PAIR),
        Context("struct T {", "}", "field"),
    ),
    fillers=("{}", "{};", "{} => 0,", "{} => 0", "{}!();", "{}: T,", "{}: T", "{},"),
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

LANGUAGES = (RUST,)
