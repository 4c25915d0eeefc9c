"""Compile a rule's patterns and conditions for one language."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from guardlint.engine.evaluate import COMPARISONS
from guardlint.engine.rule import (
    CHANGES,
    ELSEWHERE,
    REGEX_KINDS,
    UNLESS_CHANGED,
    Condition,
    Lookup,
    Query,
)
from guardlint.engine.scope import glob_fault
from guardlint.lessons.fields import Field
from guardlint.lessons.lesson import Lesson
from guardlint.lessons.operands import operand_fault, regex_fault
from guardlint.lessons.sharing import bound, out_of_reach, sharing
from guardlint.model import GuardlintError
from guardlint.patterns.pattern import HOLE, Pattern
from guardlint.patterns.typed_holes import Typed, compile_typed
from guardlint.syntax.language import Language
from guardlint.syntax.tree import LABEL, NAME

_PLACES = ("inside", "has", "preceded-by", "followed-by")
# Each key's test, and whether the key negates it.
RELATIONS = {
    "not": ("pattern", True),
    **{key: (key, False) for key in _PLACES},
    **{f"not-{key}": (key, True) for key in _PLACES},
    "file-has": ("file-has", False),
    "must-contain": ("file-has", True),
}
NESTED = ("pattern", "has", "inside")
_TESTS = (*NESTED, "regex", "verbatim", "one-of", "origin", "type", *COMPARISONS)
WHERE_KEYS = ("constant", *_TESTS, *(f"not-{test}" for test in _TESTS))
COMMENTED = ("commented", "not-commented")
_ELSEWHERE = ("elsewhere", "not-elsewhere")
# The keys that say what to look for, in any mapping and in the rule's own.
FINDERS = ("match", *REGEX_KINDS, "node")
_RULE_FINDERS = (*FINDERS, "check", "change")
QUERY_KEYS = (*FINDERS, *RELATIONS, *COMMENTED, *_ELSEWHERE, "where", "focus", "aliases")
_NESTED_LOOKUP = "`elsewhere` cannot stand inside another condition. Put it beside `match`."


class QueryCompiler:
    def __init__(
        self,
        lesson: Lesson,
        language: Language | None,
        others: Sequence[Language],
        lookup: Callable[[Field], Lookup] | None = None,
    ) -> None:
        """`lookup` compiles an item of `elsewhere`. There is none inside such an item."""
        self.lookup = lookup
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
            self._refuse_nested_lookups(query)
        return tuple(map(self._completed, queries))

    def other_place(self, field: Field, fields: Mapping[str, Field] | None) -> tuple[Query, ...]:
        """Compile an item of `elsewhere`: a mapping with these fields, or else a pattern."""
        queries = self._any_of(field) if fields is None else self._mapping(field, fields)
        for query in queries:
            self._check_captures(query, set())
        return tuple(map(self._completed, queries))

    def _completed(self, query: Query) -> Query:
        """Fill in what depends on all of a query: its shared captures, and the line of its focus."""
        conditions = []
        for each in query.conditions:
            for lookup in each.lookups:
                if names := out_of_reach(lookup, query):
                    raise self.places[each].error(
                        f"the other place must capture {min(names)} itself, to share it.\n"
                        "Put it in that place's `match`, or give it another name there."
                    )
            lookups = tuple(part for lookup in each.lookups for part in sharing(lookup, query))
            conditions.append(each._replace(lookups=lookups))
            if each.test == "commented":
                conditions[-1] = each._replace(capture=query.focus)
        return query._replace(conditions=_in_order(conditions, query))

    def _refuse_nested_lookups(self, query: Query) -> None:
        for nested in (other for each in query.conditions for other in each.queries):
            for condition in nested.conditions:
                if condition.test == ELSEWHERE:
                    raise self.places[condition].error(_NESTED_LOOKUP)
            self._refuse_nested_lookups(nested)

    def _mapping(
        self, at: Field, fields: Mapping[str, Field], whole: bool = False
    ) -> tuple[Query, ...]:
        kinds = [kind for kind in _RULE_FINDERS if kind in fields]
        if len(kinds) > 1:
            raise at.error(f"`{kinds[0]}` and `{kinds[1]}` cannot be used together. Keep one.")
        if not kinds and not whole:
            raise at.error(f"{at.key} looks for nothing. Add `match` with a pattern, or `text`.")
        found = self._finder(kinds[0], fields[kinds[0]]) if kinds else (Query("file"),)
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

    def _finder(self, kind: str, field: Field) -> tuple[Query, ...]:
        if kind == "match":
            return self._any_of(field)
        if kind == "node":
            return tuple(map(self._node, _items(field)))
        if kind in REGEX_KINDS:
            return tuple(Query(kind, self._regex(item, True)) for item in _items(field))
        if kind == "change":
            changes = {item.choice(CHANGES) for item in _items(field)}
            return tuple(Query("change", change) for change in sorted(changes))
        return (Query("check", field.text()),)

    def _node(self, field: Field) -> Query:
        from guardlint.lessons.nodes import compile_node

        test = compile_node(field, self.language, self.others)
        return Query("node", _one_line(field), node=test)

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
                found.append(typed_query(item.text().strip(), self._pattern(item)))
            elif set(FINDERS) & set(map(str.lower, item.mapping())):
                found += self._mapping(item, item.mapping(QUERY_KEYS))
            else:
                raise item.error(
                    f"{item.key} needs a pattern here, and YAML reads this as a mapping.\n"
                    "Put the pattern in quotes, or under `|`."
                )
        return tuple(found)

    def _pattern(self, field: Field) -> Typed:
        if self.language is None:
            raise field.error("a pattern needs a language. Name one, or use `text` with `any`.")
        # JavaScript beside TypeScript may share a pattern that only TypeScript can write.
        family = [other for other in self.others if other.family == self.language.family != ""]
        errors = []
        for language in (self.language, *family):
            try:
                return compile_typed(field.text(), language)
            except GuardlintError as error:
                errors.append(error.cause)
        raise field.error(errors[0])

    def _conditions(self, fields: Mapping[str, Field]) -> Iterator[Condition]:
        for key, field in fields.items():
            if key in RELATIONS:
                test, negated = RELATIONS[key]
                for each in _all_of(field, negated):
                    yield Condition(test, negated, queries=self._any_of(each))
            elif key in COMMENTED:
                expressions = tuple(map(self._regex, _items(field)))
                yield Condition("commented", key != "commented", operands=expressions)
            elif key in _ELSEWHERE:
                yield from self._elsewhere(field, negated=key != ELSEWHERE)
            elif key == UNLESS_CHANGED:
                if fault := glob_fault(globs := tuple(item.text() for item in _items(field))):
                    raise field.error(fault)
                yield Condition(UNLESS_CHANGED, negated=True, operands=globs)
            elif key == "where":
                for name, tests in field.mapping().items():
                    yield from self._where(self._capture(tests, name), tests)

    def _elsewhere(self, field: Field, negated: bool) -> Iterator[Condition]:
        if self.lookup is None:
            raise field.error(_NESTED_LOOKUP)
        for each in _all_of(field, negated):
            condition = Condition(ELSEWHERE, negated, lookups=tuple(map(self.lookup, _items(each))))
            self.places[condition] = each
            yield condition

    def _where(self, capture: str, field: Field) -> Iterator[Condition]:
        tests = field.mapping(WHERE_KEYS) if field.is_mapping else {"regex": field}
        for key, value in tests.items():
            test = key.removeprefix("not-")
            condition = Condition(test, key != test, capture)
            if test == "type":
                self._refuse_untyped(value)
            if test == "constant":
                condition = condition._replace(negated=not value.flag())
            elif test in NESTED:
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

    def _refuse_untyped(self, field: Field) -> None:
        language = self.language
        if not (language and language.names and language.names.types):
            name = language.name if language else "any"
            raise field.error(
                f"`{name}` states no types, so this test could never hold. Leave it out."
            )

    def _operand(self, test: str, field: Field) -> str:
        if test in ("regex", "verbatim"):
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


def typed_query(text: str, typed: Typed) -> Query:
    """A typed hole is a plain one with the test `type`."""
    tests = (Condition("type", capture=name, operands=(type_,)) for name, type_ in typed.types)
    return Query("match", text, typed.pattern, tuple(tests))


def _items(field: Field) -> list[Field]:
    if not (items := field.items()):
        raise field.error(f"{field.key} is an empty list. Fill it, or leave the key out.")
    return items


def _one_line(field: Field) -> str:
    """Return a text that two values share only if they are equal."""
    if field.is_mapping:
        entries = (f"{key}: {_one_line(value)}" for key, value in field.mapping().items())
        return f"{{{', '.join(entries)}}}"
    items = field.items()
    return repr(field.text()) if items == [field] else f"[{', '.join(map(_one_line, items))}]"


def _all_of(field: Field, negated: bool) -> list[Field]:
    """Return the parts of `{all: [...]}`, or the field alone."""
    if not (field.is_mapping and "all" in field.mapping()):
        return [field]
    if negated:
        raise field.error(f"{field.key} takes a list, of which any one excludes the match.")
    return _items(field.mapping(["all"])["all"])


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
        if condition.test == ELSEWHERE:
            return 5
        needed = {condition.capture, *(o for o in condition.operands if o.startswith("$"))} - {""}
        if condition.queries and not condition.negated:
            return 1 if needed <= own else 2
        if condition.queries:
            return 4
        return 0 if needed <= own else 3

    return tuple(sorted(conditions, key=rank))
