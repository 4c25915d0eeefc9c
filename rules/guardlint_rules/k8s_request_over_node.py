"""Add up the requests of a pod, which a pattern cannot, and compare them with a node."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from guardlint import Code, File, quantity, rule
from guardlint_rules import _options

if TYPE_CHECKING:
    from fractions import Fraction

_AMOUNTS = ("requests", "limits")


class _Request(NamedTuple):
    amount: Fraction
    written: Code


@rule("k8s-request-over-node", literals=["containers"])
def request_over_node(file: File) -> Iterator[Code]:
    """Point at the largest request of each pod that no node can hold."""
    pods = [spec["$POD"] for spec in file.find("spec: $POD")]
    for resource in ("memory", "cpu"):
        if (node := _options.amount(file, f"node-{resource}")) is None:
            continue
        for pod in pods:
            peak = max(_phases(pod, resource), key=_total, default=[])
            if peak and _total(peak) > node:
                largest = max(peak, key=lambda request: request.amount).written
                size = str(file.options[f"node-{resource}"])
                yield file.at(largest, REQUEST=largest, RESOURCE=resource, NODE=size)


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
