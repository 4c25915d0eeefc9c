"""Set the base's tests against today's."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from operator import attrgetter
from posixpath import basename
from typing import NamedTuple

from guardlint.project.facts import ProjectFacts
from guardlint.ratchet.change.difference import Difference, Loosening
from guardlint.ratchet.change.sides import read_sides
from guardlint.ratchet.change.suite.assertions import Assertions
from guardlint.ratchet.change.suite.reading import Function, Test, functions_in, tests_in
from guardlint.ratchet.change.suite.selection import Selection
from guardlint.scan.scan import Job
from guardlint.syntax.embedding import with_sections
from guardlint.syntax.source import Source, words

_TEST_AFFIXES = r"^test_|[._-](?:test|spec|cy|e2e)$|Tests?$"
_MOST_NAMED = 3
# Fewer words than this do not tell one test's code from another's.
_TELLING_WORDS = 3
# A test survives if it was moved, edited, renamed, or moved and edited.
_SAME_TEST = (
    attrgetter("path", "holder", "name", "body"),
    attrgetter("name", "body"),
    attrgetter("path", "holder", "name"),
    attrgetter("body"),
    attrgetter("path", "name"),
    attrgetter("name"),
)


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
        return f"{_listed(self.names)}: {self.why}"


class Outcome(NamedTuple):
    switched_off: list[SwitchedOff]
    # Tests that were deleted, or that check less than they did.
    lessened: list[Loosening]


def compare_tests(change: Difference) -> Outcome:
    suite = _Suite(change)
    outcome = Outcome([], [])
    pairs, gone = _paired(suite.before, suite.after)
    for old, new in pairs:
        if suite.ran(old) and not new.is_skipped:
            if off := suite.uncollected(old, new) or suite.gutted(old, new):
                outcome.switched_off.append(off)
            elif what := suite.lessened(old, new):
                outcome.lessened.append(Loosening(new.path, new.line, f"`{new.name}` {what}"))
    deleted: dict[str, list[str]] = {}
    for old in gone:
        if suite.lost_its_subject(old) or suite.lives_on(old):
            continue
        if suite.ran(old) and (off := suite.parked(old)):
            outcome.switched_off.append(off)
        else:
            deleted.setdefault(change.renamed.get(old.path, old.path), []).append(old.name)
    for path, names in deleted.items():
        detail = f"a test was deleted while its subject stays: {_listed(names)}"
        outcome.lessened.append(Loosening(path, 1, detail))
    for setting, path, names in suite.selection.deselected():
        line = setting.line(change.now.project.files)
        places = ((setting.path, line - 1, line), (path, 1, 1 << 30))
        why = f"{setting} keeps the runner from {path}"
        outcome.switched_off.append(SwitchedOff(setting.path, line, why, tuple(names), places))
    return outcome._replace(switched_off=_joined(outcome.switched_off))


class _Suite:
    """The tests and their helpers in the files that a change touched."""

    def __init__(self, change: Difference) -> None:
        self.change, self.files = change, change.now.project.files
        project = change.now.project
        self.facts = ProjectFacts(project.files, project.settings, project.registry.languages)
        self.selection = Selection(change)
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

    def ran(self, old: Test) -> bool:
        return not (old.unfound or old.is_skipped or old.shut_out_at)

    def uncollected(self, old: Test, new: Test) -> SwitchedOff | None:
        def off(line: int, why: str, first: int = 1) -> SwitchedOff:
            return SwitchedOff(
                new.path, line, why, (new.name,), ((new.path, first, new.last_line),)
            )

        if new.shut_out_at:
            return off(new.shut_out_at, "only the tests in focus run")
        # A condition that is written anew may be wider, or narrower.
        for condition in new.conditions.keys() - old.conditions.keys():
            if set(re.findall(r"!?\w+", condition)) - set(
                re.findall(r"!?\w+", " ".join(old.conditions))
            ):
                return off(new.conditions[condition], f"`{condition}` keeps the runner away")
        if self._is_used(new.holder):
            return None
        if new.unfound:
            return off(new.line, new.unfound)
        was, now = self._is_collected(old.path), self._is_collected(new.path)
        if was and not now and not self.selection.asks_for(new.path):
            return off(1, "no runner collects a file of this name")
        return None

    def gutted(self, old: Test, new: Test) -> SwitchedOff | None:
        was, now = old.assertions, new.assertions
        if was == now and old.body == new.body:
            return self._helper_gutted(new)
        lost = set(was.live).difference(now.live)
        if now.exits > was.exits and now.sure < was.sure:
            why = "it returns before its assertions"
        elif any(
            each.startswith(text) or text in each
            for text in now.commented - was.commented
            for each in lost
            if len(text) > 8
        ):
            why = "an assertion was commented out"
        elif was.calls and not (now.calls or now.live):
            why = "nothing in it runs any more"
        elif self._count(was, self.old_functions) and not self._can_fail(now, was):
            why = "no assertion in it can fail any more"
        elif (
            len(now.live) < len(was.live)
            and lost
            and all(self._still_holds(new, each) for each in lost)
        ):
            why = "an assertion in it can no longer fail"
        else:
            return None
        places = ((new.path, new.line - 1, new.last_line),)
        return SwitchedOff(new.path, new.line, why, (new.name,), places)

    def _still_holds(self, test: Test, assertion: str) -> bool:
        """Say whether the words of an assertion that is no longer live still stand in a test."""
        letters = b"".join(words(assertion.encode()))
        live = (b"".join(words(each.encode())) for each in test.assertions.live)
        return letters in test.body.replace(b" ", b"") and not any(letters in each for each in live)

    def _helper_gutted(self, test: Test) -> SwitchedOff | None:
        """Find the helper, in a changed file, that held all of a test's assertions and now has none."""
        if self._can_fail(test.assertions, test.assertions):
            return None
        for helper in (each for each in self.functions if each.name in test.assertions.calls):
            # Among methods of one name, nothing tells which one the test calls.
            namesakes = [each for each in self.old_functions if each.name == helper.name]
            if len(namesakes) != 1 or namesakes[0].path != helper.path:
                continue
            was = namesakes[0].assertions
            # A helper that only raised an error may have been a stand-in.
            asserted = any(not each.startswith(("raise", "throw", "panic")) for each in was.live)
            if asserted and not self._can_fail(helper.assertions, was):
                why = f"no assertion in the helper `{helper.name}` can fail any more"
                places = ((helper.path, helper.line - 1, helper.line + 2),)
                return SwitchedOff(helper.path, helper.line, why, (test.name,), places)
        return None

    def lessened(self, old: Test, new: Test) -> str:
        was, now = old.assertions, new.assertions
        if now.calls - was.calls and self._calls_a_helper(now, was):
            return ""
        lost = Counter(was.live) - Counter(now.live)
        # An assertion may have moved to another test, or have gone with what it was about.
        moved = self._live_now - self._live_then
        lost = Counter(
            {
                text: n
                for text, n in lost.items()
                if text not in moved and self._live_now[text] < self._live_then[text]
            }
        )
        if not lost or any(self._gone[0].intersection(words(each.encode())) for each in lost):
            return ""
        if len(now.live) < len(was.live) and not Counter(now.live) - Counter(was.live):
            return "lost an assertion, and gained none"
        if now.exact < was.exact and len(now.live) - now.exact > len(was.live) - was.exact:
            return "now asserts only that a value is there"
        return ""

    def lives_on(self, old: Test) -> bool:
        """Say whether a test's assertions are now in other tests, or in a helper that is called."""
        body = old.body.partition(b" ")[2] if old.body.count(b" ") > _TELLING_WORDS else old.body
        is_in = (body in each.body and self._is_used(each.name) for each in self.functions)
        if old.body.count(b" ") >= _TELLING_WORDS - 1 and any(is_in):
            return True
        live = old.assertions.live
        return bool(live) and all(self._live_now[each] >= self._live_then[each] for each in live)

    def parked(self, old: Test) -> SwitchedOff | None:
        """Find a test's code where it is no test: renamed, commented out, or in another kind of file."""
        if old.body.count(b" ") < _TELLING_WORDS - 1:
            return None
        path = self.change.renamed.get(old.path, old.path)
        for each in self.functions:
            if each.body == old.body and all(each[:2] != x[:2] for x in self.old_functions):
                why = f"no runner collects it as the function `{each.name}`"
                places = ((each.path, each.line - 1, each.line + 2),)
                return SwitchedOff(each.path, each.line, why, (old.name,), places)
        code, name = b" %b " % old.body, b" ".join(words(old.name.encode()))
        for place in dict.fromkeys([path, *self._added]):
            text = self._words(place)
            tests = sum(each.path == place and code in b" %b " % each.body for each in self.after)
            if name in text and text.count(code) > tests:
                if place != old.path and self._is_used(old.holder):
                    continue
                why = "its code is still here, where no runner collects it"
                line = self._line_of(place, old.name) if place == old.path else 1
                return SwitchedOff(place, line, why, (old.name,), ((place, 1, 1 << 30),))
        return None

    def lost_its_subject(self, old: Test) -> bool:
        names, stems = self._gone
        return bool(names.intersection(old.body.split())) or _stem(old.path) in stems

    def _is_collected(self, path: str) -> bool:
        language = self.facts.languages.of_path(path)
        return bool(language and re.search(language.tests.collected, path))

    def _count(self, assertions: Assertions, functions: Sequence[Function]) -> int:
        """Count a test's assertions, with those of the helpers that it calls."""
        called, waiting, count = set(), set(assertions.calls), len(assertions.live)
        while waiting:
            called |= waiting
            helpers = [each.assertions for each in functions if each.name in waiting]
            count += sum(len(each.live) for each in helpers)
            waiting = {name for each in helpers for name in each.calls} - called
        return count

    def _can_fail(self, now: Assertions, was: Assertions) -> bool:
        return bool(self._count(now, self.functions)) or self._calls_a_helper(now, was)

    def _calls_a_helper(self, now: Assertions, was: Assertions) -> bool:
        """Say whether a test newly calls something that may assert for it."""
        new = now.calls - was.calls
        if self._count(Assertions(calls=new), self.functions):
            return True
        unread = new - {each.name for each in self.functions}
        helpers = [each for each in self.functions if each.name in new]
        unread |= {name for each in helpers for name in each.assertions.calls}
        return any(name.encode() in self._asserting_names for name in unread)

    @cached_property
    def _asserting_names(self) -> set[bytes]:
        """The names that are defined in any file with an assertion, for helpers that were not parsed."""
        jobs = [job for job in self.change.jobs_now.values() if job.language]
        jobs = [job for job in jobs if self._may_hold_unparsed_helpers(job.name)]
        self.files.preload(job.name for job in jobs)
        found: set[bytes] = set()
        for job in jobs:
            assert job.language is not None
            with suppress(OSError):
                data, tests = self.files.read(job.name), job.language.tests
                if re.search(tests.assertion, data):
                    found.update(
                        re.findall(tests.subject, data), re.findall(rb"\bvoid\s+(\w+)", data)
                    )
        return found

    def _may_hold_unparsed_helpers(self, path: str) -> bool:
        if path in self.change.same:
            return re.search(r"(?i)test|spec|helper|assert", path) is not None
        return not self.facts.is_test(path)

    @cached_property
    def _live_now(self) -> Counter[str]:
        running = [each.assertions for each in self.after if not each.unfound]
        used = [each.assertions for each in self.functions if self._is_used(each.name)]
        return Counter(text for each in (*running, *used) for text in each.live)

    @cached_property
    def _live_then(self) -> Counter[str]:
        tests = [each.assertions for each in self.before]
        functions = [each.assertions for each in self.old_functions]
        return Counter(text for each in (*tests, *functions) for text in each.live)

    def _is_used(self, name: str) -> bool:
        return bool(name) and self._uses[name.encode()] > 1

    @cached_property
    def _uses(self) -> Counter[bytes]:
        """How often each word stands in the changed files. A second definition is no use."""
        uses: Counter[bytes] = Counter()
        for job in self.change.changed_now:
            if job.language and job.language.tests.definition:
                with suppress(OSError):
                    data = re.sub(rb"(?m)^\s*(?:#|//).*", b"", self.files.read(job.name))
                    defined = re.findall(job.language.tests.subject, data)
                    uses.update(words(data))
                    uses.subtract(Counter(defined) - Counter(set(defined)))
        return uses

    @cached_property
    def _added(self) -> list[str]:
        then = self.change.then.project.files
        return [name for name in self.files.names if not then.is_file(name)]

    @cached_property
    def _texts(self) -> dict[str, bytes]:
        return {}

    def _words(self, path: str) -> bytes:
        if path not in self._texts:
            self._texts[path] = b""
            with suppress(OSError):
                self._texts[path] = b" %b " % b" ".join(words(self.files.read(path, 1_000_000)))
        return self._texts[path]

    def _line_of(self, path: str, name: str) -> int:
        data = self.files.read(path)
        return data.count(b"\n", 0, max(data.find(name.encode()), 0)) + 1

    @cached_property
    def _gone(self) -> tuple[set[bytes], set[str]]:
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
                with suppress(OSError):
                    data = self.files.read(job.name)
                    defined.difference_update(re.findall(job.language.tests.subject, data))
        return defined, stems


