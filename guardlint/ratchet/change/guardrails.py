"""Find what a change loosened in the settings and the playbook."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from guardlint.engine.rule import Guard
from guardlint.lessons.lesson import Lesson
from guardlint.model import is_lower
from guardlint.project.project import Project
from guardlint.project.settings import SETTINGS_FILE, Settings
from guardlint.ratchet.change.difference import Loosening, is_same
from guardlint.ratchet.metrics.settings import METRIC_LESSONS, read_metrics
from guardlint.subsume.guards import covers
from guardlint.subsume.scopes import glob_within, has_exceptions
from guardlint.system.files import Revision


def loosened_guardrails(now: Project, base: Project, written: Settings) -> Iterator[Loosening]:
    """Yield each loosening. `written` is the base's settings with all its plugins, loaded or not."""
    yield from _lessons(now, base)
    yield from _exclusions(now, base)
    yield from _plugins(now, base, written)
    yield from _metrics(now, base)
    yield from _verifiers(now, base)


def in_settings(project: Project, detail: str, *keys: str) -> Loosening:
    table = project.settings.table
    if not table.path:
        return Loosening(SETTINGS_FILE, 1, detail)
    return Loosening(table.path, table._replace(keys=table.keys + keys[:-1]).line(keys[-1]), detail)


def _lessons(now: Project, base: Project) -> Iterator[Loosening]:
    by_id: dict[str, list[Guard]] = {}
    for guard in now.guards():
        by_id.setdefault(guard.lesson, []).append(guard)
    successors = {name: each for each in now.lessons for name in each.aliases}
    successors |= {each.id: each for each in now.lessons}
    switched_off = []
    for name, guard in _lost(base, by_id).items():
        old = base.lesson(name)
        if old.origin == "builtin" and name not in successors and base.settings.builtin:
            switched_off.append(name)
        else:
            yield _how_lost(now, old, guard, successors.get(name), by_id)
    if switched_off:
        detail = f"the built-in lessons were disabled: {', '.join(switched_off)}"
        yield in_settings(now, detail, "builtin")
    advice = {each.instruction for each in now.lessons}
    for lesson in base.playbook:
        if not lesson.rules and lesson.id not in successors and lesson.instruction not in advice:
            yield Loosening(lesson.path, 1, f"the lesson `{lesson.id}` was removed")


def _lost(base: Project, by_id: Mapping[str, list[Guard]]) -> dict[str, Guard]:
    """Return, by lesson, a guard of the base's that today's cannot be proved to cover."""
    guards = [guard for each in by_id.values() for guard in each]
    idle = METRIC_LESSONS - {metric.lesson for metric in read_metrics(base.settings)}
    lost: dict[str, Guard] = {}
    for guard in base.guards():
        kept = guard in by_id.get(guard.lesson, ()) or guard.lesson in idle
        if (
            not kept
            and guard.lesson not in lost
            and not covers(guards, guard, base.registry.languages)
        ):
            lost[guard.lesson] = guard
    return lost


def _how_lost(
    now: Project, old: Lesson, guard: Guard, new: Lesson | None, by_id: Mapping[str, list[Guard]]
) -> Loosening:
    subject = f"the lesson `{old.id}`"
    if new is None:
        removed = f"{subject} was removed"
        own = old.origin == "project"
        return Loosening(old.path, 1, removed) if own else in_settings(now, removed, "enable")
    guards = by_id.get(new.id, [])
    keys: tuple[str, ...]
    if not guards and new.rules == () and new.enabled:
        what, keys = "lost its rule", ("lessons", old.id)
    elif not guards:
        what, keys = "was disabled", ("disable",)
    elif all(is_lower(each.severity, guard.severity) for each in guards):
        what = f"was lowered from {guard.severity} to {guards[0].severity}"
        keys = ("lessons", old.id, "severity")
    elif all(is_lower(each.in_new_code, guard.in_new_code) for each in guards):
        what = f"was lowered in new code from {guard.in_new_code} to {guards[0].in_new_code}"
        keys = ("lessons", old.id, "new-code")
    else:
        what = "was narrowed, or changed in a way that cannot be proved as strict"
        keys = ("lessons", old.id)
    if new.origin == "project" and new.text != old.text:
        return Loosening(new.path, 1, f"{subject} {what}")
    return in_settings(now, f"{subject} {what}", *keys)


