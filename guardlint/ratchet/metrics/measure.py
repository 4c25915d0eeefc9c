"""Take a metric's measures: each thing that is over its threshold, with its value."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from guardlint.engine.identity import WHOLE_FILE, digest
from guardlint.engine.rule import Guard
from guardlint.engine.scope import applies
from guardlint.model import GuardlintError, Problem
from guardlint.output.plain import counted
from guardlint.patterns.compile import is_sound
from guardlint.ratchet.metrics.coverage import coverage
from guardlint.ratchet.metrics.duplicates import duplicates
from guardlint.ratchet.metrics.functions import code_lines, functions, most_complexity
from guardlint.ratchet.metrics.reports import reported
from guardlint.ratchet.metrics.settings import (
    COMPLEXITY,
    COVERAGE,
    DUPLICATED,
    FILE_LENGTH,
    FUNCTION_LENGTH,
    Metric,
)
from guardlint.ratchet.metrics.syntax_errors import intact_functions, unparsed_functions
from guardlint.ratchet.run import Run
from guardlint.scan.discovery import Target, is_excluded, targets
from guardlint.scan.file_cache import FileCache
from guardlint.scan.retries import unless_fatal
from guardlint.scan.scan import failed
from guardlint.syntax.conventions import Measures
from guardlint.syntax.embedding import with_sections
from guardlint.syntax.language import Language
from guardlint.syntax.source import BOM, Source
from guardlint.system.workers import Failure
from guardlint.tuples import NamedTuple

# The path of a measure of the project as a whole.
PROJECT = "."
ANONYMOUS = "anonymous"
_MOST_QUOTED = 3


class Measure(NamedTuple):
    path: str
    identity: str
    amount: float
    line: int
    # The value in words.
    detail: str
    # A digest of what was measured.
    mark: str = ""


class Measured(NamedTuple):
    found: list[Measure]
    problems: list[Problem]
    # False where a report could not be read, so that nothing is known of any file.
    complete: bool = True
    # For each file with a syntax error, the names of the functions that it leaves intact.
    damaged: Mapping[str, Sequence[str]] = {}


class _OfFile(NamedTuple):
    measures: list[Measure]
    # The names of the functions that a syntax error leaves intact; None if there is no error.
    intact: list[str] | None = None


def measure(run: Run, metric: Metric, guard: Guard) -> Measured:
    """Measure the run's files. `guard` holds the scope that the settings give the metric."""
    project = run.project
    facts = project.facts()

    def in_scope(name: str) -> bool:
        return not is_excluded(project, name) and applies(guard, name, facts)

    def code_files(paths: Sequence[str]) -> list[Target]:
        return [each for each in targets(project, paths) if _is_code(each) and in_scope(each.name)]

    if metric.reports:
        try:
            found = list(_from_reports(run, metric))
        except GuardlintError as error:
            return Measured([], [Problem(error.path, error.cause)], complete=False)
        if metric.lesson != COVERAGE:
            found = [each for each in found if run.covers(each.path) and in_scope(each.path)]
        return Measured(found, [])
    result = Measured([], [])
    wanted = code_files(run.paths)
    contents = _read(run, wanted, result.problems)
    if metric.key == FILE_LENGTH:
        contents = {
            n: data for n, data in contents.items() if len(data.splitlines()) > metric.limit
        }
    if metric.key == DUPLICATED:
        rest = [] if run.is_whole or not contents else code_files(())
        others = _read(run, rest, []) if rest else {}
        result.found.extend(_duplicated(contents, others, [*wanted, *rest], metric.limit))
    else:
        wanted = [target for target in wanted if target.name in contents]
        return _of_parsed_files(run, metric, wanted, contents, result.problems)
    return result


def _is_code(target: Target) -> bool:
    return _measures(target.language) is not None


def _measures(language: Language | None) -> Measures | None:
    """A host that is not measured itself, as a notebook is not, has the measures of its sections."""
    if language is None:
        return None
    sections = (each.language.measures for each in language.embedded if each.is_section)
    return language.measures or next(sections, None)


def _own_code(file: Source) -> bytes:
    """Return what counts of a file. If that is its sections, each of their lines keeps its number."""
    if file.language is None or file.language.measures:
        return file.data
    lines = [b""] * len(file.line_starts)
    for source in list(with_sections(file))[1:]:
        for start, line in zip(source.line_starts, source.data.splitlines(), strict=False):
            lines[source.line_in_file(start) - 1] += line
    return b"\n".join(lines)


def _read(run: Run, wanted: Sequence[Target], problems: list[Problem]) -> dict[str, bytes]:
    files, most = run.project.files, run.checker.most_bytes
    files.preload(target.name for target in wanted)
    contents = {}
    for name, language in wanted:
        try:
            data = files.read(name, most + 1)
        except OSError as error:
            problems.append(failed(name, f"it cannot be read ({error.strerror})"))
            continue
        if len(data) > most:
            problems.append(failed(name, f"it has over {most / 1e6:g} MB, too many to measure"))
        elif data.count(0, 0, 8000) * 8 > len(data[:8000]):
            problems.append(failed(name, "it holds NUL bytes throughout, as UTF-16 does"))
        elif not (language and language.is_minified(data)):
            contents[name] = data.removeprefix(BOM).replace(b"\r\n", b"\n")
    return contents


