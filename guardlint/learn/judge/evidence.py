"""Try rules on the edits, whose old code they must flag and not the new, and on the repository."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from guardlint.engine.checker import Checker
from guardlint.engine.rule import ANY_LANGUAGE, Guard, Rule
from guardlint.engine.scope import applies, applies_at
from guardlint.learn import trial
from guardlint.learn.draft.changes import Change
from guardlint.learn.draft.edits import compared
from guardlint.learn.draft.shapes import printed, shapes_in
from guardlint.learn.judge.ranking import MOST_LEFT
from guardlint.learn.values import EditId, Pair, Theory
from guardlint.model import Finding, GuardlintError
from guardlint.output.plain import one_line
from guardlint.patterns.match import Match, OutOfSteps
from guardlint.scan.discovery import targets
from guardlint.scan.scan import scan
from guardlint.syntax.language import Span

# A longer rule is a copy of one place, and takes seconds to compile.
_MOST_NODES = 160
_FIRST_FILES = 60


def proved(study: trial.Study, theories: Sequence[Theory]) -> list[Theory]:
    """Return the theories that explain an edit, compiled. Each has its absence only if it needs it."""

    def tried(some: Sequence[Theory]) -> list[Theory]:
        compiled = trial.in_isolation(study.project, lambda: [_compiled(study, x) for x in some])
        return with_edits(study, compiled)

    found = tried(theories) if theories else []
    wanting = [
        _with_absence(each)
        for drafted, each in zip(theories, found, strict=True)
        if each.drafts[0].absence and drafted.explained.keys() - each.explained.keys()
    ]
    return [each for each in (*found, *(tried(wanting) if wanting else ())) if each.explained]


def with_edits(study: trial.Study, theories: Sequence[Theory]) -> list[Theory]:
    """Try compiled theories on every edit, and not only on those that they were drafted from."""
    found: list[dict[EditId, Span]] = [{} for _ in theories]
    for pair, file in study.in_each(partial(_explained, study, theories)).items():
        for explained, own in zip(found, file, strict=True):
            explained.update({(pair, number): own[number] for number in sorted(own)})
    return [each._replace(explained=own) for each, own in zip(theories, found, strict=True)]


def surveyed(
    study: trial.Study, theories: Sequence[Theory], *, whole: bool = False
) -> list[Theory]:
    """Return the theories with the hits that the fix left. Unless `whole`, give up on floods."""
    waiting, edited = _paths(study, theories), study.incident.pairs
    rules = {each.compiled.yaml: each.compiled for each in theories if each.compiled}
    left: dict[str, set[tuple[str, int, int]]] = {text: set() for text in rules}
    size, total = len(edited) + _FIRST_FILES, len(waiting)
    # Most of the time goes to rules with many hits, and a few files give those away.
    while waiting and rules:
        paths, waiting, size = waiting[:size], waiting[size:], size * 4
        for text, found in hits_of(study, rules.values(), paths).items():
            left[text].update((hit.path, hit.line, hit.column) for hit in found)
            # It may yet be kept to source or to tests, and lose half of them.
            if len(left[text]) > 2 * MOST_LEFT + 2 * len(edited) and not whole:
                del rules[text]
        if study.progress:
            study.progress(total - len(waiting), total)
    # The user calls an example a mistake, however often the project makes it.
    kept = left if study.incident.examples else rules
    own = ((each, each.compiled.yaml) for each in theories if each.compiled)
    return [each._replace(left=frozenset(left[text])) for each, text in own if text in kept]


def hits_of(
    study: trial.Study, rules: Iterable[Rule | None], paths: Sequence[str] = ()
) -> Mapping[str, list[Finding]]:
    """Return each rule's findings by its text, which also names it in a problem."""
    named = {" ".join(rule.yaml.split()): rule for rule in rules if rule}
    guards = [Guard(name, "", "", "note", rule) for name, rule in named.items()]
    limits = study.project.settings
    checker = Checker(guards, study.languages, {}, most_bytes=limits.most_bytes, tests=limits.tests)
    report = scan(study.project.without_cache(), paths, checker=checker)
    study.notes.extend(f"{one_line(x.path)}: {x.message}" for x in report.problems if x.path)
    return {x.yaml: [f for f in report.findings if f.lesson == name] for name, x in named.items()}


