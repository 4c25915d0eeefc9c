"""Turn Rust's grammar into the shared tree."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from guardlint.languages.rust import macros
from guardlint.syntax import tree as t
from guardlint.syntax.grammar import Grammar, Lazy, Shape, blanked
from guardlint.syntax.import_paths import item, segments
from guardlint.syntax.interpolation import literal
from guardlint.syntax.literals import number, unescape, verbatim
from guardlint.syntax.parts import ARGUMENTS_ROLE, around, as_block, as_statement, empty, with_label
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

if TYPE_CHECKING:
    import tree_sitter as ts

PATH = "::"
# Expressions that are statements in other languages, and need no STATEMENT around them.
_CONTROL = frozenset(
    {
        *(f"{word}_expression" for word in ("if", "match", "for", "while", "loop", "return")),
        *("unsafe_block", "block"),
    }
)
_NO_EXPRESSION = r"_(?:item|declaration|statement|definition|arm|variant)$|^associated_type$"
_MORE_ATTRIBUTES = rb"[(,]\s*#\[.*\]((?:\s*#\[.*\]){1,9})\s*(?:(?:mut )?\w+|\([\w, ]*\))\s*:"
_TAKE_ATTRIBUTES = (t.FUNCTION, t.CLASS, "field", "variant")


def _string(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    quote = source.data.index(b'"', raw.start_byte)
    prefix = source.data[raw.start_byte : quote]
    content = quote + 1, max(quote + 1, raw.end_byte - 1 - prefix.count(b"#"))
    return literal(source, raw, content, verbatim if b"r" in prefix else _unescaped)


def _unescaped(text: str) -> str:
    """A backslash at the end of a line also takes the next line's indentation."""
    return unescape(re.sub(r"(\\\\)|\\\n\s*", r"\1", verbatim(text)))


def _number(text: str) -> str:
    suffix = r"[iu](?:\d+|size)$" if text.startswith("0x") else r"[iuf](?:\d+|size)$"
    return number(re.sub(r"^0+(?=\d)", "", re.sub(suffix, "", text)))


