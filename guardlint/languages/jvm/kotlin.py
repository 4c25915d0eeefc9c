"""Kotlin."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from guardlint.languages.jvm import shared
from guardlint.languages.jvm.kotlin_text import repair, reread, respell
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import USUAL_MEASURES, Idioms, Spellings, branching
from guardlint.syntax.grammar import Grammar, Lazy, Shape
from guardlint.syntax.imports import after_imports, unless_mentioned
from guardlint.syntax.language import Context
from guardlint.syntax.literals import number, unescape, verbatim
from guardlint.syntax.operators import Grip, Operators, by_token, infix, postfix, prefix
from guardlint.syntax.parts import KEYWORD_KIND, around, as_body, labelled, string_of, with_label
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

if TYPE_CHECKING:
    import tree_sitter as ts

# The grammar has no node for an expression that is used as a statement.
_EXPRESSIONS = frozenset(
    {*t.LITERALS, *t.TRANSPARENT, t.NAME, t.MEMBER, t.INDEX, t.CALL, t.BINARY, t.UNARY, t.TEMPLATE}
)
_TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type")


def _identifier(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    constant = source.data[raw.start_byte : raw.end_byte] in (b"null", b"true", b"false")
    return Lazy(grammar, source, raw, Shape(t.CONSTANT, leaf=str) if constant else _NAME)


def _string(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    quotes = 1 if raw.type == "string_literal" else 3
    parts: list[Node] = []
    at = raw.start_byte + quotes
    for hole in (child for child in raw.named_children if child.type == "interpolation"):
        parts += _pieces(source, at, hole.start_byte, quotes)
        parts += (grammar.lower(source, inner) for inner in grammar.named(hole))
        at = hole.end_byte
    parts += _pieces(source, at, raw.end_byte - quotes, quotes)
    return string_of(source, raw, parts)


def _pieces(source: Source, start: int, end: int, quotes: int) -> Iterator[Node]:
    """Split a string's text at each `$name`, which the grammar takes for text."""
    decode = unescape if quotes == 1 else verbatim
    found = re.compile(rb"\\.|\$([A-Za-z_]\w*)").finditer(source.data, start, end)
    for name in [*(each for each in found if each[1]), None]:
        stop = name.start() if name else end
        if stop > start:
            yield Node(source, t.TEXT, start, stop, decode(source.text(start, stop)))
        if name:
            yield Node(source, t.NAME, *name.span(1), name[1].decode())
            start = name.end()


