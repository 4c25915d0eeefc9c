"""The plugin hooks. They only register things."""

import os
from collections.abc import Callable, Iterable, Mapping
from types import ModuleType
from typing import Any

import pluggy

from guardlint.engine.coded import CodedRule
from guardlint.model import Report
from guardlint.syntax.language import Loader

hookimpl = pluggy.HookimplMarker("guardlint")
_hookspec = pluggy.HookspecMarker("guardlint")


def hooks_of(plugin: ModuleType, name: str) -> list[tuple[str, Callable[..., Any]]]:
    """Return a plugin's functions, each with its hook. pluggy refuses one that fits no hook."""
    manager = pluggy.PluginManager("guardlint")
    manager.add_hookspecs(Hooks)
    manager.register(plugin, name)
    manager.check_pending()
    callers = manager.get_hookcallers(plugin) or ()
    return [(caller.name, each.function) for caller in callers for each in caller.get_hookimpls()]


class Hooks:
    @_hookspec
    def guardlint_coded_rules(self) -> Iterable[CodedRule]:
        """Return rules made with `guardlint.rule`."""
        raise NotImplementedError

    @_hookspec
    def guardlint_playbooks(self) -> Iterable[str | os.PathLike[str]]:
        """Return folders of lessons."""
        raise NotImplementedError

    @_hookspec
    def guardlint_formats(self) -> Mapping[str, Callable[[Report], str]]:
        """Return output formats by name."""
        raise NotImplementedError

    @_hookspec
    def guardlint_languages(self) -> Iterable[Loader]:
        """Return loaders of languages."""
        raise NotImplementedError
