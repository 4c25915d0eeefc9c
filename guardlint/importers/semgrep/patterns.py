"""Respell a pattern of Semgrep's where guardlint would read the same text in another way."""

from __future__ import annotations

import re
import textwrap
import zlib
from collections.abc import Iterator, Sequence
from itertools import product

from guardlint.importers.semgrep.bodies import STRING, with_open_bodies
from guardlint.importers.values import Find, Test, Unsayable

_SCRIPTS = ("javascript", "typescript")
_MOST_DECLARATIONS = 4
_DEFAULT_IMPORT = {"kind": "identifier", "inside": {"kind": "import_clause"}}


def spellings(pattern: str, language: str) -> list[Find]:
    """Return patterns that together find what Semgrep's does."""
    pattern = re.sub(r"(?m)[ \t]+$", "", textwrap.dedent(pattern)).strip()
    if language == "any":
        return [Find("verbatim", _generic(pattern))]
    pattern, tests = _without_regex_strings(pattern)
    found = [pattern]
    if language in _SCRIPTS:
        found = list(
            _any_keyword(_outside_strings(r"(?<=[(,=:])(\s*)\{\s*\}", r"\1{...}", pattern))
        )
        if re.fullmatch(r"import \$\w+ from \S+", pattern):
            tests.append(Test("has", [Find("node", _DEFAULT_IMPORT)]))
        if tag := re.fullmatch(r"(?s)(<(\S+?)\b[^<>]*)>\s*\.\.\.\s*</\2>", pattern):
            found.append(f"{tag[1]} />")
    bodies = (each for one in found for each in with_open_bodies(one, language))
    return [Find("match", each, tuple(tests)) for each in bodies]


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


def _outside_strings(expression: str, new: str, pattern: str) -> str:
    def replaced(found: re.Match[str]) -> str:
        return found[0] if found[0][0] in "\"'" else found.expand(new)

    return re.sub(f"{STRING}|{expression}", replaced, pattern)


def _without_regex_strings(pattern: str) -> tuple[str, list[Test]]:
    """`"=~/a/i"` is a string whose content has a match."""
    tests: list[Test] = []

    def hole(found: re.Match[str]) -> str:
        # The name must differ from that of any other string of the rule.
        name = f"$TEXT_{zlib.crc32(f'{len(tests)}{found[2]}'.encode()) % 1000}"
        flags = f"(?{found[3]})" if found[3] else ""
        tests.append(Test("regex", [flags + found[2]], name))
        return f"{found[1]}{name}{found[1]}"

    return re.sub(r"""(["'])=~/(.*?)/([im]?)\1""", hole, pattern), tests


def _any_keyword(pattern: str) -> Iterator[str]:
    """`var` stands for any declaration."""
    parts = re.split(r"(?m)(?:^|(?<=[({;\s]))var(?= [$\w{\[])", pattern)
    if len(parts) - 1 > _MOST_DECLARATIONS:
        raise Unsayable(f"a pattern has over {_MOST_DECLARATIONS} `var` declarations")
    for words in product(("var", "let", "const"), repeat=len(parts) - 1):
        yield "".join(part + word for part, word in zip(parts, (*words, ""), strict=True))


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
