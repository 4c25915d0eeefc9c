"""Propose code for a lesson's examples. Whoever asks must try each on the rule."""

from __future__ import annotations

import re
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, product
from typing import Any

from guardlint.importers.documents import listed
from guardlint.importers.specimens import specimens
from guardlint.importers.values import Find, Keys, Test
from guardlint.patterns.compile import CAPTURE
from guardlint.patterns.filling import GAP, filled
from guardlint.patterns.pattern import LONG
from guardlint.syntax import tree as t
from guardlint.syntax.language import Language
from guardlint.syntax.source import Source

_MOST_LINES = 80
_MOST_TRIED = 12
_MOST_SPECIMENS = 6
_MOST_SHAPES = 30
_TYPED = r"\((?P<hole>\$\w+)\s*:\s*(?P<type>[^()$]+)\)"
_TYPED += r"|(?<![\w>])\((?P<first>[\w.<>\[\]]+) (?P<second>\$\w+)\)"
_DECLARATIONS = ("var {0} {1}", "{1} {0};", "let {0}: {1};", "{0}: {1}")
# What to add to a comparison's bound, for a number that passes it.
_STEPS = dict.fromkeys(("equals", "at-least", "at-most", "not-above", "not-below"), 0)
_STEPS |= {"above": 1, "not-at-most": 1, "not-equals": 1, "below": -1, "not-at-least": -1}
_CLASSES = {"CATEGORY_DIGIT": "1", "CATEGORY_SPACE": " ", "CATEGORY_NOT_WORD": " "}


def excerpts(source: Source, line: int, *, by_line: bool) -> Iterator[str]:
    """Yield ever more of the code around a line, each also with the file's imports."""
    start, end = source.line_span(line)
    start += len(source.data[start:end]) - len(source.data[start:end].lstrip())
    node = source.root.at(start)
    spans = [(start, end)] if by_line or not source.root.children else []
    for each in (node, *node.ancestors()):
        if each.parent and (each.parent.kind == t.BLOCK or each.parent is source.root):
            spans.append((each.start, each.end))
            # A match may be several statements, or depend on those before it.
            siblings = each.parent.children
            at = siblings.index(each) if each in siblings else 0
            for before, after in ((0, 1), (1, 0), (0, 3), (3, 3)):
                spans.append(
                    (siblings[max(at - before, 0)].start, siblings[: at + after + 1][-1].end)
                )
    imports = [each.text for each in source.root.children if each.kind == t.IMPORT]
    for first, last in dict.fromkeys([*spans, (0, len(source.data))]):
        lines = source.text(source.line_span(source.line(first))[0], last).replace("\r\n", "\n")
        code = re.sub(r"\n{3,}", "\n\n", textwrap.dedent(lines)).strip("\n")
        if code.count("\n") < _MOST_LINES and len(code) < 200 * _MOST_LINES:
            yield code
            words = set(re.findall(r"\w+", code))
            used = [x for x in imports if x not in code and words & set(re.findall(r"\w+", x)[1:])]
            if used:
                yield "\n".join([*used, "", code])


def built(finds: Sequence[Find], language: Language | None) -> Iterator[str]:
    """Yield code that is spelt as the patterns, in the places that they ask for."""
    for find in finds[:_MOST_TRIED]:
        values = _values(find)
        for text in _placed(find, language):
            text = re.sub(CAPTURE, lambda hole, own=values: own.get(hole[0], hole[0]), text)  # type: ignore[misc]
            if find.key == "verbatim":
                yield text
            else:
                yield from (code for each in _declared(text) for code in filled(each, language))


def spared(finds: Sequence[Find], language: Language | None) -> Iterator[str]:
    """Yield code that is spelt as what the rule excludes."""
    for find in finds[:_MOST_TRIED]:
        if find.key == "node":
            core = {key: value for key, value in find.value.items() if key in ("code", "kind")}
            yield from built([Find("node", core)], language)
        for test in find.tests:
            if test.key == "not":
                yield from built(test.values, language)
            elif test.key == "not-inside" and not test.capture:
                yield from built([find._replace(tests=(test._replace(key="inside"),))], language)


def varied(code: str, start: int) -> Iterator[str]:
    """Yield the code with one word changed, beginning with the words after an offset."""
    words = list(re.finditer(r"[^\W\d]\w*|\d+", code))
    words.sort(key=lambda word: (word.start() < start, code[word.end() : word.end() + 1] != "("))
    for word in words[: 2 * _MOST_TRIED]:
        yield code[: word.start()] + ("0" if word[0].isdigit() else "other") + code[word.end() :]
    yield from ("other()", "fn other() {}", "class Other {}", "other: 1")


def _placed(find: Find, language: Language | None) -> Iterator[str]:
    if find.key == "verbatim":
        texts = [_matching(find.value)]
    elif find.key == "node":
        texts = _shaped(find.value, language) if language else []
    else:
        texts = [_short(find.value)]
    yield from texts
    around = [test for test in find.tests if test.key == "inside" and not test.capture]
    # Nothing says which of them is the outermost, but people write that one first.
    yield from _nested(texts, around[::-1])
    yield from _nested(texts, around) if around[1:] else ()


