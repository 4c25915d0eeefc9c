"""Read the errors in what tsc, mypy or any tool that writes SARIF reported."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from posixpath import dirname, join, normpath
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

from guardlint.model import GuardlintError
from guardlint.project.manifests import Dependencies
from guardlint.project.project import Project
from guardlint.ratchet.metrics.settings import Metric
from guardlint.ratchet.metrics.tasks import cut_short, plain, tasks
from guardlint.system.files import WorkTree, read_text
from guardlint.tuples import NamedTuple

Result = TypeVar("Result")

_TSC_ERROR = r"(?m)^(\S.*?)(?:\((\d+),\d+\):|:(\d+):\d+ -) error (TS\d+: .*)"
_TSC_FINISHED = r"(?m)^(?:Total time: +[\d.]+s|.*Found 0 errors\b.*)\s*$"
_TSC_LINE = (
    r"\S.*?(?:\(\d+,\d+\):|:\d+:\d+ -) error TS|error TS\d|Files: +\d|Total time: |.*Found 0 errors"
)
_TSC_CRASHED = (
    r"(?m)^(?:\S+ ?\S*: )?(?:FATAL ERROR: |RangeError: |Error: Debug Failure|Killed\s*$).*"
    r"|^\S+ ?\S*: sh: .*\btsc: (?:command )?not found"
)
# tsc checks no types while any file has one of its parser's errors. Only the parser gives these.
_TSC_SYNTAX = (
    r"TS(?:100[27]|101[012]|1034|1068|1109|112[14-9]|113[0124578]|114[0456]|116[01]|117[789]"
    r"|118[015]|1209|1260|135[1237]|138[125-9]|1390|143[4-9]|144[0-3]|147[278]|148[79]|1490"
    r"|2458|2754|2809|2819|618[89]|800[2-689]|801[0367]|8037|1700[2678]|1701[45]|17021"
    r"|18009|1802[69]|18030):"
)
# The checker gives these too. They are the parser's if no other kind of error stands beside them.
_TSC_MAYBE_SYNTAX = r"TS(?:100[359]|1110|1136|1142|1228|1359|1433|2657|18016):"
_MYPY_ERROR = r"(?m)^(\S.*?):(?:(\d+):(?:\d+:){0,3})? error: (.*)"
_MYPY_SUMMARY = (
    r"(?m)^(?:Success: no issues found in \d+|Found (\d+) errors? in \d+ files? \(checked)"
)
_MYPY_LINE = r"\S+?:(?:\d+:)* error: |Success: no issues|Found \d+ errors? in"


class _Error(NamedTuple):
    path: str
    line: int
    text: str
    # The name or folder of the package whose task reported it.
    package: str = ""


class Unusable(Exception):
    """A report does not show a finished run. The text holds the cause and the remedy."""


def reported(project: Project, metric: Metric) -> dict[str, list[tuple[int, str]]]:
    """Return the line and the text of each error, by the file's name from the project's root."""
    found: dict[str, list[tuple[int, str]]] = {}
    own = {*project.files.names, *project.files.absent}
    dependencies = Dependencies(project.files, project.registry.languages, project.settings.exclude)
    for report in metric.reports:
        errors = read_report(project, report, lambda text: list(_READERS[metric.key](text)))
        homes = {each: _homes(dependencies, each) for each in {error.package for error in errors}}
        for path, line, text, package in errors:
            inside = (normpath(join(home, path.replace("\\", "/"))) for home in homes[package])
            name = next(filter(own.__contains__, inside), "") or _name(project, own, report, path)
            found.setdefault(name, []).append((line, text))
    return {name: sorted(errors) for name, errors in found.items()}


def read_report(project: Project, name: str, read: Callable[[str], Result]) -> Result:
    """Read a report from the disk, even when checking a commit, since reports are seldom committed."""
    path = project.root / name
    if not path.is_file():
        cause = (
            "this report, which `[metrics]` names, is missing. Run the tool that writes it first."
        )
        raise GuardlintError(cause, name)
    try:
        return read(read_text(WorkTree(path.parent), path.name).replace("\r\n", "\n"))
    except (Unusable, GuardlintError) as error:
        raise GuardlintError(getattr(error, "cause", str(error)), name) from None


def _homes(dependencies: Dependencies, package: str) -> list[str]:
    """Return the folders that a task's label may stand for. pnpm cuts a long one to `.../end`."""
    if not package:
        return []
    projects = dependencies.projects
    named = [folder for name, folder in projects if name == package]
    ending = package.lstrip("./") if package.startswith("...") else f"/{package}"
    return [*named, package, *(folder for _, folder in projects if folder.endswith(ending))]


def _name(project: Project, own: Collection[str], report: str, path: str) -> str:
    """Find the project's file for a path that a tool wrote, in any folder above or on another machine."""
    path = normpath(path.replace("\\", "/"))
    if re.match(r"/|[A-Za-z]:/", path):
        inside = os.path.relpath(os.path.realpath(path), project.root)
        parts = path.split("/")
        tails = ["/".join(parts[n:]) for n in range(1, len(parts))]
        choices = [inside, *tails] if path.startswith("/") else tails
    else:
        choices, folder = [], dirname(normpath(report))
        while folder and not folder.startswith(("/", "..")):
            choices.append(normpath(join(folder, path)))
            folder = dirname(folder)
        choices.append(path)
    return next((name for name in choices if name in own), path)


