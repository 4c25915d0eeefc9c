"""Prove from the rules alone that some guards find all that another does.

This is sound and not complete: False means only that there is no proof.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from guardlint.engine.rule import ANY_LANGUAGE, Fact, Guard, Lookup, Query, option_values
from guardlint.model import is_lower
from guardlint.subsume.queries import covers_query
from guardlint.subsume.scopes import Scopes, covered
from guardlint.syntax.language import Languages


def covers(wide: Sequence[Guard], narrow: Guard, languages: Languages) -> bool:
    """Say whether each finding of `narrow` overlaps one of no lower severity from one of `wide`.

    That holds for all code and all paths. Each of the narrow guard's queries, languages and path
    globs may be covered by a different guard.
    """
    wide = [guard for guard in wide if is_as_grave(guard, narrow)]
    if not narrow.rule.queries:
        # guardlint's own lessons have no rule to compare.
        same = [guard for guard in wide if guard.lesson == narrow.lesson and not guard.rule.queries]
        return _in_scope(same, narrow)
    return all(
        _in_scope(
            [guard for guard in wide if _finds(guard, narrow, language, query, languages)], narrow
        )
        for language, queries in narrow.rule.queries.items()
        for query in queries
    )


def is_as_grave(guard: Guard, other: Guard) -> bool:
    """Say whether a guard's severity is at least another's, in old code and in new."""
    return not (
        is_lower(guard.severity, other.severity) or is_lower(guard.in_new_code, other.in_new_code)
    )


def _finds(wide: Guard, narrow: Guard, language: str, query: Query, languages: Languages) -> bool:
    """Say whether `wide` finds all that one query of `narrow` does, in a file that both apply to."""
    if query.kind == "check" and narrow.rule.joins and not _collects_alike(wide, narrow):
        return False
    known = languages.all.get(language)
    own = known is not None and language not in languages.embedded
    # `any` reads whole files, and not the fragments of a language that lie in another's strings.
    anywhere = wide.rule.queries.get(ANY_LANGUAGE, ()) if own else ()
    by_parts = known is not None and known.anchored and known.names is not None
    query = _with_options(query, narrow.options)
    return any(
        covers_query(_with_options(each, wide.options), query, by_parts=by_parts)
        for each in (*wide.rule.queries.get(language, ()), *anywhere)
        if each.kind == query.kind and (each.kind != "check" or wide.options == narrow.options)
    )


def _collects_alike(one: Guard, other: Guard) -> bool:
    """A coded rule on several files may well flag less when it is given more facts."""

    def collected(guard: Guard) -> object:
        queries = guard.rule.queries.items()
        return _scopes(guard), {
            name: [q._replace(aliases=()) for q in each] for name, each in queries
        }

    return collected(one) == collected(other)


def _in_scope(wide: Sequence[Guard], narrow: Guard) -> bool:
    return covered([_scopes(guard) for guard in wide], _scopes(narrow))


def _scopes(guard: Guard) -> Scopes:
    scope = guard.rule.scope
    return (scope._replace(when=tuple(_open_facts(guard))), *guard.narrowed)


def _open_facts(guard: Guard) -> Iterator[Fact]:
    """Yield a rule's `when`, without the facts about options that its options make true."""
    for fact in guard.facts():
        if not fact.name.endswith("option"):
            yield fact
            continue
        is_set = any(option_values(guard.options, name) for name in fact.values)
        if is_set == fact.name.startswith("no-"):
            yield Fact("never", ())


def _with_options(query: Query, options: Mapping[str, Any]) -> Query:
    """Put each option's values in the place of its name."""
    if not options or not query.conditions:
        return query
    conditions = (
        each._replace(
            queries=tuple(_with_options(nested, options) for nested in each.queries),
            operands=each.operands or option_values(options, each.option),
            option="",
            lookups=tuple(_lookup_with_options(lookup, options) for lookup in each.lookups),
        )
        for each in query.conditions
    )
    return query._replace(conditions=tuple(conditions))


def _lookup_with_options(lookup: Lookup, options: Mapping[str, Any]) -> Lookup:
    queries = (
        (language, tuple(_with_options(query, options) for query in each))
        for language, each in lookup.queries
    )
    return lookup._replace(queries=tuple(queries))
