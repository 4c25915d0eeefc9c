"""Recognise lessons whose patterns differ in one word, and name what they have in common."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, count, takewhile

from guardlint.consolidate.candidates import queries_of
from guardlint.consolidate.proposal import listed
from guardlint.engine.rule import Query
from guardlint.lessons.lesson import Lesson
from guardlint.patterns.compare import HOLES
from guardlint.patterns.pattern import Pattern
from guardlint.syntax import tree as t

_WORDLESS = (*HOLES, t.NUMBER, t.CONSTANT, t.TOKEN, t.ASSIGN)
# In YAML these are text, and say as little of a mistake as a constant does.
_CONSTANTS = ("true", "false", "null")
# A regular expression's escapes, classes, counts and groups' openings, and else its words.
_REGEX_PARTS = r"(\\.|\[(?:\\.|[^]])*]|\{[^}]*}|\(\?\w*(?:<\w+>)?|\W)|(\w+)"
# Past this a lesson is too long to read, and the family goes on in another.
_MOST_PATTERNS = 100
_GAP = Pattern("gap")
_FILLER_WORDS = frozenset({"no", "not", "avoid", "ban", "never", "dont", "use", "in", "of", "to"})


def families(
    lessons: Iterable[Lesson], *, by_owner: bool = False, shared_words: int = 1
) -> list[list[Lesson]]:
    """Return groups whose patterns differ in one word, largest first. No lesson is in two.

    `by_owner` also joins the methods of one object where their arguments are written differently.
    """
    groups: dict[Pattern, list[Lesson]] = {}
    words: dict[tuple[Pattern, str], set[str]] = {}
    for lesson in lessons:
        each = [dict(_shapes(_spelling(q), by_owner, shared_words)) for q in queries_of(lesson)]
        for shape in each[0]:
            if all(shape in other for other in each):
                groups.setdefault(shape, []).append(lesson)
                words[shape, lesson.id] = {other[shape] for other in each}
    found, placed = [], set[str]()
    for shape, group in sorted(groups.items(), key=lambda item: len(item[1]), reverse=True):
        for members in _in_portions(lesson for lesson in group if lesson.id not in placed):
            # Two rules about one call, under different conditions, are no family.
            if len(members) > 1 and len({w for x in members for w in words[shape, x.id]}) > 1:
                found.append(members)
                placed.update(lesson.id for lesson in members)
    return found


def is_family(lesson: Lesson) -> bool:
    """Say whether each of a lesson's patterns answers to an id of its own."""
    aliases = {query.aliases for query in queries_of(lesson)}
    return len(aliases) > 1 and all(aliases)


def family_id(members: Sequence[Lesson], taken: Collection[str]) -> str:
    """Return a new id. A member's own would come to stand for the others' patterns too."""
    parts = [re.split(r"[-_.]", member.id.lower()) for member in members]
    shared = _in_all(parts)
    if not set(shared) - _FILLER_WORDS:
        spelt = [_words(_spelling(q)) for member in members for q in queries_of(member)]
        common = " ".join(_in_all(spelt))
        shared = [*shared, *re.findall(r"[a-z0-9]+", common.lower())[:3]] or parts[0]
    stem = "-".join(shared).strip("-+")
    names = chain([stem, f"{stem}-family"], (f"{stem}-{n}" for n in count(2)))
    return next(name for name in names if name not in taken and name != "readme")


def family_title(members: Sequence[Lesson]) -> str:
    """Return one title that is true of each member's findings: "No a, b or c in handlers"."""
    titles = [title.split() for title in dict.fromkeys(member.title for member in members)]
    before = _alike(titles)
    after = _alike([words[before:][::-1] for words in titles])
    middles = [" ".join(words[before : len(words) - after]) for words in titles]
    if not (before or after) or not all(middles) or any(m.count("`") % 2 for m in middles):
        return listed([" ".join(words) for words in titles], "/").replace(" / ", "; ")
    end = titles[0][len(titles[0]) - after :]
    return " ".join([*titles[0][:before], listed(middles, "or"), *end])


def wider_patterns(lesson: Lesson) -> Iterator[str]:
    """Yield a family's first pattern with a hole in the place of each word that not all have."""
    queries = [query for query in queries_of(lesson) if query.pattern]
    spelt = [_words(query.pattern) for query in queries if query.pattern]
    if not spelt:
        return
    for word in spelt[0]:
        if word and not all(word in each for each in spelt):
            text = queries[0].text
            for found in re.finditer(rf"(?<![\w$]){re.escape(word)}(?!\w)", text):
                yield f"{text[: found.start()]}$_{text[found.end() :]}"


def _in_all(spellings: Sequence[Collection[str]]) -> list[str]:
    """Return the words of the first that all the others have too."""
    return [word for word in spellings[0] if all(word in each for each in spellings)]


def _alike(titles: Sequence[Sequence[str]]) -> int:
    """Return the number of words with which all titles start."""
    return len(list(takewhile(lambda words: len(set(words)) == 1, zip(*titles, strict=False))))


def _in_portions(lessons: Iterable[Lesson]) -> list[list[Lesson]]:
    portions: list[list[Lesson]] = []
    room = 0
    for lesson in lessons:
        size = len({query.text for query in queries_of(lesson)})
        if size > room:
            portions.append([])
            room = _MOST_PATTERNS
        portions[-1].append(lesson)
        room -= size
    return portions


def _spelling(query: Query) -> Pattern:
    """Return a query's pattern, or a regular expression as a row of words and other marks."""
    parts = re.findall(_REGEX_PARTS, query.text) if query.kind in ("text", "comment") else ()
    row = (Pattern(t.NAME, word) if word else Pattern(t.TOKEN, mark) for mark, word in parts)
    return query.pattern or Pattern(query.kind, children=tuple(row))


def _shapes(pattern: Pattern, by_owner: bool, shared_words: int) -> Iterator[tuple[Pattern, str]]:
    """Yield the pattern without each word in turn, and that word, if enough words remain."""
    if len(_words(pattern)) <= shared_words:
        return
    pattern = _unnamed(pattern)
    yield from _with_gap(pattern)
    callee = pattern.children[0] if pattern.kind == t.CALL else pattern
    if by_owner and callee.kind == t.MEMBER and _words(callee.children[0]):
        yield callee.children[0], callee.children[-1].value


def _with_gap(pattern: Pattern) -> Iterator[tuple[Pattern, str]]:
    if _is_word(pattern) and not pattern.children:
        yield _GAP, pattern.value
    parts = pattern.children
    for index, part in enumerate(parts):
        for changed, word in _with_gap(part):
            yield pattern._replace(children=(*parts[:index], changed, *parts[index + 1 :])), word


def _unnamed(pattern: Pattern) -> Pattern:
    value = "" if pattern.kind in HOLES else pattern.value
    return pattern._replace(value=value, children=tuple(map(_unnamed, pattern.children)))


def _words(pattern: Pattern) -> list[str]:
    return [part.value for part in pattern.walk() if _is_word(part)]


def _is_word(part: Pattern) -> bool:
    spelt = part.kind == t.STRING or any(map(str.isalpha, part.value))
    return spelt and part.kind not in _WORDLESS and part.value not in _CONSTANTS
