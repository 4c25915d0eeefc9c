"""Read YAML as text with line numbers, so that `on` stays a word and a mistake has a place."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, NamedTuple, cast

import yaml

from guardlint.model import SEVERITIES, GuardlintError, Severity, suggestion

_DEEPEST = 60
_QUOTE = (
    "Put a pattern in quotes, or under `|`, if it holds `: ` or ` #` or starts with a symbol. "
    "Inside `{ }` or `[ ]`, quote any value that holds a comma or a bracket."
)


class Field(NamedTuple):
    """A YAML value in a lesson, and the key that it stands under."""

    node: yaml.Node
    key: str
    path: str
    first_line: int

    @property
    def line(self) -> int:
        return self.first_line + int(self.node.start_mark.line)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    def error(self, cause: str) -> GuardlintError:
        return GuardlintError(cause, self.path, self.line)

    def mapping(self, known: Collection[str] | None = None) -> dict[str, Field]:
        if not self.is_mapping:
            raise self.error(f"{self.key} must be a mapping, with a `key: value` on each line.")
        fields: dict[str, Field] = {}
        for name, value in self.node.value:
            at = self._replace(node=name)
            key = at.text() if known is None else at.text().lower()
            if known is not None and key not in known:
                raise at.error(f"{self.key} has no key `{at.text()}`. {suggestion(key, known)}")
            if key in fields:
                raise at.error(f"`{key}` is given twice. Give it once, with a list.")
            fields[key] = self._replace(node=value, key=f"`{key}`")
        return fields

    def items(self) -> list[Field]:
        """Return the items of a list, or this alone."""
        if not isinstance(self.node, yaml.SequenceNode):
            return [self]
        return [self._replace(node=node) for node in self.node.value]

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.error(f"{self.key} must be text here.\n{_QUOTE}")
        return str(self.node.value)

    def texts(self) -> tuple[str, ...]:
        return tuple(text for item in self.items() if (text := item.text()))

    def choice(self, known: Collection[str]) -> str:
        if (word := self.text().lower()) not in known:
            raise self.error(f"{self.key} cannot be `{self.text()}`. {suggestion(word, known)}")
        return word

    def severity(self) -> Severity:
        return cast("Severity", self.choice(SEVERITIES))

    def flag(self) -> bool:
        return self.choice(("true", "false", "yes", "no", "on", "off")) in ("true", "yes", "on")

    def data(self) -> Any:
        """Return the value of an option: a scalar or a list of them."""
        if isinstance(self.node, yaml.SequenceNode):
            return list(self.texts())
        text, tag = self.text(), self.node.tag.rpartition(":")[2]
        if tag == "int" and text.isdecimal() and len(text) < 20:
            return int(text)
        return None if tag == "null" else self.flag() if tag == "bool" else text


def read_yaml(text: str, what: str, path: str, first_line: int) -> Field | None:
    """Return the document that starts on this line of a lesson; None if it is empty."""
    try:
        _refuse_nesting(text, what, path, first_line)
        node = yaml.compose(text, yaml.CSafeLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or getattr(error, "reason", error)
        hint = "Indent with spaces, not tabs." if "\t" in text else _QUOTE
        line = first_line + (min(mark.line, text.count("\n") - 1) if mark else 0)
        raise GuardlintError(f"{what} is not valid YAML: {problem}.\n{hint}", path, line) from None
    return Field(node, what, path, first_line) if node else None


def _refuse_nesting(text: str, what: str, path: str, first_line: int) -> None:
    """Refuse depth, and aliases that nest, which can expand without end."""
    if "*" not in text and sum(map(text.count, "[{-:?")) <= _DEEPEST:
        return  # too little to hold either, and most rules are
    open_anchors: list[str | None] = []
    for event in yaml.parse(text, yaml.CSafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            open_anchors.append(event.anchor)
        elif isinstance(event, yaml.CollectionEndEvent):
            open_anchors.pop()
        nested = isinstance(event, yaml.AliasEvent) and any(open_anchors)
        if nested or len(open_anchors) > _DEEPEST:
            cause = f"{what} is nested too deeply, or has an alias inside an anchor. Write it out."
            raise GuardlintError(cause, path, first_line + getattr(event.start_mark, "line", 0))
