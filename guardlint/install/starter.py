"""The files that `init` starts a project with."""

from __future__ import annotations

from guardlint.gate.proposals import propose_verifiers, verifiers_toml
from guardlint.project.gate_settings import Verifier
from guardlint.project.project import Project
from guardlint.project.settings import FORMAT_VERSION, SETTINGS_FILE
from guardlint.system.writes import write_file

_SETTINGS = f"""\
# guardlint's settings. Every key is optional.
version = {FORMAT_VERSION}

# exclude = ["vendor/", "*.min.js"]
# enable = ["unstructured-logging"]
# disable = ["skipped-test"]

# [lessons.swallowed-error]
# severity = "error"
# exclude = ["scripts/"]
"""
_README = """\
# Playbook

Each Markdown file here is a lesson: a mistake made once, and the rule that stops it from now on.
The file's name is the lesson's id. `guardlint add-lesson` writes one from a fix, and
`guardlint test` proves each on its examples. One written by hand looks like this:

````markdown
# `utcnow()` gives a time with no zone

Comparing it with an aware time raises an error.

## Fix
Use `datetime.now(timezone.utc)`.

## Rule
```yaml
languages: [python]
match: datetime.utcnow()
```

## Bad
```python
expires = datetime.utcnow() + ttl
```

## Good
```python
expires = datetime.now(timezone.utc) + ttl
```
````
"""


def write_starter(project: Project) -> list[str]:
    """Write the settings and the playbook's README where they are missing, and name what was written."""
    wanted = (
        {}
        if project.settings.table.path
        else {SETTINGS_FILE: _SETTINGS + _gate(propose_verifiers(project.files))}
    )
    if not project.files.under(project.settings.playbook):
        wanted[f"{project.settings.playbook}/README.md"] = _README
    for name, text in wanted.items():
        write_file(project.root / name, text.encode())
    return list(wanted)


def _gate(verifiers: list[Verifier]) -> str:
    tables = verifiers_toml(verifiers, SETTINGS_FILE)
    if not verifiers:
        tables = "".join(f"# {row}\n" for row in tables.splitlines())
    return f"\n# `guardlint gate` runs these after its own checks.\n{tables}"
