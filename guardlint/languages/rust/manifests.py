"""The crates that Cargo's manifests list."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from guardlint.syntax.manifests import ImportLine, Listing, Manifest, import_line, table_at

_SECTIONS = ("dependencies", "dev-dependencies", "build-dependencies")
_USE = rb"\s*(?:pub\S*\s+)?(?:use\s+(?:::)?|extern\s+crate\s+)%b\b"


def _cargo(manifest: dict[str, Any]) -> Listing:
    """A crate can use only what its own manifest lists. A workspace only offers versions."""
    holders = (manifest, *table_at(manifest, "target").values())
    return Listing(
        packages=[name for holder in holders for name in _crates(holder)],
        is_complete=True,
        possible=list(_crates(table_at(manifest, "workspace"))),
        stands_alone=True,
    )


def _crates(holder: Any) -> Iterator[str]:
    """Yield each crate by the name that the code uses, and by its own where that differs."""
    for section in _SECTIONS:
        for name, crate in table_at(holder, section).items():
            yield from (name, str(table_at(crate).get("package", name)))


def _imports(crate: str) -> list[ImportLine]:
    return [import_line(crate.replace("-", "_"), _USE)]


MANIFESTS = (Manifest("Cargo.toml", "toml", _cargo, _imports),)
