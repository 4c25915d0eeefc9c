"""A rule as plain keys, for the commands that write one or rewrite it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import yaml

from guardlint.engine.coded import CodedRule
from guardlint.engine.rule import Rule
from guardlint.lessons.fields import Field, read_yaml
from guardlint.lessons.lesson import Lesson
from guardlint.lessons.rules import compile_rule
from guardlint.lessons.write import to_yaml
from guardlint.model import GuardlintError
from guardlint.syntax.language import Languages


def keys_in(text: str, path: str = "") -> dict[str, Any]:
    """Read a rule's YAML. A word such as `on` stays text, as it does in a lesson."""
    return {key.lower(): value for key, value in _plain(_field(text, path)).items()}


def compile_text(
    text: str, lesson: Lesson, languages: Languages, coded: Mapping[str, CodedRule], path: str = ""
) -> Rule:
    return compile_rule(_field(text, path), lesson, languages, coded)._replace(yaml=text)


def with_keys(text: str, changed: Mapping[str, Any]) -> str:
    """Set keys of a rule's text, and keep the spelling and the comments of the others."""
    mapping: Any = _field(text, "").node
    if mapping.flow_style:
        return to_yaml({**keys_in(text), **changed})
    for key, value in reversed(mapping.value):
        if key.value.lower() in changed:
            while isinstance(value, yaml.CollectionNode) and not value.flow_style:
                last = value.value[-1]
                value = last if isinstance(value, yaml.SequenceNode) else last[1]
            text = text[: key.start_mark.index] + text[value.end_mark.index :].lstrip()
    return f"{text.rstrip()}\n{to_yaml(changed) if changed else ''}"


def as_list(value: Any) -> list[Any]:
    """Return the items of a key that takes one or several."""
    return value if isinstance(value, list) else [value]


def _field(text: str, path: str) -> Field:
    first_line = 1 if path else 0
    field = read_yaml(text, "the rule", path, first_line)
    if field is None or not field.is_mapping:
        cause = "a rule is a YAML mapping, such as `match: sleep(...)`."
        raise GuardlintError(cause, path, first_line)
    return field


def _plain(field: Field) -> Any:
    if field.is_mapping:
        return {key: _plain(value) for key, value in field.mapping().items()}
    if (items := field.items()) != [field]:
        return [_plain(item) for item in items]
    # These would be written back in quotes.
    text = field.text()
    number = int(text) if re.fullmatch(r"[1-9][0-9]{0,17}", text) else text
    return {"true": True, "false": False}.get(text, number)
