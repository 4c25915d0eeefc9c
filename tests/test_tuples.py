"""guardlint's quick `NamedTuple` must behave as the one that the type checker takes it for."""

import collections
import copy
import pickle
import runpy
import typing

import pytest

from guardlint import tuples
from guardlint.engine.rule import Scope


def define(base):
    class Point(base):
        """A place."""

        x: int
        y: "int"
        count: int = 0
        name: str | None = None

        @property
        def total(self):
            return self.x + self.y

    return Point


def outcome(expression, base, made=0):
    point = define(base)
    for number in range(made):
        point(number, number)
    try:
        return repr(eval(expression, {"Point": point, "copy": copy, "typing": typing}))
    except (TypeError, ValueError, AttributeError):
        return "refused"


@pytest.mark.parametrize(
    "expression",
    [
        "Point(1, 2), Point(1, 2, 3, 'a'), Point(1, name='a', y=2), Point(y=1, x=2)",
        "Point(1, 2).count, Point(1, 2).total, Point(1, 2)[1], Point(1, 2) == (1, 2, 0, None)",
        "Point(1, 2)._replace(name='a', x=3), Point(1, 2)._asdict(), copy.deepcopy(Point(1, 2))",
        "Point._fields, Point._field_defaults, Point.__match_args__, Point.__doc__",
        "typing.get_type_hints(Point)",
        "Point(1)",
        "Point(1, count=2)",
        "Point(1, 2, x=3)",
        "Point(1, 2, z=3)",
        "Point(1, 2, 3, 4, 5)",
        "Point(1, 2)._replace(z=3)",
        "setattr(Point(1, 2), 'x', 3)",
        "setattr(Point(1, 2), 'z', 3)",
    ],
)
@pytest.mark.parametrize("made", [0, 1000], ids=["first values", "after many"])
def test_it_gives_and_refuses_what_the_standard_one_does(expression, made):
    assert outcome(expression, tuples.NamedTuple, made) == outcome(expression, typing.NamedTuple)


def test_a_value_keeps_its_type_on_the_way_back_from_a_worker():
    scope = Scope(("src/",), files="tests")
    assert repr(pickle.loads(pickle.dumps(scope))) == repr(scope)


def test_it_does_without_the_private_name_that_makes_it_quicker(monkeypatch):
    monkeypatch.delattr(collections, "_tuplegetter", raising=False)
    point = define(runpy.run_path(tuples.__file__)["NamedTuple"])(1, 2)
    assert (point.y, point.total, point.name) == (2, 3, None)
