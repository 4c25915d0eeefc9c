"""Parse a pattern with its language's own parser.

Each hole is replaced by an identifier, and the text is tried in each of the language's contexts.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations, islice, product

from guardlint.model import GuardlintError
from guardlint.patterns.pattern import (
    DEEP,
    DOTTED,
    ELLIPSIS,
    HOLE,
    LONG,
    RUN,
    STRING_HOLE,
    Pattern,
    pattern_of,
)
from guardlint.syntax import tree as t
from guardlint.syntax.language import Context, Language
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node
from guardlint.tuples import NamedTuple

CAPTURE = r"\$(?:\.\.\.)?[A-Z_][A-Z0-9_]*\b"
# `...` that touches a name is the language's own: a spread, or a variadic parameter.
_CASES = "case ..."
_HOLES = (
    r"\bcase \.\.\.(?=\s*(?:case\b|default\b|\}))|"
    r"(?<![^\s;{])\.{4}(?![^\s;])|"
    rf"(?<![\w$]){CAPTURE}|<\.\.\.(?=\s)|(?<=\s)\.\.\.>"
    r"|(?<![\w)\]])\.\.\.(?![\w(\[{$])|(?<=[\"'`])\.\.\.(?=\$?\{)"
)
# Other tools' spellings, which could parse here and would then match nothing.
_FOREIGN = (
    (
        r"""(["'])=~/.*/\w?\1""",
        '`"=~/regex/"` is not supported. Write `"$X"`, and test $X under `where`.',
    ),
    (r"\$\$\$", "write `...` or `$...ARGS` for any number of parts, not `$$$`."),
    (r"[(,]\s*\$[A-Z]\w*[a-z]\w*\s*[,)]", "a hole's name is all in capitals, as in `$NAME`."),
    (
        rf"(?<![\w>] )(?<![\w>])\({CAPTURE}\s*:[^()]*\)\.",
        "a hole cannot have a type here, or not this one. Test it with `type` under `where`.",
    ),
)
_IN_NAME = r"(?<=[\w.@:-])\$[A-Z][A-Z0-9_]*\b|^\$[A-Z][A-Z0-9_]*(?=[-$]|(?<=_)[a-z])"
_COMPILED: dict[tuple[str, str], Pattern] = {}
_MARK = "guardlint_hole_"
_MOST_CHARACTERS = 10_000
_MOST_SPELLINGS = 400
_MOST_STRAY_BRACKETS = 100
_TOO_DEEP = "{} is nested too deeply. Use a shorter one."
_PATTERN = "the pattern"
# These can span the same text as their only child, and it is the child that `...` stands for.
_LISTS = frozenset({t.BLOCK, t.ARGUMENTS, t.PARAMETERS})


class Hole(NamedTuple):
    """A hole as it was written, and the span of what stands in for it."""

    text: str
    start: int
    end: int


class Parsed(NamedTuple):
    """A pattern as code: its top nodes, in a source where the holes are identifiers."""

    nodes: list[Node]
    holes: list[Hole]

    def pattern(self, node: Node) -> Pattern:
        return _restored(pattern_of(node, self._special), self.holes)

    def code_holes(self) -> list[Hole]:
        """Return the holes, without any `...` that is only text in a string."""
        root = self.nodes[0].source.root
        in_text = (t.STRING, t.TEXT)
        return [h for h in self.holes if h.text.strip(".") or root.at(h.start).kind not in in_text]

    def _special(self, node: Node) -> Pattern | None:
        if node.kind in _LISTS:
            return None
        if node.kind == t.LABEL and "." in node.value and _MARK in node.value:
            return self._dotted(node.value)
        for index, hole in enumerate(self.holes):
            if hole.text == "<...":
                if node.kind == t.CALL and node.children[0].start == hole.start:
                    inner = node.children[-1].children
                    if node.children[0].kind == t.NAME and len(inner) == 1:
                        return Pattern(DEEP, children=(pattern_of(inner[0], self._special),))
            elif hole.start <= node.start and _end(node) <= hole.end and node.start < node.end:
                if "..." in hole.text:
                    return Pattern(ELLIPSIS, "" if hole.text == "..." else hole.text)
                if not node.children:
                    return Pattern(HOLE, hole.text)
            elif node.kind == t.STRING and node.value == _name(index):
                return Pattern(STRING_HOLE, "" if hole.text == "..." else hole.text)
        return None

    def _dotted(self, name: str) -> Pattern | None:
        holes = {_name(index): hole.text for index, hole in enumerate(self.holes)}
        parts = [
            Pattern(HOLE, "$_" if holes[part] == "..." else holes[part])
            if part in holes
            else Pattern(t.LABEL, part)
            for part in name.split(".")
        ]
        return (
            Pattern(DOTTED, children=tuple(parts)) if any(p.kind == HOLE for p in parts) else None
        )


