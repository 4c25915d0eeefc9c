"""Count what each commit did to each lesson. A commit's counts are cached, as it cannot change."""

from __future__ import annotations

import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from guardlint.engine.checker import Checker
from guardlint.model import Finding, Problem
from guardlint.output.plain import counted, one_line
from guardlint.project.project import Project
from guardlint.project.settings import BASELINE_FILE, SETTINGS_FILE
from guardlint.ratchet.change.wiring import is_agent_hook, is_installed
from guardlint.ratchet.history.repeats import distinct
from guardlint.ratchet.history.steps import Commit, Step, steps, with_mainline
from guardlint.ratchet.history.ties import tied_files
from guardlint.scan.scan import Progress, rules_digest, scan
from guardlint.system import git
from guardlint.system.codec import codec_for
from guardlint.system.files import Revision

MOST_COMMITS = 200
_MOST_CACHED = 5000


class Tally(NamedTuple):
    """What is kept of a `Step`."""

    # For each finding that it `introduced`, `fixed` or `waived`: that word, the lesson, the fingerprint.
    deeds: list[tuple[str, str, str]]
    growth: dict[str, int]
    changes_project: bool
    is_guardrail_only: bool
    # The files of which some version did not parse.
    unparsed: list[str]


class Dated(NamedTuple):
    commit: Commit
    date: str
    tally: Tally


class Past(NamedTuple):
    # The newest first.
    commits: Sequence[Dated] = ()
    # The commit and the date from which the mainline starts; None where it starts from nothing.
    start: tuple[str, str] | None = None
    missing: Sequence[str] = ()

    def counts(self) -> Counter[tuple[str, str]]:
        """Count the deeds by their word and their lesson."""
        deeds = {each.commit.id: each.tally.deeds for each in self.commits}
        once = distinct([each.commit for each in self.commits], deeds)
        return Counter((word, lesson) for word, lesson, _ in once)


def read_past(project: Project, checker: Checker, since: str, progress: Progress | None) -> Past:
    """Read the commits after a user's ref, or else the latest."""
    root = project.root
    span = f"{git.commit_of(root, since)}..HEAD" if since else "HEAD"
    if git.top_level(root) is None:
        return Past(missing=["This folder is in no git repository, so there is no history."])
    if not git.commit_or_nothing(root, "HEAD"):
        return Past(missing=["The repository has no commit yet, so there is no history."])
    listed = list(git.dated_commits(root, span, *([] if since else [f"-{MOST_COMMITS}"])))
    missing = [] if listed else [f"No commit comes after `{since}`, so there is no history."]
    ends = git.shallow_ends(root)
    commits = with_mainline({commit: own for commit, _, own in listed if commit not in ends})
    if len(commits) < len(listed):
        extent = f"only {counted(len(commits), 'commit')}" if commits else "no commit"
        missing.append(
            f"The clone is shallow, so {extent} can be compared with a parent. "
            "Run `git fetch --unshallow` (in GitHub Actions, set `fetch-depth: 0`)."
        )
    try:
        tallies, problems = _tallies(project, checker, commits, progress)
    except git.GitError as error:
        return Past(missing=[*missing, f"The history cannot be read: {one_line(error.cause)}."])
    dates = {commit: day_of(time) for commit, time, _ in listed}
    dated = [Dated(each, dates[each.id], tallies[each.id]) for each in commits]
    return Past(dated, _start(project, commits), [*missing, *_gaps(tallies.values(), problems)])


def uncommitted_growth(
    project: Project, checker: Checker, standing: Sequence[Finding]
) -> Counter[str]:
    """Return how many more findings each lesson has in the work tree than in the last commit."""
    head = project.with_files(Revision(project.root, "HEAD", project.files.absent))
    changed = set(git.changed_files(project.root, "HEAD")) - {BASELINE_FILE}
    changed |= tied_files(project, head, checker, changed)
    growth = Counter(finding.lesson for finding in standing if finding.path in changed)
    if names := sorted(filter(head.files.is_file, changed)):
        growth.subtract(finding.lesson for finding in scan(head, names, checker=checker).findings)
    return growth


