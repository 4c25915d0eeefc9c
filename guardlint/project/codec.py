"""Compiled lessons and findings as JSON values, for the cache."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from guardlint.engine.rule import Condition, Fact, Query, Rule, Scope, Template
from guardlint.lessons.lesson import Example, Lesson
from guardlint.model import Edit, Finding, Fix
from guardlint.patterns.pattern import Pattern


def encode_lesson(lesson: Lesson) -> list[Any]:
    """A named tuple is its own JSON. Queries go in as text, to be read only when they are needed."""
    rules = [
        [{language: json.dumps(each) for language, each in rule.queries.items()}, *rule[1:]]
        for rule in lesson.rules
    ]
    return [*lesson[:4], rules, *lesson[5:]]


def decode_lesson(row: list[Any]) -> Lesson:
    name, title, story, instruction, rules, examples, severity, enabled, *lists = row[:11]
    values: list[Any] = [
        tuple(map(_rule, rules)),
        tuple(map(_example, examples)),
        severity,
        enabled,
    ]
    return Lesson._make([name, title, story, instruction, *values, *map(tuple, lists), *row[11:]])


def decode_finding(row: Sequence[Any]) -> Finding:
    """A finding, too, is its own JSON."""
    fix = row[_FIX] and Fix(tuple(map(Edit._make, row[_FIX][0])), row[_FIX][1])
    finding = Finding._make(row)
    return finding._replace(fix=fix, aliases=tuple(finding.aliases), owner=_frozen(finding.owner))


_EVERYWHERE = Scope()
_FIX = Finding._fields.index("fix")


class _StoredQueries(Mapping[str, tuple[Query, ...]]):
    """A rule's queries by language. A check of one file needs those of one language."""

    def __init__(self, texts: dict[str, str]) -> None:
        self._texts = texts
        self._decoded: dict[str, tuple[Query, ...]] = {}

    def __getitem__(self, language: str) -> tuple[Query, ...]:
        if language not in self._decoded:
            self._decoded[language] = tuple(map(_query, json.loads(self._texts[language])))
        return self._decoded[language]

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)

    def __repr__(self) -> str:
        return repr(dict(self))


def _example(row: Any) -> Example:
    *head, beside, options = row
    return Example._make([*head, tuple(beside), options])


def _rule(row: Any) -> Rule:
    queries, scope, fix, *rest = row
    return Rule(
        _StoredQueries(queries),
        _scope(scope) if any(scope) else _EVERYWHERE,
        fix and Template(*_frozen(fix)),
        *rest,
    )


def _scope(row: Any) -> Scope:
    scope = Scope(*_frozen(row))
    return scope._replace(when=tuple(map(Fact._make, scope.when)))


def _query(row: Any) -> Query:
    kind, text, pattern, conditions, focus, aliases = row
    return Query(
        kind,
        text,
        pattern and _pattern(pattern),
        tuple(map(_condition, conditions)),
        focus,
        tuple(aliases),
    )


def _condition(row: Any) -> Condition:
    test, negated, capture, queries, operands, option = row
    return Condition(test, negated, capture, tuple(map(_query, queries)), tuple(operands), option)


def _pattern(row: Any) -> Pattern:
    return Pattern(row[0], row[1], row[2], tuple(map(_pattern, row[3])))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
