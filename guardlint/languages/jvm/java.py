"""Java."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import TYPE_CHECKING

from guardlint.languages.jvm import shared
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import USUAL_MEASURES, Idioms, Spellings, branching
from guardlint.syntax.editing import Editing, is_invalid
from guardlint.syntax.grammar import Grammar, Lazy, Shape
from guardlint.syntax.imports import after_imports, unless_mentioned
from guardlint.syntax.language import Context
from guardlint.syntax.literals import number, unescape, verbatim
from guardlint.syntax.parts import (
    KEYWORD_KIND,
    around,
    as_body,
    assignment,
    labelled,
    with_blocks,
    with_label,
    with_parameters,
    with_prefix,
)
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

if TYPE_CHECKING:
    import tree_sitter as ts


def _string(text: str) -> str:
    if text.startswith('"""'):
        from textwrap import dedent

        return unescape(dedent(verbatim(text[3:-3]).partition("\n")[2]))
    return unescape(text[1:-1])


def _call(node: Node, children: list[Node]) -> list[Node]:
    """The grammar has no node for the `a.b` of `a.b()`."""
    *callee, arguments = children
    operands = [child for child in callee if not child.role]
    if len(operands) < 2:
        return children
    generics = [child for child in callee if child.role]
    *owner, name = _member(node, operands)
    return [around(t.MEMBER, [*owner, *generics, name]), arguments]


def _member(node: Node, children: list[Node]) -> list[Node]:
    """Nor has it one for the `A.super` of `A.super.b`."""
    if len(children) == 3 and children[1].value == "super":
        children = [around(t.MEMBER, [children[0], labelled(children[1])]), children[2]]
    return with_label(-1)(node, children)


def _constructor_call(node: Node, children: list[Node]) -> list[Node]:
    """`super(a)` is a call, without the `;` that the grammar gives it."""
    return [around(t.CALL, _call(node, children))]


def _lambda(node: Node, children: list[Node]) -> list[Node]:
    parameters, body = children
    if parameters.kind != t.PARAMETERS:
        parameters = around(t.PARAMETERS, [around(t.PARAMETER, [parameters])])
    return [parameters, as_body(body)]


def _annotation(node: Node, children: list[Node]) -> list[Node]:
    """`@A(1)` is a decorator around a call, as in other languages."""
    return [around(t.CALL, children)] if len(children) == 2 else children


