"""Write a lesson as Markdown that reads back as the same lesson."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from typing import Any

import yaml

from guardlint.lessons.lesson import Example, Lesson, OtherFile


def lesson_text(lesson: Lesson) -> str:
    """Return the file's text. Of each rule only `yaml` is used, so it need not be compiled."""
    front: dict[str, Any] = {
        "severity": lesson.severity != "error" and lesson.severity,
        "new-code": lesson.new_code,
        "aliases": list(lesson.aliases),
        "tags": list(lesson.tags),
        "source": lesson.sources[0] if len(lesson.sources) == 1 else list(lesson.sources),
        "options": dict(lesson.options),
    }
    front = {key: value for key, value in front.items() if value}
    if not lesson.enabled:
        front["enabled"] = False
    head = f"---\n{to_yaml(front)}---\n" if front else ""
    # A title that ends in ` #` would lose it, as the closing of its heading.
    title = re.sub(r"( #+)$", r"\1 #", " ".join(lesson.title.split()))
    parts = [f"{head}# {title}", lesson.story]
    sections = {
        "Fix": [lesson.instruction] if lesson.instruction else [],
        "Rule": [fenced(rule.yaml, "yaml") for rule in lesson.rules],
        **{
            kind.title(): [fence_of(each) for each in lesson.examples if each.kind == kind]
            for kind in ("bad", "fixed", "good")
        },
    }
    parts += [f"## {heading}\n" + "\n\n".join(body) for heading, body in sections.items() if body]
    return "\n\n".join(filter(None, parts)) + "\n"


def as_prose(text: str) -> str:
    """Escape what would open a section, a fence or an HTML block in text from outside a lesson."""
    return re.sub(r"(?m)^( {0,3})(?=#|```|~~~|<|[=-]+[ \t]*$)", r"\1\\", text.strip())


def to_yaml(data: Mapping[str, Any]) -> str:
    """Return a rule or front matter as a person would write it."""
    return yaml.dump(dict(data), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10_000)


def fenced(code: str, info: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"(?m)^\s*(`+)", code))])
    code = code.removesuffix("\n")
    return f"{fence}{info}\n{code}\n{fence}"


def fence_of(example: Example) -> str:
    attributes = [f"path={example.path}"] if example.path else []
    attributes += [f"beside={name}" for name in example.beside]
    for name, value in example.options.items():
        attributes.append(f"option.{name}={','.join(value) if isinstance(value, list) else value}")
    others = (_fence(each, [f"with={each.path}"]) for each in example.others)
    return "\n\n".join([_fence(example, attributes), *others])


def _fence(file: Example | OtherFile, attributes: list[str]) -> str:
    words = [file.language, *attributes, file.change and f"change={file.change}"]
    return fenced(file.code, shlex.join(filter(None, words)))


class _Dumper(yaml.SafeDumper):
    """Writes text of several lines as a block, a list of plain words on one line, and no anchors."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def _text(dumper: yaml.SafeDumper, text: str) -> yaml.Node:
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


def _list(dumper: yaml.SafeDumper, items: list[Any]) -> yaml.Node:
    words = all(isinstance(item, str) and re.fullmatch(r"[\w*/.-]+", item) for item in items)
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=words)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(list, _list)
