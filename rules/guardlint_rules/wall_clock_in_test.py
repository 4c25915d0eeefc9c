"""Find assertions on the time that really passed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint import Code, File, rule
from guardlint_rules._assertions import assertion_around, later_uses, reaches_assertion
from guardlint_rules._varying import CLOCK, patches, reads_clock

_DURATIONS = {"go": ("time.Since($_)",), "python": (), "rust": ("$START.elapsed()",)}
_DIFFERENCES = ("$END - $START", "$END.Sub($START)", "$END.duration_since($START)")
_EQUALITIES = r"==|assert_eq!|\.to(Be|Equal|StrictEqual)\(|(assert|strict|\.)[eE]qual\("
_LOOPS = {
    "python": ("while $_: ...",),
    "go": ("for { ... }", "for $UNTIL { ... }"),
    "rust": ("while $_ { ... }", "loop { ... }"),
}
_LITERALS = {
    **dict.fromkeys(("typescript", "javascript"), ("now(", "new Date()", "hrtime")),
    "python": ("now(", "time()", "_ns()", "monotonic", "perf_counter", "default_timer"),
    "go": ("now(", "since("),
    "rust": ("now(", "elapsed("),
}


@rule("asserted-real-time", literals=_LITERALS)
def asserted_real_time(file: File) -> Iterator[Code]:
    clock = CLOCK[file.language]
    reads = file.find(*clock.reads)
    found = set(file.find(*_DURATIONS.get(file.language, ("process.hrtime($_)",))))
    measured = {
        each for each in found if not each.get("$START") or _is_moment(file, each["$START"])
    }
    measured.update(duration for read in reads for duration in _durations(file, read))
    found = {each for each in measured if reaches_assertion(file, each)}
    found.update(read for read in reads if _is_compared(file, read))
    if found and not file.find(*clock.controls) and not patches(file, r"time|monotonic|now"):
        yield from (each for each in found if not _is_deadline(file, each))


def _is_moment(file: File, code: Code) -> bool:
    """Say whether this is a reading of the clock, or a variable that holds one."""
    if reads_clock(file, code):
        return True
    variable = re.match(r"(?:self\.|this\.)?[\w$]+", code.text)
    assignments = file.find(f"{variable[0]} = $VALUE") if variable and not code.constant else []
    return any(reads_clock(file, each["$VALUE"]) for each in assignments)


def _durations(file: File, read: Code) -> Iterator[Code]:
    """Yield the differences between this reading of the clock and an earlier one."""
    stored = read.enclosing("$TARGET = $VALUE")
    for end in [read, *(later_uses(file, stored["$TARGET"]) if stored else ())]:
        difference = end.enclosing(*_DIFFERENCES)
        if difference is None or difference["$END"].start != end.start:
            continue
        if _is_moment(file, difference["$START"]):
            yield difference


def _is_compared(file: File, read: Code) -> bool:
    """Say whether an assertion wants this very moment, or compares it with an earlier one plus a limit."""
    assertion = assertion_around(file, read)
    if assertion is None or read.enclosing(*_DIFFERENCES):
        return False
    part = read.enclosing("$MOMENT.$PART")
    if part and part["$MOMENT"] == read and part["$PART"].text in ("year", "month", "day", "date"):
        return False  # these stay the same however slowly the test runs
    call = read.enclosing("$CALLED(...)")
    if call and call != assertion:
        # A request can open the chain that ends in the assertion: `post().send(...).expect(...)`.
        is_request = not re.search("expect|assert", call["$CALLED"].text)
        if is_request or call.start > assertion.start:
            return False  # only an input of the code under test
    limits = assertion.find("$START + $_")
    if any(_is_moment(file, each["$START"]) and not reads_clock(file, each) for each in limits):
        return True
    return re.search(_EQUALITIES, assertion.text) is not None and not limits


def _is_deadline(file: File, code: Code) -> bool:
    loop = code.enclosing(*_LOOPS.get(file.language, ("while ($_) { ... }",)))
    until = loop and loop.get("$UNTIL")
    return loop is not None and not (until and re.search(r"\brange\b|;", until.text))
