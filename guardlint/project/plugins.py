"""The plugin hooks. They only register things, and the built-ins use them too."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import pluggy

from guardlint.engine.coded import CodedRule
from guardlint.model import GuardlintError, Report
from guardlint.project.cache import version_of
from guardlint.syntax.language import Language, Languages

hookimpl = pluggy.HookimplMarker("guardlint")
_hookspec = pluggy.HookspecMarker("guardlint")
_BUILT_IN = ("guardlint.project.builtins", "guardlint_rules")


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
    def guardlint_languages(self) -> Iterable[Callable[[], Iterable[Language]]]:
        """Return functions that load languages."""
        raise NotImplementedError


class Registry(NamedTuple):
    languages: Languages
    coded: Mapping[str, CodedRule]
    formats: Mapping[str, Callable[[Report], str]]
    # The folder of the built-in lessons, and those of the plugins by the plugin's name.
    shipped: Path
    packs: tuple[tuple[str, Path], ...]
    # The files or packages of the plugins, and the modules that loading them brought in.
    code: tuple[Path, ...]
    # That code as it was loaded, on which the cache depends. An editor's process outlives edits.
    version: str


@cache
def load_plugins(names: tuple[str, ...] = (), root: Path = Path()) -> Registry:
    """Register the built-ins and the named plugins. Nothing else that is installed takes part."""
    manager = pluggy.PluginManager("guardlint")
    manager.add_hookspecs(Hooks)
    for name in _BUILT_IN:
        manager.register(import_module(name), name)
    before = set(sys.modules)
    code = [_register(manager, name, root) for name in dict.fromkeys(names)]
    coded = _CodedRules(manager)
    if names:
        len(coded)  # a plugin's mistake is refused whether or not a lesson uses its rules
        code += _files_of(sys.modules.keys() - before)
    (_, shipped), *packs = (
        (plugin, Path(folder)) for plugin, folder in _results(manager, "guardlint_playbooks")
    )
    for plugin, folder in packs:
        if not folder.is_dir():
            raise GuardlintError(
                f"the plugin `{plugin}` names the playbook {folder}, which is no folder."
            )
    languages = Languages(load for _, load in _results(manager, "guardlint_languages"))
    formats = dict(item for _, item in _results(manager, "guardlint_formats"))
    return Registry(languages, coded, formats, shipped, tuple(packs), tuple(code), version_of(code))


class _CodedRules(Mapping[str, CodedRule]):
    """The coded rules by name. Their modules are imported when the first one is asked for."""

    def __init__(self, manager: pluggy.PluginManager) -> None:
        self._manager = manager

    def __getitem__(self, name: str) -> CodedRule:
        return self._rules[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rules)

    def __len__(self) -> int:
        return len(self._rules)

    @cached_property
    def _rules(self) -> dict[str, CodedRule]:
        rules: dict[str, CodedRule] = {}
        for plugin, rule in _results(self._manager, "guardlint_coded_rules"):
            if not isinstance(rule, CodedRule):
                raise GuardlintError(
                    f"the plugin `{plugin}` gave a rule that lacks `@guardlint.rule(...)`."
                )
            if rules.setdefault(rule.name, rule) is not rule:
                raise GuardlintError(
                    f"the plugin `{plugin}` reuses the rule name `{rule.name}`. Rename it."
                )
        return rules


def _register(manager: pluggy.PluginManager, name: str, root: Path) -> Path:
    """Register a plugin, and return its file or package."""
    try:
        module = _import(name, root)
        manager.register(module, name)
        manager.check_pending()
    except GuardlintError:
        raise
    except Exception as error:  # a plugin's own code can raise anything
        raise _failed(name, error) from None
    if not manager.get_hookcallers(module):
        raise GuardlintError(
            f"the plugin `{name}` registers nothing. Mark its hooks with `@hookimpl`."
        )
    file = Path(module.__file__ or "")
    return file.parent if module.__package__ else file


def _files_of(modules: Iterable[str]) -> Iterator[Path]:
    """Yield the files of these modules, but for Python's and guardlint's own."""
    known = {"guardlint", "guardlint_rules", *sys.stdlib_module_names}
    for name in sorted(modules):
        if name.partition(".")[0] not in known:
            file = getattr(sys.modules[name], "__file__", None)
            yield from [Path(os.path.abspath(file))] if isinstance(file, str) else ()


def _results(manager: pluggy.PluginManager, hook: str) -> list[tuple[str, Any]]:
    """Return each thing that a hook gives, with the name of its plugin."""
    found = []
    for implementation in getattr(manager.hook, hook).get_hookimpls():
        try:
            result = implementation.function() or ()
            items = result.items() if isinstance(result, Mapping) else result
            found += [(implementation.plugin_name, item) for item in items]
        except Exception as error:
            raise _failed(implementation.plugin_name, error) from None
    return found


def _import(name: str, root: Path) -> ModuleType:
    """Import a file of the project, a module, or an entry point of the group `guardlint`."""
    if name.endswith(".py"):
        spec = spec_from_file_location(f"guardlint_plugin_{Path(name).stem}", root / name)
        if spec and (root / name).is_file():
            sys.modules[spec.name] = module = module_from_spec(spec)
            # Python's own cache would miss an edit that keeps the size and the second.
            code = compile((root / name).read_bytes(), root / name, "exec", dont_inherit=True)
            exec(code, vars(module))
            return module
    elif (top := find_spec(name.partition(".")[0] or "-")) and top.origin:
        return import_module(name)
    from importlib.metadata import entry_points

    for point in entry_points(group="guardlint"):
        if name in (point.name, point.dist and point.dist.name):
            return import_module(point.module)
    raise GuardlintError(
        f"the plugin `{name}` is not installed. Install it beside guardlint, or take it out of `plugins`."
    )


def _failed(name: str, error: Exception) -> GuardlintError:
    return GuardlintError(f"the plugin `{name}` failed with {type(error).__name__}: {error}")
