"""The tests that a change touched, on both its sides."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from posixpath import basename

from guardlint.ratchet.change.difference import Difference
from guardlint.ratchet.change.sides import read_sides
from guardlint.ratchet.change.suite.reading import Function, Test, functions_in, tests_in
from guardlint.scan.scan import Job
from guardlint.syntax.embedding import with_sections
from guardlint.syntax.source import Source, words
from guardlint.tuples import NamedTuple

_TEST_AFFIXES = r"^test_|[._-](?:test|spec|cy|e2e)$|Tests?$"
_MOST_NAMED = 3


class SwitchedOff(NamedTuple):
    """Tests that are still there, and can no longer fail."""

    path: str
    line: int
    why: str
    names: tuple[str, ...]
    # Where a comment may give the reason: each is a file, a first line and a last.
    places: tuple[tuple[str, int, int], ...]

    @property
    def detail(self) -> str:
        return f"{listed(self.names)}: {self.why}"


class Suite:
    """The tests and their helpers in the files that a change touched."""

    def __init__(self, change: Difference) -> None:
        self.change, self.files = change, change.now.project.files
        project = change.now.project
        self.facts = project.facts()
        before, after, _ = read_sides(change, self._read)
        self.before = [each for each in before if isinstance(each, Test)]
        self.after = [each for each in after if isinstance(each, Test)]
        self.functions = [each for each in after if isinstance(each, Function)]
        self.old_functions = [each for each in before if isinstance(each, Function)]

    def _read(self, file: Source, job: Job) -> Iterator[Test | Function]:
        if self.facts.is_test(file.path) or (file.language and file.language.tests.inline):
            for source in with_sections(file):
                yield from tests_in(source)
                yield from functions_in(source)

    @cached_property
    def live_now(self) -> Counter[str]:
        running = [each.assertions for each in self.after if not each.unfound]
        used = [each.assertions for each in self.functions if self.is_used(each.name)]
        return Counter(text for each in (*running, *used) for text in each.live)

    @cached_property
    def live_then(self) -> Counter[str]:
        tests = [each.assertions for each in self.before]
        functions = [each.assertions for each in self.old_functions]
        return Counter(text for each in (*tests, *functions) for text in each.live)

    def is_used(self, name: str) -> bool:
        return bool(name) and self._uses[name.encode()] > 1

    @cached_property
    def _uses(self) -> Counter[bytes]:
        """How often each word stands in the changed files. A second definition is no use."""
        uses: Counter[bytes] = Counter()
        for job in self.change.changed_now:
            if job.language and job.language.tests.definition:
                with suppress(OSError):  # `dodges` names it as a problem
                    data = re.sub(rb"(?m)^[ \t]*(?:#|//).*", b"", self.files.read(job.name))
                    defined = re.findall(job.language.tests.subject, data)
                    uses.update(words(data))
                    uses.subtract(Counter(defined) - Counter(set(defined)))
        return uses

    @cached_property
    def gone(self) -> tuple[set[bytes], set[str]]:
        """The names and the files' stems that the change removed from the code under test."""
        change = self.change
        defined: set[bytes] = set()
        stems = set()
        for job in change.changed_then:
            if job.language and not self.facts.is_test(job.name):
                data = change.then.project.files.read(job.name)
                defined.update(re.findall(job.language.tests.subject, data))
                if job.name not in change.jobs_now and job.name not in change.renamed:
                    stems.add(_stem(job.name))
        for job in change.changed_now:
            if defined and job.language and not self.facts.is_test(job.name):
                with suppress(OSError):  # `dodges` names it as a problem
                    data = self.files.read(job.name)
                    defined.difference_update(re.findall(job.language.tests.subject, data))
        return defined, stems

    def lost_its_subject(self, old: Test) -> bool:
        names, stems = self.gone
        return bool(names.intersection(old.body.split())) or _stem(old.path) in stems


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(f"`{name}`" for name in names[:_MOST_NAMED]) + more


def _stem(path: str) -> str:
    return re.sub(_TEST_AFFIXES, "", basename(path).rpartition(".")[0])
