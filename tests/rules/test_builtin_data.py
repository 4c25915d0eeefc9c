"""The built-in lessons on manifests, package.json, model names and prose."""

import json

import pytest

from harness import Folder, builtin

WEB = "name: web, image: example.com/web:1.4.2"


@pytest.fixture
def pointed(project):
    """Return, for each of some files, the code that one lesson points at."""

    def run(lesson, codes, name="a.yaml", settings=""):
        files = {f"{number}/{name}": code for number, code in enumerate(codes)}
        project.write({**files, "guardlint.toml": settings})
        report = project.check(select=[lesson])
        assert report.problems == ()
        found = {code: [] for code in codes}
        for finding in report.findings:
            assert finding.lesson == lesson
            line = files[finding.path].split("\n")[finding.line - 1]
            end = finding.end_column - 1 if finding.end_line == finding.line else None
            found[files[finding.path]].append(line[finding.column - 1 : end])
        return found

    return run


def pod(*containers, more=""):
    listed = "".join(f"\n  - {{{container}}}" for container in containers)
    return f"apiVersion: v1\nkind: Pod\nspec:\n  containers:{listed}\n{more}"


def asks(requests="", limits=""):
    return f"{WEB}, resources: {{requests: {{{requests}}}, limits: {{{limits}}} }}"


def workload(kind, spec="", container=WEB):
    return (
        f"apiVersion: apps/v1\nkind: {kind}\nmetadata: {{name: web}}\nspec:\n  {spec}\n"
        f"  template:\n    spec:\n      containers:\n      - {{{container}}}\n"
    )


def test_a_request_over_its_limit(pointed):
    shared = "x-big: &big\n  resources: {requests: {cpu: 2}, limits: {cpu: 1}}\n"
    cases = {
        pod(asks("memory: 1000Mi, cpu: 700m", "memory: 1000M, cpu: 0.7")): ["1000Mi"],
        pod(asks("memory: 1GB, cpu: 2", "memory: 1Mi, cpu: 1500m")): ["2"],
        pod(asks("memory: 2Gi"), asks(limits="memory: 1Gi")): [],
        pod(asks("memory: 2Gi", 'memory: "{{ .Values.limit }}"')): [],
        shared + pod(f"{WEB}, <<: *big"): ["*big"],
        "resources:\n  requests: {cpu: 2}\n  limits: {cpu: 1}\n": ["2"],
    }
    assert pointed("k8s-request-over-limit", cases) == cases


def test_a_quantity_that_is_refused_or_cannot_be_meant(pointed):
    wrong = ["512MB", "1GiB", "512K", "512mi", "1 Gi", "400m", "512", "-1Gi", "lots", "1.2.3Gi"]
    right = ["512Mi", "1.5G", "129e6", "134217728", "1288490188800m", "0", "${MEMORY}", "__M__"]
    cases = {
        **{pod(asks(f'memory: "{each}"')): [f'"{each}"'] for each in wrong},
        **{pod(asks(f'memory: "{each}"')): [] for each in right},
        **{
            pod(asks(limits=f"cpu: {each}")): [each]
            for each in ["500M", "1Gi", "2cores", "50%", "0.5m"]
        },
        **{pod(asks(limits=f"cpu: {each}")): [] for each in ["1.", ".5", "100m", "1E3", "null"]},
        pod(asks('"memory": 1GB')): ["1GB"],
        pod(WEB, more="  volumes: [{emptyDir: {sizeLimit: 1GB, medium: Memory}}]"): ["1GB"],
        "kind: PersistentVolumeClaim\nspec: {resources: {requests: {storage: 5GB}}}": ["5GB"],
        "kind: ResourceQuota\nspec: {hard: {limits.memory: 8GB, pods: 4}}": ["8GB"],
        "kind: LimitRange\nspec: {limits: [{type: Pod, max: {memory: 8gb}}]}": ["8gb"],
        "kind: LimitRange\nspec: {limits: [{maxLimitRequestRatio: {memory: 2}}]}": [],
        "services: {web: {deploy: {resources: {limits: {memory: 1gb}}}}}": [],
    }
    assert pointed("k8s-invalid-quantity", cases) == cases


def test_an_unpinned_image(pointed):
    loose = ["nginx", "nginx:latest", "localhost:5000/web", "example.com:8443/shop/web:latest"]
    firm = [
        "web:1",
        "example.com:8443/web:abc",
        "web:latest@sha256:0a",
        "web:latest-1",
        "null",
        "IMAGE",
    ]
    cases = {
        **{pod(f"name: a, image: '{each}'"): [f"'{each}'"] for each in loose},
        **{pod(f"name: a, image: '{each}'"): [] for each in [*firm, "web:${TAG}", "ko://a/b"]},
        pod(WEB, more="  ephemeralContainers: [{image: busybox}]"): ["busybox"],
        "services: {web: {image: nginx}}\ncontainers: [{image: nginx}]": [],
    }
    assert pointed("k8s-unpinned-image", cases, "overlays/test/a.yaml") == cases


