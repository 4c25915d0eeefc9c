"""Propose verifiers from the scripts and tools that a project already has."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from guardlint.project.gate_settings import Verifier
from guardlint.system.files import Files

_TARGETS = ("typecheck", "type-check", "check-types", "lint", "check", "test")
# Such a script rewrites files, never ends, always fails, or would call the gate again.
_UNFIT = re.compile(r"--(fix|write|watch(All)?)(\s|$)|no test specified|guardlint gate")
_NODE_RUNNERS = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
}
_TASK_RUNNERS = {
    "Makefile": "make",
    "makefile": "make",
    "justfile": "just",
    "Justfile": "just",
    ".justfile": "just",
}
# Those parameters of a `just` recipe that need no argument: `*args`, and any with a default.
_DEFAULT = r"""'[^'\n]*'|"[^"\n]*"|`[^`\n]*`|\([^)\n]*\)|[\w-]+"""
_PARAMETERS = rf"(?: +(?:[*+]?\$?[\w-]+ *= *(?:{_DEFAULT})|\*\$?[\w-]+))*"
_PYTHON_RUNNERS = {
    "uv.lock": "uv run ",
    "poetry.lock": "poetry run ",
    ".venv/pyvenv.cfg": ".venv/bin/python -m ",
    "venv/pyvenv.cfg": "venv/bin/python -m ",
}
# Each tool's verifier, and the files that belong to that tool alone.
_PYTHON_TOOLS = {
    "mypy": (Verifier("typecheck", "mypy ."), ("mypy.ini", ".mypy.ini")),
    "ruff": (Verifier("lint", "ruff check"), ("ruff.toml", ".ruff.toml")),
    "pytest": (Verifier("test", "pytest"), ("pytest.ini", "conftest.py", "tests/conftest.py")),
}
_BUILD_TOOLS = {
    "go.mod": Verifier("go-test", "go test ./..."),
    "Cargo.toml": Verifier("cargo-test", "cargo test"),
    "gradlew": Verifier("gradle-check", "./gradlew check"),
    "pom.xml": Verifier("maven-verify", "mvn -B verify"),
}


def propose_verifiers(files: Files) -> list[Verifier]:
    """Return the project's own scripts, and its tools' usual commands where no task covers them."""
    # Where two files have a task of one name, one of them usually calls the other.
    tasks = list({task.name: task for task in _tasks(files)}.values())
    tools = [*_python(files), *(v for name, v in _BUILD_TOOLS.items() if files.is_file(name))]
    if any(task.name == "test" for task in tasks):
        tools = []
    chosen: dict[str, Verifier] = {}
    for verifier in (*_node(files), *tasks, *tools):
        name = f"{verifier.name}-2" if verifier.name in chosen else verifier.name
        chosen.setdefault(name, verifier._replace(name=name))
    return list(chosen.values())


def verifiers_toml(verifiers: list[Verifier], settings_file: str) -> str:
    """Return verifiers as the settings spell them, or an example where there are none."""
    table = "tool.guardlint.gate" if settings_file == "pyproject.toml" else "gate"
    return "\n".join(
        f'[[{table}.verify]]\nname = "{each.name}"\ncommand = "{each.command}"\n'
        for each in verifiers or [Verifier("test", "make test")]
    )


def _node(files: Files) -> Iterator[Verifier]:
    try:
        scripts = dict(json.loads(_text(files, "package.json"))["scripts"])
    except (ValueError, KeyError, TypeError):
        return
    runner = next((tool for lock, tool in _NODE_RUNNERS.items() if files.is_file(lock)), "npm")
    for name in _TARGETS:
        if isinstance(script := scripts.get(name), str) and not _UNFIT.search(script):
            short = name == "test" and runner != "bun"  # `bun test` is not the script
            yield Verifier(name, f"{runner} test" if short else f"{runner} run {name}")


def _tasks(files: Files) -> Iterator[Verifier]:
    for file in filter(files.is_file, _TASK_RUNNERS):
        for name in _TARGETS:
            recipe = re.search(
                rf"(?m)^@?{name}{_PARAMETERS} *:(?!=).*(\n[ \t].*)*", _text(files, file)
            )
            if recipe and not _UNFIT.search(recipe[0]):
                yield Verifier(name, f"{_TASK_RUNNERS[file]} {name}")


def _python(files: Files) -> Iterator[Verifier]:
    text = "\n".join(_text(files, name) for name in ("pyproject.toml", "setup.cfg", "tox.ini"))
    runner = next((tool for sign, tool in _PYTHON_RUNNERS.items() if files.is_file(sign)), "")
    for tool, (verifier, own_files) in _PYTHON_TOOLS.items():
        configured = re.search(rf"(?m)^\[(tool[.:])?{tool}[.\]]|[\"']{tool}[\"'>=~<]", text)
        if configured or any(map(files.is_file, own_files)):
            yield verifier._replace(command=runner + verifier.command)


def _text(files: Files, name: str) -> str:
    return files.read(name).decode("utf-8-sig", "replace") if files.is_file(name) else ""
