"""The NuGet packages that a C# project lists."""

from __future__ import annotations

import re

from guardlint.syntax.manifests import ANYTHING, ImportLine, Listing, Manifest, import_line

_PACKAGE = (
    r"""<(?:(?:Global)?PackageReference|package)\b[^<>]*?\b(?:Include|id)\s*=\s*["']([^"']+)"""
)
_PROJECT = r"""<ProjectReference\b[^<>]*?\bInclude\s*=\s*["']([^"']+)"""
# A file of the build's own, which may add packages.
_OWN_IMPORT = r"""<Import\s+Project\s*=\s*["'](?!\$\(MSBuild(?:Tools|Extensions|Bin)Path)"""


def _project(text: str) -> Listing:
    """A project also has the packages of those that it refers to."""
    text = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text)
    others = [path.replace("\\", "/") for path in re.findall(_PROJECT, text)]
    return Listing(
        packages=re.findall(_PACKAGE, text),
        is_complete=True,
        possible=ANYTHING if re.search(_OWN_IMPORT, text) else (),
        includes=others,
    )


def _shared(text: str) -> Listing:
    return _project(text)._replace(is_complete=False, is_workspace=True)


def _imports(package: str) -> list[ImportLine]:
    return [import_line(package, rb"\s*(?:global\s+)?using\s+(?:static\s+)?%b[.;]")]


MANIFESTS = (
    Manifest("*.csproj", "text", _project, _imports),
    Manifest("packages.config", "text", _project, _imports),
    Manifest("Directory.*.props", "text", _shared, _imports),
)
