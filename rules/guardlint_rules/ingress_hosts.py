"""Ingresses that claim one host and path, in whichever files they are."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from guardlint import Code, Fact, File, cross_file_rule

_MOST_SHOWN = 3


class _Route(NamedTuple):
    """What a router chooses an Ingress by."""

    router: tuple[str, ...]
    host: str
    path: str
    # An exact path goes before a prefix, so those two never tie.
    is_exact: bool


def _claims(file: File) -> Iterator[tuple[Code, tuple[_Route, str, str]]]:
    """Yield each host with a route, the Ingress's name and its overlay."""
    overlay = _overlay(file)
    for ingress in file.find("{kind: Ingress, metadata: {name: $NAME}, spec: {rules: $RULES}}"):
        router = _router(ingress, file.options)
        if router is None or not ingress["$NAME"].constant:
            continue
        for rule in ingress["$RULES"].items:
            host = _entry(rule, "host")
            if host is None or not (host.constant and host.value):
                continue
            for path, is_exact in _paths(rule):
                route = _Route(router, host.value.lower(), path, is_exact)
                yield file.at(host, HOST=host.value), (route, ingress["$NAME"].value, overlay)


@cross_file_rule("k8s-duplicate-host", collect=_claims, literals=["Ingress"])
def duplicate_hosts(facts: Sequence[Fact], options: Mapping[str, Any]) -> Iterator[Fact]:
    # One fact stands for each name: by route and overlay, and under None for all overlays.
    named: dict[tuple[object, str | None], dict[str, Fact]] = {}
    for fact in facts:
        route, name, overlay = fact.value
        for where in (overlay, None):
            named.setdefault((route, where), {}).setdefault(name, fact)
    for fact in facts:
        route, name, overlay = fact.value
        # What lies in no overlay is applied together with each of them.
        together = (
            named.get((route, each), {}) for each in ((overlay, "") if overlay else (None,))
        )
        rivals = (other for each in together for key, other in each.items() if key != name)
        if shown := list(islice(rivals, _MOST_SHOWN)):
            yield fact.pointing_to(*shown)


def _router(ingress: Code, options: Mapping[str, Any]) -> tuple[str, ...] | None:
    """Return what tells its router from others; None for a canary, or where a template decides."""
    metadata, spec = _entry(ingress, "metadata"), _entry(ingress, "spec")
    annotations = metadata and _entry(metadata, "annotations")
    # `<<` stands for keys that a template adds.
    if any(each and each.matches("{<<: ...}") for each in (metadata, annotations, spec)):
        return None
    pairs = annotations.find("$KEY: $VALUE") if annotations else []
    given = {pair["$KEY"].value: pair["$VALUE"] for pair in pairs}
    canaries = (given[key] for key in _listed(options["canary-annotations"]) if key in given)
    if any(each.value.lower() != "false" for each in canaries):
        return None
    chosen = (spec and _entry(spec, "ingressClassName")) or given.get("kubernetes.io/ingress.class")
    parts = [chosen, *map(given.get, _listed(options["routing-annotations"]))]
    if any(part and not part.constant for part in parts):
        return None
    return tuple(part.value if part else "" for part in parts)


def _paths(rule: Code) -> Iterator[tuple[str, bool]]:
    listed = rule.matches("{http: {paths: $PATHS}}")
    if listed is None:
        yield "", False
        return
    for each in listed["$PATHS"].items:
        path, is_exact = _entry(each, "path"), each.matches("{pathType: Exact}") is not None
        if path is None or path.constant:
            text = path.value if path else ""
            yield text if is_exact else text.rstrip("/"), is_exact


def _overlay(file: File) -> str:
    """Return the name of the environment that a file belongs to; empty if it is in none."""
    folders, parents = file.path.split("/")[:-1], _listed(file.options["overlay-folders"])
    found = (index for index, name in enumerate(folders[:-1]) if name.lower() in parents)
    return next((folders[index + 1] for index in found), "")


def _entry(mapping: Code, key: str) -> Code | None:
    found = mapping.matches(f"{{{key}: $VALUE}}")
    return found["$VALUE"] if found else None


def _listed(option: Any) -> list[str]:
    return [str(each) for each in (option if isinstance(option, list) else [option]) if each]
