"""Turn PHP's grammar into the shared tree."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from guardlint.syntax import tree as t
from guardlint.syntax.grammar import Grammar, Lazy, Shape
from guardlint.syntax.import_paths import item, segments
from guardlint.syntax.interpolation import Inserted, dedented, literal
from guardlint.syntax.literals import number, unescape, verbatim
from guardlint.syntax.parts import (
    ARGUMENTS_ROLE,
    KEYWORD_KIND,
    around,
    as_body,
    attribute,
    empty,
    labelled,
    one_or,
    taken,
    with_blocks,
    with_label,
    with_named_arguments,
    with_prefix,
)
from guardlint.syntax.source import Source, find_all
from guardlint.syntax.tree import Node

if TYPE_CHECKING:
    import tree_sitter as ts

NAMESPACE = "\\"
STATIC = "::"
ARROW = "->"
SHORT_ECHO = b"<?="
# Strings and comments are found only to be passed over.
_ECHO_TOKEN = rb"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+"|/\*.*?(?:\*/|\Z)|\?>|<\?=|[][(){},;]"""
_TEXT = frozenset({"string_content", "escape_sequence", "nowdoc_string"})


def _string(grammar: Grammar, source: Source, raw: ts.Node, *, template: bool = False) -> Node:
    start = raw.start_byte + 1 + (source.data[raw.start_byte] in b"bB")
    content = start, max(start, raw.end_byte - 1)
    if raw.type == "string":
        return literal(
            source, raw, content, lambda text: re.sub(r"\\([\\'])", r"\1", verbatim(text))
        )
    inserted = _inserted(grammar, source, raw)
    return literal(source, raw, content, unescape, inserted, template=template)


