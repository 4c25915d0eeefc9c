"""Say what a lesson's captures are called in the lesson that absorbs it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from guardlint.engine.rule import Query
from guardlint.lessons.sharing import bound
from guardlint.patterns.compare import generalises
from guardlint.patterns.compile import CAPTURE


def renaming(own: Sequence[Query], wider: Sequence[Query]) -> dict[str, str]:
    """Return each capture's name in the wider queries.

    One that not all of those bind would show unfilled in a finding, so it becomes a plain word.
    """
    filled = set.intersection(*map(bound, wider))
    choices: dict[str, set[str]] = {}
    for query in own:
        same = {} if query in wider else next(_counterparts(query, wider), {})
        for name in bound(query):
            displaced = name in same.values() or (name in _in_pattern(query) and query not in wider)
            choices.setdefault(name, set()).add(same.get(name, "" if displaced else name))
    return {
        name: min(each) if len(each) == 1 and each <= filled else name.lstrip("$.")
        for name, each in choices.items()
    }


def renamed(text: str, names: Mapping[str, str]) -> str:
    return re.sub(CAPTURE, lambda name: names.get(name[0], name[0]), text)


def _counterparts(query: Query, wider: Sequence[Query]) -> Iterator[dict[str, str]]:
    """Yield the wider names of a pattern's captures, for each part that a wider pattern matches."""
    if query.pattern is None:
        return
    for part in query.pattern.walk():
        for pattern in filter(None, (each.pattern for each in wider)):
            for links in generalises(pattern, part, {}):
                yield {link.name: name for name, link in links.items() if link.name}


def _in_pattern(query: Query) -> set[str]:
    return query.pattern.captures() if query.pattern else set()
