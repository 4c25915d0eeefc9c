"""Turn the JavaScript, TypeScript and TSX grammars' trees into one tree for the same code."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from guardlint.languages.javascript.names import DESTRUCTURED, SPECIFIER
from guardlint.languages.javascript.text import repair, respell
from guardlint.syntax import tree as t
from guardlint.syntax.grammar import Grammar, Lazy, Shape
from guardlint.syntax.interpolation import literal
from guardlint.syntax.language import suffix_of
from guardlint.syntax.literals import number, unescape, unquote
from guardlint.syntax.operators import Operators, by_token, infix, postfix, prefix, right_infix
from guardlint.syntax.parts import around, as_body, with_blocks, with_label, with_prefix
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

if TYPE_CHECKING:
    import tree_sitter as ts

_TSX = "tree_sitter_typescript:language_tsx"
_TYPESCRIPT = "tree_sitter_typescript:language_typescript"
_JAVASCRIPT = "tree_sitter_javascript:language"


def _label(node: Node, role: str = "") -> Node:
    return Node(node.source, t.LABEL, node.start, node.end, node.value, role)


def _function(node: Node, children: list[Node]) -> list[Node]:
    parts = list(_declared_name(node)) if not any(c.role == t.NAME_ROLE for c in children) else []
    for child in children:
        if child.role == t.NAME_ROLE and child.kind in (t.NAME, t.STRING):
            child = _label(child, t.NAME_ROLE)
        elif child.role == "parameter":
            child = around(t.PARAMETERS, [around(t.PARAMETER, [child])], "")
            child.children[0].children[0].role = ""
        elif child.role == "body":
            child.role = ""
            child = as_body(child)
        parts.append(child)
    return parts


def _declared_name(function: Node) -> Iterator[Node]:
    """`const f = () => {}` is a function named `f`."""
    parent = function.parent
    if parent and parent.kind in (t.ASSIGN, t.PAIR):
        target = parent.operands[0]
        if target.kind in (t.NAME, t.LABEL):
            yield _label(target, t.NAME_ROLE)


def _parameters(node: Node, children: list[Node]) -> list[Node]:
    """Give JavaScript's parameters the form that TypeScript's have."""
    parts = []
    for child in children:
        if child.kind == "assignment_pattern" and len(child.children) == 2:
            target, default = child.children
            target.role, default.role = "", "?default"
            child = around(t.PARAMETER, [target, default])
        parts.append(child if child.kind == t.PARAMETER else around(t.PARAMETER, [child]))
    return parts


def _class_body(node: Node, children: list[Node]) -> list[Node]:
    """Move decorators into the method that they stand before, as in JavaScript's grammar."""
    members: list[Node] = []
    decorators: list[Node] = []
    for child in children:
        if child.kind == t.DECORATOR:
            decorators.append(child)
        else:
            members.append(_decorated(child, decorators))
            decorators = []
    return members + decorators


def _decorated(node: Node, decorators: list[Node]) -> Node:
    if not decorators:
        return node
    for decorator in decorators:
        decorator.role = "?decorator"
    parts = [*decorators, *node.children]
    whole = Node(node.source, node.kind, decorators[0].start, node.end, node.value, "", parts)
    whole.raw = node.raw
    return whole


def _export(node: Node, children: list[Node]) -> list[Node]:
    decorators = [child for child in children if child.kind == t.DECORATOR]
    rest = [child for child in children if child.kind != t.DECORATOR]
    return [*rest[:-1], _decorated(rest[-1], decorators)] if rest else children


