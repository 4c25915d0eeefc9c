"""A lesson as JSON, and as Markdown for a reader."""

from __future__ import annotations

import re
from typing import Any

from guardlint.lessons.lesson import Lesson


def lesson_object(lesson: Lesson) -> dict[str, Any]:
    return {
        "id": lesson.id,
        "title": lesson.title,
        "aliases": list(lesson.aliases),
        "rules": len(lesson.rules),
        "enabled": lesson.enabled,
        "severity": lesson.severity,
        "languages": sorted({name for rule in lesson.rules for name in rule.queries}),
        "tags": list(lesson.tags),
        "origin": lesson.origin,
        "path": lesson.path,
        "instruction": lesson.instruction,
        "options": dict(lesson.options),
    }


def lesson_in_full(lesson: Lesson) -> dict[str, Any]:
    return {
        **lesson_object(lesson),
        "story": lesson.story,
        "source": list(lesson.sources),
        "examples": [
            {"kind": each.kind, "language": each.language, "path": each.path, "code": each.code}
            for each in lesson.examples
        ],
    }


def lesson_markdown(lesson: Lesson) -> str:
    """Return the lesson's own text, under a line that says how it stands in this project."""
    state = lesson.severity if lesson.enabled else "off"
    facts = [
        f"`{lesson.id}`",
        state if lesson.rules or lesson.origin == "core" else "advice",
        lesson.path,
    ]
    facts += [f"{name} = {value}" for name, value in lesson.options.items()]
    facts += [f"source: {source}" for source in lesson.sources]
    body = re.sub(r"\A\s*---[ \t]*\n.*?^(?:---|\.\.\.)[ \t]*$", "", lesson.text, flags=re.S | re.M)
    return f"{' · '.join(facts)}\n\n{body.strip()}\n"
