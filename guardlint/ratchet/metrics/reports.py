"""Read the errors in what tsc, mypy or any tool that writes SARIF reported."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from posixpath import dirname, join, normpath
from typing import Any, NamedTuple, TypeVar
from urllib.parse import unquote, urlsplit

from guardlint.model import GuardlintError
from guardlint.project.project import Project
from guardlint.ratchet.metrics.settings import Metric
from guardlint.system.files import WorkTree, read_text

Result = TypeVar("Result")

_COLOUR = r"\x1b\[[\d;]*m|\x1b\(B"
_TSC_ERROR = r"(?m)^(\S.*?)(?:\((\d+),\d+\):|:(\d+):\d+ -) error (TS\d+: .*)"
_TSC_FINISHED = r"(?m)^(?:Total time: +[\d.]+s|.*Found 0 errors\b.*)\s*$"
# tsc checks no types while any file has one of its parser's errors.
_TSC_SYNTAX = (
    r"TS(?:100[2359]|101[02]|1068|1109|1110|112[678]|113[1456]|116[01]|1185|143[45]|17008):"
)
_MYPY_ERROR = r"(?m)^(\S.*?):(?:(\d+):(?:\d+:){0,3})? error: (.*)"
_MYPY_SUMMARY = (
    r"(?m)^(?:Success: no issues found in \d+|Found (\d+) errors? in \d+ files? \(checked)"
)


class _Error(NamedTuple):
    path: str
    line: int
    text: str


class Unusable(Exception):
    """A report does not show a finished run. The text holds the cause and the remedy."""


def reported(project: Project, metric: Metric) -> dict[str, list[tuple[int, str]]]:
    """Return the line and the text of each error, by the file's name from the project's root."""
    found: dict[str, list[tuple[int, str]]] = {}
    own = set(project.files.names)
    for report in metric.reports:
        errors = read_report(project, report, lambda text: list(_READERS[metric.key](text)))
        names = {
            path: _name(project, own, report, path) for path in {error.path for error in errors}
        }
        for path, line, text in errors:
            found.setdefault(names[path], []).append((line, text))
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


def _name(project: Project, own: Collection[str], report: str, path: str) -> str:
    """Find the project's file for a path that a tool wrote, in any folder above or on another machine."""
    path = normpath(path.replace("\\", "/"))
    if re.match(r"/|[A-Za-z]:/", path):
        inside = os.path.relpath(os.path.realpath(path), project.root)
        parts = path.split("/")
        choices = [inside] * (path[0] == "/") + ["/".join(parts[n:]) for n in range(1, len(parts))]
    else:
        choices, folder = [], dirname(normpath(report))
        while folder and not folder.startswith(("/", "..")):
            choices.append(normpath(join(folder, path)))
            folder = dirname(folder)
        choices.append(path)
    return next((name for name in choices if name in own), path)


def _tsc(text: str) -> Iterator[_Error]:
    text = re.sub(_COLOUR, "", text)
    found = re.findall(_TSC_ERROR, text)
    errors = [_Error(path, int(line or pretty), message) for path, line, pretty, message in found]
    stopped = re.findall(r"(?m)^error (TS\d+: .*)", text)
    stopped += [
        e.text for e in errors if e.path.endswith(".json") and re.match(r"TS[56]\d{3}:", e.text)
    ]
    if all(re.match(r"TS1(?:\d{3}|7\d{3}):", error.text) for error in errors):
        stopped += [f"{e.path}:{e.line}: {e.text}" for e in errors if re.match(_TSC_SYNTAX, e.text)]
    if stopped:
        raise Unusable(f"tsc stopped before it checked any types ({stopped[0]}). Mend that first.")
    if not errors and not re.search(_TSC_FINISHED, text):
        raise Unusable(
            "it has no errors, and nothing that shows that tsc ran. "
            "Add `--diagnostics` to the tsc command, so that a clean run prints its figures."
        )
    return iter(errors)


def _mypy(text: str) -> Iterator[_Error]:
    text = re.sub(_COLOUR, "", text)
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
    return iter(errors)


def _sarif(text: str) -> Iterator[_Error]:
    try:
        runs = json.loads(text)["runs"]
        if not runs or any(run.get("results") is None for run in runs):
            raise Unusable("it has no list of results, so its tool did not finish. Run it again.")
        for run in runs:
            if any(each.get("executionSuccessful") is False for each in run.get("invocations", ())):
                raise Unusable("it says that its tool failed. Mend that, and run the tool again.")
            yield from (_result(run, result) for result in run["results"] if _counts(result))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = f"it is not SARIF 2.1 ({type(error).__name__}: {error})."
        raise Unusable(f"{cause} Run the tool that writes it again.") from None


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
