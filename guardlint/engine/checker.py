"""Run the rules in force on one source. Every verdict comes from here."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from guardlint.engine.coded import CodedRule
from guardlint.engine.evaluate import Evaluator, focused
from guardlint.engine.findings import Hit, findings
from guardlint.engine.literals import Index, Needs, needs_of
from guardlint.engine.rule import ANY_LANGUAGE, Guard, Query, Scope
from guardlint.engine.scope import Facts, applies
from guardlint.engine.suppressions import Place, silenced, suppressions
from guardlint.engine.unparsed import unparsed
from guardlint.model import SEVERITIES, Finding, GuardlintError, Problem
from guardlint.patterns.match import STEP_BUDGET, OutOfSteps
from guardlint.syntax.language import Language, Languages
from guardlint.syntax.source import Source, find_all

UNPARSED = "unparsed-code"
BAD_SUPPRESSION = "bad-suppression"
UNUSED_SUPPRESSION = "unused-suppression"


class Outcome(NamedTuple):
    findings: Sequence[Finding] = ()
    problems: Sequence[Problem] = ()


class _Task(NamedTuple):
    guard: Guard
    query: Query
    needs: Needs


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
        most_bytes: int = 1 << 62,
        exhaustive: bool = False,
    ) -> None:
        self.guards = guards
        self.languages = languages
        self.coded = coded
        self.known = known
        self.selected = selected
        self.most_bytes = most_bytes
        self.exhaustive = exhaustive
        self._groups: dict[str, list[list[int]]] = {}
        self._indexes: dict[tuple[str, tuple[int, ...]], Index[_Task]] = {}

    def applicable(self, path: str, language: Language | None, facts: Facts) -> tuple[int, ...]:
        """Return the numbers of the guards that apply to a file."""
        name = language.name if language else ""
        if name not in self._groups:
            # Guards with the same scope get the same answer, so each scope is asked once.
            groups: dict[object, list[int]] = {}
            names = {name, ANY_LANGUAGE, *(guest.name for guest in self._guests(language))}
            for number, guard in enumerate(self.guards):
                queries, scope = guard.rule.queries, guard.rule.scope
                if names & queries.keys() or (language and not queries):
                    key = scope, guard.narrowed, scope.when and guard.lesson
                    groups.setdefault(key, []).append(number)
            self._groups[name] = list(groups.values())
        numbers: list[int] = []
        for group in self._groups[name]:
            guard = self.guards[group[0]]
            if (guard.rule.scope == Scope() and not guard.narrowed) or applies(guard, path, facts):
                numbers += group
        return tuple(numbers)

    def check(self, file: Source, numbers: tuple[int, ...]) -> Outcome:
        """Check a file with the guards that `applicable` gave for it."""
        if cause := self._refusal(file, numbers):
            return Outcome(problems=[Problem(file.path, cause)])
        if len(file.data) > self.most_bytes or (
            file.language is None and b"\0" in file.data[:8000]
        ):
            return Outcome()
        hits: dict[tuple[str, int, int], Hit] = {}
        problems: list[Problem] = []
        try:
            fragments = list(self._fragments(file, numbers))
        except GuardlintError as refusal:
            return Outcome(problems=[Problem(file.path, refusal.cause)])
        blind: list[Hit] = []
        for source in (file, *fragments):
            source.memo["walk"] = self.exhaustive
            for task in self._tasks(source, numbers):
                try:
                    for hit in self._run(task, source, file):
                        _keep(hits, hit)
                    for span in unparsed(task.query, task.needs, source):
                        blind.append(
                            Hit(task.guard, *source.in_file(*span), source.root.at(span[0]))
                        )
                except Exception as error:  # one rule's failure must not hide the others' findings
                    problems.append(
                        Problem(file.path, _failure(task, error, "root" in vars(source)))
                    )
        own = {g.lesson: g for g in map(self.guards.__getitem__, numbers) if not g.rule.queries}
        found = list(hits.values())
        if blind and UNPARSED in own:
            found += _unparsed_hits(own[UNPARSED], blind, found, file)
        kept = self._suppressed(file, fragments, found, numbers, own, complete=not problems)
        return Outcome(findings(file, kept), list(dict.fromkeys(problems)))

    def _refusal(self, file: Source, numbers: tuple[int, ...]) -> str:
        head = file.data[:8000]
        utf16 = head.startswith((b"\xff\xfe", b"\xfe\xff"))
        if (utf16 and b"\0" in head) or (file.language and head.count(0) * 8 > len(head)):
            return (
                "it holds NUL bytes throughout, as UTF-16 does, so no rule can read it. "
                "Save it as UTF-8, or add it to `exclude` in the settings."
            )
        if len(file.data) > self.most_bytes and (file.language or b"\0" not in head):
            for language in (file.language, *self._guests(file.language)):
                if any(
                    needs.may_hide_in(file) for needs, _ in self._index(language, numbers).items
                ):
                    return (
                        f"it has {len(file.data) / 1e6:.1f} MB, over the limit of "
                        f"{self.most_bytes / 1e6:g} MB. Add it to `exclude` in the settings, "
                        "or raise `megabytes` under `[limits]`."
                    )
        return ""

    def _guests(self, host: Language | None) -> list[Language]:
        return [each for each in self.languages.all.values() if host and host.name in each.hosts]

    def _index(self, language: Language | None, numbers: tuple[int, ...]) -> Index[_Task]:
        name = language.name if language else ANY_LANGUAGE
        if (name, numbers) not in self._indexes:
            tasks = (
                _Task(guard, query, needs_of(query, self.coded))
                for guard in map(self.guards.__getitem__, sorted(numbers))
                for query in guard.rule.queries.get(name, ())
            )
            self._indexes[name, numbers] = Index((task.needs, task) for task in tasks)
        return self._indexes[name, numbers]

    def _tasks(self, source: Source, numbers: tuple[int, ...]) -> Iterator[_Task]:
        anywhere = [None] if source.language and source.host is None else []
        for language in (source.language, *anywhere):
            index = self._index(language, numbers)
            tasks = [task for _, task in index.items] if self.exhaustive else index.select(source)
            # A rule about the whole file says nothing of a string in some other file.
            yield from (task for task in tasks if not (source.host and task.query.kind == "file"))

    def _fragments(self, file: Source, numbers: tuple[int, ...]) -> Iterator[Source]:
        for guest in self._guests(file.language):
            items = self._index(guest, numbers).items
            wanted = [needs for needs, _ in items if needs.may_hide_in(file)]
            if wanted:
                yield from guest.fragments(file, _offsets(wanted, file))

    def _run(self, task: _Task, source: Source, file: Source) -> Iterator[Hit]:
        guard, query, _ = task
        evaluator = Evaluator(source, guard.options)
        if query.kind == "check":
            matches = evaluator.accepted(query, self.coded[query.text].run(source, guard.options))
        else:
            matches = evaluator.find(query)
        for match in matches:
            fix = None
            if guard.rule.fix:
                from guardlint.engine.edits import fix_for

                fix = fix_for(guard.rule.fix, query, match)
            span = source.in_file(*focused(query, match))
            yield Hit(guard, *span, match.node, match.captures, fix)

    def _suppressed(
        self,
        file: Source,
        fragments: Sequence[Source],
        hits: list[Hit],
        numbers: tuple[int, ...],
        own: Mapping[str, Guard],
        complete: bool,
    ) -> list[Hit]:
        """Drop what the file's comments silence, and add what is wrong with those comments."""
        directives = suppressions(file, fragments) if self.known else []
        if not directives:
            return hits
        places = [_place(file, hit) for hit in hits]
        guards = [self.guards[number] for number in numbers]
        ran = {name for guard in guards for name in (guard.lesson, *guard.aliases)}
        gone: set[int] = set()
        faults: list[Hit] = []
        for each in directives:
            if fault := each.fault(self.known):
                asked = not self.selected or {BAD_SUPPRESSION, *each.ids} & set(self.selected)
                if asked and BAD_SUPPRESSION in own:
                    faults.append(Hit(own[BAD_SUPPRESSION], each.start, each.end, detail=fault))
                continue
            used = {name: silenced(each, name, places) for name in each.ids}
            gone.update(index for indexes in used.values() for index in indexes)
            # Which code counts as unparsed depends on the rules that ran.
            idle = [
                n for n in each.ids if not used[n] and n in ran and not (self.selected and n in own)
            ]
            if idle and complete and UNUSED_SUPPRESSION in own:
                detail = ", ".join(f"`{name}`" for name in idle)
                faults.append(Hit(own[UNUSED_SUPPRESSION], each.start, each.end, detail=detail))
        return [hit for index, hit in enumerate(hits) if index not in gone] + faults


