"""Refuse a threshold that is set through the environment."""

from __future__ import annotations

import os
import re

from guardlint.model import GuardlintError

_THRESHOLD = (
    r"(?i)METRIC|THRESHOLD|LIMIT|MAX|_MIN|LENGTH|LINES"
    r"|COMPLEX|DUPLICAT|COVERAGE|FLOOR|ERRORS|TSC|MYPY|SARIF|CYCLOMATIC|_LOC\b|SIZE"
)


def refuse_thresholds() -> None:
    """Raise if a variable names a threshold. Ignoring it would let its author believe that it works."""
    for name in sorted(os.environ):
        if name[:10].upper() == "GUARDLINT_" and re.search(_THRESHOLD, name):
            raise GuardlintError(
                f"{name} is refused: a threshold cannot come from the environment, where no "
                "reviewer sees it. Unset it, and set the threshold under `[metrics]` in the settings."
            )
