"""Run the rules in force on one source. Every verdict comes from here."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from guardlint.engine.claims import Candidate, Mention
from guardlint.engine.evaluate import is_ruled_out
from guardlint.engine.findings import Hit, candidates, findings, silenced
from guardlint.engine.generated import unraised
from guardlint.engine.literals import Index, Needs, needs_of, offsets_of
from guardlint.engine.rule import ANY_LANGUAGE, Guard
from guardlint.engine.scope import Facts, applies, applies_at
from guardlint.engine.tasks import Task, failure, hits_of
from guardlint.engine.unparsed import unparsed, unparsed_hits
from guardlint.model import Finding, GuardlintError, Problem, Silenced, gravest
from guardlint.syntax.embedding import (
    all_sections,
    embedded_in,
    extract,
    guests,
    may_hold,
    with_sections,
)
from guardlint.syntax.language import Embedded, Language, Languages
from guardlint.syntax.pieces import NeedsWhole
from guardlint.syntax.source import Source, per_source
from guardlint.tuples import NamedTuple

if TYPE_CHECKING:
    from guardlint.engine.coded import CodedRule

UNPARSED = "unparsed-code"
# Only a check against a base can tell whether a waiver of this lesson is used.
SWITCHED_OFF = "test-switched-off"
# What every suppression holds.
_MARK = b"guardlint"
# A kind of embedded code, with the languages in it that have rules. None is any language.
_Guest = tuple[Embedded, list[Language | None]]


class Outcome(NamedTuple):
    findings: Sequence[Finding] = ()
    problems: Sequence[Problem] = ()
    silenced: Sequence[Silenced] = ()
    # What the join must decide.
    candidates: tuple[Candidate, ...] = ()
    # From a `Collector`: the file's mentions, and a line for each side where it could not look.
    mentions: tuple[Mention, ...] = ()
    unparsed: tuple[tuple[str, int], ...] = ()
    # Whether the built-in lessons left the file alone.
    is_minified: bool = False
    # Whether its code is in a language that guardlint lacks.
    is_foreign: bool = False


def overrun(problems: Iterable[Problem]) -> set[str]:
    """Return the lessons that ran out of time or steps."""
    return {problem.overrun for problem in problems if problem.overrun}


class Found(NamedTuple):
    hits: dict[tuple[str, int, int], Hit]
    # Where a rule's words lie in code that did not parse.
    blind: list[Hit]
    failures: list[Problem]
    # The hits that depend on other files.
    pending: dict[object, Hit]


class Checker:
    """The rules in force, indexed by their words.

    The engine's own lessons are guards with no queries. `known` holds every id that a suppression
    may name. `exhaustive` turns the fast path off, so that a test can compare the two.
    """

    def __init__(
        self,
        guards: Sequence[Guard],
        languages: Languages,
        coded: Mapping[str, CodedRule],
        known: Collection[str] = (),
        *,
        selected: Collection[str] = (),
        built_in: Collection[str] = (),
        most_bytes: int = 1 << 62,
        exhaustive: bool = False,
        tests: Sequence[str] = (),
    ) -> None:
        self.guards = guards
        self.languages = languages
        self.coded = coded
        self.known = known
        self.selected = selected
        # The ids of the lessons that leave minified code alone.
        self.built_in = built_in
        self.most_bytes = most_bytes
        self.exhaustive = exhaustive
        # The settings' globs for test files.
        self.tests = tests
        self._ruled = {name for guard in guards for name in guard.rule.queries}
        self._groups: dict[str, list[tuple[Guard | None, list[int]]]] = {}
        self._embedded: dict[int, tuple[Language, list[_Guest]]] = {}
        self._indexes: dict[tuple[str, tuple[int, ...]], Index[Task]] = {}

    def guards_of(self, language: Language | None) -> dict[int, Guard]:
        """Return by their numbers the guards that can apply to a file of a language."""
        names = {ANY_LANGUAGE, *(each.name for each in (language, *guests(language)) if each)}
        return {
            number: guard
            for number, guard in enumerate(self.guards)
            if not (guard.rule.queries and names.isdisjoint(guard.rule.queries))
        }

    def prepare(self, language: Language | None, numbers: tuple[int, ...]) -> None:
        """Load what a check of such a file needs, so that workers which start later share it."""
        for each in (language, None):
            self._index(each, numbers)

    def applicable(self, path: str, language: Language | None, facts: Facts) -> tuple[int, ...]:
        """Return the numbers of the guards that apply to a file."""
        name = language.name if language else ""
        if name not in self._groups:
            self._groups[name] = _groups(self.guards_of(language))
        numbers: list[int] = []
        for guard, group in self._groups[name]:
            if guard is None or applies(guard, path, facts, language):
                numbers += group
        # The engine's own lessons alone are no reason to read a file of no known language.
        has_rules = language or any(self.guards[number].rule.queries for number in numbers)
        return tuple(numbers) if has_rules else ()

    def check(self, file: Source, numbers: tuple[int, ...]) -> Outcome:
        """Check a file with the guards that `applicable` gave for it."""
        if self.built_in and file.language and file.language.is_minified(file.data):
            kept = tuple(n for n in numbers if self.guards[n].lesson not in self.built_in)
            return self._checked(file, kept)._replace(is_minified=kept != numbers)
        outcome = self._checked(file, numbers)
        if outcome.findings or outcome.candidates:
            outcome = unraised(outcome, file.data, [self.guards[n] for n in numbers], self.built_in)
        is_foreign = file.language and not outcome.problems and file.language.is_foreign(file)
        return outcome._replace(is_foreign=True) if is_foreign else outcome

    def _checked(self, file: Source, numbers: tuple[int, ...]) -> Outcome:
        if cause := self._refusal(file, numbers):
            return Outcome(problems=[Problem(file.path, cause)])
        if self._is_too_long(file) or (file.language is None and b"\0" in file.data[:8000]):
            return Outcome()
        # Suppressions are looked for in all of the tree.
        if not (self.exhaustive or file.is_parsed or file.holds(_MARK)):
            with suppress(NeedsWhole):
                return self._outcome(file.again(piecewise=True), numbers)
        return self._outcome(file, numbers)

    def _outcome(self, file: Source, numbers: tuple[int, ...]) -> Outcome:
        found = Found({}, [], [], {})
        try:
            fragments = list(self._fragments(file, numbers))
            for source in (file, *fragments):
                self._search(source, self._tasks(source, numbers), found)
            for source, tasks in self._whole_sections(file, numbers):
                self._search(source, tasks, found)
            return self._concluded(file, fragments, numbers, found)
        except GuardlintError as refusal:
            return Outcome(problems=[Problem(file.path, refusal.cause)])

    def _concluded(
        self, file: Source, fragments: list[Source], numbers: tuple[int, ...], found: Found
    ) -> Outcome:
        if found.blind or file.holds(_MARK):
            hits = self._with_own_lessons(file, fragments, numbers, found)
        else:
            hits = [*found.hits.values(), *found.pending.values()]
        problems = list(dict.fromkeys(found.failures))
        if not hits:
            return Outcome(problems=problems)
        pending = candidates(file, (hit for hit in hits if hit.is_pending))
        hits = [hit for hit in hits if not hit.is_pending]
        return Outcome(findings(file, hits), problems, silenced(file, hits), tuple(pending))

    def _with_own_lessons(
        self, file: Source, fragments: list[Source], numbers: tuple[int, ...], found: Found
    ) -> list[Hit]:
        """Add the code that did not parse to the hits, and apply the suppressions."""
        from guardlint.engine.suppressions import Silencer, suppressions

        hits = list(found.hits.values())
        guards = [self.guards[number] for number in numbers]
        own = {guard.lesson: guard for guard in guards if not guard.rule.queries}
        if UNPARSED in own:
            hits += unparsed_hits(own[UNPARSED], found.blind, hits, file)
        directives = suppressions(file, fragments) if self.known else []
        # Which code counts as unparsed depends on the rules that ran.
        ran = [g for g in guards if not found.failures and (g.rule.queries or not self.selected)]
        # A `change` lesson is judged on its own, against a base.
        ran = [g for g in ran if not (g.rule.on_change or g.lesson == SWITCHED_OFF)]
        hits += found.pending.values()
        return Silencer(file, own, ran, self.known, self.selected).apply(directives, hits)

    def _search(self, source: Source, tasks: Iterable[Task], found: Found) -> None:
        source.exhaustive = self.exhaustive
        for task in tasks:
            if found.failures and task.guard.lesson in overrun(found.failures):
                continue
            try:
                is_futile = is_ruled_out(task.query, source)
                if is_futile and source.is_in_pieces:
                    continue
                for hit in () if is_futile else self._run(task, source):
                    if hit.asks:
                        found.pending.setdefault((id(hit.guard), hit.start, hit.end, hit.asks), hit)
                    else:
                        _keep(found.hits, hit)
                for start, end in unparsed(task.query, task.needs, source):
                    span = source.in_file(start, end)
                    if applies_at(task.guard, source.file, span[0], self.tests):
                        found.blind.append(Hit(task.guard, *span, source.root.at(start)))
            except Exception as error:  # one rule's failure must not hide the others' findings
                if isinstance(error, GuardlintError) and not source.is_parsed:
                    raise  # the parser refused the file
                found.failures.append(failure(source.path, task, error))

    def _refusal(self, file: Source, numbers: tuple[int, ...]) -> str:
        head = file.data[:8000]
        utf16 = head.startswith((b"\xff\xfe", b"\xfe\xff"))
        if (utf16 and b"\0" in head) or (file.language and head.count(0) * 8 > len(head)):
            return (
                "it holds NUL bytes throughout, as UTF-16 does, so no rule can read it. "
                "Save it as UTF-8, or add it to `exclude` in the settings."
            )
        if self._is_too_long(file) and (file.language or b"\0" not in head):
            for language in (file.language, *guests(file.language)):
                if self._index(language, numbers).hiding_in(file, language):
                    return (
                        f"it has {len(file.data) / 1e6:.1f} MB, over the limit of "
                        f"{self.most_bytes / 1e6:g} MB. Add it to `exclude` in the settings, "
                        "or raise `megabytes` under `[limits]`."
                    )
        return ""

    def _is_too_long(self, file: Source) -> bool:
        """Of a host that keeps its sections in strings, only they count: a notebook is mostly outputs."""
        if len(file.data) > self.most_bytes and file.language and file.language.spelt:
            with suppress(GuardlintError):
                sections = (each for each in with_sections(file) if each.host)
                return sum(len(each.data) for each in sections) > self.most_bytes
        return len(file.data) > self.most_bytes

    def _index(self, language: Language | None, numbers: tuple[int, ...]) -> Index[Task]:
        name = language.name if language else ANY_LANGUAGE
        if (name, numbers) not in self._indexes:
            tasks = (
                Task(guard, query, needs_of(query, self.coded, name))
                for guard in map(self.guards.__getitem__, sorted(numbers))
                if not guard.rule.on_change
                for query in guard.rule.queries.get(name, ())
            )
            self._indexes[name, numbers] = Index((task.needs, task) for task in tasks)
        return self._indexes[name, numbers]

    def _tasks(self, source: Source, numbers: tuple[int, ...]) -> Iterator[Task]:
        if source.home.host and _is_minified(source.home):
            numbers = tuple(n for n in numbers if self.guards[n].lesson not in self.built_in)
        # The rules of any language read the file, and those sections that it spells in its own way.
        is_respelt = source.is_section and source.file.language and source.file.language.spelt
        anywhere = [None] if source.language and (source.host is None or is_respelt) else []
        for language in (source.language, *anywhere):
            index = self._index(language, numbers)
            tasks = [task for _, task in index.items] if self.exhaustive else index.select(source)
            # A rule about the whole file says nothing of a string in it, or of one section alone.
            yield from (
                [each for each in tasks if each.query.kind != "file"] if source.host else tasks
            )

    def _whole_sections(
        self, file: Source, numbers: tuple[int, ...]
    ) -> Iterator[tuple[Source, list[Task]]]:
        """Yield a file's sections as one source, with the rules about a whole file of their language."""
        wanted = [
            each.language
            for each in embedded_in(file.language)
            if each.is_section
            and any(t.query.kind == "file" for _, t in self._index(each.language, numbers).items)
        ]
        if wanted and (source := all_sections(file, wanted)):
            tasks = self._index(source.language, numbers).select(source)
            yield source, [task for task in tasks if task.query.kind == "file"]

    def _fragments(self, host: Source, numbers: tuple[int, ...]) -> Iterator[Source]:
        """Yield the embedded code, at any depth, in which a rule may match or a suppression lie."""
        for embedded, ruled in self._worth_finding_in(host.language):
            if not may_hold(host, embedded):
                continue
            needs: list[Needs] = []
            for language in ruled:
                index = self._index(language, numbers)
                if index.items:
                    needs += index.hiding_in(host, language)
            if embedded.is_section and host.holds(_MARK):
                needs.append(Needs(texts=((_MARK,),)))
            if needs:
                for fragment in extract(host, embedded, offsets_of(needs, host)):
                    yield fragment
                    yield from self._fragments(fragment, numbers)

    def _worth_finding_in(self, host: Language | None) -> list[_Guest]:
        """Return what is worth looking for in a host."""
        if host is None:
            return []
        # Two languages may share a name. Keeping the language keeps its id its own.
        if id(host) not in self._embedded:
            wanted = []
            for embedded in host.embedded:
                anywhere = [None] if host.spelt else []
                every = (embedded.language, *guests(embedded.language), *anywhere)
                # Asking an index would load its queries.
                ruled = [x for x in every if (x.name if x else ANY_LANGUAGE) in self._ruled]
                if ruled or embedded.is_section:
                    wanted.append((embedded, ruled))
            self._embedded[id(host)] = host, wanted
        return self._embedded[id(host)][1]

    def _run(self, task: Task, source: Source) -> Iterator[Hit]:
        return hits_of(task, source, self.coded, self.tests)


