"""Check all the rows of a table in one project and one run. Each row is still a test of its own.

    @table(Row(pattern, code, "python", expected=lines) for pattern, code, lines in CASES)
    def test_the_pattern_flags_these_lines(row):
        assert row.lines == row.expected

The run happens when the first row is looked at. pytest-xdist keeps a file's tests in one worker.
"""

import tempfile
from functools import cache

import pytest

from guardlint import GuardlintError
from harness import Folder, findings, lesson, rule_and_path


class Row:
    """One rule and one file, given as to `harness.findings`, and whatever the test expects."""

    def __init__(self, rule, code, language="python", path=None, *, expected=None, **keys):
        self.rule, self.path = rule_and_path(rule, language, path, keys)
        self.code, self.expected = code, expected
        self.name = f"{path or language}: {rule} in {code}"[:200]

    @property
    def findings(self):
        """What `harness.findings` gives, but for fingerprints."""
        report = self.whole_report()
        if report is None:
            return findings(self.rule, self.code, path=self.path)
        problems = [each for each in report.problems if each.path.startswith(self.folder)]
        assert problems == [], problems
        return tuple(
            each._replace(
                lesson="rule" if each.lesson == self.lesson else each.lesson, path=self.path
            )
            for each in report.findings
            if each.path == self.folder + self.path
        )

    @property
    def lines(self):
        """The lines that the rule flags. Code that did not parse fails the test."""
        found = self.findings
        assert [each for each in found if each.lesson != "rule"] == [], found
        return [each.line for each in found]


def table(rows):
    """Run the decorated test once for each `Row`, which it takes as `row`."""
    rows = list(rows)
    whole_report = cache(lambda: _checked(rows))
    for number, row in enumerate(rows):
        row.lesson, row.folder, row.whole_report = f"row-{number}", f"row-{number}/", whole_report
    return pytest.mark.parametrize("row", rows, ids=[row.name for row in rows])


def _checked(rows):
    """Return the report on all rows, or None if each must be checked alone to place a fault."""
    files = {"guardlint.toml": "builtin = false\n"}
    for row in rows:
        assert not {"paths", "exclude"} & row.rule.keys(), "a row's scope is its own folder"
        files[f"playbook/{row.lesson}.md"] = lesson({**row.rule, "paths": [f"/{row.folder}"]})
        files[row.folder + row.path] = row.code
    with tempfile.TemporaryDirectory() as root:
        try:
            report = Folder(root).write(files).check(cache=False)
        except GuardlintError:
            return None
    return report if all(each.path.startswith("row-") for each in report.problems) else None
