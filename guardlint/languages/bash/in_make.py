"""Find the recipes of a Makefile, and spell them as the shell gets them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from guardlint.syntax.fragment import PLACEHOLDER, Fragment
from guardlint.syntax.language import Span
from guardlint.syntax.source import Source

_LINE = re.compile(rb"(?:\\\r?\n|[^\r\n])+")
_ASSIGNMENT = re.compile(rb"\s*(?:(?:export|override)\s+)*([\w.-]+)\s*([:?+!]{0,3})=\s*([^#]*)")
_RULE = re.compile(rb"([^:#=]+)::?(?![:=])([^;#=]*)(;)?")
_DEFINE = re.compile(rb"(?:(?:export|override) +)*define\s+([^\s:?+=]*)")
_END = re.compile(rb"\s*endef\b")
_AS_COMMAND = rb"\n\t[@+\- \t]*\$[({](?:call +)?%b\s*[,)}]"
_NO_END_OF_RULE = re.compile(rb"\s*(?:#|$|(?:ifn?eq|ifn?def|else|endif)\b)")
# A variable that touches the program's name, as in `$(Q)git`, holds one of these signs or nothing.
_PREFIX = rb"^[@+\-\s]*(?:\$\{\w+\}(?=[a-z]))?"
_MOST_NESTING = 4
_LONGEST_VALUE = 1000


class _Rule(NamedTuple):
    targets: list[bytes]
    prerequisites: list[bytes]
    lines: list[Span]


def recipes(host: Source) -> Iterator[list[Fragment]]:
    """Yield the lines of each recipe, after those of its rule's prerequisites."""
    rules, variables = _read(host.data)
    expander = _Expander(host, variables)
    scripts = [[expander.line(*line) for line in rule.lines] for rule in rules]
    made = {t: s for rule, s in zip(rules, scripts, strict=True) if s for t in rule.targets}
    for rule, script in zip(rules, scripts, strict=True):
        if script:
            yield [line for name in rule.prerequisites for line in made.get(name, ())] + script


def _read(data: bytes) -> tuple[list[_Rule], dict[bytes, Span | None]]:
    """Also return where the value of each variable stands, if it is set exactly once."""
    rules: list[_Rule] = []
    variables: dict[bytes, Span | None] = {}
    current = None
    lines = _LINE.finditer(data)
    for line in lines:
        if found := _DEFINE.match(line[0]):
            body = [each.span() for each in takewhile(lambda each: not _END.match(each[0]), lines)]
            # Only a recipe that starts a line with it shows that a block holds commands.
            if re.search(_AS_COMMAND % re.escape(found[1]), data):
                rules.append(_Rule([], [], body))
            current = None
        elif current and line[0].startswith(b"\t"):
            current.lines.append(line.span())
        elif _NO_END_OF_RULE.match(line[0]):
            continue
        elif found := _ASSIGNMENT.match(data, *line.span()):
            once = found[1] not in variables and found[2] not in (b"+", b"!")
            value = found.start(3), found.start(3) + len(found[3].rstrip())
            current, variables[found[1]] = None, value if once else None
        elif found := _RULE.match(data, *line.span()):
            inline = [(found.end(), line.end())] if found[3] else []
            rules.append(current := _Rule(found[1].split(), found[2].split(), inline))
        else:
            current = None
    return rules, variables


class _Expander(NamedTuple):
    host: Source
    variables: Mapping[bytes, Span | None]

    def line(self, start: int, end: int) -> Fragment:
        line = self.expanded(start, end, _MOST_NESTING)
        return line.part(len(line.data) - len(re.sub(_PREFIX, b"", line.data)), len(line.data))

    def expanded(self, start: int, end: int, depth: int) -> Fragment:
        fragment, data = Fragment(self.host), self.host.data
        while (dollar := data.find(b"$", start, end - 1)) >= 0:
            fragment.copy(start, dollar)
            start = _reference_end(data, dollar, end)
            name = data[dollar + 2 : start - 1] if start > dollar + 2 else data[dollar + 1 : start]
            if name.startswith(b"shell ") and depth:
                fragment.insert(b"$(", dollar, dollar + 2)
                fragment.extend(self.expanded(dollar + len(b"$(shell "), start - 1, depth - 1))
                fragment.insert(b")", start - 1, start)
            else:
                fragment.insert(self.value(name, depth), dollar, start)
        fragment.copy(start, end)
        return fragment

    def value(self, name: bytes, depth: int) -> bytes:
        if name in (b"$", b"MAKE"):
            return name.lower()
        span = self.variables.get(name) if depth else None
        if span and span[1] - span[0] < _LONGEST_VALUE:
            value = self.expanded(*span, depth - 1).data
            # What a variable's `$(shell ...)` runs is not a part of each recipe that uses it.
            if len(value) < _LONGEST_VALUE and b"$(" not in value:
                return bytes(value)
        return b"${%b}" % name if re.fullmatch(rb"[A-Za-z_]\w*", name) else PLACEHOLDER


def _reference_end(data: bytes, dollar: int, end: int) -> int:
    brackets = {ord("("): rb"[()]", ord("{"): rb"[{}]"}.get(data[dollar + 1])
    if brackets is None:
        return dollar + 2
    depth = 0
    for bracket in re.compile(brackets).finditer(data, dollar + 1, end):
        depth += 1 if bracket[0] in b"({" else -1
        if not depth:
            return bracket.end()
    return end
