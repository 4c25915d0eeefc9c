"""Take apart the log of a monorepo's task runner, which labels each line with its package."""

from __future__ import annotations

import re

from guardlint.tuples import NamedTuple

_COLOUR = r"\x1b\[[\d;]*m|\x1b\(B"
# The package, in the label of turbo, pnpm and Bun, Yarn and concurrently, and Lerna and Nx.
_LABEL = re.compile(
    r"(?:(?P<turbo>[^\s:(]+):[\w:.-]+:|(?P<pnpm>[^\s:(]+) [\w:.-]+:"
    r"|\[(?P<yarn>[^\]]+)\]:?|(?P<lerna>[^\s:(]+):) "
)
# The package, in a line that heads its unlabelled output: turbo's in CI, npm's and Nx's.
_HEADING = re.compile(
    r"(?:::group::|##\[group\])(?P<turbo>[^\s:]+):[\w:.-]+$"
    r"|> (?P<npm>\S+)@\d\S* \S|> nx run (?P<nx>[^\s:]+):"
)


class Printed(NamedTuple):
    # The package's name or folder; empty for a tool that ran alone.
    package: str
    text: str


def tasks(log: str, telling: str) -> list[Printed]:
    """Return what each package printed. `telling` is a regular expression for the tool's own lines.

    A label counts only if such a line follows it somewhere, since any line may start like one.
    """
    rows = plain(log).split("\n")
    labelled = [(row, _LABEL.match(row)) for row in rows]
    labels = {
        found[0] for row, found in labelled if found and re.match(telling, row[found.end() :])
    }
    printed: dict[tuple[str, str], list[str]] = {}
    package = ""
    for row, found in labelled:
        if found and found[0] in labels:
            printed.setdefault((_package(found), found[0]), []).append(row[found.end() :])
            continue
        if heading := _HEADING.match(row):
            package = _package(heading)
        printed.setdefault((package, ""), []).append(row)
    found_tasks = [Printed(name, "\n".join(lines)) for (name, _), lines in printed.items()]
    with_output = [each for each in found_tasks if re.search(f"(?m)^(?:{telling})", each.text)]
    return with_output or [Printed("", "\n".join(rows))]


def plain(log: str) -> str:
    return re.sub(_COLOUR, "", log)


def cut_short(log: str) -> str:
    """Say why a runner's log does not cover every package, and what to do; empty if it does."""
    log = plain(log)
    if "ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL" in log:
        scope = re.search(r"(?m)^Scope: (?:all )?(\d+)", log)
        started = len(re.findall(r"(?m)^\S+ [\w:.-]+\$ ", log))
        ended = len(re.findall(r"(?m)^\S+ [\w:.-]+: (?:Done|Failed)$", log))
        if ended < (int(scope[1]) if scope else started):
            return "pnpm stopped at the first package that failed. Add `--no-bail` to its command."
    if totals := re.search(r"(?m)^ *Tasks: +(\d+) successful, (\d+) total", log):
        failed = "".join(re.findall(r"(?m)^ *Failed: .*", log)).count("#")
        # A task that never started is not in the total.
        scope = re.search(r"Running \S+ in (\d+) packages", log)
        gave_up = failed and scope and "but continuing" not in log
        if int(totals[1]) + failed < max(int(totals[2]), int(scope[1]) if scope and gave_up else 0):
            return (
                "turbo stopped at the first package that failed. Add `--continue` to its command."
            )
    return ""


def _package(found: re.Match[str]) -> str:
    return found[found.lastgroup or 0]
