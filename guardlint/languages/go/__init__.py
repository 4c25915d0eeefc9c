"""Go."""

from __future__ import annotations

from guardlint.languages.go import conventions, manifests, names
from guardlint.languages.go.grammar import GRAMMAR
from guardlint.languages.go.literals import LITERAL, elided_under, typed
from guardlint.languages.go.testing import TESTS
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import USUAL_MEASURES
from guardlint.syntax.editing import Editing, is_invalid, is_place
from guardlint.syntax.language import Context, Language
from guardlint.syntax.outline import BLOCK_COMMENT, DOUBLE_QUOTED, Outline
from guardlint.syntax.surface import CHILDLESS, Mark, Surface, then
from guardlint.syntax.tree import Node

# Those of `interface{}` and `struct{}` are neither a value's nor a block's.
_EMPTY_BRACES = rb"\{(?<![\s(\]]interface.)(?<![\s(\]]struct.)" + then(b"[},;]")


def _is_invalid(node: Node) -> bool:
    """Only a variable has an address, and only a call can stand alone or be deferred."""
    if node.kind == t.UNARY and node.value == "&":
        return not is_place(node.children[0])
    if node.kind in (t.STATEMENT, "go_statement", "defer_statement") and node.children:
        inner = node.children[0].bare()
        return inner.kind != t.CALL and inner.value != "<-"
    return is_invalid(node)


GO = Language(
    name="go",
    aliases=("golang",),
    suffixes=(".go",),
    is_data=False,
    has_directives=True,
    tests=TESTS,
    measures=USUAL_MEASURES,
    idioms=conventions.IDIOMS,
    manifests=manifests.MANIFESTS,
    embedded=conventions.EMBEDDED,
    strings=conventions.STRINGS,
    parse=GRAMMAR.parse,
    comments=GRAMMAR.comments,
    comment_syntax=("// ", ""),
    locate=GRAMMAR.locate,
    editing=Editing(is_invalid=_is_invalid),
    names=names.NAMES,
    outline=Outline(
        starts=rb"\n(?:func|type|var|const) ",
        quoted=rb"//[^\n]*|%b|`[^`]*`|%b|'(?:[^\\'\n]|\\.)++'" % (BLOCK_COMMENT, DOUBLE_QUOTED),
        openers=b"/`'\"",
        continued=tuple(b"= , + - * / % ^ & | < > !".split()),
    ),
    surface=Surface(
        unclear_after=rb"\[",
        unclear_ends=b"]",
        connectives=rb"&&|\|\|",
        value_end=rb"[ \t]*+(?:[,;})\[\x01]|[\r\n]|$)",
        named_calls=rb"Sprintf$",
        infixes=frozenset({t.BINARY, "update"}),
        prefixes=frozenset({t.UNARY, t.RETURN}),
        tokens={t.RETURN: (b"return",)},
        marks=(
            Mark("type_assertion_expression", rb"\." + then(rb"\(")),
            Mark("slice_expression", b":" + then(rb"\]"), last="operand"),
            Mark("slice_expression", b":" + then(rb"\]"), last="start"),
            # A bracket that is not closed before anything that may be, or hide, a colon.
            Mark("slice_expression", rb"\[(?![\w\s.*+-]*+\])"),
            Mark(t.NAME, rb"\." + then(b'["`]'), value="."),
            # In a list of pointers, a brace with no type before it stands for `&T{`.
            Mark(t.UNARY, rb"&(?!&)(?<![\w)\]] &&)|\{(?<![\w)\]].)(?<![\w)] .)", value="&"),
            Mark("elements", _EMPTY_BRACES, last=CHILDLESS),
            Mark(t.BLOCK, _EMPTY_BRACES, last=CHILDLESS, parents=(t.FUNCTION, "if", "for")),
        ),
        quoted_name=rb"^\s*+[\w.\x01]*+\s*+$|import|;",
        quoted_rename=rb"(?:^|import|[(;])\s*+(?!import\b)[\w\x01]++\s*+$",
        no_value=rb"\s*+range\b",
        pairs_values=True,
        reserved=frozenset(b"nil true false var const if for switch".split()),
    ),
    readings={t.IMPORT: names.parents, t.CALL: names.without_types, "elements": typed},
    borrowers={LITERAL: elided_under},
    groups=("imports", "type_declaration"),
    contexts=(
        Context("var _ = ", "\n", unless=r"[^\n({]*[\w)\]]\s*<-"),
        Context("var _ = T{", "}", t.PAIR, unless=r"default\b"),
        Context("func _() {\n", "\n}"),
        Context(),
        Context("var _ ", "\n"),
        # In a `switch`, the parser reads `c <- x` as `c < -x`.
        Context("func _() { switch {\n", "\n}}", unless=r"case [^:\n]*[\w)\]](?<!\bchan)\s*<-"),
        Context("func _() { select {\n", "\n}}"),
    ),
    fillers=("{}", "{};", "case {}:", "{} T"),
)

LANGUAGES = (GO,)
