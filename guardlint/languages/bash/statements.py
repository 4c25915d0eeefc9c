"""Turn tree-sitter-bash's tree into statements, grouped as the shell groups them.

The grammar nests lists, pipelines and redirections wrongly, so they are flattened and built again.
Each stage of one is a STATEMENT, in which a pattern finds a command behind any wrapper.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, takewhile
from typing import TYPE_CHECKING

from guardlint.languages.bash.commands import command, runs_its_input
from guardlint.languages.bash.grammar import GRAMMAR, next_statement, raw_tree
from guardlint.languages.bash.nesting import may_be_misread, spelt_out
from guardlint.languages.bash.words import HOLE, Words
from guardlint.syntax import tree as t
from guardlint.syntax.fragment import Fragment
from guardlint.syntax.grammar import errors
from guardlint.syntax.language import Span
from guardlint.syntax.source import Source, per_source
from guardlint.syntax.tree import Node
from guardlint.tuples import NamedTuple

if TYPE_CHECKING:
    import tree_sitter as ts

PIPELINE = "pipeline"
BACKGROUND = "background"

_MOST_RESTARTS = 30
_OPERATORS = frozenset({"&&", "||", "|", "|&", "&", "!"})
_FLATTENED = frozenset({"list", "pipeline", "negated_command", "redirected_statement"})
_REDIRECTS = frozenset({"file_redirect", "herestring_redirect", "heredoc_redirect"})
_SIMPLE = frozenset({"command", "declaration_command", "unset_command"})
_COMPOUNDS = {
    "if_statement": "if",
    "elif_clause": "elif",
    "else_clause": "else",
    "while_statement": "while",
    "for_statement": "for",
    "c_style_for_statement": "counting_for",
    "case_statement": "case",
    "case_item": "case_item",
    "subshell": "subshell",
    "compound_statement": "braces",
    "variable_assignments": t.LIST,
    "test_command": "test",
    "array": t.LIST,
    "ERROR": t.ERROR,
}
_STATEMENTS = frozenset(
    {
        *_FLATTENED,
        *_SIMPLE,
        *_COMPOUNDS.keys() - {"elif_clause", "else_clause", "case_item", "array"},
        "function_definition",
        "variable_assignment",
    }
)
_KEYWORDS = ("if", "elif", "else", "while", "until", "for", "select", "case")
_PUNCTUATION = frozenset({*_KEYWORDS, "then", "fi", "in", "esac", "do", "done", ";;", *"(){};\n"})


class _Unit(NamedTuple):
    """A command or a compound statement, and the redirections and words that follow it."""

    raw: ts.Node
    later: list[ts.Node]


def parse(source: Source) -> Node:
    code, raw = _whole(source)
    stretches = _stretches(code, raw) if code else [(source, raw)]
    statements = [
        statement
        for script, top in stretches
        for statement in _Reader(source, script).statements([top] if top.is_error else top.children)
    ]
    root = Node(source, t.BLOCK, 0, len(source.data), children=statements)
    root.raw = raw
    return root


def comments(source: Source) -> list[Span]:
    code, raw = _whole(source)
    if code is None:
        return GRAMMAR.comments_in(source.data, raw)
    spans = GRAMMAR.comments_in(bytes(code.data), raw)
    return [(code.starts[start], code.ends[end - 1]) for start, end in spans]


def is_broken(source: Source) -> bool:
    return _whole(source)[1].has_error


@per_source
def _whole(source: Source) -> tuple[Fragment | None, ts.Node]:
    """Return the code that the grammar is shown, unless that is the source itself, and its tree."""
    raw = raw_tree(source)
    # A pattern's holes are known by their places, so it is read only as it stands.
    if source.holes or not may_be_misread(source.data, raw):
        return None, raw
    code = Fragment(source)
    code.copy(0, len(source.data))
    return _readable(code, raw)


def _script_of(code: Fragment) -> Source:
    assert code.host.language
    return code.source(code.host.language)


def _readable(code: Fragment, raw: ts.Node) -> tuple[Fragment, ts.Node]:
    """Return the code and its tree, with its nestings spelt out unless that adds errors."""
    if may_be_misread(code.data, raw) and (plain := spelt_out(code)).data != code.data:
        other = raw_tree(_script_of(plain))
        if len(errors(other)) <= len(errors(raw)):
            return plain, other
    return code, raw


def _stretches(rest: Fragment, raw: ts.Node) -> Iterator[tuple[Source, ts.Node]]:
    """Parse what follows a broken statement afresh, or the grammar may give up on all of it."""
    for _ in range(_MOST_RESTARTS):
        good = takewhile(_is_sound, raw.children)
        broken = max((child.end_byte for child in good), default=0)
        if not raw.has_error or not (cut := next_statement(bytes(rest.data), broken)):
            break
        script = _script_of(rest.part(0, cut))
        yield script, raw_tree(script)
        rest = rest.part(cut, len(rest.data))
        raw = raw_tree(_script_of(rest))
    yield _script_of(rest), raw


def _is_sound(raw: ts.Node) -> bool:
    return not raw.has_error and (raw.type in _STATEMENTS or raw.type in ("comment", ";", "&"))


class _Reader:
    def __init__(self, source: Source, script: Source) -> None:
        self.words = Words(source, script, self.block)

    def block(self, raw: ts.Node) -> Node:
        statements = self.statements(raw.children)
        return self.words.node(t.BLOCK, raw.start_byte, raw.end_byte, "", statements)

    def statements(self, raws: Iterable[ts.Node]) -> list[Node]:
        found: list[Node] = []
        for raw in raws:
            if raw.type == "&" and found:
                end = self.words.node(t.TOKEN, raw.start_byte, raw.end_byte).end
                found[-1] = _statement(_around(BACKGROUND, [found[-1]], end=end))
            elif raw.type in _STATEMENTS:
                found += self._list(raw)
        return found

    def _list(self, raw: ts.Node) -> list[Node]:
        """Return a statement, and after it the commands that its here-documents run."""
        items, documents = _flattened(raw)
        pipelines: list[tuple[str, list[Node]]] = []
        operator, negation = "", None
        for item in items:
            if isinstance(item, _Unit):
                stage = self._unit(item)
                if negation:
                    stage = _around(t.UNARY, [_statement(stage)], "!")
                    stage.start = self.words.node(t.TOKEN, *negation.byte_range).start
                if not (pipelines and operator in ("|", "|&")):
                    pipelines.append((operator, []))
                pipelines[-1][1].append(_statement(stage))
                negation = None
            elif item.type == "!":
                negation = item
            else:
                operator = item.type
        found: list[Node] = []
        for operator, stages in pipelines:
            node = _statement(_around(PIPELINE, stages)) if len(stages) > 1 else stages[0]
            if found and operator in ("&&", "||"):
                node = _statement(_around(t.BINARY, [found.pop(), node], operator))
            found.append(node)
        if documents and runs_its_input(pipelines[0][1][-1].children[0]):
            span = self.words.node(t.TEXT, *documents[0].byte_range)
            if block := self._parsed(span.start, span.end, rb"(.)"):
                return [*found, *block.children]
        inner = (node for body in documents for node in self.words.substitutions(body))
        return [*found, *map(_statement, inner)]

    def _unit(self, unit: _Unit) -> Node:
        raw = unit.raw
        parts = [*raw.children, *unit.later] if raw.type in _SIMPLE else unit.later
        extras: list[Node] = []
        arguments: list[ts.Node] = []
        assigned: list[Node] = []
        for part in parts:
            if part.type in _REDIRECTS:
                redirect, spilt = self._redirect(part)
                extras.append(redirect)
                arguments += spilt
            elif part.type == "variable_assignment" and raw.type != "command":
                assigned.append(self._assignment(part))
            elif part.type in _STATEMENTS:
                extras.append(self._unit(_Unit(part, [])))
                extras[-1].role = "?env" if part.type == "variable_assignment" else "?other"
            elif part.type != "comment" and part.start_byte < part.end_byte:
                arguments.append(part)
        if raw.type not in _SIMPLE and raw.type not in _REDIRECTS:
            node = self._compound(raw)
            if extras:
                end, children = extras[-1].end, [*node.children, *extras]
                node = Node(node.source, node.kind, node.start, end, node.value, "", children)
        else:
            words = [self.words.word(*group) for group in self.words.grouped(arguments)]
            words = sorted([*words, *assigned], key=lambda word: word.start)
            if len(words) == 1 and words[0].kind == HOLE and not extras:
                return words[0]
            if not words and not extras:
                return self.words.node(t.ERROR, *raw.byte_range)
            node = command(words, extras, self._script)
        node.raw = raw
        return node

    def _redirect(self, raw: ts.Node) -> tuple[Node, list[ts.Node]]:
        """Also return the words after the target, which the grammar takes for more targets."""
        operator = next((child for child in raw.children if not child.is_named), raw)
        text = self.words.script.text(raw.start_byte, operator.end_byte).strip()
        after = [c for c in raw.named_children if c.start_byte >= operator.end_byte]
        if raw.type == "heredoc_redirect":
            node = self.words.node("redirect", raw.start_byte, (after or [raw])[0].end_byte, "<<")
            spilt = raw.children_by_field_name("argument")
        else:
            parts = next(iter(self.words.grouped(after)), [])
            end, spilt = (parts or [operator])[-1].end_byte, after[len(parts) :]
            target = [self.words.word(*parts)] if parts else []
            text = re.sub(r"^1(?=>)|^0(?=<)", "", text)
            node = self.words.node("redirect", raw.start_byte, end, text, target)
        node.role = "?redirect"
        return node, spilt

    def _assignment(self, raw: ts.Node) -> Node:
        name, operator, *values = raw.children
        target = self.words.word(name)
        target.kind = t.LABEL if target.kind == t.STRING else target.kind
        value = [self._compound(v) if v.type == "array" else self.words.word(v) for v in values]
        sign = "" if operator.type == "=" else operator.type
        return self.words.node(t.ASSIGN, *raw.byte_range, sign, [target, *value])

    def _compound(self, raw: ts.Node) -> Node:
        if raw.type == "variable_assignment":
            return self._assignment(raw)
        if raw.type == "function_definition":
            return self._function(raw)
        first = raw.children[0].type if raw.children else ""
        if raw.type in ("test_command", "array") or first == "((":
            children = self._terms(raw)
        elif raw.type in ("subshell", "compound_statement"):
            children = [self.block(raw)]
        else:
            children = self._clauses(raw)
        keyword = first if first in _KEYWORDS and not raw.is_error else ""
        node = self.words.node(_COMPOUNDS[raw.type], *raw.byte_range, keyword, children)
        node.raw = raw
        return node

    def _clauses(self, raw: ts.Node) -> list[Node]:
        """Return the parts between a statement's keywords: each run of statements is a block."""
        children: list[Node] = []
        parts = (part for part in raw.children if part.type not in ("comment", ";", "\n"))
        for is_run, group in groupby(parts, lambda p: p.type in _STATEMENTS or p.type == "&"):
            if is_run:
                statements = self.statements(group)
                children += [_around(t.BLOCK, statements)] if statements else []
                continue
            for part in group:
                if part.type == "do_group":
                    children.append(self.block(part))
                elif part.type in _COMPOUNDS:
                    children.append(self._compound(part))
                    children[-1].role = f"?{children[-1].kind}"
                elif part.is_named:
                    children += self._terms(part)
        return children

    def _terms(self, raw: ts.Node) -> list[Node]:
        """Return the words and operators of a test or of arithmetic, in a row."""
        found, stack = [], [raw]
        while stack:
            part = stack.pop()
            nested = part.type.endswith("_expression") and part.type != "brace_expression"
            if nested or (part is raw and raw.type in _COMPOUNDS):
                stack += part.children[::-1]
            elif part.type in _STATEMENTS:
                found += self._list(part)
            elif part.type != "comment" and part.type not in _PUNCTUATION:
                found.append(self.words.word(part))
        return found

    def _function(self, raw: ts.Node) -> Node:
        name, body = (raw.child_by_field_name(field) or raw for field in ("name", "body"))
        label = self.words.word(name)
        label.role = t.NAME_ROLE
        if body.type in ("compound_statement", "subshell"):
            block = self.block(body)
        else:
            block = _around(t.BLOCK, self._list(body))
        return self.words.node(t.FUNCTION, *raw.byte_range, "", [label, block])

    def _script(self, word: Node) -> Node | None:
        """Return the statements in a quoted word that a command hands to a shell."""
        source = self.words.source
        quoted = source.data[word.start : word.end]
        if source.holes or not re.fullmatch(rb"""'[^']+'|".+\"""", quoted, re.DOTALL):
            return None
        escape = rb"""\\(["\\$`])|(.)""" if quoted.startswith(b'"') else rb"(.)"
        return self._parsed(word.start + 1, word.end - 1, escape)

    def _parsed(self, start: int, end: int, character: bytes) -> Node | None:
        source = self.words.source
        code = Fragment(source)
        for each in re.compile(character, re.DOTALL).finditer(source.data, start, end):
            code.insert(each[0][-1:], *each.span())
        code, raw = _readable(code, raw_tree(_script_of(code)))
        if raw.has_error or not code.data:
            return None
        return _Reader(source, _script_of(code)).block(raw)


