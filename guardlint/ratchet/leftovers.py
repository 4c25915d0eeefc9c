"""Cancel equal items of two lists against each other, one for one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Item = TypeVar("Item")


def leftovers(
    items: Iterable[Item], others: Iterable[Item], *keys: Callable[[Item], Hashable]
) -> list[Item]:
    """Return the items that none of the others cancels. Two are equal by each key in turn."""
    left, rest = list(items), list(others)
    for key in keys:
        left, rest = _without(left, rest, key), _without(rest, left, key)
    return left


def _without(items: list[Item], others: list[Item], key: Callable[[Item], Hashable]) -> list[Item]:
    spare = Counter(map(key, others))
    left = []
    for item in items:
        spare[key(item)] -= 1
        if spare[key(item)] < 0:
            left.append(item)
    return left
