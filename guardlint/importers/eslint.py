"""Read the `no-restricted-*` rules of ESLint and Oxlint, from settings that are plain data."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from guardlint.importers.documents import below, documents, listed, mapping, origin_of, text, texts
from guardlint.importers.globs import folder_in, from_folder
from guardlint.importers.values import Draft, DraftRule, Find, Keys, Read, Skip, Test, Unsayable
from guardlint.model import Severity
from guardlint.project.project import Project

TOOL = "ESLint"
FILES = r"\.(?:es|ox)lintrc(?:\.(?:jsonc?|ya?ml))?|package\.json"
SCRIPTS = r"(?:eslint\.config|oxlint\.config|\.eslintrc)\.[cm]?[jt]s"
REMEDY = (
    "a JavaScript config is never run. Run `npx eslint --print-config FILE > eslint.json` "
    "for one of your source files, and import eslint.json."
)
_LANGUAGES = ("javascript", "typescript")
_RULE = r"(?:(?:@typescript-eslint|typescript|eslint)/)?(no-restricted-\w+)"
_SEVERITIES: dict[str, Severity] = {"2": "error", "error": "error", "deny": "error"}
_SEVERITIES |= {"1": "warning", "warn": "warning"}
_TYPES = ["type_identifier", "nested_type_identifier", "type_query"]
_STATEMENTS = ["import_statement", "export_statement", "import_require_clause"]
_IMPORT_KEYS = {
    "name",
    "group",
    "regex",
    "caseSensitive",
    "message",
    "importNames",
    "allowTypeImports",
}


class _Ban(NamedTuple):
    title: str
    finds: Sequence[Find]
    samples: tuple[str, ...] = ()


def holds_rules(document: Keys) -> bool:
    return isinstance(document.get("rules"), dict) or "overrides" in document


def read(path: Path, project: Project) -> Iterator[Read]:
    keys = next(iter(documents(path)), {})
    keys = (
        mapping(keys.get("eslintConfig"), "eslintConfig") if path.name == "package.json" else keys
    )
    layers = [keys, *(mapping(each, "overrides") for each in listed(keys.get("overrides")))]
    # What `--print-config` wrote may be saved anywhere.
    folder = folder_in(project.root, path.parent) if re.fullmatch(FILES, path.name) else ""
    base = Draft("", TOOL, origin_of(path, project.root))
    drafts: dict[str, Draft] = {}
    for index, layer in enumerate(layers):
        for key, setting in mapping(layer.get("rules"), "rules").items():
            level, *options = listed(setting) or [0]
            if not (rule := re.fullmatch(_RULE, key)) or str(level).lower() not in _SEVERITIES:
                continue
            if rule[1] not in _READERS:
                yield Skip(key, f"`{rule[1]}` cannot be said")
                continue
            for ban in _bans(options):
                source_id = f"{rule[1]}:{_subject(ban)}"
                try:
                    title, finds, samples = _READERS[rule[1]](mapping(ban, key))
                    own = DraftRule(_LANGUAGES, finds, *_scope(key, layers, index, folder))
                    message = text(ban.get("message", ""), "message")
                except Unsayable as cause:
                    yield Skip(source_id, str(cause))
                    continue
                new = base._replace(
                    source_id=source_id,
                    name=_name(source_id),
                    title=title,
                    message=message,
                    samples=samples,
                )
                draft = drafts.get(
                    source_id, new._replace(severity=_SEVERITIES[str(level).lower()])
                )
                drafts[source_id] = draft._replace(rules=[*draft.rules, own])
    yield from drafts.values()


def _scope(key: str, layers: list[Keys], index: int, folder: str) -> tuple[list[str], list[str]]:
    """A later override replaces a rule's options, unless it gives only another severity."""
    left_out = texts(layers[0].get("ignorePatterns"), "ignorePatterns")
    for name in ("excludedFiles", "excludeFiles"):
        left_out += texts(layers[index].get(name), name)
    for later in layers[index + 1 :]:
        setting = listed(below(later, "rules", key))
        if setting[1:] or (setting and str(setting[0]).lower() not in _SEVERITIES):
            if later.get("excludedFiles"):
                raise Unsayable("an override of it with `excludedFiles` cannot be said")
            left_out += texts(later.get("files"), "files")
    files = texts(layers[index].get("files"), "files") if index else []
    paths, exclude = (from_folder(each, folder, names_anywhere=True) for each in (files, left_out))
    return paths or ([f"/{folder}"] if folder else []), exclude


def _bans(options: list[Any]) -> Iterator[Any]:
    """Yield each ban as a mapping, whichever short form it has."""
    for option in options:
        if not isinstance(option, dict) or not {"paths", "patterns", "globals"} & set(option):
            yield {"name": option} if isinstance(option, str) else option
            continue
        shared = {key: True for key in ("checkGlobalObject",) if option.get(key)}
        for each in listed(option.get("paths")) + listed(option.get("globals")):
            yield (each if isinstance(each, dict) else {"name": each}) | shared
        patterns = listed(option.get("patterns"))
        yield from [{"group": patterns}] if patterns and isinstance(patterns[0], str) else patterns


def _subject(ban: Any) -> str:
    parts = [
        below(ban, key) for key in ("name", "group", "regex", "importNames", "object", "property")
    ]
    return ".".join(",".join(map(str, listed(each))) for each in parts if each)


def _name(source_id: str) -> str:
    rule, _, subject = source_id.removeprefix("no-restricted-").partition(":")
    banned = subject.partition(",")[0].replace("../", "parent ")
    return f"no {banned}" if rule == "properties" else f"no {rule.removesuffix('s')} {banned}"