def _resource(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    """A resource is a declaration like any other, or a variable that was declared before."""
    declares = raw.child_by_field_name("name") is not None
    return (
        Lazy(grammar, source, raw, _RESOURCE)
        if declares
        else grammar.lower(source, raw.children[0])
    )


def _declarator(node: Node, children: list[Node]) -> list[Node]:
    header = list(takewhile(lambda child: child.role, children))
    return [*header, around(t.ASSIGN, children[len(header) :], "?declarator")]


def _reference(node: Node, children: list[Node]) -> list[Node]:
    """`A::b` is a member. So are `A::new` and `A.class`, whose names are keywords."""
    if not (last := node.raw.children[-1]).is_named:
        return [*children, Node(node.source, t.LABEL, last.start_byte, last.end_byte, last.type)]
    labelled(children[-1])
    return children


def _variadic(node: Node, children: list[Node]) -> list[Node]:
    for child in children[:-1]:
        child.role = child.role or "?type"
    return [*children[:-1], *children[-1].children]


def _handler(node: Node, children: list[Node]) -> list[Node]:
    return [*(part for child in children[:-1] for part in child.children), children[-1]]


def _case(node: Node, children: list[Node]) -> list[Node]:
    labels = [child for child in children if child.kind == "switch_label"]
    body = children[len(labels) :]
    return [*labels, around(t.BLOCK, body)] if body else labels


def _without_false_casts(data: bytes, root: ts.Node) -> bytes:
    """The grammar reads `(a.b) + c` as a cast. Only a primitive type can be cast so."""
    clearer = bytearray(data)
    for found in re.finditer(rb"\(\s*[\w$]+(?:\.[\w$]+)*\s*\)(?=\s*[+-](?![+-]))", data):
        raw = root.descendant_for_byte_range(*found.span())
        kind = raw.child_by_field_name("type") if raw and raw.type == "cast_expression" else None
        if kind and kind.type.endswith("type_identifier"):
            clearer[found.start()] = clearer[found.end() - 1] = ord(" ")
    return bytes(clearer)


_KEYWORDS = "public protected private abstract static final default synchronized native volatile"
_MODIFIERS = {
    **dict.fromkeys([*_KEYWORDS.split(), "transient", "sealed"], "?modifier"),
    **dict.fromkeys(["annotation", "marker_annotation"], "?decorator"),
}
_TYPED = {**_MODIFIERS, "type": "?type", "dimensions": "?dimensions"}
_RESOURCE = Shape("declaration", roles=_TYPED, finish=_declarator)
_DEFINITION = {**_TYPED, "name": t.NAME_ROLE, "type_parameters": "?generics", "throws": "?throws"}
_BASES = dict.fromkeys(["superclass", "interfaces", "extends_interfaces"], "?base")
_LOOP = {"body": "body", "condition": "test"}
_CLASSES = ["class", "interface", "enum", "record"]
_NUMBERS = ["decimal_integer", "hex_integer", "binary_integer", "decimal_floating_point"]

_SHAPES = {
    **dict.fromkeys(["identifier", "type_identifier", "this", "super"], Shape(t.NAME, leaf=str)),
    **dict.fromkeys([f"{kind}_literal" for kind in _NUMBERS], Shape(t.NUMBER, leaf=number)),
    **dict.fromkeys(
        ["true", "false", "null_literal", "character_literal"], Shape(t.CONSTANT, leaf=str)
    ),
    **dict.fromkeys(
        ["field_access", "scoped_identifier", "scoped_type_identifier"],
        Shape(t.MEMBER, finish=_member),
    ),
    **dict.fromkeys(
        ["program", "block", "constructor_body", "class_body", "interface_body", "switch_block"],
        Shape(t.BLOCK),
    ),
    **dict.fromkeys(
        ["method_declaration", "constructor_declaration"],
        Shape(t.FUNCTION, roles=_DEFINITION, finish=with_label(t.NAME_ROLE)),
    ),
    **{
        f"{kind}_declaration": Shape(
            t.CLASS, kind, {**_DEFINITION, **_BASES}, finish=with_label(t.NAME_ROLE)
        )
        for kind in _CLASSES
    },
    **dict.fromkeys(
        ["local_variable_declaration", "field_declaration", "constant_declaration"],
        Shape("declaration", roles={**_TYPED, "declarator": "?declarator"}),
    ),
    **dict.fromkeys(["annotation", "marker_annotation"], Shape(t.DECORATOR, finish=_annotation)),
    **dict.fromkeys(
        ["try_statement", "try_with_resources_statement"],
        Shape(
            "try",
            "try",
            {"resources": "?resource", "catch_clause": "?handler", "finally_clause": "?finally"},
        ),
    ),
    "enum_body": Shape(t.BLOCK),
    "string_literal": Shape(t.STRING, leaf=_string),
    "asterisk": Shape(t.TOKEN, leaf=str),
    "method_invocation": Shape(t.CALL, roles={"type_arguments": "?generics"}, finish=_call),
    "object_creation_expression": Shape(t.NEW, "new", {"class_body": "?body"}),
    "argument_list": Shape(t.ARGUMENTS),
    "annotation_argument_list": Shape(t.ARGUMENTS, roles={"element_value_pair": t.KEYWORD}),
    "element_value_pair": Shape(KEYWORD_KIND, finish=with_label(0)),
    "array_access": Shape(t.INDEX),
    "binary_expression": Shape(t.BINARY, None),
    "unary_expression": Shape(t.UNARY, None),
    "update_expression": Shape("update", None, finish=with_prefix),
    "parenthesized_expression": Shape(t.GROUP),
    "cast_expression": Shape(t.WRAPPER, roles={"type": "type"}),
    "generic_type": Shape(t.WRAPPER, roles={"type_arguments": "generics"}),
    # Its maker decides; it is listed so that a search for assignments finds it.
    "assignment_expression": Shape(t.ASSIGN),
    "variable_declarator": Shape(t.ASSIGN, roles={"dimensions": "?dimensions"}),
    # Its maker decides; it is listed so that a search for assignments finds it.
    "resource": Shape(t.ASSIGN),
    "method_reference": Shape(t.MEMBER, "::", {"type_arguments": "?generics"}, finish=_reference),
    "class_literal": Shape(t.MEMBER, finish=_reference),
    "explicit_constructor_invocation": Shape(
        t.STATEMENT, roles={"type_arguments": "?generics"}, finish=_constructor_call
    ),
    "instanceof_expression": Shape("instanceof_expression", None, {"name": "?variable"}),
    "lambda_expression": Shape(t.FUNCTION, finish=_lambda),
    "formal_parameters": Shape(t.PARAMETERS),
    "inferred_parameters": Shape(t.PARAMETERS, finish=with_parameters),
    "formal_parameter": Shape(t.PARAMETER, roles=_TYPED),
    "spread_parameter": Shape(t.PARAMETER, "...", _MODIFIERS, finish=_variadic),
    "expression_statement": Shape(t.STATEMENT),
    "return_statement": Shape(t.RETURN),
    "if_statement": Shape(
        "if", "if", {**_LOOP, "consequence": "body", "alternative": "?else"}, finish=with_blocks
    ),
    "while_statement": Shape("while", "while", _LOOP, finish=with_blocks),
    "do_statement": Shape("do", "do while", _LOOP, finish=with_blocks),
    "for_statement": Shape("for", "for", {"body": "body"}, finish=with_blocks),
    "enhanced_for_statement": Shape(
        "for", "for", {**_TYPED, "name": "variable", "body": "body"}, finish=with_blocks
    ),
    "switch_block_statement_group": Shape("case", finish=_case),
    "catch_clause": Shape(t.HANDLER, "catch", finish=_handler),
    "catch_formal_parameter": Shape(
        t.PARAMETER, roles={**_MODIFIERS, "catch_type": "?type", "name": "?binding"}
    ),
    "finally_clause": Shape("finally", "finally"),
    "import_declaration": Shape(
        t.IMPORT, roles={"static": "?modifier", "asterisk": "?star"}, finish=shared.import_parts
    ),
}

GRAMMAR = Grammar(
    wheel=lambda path: "tree_sitter_java:language",
    shapes=_SHAPES,
    makers={"assignment_expression": assignment, "resource": _resource},
    spliced=frozenset(
        {
            *("modifiers", "superclass", "super_interfaces", "extends_interfaces", "type_list"),
            *("throws", "catch_type", "resource_specification", "enum_body_declarations"),
        }
    ),
    skipped=frozenset({"line_comment", "block_comment"}),
    reread=_without_false_casts,
)

_MEASURES = USUAL_MEASURES._replace(
    branches={
        **branching("ternary_expression"),
        "switch_label": lambda node: node.value.startswith("case"),
    }
)
_IDIOMS = Idioms(
    any_type=None,
    null_tests=("{0} == null", "{0} != null"),
    error_check=None,
    add_imports=after_imports,
    remove_imports=unless_mentioned,
    spellings=Spellings(
        alias=None, optional_chain=None, cast=None, constant="final var {name} = {value};"
    ),
)


def _is_invalid(node: Node) -> bool:
    """A value alone is no statement."""
    values = (t.BINARY, t.NAME, t.MEMBER, t.GROUP, *t.LITERALS)
    is_in_arm = node.parent is not None and node.parent.kind != t.BLOCK
    if node.kind == t.STATEMENT and node.children and not is_in_arm:
        return node.children[0].kind in values
    return is_invalid(node)


JAVA = shared.language("java", (".java",), GRAMMAR, _MEASURES, _IDIOMS)._replace(
    contexts=(
        Context("try {} ", kind=t.HANDLER),
        Context("try {} ", kind="finally"),
        Context("", "\n;"),
        Context("class C {", "\n}", unless=r"(?:for|switch|while|if|catch)\b"),
        Context("class C { C() {", "\n; } }"),
        Context("", "\nclass C {}", t.DECORATOR),
    ),
    editing=Editing(is_invalid=_is_invalid),
    fillers=("{}", "{};", "T {}", "T {};", "{};;", "{} = 1"),
)

LANGUAGES = (JAVA,)
