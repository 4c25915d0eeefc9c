"""The packages of JavaScript and TypeScript."""

from __future__ import annotations

import re
from typing import Any

from guardlint.syntax.manifests import ImportLine, Listing, Manifest, import_line, table_at

_SECTIONS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
# A package.json with no other keys only tells Node how to load a folder.
_OF_LOADING = frozenset({"type", "sideEffects", "main", "module", "types", "browser", "imports"})
_FROM_REGISTRY = r"(?:npm|jsr|workspace):((?:@[\w.-]+/)?[A-Za-z][\w.-]*)"
_IMPORT = (
    rb"(?!\s*(?://|\*))(?:.*\b(?:from|import|require)\s*\(?\s*)"
    rb"[\"'`](?:npm:|jsr:|https://[\w.-]+/)?%b[\"'`/@]"
)


def _package_json(data: dict[str, Any]) -> Listing:
    listed = [each for section in _SECTIONS for each in table_at(data, section).items()]
    versions = "\n".join(str(version) for _, version in listed)
    return Listing(
        packages=[*(name for name, _ in listed), *re.findall(_FROM_REGISTRY, versions)],
        is_complete=not data or not data.keys() <= _OF_LOADING,
        includes=re.findall(r"(?m)^(?:file:|link:|portal:|(?=\.\.?/))(.+)(?<!gz)$", versions),
        name=str(data.get("name", "")),
        is_workspace="workspaces" in data,
    )


def _deno(text: str) -> Listing:
    """Deno's code may also import what no file lists, so the list is never complete."""
    return Listing(re.findall(_FROM_REGISTRY, text), is_workspace=True)


def _workspace(text: str) -> Listing:
    return Listing(is_workspace=True)


def _imports(package: str) -> list[ImportLine]:
    return [import_line(package, _IMPORT)]


MANIFESTS = (
    Manifest("package.json", "json", _package_json, _imports),
    Manifest("deno.json", "text", _deno, _imports),
    Manifest("deno.jsonc", "text", _deno, _imports),
    Manifest("pnpm-workspace.yaml", "text", _workspace, _imports),
    Manifest("lerna.json", "text", _workspace, _imports),
    Manifest("rush.json", "text", _workspace, _imports),
)
