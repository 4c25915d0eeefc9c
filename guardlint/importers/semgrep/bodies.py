"""Write out the `...` that Semgrep takes for granted in the body of a class or of a block."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

from guardlint.importers.values import Unsayable

STRING = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_MOST_UNORDERED = 4
_BRACED = ("javascript", "typescript", "go", "java", "kotlin", "csharp", "rust", "php")
_CASES_IN_A_ROW = ("javascript", "typescript", "go")
# A `...` that stands for statements, and not for an operand or the items of a list.
_GAP = r"(?:^|[;\n]|\{\})[ \t]*\.\.\.(?=;|[ \t]*(?:\n|$)(?!\s*[.,])|[ \t]+[\w$])"
_GAP_BEFORE_STATEMENT = (
    r"(?:^|(?<=[;{}\n]))[ \t]*\.\.\.(?=;?\s+(?!(?:case|default|end|else|rescue|when)\b)"
    r"(?:[\w$]|<\.\.\.|\.\.\.,))"
)
# The end of a text that has opened a list, or the members of a type.
_NO_STATEMENTS = r"(?:[(\[]|\b(?:class|interface|struct|enum|impl|object)\b[^{\n]*\{)[^{]*\Z"
_SWITCH = r"\b(?:switch|select)\b[^\n{}]*$"


def with_open_bodies(pattern: str, language: str) -> list[str]:
    """Once a block has a `...`, more statements may follow its last one."""
    if language in _BRACED:
        return _braced_members(_open_braces(pattern, language in _CASES_IN_A_ROW))
    if language == "python":
        return [_open_indents(each) for each in _indented_members(pattern)]
    return [_open_indents(pattern) if language == "ruby" else pattern]


def with_long_gaps(pattern: str, language: str) -> str:
    """Semgrep finds the statement after a `...` in callbacks too, as guardlint does after `....`."""

    def lengthened(gap: re.Match[str]) -> str:
        before = re.sub(STRING, '""', pattern[: gap.start()])
        while (fewer := re.sub(r"\([^()]*\)|\[[^][]*\]|\{[^{}]*\}", " ", before)) != before:
            before = fewer
        is_among_statements = not re.search(_NO_STATEMENTS, before)
        return f"{gap[0]}." if is_among_statements else gap[0]

    has_callbacks = language in (*_BRACED, "ruby")
    return re.sub(_GAP_BEFORE_STATEMENT, lengthened, pattern) if has_callbacks else pattern


def _open_indents(pattern: str) -> str:
    lines = [line for line in pattern.split("\n") if line]
    depths = [len(line) - len(line.lstrip()) for line in lines]
    ends: dict[int, set[str]] = {}
    for at, line in enumerate(lines):
        before = re.sub(STRING, "", "".join(lines[:at]))
        in_brackets = sum(map(before.count, "([{")) > sum(map(before.count, ")]}"))
        if depths[at] and line.strip() == "..." and not in_brackets:
            end = next((n for n in range(at, len(lines)) if depths[n] < depths[at]), len(lines))
            if lines[end - 1] != line:
                ends.setdefault(end, set()).add(line)
    for end in sorted(ends, reverse=True):
        lines[end:end] = sorted(ends[end], key=len, reverse=True)
    return "\n".join(lines) if ends else pattern


def _open_braces(pattern: str, has_cases: bool) -> str:
    # For each open bracket: all that is written in it, and the same without what is nested there.
    written, own = [""], [""]
    for token in re.findall(rf"(?s){STRING}|.", pattern):
        if token in "({[":
            written.append(token)
            own.append("")
            continue
        if token in ")}]" and written[1:]:
            body, outline = written.pop(), own.pop()
            gaps = list(re.finditer(_GAP, outline)) if token == "}" else []
            if (
                gaps
                and outline[gaps[-1].end() :].strip("; \t\n")
                and not re.search(r",\s*$", outline)
            ):
                indent = re.findall(r"\n[ \t]*", outline)[:1] or ["\n"]
                body = f"{body.rstrip()}{indent[0]}...{body[len(body.rstrip()) :]}"
            if token == "}" and has_cases and re.search(_SWITCH, own[-1]):
                body = _open_cases(body)
            written[-1] += body + token
            own[-1] += body[0] + token
        else:
            written[-1] += token
            own[-1] += token
    return "".join(written)


def _open_cases(body: str) -> str:
    """A switch may have other cases than the one that a pattern writes."""
    inner = re.sub(r"\s*case \.\.\.(?=\s*(?:case\b|default\b|\.\.\.\s*$|$))", "", body[1:])
    inner = re.sub(r"^\s*\.\.\.", "", inner)
    indent = re.findall(r"[ \t]*(?=\S|\Z)", inner)[0]
    inner = inner.strip()
    outer = inner
    while (fewer := re.sub(r"\{[^{}]*\}", "", outer)) != outer:
        outer = fewer
    if len(re.findall(r"\b(?:case|default)\b", outer)) > 1:
        raise Unsayable("several cases of a `switch`, in any order, cannot be said")
    cases = ["case ...", *([inner, "case ..."] if inner else [])]
    return "\n".join(["{", *(indent + each for each in cases), re.findall(r"[ \t]*\Z", body)[0]])


def _indented_members(pattern: str) -> list[str]:
    found = re.fullmatch(r"(?s)((?:@[^\n]*\n)*class [^\n]*:\n+)([ \t]+)(.*)", pattern)
    if not found or re.search(r"(?m)^\S", found[3].partition("\n")[2]):
        return [pattern]
    head, indent, body = found.groups()
    members: list[str] = []
    for part in re.split(rf"\n+{indent}(?=[^\s)\]}}])", body):
        if members and members[-1].rpartition("\n")[2].strip().startswith("@"):
            members[-1] += f"\n{indent}{part}"
        else:
            members.append(part)
    return [head + indent + f"\n{indent}".join(order) for order in _orders(members)]


def _braced_members(pattern: str) -> list[str]:
    found = re.fullmatch(r"(?s)([^{};]*\bclass [^{};]*\{)(.*)\}", pattern)
    if not found:
        return [pattern]
    members, depth, start = [], 0, 0
    for token in re.finditer(rf"{STRING}|\.\.\.|[(){{}};]", found[2]):
        depth += (token[0] in "({") - (token[0] in ")}")
        is_gap = token[0] == "..." and not found[2][start : token.start()].strip()
        if depth < 0:
            return [pattern]
        if depth == 0 and (token[0] in "};" or is_gap):
            members.append(found[2][start : token.end()].strip())
            start = token.end()
    members.append(found[2][start:].strip())
    return ["\n  ".join([found[1], *order]) + "\n}" for order in _orders(members)]


def _orders(members: Sequence[str]) -> Iterator[list[str]]:
    """A class has the members of a pattern in any order, and may have others."""
    written = [each for each in members if each.strip() not in ("", "...", ";")]
    if len(written) > _MOST_UNORDERED:
        raise Unsayable(f"a class pattern has over {_MOST_UNORDERED} members, in any order")
    for order in permutations(written):
        # After a plain `...`, a field could be found in the body of a method.
        gaps = ["..." if re.search(r"\bdef |\}$", member) else "$..._" for member in order]
        yield [*(part for pair in zip(gaps, order, strict=True) for part in pair), "..."]
