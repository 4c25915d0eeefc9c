"""Find where a change gets round other tools: skips, ignore comments and `any`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint.engine.identity import Description, describe, owner_of
from guardlint.model import Finding, Problem
from guardlint.ratchet.change.difference import Difference, Loosening
from guardlint.ratchet.change.sides import read_sides
from guardlint.scan.scan import Job
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import Idioms
from guardlint.syntax.embedding import with_sections
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node
from guardlint.tuples import NamedTuple

# A directive opens a comment, or follows another tool's in one. The rules that it names follow it.
_IGNORE = (
    rb"(?im)(?:#|//|/\*|<!--|^[ \t]*\*)[\s*/]*(%b)\b"
    rb"(?:(?:[ \t]*[:=\[]|(?<=line|able))[ \t]*((?!--)[\w@/-]+(?:[ \t]*,[ \t]*[\w@/-]+)*))?"
)
# These tools read every language.
_OF_ANY_LANGUAGE = rb"nosemgrep|NOSONAR|noqa"
SKIPPED = "a test is newly skipped"
_EVERY_RULE = 1000
_CAST = "a value was cast to `any`"
_TYPED = "typed"


class _Mark(NamedTuple):
    """A skip, an ignore comment or an `any`, as a finding whose lesson is what to say of it."""

    finding: Finding
    # How many rules it lets through.
    reach: int = 1


def dodges(change: Difference) -> tuple[list[Loosening], list[Problem]]:
    before, after, problems = read_sides(change, _marks)
    reach = {id(mark.finding): mark.reach for mark in (*before, *after)}
    held, fresh, _ = change.pair([m.finding for m in before], [m.finding for m in after])
    found = [Loosening(new.path, new.line, new.lesson) for new in fresh if new.lesson != _TYPED]
    found += [
        Loosening(new.path, new.line, f"{new.message} was widened")
        for old, new in held
        if reach[id(old)] < reach[id(new)]
    ]
    return found + _widened(change, [new for new in fresh if new.lesson == _TYPED]), problems


def _marks(file: Source, job: Job) -> Iterator[_Mark]:
    for source in with_sections(file):
        language = source.language
        assert language is not None
        if language.has_directives:
            yield from _ignore_comments(source, language.tests.ignore_comment)
        for node in _code_matching(language.tests.skip, source):
            yield _mark(node, SKIPPED)
        if language.idioms:
            for node in _code_matching(language.idioms.any_type, source):
                yield from _any(node)


def _ignore_comments(source: Source, own: bytes | None) -> Iterator[_Mark]:
    directives = b"|".join(filter(None, (own, _OF_ANY_LANGUAGE)))
    # A host has its sections' comments too, which count with those.
    sections = list(with_sections(source))[1:]
    inner = [each.in_file(*span) for each in sections for span in each.comments]
    for found in re.finditer(_IGNORE % directives, source.data):
        at = found.start(1)
        if source.in_comment(at) and not any(start <= at < end for start, end in inner):
            tool = re.sub(r":\s*", ": ", " ".join(found[1].decode().lower().split()))
            reach = found[2].count(b",") + 1 if found[2] else _EVERY_RULE
            code = _commented(source, found.start())
            mark = _mark_at(source, found.start(1), f"`{tool}` was added", code).finding
            yield _Mark(mark._replace(message=f"`{tool}`"), reach)


def _code_matching(expression: bytes | None, source: Source) -> Iterator[Node]:
    if expression is None:
        return
    for found in re.finditer(expression, source.data):
        if node := code_at(source, found.start()):
            yield node


def code_at(file: Source, offset: int) -> Node | None:
    """Return the node at an offset, unless that is in a comment or a string."""
    node = file.root.at(offset)
    quoted = node.kind in (t.STRING, t.TEXT, t.TEMPLATE)
    return None if quoted or file.in_comment(offset) else node


def _mark(node: Node, kind: str) -> _Mark:
    source = node.source
    code = describe(source.file, *source.in_file(node.start, node.end), node)
    return _mark_at(source, node.start, kind, code)


def _mark_at(source: Source, offset: int, kind: str, code: Description) -> _Mark:
    file = source.file
    place = file.position(source.in_file(offset, offset)[0])
    finding = Finding(kind, "warning", file.path, *place, *place, "", "")
    return _Mark(finding._replace(**code._asdict()))


def _commented(source: Source, offset: int) -> Description:
    """Describe the code that a comment follows, or else stands above."""
    line = source.line(offset)
    start = source.line_span(line)[0]
    if not source.data[start:offset].strip():
        start = source.line_span(line)[1]
    code = re.compile(rb"\S").search(source.data, start)
    if code is None:
        return Description("")
    return describe(source.file, *source.in_file(*code.span()), source.root.at(code.start()))


def _any(word: Node) -> Iterator[_Mark]:
    """Yield a mark for an `any` that is a cast, or is part of a declared type."""
    for node in (word, *word.ancestors()):
        parent = node.parent
        if parent is None or node.kind == t.BLOCK:
            return
        is_cast = parent.kind == t.WRAPPER and node.role == "type"
        if is_cast or (parent.kind == t.ARGUMENTS and _is_cast_type(node, parent)):
            yield _mark(word, _CAST)
            return
        if name := _declared(node):
            file = word.source
            yield _mark_at(file, word.start, _TYPED, Description(name))
            return


def _is_cast_type(node: Node, arguments: Node) -> bool:
    callee = arguments.parent.children[0].text if arguments.parent else ""
    idioms = _idioms(node)
    is_cast = idioms is not None and callee.rpartition(".")[2] == (idioms.cast_function or None)
    return is_cast and node is arguments.children[0]


def _idioms(node: Node) -> Idioms | None:
    return node.source.language.idioms if node.source.language else None


def _named_types(node: Node) -> tuple[str, ...]:
    idioms = _idioms(node)
    return idioms.named_types if idioms else ()


def _declared(node: Node) -> str:
    """If a node is the type of something, return `NAME:OWNER` for that."""
    holder = node.parent
    return _name_in(holder, node) if holder and _is_type(node, holder) else ""


def _name_in(holder: Node, typed: Node | None = None) -> str:
    name = next(
        (c for c in holder.children if c is not typed and c.kind in (t.NAME, t.LABEL)), None
    )
    named_type = holder.enclosing(*_named_types(holder))
    owner = named_type.children[0].text if named_type else owner_of(holder)
    return f"{name.value}:{owner}" if name else ""


def _is_type(node: Node, holder: Node) -> bool:
    if holder.kind == t.PARAMETER and holder.part("name"):
        return node.role != "name"  # where the names have a role, the type has none
    aliased = holder.kind in _named_types(holder) and node.role == "value"
    argued = node.role == "?generics" and holder.kind in (t.CALL, t.NEW)
    return aliased or argued or node.role in ("?type", "type", "return_type")


def _widened(change: Difference, marks: list[Finding]) -> list[Loosening]:
    """Report each `any` on a name that had another type at the base. New code may use `any`."""
    old_names = {new: old for old, new in change.renamed.items()}
    wanted: dict[str, set[str]] = {}
    for mark in marks:
        name = mark.identity.partition(":")[0]
        wanted.setdefault(old_names.get(mark.path, mark.path), set()).add(name)

    def declarations(file: Source, job: Job) -> Iterator[tuple[str, str]]:
        path = change.renamed.get(file.path, file.path)
        for name in wanted.get(file.path, ()):
            for source in with_sections(file):
                yield from ((path, declared) for declared in _declarations(name, source))

    typed = set(read_sides(change, declarations)[0]) if marks else set()
    return [
        Loosening(
            m.path, m.line, f"the type of `{m.identity.partition(':')[0]}` was widened to `any`"
        )
        for m in marks
        if (m.path, m.identity) in typed
    ]


def _declarations(name: str, source: Source) -> Iterator[str]:
    """Yield `NAME:OWNER` for what is given a type wherever this name stands."""
    for offset in source.occurrences(name.encode()):
        holder = source.root.at(offset).parent
        if holder is None:
            continue
        yield from map(_declared, holder.children)
        # A variable with no written type has that of its value.
        if holder.role == "?declarator" and len(holder.children) > 1:
            yield _name_in(holder)