def _keep(hits: dict[tuple[str, int, int], Hit], hit: Hit) -> None:
    """One finding for each lesson and range, which answers to the aliases of all its rules."""
    key = hit.guard.lesson, hit.start, hit.end
    first = hits.setdefault(key, hit)
    if first.guard is not hit.guard:
        aliases = tuple(dict.fromkeys(first.guard.aliases + hit.guard.aliases))
        severity = min(first.guard.severity, hit.guard.severity, key=SEVERITIES.index)
        guard = first.guard._replace(aliases=aliases, severity=severity)
        hits[key] = first._replace(guard=guard, fix=first.fix or hit.fix)


def _offsets(wanted: Iterable[Needs], file: Source) -> Sequence[int]:
    """Return an offset in a host for each place where a guest's rule may match."""
    found: set[int] = set()
    for needs in wanted:
        groups = [*((word.lower(),) for word in sorted(needs.words)), *needs.texts]
        if not groups:
            return range(len(file.data))
        rarest = min(groups, key=lambda group: sum(map(file.lowered.count, group)))
        found.update(at for text in rarest for at in find_all(file.lowered, text))
    return sorted(found)


def _unparsed_hits(guard: Guard, blind: list[Hit], found: list[Hit], file: Source) -> list[Hit]:
    """Give one finding for each line where some lesson could not look and found nothing."""
    flagged = {(hit.guard.lesson, file.line(at)) for hit in found for at in (hit.start, hit.end)}
    lines: dict[int, list[Hit]] = {}
    for hit in blind:
        if (hit.guard.lesson, file.line(hit.start)) not in flagged:
            lines.setdefault(file.line(hit.start), []).append(hit)
    return [
        min(hits, key=lambda hit: (hit.start, hit.end))._replace(
            guard=guard, detail=", ".join(sorted({f"`{hit.guard.lesson}`" for hit in hits}))
        )
        for hits in lines.values()
    ]


