"""JavaScript and TypeScript, with JSX."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint.languages.javascript import conventions
from guardlint.languages.javascript.grammar import GRAMMAR
from guardlint.languages.javascript.minified import is_minified
from guardlint.languages.javascript.modules import folder_words, relative_imports
from guardlint.languages.javascript.names import NAMES, READINGS
from guardlint.languages.javascript.text import OUTLINE, SURFACE, casts
from guardlint.syntax import tree as t
from guardlint.syntax.editing import Editing, is_invalid
from guardlint.syntax.language import Context, Language
from guardlint.syntax.source import Source
from guardlint.syntax.strings import Strings
from guardlint.syntax.tree import Node


def _unmatched_tags(source: Source) -> int:
    elements = (node for node in source.root.walk() if node.kind == "jsx_element")
    tags = (
        ((each.children[0], each.children[-1]) for each in elements) if b"</" in source.data else ()
    )
    return sum(
        [n.text for n in one.operands] != [n.text for n in other.operands] for one, other in tags
    )


def _implied_at(source: Source, word: bytes) -> Iterator[int]:
    """Beside the folders of a relative import, `<T>a` implies the `as` of `a as T`."""
    yield from relative_imports(source, word)
    if word == b"as" and not source.path.endswith(".tsx"):
        yield from casts(source)


def _is_invalid(node: Node) -> bool:
    """After `export default` comes a value, or else a whole function or class."""
    if node.kind == t.WRAPPER and node.part("?default") and (inner := node.part("")):
        starts_one = re.match(
            r"(?:function|class)\b", node.source.text(inner.start, inner.start + 9)
        )
        return inner.kind == "declaration" or bool(
            starts_one and inner.kind not in (t.FUNCTION, t.CLASS)
        )
    if node.kind == "declaration" and node.value == "const":
        return any(len(each.operands) < 2 for each in node.children if each.role == "?declarator")
    if any(_is_stray_super(node, each) for each in node.children):
        return True
    if node.kind == "type_query":
        return any(
            part.kind == t.CALL and part.children[0].value != "import" for part in node.walk()
        )
    return _is_bare_in(node) or is_invalid(node)


def _is_stray_super(node: Node, child: Node) -> bool:
    """`super` is no value: it can only be called, or stand before a member."""
    is_head = node.kind in (t.MEMBER, t.INDEX, t.CALL) and child is node.children[0]
    return child.kind == t.NAME and child.value == "super" and not is_head


def _is_bare_in(node: Node) -> bool:
    """Before the first `;` of a `for`, an `in` needs parentheses."""
    if node.kind != "for" or not (
        start := node.raw and node.raw.child_by_field_name("initializer")
    ):
        return False
    waiting = [child for child in node.children if child.start < start.end_byte]
    while waiting:
        part = waiting.pop()
        if part.kind == t.BINARY and part.value == "in":
            return True
        if part.kind not in (t.GROUP, t.ARGUMENTS, t.BLOCK, t.OBJECT, t.TEMPLATE, "array"):
            waiting += part.children
    return False


def _prepare(pattern: str) -> str:
    if pattern.startswith("<"):
        pattern = re.sub(r"(\s[\w-]+=)(\$[A-Z_][A-Z0-9_]*)", r"\1{\2}", pattern)
    return pattern.replace("`...`", "`...${...}...`")


# The grammar takes a keyword for a name wherever only a name fits.
_STATEMENT = (
    r"(?:return|break|continue|debugger|throw|if|for|while|switch|catch|const|let|var|export)"
    r"(?![\w$:])"
)
_CONTEXTS = (
    Context("try {} ", kind=t.HANDLER),
    Context("(", "\n)", unless=_STATEMENT),
    # `$:` is a label, as in Svelte, and no key.
    Context("({", "\n})", t.PAIR, unless=rf"{_STATEMENT}|\$\s*:"),
    Context(),
    Context("class C {", "\n}", unless=_STATEMENT),
    Context("", "\nclass C {}", t.DECORATOR),
    Context("switch (x) {", "\n}"),
    Context("try {} ", kind="finally"),
)

JAVASCRIPT = Language(
    name="javascript",
    aliases=("js", "jsx", "mjs", "cjs", "node"),
    suffixes=(".js", ".jsx", ".mjs", ".cjs"),
    interpreters=("node",),
    family="javascript",
    is_data=False,
    has_directives=True,
    tests=conventions.TESTS,
    measures=conventions.MEASURES,
    idioms=conventions.IDIOMS,
    manifests=conventions.MANIFESTS,
    is_minified=is_minified,
    embedded=conventions.EMBEDDED,
    strings=Strings(
        keeping_methods=("split", "trim"),
        keeping_functions=("format", "dedent"),
        spreads=("spread_element",),
        list_makers=("of",),
        adders=("push",),
    ),
    parse=GRAMMAR.parse,
    comments=GRAMMAR.comments,
    comment_syntax=("// ", ""),
    locate=GRAMMAR.locate,
    names=NAMES,
    implied=folder_words,
    implied_at=relative_imports,
    readings=READINGS,
    prepare=_prepare,
    faults=_unmatched_tags,
    # Among the children of a JSX element, code stands in braces.
    editing=Editing(brackets=(("(", ")"), ("{", "}")), is_invalid=_is_invalid),
    outline=OUTLINE,
    surface=SURFACE,
    respelt=frozenset({t.INDEX, "jsx_attribute"}),
    contexts=_CONTEXTS,
    fillers=("{}", ";{};", "{};;", "case {}:"),
)

TYPESCRIPT = JAVASCRIPT._replace(
    name="typescript",
    aliases=("ts", "tsx", "mts", "cts"),
    suffixes=(".ts", ".tsx", ".mts", ".cts"),
    interpreters=(),
    implied=lambda source: (*folder_words(source), b"as"),
    implied_at=_implied_at,
    idioms=conventions.TYPED_IDIOMS,
    contexts=(
        *_CONTEXTS,
        Context("(", "\n)", suffix=".tsx", unless=_STATEMENT),
        Context(suffix=".tsx"),
    ),
)

LANGUAGES = (TYPESCRIPT, JAVASCRIPT)