def _flattened(raw: ts.Node) -> tuple[list[_Unit | ts.Node], list[ts.Node]]:
    """Return a statement's units and operators in a row, and its here-documents."""
    items: list[_Unit | ts.Node] = []
    documents: list[ts.Node] = []
    stack = [raw]
    while stack:
        part = stack.pop()
        if part.type in _FLATTENED:
            stack += part.children[::-1]
        elif part.type in _OPERATORS:
            items.append(part)
        elif part.type in _STATEMENTS:
            items.append(_Unit(part, []))
        elif part.type == "heredoc_body":
            documents.append(part)
        elif part.type in _REDIRECTS:
            last = items[-1] if items else None
            if not isinstance(last, _Unit):
                items.append(last := _Unit(part, []))
            last.later.append(part)
            # The rest of the line hangs below a here-document's opener.
            stack += part.children[::-1] if part.type == "heredoc_redirect" else []
    return items, documents


def _statement(node: Node) -> Node:
    compound = node.kind != t.ERROR and any(child.kind == t.BLOCK for child in node.children)
    return node if compound else _around(t.STATEMENT, [node])


def _around(kind: str, nodes: Sequence[Node], value: str = "", end: int = 0) -> Node:
    return Node(nodes[0].source, kind, nodes[0].start, end or nodes[-1].end, value, "", nodes)
