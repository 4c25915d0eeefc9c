"""Register the built-in languages and formats: each is a module in its package."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from types import ModuleType

from guardlint import languages
from guardlint.model import Report
from guardlint.output import formats
from guardlint.syntax.language import Language, Loader


def guardlint_languages() -> list[Loader]:
    return [
        Loader(partial(_languages, name), languages.KEYS.get(name, "").split())
        for name in _modules(languages)
    ]


def guardlint_formats() -> dict[str, Callable[[Report], str]]:
    return {name: partial(_render, name) for name in _modules(formats)}


def _languages(name: str) -> Iterable[Language]:
    return tuple(import_module(f"{languages.__name__}.{name}").LANGUAGES)


def _render(name: str, report: Report) -> str:
    return str(import_module(f"{formats.__name__}.{name}").render(report))


def _modules(package: ModuleType) -> list[str]:
    """Name a package's modules and packages. `pkgutil` would import `inspect` to do so."""
    names = (name.removesuffix(".py") for name in sorted(os.listdir(package.__path__[0])))
    return [name for name in names if name.isidentifier() and not name.startswith("_")]