def day_of(time: int) -> str:
    try:
        return datetime.fromtimestamp(time, UTC).date().isoformat()
    except (ValueError, OverflowError, OSError):
        return ""  # a commit can claim any time


def _tallies(
    project: Project, checker: Checker, commits: Sequence[Commit], progress: Progress | None
) -> tuple[dict[str, Tally], list[Problem]]:
    settings, codec = project.settings, codec_for(Tally)
    chosen = settings.exclude, settings.playbook, settings.plugins, settings.table.path
    key = "history", str(project.root), rules_digest(project, checker), ascii(chosen)
    stored = project.cache.load(*key)
    names = {each.id: f"{each.id} {each.is_mainline}" for each in commits}
    tallies = {id_: codec.decode(stored[name]) for id_, name in names.items() if name in stored}
    todo = [each for each in commits if each.id not in tallies]
    problems: dict[str, Problem] = {}
    for step in steps(project, checker, todo, progress):
        tallies[step.commit] = _tally(project, step)
        problems |= {problem.path: problem for problem in step.problems}
        if not step.problems:
            stored[names[step.commit]] = codec.encode(tallies[step.commit])
    if todo:
        project.cache.store(dict(list(stored.items())[-_MOST_CACHED:]), *key)
    return tallies, sorted(problems.values())


def _tally(project: Project, step: Step) -> Tally:
    done = {"introduced": step.introduced, "fixed": step.fixed, "waived": step.waived}
    return Tally(
        [(word, x.lesson, x.fingerprint) for word, findings in done.items() for x in findings],
        dict(step.growth),
        changes_project=bool(step.differences),
        is_guardrail_only=all(_is_guardrail(project, step.commit, x) for x in step.differences),
        unparsed=sorted({finding.path for finding in step.unparsed}),
    )


def _is_guardrail(project: Project, commit: str, difference: git.EditedBlob) -> bool:
    """Say whether a file's change is about guardlint alone."""
    settings, name = project.settings, difference.new or difference.old
    own = {
        SETTINGS_FILE,
        BASELINE_FILE,
        *(plugin.removeprefix("./") for plugin in settings.plugins),
    }
    if name in own or name.startswith(f"{settings.playbook}/") or is_installed(name):
        return True
    if name != settings.table.path and not is_agent_hook(name):
        return False
    objects = git.read_objects(project.root, [difference.old_blob, f"{commit}:./{name}"])
    before, after = (each or b"" for each in objects)
    if is_agent_hook(name):
        return b"guardlint" in before + after
    return _without_settings(before) == _without_settings(after)


def _without_settings(pyproject: bytes) -> object:
    try:
        data = tomllib.loads(pyproject.decode("utf-8-sig"))
        return data | {"tool": dict(data.get("tool", {}), guardlint=None)}
    except (ValueError, TypeError):
        return pyproject


def _start(project: Project, commits: Sequence[Commit]) -> tuple[str, str] | None:
    oldest = next((each for each in reversed(commits) if each.is_mainline), None)
    if not (oldest and oldest.parents):
        return None
    [(commit, time, _)] = git.dated_commits(project.root, "-1", oldest.parents[0])
    return commit, day_of(time)


def _gaps(tallies: Iterable[Tally], problems: Sequence[Problem]) -> Iterator[str]:
    if problems:
        first = problems[0]
        yield (
            f"The history leaves out {counted(len(problems), 'file')} that could not be checked "
            f"in some commit. `{one_line(first.path)}`: {first.message}"
        )
    if unparsed := sorted({path for tally in tallies for path in tally.unparsed}):
        yield (
            f"In some commit, code did not parse in {counted(len(unparsed), 'file')}, such as "
            f"`{one_line(unparsed[0])}`. What happened to findings there may not be counted."
        )
