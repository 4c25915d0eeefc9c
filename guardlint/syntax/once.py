"""A `cached_property` for the objects that a check uses most.

Python 3.11's own takes a lock, and gives the object a `__dict__`, which slows each of its attributes.
"""

from typing import TYPE_CHECKING

__all__ = ["cached_property"]

if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property:
        def __init__(self, compute):
            self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            setattr(instance, self._name, value := self._compute(instance))
            return value
