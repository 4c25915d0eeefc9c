"""Choose the reader for a source, and find the sources that a project has."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from guardlint.importers import ast_grep, clippy, eslint, golangci, playbook, ruff, semgrep
from guardlint.importers.documents import YAML_SUFFIXES, documents, files_below
from guardlint.importers.eslint_layers import SCRIPTS
from guardlint.importers.values import Draft, Keys, Read, Skip, Unsayable
from guardlint.model import GuardlintError
from guardlint.project.project import Project

# By tool: how a comment silences one of its rules.
SILENCERS = {
    semgrep.TOOL: rb"(?i)\bnosem(grep)?\b",
    ast_grep.TOOL: rb"ast-grep-ignore",
    ruff.TOOL: rb"(?i)\bnoqa\b(?!:)|\bnoqa:.*TID251",
    eslint.TOOL: rb"\b(es|ox)lint-disable",
    golangci.TOOL: rb"//\s*(nolint|permit:)",
    clippy.TOOL: rb"(allow|expect)\(.*clippy::disallowed",
}
_BY_NAME = (ruff, clippy, golangci, eslint)
_NOTHING = (
    "it holds no rule that guardlint can import. Name the rules of Semgrep or ast-grep, a playbook, "
    "or the settings of ESLint, Oxlint, Ruff, golangci-lint or clippy."
)


class Found(NamedTuple):
    source: str
    tool: str
    rules: int
    # Why it cannot be imported as it is.
    obstacle: str = ""


def read_source(source: str, project: Project) -> list[Read]:
    """Return what a path or a URL holds. A file that cannot be read is an error among the rest."""
    path = Path(os.path.realpath(source))
    try:
        is_here = path.exists() and not source.rstrip("/").endswith(".git")
        is_here = is_here or (path / project.settings.playbook).is_dir()
        if playbook.is_repository(source) and not is_here:
            found = playbook.read_repository(source)
        elif path.is_dir():
            found = _folder(path, project)
        elif path.is_file():
            found = list(_file(path, project))
        else:
            raise GuardlintError("there is no such file or folder. Correct the path.", source)
    except GuardlintError as error:
        return [error]
    except Unsayable as cause:
        return [GuardlintError(f"{cause}. Correct it.", source)]
    return found or [GuardlintError(_NOTHING, source)]


def discover(project: Project) -> list[Found]:
    """List the project's own sources, each as `read_source` takes it."""
    found = []
    seen: set[str] = set()
    for name, tool in sorted(dict(_candidates(project)).items(), key=lambda x: x[0].count("/")):
        source = os.path.relpath(project.root / name)
        # Settings that extend others have the same rules.
        read = [each for each in read_source(source, project) if repr(each) not in seen]
        seen.update(repr(each) for each in read if isinstance(each, Draft))
        rules = sum(isinstance(each, Draft | Skip) for each in read)
        errors = [
            each for each in read if isinstance(each, GuardlintError) and each.cause != _NOTHING
        ]
        if rules or errors:
            cause = "" if rules else errors[0].cause if not errors[0].line else str(errors[0])
            found.append(Found(source, tool, rules, cause))
    return found


def _candidates(project: Project) -> Iterator[tuple[str, str]]:
    for name in project.files.names:
        base = name.rpartition("/")[2]
        if base in ast_grep.CONFIGS:
            yield name, ast_grep.TOOL
        elif re.fullmatch(SCRIPTS, base):
            yield name, eslint.TOOL
        elif reader := next((each for each in _BY_NAME if re.fullmatch(each.FILES, base)), None):
            yield name, reader.TOOL
        elif base.endswith(YAML_SUFFIXES):
            with suppress(OSError):
                head = project.files.read(name, 20_000)
                if re.search(
                    rb"(?ms)^rules:.*\bid:.*\blanguages:|^rules:.*\blanguages:.*\bid:", head
                ):
                    folder = re.match(r"(?i)(?:[^/]*/)*?[^/]*(?:sem|open)grep[^/]*(?=/)", name)
                    yield folder[0] if folder else name, semgrep.TOOL


def _file(path: Path, project: Project) -> Iterator[Read]:
    if re.fullmatch(r".*\.[cm]?[jt]s", path.name):
        raise GuardlintError(eslint.REMEDY, os.path.relpath(path))
    if path.name in ast_grep.CONFIGS:
        return _rule_files(ast_grep.rule_files(path), project)
    for reader in _BY_NAME:
        if re.fullmatch(reader.FILES, path.name):
            return iter([*reader.read(path, project)])
    keys = next(iter(documents(path)), {})
    if eslint.holds_rules(keys):
        return eslint.read(path, project)
    if "linters" in keys or "linters-settings" in keys:
        return golangci.read(path, project)
    if path.suffix.lower() == ".toml":
        return iter([*ruff.read(path, project), *clippy.read(path, project)])
    if "ruleDirs" in keys:
        return _rule_files(ast_grep.rule_files(path), project)
    return _rule_files([path], project)


def _folder(folder: Path, project: Project) -> list[Read]:
    for name in ast_grep.CONFIGS:
        if (folder / name).is_file():
            return list(_file(folder / name, project))
    if lessons := playbook.read_folder(folder, project):
        return lessons
    files = files_below(folder, YAML_SUFFIXES)
    return list(_rule_files((each for each in files if ".test" not in each.suffixes), project))


def _rule_files(files: Iterable[Path], project: Project) -> Iterator[Read]:
    others: list[tuple[Path, Keys]] = []
    for file in files:
        try:
            found = documents(file)
        except GuardlintError as error:
            yield error
            continue
        for keys in found:
            if semgrep.holds_rules(keys):
                yield from semgrep.read(file, keys, project)
            elif ast_grep.is_rule(keys):
                others.append((file, keys))
    yield from ast_grep.read(others, project)