def compile_pattern(text: str, language: Language) -> Pattern:
    """Return the pattern, or raise an error that says why it is none."""
    key = language.name, text
    if key not in _COMPILED:
        _COMPILED[key] = _compile(text, language)
    return _COMPILED[key]


def _compile(text: str, language: Language) -> Pattern:
    parsed = parse_pattern(text, language)
    try:
        parts = tuple(parsed.pattern(node)._replace(role="") for node in parsed.nodes)
    except RecursionError:
        raise GuardlintError(_TOO_DEEP.format(_PATTERN)) from None
    pattern = parts[0] if len(parts) == 1 else Pattern(RUN, children=parts)
    while pattern.kind == DEEP:
        pattern = pattern.children[0]
    if all(part.kind == ELLIPSIS for part in parts):
        raise GuardlintError("`...` alone would match anything. Write the code around it.")
    texts = (part.value for part in pattern.walk() if part.kind in (t.STRING, t.LABEL, t.UNKNOWN))
    if language.whole_values and any(re.search(rf"{CAPTURE}|\.\.\.", each) for each in texts):
        remedy = "Write `$X` for all of it, and test $X with a regular expression under `where`."
        raise GuardlintError(f"a hole stands for a whole value, not for a part of one.\n{remedy}")
    if language.names:
        _refuse_partial_names(pattern)
    return pattern


def _refuse_partial_names(pattern: Pattern) -> None:
    """A hole in a name, a URL or a module's path would be looked for as it is spelt."""
    modules = (c for p in pattern.walk() if p.kind == t.IMPORT for c in p.children if not c.role)
    for module in modules:
        if module.kind == t.STRING and re.search(rf"{CAPTURE}|\.\.\.", module.value):
            raise GuardlintError(
                f"a hole stands for all of a module's path, so `{module.value}` can never match.\n"
                'Write the path alone, which covers the modules below it, or test "$M" under `where`.'
            )
    for part in pattern.walk():
        if part.kind == t.STRING and re.search(rf"://(?:{CAPTURE}|\.\.\.)", part.value):
            raise GuardlintError(
                f"a hole stands for all of a string, so `{part.value}` can never match.\n"
                'Write "$URL", and test it with a regular expression under `where`.'
            )
        if part.kind in (t.NAME, t.LABEL, t.CONSTANT) and (hole := re.search(_IN_NAME, part.value)):
            raise GuardlintError(
                f"a hole stands for a whole name, so `{part.value}` can never match.\n"
                f"Write `{hole[0]}` for all of it, and test it with a regular expression under `where`."
            )


