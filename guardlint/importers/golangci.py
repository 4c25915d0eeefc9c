"""Read the settings of `depguard` and `forbidigo` from golangci-lint's, of version 1 or 2."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from guardlint.importers.documents import (
    below,
    documents,
    is_on,
    listed,
    mapping,
    origin_of,
    text,
    texts,
)
from guardlint.importers.globs import folder_in, from_folder
from guardlint.importers.values import (
    Draft,
    DraftRule,
    Find,
    Keys,
    Read,
    Skip,
    Test,
    Unsayable,
    attempt,
)
from guardlint.project.project import Project

TOOL = "golangci-lint"
FILES = r"\.?golangci[\w.-]*\.(?:ya?ml|toml|json)"
_PRINTS = r"^(fmt\.Print(|f|ln)|print|println)$"
# No folder of the standard library has a dot in its name.
_STANDARD = r"^[^./]+(/|$)"
_VARIABLES = {"$all": "**/*.go", "$test": "**/*_test.go"}
_DECLARATIONS = [
    "function_declaration",
    "var_spec",
    "const_spec",
    "type_spec",
    "parameter_declaration",
]
_SELECTORS = ["selector_expression", "qualified_type"]


def read(path: Path, project: Project) -> Iterator[Read]:
    keys = next(iter(documents(path)), {})
    settings = mapping(
        below(keys, "linters", "settings") or keys.get("linters-settings"), "settings"
    )
    base = Draft("", TOOL, origin_of(path, project.root))
    folder = folder_in(project.root, path.parent)
    depguard = mapping(settings.get("depguard"), "depguard")
    if depguard and "rules" not in depguard:
        yield Skip("depguard", "only the settings of depguard 2, under `rules`, can be read")
    for name, rule in mapping(depguard.get("rules"), "rules").items():
        for denied in listed(below(rule, "deny")):
            source_id = f"{name}:{below(denied, 'pkg')}"
            yield attempt(
                source_id, _depguard, base._replace(source_id=source_id), rule, denied, keys, folder
            )
        if below(rule, "allow") and str(rule.get("list-mode")).lower() != "lax":
            source_id = f"{name}:allow"
            yield attempt(
                source_id, _depguard, base._replace(source_id=source_id), rule, None, keys, folder
            )
    forbidigo = mapping(settings.get("forbidigo"), "forbidigo")
    is_enabled = "forbidigo" in listed(below(keys, "linters", "enable"))
    for ban in listed(forbidigo.get("forbid")) or ([_PRINTS] if is_enabled else []):
        source_id = str(below(ban, "pattern") or below(ban, "p") or ban)
        draft = base._replace(source_id=source_id)
        yield attempt(source_id, _forbidigo, draft, ban, forbidigo, keys, folder)


def _depguard(draft: Draft, rule: Keys, denied: Any, keys: Keys, folder: str) -> Draft:
    """With no `denied`, the draft is for all that `allow` does not list."""
    allowed = texts(rule.get("allow"), "allow")
    if denied is None:
        denials = [text(below(each, "pkg"), "pkg") for each in listed(rule.get("deny"))]
        tests = [Test("not-regex", [*map(_packages, allowed + denials)], "$PACKAGE")]
        title, package = "`$PACKAGE` is not among the allowed imports", "example.com/other"
        message = f"Import only `{'`, `'.join(allowed)}` here."
    else:
        package = text(below(denied, "pkg"), "pkg")
        tests = [Test("regex", [_packages(package)], "$PACKAGE")]
        longer = [each for each in allowed if each.startswith(package) and each != package]
        if longer and str(rule.get("list-mode")).lower() in ("lax", "strict"):
            tests.append(Test("not-regex", [*map(_packages, longer)], "$PACKAGE"))
        title, message = "`$PACKAGE` may not be imported", text(denied.get("desc", ""), "desc")
    files = texts(rule.get("files"), "files")
    wanted, unwanted = (
        [
            _VARIABLES.get(glob, glob)
            for each in files
            if (glob := each.lstrip("!")) and each.startswith("!") == negated
        ]
        for negated in (False, True)
    )
    paths, exclude = (
        from_folder(
            [re.sub(r"^\$\{(?:base|config)-path\}/", "", each) for each in globs],
            folder,
            names_anywhere=False,
        )
        for globs in (wanted, unwanted)
    )
    exclude += _excluded("depguard", keys, folder)
    finds = [Find("match", 'import "$PACKAGE"', tuple(tests))]
    paths = [] if "*.go" in paths else paths or ([f"/{folder}"] if folder else [])
    return draft._replace(
        rules=[DraftRule(("go",), finds, paths, exclude)],
        title=title,
        name=f"no import {package}" if denied else f"{draft.source_id}ed imports",
        message=message,
        samples=(f'import "{package.removesuffix("$")}"', 'import "fmt"'),
    )


def _packages(prefix: str) -> str:
    if prefix == "$gostd":
        return _STANDARD
    return (
        "^" + re.escape(prefix.removesuffix("$")).replace(r"\-", "-") + "$" * prefix.endswith("$")
    )


def _forbidigo(draft: Draft, ban: Any, settings: Keys, keys: Keys, folder: str) -> Draft:
    comment = re.search(r"\(#\s*([^()]*)\)\?", draft.source_id)
    expression = draft.source_id.replace(comment[0], "") if comment else draft.source_id
    spelt = re.sub(
        r"\((\w*)[^()]*\)|[\^$\\]|\.[*+]|\[[^]]*\]", r"\1", expression.replace("(fmt", "fmt")
    )
    name = re.findall(r"[\w.]*", spelt)[0]
    if below(ban, "pkg"):
        raise Unsayable("`pkg` needs the types that only the compiler knows")
    if is_on(settings.get("analyze-types")):
        if not re.fullmatch(r"\^?[a-z]\w*\\\.\w+\$", expression):
            raise Unsayable("with `analyze-types`, only the exact name of a function can be said")
        find = Find("match", name)
    else:
        selected = {"inside": {"kind": _SELECTORS}, "kind": ["identifier", "type_identifier"]}
        declared = {"inside": {"kind": _DECLARATIONS, "field": "name"}}
        kinds = [*_SELECTORS, "identifier", "type_identifier"]
        find = Find("node", {"kind": kinds, "regex": expression, "not": [selected, declared]})
    paths, exclude = [f"/{folder}"] if folder else [], _excluded("forbidigo", keys, folder)
    return draft._replace(
        rules=[DraftRule(("go",), [find], paths, exclude)],
        name=f"no {name or expression}",
        title=f"Names that match `{expression}` are forbidden",
        message=text(below(ban, "msg") or (comment[1] if comment else ""), "msg"),
        samples=(f"func main() {{\n\t{name}()\n}}",),
    )


def _excluded(linter: str, keys: Keys, folder: str) -> list[str]:
    exclusions, issues = below(keys, "linters", "exclusions"), keys.get("issues")
    only: list[str] = []
    expressions = texts(below(exclusions, "paths"), "paths")
    for key in ("exclude-files", "exclude-dirs"):
        expressions += texts(below(issues, key), key)
    for rule in listed(below(exclusions, "rules")) + listed(below(issues, "exclude-rules")):
        linters = listed(below(rule, "linters"))
        if linter in linters or (not linters and list(mapping(rule, "rules")) == ["path"]):
            if rule.keys() == {"linters", "path-except"} and not only:
                only = list(_path_globs(text(rule["path-except"], "path-except")))
                continue
            for key in sorted(rule.keys() - {"linters", "path"}):
                raise Unsayable(f"an exclusion of {linter} by `{key}` cannot be said")
            expressions.append(text(rule.get("path"), "path"))
    globs = [glob for each in expressions for glob in _path_globs(each)]
    if str(below(keys, "run", "tests")).lower() == "false":
        globs.append("**/*_test.go")
    kept = [
        f"!{each}**" if each.endswith("/") else f"!{each}"
        for each in from_folder(only, folder, names_anywhere=False)
    ]
    return (["*.go", *kept] if kept else []) + from_folder(globs, folder, names_anywhere=False)


def _path_globs(expression: str) -> Iterator[str]:
    """Turn a regular expression that is searched in a path into globs."""
    for each in expression.split("|") if "(" not in expression else [expression]:
        glob = re.sub(r"\(?\.[*+]\)?", "*", each.removeprefix("^").removesuffix("$"))
        glob = glob.replace(r"\.", ".").replace(r"\/", "/")
        if not re.fullmatch(r"[\w./*-]+", glob):
            raise Unsayable(f"the excluded path `{expression}` has no form as a glob")
        glob = glob.replace("/*", "/**/*") + ("" if each.endswith(("$", ".go", "/")) else "*")
        start = "" if each.startswith("^") else "**" if glob.startswith("/") else "**/*"
        yield re.sub(r"(?<=/)\*\*(?!/)", "*", start + glob)