def _exclusions(now: Project, base: Project) -> Iterator[Loosening]:
    old, new = base.settings, now.settings
    for edit in _widenings(old.exclude, new.exclude):
        yield in_settings(now, f"an exclusion was added: `exclude` {edit}", "exclude")
    kinds = {guard.rule.scope.files for guard in base.guards()}
    edits = {"source": _widenings(old.tests, new.tests), "tests": _narrowings(old.tests, new.tests)}
    for kind in sorted(kinds & edits.keys()):
        for edit in edits[kind]:
            detail = f"the lessons for {kind} files were narrowed: `tests` {edit}"
            yield in_settings(now, detail, "tests")


def _widenings(old: Sequence[str], new: Sequence[str], sign: bool = True) -> list[str]:
    """Return the edits that may make a list of globs select more paths."""

    def selects(glob: str) -> bool:
        return glob.startswith("!") != sign

    def had(glob: str) -> bool:
        plain = sign and not has_exceptions(old)
        return glob in old or (plain and any(glob_within(glob, each) for each in old))

    edits = [f"gained `{glob}`" for glob in new if selects(glob) and not had(glob)]
    edits += [f"lost `{glob}`" for glob in old if not selects(glob) and glob not in new]

    def overruled(globs: Sequence[str], glob: str) -> set[str]:
        """The last glob that matches decides."""
        last = len(globs) - globs[::-1].index(glob)
        return {later for later in globs[last:] if not selects(later)}

    kept = [glob for glob in new if selects(glob) and glob in old]
    if not edits and any(overruled(old, glob) - overruled(new, glob) for glob in kept):
        return ["was reordered"]
    return edits


def _narrowings(old: Sequence[str], new: Sequence[str]) -> list[str]:
    return _widenings(old, new, sign=False)


def _plugins(now: Project, base: Project, written: Settings) -> Iterator[Loosening]:
    for name in written.plugins:
        if name not in now.settings.plugins:
            yield in_settings(now, f"the plugin `{name}` was removed", "plugins")
    # A plugin runs inside the check, where it can replace a lesson, a rule or a language.
    for name in now.settings.plugins:
        if name not in written.plugins:
            detail = f"the plugin `{name}` was added, and code cannot be proved as strict"
            yield in_settings(now, detail, "plugins")
    # The base's rules were loaded from the work tree, so an edit there shows nowhere else.
    files = base.files
    assert isinstance(files, Revision)
    places = [*base.registry.code, *(folder for _, folder in base.registry.packs)]
    own = [
        path.relative_to(now.root).as_posix() for path in places if path.is_relative_to(now.root)
    ]
    for name in sorted({name for place in own for name in (place, *files.under(place))}):
        if files.is_file(name) and not is_same(name, now.files, files):
            yield Loosening(name, 1, "a plugin was changed, and code cannot be proved as strict")


def _metrics(now: Project, base: Project) -> Iterator[Loosening]:
    metrics = {metric.key: metric for metric in read_metrics(now.settings)}
    for old in read_metrics(base.settings):
        new = metrics.get(old.key)
        if new is None:
            detail = f"the metric `{old.key}` was removed"
        elif new.limit > old.limit:
            detail = f"the threshold `{old.key}` was relaxed from {old.limit} to {new.limit}"
        elif dropped := sorted(set(old.reports) - set(new.reports)):
            detail = f"the metric `{old.key}` no longer reads {dropped[0]}"
        else:
            continue
        yield in_settings(now, detail, "metrics", old.key)


def _verifiers(now: Project, base: Project) -> Iterator[Loosening]:
    old, new = (each.settings.table.table("gate").tables("verify") for each in (base, now))
    for verifier in old:
        if not any(_is_as_strict(each.data, verifier.data) for each in new):
            name = verifier.data.get("name")
            what = "changed" if any(each.data.get("name") == name for each in new) else "removed"
            yield in_settings(now, f"the verifier `{name}` was {what}", "gate", "verify")


def _is_as_strict(new: Mapping[str, Any], old: Mapping[str, Any]) -> bool:
    def stricter(key: str, was: Any, value: Any) -> bool:
        if key == "paths" and isinstance(was, list):
            globs = isinstance(value, list) and all(isinstance(x, str) for x in (*was, *value))
            return value is None or (globs and not _narrowings(was, value))
        return key == "repeat" and isinstance(value, int) and value >= (was or 1)

    return all(
        new.get(key) == old.get(key) or stricter(key, old.get(key), new.get(key))
        for key in {*new, *old} - {"name"}
    )
