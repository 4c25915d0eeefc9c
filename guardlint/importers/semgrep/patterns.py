"""Respell a pattern of Semgrep's where guardlint would read the same text in another way."""

from __future__ import annotations

import re
import textwrap
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice, product

import regex

from guardlint.importers.semgrep.bodies import STRING, with_open_bodies
from guardlint.importers.semgrep.mappings import yaml_find
from guardlint.importers.values import Find, Test, Unsayable

_SCRIPTS = ("javascript", "typescript")
_MOST_SPELLINGS = 81
_DEFAULT_IMPORT = {"kind": "identifier", "inside": {"kind": "import_clause"}}
# By language: a part of a pattern, and each spelling that Semgrep takes it for. `{}` is the part.
_SCRIPT_FORMS = {
    r"(?<![\w$.])var(?= [$\w{\[])": ("var", "let", "const"),
    r"(?:(?<=[(,=:])|(?<=[,=:] ))\{\s*\}": ("{{...}}",),
}
_FORMS: dict[str, dict[str, tuple[str, ...]]] = {
    **dict.fromkeys(_SCRIPTS, _SCRIPT_FORMS),
    "python": {
        r"\{\s*\.\.\.\s*\}": ("{}", "{{..., $_: $_, ...}}", "{{}}"),
        r"(?<=\.\.\., )\*\*\$\w+(?=\))": ("{}, ...",),
        r"(?m)(?<=^\s*@[\w$.]+)\(\.\.\.\)": ("{}", ""),
        # An argument's typed hole needs no parentheses of its own.
        r"(?<!\bdef [^\n]*)(?<=[\w\]]\((?:[^(){}]*, )?)\$\w+\s*:\s*[\w.]+(?=[,)])": ("({})",),
    },
}
# An `if` of Go's that has a statement directly before it, or an opening brace.
_CLOSE_IF = r"(?<=[^.\s]\s*\n\s*)if (?=[^;{\n]*\{)"
_LEADING_IF = r"\Aif (?=[^;{\n]*\{(?s:.*)\}\n[^.\s}])"


def spellings(pattern: str, language: str) -> list[Find]:
    """Return patterns that together find what Semgrep's does."""
    pattern = re.sub(r"(?m)[ \t]+$", "", textwrap.dedent(pattern)).strip()
    if language == "any":
        return [Find("verbatim", _generic(pattern))]
    pattern, tests = _without_regex_strings(pattern, language)
    if language == "yaml":
        return [yaml_find(pattern).with_tests(*tests)]
    if language == "python" and '"" ""' in re.sub(r" +", " ", re.sub(STRING, '""', pattern)):
        raise Unsayable("strings side by side cannot be said: guardlint reads them as one")
    if language == "bash" and re.search(r"\$[{(]|`|\|", pattern):
        raise Unsayable(
            "guardlint reads a shell pattern with an expansion or a pipe in another way"
        )
    found = [pattern]
    for part, forms in _FORMS.get(language, {}).items():
        found = list(
            islice((x for each in found for x in _respelt(each, part, forms)), _MOST_SPELLINGS + 1)
        )
    if len(found) > _MOST_SPELLINGS:
        raise Unsayable(f"a pattern stands for over {_MOST_SPELLINGS} spellings")
    if language in _SCRIPTS:
        if re.fullmatch(r"import \$\w+ from \S+", pattern):
            tests.append(Test("has", [Find("node", _DEFAULT_IMPORT)]))
        if tag := re.fullmatch(r"(?s)(<(\S+?)\b[^<>]*)>\s*\.\.\.\s*</\2>", pattern):
            found.append(f"{tag[1]} />")
    bodies = (each for one in found for each in with_open_bodies(one, language))
    return [Find("match", each, (*tests, *_no_openers(each, language))) for each in bodies]


def anchored(expression: str) -> str:
    """Semgrep's `metavariable-regex` must match from the start, and guardlint's searches."""
    flags, body = re.findall(r"(?s)^(\(\?[a-z]+\))?(.*?)\n?\Z", expression)[0]
    outer = re.sub(r"\\.|\[\^?\]?(?:\\.|[^]])*\]", "", body)
    while (fewer := re.sub(r"\([^()]*\)", "", outer)) != outer:
        outer = fewer
    if "|" in outer:
        return f"{flags}^(?:{body})"
    return f"{flags}^{body.removeprefix('^')}"


def is_word_in(capture: str, patterns: Sequence[str]) -> bool:
    """Say whether a capture is a member's name, a definition's name or a string's content."""
    name = re.escape(capture)
    places = rf"""(?:[\w)\]]\.|\b(?:def|function|func|fn|class) ){name}\b|["']{name}["']"""
    return any(re.search(places, each) for each in patterns)


def _respelt(pattern: str, part: str, forms: Sequence[str]) -> Iterator[str]:
    strings = [each.span() for each in re.finditer(STRING, pattern)]
    found = regex.finditer(part, pattern)
    places = [each for each in found if not any(a < each.start() < b for a, b in strings)]
    for chosen in product(forms, repeat=len(places)):
        text = pattern
        for place, form in reversed(list(zip(places, chosen, strict=True))):
            text = text[: place.start()] + form.format(place[0]) + text[place.end() :]
        yield text


def _no_openers(pattern: str, language: str) -> list[Test]:
    """To Semgrep, Go's `if a := f(); b {}` is a block of two statements, so it is next to nothing."""
    places = regex.finditer(f"{_CLOSE_IF}|{_LEADING_IF}", pattern) if language == "go" else ()
    opened = [Find("match", f"{pattern[: x.end()]}$_; {pattern[x.end() :]}") for x in places]
    return [Test("not", opened)] if opened else []


def _without_regex_strings(pattern: str, language: str) -> tuple[str, list[Test]]:
    """`"=~/a/i"` is a string whose content has a match."""
    tests: list[Test] = []

    def hole(found: re.Match[str]) -> str:
        # The name must differ from that of any other string of the rule.
        name = f"$TEXT_{zlib.crc32(f'{len(tests)}{found[2]}'.encode()) % 1000}"
        flags = f"(?{found[3]})" if found[3] else ""
        is_escaped = language == "yaml" and found[1] == '"'
        expression = found[2].replace("\\\\", "\\") if is_escaped else found[2]
        tests.append(Test("regex", [flags + expression], name))
        return f"{found[1]}{name}{found[1]}"

    return re.sub(r"""(["'])=~/(.*?)/([im]?)\1""", hole, pattern), tests


def _generic(pattern: str) -> str:
    """A pattern of the language `generic` is words and marks, with any blanks between them."""
    if "..." in pattern:
        raise Unsayable("`...` in a pattern of the language `generic` cannot be said")
    parts: list[str] = []
    for token in re.findall(r"\$[A-Z_][A-Z0-9_]*|\w+|\S", pattern):
        if token[0] == "$" and token[1:]:
            group = rf"\b(?P<{token[1:]}>\w+)\b"
            parts.append(rf"\b(?P={token[1:]})\b" if group in parts else group)
        else:
            parts.append(rf"\b{token}\b" if re.match(r"\w", token) else re.escape(token))
    return r"\s*".join(parts)
