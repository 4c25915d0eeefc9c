"""Write the one lesson that takes the place of several."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from posixpath import dirname, join

from guardlint.consolidate import rule_text
from guardlint.consolidate.candidates import queries_of
from guardlint.consolidate.captures import renamed, renaming
from guardlint.consolidate.families import family_id, family_title, is_family, wider_patterns
from guardlint.consolidate.prose import combined, section
from guardlint.engine.rule import Guard, Query, Rule
from guardlint.lessons.examples import ExampleRunner
from guardlint.lessons.keys import compile_text
from guardlint.lessons.lesson import Example, Lesson
from guardlint.lessons.read import read_lesson
from guardlint.lessons.write import lesson_text
from guardlint.model import GuardlintError, gravest
from guardlint.patterns.compile import CAPTURE
from guardlint.subsume.guards import covers
from guardlint.subsume.queries import covers_query


def folded(wide: Lesson, others: Sequence[Lesson], runner: ExampleRunner) -> Lesson:
    """Return the wider lesson with the others in it. Of their rules, only one with a fix may stay."""
    fixing = [
        _in_terms_of(wide, rule, other, runner)
        for other in others
        for rule in other.rules
        if _adds_fix(rule, other, wide, runner)
    ]
    # Of two rules that flag one range the first gives the fix, so the wider lesson's stay ahead.
    kept = [
        rule
        for rule in wide.rules
        if rule.fix or _has_aliases(rule) or not _covers(_guards(fixing), _guards([rule]), runner)
    ]
    ahead = [
        rule for rule in fixing if not _covers(_guards([rule]), _guards(wide.rules[:1]), runner)
    ]
    behind = [rule for rule in fixing if rule not in ahead]
    return _absorbing(wide, others, [*ahead, *kept, *behind], runner)


def united(members: Sequence[Lesson], runner: ExampleRunner) -> Lesson:
    """Return the first lesson for all the members' scopes, in as few rules as say them exactly."""
    whole = combined(members[0], members[1:], runner)
    kept: list[Rule] = []
    for rule in (rule for member in members for rule in member.rules):
        unions = ((n, _union(each, rule, whole, runner)) for n, each in enumerate(kept))
        if found := next(((n, union) for n, union in unions if union), None):
            kept[found[0]] = found[1]
        else:
            kept.append(_in_terms_of(members[0], rule, whole, runner))
    return _absorbing(members[0], members[1:], kept, runner)


def family(members: Sequence[Lesson], taken: Collection[str], runner: ExampleRunner) -> Lesson:
    """Return a lesson that lists the members' patterns, each under the ids that it had."""
    base = next(filter(is_family, members), None)
    others = [member for member in members if member is not base]
    every = [query for member in members for query in queries_of(member)]
    captures = renaming(every, every)
    title = renamed(family_title([base, *others] if base else others), captures)
    if base is None:
        name = family_id(members, taken)
        path = join(dirname(members[0].path), f"{name}.md")
        instruction = renamed(members[0].instruction, captures)
        base = Lesson(name, title, instruction=instruction, path=path)
    elif title != base.title:
        base = base._replace(story=(base.story + section(base)).strip(), title=title)
    listed = [(rule, ()) for rule in base.rules] + [
        (rule, (member.id, *member.shared_aliases())) for member in others for rule in member.rules
    ]
    base = base._replace(rules=tuple(rule for rule, _ in listed))
    lesson = combined(base, others, runner)._replace(
        rules=tuple(rule_text.listing(listed)),
        enabled=members[0].enabled,
    )
    return _read_back(_as_grave_as(lesson, members), runner)


def widened(lesson: Lesson, runner: ExampleRunner) -> tuple[Lesson, str] | None:
    """Return a family with one pattern that covers all of its own, and that pattern."""
    whole = combined(lesson, [], runner)
    for pattern in wider_patterns(lesson):
        changed = (*rule_text.with_pattern(lesson.rules[0], pattern), *lesson.rules[1:])
        try:
            wider = _read_back(whole._replace(rules=changed), runner)
        except GuardlintError:
            continue  # a hole cannot stand for this word
        added = [guard for guard in wider.guards() if guard.aliases == wider.shared_aliases()]
        if _covers(added, lesson.guards(), runner):
            return wider, pattern
    return None


def broken_examples(
    merged: Lesson, members: Iterable[Lesson], runner: ExampleRunner
) -> list[Example]:
    """Return the examples that fail in the merged lesson and did not in their own."""
    failing = list(_failing(merged, runner))
    known = {(e.kind, e.code) for each in members if failing for e in _failing(each, runner)}
    return [example for example in failing if (example.kind, example.code) not in known]


def same_rules(one: Lesson, other: Lesson, runner: ExampleRunner) -> bool:
    """Say whether two lessons look for the same code, wherever and in whichever language."""

    def kin(lesson: Lesson) -> set[str]:
        known = (runner.languages.all.get(name) for rule in lesson.rules for name in rule.queries)
        return {language.family or language.name for language in known if language}

    first, second = queries_of(one), queries_of(other)
    # One spelling in two unrelated languages may well mean two things.
    related = kin(one) & kin(other) or one.instruction == other.instruction or not first[0].pattern
    return bool(related) and _among(first, second) and _among(second, first)


