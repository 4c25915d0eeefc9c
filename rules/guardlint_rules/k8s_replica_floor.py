"""Find workloads that have one replica because they name no count."""

from __future__ import annotations

from collections.abc import Iterator

from guardlint import Code, File, rule
from guardlint_rules._options import amount

_REPLICATED = ("Deployment", "StatefulSet", "ReplicaSet", "ReplicationController")


@rule("k8s-default-replicas", literals=["containers", "HorizontalPodAutoscaler"])
def default_replicas(file: File) -> Iterator[Code]:
    """Point at the kind of each workload that has one replica because it names no count."""
    if (amount(file, "min-replicas") or 0) <= 1:
        return
    targets = {target["$NAME"].value for target in file.find("scaleTargetRef: {name: $NAME}")}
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
        if whole and (
            kind.value == "HorizontalPodAutoscaler"
            or (kind.value in _REPLICATED and not (named and named["$NAME"].value in targets))
        ):
            yield kind
