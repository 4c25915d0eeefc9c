"""Read a lesson's options, and refuse those of the wrong type."""

from __future__ import annotations

from typing import TYPE_CHECKING

from guardlint import File, GuardlintError, quantity

if TYPE_CHECKING:
    from fractions import Fraction


def option(file: File, name: str) -> list[str]:
    """Return an option that lists names. One name may be given without the list."""
    value = file.options.get(name) or []
    names = value if isinstance(value, list | tuple) else [value]
    if set(map(type, names)) - {str}:
        raise GuardlintError(f"the option `{name}` must list names. Write each in quotes.")
    return list(names)


def flag(file: File, name: str) -> bool:
    """Return an option that is on or off. An example's fence gives it as text."""
    value = str(file.options.get(name, False)).lower()
    if value not in ("true", "false"):
        raise GuardlintError(f"the option `{name}` is `{value}`. Write true or false.")
    return value == "true"


def amount(file: File, name: str) -> Fraction | None:
    """Return an option that is a quantity; None if it is empty."""
    text = str(file.options[name])
    value = quantity(text)
    if text and value is None:
        raise GuardlintError(
            f"the option `{name}` is `{text}`, which is no quantity. Write it as in `4` or `16Gi`."
        )
    return value