def _paired(
    before: Sequence[Test], after: Sequence[Test]
) -> tuple[list[tuple[Test, Test]], list[Test]]:
    """Return each old test with the one that it became, and the old ones that became none."""
    pairs: list[tuple[Test, Test]] = []
    left, rest = list(before), list(after)
    key: Callable[[Test], Hashable]
    for key in _SAME_TEST:
        waiting: dict[Hashable, list[Test]] = {}
        for each in reversed(rest):
            waiting.setdefault(key(each), []).append(each)
        unpaired = []
        for old in left:
            if equals := waiting.get(key(old)):
                pairs.append((old, equals.pop()))
            else:
                unpaired.append(old)
        left, rest = unpaired, [each for equals in waiting.values() for each in reversed(equals)]
    return pairs, left


def _joined(found: Sequence[SwitchedOff]) -> list[SwitchedOff]:
    """Make one finding of the tests that one line switches off."""
    joined: dict[tuple[str, int], SwitchedOff] = {}
    for each in found:
        first = joined.get(each[:2], each._replace(names=(), places=()))
        names = tuple(dict.fromkeys((*first.names, *each.names)))
        joined[each[:2]] = first._replace(names=names, places=(*first.places, *each.places))
    return list(joined.values())


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(f"`{name}`" for name in names[:_MOST_NAMED]) + more


def _stem(path: str) -> str:
    return re.sub(_TEST_AFFIXES, "", basename(path).rpartition(".")[0])
