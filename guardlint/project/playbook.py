"""Load a folder of lessons, compiling only those that the cache has not seen."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from guardlint.engine.identity import digest
from guardlint.lessons.lesson import Lesson
from guardlint.model import GuardlintError
from guardlint.project.cache import Cache
from guardlint.project.codec import decode_lesson, encode_lesson
from guardlint.project.files import Files, read_text
from guardlint.project.plugins import Registry

_MOST_ERRORS = 10


def lesson_files(files: Files, folder: str) -> list[str]:
    return [name for name in files.under(folder) if is_lesson_file(name, folder)]


def is_lesson_file(name: str, folder: str) -> bool:
    base = name.rpartition("/")[2].lower()
    hidden = base.startswith(".")  # editors' locks, and macOS's resource forks
    return (
        name.startswith(f"{folder}/")
        and base.endswith(".md")
        and base != "readme.md"
        and not hidden
    )


def load_lessons(
    files: Files, names: Sequence[str], registry: Registry, cache: Cache, key: str
) -> list[Lesson]:
    """Compile lessons, or raise an error that lists what is wrong with each."""
    files.preload(names)
    stored = cache.load("lessons", key) if names else {}
    lessons: dict[str, Lesson] = {}
    errors: list[GuardlintError] = []
    for name in names:
        try:
            text = read_text(files, name)
            entry = digest(f"{name}\0{text}".encode(errors="surrogateescape"), 16)
            if entry in stored:
                lessons[entry] = decode_lesson(stored[entry])
            else:
                from guardlint.lessons.read import read_lesson

                lessons[entry] = read_lesson(text, name, registry.languages, registry.coded)
        except GuardlintError as error:
            errors.append(error)
    if errors:
        first, more = errors[0], [str(error) for error in errors[1:_MOST_ERRORS]]
        raise GuardlintError("\n".join([first.cause, *more]), first.path, first.line)
    if cache.folder and lessons.keys() - stored.keys():
        rows = {entry: stored.get(entry) or encode_lesson(each) for entry, each in lessons.items()}
        cache.store(rows, "lessons", key)
    return list(lessons.values())


def refuse_clashes(lessons: Iterable[Lesson]) -> None:
    """An id or alias must name one lesson."""
    owners: dict[str, Lesson] = {}
    for lesson in lessons:
        for name in (lesson.id, *lesson.aliases):
            other = owners.setdefault(name.lower(), lesson)
            # A lesson beside one that has absorbed it is a merge that was interrupted: both run.
            absorbed = lesson.id != other.id and {lesson.id, other.id} & {
                *lesson.aliases,
                *other.aliases,
            }
            if other is not lesson and not absorbed:
                cause = f"`{name}` also names {other.path}. Rename one of the two."
                raise GuardlintError(cause, lesson.path, 1)
