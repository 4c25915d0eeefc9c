"""Follow a verifier's line through package scripts, make targets and shell scripts."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from posixpath import basename, dirname, join, normpath

from guardlint.system.files import Files
from guardlint.tuples import NamedTuple

_PACKAGE_RUNNERS = frozenset({"npm", "pnpm", "yarn", "bun", "turbo", "lerna", "nx"})
_SCRIPT_LISTS = frozenset({"run-s", "run-p", "npm-run-all", "concurrently"})
_IN_WORKSPACE = r"-r|--recursive|--workspaces?|-ws?|--filter|-F|workspaces?|turbo|lerna|nx"
_TASK_FILES = {
    "make": ("GNUmakefile", "makefile", "Makefile"),
    "just": ("justfile", "Justfile", ".justfile"),
}
_SHELLS = frozenset({"sh", "bash", "zsh", "dash", "source", "."})
# Words that only start the program which follows them.
_PREFIXES = r"\w+=.*|env|exec|time|npx|bunx|cross-env|then|else|do|[{(]"
_MOST_COMMANDS = 2000
_DEEPEST = 20


class Command(NamedTuple):
    """A program that a verifier runs in the end."""

    # The file that spells it, and the folder that it runs in.
    path: str
    folder: str
    words: tuple[str, ...]
    # What keeps it from running, or its failure from counting, such as `|| true`.
    excuses: frozenset[str] = frozenset()


def commands(files: Files, line: str) -> list[Command]:
    found = _Follower(files).script(line, Command("", "", ()), ())
    return list(islice(found, _MOST_COMMANDS))


class _Follower(NamedTuple):
    files: Files

    def script(self, text: str, at: Command, trail: tuple[str, ...]) -> Iterator[Command]:
        """`trail` names the scripts and targets that led here, since one may call itself."""
        for words, excuses in _simple_commands(text):
            while words and re.fullmatch(_PREFIXES, words[0]):
                words = words[1:]
            if words[:1] == ["cd"] and len(words) > 1 and "$" not in words[1]:
                at = at._replace(folder=_below(at.folder, words[1]))
            elif words:
                command = at._replace(words=tuple(words), excuses=at.excuses | excuses)
                yield from self._followed(command, trail)

    def _followed(self, command: Command, trail: tuple[str, ...]) -> Iterator[Command]:
        program = basename(command.words[0])
        if program in _PACKAGE_RUNNERS | _SCRIPT_LISTS:
            parts = list(self._package_scripts(command))
        elif program in _TASK_FILES:
            parts = list(self._recipes(command, program))
        else:
            parts = list(self._shell_script(command))
        if not parts:
            yield command
        for name, text, at in parts:
            if (key := f"{at.path}:{name}") not in trail and len(trail) < _DEEPEST:
                yield from self.script(text, at, (*trail, key))

    def _package_scripts(self, command: Command) -> Iterator[tuple[str, str, Command]]:
        words, passed = command.words, ""
        if "--" in words:
            words, passed = words[: words.index("--")], shlex.join(words[words.index("--") + 1 :])
        folder = _option(command, "--prefix", "-C", "--dir", "--cwd")
        names = [_below(folder, "package.json")]
        if any(re.fullmatch(_IN_WORKSPACE, word.partition("=")[0]) for word in words):
            names = [n for n in self.files.names if basename(n) == "package.json" and n != names[0]]
            self.files.preload(names)
        wanted = [re.sub(r"^\w*npm:", "", word) for word in words[1:] if not word.startswith("-")]
        if words[:2] == ("bun", "test") or wanted[:1] in (["exec"], ["dlx"], ["install"], ["ci"]):
            return
        for path in names:
            scripts = self._scripts(path)
            chosen = [n for word in wanted for n in scripts if re.fullmatch(_as_regex(word), n)]
            for name in chosen if words[0] in _SCRIPT_LISTS | {"turbo"} else chosen[:1]:
                at = command._replace(path=path, folder=dirname(path))
                for each in filter(scripts.__contains__, (f"pre{name}", name, f"post{name}")):
                    yield each, f"{scripts[each]} {passed if each == name else ''}", at

    def _scripts(self, path: str) -> dict[str, str]:
        try:
            return {
                name: str(text) for name, text in json.loads(self._text(path))["scripts"].items()
            }
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            return {}

    def _recipes(self, command: Command, program: str) -> Iterator[tuple[str, str, Command]]:
        folder = _option(command, "-C", "--directory")
        names = (_below(folder, name) for name in _TASK_FILES[program])
        path = next(filter(self.files.is_file, names), "")
        text = re.sub(r"\\\n\s*", " ", self._text(path)) if path else ""
        values = dict(re.findall(r"(?m)^(?:export +)?(\w+)[ \t]*[:?]*=[ \t]*\"?(.*?)\"?$", text))
        recipes = _read_recipes(text)
        wanted = [word for word in command.words[1:] if word in recipes]
        if len(command.words) == 1:
            wanted = [name for name in recipes if not name.startswith(".")][:1]
        at = command._replace(path=path, folder=folder)
        if re.search(r"(?m)^\.IGNORE\s*:|^MAKEFLAGS\b.*(?:\s-i\b|--ignore-errors)", text) or (
            {"-i", "--ignore-errors", "-n", "--dry-run"} & set(command.words)
        ):
            at = at._replace(excuses=at.excuses | {"ignoring errors"})
        for name in wanted:
            needs, rows = recipes[name]
            for each in filter(recipes.__contains__, _filled(needs, values).split()):
                yield f"{name} needs {each}", f"{program} {each}", at
            if rows and rows[0].startswith("#!"):
                rows = ["\n".join(rows)]
            for number, row in enumerate(rows or [":"]):
                marks = row[: len(row) - len(row.lstrip("@+-"))]
                excuses = at.excuses | ({"a leading `-`"} if "-" in marks else set())
                line = _filled(row[len(marks) :], {"MAKE": program, **values})
                yield f"{name} {number}", line, at._replace(excuses=excuses)

    def _shell_script(self, command: Command) -> Iterator[tuple[str, str, Command]]:
        first, *rest = command.words
        is_shell = basename(first) in _SHELLS
        if is_shell and "-c" in rest[:-1]:
            yield (line := rest[rest.index("-c") + 1]), line, command
            return
        name = next((word for word in rest if not word.startswith("-")), "") if is_shell else first
        path = _below(command.folder, name)
        # A build tool's wrapper is that tool.
        if path.startswith(("/", "..")) or basename(path) in ("gradlew", "mvnw"):
            return
        text = self._text(path) if is_shell or "/" in name else ""
        if text and (is_shell or re.match(r"#!.*\b(?:ba|z|da)?sh\b", text)):
            stops = "set -e\n" if is_shell and "-e" in rest else ""
            yield "", stops + text, command._replace(path=path)

    def _text(self, path: str) -> str:
        try:
            return self.files.read(path).decode("utf-8-sig", "replace").replace("\r\n", "\n")
        except OSError:  # what it ran then counts as dropped
            return ""


def _read_recipes(text: str) -> dict[str, tuple[str, list[str]]]:
    """Return what each target of a Makefile or a justfile needs, and its lines."""
    recipes: dict[str, tuple[str, list[str]]] = {}
    head = r"(?m)^@?([\w./-]+)(?:\"[^\"\n]*\"|'[^'\n]*'|[^:#\n])*::?(?![=:])([^#;\n]*);?(.*)"
    for name, needs, first, body in re.findall(head + r"((?:\n(?:[ \t#].*|$))*)", text):
        rows = [row.strip() for row in (first, *body.split("\n"))]
        earlier_needs, earlier_rows = recipes.get(name, ("", []))
        kept = [row for row in rows if row and (row.startswith("#!") or not row.startswith("#"))]
        recipes[name] = (f"{earlier_needs} {needs}", kept or earlier_rows)
    return recipes


def _filled(text: str, values: dict[str, str]) -> str:
    for _ in range(3):  # a value may name another
        text = re.sub(
            r"\$[({](\w+)[)}]|\{\{\s*(\w+)\s*\}\}",
            lambda hole: values.get(hole[1] or hole[2], f"${hole[1] or hole[2]}")[:1000],
            text,
        )
    return text.replace("$$", "$")


def _simple_commands(text: str) -> Iterator[tuple[list[str], frozenset[str]]]:
    """Yield each command's words, with what in the script excuses it."""
    parts = _split(text)
    stops = bool(re.match(r"#!.*\s-\w*e", text))
    around: list[str] = []
    for index, (words, _) in enumerate(parts):
        line, before = " ".join(words), parts[index - 1][1] if index else ""
        if switch := re.match(r"set (?:([-+])\w*e|([-+])o errexit)", line):
            stops = "-" in switch.groups()
        if words[0] in ("if", "case"):
            around.append("a condition")
        elif words[0] in ("fi", "esac") and "a condition" in around:
            around.remove("a condition")
        elif re.fullmatch(r"(?:then |else )?exit(?: 0)?", line):
            around.append("an earlier `exit 0`")
        excuses = {*around, *_excuses(parts[index:], stops, "pipefail" in text)}
        excuses |= {"`||` before it"} if before == "||" else set()
        excuses |= {"`!`"} if words[0] == "!" else set()
        yield words[words[0] in ("if", "!") :], frozenset(excuses)


