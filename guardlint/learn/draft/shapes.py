"""Patterns as trees, which are compared and generalised before any is printed."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from guardlint.syntax import tree as t

HOLE = "$"
# The hint of a name that another place may well spell otherwise.
VARIABLE = "variable"
WORDS = (t.NAME, t.LABEL)
# A rule, with shapes or with text where it has patterns.
Keys = Mapping[str, Any]


class Shape(NamedTuple):
    """A piece of a pattern: its punctuation and its parts, in order."""

    kind: str
    parts: tuple[str | Shape, ...] = ()
    # The `digest` of the code that it stands for. Holes that share one share a name; 0 is `$_`.
    code: int = 0
    # What to call a hole. Its one part, if it has one, is a name that would suit any place.
    hint: str = ""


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
        yield value
        value = list(value.parts)
    if isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from shapes_in(item)


def words_in(value: Any, kinds: Collection[str] = WORDS) -> list[str]:
    return [str(each.parts[0]) for each in shapes_in(value) if each.kind in kinds]


def variables(rule: Keys) -> frozenset[object]:
    return frozenset(each.parts for each in shapes_in(rule.get("match")) if each.hint == VARIABLE)


def replaced(value: Any, test: Callable[[Shape], bool], new: Shape) -> Any:
    """Return a rule, or a part of one, with a new shape for each that passes a test."""

    def change(shape: Shape) -> Shape:
        return new if test(shape) else shape._replace(parts=(*_mapped([*shape.parts], change),))

    return _mapped(value, change)


def anonymous(shape: Shape) -> Any:
    """Make each hole `$_`: one that shared a name with the match's would have to be the same code."""
    return replaced(shape, lambda each: each.kind == HOLE, ANY)


def without(value: Any, names: Collection[str]) -> Any:
    """Put the hole for listed names in the place of these."""
    return replaced(value, lambda each: each.kind in WORDS and each.parts[0] in names, LISTED)


def listing(rule: Keys, names: Collection[str]) -> Keys:
    """Return a rule that allows any of these names where it has one of them."""
    general = without(rule, names)
    # A pattern with no word is tried in every file, unless a regular expression gives some.
    test: Keys = {"one-of": list(names)}
    if not words_in(general["match"]) and all(name.isidentifier() for name in names):
        test = {"regex": f"^({'|'.join(names)})$"}
    where = {**general.pop("where", {}), LISTED: test}
    return {"match": general["match"], "where": where, **general}


def listed(rule: Keys) -> list[str]:
    """Return the names that a rule lists."""
    tests = rule.get("where", {}).get(LISTED, {})
    return list(tests.get("one-of") or re.findall(r"\w+", tests.get("regex", "")))


def generalised(rules: Sequence[Keys]) -> list[Keys]:
    """Merge the rules that differ in one name, which they then list."""
    groups: dict[str, dict[int, str]] = {}
    for number, rule in enumerate(rules):
        for word in words_in(rule.get("match")) if not listed(rule) else ():
            groups.setdefault(identity(without(rule, [word])), {})[number] = word
    waiting, merged = dict(enumerate(rules)), {}
    for group in sorted(groups.values(), key=len, reverse=True):
        if len(members := [number for number in group if number in waiting]) > 1:
            merged[members[0]] = listing(rules[members[0]], [group[n] for n in members])
            waiting = {number: x for number, x in waiting.items() if number not in members}
    return [rule for _, rule in sorted({**waiting, **merged}.items())]


def identity(rule: Keys) -> str:
    """Return what two rules share if they differ only in the names of their holes."""
    return repr(printed(rule, rule, hint="H"))


def printed(value: Any, rule: Keys | None = None, *, unbound: str = "$_", hint: str = "") -> Any:
    """Return a rule, or a part of one, as text. Its holes have the names that `rule` gives them."""
    names: dict[int, str] = {}
    for hole in shapes_in(rule and rule.get("match")):
        if hole.kind == HOLE and hole.code and hole.code not in names:
            name = f"${hint or hole.hint}"
            same = sum(each.rstrip("0123456789") == name for each in names.values())
            names[hole.code] = f"{name}{same + 1}" if same else name

    def text(shape: Shape) -> str:
        if shape.kind == HOLE:
            return names.get(shape.code, unbound)
        return "".join(_mapped([*shape.parts], text))

    return _mapped(value, lambda x: re.sub(r" +(?=:?\s*\n)", "", text(x)).strip().rstrip(";"))


def code_span(code: str) -> str:
    """Return code as Markdown, on one line."""
    flat = re.sub(r"\s*\n\s*", " ", code.strip())
    return f"`` {flat} ``" if "`" in flat else f"`{flat}`"


def _mapped(value: Any, change: Callable[[Shape], Any]) -> Any:
    """Return a rule, or a part of one, with each of its outermost shapes changed."""
    if isinstance(value, Shape):
        return change(value)
    if isinstance(value, Mapping):
        return {_mapped(key, change): _mapped(item, change) for key, item in value.items()}
    return [_mapped(item, change) for item in value] if isinstance(value, list) else value