@pytest.mark.parametrize("tool", ["k8s/kustomization.yaml", "skaffold.yaml"])
def test_a_tool_fills_in_the_tags_of_the_projects_own_images(tool):
    code = pod("image: shop/web", "image: redis", "image: 'a:latest'", "image: bitnami/kafka")
    found = builtin("k8s-unpinned-image", "k8s/a.yaml", code, {tool: "kind: Config\n"})
    assert [finding.line for finding in found] == [6, 7, 8]


@pytest.mark.parametrize(
    ("lesson", "code", "reported", "left_out"),
    [
        ("k8s-unpinned-image", pod("image: nginx"), "k8s/a.yaml", "pkg/testdata/a.yaml"),
        ("k8s-unpinned-image", pod("image: a"), "c/templates/a.yaml", "c/templates/tests/a.yaml"),
        ("floating-model-alias", "model: grok-2-latest", "a.yaml", "cassettes/a.yaml"),
        ("floating-model-alias", 'ask("grok-2-latest")', "a.py", "test_a.py"),
        ("kubectl-apply-without-diff", "kubectl apply -f a", "deploy/test/a.sh", "test/a.sh"),
        ("count-for-existence", 'run("SELECT COUNT(*) FROM a") > 0', "a.py", "test_a.py"),
        (
            "untyped-build",
            '{"scripts": {"build": "tsup"}}',
            "apps/playground/package.json",
            "examples/web/package.json",
        ),
    ],
)
def test_what_never_reaches_production_is_left_out(project, lesson, code, reported, left_out):
    project.write({reported: code, left_out: code})
    assert [finding.path for finding in project.check(select=[lesson]).findings] == [reported]


def test_a_catalogue_chooses_no_model(pointed):
    entries = "".join(f'{{ id: "grok-{number}", tokens: 9 }},\n' for number in range(5))
    cases = {
        'const all = ["a", "b", "grok-2-latest", "c", "d"]': [],
        f'const all = [{entries}{{ id: "grok-2-latest" }}]': [],
        f'const all = [{entries}]\nask({{ model: "grok-2-latest" }})': ['"grok-2-latest"'],
        'run(["llm", "ask", "-q", "--model", "grok-2-latest"])': ['"grok-2-latest"'],
        "env = [" + '{ value: "1" }, ' * 5 + '{ value: "grok-2-latest" }]': ['"grok-2-latest"'],
        'const chosen = { name: "grok-2-latest" }': ['"grok-2-latest"'],
    }
    assert pointed("floating-model-alias", cases, "a.ts") == cases


def test_a_pod_that_no_node_can_hold(pointed):
    def init(more):
        return f"  initContainers: [{{{asks('memory: 5Gi')}{more}}}]"

    cases = {
        pod(asks("memory: 4Gi"), asks("memory: 4097Mi")): ["4097Mi"],
        pod(asks("memory: 4Gi"), asks("memory: 4096Mi")): [],
        pod(asks(limits="memory: 9Gi")): ["9Gi"],
        pod(asks("memory: 1Gi", "memory: 9Gi")): [],
        pod(asks("memory: '${M}'", "memory: 9Gi")): [],
        pod(asks("memory: 1GB"), asks("memory: 9Gi, cpu: 4001m")): ["9Gi", "4001m"],
        pod(asks("memory: 4Gi"), more=init("")): [],
        pod(asks("memory: 4Gi"), more=init(", restartPolicy: Always")): ["5Gi"],
        pod(WEB, more="  resources: {requests: {memory: 9Gi}}"): ["9Gi"],
        pod(f"{WEB}, resources: &r {{requests: {{cpu: 3}}}}", f"{WEB}, resources: *r"): ["3"],
        workload("Deployment", "replicas: 9", asks("cpu: 4")): [],
        pod(asks("memory: 1Gi"), more="  resources: {limits: {memory: 9Gi}}"): [],
        workload("Job", container=asks("cpu: 5")): ["5"],
    }
    options = '[lessons.k8s-request-over-node.options]\nnode-memory = "8Gi"\nnode-cpu = 4\n'
    assert pointed("k8s-request-over-node", cases, settings=options) == cases
    assert not any(pointed("k8s-request-over-node", cases).values())


