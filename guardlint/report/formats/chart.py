"""Lay series out for SVG, in a square of 100 by 100 that the page stretches."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count, groupby
from typing import NamedTuple

from guardlint.report.values import Point

_MOST_GAPS = 4
_MOST_MARKS = 250


class Mark(NamedTuple):
    """The strip of the chart in which a pointer names one point."""

    point: Point
    x: float
    width: float


class Chart(NamedTuple):
    line: str
    # Empty where the scale does not start at 0, since an area would then mislead.
    area: str
    # Each value of the scale, with its height from the top.
    ticks: Sequence[tuple[int, float]]
    last_y: float
    marks: Sequence[Mark]


def debt_chart(debt: Sequence[Point]) -> Chart | None:
    """Give each commit the same width. One point makes no chart."""
    if len(debt) < 2:
        return None
    values = [point.standing for point in debt]
    ticks = _ticks(min(values) if min(values) > max(values) / 2 else 0, max(values))
    low, high = ticks[0], ticks[-1]
    line, gap = _steps(values, low, high), 100 / (len(debt) - 1)
    every = -(-len(debt) // _MOST_MARKS)
    marks = [
        Mark(debt[index], round((index - every / 2) * gap, 2), round(every * gap, 2))
        for index in range(len(debt) - 1, -1, -every)
    ]
    return Chart(
        line,
        "" if low else f"{line}V100H0Z",
        [(tick, _height(tick, low, high)) for tick in ticks],
        _height(values[-1], low, high),
        marks,
    )


def trend_line(trend: Sequence[int]) -> str:
    """Draw a trend between its own lowest and highest values; empty if it never left 0."""
    if len(trend) < 2 or not any(trend):
        return ""
    low, high = min(trend), max(trend)
    return _steps(trend, low, high) if low < high else "M0 50H100"


def _steps(values: Sequence[int], low: int, high: int) -> str:
    """Return a path that is level for as long as the value stays."""
    parts, index, gap = [], 0, 100 / (len(values) - 1)
    for value, run in groupby(values):
        parts.append(f"{'L' if index else 'M'}{index * gap:.4g} {_height(value, low, high):g}")
        index += len(list(run))
        parts.append(f"H{(index - 1) * gap:.4g}")
    return "".join(parts)


def _height(value: int, low: int, high: int) -> float:
    return round(100 * (high - value) / (high - low), 1)


def _ticks(low: int, high: int) -> range:
    """Return round values that span these two."""
    if low == high:
        low, high = max(low - 1, 0), high + 1
    sizes = (factor * 10**power for power in count() for factor in (1, 2, 5))
    size = next(size for size in sizes if -(-high // size) - low // size <= _MOST_GAPS)
    return range(low // size * size, high + size, size)
