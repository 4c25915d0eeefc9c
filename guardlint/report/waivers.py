"""Find out when each waiver was written."""

from __future__ import annotations

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from guardlint.engine.identity import digest
from guardlint.model import Silenced
from guardlint.project.project import Project
from guardlint.report.past import day_of
from guardlint.report.values import Waiver
from guardlint.scan.file_cache import FileCache
from guardlint.scan.scan import Progress
from guardlint.system import git
from guardlint.system.files import Revision
from guardlint.system.workers import cores

_DAY = 24 * 3600
# When each of a file's lines was written, by its number. The cache's keys must be text.
_Times = dict[str, int]


def dated_waivers(
    project: Project, silenced: Sequence[Silenced], progress: Progress | None
) -> dict[str, list[Waiver]]:
    """Return a waiver for each silenced finding, by lesson."""
    lines: dict[str, list[int]] = {}
    for each in silenced:
        lines.setdefault(each.finding.path, []).append(each.line)
    now = int(time.time())
    times = _times(project, lines, now, progress) if lines and git.top_level(project.root) else {}
    found: dict[str, list[Waiver]] = {}
    for each in silenced:
        waiver = Waiver(each.finding.path, each.line, each.reason, each.is_suppression)
        if (written := times.get(waiver.path, {}).get(str(waiver.line))) is not None:
            waiver = waiver._replace(date=day_of(written), days=max(now - written, 0) // _DAY)
        found.setdefault(each.finding.lesson, []).append(waiver)
    return found


def _times(
    project: Project, lines: dict[str, list[int]], now: int, progress: Progress | None
) -> dict[str, _Times]:
    """Return when these lines were written, but for those that are older than a shallow clone."""
    root = project.root
    committed = Revision(root, "HEAD").blobs if git.commit_or_nothing(root, "HEAD") else {}
    ends, stored = git.shallow_ends(root), FileCache(project, _Times, "waivers")
    found: dict[str, _Times] = {}
    todo: dict[str, str] = {}
    for path in filter(project.files.is_file, lines):
        stamp = digest(
            project.files.read(path) + ascii((lines[path], committed.get(path))).encode()
        )
        if path not in committed:
            found[path] = {str(line): now for line in lines[path]}
        elif times := stored.get(path, stamp):
            found[path] = times
        else:
            todo[path] = stamp
    with ThreadPoolExecutor(cores()) as pool:
        blamed = pool.map(lambda path: _blame(project, path, lines[path], now), todo)
        for done, (path, origins) in enumerate(zip(todo, blamed, strict=True), 1):
            found[path] = {line: when for line, commit, when in origins if commit not in ends}
            if origins and all(commit and commit not in ends for _, commit, _ in origins):
                stored.put(path, todo[path], found[path])
            if progress:
                progress(done, len(todo))
    stored.save()
    return found


def _blame(project: Project, path: str, lines: list[int], now: int) -> list[tuple[str, str, int]]:
    """Return each line with its commit and time. One that is not committed is of this moment."""
    try:
        origins = git.blame(project.root, path, sorted(set(lines)))
    except git.GitError:
        return []  # the report says that their ages are not known
    return [(str(line), *origins.get(line, ("", now))) for line in lines]
