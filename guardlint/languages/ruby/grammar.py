"""Turn Ruby's grammar into the shared tree."""

from __future__ import annotations

import re
import sys
from itertools import groupby
from typing import TYPE_CHECKING

from guardlint.languages.ruby import strings
from guardlint.syntax import tree as t
from guardlint.syntax.grammar import Grammar, Lazy, Shape
from guardlint.syntax.literals import number
from guardlint.syntax.parts import (
    around,
    as_statement,
    empty,
    in_order,
    labelled,
    taken,
    with_label,
    with_parameters,
)
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

if TYPE_CHECKING:
    import tree_sitter as ts

PATH = "::"
BLOCK_ROLE = "?block"
# What is a statement in other languages, and needs no STATEMENT around it.
_STATEMENTS = frozenset({"if", "while", "for", "try", "switch", t.CLASS, t.RETURN, t.ERROR})
_CLAUSES = ("?handler", "?else", "?finally")


def _block(holder: Node, nodes: list[Node], at: int, role: str = "") -> Node:
    """Return the block of these statements; an empty one stands at the offset."""
    statements = _statements(holder, nodes)
    block = around(t.BLOCK, statements) if statements else Node(holder.source, t.BLOCK, at, at)
    block.role = role
    return block


def _statements(node: Node, children: list[Node]) -> list[Node]:
    statements: list[Node] = []
    for child in children:
        if child.role != strings.HEREDOC_ROLE:
            is_whole = child.kind in _STATEMENTS or (
                child.kind == t.FUNCTION and child.value == "def"
            )
            statements.append(child if is_whole else as_statement(child))
        elif statements:
            # A here document's text belongs to the statement above it.
            last = statements[-1]
            parts = [*last.children, child]
            statements[-1] = Node(
                node.source, last.kind, last.start, child.end, last.value, "", parts
            )
            statements[-1].raw = last.raw
    return statements


def _body(children: list[Node]) -> list[Node]:
    """Take out the statements of a body, and the here documents among them."""
    body = taken(children, "body")
    end = min((child.start for child in children if child.role in _CLAUSES), default=sys.maxsize)
    texts = [
        c
        for c in children
        if c.role == strings.HEREDOC_ROLE and body and body[0].start < c.start < end
    ]
    children[:] = [child for child in children if child not in texts]
    return in_order([*body, *texts])


def _guarded(node: Node, children: list[Node]) -> list[Node]:
    """Finish a `begin`: its statements, and then its clauses."""
    clauses = [child for child in children if child.role in _CLAUSES]
    body = [child for child in children if child.role not in _CLAUSES]
    return in_order([_block(node, body, clauses[0].start if clauses else node.end), *clauses])


def _with_body(node: Node, children: list[Node]) -> list[Node]:
    """Finish what has a body. A body with a `rescue` holds the `begin` that it leaves unwritten."""
    with_label(t.NAME_ROLE)(node, children)
    body = _body(children)
    if any(child.role in _CLAUSES for child in children):
        clauses = [child for child in children if child.role in _CLAUSES]
        children = [child for child in children if child not in clauses]
        body = [around("try", _guarded(node, [*body, *clauses]))]
    if node.value == "def" and not any(child.kind == t.PARAMETERS for child in children):
        name = next((child for child in children if child.role == t.NAME_ROLE), node)
        children.append(empty(t.PARAMETERS, name))
    return in_order(
        [*children, _block(node, body, children[-1].end if children else node.start + 1)]
    )


def _branch(node: Node, children: list[Node]) -> list[Node]:
    """Finish a condition, a loop or a clause. Its test is optional, so it may stand before or after."""
    body = _body(children)
    head = [child for child in children if child.role != "?else"]
    parts = [_as_else(child) if child.role == "?else" else child for child in children]
    return in_order([*parts, _block(node, body, head[-1].end if head else node.end)])


def _as_else(node: Node) -> Node:
    return node if node.kind == t.BLOCK else around(t.BLOCK, [node], "?else")


def _rescued(node: Node, children: list[Node]) -> list[Node]:
    """`a rescue b` is `begin a rescue b end`."""
    fallback = taken(children, "handler")
    word = next(token for token in node.raw.children if token.type == "rescue")
    block = _block(node, fallback, node.end)
    handler = Node(node.source, t.HANDLER, word.start_byte, node.end, "rescue", "?handler", [block])
    return [_block(node, children, node.start), handler]


