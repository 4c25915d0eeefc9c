"""Terraform, and other files in HCL. A block's body is a mapping, as in YAML."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from guardlint.languages.bash import Jobs, shell_in_jobs
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import TESTS_BY_FOLDER
from guardlint.syntax.data import ARRAY
from guardlint.syntax.grammar import Grammar, Lazy, Shape
from guardlint.syntax.interpolation import Inserted, contents, dedented, literal
from guardlint.syntax.language import Context, Language
from guardlint.syntax.literals import number, unescape, verbatim
from guardlint.syntax.parts import around, in_any_order, labelled
from guardlint.syntax.source import Source, per_source
from guardlint.syntax.strings import Strings
from guardlint.syntax.tree import Node, Reading

if TYPE_CHECKING:
    import tree_sitter as ts

# These blocks have a type before their name.
_TYPED = ("resource", "data", "ephemeral")
_STEPS = ("get_attr", "index", "splat")
_INSERTED = ("template_interpolation", "template_directive")
_PUNCTUATION = "block_start block_end tuple_start tuple_end object_start object_end"


def _expression(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    operator = next((each.type for each in raw.children if _is_operator(each)), "")
    if raw.type == "binary_operation" and not raw.has_error:
        # Each term of a long sum lies one level deeper, so it is built only when asked for.
        shape = Shape(t.BINARY, operator, finish=lambda node, _: _operands(grammar, source, raw))
        return Lazy(grammar, source, raw, shape)
    operands = _operands(grammar, source, raw)
    if len(operands) == 1 and not operator:
        return operands[0]
    kind = t.ERROR if not operator else t.UNARY if len(operands) == 1 else t.BINARY
    node = Node(source, kind, *raw.byte_range, operator, children=operands)
    node.raw = raw
    return node


def _is_operator(raw: ts.Node) -> bool:
    return not raw.is_named and raw.type not in ("(", ")")


def _operands(grammar: Grammar, source: Source, raw: ts.Node) -> list[Node]:
    """The grammar has an operand's members, indexes and parentheses in a row beside it."""
    operands: list[Node] = []
    opened: list[int] = []
    for child in raw.children:
        if child.type == "(":
            opened.append(child.start_byte)
        elif child.type == ")" and opened and operands:
            span = opened.pop(), child.end_byte
            operands[-1] = Node(source, t.GROUP, *span, children=operands[-1:])
        elif child.type in _STEPS and operands:
            operands[-1] = _step(grammar, operands[-1], child)
        elif child.is_named and child.type not in grammar.skipped:
            operands.append(grammar.lower(source, child))
    return operands


def _step(grammar: Grammar, owner: Node, raw: ts.Node) -> Node:
    source, inner = owner.source, raw.named_children[-1]
    if raw.type == "get_attr":
        return around(t.MEMBER, [owner, labelled(grammar.lower(source, inner))])
    start = inner.start_byte
    if raw.type == "splat":
        star = Node(source, t.CONSTANT, start, inner.children[0].end_byte, "*")
        owner = around(t.INDEX, [owner, star])
        for later in (each for each in inner.named_children if each.type in _STEPS):
            owner = _step(grammar, owner, later)
        return owner
    if inner.type == "legacy_index":
        keys = [
            Node(source, t.NUMBER, start + 1, raw.end_byte, source.text(start + 1, raw.end_byte))
        ]
    else:
        keys = [grammar.lower(source, key) for key in grammar.named(inner)]
    return Node(source, t.INDEX, owner.start, raw.end_byte, children=[owner, *keys])


