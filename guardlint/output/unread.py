"""Say in one line what a run did not read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from posixpath import splitext

from guardlint.model import Unread
from guardlint.output.plain import counted, one_line

_MOST_NAMED = 3


def unread_text(unread: Sequence[Unread]) -> str:
    """Return a sentence; empty if everything was read."""

    def paths(reason: str, is_named: bool = False) -> list[str]:
        return [each.path for each in unread if (each.reason, each.is_named) == (reason, is_named)]

    parts = []
    suffixes = Counter(splitext(path)[1].lower() for path in paths("language"))
    ranked = sorted(suffixes.items(), key=lambda item: (-item[1], item[0]))
    by_suffix = [counted(count, f"{suffix} file") for suffix, count in ranked]
    if unknown := [*paths("language", is_named=True), *by_suffix]:
        parts.append(f"{', '.join(unknown)} (no language)")
    if foreign := paths("foreign"):
        parts.append(f"the code in {counted(len(foreign), 'file')} ({_some(foreign)}: no language)")
    if minified := paths("minified"):
        parts.append(f"{counted(len(minified), 'minified file')} ({_some(minified)})")
    if nested := paths("repository"):
        noun = "nested repository" if len(nested) == 1 else "nested repositories"
        parts.append(f"{len(nested)} {noun} ({_some(nested)})")
    if absent := paths("sparse"):
        parts.append(f"{counted(len(absent), 'file')} outside the sparse checkout")
    return one_line(f"Not read: {'; '.join(parts)}.") if parts else ""


def _some(paths: Sequence[str]) -> str:
    return ", ".join([*paths[:_MOST_NAMED], "…"] if len(paths) > _MOST_NAMED else paths)
