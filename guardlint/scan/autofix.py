"""Work out the fixed content of a report's files, and write it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from guardlint.engine.checker import Outcome, overrun
from guardlint.engine.fix.settle import settle
from guardlint.engine.join import as_judged
from guardlint.model import Finding, GuardlintError, Problem, Report
from guardlint.project.project import Project
from guardlint.scan.scan import Job, plan
from guardlint.syntax.source import BOM, Source
from guardlint.system.workers import Failure, in_workers
from guardlint.system.writes import write_file


class FixedFile(NamedTuple):
    name: str
    before: bytes = b""
    after: bytes = b""
    applied: int = 0
    # Why some of its fixes were not applied.
    refusals: tuple[str, ...] = ()


def fixed_files(
    project: Project,
    report: Report,
    *,
    select: Sequence[str] = (),
    unsafe: bool = False,
    jobs: int = 0,
) -> list[FixedFile]:
    """Return each file that has a fix to apply, with its fixes settled. Nothing is written."""
    names = sorted({f.path for f in report.findings if f.fix and (unsafe or f.fix.safe)})
    if not names:
        return []
    checker = project.checker(select)
    # Frozen debt stays as it is: fixing it is a change of its own, with the baseline lowered.
    frozen = {(f.path, f.lesson, f.identity) for f in report.baselined}
    frozen -= {(f.path, f.lesson, f.identity) for f in report.findings}

    reported: dict[str, list[Finding]] = {}
    for finding in report.findings:
        reported.setdefault(finding.path, []).append(finding)

    def fix(job: Job) -> FixedFile:
        # A lesson that backtracks without end would cost its limit again in every pass.
        endless = overrun(problem for problem in report.problems if problem.path == job.name)
        numbers = tuple(n for n in job.numbers if checker.guards[n].lesson not in endless)

        @lru_cache(1)
        def alone(data: bytes) -> Outcome:
            return checker.check(job.source(project.files, data), numbers)

        before = project.files.read(job.name)
        findings_of = as_judged(alone(before.removeprefix(BOM)), reported[job.name])

        def check(data: bytes) -> Outcome:
            found = findings_of(alone(data))
            return Outcome([f for f in found if (f.path, f.lesson, f.identity) not in frozen])

        data, applied, refusals = settle(Source(job.name, before, job.language), check, unsafe)
        after = BOM + data if before.startswith(BOM) else data
        return FixedFile(job.name, before, after, applied, refusals)

    work, _ = plan(project, checker, names, jobs=jobs)
    results = in_workers(fix, work, jobs, 6 * project.settings.seconds)
    return sorted(
        FixedFile(job.name, refusals=(f"{result.cause}.",))
        if isinstance(result, Failure)
        else result
        for job, result in results
    )


def write_fixed(project: Project, file: FixedFile) -> Problem | None:
    """Write a fixed file, unless it changed since it was read."""
    path = project.root / file.name
    try:
        if path.read_bytes() != file.before:
            return Problem(
                file.name, "it changed while it was being fixed, so it was left. Run again."
            )
        write_file(path, file.after)
    except OSError as error:
        return Problem(file.name, f"it cannot be read ({error.strerror}), so it was not fixed.")
    except GuardlintError as error:
        return Problem(file.name, error.cause)
    return None