def _single(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    """An argument with no name is its value, and a type with one part is that name."""
    parts = [part for part in grammar.named(raw) if part.type != "type_arguments"]
    if len(parts) == 1:
        return grammar.lower(source, parts[0])
    if raw.type == "value_argument":
        return Lazy(grammar, source, raw, Shape(KEYWORD_KIND, finish=with_label(0)))
    node = grammar.lower(source, parts[0])
    for part in parts[1:]:
        node = around(t.MEMBER, [node, labelled(grammar.lower(source, part))])
    return node


def _operator(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    """`a = b` assigns, `a++` updates, and `a!!` is seen through."""
    operator = raw.child_by_field_name("operator")
    symbol = operator.type if operator else ""
    if symbol in ("++", "--") or (raw.type == "assignment" and symbol != "="):
        return Lazy(grammar, source, raw, Shape("update", None))
    shape = {"=": Shape(t.ASSIGN), "!!": Shape(t.WRAPPER, "!!")}.get(symbol, Shape(t.UNARY, None))
    return Lazy(grammar, source, raw, shape)


def _call(node: Node, children: list[Node]) -> list[Node]:
    """A trailing lambda is the last argument."""
    *head, last = children
    if head[0].kind == t.INDEX and node.source.data[head[0].end - 1] == ord(">"):
        head[:1] = _with_generics(head[0])
    if last.kind == t.ARGUMENTS:
        return [*head, last]
    if head[-1].kind == t.CALL and head[-1].text.endswith(")"):
        *head, written = head[-1].children
    elif head[-1].kind == t.ARGUMENTS:
        *head, written = head
    else:
        return [*head, around(t.ARGUMENTS, [last])]
    arguments = [*written.children, last]
    return [*head, Node(node.source, t.ARGUMENTS, written.start, last.end, children=arguments)]


def _with_generics(index: Node) -> list[Node]:
    """Turn back what `reread` has turned into an index."""
    callee, argument = index.children
    kinds = [around("type_projection", [argument])]
    return [
        callee,
        Node(index.source, "type_arguments", callee.end, index.end, "< >", "?generics", kinds),
    ]


def _class(node: Node, children: list[Node]) -> list[Node]:
    """A class with no body has an empty one."""
    children = with_label(t.NAME_ROLE)(node, children)
    if children and children[-1].kind == t.BLOCK:
        return children
    return [*children, Node(node.source, t.BLOCK, node.end, node.end)]


def _subject(node: Node, children: list[Node]) -> list[Node]:
    """`when (val a = b)` declares."""
    if len(children) < 2:
        return children
    return [around(t.ASSIGN, _variables(node, children))]


def _arguments(node: Node, children: list[Node]) -> list[Node]:
    for child in children:
        child.role = t.KEYWORD if child.kind == KEYWORD_KIND else ""
    return children


def _statements(node: Node, children: list[Node]) -> list[Node]:
    return [around(t.STATEMENT, [c]) if c.kind in _EXPRESSIONS else c for c in children]


def _block_of(node: Node, role: str) -> Node:
    block = node if node.kind == t.BLOCK else around(t.BLOCK, _statements(node, [node]))
    block.role = role
    return block


def _if(node: Node, children: list[Node]) -> list[Node]:
    branches = zip(children[1:], ("body", "?else"), strict=False)
    return [children[0], *(_block_of(branch, role) for branch, role in branches)]


def _loop(node: Node, children: list[Node]) -> list[Node]:
    return [*children[:-1], _block_of(children[-1], "body")] if len(children) > 1 else children


def _lambda(node: Node, children: list[Node]) -> list[Node]:
    parameters = [child for child in children if child.kind == t.PARAMETERS]
    body = _statements(node, children[len(parameters) :])
    start = parameters[0].end if parameters else node.start
    return [*parameters, Node(node.source, t.BLOCK, start, node.end, children=body)]


def _function(node: Node, children: list[Node]) -> list[Node]:
    for child in children:
        if child.role == t.NAME_ROLE:
            labelled(child)
    if children and children[-1].role == "body":
        children[-1].role = ""
        return [*children[:-1], as_body(children[-1])]
    return children


def _parameters(node: Node, children: list[Node]) -> list[Node]:
    """The grammar puts a parameter's modifiers and default value beside it."""
    parameters: list[Node] = []
    modifiers: list[Node] = []
    for child in children:
        if child.role:
            modifiers.append(child)
        elif child.kind in (t.PARAMETER, t.LIST):
            parts = child.children if child.kind == t.PARAMETER else [child]
            parameters.append(around(t.PARAMETER, [*modifiers, *parts]))
            modifiers = []
        elif parameters:
            child.role = "?default"
            parameters[-1] = around(t.PARAMETER, [*parameters[-1].children, child])
    return parameters


def _variables(node: Node, children: list[Node]) -> list[Node]:
    """A declared variable is its name, with an optional type beside it."""
    parts: list[Node] = []
    for child in children:
        declared = child.children if child.kind == t.PARAMETER else [child]
        declared[0].role = child.role
        parts += declared
    return parts


def _class_parameter(node: Node, children: list[Node]) -> list[Node]:
    for default in [child for child in children if not child.role][1:]:
        default.role = "?default"
    return children


_KINDS = ["class", "member", "visibility", "function", "property", "inheritance", "parameter"]
_MODIFIERS = {
    **dict.fromkeys([f"{kind}_modifier" for kind in [*_KINDS, "platform"]], "?modifier"),
    "annotation": "?decorator",
}
_TYPED = {**_MODIFIERS, **dict.fromkeys(_TYPES, "?type")}
_DECLARES = dict.fromkeys(["val", "var"], "?declares")
_GENERICS = dict.fromkeys(["type_arguments", "type_parameters", "type_constraints"], "?generics")
_NAME = Shape(t.NAME, leaf=lambda text: text.strip("`"))
_FUNCTION = Shape(
    t.FUNCTION,
    roles={**_TYPED, **_GENERICS, "name": t.NAME_ROLE, "function_body": "body"},
    finish=_function,
)
_CLASS = {
    **_MODIFIERS,
    **_GENERICS,
    "name": t.NAME_ROLE,
    "primary_constructor": "?constructor",
    "delegation_specifiers": "?base",
}

_SHAPES = {
    **dict.fromkeys(["number_literal", "float_literal"], Shape(t.NUMBER, leaf=number)),
    **dict.fromkeys(["this_expression", "super_expression"], Shape(t.NAME, leaf=str)),
    **dict.fromkeys(
        ["source_file", "block", "class_body", "enum_class_body"],
        Shape(t.BLOCK, finish=_statements),
    ),
    **dict.fromkeys(["function_declaration", "anonymous_function"], _FUNCTION),
    **dict.fromkeys(
        ["class_declaration", "object_declaration"],
        Shape(t.CLASS, None, _CLASS, finish=_class),
    ),
    **dict.fromkeys(
        ["call_expression", "constructor_invocation"], Shape(t.CALL, roles=_GENERICS, finish=_call)
    ),
    **dict.fromkeys(
        ["function_value_parameters", "lambda_parameters"],
        Shape(t.PARAMETERS, roles=_MODIFIERS, finish=_parameters),
    ),
    **dict.fromkeys(["parameter", "variable_declaration"], Shape(t.PARAMETER, roles=_TYPED)),
    "character_literal": Shape(t.CONSTANT, leaf=str),
    **dict.fromkeys(
        ["navigation_expression", "callable_reference"],
        Shape(t.MEMBER, None, {"?.": "?chain"}, finish=with_label(-1)),
    ),
    # Its maker decides; it is listed so that a search for assignments finds it.
    "assignment": Shape(t.ASSIGN),
    "index_expression": Shape(t.INDEX),
    "value_arguments": Shape(t.ARGUMENTS, finish=_arguments),
    "binary_expression": Shape(t.BINARY, None),
    "parenthesized_expression": Shape(t.GROUP),
    "as_expression": Shape(t.WRAPPER, None, {"right": "type"}),
    "lambda_literal": Shape(t.FUNCTION, roles={"lambda_parameters": "?parameters"}, finish=_lambda),
    "class_parameters": Shape(t.PARAMETERS),
    "class_parameter": Shape(t.PARAMETER, roles={**_TYPED, **_DECLARES}, finish=_class_parameter),
    "multi_variable_declaration": Shape(t.LIST, finish=_variables),
    "property_declaration": Shape(
        t.ASSIGN,
        roles={**_TYPED, **_DECLARES, **dict.fromkeys(["getter", "setter"], "?accessor")},
        finish=_variables,
    ),
    "annotation": Shape(t.DECORATOR, roles={"use_site_target": "?target"}),
    "return_expression": Shape(t.RETURN, roles={"label": "?label"}),
    "when_subject": Shape("when_subject", roles={"val": "?declares"}, finish=_subject),
    "setter": Shape("setter", None, {**_TYPED, "identifier": "?binding"}),
    "if_expression": Shape("if", "if", finish=_if),
    "while_statement": Shape("while", "while", finish=_loop),
    "for_statement": Shape(
        "for",
        "for",
        dict.fromkeys(["variable_declaration", "multi_variable_declaration"], "variable"),
        finish=lambda node, children: _loop(node, _variables(node, children)),
    ),
    "try_expression": Shape("try", "try", {"catch_block": "?handler", "finally_block": "?finally"}),
    "catch_block": Shape(t.HANDLER, "catch", {**_TYPED, "identifier": "?binding"}),
    "finally_block": Shape("finally", "finally"),
    "import": Shape(
        t.IMPORT, roles={"*": "?star", "identifier": "?alias"}, finish=shared.import_parts
    ),
}


def _unary(raw: ts.Node) -> Grip:
    return postfix(13) if raw.children[0].is_named else prefix(12)


# The grammar gives a prefix operator the first name after it, and `f<T>()` all that is before it.
_OPERATORS: Operators = {
    "binary_expression": by_token(
        {
            "||": infix(1),
            "&&": infix(2),
            "== != === !==": infix(3),
            "< > <= >=": infix(4),
            "?:": infix(6),
            "+ -": infix(9),
            "* / %": infix(10),
        }
    ),
    "in_expression": infix(5),
    "is_expression": postfix(5),
    "infix_expression": infix(7),
    "range_expression": infix(8),
    "as_expression": postfix(11),
    "unary_expression": _unary,
    "spread_expression": prefix(12),
    **dict.fromkeys(["navigation_expression", "index_expression", "call_expression"], postfix(13)),
}

GRAMMAR = Grammar(
    wheel=lambda path: "tree_sitter_kotlin:language",
    shapes=_SHAPES,
    operators=_OPERATORS,
    makers={
        "identifier": _identifier,
        **dict.fromkeys(["string_literal", "multiline_string_literal"], _string),
        **dict.fromkeys(["value_argument", "user_type"], _single),
        **dict.fromkeys(["assignment", "unary_expression"], _operator),
    },
    spliced=frozenset(
        {
            *("modifiers", "parameter_modifiers", "function_body", "annotated_lambda"),
            *("primary_constructor", "delegation_specifiers", "delegation_specifier"),
        }
    ),
    skipped=frozenset({"line_comment", "block_comment", "shebang"}),
    respell=respell,
    repair=repair,
    reread=reread,
)

_MEASURES = USUAL_MEASURES._replace(
    branches={
        **branching("do_while_statement"),
        "when_entry": lambda node: not node.value.startswith("else"),
    }
)
_IDIOMS = Idioms(
    any_type=rb"\bAny\b",
    null_tests=("{0} == null", "{0} != null", "{0}?.$_", "{0} ?: $_"),
    error_check=None,
    add_imports=after_imports,
    remove_imports=unless_mentioned,
    spellings=Spellings(
        alias="{imported} as {name}",
        optional_chain="?.",
        cast=None,
        constant="val {name} = {value}",
    ),
)

KOTLIN = shared.language("kotlin", (".kt", ".kts"), GRAMMAR, _MEASURES, _IDIOMS)._replace(
    aliases=("kt", "kts"),
    contexts=(
        Context("try {} ", kind=t.HANDLER),
        Context("try {} ", kind="finally"),
        Context("", "\nclass C", t.DECORATOR),
        Context(unless=r"catch\b"),
        Context("fun f() {\n", "\n}", unless=r"catch\b"),
    ),
    fillers=("{}", "{}: T", "\n{}\n", "\nval {} = 1\n", "{} in x"),
)

LANGUAGES = (KOTLIN,)
