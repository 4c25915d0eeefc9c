"""Say what is wrong with a value that a `where` test is given, directly or through an option."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from guardlint.engine.evaluate import COMPARISONS
from guardlint.engine.rule import Condition, Query, option_values
from guardlint.engine.values import quantity
from guardlint.lessons.lesson import Lesson
from guardlint.model import suggestion
from guardlint.patterns.compile import CAPTURE

ORIGINS = ("import", "parameter", "local", "undeclared")
_MOST_REPEATS = 100_000


def option_faults(lesson: Lesson, options: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield each of these options whose value the lesson's rules cannot use, with the cause."""
    if not options:
        return
    queries = (query for rule in lesson.rules for each in rule.queries.values() for query in each)
    for each in _conditions(queries):
        for value in option_values(options, each.option):
            if fault := operand_fault(each.test, value):
                yield each.option, f"in the option `{each.option}`, {fault}"


def operand_fault(test: str, text: str) -> str:
    """Say why a test cannot use this value; empty if it can."""
    if test in ("regex", "verbatim"):
        return regex_fault(text)
    if test == "origin" and text not in ORIGINS:
        return f"`origin` cannot be `{text}`. {suggestion(text, ORIGINS)}"
    if test == "type" and (not text.strip() or re.search(CAPTURE, text)):
        return f"`{text}` is not a type. Write its name, as in `Pool`, `pg.Pool` or `pg.*`."
    if test in COMPARISONS and quantity(text) is None and not re.fullmatch(CAPTURE, text):
        return f"`{text}` is not a number, a quantity such as `512Mi`, or a capture."
    return ""


def regex_fault(text: str, searched: bool = False) -> str:
    """Say why a regular expression cannot run. One that is `searched` runs on whole files."""
    import regex

    if re.search(r"\{\s*\d{5,}", text) or _repeats(text) > _MOST_REPEATS:
        return "the regular expression repeats too often. Use `+`, or lower counts."
    try:
        empty = regex.compile(text).fullmatch("", timeout=1)
    except (MemoryError, TimeoutError):
        return f"`{text}` recurses without end. Simplify it."
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        remedy = "Correct it; a symbol that stands for itself needs a backslash."
        return f"`{text}` is not a valid regular expression: {error}. {remedy}"
    if empty and searched and not re.search(r"[\^$]|\\[AZ]", text):
        return f"`{text}` matches empty text, so it matches everywhere. Narrow it."
    return ""


def _conditions(queries: Iterable[Query]) -> Iterator[Condition]:
    for query in queries:
        for condition in query.conditions:
            yield condition
            yield from _conditions(condition.queries)
            for _, others in (each for lookup in condition.lookups for each in lookup.queries):
                yield from _conditions(others)


def _repeats(expression: str) -> int:
    """Return how large counts such as `{3}` make an expression, as the library writes them out."""
    groups, last = [0], 0
    for token in re.finditer(
        r"(?s)\\.|\[\^?\]?(?:\\.|[^]])*+\]?|\{(\d{1,4})[,\d]*\}|.", expression
    ):
        if token[0] == "(":
            groups.append(0)
        elif token[1]:
            groups[-1] += last * max(int(token[1]) - 1, 0)
        else:
            last = groups.pop() if token[0] == ")" and len(groups) > 1 else 1
            groups[-1] += last
    return sum(groups)
