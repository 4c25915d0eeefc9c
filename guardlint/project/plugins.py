"""Load the built-ins and the plugins that the settings name, and gather what their hooks give."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from guardlint.model import GuardlintError, Report
from guardlint.syntax.language import Languages
from guardlint.system.cache import version_of
from guardlint.tuples import NamedTuple

if TYPE_CHECKING:
    from guardlint.engine.coded import CodedRule

_BUILT_IN = ("guardlint.project.builtins", "guardlint_rules")
_IMPORT = r"(?m)^[ \t]*(?:from|import)[ \t]+(\w+)"


class _Hook(NamedTuple):
    plugin: str
    name: str
    function: Callable[..., Any]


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
    # The built-ins' hooks are found by name, since importing pluggy is a twelfth of a short run.
    hooks = [
        _Hook(plugin, name, function)
        for plugin in _BUILT_IN
        for name, function in vars(import_module(plugin)).items()
        if name.startswith("guardlint_")
    ]
    before = set(sys.modules)
    code = [_register(hooks, name, root) for name in dict.fromkeys(names)]
    coded = _CodedRules(hooks)
    if names:
        len(coded)  # a plugin's mistake is refused whether or not a lesson uses its rules
        code += _files_of(sys.modules.keys() - before)
        code += _imported_later(code, root)
    (_, shipped), *packs = (
        (plugin, Path(folder)) for plugin, folder in _results(hooks, "guardlint_playbooks")
    )
    for plugin, folder in packs:
        if not folder.is_dir():
            raise GuardlintError(
                f"the plugin `{plugin}` names the playbook {folder}, which is no folder."
            )
    languages = Languages(load for _, load in _results(hooks, "guardlint_languages"))
    formats = dict(item for _, item in _results(hooks, "guardlint_formats"))
    return Registry(languages, coded, formats, shipped, tuple(packs), tuple(code), version_of(code))


class _CodedRules(Mapping[str, "CodedRule"]):
    """The coded rules by name. Their modules are imported when the first one is asked for."""

    def __init__(self, hooks: list[_Hook]) -> None:
        self._hooks = hooks

    def __getitem__(self, name: str) -> CodedRule:
        return self._rules[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rules)

    def __len__(self) -> int:
        return len(self._rules)

    @cached_property
    def _rules(self) -> dict[str, CodedRule]:
        from guardlint.engine.coded import CodedRule

        rules: dict[str, CodedRule] = {}
        for plugin, rule in _results(self._hooks, "guardlint_coded_rules"):
            if not isinstance(rule, CodedRule):
                raise GuardlintError(
                    f"the plugin `{plugin}` gave a rule that lacks `@guardlint.rule(...)`."
                )
            if rules.setdefault(rule.name, rule) is not rule:
                raise GuardlintError(
                    f"the plugin `{plugin}` reuses the rule name `{rule.name}`. Rename it."
                )
        return rules


def _register(hooks: list[_Hook], name: str, root: Path) -> Path:
    """Add a plugin's hooks, and return its file or package."""
    from guardlint.project.hookspecs import hooks_of

    try:
        module = _import(name, root)
        found = hooks_of(module, name)
    except GuardlintError:
        raise
    except Exception as error:  # a plugin's own code can raise anything
        raise _failed(name, error) from None
    if not found:
        raise GuardlintError(
            f"the plugin `{name}` registers nothing. Mark its hooks with `@hookimpl`."
        )
    hooks += [_Hook(name, *each) for each in found]
    file = Path(module.__file__ or "")
    return file.parent if module.__package__ else file


def _files_of(modules: Iterable[str]) -> Iterator[Path]:
    """Yield the files of these modules, but for Python's and guardlint's own."""
    known = {"guardlint", "guardlint_rules", "pluggy", *sys.stdlib_module_names}
    for name in sorted(modules):
        if name.partition(".")[0] not in known:
            file = getattr(sys.modules[name], "__file__", None)
            yield from [Path(os.path.abspath(file))] if isinstance(file, str) else ()


def _imported_later(code: Iterable[Path], root: Path) -> list[Path]:
    """Return the project's modules and packages that this code imports only once a rule runs."""
    known = set(code)
    waiting = [each for each in known if _is_own(each, root)]
    found = []
    while waiting:
        path = waiting.pop()
        for file in [path] if path.is_file() else filter(Path.is_file, path.rglob("*.py")):
            for name in re.findall(_IMPORT, file.read_text(errors="replace")):
                spec = None if name in sys.modules else find_spec(name)
                origin = Path(os.path.abspath(spec.origin)) if spec and spec.origin else None
                home = origin.parent if origin and origin.stem == "__init__" else origin
                if home and home not in known and _is_own(home, root):
                    known.add(home)
                    found.append(home)
                    waiting.append(home)
    return sorted(found)


def _is_own(path: Path, root: Path) -> bool:
    return path.is_relative_to(root) and "site-packages" not in path.parts and path.exists()


def _results(hooks: list[_Hook], name: str) -> list[tuple[str, Any]]:
    """Return each thing that a hook gives, with the name of its plugin."""
    found = []
    for hook in (each for each in hooks if each.name == name):
        try:
            result = hook.function() or ()
            items = result.items() if isinstance(result, Mapping) else result
            found += [(hook.plugin, item) for item in items]
        except Exception as error:
            raise _failed(hook.plugin, error) from None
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
