"""Find the tests that a change deleted while their subject stays."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from operator import attrgetter
from posixpath import basename
from typing import NamedTuple

from guardlint.engine.identity import digest
from guardlint.project.facts import ProjectFacts
from guardlint.ratchet.change.difference import Difference, Loosening
from guardlint.ratchet.change.dodges import code_at
from guardlint.ratchet.change.sides import read_sides
from guardlint.ratchet.leftovers import leftovers
from guardlint.scan.scan import Job
from guardlint.syntax import tree as t
from guardlint.syntax.embedding import with_sections
from guardlint.syntax.source import Source, words

_TEST_AFFIXES = r"^test_|[._-](?:test|spec|cy|e2e)$|Tests?$"
_MOST_NAMED = 3
# A test survives if it was moved, edited, moved and edited, or renamed.
_SAME_TEST = (
    attrgetter("name", "body"),
    attrgetter("path", "name"),
    attrgetter("name"),
    attrgetter("body"),
)


class _Test(NamedTuple):
    path: str
    name: str
    # A digest of its code without its name, and the words of that code.
    body: str
    words: frozenset[bytes]


def deleted_tests(change: Difference) -> Iterator[Loosening]:
    project = change.now.project
    facts = ProjectFacts(project.files, project.settings, project.registry.languages)

    def read(file: Source, job: Job) -> Iterator[_Test]:
        if facts.is_test(file.path):
            for source in with_sections(file):
                yield from _tests(source)

    before, after, _ = read_sides(change, read)
    deleted = leftovers(before, after, *_SAME_TEST)
    if not deleted:
        return
    gone_names, gone_stems = _gone(change, facts)
    by_file: dict[str, list[str]] = {}
    for test in deleted:
        if not test.words & gone_names and _stem(test.path) not in gone_stems:
            by_file.setdefault(test.path, []).append(f"`{test.name}`")
    for path, names in by_file.items():
        more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        listed = ", ".join(names[:_MOST_NAMED]) + more
        detail = f"a test was deleted while its subject stays: {listed}"
        yield Loosening(change.renamed.get(path, path), 1, detail)


def _tests(file: Source) -> Iterator[_Test]:
    assert file.language is not None
    definition = file.language.tests.definition
    if definition is None:
        return
    for found in re.finditer(definition, file.data):
        if node := code_at(file, found.start()):
            holders = (each for each in (node, *node.ancestors()) if each.end > found.end())
            test = next((each for each in holders if each.kind in (t.FUNCTION, t.CALL)), node)
            code = words(file.data[found.end() : test.end])
            name = found.groups()[-1].decode(errors="replace").replace("\\", "").strip("`")
            yield _Test(file.path, name, digest(b" ".join(code)), frozenset(code))


def _gone(change: Difference, facts: ProjectFacts) -> tuple[set[bytes], set[str]]:
    """Return the names and the files' stems that the change removed from the code under test."""
    defined: set[bytes] = set()
    stems = set()
    for job in change.changed_then:
        if job.language and not facts.is_test(job.name):
            data = change.then.project.files.read(job.name)
            defined.update(re.findall(job.language.tests.subject, data))
            if job.name not in change.jobs_now and job.name not in change.renamed:
                stems.add(_stem(job.name))
    files = change.now.project.files
    for name, job in change.jobs_now.items():
        if defined and job.language and not facts.is_test(name) and name not in change.same:
            with suppress(OSError):
                defined.difference_update(re.findall(job.language.tests.subject, files.read(name)))
    return defined, stems


def _stem(path: str) -> str:
    return re.sub(_TEST_AFFIXES, "", basename(path).rpartition(".")[0])
