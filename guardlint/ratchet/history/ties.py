"""Find the files whose findings a change bears on, though it leaves them as they are."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from posixpath import dirname

from guardlint.engine.checker import Checker
from guardlint.engine.scope import companions, in_globs
from guardlint.project.facts import ProjectFacts
from guardlint.project.manifests import is_manifest
from guardlint.project.project import Project
from guardlint.scan.elsewhere import dependents


def tied_files(now: Project, then: Project, checker: Checker, changed: Collection[str]) -> set[str]:
    """Return the other files whose findings may differ between two states, since these do."""
    tied: set[str] = set()
    if changed and any(guard.rule.joins for guard in checker.guards):
        tied = dependents(now, then, checker, changed)
    if came_or_went := _came_or_went(now, then, changed):
        tied.update(_accompanied(now, checker, came_or_went))
    tied.update(_under_other_rules(now, then, checker, changed))
    return tied.difference(changed)


def _accompanied(now: Project, checker: Checker, paths: Sequence[str]) -> Iterator[str]:
    """Yield the files whose `companion` may be one of these."""
    for scope in {guard.rule.scope for guard in checker.guards if guard.rule.scope.companion}:
        for name in now.files.names:
            globs = companions(scope.companion, name)
            is_in_scope = not scope.paths or in_globs(scope.paths, name)
            if is_in_scope and any(_may_name(glob, paths) for glob in globs):
                yield name


def _under_other_rules(
    now: Project, then: Project, checker: Checker, changed: Collection[str]
) -> Iterator[str]:
    """Yield the files for which the change turns a rule on or off through `when`."""
    languages = now.registry.languages
    new, old = (each.facts() for each in (now, then))
    came_or_went = _came_or_went(now, then, changed)
    globs = {glob for values in _asked(checker, "file") for glob in values}
    touched = (glob for glob in globs if _may_name(glob.removeprefix("./"), came_or_went))
    packages = _asked(checker, "dependency")
    if any(new.has_file(glob) != old.has_file(glob) for glob in touched):
        names = list(now.files.names)
    elif packages and any(is_manifest(name, languages) for name in changed):
        names = list(_with_other_packages(new, old, packages))
    else:
        return
    names = [name for name in names if name not in changed]
    for state in (now, then):  # a scope may ask what a file imports
        state.files.preload(filter(languages.of_path, names))
    for name in names:
        language = languages.of_path(name)
        if checker.applicable(name, language, new) != checker.applicable(name, language, old):
            yield name


def _asked(checker: Checker, kind: str) -> set[tuple[str, ...]]:
    """Return the values of each `when` of this kind, or of its negation."""
    facts = (fact for guard in checker.guards for fact in guard.facts())
    return {fact.values for fact in facts if fact.name.endswith(kind)}


def _with_other_packages(
    new: ProjectFacts, old: ProjectFacts, packages: Collection[tuple[str, ...]]
) -> Iterator[str]:
    """The manifests say the same of all the files that have one folder and one language."""
    differs: dict[tuple[str, str], bool] = {}
    for name in new.files.names:
        language = new.languages.of_path(name)
        place = dirname(name), language.name if language else ""
        if place not in differs:
            differs[place] = any(new.lists(name, x) != old.lists(name, x) for x in packages)
        if differs[place]:
            yield name


def _came_or_went(now: Project, then: Project, changed: Collection[str]) -> list[str]:
    return [name for name in changed if now.files.is_file(name) != then.files.is_file(name)]


def _may_name(glob: str, paths: Sequence[str]) -> bool:
    """Say whether a glob may name one of these files, or a folder of one."""
    parts = glob.replace("**/", "*").split("*")
    holding = (path for path in paths if all(part in path for part in parts))
    return any(fnmatchcase(path, "*".join(parts).replace("[", "[[]") + "*") for path in holding)
