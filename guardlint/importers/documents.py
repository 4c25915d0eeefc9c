"""Read another tool's file as data, and take values of the expected shape out of it."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml

from guardlint.importers.values import Keys, Unsayable
from guardlint.model import GuardlintError
from guardlint.project.table import read_toml
from guardlint.system.commented_json import without_comments
from guardlint.system.files import WorkTree, read_text

YAML_SUFFIXES = (".yml", ".yaml")
_MOST_BYTES = 20_000_000
_MOST_VALUES = 1_000_000
_DEEPEST = 100
# Each of a project's Ruff settings is read beside all the others.
_toml = lru_cache(1000)(read_toml)


def text_of(path: Path) -> str:
    name = os.path.relpath(path)
    if path.is_file() and path.stat().st_size > _MOST_BYTES:
        raise GuardlintError(f"it has over {_MOST_BYTES // 10**6} MB. Split it.", name)
    return re.sub(r"\r\n?", "\n", read_text(WorkTree(Path.cwd()), name))


def documents(path: Path) -> list[Keys]:
    """Return the mappings in a TOML, JSON or YAML file. In YAML every scalar stays text."""
    content, name = text_of(path), os.path.relpath(path)
    suffix = path.suffix.lower()
    if suffix == ".toml":
        found = [_toml(content, name).data]
    elif suffix in (".json", ".jsonc") or (suffix not in YAML_SUFFIXES and content[:1] in "{/"):
        found = [_json(content, name)]
    else:
        found = _yaml(content, name)
    return [each for each in found if isinstance(each, dict)]


def files_below(folder: Path, suffixes: tuple[str, ...]) -> Iterator[Path]:
    names = WorkTree(folder.parent).under(folder.name)
    return (folder.parent / name for name in names if name.lower().endswith(suffixes))


def origin_of(path: Path, root: Path) -> str:
    """Name a file in the same way from every folder of the project, and in every clone of it."""
    return Path(os.path.relpath(path, root)).as_posix()


def _json(content: str, name: str) -> Any:
    plain = re.sub(
        r'("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])', lambda x: x[1] or " ", without_comments(content)
    )
    try:
        return json.loads(plain)
    except (ValueError, RecursionError) as error:
        cause = f"the file is not valid JSON: {getattr(error, 'msg', error)}. Correct it."
        raise GuardlintError(cause, name, getattr(error, "lineno", 1)) from None


def _yaml(content: str, name: str) -> list[Any]:
    left = _MOST_VALUES

    def written_out(value: Any, depth: int) -> Any:
        nonlocal left
        left -= 1
        if left < 0 or depth > _DEEPEST:
            raise GuardlintError("its aliases expand too far. Write them out.", name, 1)
        if isinstance(value, list):
            return [written_out(item, depth + 1) for item in value]
        if not isinstance(value, dict):
            return value
        own = {key: written_out(item, depth + 1) for key, item in value.items()}
        merged = [each for each in listed(own.pop("<<", [])) if isinstance(each, dict)]
        return {key: item for each in (*reversed(merged), own) for key, item in each.items()}

    try:
        depth = 0
        for event in yaml.parse(content, yaml.CBaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > _DEEPEST:
                line = getattr(event.start_mark, "line", 0) + 1
                raise GuardlintError("it is nested too deeply. Flatten it.", name, line)
        return [written_out(each, 0) for each in yaml.load_all(content, yaml.CBaseLoader)]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or getattr(error, "reason", error)
        line = min(mark.line + 1, len(content.splitlines())) if mark else 1
        raise GuardlintError(
            f"the file is not valid YAML: {problem}. Correct it.", name, line
        ) from None


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def mapping(value: Any, key: str) -> Keys:
    if value in (None, ""):
        return {}
    if not isinstance(value, dict):
        raise Unsayable(f"`{key}` is not a mapping")
    return value


def text(value: Any, key: str) -> str:
    if not isinstance(value, str):
        raise Unsayable(f"`{key}` is {'missing' if value is None else 'not text'}")
    return value


def texts(value: Any, key: str) -> list[str]:
    return [text(item, key) for item in listed(value)]


def below(data: Any, *keys: str) -> Any:
    """Return the value under these keys in turn; None where one is missing."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def is_on(value: Any) -> bool:
    return str(value).lower() in ("true", "yes", "on")
