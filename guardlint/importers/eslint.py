"""Read the `no-restricted-*` rules of ESLint and Oxlint, from settings that are plain data."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from guardlint.importers.documents import below, listed, mapping, origin_of, text, texts
from guardlint.importers.eslint_layers import FILES as FILES
from guardlint.importers.eslint_layers import Settings, settings_of
from guardlint.importers.values import Draft, DraftRule, Find, Keys, Read, Skip, Test, Unsayable
from guardlint.project.project import Project

TOOL = "ESLint"
REMEDY = (
    "a JavaScript config is never run. Run `npx eslint --print-config FILE > eslint.json` "
    "for one of your source files, and import eslint.json."
)
_LANGUAGES = ("javascript", "typescript")
_RULE = r"(?:(?:@typescript-eslint|typescript|eslint)/)?(no-restricted-\w+)"
_TYPES = ["type_identifier", "nested_type_identifier", "type_query"]
_STATEMENTS = ["import_statement", "export_statement", "import_require_clause"]
_IMPORT_KEYS = {
    "name",
    "group",
    "regex",
    "caseSensitive",
    "message",
    "importNames",
    "allowImportNames",
    "allowTypeImports",
}


class _Ban(NamedTuple):
    title: str
    finds: Sequence[Find]
    samples: tuple[str, ...] = ()


def holds_rules(document: Keys) -> bool:
    return isinstance(document.get("rules"), dict) or bool({"overrides", "extends"} & set(document))


def read(path: Path, project: Project) -> Iterator[Read]:
    settings = settings_of(path, project)
    base = Draft("", TOOL, origin_of(path, project.root))
    drafts: dict[str, Draft] = {}
    for index, layer in enumerate(settings.layers):
        for key, setting in mapping(layer.get("rules"), "rules").items():
            rule = re.fullmatch(_RULE, key)
            if not (rule and (severity := settings.severity(key, index))):
                continue
            if rule[1] not in _READERS:
                yield Skip(key, "only the bans of imports, globals and properties can be said")
                continue
            for ban in _bans(listed(setting)[1:]):
                source_id = f"{rule[1]}:{_subject(ban)}"
                try:
                    title, finds, samples = _READERS[rule[1]](mapping(ban, key))
                    own = DraftRule(_LANGUAGES, finds, *settings.scope(key, index))
                    message = text(ban.get("message", ""), "message")
                except Unsayable as cause:
                    yield Skip(source_id, str(cause))
                    continue
                new = base._replace(
                    source_id=source_id,
                    name=_name(source_id),
                    title=title,
                    message=message,
                    severity=severity,
                    samples=samples,
                    notes=[] if drafts else _unread(settings),
                )
                draft = drafts.get(source_id, new)
                drafts[source_id] = draft._replace(rules=[*draft.rules, own])
    yield from drafts.values()


def _unread(settings: Settings) -> list[str]:
    names = "`, `".join(settings.unread)
    cause = f"its source's bans may be changed by `{names}`, which only ESLint can read"
    return (
        [f"{cause}. To include that, import what `eslint --print-config` writes"] if names else []
    )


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
    spared = texts(ban.get("allowImportNames"), "allowImportNames")
    names = spared or texts(ban.get("importNames"), "importNames")
    if not names:
        samples: tuple[str, ...] = f'import thing from "{sample}";', 'import thing from "other";'
        return _Ban(f"Importing {module} is restricted", [Find("node", statement)], samples)
    listed_name = {"regex": _one_of(names)}
    listing = {"field": "name", **({"not": listed_name} if spared else listed_name)}
    # A `*` takes every name, the restricted ones too.
    parts: list[Keys] = [
        {"kind": ["import_specifier", "export_specifier"], "has": listing},
        {"kind": ["namespace_import", "namespace_export"]},
    ]
    if ban.get("allowTypeImports"):
        parts[0]["not"] = {"regex": r"^type\s"}
    if ("default" in names) != bool(spared):
        parts.append({"kind": "identifier", "inside": {"kind": "import_clause"}})
    named = {"any": parts, "inside": {**statement, "stop-by": "end"}}
    finds = [Find("node", named), Find("node", {"regex": r"^export\s*\*\s*from", **statement})]
    samples = tuple(
        f'import {{ {name} as thing }} from "{sample}";' for name in (names[0], "other")
    )
    if spared:
        title = f"Only `{'`, `'.join(names)}` may be imported from {module}"
        return _Ban(title, finds, samples[::-1])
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
