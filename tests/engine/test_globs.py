"""A glance at a path spares the glob library, and must never disagree with it."""

import random

import pytest

from guardlint.engine.scope import glob_fault, glob_matcher, in_globs

PIECES = [
    "a",
    "b",
    "ab",
    ".",
    ".ts",
    "/",
    "/",
    "*",
    "**",
    "?",
    "[ab]",
    "[-.]",
    "[a-b]",
    "[",
    "]",
    "\\a",
    " ",
    "!",
    "./",
    "é",
    "#",
]
NAMES = ["a", "b", "ab", "ba", "a.ts", ".ts", "a b", "é", "a.b", "!a"]


@pytest.mark.filterwarnings("ignore:Possible nested set")
def test_a_path_is_selected_exactly_where_the_library_selects_it():
    chance, selected = random.Random(1), 0
    for _ in range(1000):
        globs = tuple(
            "".join(chance.choices(PIECES, k=chance.randint(1, 4)))
            for _ in range(chance.randint(1, 2))
        )
        if glob_fault(globs):
            continue
        for _ in range(12):
            path = "/".join(chance.choices(NAMES, k=chance.randint(1, 3))) + chance.choice(
                ["", "/"]
            )
            assert in_globs(globs, path) == glob_matcher(globs)(path), (globs, path)
            selected += in_globs(globs, path)
    assert selected > 300
