"""Read a file of settings, whatever its format, as a list of keys and values."""

from __future__ import annotations

import configparser
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from guardlint.syntax import tree as t
from guardlint.syntax.language import Languages, suffix_of
from guardlint.syntax.source import Source

Entries = list[tuple[str, str]]
# The values of an empty list, and of a name in code.
NOTHING, UNKNOWN = "[]", "…"
# A table in a list is known by what it is for.
_SUBJECTS = ("module", "files", "artifactId", "name", "displayName")
_MOST_ENTRIES = 20_000


def entries(name: str, data: bytes, languages: Languages) -> Entries:
    """Return each value under its dotted path. A file that does not parse stops its tool, and has none."""
    text, suffix = data.decode("utf-8-sig", "replace"), suffix_of(name)
    try:
        if suffix == ".toml":
            import tomllib

            document: Any = tomllib.loads(text)
        elif suffix in (".ini", ".cfg") or text.lstrip().startswith("["):
            document = _ini(text)
        elif suffix == ".xml":
            from xml.etree import ElementTree

            document = {"project": _xml(ElementTree.fromstring(data))}
        elif ".gradle" in name.rpartition("/")[2]:
            return list(_blocks(text))
        elif language := languages.of_path(name) or languages.of_path("settings.json"):
            document = _tree(Source(name, data, language).root)
        else:
            return []
        return list(islice(_flat(document, ""), _MOST_ENTRIES))
    except (ValueError, configparser.Error, SyntaxError, RecursionError):
        return []


def _flat(value: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flat(item, f"{path}.{key}" if path else str(key))
    elif value == []:
        yield path, NOTHING
    elif isinstance(value, list):
        for item in value:
            for subject in _subjects(item) if path else [""]:
                yield from _flat(item, f"{path}[{subject}]" if subject else path)
    else:
        yield path, str(value).lower() if isinstance(value, bool) else str(value)


def _subjects(item: Any) -> list[str]:
    key = next((key for key in _SUBJECTS if isinstance(item, dict) and key in item), None)
    return [text.replace(".", "/") for _, text in _flat(item[key], "")] or [""] if key else [""]


def _ini(text: str) -> dict[str, Any]:
    """A section such as `[mypy-a,b]` is `mypy`'s table for `a` and `b`."""
    parser = configparser.RawConfigParser(strict=False, inline_comment_prefixes=("#", ";"))
    parser.read_string(text)
    document: dict[str, list[Any]] = {}
    for section in parser.sections():
        name, _, modules = section.partition("-")
        table: dict[str, Any] = {
            key: re.findall(r"[^\s,]+", value) if not value.lstrip().startswith("-") else value
            for key, value in parser[section].items()
        }
        listed = {"overrides": [{**table, "module": re.findall(r"[^\s,]+", modules)}]}
        document.setdefault(name, []).append(listed if modules else table)
    return document


def _xml(element: Any) -> Any:
    table: dict[str, list[Any]] = {}
    for child in element:
        table.setdefault(child.tag.rpartition("}")[2], []).append(_xml(child))
    return table or (element.text or "").strip()


def _blocks(text: str) -> Iterator[tuple[str, str]]:
    """Read a build script as named blocks in braces, whose statements give a key some values."""
    heads: list[str] = []
    code = re.sub(r"(?m)(?:^|\s)//.*", "", text)
    for statement, end in re.findall(r"((?:\"[^\"\n]*\"|'[^'\n]*'|[^{};\n])*)([{};\n]|$)", code):
        if end == "{":
            heads.append(statement.strip().replace(".", " "))
        elif key := re.match(r"\s*([\w.]+)(.*)", statement):
            for quoted, plain in re.findall(r"[\"'](.*?)[\"']|\b(true|false)\b", key[2]):
                yield ".".join([*heads, key[1]]), quoted or plain
        if end == "}":
            del heads[-1:]


def _tree(node: t.Node) -> Any:
    """Read code as data. What is assigned to a name, or passed to a function, lies under that name."""
    parts = node.children
    if node.kind == t.REGEX:
        return f"/{node.text[1:].rpartition('/')[0]}/"
    if node.kind in t.LITERALS:
        return node.value.lower() if node.kind == t.CONSTANT else node.value
    if node.kind in (t.PAIR, t.ASSIGN) and len(parts) > 1:
        # What a module exports is the settings, however it says so.
        if parts[0].kind == t.MEMBER and parts[0].text.endswith(".exports"):
            return _tree(parts[-1])
        return {parts[0].value or parts[0].text: _tree(parts[-1])}
    if node.kind == t.CALL and node.parent and node.parent.kind in (t.STATEMENT, "array"):
        return {parts[0].text: _tree(parts[-1])}
    if node.kind == t.OBJECT:
        return _merged([_tree(each) for each in parts])
    if node.kind == t.NAME:
        return UNKNOWN
    is_silent = node.kind == t.IMPORT or not (parts or node.kind == "array")
    return {} if is_silent else [_tree(each) for each in parts]


def _merged(parts: list[Any]) -> dict[str, Any]:
    return {key: item for each in parts if isinstance(each, dict) for key, item in each.items()}