def _make_export(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    wraps = raw.child_by_field_name("declaration") or raw.child_by_field_name("value")
    return Lazy(grammar, source, raw, _EXPORT if wraps else _REEXPORT)


def _without_comment(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    """The grammar takes a comment after a function's closing brace for a part of the function."""
    node = Lazy(grammar, source, raw, _SHAPES[raw.type])
    if source.data[node.end - 1 : node.end] != b"}":
        while (body := raw.child_by_field_name("body")) and body.end_byte == node.end:
            raw = body
        if raw.type == "statement_block":
            node.end = next((c.end_byte for c in raw.children if c.type == "}"), node.end)
    return node


def _case(node: Node, children: list[Node]) -> list[Node]:
    body = [child for child in children if child.role == "body"]
    block = (
        around(t.BLOCK, body, "body") if body else Node(node.source, t.BLOCK, node.end, node.end)
    )
    block.role = "body"
    return [*(child for child in children if child.role == "value"), block]


def _keyed(node: Node, children: list[Node]) -> list[Node]:
    """`"a": 1` is `a: 1`."""
    first = children[0] if children else None
    if first and first.kind == "computed_property_name" and first.children[0].kind == t.STRING:
        return [
            Node(node.source, t.LABEL, first.start, first.end, first.children[0].value),
            *children[1:],
        ]
    return [_label(first), *children[1:]] if first and first.kind == t.STRING else children


def _entries(node: Node, children: list[Node]) -> list[Node]:
    for child in children:
        child.role = "?entry"
    return children


def _destructured(node: Node, children: list[Node]) -> list[Node]:
    """Bring `{a = 1}` and `{a: b = 1}` into the form key, target, default."""
    parts: list[Node] = []
    for child in _keyed(node, children):
        spliced = child.kind in (DESTRUCTURED, "assignment_pattern")
        parts.extend(child.children if spliced else [child])
    for index, part in enumerate(parts):
        part.role = "?default" if index == 2 else ""
    return parts


def _shorthand(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    name = Lazy(grammar, source, raw, _NAME)
    kind = DESTRUCTURED if raw.type.endswith("pattern") else t.PAIR
    return around(kind, [_label(name), name])


def _template(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    holes = [child for child in raw.named_children if child.type == "template_substitution"]
    if not holes:
        return Lazy(grammar, source, raw, _STRING)
    inserted = [
        (hole.byte_range, [grammar.lower(source, code) for code in grammar.named(hole)])
        for hole in holes
    ]
    return literal(source, raw, (raw.start_byte + 1, raw.end_byte - 1), unescape, inserted)


def _new(node: Node, children: list[Node]) -> list[Node]:
    if children and node.source.data.startswith(b"!(", children[0].end, node.end):
        # The parser did not see this `!`.
        children[0] = around(t.WRAPPER, children[:1], value="!")
        children[0].end += 1
    if any(child.kind == t.ARGUMENTS for child in children):
        return children
    return [*children, Node(node.source, t.ARGUMENTS, node.end, node.end)]


def _cast(node: Node, children: list[Node]) -> list[Node]:
    for child in children[1:]:
        child.role = "type"
    return children


def _import(node: Node, children: list[Node]) -> list[Node]:
    for index, child in enumerate(children):
        if child.kind == t.STRING and child.value.startswith("node:"):
            children[index] = Node(node.source, t.STRING, child.start, child.end, child.value[5:])
        elif child.kind == t.STRING:
            child.role = ""
    return children


def _specifier(node: Node, children: list[Node]) -> list[Node]:
    return [c if c.role else _label(c) for c in children]


def _jsx(node: Node, children: list[Node]) -> list[Node]:
    return [child for child in children if child.kind != t.TEXT or child.value]


_MODIFIERS = dict.fromkeys(
    ["async", "*", "static", "get", "set", "readonly", "abstract", "declare", "?", "!"], "?modifier"
) | dict.fromkeys(["accessibility_modifier", "override_modifier"], "?modifier")
_DECORATED = {**_MODIFIERS, "decorator": "?decorator", "type_parameters": "?generics"}
_TYPED = {**_DECORATED, "type": "?type"}
_CHAIN = {"optional_chain": "?chain", "?.": "?chain", "type_arguments": "?generics"}
_NAME = Shape(t.NAME, leaf=str)
_LABEL = Shape(t.LABEL, leaf=str)
_STRING = Shape(t.STRING, leaf=unquote)
_FUNCTION = Shape(
    t.FUNCTION,
    roles={
        **_DECORATED,
        "name": t.NAME_ROLE,
        "parameter": "parameter",
        "return_type": "?type",
        "body": "body",
    },
    finish=_function,
)
_CLASS = Shape(
    t.CLASS,
    "class",
    {**_DECORATED, "name": t.NAME_ROLE, "class_heritage": "?base", "type_arguments": "?generics"},
    finish=with_label(t.NAME_ROLE),
)
_FIELD = Shape(t.ASSIGN, roles=_TYPED)
_PARAMETER = Shape(t.PARAMETER, roles={**_TYPED, "value": "?default"})
_EXPORT = Shape(t.WRAPPER, "export", {"default": "?default"}, finish=_export)
_REEXPORT = Shape("export", "export", {"source": "from", "type": "?modifier"})
_LOOP = {"body": "body", "condition": "test"}
_JSX_TAG = Shape("jsx_tag", roles={"attribute": "?attribute", "type_arguments": "?generics"})

_SHAPES = {
    **dict.fromkeys(
        ["identifier", "type_identifier", "predefined_type", "this", "super", "import"], _NAME
    ),
    **dict.fromkeys(["property_identifier", "private_property_identifier"], _LABEL),
    **dict.fromkeys(["true", "false", "null", "undefined"], Shape(t.CONSTANT, leaf=str)),
    **dict.fromkeys(
        [
            "arrow_function",
            "function_declaration",
            "function_expression",
            "generator_function",
            "generator_function_declaration",
            "method_definition",
        ],
        _FUNCTION,
    ),
    **dict.fromkeys(["class", "class_declaration", "abstract_class_declaration"], _CLASS),
    **dict.fromkeys(["field_definition", "public_field_definition", "variable_declarator"], _FIELD),
    **dict.fromkeys(["required_parameter", "optional_parameter"], _PARAMETER),
    **dict.fromkeys(["program", "statement_block", "switch_body"], Shape(t.BLOCK)),
    **dict.fromkeys(
        ["lexical_declaration", "variable_declaration"],
        Shape("declaration", None, {"variable_declarator": "?declarator"}),
    ),
    **dict.fromkeys(
        ["as_expression", "satisfies_expression"], Shape(t.WRAPPER, None, finish=_cast)
    ),
    **dict.fromkeys(["jsx_opening_element", "jsx_self_closing_element"], _JSX_TAG),
    **dict.fromkeys(
        ["switch_case", "switch_default"],
        Shape("case", None, {"value": "value", "body": "body"}, finish=_case),
    ),
    **dict.fromkeys(
        ["pair_pattern", "object_assignment_pattern"], Shape(DESTRUCTURED, finish=_destructured)
    ),
    "string": _STRING,
    "regex": Shape(t.REGEX, roles={"flags": "?flags"}),
    "regex_pattern": Shape(t.TEXT, leaf=str),
    "interface_declaration": Shape(
        "interface", "interface", {"type_parameters": "?generics", "extends_type_clause": "?base"}
    ),
    "enum_declaration": Shape("enum", "enum", {"const": "?modifier"}),
    "number": Shape(t.NUMBER, leaf=number),
    "optional_chain": Shape(t.TOKEN, leaf=str),
    "member_expression": Shape(t.MEMBER, roles=_CHAIN),
    "subscript_expression": Shape(t.INDEX, roles=_CHAIN),
    "call_expression": Shape(t.CALL, roles=_CHAIN),
    "new_expression": Shape(t.NEW, "new", _CHAIN, finish=_new),
    "arguments": Shape(t.ARGUMENTS),
    "binary_expression": Shape(t.BINARY, None),
    "unary_expression": Shape(t.UNARY, None),
    "await_expression": Shape("await", "await"),
    "assignment_expression": Shape(t.ASSIGN),
    "parenthesized_expression": Shape(t.GROUP, roles={"type": "?type"}),
    "non_null_expression": Shape(t.WRAPPER, "!"),
    "type_assertion": Shape(t.WRAPPER, roles={"type_arguments": "type"}),
    **dict.fromkeys(
        ["instantiation_expression", "generic_type"],
        Shape(t.WRAPPER, roles={"type_arguments": "generics"}),
    ),
    **dict.fromkeys(
        ["nested_type_identifier", "nested_identifier"], Shape(t.MEMBER, finish=with_label(-1))
    ),
    "update_expression": Shape("update_expression", None, finish=with_prefix),
    "object": Shape(t.OBJECT, finish=_entries),
    "object_pattern": Shape("object_pattern", finish=_entries),
    "pair": Shape(t.PAIR, finish=_keyed),
    "formal_parameters": Shape(t.PARAMETERS, finish=_parameters),
    "class_body": Shape(t.BLOCK, finish=_class_body),
    "decorator": Shape(t.DECORATOR),
    "expression_statement": Shape(t.STATEMENT),
    "return_statement": Shape(t.RETURN),
    "if_statement": Shape(
        "if", "if", {**_LOOP, "consequence": "body", "alternative": "?else"}, finish=with_blocks
    ),
    "while_statement": Shape("while", "while", _LOOP, finish=with_blocks),
    "do_statement": Shape("do", "do while", _LOOP, finish=with_blocks),
    "for_statement": Shape("for", "for", {"body": "body"}, finish=with_blocks),
    "for_in_statement": Shape(
        "for_in",
        None,
        {"body": "body", **dict.fromkeys(["const", "let", "var", "await"], "?modifier")},
        finish=with_blocks,
    ),
    "try_statement": Shape("try", "try", {"handler": "?handler", "finalizer": "?finally"}),
    "catch_clause": Shape(t.HANDLER, "catch", {"parameter": "?binding", "type": "?type"}),
    "finally_clause": Shape("finally", "finally"),
    "import_statement": Shape(
        t.IMPORT,
        roles={
            "import_clause": "?imported",
            "import_require_clause": "?imported",
            "import_attribute": "?attribute",
            "type": "?modifier",
        },
        finish=_import,
    ),
    "import_specifier": Shape(
        SPECIFIER, roles={"alias": "?alias", "type": "?modifier", "default": ""}, finish=_specifier
    ),
    "export_specifier": Shape("export_specifier", roles={"default": "", "type": "?modifier"}),
    "jsx_element": Shape("jsx_element", roles={"close_tag": "?closing"}, finish=_jsx),
    "jsx_closing_element": Shape("jsx_closing"),
    "jsx_text": Shape(t.TEXT, leaf=lambda text: " ".join(text.split())),
    "jsx_attribute": Shape("jsx_attribute"),
    "jsx_expression": Shape(t.GROUP),
}

# TypeScript's `a!`, `a as T` and `f<T>()` take in the operators before them.
_OPERATORS: Operators = {
    "binary_expression": by_token(
        {
            "|| ??": infix(1),
            "&&": infix(2),
            "|": infix(3),
            "^": infix(4),
            "&": infix(5),
            "== != === !==": infix(6),
            "< > <= >= in instanceof": infix(7),
            "<< >> >>>": infix(8),
            "+ -": infix(9),
            "* / %": infix(10),
            "**": right_infix(11),
        }
    ),
    **dict.fromkeys(["as_expression", "satisfies_expression"], postfix(7)),
    **dict.fromkeys(["unary_expression", "await_expression", "type_assertion"], prefix(12)),
    "update_expression": lambda raw: postfix(13) if raw.children[0].is_named else prefix(12),
    **dict.fromkeys(
        ["member_expression", "subscript_expression", "call_expression", "non_null_expression"],
        postfix(14),
    ),
}

GRAMMAR = Grammar(
    wheel=lambda path: {
        ".ts": _TYPESCRIPT,
        ".mts": _TYPESCRIPT,
        ".cts": _TYPESCRIPT,
        ".tsx": _TSX,
    }.get(suffix_of(path), _JAVASCRIPT),
    shapes=_SHAPES,
    operators=_OPERATORS,
    makers={
        **dict.fromkeys(
            ["arrow_function", "function_expression", "generator_function", "statement_block"],
            _without_comment,
        ),
        "export_statement": _make_export,
        "shorthand_property_identifier": _shorthand,
        "shorthand_property_identifier_pattern": _shorthand,
        "template_string": _template,
    },
    spliced=frozenset(
        {
            "class_heritage",
            "else_clause",
            "extends_clause",
            "extends_type_clause",
            "implements_clause",
            "import_clause",
            "import_require_clause",
            "named_imports",
            "type_annotation",
        }
    ),
    skipped=frozenset({"comment", "html_comment", "hash_bang_line", "empty_statement"}),
    respell=respell,
    repair=repair,
)
