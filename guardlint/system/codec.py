"""Turn typed values into JSON values and back, guided by their annotations alone.

So a new field of a named tuple needs no edit here. A row is stored by position, which is safe
only in the cache, whose key changes with the code.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import Any, Generic, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

Value = TypeVar("Value")
_Convert = Callable[[Any], Any]
# What JSON gives back as it took it.
_PLAIN = (str, int, float, bool, NoneType, Any)
_NO_DEFAULT = object()


class Codec(Generic[Value]):
    def __init__(self, encode: Callable[[Value], Any], decode: Callable[[Any], Value]) -> None:
        self.encode, self.decode = encode, decode


def codec_for(kind: type[Value]) -> Codec[Value]:
    """Return the codec of a type. Raises TypeError, at the latest on use, if it cannot have one.

    The values of a `Mapping` are decoded only when they are asked for, and those of a `dict` at once.
    """
    return _codec(kind)  # type: ignore[arg-type]


_AS_IT_IS: Codec[Any] = Codec(lambda value: value, lambda value: value)


@cache
def _codec(kind: Any) -> Codec[Any]:
    if kind in _PLAIN:
        return _AS_IT_IS
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Literal:
        return _AS_IT_IS
    if origin in (Union, UnionType):
        return _union(kind)
    if origin is tuple and parts[-1] is not ...:
        return _fixed_tuple(list(map(_codec, parts)))
    if origin in (tuple, list, set, frozenset, Sequence):
        return _collection(list if origin is Sequence else origin, _codec(parts[0]))
    if origin in (dict, Mapping) and parts[0] is str:
        return _mapping(_codec(parts[1]), lazy=origin is Mapping)
    if kind is bytes:
        return Codec(lambda data: data.decode("latin-1"), lambda text: text.encode("latin-1"))
    if origin is None and issubclass(kind, Enum):
        return Codec(lambda member: member.value, kind)
    if origin is None and issubclass(kind, tuple) and hasattr(kind, "_fields"):
        record = _Record(kind)
        return Codec(record.encode, record.decode)
    raise TypeError(f"{kind} cannot be stored as JSON")


def _union(kind: Any) -> Codec[Any]:
    choices = [_codec(part) for part in get_args(kind) if part is not NoneType]
    if all(choice is _AS_IT_IS for choice in choices):
        return _AS_IT_IS
    if len(choices) > 1:
        raise TypeError(f"{kind} cannot be stored as JSON, which would not say which type it was")
    [inner] = choices
    return Codec(
        lambda value: None if value is None else inner.encode(value),
        lambda value: None if value is None else inner.decode(value),
    )


def _fixed_tuple(parts: list[Codec[Any]]) -> Codec[Any]:
    if all(part is _AS_IT_IS for part in parts):
        return Codec(list, tuple)
    return Codec(
        lambda values: [part.encode(each) for part, each in zip(parts, values, strict=True)],
        lambda values: tuple(part.decode(each) for part, each in zip(parts, values, strict=True)),
    )


def _collection(build: Callable[[Iterable[Any]], Any], item: Codec[Any]) -> Codec[Any]:
    if item is _AS_IT_IS:
        return Codec(list, build)
    encode, decode = item.encode, item.decode
    return Codec(
        lambda items: list(map(encode, items)),
        # Most of a pattern's nodes have no children, and most files no findings.
        lambda rows: build(map(decode, rows) if rows else ()),
    )


def _mapping(item: Codec[Any], lazy: bool) -> Codec[Any]:
    if item is _AS_IT_IS:
        return Codec(dict, dict)
    if lazy:
        return Codec(
            lambda items: {key: _as_text(item.encode(each)) for key, each in items.items()},
            lambda texts: _LazyMapping(texts, item.decode),
        )
    return Codec(
        lambda items: {key: item.encode(each) for key, each in items.items()},
        lambda rows: {key: item.decode(each) for key, each in rows.items()},
    )


def _as_text(row: object) -> str:
    return json.dumps(row, separators=(",", ":"))


class _Record:
    """A named tuple as a list, less the defaults at its end: most of a pattern's nodes are leaves.

    Its fields are looked at on first use, since it may hold itself.
    """

    def __init__(self, kind: Any) -> None:
        self._kind = kind
        self._defaults = [kind._field_defaults.get(name, _NO_DEFAULT) for name in kind._fields]

    def encode(self, record: tuple[Any, ...]) -> list[Any]:
        row = list(record)
        while row and _is_same(row[-1], self._defaults[len(row) - 1]):
            row.pop()
        for index, field in self._converted:
            if index < len(row):
                row[index] = field.encode(row[index])
        return row

    def decode(self, row: list[Any]) -> Any:
        given = len(row)
        values = row + self._defaults[given:]
        for index, field in self._converted:
            if index < given:
                values[index] = field.decode(values[index])
        return tuple.__new__(self._kind, values)

    @cached_property
    def _converted(self) -> list[tuple[int, Codec[Any]]]:
        fields = map(_codec, get_type_hints(self._kind, include_extras=True).values())
        return [(index, field) for index, field in enumerate(fields) if field is not _AS_IT_IS]


def _is_same(value: object, default: object) -> bool:
    return type(value) is type(default) and value == default


class _LazyMapping(Mapping[str, Any]):
    """Keeps each value as text until it is needed: a check of one file reads one language's queries."""

    def __init__(self, texts: dict[str, str], decode: _Convert) -> None:
        self._texts, self._decode = texts, decode
        self._decoded: dict[str, Any] = {}

    def __getitem__(self, key: str) -> Any:
        if key not in self._decoded:
            self._decoded[key] = self._decode(json.loads(self._texts[key]))
        return self._decoded[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, _LazyMapping):
            return self._texts == other._texts
        return super().__eq__(other)

    def __contains__(self, key: object) -> bool:
        return key in self._texts

    def __repr__(self) -> str:
        """Tell the whole content without decoding it, since the cache's keys are made of this."""
        return f"_LazyMapping({self._texts!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker's result is pickled, and the function that decodes cannot be."""
        return dict, (dict(self),)