def _imports(ban: Keys) -> _Ban:
    for key in sorted(ban.keys() - _IMPORT_KEYS):
        raise Unsayable(f"`{key}` cannot be said")
    module, path, sample = _module(ban)
    source = {"field": "source", "has": {"kind": "string_fragment", **path}}
    statement: Keys = {"kind": _STATEMENTS, "has": source}
    if ban.get("allowTypeImports"):
        only_types = r"^(import|export)\s+(type\s|\{(\s*type\s[^,}]*,?)+\s*\})"
        statement["not"] = {"regex": only_types}
    names = texts(ban.get("importNames"), "importNames")
    if not names:
        samples: tuple[str, ...] = f'import thing from "{sample}";', 'import thing from "other";'
        return _Ban(f"Importing {module} is restricted", [Find("node", statement)], samples)
    listing = {"field": "name", "regex": _one_of(names)}
    # A `*` takes every name, the restricted ones too.
    parts: list[Keys] = [
        {"kind": ["import_specifier", "export_specifier"], "has": listing},
        {"kind": ["namespace_import", "namespace_export"]},
    ]
    if ban.get("allowTypeImports"):
        parts[0]["not"] = {"regex": r"^type\s"}
    if "default" in names:
        parts.append({"kind": "identifier", "inside": {"kind": "import_clause"}})
    named = {"any": parts, "inside": {**statement, "stop-by": "end"}}
    finds = [Find("node", named), Find("node", {"regex": r"^export\s*\*\s*from", **statement})]
    samples = tuple(
        f'import {{ {name} as thing }} from "{sample}";' for name in (names[0], "other")
    )
    return _Ban(f"Importing `{'`, `'.join(names)}` from {module} is restricted", finds, samples)


def _module(ban: Keys) -> tuple[str, Keys, str]:
    """Return how to name the modules, the tests of their path, and one of them."""
    if "name" in ban:
        name = text(ban["name"], "name")
        return f"`{name}`", {"regex": _one_of([name])}, name
    flags = "" if ban.get("caseSensitive") else "(?i)"
    if "regex" in ban:
        expression = text(ban["regex"], "regex")
        sample = re.sub(r"[\^$\\]|\.\*|\(\?[!=].*?\)", "", expression)
        return f"what matches `{expression}`", {"regex": flags + expression}, sample
    group = texts(ban.get("group"), "group")
    banned = [each for each in group if not each.startswith("!")]
    if not banned or group[: len(banned)] != banned:
        raise Unsayable("a `group` that bans a path again after a `!` cannot be said")
    expression = flags + "|".join(map(_ignore_regex, banned))
    tests: Keys = {"regex": expression}
    # As in a .gitignore, nothing is let back in from below a folder that is banned.
    negated = (each[1:] for each in group[len(banned) :])
    if spared := [
        x for x in negated if not re.search(expression, x.rstrip("/").rpartition("/")[0])
    ]:
        tests["not"] = {"regex": flags + "|".join(map(_ignore_regex, spared))}
    return f"`{'`, `'.join(banned)}`", tests, re.sub(r"\*+", "some", banned[0])


def _ignore_regex(glob: str) -> str:
    """Turn a line of a .gitignore into a regular expression."""
    if "[" in glob:
        raise Unsayable(f"the class in the pattern `{glob}` cannot be said")
    start = "^" if "/" in glob.rstrip("/") else "(^|/)"
    wildcards = {"**/": "(.*/)?", "/**": "/.+", "/*": "/[^/]+", "*": "[^/]*", "?": "[^/]"}
    parts = re.findall(r"\*\*/|/\*\*$|/\*(?=/|$)|\\.|.", glob.strip("/"))
    body = "".join(wildcards.get(part) or _escaped(part[-1]) for part in parts)
    return start + body + ("/" if glob.endswith("/") else "(/|$)")


def _globals(ban: Keys) -> _Ban:
    name = text(ban.get("name"), "name")
    tests = Test("verbatim", [_one_of([name])], "$NAME"), Test("origin", ["undeclared"], "$NAME")
    in_type = Test("not-inside", [Find("node", {"kind": _TYPES})])
    finds = [Find("match", "$NAME", (*tests, in_type))]
    if ban.get("checkGlobalObject"):
        holder = Test("verbatim", ["^(window|self|globalThis)$"], "$GLOBAL")
        finds.append(Find("match", f"$GLOBAL.{name}", (holder,)))
    samples = f"use({name});", f"function run({name}) {{\n  use({name});\n}}"
    return _Ban(f"The global `{name}` is restricted", finds, samples)


def _properties(ban: Keys) -> _Ban:
    owner, member = (text(ban.get(key, ""), key) for key in ("object", "property"))
    if not (owner or member):
        raise Unsayable("it names neither `object` nor `property`")
    tests = [Test("verbatim", [_one_of([owner])], "$OBJECT")] if owner else []
    if spared := texts(ban.get("allowObjects"), "allowObjects"):
        tests.append(Test("not-verbatim", [_one_of(spared)], "$OBJECT"))
    if spared := texts(ban.get("allowProperties"), "allowProperties"):
        tests.append(Test("not-one-of", spared, "$PROPERTY"))
    find = Find("match", f"$OBJECT.{member or '$PROPERTY'}", tuple(tests))
    sample = f"use({owner or 'thing'}.{member or 'part'});"
    return _Ban(f"`{owner}.{member or '$PROPERTY'}` is restricted", [find], (sample,))


def _one_of(names: Sequence[str]) -> str:
    choices = "|".join(map(_escaped, names))
    return f"^({choices})$" if names[1:] else f"^{choices}$"


def _escaped(name: str) -> str:
    return re.escape(name).replace(r"\-", "-")


_READERS: dict[str, Callable[[Keys], _Ban]] = {
    "no-restricted-imports": _imports,
    "no-restricted-globals": _globals,
    "no-restricted-properties": _properties,
}
