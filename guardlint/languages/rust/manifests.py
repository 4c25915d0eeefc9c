"""The crates that Cargo's manifests list."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from guardlint.syntax.manifests import ImportLine, Listing, Manifest, import_line, table_at

_SECTIONS = ("dependencies", "dev-dependencies", "build-dependencies")
_USE = rb"\s*(?:pub\S*\s+)?(?:use\s+(?:::)?|extern\s+crate\s+)%b\b"


def _cargo(manifest: dict[str, Any]) -> Listing:
    """A crate has only what it lists. Its workspace may say what one of those names stands for."""
    holders = (manifest, *table_at(manifest, "target").values())
    crates = [each for holder in holders for each in _crates(holder)]
    offered = _crates(table_at(manifest, "workspace"))
    return Listing(
        packages=[str(each) for name, keys in crates for each in (name, keys.get("package", name))],
        is_complete=True,
        possible=[str(keys["package"]) for _, keys in offered if "package" in keys],
        includes=[str(keys["path"]) for _, keys in crates if "path" in keys],
        name=str(table_at(manifest, "package").get("name", "")),
        is_workspace="workspace" in manifest,
        stands_alone=not any("workspace" in keys for _, keys in crates),
    )


def _crates(holder: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the name by which the code uses each crate, and its keys."""
    for section in _SECTIONS:
        for name, crate in table_at(holder, section).items():
            yield name, table_at(crate)


def _imports(crate: str) -> list[ImportLine]:
    return [import_line(crate.replace("-", "_"), _USE)]


MANIFESTS = (Manifest("Cargo.toml", "toml", _cargo, _imports),)
