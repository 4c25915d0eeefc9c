"""Make the candidates flag all of the user's Bad examples, and not only the one they came from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from guardlint.learn import trial
from guardlint.learn.candidate import Candidate
from guardlint.learn.incident import Incident
from guardlint.lessons.lesson import Example
from guardlint.model import GuardlintError
from guardlint.syntax.language import Languages

# A longer example is a file, of which the lesson keeps an excerpt.
_MOST_LINES = 25


def covering_all(
    candidates: Sequence[Candidate], incident: Incident, languages: Languages
) -> list[Candidate]:
    """Return the candidates that flag every bad example, and one made of several where needed."""
    sources = [pair.sources()[0] for pair in incident.pairs]
    word = trial.fence_word(sources[0])
    bad = [Example("bad", each.text(0, len(each.data)), word) for each in sources]
    reach = [
        (each, {n for n, source in enumerate(sources) if trial.matches(each.rule, source)})
        for each in sorted(candidates, key=lambda each: each.cost)
    ]
    found = [each for each, flagged in reach if len(flagged) == len(bad)]
    found += _union(reach, len(bad), languages)
    return [_widened(_with_examples(each, bad), incident.also, languages) for each in found]


def _union(
    reach: list[tuple[Candidate, set[int]]], count: int, languages: Languages
) -> Iterator[Candidate]:
    """Yield one rule that lists several candidates, if together they flag every example."""
    parts: list[Candidate] = []
    left = set(range(count))
    for candidate, flagged in reach:
        if flagged & left:
            parts.append(candidate)
            left -= flagged
    if left or len(parts) < 2:
        return
    keys = {"languages": parts[0].keys["languages"], "match": [*map(_alternative, parts)]}
    examples = (e for part in parts for e in part.examples if e.kind != "fixed")
    yield Candidate(
        keys,
        trial.compiled(keys, languages),
        "Change it as the Good examples show.",
        tuple(examples),
        max(part.cost for part in parts) + 0.3 * len(parts),
    )


def _alternative(candidate: Candidate) -> Any:
    own = {k: v for k, v in candidate.keys.items() if k not in ("languages", "fix", "imports")}
    return own["match"] if list(own) == ["match"] and isinstance(own["match"], str) else own


def _with_examples(candidate: Candidate, bad: Sequence[Example]) -> Candidate:
    """Add the user's examples after the candidate's own, since its Fixed one belongs to the first."""
    short = [each for each in bad if each.code.count("\n") < _MOST_LINES]
    unique = {(each.kind, each.code.strip()): each for each in (*candidate.examples, *short)}
    examples = [each for each in unique.values() if each.code.count("\n") < 2 * _MOST_LINES]
    kinds = {each.kind for each in examples}
    kept = examples if {"bad", "good"} <= kinds else unique.values()
    return candidate._replace(examples=tuple(kept), explains=1)


def _widened(candidate: Candidate, names: Sequence[str], languages: Languages) -> Candidate:
    """Add each language that the examples may as well be in, if the rule compiles there."""
    for name in names:
        listed = [*dict.fromkeys([*candidate.keys["languages"], name])]
        keys = {**candidate.keys, "languages": listed}
        try:
            rule = trial.compiled(keys, languages)
        except GuardlintError:
            continue
        candidate = candidate._replace(keys=keys, rule=rule._replace(fix=None))
    return candidate
