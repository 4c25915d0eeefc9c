"""A `NamedTuple` that is quick to define, for the modules that every check imports.

`typing`'s own compiles a constructor for each class. A check defines some eighty, which would be an
eighth of its time on one file. To the type checker the two are the same, and it checks each call.
A class that turns out to have many values gets that constructor then, as it is the quicker one.
"""

from __future__ import annotations

from collections import namedtuple
from itertools import count
from typing import TYPE_CHECKING

__all__ = ["NamedTuple"]

if TYPE_CHECKING:
    from typing import NamedTuple
else:
    try:
        # What `namedtuple` reads its fields with. A property takes twice as long.
        from collections import _tuplegetter
    except ImportError:  # the name is private, so a later Python may drop it

        def _tuplegetter(index, doc):
            return property(lambda values: values[index], doc=doc)

    # After so many values of one class, compiling its constructor pays.
    _MANY = 200

    class _Named(tuple):
        __slots__ = ()

        def __new__(cls, /, *values, **named):
            given, fields = len(values), cls._fields
            if next(cls._made) == _MANY:
                defaults = cls._defaults[cls._required :]
                cls.__new__ = namedtuple(cls.__name__, fields, defaults=defaults).__new__
            if named or given != len(fields):
                is_whole = all(map(named.__contains__, fields[given : cls._required]))
                values += tuple(map(named.pop, fields[given:], cls._defaults[given:]))
                if named or given > len(fields) or not is_whole:
                    raise TypeError(f"{cls.__name__} takes one value for each of {fields}")
            return tuple.__new__(cls, values)

        def _asdict(self):
            return dict(zip(self._fields, self, strict=True))

        def _replace(self, /, **named):
            changed = tuple.__new__(type(self), map(named.pop, self._fields, self))
            if named:
                raise TypeError(f"{type(self).__name__} has no field {min(named)}")
            return changed

        def __getnewargs__(self):
            return tuple(self)

        def __repr__(self):
            fields = ", ".join(f"{name}={value!r}" for name, value in self._asdict().items())
            return f"{type(self).__name__}({fields})"

    class _Definition(type):
        def __new__(cls, name, bases, body):
            kind = type(name, (_Named,), {**body, "__slots__": ()})
            kind._fields = kind.__match_args__ = tuple(kind.__annotations__)
            kind._field_defaults = {field: body[field] for field in kind._fields if field in body}
            kind._defaults = tuple(map(body.get, kind._fields))
            kind._made = count()
            kind._required = len(kind._fields) - len(kind._field_defaults)
            for index, field in enumerate(kind._fields):
                setattr(kind, field, _tuplegetter(index, None))
            return kind

    NamedTuple = type.__new__(_Definition, "NamedTuple", (), {})
