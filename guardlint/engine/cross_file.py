"""The public API for coded rules that compare files. docs/plugins.md describes it."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from guardlint.engine.coded import Code, CodedRule, File

if TYPE_CHECKING:
    from guardlint.engine.claims import Claim, Mention
    from guardlint.model import Place


class Fact:
    """A value that a rule collected, and where it stands."""

    __slots__ = ("_mention", "_related", "value")

    def __init__(self, mention: Mention, value: Any, related: Sequence[Fact] = ()) -> None:
        self._mention = mention
        self._related = related
        #: As it was collected, with each list as a tuple.
        self.value = value

    @property
    def path(self) -> str:
        return self._mention.place.path

    @property
    def line(self) -> int:
        return self._mention.place.line

    def pointing_to(self, *others: Fact) -> Fact:
        """Return this fact as a finding that also shows these other places."""
        return Fact(self._mention, self.value, others)

    def __repr__(self) -> str:
        return f"Fact({self.path}:{self.line}, {self.value!r})"


Join = Callable[[Sequence[Fact], Mapping[str, Any]], Iterable[Fact]]


def cross_file_rule(
    name: str,
    *,
    collect: Callable[[File], Iterable[tuple[Code, Any]]],
    literals: Iterable[str] = (),
) -> Callable[[Join], CodedRule]:
    """Declare a coded rule on several files, which a lesson names with `check`.

    `collect` yields some code and a plain value for each fact of one file. The decorated function
    gets the facts of all files and the lesson's options, and yields those that are findings.
    """
    needed = (literals,) if isinstance(literals, str) else tuple(literals)
    return lambda join: CodedRule(name, collect, needed, join)


def verdicts(
    rule: CodedRule, mentions: Sequence[Mention], options: Mapping[str, Any]
) -> dict[tuple[str, Claim], list[Place]] | str:
    """Return the places that each flagged claim points to, or the cause of the rule's failure."""
    assert rule.join
    facts = [Fact(each, _frozen(json.loads(each.claim.keys[0]))) for each in mentions]
    found: dict[tuple[str, Claim], list[Place]] = {}
    try:
        for fact in rule.join(facts, options):
            if not isinstance(fact, Fact):
                raise TypeError(f"it yielded {type(fact).__name__}; yield one of its facts")
            related = found.setdefault((fact.path, fact._mention.claim), [])
            related += (each._mention.place for each in fact._related)
    except Exception as error:  # one rule's failure must not hide the others' findings
        return f"the coded rule `{rule.name}` failed with {type(error).__name__}: {error}"
    return found


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _frozen(each) for key, each in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
