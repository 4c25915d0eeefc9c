"""SQL of any dialect. The work is in modules that load on first use."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from guardlint.syntax.conventions import TESTS_BY_FOLDER
from guardlint.syntax.language import Embedded, Language, Span
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node, Reading

_LONGEST_STRETCH = 12


def _parse(source: Source) -> Node:
    from guardlint.languages.sql.queries import parse

    return parse(source)


def _comments(source: Source) -> Sequence[Span]:
    from guardlint.languages.sql.tokens import lexed

    return lexed(source).comments


def _fragments(host: Source, hits: Iterable[int]) -> Iterable[Source]:
    from guardlint.languages.sql.in_code import queries

    return (query.source(SQL) for query in queries(host))


def _prepare(pattern: str) -> str:
    """Give a left side to a pattern that starts with its operator, as `NOT IN (...)` does."""
    operator = r"(?i)(?:not\s+)?(?:in|i?like|between|is)\b|[=<>]|!="
    return f"$_ {pattern}" if re.match(operator, pattern) else pattern


def _stretches(phrase: Node) -> Iterator[Node]:
    """Words in a row are also found among more words: `DROP TABLE $T` in `DROP TABLE a CASCADE`."""
    words = phrase.operands
    modifiers = [child for child in phrase.children if child.role]
    for first in range(len(words)):
        for last in range(first + 1, min(first + _LONGEST_STRETCH, len(words)) + 1):
            yield Reading(phrase, phrase.kind, "", [*words[first:last], *modifiers])


SQL = Language(
    name="sql",
    aliases=("postgresql", "postgres", "mysql", "sqlite", "pgsql", "plpgsql"),
    suffixes=(".sql", ".pgsql", ".psql"),
    parse=_parse,
    opening=rb"(?i)\s*(?:select\s.*\sfrom|insert into|delete from|update \S+ set"
    rb"|(?:create|alter|drop) (?:unique )?(?:table|index))\s",
    comments=_comments,
    comment_syntax=("-- ", ""),
    readings={"phrase": _stretches},
    prepare=_prepare,
    whole_values=True,
    anchored=False,
    folds_case=True,
    is_data=False,
    has_directives=True,
    tests=TESTS_BY_FOLDER,
    measures=None,
    idioms=None,
    manifests=(),
    embedded=(),
)

# For a programming language whose strings can hold queries.
SQL_IN_STRINGS = Embedded(SQL, _fragments, is_section=False)

LANGUAGES = (SQL,)
