"""A typed value comes back from JSON as it went in, with no code written for its type."""

import json
import pickle
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any, Literal, NamedTuple

import pytest

from guardlint.engine.checker import Outcome
from guardlint.lessons.lesson import Lesson
from guardlint.lessons.read import read_lesson
from guardlint.project.plugins import load_plugins
from guardlint.system.codec import codec_for
from harness import REPOSITORY


class Colour(Enum):
    RED = "red"


class Tree(NamedTuple):
    name: str
    children: tuple["Tree", ...] = ()


class Everything(NamedTuple):
    level: Literal["a", "b"] | None
    pair: tuple[int, Tree]
    maybe: Tree | None
    names: frozenset[str]
    trees: Sequence[Tree]
    eager: dict[str, tuple[int, ...]]
    lazy: Mapping[str, tuple[Tree, ...]]
    options: Mapping[str, Any]
    data: bytes
    colour: Colour


TREE = Tree("a", (Tree("é", (Tree("\udcff"),)),))
EVERYTHING = Everything(
    "a",
    (1, TREE),
    None,
    frozenset({"x"}),
    [TREE],
    {"k": (1, 2)},
    {"k": (TREE,)},
    {"k": [1, "2"]},
    b"\0\xff",
    Colour.RED,
)


def stored_and_loaded(value):
    codec = codec_for(type(value))
    return codec.decode(json.loads(json.dumps(codec.encode(value))))


def test_each_kind_of_field_comes_back_with_its_type():
    for value in (EVERYTHING, EVERYTHING._replace(level=None, maybe=TREE)):
        loaded = stored_and_loaded(value)
        assert repr(loaded._replace(lazy=dict(loaded.lazy))) == repr(value)


def test_a_value_that_only_equals_its_default_keeps_its_own_type():
    class Counted(NamedTuple):
        name: str = ""
        count: int = 0

    for value in (Counted(), Counted("a"), Counted(count=1), Counted(count=False)):
        assert repr(stored_and_loaded(value)) == repr(value)


def test_a_loaded_value_can_be_sent_from_a_worker():
    assert pickle.loads(pickle.dumps(stored_and_loaded(EVERYTHING))) == EVERYTHING


def test_a_mappings_values_are_read_only_when_asked_for():
    trees = codec_for(Mapping[str, Tree]).decode({"used": '["a", []]', "unused": "not JSON"})
    assert (list(trees), trees["used"]) == (["used", "unused"], Tree("a"))


@pytest.mark.parametrize("kind", [Tree | Everything, dict[int, str], object])
def test_a_type_that_would_not_come_back_is_refused(kind):
    with pytest.raises(TypeError, match="cannot be stored"):
        codec_for(kind)


def test_lessons_and_outcomes_come_back_as_they_were():
    registry = load_plugins()
    for path in sorted(REPOSITORY.glob("playbook/*/*-*.md"))[::8]:
        lesson = read_lesson(path.read_text(), path.name, registry.languages, registry.coded)
        assert stored_and_loaded(lesson) == lesson
    assert isinstance(lesson, Lesson)
    assert stored_and_loaded(Outcome([], [], [])) == Outcome([], [], [])
