"""Compare the names in code with words, and with the names that a lesson's options give."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fnmatch import translate
from functools import lru_cache

from guardlint import Code


def is_one_of(code: Code, globs: Iterable[str]) -> bool:
    """Say whether a name, or its last parts, is one of these: `this.log.error` is `log.error`."""
    listed = tuple(globs)
    return bool(listed) and any(_any_of(listed).match(f".{name}") for name in spellings(code))


@lru_cache(maxsize=64)
def _any_of(globs: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(translate(f"*.{glob}") for glob in globs))


def words(code: Code) -> set[str]:
    """Return a name's words in lower case: `this.showError` has `this`, `show` and `error`."""
    found = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", " ".join(spellings(code)))
    return {word.lower() for word in found}


def spellings(code: Code) -> set[str]:
    """Return a name as it is written, and as it was imported."""
    return {written(code), *code.names}


def written(code: Code) -> str:
    """Return a name without the arguments of the calls in its chain: `a(1).b` is `a.b`."""
    name, count = re.sub(r"->|::|\\", ".", re.sub(r"[\s?!&]|(?:::)?<[^()]*>$", "", code.text)), 1
    while count:
        name, count = re.subn(r"\([^()]*\)", "", name)
    return name
