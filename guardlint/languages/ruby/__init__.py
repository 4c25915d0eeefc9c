"""Ruby."""

import re

from guardlint.languages.ruby import conventions, manifests, names, testing
from guardlint.languages.ruby.grammar import GRAMMAR
from guardlint.syntax import tree as t
from guardlint.syntax.editing import Editing, is_invalid
from guardlint.syntax.language import Context, Language
from guardlint.syntax.tree import Node

# Ruby's own variables that are spelt like holes.
_GLOBALS = r"\$(?:LOAD_PATH|LOADED_FEATURES|PROGRAM_NAME|CHILD_STATUS|ERROR_INFO|VERBOSE|DEBUG)\b"


def _stand_in(before: str, after: str) -> str:
    """A class's name, and a part of a path, must start with a capital."""
    is_constant = re.search(r"\b(?:class|module)\s+\Z|::\Z", before) and not after.startswith("(")
    return "G{}" if is_constant else "{}"


def _prepare(pattern: str) -> str:
    """A `rescue` that only names classes stands for any body, and `rescue nil` for that body."""
    # On one line, the `...` of `class A < B ... end` would be an argument of `B`.
    pattern = re.sub(r"(?<=[\w)?!\]]) +\.\.\. +end\b", "\n...\nend", pattern)
    if pattern == "rescue nil":
        return "rescue\nnil"
    if pattern == "rescue ...":
        return "rescue\n..."
    return (
        f"{pattern}\n..."
        if re.fullmatch(r"rescue +[\w$:](?:(?!\bthen\b)[^;\n])*", pattern)
        else pattern
    )


def _is_invalid(node: Node) -> bool:
    """`a.b = 1` and `a&.b = 1` assign through a call. In `puts {a: 1}`, the braces open a block."""
    if node.kind == t.ARGUMENTS and node.children:
        return node.children[0].kind == t.OBJECT and node.text.lstrip().startswith("{")
    sets_member = node.kind in (t.ASSIGN, "update") and node.children[0].kind == t.CALL
    return bool(node.children[0].children[-1].children) if sets_member else is_invalid(node)


RUBY = Language(
    name="ruby",
    aliases=("rb",),
    suffixes=(".rb", ".rake", ".gemspec", ".ru", ".jbuilder"),
    filenames=("Gemfile", "Rakefile", "Guardfile", "Vagrantfile", "Fastfile", "Podfile"),
    interpreters=("ruby",),
    parse=GRAMMAR.parse,
    comments=GRAMMAR.comments,
    names=names.NAMES,
    readings={t.NAME: names.bare_call, t.MEMBER: names.without_receiver, t.CALL: names.sent},
    values={t.CALL: names.frozen},
    contexts=(
        Context("begin\n", "\nend", t.HANDLER, unless=r"(?!rescue\b)"),
        Context("begin\n", "\nend", "finally", unless=r"(?!ensure\b)"),
        Context("", "\n"),
        Context("{", "}", t.PAIR),
    ),
    fillers=("{}", "{}: 0", "{};", "when {}"),
    prepare=_prepare,
    own_variables=_GLOBALS,
    stand_in=_stand_in,
    editing=Editing(is_invalid=_is_invalid),
    is_data=False,
    has_directives=True,
    tests=testing.TESTS,
    measures=conventions.MEASURES,
    idioms=conventions.IDIOMS,
    manifests=manifests.MANIFESTS,
    embedded=conventions.EMBEDDED,
    strings=conventions.STRINGS,
)

LANGUAGES = (RUBY,)
