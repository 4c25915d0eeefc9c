"""What changes from one run of a test to the next, and how a test takes control of it."""

from __future__ import annotations

import re
from typing import NamedTuple

from guardlint import Code, File


class Varying(NamedTuple):
    """Something that changes from run to run, in one language."""

    reads: tuple[str, ...]
    # A file with any of these has it under control.
    controls: tuple[str, ...]


_JAVASCRIPT_CLOCK = Varying(
    reads=("Date.now()", "performance.now()", "new Date()", "process.hrtime.bigint()"),
    controls=(
        "$_.useFakeTimers(...)",
        "$_.setSystemTime(...)",
        "$_.timers.enable(...)",
        '$_($_, "now", ...)',
        "cy.clock(...)",
    ),
)
CLOCK = {
    "typescript": _JAVASCRIPT_CLOCK,
    "javascript": _JAVASCRIPT_CLOCK,
    "python": Varying(
        reads=(
            *(
                f"time.{name}{unit}()"
                for name in ("time", "monotonic", "perf_counter")
                for unit in ("", "_ns")
            ),
            "timeit.default_timer()",
            "datetime.now(...)",
            "datetime.datetime.now(...)",
            "datetime.utcnow()",
            "loop.time()",
        ),
        controls=("freeze_time", "$_.freeze_time", "time_machine", "freezer"),
    ),
    "go": Varying(reads=("time.Now()",), controls=("synctest.Test(...)", "synctest.Run(...)")),
    "rust": Varying(
        reads=("Instant::now()", "SystemTime::now()", "Utc::now()", "Local::now()"),
        controls=("time::pause()", "start_paused = true"),
    ),
}


def patches(file: File, names: str) -> bool:
    """Say whether a Python test replaces something of one of these names with a mock."""
    patch = rf"\b(?:patch|patch\.object|setattr)\([^)]*\b(?:{names})\b"
    return file.language == "python" and re.search(patch.encode(), file.data) is not None


def reads_clock(file: File, code: Code) -> bool:
    return bool(code.find(*CLOCK[file.language].reads))
