"""Respell a YAML pattern of Semgrep's. There a mapping has only the keys that are written, or `...`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

import yaml

from guardlint.importers.values import Find, Test, Unsayable
from guardlint.languages.yaml import prepare


def yaml_find(pattern: str) -> Find:
    try:
        root = yaml.compose(prepare(pattern), yaml.BaseLoader) or yaml.ScalarNode("", "")
        nodes = list(_walk(root))
    except (yaml.YAMLError, RecursionError):
        return Find("match", pattern)  # compiling it gives the cause
    for node in nodes:
        _refuse_other_meanings(node)
    mappings = (each for each in nodes if isinstance(each, yaml.MappingNode))
    closed = [each for each in mappings if each.value and not _is_open(each)]
    is_entry = root in closed and len(root.value) == 1 and not pattern.startswith("{")
    if is_entry and pattern.startswith("- "):
        # An item is a whole mapping, though it has one key.
        pattern, is_entry = _flow(root), False
    wider = [_flow(root, each) for each in closed if not (is_entry and each is root)]
    finds = [Find("match", each[1:-1] if is_entry else each) for each in wider]
    return Find("match", pattern, (Test("not", finds),) if finds else ())


def _walk(node: yaml.Node) -> Iterator[yaml.Node]:
    yield node
    if isinstance(node, yaml.CollectionNode):
        for item in node.value:
            for part in item if isinstance(item, tuple) else (item,):
                yield from _walk(part)


def _is_open(mapping: yaml.MappingNode) -> bool:
    return any(key.value == "..." for key, _ in mapping.value)


def _refuse_other_meanings(node: yaml.Node) -> None:
    if isinstance(node, yaml.ScalarNode):
        if node.style in ("|", ">") and re.search(r"\$[A-Z_]|\.\.\.", node.value):
            raise Unsayable("a hole in a YAML block scalar cannot be said")
        if node.style and node.value == "...":
            raise Unsayable('to Semgrep, `"..."` in YAML is three dots and not any string')
    elif isinstance(node, yaml.MappingNode) and node.flow_style and _is_open(node):
        raise Unsayable("to Semgrep, `...` between YAML's braces is a key and not any entries")


def _flow(node: yaml.Node, wider: yaml.Node | None = None) -> str:
    """Write a pattern on one line. The mapping `wider` gets one more entry."""
    if isinstance(node, yaml.SequenceNode):
        return f"[{', '.join(_flow(item, wider) for item in node.value)}]"
    if isinstance(node, yaml.MappingNode):
        entries = [
            f"{_flow(key)}: {_flow(value, wider)}"
            for key, value in node.value
            if key.value != "..."
        ]
        entries += ["$_: ..."] if node is wider else []
        return f"{{{', '.join(entries) or '...' * len(node.value[:1])}}}"
    is_plain = not getattr(node, "style", None) and re.fullmatch(r"[\w$./ -]*", node.value)
    return node.value if is_plain else json.dumps(node.value, ensure_ascii=False)
