"""Turn C#'s grammar into the shared tree."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from guardlint.syntax import tree as t
from guardlint.syntax.grammar import Grammar, Lazy, Shape
from guardlint.syntax.import_paths import item, segments
from guardlint.syntax.interpolation import dedented, literal
from guardlint.syntax.literals import number, unescape, verbatim
from guardlint.syntax.parts import (
    ARGUMENTS_ROLE,
    KEYWORD_KIND,
    around,
    as_body,
    assignment,
    attribute,
    empty,
    in_any_order,
    in_order,
    labelled,
    taken,
    with_blocks,
    with_label,
    with_named_arguments,
    with_prefix,
)
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

if TYPE_CHECKING:
    import tree_sitter as ts

# The kind of a type's full name where a project needs no `using` for the short one.
IMPLICIT = "implicitly_imported"
_IMPLICIT_NAME = re.compile(
    rb"(?:global::)?System(?:\.(?:IO|Linq|Net\.Http|Threading(?:\.Tasks)?|Collections\.Generic))?"
    rb"\.([A-Z]\w*)"
)
# Namespaces inside those, which are no types.
_NAMESPACES = frozenset(
    b"Buffers Channels CodeDom Collections ComponentModel Compression Configuration Data Dataflow "
    b"Diagnostics Drawing Dynamic Expressions Formats Globalization Headers IO Json Linq Management "
    b"Net Numerics Pipelines Pipes Reflection Resources Runtime Security Tasks Text Threading Timers "
    b"Transactions Web Windows Xml".split()
)
_OTHER_BRANCH = rb"(?m)^[ \t]*#el(?:se|if)\b[^\n/]*"
_DIRECTIVES = "if elif else endif region endregion pragma nullable define undef line error warning"


def _respell(data: bytes) -> bytes:
    if b"#el" in data:
        data = re.sub(_OTHER_BRANCH, _in_a_row, data)
    # The grammar nests what follows `?.` to the right, where it is no longer a call of `a.b`.
    return re.sub(rb"\?(?=\s*\.\s*[A-Za-z_@])|(?<=[\w)\]])\?(?=\[[^\],])", b" ", data)


def _in_a_row(found: re.Match[bytes]) -> bytes:
    """The grammar passes over an `#else`. Whole statements can follow those of the `#if` instead."""
    lines = found.string[max(found.start() - 1000, 0) : found.start()].splitlines()
    code = (line.partition(b"// ")[0].strip() for line in reversed(lines))
    last = next((line for line in code if line and not re.match(rb"//|#(?!if|el)", line)), b"")
    is_whole = last.endswith((b";", b"}", b"]", b",")) or last.startswith(b"#")
    goes_on = re.compile(rb".*+\s*(?:[;{.:?]|=>|&&|\|\|)").match(found.string, found.end())
    return b" " * len(found[0]) if is_whole and not goes_on else found[0]


def _string(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    text = source.data[raw.start_byte : raw.end_byte]
    prefix = text[: text.index(b'"')]
    quotes = len(text) - len(prefix) - len(text[len(prefix) :].lstrip(b'"'))
    is_raw = quotes >= 3 and b"@" not in prefix
    start = raw.start_byte + len(prefix) + (quotes if is_raw else 1)
    end = max(start, raw.start_byte + text.rindex(b'"') + 1 - (quotes if is_raw else 1))

    def decode(part: str) -> str:
        if b"$" in prefix:
            part = part.replace("{{", "{").replace("}}", "}")
        return verbatim(part).replace('""', '"') if b"@" in prefix else unescape(part)

    content = start, end
    decoder: Callable[[str], str] = verbatim if is_raw else decode
    lines = is_raw and re.fullmatch(rb"(?s)[ \t]*\r?\n(.*?)\r?\n([ \t]*)", source.data[start:end])
    if lines:
        span = start + lines.start(1), start + lines.end(1)
        content, decoder = dedented(source, span, len(lines[2]), verbatim)
    inserted = [
        (part.byte_range, [grammar.lower(source, code) for code in _inserted(grammar, part)])
        for part in raw.named_children
        if part.type == "interpolation"
    ]
    return literal(source, raw, content, decoder, inserted, template=b"$" in prefix)


def _inserted(grammar: Grammar, raw: ts.Node) -> list[ts.Node]:
    if any(child.type == "this" for child in raw.children):
        return [child for child in raw.children if child.type == "this"]
    return [part for part in grammar.named(raw) if not part.type.startswith("interpolation_")]


def _member(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    name = raw.child_by_field_name("name")
    if name is not None and name.type == "generic_name":
        return Lazy(grammar, source, raw, _GENERIC_MEMBER)
    found = _IMPLICIT_NAME.fullmatch(source.data, *raw.byte_range)
    return Lazy(
        grammar, source, raw, _IMPLICIT if found and found[1] not in _NAMESPACES else _MEMBER
    )


def _with_chain(node: Node, children: list[Node]) -> list[Node]:
    """Put back the `?` that the parser was not shown."""
    if len(children) > 1:
        found = re.compile(rb"\s*\?").match(
            node.source.data, children[0].end, children[1].start + 1
        )
        if found:
            chain = Node(node.source, t.TOKEN, found.end() - 1, found.end(), "?", "?chain")
            return [children[0], chain, *children[1:]]
    return children


def _member_parts(node: Node, children: list[Node]) -> list[Node]:
    labelled(children[-1])
    return _with_chain(node, children)


def _generic_member(node: Node, children: list[Node]) -> list[Node]:
    """`a.F<T>` is `a.F` with type arguments."""
    name, *generics = children[-1].children
    return [around(t.MEMBER, _member_parts(node, [*children[:-1], name])), *generics]


def _aliased_name(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    """`global::A` is `A`."""
    if not source.data.startswith(b"global", raw.start_byte) or raw.children[-1].child_count:
        return Lazy(grammar, source, raw, _MEMBER)
    name = Node(source, t.NAME, *raw.byte_range, source.text(*raw.children[-1].byte_range))
    name.raw = raw
    return name


def _argument(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    if raw.child_by_field_name("name"):
        return Lazy(grammar, source, raw, _KEYWORD)
    parts = [child for child in raw.children if child.type not in grammar.skipped]
    return (
        grammar.lower(source, parts[0]) if len(parts) == 1 else Lazy(grammar, source, raw, _PASSED)
    )


def _unary(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    if {raw.children[0].type, raw.children[-1].type} & {"++", "--"}:
        return Lazy(grammar, source, raw, Shape("update", None, finish=with_prefix))
    asserts = raw.children[-1].type == "!"
    return Lazy(grammar, source, raw, Shape(t.WRAPPER, "!") if asserts else Shape(t.UNARY, None))


def _with_default(node: Node, children: list[Node]) -> list[Node]:
    for child in children:
        child.role = {"name": "", "": "?default"}.get(child.role, child.role)
    return children


def _function(node: Node, children: list[Node]) -> list[Node]:
    with_label(t.NAME_ROLE)(node, children)
    parts = [around(t.PARAMETER, [c]) if c.role == "lone" else c for c in children]
    for index, child in enumerate(parts):
        if child.kind == t.PARAMETER:
            child.children[0].role = ""
            parts[index] = around(t.PARAMETERS, [child])
        elif child.role == "body":
            child.role = ""
            parts[index] = as_body(child)
    return parts


def _parameters(node: Node, children: list[Node]) -> list[Node]:
    """The grammar has no node for `params T[] a`."""
    own = [child for child in children if child.kind != t.PARAMETER]
    if not own:
        return children
    rest = Node(node.source, t.PARAMETER, own[0].start, own[-1].end, children=own)
    return in_order([*(child for child in children if child.kind == t.PARAMETER), rest])


def _new(node: Node, children: list[Node]) -> list[Node]:
    """`new A { B = 1 }` has no arguments, as `new A()` has none."""
    if not children or any(child.kind == t.ARGUMENTS for child in children):
        return children
    return [children[0], empty(t.ARGUMENTS, children[0]), *children[1:]]


def _initializer(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    sets = any(child.type == "assignment_expression" for child in raw.named_children)
    return Lazy(grammar, source, raw, _SETTINGS if sets else _ARRAY)


def _case(node: Node, children: list[Node]) -> list[Node]:
    body = [c for c in children if c.kind == t.BLOCK or c.raw.type.endswith("_statement")]
    labels = children[: len(children) - len(body)]
    return [*labels, around(t.BLOCK, body)] if body else labels


def _using(node: Node, children: list[Node]) -> list[Node]:
    alias = [labelled(name) for name in taken(children, "alias")]
    target = children.pop()
    path = target.children[0] if target.kind == t.WRAPPER else target
    own = segments(node.source, path.start, path.end)
    own = own[1:] if own[1:] and own[0].value == "global" else own
    return [*children, item([], own, alias)] if own else children


def _namespace(node: Node, children: list[Node]) -> list[Node]:
    """What a namespace holds is in reach inside it, as if it were imported."""
    name, *members = children
    path = segments(node.source, name.start, name.end)
    imported = around(t.IMPORT, [item([], path)], value="namespace") if path else name
    if members and members[0].kind != t.BLOCK:
        members = [around(t.BLOCK, members)]
    return [imported, *members]


_MEMBER = Shape(t.MEMBER, finish=_member_parts)
_IMPLICIT = _MEMBER._replace(kind=IMPLICIT)
_GENERIC_MEMBER = Shape(t.WRAPPER, finish=_generic_member)
_KEYWORD = Shape(KEYWORD_KIND, finish=with_label(0))
_PASSED = Shape(t.WRAPPER, None)
_ARRAY = Shape("array")
_SETTINGS = Shape(t.OBJECT, finish=in_any_order)
_TYPED = {"modifier": "?modifier", "attribute_list": "?decorator", "type": "?type"}
_DEFINITION = {
    **_TYPED,
    "name": t.NAME_ROLE,
    "returns": "?type",
    "type_parameter_list": "?generics",
    "type_parameter_constraints_clause": "?where",
    "explicit_interface_specifier": "?interface",
    "constructor_initializer": "?initializer",
}
_FUNCTION = Shape(
    t.FUNCTION, "", {**_DEFINITION, "body": "body", "implicit_parameter": "lone"}, finish=_function
)
_LOOP = {"body": "body"}
_FUNCTIONS = (
    "method_declaration constructor_declaration destructor_declaration operator_declaration "
    "conversion_operator_declaration accessor_declaration local_function_statement "
    "lambda_expression anonymous_method_expression"
)

_SHAPES = {
    **dict.fromkeys(
        ["identifier", "predefined_type", "implicit_type", "implicit_parameter", "discard"],
        Shape(t.NAME, leaf=lambda text: text.removeprefix("@")),
    ),
    **dict.fromkeys(["this", "base"], Shape(t.NAME, leaf=str)),
    "integer_literal": Shape(t.NUMBER, leaf=lambda text: number(text.rstrip("uUlL"))),
    "real_literal": Shape(t.NUMBER, leaf=lambda text: number(text.rstrip("mM"))),
    **dict.fromkeys(
        ["boolean_literal", "null_literal", "character_literal"], Shape(t.CONSTANT, leaf=str)
    ),
    **dict.fromkeys(
        ["compilation_unit", "block", "declaration_list", "switch_body"], Shape(t.BLOCK)
    ),
    **dict.fromkeys(_FUNCTIONS.split(), _FUNCTION),
    **{
        f"{word}_declaration": Shape(
            t.CLASS,
            word,
            {**_DEFINITION, "base_list": "?base", "parameter_list": "?parameters"},
            finish=with_label(t.NAME_ROLE),
        )
        for word in ("class", "struct", "interface", "record", "enum")
    },
    **dict.fromkeys(
        ["local_declaration_statement", "field_declaration", "event_field_declaration"],
        Shape(
            "declaration",
            roles={**_TYPED, "using": "?modifier", "variable_declarator": "?declarator"},
        ),
    ),
    **dict.fromkeys(
        ["argument_list", "attribute_argument_list"],
        Shape(t.ARGUMENTS, finish=with_named_arguments),
    ),
    **dict.fromkeys(
        ["object_creation_expression", "implicit_object_creation_expression"],
        Shape(t.NEW, "new", {"initializer_expression": "?initializer"}, finish=_new),
    ),
    **dict.fromkeys(["throw_statement", "throw_expression"], Shape("throw", "throw")),
    **dict.fromkeys(
        ["namespace_declaration", "file_scoped_namespace_declaration"],
        Shape("namespace", finish=_namespace),
    ),
    "modifier": Shape(t.TOKEN, leaf=str),
    "enum_member_declaration_list": Shape(t.BLOCK),
    "accessor_list": Shape(t.BLOCK),
    "property_declaration": Shape(
        "property", roles={**_DEFINITION, "value": "?value"}, finish=with_label(t.NAME_ROLE)
    ),
    "generic_name": Shape(t.WRAPPER, roles={"type_argument_list": "generics"}),
    "invocation_expression": Shape(t.CALL),
    "element_access_expression": Shape(t.INDEX, finish=_with_chain),
    "collection_expression": _ARRAY,
    "binary_expression": Shape(t.BINARY, None),
    "parenthesized_expression": Shape(t.GROUP),
    "cast_expression": Shape(t.WRAPPER, roles={"type": "type"}),
    "as_expression": Shape(t.WRAPPER, "as", {"right": "type"}),
    "await_expression": Shape("await", "await"),
    "variable_declarator": Shape(t.ASSIGN),
    "parameter_list": Shape(t.PARAMETERS, roles=_TYPED, finish=_parameters),
    "parameter": Shape(
        t.PARAMETER,
        roles={**_TYPED, "name": "name"},
        finish=_with_default,
    ),
    "expression_statement": Shape(t.STATEMENT),
    "return_statement": Shape(t.RETURN),
    "if_statement": Shape(
        "if", "if", {"consequence": "body", "alternative": "?else"}, finish=with_blocks
    ),
    "while_statement": Shape("while", "while", _LOOP, finish=with_blocks),
    "do_statement": Shape("do", "do while", _LOOP, finish=with_blocks),
    "for_statement": Shape("for", "for", {**_LOOP, "type": "?type"}, finish=with_blocks),
    "foreach_statement": Shape(
        "for", "foreach", {**_LOOP, "type": "?type", "left": "variable"}, finish=with_blocks
    ),
    "using_statement": Shape("using", "using", {**_LOOP, "type": "?type"}, finish=with_blocks),
    "switch_statement": Shape("switch", "switch"),
    "switch_section": Shape("case", None, finish=_case),
    "try_statement": Shape(
        "try", "try", {"catch_clause": "?handler", "finally_clause": "?finally"}
    ),
    "catch_clause": Shape(
        t.HANDLER, "catch", {"type": "?type", "name": "?binding", "catch_filter_clause": "?filter"}
    ),
    "finally_clause": Shape("finally", "finally"),
    "using_directive": Shape(
        t.IMPORT,
        roles={"static": "?modifier", "global": "?modifier", "name": "alias"},
        finish=_using,
    ),
}

GRAMMAR = Grammar(
    wheel=lambda path: "tree_sitter_c_sharp:language",
    shapes=_SHAPES,
    makers={
        **dict.fromkeys(["string_literal", "verbatim_string_literal"], _string),
        **dict.fromkeys(["raw_string_literal", "interpolated_string_expression"], _string),
        **dict.fromkeys(["member_access_expression", "qualified_name"], _member),
        **dict.fromkeys(["argument", "attribute_argument"], _argument),
        **dict.fromkeys(["prefix_unary_expression", "postfix_unary_expression"], _unary),
        "alias_qualified_name": _aliased_name,
        "assignment_expression": assignment,
        "attribute": attribute("[", {"attribute_argument_list": ARGUMENTS_ROLE}),
        "initializer_expression": _initializer,
    },
    spliced=frozenset(
        {
            *("global_statement", "attribute_list", "base_list", "variable_declaration"),
            *("catch_declaration", "arrow_expression_clause", "bracketed_argument_list"),
            *("collection_element", "expression_element"),
        }
    ),
    skipped=frozenset(
        {
            *("comment", "documentation_comment", "empty_statement"),
            *("attribute_target_specifier", "shebang_directive"),
            *(f"preproc_{word}" for word in _DIRECTIVES.split()),
        }
    ),
    operand_tokens=frozenset({"this", "base"}),
    respell=_respell,
)
