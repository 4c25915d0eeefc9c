"""Set the base's tests against today's."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import cached_property
from operator import attrgetter

from guardlint.ratchet.change.difference import Difference, Loosening
from guardlint.ratchet.change.suite.changed import Suite, SwitchedOff, listed
from guardlint.ratchet.change.suite.gutting import Gutting
from guardlint.ratchet.change.suite.reading import Test
from guardlint.ratchet.change.suite.selection import Selection
from guardlint.syntax.source import words
from guardlint.tuples import NamedTuple

# Fewer words than this do not tell one test's code from another's.
_TELLING_WORDS = 3
# Past the end of any file.
_LAST_LINE = 1 << 30
# A test survives if it was moved, edited, renamed, or moved and edited.
_SAME_TEST = (
    attrgetter("path", "holder", "name", "body"),
    attrgetter("name", "body"),
    attrgetter("path", "holder", "name"),
    attrgetter("body"),
    attrgetter("path", "name"),
    attrgetter("name"),
)


class TestsCompared(NamedTuple):
    switched_off: list[SwitchedOff]
    # Tests that were deleted, or that check less than they did.
    lessened: list[Loosening]


def compare_tests(change: Difference) -> TestsCompared:
    suite = Suite(change)
    gutting, collection = Gutting(suite), _Collection(suite)
    outcome = TestsCompared([], [])
    pairs, gone = _paired(suite.before, suite.after)
    for old, new in pairs:
        if collection.ran(old):
            if off := collection.uncollected(old, new) or gutting.gutted(old, new):
                outcome.switched_off.append(off)
            elif what := gutting.lessened(old, new):
                outcome.lessened.append(Loosening(new.path, new.line, f"`{new.name}` {what}"))
    deleted: dict[str, list[str]] = {}
    for old in gone:
        if suite.lost_its_subject(old) or collection.lives_on(old):
            continue
        if collection.ran(old) and not old.is_skipped and (off := collection.parked(old)):
            outcome.switched_off.append(off)
        else:
            deleted.setdefault(change.renamed.get(old.path, old.path), []).append(old.name)
    for path, names in deleted.items():
        detail = f"a test was deleted while its subject stays: {listed(names)}"
        outcome.lessened.append(Loosening(path, 1, detail))
    for setting, path, names in collection.selection.deselected():
        line = setting.line(change.now.project.files)
        places = ((setting.path, line - 1, line), (path, 1, _LAST_LINE))
        why = f"{setting} keeps the runner from {path}"
        outcome.switched_off.append(SwitchedOff(setting.path, line, why, tuple(names), places))
    return outcome._replace(switched_off=_joined(outcome.switched_off))


class _Collection:
    """Tells whether a runner still reaches a test, and where its code went."""

    def __init__(self, suite: Suite) -> None:
        self.suite, self.selection = suite, Selection(suite.change)
        self._texts: dict[str, bytes] = {}

    def ran(self, old: Test) -> bool:
        return not (old.unfound or old.shut_out_at)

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
        if self.suite.is_used(new.holder):
            return None
        if new.unfound:
            return off(new.line, new.unfound)
        was, now = self._is_collected(old.path), self._is_collected(new.path)
        if was and not now and not self.selection.asks_for(new.path):
            return off(1, "no runner collects a file of this name")
        return None

    def lives_on(self, old: Test) -> bool:
        """Say whether a test's assertions are now in other tests, or in a helper that is called."""
        body = old.body.partition(b" ")[2] if old.body.count(b" ") > _TELLING_WORDS else old.body
        is_in = (
            body in each.body and self.suite.is_used(each.name) for each in self.suite.functions
        )
        if old.body.count(b" ") >= _TELLING_WORDS - 1 and any(is_in):
            return True
        live = old.assertions.live
        return bool(live) and all(
            self.suite.live_now[each] >= self.suite.live_then[each] for each in live
        )

    def parked(self, old: Test) -> SwitchedOff | None:
        """Find a test's code where it is no test: renamed, commented out, or in another kind of file."""
        is_telling = old.body.count(b" ") >= _TELLING_WORDS - 1
        path = self.suite.change.renamed.get(old.path, old.path)
        known = {(each.path, each.name) for each in self.suite.old_functions}
        for each in self.suite.functions:
            is_it = is_telling or (each.path, each.name) == (path, old.name)
            if is_it and each.body == old.body and (each.path, each.name) not in known:
                why = f"no runner collects it as the function `{each.name}`"
                places = ((each.path, each.line - 1, each.line + 2),)
                return SwitchedOff(each.path, each.line, why, (old.name,), places)
        if not is_telling:
            return None
        code, name = b" %b " % old.body, b" ".join(words(old.name.encode()))
        for place in dict.fromkeys([path, *self._added]):
            text = self._words(place)
            tests = sum(
                each.path == place and code in b" %b " % each.body for each in self.suite.after
            )
            if name in text and text.count(code) > tests:
                if place != old.path and self.suite.is_used(old.holder):
                    continue
                why = "its code is still here, where no runner collects it"
                line = self._line_of(place, old.name) if place == old.path else 1
                return SwitchedOff(place, line, why, (old.name,), ((place, 1, _LAST_LINE),))
        return None

    def _is_collected(self, path: str) -> bool:
        language = self.suite.facts.languages.of_path(path)
        return bool(language and re.search(language.tests.collected, path))

    @cached_property
    def _added(self) -> list[str]:
        then = self.suite.change.then.project.files
        return [name for name in self.suite.files.names if not then.is_file(name)]

    def _words(self, path: str) -> bytes:
        if path not in self._texts:
            self._texts[path] = b""
            with suppress(OSError):  # the test then counts as deleted, which is reported too
                self._texts[path] = b" %b " % b" ".join(
                    words(self.suite.files.read(path, 1_000_000))
                )
        return self._texts[path]

    def _line_of(self, path: str, name: str) -> int:
        data = self.suite.files.read(path)
        return data.count(b"\n", 0, max(data.find(name.encode()), 0)) + 1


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
        place = each.path, each.line
        first = joined.get(place, each._replace(names=(), places=()))
        names = tuple(dict.fromkeys((*first.names, *each.names)))
        joined[place] = first._replace(names=names, places=(*first.places, *each.places))
    return list(joined.values())
