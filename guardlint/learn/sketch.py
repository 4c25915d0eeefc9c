"""Write real code as a pattern: what a fix changed and what names the API stay, the rest are holes."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from guardlint.learn import roles
from guardlint.learn.changes import shape
from guardlint.learn.printing import REST, WRITTEN, listed, spliced, tidy
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node

# Parts with no meaning of their own, which stay whenever their parent does.
_FRAMES = frozenset({t.LABEL, t.TOKEN, t.TEXT, t.ARGUMENTS, t.PARAMETERS, t.BLOCK, t.STATEMENT})
_LISTS = frozenset({t.ARGUMENTS, t.PARAMETERS, t.OBJECT, "dictionary", "elements", "array"})
# A function is known by one of these, where it is not known by its name.
_SIGNATURE = ("?decorator", "?default")
_NO_SUBCOMMANDS = frozenset(
    {"cd", "pushd", "rm", "cp", "mv", "ln", "mkdir", "cat", "echo", "grep", "read", "curl", "wget"}
)
OWNERS = ("full", "spelt", "hole")
FALLBACKS = ("||", "??", "?:", "or")


class Style(NamedTuple):
    """One rung of the ladder: how much of the code that the fix left alone is written out."""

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
    """One anchor's old code as a pattern, and then its new code with the same holes.

    `cost` grows with each choice that a person would be unlikely to make.
    """

    def __init__(
        self,
        anchor: Node,
        style: Style,
        gone: Sequence[Node] = (),
        came: Sequence[Node] = (),
        place: Node | None = None,
    ) -> None:
        self.style = style
        self.cost = 0.0
        # The words that the pattern keeps, and its holes that stand before a dot.
        self.words: list[str] = []
        self.owners: list[str] = []
        # Names that the new code brings in.
        self.introduced: list[Node] = []
        self._anchor = anchor
        self._came = {part for node in came for part in node.walk()}
        carried = {shape(part) for part in self._came}
        self._gone = {part for node in gone for part in node.walk()}
        self._changed = {part for part in self._gone if shape(part) not in carried}
        self._touched = {node.bare() for node in gone}
        ends = [*gone, *filter(None, [place])]
        self._path = {anchor, *(each for node in ends for each in (node, *node.ancestors()))}
        self._holes: dict[int, str] = {}
        self._folded: set[int] = set()
        self.pattern = tidy(self._old(anchor), anchor)

    def fixed(self, node: Node, *, loose: bool = False) -> str:
        """Return new code in the pattern's terms. `loose` accepts any value that it sets."""
        self.introduced = []
        return tidy(self._new(node, loose), node)

    def hole_of(self, node: Node) -> str:
        return self._holes.get(shape(node), "")

    def _old(self, node: Node) -> str:
        if node.kind in t.TRANSPARENT:
            inner = self._old(node.bare())
            loose = node.bare().kind in (t.BINARY, t.UNARY, t.ASSIGN, "await")
            return f"({inner})" if loose and not re.fullmatch(r"\$\w+", inner) else inner
        if self.style.any_value and node in self._touched:
            holes = [*map(self._hole, node.children)] if node.kind == t.ARGUMENTS else []
            return listed(node, holes) if holes else self._hole(node)
        if self._is_any_callee(node):
            return self._hole(node, "FUNCTION")
        if roles.is_owner(node) and node is not self._anchor and not self._is_edited(node):
            return self._owner(node)
        if node.kind == t.NAME:
            return self._name(node)
        if not self._stays(node):
            return self._hole(node)
        if node.kind == t.LABEL and self._is_any_method(node):
            return self._hole(node, "NAME" if node.role else "METHOD")
        if node.kind == t.STRING and " " in node.value and node in self._changed - self._touched:
            return '"..."'
        if node.kind in (t.LABEL, *t.LITERALS) or (node in self._changed and not node.children):
            self.words.append(node.value)
        if node.kind == "clause":
            self.words.append(node.value)
        if node.kind == "command":
            return listed(node, [*(self._word(child, node) for child in node.children), REST])
        if node.kind == t.TEMPLATE:
            return self._template(node, self._old, self._path)
        if node.kind in (*_LISTS, t.BLOCK):
            return listed(node, [self._item(child, node) for child in node.children])
        return spliced(node, self._old, self._path)

    def _is_edited(self, node: Node) -> bool:
        local = node.kind == t.NAME and roles.origin(node) == "local"
        return (node in self._path or node in self._changed) and not local

    def _stays(self, node: Node) -> bool:
        if node.kind in _FRAMES or node in self._path or node in self._changed:
            return True
        if roles.is_callee(node) or node.role in WRITTEN:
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
        unordered = node.role.startswith((t.OPTIONAL, t.KEYWORD))
        whole = not self.style.open and parent.kind == t.BLOCK and parent in self._gone
        if node in self._path or whole or (node in self._changed and not self.style.open):
            return self._old(node)
        if self.style.open or unordered or parent.kind != t.ARGUMENTS:
            self._folded.add(shape(node))
            return "" if node.role.startswith(t.OPTIONAL) else REST
        return self._old(node)

    def _word(self, node: Node, command: Node) -> str:
        """A program is named by its first word and by a subcommand, as in `git commit`."""
        named = command.children[: 1 if command.children[0].value in _NO_SUBCOMMANDS else 2]
        if node in named and re.fullmatch(r"[a-z][\w./-]*", node.text):
            self.words.append(node.value)
            return node.text
        return self._item(node, command)

    def _name(self, node: Node) -> str:
        # In SQL's `INDEX name`, the words before the last are keywords.
        if node.parent and node.parent.kind == "phrase" and node is not node.parent.children[-1]:
            return node.text
        if roles.is_callee(node) or node in self._path or node in self._changed:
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
        # In full, a common word cannot be taken for another module's, and an alias does not matter.
        telling = roles.is_distinctive(node.value) and full.endswith(f".{node.value}")
        self.cost += 0.1 * (full != node.value and telling != (self.style.owner == "spelt"))
        return node.value if self.style.owner == "spelt" else full

    def _owner(self, node: Node) -> str:
        """An API is known by its module, or by its own name where any object may have it."""
        member, first = roles.outer(node) or node, roles.head(node)
        distinctive = roles.is_distinctive(roles.api_name(member))
        where = roles.origin(first) if first.kind == t.NAME else "local"
        if node.kind in roles.CALLS and distinctive and not node.children[-1].children:
            where = "local"
        if where in ("module", "unknown") and roles.is_local(first):
            # A module's logger, or a library that an example does not import; or just a variable.
            where = "import" if roles.is_callee(member) and not distinctive else "local"
        if node.kind in roles.CALLS and self.style.owner != "hole":
            self.cost += 0.2
            self._path.add(node)
            return spliced(node, self._old, self._path)
        if self.style.owner == "hole" or node.kind not in (t.NAME, t.MEMBER):
            shared = where != "local"
            self.cost += (0.7 if shared else 0) if distinctive else (1.6 if shared else 0.45)
            self.owners += [] if shared else [self._hole(node)]
            return self._hole(node)
        if node.kind == t.NAME:
            self.cost += (0.9 if distinctive else 0.5) * (where == "local")
            return self._spelt(node)
        self.words.append(roles.api_name(node))
        if where != "local":
            return spliced(node, self._old, self._path)
        self.cost += 0.6 if distinctive else 0.2
        return f"{self._hole(node.operands[0])}.{roles.api_name(node)}"

    def _is_any_method(self, label: Node) -> bool:
        member = label.parent
        if not self.style.any_method or member is None or label in self._changed | self._touched:
            return False
        if label.role == t.NAME_ROLE:
            return member is self._anchor and any(p.role in _SIGNATURE for p in self._path)
        called = roles.is_callee(member) and roles.outer(member) is self._anchor
        return member.kind == t.MEMBER and (
            called or (member is self._anchor and roles.is_callee(member))
        )

    def _is_any_callee(self, node: Node) -> bool:
        """A keyword names an API too, whatever takes it."""
        if not (self.style.any_method and self.style.owner == "hole") or node in self._path:
            return False
        arguments = self._anchor.children[-1].children if self._anchor.children else ()
        keyed = any(each in self._path and roles.is_keyed(each) for each in arguments)
        return keyed and roles.is_callee(node) and roles.outer(node) is self._anchor

    def _template(self, node: Node, write: Callable[[Node], str], wanted: set[Node]) -> str:
        """The wording of a message is its own, so only one expression in it is kept."""
        parts = [child for child in node.operands if child.kind != t.TEXT]
        part = next((each for each in parts if each in wanted), parts[0])
        opening = re.match(r"\w*[\"'`]", node.text)
        if opening is None:
            return self._hole(node)
        dollar = "$" * ("${" in node.text and opening[0] in ("`", '"'))
        return f"{opening[0]}...{dollar}{{{write(part)}}}...{opening[0][-1]}"

    def _hole(self, node: Node, name: str = "") -> str:
        if shape(node) not in self._holes:
            name = name or _hole_name(node)
            taken = self._holes.values()
            numbered = (f"${name}{n if n > 1 else ''}" for n in range(1, len(taken) + 2))
            self._holes[shape(node)] = next(each for each in numbered if each not in taken)
        return self._holes[shape(node)]

    def _new(self, node: Node, loose: bool) -> str:
        fresh = node in self._came and node.kind in t.LITERALS and not self._gone
        if shape(node) in self._holes and not fresh:
            return self._holes[shape(node)]
        if node.kind == t.NAME:
            return self._new_name(node, loose)
        if node.kind == t.TEMPLATE and node not in self._came and self._came & {*node.children}:
            return self._template(node, lambda part: self._new(part, loose), self._came)
        if loose and self._is_appended(node):
            return f"({REST})" if node.kind == t.ARGUMENTS else "$_"
        if loose and node in self._came and roles.is_keyed(node):
            key = node.children[0]
            return spliced(node, lambda part: part.text if part is key else "$_", node.children)
        if node.kind in (*_LISTS, t.BLOCK, "command"):
            items = [self._new_item(child, loose) for child in node.children]
            if node.kind == "command" and (
                node not in self._came or shape(node) == shape(self._anchor)
            ):
                items.append(REST)
            keyed = any(child.role.startswith(t.KEYWORD) for child in node.children)
            return listed(node, [REST, *items] if loose and keyed and REST not in items else items)
        written = {shape(part) for part in self._anchor.children if part in self._path}
        kept = [
            c for c in node.children if shape(c) in written or not self._came.isdisjoint(c.walk())
        ]
        return spliced(node, lambda child: self._new(child, loose), kept)

    def _is_appended(self, node: Node) -> bool:
        """After `cd dir ||` or `send().catch`, anything will do."""
        parent = node.parent
        if parent is None or node is not parent.children[-1]:
            return False
        if parent.value not in FALLBACKS and not (node.kind == t.ARGUMENTS and node.children):
            return False
        return parent in self._came and shape(self._anchor) in map(shape, parent.children[0].walk())

    def _new_name(self, node: Node, loose: bool) -> str:
        if node.parent and node.parent.kind == "phrase":
            return node.text
        if node.value in self.words:
            return node.value if self.style.owner == "spelt" else roles.full_name(node)
        self.introduced.append(node)
        return "$_" if loose and roles.origin(node) == "local" else node.value

    def _new_item(self, node: Node, loose: bool) -> str:
        if shape(node) in self._folded and (node not in self._came or self._gone):
            return "" if node.role.startswith(t.OPTIONAL) else REST
        return self._new(node, loose)


