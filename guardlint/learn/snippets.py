"""Read what the user gives as `--bad`, `--good` and `--not`: code, a file, or a place in one."""

from __future__ import annotations

import os
import re
import textwrap
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from guardlint.learn.candidate import Spared
from guardlint.learn.guessing import able_languages, language_named, likeliest
from guardlint.learn.incident import Incident, Pair
from guardlint.learn.trial import in_isolation
from guardlint.model import GuardlintError
from guardlint.patterns.compile import is_sound
from guardlint.project.project import Project
from guardlint.syntax import tree as t
from guardlint.syntax.language import Language
from guardlint.syntax.source import BOM, Source, words

_MOST_BYTES = 400_000


class Snippet(NamedTuple):
    data: bytes
    # The file that it was read from, if any.
    path: str = ""


def read_snippet(project: Project, given: str) -> Snippet:
    """Return a file's content where the text names one, and else the text as code."""
    if os.path.isfile(given):
        with open(given, "rb") as file:
            snippet = Snippet(file.read(_MOST_BYTES + 1), given)
    elif re.fullmatch(r"[\w./-]*/[\w.-]+|[\w-]+\.(?:py|[jt]sx?|yml|yaml)", given) and (
        project.registry.languages.of_path(given)
    ):
        raise GuardlintError("there is no such file. Give a file, or the code itself.", given)
    else:
        snippet = Snippet(os.fsencode(textwrap.dedent(given)))
    data = snippet.data.removeprefix(BOM).replace(b"\r\n", b"\n").strip(b"\n")
    if not data.strip():
        raise GuardlintError("the example is empty. Give code, or a file with code.", snippet.path)
    if len(snippet.data) > _MOST_BYTES or b"\0" in data:
        cause = f"an example must be UTF-8 text of at most {_MOST_BYTES // 1000} kB. Cut it down."
        raise GuardlintError(cause, snippet.path)
    return snippet._replace(data=data)


def from_snippets(
    project: Project, bad: Sequence[Snippet], good: Sequence[Snippet], language: str
) -> Incident:
    """Pair each bad example with the good one that is most like it."""
    every = [*bad, *good]
    named = (project.registry.languages.of_path(each.path) for each in every)
    chosen = language_named(project, language) if language else next(filter(None, named), None)

    def parses(each: Language) -> bool:
        sources = [_source(snippet, each) for snippet in every]
        return all(is_sound(one) and (chosen or not _is_misread(one)) for one in sources)

    possible = able_languages(project, [chosen] if chosen else [], parses)
    if not possible:
        raise GuardlintError(
            f"the examples do not all parse as {chosen.name if chosen else 'one language'}. "
            "Give whole statements or expressions."
        )
    first, *others = likeliest(project, possible, bad[0].data)
    whole = in_isolation(project, lambda: [s._replace(data=_source(s, first).data) for s in every])
    bad, good = whole[: len(bad)], whole[len(bad) :]
    pairs = []
    for each in bad:
        like = max(good, key=lambda other: _likeness(each.data, other.data), default=Snippet(b""))
        if like.data == each.data:
            raise GuardlintError("a bad example is also given as a good one. Correct one of them.")
        pairs.append(Pair(_path(each, first), first, each.data, like.data))
    return Incident(pairs, examples=True, also=tuple(each.name for each in others))


def read_spared(project: Project, given: str, like: Pair | None) -> Spared:
    """Read a `--not`. Code is taken to be in the incident's language."""
    place = re.fullmatch(r"([^\n]+?):(\d{1,9})(?::\d+)?", given)
    if place and os.path.isfile(place[1]):
        return spared_place(project, project.name_of(Path(place[1])), int(place[2]))
    if place and project.registry.languages.of_path(place[1]) and " " not in place[1]:
        raise GuardlintError("there is no such file. Give `path:line`, or code.", place[1])
    snippet = read_snippet(project, given)
    language = project.registry.languages.of_path(snippet.path) or (like and like.language)
    return Spared(snippet.path or (like.path if like else ""), language, snippet.data)


def spared_place(project: Project, name: str, line: int) -> Spared:
    data = project.files.read(name)
    if not 0 < line <= len(data.splitlines()):
        raise GuardlintError("the file has no such line. Check the number.", name, line)
    languages = project.registry.languages
    return Spared(name, languages.of_path(name) or languages.of_shebang(data), data, line)


def _path(snippet: Snippet, language: Language) -> str:
    suffix = os.path.splitext(snippet.path)[1].lower()
    markup = language.name == "typescript" and re.search(rb"</|/>", snippet.data)
    default = ".tsx" if markup else "".join(language.suffixes[:1])
    return f"<example>{suffix if suffix in language.suffixes else default}"


def _source(snippet: Snippet, language: Language) -> Source:
    """Parse a snippet. A handler that is given alone gets a `try` before it."""
    plain = Source(_path(snippet, language), snippet.data, language)
    handlers = (each for each in language.contexts if each.kind == t.HANDLER)
    tried = (
        Source(plain.path, c.before.encode() + plain.data + c.after.encode(), language)
        for c in handlers
    )
    return (
        next(filter(is_sound, tried), plain)
        if re.match(rb"catch\b|except\b", plain.data)
        else plain
    )


def _is_misread(source: Source) -> bool:
    """Say whether `f(a=1)` parsed as an assignment, which shows that the language is wrong."""
    lists = (node for node in source.root.walk() if node.kind == t.ARGUMENTS)
    return any(child.kind == t.ASSIGN for node in lists for child in node.children)


def _likeness(one: bytes, other: bytes) -> float:
    return SequenceMatcher(None, words(one), words(other)).quick_ratio()