def parse_pattern(text: str, language: Language, subject: str = _PATTERN) -> Parsed:
    """Parse code that has holes. `subject` is what an error calls it."""
    from textwrap import dedent

    text = dedent(text.replace("\r\n", "\n")).strip().lstrip("\ufeff")
    if not language.contexts:
        raise GuardlintError(f"{language.name} has no code patterns. Use `text` instead.")
    if not text or len(text) > _MOST_CHARACTERS:
        raise GuardlintError(f"a pattern must have between 1 and {_MOST_CHARACTERS} characters.")
    for spelling, cause in _FOREIGN:
        if not language.wordwise and re.search(spelling, text):
            raise GuardlintError(cause)
    # With no `<...` before it, the `>` of `...>` closes a tag.
    code = language.prepare(
        text if re.search(r"<\.\.\.\s", text) else re.sub(r"(?<=\s)\.\.\.>", "... >", text)
    )
    not_own = f"(?!{language.own_variables})" if language.own_variables else ""
    pieces = re.split(f"({not_own}(?:{language.holes or _HOLES}))", code)
    contexts = [
        each for each in language.contexts if not (each.unless and re.match(each.unless, text))
    ]
    # A parse that fails takes time with the square of the length, most of all among stray brackets.
    stray = max(abs(text.count(one) - text.count(other)) for one, other in ("()", "[]", "{}"))
    most = min(_MOST_SPELLINGS, 10**8 // len(text) ** 2) if stray <= _MOST_STRAY_BRACKETS else 0
    for fillers in islice(_fillings(pieces[1::2], language.fillers), most):
        for context in contexts:
            if parsed := _parse(pieces, fillers, context, language, subject):
                return parsed
    hint = "Write whole code, with `$NAME` for one part and `...` for any number."
    if re.search(r"\$[a-z]", text):
        hint = "A hole's name is in capitals, as in `$NAME`."
    raise GuardlintError(f"{subject} `{text}` does not parse as {language.name}.\n{hint}")


def _fillings(holes: list[str], fillers: tuple[str, ...]) -> Iterator[dict[int, str]]:
    """Yield choices of another filler for some of the ellipses, fewest changes first."""
    dots = [i for i, hole in enumerate(holes) if hole in ("...", LONG) or hole.startswith("$...")]
    for count in range(len(dots) + 1):
        for changed in combinations(dots, count):
            for chosen in product(fillers[1:], repeat=count):
                yield dict(zip(changed, chosen, strict=True))
        if len(fillers) == 1:
            return


def _parse(
    pieces: list[str], fillers: dict[int, str], context: Context, language: Language, subject: str
) -> Parsed | None:
    data, holes = _with_stand_ins(pieces, fillers, context, language)
    suffix = context.suffix or next(iter(language.suffixes), "")
    source = Source(f"pattern{suffix}", data + context.after.encode(), language)
    source.holes = {(hole.start, hole.end): hole.text for hole in holes}
    try:
        if not is_sound(source):
            return None
    except (RecursionError, GuardlintError):  # a parser's own refusal speaks of a file
        raise GuardlintError(_TOO_DEEP.format(subject)) from None
    nodes = _spanning(source.root, len(context.before.encode()), len(data))
    if len(nodes) == 1 and not context.kind:
        while nodes[0].kind in (t.STATEMENT, *language.groups) and len(nodes[0].children) == 1:
            nodes = list(nodes[0].children)
    elif len(nodes) > 1 and (context.kind or (nodes[0].parent and nodes[0].parent.kind != t.BLOCK)):
        return None
    if not nodes or context.kind not in ("", nodes[0].kind):
        return None
    return None if any(_is_result_type(hole, nodes) for hole in holes) else Parsed(nodes, holes)


def _with_stand_ins(
    pieces: list[str], fillers: dict[int, str], context: Context, language: Language
) -> tuple[bytes, list[Hole]]:
    """Return the code up to the pattern's end, with valid code for each hole, and where those lie."""
    data, holes = context.before.encode(), []
    for index, hole in enumerate(pieces[1::2]):
        data += _encoded(pieces[2 * index])
        filler = {"<...": "{}(", "...>": ")"}.get(hole) or fillers.get(index)
        if hole == _CASES:
            # After a case's statements, a plain `...` would stand for more of those.
            hole, filler = "...", "case {}:"
        if filler is None and "..." not in hole:
            place = 2 * index + 1
            filler = language.stand_in("".join(pieces[:place]), "".join(pieces[place + 1 :]))
        filler = filler or language.fillers[0]
        stand_in = filler.replace("{}", _name(index)).encode()
        holes.append(Hole(hole, len(data), len(data) + len(stand_in)))
        data += stand_in
    return data + _encoded(pieces[-1]), holes


def _is_result_type(hole: Hole, nodes: list[Node]) -> bool:
    """Among statements, `... b();` and `... using (A a) {}` also parse as a method's declaration."""
    method = nodes[0].source.root.at(hole.start).parent if hole.text in ("...", LONG) else None
    if method is None or (method.kind, method.start) != (t.FUNCTION, hole.start):
        return False
    is_member = method.parent and method.parent.parent and method.parent.parent.kind == t.CLASS
    return nodes[1:] != [] if method in nodes else not is_member


def is_sound(source: Source) -> bool:
    """Say whether all of a source parsed."""
    root = source.root
    if hasattr(root.raw, "has_error"):
        return not root.raw.has_error
    return all(node.kind != t.ERROR for node in root.walk())


def _spanning(root: Node, start: int, end: int) -> list[Node]:
    """Return the nodes that the text between two offsets consists of."""
    node = root
    while True:
        inside = [c for c in node.children if c.start < end and c.end > start and c.start < c.end]
        if all(start <= child.start and _end(child) <= end for child in inside):
            if len(inside) == 1 and inside[0].kind == t.BLOCK and inside[0].raw is None:
                node = inside[0]
                continue
            return inside if _covers(inside, start, end) else []
        if len(inside) != 1:
            return []
        node = inside[0]


def _covers(nodes: list[Node], start: int, end: int) -> bool:
    """Say whether these nodes leave out nothing of the text but comments and separators."""
    if not nodes:
        return False
    source = nodes[0].source
    outside = (*range(start, nodes[0].start), *range(nodes[-1].end, end))
    return all(source.data[at] in b" \t\n;," or source.in_comment(at) for at in outside)


def _end(node: Node) -> int:
    return node.start + len(node.source.data[node.start : node.end].rstrip(b"; \r\n"))


def _name(index: int) -> str:
    return f"{_MARK}{index}_"


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


def _restored(pattern: Pattern, holes: list[Hole]) -> Pattern:
    """Put back what only looked like a hole, as in the middle of a string."""

    def written(mark: re.Match[str]) -> str:
        return holes[int(mark[1])].text if int(mark[1]) < len(holes) else mark[0]

    value = re.sub(rf"{_MARK}(\d+)_", written, pattern.value)
    children = tuple(_restored(child, holes) for child in pattern.children)
    if pattern.kind == t.STATEMENT and [child.kind for child in children] == [ELLIPSIS]:
        return children[0]._replace(role=pattern.role)
    return pattern._replace(value=value, children=children)
