"""Read what the user gives as `--bad`, `--good` and `--not`: code, a file, or a place in one."""

from __future__ import annotations

import os
import re
import sys
import textwrap
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, NamedTuple

from guardlint.learn.read.guessing import able_languages, likeliest
from guardlint.learn.read.incident import only_its_code
from guardlint.learn.trial import compiled, in_isolation
from guardlint.learn.values import Incident, Pair, Spared
from guardlint.lessons.keys import keys_in
from guardlint.model import GuardlintError
from guardlint.patterns.compile import is_sound
from guardlint.project.project import Project
from guardlint.scan.discovery import language_of
from guardlint.syntax import tree as t
from guardlint.syntax.language import Language, suffix_of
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
    elif _is_file_name(project, given):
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


def read_rule(project: Project, name: str) -> dict[str, Any]:
    """Return the keys of the rule in a file, or on stdin for `-`."""
    if name != "-" and not os.path.isfile(name):
        raise GuardlintError("there is no such file. Give the rule's file, or `-` for stdin.", name)
    data = sys.stdin.buffer.read(_MOST_BYTES) if name == "-" else read_snippet(project, name).data
    path = "<stdin>" if name == "-" else name
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise GuardlintError("the rule is not UTF-8. Save it as UTF-8.", path) from None
    keys = keys_in(text, path)
    if "languages" in keys:  # so that an error has the user's own line
        in_isolation(project, lambda: compiled(text, project.registry.languages, path))
    return keys


def from_snippets(
    project: Project, bad: Sequence[Snippet], good: Sequence[Snippet], language: str
) -> Incident:
    """Pair each bad example with the good one that is most like it."""
    every = [*bad, *good]
    named = (project.registry.languages.of_path(each.path) for each in every)
    chosen = project.language(language) if language else next(filter(None, named), None)

    def parses(each: Language) -> bool:
        sources = [_source(snippet, each, bool(chosen)) for snippet in every]
        return all(is_sound(one) and (chosen or not _is_misread(one)) for one in sources)

    possible = able_languages(project, [chosen] if chosen else [], parses)
    if not possible:
        raise GuardlintError(
            f"the examples do not all parse as {chosen.name if chosen else 'one language'}. "
            "Give whole statements or expressions."
        )
    first, *others = likeliest(project, possible, bad[0].data)
    parsed = (_source(each, first, bool(chosen)) for each in every)
    whole = in_isolation(project, lambda: [Snippet(each.data, each.path) for each in parsed])
    bad, good = whole[: len(bad)], whole[len(bad) :]
    pairs = []
    for each in bad:
        alike = {x: SequenceMatcher(None, words(each.data), words(x.data)) for x in good}
        like = max(good, key=lambda other: alike[other].quick_ratio(), default=Snippet(b""))
        if like.data == each.data:
            raise GuardlintError("a bad example is also given as a good one. Correct one of them.")
        pairs.append(only_its_code(project, Pair(each.path, first, each.data, like.data)))
    return Incident(pairs, examples=True, also=tuple(each.name for each in others))


def read_spared(project: Project, given: str) -> Spared:
    """Read a `--not`."""
    place = re.fullmatch(r"([^\n]+?):(\d{1,9})(?::\d+)?", given)
    if place and os.path.isfile(place[1]):
        return spared_place(project, project.name_of(Path(place[1])), int(place[2]))
    if place and project.registry.languages.of_path(place[1]) and " " not in place[1]:
        raise GuardlintError("there is no such file. Give `path:line`, or code.", place[1])
    snippet = read_snippet(project, given)
    return Spared(snippet.path, project.registry.languages.of_path(snippet.path), snippet.data)


def in_language_of(like: Pair | Source, spared: Sequence[Spared]) -> list[Spared]:
    """Read the code that came with no file name as other code is read. This parses."""
    found = []
    for each in spared:
        if like.language and not each.language:
            data = _source(Snippet(each.data, like.path), like.language, True).data
            each = Spared(each.path or like.path, like.language, data, each.line)
        found.append(each)
    return found


def spared_place(project: Project, name: str, line: int) -> Spared:
    data = project.files.read(name)
    if not 0 < line <= len(data.splitlines()):
        raise GuardlintError("the file has no such line. Check the number.", name, line)
    return Spared(name, language_of(project, name), data, line)


def _is_file_name(project: Project, text: str) -> bool:
    """Say whether a text is a file's name rather than code, which `query.sql` may be."""
    language = project.registry.languages.of_path(text)
    if language is None or not re.fullmatch(r"[\w./-]+", text):
        return False
    return "/" in text or (text.count(".") == 1 and bool(language.interpreters))


def _source(snippet: Snippet, language: Language, is_named: bool) -> Source:
    """Parse a snippet, with any of the language's grammars. A lone handler gets its `try`."""
    own = suffix_of(snippet.path)
    usual = own if own in language.suffixes else "".join(language.suffixes[:1])
    suffixes = dict.fromkeys([usual, *(each.suffix for each in language.contexts if each.suffix)])
    tried = [Source(f"<example>{suffix}", snippet.data, language) for suffix in suffixes]
    if re.match(rb"(?:catch|except|rescue)\b", snippet.data):
        handlers = (each for each in language.contexts if each.kind == t.HANDLER)
        codes = (each.before.encode() + snippet.data + each.after.encode() for each in handlers)
        tried = [*(Source(tried[0].path, code, language) for code in codes), *tried]
    elif is_named and not tried[0].root.children:  # its code needs an opening mark
        plain = (each for each in language.contexts if not (each.kind or each.unless))
        tried = [
            Source(tried[0].path, x.before.encode() + snippet.data + x.after.encode(), language)
            for x in plain
        ]
    return next(filter(is_sound, tried), tried[-1])


def _is_misread(source: Source) -> bool:
    """Say whether `f(a=1)` parsed as an assignment, or as nothing: then the language is wrong."""
    lists = (node for node in source.root.walk() if node.kind == t.ARGUMENTS)
    return not source.root.children or any(
        x.kind == t.ASSIGN for node in lists for x in node.children
    )