def _shaped(node: Keys, language: Language) -> list[str]:
    """Return patterns that may have a node with all that a `node` mapping asks for."""
    under = partial(_under, node)
    texts = [re.sub(r"\$\.\.\.\w*", "rest", each) for each in under("code")]
    texts += (text for each in under("any") for text in _shaped(each, language))
    words = [_matching(each) for each in under("regex")]
    texts = texts or specimens(under("kind"), language)[:_MOST_SPECIMENS] or words
    for capture, keys in (each for where in under("where") for each in where.items()):
        choices = product(['"text"', "1", *_shaped(keys, language)], texts)
        texts += [text.replace(capture, each.removesuffix(";")) for each, text in choices]
        del texts[_MOST_SHAPES:]
    for inner in (words, *(_shaped(each, language) for each in under("has"))):
        filled = (
            x for text in texts for each in inner for x in _within(text, each.removesuffix(";"))
        )
        texts = list(dict.fromkeys(filled))[:_MOST_SHAPES] or texts
    for key in _JOINS:
        for other in under(key):
            texts = _joined(key, _shaped(other, language), texts)
    return texts


def _under(node: Keys, key: str) -> list[Any]:
    return [each for part in (node, *node.get("all", [])) for each in listed(part.get(key))]


def _joined(key: str, others: list[str], texts: list[str]) -> list[str]:
    """The texts stay as they are too, since a specimen may have its surroundings already."""
    joined = (each for pair in product(others, texts) for each in _JOINS[key](*pair))
    return [*islice(joined, _MOST_SHAPES), *texts]


def _nested(texts: list[str], around: list[Test]) -> list[str]:
    for test in around:
        outer = [_short(each.value) for each in test.values if each.key == "match"][:2]
        pairs = product(outer, texts)
        texts = [each for one, inner in pairs for each in _within(one, inner)][:_MOST_TRIED]
    return texts


def _within(outer: str, inner: str) -> Iterator[str]:
    for gap in reversed(list(re.finditer(GAP, outer))):
        indent = re.findall(r"[ \t]*", outer[: gap.start()].rpartition("\n")[2])[0]
        yield outer[: gap.start()] + inner.replace("\n", f"\n{indent}") + outer[gap.end() :]
    for hole in reversed(list(re.finditer(CAPTURE, outer)) if "\n" not in inner else []):
        yield outer[: hole.start()] + inner + outer[hole.end() :]
    # The value of a YAML key.
    if value := re.search(rf"(?<=\w:)\s+(?:{CAPTURE}|\[?\.\.\..*)\Z", outer):
        depth = len(outer) - len(outer.lstrip("- ")) + 2 * outer.count("\n") + 2
        item = textwrap.indent(inner.removeprefix("- "), " " * (depth + 2)).lstrip()
        yield f"{outer[: value.start()]}\n{' ' * depth}- {item}"
    yield outer


_JOINS: dict[str, Callable[[str, str], Iterable[str]]] = {
    "inside": _within,
    "follows": lambda other, own: [f"{other}\n{own}"],
    "precedes": lambda other, own: [f"{own}\n{other}"],
}


def _short(pattern: str) -> str:
    return pattern.replace(LONG, "...")


def _declared(pattern: str) -> list[str]:
    """Spell each typed hole as a plain one, below its declaration in each usual syntax."""
    typed = [
        (x["hole"] or x["second"], x["type"] or x["first"]) for x in re.finditer(_TYPED, pattern)
    ]
    plain = re.sub(_TYPED, lambda hole: hole["hole"] or hole["second"], pattern)
    heads = ([form.format(*each) for each in dict.fromkeys(typed)] for form in _DECLARATIONS)
    return list(dict.fromkeys([pattern, *("\n".join([*head, plain]) for head in heads)]))


def _values(find: Find) -> dict[str, str]:
    """Return code for the captures that must pass a test."""
    found = {}
    for key, (value, *_), capture in find.tests:
        if key in ("regex", "verbatim"):
            text = _matching(value)
            is_open = key == "verbatim" and text[:1] in ("'", '"') and text.count(text[0]) == 1
            found[capture] = text + text[0] if is_open else text
        elif key == "one-of":
            found[capture] = value
        elif key == "type":
            found[capture] = f"({capture}: {value})"
        elif key in _STEPS and not isinstance(value, str):
            found[capture] = str(value + _STEPS[key])
        elif capture and key in ("has", "pattern") and value.key == "match":
            found[capture] = value.value
    return {name: code for name, code in found.items() if code}


def _matching(expression: str) -> str:
    """Return a short text that a regular expression is likely to match."""
    from re import _parser  # type: ignore[attr-defined]

    def spelt(items: Any) -> Iterator[str]:
        for operation, argument in items:
            kind = str(operation)
            if kind in ("LITERAL", "RANGE"):
                yield chr(argument if kind == "LITERAL" else argument[0])
            elif kind in ("ANY", "NOT_LITERAL", "NEGATE", "CATEGORY"):
                yield _CLASSES.get(str(argument), "a")
            elif kind == "IN":
                yield from spelt(argument[:1])
            elif kind in ("BRANCH", "SUBPATTERN"):
                yield from spelt(argument[1][0] if kind == "BRANCH" else argument[-1])
            elif kind.endswith("_REPEAT"):
                yield "".join(spelt(argument[2]))[:100] * min(argument[0], 100)

    try:
        with warnings.catch_warnings(action="ignore"):
            return "".join(spelt(_parser.parse(expression)))
    except (_parser.error, RecursionError, OverflowError):
        return ""
