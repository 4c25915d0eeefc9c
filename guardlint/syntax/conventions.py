"""The facts about a language that lie beyond its grammar: tests, measures and idioms.

No field has a default, so a language states each fact, or says with None that it has no such thing.
Regular expressions stay uncompiled text, so that a fact costs nothing until it is used.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from guardlint.syntax import tree as t
from guardlint.syntax.manifests import Manifest as Manifest
from guardlint.syntax.outline import Span
from guardlint.syntax.tools import Tool
from guardlint.tuples import NamedTuple

if TYPE_CHECKING:
    from guardlint.syntax.source import Source

# The start and the end of a span, and the text that takes its place.
Replacement = tuple[int, int, str]


class Tests(NamedTuple):
    """How tests are written and run, and how checks are set aside. Texts are regular expressions."""

    # Finds a test file by its path.
    paths: str
    # Finds a test. The last group holds its name.
    definition: bytes | None
    # Finds where a test is skipped, or expected to fail.
    skip: bytes | None
    # Finds a definition that a test can be about. The only group holds its name.
    subject: bytes
    # Finds, by its path, a file that a runner collects tests from when it has no settings.
    collected: str
    # Whether a runner takes this test, which lies in such a file.
    is_found: Callable[[t.Node], bool]
    # Finds what keeps a whole file or class from the runner, such as a build tag, as its only group.
    condition: bytes | None
    # Finds a mark that makes a runner leave out the other tests of the file.
    focus: bytes | None
    # Finds the start of code that can fail a test.
    assertion: bytes
    # Matches, in any letter case, the start of a comment that silences another tool.
    ignore_comment: bytes | None
    tools: tuple[Tool, ...]
    # Finds the tests that lie in a file of other code, where the language keeps them there.
    inline: Callable[[Source], Iterable[Span]] | None = None


class Measures(NamedTuple):
    """What the metrics count."""

    # A regular expression for the start of a line that imports. Such lines repeat by nature.
    imports: bytes
    # The same for other such lines, as comments are, and one for all of an import of several lines.
    idle: bytes
    long_import: bytes
    # A regular expression that finds the head of a function in a line that did not parse.
    function_head: bytes
    # The kinds of node that can add a path through a function, each with a test of whether it does.
    branches: Mapping[str, Callable[[t.Node], bool]]
    # A regular expression that finds a word in every branch. Code with none is not even built.
    branch_words: bytes
    # The kinds of branch that hold no such word.
    wordless_branches: tuple[str, ...]


class Spellings(NamedTuple):
    """Format strings for the other spellings in which `test` tries a Bad example."""

    # Imports `{imported}` under the `{name}`.
    alias: str | None
    # Stands in the place of a member's dot.
    optional_chain: str | None
    # Casts a `{value}`.
    cast: str | None
    # Binds a `{name}` to a `{value}`.
    constant: str | None


class Idioms(NamedTuple):
    """How a programming language says some usual things."""

    # A regular expression for the type that turns type checking off.
    any_type: bytes | None
    # Patterns for each way to test whether the variable `{0}` holds anything.
    null_tests: tuple[str, ...]
    # A regular expression for the start of a statement that handles the error of the one before it.
    error_check: bytes | None
    # Gives the changes that add these import statements to a source; None if that cannot be done.
    add_imports: Callable[[Sequence[str], Source], Sequence[Replacement] | None]
    # Gets the leaves at which imports bind names that a fix has left unused. Gives the changes that
    # remove those imports, but for any that is needed in another way, such as for its effect.
    remove_imports: Callable[[Sequence[t.Node]], Sequence[Replacement]]
    spellings: Spellings
    # The kinds of node that give a type a name, with that name as their first child.
    named_types: tuple[str, ...] = ()
    # The function whose first argument is a type to cast to, where casts are calls.
    cast_function: str = ""
    # Where code has markup: the kind of an opening tag, and the kind of one of its attributes.
    tag: str = ""
    attribute: str = ""
    # By a word that a fix adds to an expression `{0}`: patterns for other code that does as well.
    as_good_as: Mapping[str, tuple[str, ...]] = {}


def _always(node: t.Node) -> bool:
    return True


def branching(*kinds: str) -> dict[str, Callable[[t.Node], bool]]:
    """Return the branches of the shared tree, and these kinds, which always branch."""
    return {
        **dict.fromkeys(("if", "for", "while", "do", t.HANDLER, *kinds), _always),
        t.BINARY: lambda node: node.value in ("&&", "||", "and", "or", "??", "?:"),
        # A default arm adds no path.
        "case": lambda node: node.value == "case",
    }


# The values below suit many languages. One that uses them says so, and replaces what differs.
TESTS_BY_FOLDER = Tests(
    paths=r"(?:^|/)(?:tests?|__tests__|e2e)/",
    definition=None,
    skip=None,
    subject=rb"\b(?:def|class|function\*?|fun|func(?:\s*\([^)\n]*\))?|const|type|enum|interface)"
    rb"\s+(\w+)",
    collected="",
    is_found=_always,
    condition=None,
    focus=None,
    assertion=rb"\b_?(?:[aA]ssert|[vV]erify|[eE]xpect(?![a-z]))\w*(?=\s*[(.<!{]|(?<=assert)\s)"
    rb"|\.should\w*\b|\bshould[A-Z]\w*\b(?!\s*[:=,)])|\bfail\w{0,8}\(|\bthrow\b",
    ignore_comment=None,
    tools=(),
)
USUAL_MEASURES = Measures(
    imports=rb"(?:import|package)\s|from\s+\S+\s+import\b",
    idle=rb"#|//|/\*|\*[\s/]",
    long_import=rb"^(?:from +\S+ +)?import +(?:\w+,? +)?[({][^(){}]*[)}].*",
    function_head=rb"\b(?:def|function|func|fun)\b|=>|\)\s*\{",
    branches=branching(),
    branch_words=rb"\b(?:if|elif|for|while|until|case|when|catch|except|and|or)\b|&&|\|\||\?|->",
    wordless_branches=(),
)
