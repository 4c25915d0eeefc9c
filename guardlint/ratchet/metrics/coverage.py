"""Read line coverage from lcov, Cobertura and Go's cover profile."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from guardlint.model import GuardlintError
from guardlint.project.project import Project
from guardlint.ratchet.metrics.reports import Unusable, read_report

# A file, a line, and whether it ran.
_Line = tuple[str, str, bool]
_REMEDY = "Run the tests again, with lcov, Cobertura or `-coverprofile` output."


def coverage(project: Project, reports: Sequence[str]) -> float:
    """Return the percentage of all the reports' lines that ran, rounded down to a tenth."""
    ran: list[bool] = []
    for report in reports:
        lines = read_report(project, report, _lines)
        if not lines:
            raise GuardlintError(f"it lists no line of code. {_REMEDY}", report)
        ran += lines.values()
    return sum(ran) * 1000 // len(ran) / 10


def _lines(text: str) -> dict[tuple[str, str], bool]:
    """Say of each line whether it ran. A report may list it once for each test run or method."""
    lines: dict[tuple[str, str], bool] = {}
    start = text.lstrip()[:5]
    read = _cobertura if start.startswith("<") else _profile if start == "mode:" else _lcov
    try:
        for file, line, ran in read(text):
            lines[file, line] = ran or lines.get((file, line), False)
    except (ValueError, KeyError, SyntaxError) as error:  # XML's `ParseError` is the last
        raise Unusable(f"it is damaged ({type(error).__name__}: {error}). {_REMEDY}") from None
    return lines


def _lcov(text: str) -> Iterator[_Line]:
    file = ""
    for row in map(str.strip, text.split("\n")):
        key, _, value = row.partition(":")
        if key == "SF":
            file = value
        elif key == "end_of_record":
            file = ""
        elif key == "DA":
            line, hits, *_ = value.split(",")
            yield file, line, float(hits) > 0
    if file:
        raise Unusable(f"it breaks off in the record of {file}. {_REMEDY}")


def _profile(text: str) -> Iterator[_Line]:
    """Go counts statements, so each of a block's stands for a line, as in `go tool cover`."""
    for row in map(str.strip, text.split("\n")):
        if not row or row.startswith("mode:"):
            continue
        block = re.fullmatch(r"(.+):(\d+\.\d+,\d+\.\d+) (\d{1,6}) (\d+)", row)
        if block is None:
            raise Unusable(f"it is damaged or breaks off at `{row[:80]}`. {_REMEDY}")
        file, span, statements, hits = block.groups()
        yield from ((file, f"{span} {number}", int(hits) > 0) for number in range(int(statements)))


def _cobertura(text: str) -> Iterator[_Line]:
    from xml.etree import ElementTree

    for each in ElementTree.fromstring(text).iter("class"):
        for line in each.iter("line"):
            yield each.attrib["filename"], line.attrib["number"], float(line.attrib["hits"]) > 0
