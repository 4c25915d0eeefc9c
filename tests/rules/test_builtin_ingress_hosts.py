"""`k8s-duplicate-host`."""

import json

import pytest

LESSON = "k8s-duplicate-host"


def ingress(name, host="shop.example.com", path=None, kind="Prefix", annotations="", spec=""):
    http = f"      http: {{paths: [{{path: {path}, pathType: {kind}}}]}}\n" if path else ""
    return (
        f"kind: Ingress\nmetadata:\n  name: {name}\n  annotations: {{{annotations}}}\n"
        f"spec:\n  rules:\n    - host: {host}\n{http}  {spec}\n"
    )


CANARY = "nginx.ingress.kubernetes.io/canary"
ENTRY = "traefik.ingress.kubernetes.io/router.entrypoints"
CLASH = {
    "one host": (ingress("a"), ingress("b")),
    "quotes and capitals": (ingress("a"), ingress("b", '"Shop.example.com"')),
    "a prefix with and without its slash": (ingress("a", path="/x"), ingress("b", path="/x/")),
    "no path is the root": (ingress("a"), ingress("b", path="/")),
    "a class in both spellings": (
        ingress("a", spec="ingressClassName: nginx"),
        ingress("b", annotations="kubernetes.io/ingress.class: nginx"),
    ),
    "a canary that is off": (ingress("a"), ingress("b", annotations=f'{CANARY}: "false"')),
}
APART = {
    "one name": (ingress("a"), ingress("a")),
    "hosts": (ingress("a"), ingress("b", "api.example.com")),
    "paths": (ingress("a", path="/x"), ingress("b", path="/y")),
    "an exact path": (ingress("a", path="/x"), ingress("b", path="/x", kind="Exact")),
    "classes": (ingress("a", spec="ingressClassName: x"), ingress("b", spec="ingressClassName: y")),
    "a canary": (ingress("a"), ingress("b", annotations=f'{CANARY}: "true"')),
    "entry points": (ingress("a"), ingress("b", annotations=f"{ENTRY}: web")),
    "a templated host": (ingress("a", "${HOST}"), ingress("b", '"${HOST}"')),
    "another kind": (ingress("a"), ingress("b").replace("Ingress", "IngressRoute")),
}


def flagged(project, files):
    report = project.write(files).check(select=[LESSON])
    assert report.problems == ()
    return {f.path: [(each.path, each.line) for each in f.related] for f in report.findings}


@pytest.mark.parametrize("case", CLASH)
def test_two_ingresses_with_one_route_point_at_each_other(project, case):
    files = dict(zip(("a.yaml", "b.yaml"), CLASH[case], strict=True))
    assert flagged(project, files) == {"a.yaml": [("b.yaml", 7)], "b.yaml": [("a.yaml", 7)]}


@pytest.mark.parametrize("case", APART)
def test_ingresses_that_a_router_tells_apart_pass(project, case):
    assert flagged(project, dict(zip(("a.yaml", "b.yaml"), APART[case], strict=True))) == {}


def test_overlays_are_apart_from_each_other_but_not_from_their_base(project):
    files = {"k8s/overlays/eu/i.yaml": ingress("eu"), "k8s/overlays/us/i.yaml": ingress("us")}
    assert flagged(project, files) == {}
    assert len(flagged(project, {"k8s/base/i.yaml": ingress("base")})) == 3


def test_it_is_a_warning_by_default_also_within_one_file(project):
    found = project.write({"all.yaml": f"{ingress('a')}---\n{ingress('b')}"}).check().findings
    assert [(f.lesson, f.severity, f.line) for f in found] == [
        (LESSON, "warning", 7),
        (LESSON, "warning", 16),
    ]
    assert "shop.example.com" in found[0].message


def test_the_hook_loads_the_join_only_for_an_ingress(project):
    def loads_join(text):
        project.write({"a.yaml": text})
        event = {"hook_event_name": "PostToolUse", "session_id": "s", "cwd": str(project.root)}
        event |= {"tool_name": "Edit", "tool_input": {"file_path": str(project.root / "a.yaml")}}
        done = project.run(
            "hook", "claude", stdin=json.dumps(event), env={"PYTHONPROFILEIMPORTTIME": "1"}
        )
        return "guardlint.scan.elsewhere" in done.stderr

    project.write({"b.yaml": ingress("b")}).commit()
    assert not loads_join("kind: NetworkPolicy\nspec: {policyTypes: [Ingress]}\n")
    assert loads_join(ingress("a"))
