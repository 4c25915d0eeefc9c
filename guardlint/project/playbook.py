"""Load a folder of lessons, compiling only those that the cache has not seen."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from guardlint.engine.identity import digest
from guardlint.lessons.lesson import Lesson
from guardlint.model import GuardlintError
from guardlint.project.plugins import Registry, load_plugins
from guardlint.system.cache import Cache
from guardlint.system.codec import codec_for
from guardlint.system.files import Files, WorkTree, read_text

_MOST_ERRORS = 10
_SECONDS_TO_COMPILE = 10
_LESSON = codec_for(Lesson)


def lesson_files(files: Files, folder: str) -> list[str]:
    return [name for name in files.under(folder, links=True) if is_lesson_file(name, folder)]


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
    entries: dict[str, str] = {}
    fresh: list[tuple[str, str]] = []
    errors: dict[str, GuardlintError] = {}
    for name in names:
        try:
            text = read_text(files, name)
        except GuardlintError as error:
            errors[name] = error
            continue
        entries[name] = _entry(name, text)
        if entries[name] not in stored:
            fresh.append((name, text))
    if fresh:
        stored |= _from_build(files, registry, [entries[name] for name, _ in fresh])
        fresh = [(name, text) for name, text in fresh if entries[name] not in stored]
    for name, result in _compiled(fresh, registry):
        if isinstance(result, GuardlintError):
            errors[name] = result
        else:
            stored[entries[name]] = result
    if errors:
        first, *more = [errors[name] for name in names if name in errors][:_MOST_ERRORS]
        raise GuardlintError("\n".join([first.cause, *map(str, more)]), first.path, first.line)
    if fresh:
        cache.store({entry: stored[entry] for entry in entries.values()}, "lessons", key)
    return [_LESSON.decode(stored[entry]) for entry in entries.values()]


def _from_build(files: Files, registry: Registry, entries: Iterable[str]) -> dict[str, object]:
    # A plugin can change what a language or a coded rule is.
    if registry.code or not (isinstance(files, WorkTree) and files.root == registry.shipped.parent):
        return {}
    from guardlint.project.precompiled import precompiled

    return {entry: row for entry in entries if (row := precompiled(entry))}


def precompile(folder: Path, *, for_checkout: bool) -> None:
    """Write the built-in lessons to a folder as they compile. The package's build calls this."""
    from guardlint.project.precompiled import write_rows

    registry = load_plugins()
    files = WorkTree(registry.shipped.parent)
    texts = {name: read_text(files, name) for name in lesson_files(files, registry.shipped.name)}
    rows = {}
    for name, result in _compiled(list(texts.items()), registry):
        if isinstance(result, GuardlintError):
            raise result
        rows[_entry(name, texts[name])] = result
    write_rows(folder, rows, for_checkout=for_checkout)


def _entry(name: str, text: str) -> str:
    return digest(f"{name}\0{text}".encode(errors="surrogateescape"), 16)


def _compiled(texts: list[tuple[str, str]], registry: Registry) -> Iterator[tuple[str, object]]:
    """Yield each lesson's name with its row for the cache, or with its error.

    This always takes workers: a pattern can crash or hang a parser, just as a source file can.
    """
    if not texts:
        return
    from guardlint.lessons.read import read_lesson
    from guardlint.system.workers import Failure, cores, in_workers

    def row(item: tuple[str, str]) -> object:
        name, text = item
        try:
            return _LESSON.encode(read_lesson(text, name, registry.languages, registry.coded))
        except GuardlintError as error:
            return error

    causes = {
        "timeout": f"compiling it took over {_SECONDS_TO_COMPILE} seconds",
        "crash": "the parser crashed on it",
    }
    for (name, _), result in in_workers(row, texts, cores(), _SECONDS_TO_COMPILE):
        if isinstance(result, Failure):
            cause = causes.get(result.kind, result.cause)
            yield name, GuardlintError(f"{cause}. Simplify the lesson's patterns.", name)
        else:
            yield name, result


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
