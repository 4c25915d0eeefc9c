"""Sort the findings that a change silenced into waivers, which pass, and weakenings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from guardlint.model import Silenced
from guardlint.ratchet.change.difference import Loosening

_Comment = tuple[str, int, str]


def waivers(new: Sequence[Silenced]) -> Iterator[Loosening]:
    """Yield each comment that newly answers a finding below `error`, with its reason."""
    for each in _one_for_each_comment(new):
        if each.finding.severity != "error":
            detail = f"`{each.finding.lesson}`, because: {each.reason}"
            yield Loosening(each.finding.path, each.line, detail)


def silenced_errors(new: Sequence[Silenced], every: Sequence[Silenced]) -> Iterator[Loosening]:
    """Yield each comment that newly answers an error. `every` holds the old ones too."""
    older = Counter(map(_comment, every)) - Counter(map(_comment, new))
    for each in _one_for_each_comment(new):
        if each.finding.severity == "error":
            kind = "a suppression of" if each.is_suppression else "a comment that excuses"
            what = "now covers more" if older[_comment(each)] else "was added"
            yield Loosening(each.finding.path, each.line, f"{kind} `{each.finding.lesson}` {what}")


def _one_for_each_comment(silenced: Sequence[Silenced]) -> list[Silenced]:
    return list({(_comment(each), each.finding.severity): each for each in silenced}.values())


def _comment(silenced: Silenced) -> _Comment:
    return silenced.finding.path, silenced.line, silenced.finding.lesson
