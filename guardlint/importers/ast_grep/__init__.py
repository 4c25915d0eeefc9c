"""Read ast-grep's rules, with the utilities and the tests that its `sgconfig.yml` names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from guardlint.importers.ast_grep.rules import Translator, plain_finds, with_holes
from guardlint.importers.documents import (
    YAML_SUFFIXES,
    below,
    documents,
    files_below,
    listed,
    mapping,
    origin_of,
    text,
    texts,
)
from guardlint.importers.globs import folder_in, from_folder
from guardlint.importers.values import Case, Draft, DraftRule, Find, Keys, Read, Unsayable, attempt
from guardlint.model import GuardlintError, Severity
from guardlint.project.project import Project

TOOL = "ast-grep"
CONFIGS = ("sgconfig.yml", "sgconfig.yaml")
_SEVERITIES: dict[str, Severity] = {"error": "error", "warning": "warning"}
_NAMES = {"golang": "go", "hcl": "terraform"}
# ast-grep has two languages where guardlint has one. Each leaves out the other's files.
_OTHER_FILES = {"typescript": ["*.tsx"], "ts": ["*.tsx"], "tsx": ["*.ts", "*.mts", "*.cts"]}
# Where tests lie beside a folder of rules, in a project with no `sgconfig.yml`.
_TEST_FOLDERS = ("rule-tests", "rule-test", "tests")


class _Setting(NamedTuple):
    """What a rule takes from the ast-grep project around it."""

    folder: str
    utilities: Keys
    tests: list[tuple[Path, Keys]]
    # Whether `languageGlobs` gives some files another language than their suffix does.
    moves_files: bool


def is_rule(document: Keys) -> bool:
    return "rule" in document and "language" in document


def rule_files(config: Path) -> list[Path]:
    return _files(config, [below(each, "ruleDirs") for each in documents(config)], needed=True)


def read(rules: Sequence[tuple[Path, Keys]], project: Project) -> Iterator[Read]:
    known: dict[Path, _Setting] = {}
    for path, rule in rules:
        configs = (folder / name for folder in path.parents for name in CONFIGS)
        config = next((each for each in configs if each.is_file()), None)
        if (key := config or path.parent) not in known:
            errors: list[GuardlintError] = []
            known[key] = _setting(config, path, project.root, errors)
            yield from errors
        name = str(rule.get("id") or path.stem)
        yield attempt(name, _draft, name, rule, path, known[key], project)


def _files(config: Path, lists: list[object], needed: bool = False) -> list[Path]:
    folders = [(config.parent / str(name)).resolve() for each in lists for name in listed(each)]
    for folder in folders:
        if needed and not folder.is_dir():
            raise GuardlintError(
                f"there is no folder `{folder.name}`. Correct `ruleDirs`.", str(config)
            )
    return [file for folder in folders for file in files_below(folder, YAML_SUFFIXES)]


def _setting(config: Path | None, rule: Path, root: Path, errors: list[GuardlintError]) -> _Setting:
    def all_in(files: Sequence[Path], errors: list[GuardlintError]) -> Iterator[tuple[Path, Keys]]:
        for file in files:
            try:
                yield from ((file, each) for each in documents(file))
            except GuardlintError as error:
                errors.append(error)

    if config is None:
        folders = [top / name for top in rule.parents[:2] for name in _TEST_FOLDERS]
        near = [file for each in (rule.parent, *folders) for file in sorted(each.glob("*.y*ml"))]
        # Nothing says that these files are ast-grep's, so a broken one is no concern here.
        return _Setting("", {}, list(all_in(near, [])), False)
    keys = next((each for _, each in all_in([config], errors)), {})
    tests = _files(config, [below(each, "testDir") for each in listed(keys.get("testConfigs"))])
    tests = [file for file in tests if "__snapshots__" not in file.parts]
    utilities = all_in(_files(config, [keys.get("utilDirs")]), errors)
    return _Setting(
        folder_in(root, config.parent),
        {str(each.get("id")): each for _, each in utilities},
        list(all_in(tests, errors)),
        "languageGlobs" in keys,
    )


def _draft(name: str, rule: Keys, path: Path, setting: _Setting, project: Project) -> Draft:
    given = text(rule["language"], "language").lower()
    language = project.registry.languages.named(_NAMES.get(given, given))
    if language is None:
        raise Unsayable(f"guardlint lacks the language `{rule['language']}`")
    paths, exclude = (
        from_folder(
            texts(rule.get(key), key), setting.folder, names_anywhere=False, star_crosses=True
        )
        for key in ("files", "ignores")
    )
    if setting.folder and not paths:
        paths = [f"/{setting.folder}"]
    exclude += [] if setting.moves_files else _OTHER_FILES.get(given, [])
    node = Translator(setting.utilities).whole(rule)
    fix, notes = _fix(rule)
    exact = DraftRule((language.name,), [Find("node", node)], paths, exclude, fix)
    plain = plain_finds(node, language.name)
    severity = str(rule.get("severity", "hint")).lower()
    suffix = f".{given}" if f".{given}" in language.suffixes else language.suffixes[0]
    return Draft(
        name,
        TOOL,
        origin_of(path, project.root),
        [exact._replace(finds=plain) if plain else exact],
        with_holes(text(rule.get("message", ""), "message")),
        _SEVERITIES.get(severity, "note"),
        explanation=text(rule.get("note", ""), "note"),
        links=texts(rule.get("url"), "url"),
        enabled=severity != "off",
        cases=list(_cases(name, suffix, setting)),
        fallback=[exact] if plain else [],
        notes=notes,
    )


def _fix(rule: Keys) -> tuple[str | None, list[str]]:
    fix = rule.get("fix")
    if isinstance(fix, dict) and list(fix) == ["template"]:
        fix = fix["template"]
    if fix is None:
        return None, []
    if not isinstance(fix, str):
        return None, ["it has no autofix: only a plain template can be said"]
    if set(re.findall(r"\$+(\w+)", fix)) & set(mapping(rule.get("transform"), "transform")):
        return None, ["it has no autofix: `transform` cannot be said"]
    return with_holes(fix).removesuffix("\n"), []


def _cases(name: str, suffix: str, setting: _Setting) -> Iterator[Case]:
    for file, test in setting.tests:
        for kind in ("invalid", "valid") if test.get("id") == name else ():
            for number, code in enumerate(texts(test.get(kind), kind), 1):
                place = f"`{kind}` case {number} of {file.name}"
                yield Case(place, suffix, code.removesuffix("\n") + "\n", kind == "invalid")