def _long_file(file: Source, limit: int) -> Iterator[Measure]:
    is_measured = file.language and file.language.measures
    sources = [file] if is_measured else list(with_sections(file))[1:]
    if (lines := sum(map(_written_lines, sources))) > limit:
        detail = f"it has {lines} lines of code"
        yield Measure(file.path, WHOLE_FILE, lines, 1, detail, digest(file.data, 3))


def _written_lines(source: Source) -> int:
    lines = zip(source.line_starts, source.uncommented.splitlines(), strict=False)
    return sum(1 for start, line in lines if line.strip() and not source.is_scaffolding(start))


def _duplicated(
    contents: dict[str, bytes], others: dict[str, bytes], files: list[Target], limit: int
) -> Iterator[Measure]:
    languages = dict(files)
    measures = {name: found for name, each in files if (found := _measures(each))}

    def code(of: dict[str, bytes]) -> dict[str, bytes]:
        found = {}
        for name, data in of.items():
            with suppress(GuardlintError):  # the check of the file says why it cannot be read
                found[name] = _own_code(Source(name, data, languages[name]))
        return found

    for name, lines, line, twin in duplicates(code(contents), code(others), limit + 1, measures):
        detail = f"{lines} lines of this file are repeated, these at {twin}"
        yield Measure(name, WHOLE_FILE, lines, line, detail, digest(contents[name], 3))


def _of_parsed_files(
    run: Run,
    metric: Metric,
    wanted: list[Target],
    contents: dict[str, bytes],
    problems: list[Problem],
) -> Measured:
    """Take the measures that need a file's tree, which is slow to build, so they are cached."""
    project = run.project
    cached = project if project.cache.pays_for(len(wanted)) else project.without_cache()
    stored = FileCache(cached, _OfFile, "metric", repr(metric))
    stamps = {name: digest(contents[name], 16) for name, _ in wanted}
    results = {name: stored.get(name, stamp) for name, stamp in stamps.items()}
    todo = [each for each in wanted if results[each.name] is None]

    def over(target: Target) -> _OfFile:
        file = Source(target.name, contents[target.name], target.language)
        if metric.key == FILE_LENGTH:
            return _OfFile(list(_long_file(file, metric.limit)))
        return _OfFile(*_of_functions(file, metric))

    seconds = project.settings.seconds
    fresh = unless_fatal(over, todo, lambda each: (project.files, each.name), run.jobs, seconds)
    for (name, _), found in fresh:
        if isinstance(found, Failure):
            problems.append(failed(name, found.cause))
        else:
            results[name] = found
            stored.put(name, stamps[name], found)
    stored.save()
    done = {name: each for name, each in results.items() if each is not None}
    measures = [one for each in done.values() for one in each.measures]
    damaged = {name: each.intact for name, each in done.items() if each.intact is not None}
    return Measured(measures, problems, damaged=damaged)


def _of_functions(file: Source, metric: Metric) -> tuple[list[Measure], list[str] | None]:
    """Return what is too large and, if there is a syntax error, the functions that it spares."""
    sources = list(with_sections(file))
    large = [each for source in sources for each in _large_functions(source, metric)]
    broken = [source for source in sources if not is_sound(source)]
    if not broken:
        return large, None
    large += [each for source in broken for each in _large_unparsed(source, metric)]
    return large, [name for source in sources for name in intact_functions(source)]


def _large_unparsed(source: Source, metric: Metric) -> Iterator[Measure]:
    """Measure a function that does not parse. It may be valid code, so the baseline can hold it."""
    measures = source.language.measures if source.language else None
    if measures is None:
        return
    for start, end in unparsed_functions(source, measures):
        code = source.data[start:end]
        if metric.key == COMPLEXITY:
            amount = most_complexity(code, measures)
        else:
            amount = code_lines(source, start, end)
        if amount > metric.limit:
            detail = f"the code here does not parse, so it counts as one function of {amount}"
            line = source.line_in_file(start)
            yield Measure(source.path, "unparsed", amount, line, detail, digest(code, 3))


def _large_functions(source: Source, metric: Metric) -> Iterator[Measure]:
    measures = source.language.measures if source.language else None
    if measures is None:
        return
    longer_than = metric.limit if metric.key == FUNCTION_LENGTH else None
    wording = "a complexity of {}" if metric.key == COMPLEXITY else "{} lines of code"
    for each in functions(source, measures, longer_than):
        amount = each.complexity if metric.key == COMPLEXITY else each.lines
        if amount > metric.limit and not source.is_scaffolding(each.node.start):
            name = each.name
            subject = f"`{name}`" if name else "it"
            detail = f"{subject} has {wording.format(amount)}"
            mark = digest(source.data[each.node.start : each.node.end], 3)
            identity = f"function:{name or ANONYMOUS}"
            yield Measure(source.path, identity, amount, each.line, detail, mark)


def _from_reports(run: Run, metric: Metric) -> Iterator[Measure]:
    if metric.lesson == COVERAGE:
        percent = coverage(run.project, metric.reports)
        yield Measure(PROJECT, WHOLE_FILE, percent, 1, f"{percent:g}% of the lines are covered")
        return
    for path, errors in sorted(reported(run.project, metric).items()):
        quoted = "".join(f"\nline {line}: {text}" for line, text in errors[:_MOST_QUOTED])
        detail = f"{metric.key} has {counted(len(errors), 'error')} here{quoted}"
        mark = digest(ascii(errors).encode(), 3)
        yield Measure(path, WHOLE_FILE, len(errors), max(errors[0][0], 1), detail, mark)
