"""Choose the merges that the rules alone justify, and repeat until none is left."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import partial

from guardlint.consolidate import building
from guardlint.consolidate.candidates import Candidates, connected
from guardlint.consolidate.families import families
from guardlint.consolidate.proposal import Kind, Merge, Place, Proposal, named
from guardlint.consolidate.prose import flat, instructions
from guardlint.engine.rule import Guard
from guardlint.lessons.examples import ExampleRunner
from guardlint.lessons.lesson import Lesson
from guardlint.model import GuardlintError
from guardlint.project.settings import LessonSettings, Settings
from guardlint.subsume.guards import covers
from guardlint.syntax.language import Languages

_Build = Callable[[Sequence[Lesson]], Lesson]
_REASONS: dict[Kind, str] = {
    "duplicate": "{all} flag the same code in the same files, whatever the code.",
    "subsumed": "Whatever the code, {first} flags every place that {others} can, no less severely.",
    "scope": "{all} look for the same code in different files, and one lesson says the exact union.",
    "family": "{all} differ in one word and give one instruction, so a list flags the same code.",
}


def mergeable(lessons: Iterable[Lesson], settings: Settings) -> list[list[Lesson]]:
    """Sort the lessons that are on into groups that the settings treat alike."""
    groups: dict[Hashable, list[Lesson]] = {}
    for lesson in lessons:
        each = {_settings_key((lesson.id, *guard.aliases), settings) for guard in lesson.guards()}
        names = {lesson.id, *lesson.aliases}
        on = (lesson.enabled or names & set(settings.enable)) and not names & set(settings.disable)
        if on and len(each) == 1:
            groups.setdefault((lesson.enabled, each.pop()), []).append(lesson)
    return list(groups.values())


def clusters(lessons: Sequence[Lesson]) -> list[list[Lesson]]:
    """Split lessons into sets between which no merge is possible, and leave out those of one."""
    by_id, candidates = {lesson.id: lesson for lesson in lessons}, Candidates(lessons)
    groups = [[lesson, *candidates.wider(lesson)] for lesson in lessons]
    groups += grouped(lessons, wording)
    found = connected(by_id, ([lesson.id for lesson in group] for group in groups))
    return [[by_id[name] for name in names] for names in found]


def compatible(one: Lesson, other: Lesson) -> bool:
    """Say whether one lesson can hold the options of both."""
    return all(other.options.get(name, value) == value for name, value in one.options.items())


def wording(lesson: Lesson) -> tuple[str, ...]:
    """Return the instruction and the severities, which the members of a family must share."""
    return flat(instructions(lesson)[0]), lesson.severity, lesson.in_new_code


def grouped(lessons: Iterable[Lesson], key: Callable[[Lesson], Hashable]) -> Iterator[list[Lesson]]:
    """Yield the sets of two or more lessons that have one key."""
    groups: dict[Hashable, list[Lesson]] = {}
    for lesson in lessons:
        groups.setdefault(key(lesson), []).append(lesson)
    return (group for group in groups.values() if len(group) > 1)


class Merger:
    """The merges of one cluster. Each is tried on its examples, so this runs in a worker.

    A lesson in `pinned` replaces a built-in one, which would come back if its file went.
    """

    def __init__(
        self,
        settings: Settings,
        runner: ExampleRunner,
        taken: Collection[str],
        pinned: Collection[str],
    ) -> None:
        self.settings = settings
        self.runner = runner
        self.taken = taken
        self.pinned = pinned
        self.written: dict[str, Lesson] = {}
        self.merges: dict[str, Merge] = {}
        self.proposals: list[Proposal] = []
        self.refused: set[frozenset[str]] = set()

    def run(self, lessons: Sequence[Lesson]) -> list[Proposal]:
        """Return the merges in the order in which they build on each other."""
        self.merges = {each.id: Merge(each, frozenset([each.id])) for each in lessons}
        self.written = {each.id: each for each in lessons}
        self.proposals, self.refused = [], set()
        while self._merge_covered() or self._merge_scopes() or self._merge_families():
            pass
        return self.proposals

    @property
    def lessons(self) -> list[Lesson]:
        """The lessons as they now stand, with those first that best keep their id."""
        return sorted(
            (each.lesson for each in self.merges.values()),
            key=lambda lesson: (
                lesson.id not in self.pinned,
                not any(rule.fix for rule in lesson.rules),
                -len(lesson.aliases),
                lesson.id,
            ),
        )

    def _merge_covered(self) -> bool:
        """Fold each lesson into one that covers it. Say whether any pair was tried."""
        lessons = self.lessons
        candidates = Candidates(lessons)
        groups: dict[str, tuple[Kind, list[Lesson]]] = {}
        gone: set[str] = set()
        for narrow in reversed(lessons):
            if narrow.id in groups or narrow.id in self.pinned:
                continue
            # An interrupted run leaves a lesson beside the one that has already absorbed it.
            choices = sorted(candidates.wider(narrow), key=lambda w: narrow.id not in w.aliases)
            able = (w for w in choices if w.id not in gone and self._may_join(w, narrow))
            if wide := next((w for w in able if self._covers(w, narrow)), None):
                same = self._covers(narrow._replace(severity="error", new_code=None), wide)
                kind: Kind = "duplicate" if same else "subsumed"
                if groups.setdefault(wide.id, (kind, [wide]))[0] == kind:
                    groups[wide.id][1].insert(1, narrow)
                    gone.add(narrow.id)
        for kind, members in groups.values():
            self._merge(kind, members, lambda ones: building.folded(ones[0], ones[1:], self.runner))
        return bool(groups)

    def _merge_scopes(self) -> bool:
        """Unite lessons that look for the same code in different files. Say whether any were tried."""
        lessons = self.lessons
        candidates = Candidates(lessons)
        placed: set[str] = set()
        for first in lessons:
            if first.id in placed:
                continue
            members = [first]
            for other in candidates.wider(first):
                free = other.id not in placed and other.id not in self.pinned
                alike = free and other.severity == first.severity and self._may_join(first, other)
                if alike and building.same_rules(first, other, self.runner):
                    members.append(other)
            if len(members) > 1:
                placed.update(member.id for member in members)
                self._merge("scope", members, partial(building.united, runner=self.runner))
        return bool(placed)

    def _merge_families(self) -> bool:
        """List in one lesson the patterns that differ in one word. Say whether any merged."""
        before = len(self.merges)
        free = sorted((each for each in self.lessons if each.id not in self.pinned), key=_id)
        for group in grouped(free, wording):
            for members in families(group, by_owner=True):
                # One whose Good example another flags is left out, and the rest may still join.
                while len(members) > 1:
                    taken = {*self.taken, *self.merges}
                    build = partial(building.family, taken=taken, runner=self.runner)
                    joined = self._merge("family", members, build)
                    members = [each for each in members if each.id not in joined]
        return len(self.merges) < before

    def _merge(self, kind: Kind, members: Sequence[Lesson], build: _Build) -> set[str]:
        """Merge the first lesson with as many of the others as the examples allow."""
        merged, batches, members = None, [members[1:]], members[:1]
        while batches:
            batch = [each for each in batches.pop() if self._may_join(members[0], each)]
            if batch and (more := self._tried([*members, *batch], build)):
                members, merged = [*members, *batch], more
            elif len(batch) > 1:
                batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
            elif batch:
                self.refused.add(frozenset((members[0].text, batch[0].text)))
        if merged:
            replaces = frozenset().union(*(self.merges.pop(each.id).replaces for each in members))
            self.merges[merged.id] = Merge(merged, replaces)
            reason = _REASONS[kind].format(
                all=named(members), first=named(members[:1]), others=named(members[1:])
            )
            ids = tuple(map(_id, members))
            self.proposals.append(Proposal(kind, ids, True, reason, self.merges[merged.id], True))
        return set(map(_id, members))

    def _tried(self, members: Sequence[Lesson], build: _Build) -> Lesson | None:
        """Return the merged lesson if it is proved to flag what the members do, and passes."""
        try:
            merged = build(members)
        except GuardlintError as error:
            self._report_apart(members, f"the merged lesson would not load ({flat(error.cause)})")
            return None
        if not all(compatible(merged, member) for member in members):
            return None
        old = [guard for member in members for guard in self._guards(member)]
        new = self._guards(merged)
        if not (
            _all_covered(new, old, self.runner.languages)
            and _all_covered(old, new, self.runner.languages)
        ):
            return None
        if broken := building.broken_examples(_with_open_examples(merged), members, self.runner):
            kind, code = broken[0].kind, broken[0].code
            files = sorted(name for member in members for name in self.merges[member.id].replaces)
            places = tuple(
                Place(lesson.path, example.line)
                for lesson in map(self.written.__getitem__, files)
                for example in lesson.examples
                if (example.kind, example.code) == (kind, code)
            )
            self._report_apart(
                members, f"a {kind.title()} example of one fails under the other", places
            )
            return None
        return merged

    def _report_apart(
        self, members: Sequence[Lesson], cause: str, places: tuple[Place, ...] = ()
    ) -> None:
        """Report once why two lessons stay apart. A larger set is split and tried again instead."""
        ids = tuple(sorted(map(_id, members)))
        told = (each for each in self.proposals if not each.merge)
        if len(ids) == 2 and not any(x.lessons == ids or set(x.places) & set(places) for x in told):
            reason = f"{named(members)} stay apart although their rules could merge: {cause}."
            self.proposals.append(Proposal("conflict", ids, False, reason, places=places))

    def _may_join(self, one: Lesson, other: Lesson) -> bool:
        return compatible(one, other) and frozenset((one.text, other.text)) not in self.refused

    def _covers(self, wide: Lesson, narrow: Lesson) -> bool:
        return _all_covered(self._guards(wide), self._guards(narrow), self.runner.languages)

    def _guards(self, lesson: Lesson) -> list[Guard]:
        """Return a lesson's guards with its options as set. Its other settings are those of all."""
        tables = filter(None, map(self.settings.lessons.get, (*lesson.aliases, lesson.id)))
        given = {name: value for table in tables for name, value in table.options.items()}
        return [guard._replace(options={**lesson.options, **given}) for guard in lesson.guards()]


