"""Tell the parts of some code that name an API from those that only this place has."""

from __future__ import annotations

import re

from guardlint.syntax import tree as t
from guardlint.syntax.conventions import Idioms
from guardlint.syntax.meaning import imported, spellings
from guardlint.syntax.scopes import bindings
from guardlint.syntax.tree import Node

CALLS = (t.CALL, t.NEW)
# Kinds whose first part says what they call, use or make.
_HEADED = (*CALLS, t.DECORATOR, "command", "composite_literal")
SELF = ("self", "this", "cls")
# A word this long, such as `overwrite`, seldom names two unrelated things.
_RARE_LENGTH = 8


def origin(name: Node) -> str:
    """Return where a name is from: "import", "module", "local", or "unknown"."""
    found = bindings(name)
    if any(binding.paths for binding in found) or (found and imported(name)):
        return "import"
    if name.value in SELF or any(b.scope is not None and b.scope.parent for b in found):
        return "local"
    return "module" if found else "unknown"


def is_required(node: Node) -> bool:
    """Say whether this is in a statement that only brings in a module: `const fs = require("fs")`."""
    names = node.source.language.names if node.source.language else None
    own = [
        x.children[-1].bare()
        for x in node.statement().children
        if x.role == "?declarator" and x.children
    ]
    loaded = [each.children[0] if each.kind == t.MEMBER else each for each in own]
    return bool(names and loaded and all(map(names.loads, loaded)))


def is_local(name: Node) -> bool:
    """Say whether another place with the same mistake would have another name here."""
    where = origin(name)
    if where in ("local", "import"):
        return where == "local"
    return not (name.value[:1].isupper() or is_callee(name) or is_type(name))


def is_type(name: Node) -> bool:
    kind = name.parent.kind if name.parent else ""
    return "type" in name.role or kind.endswith("_type") or (kind, name.role) == (t.PARAMETER, "")


def is_variable(node: Node) -> bool:
    return node.kind == t.NAME and is_local(node)


def is_callee(node: Node) -> bool:
    parent = outer(node)
    if parent is None or not (parent.kind in _HEADED or is_tag(parent)):
        return False
    return bool(parent.operands) and parent.operands[0].bare() is node


def is_tag(node: Node) -> bool:
    return bool((idioms := idioms_of(node)) and node.kind == idioms.tag)


def is_attribute(node: Node) -> bool:
    return bool((idioms := idioms_of(node)) and node.kind == idioms.attribute)


def idioms_of(node: Node) -> Idioms | None:
    return node.source.language.idioms if node.source.language else None


def is_set(node: Node) -> bool:
    """Say whether this is assigned to, as the member in `element.innerHTML = text` is."""
    parent = outer(node)
    return parent is not None and parent.kind == t.ASSIGN and parent.operands[0].bare() is node


def is_owner(node: Node) -> bool:
    """Say whether this stands before a dot or a subscript."""
    parent = outer(node)
    return bool(parent and parent.kind in (t.MEMBER, t.INDEX) and parent.operands[0].bare() is node)


def is_shared_owner(owner: Node) -> bool:
    """Say whether other files would spell this owner the same way, as they do a module."""
    member, first = outer(owner) or owner, head(owner)
    distinctive = is_distinctive(api_name(member))
    if first.kind != t.NAME or origin(first) == "local":
        return False
    if owner.kind in CALLS and distinctive:
        return False  # as in `getInstance().sendList`, where a variable could hold the result
    if origin(first) != "import" and is_local(first):
        # `logger.warn(...)` names a module's logger, or a library that an example does not import.
        return owner is first and is_callee(member) and not distinctive
    return True


def is_keyed(node: Node) -> bool:
    """Say whether this is a keyword argument, or an entry of an object."""
    keyed = node.kind == t.PAIR or is_attribute(node) or node.role.startswith(t.KEYWORD)
    return keyed and len(node.children) == 2


def is_setting(node: Node) -> bool:
    """Say whether this is a value that is given to something, and that another place may vary."""
    parent = outer(node)
    if parent is None or (is_keyed(parent) and parent.children[0] is node):
        return False
    return is_keyed(parent) or (parent.kind == t.ARGUMENTS and node.kind in t.LITERALS)


