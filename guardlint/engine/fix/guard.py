"""Try changes on a copy of the code, and say whether they do to the tree just what they should.

In the place of each change, the tree must be the template filled with its captures. Around it, the
tree must be as it was. No other part of a fix need foresee how a parser will read the new text.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from guardlint.engine.fix.placing import Change, in_order, moved
from guardlint.engine.fix.skeleton import Skeleton, parts, skeletons
from guardlint.model import GuardlintError
from guardlint.patterns.captures import CONTENT
from guardlint.syntax import tree as t
from guardlint.syntax.grammar import errors
from guardlint.syntax.source import Source, SourceCache
from guardlint.syntax.tree import Node, Reading

TEXTS = frozenset({t.STRING, t.TEXT, t.UNKNOWN, t.SYMBOL, t.LABEL})
_KEYS: SourceCache[Node, Counter[str]] = SourceCache()


class FixGuard:
    """Judges the ways to make one fix, which all lie in the code of `place`."""

    def __init__(self, place: Node) -> None:
        self.place = place
        # By a skeleton's text: its faults, or None if the cuts have spoilt its tree.
        self._faults: dict[bytes, int | None] = {}

    def allows(self, changes: Sequence[Change]) -> bool:
        try:
            return self._allows(in_order(changes))
        except (GuardlintError, RecursionError):  # the parser refused the new code
            return False

    def _allows(self, changes: list[Change]) -> bool:
        if any(one.end > other.start for one, other in pairwise(changes)):
            return False
        is_code = all(change.parent for change in changes)
        for skeleton in skeletons(self.place, changes):
            after = skeleton.after(changes)
            agrees = not is_code or _Comparison(skeleton, changes).holds(after)
            if agrees and not faults(after):
                return True
            if (before := self._faults_before(skeleton)) is not None:
                return agrees and faults(after) <= before
        return False

    def _faults_before(self, skeleton: Skeleton) -> int | None:
        before = skeleton.after(())
        if before.data not in self._faults:
            is_true = not skeleton.cuts or _Comparison(skeleton, []).holds(before)
            self._faults[before.data] = faults(before) if is_true else None
        return self._faults[before.data]


def faults(source: Source) -> int:
    """Count the places that do not parse."""
    further = source.language.faults(source) if source.language else 0
    if hasattr(source.root.raw, "has_error"):
        return further + (len(errors(source.root.raw)) if source.root.raw.has_error else 0)
    return further + sum(node.kind == t.ERROR for node in source.root.walk())


def is_no_worse(after: Source, before: Source) -> bool:
    count = faults(after)
    return not count or count <= faults(before)


def keys(entries: Sequence[Node]) -> Counter[str]:
    """Count the keys of an object, the keywords of a call or the attributes of a tag."""
    named = (e for e in entries if e.kind == t.PAIR or e.role in (t.KEYWORD, "?attribute"))
    firsts = [
        entry.children[0].bare() for entry in named if entry.children and entry.kind != t.GROUP
    ]
    methods = (e for e in entries if e.kind == t.FUNCTION and e.role == "?entry")
    firsts += filter(None, (method.part(t.NAME_ROLE) for method in methods))
    return Counter(key.value for key in firsts if key.kind in (t.LABEL, t.STRING, t.NUMBER))


def repeats(entries: Sequence[Node]) -> int:
    return sum(count - 1 for count in keys(entries).values())


def within(node: Node, start: int, end: int) -> list[Node]:
    """Return the outermost nodes below this one that are written wholly in a span."""
    found: list[Node] = []
    for child in parts(node):
        if start <= child.start and child.end <= end:
            found.append(child)
        elif child.start < end and start < child.end:
            found += within(child, start, end)
    return found


def spelling(node: Node) -> str:
    """Return the text that a string or a word stands for, with a mark around each part that is code."""
    if node.kind == t.TEMPLATE:
        return "".join(map(spelling, node.children))
    if node.kind in TEXTS:
        return node.value
    return f"\0{node.value if node.kind == t.NAME else node.text.strip(chr(34))}\0"


class _Comparison:
    """Walks the old tree and the new one down to the changes. What they do not touch is not built."""

    def __init__(self, skeleton: Skeleton, changes: list[Change]) -> None:
        language = skeleton.source.language
        assert language is not None
        self.skeleton, self.changes = skeleton, changes
        self.is_invalid, self.wordwise = language.editing.is_invalid, language.wordwise
        self.all = [*skeleton.cuts, *changes]
        self.paths = [_path(change.parent) for change in changes]
        self.thinned = {above for node in skeleton.kept for above in _path(node)}

    def holds(self, after: Source) -> bool:
        return self.around(self.skeleton.source.root, after.root, range(len(self.changes)))

    def around(self, old: Node, new: Node, inside: Sequence[int]) -> bool:
        """Compare a node that holds the changes with these numbers."""
        values = (self.changes[n].value for n in inside if self.changes[n].parent is old)
        value = next((value for value in values if value is not None), old.value)
        if (old.kind, old.role, value) != (new.kind, new.role, new.value):
            return False
        before = self.skeleton.kept.get(old) or parts(old)
        held = {child: [n for n in inside if self.is_held(n, child)] for child in before}
        own = set(inside).difference(*held.values())
        rest = self.without_new(sorted(own), new)
        for change in (self.changes[number] for number in own):
            before = [child for child in before if held[child] or not _covers(change, child)]
        if rest is None or len(before) != len(rest) or (inside and self.is_spoilt(old, new)):
            return False
        return all(self.is_kept(*both, held[both[0]]) for both in zip(before, rest, strict=True))

    def without_new(self, numbers: Sequence[int], parent: Node) -> Sequence[Node] | None:
        """Return the children that these changes did not make; None if they made the wrong ones."""
        rest = parts(parent)
        for number in numbers:
            start, end = self.span(number)
            made = [node for node in rest if start <= node.start and _end(node) <= end]
            if not self.is_wanted(number, made, parent):
                return None
            rest = [node for node in rest if node not in made]
        return rest

    def is_held(self, number: int, child: Node) -> bool:
        change = self.changes[number]
        overlaps = child.start < change.end and change.start < child.end
        return child in self.paths[number] or (overlaps and not _covers(change, child))

    def span(self, number: int) -> tuple[int, int]:
        """Return where the text of a change lies in the new source."""
        change = self.changes[number]
        start = moved(change.start, [*self.skeleton.cuts, *self.changes[:number]])
        return start, start + len(change.data)

    def is_kept(self, old: Node, new: Node, inside: Sequence[int]) -> bool:
        is_word = bool(inside) and self.wordwise and old.kind in (t.STRING, t.TEMPLATE)
        if is_word and not any(_is_in_code(self.changes[number], old) for number in inside):
            return self.is_respelt(old, new, inside)
        if inside or old in self.thinned:
            return self.around(old, new, inside)
        start = moved(old.start, self.all)
        place = old.kind, old.role, start, _end(old) - old.start
        return place == (new.kind, new.role, new.start, _end(new) - new.start) and (
            old.kind != t.STRING or old.value == new.value
        )

    def is_respelt(self, old: Node, new: Node, inside: Sequence[int]) -> bool:
        """Compare a word of which only a part changes, as the value does in `--depth=1`."""
        texts = [spelling(old)]
        for change in (self.changes[number] for number in inside):
            was = old.source.text(change.start, change.end).replace('"', "").replace("'", "")
            now = "".join(map(spelling, change.wanted))
            texts = [each for text in texts for each in _replacements(text, was, now)]
        return spelling(new) in texts

    def is_spoilt(self, old: Node, new: Node) -> bool:
        """Say whether a node that was valid is no longer."""
        if self.is_invalid(new) and not self.is_invalid(old):
            return True
        now = keys(parts(new))
        if not now:
            return False
        known = _KEYS.of(old.source)
        if old not in known:
            known[old] = keys(parts(old))
        kept = keys(self.skeleton.kept.get(old) or parts(old))
        return any(known[old][key] + more > 1 for key, more in (now - kept).items())

    def is_wanted(self, number: int, made: Sequence[Node], parent: Node) -> bool:
        change = self.changes[number]
        wanted = change.wanted
        if any(change.brackets):
            start, end = self.span(number)
            opening, closing = map(len, change.brackets)
            # They must only group. Elsewhere they make an object, a block or a list of arguments.
            if len(made) != 1 or not (self.wordwise or _is_group(made[0]) or made[0].start > start):
                return False
            made = within(parent, start + opening, end - closing)
        if self.are_alike(wanted, made):
            return True
        if self.wordwise and len(wanted) == 1 and wanted[0].kind == parent.kind:
            # The words of a command that another runs are words of that other.
            return self.are_alike(wanted[0].children, made)
        # Captured words that stand alone make a command.
        is_command = self.wordwise and len(made) == 1 and made[0].kind == t.STATEMENT
        are_captured = not any(isinstance(node, Reading) for node in wanted)
        return is_command and are_captured and self.are_alike(wanted, parts(_plain(made[0])))

    def are_alike(self, wanted: Sequence[Node], made: Sequence[Node]) -> bool:
        return len(wanted) == len(made) and all(map(self.is_alike, wanted, made))

    def is_alike(self, wanted: Node, made: Node) -> bool:
        """A `Reading` is the template's own code. Any other wanted node is a capture."""
        if made.kind == t.STATEMENT and self.is_invalid(made):
            return False
        wanted, made = _plain(wanted), _plain(made)
        is_own, children = isinstance(wanted, Reading), parts(made)
        if wanted.kind == CONTENT:
            return made.text == wanted.value or (made.kind in TEXTS and made.value == wanted.value)
        if self.wordwise and {wanted.kind, made.kind} <= {t.TEMPLATE, t.NAME, *TEXTS}:
            return spelling(wanted) == spelling(made)
        own = wanted.children if is_own else parts(wanted)
        if wanted.kind != made.kind:
            return self.is_other_kind_of(wanted, made, is_leaf=not (own or children))
        if wanted.value.rstrip("\n") != made.value.rstrip("\n"):
            return False
        if not is_own and wanted.text == made.text:
            return True
        if is_own and (self.is_invalid(made) or repeats(children)):
            return False
        return self.are_alike(own, children)

    def is_other_kind_of(self, wanted: Node, made: Node, is_leaf: bool) -> bool:
        """Say whether it is only the place that gives the same code another kind."""
        if is_leaf:
            # One word may be a name, a label or a constant. In markup it is none of them.
            return wanted.value == made.value and t.TEXT not in (wanted.kind, made.kind)
        inner = parts(made)
        return len(inner) == 1 and inner[0].text == made.text and self.is_alike(wanted, inner[0])


def _path(node: Node | None) -> set[Node]:
    return {node, *node.ancestors()} if node else set()


def _covers(change: Change, node: Node) -> bool:
    return change.start <= node.start and _end(node) <= change.end


def _is_in_code(change: Change, word: Node) -> bool:
    code = (part for part in word.children if part.kind != t.TEXT and part.children)
    return any(part.start <= change.start and change.end <= part.end for part in code)


def _end(node: Node) -> int:
    """Some grammars give a statement the line end after it."""
    end, data = min(node.end, len(node.source.data)), node.source.data
    while end > node.start + 1 and data[end - 1] in b" \t\r\n":
        end -= 1
    return end


def _is_group(node: Node) -> bool:
    return (node.children[0] if node.kind == t.STATEMENT else node).kind == t.GROUP


def _plain(node: Node) -> Node:
    while node.kind in (t.GROUP, t.STATEMENT) and len(node.children) == 1:
        node = node.children[0]
    return node


def _replacements(text: str, old: str, new: str) -> Iterator[str]:
    places = (at for at in range(len(text) + 1) if text.startswith(old, at))
    return (text[:at] + new + text[at + len(old) :] for at in places)
