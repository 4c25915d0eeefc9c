"""Find assertions on a value that is left to chance."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint import Code, File, rule
from guardlint_rules._assertions import later_uses, reaches_assertion
from guardlint_rules._varying import Varying, patches, reads_clock

_JAVASCRIPT_CHANCE = Varying(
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
    "python": Varying(
        reads=("random.$DRAW(...)", "numpy.random.$DRAW(...)", "np.random.$DRAW(...)"),
        controls=("$_.seed($_, ...)", "random.seed($_, ...)"),
    ),
    "go": Varying(reads=("rand.$DRAW(...)",), controls=("rand.Seed($_)",)),
    # A seeded generator is made by another call.
    "rust": Varying(
        reads=("rand::random()", "rand::random_range(...)", "thread_rng()", "rand::rng()"),
        controls=(),
    ),
}
# These make a generator, which is left to chance only if it gets no fixed seed.
_GENERATORS = r"Random|RandomState|default_rng|NewSource|NewPCG"
_NOT_DRAWS = r"seed|Seed|[gs]et_?state|Generator|New|NewZipf|NewChaCha8|Read|Text|Prime"


@rule("asserted-chance", literals=["random", "math/rand", "rand.", "rand::"])
def asserted_chance(file: File) -> Iterator[Code]:
    chance = _CHANCE[file.language]
    draws = [draw for draw in file.find(*chance.reads) if _is_left_to_chance(draw)]
    seeds = file.find(*chance.controls) if draws else []
    if any(not reads_clock(file, seed) for seed in seeds) or patches(file, "random"):
        return
    for draw in draws:
        shuffled = draw.matches("$_.shuffle($ITEMS)")
        values = later_uses(file, shuffled["$ITEMS"]) if shuffled else [draw]
        if any(reaches_assertion(file, value) for value in values):
            yield draw


def _is_left_to_chance(call: Code) -> bool:
    name = draw.text if (draw := call.get("$DRAW")) else ""
    if re.fullmatch(_GENERATORS, name):
        return call.matches("$_()") is not None or bool(re.search(r"Now\(|time\(", call.text))
    # Go's crypto/rand has the same name, and is given its Reader.
    return not re.fullmatch(_NOT_DRAWS, name) and "rand.Reader" not in call.text
