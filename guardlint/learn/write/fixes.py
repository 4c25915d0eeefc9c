"""Give a rule an autofix only where that repeats every edit, and harms none of the rule's hits."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from guardlint.engine.fix.template import is_spread
from guardlint.engine.rule import Rule
from guardlint.learn import trial
from guardlint.learn.draft import roles
from guardlint.learn.draft.changes import IMPORTS, changes, digest
from guardlint.learn.draft.edits import compared_once
from guardlint.learn.draft.shapes import HOLE, REST, Keys, Shape, printed, shapes_in, words_in
from guardlint.learn.values import Candidate, Draft, Theory
from guardlint.model import GuardlintError
from guardlint.syntax import tree as t
from guardlint.syntax.source import Source

_SPREAD = "...", ""


def fix_for(study: trial.Study, theory: Theory, draft: Draft, rule: Rule) -> Keys:
    """Return the keys of a fix; none if it may be wrong where the author did not make it."""
    template, imports, pattern = draft.remedy.exact, draft.remedy.imports, draft.rule.get("match")
    if not (template and draft.remedy.is_portable and isinstance(pattern, Shape)):
        return {}
    had, has = _open_parts(pattern), _open_parts(template)
    # Code that is written once more, such as `stack.pop()`, would run once more.
    if had.keys() != has.keys() or has - had or had[REST.code] != has[REST.code]:
        return {}
    if not (study.incident.examples or _was_enough(study, theory)):
        return {}
    code, paths = printed(template, draft.rule), _left_in(theory)
    fix = {"fix": code, **({"imports": list(imports)} if imports else {})}
    if not paths:
        return fix
    old, new = {*words_in(pattern)}, {*words_in(template)}
    if not _suits_each_hit(study, theory, rule, _needed(study, draft, code), bool(old - new)):
        return {}
    is_risky = not study.incident.examples and (
        theory.traits & {"vague", "family", "wider"}  # a hit may be another type's
        or new <= old  # what another operator does depends on the values
        or paths & {each.path for each in study.incident.pairs}  # the author saw that hit
        or _makes_a_cycle(study, imports, paths)
    )
    return {} if is_risky else fix


def with_fix(study: trial.Study, theory: Theory, candidate: Candidate, fix: Keys) -> Candidate:
    """Add a fix that repeats every edit, and that leaves each file with a hit parsing."""
    with suppress(GuardlintError):
        keys, languages, examples = {**candidate.keys, **fix}, study.languages, candidate.examples
        rule, pairs = trial.compiled(keys, languages), {pair for pair, _ in theory.explained}
        result = trial.autofixed(rule, trial.example_source(examples[0], languages), languages)
        others = (trial.autofixed(rule, x, languages) for x in _sources(study, _left_in(theory)))
        if result and all(_repeats(study, rule, theory, pair) for pair in pairs) and all(others):
            # The first Good example shows what a Fixed one would, so only one of them stays.
            good = [each for each in examples if each.kind == "good"]
            if good[1:] and study.incident.pairs[0].after:
                fixed = examples[0]._replace(kind="fixed", code=result.text(0, len(result.data)))
                examples = (*(each for each in examples if each is not good[0]), fixed)
            return candidate._replace(keys=keys, examples=examples)
    return candidate


def is_private(study: trial.Study, theory: Theory, names: Collection[str]) -> bool:
    """Say whether names that the fix uses undeclared are its folder's, and hits lie elsewhere."""
    folder = posixpath.dirname(study.incident.pairs[min(theory.explained)[0]].path)
    if not names or {*map(posixpath.dirname, _left_in(theory))} <= {folder}:
        return False
    beside = [each for each in study.project.files.names if posixpath.dirname(each) == folder]
    for source in _sources(study, beside):
        if source.language and source.language.name in theory.languages and source.language.names:
            leaves = (source.root.at(at) for x in names for at in source.occurrences(x.encode()))
            found = filter(None, map(source.language.names.binding, leaves))
            if any(each.name in names and not each.paths for each in found):
                return True
    return False


