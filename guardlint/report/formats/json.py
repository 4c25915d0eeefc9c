"""The report for programs."""

from __future__ import annotations

import json
from typing import Any

from guardlint.output.plain import unicode
from guardlint.report.values import Figures, History, Overview, Planned, Waiver


def render(overview: Overview) -> str:
    fields = {
        "version": 1,
        "lessons": list(map(_lesson, overview.lessons)),
        "totals": overview.counts,
        "files_checked": overview.files_checked,
        "history": overview.history and _history(overview.history),
        "folders": {unicode(folder): count for folder, count in overview.folders.items()},
        "advice": [
            {"kind": kind, "lessons": lessons, "message": unicode(f"{seen} {step}")}
            for kind, lessons, seen, step in overview.advice
        ],
        "proposals": list(map(_proposal, overview.plan)),
        "missing": list(map(unicode, overview.missing)),
    }
    return json.dumps(fields, indent=2) + "\n"


def _lesson(figures: Figures) -> dict[str, Any]:
    lesson = figures.lesson
    return {
        "id": lesson.id,
        "title": lesson.title,
        "severity": lesson.severity,
        "origin": lesson.origin,
        "status": figures.status,
        **figures.counts,
        "frozen": len(figures.frozen),
        "waived": figures.waived,
        "unknown": list(figures.unknown),
        "trend": figures.trend,
        "waivers": list(map(_waiver, figures.waivers)),
    }


def _waiver(waiver: Waiver) -> dict[str, Any]:
    return {
        "path": unicode(waiver.path),
        "line": waiver.line,
        "kind": "suppression" if waiver.is_suppression else "excuse",
        "reason": unicode(waiver.reason),
        "date": waiver.date,
        "age_days": waiver.days,
    }


def _history(history: History) -> dict[str, Any]:
    return {
        "commits": history.commits,
        "from": history.first_date,
        "to": history.last_date,
        "changing_commits": history.changing,
        "guardrail_commits": history.guardrail_only,
        "guardrail_share": round(history.guardrail_share, 4),
        "debt": [
            {"commit": commit or None, "date": date or None, "standing": standing}
            for commit, date, standing in history.debt
        ],
    }


def _proposal(planned: Planned) -> dict[str, Any]:
    return {
        "id": planned.id,
        "basis": "proved" if planned.is_proved else "observed",
        "action": planned.action,
        "lessons": planned.lessons,
        "reason": unicode(planned.reason),
    }
