"""One check, which the ratchet repeats on other files and on other states of the project."""

from collections.abc import Iterable

from guardlint.engine.checker import UNPARSED, Checker
from guardlint.model import SEVERITIES, Report, Severity
from guardlint.project.project import Project
from guardlint.project.settings import BASELINE_FILE
from guardlint.scan.scan import Progress, scan
from guardlint.tuples import NamedTuple


class Run(NamedTuple):
    """What one check looks at, and with what."""

    project: Project
    checker: Checker
    # Empty: the whole project.
    paths: tuple[str, ...] = ()
    jobs: int = 0
    progress: Progress | None = None

    def scan(self) -> Report:
        report = scan(
            self.project, self.paths, jobs=self.jobs, progress=self.progress, checker=self.checker
        )
        # The baseline quotes flagged code, which a rule for any language would flag again.
        return report._replace(
            findings=tuple(f for f in report.findings if f.path != BASELINE_FILE)
        )

    def scan_files(self, names: Iterable[str]) -> Report:
        wanted = tuple(sorted(names))
        return self._replace(paths=wanted).scan() if wanted else Report(0, ())

    def covers(self, path: str) -> bool:
        return self.is_whole or any(f"{path}/".startswith(f"{each}/") for each in self.paths)

    @property
    def is_whole(self) -> bool:
        return not self.paths or "." in self.paths

    def severities(self) -> dict[str, Severity]:
        """Return the severity under each id and alias whose findings this run looks for."""
        found: dict[str, Severity] = {}
        selected = self.checker.selected
        for guard in self.checker.guards:
            # What guardlint's own lessons find depends on all the rules that ran.
            if guard.rule.queries or not selected:
                for name in (guard.lesson, *guard.aliases):
                    known = found.get(name, "note")
                    found[name] = min(known, guard.severity, key=SEVERITIES.index)
        if UNPARSED in found:
            # An entry does not say which lesson its code blinded, which may have been a note.
            found[UNPARSED] = max(found[UNPARSED], "warning", key=SEVERITIES.index)
        for name in selected:
            # An alias selects only some of its lesson's rules.
            lesson = self.project.lesson(name)
            if lesson.id not in selected and name not in lesson.shared_aliases():
                found.pop(lesson.id, None)
        return found
