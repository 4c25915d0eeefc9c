"""Find the scripts in `package.json`, and in the pipelines of GitHub, GitLab, Azure, CircleCI and Woodpecker.

Each finder yields a list of steps for each job.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from guardlint.languages.bash.programs import SHELLS
from guardlint.syntax import tree as t
from guardlint.syntax.data import ARRAY, Aliased
from guardlint.syntax.fragment import PLACEHOLDER, Fragment
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

_SCALARS = (t.STRING, t.UNKNOWN)
_GITLAB_STEPS = ("before_script", "script", "after_script")
# With one of these beside `script`, a file of any name is part of a GitLab pipeline.
_GITLAB_KEYS = frozenset({"stage", "extends", "before_script", "rules"})
_SCRIPT_FILES = (
    r"(?:^|/)(?:package\.json|(?:\.(?:github|circleci|woodpecker)/.*"
    r"|[^/]*(?:gitlab-ci|azure-pipelines)[^/]*|action|\.woodpecker)\.ya?ml)$"
)
_MOST_REFERENCES = 10
# The keys that list steps. `pipeline` is Woodpecker's older name.
_STEP_LISTS = ("steps", "pipeline", "pre-steps", "post-steps")
# By an Azure task, the input that holds its script.
_AZURE_TASKS = {"bash": "script", "cmdline": "script", "azurecli": "inlineScript"}
# What CircleCI fills in, and Azure's `$(Name.Part)` or `$(NAME)`, which no command is called.
_CIRCLE_VALUE = rb"<<[#^/]? *(?:parameters|pipeline|matrix|include)\b[^<>\n]*>>"
_AZURE_VALUE = rb"\$\((?:[A-Za-z_]\w*(?:\.\w+)+|[a-z_0-9]*[A-Z]\w*)\)"


def package_scripts(host: Source) -> Iterator[list[Fragment]]:
    """npm runs a script between its `pre` and `post` scripts."""
    if host.path.rpartition("/")[2] != "package.json":
        return
    for document in _documents(host):
        scripts = _entries(_get(document, "scripts"))
        for name in scripts:
            main = re.sub(r"^(?:pre|post)", "", name)
            if main == name or main not in scripts:
                steps = (scripts.get(each) for each in (f"pre{name}", name, f"post{name}"))
                yield [_text(step) for step in steps if step and step.kind in _SCALARS]


def pipeline_jobs(host: Source) -> Iterator[list[Fragment]]:
    if not re.search(rb"(?:run|[sS]cript|bash|commands)['\"]?\s*:", host.data):
        return
    for document in _documents(host):
        if ".circleci/" in host.path or _get(document, "orbs") or _is_circle_version(document):
            yield from (list(_circle_steps(steps)) for steps in _step_lists(document))
            continue
        for steps in _step_lists(document):
            yield [*_azure_steps(steps), *_woodpecker_steps(steps)]
        for job in (*_entries(_get(document, "jobs")).values(), _get(document, "runs")):
            yield [_text(step) for step in _github_steps(document, job)]
        yield from ([_text(step) for step in steps] for steps in _gitlab_jobs(document))


def broken_parts(host: Source) -> Iterator[Fragment]:
    """Yield what did not parse in a file that holds scripts, since one may be hidden there."""
    if not re.search(_SCRIPT_FILES, host.path):
        return
    for node in host.root.walk():
        if node.kind == t.ERROR:
            part = Fragment(host)
            part.copy(node.start, node.end)
            yield part


def _github_steps(workflow: Node, job: Node | None) -> Iterator[Node]:
    steps = _get(job, "steps")
    if steps is None:
        return
    defaults = [_get(each, "defaults", "run", "shell") for each in (job, workflow)]
    runner = _get(job, "runs-on")
    on_windows = runner and any(each.value.lower().startswith("windows") for each in runner.walk())
    for step in steps.children:
        chosen = next(filter(None, (_get(step, "shell"), *defaults)), None)
        script = _get(step, "run")
        # Windows runs PowerShell, in which a single command reads much the same.
        is_powershell = on_windows and script and re.search(r"[\n(){};`]", script.value.strip())
        shell = chosen.value if chosen else "pwsh" if is_powershell else "bash"
        programs = {word.rpartition("/")[2] for word in shell.split()}
        if script and script.kind in _SCALARS and (programs & SHELLS or shell.startswith("${{")):
            yield script


def _step_lists(node: Node) -> Iterator[Node]:
    """Yield the outermost lists of steps, wherever stages, jobs and templates put them."""
    if node.kind == t.PAIR and node.children[0].value in _STEP_LISTS:
        yield node.children[1]
    elif not node.is_copy:
        yield from (steps for child in node.children for steps in _step_lists(child))


def _steps(node: Node) -> Iterator[dict[str, Node]]:
    """Yield the entries of each step of a list, and of those under a condition in it."""
    if node.kind != ARRAY:
        return
    for step in node.children:
        yield (entries := _entries(step))
        for key, value in entries.items():
            if key.startswith("${{") or key in ("when", "unless", "steps"):
                yield from _steps(_get(value, "steps") or value)


def _is_circle_version(document: Node) -> bool:
    version = _get(document, "version")
    return version is not None and version.value in ("2", "2.1") and bool(_get(document, "jobs"))


def _circle_steps(steps: Node) -> Iterator[Fragment]:
    for step in _steps(steps):
        run = step.get("run")
        script, shell = _get(run, "command") or run, _get(run, "shell")
        is_shell = not shell or SHELLS & set(re.findall(r"\w+", shell.value))
        if script and script.kind in _SCALARS and is_shell:
            yield _replaced(_text(script), _CIRCLE_VALUE, PLACEHOLDER)


def _azure_steps(steps: Node) -> Iterator[Fragment]:
    # A step with an image is another system's, and its script may be in any language.
    for step in (each for each in _steps(steps) if "image" not in each):
        script = step.get("bash") or step.get("script")
        task = step["task"].value.partition("@")[0].lower() if "task" in step else ""
        kind = _get(step.get("inputs"), "scriptType")
        if task in _AZURE_TASKS and (kind is None or kind.value == "bash"):
            script = _get(step.get("inputs"), _AZURE_TASKS[task])
        if script and script.kind in _SCALARS:
            yield _replaced(_text(script), _AZURE_VALUE, PLACEHOLDER)


def _woodpecker_steps(steps: Node) -> Iterator[Fragment]:
    """The steps are a list, or a mapping by their names. `$$` is a `$` for the shell."""
    for step in steps.children if steps.kind == ARRAY else _entries(steps).values():
        if _get(step, "image") or "woodpecker" in steps.source.path:
            for line in _lines(_get(step, "commands"), steps, 1):
                yield _replaced(_text(line), rb"\$\$", b"$")


def _replaced(script: Fragment, expression: bytes, text: bytes) -> Fragment:
    result, at = Fragment(script.host), 0
    for found in re.finditer(expression, script.data):
        result.extend(script.part(at, found.start()))
        at = found.end()
        result.insert(text, script.starts[found.start()], script.ends[at - 1])
    result.extend(script.part(at, len(script.data)))
    return result


def _gitlab_jobs(pipeline: Node) -> Iterator[list[Node]]:
    """A template is checked on its own only where no job of the file runs all of it."""
    top = _entries(pipeline)
    keys = [_entries(job).keys() for job in top.values()]
    named = "gitlab" in pipeline.source.path
    if not (named or any("script" in each and each & _GITLAB_KEYS for each in keys)):
        return
    defaults = {**top, **_entries(top.get("default"))}
    seen: set[int] = set()
    for name in sorted(top, key=lambda name: name.startswith(".") or name == "default"):
        job = _extended(top[name], top, _MOST_REFERENCES)
        if name != "variables" and job.keys() & _GITLAB_STEPS:
            parts = (job.get(key) or defaults.get(key) for key in _GITLAB_STEPS)
            steps = [step for part in parts for step in _lines(part, pipeline, _MOST_REFERENCES)]
            starts = {_original(step).start for step in steps}
            if not (name.startswith(".") and starts <= seen):
                seen |= starts
                yield steps
    if not seen:
        yield [step for key in _GITLAB_STEPS for step in _lines(top.get(key), pipeline, 1)]


def _extended(job: Node | None, top: Mapping[str, Node], depth: int) -> dict[str, Node]:
    own = _entries(job)
    if not depth or "extends" not in own:
        return own
    inherited: dict[str, Node] = {}
    for base in own["extends"].walk():
        others = {name: each for name, each in top.items() if each is not job}
        inherited |= _extended(top.get(base.value), others, depth - 1)
    return inherited | own


def _lines(node: Node | None, pipeline: Node, depth: int) -> Iterator[Node]:
    if node and node.kind in _SCALARS:
        yield node
    elif node and node.kind == ARRAY and depth:
        start = _original(node).start
        if node.source.data[max(0, start - 80) : start].rstrip(b" -\r\n").endswith(b"!reference"):
            target = _get(pipeline, *(key.value for key in node.children))
            yield from _lines(target, pipeline, depth // 2)
        else:
            yield from (line for item in node.children for line in _lines(item, pipeline, depth))


def _text(scalar: Node) -> Fragment:
    scalar = _original(scalar)
    start, end, data = scalar.start, scalar.end, scalar.source.data
    style = data[start : start + 1]
    if style in (b"'", b'"'):
        start, end = start + 1, end - 1
    elif style in (b"|", b">"):
        start += len(re.split(rb"[\r\n]", data[start:end], maxsplit=1)[0])
    fragment = Fragment(scalar.source)
    doubled = style if style == b"'" else b""
    fragment.decoded(scalar.value, [(start, end)], escapes=style == b'"', doubled=doubled)
    return fragment


def _original(node: Node) -> Node:
    return node.original if isinstance(node, Aliased) else node


def _documents(host: Source) -> list[Node]:
    return [value for document in host.root.children for value in document.children]


def _entries(node: Node | None) -> dict[str, Node]:
    pairs = node.children if node and node.kind == t.OBJECT else ()
    return {pair.children[0].value: pair.children[1] for pair in pairs}


def _get(node: Node | None, *keys: str) -> Node | None:
    for key in keys:
        node = _entries(node).get(key)
    return node
