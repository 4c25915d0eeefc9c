"""Read what the user gives as `--bad`, `--good` and `--not`: code, a file, or a place in one."""

from __future__ import annotations

import os
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple, TypeVar

from guardlint.learn.candidate import Spared
from guardlint.learn.incident import Incident, Pair
from guardlint.model import GuardlintError, suggestion
from guardlint.patterns.compile import is_sound
from guardlint.project.discovery import targets
from guardlint.project.project import Project
from guardlint.project.workers import Failure, in_workers, isolated
from guardlint.syntax import tree as t
from guardlint.syntax.language import Language
from guardlint.syntax.source import BOM, Source, words

Result = TypeVar("Result")
_MOST_BYTES = 400_000
# Where nothing else tells, an example is in none of these.
_RARER = ("go", "java", "kotlin")
# How code in these languages starts. Another grammar may accept it too, and mean something else.
_TELLTALES = {
    "yaml": rb"\s*(?:- )?[\w.-]+:\s",
    "sql": rb"(?i)\s*(?:select\s.*\sfrom|insert into|delete from|update \S+ set"
    rb"|(?:create|alter|drop) (?:unique )?(?:table|index))\s",
    "bash": rb"\s*(?!return |yield )[a-z][\w-]*(?: [\w./:-]+)* --?[a-zA-Z]",
}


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


def language_named(project: Project, name: str) -> Language:
    known = project.registry.languages
    if language := known.named(name):
        return language
    raise GuardlintError(f"there is no language `{name}`. {suggestion(name, known.all)}")


def able_languages(
    project: Project, among: Sequence[Language], test: Callable[[Language], bool]
) -> list[Language]:
    """Return the languages that pass a test which parses; of these, or of all with patterns."""
    among = among or [each for each in project.registry.languages.all.values() if each.contexts]
    results = in_workers(lambda number: test(among[number]), range(len(among)))
    return [among[number] for number in sorted(n for n, result in results if result is True)]


def likeliest(project: Project, possible: Sequence[Language], code: bytes) -> list[Language]:
    """Return the language that some code is in, or all that it may be in where nothing tells.

    Shell and YAML accept almost any text, so they need evidence that a programming language does not.
    """
    for each in possible:
        if re.match(_TELLTALES.get(each.name, rb"(?!)"), code):
            return [each]
    word = max(words(re.sub(rb"\$[A-Z_]+", b"", code)), key=len, default=b"")
    files: Counter[str] = Counter()
    using: Counter[str] = Counter()
    for name, language in targets(project) if len(possible) > 1 else ():
        if language in possible and language is not None:
            files[language.name] += 1
            using[language.name] += word in project.files.read(name, _MOST_BYTES)
    strict = [each for each in possible if each.names]
    among = strict or [each for each in possible if not each.names] or possible
    ranked = sorted(
        among, key=lambda each: (-using[each.name], -files[each.name], each.name in _RARER)
    )
    if using[ranked[0].name] or not strict:
        return ranked[:1]
    return [each for each in ranked if files[each.name]] or ranked


def in_isolation(project: Project, function: Callable[[], Result]) -> Result:
    """Call something that parses. Its own errors are raised here, as is a parser's crash."""

    def guarded() -> tuple[Result | None, str]:
        try:
            return function(), ""
        except GuardlintError as error:
            return None, str(error)

    outcome = isolated(guarded, 3 * project.settings.seconds)
    if isinstance(outcome, Failure):
        raise GuardlintError(f"the code could not be read: {outcome.cause}. Give a shorter part.")
    if outcome[1]:
        raise GuardlintError(outcome[1])
    return outcome[0]  # type: ignore[return-value]


def _path(snippet: Snippet, language: Language) -> str:
    suffix = os.path.splitext(snippet.path)[1].lower()
    markup = language.name == "typescript" and re.search(rb"</|/>", snippet.data)
    default = ".tsx" if markup else "".join(language.suffixes[:1])
    return f"<example>{suffix if suffix in language.suffixes else default}"


def _source(snippet: Snippet, language: Language) -> Source:
    """A handler that is given alone gets a `try` before it."""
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
    """`f(a=1)` is an assignment in some languages, and nobody who writes it means that."""
    lists = (node for node in source.root.walk() if node.kind == t.ARGUMENTS)
    return any(child.kind == t.ASSIGN for node in lists for child in node.children)


def _likeness(one: bytes, other: bytes) -> float:
    return SequenceMatcher(None, words(one), words(other)).quick_ratio()
