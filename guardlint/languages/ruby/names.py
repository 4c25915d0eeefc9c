"""How Ruby binds names, and the other ways in which a call can be read."""

from __future__ import annotations

from collections.abc import Iterator

from guardlint.syntax import tree as t
from guardlint.syntax.language import Binding, Names, Types
from guardlint.syntax.parts import as_call
from guardlint.syntax.scopes import bindings
from guardlint.syntax.tree import Node, Reading

_SENDERS = frozenset({"send", "public_send", "__send__", "try", "try!"})
_CHANGERS = frozenset({"concat", "prepend", "insert", "replace", "clear"})
_TARGETS = (t.LIST, "destructured_left_assignment", "rest_assignment", "destructured_parameter")


class _Sent(Reading):
    """A part of a call that `send` only refers to, so that no fix can edit it."""

    __slots__ = ()
    is_copy = True


def bare_call(name: Node) -> Iterator[Node]:
    """A name in lower case that is no variable calls a method."""
    if name.value[:1].islower() and name.value != "self" and not bindings(name):
        yield from as_call(name)


def without_receiver(member: Node) -> Iterator[Node]:
    """`Kernel.sleep` and `self.save` are `sleep` and `save`."""
    owner = member.children[0]
    if not member.value and owner.kind == t.NAME and owner.value in ("Kernel", "self"):
        yield Reading(member, t.NAME, member.children[-1].value)


def sent(call: Node) -> Iterator[Node]:
    """`a.send(:b, 1)` and `a.try(:b, 1)` are `a.b(1)`."""
    callee, arguments = call.children[0], call.children[-1]
    name = callee.children[-1] if callee.kind == t.MEMBER else callee
    if name.value in _SENDERS and arguments.children:
        method, *rest = arguments.children
        if method.kind == t.STRING or (method.kind == t.CONSTANT and method.value[0] == ":"):
            word = method.value.removeprefix(":")
            target = _Sent(method, t.NAME, word)
            if name is not callee:
                label = Reading(method, t.LABEL, word)
                target = _Sent(callee, t.MEMBER, "", [*callee.children[:-1], label])
            yield Reading(call, t.CALL, "", [target, _Sent(arguments, t.ARGUMENTS, "", rest)])


def frozen(call: Node) -> Iterator[Node]:
    """`"a".freeze` is `"a"`."""
    callee = call.children[0]
    if callee.kind == t.MEMBER and callee.children[-1].value == "freeze":
        yield callee.children[0]


def _is_gate(node: Node) -> bool:
    """Say whether a node hides the variables around it, as a method does and a block does not."""
    return node.parent is None or node.kind == t.CLASS or node.value == "def"


def _scopes(name: Node) -> Iterator[Node]:
    if name.parent and name.parent.kind == t.CALL and name.value[:1].islower():
        return  # what is called is a method, whatever variables there are
    for node in name.ancestors():
        if node.kind in (t.FUNCTION, t.CLASS) or node.parent is None:
            yield node
            if _is_gate(node) and not name.value[:1].isupper():
                return


def _binding(leaf: Node) -> Binding | None:
    if leaf.kind != t.NAME or leaf.value.startswith(("@", "$")):
        return None
    target = leaf
    while target.parent and target.parent.kind in _TARGETS:
        target = target.parent
    holder = target.parent
    if holder is None:
        return None
    if holder.kind == t.PARAMETER and not target.role:
        return Binding(leaf.value, holder.enclosing(t.FUNCTION), "parameter")
    is_target = holder.kind in (t.ASSIGN, "update") and target is holder.children[0]
    if not (is_target or target.role in ("?binding", "variable") or _is_changed(leaf, holder)):
        return None
    value = holder.operands[-1] if holder.kind == t.ASSIGN and target is leaf else None
    if value and value.kind == t.CALL:
        value = next(frozen(value), value)
    # A block may assign to a variable of the method around it.
    gates = (
        n for n in leaf.ancestors() if n.kind in (t.FUNCTION, t.CLASS, t.BLOCK) and _is_gate(n)
    )
    return Binding(leaf.value, next(gates, None), value=value)


def _is_changed(name: Node, holder: Node) -> bool:
    """Say whether a string is changed in place here, as by `a << b` or `a.strip!`."""
    if name is not holder.children[0] or not name.value[:1].islower():
        return False
    method = holder.children[-1].value if holder.kind == t.MEMBER else ""
    return holder.value == "<<" or method.endswith("!") or method in _CHANGERS


def _formats(call: Node) -> bool:
    return call.children[0].kind == t.NAME and call.children[0].value in ("format", "sprintf")


def _constructed(node: Node) -> Node | None:
    """`Pool.new` gives a `Pool`."""
    callee = node.children[0].bare() if node.kind == t.CALL else node
    is_new = callee.kind == t.MEMBER and callee.children[-1].value == "new"
    return callee.children[0] if is_new and callee.text[:1].isupper() else None


def _stated(node: Node) -> Node | None:
    is_field = node.kind == t.NAME and node.value.startswith("@")
    return _of_field(node) if is_field else _constructed(node)


def _of_field(field: Node) -> Node | None:
    """`@pool` is a `Pool` if its class gives it nothing else."""
    owner, source = field.enclosing(t.CLASS), field.source
    around = owner or source.root
    made = []
    for leaf in map(around.at, source.occurrences(field.value.encode(), around.start, around.end)):
        holder = leaf.parent
        if leaf.value != field.value or holder is None or leaf.enclosing(t.CLASS) is not owner:
            continue
        if holder.kind in _TARGETS:
            return None
        is_target = holder.kind in (t.ASSIGN, "update") and leaf is holder.children[0]
        if is_target and (value := holder.operands[-1].bare()).text != "nil":
            made.append(_constructed(value))
    return made[0] if len({each and each.text for each in made}) == 1 else None


_TYPES = Types(
    literals={"string": "String", "integer": "Integer", "fraction": "Float"},
    untyped=(),
    selves=("self",),
    stated=_stated,
)
NAMES = Names(_binding, _scopes, formats=_formats, types=_TYPES)
