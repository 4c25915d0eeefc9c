"""What a pattern cannot say about a manifest: a sum, and a value that is left out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from guardlint import Code, File, GuardlintError, quantity, rule

if TYPE_CHECKING:
    from fractions import Fraction

_AMOUNTS = ("requests", "limits")
_REPLICATED = ("Deployment", "StatefulSet", "ReplicaSet", "ReplicationController")


class _Request(NamedTuple):
    amount: Fraction
    written: Code


@rule("k8s-request-over-node", literals=["containers"])
def request_over_node(file: File) -> Iterator[Code]:
    """Point at the largest request of each pod that no node can hold."""
    pods = [spec["$POD"] for spec in file.find("spec: $POD")]
    for resource in ("memory", "cpu"):
        if (node := _option(file, f"node-{resource}")) is None:
            continue
        for pod in pods:
            peak = max(_phases(pod, resource), key=_total, default=[])
            if peak and _total(peak) > node:
                largest = max(peak, key=lambda request: request.amount).written
                size = str(file.options[f"node-{resource}"])
                yield file.at(largest, REQUEST=largest, RESOURCE=resource, NODE=size)


@rule("k8s-default-replicas", literals=["containers", "HorizontalPodAutoscaler"])
def default_replicas(file: File) -> Iterator[Code]:
    """Point at the kind of each workload that has one replica because it names no count."""
    if (_option(file, "min-replicas") or 0) <= 1:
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


def _phases(pod: Code, resource: str) -> Iterator[list[_Request]]:
    """Yield the requests that hold at one time, for each phase of a pod's life."""
    if not pod.matches("{containers: ...}"):
        return
    # A pod's own limit stands for its request only where no container has one.
    containers = _listed(pod, "containers")
    together = [request for each in containers for request in _requests(each, resource)]
    yield _requests(pod, resource, _AMOUNTS[:1] if together else _AMOUNTS)
    sidecars: list[_Request] = []
    for container in _listed(pod, "initContainers"):
        running = sidecars + _requests(container, resource)
        yield running
        if container.matches("{restartPolicy: Always}"):
            sidecars = running
    yield sidecars + together


def _requests(owner: Code, resource: str, keys: tuple[str, ...] = _AMOUNTS) -> list[_Request]:
    """Return the request, which defaults to the limit; none where it is templated or invalid."""
    for key in keys:
        if found := owner.matches(f"{{resources: {{{key}: {{{resource}: $AMOUNT}}}}}}"):
            amount = quantity(found["$AMOUNT"].value)
            return [] if amount is None else [_Request(amount, found["$AMOUNT"])]
    return []


def _listed(pod: Code, key: str) -> tuple[Code, ...]:
    found = pod.matches(f"{{{key}: $LIST}}")
    return found["$LIST"].items if found else ()


def _total(requests: list[_Request]) -> Fraction | int:
    return sum(request.amount for request in requests)


def _option(file: File, name: str) -> Fraction | None:
    text = str(file.options[name])
    amount = quantity(text)
    if text and amount is None:
        raise GuardlintError(
            f"the option `{name}` is `{text}`, which is no quantity. Write it as in `4` or `16Gi`."
        )
    return amount
