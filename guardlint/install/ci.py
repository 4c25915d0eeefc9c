"""The CI configuration that `init --ci` writes."""

from __future__ import annotations

import json
import os
import re
import shlex
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from guardlint.install.ci_source import install_source
from guardlint.install.plan import missing_newline
from guardlint.model import GuardlintError, suggestion
from guardlint.project.project import Project
from guardlint.system.files import WorkTree, read_text
from guardlint.system.git import has_branch, top_level
from guardlint.system.remotes import USUAL_BRANCHES, branch_behind
from guardlint.system.writes import write_file

PROVIDERS = ("github", "gitlab")

_GITHUB_WORKFLOW = """\
name: <name>

on:
  push:
    branches: <branches>
  pull_request:
    # Adding or removing the label guardlint-approved changes the verdict.
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

jobs:
  <name>:
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
        with:
          # A pull request is compared with the commit that it branched from.
          fetch-depth: 0
          persist-credentials: false<submodules>
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install guardlint
        run: pip install '<source>'
      - name: Check
        id: check
        working-directory: <folder>
        env:
          BASE: ${{ github.base_ref }}
          BEFORE: ${{ github.event.before }}
          APPROVED: ${{ contains(github.event.pull_request.labels.*.name, 'guardlint-approved') }}
        run: |
          set -- --format github --also "sarif=$RUNNER_TEMP/guardlint.sarif"
          if [ -n "$BASE" ]; then set -- "$@" --base "origin/$BASE"; fi
          if [ "$APPROVED" = true ]; then set -- "$@" --allow-weakening; fi
          status=0
          guardlint check "$@" || status=$?
          # A push is also judged by what it brought in. It carries no approval, so a weakening is a note.
          if [ -z "$BASE" ] && git merge-base "$BEFORE" HEAD >/dev/null 2>&1; then
            guardlint check --format github --base "$BEFORE" --allow-weakening || status=$?
          fi
          exit "$status"
      - name: Upload to code scanning
        # A pull request's report holds only what is new, and would close every other alert.
        if: ${{ !cancelled() && github.event_name == 'push' }}
        # A repository without code scanning refuses the upload. The verdict stands.
        continue-on-error: true
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/guardlint.sarif
          category: <name>
"""
_GITLAB_PIPELINE = """\
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
"""
# With no `rules` a job starts no new kind of pipeline. But it then misses those of merge requests,
# unless `workflow` has rules, and where there are such pipelines only they decide the merge.
_EVERY_PIPELINE = """
  rules:
    - when: on_success"""
_GITLAB_JOB = """
<name>:
  stage: <stage><rules>
  image: python:3.12
  variables:
    # A merge request is compared with the commit that it branched from.
    GIT_DEPTH: "0"<submodules>
  before_script:
    - pip install '<source>'
  script:
    - |
      cd <folder>
      set -- --also "gitlab=$CI_PROJECT_DIR/gl-code-quality-report.json"
      base="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}}"
      if [ -z "$base" ] && [ "${CI_COMMIT_BRANCH:-$CI_DEFAULT_BRANCH}" != "$CI_DEFAULT_BRANCH" ]; then
        git fetch origin "$CI_DEFAULT_BRANCH"
        base=FETCH_HEAD
      fi
      if [ -n "$base" ]; then set -- "$@" --base "$base"; fi
      case ",${CI_MERGE_REQUEST_LABELS:-}," in
        *,guardlint-approved,*) set -- "$@" --allow-weakening ;;
      esac
      status=0
      guardlint check "$@" || status=$?
      # A push is also judged by what it brought in. It carries no approval, so a weakening is a note.
      if [ -z "$base" ] && git merge-base "${CI_COMMIT_BEFORE_SHA:-}" HEAD >/dev/null 2>&1; then
        guardlint check --base "$CI_COMMIT_BEFORE_SHA" --allow-weakening || status=$?
      fi
      exit "$status"
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
"""
# A playbook that is not on disk gives no verdict.
_SUBMODULES = {
    "github": "\n          submodules: recursive",
    "gitlab": "\n    GIT_SUBMODULE_STRATEGY: recursive",
}


