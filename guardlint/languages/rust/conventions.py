"""Rust's branches, idioms, strings and process launchers."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterator, Sequence
from itertools import takewhile

from guardlint.languages.bash import Launchers, shell_in_calls
from guardlint.languages.rust.grammar import is_outer
from guardlint.languages.sql import SQL_IN_STRINGS
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import USUAL_MEASURES, Idioms, Replacement, Spellings, branching
from guardlint.syntax.imports import below, unless_mentioned
from guardlint.syntax.interpolation import contents
from guardlint.syntax.meaning import dotted_names
from guardlint.syntax.source import Source
from guardlint.syntax.strings import Strings
from guardlint.syntax.tree import Node


def _add_imports(statements: Sequence[str], source: Source) -> list[Replacement] | None:
    for found in re.finditer(rb"\bmod\s+\w+\s*\{", source.uncommented):
        body = source.root.at(found.end() - 1)
        if body.kind == t.BLOCK and not re.search(r"\buse\s+super::(?:\{[^;]*)?\*", body.text):
            return None  # an import at the top of the file would not reach into this module
    top = source.root.children
    before_code = takewhile(lambda node: node.kind != t.FUNCTION, top)
    uses = [node for node in before_code if node.kind == t.IMPORT]
    if uses:
        return below(statements, source, uses[-1])
    # Inner attributes and inner documentation must stay first.
    inner = [(n.start, n.end) for n in top if n.kind == t.DECORATOR and not is_outer(n)]
    first = next((n.start for n in top if (n.start, n.end) not in inner), len(source.data))
    documents = (b"//!", b"/*!")
    inner += [c for c in source.comments_in(0, first) if source.data.startswith(documents, c[0])]
    inner += [source.line_span(1)] if source.data.startswith(b"#!/") else []
    return below(statements, source, Node(source, "header", *max(inner)) if inner else None)


def _remove_imports(names: Sequence[Node]) -> list[Replacement]:
    """A trait is used without its name, and so is what a module passes on to others."""

    def is_plain(statement: Node | None) -> bool:
        if statement is None or statement.part("?modifier") or statement.part(t.SHARED_ROLE):
            return False
        siblings = statement.parent.children if statement.parent else [statement]
        return not any(map(is_outer, siblings[: siblings.index(statement)][-1:]))

    functions = (name for name in names if name.value[:1].islower())
    return unless_mentioned([name for name in functions if is_plain(name.enclosing(t.IMPORT))])


def _command_words(call: Node) -> Iterator[Node]:
    """Yield the program and the arguments that a `Command` is given, in a chain or by its name."""
    if not any(name.endswith("Command::new") for name in dotted_names(call.children[0])):
        return
    yield from call.children[-1].operands
    end = yield from _chained_words(call)
    holder = end.parent
    if holder and holder.kind == t.ASSIGN and holder.parent and holder.operands[0].kind == t.NAME:
        name, body = holder.operands[0].value, holder.parent
        for at in call.source.occurrences(name.encode(), holder.end, body.end):
            use = body.at(at)
            if use.parent and use.parent.kind == t.ASSIGN and use is use.parent.operands[0]:
                return  # the name now means another command
            if use.kind == t.NAME:
                yield from _chained_words(use)


def _chained_words(node: Node) -> Generator[Node, None, Node]:
    """Yield what the calls after a node add, and return the last of those calls."""
    while (member := node.parent) and member.kind == t.MEMBER and (call := member.parent):
        if call.kind != t.CALL:
            break
        if member.children[-1].value in ("arg", "args"):
            yield from call.children[-1].operands
        node = call
    return node


MEASURES = USUAL_MEASURES._replace(
    imports=rb"(?:pub(?:\([^)]*\))?\s+)?(?:use\s|mod\s+\w+;|extern\s+crate\s)",
    long_import=rb"^(?:pub\S* +)?use +[\w:]*\{[^;]*;",
    function_head=rb"\bfn\b",
    branches={**branching("loop"), "case": lambda arm: arm.operands[0].value != "_"},
    branch_words=rb"\b(?:if|for|while|loop)\b|&&|\|\||=>",
    wordless_branches=(),
)
IDIOMS = Idioms(
    any_type=None,
    null_tests=("{0}.is_some()", "{0}.is_none()", "if let Some($_) = {0} {{ ... }}", "{0}?"),
    error_check=None,
    add_imports=_add_imports,
    remove_imports=_remove_imports,
    spellings=Spellings(
        alias=None, optional_chain=None, cast=None, constant="let {name} = {value};"
    ),
)
STRINGS = Strings(
    contents=contents,
    last_is_value=True,
    keeping_methods=("to_string", "to_owned", "into", "as_str", "trim"),
    keeping_functions=("format", "from", "indoc", "formatdoc"),
    list_makers=("vec",),
    adders=("push", "extend"),
)
_LAUNCHERS = Launchers(
    signs=(b"Command",),
    last_name=rb"(?<=::)new\b",
    whole="",
    spread="",
    words=lambda call: list(_command_words(call)),
)
EMBEDDED = (shell_in_calls(_LAUNCHERS), SQL_IN_STRINGS)
