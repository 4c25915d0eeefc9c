"""Tell the type of some code from what its own file says. Nothing is guessed, and no other file is read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from guardlint.syntax import tree as t
from guardlint.syntax.language import Types
from guardlint.syntax.meaning import definition, dotted_names, spellings
from guardlint.syntax.scopes import bindings
from guardlint.syntax.source import Source, SourceCache
from guardlint.syntax.tree import Node, Reading

_NULLS = ("null", "undefined", "None", "nil")
# By an expression, by a variable's first declaration, and by a type's definition with a member's name.
_KNOWN: SourceCache[object, Node | None] = SourceCache()
_DEFINITIONS: SourceCache[str, Node | None] = SourceCache()


def type_names(node: Node) -> frozenset[str]:
    """Return each name of the code's type, such as `Pool`, `pg.Pool` and `Pool<Row>`; none if unknown."""
    language = node.source.language
    if language is None or language.names is None or language.names.types is None:
        return frozenset()
    reader = _Reader(node.source, language.names.types)
    found = reader.type_of(node)
    return _names(found) if found else frozenset()


def has_type(node: Node, wanted: Sequence[str]) -> bool | None:
    """None if its type is unknown. Only a final `*` is a wildcard: types hold stars of their own."""
    if not (names := type_names(node)):
        return None
    return any(
        name.startswith(each[:-1]) if each.endswith("*") else name == each
        for each in (text if text == "*" else plain_type(text) for text in wanted)
        for name in names
    )


def plain_type(text: str) -> str:
    """Spell a type as `type_names` does: without blanks, or marks for pointers and for what may be null."""
    bare = "".join(re.sub(r"^[*&?\\\s]+(?:mut\s)?|\?$", "", text.strip()).split())
    return re.sub(r"::|\\", ".", bare)


def _last(name: str) -> str:
    return plain_type(name).rpartition(".")[2]


def _names(type_: Node) -> frozenset[str]:
    head = _head(type_)
    dotted = set(map(plain_type, {*dotted_names(head)} or {head.text}))
    return frozenset({*dotted, *(_last(name) for name in dotted), plain_type(type_.text)})


def _head(type_: Node) -> Node:
    """Return a type without its arguments."""
    type_ = type_.bare()
    return type_.children[0].bare() if type_.kind == t.INDEX else type_


def _arguments(type_: Node) -> Sequence[Node]:
    if type_.kind == t.INDEX:
        return type_.children[1:]
    generics = type_.part("generics") or type_.part("?generics")
    return generics.children if generics else ()