def plainest(node: Node, kept: Sequence[Node] = ()) -> str:
    """Return the pattern that a person would most likely write for a call or a member."""
    sketches = (Sketch(node, Style(owner), kept) for owner in OWNERS)
    return min(sketches, key=lambda sketch: sketch.cost).pattern


def outline(node: Node, kept: Node) -> str:
    """Return a compound statement as a pattern for any like it, whatever its bodies hold."""

    def part(each: Node) -> str:
        if each.kind == t.BLOCK or (
            each.kind in _LISTS and not each.start <= kept.start < each.end
        ):
            return listed(each, [REST])
        if each.kind == t.NAME and roles.is_local(each) and roles.origin(each) != "module":
            return "$_"
        return spliced(each, part, [c for c in each.children if c.role == "?handler"])

    return tidy(part(node), node)


def with_holes(node: Node) -> str:
    """Return code as it is written, with a hole for each of its local names."""
    source, text, at = node.source, "", node.start
    scoped = source.language is not None and source.language.names is not None
    for part in sorted(node.walk(), key=lambda each: each.start) if scoped else ():
        if part.kind != t.NAME or part.start < at or part.role.endswith("type"):
            continue
        owner = roles.outer(part) if roles.is_owner(part) else None
        # In `time.sleep(s)` the owner may be a module that the example does not import.
        if part.role == "?imported" or (
            roles.is_local(part) and not (owner and roles.is_callee(owner))
        ):
            hole = re.sub(r"[^A-Z0-9]", "_", part.value.upper())
            text, at = f"{text}{source.text(at, part.start)}${hole}", part.end
    return (text + source.text(at, node.end)).strip().rstrip(";")


def _hole_name(node: Node) -> str:
    """A hole is named for the last word of what stood there: `$URL` for `self.brokerUrl`."""
    parent = roles.outer(node)
    if parent and parent.kind == t.BINARY:
        return "LEFT" if parent.children[0].bare() is node else "RIGHT"
    name = roles.api_name(node) if node.kind in (t.NAME, t.MEMBER) else ""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)
    if words and len(words[-1]) <= 12 and name not in roles.SELF:
        return str(words[-1].upper())
    return "OBJECT" if roles.is_owner(node) else "VALUE"