def is_keyword(node: Node) -> bool:
    """Say whether this is a word before the last of a phrase, such as the `INDEX` of `INDEX name`."""
    parent = node.parent
    return parent is not None and parent.kind == "phrase" and node is not parent.children[-1]


def is_distinctive(word: str) -> bool:
    """Say whether a member's name can stand for an API without its owner's."""
    return len(word) >= _RARE_LENGTH or bool(re.search(r"[a-z][A-Z]|[a-z]_[a-z]", word))


def words_of(name: str) -> list[str]:
    return re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)


def outer(node: Node) -> Node | None:
    """Return a node's parent, beyond any parentheses and casts."""
    return next((each for each in node.ancestors() if each.kind not in t.TRANSPARENT), None)


def head(node: Node) -> Node:
    """Return what a chain of members and calls starts with."""
    while (node := node.bare()).kind in (t.MEMBER, t.INDEX, *CALLS) and node.operands:
        node = node.operands[0]
    return node


def api_name(node: Node) -> str:
    """Return the last name of what a call or member refers to."""
    node = node.operands[0].bare() if node.kind in CALLS and node.operands else node
    if node.kind == t.MEMBER:
        return node.operands[-1].value
    return node.value if node.kind in (t.NAME, t.LABEL) else ""


def calls(statement: Node) -> list[Node]:
    """Return the calls that a statement itself makes, outermost first."""
    found, stack = [], [statement]
    while stack:
        node = stack.pop()
        if node.kind in CALLS and api_name(node):
            found.append(node)
        stack.extend(child for child in reversed(node.children) if child.kind != t.BLOCK)
    return found


def has_body(node: Node) -> bool:
    return any(part.kind == t.BLOCK for part in node.walk())


def spelling(name: Node) -> str:
    """Return a name as a pattern should spell it: an alias or a common word needs its module."""
    if not spellings(name) or is_relative(import_of(name)):
        return name.value
    spelt = (each.text for each in spellings(name))
    full = next((text for text in spelt if re.fullmatch(r"\w+(\.\w+)*", text)), name.value)
    is_plain = is_distinctive(name.value) or is_owner(name) or name.value[0].isupper()
    # Alone, the `datetime` of `datetime.datetime` would be taken for its module.
    is_own_end = full.endswith(f".{name.value}") and not full.startswith(f"{name.value}.")
    return name.value if is_plain and is_own_end else full


def is_known_anywhere(name: Node) -> bool:
    """Say whether a name is built in, or has an import that means the same in every folder."""
    if origin(name) == "import":
        return bool(statement := import_of(name)) and not is_relative(statement)
    return origin(name) == "unknown" and (is_owner(name) or not is_local(name))


def is_relative(statement: str) -> bool:
    """Say whether an import would mean another module in another folder."""
    return re.search(r"from \.|[\"']\.", statement) is not None


def import_of(name: Node) -> str:
    """Return a statement that brings in this name and, where that is easily cut out, no other."""
    source = name.source
    names = source.language.names if source.language else None
    # With two imports, as in a `try` and its handler, neither is the one to copy.
    is_imported = origin(name) == "import" and len({x.paths for x in bindings(name)}) == 1
    for offset in source.occurrences(name.value.encode()) if is_imported else ():
        leaf = source.root.at(offset)
        binding = names.binding(leaf) if names else None
        if binding is None or binding.name != name.value:
            continue
        whole = leaf.enclosing(t.IMPORT)
        if whole is None:
            return leaf.statement().text
        text = whole.text
        listed = [child for child in whole.children if "imported" in (child.role[1:], child.kind)]
        if len(listed) > 1 and "{" not in source.text(listed[0].end, listed[-1].start):
            own = next((each for each in listed if each.start <= offset < each.end), listed[0])
            before = source.text(whole.start, listed[0].start).rstrip("(\r\n\t ")
            after = source.text(listed[-1].end, whole.end).strip(",)\r\n\t ")
            text = f"{before} {own.text} {after}".strip()
        return text if re.search(r"\bimport\b", text) else f"import {text}"
    return ""