class _Reader:
    """Each method gives the node that spells a type, or None."""

    def __init__(self, source: Source, types: Types) -> None:
        self.source, self.types = source, types
        self.known = _KNOWN.of(source)

    def type_of(self, node: Node) -> Node | None:
        if node not in self.known:
            self.known[node] = None  # ends the search at `a = b; b = a`
            self.known[node] = self._type_of(node)
        return self.known[node]

    def _type_of(self, node: Node) -> Node | None:
        if own := self.types.stated(node):
            return self._written(own)
        if node.kind in t.TRANSPARENT:
            inner = node.part("")
            # A cast that turns checking off hides the type only from the type checker.
            return self._written(node.part("type")) or (inner and self.type_of(inner))
        if node.kind == t.NEW and node.operands and node.operands[0].kind != t.ARGUMENTS:
            return self._written(node.operands[0])
        if node.kind == t.CALL and node.children:
            return self._returned(node, awaited=False)
        if node.kind == "await" and node.children:
            return self._awaited(node.children[-1])
        if node.kind == t.NAME:
            return self._of_name(node)
        if node.kind in self.types.destructurings:
            return self._written(self._annotation(node))
        if name := self.types.literals.get(_literal_kind(node)):
            return Reading(node, t.NAME, name)
        member = next((x for x in (node, *spellings(node)) if x.kind == t.MEMBER), None)
        return self._of_member(member) if member else None

    def _written(self, type_: Node | None) -> Node | None:
        """Return the type that an annotation names, without what only says that it may be null."""
        if type_ is None:
            return None
        if type_.kind == t.STRING:
            return self._written(self._quoted(type_))
        if type_.value == "|" or type_.kind in (t.GROUP, t.UNARY, *self.types.holders):
            parts = [x for x in type_.operands if x.text not in _NULLS and x.kind != t.TOKEN]
            return self._written(parts[0]) if len(parts) == 1 else None
        name = _last(_head(type_).text)
        if name in self.types.wrappers:
            return self._written(next(iter(_arguments(type_)), None))
        return None if name in self.types.untyped else type_

    def _quoted(self, string: Node) -> Node | None:
        """Return the name in an annotation that is written as a string."""
        found = re.fullmatch(r"([\w.]+)(?:\[([\w.]*).*\])?(?:\s*\|\s*None)?", string.value)
        if found is None:
            return None
        is_wrapper = _last(found[1]) in self.types.wrappers
        name = found[2] if is_wrapper else found[1]
        return Reading(string, t.NAME, name) if name else None

    def _of_name(self, name: Node) -> Node | None:
        if name.value in self.types.selves:
            owner = name.enclosing(t.CLASS)
            # A block of methods that stands apart from its type's definition names it last.
            named = [each for each in owner.operands if each.kind != t.BLOCK] if owner else []
            return (owner and owner.part(t.NAME_ROLE)) or next(reversed(named), None)
        found = bindings(name)
        # Where a declaration counts only from its place on, the latest hides the earlier ones.
        latest = [each for each in found if 0 < each.since <= name.start][-1:]
        sites = [each.site for each in latest or found if each.site]
        key = "variable", (sites and sites[0]) or None
        if key not in self.known:
            self.known[key] = None
            self.known[key] = self._agreed(sites)
        return self.known[key]

    def _of_member(self, member: Node) -> Node | None:
        owner = self._owner(member)
        if owner is None:
            return None
        key = owner, member.children[-1].value
        if key not in self.known:
            self.known[key] = None
            self.known[key] = self._agreed(list(self._fields(*key)))
        return self.known[key]

    def _owner(self, member: Node) -> Node | None:
        """Return the definition of the type whose member this is, if the file has it."""
        receiver = member.children[0]
        # The annotation of `{ a }: Props = f()` says more than the value does.
        if isinstance(member, Reading) and (key := member.children[-1].parent) and key.parent:
            braces = key.parent
            if braces.kind in self.types.destructurings and self._annotation(braces):
                receiver = braces
        around = receiver.enclosing(t.CLASS) if receiver.bare().text in self.types.selves else None
        if around and (around.part(t.NAME_ROLE) or len(around.operands) == 1):
            return around
        type_ = self.type_of(receiver)
        head = _head(type_) if type_ else receiver.bare()
        if type_ and head.kind not in (t.NAME, t.LABEL, t.MEMBER) and head.children:
            return head  # written out in place
        return self._defined(head.value) if head.kind in (t.NAME, t.LABEL) else None

    def _defined(self, name: str) -> Node | None:
        known = _DEFINITIONS.of(self.source)
        if name not in known:
            found = [
                leaf.parent
                for leaf in self._leaves(name, self.source.root)
                if leaf.role in (t.NAME_ROLE, "name", "") and leaf.parent
                if leaf.parent.kind in self.types.definitions
                if leaf.role or leaf.parent.kind != t.CLASS
            ]
            known[name] = found[0] if len(found) == 1 else None
        return known[name]

    def _leaves(self, name: str, within: Node) -> Iterator[Node]:
        places = self.source.occurrences(name.encode(), within.start, within.end) if name else ()
        return (
            leaf
            for leaf in map(within.at, places)
            if leaf.value in (name, self.types.field_prefix + name)
        )

    def _fields(self, owner: Node, name: str) -> Iterator[Node]:
        """Yield the places in a type's definition that declare or assign one of its members."""
        for leaf in self._leaves(name, owner):
            holder = leaf.parent
            if holder is None or holder is owner or self._inner_type(leaf, owner):
                continue
            if holder.kind == t.MEMBER:
                assign = holder.parent
                is_own = holder.children[0].text in self.types.selves
                if is_own and assign and assign.kind == t.ASSIGN and assign.operands[0] is holder:
                    yield holder
            elif self._declares_field(leaf, holder, owner):
                yield leaf

    def _declares_field(self, leaf: Node, holder: Node, owner: Node) -> bool:
        marks = {each.text for each in holder.children if each.role and each is not leaf}
        if holder.kind == t.FUNCTION:
            return leaf.role == t.NAME_ROLE and not marks.isdisjoint(self.types.getters)
        if leaf.role not in ("name", t.NAME_ROLE) and leaf is not next(iter(holder.operands), None):
            return False
        if holder.kind == t.PARAMETER:
            listed = holder.parent
            is_component = listed is not None and listed.parent is owner and not listed.role
            return is_component or not marks.isdisjoint(self.types.field_modifiers)
        function = leaf.enclosing(t.FUNCTION)
        if function and function.start >= owner.start:
            return False
        return holder.kind == t.ASSIGN or self._annotation(leaf) is not None

    def _inner_type(self, leaf: Node, owner: Node) -> bool:
        """Say whether a leaf belongs to another type that is written inside this one."""
        kinds = (*self.types.definitions, *self.types.records)
        around = list(takewhile(lambda each: each is not owner, leaf.ancestors()))
        # The body of a definition may itself be of a kind that can stand alone.
        return any(each.kind in kinds for each in around if each.parent is not owner)

    def _agreed(self, sites: Sequence[Node]) -> Node | None:
        """Return the type that a variable is declared with, or else the one that all its values have."""
        annotations = [each for each in map(self._annotation, sites) if each]
        if stated := [each for each in annotations if each.text not in self.types.inferred]:
            return _one(map(self._written, stated))
        values = [value for site in sites for value in _values(site)]
        kept = (each for each in values if each is None or each.bare().text not in _NULLS)
        return _one(each and self.type_of(each) for each in kept)

    def _annotation(self, site: Node) -> Node | None:
        holder = site.parent.parent if site.parent and site.parent.kind == t.LIST else site.parent
        if holder is None:
            return None
        if found := self.types.annotation(site, holder):
            return found
        outer = holder.parent if holder.role == "?declarator" else None
        return holder.part("?type") or holder.part("type") or (outer and outer.part("?type"))

    def _awaited(self, node: Node) -> Node | None:
        is_call = node.bare().kind == t.CALL
        type_ = self._returned(node.bare(), awaited=True) if is_call else self.type_of(node)
        if type_ and _last(_head(type_).text) in self.types.futures:
            return self._written(next(iter(_arguments(type_)), None))
        return type_

    def _returned(self, call: Node, awaited: bool) -> Node | None:
        callee = _head(call.children[0])
        function = self._function(callee)
        if function is None:
            return callee if self.types.calls_construct and self._is_class(callee) else None
        type_ = self._written(function.part("?type"))
        is_async = any(each.kind == t.TOKEN and each.value == "async" for each in function.children)
        names_future = type_ and _head(type_).text in self.types.futures
        if type_ is None or (is_async and not (awaited or names_future)):
            return None
        # A function's own type variable stands for whatever it was given.
        generics = function.part("?generics")
        variables = {each.value for each in generics.walk()} if generics else set()
        return None if variables & {x.value for x in type_.walk() if x.kind == t.NAME} else type_

    def _is_class(self, callee: Node) -> bool:
        """A class of another file is known by the capital that opens its name."""
        names = {_last(name) for name in dotted_names(callee)}
        return any(re.fullmatch(r"_?[A-Z]\w*[a-z]\w*", x) or self._defined(x) for x in names)

    def _function(self, callee: Node) -> Node | None:
        if callee.kind != t.MEMBER:
            value = definition(callee)
            return value.bare() if value and value.bare().kind == t.FUNCTION else None
        owner = self._owner(callee)
        leaves = self._leaves(callee.children[-1].value, owner) if owner else ()
        named = (leaf.parent for leaf in leaves if leaf.role == t.NAME_ROLE and leaf.parent)
        found = [
            x for x in named if x.kind == t.FUNCTION and x.enclosing(t.CLASS, t.FUNCTION) is owner
        ]
        return found[0] if len(found) == 1 else None