def _string(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    inserted: list[Inserted] = [
        (part.byte_range, list(_code_in(grammar, source, part)))
        for part in raw.named_children
        if part.type in _INSERTED
    ]
    # The grammar counts the blanks before an opening quote as a part of it.
    start = source.data.find(b'"', raw.start_byte) + 1
    if raw.type != "heredoc_template":
        node = literal(source, raw, (start, max(start, raw.end_byte - 1)), _unescaped, inserted)
        is_lone = len(node.children) == 1 and raw.named_children[1].type == _INSERTED[0]
        if is_lone:
            node.kind = t.GROUP  # `"${a}"` is `a`
        return node
    start = source.data.find(b"\n", raw.start_byte) + 1
    lines = start, max(start, source.data.rfind(b"\n", 0, raw.end_byte) + 1)
    margin = None if source.data.startswith(b"<<-", raw.start_byte) else 0
    return literal(source, raw, *dedented(source, lines, margin, _without_doubles), inserted)


def _code_in(grammar: Grammar, source: Source, raw: ts.Node) -> Iterator[Node]:
    for child in raw.named_children:
        if child.type == "expression":
            yield grammar.lower(source, child)
        elif child.type == "template_literal":
            yield Node(source, t.TEXT, *child.byte_range, source.text(*child.byte_range))
        else:
            yield from _code_in(grammar, source, child)


def _without_doubles(text: str) -> str:
    return verbatim(text).replace("$${", "${").replace("%%{", "%{")


def _unescaped(text: str) -> str:
    return unescape(_without_doubles(text))


def _pair(node: Node, children: list[Node]) -> list[Node]:
    """A key is the same with quotes and without."""
    for key in children[:1]:
        _as_key(key)
    return children


def _as_key(key: Node) -> None:
    if key.kind in (t.NAME, t.STRING):
        key.kind = t.LABEL
        if (key.start + 1, key.end - 1) in key.source.holes:
            key.start, key.end = key.start + 1, key.end - 1


def _block(node: Node, children: list[Node]) -> list[Node]:
    """A block is its type, its labels and its body. A pattern may leave out the label that names it."""
    braces = [each for each in node.raw.children if each.type == "block_start"]
    opening = braces[0].start_byte if braces else node.end
    head = [child for child in children if child.start < opening]
    for label in head[1:]:
        label.kind = t.STRING if label.kind == t.NAME else label.kind
    words = 2 if head[0].value in _TYPED else 1
    for word in head[:words]:
        _as_key(word)
    for name in head[words : words + 1]:
        name.role = t.NAME_ROLE
    body = in_any_order(node, children[len(head) :])
    return [*head, Node(node.source, t.OBJECT, opening, node.end, children=body)]


def _call(node: Node, children: list[Node]) -> list[Node]:
    opening = node.source.data.find(b"(", node.start, node.end)
    name = Node(
        node.source, t.NAME, node.start, opening, node.source.text(node.start, opening).strip()
    )
    arguments = [child for child in children if child.start > opening]
    return [name, Node(node.source, t.ARGUMENTS, opening, node.end, children=arguments)]


def _as_member(index: Node) -> Iterator[Node]:
    """`a["b"]` is `a.b`."""
    owner, key = index.children[0], index.children[-1]
    if key.kind == t.STRING:
        yield Reading(index, t.MEMBER, "", [owner, Reading(key, t.LABEL, key.value)])


def _generated(block: Node) -> Iterator[Node]:
    """`dynamic "a" { content { ... } }` is `a { ... }`."""
    name = block.part(t.NAME_ROLE)
    if name and block.children[0].value == "dynamic":
        for content in _blocks(block.children[-1].children, "content"):
            yield Reading(
                block, t.CLASS, "", [Reading(name, t.LABEL, name.value), content.children[-1]]
            )


def _local_value(member: Node) -> Iterator[Node]:
    """`local.a` is what the file's `locals` give `a`."""
    owner, name = member.children[0], member.children[-1]
    if owner.kind == t.NAME and owner.value == "local" and name.value in _locals(member.source):
        yield _locals(member.source)[name.value]


def _converted(string: Node) -> Iterator[Node]:
    """Terraform takes `"true"` for `true`, and `"22"` for `22`."""
    if string.value in ("true", "false"):
        yield Reading(string, t.CONSTANT, string.value)
    elif string.value.isascii() and string.value.isdigit():
        yield Reading(string, t.NUMBER, string.value)


@per_source
def _locals(source: Source) -> dict[str, Node]:
    bodies = (block.children[-1] for block in _blocks(source.root.children, "locals"))
    pairs = (each for body in bodies for each in body.children if each.kind == t.PAIR)
    return {pair.children[0].value: pair.children[-1] for pair in pairs}


def _blocks(nodes: Sequence[Node], word: str) -> Iterator[Node]:
    return (node for node in nodes if node.kind == t.CLASS and node.children[0].value == word)


def _jobs(source: Source) -> Jobs:
    """Yield the commands of each provisioner, and each script that starts a machine."""
    from guardlint.syntax.host_strings import TEXTS, text_of

    for pair in (node for node in source.root.walk() if node.kind == t.PAIR and node.children):
        key, value = pair.children[0].value, pair.children[-1]
        block = pair.parent and pair.parent.parent
        runs = block and block.kind == t.CLASS and block.children[0].value == "provisioner"
        if runs and key in ("command", "inline"):
            lines = value.children if value.kind == ARRAY else [value]
            yield [text_of(line) for line in lines if line.kind in TEXTS]
        elif value.kind in TEXTS and b"#!" in source.data[value.start : value.start + 80]:
            script = text_of(value)
            if script.data.startswith(b"#!") and b"sh" in script.data.partition(b"\n")[0]:
                yield [script]


def _prepare(pattern: str) -> str:
    """A body is open anyway, and several entries without braces are a body that has them."""
    # Before a block, the parser would take `...` for its type.
    pattern = re.sub(r"(?<![^\s{])\.\.\.\s+(?=[\w$])", "", pattern)
    outline, count = re.sub(r'"[^"\n]*"', "_", pattern), 1
    while count:
        outline, count = re.subn(r"[{\[(][^][{}()]*[})\]]", "_", outline)
    entries = re.findall(r"(?m)^\s*[\w$-]+\s*=(?!=)", outline)
    return f"{{\n{pattern}\n}}" if len(entries) > 1 else pattern


_GRAMMAR = Grammar(
    wheel=lambda path: "tree_sitter_hcl:language",
    shapes={
        **dict.fromkeys(["identifier", "variable_expr"], Shape(t.NAME, leaf=str)),
        **dict.fromkeys(["bool_lit", "null_lit"], Shape(t.CONSTANT, leaf=str)),
        **dict.fromkeys(["attribute", "object_elem"], Shape(t.PAIR, finish=_pair)),
        "config_file": Shape(t.BLOCK),
        "block": Shape(t.CLASS, finish=_block),
        "numeric_lit": Shape(t.NUMBER, leaf=number),
        "object": Shape(t.OBJECT, finish=in_any_order),
        "tuple": Shape(ARRAY),
        "function_call": Shape(t.CALL, finish=_call),
    },
    makers={
        **dict.fromkeys(["expression", "binary_operation", "unary_operation"], _expression),
        **dict.fromkeys(["operation", "literal_value", "collection_value"], _expression),
        **dict.fromkeys(["template_expr", "for_expr"], _expression),
        **dict.fromkeys(["string_lit", "quoted_template", "heredoc_template"], _string),
    },
    spliced=frozenset({"body", "function_arguments"}),
    skipped=frozenset({"comment", *_PUNCTUATION.split()}),
    comment_openers=rb"#|//|/\*",
)

TERRAFORM = Language(
    name="terraform",
    aliases=("tf", "hcl", "opentofu"),
    suffixes=(".tf", ".tfvars", ".tofu", ".hcl"),
    parse=_GRAMMAR.parse,
    is_data=True,
    has_directives=True,
    tests=TESTS_BY_FOLDER._replace(
        paths=r"(?:^|/)tests?/|\.(?:tf|tofu)(?:test|mock)\.hcl$",
        definition=rb'(?m)^run\s+"([^"\n]+)"',
        subject=rb'\b(?:(?:resource|data)\s+"[^"\n]*"|variable|output|module)\s+"(\w+)',
        collected=r"\.(?:tf|tofu)test\.hcl$",
        assertion=rb"\b(?:assert\s*\{|expect_failures\b)",
        ignore_comment=rb"(?:tfsec|trivy):ignore|checkov:skip|tflint-ignore",
    ),
    measures=None,
    idioms=None,
    manifests=(),
    embedded=(shell_in_jobs(_jobs),),
    strings=Strings(contents=contents),
    comments=_GRAMMAR.comments,
    readings={t.INDEX: _as_member, t.CLASS: _generated},
    values={t.MEMBER: _local_value, t.STRING: _converted},
    contexts=(Context("", "\n"), Context("a = ", "\n")),
    fillers=("{}", "{} = 0"),
    prepare=_prepare,
    anchored=False,
)

LANGUAGES = (TERRAFORM,)