def test_the_finding_states_the_size_of_a_node():
    settings = {"guardlint.toml": '[lessons.k8s-request-over-node.options]\nnode-memory = "7Gi"\n'}
    [found] = builtin("k8s-request-over-node", "a.yaml", pod(asks("memory: 9Gi")), settings)
    assert "more memory than a node's 7Gi" in found.message


def test_a_node_size_that_is_no_quantity_is_a_problem(tmp_path):
    options = '[lessons.k8s-request-over-node.options]\nnode-memory = "8GB"\n'
    done = Folder(tmp_path).write({"guardlint.toml": options, "a.yaml": pod(WEB)}).run("check")
    assert (done.returncode, "`node-memory` is `8GB`" in done.stderr) == (2, True)


def test_a_container_without_resources(pointed):
    block = "spec:\n  containers:\n  - name: web\n    image: web:1\n"
    cases = {
        pod(WEB): ["web"],
        pod(asks("cpu: 1")): ["web"],
        pod(f"{WEB}, resources: {{}}"): ["web"],
        f"{block}    resources:\n": ["web"],
        pod(asks("cpu: 1", "memory: 1Gi")): [],
        pod("name: patch"): [],
        pod(WEB, more="  resources: {requests: {cpu: 1}, limits: {cpu: 1}}"): [],
        block + "    resources: {{ toYaml .Values.resources | nindent 6 }}\n": [],
        block + '    {{- include "resources" . | nindent 4 }}\n': [],
    }
    assert pointed("k8s-missing-resources", cases) == cases


def test_a_container_without_probes(pointed):
    cases = {
        workload("Deployment"): ["web"],
        workload("Deployment", container=f"{WEB}, livenessProbe: {{}}"): ["web"],
        workload("DaemonSet", container=f"{WEB}, readinessProbe: {{grpc: {{port: 1}} }}"): [],
        workload("Deployment", container=f"{WEB}, readinessProbe: '${{PROBE}}'"): [],
        workload("Job"): [],
        pod(WEB, more="  restartPolicy: Never"): [],
    }
    assert pointed("k8s-missing-probes", cases) == cases


def test_too_few_replicas(pointed):
    scaler = "---\nkind: HorizontalPodAutoscaler\nspec:\n  scaleTargetRef: {name: api}\n"
    scaled = workload("Deployment").replace("{name: web}", "{name: api}")
    cases = {
        workload("Deployment", "replicas: 1"): ["1"],
        workload("StatefulSet", "replicas: 2"): [],
        workload("Deployment", "replicas: {{ .Values.replicas }}"): [],
        workload("Deployment"): ["Deployment"],
        workload("Deployment", container="name: patch"): [],
        workload("DaemonSet"): [],
        scaled: [],
        scaled + scaler + "  minReplicas: 2": [],
        scaled + scaler + "  maxReplicas: 5": ["HorizontalPodAutoscaler"],
    }
    assert pointed("k8s-replica-floor", cases) == cases
    relaxed = "[lessons.k8s-replica-floor.options]\nmin-replicas = 1\n"
    assert not any(pointed("k8s-replica-floor", cases, settings=relaxed).values())


def test_a_model_alias_is_reported_once_where_it_is_written(pointed):
    aliases = [
        "claude-3-5-sonnet-latest",
        "chatgpt-4o-latest",
        "gpt-5-chat-latest",
        "openrouter/mistralai/pixtral-large-latest",
        "anthropic:claude-3-opus-latest",
        "grok-latest",
        "https://example.com/v1/models/gemini-1.5-flash-latest:generateContent?key=",
        "llm --model grok-2-latest hello",
    ]
    others = ["ubuntu-latest", "-latest", "claude-code-latest", "grok-2-latest is not allowed"]
    cases = {
        **{f'const M = "{each}" as const\nask(M)': [f'"{each}"'] for each in aliases},
        **{f'ask("{each}")': [] for each in others},
        "ask(`claude-${version}-latest`)": ["`claude-${version}-latest`"],
        'if (model === "grok-2-latest") refuse()': [],
        'switch (model) { case "grok-2-latest": refuse() }': [],
        'ask(env.MODEL || "grok-2-latest" || other)': ['"grok-2-latest"'],
        'type Model = "grok-2-latest" | "grok-3"': [],
        'const prices = { "grok-2-latest": 2 }': [],
    }
    assert pointed("floating-model-alias", cases, "a.ts") == cases


