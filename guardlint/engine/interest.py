"""Tell from a file's bytes that no rule on several files takes an interest in it.

A hook and the editor ask this after every edit, before they import the join.
"""

from __future__ import annotations

from guardlint.engine.checker import Checker
from guardlint.engine.literals import needs_of
from guardlint.engine.rule import ANY_LANGUAGE
from guardlint.syntax.embedding import guests
from guardlint.syntax.source import Source


def may_join(checker: Checker, file: Source) -> bool:
    """A coded rule wants only files with its literals. `elsewhere` may miss what a file has lost."""
    names = {ANY_LANGUAGE, *(each.name for each in (file.language, *guests(file.language)) if each)}
    for rule in (guard.rule for guard in checker.guards if guard.rule.joins):
        for language, queries in rule.queries.items():
            for query in queries:
                if any(condition.lookups for condition in query.conditions):
                    return True
                if language in names and needs_of(query, checker.coded).has_texts(file):
                    return True
    return False
