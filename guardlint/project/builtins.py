"""Register the built-in languages and formats: each is a module in its package."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from types import ModuleType

from guardlint.model import Report
from guardlint.output import formats
from guardlint.project.plugins import hookimpl
from guardlint.syntax import languages
from guardlint.syntax.language import Language


@hookimpl
def guardlint_languages() -> Iterator[Language]:
    for name in _modules(languages):
        yield from import_module(f"{languages.__name__}.{name}").LANGUAGES


@hookimpl
def guardlint_formats() -> dict[str, Callable[[Report], str]]:
    return {name: partial(_render, name) for name in _modules(formats)}


def _render(name: str, report: Report) -> str:
    return str(import_module(f"{formats.__name__}.{name}").render(report))


def _modules(package: ModuleType) -> list[str]:
    names = sorted(os.listdir(package.__path__[0]))
    return [name[:-3] for name in names if name.endswith(".py") and not name.startswith(("_", "."))]