def _excuses(parts: Sequence[tuple[list[str], str]], stops: bool, pipefail: bool) -> Iterator[str]:
    """Say what stands in for the exit status of the first of these commands."""
    for index, (_, after) in enumerate(parts):
        rest = [" ".join(words) for words, _ in parts[index + 1 : index + 5]]
        keeps_status = any(
            re.search(r"\b(?:exit|return) (?!0)|^false$|\$\?|=[1-9]$", x) for x in rest
        )
        if after == "&" and "wait" not in " ".join(rest):
            yield "`&`"
        elif not rest or keeps_status:
            return
        elif after == "||":
            yield f"`|| {rest[0]}`"
        elif after == "|" and not pipefail:
            yield "a pipe"
        elif after == ";" and not stops and not set(rest) <= {"fi", "done", "esac", "}"}:
            yield "a later command whose status replaces its own"
        if after not in ("&&", "|"):
            return


def _split(text: str) -> list[tuple[list[str], str]]:
    """Return each command's words, and the operator after it. A line's end counts as `;`."""
    token = r"""((?:[^\s;&|()'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*"|(?<=[<>])&|&(?=>))+)"""
    parts: list[tuple[list[str], str]] = []
    words: list[str] = []
    code = text.replace("\\\n", " ") + "\n"
    for word, operator in re.findall(rf"(?s)#[^\n]*|{token}|(&&|\|\||[;&|\n])", code):
        if word and not re.match(r"\d*[<>]|&>", word):
            words.append(re.sub(r"['\"]", "", word))
        elif operator and words:
            parts.append((words, operator.replace("\n", ";")))
            words = []
    return parts


def _option(command: Command, *names: str) -> str:
    """Return the folder that one of these options names, or else the command's own."""
    words = [part for word in command.words for part in word.split("=", 1)]
    given = (value for key, value in pairwise(words) if key in names)
    return _below(command.folder, next(given, "."))


def _below(folder: str, name: str) -> str:
    path = normpath(join(folder, name))
    return "" if path == "." else path


def _as_regex(name: str) -> str:
    return re.escape(name).replace(r"\*", ".*")
