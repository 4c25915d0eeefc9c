"""The sentences, headings and cells that the formats share."""

from __future__ import annotations

from collections.abc import Sequence

from guardlint.output.plain import counted
from guardlint.report.values import Figures, History, Overview

UNKNOWN = "–"
QUIET = "A lesson that never fires may be working, so keep it."
NO_ADVICE = "Nothing: no lesson needs to be narrowed, raised, corrected or merged."
_BARS = "▁▂▃▄▅▆▇█"
_TREND_WIDTH = 12


def extent(overview: Overview) -> str:
    """Say what the report covers."""
    words = f"{counted(len(overview.lessons), 'lesson')} on {overview.files_checked:,} file"
    words += "s" * (overview.files_checked != 1)
    if history := overview.history:
        first, last = history.first_date, history.last_date
        days = f"on {last}" if first == last else f"from {first} to {last}"
        words += f", and {counted(history.commits, 'commit')} {days}"
    return f"{words}."


def guardrail_share(history: History) -> str:
    part = f"{history.guardrail_only} of {counted(history.changing, 'commit')}"
    return f"{part} ({history.guardrail_share:.0%}) touched only the guardrails."


def cells(counted_in: Figures | Overview) -> list[str]:
    """Return a lesson's counts, or the totals, with a dash for each that is not known."""
    counts = counted_in.counts.items()
    return [UNKNOWN if name in counted_in.unknown else f"{count:,}" for name, count in counts]


def sparkline(trend: Sequence[int]) -> str:
    """Draw a trend between its own lowest and highest values."""
    if not any(trend):
        return ""
    last, steps = len(trend) - 1, _TREND_WIDTH - 1
    shown = [trend[round(step * last / steps)] for step in range(_TREND_WIDTH)]
    low, span = min(shown), max(shown) - min(shown)
    bars = _BARS[1:] if low else _BARS  # the lowest bar is kept for 0
    return "".join(bars[round((value - low) * (len(bars) - 1) / (span or 1))] for value in shown)


def change(trend: Sequence[int]) -> str:
    """Return how far a trend has come, with its sign; empty if it is where it began."""
    return f"{trend[-1] - trend[0]:+,}".replace("-", "−") if trend and trend[-1] != trend[0] else ""
