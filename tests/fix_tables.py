"""Fix all the rows of a table in one project and one run. Each row is still a test of its own."""

import tempfile
from functools import cache

import pytest

from harness import Folder, lesson


class FixRow:
    """A rule, a file, and what `--unsafe-fixes` must make of it. None: the file stays as it is."""

    def __init__(self, path, language, match, fix, before, after, **keys):
        self.rule = {"languages": [language], "match": match, "fix": fix, **keys}
        self.path, self.before, self.expected = path, before, before if after is None else after
        self.name = f"{path}: {match} to {fix} in {before}"[:160]

    @property
    def fixed(self):
        found, after = self.results()[self.number]
        assert found, "the rule has no finding"
        return after


def fix_table(rows):
    rows = list(rows)
    results = cache(lambda: _fixed(rows))
    for number, row in enumerate(rows):
        row.number, row.results = number, results
    return pytest.mark.parametrize("row", rows, ids=[row.name for row in rows])


def _fixed(rows):
    files = {"guardlint.toml": "builtin = false\n"}
    for row in rows:
        files[f"playbook/row-{row.number}.md"] = lesson({**row.rule, "paths": [f"/{row.number}/"]})
        files[f"{row.number}/{row.path}"] = row.before.encode()
    with tempfile.TemporaryDirectory() as root:
        project = Folder(root).write(files)
        report = project.check(cache=False)
        assert report.problems == (), report.problems
        done = project.run("check", "--unsafe-fixes", "--jobs", "1")
        assert done.returncode != 2, done.stderr
        lessons = {finding.lesson for finding in report.findings}
        return [
            (
                f"row-{r.number}" in lessons,
                (project.root / f"{r.number}/{r.path}").read_bytes().decode(),
            )
            for r in rows
        ]