def _all_covered(wide: Sequence[Guard], narrow: Iterable[Guard], languages: Languages) -> bool:
    """Say whether `wide` covers each guard. Those that share an id are tried first, for speed."""
    by_name: dict[str, list[Guard]] = {}
    for guard in wide:
        for name in (guard.lesson, *guard.aliases):
            by_name.setdefault(name, []).append(guard)
    return all(
        covers(
            [g for name in each.aliases or [each.lesson] for g in by_name.get(name, ())],
            each,
            languages,
        )
        or covers(wide, each, languages)
        for each in narrow
    )


def _with_open_examples(lesson: Lesson) -> Lesson:
    """Leave out the Bad examples of which the proof already says that they are flagged."""
    bad = [example for example in lesson.examples if example.kind == "bad"]
    fixed = sum(example.kind == "fixed" for example in lesson.examples)
    proved = {each.line for each in bad[fixed:] if not each.options and not each.beside}
    return lesson._replace(examples=tuple(e for e in lesson.examples if e.line not in proved))


def _settings_key(names: Iterable[str], settings: Settings) -> Hashable:
    """Return a value that two lessons share when the settings treat them alike."""
    each = (
        (name in settings.enable, settings.lessons.get(name, LessonSettings())) for name in names
    )
    return frozenset(repr(pair) for pair in each if pair != (False, LessonSettings()))


def _id(lesson: Lesson) -> str:
    return lesson.id
