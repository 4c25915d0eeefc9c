"""Tell the switched-off tests for which a new comment gives a reason from the others."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache

from guardlint.engine.checker import SWITCHED_OFF
from guardlint.engine.suppressions import Suppression, suppressions
from guardlint.project.project import Project
from guardlint.ratchet.change.difference import Difference, Loosening
from guardlint.ratchet.change.suite.comparison import compare_tests
from guardlint.syntax.source import Source
from guardlint.tuples import NamedTuple


class TestChanges(NamedTuple):
    switched_off: list[Loosening]
    waived: list[Loosening]
    # Tests that were deleted, or that check less than they did.
    lessened: list[Loosening]


def changed_tests(change: Difference) -> TestChanges:
    outcome = compare_tests(change)
    found = TestChanges([], [], outcome.lessened)
    reasons_in = cache(lambda path: list(_new_reasons(change, path)))
    for off in outcome.switched_off:
        reasons = (
            Loosening(path, each.line, f"`{SWITCHED_OFF}`, because: {each.reason}")
            for path, first, last in off.places
            for each in reasons_in(path)
            if first <= each.line <= last
        )
        if waiver := next(reasons, None):
            found.waived.append(waiver)
        else:
            found.switched_off.append(Loosening(off.path, off.line, off.detail))
    return found._replace(waived=list(dict.fromkeys(found.waived)))


def _new_reasons(change: Difference, path: str) -> Iterator[Suppression]:
    """A reason that the base already had was given for something else."""
    earlier = next((old for old, new in change.renamed.items() if new == path), path)
    known = Counter(each.reason for each in _reasons(change.then.project, earlier))
    now = _reasons(change.now.project, path)
    added = Counter(each.reason for each in now) - known
    return (each for each in now if each.reason in added)


def _reasons(project: Project, path: str) -> list[Suppression]:
    """Read each line as a comment, since a runner's settings may be in no language that is known."""
    try:
        data = project.files.read(path)
    except OSError:  # it is new or deleted, or else no reason in it excuses anything
        return []
    file = Source(path, data, None)
    spans = (file.line_span(file.line(at)) for at in file.occurrences(b"guardlint"))
    file.comments = [
        (
            min(
                filter((-1).__ne__, (file.data.find(x, start, end) for x in _OPENERS)),
                default=start,
            ),
            end,
        )
        for start, end in spans
    ]
    return [
        each
        for each in suppressions(file)
        if SWITCHED_OFF in each.ids and not each.fault(project.ids)
    ]


_OPENERS = (b"#", b"//", b"/*", b"<!--")
