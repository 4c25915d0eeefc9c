"""Turn Go's grammar into the shared tree."""

from __future__ import annotations

import re

from guardlint.languages.go.literals import LITERAL
from guardlint.syntax import tree as t
from guardlint.syntax.grammar import Grammar, Shape
from guardlint.syntax.literals import number, unquote, verbatim
from guardlint.syntax.operators import Operators, postfix, prefix
from guardlint.syntax.parts import around, assignment, one_or, with_blocks, with_label
from guardlint.syntax.tree import Node


def _spec(node: Node, children: list[Node]) -> list[Node]:
    names = [child for child in children if child.role == "target"]
    target = around(t.LIST, names, "target") if len(names) > 1 else names[0]
    target.role = ""
    return [target, *children[len(names) :]]


def _parameters(node: Node, children: list[Node]) -> list[Node]:
    """`a, b int` is `a int, b int`."""
    parts: list[Node] = []
    for child in children:
        names = [part for part in child.children if part.role == "name"]
        if len(names) < 2:
            parts.append(child)
            continue
        for name in names:
            kind = GRAMMAR.lower(node.source, child.raw.child_by_field_name("type"))
            end = child.end if name is names[-1] else name.end
            parts.append(Node(node.source, t.PARAMETER, name.start, end, children=[name, kind]))
    return parts


def _conversion(node: Node, children: list[Node]) -> list[Node]:
    """The grammar cannot tell `f[T](x)` from a conversion, and neither can a pattern."""
    callee, *operands = children
    arguments = Node(node.source, t.ARGUMENTS, callee.end, node.end, children=operands)
    return [_as_index(callee), arguments]


def _call(node: Node, children: list[Node]) -> list[Node]:
    callee, *generics, arguments = children
    if len(generics) != 1 or generics[0].role != "generics":
        return children
    return [_indexed(callee, generics[0]), arguments]


def _as_index(node: Node) -> Node:
    """Only types tell `f[T]()` from `fs[i]()`, so both call an index."""
    return _indexed(*node.children) if node.kind == t.WRAPPER and len(node.children) == 2 else node


def _indexed(owner: Node, generics: Node) -> Node:
    parts = [owner, *map(_as_index, generics.children)]
    return Node(owner.source, t.INDEX, owner.start, generics.end, children=parts)


def _block(node: Node, children: list[Node]) -> list[Node]:
    return [
        part for c in children for part in (c.children if c.raw.type == "statement_list" else [c])
    ]


def _case(node: Node, children: list[Node]) -> list[Node]:
    if children and children[-1].kind == t.BLOCK:
        return children
    return [*children, Node(node.source, t.BLOCK, node.end, node.end)]


_FUNCTION = Shape(
    t.FUNCTION,
    "func",
    {
        "name": t.NAME_ROLE,
        "receiver": "?receiver",
        "result": "?type",
        "type_parameters": "?generics",
    },
    finish=with_label(t.NAME_ROLE),
)
_SPEC = Shape(t.ASSIGN, roles={"name": "target", "type": "?type"}, finish=_spec)
_INITIALISED = {"initializer": "?init"}

_SHAPES = {
    **dict.fromkeys(
        ["identifier", "type_identifier", "package_identifier", "blank_identifier", "dot"],
        Shape(t.NAME, leaf=str),
    ),
    **dict.fromkeys(["int_literal", "float_literal"], Shape(t.NUMBER, leaf=number)),
    **dict.fromkeys(["true", "false", "nil", "rune_literal"], Shape(t.CONSTANT, leaf=str)),
    **dict.fromkeys(
        ["selector_expression", "qualified_type"], Shape(t.MEMBER, finish=with_label(1))
    ),
    **dict.fromkeys(["function_declaration", "method_declaration", "func_literal"], _FUNCTION),
    **dict.fromkeys(["var_spec", "const_spec"], _SPEC),
    **dict.fromkeys(["source_file", "statement_list"], Shape(t.BLOCK)),
    **dict.fromkeys(
        ["expression_switch_statement", "type_switch_statement", "select_statement"],
        Shape("switch", None, _INITIALISED),
    ),
    **dict.fromkeys(
        ["expression_case", "type_case", "communication_case", "default_case"],
        Shape("case", None, finish=_case),
    ),
    "field_identifier": Shape(t.LABEL, leaf=str),
    "interpreted_string_literal": Shape(t.STRING, leaf=unquote),
    "raw_string_literal": Shape(t.STRING, leaf=lambda text: verbatim(text[1:-1])),
    "index_expression": Shape(t.INDEX),
    "generic_type": Shape(t.WRAPPER, roles={"type_arguments": "generics"}),
    "call_expression": Shape(t.CALL, roles={"type_arguments": "generics"}, finish=_call),
    LITERAL: Shape(LITERAL),
    "type_conversion_expression": Shape(t.CALL, finish=_conversion),
    "argument_list": Shape(t.ARGUMENTS),
    "binary_expression": Shape(t.BINARY, None),
    "unary_expression": Shape(t.UNARY, None),
    "parenthesized_expression": Shape(t.GROUP),
    "literal_value": Shape("elements", roles={"keyed_element": t.KEYWORD}),
    "keyed_element": Shape(t.PAIR, finish=with_label(0)),
    # Its maker decides; it is listed so that a search for assignments finds it.
    "assignment_statement": Shape(t.ASSIGN),
    **{
        f"{word}_declaration": Shape("declaration", word, {f"{word}_spec": "?declarator"})
        for word in ("const", "var")
    },
    "pointer_type": Shape(t.UNARY, "*"),
    "short_var_declaration": Shape(t.ASSIGN, roles={":=": "?declares"}),
    "parameter_list": Shape(t.PARAMETERS, finish=_parameters),
    "parameter_declaration": Shape(t.PARAMETER, roles={"name": "name"}),
    "variadic_parameter_declaration": Shape(t.PARAMETER, None, {"name": "name"}),
    "block": Shape(t.BLOCK, finish=_block),
    "expression_statement": Shape(t.STATEMENT),
    "return_statement": Shape(t.RETURN),
    "if_statement": Shape("if", "if", {**_INITIALISED, "alternative": "?else"}, finish=with_blocks),
    "for_statement": Shape("for", "for"),
    "range_clause": Shape("range", "range"),
    "import_declaration": Shape("imports"),
    "import_spec": Shape(t.IMPORT, roles={"name": "?alias"}),
}

# The grammar reads `*f[T](x)` as a conversion to a pointer type.
_OPERATORS: Operators = {"pointer_type": prefix(1), "type_conversion_expression": postfix(2)}

GRAMMAR = Grammar(
    wheel=lambda path: "tree_sitter_go:language",
    shapes=_SHAPES,
    operators=_OPERATORS,
    makers={
        "expression_list": one_or(Shape(t.LIST)),
        "assignment_statement": assignment,
        # `case <-c:` is then the same in a `select` as in a `switch`.
        "receive_statement": one_or(Shape("receive_statement", None)),
    },
    spliced=frozenset({"import_spec_list", "var_spec_list", "literal_element", "type_elem"}),
    skipped=frozenset({"comment", "empty_statement"}),
    # Since Go 1.26 `new` also takes a value.
    repair=lambda data, root: re.sub(rb"\bnew\(", b"ne_(", data),
)
