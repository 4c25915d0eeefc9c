"""Tell whether a test that is still there checks less than it did."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from guardlint.ratchet.change.suite.assertions import Assertions
from guardlint.ratchet.change.suite.changed import Suite, SwitchedOff
from guardlint.ratchet.change.suite.reading import Function, Test
from guardlint.syntax.source import words

# A comment with no more letters than this may hold the word, and no assertion.
_SHORTEST = 8


class Gutting:
    def __init__(self, suite: Suite) -> None:
        self.suite = suite

    def gutted(self, old: Test, new: Test) -> SwitchedOff | None:
        was, now = old.assertions, new.assertions
        if was == now and old.body == new.body:
            return self._helper_gutted(new)
        why = self._how_gutted(old, new)
        if not why:
            return None
        places = ((new.path, new.line - 1, new.last_line),)
        return SwitchedOff(new.path, new.line, why, (new.name,), places)

    def _how_gutted(self, old: Test, new: Test) -> str:
        was, now = old.assertions, new.assertions
        lost = set(was.live).difference(now.live)
        # A return that goes with a new skip is that skip.
        if now.exits > was.exits and now.sure < was.sure and old.is_skipped >= new.is_skipped:
            return "it returns before its assertions"
        if _is_among(now.commented - was.commented, lost):
            return "an assertion was commented out"
        if was.calls and not (now.calls or now.live):
            return "nothing in it runs any more"
        if self._count(was, self.suite.old_functions) and not self._can_fail(now, was):
            return "no assertion in it can fail any more"
        if len(now.live) < len(was.live):
            is_dead = lost and all(self._still_holds(new, each) for each in lost)
            if is_dead or now.idle > was.idle:
                return "an assertion in it can no longer fail"
        is_fenced = set(now.live) == now.conditional <= set(was.live) - was.conditional
        return "its assertions now run only on a condition" if now.live and is_fenced else ""

    def _still_holds(self, test: Test, assertion: str) -> bool:
        """Say whether the words of an assertion that is no longer live still stand in a test."""
        letters = b"".join(words(assertion.encode()))
        live = (b"".join(words(each.encode())) for each in test.assertions.live)
        return letters in test.body.replace(b" ", b"") and not any(letters in each for each in live)

    def _helper_gutted(self, test: Test) -> SwitchedOff | None:
        """Find the helper, in a changed file, that held all of a test's assertions and now has none."""
        if self._can_fail(test.assertions, test.assertions):
            return None
        for helper in (each for each in self.suite.functions if each.name in test.assertions.calls):
            # Among methods of one name, nothing tells which one the test calls.
            namesakes = [each for each in self.suite.old_functions if each.name == helper.name]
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
        moved = self.suite.live_now - self.suite.live_then
        lost = Counter(
            {
                text: n
                for text, n in lost.items()
                if text not in moved and self.suite.live_now[text] < self.suite.live_then[text]
            }
        )
        if not lost or any(self.suite.gone[0].intersection(words(each.encode())) for each in lost):
            return ""
        if len(now.live) < len(was.live) and not Counter(now.live) - Counter(was.live):
            return "lost an assertion, and gained none"
        if now.exact < was.exact and len(now.live) - now.exact > len(was.live) - was.exact:
            return "now asserts only that a value is there"
        return ""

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
        return bool(self._count(now, self.suite.functions)) or self._calls_a_helper(now, was)

    def _calls_a_helper(self, now: Assertions, was: Assertions) -> bool:
        """Say whether a test newly calls something that may assert for it."""
        new = now.calls - was.calls
        if self._count(Assertions(calls=new), self.suite.functions):
            return True
        unread = new - {each.name for each in self.suite.functions}
        helpers = [each for each in self.suite.functions if each.name in new]
        unread |= {name for each in helpers for name in each.assertions.calls}
        return any(name.encode() in self._asserting_names for name in unread)

    @cached_property
    def _asserting_names(self) -> set[bytes]:
        """The names that are defined in any file with an assertion, for helpers that were not parsed."""
        jobs = [job for job in self.suite.change.jobs_now.values() if job.language]
        jobs = [job for job in jobs if self._may_hold_unparsed_helpers(job.name)]
        self.suite.files.preload(job.name for job in jobs)
        found: set[bytes] = set()
        for job in jobs:
            assert job.language is not None
            with suppress(OSError):  # a call of its helpers then counts as no assertion
                data, tests = self.suite.files.read(job.name), job.language.tests
                if re.search(tests.assertion, data):
                    found.update(re.findall(tests.subject, data))
        return found

    def _may_hold_unparsed_helpers(self, path: str) -> bool:
        if path in self.suite.change.same:
            return re.search(r"(?i)test|spec|helper|assert", path) is not None
        return not self.suite.facts.is_test(path)


def _is_among(comments: frozenset[str], assertions: set[str]) -> bool:
    """A comment holds one line, which may be a part of an assertion."""
    return any(len(text) > _SHORTEST and text in each for text in comments for each in assertions)
