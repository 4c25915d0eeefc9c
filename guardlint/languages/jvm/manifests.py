"""The packages of Java and Kotlin."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from guardlint.syntax.manifests import ANYTHING, ImportLine, Listing, Manifest, table_at

_COORDINATES = r"[\"']([\w.-]+):([\w.-]+)[:\"'@]"
# A line of Gradle that adds a dependency. The group is what it adds.
_DECLARATION = (
    r"(?m)(?:^|[{;])[ \t]*\w*(?:[iI]mplementation|[aA]pi|[cC]ompile|[cC]ompileOnly|[rR]untimeOnly)"
    r"[ \t(]+([^\s{=].*)"
)
# A plugin that the build applies. One such as Sentry's adds its library, which is then not listed.
_PLUGIN = r"(?:\bid|\bapply[ (]+plugin *[:=])[ (]*[\"']([\w.-]+)[\"'](?!.{0,80}\bapply[ (]+false)"
_READABLE = r"(?:\w*[pP]latform[ (]*)?(?:[\"'][\w.-]+:[\w.-]+[:\"'@]|group\b|libs\.|kotlin\()"
# Words of an artifact's name that its Java package leaves out.
_FILLERS = frozenset({"api", "core", "java", "jvm", "ktx", "all", "client", "starter"})
# Well-known artifacts whose package cannot be worked out from their name.
_PACKAGES = {"guava": ("google", "common"), "httpclient": ("apache", "http")}


def _maven(text: str) -> Listing:
    text = re.sub(r"(?s)<!--.*?(?:-->|\Z)|<exclusions>.*?(?:</exclusions>|\Z)", "", text)
    used = re.sub(r"(?s)<dependencyManagement>.*?(?:</dependencyManagement>|\Z)", "", text)
    parent = re.search(r"(?s)<parent>.*?(?:</parent>|\Z)", text)
    # With an empty `relativePath` the parent comes from a repository, and may bring anything.
    is_remote = parent and re.search(r"<relativePath\s*(?:/>|>\s*<)", parent[0])
    path = _element(parent[0], "relativePath") or "../pom.xml" if parent else ""
    own = re.sub(r"(?s)<(parent|dependencies|build)>.*?(?:</\1>|\Z)", "", used)
    packages = _artifacts(used)
    return Listing(
        packages,
        is_complete=True,
        possible=ANYTHING if is_remote else [re.sub(r"\$\{.*\}", "*", each) for each in packages],
        includes=[path] if path and not is_remote else (),
        name=_element(own, "artifactId"),
        is_workspace="<modules>" in text,
    )


def _artifacts(xml: str) -> list[str]:
    blocks = re.split(r"</?(?:dependency|plugin|parent)>", xml)
    return _names((_element(each, "groupId"), _element(each, "artifactId")) for each in blocks)


def _element(xml: str, name: str) -> str:
    found = re.search(rf"<{name}>\s*([^<\s]+)", xml)
    return found[1] if found else ""


def _gradle(text: str) -> Listing:
    text = re.sub(r"(?m)^[ \t]*//.*", "", text)
    by_keys = r"group\s*[:=]\s*[\"']([\w.-]+)[\"']\s*,\s*name\s*[:=]\s*[\"']([\w.-]+)"
    declared = re.findall(_DECLARATION, text)
    aliases = re.findall(r"\blibs\.([\w.]+)", "\n".join(declared))
    # Another project, a variable, a script or a plugin of the build's own may bring anything.
    is_open = re.search(r"\bapply\s*\(?\s*from\b|\bid\b.*convention", text) or not all(
        re.match(_READABLE, each) for each in declared
    )
    libraries = _names(re.findall(_COORDINATES, text) + re.findall(by_keys, text))
    return Listing(
        packages=[*libraries, *aliases, *re.findall(_PLUGIN, text)],
        is_complete="dependencies" in text or bool(declared),
        possible=ANYTHING if is_open else (),
        is_workspace=bool(re.search(r"\b(?:subprojects|allprojects)\b", text)),
    )


def _catalog(data: dict[str, Any]) -> Listing:
    """A version catalog offers its libraries to every project of the build."""
    packages = []
    for library in table_at(data, "libraries").values():
        keys = table_at(library)
        module = keys.get("module", f"{keys.get('group')}:{keys.get('name')}") if keys else library
        group, artifact, *_ = f"{module}:".split(":")
        packages.append((group, artifact))
    return Listing(possible=_names(packages))


def _build_logic(text: str) -> Listing:
    return Listing(possible=ANYTHING)


def _names(packages: Iterable[tuple[str, str]]) -> list[str]:
    """A package can be named with its group or without."""
    return [each for group, name in packages if name for each in (name, f"{group}:{name}")]


def _imports(package: str) -> list[ImportLine]:
    """An import spells the words of its artifact: `org.springframework.jdbc` for `spring-jdbc`."""
    group, _, artifact = package.lower().rpartition(":")
    every = _PACKAGES.get(artifact) or re.findall(r"[a-z0-9]+", artifact.strip("*") or group)
    words = [word.encode() for word in every if word not in _FILLERS]
    line = rb"\s*import\s" + b"".join(rb"(?=.*\b%b)" % word for word in words)
    return [ImportLine(max(words, key=len), line)] if words else []


MANIFESTS = (
    Manifest("pom.xml", "text", _maven, _imports),
    Manifest("build.gradle", "text", _gradle, _imports),
    Manifest("build.gradle.kts", "text", _gradle, _imports),
    Manifest("gradle/*.versions.toml", "toml", _catalog, _imports),
    Manifest("buildSrc/build.gradle*", "text", _build_logic, _imports),
    Manifest("build-logic/*.gradle*", "text", _build_logic, _imports),
)
