"""What else a piece of code can be read as. This is all that matching sees through."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from guardlint.syntax.language import Binding, DottedPath
from guardlint.syntax.scopes import bindings, wildcards
from guardlint.syntax.source import SourceCache
from guardlint.syntax.tree import (
    ASSIGN,
    BINARY,
    CALL,
    FUNCTION,
    INDEX,
    LABEL,
    LITERALS,
    MEMBER,
    NAME,
    NEW,
    STRING,
    TEMPLATE,
    TEXT,
    TRANSPARENT,
    UNARY,
    Node,
    Reading,
)

# The kinds that a name can be read as.
BEHIND_NAMES = frozenset({*LITERALS, NAME, MEMBER, INDEX, TEMPLATE, BINARY, UNARY, CALL, FUNCTION})
_READINGS: SourceCache[Node, Sequence[Node]] = SourceCache()


def spellings(node: Node) -> Sequence[Node]:
    """Return other ways to write the very same thing: an imported name in full, `a["b"]` as `a.b`."""
    if isinstance(node, Reading):
        return ()
    language = node.source.language
    respell = language.readings.get(node.kind) if language else None
    if node.kind == NAME:
        members = [_dotted(node, path) for path in imported(node) if path != (node.value,)]
    else:
        members = [_dotted(node, path) for path in _loads(node) if len(path) > 1]
    return [*(respell(node) if respell else ()), *members]


def readings(node: Node) -> Sequence[Node]:
    """Return a node's spellings, and what it evaluates to where that is written elsewhere.

    The latter count only below a pattern's root: a mistake is reported where it is written, not
    again at every use of the name that holds it.
    """
    if node.kind in TRANSPARENT:
        return [inner, *spellings(node)] if (inner := node.part("")) else ()
    known = _READINGS.of(node.source)
    if node not in known:
        known[node] = ()  # ends the search at `a = b; b = a`
        known[node] = [*spellings(node), *_values(node)]
    return known[node]


def views(node: Node) -> Iterator[Node]:
    """Yield a node and all that it can be read as, however indirectly."""
    seen, stack = {node}, [node]
    while stack:
        yield (node := stack.pop())
        fresh = [reading for reading in readings(node) if reading not in seen]
        seen.update(fresh)
        stack.extend(reversed(fresh))


def definition(name: Node) -> Node | None:
    """Return the value of a name that is bound once."""
    found = bindings(name) if name.kind == NAME and not isinstance(name, Reading) else []
    if len(found) != 1 or (value := found[0].value) is None:
        return None
    # In its own definition, only a function can already mean its name.
    inside = value.start <= name.start < value.end
    return None if inside and value.bare().kind != FUNCTION else value


def string_value(node: Node) -> str | None:
    """Return the string that this code always evaluates to."""
    return next((view.value for view in views(node) if view.kind == STRING), None)


def is_joined(node: Node) -> bool:
    """Say whether this is the operator with which its language joins strings."""
    language = node.source.language
    return node.kind == BINARY and language is not None and node.value == language.strings.joiner


def is_constant(node: Node) -> bool:
    """Say whether this code holds nothing but literals."""
    stack, seen = [node], set()
    while stack:
        node = stack.pop().bare()
        if node in seen or node.kind in LITERALS or node.kind in (TEXT, LABEL):
            continue
        seen.add(node)
        if node.kind in (BINARY, UNARY, TEMPLATE):
            stack.extend(node.operands)
        elif value := definition(node) or next(iter(_own_values(node)), None):
            stack.append(value)
        else:
            return False
    return True


def dotted_names(node: Node, depth: int = 24) -> Iterator[str]:
    """Yield each dotted name of a name or member: `s` may also be `time.sleep`."""
    if not depth:
        return
    for view in views(node):
        if view.kind in (NAME, LABEL):
            yield view.value
        elif view.kind == MEMBER and len(view.operands) == 2:
            owner, member = view.operands
            ending = (view.value or ".") + member.value
            yield from (name + ending for name in dotted_names(owner, depth - 1))


def is_alias(binding: Binding) -> bool:
    """Say whether the bound name can be read as what it is bound to."""
    value = binding.value
    return bool(
        binding.paths or (value and (_is_value(value) or _is_reference(value) or _loaded(value)))
    )


def _values(node: Node) -> Iterator[Node]:
    if node.kind == NAME:
        value = definition(node)
        if value and (_is_value(value) or _loaded(value) or _passes_on(node, value)):
            yield value
    elif isinstance(node, Reading):
        return
    elif node.kind == TEMPLATE or is_joined(node):
        if (folded := _folded(node)) is not None:
            yield Reading(node, STRING, folded)
    else:
        yield from (_dotted(node, path) for path in _loads(node) if len(path) == 1)
        yield from _own_values(node)


def _own_values(node: Node) -> Iterable[Node]:
    language = node.source.language
    evaluate = language.values.get(node.kind) if language else None
    return evaluate(node) if evaluate and not isinstance(node, Reading) else ()


def _folded(node: Node) -> str | None:
    """Return the string that constant pieces make when joined."""
    pieces, stack = [], list(node.operands)
    while stack:
        part = stack.pop().bare()
        if is_joined(part):
            stack.extend(part.operands)
        elif (piece := part.value if part.kind == TEXT else string_value(part)) is None:
            return None
        else:
            pieces.append(piece)
    return "".join(reversed(pieces))


def _is_value(value: Node) -> bool:
    """Say whether this is a literal, a message or a function."""
    value = value.bare()
    if value.kind in (BINARY, UNARY):
        return _is_message(value) or all(
            node.kind in LITERALS or node.kind in (BINARY, UNARY, *TRANSPARENT)
            for node in value.walk()
        )
    language = value.source.language
    if value.kind == CALL and language and language.names:
        return language.names.formats(value)
    return value.kind in LITERALS or value.kind in (TEMPLATE, FUNCTION)


def _is_message(value: Node) -> bool:
    while (is_joined(value) or (value.kind == BINARY and value.value == "%")) and len(
        value.operands
    ) == 2:
        value, right = (operand.bare() for operand in value.operands)
        if {value.kind, right.kind} & {STRING, TEMPLATE}:
            return True
    return False


def _is_reference(value: Node) -> bool:
    value = value.bare()
    if value.kind == INDEX and value.children[-1].kind == STRING:
        return True
    return value.kind in (NAME, MEMBER) or any(each.kind == MEMBER for each in spellings(value))


def _passes_on(name: Node, value: Node) -> bool:
    """A name for a name or a member stands for it, unless it may keep a value that is since gone."""
    if not _is_reference(value):
        return False
    node = name
    while node.parent and node.parent.kind in TRANSPARENT:
        node = node.parent
    parent = node.parent
    if parent and parent.kind in (CALL, NEW, MEMBER, INDEX) and node is parent.children[0]:
        return True
    if parent and parent.kind == ASSIGN and node is parent.operands[0]:
        return False  # `const n = a.b` does not write to `a.b`
    return bool(parent and _names_another(parent, node)) or not _is_written(value.bare())


def _is_written(reference: Node) -> bool:
    """Say whether the file gives a new value to this name or member."""
    if reference.kind == NAME:
        return sum(not each.paths for each in bindings(reference)) > 1
    if reference.kind not in (MEMBER, INDEX):
        return False
    write = re.escape(reference.text.encode()) + rb"(?:\+\+|--|\s*[-+*/|&?]{0,2}=(?![=>]))"
    return re.search(write, reference.source.data) is not None


def _names_another(parent: Node, node: Node) -> bool:
    operands = parent.operands
    return parent.kind == ASSIGN and node is operands[-1] and node is not operands[0]


def imported(name: Node) -> list[DottedPath]:
    """Return the paths that a name may be imported from."""
    found = bindings(name)
    if not found:
        return [(*module, name.value) for module in wildcards(name.source)]
    # `try: import a as x` beside `except ImportError: x = None` is still the import.
    imports = [path for binding in found for path in binding.paths]
    others = [binding.value for binding in found if not binding.paths]
    if imports and all(value and value.kind in LITERALS for value in others):
        return imports
    value = definition(name)
    return list(_loaded(value)) if value else []


def _loaded(node: Node) -> tuple[DottedPath, ...]:
    """Return the paths of `require("a")`, or of a member or destructured part of it."""
    members: list[str] = []
    while not (paths := _loads(node := node.bare())):
        forms = () if node.kind == NAME else (node,) if node.kind == MEMBER else spellings(node)
        member = next((form for form in forms if form.kind == MEMBER), None)
        if member is None or len(member.operands) != 2:
            return ()
        node = member.operands[0]
        members.insert(0, member.operands[1].value)
    members = [name for name in members if name != "default"]
    own_name = [(members[-1],)] if members else []
    return (*((*path, *members) for path in paths), *own_name)


def _loads(node: Node) -> tuple[DottedPath, ...]:
    language = node.source.language
    return language.names.loads(node) if language and language.names else ()


def _dotted(origin: Node, path: DottedPath) -> Node:
    language = origin.source.language
    separator = language.names.separator if language and language.names else ""
    node = Reading(origin, NAME, path[0])
    for member in path[1:]:
        node = Reading(origin, MEMBER, separator, (node, Reading(origin, LABEL, member)))
    return node