def _needed(study: trial.Study, draft: Draft, code: str) -> list[bytes]:
    """Return the names that a fix neither imports nor can take to be built in."""
    # In a commit, an undeclared `callable` or `Array.isArray` is built in. `log.info` need not be.
    owners = re.findall(r"\b(?![A-Z][a-z])\w+(?=\.)", code)
    # A constant may be inherited, or come with `import *`.
    names = draft.remedy.undeclared
    return [x.encode() for x in names if study.incident.examples or x in owners or x.isupper()]


def _suits_each_hit(
    study: trial.Study, theory: Theory, rule: Rule, needed: list[bytes], is_swap: bool
) -> bool:
    """Say whether the other hits know the fix's names, and are called as the edited ones were."""
    others = list(_sources(study, _left_in(theory)))
    edited = (pair.sources()[0] for pair in study.incident.pairs)
    untried = _arguments(rule, others) - _arguments(rule, edited)
    # Another function need not take other arguments, and `**options` may hold an added one.
    # A literal, such as the mode in `open(path, "rb")`, may ask for another kind of work.
    is_other_mode = any(isinstance(place, int) and literal for place, literal in untried)
    if (untried and is_swap) or is_other_mode or _SPREAD in untried:
        return False
    return all(source.has_word(name) for source in others for name in needed)


def _repeats(study: trial.Study, rule: Rule, theory: Theory, pair: int) -> bool:
    """Say whether the fix writes the new code of each edit in a file, or all of a good example."""
    before, after, edits = compared_once(study.incident.pairs[pair])
    result = trial.autofixed(rule, before, study.languages)
    if result is None or result.data == before.data:
        return False
    if study.incident.examples:
        return not after.data or not any(changes(result, after))
    made = {digest(node) for node in result.root.walk()}
    own = (edits[n].counterpart(*hit) for (at, n), hit in theory.explained.items() if at == pair)
    return made.issuperset(map(digest, own))


def _was_enough(study: trial.Study, theory: Theory) -> bool:
    """Say whether some function needed no other edit, as one does that now gets another type back."""
    mended, reworked = set[tuple[int, int]](), set[tuple[int, int]]()
    for pair in {pair for pair, _ in theory.explained}:
        for number, change in enumerate(compared_once(study.incident.pairs[pair])[2]):
            start = next((old.start for old, _ in change.trail if old.kind == t.FUNCTION), -1)
            (mended if (pair, number) in theory.explained else reworked).add((pair, start))
    return bool(mended - reworked)


def _makes_a_cycle(study: trial.Study, imports: Iterable[str], paths: Iterable[str]) -> bool:
    """Say whether one of these files is in a module that the fix imports, or that that one does."""

    def imported(statements: Iterable[str]) -> set[str]:
        return {name for each in statements for name in re.findall(r"\w+\b(?![./])", each)}

    def modules(path: str) -> list[str]:
        return posixpath.splitext(path)[0].split("/")[-2:]

    names = imported(imports)
    homes = _sources(study, [x for x in study.project.files.names if names & {*modules(x)}])
    names |= imported(x.text for each in homes for x in each.root.children if x.kind in IMPORTS)
    return any(names.intersection(modules(path)) for path in paths)


def _arguments(rule: Rule, sources: Iterable[Source]) -> set[tuple[object, str]]:
    """Return the places and keywords of what the hits are given, each with any literal."""
    found = (x for each in sources for x in trial.matches(rule, each))
    lists = (call.children[-1].children for match in found for call in roles.calls(match.node)[:1])

    def described(place: int, item: t.Node) -> tuple[object, str]:
        literal = item.kind if item.kind in (t.NUMBER, t.CONSTANT) else ""
        if place and item.kind == t.STRING and " " not in item.value:
            literal = item.value
        return item.children[0].value if roles.is_keyed(item) else place, literal

    return {_SPREAD if is_spread(x) else described(n, x) for xs in lists for n, x in enumerate(xs)}


def _left_in(theory: Theory) -> set[str]:
    return {path for path, _, _ in theory.left}


def _sources(study: trial.Study, paths: Iterable[str]) -> Iterator[Source]:
    return (trial.source_of(study.project, path) for path in paths)


def _open_parts(shape: Shape) -> Counter[int]:
    return Counter(each.code for each in shapes_in(shape) if each.kind in (HOLE, REST.kind))
