"""GitLab's code quality report."""

from __future__ import annotations

import json
from collections import Counter
from typing import Any

from guardlint.engine.identity import digest
from guardlint.model import Finding, Problem, Report
from guardlint.output.plain import one_line, unicode
from guardlint.output.views import related_lines

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def render(report: Report) -> str:
    issues = [*map(_problem, report.problems), *map(_finding, report.findings)]
    seen: Counter[str] = Counter()
    for issue in issues:
        # GitLab shows only one of the issues that share a fingerprint.
        seen[fingerprint := issue["fingerprint"]] += 1
        if seen[fingerprint] > 1:
            issue["fingerprint"] = f"{fingerprint}-{seen[fingerprint]}"
    return json.dumps(issues) + "\n"


def _finding(finding: Finding) -> dict[str, Any]:
    parts = [finding.message, *related_lines(finding), f"Fix: {finding.instruction}"]
    return {
        "description": _description(" — ".join(parts)),
        "check_name": finding.lesson,
        "fingerprint": finding.fingerprint or _digest(finding.lesson, finding.path),
        "severity": _SEVERITIES[finding.severity],
        "location": {
            "path": unicode(finding.path),
            "lines": {"begin": finding.line, "end": finding.end_line},
        },
    }


def _problem(problem: Problem) -> dict[str, Any]:
    """An empty report would tell a merge request that all is well."""
    return {
        "description": _description(f"guardlint could not check: {problem.message}"),
        "check_name": "guardlint",
        "fingerprint": _digest(problem.path, problem.message),
        "severity": "blocker",
        "location": {"path": unicode(problem.path) or ".", "lines": {"begin": 1}},
    }


def _description(text: str) -> str:
    return one_line(text.replace("\n", " "))


def _digest(*parts: str) -> str:
    return digest(ascii(parts).encode(), 16)