def _paths(study: trial.Study, theories: Sequence[Theory]) -> list[str]:
    """Return the files that may hold code in the theories' languages, the edited ones first."""
    names = {name for each in theories for name in each.languages}
    found = (
        path
        for path, language in targets(study.project)
        if ANY_LANGUAGE in names or (language and (language.name in names or language.embedded))
    )
    return sorted(
        found, key={pair.path for pair in study.incident.pairs}.__contains__, reverse=True
    )


def _compiled(study: trial.Study, theory: Theory) -> Theory:
    """Not all code is still a pattern once it has holes."""
    rule = theory.drafts[0].rule
    with suppress(GuardlintError):
        if len([*shapes_in(rule)]) <= _MOST_NODES:
            keys = {"languages": list(theory.languages), **printed(rule, rule)}
            return theory._replace(compiled=trial.compiled(keys, study.languages))
    return theory._replace(compiled=None)


def _with_absence(theory: Theory) -> Theory:
    [draft] = theory.drafts
    where = {**draft.absence.get("where", {}), **draft.rule.get("where", {})}
    rule = {**draft.rule, **draft.absence, **({"where": where} if where else {})}
    return theory._replace(drafts=(draft._replace(rule=rule),))


def _explained(study: trial.Study, theories: Sequence[Theory], pair: Pair) -> list[dict[int, Span]]:
    old, new, changes = compared(pair)
    facts, tests = study.project.facts(), study.project.settings.tests
    found: list[dict[int, Span]] = [{} for _ in theories]
    for theory, own in zip(theories, found, strict=True):
        with suppress(OutOfSteps):
            if not (theory.compiled and (before := trial.matches(theory.compiled, old))):
                continue
            guard = Guard("", "", "", "note", theory.compiled)
            after = trial.matches(theory.compiled, new)
            if study.incident.examples:
                own.update({} if after else {0: before[0][:2]})
            elif applies(guard, pair.path, facts, pair.language):
                removed = _removed(changes, before, after).items()
                own.update((n, hit) for n, hit in removed if applies_at(guard, old, hit[0], tests))
    return found


def _removed(changes: Sequence[Change], before: list[Match], after: list[Match]) -> dict[int, Span]:
    """Give each hit that went to the nearest change, and to any other change inside it."""
    # Most hits are the same code before and after, and need no closer look.
    surplus = Counter(map(_code, before))
    surplus.subtract(map(_code, after))
    before, after = ([x for x in side if surplus[_code(x)]] for side in (before, after))
    found: dict[int, Span] = {}
    places = [change.place for change in changes]
    # The smallest scope has the first claim and, within one block, a change that touches a hit.
    is_apart = [not trial.within(before, place.start, place.end) for place in places]
    scopes = [(n, old, new) for n, change in enumerate(changes) for old, new in change.scopes]
    for number, old, new in sorted(scopes, key=lambda x: (x[2].end - x[2].start, is_apart[x[0]])):
        place = places[number]
        hits = [x[:2] for x in trial.within(before, old.start, old.end)]
        free = [hit for hit in hits if hit not in found.values()]
        taken = [x for x in hits if x not in free and x[0] <= place.start and place.end <= x[1]]
        chosen = free if len(free) > len(trial.within(after, new.start, new.end)) else taken
        if chosen and number not in found:
            found[number] = min(chosen, key=lambda hit: abs(sum(hit) - place.start - place.end))
    return found


def _code(match: Match) -> bytes:
    return match.node.source.data[match.start : match.end]
