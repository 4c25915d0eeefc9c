"""The modules that `go.mod` lists."""

from __future__ import annotations

import re

from guardlint.syntax.manifests import ImportLine, Listing, Manifest, import_line


def _go_mod(text: str) -> Listing:
    """It lists indirect modules too. A module can be named without its major version."""
    modules = re.findall(r"(?m)^[ \t]*(?:require\s+)?(\S+)\s+v\d", text)
    plain = [re.sub(r"/v\d+$", "", module) for module in modules]
    return Listing([*modules, *plain], is_complete=True, stands_alone=True)


def _imports(module: str) -> list[ImportLine]:
    line = rb'\s*(?:import\s*\(?\s*)?(?:(?!return)[\w.]+\s+)?"%b(?:/[^"]*)?"[\s;)]*(?://.*)?$'
    return [import_line(module, line)]


MANIFESTS = (Manifest("go.mod", "text", _go_mod, _imports),)
