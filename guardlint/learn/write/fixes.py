"""Give a rule an autofix only where that repeats every edit, and harms none of the rule's hits."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from posixpath import dirname

from guardlint.engine.fix.template import is_spread
from guardlint.engine.rule import Rule
from guardlint.learn import trial
from guardlint.learn.draft import roles
from guardlint.learn.draft.changes import changes, digest
from guardlint.learn.draft.edits import compared_once
from guardlint.learn.draft.shapes import HOLE, REST, VARIABLE, printed, shapes_in, words_in
from guardlint.learn.values import Candidate, Draft, Theory
from guardlint.lessons.lesson import Example
from guardlint.model import GuardlintError
from guardlint.syntax import tree as t
from guardlint.syntax.source import Source

# `await` and Rust's `?` are errors in most functions, and a clause or a body is about one place.
_NOT_PORTABLE = ("await", t.WRAPPER, "clause", t.BLOCK)
_SPREAD = "...", ""


def fix_for(
    study: trial.Study, theory: Theory, draft: Draft, candidate: Candidate
) -> tuple[dict[str, object], Example] | None:
    """Return the keys of the user's own fix or the author's, and the first Bad example after it."""
    fix, languages = theory.fix, study.languages
    if not (_is_portable(draft) if fix is None else fix):
        return None
    others = [trial.source_of(study.project, path) for path in sorted({x[0] for x in theory.left})]
    if fix is None:
        is_safe = not others or (
            _knows_its_names(study, theory, draft, others)
            and _suits(study, theory, draft, candidate.rule, others)
        )
        imports = {"imports": list(draft.remedy.imports)} if draft.remedy.imports else {}
        fix = {"fix": printed(draft.remedy.exact, draft.rule), **imports} if is_safe else {}
    with suppress(GuardlintError):
        if fix and _repeats(study, theory, rule := trial.compiled(candidate.keys | fix, languages)):
            bad = trial.example_source(candidate.examples[0], languages)
            result, *rest = (trial.autofixed(rule, each, languages) for each in (bad, *others))
            if result and all(rest):
                code = result.text(0, len(result.data))
                return fix, candidate.examples[0]._replace(kind="fixed", code=code)
    return None


def _is_portable(draft: Draft) -> bool:
    """Say whether the fixed form keeps what the pattern leaves open, and is right in any file."""
    pattern, template = [*shapes_in(draft.rule.get("match"))], [*shapes_in(draft.remedy.exact)]
    # Code that is written once more, such as `stack.pop()`, would run once more.
    had, has = (
        Counter((x.kind, x.code) for x in each if x.kind in (HOLE, REST.kind))
        for each in (pattern, template)
    )
    kinds = {each.kind for each in template} - {each.kind for each in pattern}
    old = {each.code for each in pattern}
    new = [each for each in template if each.code not in old]
    is_local = any(each.hint == VARIABLE for each in new)
    is_wording = any(" " in each for each in words_in(new, (t.STRING, t.TEXT)))
    is_plain = kinds.isdisjoint(_NOT_PORTABLE) and not (is_local or is_wording)
    return bool(template) and had == has and is_plain and not isinstance(draft.rule["match"], list)


def _suits(
    study: trial.Study, theory: Theory, draft: Draft, rule: Rule, others: list[Source]
) -> bool:
    """Say whether the other hits are called as the edited ones were, and are of their kind."""
    old, new = {*words_in(draft.rule["match"])}, {*words_in(draft.remedy.exact)}
    edited = [pair.sources()[0] for pair in study.incident.pairs]
    untried = _arguments(rule, others) - _arguments(rule, edited)
    # Another function need not take other arguments, and `**options` may hold an added one.
    # A literal, such as the mode in `open(path, "rb")`, may ask for another kind of work.
    is_other_mode = any(isinstance(place, int) and literal for place, literal in untried)
    is_risky = not study.incident.examples and (
        theory.traits & {"vague", "family", "wider"}  # a hit may be another type's
        or new <= old  # what another operator does depends on the values
        or {x.path for x in others} & {x.path for x in edited}  # the author saw that hit
    )
    return not (is_risky or (untried and old - new) or is_other_mode or _SPREAD in untried)


def _knows_its_names(
    study: trial.Study, theory: Theory, draft: Draft, others: list[Source]
) -> bool:
    """Say whether each file with a hit has the names that a fix uses, or can import them."""
    imported = {*re.findall(r"\w+", " ".join(draft.remedy.imports))}
    needed = {*words_in(draft.remedy.exact, [t.NAME])} - {*words_in(draft.rule)} - imported
    # An undeclared `callable` is built in, unless its folder may be what knows it.
    folders = {dirname(study.incident.pairs[pair].path) for pair, _ in theory.explained}
    code = printed(draft.remedy.exact)
    is_global = len(folders) > 1 or {dirname(x.path) for x in others} <= folders
    if is_global and not study.incident.examples:
        needed = {x for x in needed if x.isupper() or f"{x}." in code.lower()}
    # An import of the project's own may close a cycle.
    modules = (x for path in study.project.files.names for x in re.split("[/.]", path)[-3:-1])
    is_known = all(each.has_word(name.encode()) for each in others for name in needed)
    return is_known and (study.incident.examples or imported.isdisjoint(modules))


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


def _repeats(study: trial.Study, theory: Theory, rule: Rule) -> bool:
    """Say whether a fix writes the new code of each edit, or all of each good example."""
    for pair in {pair for pair, _ in theory.explained}:
        before, after, edits = compared_once(study.incident.pairs[pair])
        result = trial.autofixed(rule, before, study.languages)
        if result is None or result.data == before.data:
            return False
        own = (edits[n].counterpart(*x) for (at, n), x in theory.explained.items() if at == pair)
        if study.incident.examples and after.data and any(changes(result, after)):
            return False
        if not study.incident.examples and {*map(digest, own)} - {*map(digest, result.root.walk())}:
            return False
    return True
