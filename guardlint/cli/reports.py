"""Send a check's report where it was asked for: stdout, files, and GitHub's job summary."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from posixpath import normpath

from guardlint.cli.terminal import painter, print_problems
from guardlint.model import GuardlintError, Problem, Report, suggestion
from guardlint.output.plain import inert, one_line
from guardlint.project.playbook import is_lesson_file
from guardlint.project.project import Project
from guardlint.project.settings import BASELINE_FILE, SETTINGS_FILE, find_root
from guardlint.system.git import is_tracked, top_level
from guardlint.system.writes import write_file
from guardlint.tuples import NamedTuple

# A code host looks for a file from the top of the repository, wherever the project lies in it.
_FOR_CODE_HOSTS = ("github", "gitlab", "sarif")
# Languages that a report is saved as. A file of any other is code, and was named by mistake.
_OF_REPORTS = ("json", "markdown")
# An earlier report, which may be replaced even where it is committed.
_REPORT = (
    rb'\A(?:\[\]\s*\Z|\{"version": \d+, "files_checked"|\[\{"description": .*?"check_name"'
    rb'|\{.{0,300}?"name": ?"guardlint", ?"|::(?:error|warning|notice) '
    rb"|(?:## )?guardlint report: .*\n\n?\d+ lessons? on |<!DOCTYPE html>\s*<!-- guardlint report -->"
    rb'|\{\s*"version": \d+,\s*"lessons")'
    rb"|(?:\A|\n)(?:No findings|\d+ (?:error|warning|note).*) in \d+ files?\b.*\n\Z"
)
# A name under which nothing but some tool's output is kept.
_REPORT_NAME = (
    r"(?i)(?:report|guardlint|result|finding|\bout(?:put)?\b)(?:[^.]*|.*\.(?:json|md|txt|xml))$"
    r"|\.(?:sarif|log|tmp)\b"
)
_STREAMS = (Path("/dev"), Path("/dev/fd"))


class Destination(NamedTuple):
    format: str
    # None or `-`: stdout.
    file: str | None = None
    # Whether text counts the further places of a warning or a note, and does not list them.
    fold: bool = True


def refuse_wrong(project: Project, destinations: Sequence[Destination]) -> None:
    """Fail before the check, which may be long and may fix files."""
    known = project.registry.formats
    files = [os.path.realpath(each.file) for each in destinations if each.file]
    for name, file, _ in destinations:
        if name not in known:
            raise GuardlintError(f"there is no format `{name}`. {suggestion(name, known)}")
        if file and files.count(os.path.realpath(file)) > 1:
            raise GuardlintError("two reports would be written to it. Give each its own.", file)
        if file is not None:
            refuse_file(project, file, name)


def refuse_file(project: Project, file: str, format_name: str) -> None:
    """Fail if writing a report to this file would lose something."""
    if Path(file).is_dir():
        raise GuardlintError("it is a folder. Name a file for the report.", file or ".")
    if file != "-" and (loss := _loss(project, Path(file), format_name)):
        raise GuardlintError(f"the report would {loss}. Name another file.", file)


def deliver(project: Project, report: Report, destinations: Sequence[Destination]) -> None:
    on_stdout = [each for each in destinations if each.file in (None, "-")]
    for destination in destinations:
        rendered = _render(project, report, destination)
        if destination in on_stdout:
            sys.stdout.write(rendered)
        else:
            write_report(Path(destination.file or ""), rendered.encode(errors="backslashreplace"))
    if destinations and not on_stdout:
        from guardlint.output.formats.text import summary

        sys.stderr.write(summary(report))
    elif report.unread and any(each.format == "gitlab" for each in on_stdout):
        from guardlint.output.unread import unread_text

        say([Problem("", unread_text(report.unread))], "gitlab")  # which has no place for it


def say(problems: Iterable[Problem], format_name: str) -> None:
    """Print problems to stderr, where GitHub obeys a line that starts with `::` or holds `##[`."""
    if format_name not in _FOR_CODE_HOSTS:
        print_problems(problems)
        return
    for problem in problems:
        line = one_line(": ".join(filter(None, ("guardlint", problem.path, problem.message))))
        print(inert(line), file=sys.stderr)


def annotate_error(error: GuardlintError) -> None:
    """Show on the pull request why there is no verdict, at the line of the lesson or setting."""
    from guardlint.output.formats.github import no_verdict

    path = error.path
    if error.line and (root := _root_for_annotation()):
        path = normpath(f"{_folder_in_repository(root)}/{path}")
    sys.stdout.write(no_verdict(error.cause, path, error.line))


def _loss(project: Project, given: Path, format_name: str) -> str:
    """Say what writing a report to this file would damage, if anything."""
    path = Path(os.path.realpath(given))
    name = os.path.relpath(path, project.root)
    if is_lesson_file(name, project.settings.playbook):
        return "be read as a lesson"
    if name in (SETTINGS_FILE, project.settings.table.path, BASELINE_FILE):
        return "replace guardlint's own file"
    if given.parent in _STREAMS or not path.is_file():
        return ""
    language = project.registry.languages.of_path(name)
    if re.search(_REPORT, data := path.read_bytes()):
        return ""
    from guardlint.project.builtins import guardlint_formats
    from guardlint.project.manifests import is_manifest

    is_code = language and language.name not in _OF_REPORTS
    # An empty file may be one that the shell has just made, or a package's `__init__.py`.
    if not data.strip() and not (is_code and is_tracked(path)):
        return ""
    if is_code or is_tracked(path) or is_manifest(name, project.registry.languages):
        return "replace this source file"
    # What a plugin's format wrote earlier cannot be recognised.
    if format_name not in guardlint_formats() or re.search(_REPORT_NAME, path.name):
        return ""
    return "replace this file, which holds no earlier report and which git cannot restore"


def _root_for_annotation() -> Path | None:
    try:
        return find_root(Path.cwd())
    except GuardlintError:  # the very error that is being reported
        return None


def _render(project: Project, report: Report, destination: Destination) -> str:
    if destination.format == "text":
        from guardlint.output.formats import text

        paint = painter() if destination.file is None else lambda words, style: words
        return text.render(report, paint, fold=destination.fold)
    if destination.format in _FOR_CODE_HOSTS:
        from guardlint.output.views import from_top

        report = from_top(report, _folder_in_repository(project.root))
    if destination.format == "sarif":
        from guardlint.output.formats.sarif import within_limits

        log, note = within_limits(report)
        print_problems([Problem("", note)] if note else [])
        return log
    if destination.format == "github" and (page := os.environ.get("GITHUB_STEP_SUMMARY")):
        _append_summary(page, report)
    return project.registry.formats[destination.format](report)


def _append_summary(page: str, report: Report) -> None:
    """A container may get the variable without the file, and that must not change the verdict."""
    from guardlint.output.job_summary import job_summary

    try:
        with open(page, "a", encoding="utf-8") as file:
            file.write(job_summary(report))
    except OSError as error:
        say([Problem(page, f"the job summary was not written: {error.strerror}.")], "github")


def _folder_in_repository(root: Path) -> str:
    return root.relative_to(top_level(root) or root).as_posix()


def write_report(path: Path, data: bytes) -> None:
    # A device or a pipe cannot be replaced, nor must the log file that /dev/stdout may lead to.
    if path.parent in _STREAMS or (path.exists() and not path.is_file()):
        sys.stdout.flush()
        with open(path, "ab") as stream:
            stream.write(data)
    else:
        write_file(path, data)
