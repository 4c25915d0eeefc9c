"""Count once what two branches both did, as with a cherry-pick."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import TypeVar

from guardlint.ratchet.history.steps import Commit

Deed = TypeVar("Deed", bound=Hashable)


def distinct(commits: Sequence[Commit], deeds: Mapping[str, Collection[Deed]]) -> Iterator[Deed]:
    """Yield each deed as often as the one line of descent that did it most.

    So a mistake that comes back after its fix counts again, and one on two branches does not.
    The commits come newest first.
    """
    times = Counter(deed for each in deeds.values() for deed in each)
    yield from (deed for deed, count in times.items() if count == 1)
    children = Counter(parent for commit in commits for parent in commit.parents)
    # For each commit that a child still needs, how often each repeated deed was done up to there.
    done: dict[str, Counter[Deed]] = {}
    for commit in reversed(commits):
        latest, *others = [done.get(parent, Counter()) for parent in commit.parents or [""]]
        for other in others:
            latest = latest | other
        if repeated := [deed for deed in deeds[commit.id] if times[deed] > 1]:
            latest = latest + Counter(repeated)
        done[commit.id] = latest
        children.subtract(commit.parents)
        for parent in commit.parents:
            if not children[parent]:
                done.pop(parent, None)
    # Only the newest is left, unless a shallow clone has cut a branch off from it.
    most: Counter[Deed] = Counter()
    for each in done.values():
        most |= each
    yield from most.elements()
