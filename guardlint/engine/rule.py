"""A compiled rule: plain, immutable values that can be compared, stored and generated."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from guardlint.model import Severity
from guardlint.patterns.pattern import Pattern
from guardlint.tuples import NamedTuple

ANY_LANGUAGE = "any"
# The conditions that one file cannot decide.
ELSEWHERE = "elsewhere"
UNLESS_CHANGED = "unless-changed"
# The queries that are a regular expression.
REGEX_KINDS = ("text", "verbatim", "comment")
CHANGES = ("added", "edited", "deleted")


class Condition(NamedTuple):
    """Something that must hold of a match, or, where `capture` is set, of that capture."""

    # The key as a lesson spells it, without any `not-`: "inside", "regex", "above".
    test: str
    negated: bool = False
    capture: str = ""
    # Any one of the queries, or of the operands, satisfies the test.
    queries: tuple["Query", ...] = ()
    operands: tuple[str, ...] = ()
    # The lesson's option that gives the operands.
    option: str = ""
    # For `elsewhere`: where else to look. Any one will do.
    lookups: tuple["Lookup", ...] = ()


class NodeTest(NamedTuple):
    """Something that must hold of a node of the grammar's own tree."""

    # The key as a lesson spells it under `node`.
    test: str
    operands: tuple[str, ...] = ()
    # For a relation: the other node's test, and then any test of the node at which to stop.
    parts: tuple["NodeTest", ...] = ()
    pattern: Pattern | None = None
    field: str = ""
    # Whether a relation looks past the nearest node.
    reaches_on: bool = False

    def captures(self) -> set[str]:
        """Return the names that every node which passes binds."""
        if self.pattern:
            return self.pattern.captures()
        if self.test in ("not", "where"):
            return set()
        if self.test == "any":
            return set.intersection(*(part.captures() for part in self.parts))
        binding = self.parts if self.test == "all" else self.parts[:1]
        return {name for part in binding for name in part.captures()}

    def mentioned(self) -> set[str]:
        own = self.pattern.captures() if self.pattern else set()
        return own.union(*(part.mentioned() for part in self.parts))


class Query(NamedTuple):
    """One way to find a mistake. A rule's list of patterns is a query for each."""

    # The key that says what to look for, such as "match"; "file" for a rule about a whole file.
    kind: str
    # The pattern as it was written, the regular expression, the coded rule's name, or the change.
    # For `node`, the whole mapping on one line.
    text: str = ""
    pattern: Pattern | None = None
    # In the order of evaluation: those that can bind a capture come first.
    conditions: tuple[Condition, ...] = ()
    focus: str = ""
    # Former lesson ids that stand for this query alone.
    aliases: tuple[str, ...] = ()
    node: NodeTest | None = None

    def captures(self) -> set[str]:
        """Return the names that every match binds before any condition is tested."""
        if self.kind in REGEX_KINDS:
            return {f"${name}" for name in re.findall(r"\(\?P?<(\w+)>", self.text)}
        finder = self.pattern or self.node
        return finder.captures() if finder else set()


class Fact(NamedTuple):
    """One key of a rule's `when`. It must hold of any one of its values."""

    name: str
    values: tuple[str, ...]
    # The lesson's options that give further values.
    options: tuple[str, ...] = ()


class Scope(NamedTuple):
    """The files that a rule applies to."""

    paths: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    files: str = ""  # "tests" or "source"
    when: tuple[Fact, ...] = ()
    # The rule applies only to files that have none of these beside them.
    companion: tuple[str, ...] = ()
    # Whether `when` must be known to hold. Otherwise it is enough that nothing speaks against it.
    certain: bool = False


class Lookup(NamedTuple):
    """The other places that `elsewhere` compares a match with."""

    # Each language with its queries.
    queries: tuple[tuple[str, tuple[Query, ...]], ...]
    scope: Scope = Scope()
    # The captures that must have the same content in both places.
    shared: tuple[str, ...] = ()


class Template(NamedTuple):
    """A rule's `fix`."""

    text: str
    safe: bool = False
    imports: tuple[str, ...] = ()


class Rule(NamedTuple):
    # By language; a pattern is compiled for each of the rule's languages.
    queries: Mapping[str, tuple[Query, ...]]
    scope: Scope = Scope()
    fix: Template | None = None
    # The rule's YAML as written, and the line of the lesson on which it starts.
    yaml: str = ""
    line: int = 0
    new_code: Severity | None = None
    # Whether it compares files, and whether it has `change`. Asking the queries would decode them.
    joins: bool = False
    on_change: bool = False
    # Whether it compares them with `elsewhere`, and not only in a coded rule.
    has_lookups: bool = False


class Guard(NamedTuple):
    """A rule in force: with its lesson's words, and with the project's settings applied."""

    lesson: str
    title: str
    instruction: str
    severity: Severity
    rule: Rule
    aliases: tuple[str, ...] = ()
    options: Mapping[str, Any] = {}
    # Further scopes from the settings. A file must be in all of them.
    narrowed: tuple[Scope, ...] = ()
    # None: the same as `severity`.
    new_code: Severity | None = None

    @property
    def in_new_code(self) -> Severity:
        return self.new_code or self.severity

    def facts(self) -> Iterator[Fact]:
        """Yield the rule's `when`, with each option's values in the place of its name."""
        for fact in self.rule.scope.when:
            if fact.options:
                more = (each for name in fact.options for each in option_values(self.options, name))
                fact = Fact(fact.name, (*fact.values, *more))
            yield fact


def option_values(options: Mapping[str, Any], name: str) -> tuple[str, ...]:
    """Return an option as a list of texts; empty if it is not set."""
    value = options.get(name)
    values = value if isinstance(value, list | tuple) else [value]
    return tuple(str(each) for each in values if each not in (None, "") and each is not False)