def _of_tasks(log: str, telling: str, read: Callable[[str], list[_Error]]) -> Iterator[_Error]:
    if cause := cut_short(log):
        raise Unusable(cause)
    for package, text in tasks(log, telling):
        try:
            yield from (error._replace(package=package) for error in read(text))
        except Unusable as error:
            raise Unusable(f"in `{package}`, {error}" if package else str(error)) from None


def _tsc(log: str) -> Iterator[_Error]:
    if crash := re.search(_TSC_CRASHED, plain(log)):
        raise Unusable(f"tsc did not finish ({crash[0].strip()}). Mend that, and run it again.")
    return _of_tasks(log, _TSC_LINE, _tsc_errors)


def _tsc_errors(text: str) -> list[_Error]:
    found = re.findall(_TSC_ERROR, text)
    errors = [_Error(path, int(line or pretty), message) for path, line, pretty, message in found]
    stopped = re.findall(r"(?m)^error (TS\d+: .*)", text)
    of_settings = r"TS(?:[56]\d{3}|1800[0-3]):"
    stopped += [
        e.text for e in errors if e.path.endswith(".json") and re.match(of_settings, e.text)
    ]
    is_syntax = [_TSC_SYNTAX]
    if all(re.match(rf"TS1\d{{3}}:|{_TSC_MAYBE_SYNTAX}", error.text) for error in errors):
        is_syntax.append(_TSC_MAYBE_SYNTAX)
    stopped += [
        f"{e.path}:{e.line}: {e.text}" for e in errors if re.match("|".join(is_syntax), e.text)
    ]
    if stopped:
        raise Unusable(f"tsc stopped before it checked any types ({stopped[0]}). Mend that first.")
    if not errors and not re.search(_TSC_FINISHED, text):
        raise Unusable(
            "it has no errors, and nothing that shows that tsc ran. "
            "Add `--diagnostics` to the tsc command, so that a clean run prints its figures."
        )
    if not errors and set(re.findall(r"(?m)^Files: +(\d+)", text)) == {"0"}:
        raise Unusable(
            "tsc checked no file, as happens where tsconfig.json only has `references`. "
            "Run `tsc --build --force --diagnostics`, or name a project with `-p`."
        )
    return errors


def _mypy(log: str) -> Iterator[_Error]:
    return _of_tasks(log, _MYPY_LINE, _mypy_errors)


def _mypy_errors(text: str) -> list[_Error]:
    errors = [_Error(path, int(n or 1), said) for path, n, said in re.findall(_MYPY_ERROR, text)]
    totals = re.findall(_MYPY_SUMMARY, text)
    if "errors prevented further checking" in text:
        raise Unusable(
            "mypy stopped before it had checked every file. Mend the error that it names."
        )
    if not totals:
        raise Unusable(
            "it lacks mypy's last line, `Found ...` or `Success: ...`, so mypy may not have finished. "
            "Run mypy with its usual output, without `--no-error-summary` or `--output`."
        )
    if (total := sum(int(each or 0) for each in totals)) != len(errors):
        raise Unusable(f"mypy counted {total} errors, and it lists {len(errors)}. Run mypy again.")
    if "no issues found in 0 source" in text:
        raise Unusable("mypy checked no file. Name the code in its command or its settings.")
    return errors


def _sarif(text: str) -> Iterator[_Error]:
    try:
        runs = json.loads(text)["runs"]
        if not runs or any(run.get("results") is None for run in runs):
            raise Unusable("it has no list of results, so its tool did not finish. Run it again.")
        for run in runs:
            if any(map(_failed, run.get("invocations", ()))):
                raise Unusable("it says that its tool failed. Mend that, and run the tool again.")
            yield from (_result(run, result) for result in run["results"] if _counts(result))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = f"it is not SARIF 2.1 ({type(error).__name__}: {error})."
        raise Unusable(f"{cause} Run the tool that writes it again.") from None


def _failed(invocation: Mapping[str, Any]) -> bool:
    """In SARIF, a notification at the level `error` means that the analysis was halted or is wrong."""
    kinds = ("toolExecutionNotifications", "toolConfigurationNotifications")
    levels = [each.get("level") for kind in kinds for each in invocation.get(kind) or ()]
    return invocation.get("executionSuccessful") is False or "error" in levels


def _counts(result: Mapping[str, Any]) -> bool:
    suppressions = result.get("suppressions") or ()
    return (
        result.get("kind", "fail") == "fail"
        and result.get("level") != "none"
        and result.get("baselineState") != "absent"
        and not any(each.get("status", "accepted") == "accepted" for each in suppressions)
    )


def _result(run: Mapping[str, Any], result: Mapping[str, Any]) -> _Error:
    place = (result.get("locations") or [{}])[0].get("physicalLocation", {})
    artifact = place.get("artifactLocation", {})
    if "uri" not in artifact and "index" in artifact:
        artifact = run["artifacts"][artifact["index"]]["location"]
    path = unquote(urlsplit(artifact.get("uri", ".")).path)
    base = run.get("originalUriBaseIds", {}).get(artifact.get("uriBaseId"), {}).get("uri", "")
    said = f"{result.get('ruleId', '')} {result.get('message', {}).get('text', '')}"
    line = int(place.get("region", {}).get("startLine", 1))
    return _Error(join(unquote(urlsplit(base).path), path), line, " ".join(said.split()))


_READERS: Mapping[str, Callable[[str], Iterator[_Error]]] = {
    "tsc": _tsc,
    "mypy": _mypy,
    "sarif": _sarif,
}
