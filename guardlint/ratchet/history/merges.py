"""Tell what a merge did by itself from what its branches' own commits did."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import reduce

from guardlint.model import Finding, in_order

Findings = Sequence[Finding]


def own_doing(against_parents: Sequence[Findings], undone: Sequence[Findings]) -> Findings:
    """Return the findings that a merge itself brought in, or those that it took out.

    These are the ones that it did so against every parent, and those where it undid one branch's
    work. `undone` has, for each parent, the findings to which its branch did the opposite.
    """
    own = list(reduce(_also_in, against_parents))
    for findings, opposite in zip(against_parents, undone, strict=True):
        counted = set(map(_code, own))
        own += (each for each in _also_in(findings, opposite) if _code(each) not in counted)
    return in_order(own)


def _also_in(findings: Findings, others: Findings) -> Findings:
    """Return those of the findings whose code the others have too, one for one."""
    left, exact, kept = Counter(map(_code, others)), set(others), []
    for finding in sorted(findings, key=lambda finding: finding not in exact):
        if left[_code(finding)]:
            left[_code(finding)] -= 1
            kept.append(finding)
    return kept


def _code(finding: Finding) -> tuple[str, str]:
    return finding.lesson, finding.identity
