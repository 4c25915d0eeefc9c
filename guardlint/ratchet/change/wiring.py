"""Find the hooks and CI steps that ran guardlint at the base, and no longer can fail."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from guardlint.project.project import Project
from guardlint.ratchet.change.calls import NAMED, PACKAGED, Call, calls
from guardlint.ratchet.change.difference import Loosening, is_same
from guardlint.system.files import Files, Revision, WorkTree
from guardlint.system.git import top_level

# Where guardlint is run from. A call may move between the files of one place.
_PLACES = {
    "workflow": r"(?:\.github/(?:workflows/[^/]+|actions/.+/action)|\.gitlab-ci|\.gitlab/.+"
    r"|\.circleci/config|azure-pipelines|bitbucket-pipelines)\.ya?ml|Jenkinsfile",
    "git hook": r"\.pre-commit-config\.ya?ml|(?:\.|\.config/)?lefthook\.(?:ya?ml|jsonc?|toml)"
    r"|(?:.+/)?(?:pre-commit|pre-push)(?:/[^/]+)?",
    "Claude Code hook": r"\.claude/settings\.json",
    "Cursor hook": r"\.cursor/hooks\.json",
    "Codex hook": r"\.codex/hooks\.json",
    "Gemini hook": r"\.gemini/settings\.json",
    "Copilot hook": r"\.github/hooks/[^/]+\.json",
}
# What a hook gets where its settings name no timeout. One that runs out of time blocks nothing.
_USUAL_TIMEOUTS = {
    "Claude Code hook": 600,
    "Cursor hook": 60,
    "Codex hook": 600,
    "Gemini hook": 60_000,
    "Copilot hook": 30,
}
_ACTION = ".github/actions/guardlint"
# The commands that do the work of another as well.
_INCLUDES = frozenset({("gate", "check"), ("gate", "test"), (PACKAGED, "check")})


def is_agent_hook(name: str) -> bool:
    """Say whether a file holds a coding agent's hooks."""
    return any(re.fullmatch(_PLACES[place], name) for place in _USUAL_TIMEOUTS)


def is_installed(name: str) -> bool:
    """Say whether a file is guardlint's own among those of CI or of an agent, as its workflow is."""
    return name.startswith(".") and any(x.startswith("guardlint") for x in name.split("/")[1:])


def lost_calls(project: Project, base: Revision) -> Iterator[Loosening]:
    files = project.files
    yield from _lost_below(files, base, "")
    top = top_level(project.root)
    if top and top != project.root:
        now = Revision(top, files.commit) if isinstance(files, Revision) else WorkTree(top)
        prefix = f"{os.path.relpath(top, project.root)}/"
        yield from _lost_below(now, Revision(top, base.commit, now.absent), prefix)


def _lost_below(now: Files, base: Revision, prefix: str) -> Iterator[Loosening]:
    for place, pattern in _PLACES.items():
        is_here = re.compile(pattern).fullmatch
        before = _calls(base, filter(is_here, base.names), place)
        after = _calls(now, filter(is_here, now.names), place) if before else []
        lost = {old.path: old for old in before if not any(_covers(new, old) for new in after)}
        for path, old in lost.items():
            yield Loosening(prefix + path, 1, f"guardlint's {place} {_how_lost(old, after)}")
    for name in base.under(_ACTION):
        if not name.endswith(".md") and not is_same(name, now, base):
            yield Loosening(prefix + name, 1, "guardlint's action was changed or removed")


def _calls(files: Files, names: Iterable[str], place: str) -> list[Call]:
    usual = _USUAL_TIMEOUTS.get(place)
    found = (call for name in names for call in calls(files, name))
    return [call._replace(timeout=usual and (call.timeout or usual)) for call in found]


def _is_hurried(new: Call, old: Call) -> bool:
    return (new.timeout or 0) < (old.timeout or 0)


def _covers(new: Call, old: Call) -> bool:
    """Say whether a call of guardlint is at least as strict as an old one."""
    does = new.command == old.command or (new.command, old.command) in _INCLUDES
    # The action finds a pull request's base itself.
    strict = new.strict | {"--base"} if new.command == PACKAGED else new.strict
    # A filter on branches that is gone lets every branch through.
    needed = {each for each in old.strict if each.partition(":")[0] not in old.lax - new.lax}
    is_as_strict = strict >= needed and new.lax <= old.lax and not _is_hurried(new, old)
    return old.command == NAMED or (does and is_as_strict)


def _how_lost(old: Call, after: Sequence[Call]) -> str:
    alike = [new for new in after if (new.path, new.command) == (old.path, old.command)]
    if not alike:
        return "was removed"
    new = max(alike, key=lambda each: len(each.strict & old.strict))
    changes = [f"gained `{each}`" for each in sorted(new.lax - old.lax)]
    if _is_hurried(new, old):
        changes.append(f"had its timeout shortened from {old.timeout} to {new.timeout}")
    return ", and ".join(changes + [f"lost `{each}`" for each in sorted(old.strict - new.strict)])
