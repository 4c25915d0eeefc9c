"""justfiles. They have `text` rules, and their recipes and backticks are checked as shell."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from guardlint.languages.bash import Jobs, shell_in_jobs
from guardlint.syntax.conventions import TESTS_BY_FOLDER, USUAL_MEASURES
from guardlint.syntax.fragment import PLACEHOLDER, Fragment
from guardlint.syntax.language import Language, Span
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

_STRING = rb"""(?s:'''.*?'''|\"\"\".*?\"\"\")|'[^']*'|"(?:[^"\\]|\\(?s:.))*+\""""
_ITEM = (
    rb"(?m)^(?P<attributes>(?:\[.*\n(?:#.*\n)*+)*+)@?(?P<name>[A-Za-z_][\w-]*+)"
    rb"(?:%b|`[^`]*`|\\\r?\n|[^:#\n])*+:(?!=)(?P<needs>(?:\\\r?\n|.)*+)"
    rb"(?P<body>(?:\n(?:[ \t].*|\r?$))*+)"
    rb"|^(?:\[.*\n(?:#.*\n)*+)++|(?P<comment>#[^\r\n]*)|%b|(?s:```(?P<block>.*?)```)|`(?P<command>[^`]*)`"
) % (_STRING, _STRING)
_CONSTANT = rb"""(?m)^(?:export +)?([\w-]+) *:= *(?:'([^'\n]*)'|"([^"\\\n]*)") *(?:#.*)?\r?$"""
_COMMENT = rb"""(?m)^(?:[ \t]+@?|(?![ \t])(?:[^#'"\r\n]|'[^'\n]*'|"[^"\n]*")*+)(#[^\r\n]*)"""
_FILLED = rb"""\{\{\{\{|\{\{((?:'[^'\n]*'|"[^"\n]*"|(?!\{\{|\}\})[^'"])*+)\}\}"""


def _jobs(host: Source) -> Jobs:
    """Yield the lines of each recipe, after those of the recipes that it depends on."""
    data = host.data
    constants = {each[1]: each[2] or each[3] or b"" for each in re.finditer(_CONSTANT, data)}
    items = list(re.finditer(_ITEM, data))
    has_shell = _is_shell(re.search(rb"(?m)^set +shell *:=(.*)", data))
    recipes = {
        each: list(_steps(host, each, constants, has_shell)) for each in items if each["name"]
    }
    named = {each["name"]: steps for each, steps in recipes.items()}
    for recipe, steps in recipes.items():
        earlier = re.findall(rb"[\w-]+", re.split(rb"&&|#", recipe["needs"])[0])
        if steps:
            yield [step for name in earlier for step in named.get(name, ())] + steps
    for item in items:
        if has_shell and item.lastgroup in ("block", "command"):
            command = Fragment(host)
            command.copy(*item.span(item.lastgroup))
            yield [command]


def _steps(
    host: Source, recipe: re.Match[bytes], constants: Mapping[bytes, bytes], has_shell: bool
) -> Iterator[Fragment]:
    """A recipe with a shebang or `[script]` is one script. In any other, each line is one."""
    body, attributes = recipe["body"], recipe["attributes"]
    if not (body.lstrip().startswith(b"#!") or re.search(rb"[\[,] *script\b", attributes)):
        lines = re.compile(rb"[ \t]+[@-]{0,2}((?:\\\r?\n|[^\r\n])+)")
        if has_shell:
            for line in lines.finditer(host.data, *recipe.span("body")):
                yield _filled(Fragment(host), *line.span(1), constants)
        return
    choices = (
        re.match(rb"\s*#!(.*)", body),
        re.search(rb"script\((.*)", attributes),
        re.search(rb"(?m)^set +script-interpreter *:=(.*)", host.data),
    )
    if _is_shell(next(filter(None, choices), None)):
        indent = re.findall(rb"(?m)^[ \t]+(?=\S)|\Z", body)[0]
        script = Fragment(host)
        lines = re.compile(rb"(?m)^(?:%b)?(.*\n?)" % indent)
        for line in lines.finditer(host.data, *recipe.span("body")):
            _filled(script, *line.span(1), constants)
        yield script


def _is_shell(found: re.Match[bytes] | None) -> bool:
    """Say whether the program in this match is a shell. With none, `sh` runs the code."""
    from guardlint.languages.bash.programs import SHELLS

    return not found or not SHELLS.isdisjoint(re.findall(r"\w+", found[1].decode(errors="replace")))


def _filled(code: Fragment, start: int, end: int, constants: Mapping[bytes, bytes]) -> Fragment:
    for found in re.compile(_FILLED).finditer(code.host.data, start, end):
        code.copy(start, found.start())
        start = found.end()
        value = b"{{" if found[1] is None else constants.get(found[1].strip(), PLACEHOLDER)
        code.insert(value, *found.span())
    code.copy(start, end)
    return code


def _comments(source: Source) -> Sequence[Span]:
    """In a recipe, a `#` after other text belongs to the shell."""
    return [each.span(1) for each in re.finditer(_COMMENT, source.data)]


JUST = Language(
    name="just",
    aliases=("justfile",),
    suffixes=(".just", ".justfile"),
    filenames=("justfile", "Justfile", "JUSTFILE"),
    parse=lambda source: Node(source, "file", 0, len(source.data)),
    comments=_comments,
    contexts=(),
    is_data=False,
    has_directives=True,
    tests=TESTS_BY_FOLDER,
    measures=USUAL_MEASURES,
    idioms=None,
    manifests=(),
    embedded=(shell_in_jobs(_jobs),),
)

LANGUAGES = (JUST,)