def _place(file: Source, hit: Hit) -> Place:
    spans = [(hit.start, hit.end)]
    if hit.node:
        statement = hit.node.statement()
        spans += [n.source.in_file(n.start, n.end) for n in (hit.node, statement) if n.parent]
        if hit.node.source.host:
            host = file.root.at(hit.start).statement()
            spans += [(host.start, host.end)] if host.parent else []
    return Place(
        (hit.guard.lesson, *hit.guard.aliases),
        {file.line(start) for start, _ in spans},
        {file.line(max(start, end - 1)) for start, end in spans},
    )


def _failure(task: _Task, error: Exception, parsed: bool) -> str:
    lesson = f"the lesson `{task.guard.lesson}`"
    if isinstance(error, GuardlintError) and (task.query.kind != "check" or not parsed):
        return error.cause
    if isinstance(error, OutOfSteps):
        return (
            f"a pattern of {lesson} took over {STEP_BUDGET:,} steps at one place. "
            "Give it fewer `...`, or add the file to the lesson's `exclude`."
        )
    if isinstance(error, TimeoutError):
        return f"a regular expression of {lesson} backtracks without end. Simplify it."
    if isinstance(error, RecursionError):
        return f"the code is nested too deeply for {lesson}. Add the file to `exclude` in the settings."
    rule = f"the coded rule `{task.query.text}` of " if task.query.kind == "check" else ""
    return f"{rule}{lesson} failed with {type(error).__name__}: {error}"
