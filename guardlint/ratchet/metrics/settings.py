"""Read `[metrics]`."""

from __future__ import annotations

from guardlint.project.settings import Settings
from guardlint.project.table import Table
from guardlint.tuples import NamedTuple

FILE_LENGTH = "file-length"
FUNCTION_LENGTH = "function-length"
COMPLEXITY = "complexity"
DUPLICATED = "duplicated-code"
REPORTED = "reported-errors"
COVERAGE = "coverage-floor"

# Keys that give a threshold, and are their lesson's id; and keys that name reports, with theirs.
THRESHOLDS = (FILE_LENGTH, FUNCTION_LENGTH, COMPLEXITY, DUPLICATED)
REPORTS = {"tsc": REPORTED, "mypy": REPORTED, "sarif": REPORTED, "coverage": COVERAGE}
METRIC_LESSONS = frozenset({*THRESHOLDS, *REPORTS.values()})


class Metric(NamedTuple):
    key: str
    lesson: str
    # The highest value that needs no entry in the baseline.
    limit: int = 0
    reports: tuple[str, ...] = ()


def read_metrics(settings: Settings) -> list[Metric]:
    table = settings.table.table("metrics").only((*THRESHOLDS, *REPORTS))
    return [
        Metric(key, REPORTS[key], reports=_paths(table, key))
        if key in REPORTS
        else Metric(key, key, _threshold(table, key))
        for key in sorted(table.data)
    ]


def _threshold(table: Table, key: str) -> int:
    value = table.number(key, 0)
    if value != int(value):
        raise table.error(key, f"`{table.name(key)}` must be a whole number.")
    return int(value)


def _paths(table: Table, key: str) -> tuple[str, ...]:
    value = table.data[key]
    paths = value if isinstance(value, list) else [value]
    if not paths or not all(isinstance(path, str) and path and "\0" not in path for path in paths):
        cause = f"`{table.name(key)}` must be the path of a report in quotes, or a list of those."
        raise table.error(key, cause)
    return tuple(dict.fromkeys(paths))
