"""Read a TOML table, so that a wrong key or value is reported with its line and a remedy."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from typing import Any

from guardlint.engine.scope import glob_fault
from guardlint.model import GuardlintError, suggestion
from guardlint.tuples import NamedTuple


class Table(NamedTuple):
    data: Mapping[str, Any] = {}
    # The keys that lead to this table, and the file that it is in.
    keys: tuple[str, ...] = ()
    path: str = ""
    document: str = ""

    def error(self, key: str, cause: str) -> GuardlintError:
        return GuardlintError(cause, self.path, self.line(key))

    def line(self, key: str) -> int:
        """Find a key's line. The TOML reader gives none, so look for each part of its name in turn."""
        at = 0
        for part in (*self.keys, key):
            name = re.compile(rf"(?m)^[^#\n]*?(?<![\w-]){re.escape(part)}[\"']?\s*[=.\]]")
            if found := name.search(self.document, self.document.rfind("\n", 0, at) + 1):
                at = found.end()
        return self.document.count("\n", 0, at) + 1

    def only(self, known: Collection[str]) -> Table:
        for key in self.data:
            if key not in known:
                raise self.error(
                    key, f"there is no setting `{self.name(key)}`. {suggestion(key, known)}"
                )
        return self

    def name(self, key: str) -> str:
        keys = self.keys[2:] if self.keys[:2] == ("tool", "guardlint") else self.keys
        return ".".join((*keys, key))

    def flag(self, key: str, default: bool) -> bool:
        return bool(self._get(key, default, (bool,), "true or false, with no quotes"))

    def text(self, key: str, default: str = "") -> str:
        return str(self._get(key, default, (str,), "text in quotes"))

    def choice(self, key: str, known: Collection[str]) -> str:
        """Return one of the known words, or nothing if the key is absent."""
        word = self.text(key).lower()
        if key in self.data and word not in known:
            raise self.error(
                key, f"`{self.name(key)}` cannot be `{word}`. {suggestion(word, known)}"
            )
        return word

    def number(self, key: str, default: float) -> float:
        value: float = self._get(key, default, (int, float), "a number above 0")
        if key in self.data and not 0 < value < 1e9:
            raise self.error(key, f"`{self.name(key)}` must be a number above 0.")
        return value

    def texts(self, key: str) -> tuple[str, ...]:
        values = self._get(key, [], (list,), 'a list, as in ["a", "b"]')
        if not all(isinstance(value, str) for value in values):
            raise self.error(key, f"each item of `{self.name(key)}` must be text in quotes.")
        return tuple(values)

    def globs(self, key: str) -> tuple[str, ...]:
        if fault := glob_fault(globs := self.texts(key)):
            raise self.error(key, fault)
        return globs

    def table(self, key: str) -> Table:
        data = self._get(key, {}, (dict,), f"a table, as in [{self.name(key)}]")
        return self._replace(data=data, keys=(*self.keys, key))

    def tables(self, key: str) -> list[Table]:
        expected = f"a list of tables, as in [[{self.name(key)}]]"
        items = self._get(key, [], (list,), expected)
        if not all(isinstance(item, dict) for item in items):
            raise self.error(key, f"`{self.name(key)}` must be {expected}.")
        return [self._replace(data=item, keys=(*self.keys, key)) for item in items]

    def _get(self, key: str, default: Any, types: tuple[type, ...], expected: str) -> Any:
        if key in self.data and type(self.data[key]) not in types:
            raise self.error(key, f"`{self.name(key)}` must be {expected}.")
        return self.data.get(key, default)


def read_toml(text: str, path: str) -> Table:
    import tomllib

    try:
        return Table(tomllib.loads(text), (), path, text)
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        cause = f"the file is not valid TOML: {error}. Correct it."
        raise GuardlintError(cause, path, int(line[1]) if line else text.count("\n") + 1) from None
