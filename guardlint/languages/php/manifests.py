"""The packages that Composer's manifest lists."""

from __future__ import annotations

from typing import Any

from guardlint.syntax.manifests import Listing, Manifest, table_at


def _composer(manifest: dict[str, Any]) -> Listing:
    packages = [*table_at(manifest, "require"), *table_at(manifest, "require-dev")]
    return Listing(packages, is_complete=True, name=str(manifest.get("name", "")))


# A package's name says nothing of the namespace by which code imports it.
MANIFESTS = (Manifest("composer.json", "json", _composer, imports=lambda package: ()),)
