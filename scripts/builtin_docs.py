"""Print docs/built-in-lessons.md, from the playbook. A test keeps the page up to date."""

import tempfile
from pathlib import Path

from guardlint.project.project import open_project

HEAD = """\
# Built-in lessons

<!-- Generated: python scripts/builtin_docs.py > docs/built-in-lessons.md -->

```sh
guardlint lessons                   # list the lessons of this project
guardlint explain swallowed-error   # show one lesson's story, rule and examples
```

These lessons need no settings. To change which are on, use `enable`, `disable` and `[lessons.ID]` in
the [settings](settings.md). A `bash` or `sql` lesson also applies to
[code inside other files](shell-and-sql.md#code-inside-other-code). "New code" is the severity of a
finding that [a change brings in](ratchet.md#new-code), where that differs. [Noise](noise.md) says
how often the lessons are right.

| Lesson | Default | New code | Languages | Options | Says |
|---|---|---|---|---|---|
"""
CORE = """
## Reported by guardlint itself

These have no rule, and `builtin = false` leaves them on.

| Lesson | Default | Says |
|---|---|---|
"""
LIMITS = """
## Limits of some lessons

- The Kubernetes lessons read YAML only.
- `k8s-unpinned-image` passes over an image with no tag beside a `kustomization.yaml`, and with
  Skaffold, unless it is a well-known one.
- `k8s-missing-resources` and `k8s-missing-probes` take a container with no `image` for a patch,
  and pass over it.
- `k8s-duplicate-host` reads manifests as they are written: it passes over templated hosts and
  Kustomize's patches, and takes an Ingress with no class for one of a class of its own.
- `k8s-request-over-node` counts templated amounts as nothing, and does not know of injected
  sidecars.
- `k8s-replica-floor` takes an autoscaler in any file for that of every workload with its target's
  name.
- `floating-model-alias` knows a fixed list of model families. It also flags a catalogue of
  models: give the lesson an `exclude` for that file.
- `untyped-build` takes a package for TypeScript if it depends on `typescript`, runs tsup or
  tsdown, or bundles a `.ts` file. A type checker that a CI step runs counts for every package.
  It does not see a check in a workspace's root, or tsup's `dts` in a file of settings.
"""


def in_new_code(lesson):
    own = sorted({rule.new_code for rule in lesson.rules if rule.new_code})
    return lesson.new_code or ", ".join(f"{severity} in some projects" for severity in own)


def row(lesson):
    name = f"[`{lesson.id}`](../{lesson.path.removeprefix('guardlint:')})"
    cells = [name, lesson.severity if lesson.enabled else "off"]
    if lesson.origin != "core":
        cells.append(in_new_code(lesson))
        cells.append(", ".join(sorted({name for rule in lesson.rules for name in rule.queries})))
        cells.append(", ".join(f"`{option}`" for option in lesson.options))
    return "| " + " | ".join([*cells, lesson.title.replace("|", "\\|")]) + " |\n"


with tempfile.TemporaryDirectory() as empty:
    lessons = open_project(Path(empty), cache=False).lessons
for head, origin in ((HEAD, "builtin"), (CORE, "core")):
    print(head + "".join(row(lesson) for lesson in lessons if lesson.origin == origin), end="")
print(LIMITS, end="")
