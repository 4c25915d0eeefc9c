"""Read what the user gives as code, a file or a place in one, and tell its language."""

from __future__ import annotations

import os
import re
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, NamedTuple

from guardlint.learn.read.incident import is_code, only_its_code
from guardlint.learn.trial import compiled, in_isolation
from guardlint.learn.values import Incident, Pair, Spared
from guardlint.lessons.keys import keys_in
from guardlint.model import GuardlintError
from guardlint.patterns.compile import is_sound
from guardlint.project.project import Project
from guardlint.scan.discovery import language_of, targets
from guardlint.scan.scan import scan
from guardlint.syntax import tree as t
from guardlint.syntax.language import Language, suffix_of
from guardlint.syntax.source import BOM, Source, words
from guardlint.system.workers import in_workers

_MOST_BYTES = 400_000
_HANDLER = rb"(?:catch|except|rescue)\b"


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
        sources = [parsed(snippet, each, bool(chosen)) for snippet in every]
        return all(is_sound(one) and (chosen or not _is_misread(one)) for one in sources)

    possible = able_languages(project, [chosen] if chosen else [], parses)
    # A call that parses in none of the project's languages may only lack a function around it.
    if not chosen and b"(" in bad[0].data and (own := _needs_a_function(project, possible)):
        with suppress(GuardlintError):
            return from_snippets(project, bad, good, own)
    if not possible:
        raise GuardlintError(
            f"the examples do not all parse as {chosen.name if chosen else 'one language'}. "
            "Give whole statements or expressions."
        )
    first, *others = likeliest(project, possible, bad[0].data)
    sources = (parsed(each, first, bool(chosen)) for each in every)
    whole = in_isolation(project, lambda: [Snippet(each.data, each.path) for each in sources])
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
            data = parsed(Snippet(each.data, like.path), like.language).data
            each = Spared(each.path or like.path, like.language, data, each.line)
        found.append(each)
    return found


def spared_place(project: Project, name: str, line: int) -> Spared:
    data = project.files.read(name)
    if not 0 < line <= len(data.splitlines()):
        raise GuardlintError("the file has no such line. Check the number.", name, line)
    return Spared(name, language_of(project, name), data, line)


def waived_places(project: Project, name: str, paths: Sequence[str]) -> list[Spared]:
    """Return the places at which a comment silences a lesson."""
    silenced = (each.finding for each in scan(project, paths, select=[name]).silenced)
    return [spared_place(project, x.path, x.line) for x in silenced if x.lesson == name]


def able_languages(
    project: Project, among: Sequence[Language], test: Callable[[Language], bool]
) -> list[Language]:
    """Return the languages that pass a test, which may parse. An empty `among` means all."""
    among = among or [each for each in project.registry.languages.all.values() if each.contexts]
    results = in_workers(lambda number: test(among[number]), range(len(among)))
    return [among[number] for number in sorted(n for n, result in results if result is True)]


def likeliest(project: Project, possible: Sequence[Language], code: bytes) -> list[Language]:
    """Return the language that some code is in, or all that it may be in where nothing tells.

    Some languages accept almost any text, so they need evidence that a programming one does not.
    """
    for each in possible:
        if each.opening and re.match(each.opening, code) and not re.match(_HANDLER, code):
            return [each]
    word = max(words(re.sub(rb"\$[A-Z_]+", b"", code)), key=len, default=b"")
    files, using = Counter[str](), Counter[str]()
    for name, language in targets(project) if len(possible) > 1 else ():
        if language in possible and language is not None:
            files[language.name] += 1
            using[language.name] += word in project.files.read(name, _MOST_BYTES)
    programming = [each for each in possible if each.names]
    # Where nothing else tells, loose statements are in a language that scripts are written in.
    ranked = programming or list(possible)
    ranked.sort(key=lambda each: (-using[each.name], -files[each.name], not each.interpreters))
    if not programming or using[ranked[0].name]:
        return ranked[:1]
    return [each for each in ranked if files[each.name]] or ranked


def _needs_a_function(project: Project, possible: Sequence[Language]) -> str:
    """Return the project's main language, if it has no scripts and none of its languages is possible."""
    own = Counter(each.name for _, each in targets(project) if each and is_code(each))
    if not own or any(each.name in own for each in possible):
        return ""
    [(name, _)] = own.most_common(1)
    return "" if project.language(name).interpreters else name


def _is_file_name(project: Project, text: str) -> bool:
    """Say whether a text is a file's name rather than code, which `query.sql` may be."""
    language = project.registry.languages.of_path(text)
    if language is None or not re.fullmatch(r"[\w./-]+", text):
        return False
    return "/" in text or (text.count(".") == 1 and bool(language.interpreters))


def parsed(snippet: Snippet, language: Language, is_named: bool = True) -> Source:
    """Parse a snippet with any of a language's grammars, and with any code that it needs around it."""
    own = suffix_of(snippet.path)
    usual = own if own in language.suffixes else "".join(language.suffixes[:1])
    suffixes = dict.fromkeys([usual, *(each.suffix for each in language.contexts if each.suffix)])
    tried = [Source(f"<example>{suffix}", snippet.data, language) for suffix in suffixes]
    contexts = [x for x in language.contexts if is_named and not (x.kind or x.unless)]
    if re.match(_HANDLER, snippet.data):
        contexts = [each for each in language.contexts if each.kind == t.HANDLER]
    codes = (each.before.encode() + snippet.data + each.after.encode() for each in contexts)
    wrapped = [Source(tried[0].path, code, language) for code in codes]
    # With no children, its code needs an opening mark.
    is_whole = tried[0].root.children and not any(each.kind for each in contexts)
    return next(filter(is_sound, [*tried, *wrapped] if is_whole else [*wrapped, *tried]), tried[-1])


def _is_misread(source: Source) -> bool:
    """Say whether `f(a=1)` parsed as an assignment, or as nothing: then the language is wrong."""
    given = (
        x.kind for node in source.root.walk() if node.kind == t.ARGUMENTS for x in node.children
    )
    return not source.root.children or t.ASSIGN in given
