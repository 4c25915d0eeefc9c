"""Compile a rule's patterns and conditions for one language."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from guardlint.engine.evaluate import COMPARISONS
from guardlint.engine.rule import Condition, Query
from guardlint.lessons.fields import Field
from guardlint.lessons.lesson import Lesson
from guardlint.lessons.operands import operand_fault, regex_fault
from guardlint.model import GuardlintError
from guardlint.patterns.compile import compile_pattern
from guardlint.patterns.pattern import HOLE, Pattern
from guardlint.syntax.language import Language
from guardlint.syntax.tree import LABEL, NAME

_PLACES = ("inside", "has", "preceded-by", "followed-by")
# Each key's test, and whether the key negates it.
_RELATIONS = {
    "not": ("pattern", True),
    **{key: (key, False) for key in _PLACES},
    **{f"not-{key}": (key, True) for key in _PLACES},
    "file-has": ("file-has", False),
    "must-contain": ("file-has", True),
}
_NESTED = ("pattern", "has", "inside")
_TESTS = (*_NESTED, "regex", "one-of", "origin", *COMPARISONS)
_WHERE_KEYS = ("constant", *_TESTS, *(f"not-{test}" for test in _TESTS))
QUERY_KEYS = ("match", "text", *_RELATIONS, "where", "focus", "aliases")


def bound(query: Query) -> set[str]:
    """Return the captures that every match of a query binds."""
    names = query.pattern.captures() if query.pattern else set()
    if query.kind == "text":
        names = {f"${name}" for name in re.findall(r"\(\?P?<(\w+)>", query.text)}
    for condition in query.conditions:
        if condition.queries and not condition.negated:
            names |= set.intersection(*map(bound, condition.queries))
    return names


class QueryCompiler:
    def __init__(
        self, lesson: Lesson, language: Language | None, others: Sequence[Language]
    ) -> None:
        self.lesson = lesson
        self.language = language
        self.others = others
        # The field behind each condition and focus, for the place of an error.
        self.places: dict[object, Field] = {}

    def rule(self, field: Field, fields: Mapping[str, Field]) -> tuple[Query, ...]:
        queries = self._mapping(field, fields, "companion" in fields or "must-contain" in fields)
        for query in queries:
            if query.kind != "check":
                self._check_captures(query, set())
        return queries

    def _mapping(
        self, at: Field, fields: Mapping[str, Field], whole: bool = False
    ) -> tuple[Query, ...]:
        kinds = [kind for kind in ("match", "text", "check") if kind in fields]
        if len(kinds) > 1:
            raise at.error(f"`{kinds[0]}` and `{kinds[1]}` cannot be used together. Keep one.")
        if not kinds and not whole:
            raise at.error(f"{at.key} looks for nothing. Add `match` with a pattern, or `text`.")
        if kinds == ["match"]:
            found = self._any_of(fields["match"])
        elif kinds == ["text"]:
            found = tuple(Query("text", self._regex(item, True)) for item in _items(fields["text"]))
        else:
            found = (Query("check", fields["check"].text()) if kinds else Query("file"),)
        conditions = list(self._conditions(fields))
        if "focus" in fields:
            found = tuple(self._focused(query, fields["focus"]) for query in found)
        aliases = fields["aliases"].texts() if "aliases" in fields else ()
        for alias in aliases:
            if alias not in self.lesson.aliases:
                cause = (
                    f"`{alias}` is no alias of this lesson. Add it to the front matter's `aliases`."
                )
                raise fields["aliases"].error(cause)
        return tuple(
            query._replace(
                conditions=_in_order([*query.conditions, *conditions], query),
                aliases=query.aliases + aliases,
            )
            for query in found
        )

    def _focused(self, query: Query, field: Field) -> Query:
        """Point a query at a capture, or at a name that its pattern spells out."""
        if query.focus:
            return query
        focus = self._capture(field, field.text())
        self.places[focus] = field
        opened = query.pattern and _with_hole(query.pattern, field.text(), focus)
        if not opened:
            return query._replace(focus=focus)
        # The pattern keeps its name, which selects files; a second match of the same code binds it.
        again = Condition("pattern", queries=(Query("match", query.text, opened),))
        return query._replace(focus=focus, conditions=(*query.conditions, again))

    def _any_of(self, field: Field) -> tuple[Query, ...]:
        found: list[Query] = []
        for item in _items(field):
            if len(item.items()) != 1 or item.items()[0] is not item:
                found += self._any_of(item)  # a list that a YAML alias brought in
            elif not item.is_mapping:
                found.append(Query("match", item.text().strip(), self._pattern(item)))
            elif {"match", "text"} & set(map(str.lower, item.mapping())):
                found += self._mapping(item, item.mapping(QUERY_KEYS))
            else:
                raise item.error(
                    f"{item.key} needs a pattern here, and YAML reads this as a mapping.\n"
                    "Put the pattern in quotes, or under `|`."
                )
        return tuple(found)

    def _pattern(self, field: Field) -> Pattern:
        if self.language is None:
            raise field.error("a pattern needs a language. Name one, or use `text` with `any`.")
        # JavaScript beside TypeScript may share a pattern that only TypeScript can write.
        family = [other for other in self.others if other.family == self.language.family != ""]
        errors = []
        for language in (self.language, *family):
            try:
                return compile_pattern(field.text(), language)
            except GuardlintError as error:
                errors.append(error.cause)
        raise field.error(errors[0])

    def _conditions(self, fields: Mapping[str, Field]) -> Iterator[Condition]:
        for key, field in fields.items():
            if key in _RELATIONS:
                test, negated = _RELATIONS[key]
                each = [field]
                if field.is_mapping and "all" in field.mapping():
                    if negated:
                        raise field.error(
                            f"`{key}` takes a list, of which any one excludes the match."
                        )
                    each = _items(field.mapping(["all"])["all"])
                yield from (Condition(test, negated, queries=self._any_of(one)) for one in each)
            elif key == "where":
                for name, tests in field.mapping().items():
                    yield from self._where(self._capture(tests, name), tests)

    def _where(self, capture: str, field: Field) -> Iterator[Condition]:
        tests = field.mapping(_WHERE_KEYS) if field.is_mapping else {"regex": field}
        for key, value in tests.items():
            test = key.removeprefix("not-")
            condition = Condition(test, key != test, capture)
            if test == "constant":
                condition = condition._replace(negated=not value.flag())
            elif test in _NESTED:
                condition = condition._replace(queries=self._any_of(value))
            elif value.is_mapping:
                option = value.mapping(["option"]).get("option", value).text()
                if option not in self.lesson.options:
                    raise value.error(
                        f"there is no option `{option}`. Declare it in the front matter."
                    )
                condition = condition._replace(option=option)
            else:
                operands = tuple(self._operand(test, item) for item in _items(value))
                condition = condition._replace(operands=operands)
            self.places[condition] = value
            yield condition

    def _operand(self, test: str, field: Field) -> str:
        if test == "regex":
            return self._regex(field)
        text = field.text().lower() if test == "origin" else field.text()
        if fault := operand_fault(test, text):
            raise field.error(fault)
        return text

    def _regex(self, field: Field, searched: bool = False) -> str:
        text = field.text().removesuffix("\n")
        if fault := regex_fault(text, searched):
            raise field.error(fault)
        return text

    def _capture(self, field: Field, name: str) -> str:
        name = name if name.startswith("$") else f"${name}"
        if not re.fullmatch(r"\$(\.\.\.)?\w+", name):
            raise field.error(f"`{name}` is not a capture. Write its name, as in `$VALUE`.")
        return name

    def _check_captures(self, query: Query, outer: set[str]) -> None:
        """A condition on a capture that nothing binds could never hold."""
        names = outer | bound(query)
        used: list[tuple[str, object]] = [(query.focus, query.focus)]
        for condition in query.conditions:
            compared = condition.operands if condition.test in COMPARISONS else ()
            used += [(name, condition) for name in (condition.capture, *compared)]
            for nested in condition.queries:
                self._check_captures(nested, names)
        for name, user in used:
            if name.startswith("$") and name not in names:
                cause = f"{name} is not captured by `{query.text}`."
                raise self.places[user].error(
                    f"{cause}\nAdd {name} to the pattern, or leave this out."
                )


def _items(field: Field) -> list[Field]:
    if not (items := field.items()):
        raise field.error(f"{field.key} is an empty list. Fill it, or leave the key out.")
    return items


def _with_hole(pattern: Pattern, name: str, capture: str) -> Pattern | None:
    """Return the pattern with a hole in place of the last mention of a name; None if it has none."""
    if pattern.kind in (NAME, LABEL) and pattern.value == name:
        return Pattern(HOLE, capture, pattern.role)
    children = list(pattern.children)
    for index in reversed(range(len(children))):
        if opened := _with_hole(children[index], name, capture):
            children[index] = opened
            return pattern._replace(children=tuple(children))
    return None


def _in_order(conditions: list[Condition], query: Query) -> tuple[Condition, ...]:
    """Cheap tests of what is already bound come first, then what binds, and exclusions last."""
    own = bound(query._replace(conditions=()))

    def rank(condition: Condition) -> int:
        needed = {condition.capture, *(o for o in condition.operands if o.startswith("$"))} - {""}
        if condition.queries and not condition.negated:
            return 1 if needed <= own else 2
        return 4 if condition.queries else 0 if needed <= own else 3

    return tuple(sorted(conditions, key=rank))
