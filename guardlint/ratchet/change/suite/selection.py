"""Find the tests that a runner's settings took in at the base, and no longer do."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from posixpath import dirname

from guardlint.project.project import Project
from guardlint.ratchet.change.difference import Difference
from guardlint.ratchet.change.tools.loosened import edited_files, leaving_out
from guardlint.ratchet.change.tools.settings import (
    Setting,
    files_of,
    is_about_paths,
    matches,
    settings_in,
    tools_of,
)
from guardlint.scan.scan import Job
from guardlint.syntax.tools import Tool
from guardlint.system.files import Files
from guardlint.tuples import NamedTuple


class Deselected(NamedTuple):
    setting: Setting
    # The file of the tests as it is named now, and their names.
    path: str
    names: list[str]


class _Runs(NamedTuple):
    """The settings of each run of one test runner, in one state of the project."""

    tool: Tool
    runs: list[list[Setting]]

    def over(self, path: str) -> list[list[Setting]]:
        """Return the runs whose settings lie nearest above a file."""
        folders = [(f"{dirname(run[0].path)}/".lstrip("/"), run) for run in self.runs]
        above = [(folder, run) for folder, run in folders if path.startswith(folder)]
        nearest = max((folder for folder, _ in above), key=len, default="")
        return self.runs if self.tool.is_one_run else [run for at, run in above if at == nearest]

    def dropping(self, path: str, name: str, labels: str) -> Setting | None:
        """Return a setting that drops a test, unless some run takes it."""
        causes = [
            leaving_out(self.tool, run, path) or _filtering(self.tool, run, path, name, labels)
            for run in self.over(path)
        ]
        return causes[0] if causes and all(causes) else None

    def asks_for(self, path: str) -> bool:
        """Say whether some run names a file among those that it takes in."""
        return any(
            not leaving_out(self.tool, run, path)
            and any(
                is_about_paths(self.tool, each, self.tool.takes_in)
                and re.search(r"[*.]\w", each.value)
                and matches(self.tool, each, path)
                for each in run
            )
            for run in self.over(path)
        )


class Selection:
    """Which tests the runners' settings choose, at the base and now."""

    def __init__(self, change: Difference) -> None:
        self.change = change
        self.tools = [
            each for each in tools_of(change) if each.kind == "test runner" and each.files
        ]
        self._read: dict[tuple[str, bool], _Runs] = {}

    def asks_for(self, path: str) -> bool:
        """Say whether today's settings take in a file whose name no runner would take by itself."""
        return any(self._runs(tool, now=True).asks_for(path) for tool in self.tools)

    def deselected(self) -> Iterator[Deselected]:
        change = self.change
        for tool in self.tools:
            jobs = change.jobs_then.values() if edited_files(change, tool) else change.changed_then
            own = [job for job in jobs if _holds_tests(tool, job)]
            if own and self._runs(tool, now=True).runs:
                change.then.project.files.preload(job.name for job in own)
                for job in own:
                    yield from self._in_file(tool, job)

    def _in_file(self, tool: Tool, job: Job) -> Iterator[Deselected]:
        then, now = self._runs(tool, now=False), self._runs(tool, now=True)
        path = self.change.renamed.get(job.name, job.name)
        others = (self._runs(each, now=True) for each in self.tools if each is not tool)
        before = _labelled(self.change.then.project.files, job.name, job)
        found: dict[Setting, list[str]] = {}
        for name, labels in _labelled(self.change.now.project.files, path, job).items():
            if name in before and (setting := now.dropping(path, name, labels)):
                # A runner that is new takes what it is told to, and the rest is another's.
                is_adopted = setting.is_a(tool.takes_in) and not (
                    tool.is_one_run or then.over(job.name)
                )
                if not is_adopted and not then.dropping(job.name, name, before[name]):
                    found.setdefault(setting, []).append(name)
        if found and not any(each.asks_for(path) for each in others):
            yield from (Deselected(setting, path, names) for setting, names in found.items())

    @cached_property
    def _is_edited(self) -> bool:
        return any(edited_files(self.change, tool) for tool in self.tools)

    @cached_property
    def _folders(self) -> set[str]:
        """The folders above the changed files. While no settings changed, no others bear on a test."""
        names = [job.name for job in (*self.change.changed_then, *self.change.changed_now)]
        return {name[:at] for name in names for at, x in enumerate(name) if x == "/"} | {""}

    def _runs(self, tool: Tool, *, now: bool) -> _Runs:
        if (tool.command, now) not in self._read:
            project = (self.change.now if now else self.change.then).project
            names = files_of(tool, project.files)
            if not self._is_edited:
                names = [name for name in names if dirname(name) in self._folders]
            self._read[tool.command, now] = _Runs(tool, _grouped(tool, project, names))
        return self._read[tool.command, now]


def _grouped(tool: Tool, project: Project, names: Sequence[str]) -> list[list[Setting]]:
    """A file is one run, and so is each project that it lists."""
    keys = "|".join(filter(None, (tool.leaves_out, tool.takes_in, tool.picks, tool.drops)))
    runs: dict[tuple[str, str], list[Setting]] = {}
    for each in settings_in(tool, project, names):
        listed = "".join(re.findall(r"projects\[.*?\]", each.key))
        run = runs.setdefault(("", "") if tool.is_one_run else (each.path, listed), [])
        if not run or is_about_paths(tool, each, keys):
            run.append(each)
    # What stands beside a list of projects holds for each of them.
    listing = {path for path, listed in runs if listed}
    return [
        run + (runs.get((path, ""), []) if listed else [])
        for (path, listed), run in runs.items()
        if listed or path not in listing
    ]


def _holds_tests(tool: Tool, job: Job) -> bool:
    tests = job.language.tests if job.language else None
    return bool(tests and tool in tests.tools and re.search(tests.paths, job.name))


def _labelled(files: Files, path: str, job: Job) -> dict[str, str]:
    """Return the name of each test in a file, with the decorators that a filter can choose it by."""
    definition = job.language.tests.definition if job.language else None
    if definition is None or not files.is_file(path):
        return {}
    data = files.read(path)
    found = {}
    for test in re.finditer(definition, data):
        above = data[max(0, test.start() - 500) : test.start()]
        marks = re.findall(rb"@[\w.]+(?:\([\"']\w+)?", re.split(rb"\n\s*\n", above)[-1] + test[0])
        name = test.groups()[-1].decode(errors="replace")
        found[name] = b" ".join(marks).decode(errors="replace")
    return found


def _filtering(
    tool: Tool, run: Sequence[Setting], path: str, name: str, labels: str
) -> Setting | None:
    """Return the setting that drops a test by its name or label."""
    text = f"{path} {name} {labels}".lower()

    def names_it(terms: str) -> bool:
        wanted = set(re.findall(r"\w{2,}", terms.lower())) - {"and", "or"}
        return any(each in text for each in wanted)

    picks = []
    for each in run:
        refused = " ".join(re.findall(r"(?:\bnot\s+|\(\?!)(\([^)]*\)|[\w.*|]+)", each.value))
        file, is_one_test, rest = each.value.partition("::")
        if each.is_a(tool.leaves_out) and is_one_test:
            last = re.split(r"::|\[", rest.partition("[")[0])[-1]
            if matches(tool, each._replace(value=file), path) and (
                last == name or last[:1].isupper()
            ):
                return each
        elif (each.is_a(tool.drops) and names_it(each.value)) or (
            each.is_a(tool.picks) and names_it(refused)
        ):
            return each
        elif each.is_a(tool.picks) and not refused:
            picks.append(each)
    return picks[0] if picks and not any(names_it(each.value) for each in picks) else None
