"""Turn Python's grammar into the shared tree."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from guardlint.languages.python.names import IMPORTED
from guardlint.syntax import tree as t
from guardlint.syntax.grammar import Grammar, Lazy, Shape, blanked
from guardlint.syntax.literals import number, unescape, verbatim
from guardlint.syntax.operators import Operators, by_token, infix, postfix, prefix, right_infix
from guardlint.syntax.parts import (
    KEYWORD_KIND,
    around,
    as_block,
    as_body,
    labelled,
    string_of,
    with_label,
    with_parameters,
)
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

if TYPE_CHECKING:
    import tree_sitter as ts

QUOTED = (
    rb"'''(?:[^\\']++|\\.|'(?!''))*+'''|'(?!'')(?:[^\\'\n]++|\\\r\n|\\.)*+'"
    rb'|"""(?:[^\\"]++|\\.|"(?!""))*+"""|"(?!"")(?:[^\\"\n]++|\\\r\n|\\.)*+"'
)


def _definition(node: Node, children: list[Node]) -> list[Node]:
    parts: list[Node] = []
    for child in children:
        if child.kind == t.ARGUMENTS:
            for base in child.children:
                base.role = "?base"
            parts.extend(child.children)
        else:
            parts.append(labelled(child) if child.role == t.NAME_ROLE else child)
    return parts


def _lambda(node: Node, children: list[Node]) -> list[Node]:
    keyword, *parameters, body = children
    return [
        keyword,
        *(parameters or [Node(node.source, t.PARAMETERS, body.start, body.start)]),
        as_body(body),
    ]


def _decorated(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    inner = raw.child_by_field_name("definition")
    shape = _SHAPES[inner.type] if inner else _SHAPES["function_definition"]

    def finish(node: Node, children: list[Node]) -> list[Node]:
        return [*children[:-1], *children[-1].children]

    return Lazy(grammar, source, raw, Shape(shape.kind, shape.value, _DECORATORS, finish=finish))


def _call(node: Node, children: list[Node]) -> list[Node]:
    """A generator that is the only argument shares the call's parentheses."""
    *rest, last = children
    return children if last.kind != "generator_expression" else [*rest, around(t.ARGUMENTS, [last])]


def _if(node: Node, children: list[Node]) -> list[Node]:
    """`elif` is an `if` in the `else`."""
    head = [child for child in children if child.role != "?else"]
    tail: list[Node] = []
    for branch in reversed(children[len(head) :]):
        if branch.kind == "elif":
            parts = [*branch.children, *tail]
            branch = as_block(Node(node.source, "if", branch.start, node.end, children=parts))
        branch.role = "?else"
        tail = [branch]
    return head + tail


def _aliased(node: Node, children: list[Node]) -> list[Node]:
    """Turn `x as name` into `x` and a binding that a pattern may leave out."""
    parts: list[Node] = []
    for child in children:
        if child.kind == "as_pattern" and len(child.children) == 2:
            value, binding = child.children
            value.role, binding.role = "", "?binding"
            parts += [value, binding]
        else:
            parts.append(child)
    return parts


def _statement(node: Node, children: list[Node]) -> list[Node]:
    return [around(t.LIST, children)] if len(children) > 1 else children


def _quoted(text: str) -> str:
    """Return the content of one string literal that holds no expression."""
    body = text.lstrip("rRbBuUfFtT")
    quotes = 3 if len(body) >= 6 and body[:3] in ('"""', "'''") else 1
    return _content(body[quotes:-quotes], text[: len(text) - len(body)].lower())


def _content(text: str, prefix: str) -> str:
    text = verbatim(text) if "r" in prefix else unescape(text)
    return text.replace("{{", "{").replace("}}", "}") if "f" in prefix or "t" in prefix else text


def _string(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    if raw.type == "string" and raw.child_count <= 3 and source.data[raw.start_byte] in b"'\"":
        return Lazy(grammar, source, raw, _STRING)
    parts: list[Node] = []
    for literal in [raw] if raw.type == "string" else grammar.named(raw):
        prefix = ""
        for piece in literal.named_children:
            text = source.text(piece.start_byte, piece.end_byte)
            if piece.type == "string_start":
                prefix = text.lower()
            elif piece.type == "interpolation":
                parts.extend(Lazy(grammar, source, piece, _INTERPOLATION).children)
            elif piece.type == "string_content":
                span = piece.start_byte, piece.end_byte
                parts.append(Node(source, t.TEXT, *span, _content(text, prefix)))
    return string_of(source, raw, parts)


def _dotted(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    """A dotted name is a module's in an import, and in a `case` it is a name or a member."""
    if raw.parent is None or "import" in raw.parent.type:
        return Lazy(grammar, source, raw, _MODULE)
    node, *members = (grammar.lower(source, part) for part in grammar.named(raw))
    for member in members:
        node = around(t.MEMBER, [node, labelled(member)])
    return node


def _import(node: Node, children: list[Node]) -> list[Node]:
    """Give `from a import b` the module, then its names; give `import a` its one name's parts."""
    names = [child for child in children if child.role != "module"]
    names = [name if name.kind == IMPORTED else around(IMPORTED, [name]) for name in names]
    if node.raw.type == "import_statement":
        if len(names) == 1:
            return list(names[0].children)
        modules = []
    elif node.raw.type == "future_import_statement":
        modules = [Node(node.source, t.LABEL, node.start, node.start, "__future__")]
    else:
        modules = children[:1]
        modules[0].role = ""
    for name in names:
        name.role = "?imported" if modules else t.KEYWORD
    return modules + names


def _respell(data: bytes) -> bytes:
    # `type(m).x = 1` would be read as a type alias.
    data = data.replace(b"type(", b"typ_(").replace(b"type[", b"typ_[")
    # The scanner takes quadratic time over a run of comment lines, so a long run becomes one.
    if data.count(b"#") > 1000:
        data = re.sub(rb"(?m)(?:^[ \t]*#[^\n\"'{}\\]*\n){200,}", _one_comment, data)
    return data


def _one_comment(run: re.Match[bytes]) -> bytes:
    return run[0][:-1].replace(b"\n", b" ") + b"\n" if b"guardlint" not in run[0] else run[0]


def _repair(data: bytes, root: ts.Node) -> bytes:
    # Defaults of type parameters.
    data = blanked(data, rb"\b(?:class|def|type)\s+\w+(\[[^\n()]*=[^\n()]*\])\s*[:(=]")
    # Inside brackets, a line indented less than its statement: join the lines for the parser.
    joined, depth = bytearray(data), 0
    for token in re.finditer(rb"(?s)#[^\n]*|%b|[][(){}\n]" % QUOTED, data):
        depth += (token[0] in b"([{") - (token[0] in b")]}")
        if depth > 0 and token[0][:1] in b"#\n":
            joined[token.start() : token.end()] = b" " * len(token[0])
    return bytes(joined) if depth == 0 else data


def _assert(node: Node, children: list[Node]) -> list[Node]:
    for message in children[1:]:
        message.role = "?message"
    return children


_STRING = Shape(t.STRING, leaf=_quoted)
_INTERPOLATION = Shape("", roles={"type_conversion": "?format", "format_specifier": "?format"})
_DECORATORS = {"decorator": "?decorator"}
_DEFINITION = {"name": t.NAME_ROLE, "type_parameters": "?generics"}
_ASYNC = {"async": "?modifier"}
_MODULE = Shape(t.LABEL, leaf=lambda text: "".join(text.split()))
_IMPORT = Shape(t.IMPORT, roles={"module_name": "module"}, finish=_import)

_SHAPES = {
    **dict.fromkeys(["module", "block"], Shape(t.BLOCK)),
    **dict.fromkeys(["integer", "float"], Shape(t.NUMBER, leaf=number)),
    **dict.fromkeys(["true", "false", "none", "ellipsis"], Shape(t.CONSTANT, leaf=str)),
    **dict.fromkeys(
        ["binary_operator", "boolean_operator", "comparison_operator"], Shape(t.BINARY, None)
    ),
    **dict.fromkeys(["unary_operator", "not_operator"], Shape(t.UNARY, None)),
    **dict.fromkeys(["tuple", "tuple_pattern", "expression_list", "pattern_list"], Shape(t.LIST)),
    **dict.fromkeys(["list", "list_pattern"], Shape("array")),
    **dict.fromkeys(
        ["parameters", "lambda_parameters"], Shape(t.PARAMETERS, finish=with_parameters)
    ),
    **dict.fromkeys(
        ["default_parameter", "typed_parameter", "typed_default_parameter"],
        Shape(t.PARAMETER, roles={"type": "?type", "value": "?default"}),
    ),
    **dict.fromkeys(["assignment", "named_expression"], Shape(t.ASSIGN, roles={"type": "?type"})),
    **dict.fromkeys(["relative_import", "wildcard_import"], _MODULE),
    **dict.fromkeys(
        ["import_statement", "import_from_statement", "future_import_statement"], _IMPORT
    ),
    **dict.fromkeys(["subscript", "generic_type"], Shape(t.INDEX)),
    "aliased_import": Shape(IMPORTED, roles={"alias": "?alias"}),
    "identifier": Shape(t.NAME, leaf=str),
    "attribute": Shape(t.MEMBER, finish=with_label(-1)),
    "member_type": Shape(t.MEMBER, finish=with_label(-1)),
    "union_type": Shape(t.BINARY, None),
    "slice": Shape("slice", roles={":": "colon"}),
    "call": Shape(t.CALL, finish=_call),
    "argument_list": Shape(t.ARGUMENTS, roles={"keyword_argument": t.KEYWORD}),
    "keyword_argument": Shape(KEYWORD_KIND, finish=with_label(0)),
    "keyword_pattern": Shape("keyword_pattern", None, finish=with_label(0)),
    "dictionary": Shape("dictionary", roles={"pair": t.KEYWORD}),
    "pair": Shape(t.PAIR),
    "await": Shape("await", "await"),
    "parenthesized_expression": Shape(t.GROUP),
    "function_definition": Shape(
        t.FUNCTION, roles={**_DEFINITION, **_ASYNC, "return_type": "?type"}, finish=_definition
    ),
    "lambda": Shape(t.FUNCTION, roles={"lambda": "?keyword"}, finish=_lambda),
    "class_definition": Shape(t.CLASS, "class", _DEFINITION, finish=_definition),
    "decorator": Shape(t.DECORATOR),
    "expression_statement": Shape(t.STATEMENT, finish=_statement),
    "return_statement": Shape(t.RETURN),
    "raise_statement": Shape("raise", "raise", {"cause": "?cause"}),
    "assert_statement": Shape("assert", "assert", finish=_assert),
    "if_statement": Shape("if", roles={"alternative": "?else"}, finish=_if),
    "elif_clause": Shape("elif"),
    "for_statement": Shape("for", "for", {**_ASYNC, "alternative": "?else"}),
    "while_statement": Shape("while", "while", {"alternative": "?else"}),
    "with_statement": Shape("with", "with", {**_ASYNC, "with_clause": "?item"}),
    "with_item": Shape("with_item", finish=_aliased),
    "try_statement": Shape(
        "try",
        "try",
        {"except_clause": "?handler", "else_clause": "?else", "finally_clause": "?finally"},
    ),
    "except_clause": Shape(t.HANDLER, "except", {"*": "?modifier"}, finish=_aliased),
    "finally_clause": Shape("finally", "finally"),
}

# The grammar misplaces `*a`, `a := b`, `a as b`, `await a` and `a ^ b` among their neighbours.
_OPERATORS: Operators = {
    "as_pattern": postfix(1),
    **dict.fromkeys(["list_splat", "named_expression"], prefix(2)),
    "conditional_expression": right_infix(3),
    "boolean_operator": by_token({"or": infix(4), "and": infix(5)}),
    "not_operator": prefix(6),
    "comparison_operator": infix(7),
    "binary_operator": by_token(
        {
            "|": infix(8),
            "^": infix(9),
            "&": infix(10),
            "<< >>": infix(11),
            "+ -": infix(12),
            "* / // % @": infix(13),
            "**": right_infix(15),
        }
    ),
    "unary_operator": prefix(14),
    "await": lambda raw: prefix(16) if raw.child_count else (0, 0),
    **dict.fromkeys(["attribute", "subscript", "call"], postfix(17)),
}

GRAMMAR = Grammar(
    wheel=lambda path: "tree_sitter_python:language",
    shapes=_SHAPES,
    operators=_OPERATORS,
    makers={
        "string": _string,
        "concatenated_string": _string,
        "decorated_definition": _decorated,
        "dotted_name": _dotted,
    },
    spliced=frozenset(
        {"type", "type_parameter", "else_clause", "with_clause", "as_pattern_target"}
    ),
    skipped=frozenset({"comment", "line_continuation"}),
    comment_openers=b"#",
    respell=_respell,
    repair=_repair,
)