def _absorbing(
    base: Lesson, others: Sequence[Lesson], kept: Sequence[Rule], runner: ExampleRunner
) -> Lesson:
    """Return `base` with the kept rules, and with the others' words, ids and severity."""
    partial = _partial_aliases(base, others, kept)
    lesson = combined(base, others, runner)._replace(
        rules=tuple(rule_text.with_aliases(rule, partial) if partial else rule for rule in kept),
    )
    return _read_back(_as_grave_as(lesson, [base, *others]), runner)


def _partial_aliases(
    base: Lesson, others: Sequence[Lesson], kept: Sequence[Rule]
) -> dict[str, set[str]]:
    """Return the old ids that come to stand for only some of the kept patterns, and for which."""
    queries = queries_of(base._replace(rules=tuple(kept)))
    # A rule that stays only for its fix says nothing of which mistake an id names.
    every = {query.text.strip() for query in queries_of(base)} & {q.text.strip() for q in queries}
    claimed = {alias for query in queries for alias in query.aliases}
    return {
        name: texts
        for name, texts in _covering_patterns(others, queries).items()
        if name in claimed or not (every <= texts or name in base.aliases)
    }


def _covering_patterns(others: Sequence[Lesson], queries: Sequence[Query]) -> dict[str, set[str]]:
    """Return, for each old id, the text of the queries that cover one of its own."""
    patterns: dict[str, set[str]] = {}
    for guard in (guard for other in others for guard in other.guards()):
        own = [query for each in guard.rule.queries.values() for query in each]
        texts = {wide.text.strip() for wide in queries if any(_among([q], [wide]) for q in own)}
        for name in (guard.lesson, *guard.aliases):
            patterns.setdefault(name, set()).update(texts)
    return patterns


def _adds_fix(rule: Rule, lesson: Lesson, wide: Lesson, runner: ExampleRunner) -> bool:
    """Say whether the wider lesson lacks a rule's fix, or makes something else of the examples."""
    if rule.fix is None:
        return False
    fixing = [each for each in wide.rules if each.fix and each.fix.safe >= rule.fix.safe]
    if not _covers(_guards(fixing), _guards([rule]), runner):
        return True
    if any(_fix_of(each) == _fix_of(rule) for each in fixing):
        return False
    bad = [example for example in lesson.examples if example.kind == "bad"]
    return not bad or any(runner.fixed(lesson, e).data != runner.fixed(wide, e).data for e in bad)


def _union(one: Rule, other: Rule, lesson: Lesson, runner: ExampleRunner) -> Rule | None:
    """Return one rule that flags exactly what two do, if there is one."""
    if _fix_of(one) != _fix_of(other):
        return None
    try:
        union = compile_text(rule_text.with_both_scopes(one, other).yaml, lesson, *runner)
    except GuardlintError:
        return None  # the pattern is not code in the other rule's language
    old, new = _guards([one, other]), _guards([union])
    return union if _covers(old, new, runner) and _covers(new, old, runner) else None


def _covers(wide: Sequence[Guard], narrow: Iterable[Guard], runner: ExampleRunner) -> bool:
    return all(covers(wide, guard, runner.languages) for guard in narrow)


def _in_terms_of(base: Lesson, rule: Rule, lesson: Lesson, runner: ExampleRunner) -> Rule:
    """Give a rule's captures the names that the title and instruction of `base` use."""
    names = renaming(queries_of(lesson._replace(rules=(rule,))), queries_of(base))
    names = {old: new for old, new in names.items() if new.startswith("$")}
    used = set(re.findall(CAPTURE, rule.yaml))
    names |= {name: f"{name}_" for name in used - names.keys() if name in names.values()}
    text = renamed(rule.yaml, names)
    if text == rule.yaml or len({names.get(name, name) for name in used}) < len(used):
        return rule
    return compile_text(text, lesson, *runner)


def _fix_of(rule: Rule) -> object:
    """Return what two rules share when they have one fix, whatever their captures are called."""
    if rule.fix is None:
        return None
    texts = dict.fromkeys(query.text for queries in rule.queries.values() for query in queries)
    names: dict[str, str] = {}
    text = "\n".join([*texts, rule.fix.text])
    numbered = re.sub(CAPTURE, lambda name: names.setdefault(name[0], f"${len(names)}"), text)
    return rule.fix._replace(text=numbered)


def _failing(lesson: Lesson, runner: ExampleRunner) -> Iterator[Example]:
    for failure in runner.failures(lesson):
        if failure.line != lesson.rules[0].line:
            above = (example for example in lesson.examples if example.line <= failure.line)
            yield max(above, key=lambda example: example.line)


def _among(narrow: Iterable[Query], wide: Sequence[Query]) -> bool:
    return all(any(covers_query(w, n, by_parts=True) for w in wide) for n in narrow)


def _as_grave_as(lesson: Lesson, members: Sequence[Lesson]) -> Lesson:
    severity = gravest(member.severity for member in members)
    new_code = gravest(member.in_new_code for member in members)
    return lesson._replace(severity=severity, new_code=None if new_code == severity else new_code)


def _has_aliases(rule: Rule) -> bool:
    return any(query.aliases for queries in rule.queries.values() for query in queries)


def _guards(each: Iterable[Rule]) -> list[Guard]:
    return [Guard("", "", "", "error", rule) for rule in each]


def _read_back(lesson: Lesson, runner: ExampleRunner) -> Lesson:
    return read_lesson(lesson_text(lesson), lesson.path, runner.languages, runner.coded)
