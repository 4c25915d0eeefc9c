"""Write a draft's rules as a person would: shared conditions once, and no nesting without need."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from guardlint.importers.values import DraftRule, Find, Keys, Test

T = TypeVar("T")


def rule_keys(rules: Sequence[DraftRule]) -> list[Keys]:
    """Return each rule's mapping. Rules that differ only in their languages become one."""
    found: list[Keys] = []
    for rule in rules:
        scope = {"paths": list(rule.paths), "exclude": _distinct(rule.exclude)}
        keys = {key: globs for key, globs in scope.items() if globs} | _mapping(rule.finds)
        if rule.fix is not None:
            keys["fix"] = rule.fix
        same = next(
            (each for each in found if each == keys | {"languages": each["languages"]}), None
        )
        if same:
            same["languages"] = _distinct([*same["languages"], *rule.languages])
        else:
            found.append({"languages": list(rule.languages), **keys})
    return found


def _mapping(finds: Sequence[Find]) -> Keys:
    finds = _distinct(finds)
    shared = [test for test in finds[0].tests if all(test in each.tests for each in finds)]
    focus = finds[0].focus if all(each.focus == finds[0].focus for each in finds) else ""
    # `commented` aside, no condition depends on the focus, so it can stand at either level.
    rest = [
        each._replace(
            tests=tuple(test for test in each.tests if test not in shared),
            focus="" if focus else each.focus,
        )
        for each in finds
    ]
    groups = _groups(rest)
    if len(groups) == 1:
        keys = {rest[0].key: _one_or_list([each.value for each in rest])}
    else:
        keys = {"match": [item for group in groups for item in _items(group)]}
    return _with_tests(keys, shared) | ({"focus": focus} if focus else {})


def _groups(finds: Sequence[Find]) -> list[list[Find]]:
    """Gather the finds that differ only in what they look for."""
    shapes = _distinct(each._replace(value="") for each in finds)
    return [[each for each in finds if each._replace(value="") == shape] for shape in shapes]


def _items(finds: Sequence[Find]) -> list[Any]:
    keys = _mapping(finds)
    if list(keys) != ["match"]:
        return [keys]
    return keys["match"] if isinstance(keys["match"], list) else [keys["match"]]


def _with_tests(keys: Keys, tests: Iterable[Test]) -> Keys:
    merged: dict[tuple[str, str], list[list[Any]]] = {}
    for key, values, capture in _distinct(tests):
        each = merged.setdefault((capture, key), [])
        if each and key.startswith("not"):
            each[0] += values
        else:
            each.append(list(values))
    where: dict[str, Keys] = {}
    further: list[Test] = []
    for (capture, key), each in merged.items():
        if capture:
            where.setdefault(capture, {})[key] = _value(each[0])
            further += (Test(key, values, capture) for values in each[1:])
        else:
            keys[key] = {"all": [*map(_value, each)]} if each[1:] else _value(each[0])
    if where:
        keys["where"] = {
            capture: own["regex"] if list(own) == ["regex"] else own
            for capture, own in where.items()
        }
    # A capture takes each test once, so a second one needs a mapping around the first.
    return _with_tests({"match": keys}, further) if further else keys


def _value(values: list[Any]) -> Any:
    return _one_or_list(_items(values) if isinstance(values[0], Find) else _distinct(values))


def _one_or_list(items: list[Any]) -> Any:
    return items[0] if len(items) == 1 else items


def _distinct(items: Iterable[T]) -> list[T]:
    return list({repr(item): item for item in items}.values())
