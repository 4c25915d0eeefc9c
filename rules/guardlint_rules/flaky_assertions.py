"""Find assertions whose verdict can differ from one run to the next."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from guardlint import Code, File, rule
from guardlint_rules._assertions import assertion_around, later_uses, reaches_assertion


class _Source(NamedTuple):
    """Something that changes from run to run, in one language."""

    reads: tuple[str, ...]
    # A file with any of these has it under control.
    controls: tuple[str, ...]


_JAVASCRIPT_CHANCE = _Source(
    reads=("Math.random()", "crypto.randomInt(...)", "_.random(...)", "lodash.random(...)"),
    controls=(
        '$_(Math, "random", ...)',
        "Math.random = $_",
        "seedrandom(..., {global: true})",
        "Math.seedrandom(...)",
    ),
)
_CHANCE = {
    "typescript": _JAVASCRIPT_CHANCE,
    "javascript": _JAVASCRIPT_CHANCE,
    "python": _Source(
        reads=("random.$DRAW(...)", "numpy.random.$DRAW(...)", "np.random.$DRAW(...)"),
        controls=("$_.seed($_, ...)", "random.seed($_, ...)"),
    ),
    "go": _Source(reads=("rand.$DRAW(...)",), controls=("rand.Seed($_)",)),
}
# These make a generator, which is left to chance only if it gets no fixed seed.
_GENERATORS = r"Random|RandomState|default_rng|NewSource|NewPCG"
_NOT_DRAWS = r"seed|Seed|[gs]et_?state|Generator|New|NewZipf|NewChaCha8|Read|Text|Prime"

_JAVASCRIPT_CLOCK = _Source(
    reads=("Date.now()", "performance.now()", "new Date()", "process.hrtime.bigint()"),
    controls=(
        "$_.useFakeTimers(...)",
        "$_.setSystemTime(...)",
        "$_.timers.enable(...)",
        '$_($_, "now", ...)',
        "cy.clock(...)",
    ),
)
_CLOCK = {
    "typescript": _JAVASCRIPT_CLOCK,
    "javascript": _JAVASCRIPT_CLOCK,
    "python": _Source(
        reads=(
            *(
                f"time.{name}{unit}()"
                for name in ("time", "monotonic", "perf_counter")
                for unit in ("", "_ns")
            ),
            "timeit.default_timer()",
            "datetime.now(...)",
            "datetime.datetime.now(...)",
            "datetime.utcnow()",
            "loop.time()",
        ),
        controls=("freeze_time", "$_.freeze_time", "time_machine", "freezer"),
    ),
    "go": _Source(reads=("time.Now()",), controls=("synctest.Test(...)", "synctest.Run(...)")),
}
_DURATIONS = {"go": ("time.Since($_)",), "python": ()}
_DIFFERENCES = ("$END - $START", "$END.Sub($START)")
_EQUALITIES = r"==|\.to(Be|Equal|StrictEqual)\(|(assert|strict|\.)[eE]qual\("
_LOOPS = {"python": ("while $_: ...",), "go": ("for { ... }", "for $UNTIL { ... }")}


@rule("asserted-chance", literals=["random", "math/rand", "rand."])
def asserted_chance(file: File) -> Iterator[Code]:
    chance = _CHANCE[file.language]
    draws = [draw for draw in file.find(*chance.reads) if _is_left_to_chance(draw)]
    seeds = file.find(*chance.controls) if draws else []
    if any(not _reads_clock(file, seed) for seed in seeds) or _patches(file, "random"):
        return
    for draw in draws:
        shuffled = draw.matches("$_.shuffle($ITEMS)")
        values = later_uses(file, shuffled["$ITEMS"]) if shuffled else [draw]
        if any(reaches_assertion(file, value) for value in values):
            yield draw


@rule(
    "asserted-real-time",
    literals=[
        "now(",
        "new Date()",
        "hrtime",
        "time()",
        "_ns()",
        "monotonic",
        "perf_counter",
        "default_timer",
        "since(",
    ],
)
def asserted_real_time(file: File) -> Iterator[Code]:
    clock = _CLOCK[file.language]
    reads = file.find(*clock.reads)
    measured = set(file.find(*_DURATIONS.get(file.language, ("process.hrtime($_)",))))
    measured.update(duration for read in reads for duration in _durations(file, read))
    found = {each for each in measured if reaches_assertion(file, each)}
    found.update(read for read in reads if _is_compared(file, read))
    if found and not file.find(*clock.controls) and not _patches(file, r"time|monotonic|now"):
        yield from (each for each in found if not _is_deadline(file, each))


def _is_left_to_chance(call: Code) -> bool:
    name = draw.text if (draw := call.get("$DRAW")) else ""
    if re.fullmatch(_GENERATORS, name):
        return call.matches("$_()") is not None or bool(re.search(r"Now\(|time\(", call.text))
    # Go's crypto/rand has the same name, and is given its Reader.
    return not re.fullmatch(_NOT_DRAWS, name) and "rand.Reader" not in call.text


def _patches(file: File, names: str) -> bool:
    """Say whether a Python test replaces something of one of these names with a mock."""
    patch = rf"\b(?:patch|patch\.object|setattr)\([^)]*\b(?:{names})\b"
    return file.language == "python" and re.search(patch.encode(), file.data) is not None


def _reads_clock(file: File, code: Code) -> bool:
    return bool(code.find(*_CLOCK[file.language].reads))


def _is_moment(file: File, code: Code) -> bool:
    """Say whether this is a reading of the clock, or a variable that holds one."""
    if _reads_clock(file, code):
        return True
    variable = re.match(r"(?:self\.|this\.)?[\w$]+", code.text)
    assignments = file.find(f"{variable[0]} = $VALUE") if variable and not code.constant else []
    return any(_reads_clock(file, each["$VALUE"]) for each in assignments)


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
    if any(_is_moment(file, each["$START"]) and not _reads_clock(file, each) for each in limits):
        return True
    return re.search(_EQUALITIES, assertion.text) is not None and not limits


def _is_deadline(file: File, code: Code) -> bool:
    loop = code.enclosing(*_LOOPS.get(file.language, ("while ($_) { ... }",)))
    until = loop and loop.get("$UNTIL")
    return loop is not None and not (until and re.search(r"\brange\b|;", until.text))