def _values(site: Node) -> Iterator[Node | None]:
    """Yield the value that a place gives its variable, if it gives one; None for one that is not known."""
    holder = site.parent
    if holder and holder.kind == t.ASSIGN and holder.operands[0] is site:
        yield from holder.operands[1:][-1:]
    elif holder and holder.kind == t.LIST and holder.parent and holder.parent.kind == t.ASSIGN:
        values = holder.parent.operands[-1]
        is_parallel = values.kind == t.LIST and len(values.children) == len(holder.children)
        yield (
            values.children[holder.children.index(site)]
            if is_parallel and values is not holder
            else None
        )
    elif holder and any(each.kind == t.MEMBER for each in spellings(holder)):
        yield holder  # one name of a destructuring
    elif holder and site.role == "?binding" and holder.role == "?item":
        yield holder.operands[0]  # a resource, as in `with Pool() as pool`
    else:
        yield None


def _one(types: Iterable[Node | None]) -> Node | None:
    found = list(types)
    heads = {each and _names(_head(each)) for each in found}
    return found[0] if len(heads) == 1 else None


def _literal_kind(node: Node) -> str:
    if node.kind == t.NUMBER:
        return "integer" if re.fullmatch(r"[\d_]+|0[xXoObB]\w+", node.text) else "fraction"
    if node.kind == t.CONSTANT and node.value.lower() in ("true", "false"):
        return "boolean"
    return "string" if node.kind in (t.STRING, t.TEMPLATE) else ""
