"""Find workloads that have one replica because they name no count."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from guardlint import Code, Fact, File, cross_file_rule
from guardlint_rules._options import amount

_AUTOSCALER = "HorizontalPodAutoscaler"
_TARGET = "target"
_REPLICATED = ("Deployment", "StatefulSet", "ReplicaSet", "ReplicationController")


def _facts(file: File) -> Iterator[tuple[Code, tuple[str, str]]]:
    """Yield the kind of each resource that names no count, and each autoscaler's target."""
    if (amount(file, "min-replicas") or 0) <= 1:
        return
    for target in file.find("scaleTargetRef: {name: $NAME}"):
        yield target, (_TARGET, target["$NAME"].value)
    for resource in file.find("{kind: $KIND, spec: $SPEC}"):
        kind, spec = resource["$KIND"], resource["$SPEC"]
        # `<<` stands for keys that a template adds.
        if spec.matches("{replicas: ...}", "{minReplicas: ...}", "{<<: ...}"):
            continue
        named = resource.matches("{metadata: {name: $NAME}}")
        # Without these it is a patch, which leaves the count as it was.
        whole = spec.matches(
            "{template: {spec: {containers: [..., {image: ...}, ...]}}}",
            "{scaleTargetRef: ..., maxReplicas: ...}",
        )
        if whole and kind.value in (*_REPLICATED, _AUTOSCALER):
            yield kind, (kind.value, named["$NAME"].value if named else "")


@cross_file_rule("k8s-default-replicas", collect=_facts, literals=["containers", "scaleTargetRef"])
def default_replicas(facts: Sequence[Fact], options: Mapping[str, Any]) -> Iterator[Fact]:
    """Point at each that has one replica: an autoscaler, or a workload that none scales."""
    targets = {fact.value[1] for fact in facts if fact.value[0] == _TARGET}
    for fact in facts:
        kind, name = fact.value
        if kind == _AUTOSCALER or (kind != _TARGET and name not in targets):
            yield fact
