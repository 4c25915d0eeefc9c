"""Work out which files a change edited, added, deleted or renamed."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from guardlint.model import Finding, Problem
from guardlint.ratchet.change.surroundings import Surroundings
from guardlint.ratchet.pairing import Pairing, pair
from guardlint.ratchet.pairing.lines import Earlier
from guardlint.ratchet.run import Run
from guardlint.scan.discovery import Target
from guardlint.scan.scan import Job, plan
from guardlint.system.files import Files, Revision
from guardlint.system.workers import in_batches
from guardlint.tuples import NamedTuple

_MOST_COMPARED = 1_000_000
# A line that more new files hold says nothing about which of them is the renamed one.
_MOST_HOLDERS = 50


class Loosening(NamedTuple):
    """One thing that a change loosened, and the line at which to say so."""

    path: str
    line: int
    detail: str


class Difference(NamedTuple):
    now: Run
    # Today's rules on the base's code.
    then: Run
    # The files that each side checks. One whose guards cannot differ is listed without them.
    jobs_now: Mapping[str, Job]
    jobs_then: Mapping[str, Job]
    # Checked files whose content is the same on both sides.
    same: frozenset[str]
    # The new name of each source file that was renamed, whether it is still checked or not.
    renamed: Mapping[str, str]
    # What went wrong in choosing today's files.
    problems: Sequence[Problem] = ()
    # The files whose verdict a rule on several files ties to something that changed.
    dependents: frozenset[str] = frozenset()

    @property
    def unaffected(self) -> set[str]:
        """The files whose findings the change cannot have altered."""
        same = self.same - self.dependents
        return {name for name in same if self.jobs_now[name] == self.jobs_then[name]}

    @property
    def earlier(self) -> Earlier:
        return Earlier(self.then.project.files, self.renamed)

    def pair(self, before: Sequence[Finding], after: Sequence[Finding]) -> Pairing[Finding]:
        """Pair what the base's files hold with what today's do."""
        return pair(before, after, self.now.project, earlier=self.earlier)

    @property
    def changed_now(self) -> list[Job]:
        return [job for name, job in self.jobs_now.items() if name not in self.same]

    @property
    def changed_then(self) -> list[Job]:
        return [job for name, job in self.jobs_then.items() if name not in self.same]


def difference(now: Run, base: Revision) -> Difference:
    """Compare today's files with the base's by content: git's index can be told to overlook a file."""
    files = now.project.files
    then = Run(now.project.with_files(base), now.checker, (), now.jobs)
    surroundings, settled = Surroundings(now, then), set[str]()

    def is_unedited(name: str) -> bool:
        return base.is_file(name) and is_same(name, files, base)

    def settled_among(batch: Sequence[Target]) -> list[str]:
        return [
            name
            for name, language in batch
            if language and is_unedited(name) and surroundings.are_same(name, language)
        ]

    def settle(chosen: Sequence[Target]) -> set[str]:
        # Listing the base here spares each worker that.
        known = [each for each in chosen if base.is_file(each.name)]
        settled.update(*in_batches(settled_among, known, now.jobs))
        return settled

    work, problems = plan(now.project, now.checker, now.paths, settle, now.jobs)
    jobs_now = {job.name: job for job in work}
    work, _ = plan(then.project, then.checker, (), lambda chosen: settled, now.jobs)
    jobs_then = {job.name: job for job in work}
    same = frozenset(n for n in jobs_now.keys() & jobs_then if n in settled or is_unedited(n))
    unsettled = (name for name, job in jobs_then.items() if job.language and name not in settled)
    gone = [name for name in unsettled if not files.is_file(name)]
    added = [name for name in files.names if not base.is_file(name)] if gone else []
    renamed = renames(gone, base, added, files)
    tied = _dependents(now, then, same, base)
    return Difference(now, then, jobs_now, jobs_then, same, renamed, problems, tied)


def _dependents(now: Run, then: Run, same: frozenset[str], base: Revision) -> frozenset[str]:
    if not any(guard.rule.joins for guard in now.checker.guards):
        return frozenset()
    from guardlint.scan.elsewhere import dependents, side_files

    # A rule may look into a file that no rule checks, so `same` does not cover all.
    others = {
        name
        for each in (now.project, then.project)
        for name in side_files(each, now.checker, set(each.files.names) - same)
    }
    changed = [n for n in others if not (base.is_file(n) and is_same(n, now.project.files, base))]
    return frozenset(dependents(now.project, then.project, now.checker, changed, now.jobs))


def is_same(name: str, files: Files, base: Revision) -> bool:
    """Say whether a file is as at the base. Line ends do not count, since git may convert them."""
    blob = base.blobs.get(name, "")
    if isinstance(files, Revision):
        return files.blobs.get(name) == blob
    try:
        data = files.read(name)
    except OSError:  # it then counts as edited, and its check names the cause
        return False
    algorithm = "sha1" if len(blob) == 40 else "sha256"

    def matches(data: bytes) -> bool:
        header = b"blob %d\0" % len(data)
        return hashlib.new(algorithm, header + data, usedforsecurity=False).hexdigest() == blob

    return matches(data) or (b"\r\n" in data and matches(data.replace(b"\r\n", b"\n")))


def renames(gone: Sequence[str], base: Files, added: Sequence[str], files: Files) -> dict[str, str]:
    """Pair each deleted file with a new one that shares most of its lines. git misses untracked ones."""
    files.preload(added)
    lines = {name: _lines(files, name) for name in added}
    holders: dict[bytes, list[str]] = {}
    for name, each in lines.items():
        for line in each:
            holders.setdefault(line, []).append(name)
    scored = []
    for old in gone:
        had = _lines(base, old)
        telling: Iterable[list[str]] = (holders.get(line, []) for line in had)
        shared = Counter(name for names in telling if len(names) <= _MOST_HOLDERS for name in names)
        for new in shared:
            likeness = len(had & lines[new]) / max(len(had), len(lines[new]))
            if likeness >= 0.5:
                scored.append((-likeness, old.rpartition("/")[2] not in new, old, new))
    renamed: dict[str, str] = {}
    taken = set()
    for *_, old, new in sorted(scored):
        if old not in renamed and new not in taken:
            renamed[old] = new
            taken.add(new)
    return renamed


def _lines(files: Files, name: str) -> set[bytes]:
    try:
        data = files.read(name, _MOST_COMPARED)
    except OSError:  # it is then no renamed file, and all its findings are new
        return set()
    return {line for line in map(bytes.strip, data.splitlines()) if len(line) > 2}
