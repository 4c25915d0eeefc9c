"""Patterns as trees, which are compared and generalised before any is printed."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from guardlint.syntax import tree as t

HOLE = "$"
WORDS = (t.NAME, t.LABEL)


class Shape(NamedTuple):
    """A piece of a pattern: its punctuation and its parts, in order."""

    kind: str
    parts: tuple[str | Shape, ...] = ()
    # The `digest` of the code that it stands for. Holes that share one share a name; 0 is `$_`.
    code: int = 0
    # What to call a hole.
    hint: str = ""

    def walk(self) -> Iterator[Shape]:
        yield self
        for part in self.parts:
            if isinstance(part, Shape):
                yield from part.walk()

    def recoded(self, codes: Mapping[int, int]) -> Shape:
        """Return this shape with holes that stand for other code."""
        if self.kind == HOLE:
            return self._replace(code=codes.get(self.code, 0))
        parts = (each.recoded(codes) if isinstance(each, Shape) else each for each in self.parts)
        return self._replace(parts=tuple(parts))


ANY = Shape(HOLE)
REST = Shape("...", ("...",))
# The hole that stands for one of several names.
LISTED = Shape(HOLE, code=1, hint="NAME")


def phrase(text: str, shape: Shape) -> Shape:
    """Put a shape in the place of each `{0}` of a pattern."""
    first, *rest = text.split("{0}")
    return Shape("phrase", (first, *(part for piece in rest for part in (shape, piece))))


def shapes_in(value: Any) -> Iterator[Shape]:
    """Yield every shape in a rule, or in a part of one, at any depth."""
    if isinstance(value, Shape):
        yield from value.walk()
    elif isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from shapes_in(item)


def words_in(value: Any) -> list[str]:
    return [str(each.parts[0]) for each in shapes_in(value) if each.kind in WORDS]


def replaced(value: Any, test: Callable[[Shape], bool], new: Shape) -> Any:
    """Return a rule, or a part of one, with a new shape for each that passes a test."""
    if isinstance(value, Shape):
        parts = (replaced(part, test, new) for part in value.parts)
        return new if test(value) else value._replace(parts=tuple(parts))
    if isinstance(value, Mapping):
        return {key: replaced(item, test, new) for key, item in value.items()}
    return [replaced(item, test, new) for item in value] if isinstance(value, list) else value


def anonymous(shape: Shape) -> Any:
    """Make each hole `$_`: one that shared a name with the match's would have to be the same code."""
    return replaced(shape, lambda each: each.kind == HOLE, ANY)


def commonly_named(rules: Sequence[Mapping[str, Any]]) -> Any:
    """Return the first of some equal rules. A hole keeps its name only if most of them give it."""
    rule = rules[0]
    for holes in zip(*(shapes_in(each.get("match")) for each in rules), strict=False):
        if 2 * sum(each.hint == holes[0].hint for each in holes) <= len(holes):
            is_owner = any(
                x.kind == t.MEMBER and x.parts[1:2] == holes[:1] for x in shapes_in(rule)
            )
            hint = "OBJECT" if is_owner else "VALUE"
            rule = replaced(rule, holes[0].__eq__, holes[0]._replace(hint=hint))
    return rule


def identity(rule: Mapping[str, Any]) -> Hashable:
    """Return what two rules share if they differ only in the names of their holes."""
    return repr(Printer(rule, numbered=True).value(rule))


def generalised(rules: Sequence[Mapping[str, Any]]) -> list[tuple[Mapping[str, Any], str]]:
    """Merge the rules that differ in one name, which they then list.

    With each comes the name that its first rule had there; empty if it merged with none.
    """
    groups: dict[Hashable, dict[int, str]] = {}
    for number, rule in enumerate(rules):
        for word in words_in(rule.get("match")):
            groups.setdefault(identity(without(rule, word)), {})[number] = word
    merged: dict[int, tuple[Mapping[str, Any], str]] = {}
    waiting = set(range(len(rules)))
    for group in sorted(groups.values(), key=len, reverse=True):
        members = {number: word for number, word in group.items() if number in waiting}
        if len(members) > 1:
            first = min(members)
            merged[first] = _listing(rules[first], [*members.values()]), members[first]
            waiting -= set(members)
    merged |= {number: (rules[number], "") for number in waiting}
    return [merged[number] for number in sorted(merged)]


def without(value: Any, word: str, new: Shape = LISTED) -> Any:
    """Put the hole for listed names, or another shape, in the place of a name."""
    return replaced(value, lambda each: each.kind in WORDS and each.parts == (word,), new)


def listed(rule: Mapping[str, Any]) -> list[str]:
    """Return the names that a merged rule lists."""
    tests = rule.get("where", {}).get(LISTED, {})
    return list(tests.get("one-of") or re.findall(r"[\w.]+", tests.get("regex", "")))


def _listing(rule: Mapping[str, Any], names: list[str]) -> Mapping[str, Any]:
    general = without(rule, names[0])
    # A pattern with no word is tried in every file, unless a regular expression gives some.
    test: dict[str, Any] = {"one-of": sorted(names)}
    if not words_in(general["match"]) and all(name.isidentifier() for name in names):
        test = {"regex": f"^({'|'.join(sorted(names))})$"}
    where = {**general.get("where", {}), LISTED: test}
    rest = {key: value for key, value in general.items() if key not in ("match", "where")}
    return {"match": general["match"], "where": where, **rest}


class Printer:
    """Prints shapes with the names that one rule gives its holes."""

    def __init__(self, rule: Mapping[str, Any], *, numbered: bool = False) -> None:
        self.names: dict[int, str] = {}
        for hole in shapes_in(rule.get("match")):
            if hole.kind == HOLE and hole.code and hole.code not in self.names:
                name = "$H" if numbered else f"${hole.hint}"
                same = sum(each.rstrip("0123456789") == name for each in self.names.values())
                self.names[hole.code] = f"{name}{same + 1}" if same else name

    def value(self, value: Any) -> Any:
        """Return a rule, or a part of one, with text for its shapes."""
        if isinstance(value, Shape):
            return self.text(value)
        if isinstance(value, Mapping):
            return {self.value(key): self.value(item) for key, item in value.items()}
        return [*map(self.value, value)] if isinstance(value, list) else value

    def text(self, shape: Shape, unbound: str = "$_") -> str:
        text = re.sub(r" +\n", "\n", re.sub(r" +:\s*\n", ":\n", self._raw(shape, unbound)))
        return text.strip().rstrip(";")

    def _raw(self, part: str | Shape, unbound: str) -> str:
        if isinstance(part, str):
            return part
        if part.kind == HOLE:
            return self.names.get(part.code, unbound)
        return "".join(self._raw(each, unbound) for each in part.parts)