def _groups(guards: Mapping[int, Guard]) -> list[tuple[Guard | None, list[int]]]:
    """Group guards that have one scope, each with one to ask. None: they apply to every file."""
    groups: dict[object, tuple[Guard | None, list[int]]] = {}
    for number, guard in guards.items():
        scope = guard.rule.scope._replace(when=tuple(guard.facts()))
        asked = guard._replace(rule=guard.rule._replace(scope=scope))
        key = scope, guard.narrowed, scope.when and guard.lesson
        groups.setdefault(key, (asked if any(scope) or guard.narrowed else None, []))[1].append(
            number
        )
    return list(groups.values())


@per_source
def _is_minified(source: Source) -> bool:
    return source.language is not None and source.language.is_minified(source.data)


def _keep(hits: dict[tuple[str, int, int], Hit], hit: Hit) -> None:
    """One finding for each lesson and range, which answers to the aliases of all its rules."""
    key = hit.guard.lesson, hit.start, hit.end
    first = hits.setdefault(key, hit)
    if first.guard is not hit.guard:
        aliases = tuple(dict.fromkeys(first.guard.aliases + hit.guard.aliases))
        guard = first.guard._replace(
            aliases=aliases,
            severity=gravest([first.guard.severity, hit.guard.severity]),
            new_code=gravest([first.guard.in_new_code, hit.guard.in_new_code]),
        )
        answer = first.answer and hit.answer
        hits[key] = first._replace(guard=guard, fix=first.fix or hit.fix, answer=answer)
