"""A repository with a base branch and a change, for the tests of `check --base`."""

from guardlint.project.project import open_project
from guardlint.verdict import Comparison, judge
from harness import lesson

WEAKENED = "guardrail-weakened"
RULE = {"languages": ["typescript"], "match": "$R.rowCount"}
LESSON = "playbook/rowcount.md"
SETTINGS = "guardlint.toml"
BARE = "builtin = false\n"
OLD = "export function old(r) {\n  return r.rowCount\n}\n"
NEW = "export function added(q) {\n  return use(q.rowCount)\n}\n"
IGNORE = "// guardlint: ignore[rowcount] the pg driver"
WORKFLOW = """\
on: [push, pull_request]
jobs:
  lint:
    steps:
      - run: pip install guardlint
      - run: guardlint check --base origin/main
"""
CI, CLAUDE = ".github/workflows/ci.yml", ".claude/settings.json"


def based(project, files=()):
    start = {SETTINGS: BARE, LESSON: lesson(RULE), "src/a.ts": OLD, "src/z.ts": "z()\n"}
    edit(project, {**start, **dict(files)}).commit()
    project.git("checkout", "-q", "-b", "change")
    return project


def edit(project, files):
    """Write files; None deletes one."""
    for name in (name for name, text in files.items() if text is None):
        (project.root / name).unlink(missing_ok=True)
    return project.write({name: text for name, text in files.items() if text is not None})


def judged(project, *paths, base="main", select=(), allow_weakening=False):
    comparison = Comparison(base, allow_weakening=allow_weakening)
    report = judge(open_project(project.root), paths, select=select, comparison=comparison)
    assert report.problems == ()
    assert len({finding.fingerprint for finding in report.findings}) == len(report.findings)
    return report.findings


def places(project, *paths, **keywords):
    return [(f.lesson, f.path, f.line) for f in judged(project, *paths, **keywords)]


def rule(**keys):
    return {LESSON: lesson({**RULE, **keys})}


def settings(text):
    return {SETTINGS: BARE + text}


SUPPRESSED = f"export function old(r) {{\n  {IGNORE}\n  return r.rowCount\n}}\n"