def write_ci(project: Project, provider: str, source: str | None) -> list[str]:
    """Add guardlint to a provider's CI, and name what was written. Nothing that is there is lost."""
    if provider not in PROVIDERS:
        raise GuardlintError(f"there is no CI `{provider}`. {suggestion(provider, PROVIDERS)}")
    top = top_level(project.root) or project.root
    folder = project.root.relative_to(top).as_posix()
    if "${{" in folder or not folder.isprintable():
        raise GuardlintError("CI cannot be told this folder's name. Rename it.", folder)
    name = re.sub(r"[^a-z0-9]+", "-", f"guardlint {folder}".lower()).strip("-")
    file = f".github/workflows/{name}.yml" if provider == "github" else ".gitlab-ci.yml"
    old = read_text(WorkTree(top), file) if os.path.lexists(top / file) else ""
    if "guardlint check" in old and re.search(rf"(?m)^ *{name}:", old):
        if source is not None and f"'{install_source(source)}'" not in old:
            cause = "it already runs guardlint from another source. Edit its `pip install` line."
            raise GuardlintError(cause, file)
        return []
    values = {"name": name, "source": install_source(source), "submodules": ""}
    playbook = (project.root / project.settings.playbook).resolve()
    if top_level(playbook) not in (top, None):
        values["submodules"] = _SUBMODULES[provider]
    if provider == "gitlab":
        values["rules"] = _EVERY_PIPELINE if _jobs_start_merge_pipelines(top, old) else ""
        added = _gitlab_job(old, file, {**values, "folder": shlex.quote(f"./{folder}")})
    elif old.strip():
        raise GuardlintError("it exists, and was left as it is. Move it, and run this again.", file)
    else:
        quoted = {"folder": json.dumps(folder, ensure_ascii=False), "branches": _main_branches(top)}
        added = _filled(_GITHUB_WORKFLOW, values | quoted)
    before = (top / file).read_bytes() if old else b""
    write_file(top / file, before + added.replace("\n", "\r\n" if "\r\n" in old else "\n").encode())
    return [os.path.relpath(top / file, project.root)]


def _main_branches(top: Path) -> str:
    """Only a clone knows the default branch. Elsewhere it is a usual one, or else the present."""
    if default := branch_behind(top, "refs/remotes/origin/HEAD"):
        return json.dumps([default])
    if not top_level(top) or has_branch(top, *USUAL_BRANCHES):
        return json.dumps(USUAL_BRANCHES)
    present = filter(None, [branch_behind(top, "HEAD")])
    return json.dumps(list(dict.fromkeys([*USUAL_BRANCHES, *present])))


def _jobs_start_merge_pipelines(top: Path, pipeline: str) -> bool:
    """Look in a pipeline and in the files of this repository that it includes."""
    files, texts = WorkTree(top), [pipeline]
    read: set[str] = set()
    for text in texts:
        for glob in re.findall(r"[\w./*-]+\.ya?ml", re.sub(r"#.*", "", text)):
            named = {name for name in files.names if fnmatchcase(name, glob.lstrip("/"))} - read
            texts += [files.read(name).decode(errors="replace") for name in sorted(named)]
            read |= named
    code = re.sub(r"#.*", "", "\n".join(texts))
    return re.search(r"merge_request_event|\bmerge_requests\b|CI_MERGE_REQUEST_I", code) is not None


def _gitlab_job(old: str, file: str, values: dict[str, str]) -> str:
    """Return the text to append to a pipeline, having seen that it only adds one job."""
    keys = _top_keys(old)
    if keys is not None:
        listed = "stages" in keys and "test" in (item.value for item in _items(keys["stages"]))
        # An included file may define the stages; every pipeline has `.pre`.
        stage = "test" if listed or not keys.keys() & {"stages", "include"} else ".pre"
        start = missing_newline(old) + ("" if keys else _GITLAB_PIPELINE)
        added = start + _filled(_GITLAB_JOB, {**values, "stage": stage})
        if (_top_keys(old + added) or {}).keys() > keys.keys() and values["name"] not in keys:
            return added
    cause = f"a job `{values['name']}` cannot be appended to it, so it was left as it is."
    raise GuardlintError(f"{cause} It must be a YAML block mapping without that key.", file)


def _top_keys(text: str) -> dict[str, Any] | None:
    """Return the nodes of a pipeline's last document, unconverted because of GitLab's own tags."""
    import yaml

    try:
        *_, last = None, *yaml.compose_all(text, yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    if isinstance(last, yaml.MappingNode):
        return {str(key.value): value for key, value in last.value}
    return None if last and last.value else {}


def _items(node: Any) -> list[Any]:
    return list(node.value) if node.id == "sequence" else []


def _filled(template: str, values: dict[str, str]) -> str:
    return re.sub(r"<(\w+)>", lambda hole: values[hole[1]], template)
