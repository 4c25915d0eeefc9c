"""Write real code as a pattern: what a fix changed and what names the API stay, the rest are holes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from guardlint.learn import roles
from guardlint.learn.changes import shape
from guardlint.learn.printing import LISTS, REST, WRITTEN, bracketed, in_template, spliced, tidy
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node

# Parts with no meaning of their own, which stay whenever their parent does.
_FRAMES = frozenset(
    {t.LABEL, t.TOKEN, t.TEXT, t.ARGUMENTS, t.PARAMETERS, t.BLOCK, t.STATEMENT, t.LIST}
)
# A function is known by one of these, where it is not known by its name.
_SIGNATURE = ("?decorator", "?default")
# The word after one of these programs is a file or a text.
_NO_SUBCOMMANDS = frozenset(
    {"cd", "pushd", "rm", "cp", "mv", "ln", "mkdir", "cat", "echo", "grep", "read", "curl", "wget"}
)
# The cost of a hole for an owner, by whether that is shared and its member's name is distinctive.
_OWNER_AS_HOLE = {(False, True): 0, (False, False): 0.45, (True, True): 0.7, (True, False): 1.6}
OWNERS = ("full", "spelt", "hole")


class Style(NamedTuple):
    """How much of the code that the fix left alone is written out."""

    # What stands before the API's dot: "spelt" as it is, in "full" with its module, or a "hole".
    owner: str = "full"
    # Arguments and statements that the fix left alone are `...`, and not a hole each.
    open: bool = True
    literals: bool = False
    # The local names that the fix touched stay.
    names: bool = False
    # The outermost method's name is a hole.
    any_method: bool = False
    # What the fix put in a wrapper is a hole: the mistake is where it goes, whatever it is.
    any_value: bool = False


class Sketch:
    """The code at `anchor` as a pattern, where a fix replaced the nodes `gone` with `came`.

    `kept` is a further node that must be written out. `cost` grows with each choice that a person
    would be unlikely to make.
    """

    def __init__(
        self,
        anchor: Node,
        style: Style,
        gone: Sequence[Node] = (),
        came: Sequence[Node] = (),
        kept: Node | None = None,
    ) -> None:
        self.style = style
        self.cost = 0.0
        # The words that the pattern keeps, and its holes that stand before a dot.
        self.words: list[str] = []
        self.owners: list[str] = []
        self.anchor = anchor
        # The nodes that the fix put in and took out, at any depth.
        self.came = {part for node in came for part in node.walk()}
        self.gone = {part for node in gone for part in node.walk()}
        # Of those taken out, the ones that the new code lacks, and the outermost ones.
        carried = {shape(part) for part in self.came}
        self._changed = {part for part in self.gone if shape(part) not in carried}
        self._outermost = {node.bare() for node in gone}
        # The nodes on the way from the anchor to the change, which are all written out.
        ends = [*gone, *filter(None, [kept])]
        self.path = {anchor, *(each for node in ends for each in (node, *node.ancestors()))}
        # By `shape`: the code that each hole stands for, and the code that `...` stands for.
        self._holes: dict[int, str] = {}
        self.folded: set[int] = set()
        self.pattern = tidy(self._write(anchor), anchor)

    def hole_of(self, node: Node) -> str:
        return self._holes.get(shape(node), "")

    def _write(self, node: Node) -> str:
        if node.kind in t.TRANSPARENT:
            inner = self._write(node.bare())
            loose = node.bare().kind in (t.BINARY, t.UNARY, t.ASSIGN, "await")
            return f"({inner})" if loose and not re.fullmatch(r"\$\w+", inner) else inner
        if self.style.any_value and node in self._outermost:
            holes = [*map(self._hole, node.children)] if node.kind == t.ARGUMENTS else []
            return bracketed(node, holes) if holes else self._hole(node)
        if self._is_any_callee(node):
            return self._hole(node, "FUNCTION")
        if roles.is_owner(node) and node is not self.anchor and not self._is_edited(node):
            return self._owner(node)
        if node.kind == t.NAME:
            return self._name(node)
        return self._written_out(node) if self._stays(node) else self._hole(node)

    def _written_out(self, node: Node) -> str:
        if node.kind == t.LABEL and self._is_any_method(node):
            return self._hole(
                node, "METHOD" if node.parent and roles.is_callee(node.parent) else "NAME"
            )
        if node.kind == t.STRING and " " in node.value and node in self._changed - self._outermost:
            return '"..."'
        changed_word = node in self._changed and not node.children
        if changed_word or node.kind in (t.LABEL, "clause", *t.LITERALS):
            self.words.append(node.value)
        if node.kind == "command":
            return bracketed(node, [*(self._word(child, node) for child in node.children), REST])
        if node.kind == t.TEMPLATE:
            return in_template(node, self._write, self.path) or self._hole(node)
        if node.kind in (*LISTS, t.BLOCK):
            return bracketed(node, [self._item(child, node) for child in node.children])
        return spliced(node, self._write, self.path)

    def _is_edited(self, node: Node) -> bool:
        local = node.kind == t.NAME and roles.origin(node) == "local"
        return (node in self.path or node in self._changed) and not local

    def _stays(self, node: Node) -> bool:
        """Say whether a node is written out, and not as a hole."""
        if node.kind in _FRAMES or node in self.path or node in self._changed:
            return True
        if roles.is_callee(node) or roles.is_set_member(node) or node.role in WRITTEN:
            return True
        imported = node.kind == t.MEMBER and roles.origin(roles.head(node)) == "import"
        parent = node.parent
        if imported and parent and parent.kind == t.INDEX and node is parent.children[0]:
            return True
        fixed = imported or node.kind in t.LITERALS
        if fixed and self.style.literals:
            self.cost += 0.1 if node.kind == t.CONSTANT else 0.5
        return fixed and self.style.literals

    def _item(self, node: Node, parent: Node) -> str:
        """Write an argument, an entry or a statement of a list."""
        unordered = node.role.startswith((t.OPTIONAL, t.KEYWORD))
        whole = not self.style.open and parent.kind == t.BLOCK and parent in self.gone
        if node in self.path or whole or (node in self._changed and not self.style.open):
            return self._write(node)
        if self.style.open or unordered or parent.kind != t.ARGUMENTS:
            self.folded.add(shape(node))
            return "" if node.role.startswith(t.OPTIONAL) else REST
        return self._write(node)

    def _word(self, node: Node, command: Node) -> str:
        """Write a word of a command. The program and its subcommand stay, as in `git commit`."""
        named = command.children[: 1 if command.children[0].value in _NO_SUBCOMMANDS else 2]
        if node in named and re.fullmatch(r"[a-z][\w./-]*", node.text):
            self.words.append(node.value)
            return node.text
        return self._item(node, command)

    def _name(self, node: Node) -> str:
        # In SQL's `INDEX name`, the words before the last are keywords.
        if node.parent and node.parent.kind == "phrase" and node is not node.parent.children[-1]:
            return node.text
        if roles.is_callee(node) or node in self.path or node in self._changed:
            if roles.is_callee(node) or roles.is_owner(node) or not roles.is_local(node):
                return self._spelt(node)
            if self.style.names:
                self.cost += 0.5 if roles.is_distinctive(node.value) else 0.9
                return self._spelt(node)
        elif self.style.literals and not roles.is_local(node):
            self.cost += 0.5
            return self._spelt(node)
        return self._hole(node)

    def _spelt(self, node: Node) -> str:
        self.words.append(node.value)
        full = roles.full_name(node)
        # A distinctive name is best as it is spelt. A common one, or an alias, needs its module.
        telling = roles.is_distinctive(node.value) and full.endswith(f".{node.value}")
        self.cost += 0.1 * (full != node.value and telling != (self.style.owner == "spelt"))
        return node.value if self.style.owner == "spelt" else full

    def _owner(self, node: Node) -> str:
        """Write what stands before a dot. It matters least where the member's name is distinctive."""
        distinctive = roles.is_distinctive(roles.api_name(roles.outer(node) or node))
        shared = roles.is_shared_owner(node)
        if node.kind in roles.CALLS and self.style.owner != "hole":
            self.cost += 0.2
            self.path.add(node)
            return spliced(node, self._write, self.path)
        if self.style.owner == "hole" or node.kind not in (t.NAME, t.MEMBER):
            self.cost += _OWNER_AS_HOLE[shared, distinctive]
            self.owners += [] if shared else [self._hole(node)]
            return self._hole(node)
        if node.kind == t.NAME and not shared and self._starts_chain(node):
            return self._hole(node)
        if node.kind == t.NAME:
            self.cost += 0 if shared else 0.9 if distinctive else 0.5
            return self._spelt(node)
        self.words.append(roles.api_name(node))
        if shared:
            return spliced(node, self._write, self.path)
        self.cost += 0.6 if distinctive else 0.2
        return f"{self._hole(node.operands[0])}.{roles.api_name(node)}"

    def _starts_chain(self, owner: Node) -> bool:
        """Say whether this is the `a` of `a.get().b`, where the later names say enough."""
        call = roles.outer(roles.outer(owner) or owner)
        return call is not None and call is not self.anchor and roles.is_owner(call)

    def _is_any_method(self, label: Node) -> bool:
        member = label.parent
        if not self.style.any_method or member is None or label in self._changed | self._outermost:
            return False
        if label.role == t.NAME_ROLE:
            known = member.kind == t.CLASS or any(p.role in _SIGNATURE for p in self.path)
            return member is self.anchor and known
        if member is self.anchor and any(part.role == "?chain" for part in self.came):
            return True
        called = roles.is_callee(member) and roles.outer(member) is self.anchor
        return member.kind == t.MEMBER and (
            called or (member is self.anchor and roles.is_callee(member))
        )

    def _is_any_callee(self, node: Node) -> bool:
        """Say whether a callee may be a hole, because a keyword argument names the API."""
        if not (self.style.any_method and self.style.owner == "hole") or node in self.path:
            return False
        arguments = self.anchor.children[-1].children if self.anchor.children else ()
        keyed = any(each in self.path and roles.is_keyed(each) for each in arguments)
        return keyed and roles.is_callee(node) and roles.outer(node) is self.anchor

    def _hole(self, node: Node, name: str = "") -> str:
        if shape(node) not in self._holes:
            name = name or _hole_name(node)
            taken = self._holes.values()
            numbered = (f"${name}{n if n > 1 else ''}" for n in range(1, len(taken) + 2))
            self._holes[shape(node)] = next(each for each in numbered if each not in taken)
        return self._holes[shape(node)]


def plainest(node: Node, kept: Sequence[Node] = ()) -> str:
    """Return the pattern that a person would most likely write for a call or a member."""
    sketches = (Sketch(node, Style(owner), kept) for owner in OWNERS)
    return min(sketches, key=lambda sketch: sketch.cost).pattern


def _hole_name(node: Node) -> str:
    """Name a hole for the last word of what stood there: `$URL` for `self.brokerUrl`."""
    parent = roles.outer(node)
    if parent and parent.kind == t.BINARY:
        return "LEFT" if parent.children[0].bare() is node else "RIGHT"
    name = roles.api_name(node) if node.kind in (t.NAME, t.MEMBER) else ""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    if words and len(words[-1]) <= 12 and name not in roles.SELF:
        return str(words[-1].upper())
    return "OBJECT" if roles.is_owner(node) else "VALUE"


def anonymous(pattern: str) -> str:
    """Make each hole `$_`: one that shared a name with the match's would have to be the same code."""
    return re.sub(r"\$[A-Z][A-Z0-9_]*", "$_", pattern)
