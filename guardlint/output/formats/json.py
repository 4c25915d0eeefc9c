"""Findings for a program to read."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from guardlint.model import Finding, Place, Problem, Report

VERSION = 1


def render(report: Report) -> str:
    return json.dumps(document(report)) + "\n"


def document(report: Report) -> dict[str, Any]:
    unread = [{"path": each.path, "reason": each.reason} for each in report.unread]
    return {
        "version": VERSION,
        "files_checked": report.files_checked,
        "findings": list(map(finding_object, report.findings)),
        "problems": problem_fields(report.problems),
        **({"unread": unread} if unread else {}),
        **({"remarks": list(report.remarks)} if report.remarks else {}),
    }


def finding_object(finding: Finding) -> dict[str, Any]:
    fix = finding.fix
    return {
        "lesson": finding.lesson,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "column": finding.column,
        "end_line": finding.end_line,
        "end_column": finding.end_column,
        "message": finding.message,
        "instruction": finding.instruction,
        "fingerprint": finding.fingerprint,
        "edits": [
            {
                "line": edit.line,
                "column": edit.column,
                "end_line": edit.end_line,
                "end_column": edit.end_column,
                "text": edit.text,
            }
            for edit in (fix.edits if fix else ())
        ],
        "fix_safety": fix and ("safe" if fix.safe else "unsafe"),
        **({"related": list(map(_place_object, finding.related))} if finding.related else {}),
    }


def _place_object(place: Place) -> dict[str, Any]:
    return {
        key: getattr(place, key) for key in ("path", "line", "column", "end_line", "end_column")
    }


def problem_fields(problems: Iterable[Problem]) -> list[dict[str, str]]:
    return [{"path": problem.path, "message": problem.message} for problem in problems]
