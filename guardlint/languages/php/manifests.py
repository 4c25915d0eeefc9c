"""The packages that Composer's manifest lists."""

from __future__ import annotations

import re
from typing import Any

from guardlint.syntax.manifests import ImportLine, Listing, Manifest, table_at


def _composer(manifest: dict[str, Any]) -> Listing:
    packages = [*table_at(manifest, "require"), *table_at(manifest, "require-dev")]
    return Listing(packages, is_complete=True, name=str(manifest.get("name", "")))


def _imports(package: str) -> list[ImportLine]:
    """A namespace mostly spells the vendor and the package, as for `doctrine/orm`."""
    vendor, _, name = re.sub(r"[^\w/]", "", package).encode().partition(b"/")
    return [ImportLine(b"use ", rb"(?i)\s*use\s+\\?(?=%b).*%b" % (vendor, name))] if vendor else []


MANIFESTS = (Manifest("composer.json", "json", _composer, _imports),)
