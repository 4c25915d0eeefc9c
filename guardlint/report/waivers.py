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
        if (written := times.get((waiver.path, waiver.line))) is not None:
            waiver = waiver._replace(date=day_of(written), days=max(now - written, 0) // _DAY)
        found.setdefault(each.finding.lesson, []).append(waiver)
    return found


def _times(
    project: Project, lines: dict[str, list[int]], now: int, progress: Progress | None
) -> dict[tuple[str, int], int]:
    """Return when each line was written. One that is older than a shallow clone is left out."""
    root = project.root
    has_commit = git.commit_or_nothing(root, "HEAD")
    committed = Revision(root, "HEAD").blobs if has_commit else {}
    ends = git.shallow_ends(root)
    stored = FileCache(project, list[int], "waivers")
    stamps = {
        path: digest(project.files.read(path) + ascii((wanted, committed[path])).encode())
        for path, wanted in lines.items()
        if path in committed
    }
    known = {path: stored.get(path, stamp) for path, stamp in stamps.items()}
    found = {(path, line): now for path in lines.keys() - stamps.keys() for line in lines[path]}
    for path, times in known.items():
        found.update(zip(((path, line) for line in lines[path]), times or (), strict=False))
    todo = [path for path, times in known.items() if times is None]
    with ThreadPoolExecutor(cores()) as pool:
        blamed = pool.map(lambda path: _blame(project, path, lines[path]), todo)
        for done, (path, by_line) in enumerate(zip(todo, blamed, strict=True), 1):
            for line in lines[path] if by_line is not None else ():
                commit, written = (by_line or {}).get(line, ("", now))
                if commit not in ends:
                    found[path, line] = written
            if by_line and all(n in by_line and (path, n) in found for n in lines[path]):
                stored.put(path, stamps[path], [found[path, line] for line in lines[path]])
            if progress:
                progress(done, len(todo))
    stored.save()
    return found


def _blame(project: Project, path: str, lines: Sequence[int]) -> dict[int, tuple[str, int]] | None:
    try:
        return git.blame(project.root, path, sorted(set(lines)))
    except git.GitError:
        return None  # the report says that the age is not known
