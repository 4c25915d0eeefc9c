"""In every language, a generated fix makes the template's tree in its place and changes no other.

Patterns and templates are cut from the conformance samples. The expected tree is built here from
whole parses, with none of the guard's code.
"""

import ast
import json
import random
import re
import tomllib

import pytest
import yaml

from guardlint import GuardlintError
from guardlint.engine.fix.edits import fix_for
from guardlint.engine.fix.settle import apply_edits
from guardlint.engine.rule import Query, Template
from guardlint.patterns.compile import compile_pattern, is_sound, parse_pattern
from guardlint.patterns.match import match_at
from guardlint.syntax import tree as t
from guardlint.syntax.source import Source
from languages.test_conformance import LANGUAGES, SAMPLES

OUTSIDE_PARSERS = {
    "python": ast.parse,
    "json": json.loads,
    "toml": tomllib.loads,
    "yaml": yaml.safe_load,
}
# Most of these are no code in most languages, and are passed over there.
TEMPLATES = [
    "$X",
    "-$X",
    "$X + 1",
    "$X || b",
    "f($X, 1)",
    "$X.a",
    "[$X]",
    "a $X",
    "{a: $X}",
    "a = $X",
]
TEMPLATES += ["b = 2", "b: 2", "b"]
TEMPLATES += ['"$X"', '"a": $X', "$X\nb", "a; $X", "f($X)\ng()"]


def with_hole(node, rng):
    """Return a node's text with one of its parts as `$X`, and that part."""
    inner = [n for n in node.walk() if node.start <= n.start < n.end and n.text != node.text]
    part = rng.choice(inner) if inner else None
    source = node.source
    margin = " " * (source.position(node.start)[1] - 1) * source.language.is_data
    if part is None:
        return margin + node.text, None
    return f"{margin}{source.text(node.start, part.start)}$X{source.text(part.end, node.end)}", part


def generated(source, rng, tries):
    """Yield each fix that is offered, with its match and its parsed template."""
    nodes = [node for node in source.root.walk() if node.parent and 0 < len(node.text) < 400]
    for _ in range(tries if nodes else 0):
        node = rng.choice(nodes)
        written, _ = with_hole(node, rng)
        renamed = re.sub(r"\b[a-z]{4,}\b", "fresh", written, count=1)
        text = rng.choice([rng.choice(TEMPLATES), with_hole(rng.choice(nodes), rng)[0], renamed])
        try:
            pattern = compile_pattern(written, source.language)
            template = parse_pattern(text, source.language)
        except GuardlintError:
            continue
        match = next(match_at(pattern, node, {}), None)
        holes = {hole.text for hole in template.holes}
        if (
            match
            and match.end == node.end
            and holes <= pattern.captures() <= {"$X"}
            and pattern.kind != "$"
        ):
            fix = fix_for(Template(text), Query("match", written, pattern), match)
            if fix:
                yield fix, match, template, f"{written!r} to {text!r}"


def shapes(node, instead):
    """Return a node as plain values, without brackets. `instead` may give a part's shapes."""
    if (found := instead(node)) is not None:
        return found
    parts = node.source.language.editing.parts(node)
    own = (part for part in parts if node.start <= part.start < part.end)
    inner = [shape for part in own for shape in shapes(part, instead)]
    if node.kind == "braces":
        return list(inner[0][2])
    if node.kind in (t.GROUP, t.STATEMENT) and inner:
        return inner
    if node.kind == t.OBJECT and node.source.language.is_data and len(inner) == 1:
        return inner  # a template of one entry is also the mapping that holds it
    if node.kind == t.OBJECT:
        inner.sort()
    return [(node.kind if inner else "", node.value.rstrip("\n"), tuple(inner))]


def expected(match, template):
    [hole] = template.holes[:1] or [None]
    stand_in = hole and template.nodes[0].source.text(hole.start, hole.end)
    capture = match.captures.get("$X")

    def in_template(node):
        if stand_in and node.text == stand_in and not node.children:
            return shapes(capture, lambda node: None)
        if stand_in and stand_in in node.value and not node.children:
            text = capture.value if capture.source.language.editing.has_styles else capture.text
            return [("", node.value.replace(stand_in, text), ())]
        return None

    new = [shape for node in template.nodes for shape in shapes(node, in_template)]
    if match.node.kind == t.PAIR and template.nodes[0].kind == new[0][0] == t.OBJECT:
        new = list(new[0][2])
    return shapes(match.node.source.root, lambda node: new if node is match.node else None)


def faults(source, rng, tries):
    """Return how many edits were made, and those that break the rule."""
    made, wrong = 0, []
    for fix, match, template, name in generated(source, rng, tries):
        made += 1
        data = apply_edits(source.data, fix.keeping_imports or fix.edits)
        after = Source(source.path, data, source.language)
        OUTSIDE_PARSERS.get(source.language.name, str)(data.decode())
        is_word = source.language.wordwise and match.node.kind != "command"
        is_right = is_word or shapes(after.root, lambda node: None) == expected(match, template)
        if not (is_sound(after) and is_right):
            wrong.append(
                (name, [edit.text for edit in fix.edits], match.node.statement().text[:200])
            )
    return made, wrong


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", [name for name, each in LANGUAGES.all.items() if each.contexts])
def test_no_generated_fix_breaks_the_rule(name, newline):
    sample = SAMPLES[name]
    source = Source(sample.path, sample.code.replace("\n", newline).encode(), LANGUAGES.all[name])
    made, wrong = faults(source, random.Random(name + newline), tries=100)
    assert wrong == []
    assert made > 0 or not source.root.children
