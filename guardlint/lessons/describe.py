"""A lesson as JSON, and as Markdown for a reader."""

from __future__ import annotations

import re
from typing import Any

from guardlint.lessons.lesson import Example, Lesson
from guardlint.model import gravest


def lesson_object(lesson: Lesson) -> dict[str, Any]:
    return {
        "id": lesson.id,
        "title": lesson.title,
        "aliases": list(lesson.aliases),
        "rules": len(lesson.rules),
        "enabled": lesson.enabled,
        "severity": lesson.severity,
        "new_code": lesson.in_new_code,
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
        "examples": list(map(_example_object, lesson.examples)),
    }


def _example_object(example: Example) -> dict[str, Any]:
    found: dict[str, Any] = {
        key: getattr(example, key) for key in ("kind", "language", "path", "code")
    }
    if example.change:
        found["change"] = example.change
    if example.others:
        found["with"] = [each._asdict() for each in example.others]
    return found


def severity_text(lesson: Lesson) -> str:
    """Return a lesson's severity, and what it is in new code where that is another."""
    if lesson.in_new_code != lesson.severity:
        return f"{lesson.severity}, {lesson.in_new_code} if new"
    own = {rule.new_code for rule in lesson.rules if rule.new_code} - {lesson.severity}
    return f"{lesson.severity}, may be {gravest(own)} if new" if own else lesson.severity


def lesson_markdown(lesson: Lesson) -> str:
    """Return the lesson's own text, under a line that says how it stands in this project."""
    state = severity_text(lesson) if lesson.enabled else "off"
    facts = [
        f"`{lesson.id}`",
        state if lesson.rules or lesson.origin == "core" else "advice",
        lesson.path,
    ]
    facts += [f"{name} = {value}" for name, value in lesson.options.items()]
    facts += [f"source: {source}" for source in lesson.sources]
    body = re.sub(r"\A\s*---[ \t]*\n.*?^(?:---|\.\.\.)[ \t]*$", "", lesson.text, flags=re.S | re.M)
    return f"{' · '.join(facts)}\n\n{body.strip()}\n"