def _call(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    method = raw.child_by_field_name("method")
    # In a pattern, `a. ...` is a chain and no call.
    if source.holes and method and source.holes.get(method.byte_range) == "...":
        return Lazy(grammar, source, raw, _MEMBER)
    return Lazy(grammar, source, raw, _CALL)


def _call_parts(node: Node, children: list[Node]) -> list[Node]:
    """Every call has a list of arguments, and its block is the last of them."""
    lists, blocks = taken(children, "arguments"), taken(children, "given")
    end = max((child.end for child in children if not child.role), default=0)
    head = [child for child in children if child.end <= end]
    if not head:
        return children
    callee = around(t.MEMBER, [*head[:-1], labelled(head[-1])]) if head[1:] else head[0]
    for block in blocks:
        block.role = BLOCK_ROLE
    given = [*(part for each in lists for part in each.children), *blocks]
    others = [child for child in children if child not in head]
    # The space of a call without parentheses stands in their place.
    arguments = Node(node.source, t.ARGUMENTS, callee.end, node.end, children=given)
    arguments.raw = lists[0].raw if lists else None
    return in_order([callee, *others, arguments])


def _arguments(node: Node, children: list[Node]) -> list[Node]:
    """`f(a: 1)` is `f({a: 1})`."""
    arguments: list[Node] = []
    for is_entry, run in groupby(children, lambda c: c.kind in (t.PAIR, "hash_splat_argument")):
        parts = list(run)
        arguments += [around(t.OBJECT, _entries(node, parts))] if is_entry else parts
    return arguments


def _entries(node: Node, children: list[Node]) -> list[Node]:
    for child in children:
        child.role = child.role or t.OPTIONAL
    return children


def _pair(node: Node, children: list[Node]) -> list[Node]:
    """`a: 1`, `"a": 1` and `:a => 1` have one key, and `a:` is `a: a`."""
    key, *rest = children
    has_colon = node.source.data.startswith(b":", key.end)
    if key.value.startswith(":") if key.kind == t.CONSTANT else has_colon and not key.children:
        key = Node(node.source, t.LABEL, key.start, key.end, key.value.removeprefix(":"))
    return [key, *(rest or [Node(node.source, t.NAME, key.start, key.end, key.value)])]


def _constant_path(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    """`::A` is `A`."""
    if raw.child_by_field_name("scope"):
        return Lazy(grammar, source, raw, Shape(t.MEMBER, PATH, finish=with_label(-1)))
    return Lazy(grammar, source, raw, Shape(t.NAME, leaf=lambda text: text.lstrip(": ")))


def _class(node: Node, children: list[Node]) -> list[Node]:
    """The name of `class A::B` is all of that."""
    for index, child in enumerate(children):
        if child.role == t.NAME_ROLE:
            children[index] = Node(
                node.source, t.LABEL, child.start, child.end, child.text, child.role
            )
    return _with_body(node, children)


def _returned(node: Node, children: list[Node]) -> list[Node]:
    return [part for child in children for part in child.children or [child]]


_MEMBER = Shape(t.MEMBER, finish=with_label(-1))
_CALL = Shape(
    t.CALL, roles={"&.": "?chain", "arguments": "arguments", "block": "given"}, finish=_call_parts
)
_CLAUSE_TYPES = {"rescue": "?handler", "else": "?else", "ensure": "?finally"}
_DEFINITION = {
    **_CLAUSE_TYPES,
    "name": t.NAME_ROLE,
    "object": "?receiver",
    "superclass": "?base",
    "body": "body",
}
_CLOSURE = {**_CLAUSE_TYPES, "parameters": "?parameters", "body": "body"}
_BRANCH = {"condition": "?test", "consequence": "body", "body": "body", "alternative": "?else"}
_NAMES = "identifier constant instance_variable class_variable global_variable self super"
_PARAMETERS = {
    "optional_parameter": "",
    "keyword_parameter": ":",
    "splat_parameter": "*",
    "hash_splat_parameter": "**",
    "block_parameter": "&",
}


def _closure(node: Node, children: list[Node]) -> list[Node]:
    """`->(a) { b }` has its parameters outside its block."""
    return [part for c in children for part in (c.children if c.kind == t.FUNCTION else [c])]


_SHAPES = {
    **dict.fromkeys(_NAMES.split(), Shape(t.NAME, leaf=str)),
    **dict.fromkeys(["hash_key_symbol", "operator", "setter"], Shape(t.LABEL, leaf=str)),
    **dict.fromkeys(["integer", "float"], Shape(t.NUMBER, leaf=number)),
    **dict.fromkeys(
        ["true", "false", "nil", "simple_symbol", "character"], Shape(t.CONSTANT, leaf=str)
    ),
    **dict.fromkeys(["program", "else"], Shape(t.BLOCK, finish=_statements)),
    **dict.fromkeys(
        ["method", "singleton_method"], Shape(t.FUNCTION, "def", _DEFINITION, finish=_with_body)
    ),
    **dict.fromkeys(["block", "do_block"], Shape(t.FUNCTION, "", _CLOSURE, finish=_with_body)),
    **dict.fromkeys(
        ["class", "singleton_class"], Shape(t.CLASS, "class", _DEFINITION, finish=_class)
    ),
    **dict.fromkeys(
        ["method_parameters", "block_parameters", "lambda_parameters"],
        Shape(t.PARAMETERS, finish=with_parameters),
    ),
    **{name: Shape(t.PARAMETER, mark, {"value": "?default"}) for name, mark in _PARAMETERS.items()},
    **dict.fromkeys(["array", "string_array", "symbol_array"], Shape("array")),
    **dict.fromkeys(["left_assignment_list", "right_assignment_list"], Shape(t.LIST)),
    # `elsif` is an `if` too, so the word is no part of the value.
    **dict.fromkeys(["if", "if_modifier", "elsif"], Shape("if", "", _BRANCH, finish=_branch)),
    **{
        name: Shape(kind, word, _BRANCH, finish=_branch)
        for word, kind in (("unless", "if"), ("while", "while"), ("until", "while"))
        for name in (word, f"{word}_modifier")
    },
    **dict.fromkeys(["case", "case_match"], Shape("switch", "case", {"else": "?else"})),
    "when": Shape("case", "when", {"body": "body"}, finish=_branch),
    "in_clause": Shape("case", "in", {"body": "body", "guard": "?guard"}, finish=_branch),
    "for": Shape("for", "for", {"pattern": "variable", "body": "body"}, finish=_branch),
    "module": Shape(t.CLASS, "module", _DEFINITION, finish=_class),
    "lambda": Shape(t.FUNCTION, "->", {"parameters": "?parameters"}, finish=_closure),
    "begin": Shape("try", "", _CLAUSE_TYPES, finish=_guarded),
    "rescue": Shape(
        t.HANDLER,
        "rescue",
        {"exceptions": "?type", "variable": "?binding", "body": "body"},
        finish=_branch,
    ),
    "rescue_modifier": Shape("try", "", {"handler": "handler"}, finish=_rescued),
    "ensure": Shape("finally", "ensure", finish=_guarded),
    "argument_list": Shape(t.ARGUMENTS, roles={"block_argument": BLOCK_ROLE}, finish=_arguments),
    "hash": Shape(t.OBJECT, finish=_entries),
    "pair": Shape(t.PAIR, finish=_pair),
    "element_reference": Shape(t.INDEX),
    "assignment": Shape(t.ASSIGN),
    "operator_assignment": Shape("update", None),
    "binary": Shape(t.BINARY, None),
    "unary": Shape(t.UNARY, None),
    "parenthesized_statements": Shape(t.GROUP),
    "return": Shape(t.RETURN, finish=_returned),
}

GRAMMAR = Grammar(
    wheel=lambda path: "tree_sitter_ruby:language",
    shapes=_SHAPES,
    makers={
        **dict.fromkeys(["string", "bare_string"], strings.string),
        **dict.fromkeys(["delimited_symbol", "bare_symbol"], strings.symbol),
        "chained_string": strings.adjacent,
        "regex": strings.regex,
        "subshell": strings.command,
        "heredoc_beginning": strings.heredoc_opener,
        "heredoc_body": strings.heredoc_body,
        "call": _call,
        "scope_resolution": _constant_path,
    },
    spliced=frozenset(
        {
            *("body_statement", "block_body", "then", "do", "in", "pattern", "superclass"),
            *("exceptions", "exception_variable"),
        }
    ),
    skipped=frozenset({"comment", "empty_statement", "uninterpreted"}),
    # A name may have any character beyond ASCII, and the grammar takes only letters.
    repair=lambda data, root: re.sub(rb"[\x80-\xff]", b"x", data),
    comment_openers=rb"(?m)#|^=begin",
)
