"""A repository whose findings are frozen, for the tests of the baseline."""

from guardlint.project.project import open_project
from guardlint.ratchet.baseline.update import update
from harness import lesson

BASELINE = "guardlint-baseline.txt"
ROWCOUNT = {"languages": ["typescript"], "match": "$R.rowCount"}
REVOKE = """\
export function revoke(db, id) {
  const result = db.run('revoke', id)
  return report(result.rowCount > 0, 'revoked')
}
"""
CLEAN = "export const version = 1\n"


def fixed(code):
    return code.replace("rowCount", "count")


def lower(project):
    return update(open_project(project.root))


def frozen(project, files, **lessons):
    playbook = {f"playbook/{name}.md": text for name, text in lessons.items()}
    playbook = playbook or {"playbook/rowcount.md": lesson(ROWCOUNT)}
    project.write({"guardlint.toml": "builtin = false\n", "clean.ts": CLEAN, **playbook, **files})
    lower(project)
    project.commit()
    assert verdict(project) == []
    return project


def verdict(project, *paths, **keywords):
    report = project.check(*paths, **keywords)
    assert report.problems == ()
    return sorted((finding.lesson, finding.path) for finding in report.findings)


STALE = ("stale-baseline", BASELINE)