def _heredoc(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    data = source.data
    start, last = data.find(b"\n", raw.start_byte) + 1, data.rfind(b"\n", 0, raw.end_byte)
    margin = len(data[last + 1 : raw.end_byte]) - len(data[last + 1 : raw.end_byte].lstrip())
    lines = start, max(start, last - (data[last - 1 : last] == b"\r"))
    decode: Callable[[str], str] = verbatim if raw.type == "nowdoc" else unescape
    content, decode = dedented(source, lines, margin, decode)
    body = raw.child_by_field_name("value")
    return literal(source, raw, content, decode, _inserted(grammar, source, body) if body else ())


def _inserted(grammar: Grammar, source: Source, raw: ts.Node) -> list[Inserted]:
    inserted: list[Inserted] = []
    parts = raw.children
    for index, part in enumerate(parts):
        if part.is_named and part.type not in _TEXT and part.type not in grammar.skipped:
            braced = 0 < index < len(parts) - 1 and parts[index - 1].type == "{"
            first, last = (parts[index - 1], parts[index + 1]) if braced else (part, part)
            inserted.append(((first.start_byte, last.end_byte), [grammar.lower(source, part)]))
    return inserted


def _command(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    """Backticks call a function that is named by a backtick."""
    script = _string(grammar, source, raw, template=True)
    script.start, script.end = raw.start_byte + 1, raw.end_byte - 1
    name = Node(source, t.NAME, raw.start_byte, script.start, "`")
    node = Node(source, t.CALL, *raw.byte_range, children=[name, around(t.ARGUMENTS, [script])])
    node.raw = raw
    return node


def _qualified(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    """`A\\B` is a member of `A`, and `\\A` is `A`."""
    first, *rest = segments(source, *raw.byte_range)
    node = Node(source, t.NAME, raw.start_byte, first.end, first.value)
    for label in rest:
        node = around(t.MEMBER, [node, label], value=NAMESPACE)
    node.raw = raw
    return node


def _folded(name: Node) -> Node:
    """A function's name may be written in any letter case."""
    if name.kind != t.NAME or name.value.startswith("$") or name.value.islower():
        return name
    return Node(name.source, t.NAME, name.start, name.end, name.value.lower())


def _function_call(node: Node, children: list[Node]) -> list[Node]:
    return [_folded(children[0]), *children[1:]]


def _label(node: Node, children: list[Node]) -> list[Node]:
    """The `b` of `$a->b` is a label, and the `$b` of `$a->$b` is a variable."""
    if children and (node.value == STATIC or not children[-1].value.startswith("$")):
        labelled(children[-1])
    return children


def _method_call(node: Node, children: list[Node]) -> list[Node]:
    """The grammar has no node for the `$a->b` of `$a->b()`."""
    *parts, arguments = children
    if not parts:
        return children
    if not parts[-1].value.startswith("$"):
        labelled(parts[-1])
    operator = STATIC if node.raw.type == "scoped_call_expression" else ARROW
    return [around(t.MEMBER, parts, value=operator), arguments]


def _with_arguments(node: Node, children: list[Node]) -> list[Node]:
    """`new A` is `new A()`."""
    if not children or children[-1].kind == t.ARGUMENTS:
        return children
    return [*children, empty(t.ARGUMENTS, children[-1])]


def _exit(node: Node, children: list[Node]) -> list[Node]:
    """`exit(1);` is a call, as `die(1);` is."""
    name = Node(node.source, t.NAME, node.start, node.start + len("exit"), "exit")
    end = node.start + len(node.source.data[node.start : node.end].rstrip(b"; \t\r\n"))
    arguments = Node(node.source, t.ARGUMENTS, name.end, end, children=children)
    return [around(t.CALL, [name, arguments])] if end > name.end else [name]


def _statement(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    """`<?= $a ?>` is `echo $a;`."""
    start = max(raw.start_byte - 200, 0)
    before = source.data[start : raw.start_byte].rstrip()
    if not before.endswith(SHORT_ECHO):
        return Lazy(grammar, source, raw, _STATEMENT)
    echo = Lazy(grammar, source, raw, _ECHO)
    echo.start = start + len(before) - len(SHORT_ECHO)
    return echo


def _repair(data: bytes, root: ts.Node) -> bytes:
    """The grammar lacks `<?= $a, $b ?>`, so it is shown `<?= $a; $b ?>`."""
    mended = bytearray(data)
    for start in find_all(data, SHORT_ECHO):
        depth = 0
        for token in re.compile(_ECHO_TOKEN, re.DOTALL).finditer(data, start + len(SHORT_ECHO)):
            if token[0] in (b"(", b"[", b"{"):
                depth += 1
            elif token[0] in (b")", b"]", b"}"):
                depth -= 1
            elif token[0] == b"," and not depth:
                mended[token.start()] = ord(";")
            elif token[0] in (b"?>", SHORT_ECHO) or (token[0] == b";" and not depth):
                break
    return bytes(mended)


def _statements(node: Node, children: list[Node]) -> list[Node]:
    """Join what `_repair` has split."""
    joined: list[Node] = []
    for child in children:
        last = joined[-1] if joined else None
        if last and last.kind == _ECHO.kind and node.source.data.endswith(b",", 0, last.end):
            parts = [*last.children, *child.children]
            joined[-1] = Node(node.source, last.kind, last.start, child.end, last.value, "", parts)
        else:
            joined.append(child)
    return joined


def _argument(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    named = raw.child_by_field_name("name") is not None
    shape = Shape(KEYWORD_KIND, finish=with_label(0)) if named else Shape("reference")
    return one_or(shape)(grammar, source, raw)


def _binary(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    """Elsewhere a dot is only punctuation."""
    operator = raw.child_by_field_name("operator")
    return Lazy(grammar, source, raw, Shape(t.BINARY, operator.type if operator else ""))


def _array(node: Node, children: list[Node]) -> list[Node]:
    for child in children:
        child.role = t.KEYWORD if child.kind == t.PAIR else ""
    return children


def _arrow_function(node: Node, children: list[Node]) -> list[Node]:
    return [*children[:-1], as_body(children[-1])]


def _class(node: Node, children: list[Node]) -> list[Node]:
    """The grammar has one word for the field of a class's name and for the type of its bases."""
    for index, name in enumerate([child for child in children if child.role == t.NAME_ROLE]):
        name.role = "?base" if index else labelled(name).role
    return children


def _case(node: Node, children: list[Node]) -> list[Node]:
    tested = taken(children, "value")
    return [*tested, around(t.BLOCK, _statements(node, children))] if children else tested


def _use(node: Node, children: list[Node]) -> list[Node]:
    source, group = node.source, node.raw.child_by_field_name("body")
    shared = [c for c in node.raw.named_children if c.type == "namespace_name"]
    prefix = segments(source, *shared[0].byte_range) if shared else []
    found = []
    for clause in (group or node.raw).named_children:
        if clause.type == "namespace_use_clause":
            path, *alias = (segments(source, *each.byte_range) for each in GRAMMAR.named(clause))
            found.append(item(prefix, path, alias[0] if alias else ()))
    return found


def _namespace(node: Node, children: list[Node]) -> list[Node]:
    """What a namespace holds is in reach inside it, as if it were imported."""
    for name in taken(children, "name"):
        own = item([], segments(node.source, name.start, name.end))
        children.insert(0, around(t.IMPORT, [own], value="namespace"))
    return children


_MODIFIERS = [
    f"{word}_modifier" for word in ("visibility", "static", "final", "abstract", "readonly", "var")
] + ["reference_modifier"]
_TYPED = {**dict.fromkeys(_MODIFIERS, "?modifier"), "attributes": "?decorator", "type": "?type"}
_DEFINITION = {
    **_TYPED,
    "name": t.NAME_ROLE,
    "return_type": "?type",
    "anonymous_function_use_clause": "?uses",
    "base_clause": "?base",
    "class_interface_clause": "?base",
}
_ECHO, _STATEMENT = Shape("echo_statement", "echo"), Shape(t.STATEMENT)
_CHAIN = {"?->": "?chain"}
_BRANCH = {"condition": "test", "body": "body", "alternative": "?else"}
_PARAMETER = {**_TYPED, "default_value": "?default"}
_CALLS = ("member_call", "nullsafe_member_call", "scoped_call")

_SHAPES = {
    **dict.fromkeys(["name", "variable_name"], Shape(t.NAME, leaf=str)),
    **dict.fromkeys(
        ["relative_scope", "primitive_type", "cast_type"], Shape(t.NAME, leaf=str.lower)
    ),
    **dict.fromkeys(["integer", "float"], Shape(t.NUMBER, leaf=number)),
    **dict.fromkeys(["boolean", "null"], Shape(t.CONSTANT, leaf=str.lower)),
    **dict.fromkeys(_MODIFIERS, Shape(t.TOKEN, leaf=str.lower)),
    **dict.fromkeys(
        ["program", "compound_statement", "colon_block", "declaration_list", "switch_block"],
        Shape(t.BLOCK, finish=_statements),
    ),
    **dict.fromkeys(
        ["member_access_expression", "nullsafe_member_access_expression"],
        Shape(t.MEMBER, ARROW, _CHAIN, finish=_label),
    ),
    **dict.fromkeys(
        ["scoped_property_access_expression", "class_constant_access_expression"],
        Shape(t.MEMBER, STATIC, finish=_label),
    ),
    **{f"{name}_expression": Shape(t.CALL, "", _CHAIN, finish=_method_call) for name in _CALLS},
    **dict.fromkeys(
        ["function_definition", "method_declaration", "anonymous_function"],
        Shape(t.FUNCTION, "", _DEFINITION, finish=with_label(t.NAME_ROLE)),
    ),
    **{
        f"{word}_declaration": Shape(t.CLASS, word, _DEFINITION, finish=_class)
        for word in ("class", "interface", "trait", "enum")
    },
    **dict.fromkeys(
        ["simple_parameter", "property_promotion_parameter"], Shape(t.PARAMETER, "", _PARAMETER)
    ),
    **dict.fromkeys(
        ["assignment_expression", "const_element", "property_element"], Shape(t.ASSIGN)
    ),
    **dict.fromkeys(
        ["case_statement", "default_statement"],
        Shape("case", None, {"value": "value"}, finish=_case),
    ),
    # `elseif` is an `if` too, so the word is no part of the value.
    **dict.fromkeys(
        ["if_statement", "else_if_clause"], Shape("if", "", _BRANCH, finish=with_blocks)
    ),
    **dict.fromkeys(["array_creation_expression", "list_literal"], Shape("array", finish=_array)),
    "enum_declaration_list": Shape(t.BLOCK),
    "const_declaration": Shape("declaration", "const", {**_TYPED, "const_element": "?declarator"}),
    "property_declaration": Shape("declaration", "", {**_TYPED, "property_element": "?declarator"}),
    "function_call_expression": Shape(t.CALL, finish=_function_call),
    "object_creation_expression": Shape(t.NEW, "new", finish=_with_arguments),
    "arguments": Shape(t.ARGUMENTS, finish=with_named_arguments),
    "subscript_expression": Shape(t.INDEX),
    "unary_op_expression": Shape(t.UNARY, None),
    "augmented_assignment_expression": Shape("update", None),
    "reference_assignment_expression": Shape("update", "=&"),
    "update_expression": Shape("update", None, finish=with_prefix),
    "parenthesized_expression": Shape(t.GROUP),
    "cast_expression": Shape(t.WRAPPER, roles={"type": "type"}),
    "error_suppression_expression": Shape(t.WRAPPER, "@"),
    "arrow_function": Shape(t.FUNCTION, "", _DEFINITION, finish=_arrow_function),
    "formal_parameters": Shape(t.PARAMETERS),
    "variadic_parameter": Shape(t.PARAMETER, "...", _PARAMETER),
    "exit_statement": Shape(t.STATEMENT, finish=_exit),
    "return_statement": Shape(t.RETURN),
    "throw_expression": Shape("throw", "throw"),
    "while_statement": Shape("while", "while", _BRANCH, finish=with_blocks),
    "do_statement": Shape("do", "do while", _BRANCH, finish=with_blocks),
    "for_statement": Shape("for", "for", {"body": "body"}, finish=with_blocks),
    "foreach_statement": Shape("for", "foreach", {"body": "body"}, finish=with_blocks),
    "switch_statement": Shape("switch", "switch", _BRANCH, finish=with_blocks),
    "try_statement": Shape(
        "try", "try", {"catch_clause": "?handler", "finally_clause": "?finally"}
    ),
    "catch_clause": Shape(t.HANDLER, "catch", {"type": "?type", "name": "?binding"}),
    "finally_clause": Shape("finally", "finally"),
    "namespace_use_declaration": Shape(t.IMPORT, finish=_use),
    "namespace_definition": Shape("namespace", roles={"name": "name"}, finish=_namespace),
}

GRAMMAR = Grammar(
    wheel=lambda path: "tree_sitter_php:language_php",
    shapes=_SHAPES,
    makers={
        **dict.fromkeys(["string", "encapsed_string"], _string),
        **dict.fromkeys(["heredoc", "nowdoc"], _heredoc),
        **dict.fromkeys(["qualified_name", "namespace_name"], _qualified),
        "shell_command_expression": _command,
        "argument": _argument,
        "expression_statement": _statement,
        "named_type": one_or(Shape(t.LIST)),
        "binary_expression": _binary,
        "else_clause": one_or(Shape(t.BLOCK)),
        "array_element_initializer": one_or(Shape(t.PAIR)),
        "attribute": attribute("#[", {"parameters": ARGUMENTS_ROLE}),
    },
    spliced=frozenset(
        {
            *("attribute_list", "attribute_group", "base_clause", "class_interface_clause"),
            *("type_list", "sequence_expression"),
        }
    ),
    skipped=frozenset(
        {"comment", "empty_statement", "text", "text_interpolation", "php_tag", "php_end_tag"}
    ),
    comment_openers=rb"//|/\*|#",
    repair=_repair,
)
