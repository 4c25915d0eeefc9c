"""Python."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint.languages.python import conventions
from guardlint.languages.python.grammar import GRAMMAR, QUOTED
from guardlint.languages.python.modules import absolute, folder_words, relative_imports
from guardlint.languages.python.names import IMPORTED, NAMES
from guardlint.languages.python.strings import STRINGS
from guardlint.syntax import tree as t
from guardlint.syntax.language import Context, Language
from guardlint.syntax.outline import Outline
from guardlint.syntax.source import Source
from guardlint.syntax.surface import Mark, ShortFunction, Surface, then
from guardlint.syntax.tree import Node, Reading


def _import_readings(node: Node) -> Iterator[Node]:
    """`from a.b import c` also imports `a`, `a.b` and `a.b.c`."""
    first = node.children[0] if node.children else node
    if first.kind == IMPORTED:
        yield from (Reading(node, t.IMPORT, "", name.children) for name in node.children)
        modules = [name.children[0].value for name in node.children]
    else:
        names = [name.children[0].value for name in node.children if name.kind == IMPORTED]
        in_full = absolute(first.value, node.source)
        for module in in_full:
            yield Reading(node, t.IMPORT, "", [Reading(first, t.LABEL, module), *node.children[1:]])
        owners = [first.value.removesuffix("."), *in_full]
        modules = [f"{owner}.{name}" for owner in owners for name in names] or [first.value]
    prefixes = (module[: end.end()] for module in modules for end in re.finditer(r"\w+", module))
    for module in dict.fromkeys(prefixes):
        yield Reading(node, t.IMPORT, "", [Reading(first, t.LABEL, module)])


def _builtin(member: Node) -> Iterator[Node]:
    """`builtins.open` is `open`."""
    if member.source.data.startswith(b"builtins", member.start):
        owner, name = member.children[0], member.children[-1]
        if owner.kind == t.NAME and owner.value == "builtins":
            yield Reading(member, t.NAME, name.value)


def _as_template(string: Node) -> Iterator[Node]:
    """An f-string with no expression is still one."""
    if string.source.data[string.start] in b"fF":
        yield Reading(string, t.TEMPLATE, "", [Reading(string, t.TEXT, string.value)])


def _as_braces(dictionary: Node) -> Iterator[Node]:
    """The pattern `{...}` parses as a set, and is any dict too. Only `...` stands for keywords."""
    entries = [Reading(each, each.kind, role=t.KEYWORD) for each in dictionary.children]
    yield Reading(dictionary, "set", "", entries)


def _faults(source: Source) -> int:
    import ast
    import warnings

    tree = None
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.text(0, len(source.data)))
            # Only the compiler refuses an `await`, a `yield` or a `return` that is out of place.
            if re.search(rb"\b(?:await|yield|return|break|continue)\b", source.data):
                compile(tree, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        if tree:
            return 1
        # The file may be in a newer Python than this one, so empty bodies are counted too.
        return 2 + sum(node.kind == t.BLOCK and not node.children for node in source.root.walk())
    return 0


PYTHON = Language(
    name="python",
    aliases=("py", "python3", "pyi"),
    suffixes=(".py", ".pyi", ".pyw"),
    interpreters=("python",),
    is_data=False,
    has_directives=True,
    tests=conventions.TESTS,
    measures=conventions.MEASURES,
    idioms=conventions.IDIOMS,
    manifests=conventions.MANIFESTS,
    embedded=conventions.EMBEDDED,
    strings=STRINGS,
    parse=GRAMMAR.parse,
    comments=GRAMMAR.comments,
    locate=GRAMMAR.locate,
    faults=_faults,
    names=NAMES,
    outline=Outline(
        starts=rb"\n(?!(?:else|elif|except|finally)\b)[A-Za-z_@]",
        quoted=rb"#[^\n]*|" + QUOTED,
        openers=b"#'\"",
        interpolates=rb"(?<=[fFtT])|(?<=[fFtT][rR])",
        owner=rb"(?:@(?s:.*?)\n)?class ",
    ),
    surface=Surface(
        infixes=frozenset({t.BINARY, "augmented_assignment"}),
        prefixes=frozenset(
            {t.UNARY, t.RETURN, "await", "raise", "assert", "list_splat", "dictionary_splat"}
        ),
        tokens={t.RETURN: (b"return",), "conditional_expression": (b"if", b"else")},
        literals={"array": b"[", "dictionary": b"{"},
        marks=(
            Mark(t.IMPORT, b"import"),
            Mark(t.LABEL, b"import" + then(rb"\*"), value="*"),
            Mark(t.TEMPLATE, rb"""["'](?:(?<=[fFtT].)|(?<=[fFtT][rR].))"""),
            Mark(t.DECORATOR, b"@"),
            Mark("set", rb"\{"),
            Mark("if", rb"if\b"),
            # No pattern is a slice alone, so the bracket before one will do.
            Mark("slice", rb"[\[,]" + then(b":"), first="colon"),
            Mark("slice", b":" + then(rb"[\],]"), last="colon"),
        ),
        short_function=ShortFunction(b"lambda", rb"[\w\s,*]*+:", b":"),
        import_word=b"import",
        import_mark=rb"import\b|from\b",
        renamed=rb"\s*+as\b",
        value_end=rb"[ \t\f]*+(?:[\n\r;\x01]|$)",
        named_calls=rb"^format$",
        unclear_within=rb"lambda\b|for\b",
        has_sure_brackets=True,
        connectives=rb"\b(?:and|or|if|else)\b",
        stops=b":",
        openers=frozenset({b"builtins"}),
        before_renamed=(b"(", b",", b".", b"import"),
        no_value=rb"(?<!:=)\s*+[-\w.\0]++[,)]",
        joins_lines=True,
        # A name can be given a value inside an f-string.
        may_be_misread=lambda path, data, code: (
            b":=" in data and data.count(b":=") > code.count(b":=")
        ),
        reserved=frozenset(b"None True False not and or in is".split()),
        in_infix=rb"(?<= is )not|not in ",
    ),
    readings={
        t.IMPORT: _import_readings,
        t.STRING: _as_template,
        t.MEMBER: _builtin,
        "dictionary": _as_braces,
    },
    implied=folder_words,
    implied_at=relative_imports,
    package_mark="__init__.py",
    # `f"..."` is any f-string.
    prepare=lambda pattern: re.sub(r"""\b[fF](["'])\.\.\.\1""", r"f\1...{...}...\1", pattern),
    contexts=(
        Context("try: pass\n", kind=t.HANDLER),
        Context("try: pass\n", kind="finally"),
        Context(),
        Context("", "\ndef f(): pass", t.DECORATOR),
        Context("(", "\n)"),
        Context("{", "\n}", t.PAIR),
    ),
    fillers=("{}", "**{}"),
)

LANGUAGES = (PYTHON,)
