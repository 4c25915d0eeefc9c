"""Decide from the globs alone that one scope holds every path of another."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from guardlint.engine.rule import Scope

# A file must be in each of these: a rule's own scope, and those from the settings.
Scopes = tuple[Scope, ...]
_Segments = tuple[str, ...]
# Globs with any of this are only ever compared as text.
_UNREAD = r"[\[\\]|^[!#\s]|\s$|//|^[./]*$"


def covered(wide: Sequence[Scopes], narrow: Scopes) -> bool:
    """Say whether each file in `narrow` is in one of `wide`, which need not be the same for all."""
    if any(all(_follows(scope, narrow) for scope in scopes) for scopes in wide):
        return True
    pieces = _split(narrow, wide) if len(wide) > 1 else []
    return bool(pieces) and all(covered(wide, piece) for piece in pieces)


def is_empty(scope: Scope) -> bool:
    """Say whether a scope excludes all of its own paths."""
    return bool(scope.exclude) and are_within(scope.paths or ("*",), scope.exclude)


def glob_within(narrow: str, wide: str) -> bool:
    if narrow == wide or re.search(_UNREAD, narrow) or re.search(_UNREAD, wide):
        return narrow == wide
    return all(any(_spans(w, n) for w in _forms(wide)) for n in _forms(narrow))


def has_exceptions(globs: Sequence[str]) -> bool:
    """Say whether any glob starts with `!`, which makes their order matter."""
    return any(glob.startswith("!") for glob in globs)


def _split(scopes: Scopes, wide: Sequence[Scopes]) -> list[Scopes]:
    """Return smaller scopes that hold all of this one between them."""
    for index, scope in enumerate(scopes):
        if parts := _choices(scope):
            return [(*scopes[:index], part, *scopes[index + 1 :]) for part in parts]
    if not any(scope.files for scope in scopes) and any(s.files for each in wide for s in each):
        return [(*scopes, Scope(files=files)) for files in ("tests", "source")]
    return []


def _choices(scope: Scope) -> list[Scope]:
    """Return a scope for each item of its first list of which any one will do."""
    if len(scope.paths) > 1 and not has_exceptions(scope.paths):
        return [scope._replace(paths=(glob,)) for glob in scope.paths]
    for fact in scope.when:
        if len(fact.values) > 1 and not fact.name.startswith("no-"):
            others = tuple(each for each in scope.when if each != fact)
            singles = (fact._replace(values=(value,)) for value in fact.values)
            return [scope._replace(when=(*others, single)) for single in singles]
    return []


def _follows(wanted: Scope, known: Scopes) -> bool:
    """Say whether every file that is in all the `known` scopes is in the `wanted` one."""
    return (
        (not wanted.files or any(each.files == wanted.files for each in known))
        and (
            not wanted.paths
            or any(are_within(each.paths or ("*",), wanted.paths) for each in known)
        )
        and _avoids(wanted.exclude, known)
        and all(_fact_follows(fact.name, set(fact.values), known) for fact in wanted.when)
        and (not wanted.certain or any(each.certain for each in known))
        and set(wanted.companion) <= {name for each in known for name in each.companion}
    )


def are_within(narrow: tuple[str, ...], wide: tuple[str, ...]) -> bool:
    """Say whether one list of globs selects no path that another does not."""
    if narrow == wide or has_exceptions(wide):
        return narrow == wide
    return all(any(glob_within(n, w) for w in wide) for n in _selecting(narrow))


def _avoids(exclude: tuple[str, ...], known: Scopes) -> bool:
    if any(each.exclude == exclude for each in known):
        return True
    return all(
        any(are_within((glob,), each.exclude) or _apart(glob, each.paths) for each in known)
        for glob in _selecting(exclude)
    )


def _fact_follows(fact: str, values: set[str], known: Scopes) -> bool:
    given = (set(names) for each in known for other, names, _ in each.when if other == fact)
    return any(values <= names if fact.startswith("no-") else names <= values for names in given)


def _selecting(globs: Sequence[str]) -> Iterator[str]:
    return (glob for glob in globs if not glob.startswith("!"))


def _apart(glob: str, paths: Sequence[str]) -> bool:
    """Say whether a glob and each of some others start in different folders."""

    def diverge(other: str) -> bool:
        if re.search(_UNREAD, glob) or re.search(_UNREAD, other):
            return False
        for one, two in zip(_forms(glob)[0], _forms(other)[0], strict=False):
            if "**" in (one, two):
                break
            if one != two and not re.search(r"[*?]", one + two):
                return True
        return False

    return bool(paths) and all(map(diverge, _selecting(paths)))


@lru_cache(maxsize=4096)
def _forms(glob: str) -> tuple[_Segments, ...]:
    """Return what a glob selects as lists of path segments: itself, and all below it."""
    glob = glob.removeprefix(".") if glob.startswith("./") else glob
    anywhere = ("**",) if "/" not in glob.removesuffix("/") else ()
    segments = (*anywhere, *glob.strip("/").split("/"))
    folder = glob.endswith("/") or segments[-1] == "**"
    if glob.endswith("**/") and set(segments) == {"**"}:
        segments = ("**", "*")
    while segments[-1:] == ("**",):
        segments = segments[:-1]
    below = (*segments, "**", "*")
    return (below,) if folder else (segments, below)


@lru_cache(maxsize=65536)
def _spans(wide: _Segments, narrow: _Segments) -> bool:
    """Say whether one list of segments matches every path that another does."""
    if not wide:
        return not narrow
    if wide[0] == "**":
        return _spans(wide[1:], narrow) or (bool(narrow) and _spans(wide, narrow[1:]))
    if not narrow or narrow[0] == "**":
        return False
    return _name_spans(wide[0], narrow[0]) and _spans(wide[1:], narrow[1:])


@lru_cache(maxsize=65536)
def _name_spans(wide: str, narrow: str) -> bool:
    if not wide:
        return not narrow
    if wide[0] == "*":
        return _name_spans(wide[1:], narrow) or (bool(narrow) and _name_spans(wide, narrow[1:]))
    same = bool(narrow) and (wide[0] == narrow[0] or (wide[0] == "?" and narrow[0] != "*"))
    return same and _name_spans(wide[1:], narrow[1:])