def _path(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    """`::a` is `a`."""
    if raw.child_by_field_name("path"):
        return Lazy(grammar, source, raw, _PATH)
    name = Node(source, t.NAME, *raw.byte_range, source.text(*raw.children[-1].byte_range))
    name.raw = raw
    return name


def _statement(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    inner = raw.children[0]
    if inner.type not in _CONTROL:
        return Lazy(grammar, source, raw, _STATEMENT)
    node = grammar.lower(source, inner)
    node.end = raw.end_byte if node.kind == t.RETURN else node.end
    return node


def _stated(node: Node) -> Node:
    """The last expression of a body is a statement too."""
    name = node.raw.type
    is_statement = name in _CONTROL or name == "ERROR" or re.search(_NO_EXPRESSION, name)
    return node if is_statement or node.role else as_statement(node)


def _statements(node: Node, children: list[Node]) -> list[Node]:
    """The grammar has an item's attributes beside it."""
    statements: list[Node] = []
    for child in map(_stated, children):
        first = len(statements)
        while child.kind in _TAKE_ATTRIBUTES and first and is_outer(statements[first - 1]):
            first -= 1
        if attributes := statements[first:]:
            for attribute in attributes:
                attribute.role = "?decorator"
            parts, raw = [*attributes, *child.children], child.raw
            child = Node(node.source, child.kind, parts[0].start, child.end, child.value, "", parts)
            child.raw = raw
        statements[first:] = [child]
    return statements


def is_outer(node: Node) -> bool:
    """Say whether this is an attribute of what follows it."""
    return node.kind == t.DECORATOR and node.raw.type == "attribute_item"


def _with_body(node: Node, children: list[Node]) -> list[Node]:
    """Braces around a closure's or an arm's only expression make no difference."""
    if not children:
        return children
    *head, body = children
    return [*head, body if body.kind == t.BLOCK else around(t.BLOCK, [_stated(body)])]


def _if(node: Node, children: list[Node]) -> list[Node]:
    return [as_block(child) if child.role == "?else" else child for child in children]


def _parameters(node: Node, children: list[Node]) -> list[Node]:
    kept = (t.PARAMETER, t.DECORATOR)
    return [child if child.kind in kept else around(t.PARAMETER, [child]) for child in children]


def _struct(node: Node, children: list[Node]) -> list[Node]:
    """`struct A;` has no fields, as `struct A {}` has none."""
    children = with_label(t.NAME_ROLE)(node, children)
    return children if any(not c.role for c in children) else [*children, empty(t.BLOCK, node)]


def _macro_arguments(node: Node, children: list[Node]) -> list[Node]:
    return macros.arguments(node, GRAMMAR)


def _use(node: Node, children: list[Node]) -> list[Node]:
    argument = node.raw.child_by_field_name("argument")
    public = [child for child in children if child.role == "?modifier"]
    return sorted([*public, *_used(node.source, argument, [])], key=lambda part: part.start)


def _used(source: Source, raw: ts.Node | None, prefix: list[Node]) -> Iterator[Node]:
    if raw is None or raw.type in GRAMMAR.skipped:
        return
    path, branches = raw.child_by_field_name("path"), raw.child_by_field_name("list")
    if raw.type == "use_list":
        for branch in raw.named_children:
            yield from _used(source, branch, prefix)
    elif branches:
        own = segments(source, *path.byte_range) if path else []
        if own and any(branch.type == "self" for branch in branches.named_children):
            # `a::{self}` binds `a`, and this is where that name is written.
            whole = ".".join(segment.value for segment in (*prefix, *own))
            yield Node(source, t.LABEL, own[-1].start, own[-1].end, whole, t.SHARED_ROLE)
        yield from _used(source, branches, prefix + own)
    elif path and (alias := raw.child_by_field_name("alias")):
        yield item(prefix, segments(source, *path.byte_range), segments(source, *alias.byte_range))
    elif own := segments(source, *raw.byte_range):
        yield item(prefix, own)


def _extern_crate(node: Node, children: list[Node]) -> list[Node]:
    names = [c for c in children if c.kind == t.NAME and c.value != "crate"]
    labels = [Node(node.source, t.LABEL, name.start, name.end, name.value) for name in names]
    return [item([], labels[:1], labels[1:])] if labels else []


_PATH = Shape(t.MEMBER, PATH, finish=with_label(-1))
_STATEMENT = Shape(t.STATEMENT)
_BODY = Shape(t.BLOCK, roles={"label": "?label"}, finish=_statements)
_PUBLIC = {"visibility_modifier": "?modifier"}
_MUTABLE = {"mutable_specifier": "?modifier"}
_DEFINITION = {
    **_PUBLIC,
    **dict.fromkeys(["async", "const", "unsafe", "default", "extern_modifier"], "?modifier"),
    "name": t.NAME_ROLE,
    "type_parameters": "?generics",
    "where_clause": "?where",
    "return_type": "?type",
    "bounds": "?base",
}
_DECLARED = {
    **_PUBLIC,
    **_MUTABLE,
    **dict.fromkeys(["let", "const", "static"], "?declares"),
    "type": "?type",
    "alternative": "?else",
}
_GENERIC = Shape(t.WRAPPER, roles={"type_arguments": "generics"})
_LABEL = {"label": "?label"}
_ATTRIBUTE = {"!": "?inner", "arguments": ARGUMENTS_ROLE, "value": "?value"}
_NAMES = "identifier type_identifier primitive_type metavariable self super crate _"

_SHAPES = {
    **dict.fromkeys(_NAMES.split(), Shape(t.NAME, leaf=lambda text: text.removeprefix("r#"))),
    **dict.fromkeys(["integer_literal", "float_literal"], Shape(t.NUMBER, leaf=_number)),
    **dict.fromkeys(["boolean_literal", "char_literal"], Shape(t.CONSTANT, leaf=str)),
    **dict.fromkeys(
        ["visibility_modifier", "mutable_specifier", "extern_modifier", "label", "lifetime"],
        Shape(t.TOKEN, leaf=str),
    ),
    **dict.fromkeys(["source_file", "block", "declaration_list", "match_block"], _BODY),
    **dict.fromkeys(["field_declaration_list", "enum_variant_list"], _BODY),
    **dict.fromkeys(["generic_function", "generic_type", "generic_type_with_turbofish"], _GENERIC),
    **dict.fromkeys(
        ["function_item", "function_signature_item"],
        Shape(t.FUNCTION, "fn", _DEFINITION, finish=with_label(t.NAME_ROLE)),
    ),
    **{
        f"{word}_item": Shape(t.CLASS, word, _DEFINITION, finish=_struct)
        for word in ("struct", "enum", "union", "trait", "mod")
    },
    **dict.fromkeys(
        ["let_declaration", "const_item", "static_item"], Shape(t.ASSIGN, "", _DECLARED)
    ),
    **dict.fromkeys(["attribute_item", "inner_attribute_item"], Shape(t.DECORATOR, "", _ATTRIBUTE)),
    **dict.fromkeys(["parameters", "closure_parameters"], Shape(t.PARAMETERS, finish=_parameters)),
    **dict.fromkeys(macros.GROUPS, Shape(t.ARGUMENTS, finish=_macro_arguments)),
    **{f"{word}_expression": Shape(word, word, _LABEL) for word in ("for", "while", "loop")},
    "field_identifier": Shape(t.LABEL, leaf=lambda text: text.removeprefix("r#")),
    "shorthand_field_identifier": Shape(t.NAME, leaf=str),
    "impl_item": Shape(t.CLASS, "impl", {**_DEFINITION, "trait": "?base", "!": "negated"}),
    "field_declaration": Shape("field", roles=_PUBLIC),
    "enum_variant": Shape(
        "variant", roles={"body": "?fields", "value": "?value"}, finish=with_label(0)
    ),
    "reference_type": Shape("reference_type", roles={**_MUTABLE, "lifetime": "?lifetime"}),
    "field_expression": Shape(t.MEMBER),
    "index_expression": Shape(t.INDEX),
    "call_expression": Shape(t.CALL),
    "macro_invocation": Shape(t.CALL, "!"),
    "arguments": Shape(t.ARGUMENTS),
    "struct_expression": Shape(t.NEW),
    "field_initializer_list": Shape(
        t.OBJECT,
        roles={f"{kind}field_initializer": t.OPTIONAL for kind in ("", "shorthand_", "base_")}
        | {"attribute_item": "?decorator"},
    ),
    "field_initializer": Shape(t.PAIR, roles={"attribute_item": "?decorator"}),
    "array_expression": Shape("array", roles={"length": "length"}),
    "tuple_expression": Shape(t.LIST),
    "unit_expression": Shape(t.CONSTANT, leaf=lambda text: "()"),
    "binary_expression": Shape(t.BINARY, None),
    "let_chain": Shape(t.BINARY, "&&"),
    "unary_expression": Shape(t.UNARY, None),
    "assignment_expression": Shape(t.ASSIGN),
    "compound_assignment_expr": Shape("update", None),
    "parenthesized_expression": Shape(t.GROUP),
    "type_cast_expression": Shape(t.WRAPPER, "as", {"type": "type"}),
    "reference_expression": Shape(t.WRAPPER, "&", _MUTABLE),
    "try_expression": Shape(t.WRAPPER, "?"),
    "await_expression": Shape("await", "await"),
    "closure_expression": Shape(
        t.FUNCTION,
        roles={**dict.fromkeys(["move", "async", "static"], "?modifier"), "return_type": "?type"},
        finish=_with_body,
    ),
    "async_block": Shape("async", "async", {"move": "?modifier"}),
    "parameter": Shape(t.PARAMETER, roles={**_MUTABLE, "type": "?type"}),
    "self_parameter": Shape(t.PARAMETER, None, _MUTABLE),
    "return_expression": Shape(t.RETURN),
    "if_expression": Shape("if", "if", {"alternative": "?else"}, finish=_if),
    "let_condition": Shape("let", "let"),
    "match_expression": Shape("switch", "match"),
    "match_arm": Shape(
        "case", roles={"condition": "?guard", "attribute_item": "?decorator"}, finish=_with_body
    ),
    "tuple_struct_pattern": Shape("tuple_struct_pattern", roles={"type": "type"}),
    "use_declaration": Shape(t.IMPORT, roles=_PUBLIC, finish=_use),
    "extern_crate_declaration": Shape(t.IMPORT, finish=_extern_crate),
}

GRAMMAR = Grammar(
    wheel=lambda path: "tree_sitter_rust:language",
    shapes=_SHAPES,
    makers={
        **dict.fromkeys(["string_literal", "raw_string_literal"], _string),
        **dict.fromkeys(["scoped_identifier", "scoped_type_identifier"], _path),
        "expression_statement": _statement,
    },
    spliced=frozenset({"attribute", "function_modifiers", "else_clause", "match_pattern"}),
    skipped=frozenset({"line_comment", "block_comment", "empty_statement", "shebang"}),
    # The grammar takes only one attribute on a parameter.
    repair=lambda data, root: blanked(data, _MORE_ATTRIBUTES),
    operand_tokens=frozenset({"_"}),
)
