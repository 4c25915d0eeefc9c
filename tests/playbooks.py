"""Small playbooks, for the tests of `guardlint consolidate`."""

from contextlib import chdir

from guardlint.cli.main import main
from guardlint.project.project import open_project
from harness import lesson


def rule(match, **keys):
    return {"languages": ["typescript"], "match": match, **keys}


def one(match, bad, *, good="fine()", front="", fix="Do it another way.", **keys):
    return lesson(rule(match, **keys), title=f"No {bad}", bad=bad, good=good, front=front, fix=fix)


def playbook(project, lessons, files=None, settings=""):
    written = {f"playbook/{name}.md": text for name, text in lessons.items()}
    rest = {"guardlint.toml": f"builtin = false\n{settings}", "src/a.ts": "fine()\n"}
    return project.write(written | rest | (files or {}))


def applied(project, *ids):
    with chdir(project.root):
        assert main(["consolidate", "--apply", *ids]) == 0
    return {each.id: each for each in open_project(project.root).playbook}


def flagged(project, **keywords):
    return [(f.lesson, f.path, f.line) for f in project.check(**keywords).findings]


def kinds(project):
    return {each["id"]: each for each in project.json("consolidate")["proposals"]}


CONSOLE = {
    f"no-console-{name}": one(f"console.{name}(...)", f"console.{name}(1)")
    for name in ("log", "warn")
}
ROWS = {
    "wide": one("$R.rowCount", "r.rowCount"),
    "narrow": one("$R.rowCount > 0", "r.rowCount > 0"),
}