def test_a_model_alias_in_python_and_yaml(pointed):
    python = {
        'ask(model=os.getenv("MODEL", "grok-2-latest"))': ['"grok-2-latest"'],
        'Model = Literal["grok-2-latest", "grok-3"]': [],
        'if model in ("grok-2-latest", "grok-3"): refuse()': [],
        'KNOWN = ["a", "b", "c", "grok-2-latest"]': ['"grok-2-latest"'],
        'FALLBACKS = ["grok-3", "grok-2-latest"]': ['"grok-2-latest"'],
        'PRICES = {"grok-2-latest": 2}': [],
    }
    assert pointed("floating-model-alias", python, "a.py") == python
    [found] = builtin("floating-model-alias", "a.yml", "env:\n- MODEL=grok-2-latest\n- a-latest")
    assert found.line == 2


def test_a_leaked_response(pointed):
    response = {"id": "msg_01A", "role": "assistant", "content": [], "stop_reason": "end_turn"}
    pretty = json.dumps(response, indent=2)
    leaks = [
        json.dumps(response),
        pretty,
        str(response),
        json.dumps(json.dumps(response)),
        '[{"type":"text","text":"Hello"}]',
        '{"candidates": [{"finishReason": "STOP"}]}',
        '{"choices":[{"message":{"content":"Hi"}}]}',
        '{"candidates":[{"content":{"parts":[{"text":"Hi"}]}}]}',
        "{ id: 'chatcmpl-1', object: 'chat.completion' }",
        "ChatCompletion(id='chatcmpl-1', choices=[])",
        f"---\ndescription: '{json.dumps(response)}'\n---\n",
    ]
    shown = [
        f"```json\n{pretty}\n```",
        f"~~~\n{pretty}\n~~~",
        f"Output:\n\n    {json.dumps(response)}",
        f"It gives `{json.dumps(response)}` and more.",
        f"<!-- {json.dumps(response)} -->",
        'Check finish_reason, and whether "stop_reason": is set.',
    ]
    counts = {code: len(at) for code, at in pointed("leaked-model-response", leaks, "a.md").items()}
    assert counts == dict.fromkeys(leaks, 1)
    assert pointed("leaked-model-response", shown * 2, "a.md") == {code: [] for code in shown}


def test_a_build_that_nothing_type_checks(pointed):
    def package(**scripts):
        return json.dumps({"scripts": scripts, "devDependencies": {"typescript": "^5"}})

    checkers = ["tsc -b", "vue-tsc --noEmit", "svelte-check", "turbo run typecheck", "astro check"]
    cases = {
        package(build="vite build", dev="vite"): ["vite build"],
        package(build="tsup", prepack="tsup src"): ["tsup", "tsup src"],
        package(build="swc src", types="tsc --noCheck"): ["swc src"],
        package(build="tsup", fix="tsc-alias"): ["tsup"],
        **{package(build="vite build", check=each): [] for each in checkers},
        package(build="tsc && vite build"): [],
        package(build="tsup src --dts"): [],
        '{"types": "a.d.ts", "scripts": {"build": "tsup"}, "devDependencies": {"tsup": "8"}}': [
            "tsup"
        ],
        package(build="vite build&&ls", clean="tsc -b --clean", a="echo tsc"): ["vite build&&ls"],
        package(postinstall="npm rebuild esbuild"): [],
        package(build="node build.mjs"): [],
        package(build="node build.mjs").replace('"^5"', '"^5", "esbuild": "1"'): ["node build.mjs"],
        package(build="next build"): [],
        package(dev="esbuild src/a.ts --watch"): [],
        json.dumps({"scripts": {"build": "vite build"}}): [],
    }
    assert pointed("untyped-build", cases, "package.json") == cases


WORKFLOW = ".github/workflows/ci.yml", "jobs:\n  a:\n    steps:\n      - run: "


@pytest.mark.parametrize(
    ("path", "head", "command", "is_checked"),
    [
        (*WORKFLOW, "npm ci && npx tsc --noEmit", True),
        (*WORKFLOW, "pnpm --filter web exec vue-tsc -b", True),
        (*WORKFLOW, "./node_modules/.bin/tsc", True),
        (".gitlab-ci.yml", "types:\n  script:\n    - ", "yarn tsc", True),
        (*WORKFLOW, "npx tsc --version", False),
        (*WORKFLOW, "yarn add svelte-check", False),
        (*WORKFLOW, "echo tsc # tsc", False),
        ("notes/a.sh", "", "tsc", False),
    ],
)
def test_types_may_be_checked_in_ci_alone(project, path, head, command, is_checked):
    project.write({"package.json": '{"scripts": {"build": "tsup"}}', path: f"{head}{command}\n"})
    report = project.check(select=["untyped-build"])
    assert report.problems == ()
    assert [each.path for each in report.findings] == ([] if is_checked else ["package.json"])
