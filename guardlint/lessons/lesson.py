"""A lesson as it is read from its file."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any

from guardlint.engine.rule import Guard, Query, Rule
from guardlint.model import LessonSummary, Severity
from guardlint.patterns.compile import CAPTURE
from guardlint.tuples import NamedTuple

FORMAT_VERSION = 1


class OtherFile(NamedTuple):
    """A further file of an example's project, from a fence with `with=`."""

    path: str
    code: str
    language: str = ""
    change: str = ""


class Example(NamedTuple):
    kind: str  # "bad", "good" or "fixed"
    code: str
    # The fence's first word, such as `tsx`, and the lesson's line on which the fence opens.
    language: str = ""
    line: int = 0
    # From the fence's attributes: `path=`, `beside=`, `option.NAME=` and `change=`.
    path: str = ""
    beside: tuple[str, ...] = ()
    options: Mapping[str, Any] = {}
    change: str = ""
    others: tuple[OtherFile, ...] = ()


class Lesson(NamedTuple):
    id: str
    title: str
    story: str = ""
    instruction: str = ""
    rules: tuple[Rule, ...] = ()
    examples: tuple[Example, ...] = ()
    severity: Severity = "error"
    enabled: bool = True
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    options: Mapping[str, Any] = {}
    # The file's path as messages give it, and its text.
    path: str = ""
    text: str = ""
    # "project", "builtin", "plugin", or "core" for those that guardlint itself reports.
    origin: str = "project"
    # The severity of a finding that is new. None: the same as `severity`.
    new_code: Severity | None = None

    def guards(self) -> Iterator[Guard]:
        """Yield the rules, split so that each part answers to one set of aliases."""
        shared = self.shared_aliases()
        for rule in chain.from_iterable(map(_by_evidence, self.rules)):
            if not self.aliases:
                yield self.guard(rule)
                continue
            groups: dict[tuple[str, ...], dict[str, list[Query]]] = {}
            for language, each in rule.queries.items():
                for query in each:
                    groups.setdefault(query.aliases, {}).setdefault(language, []).append(query)
            for own, group in groups.items():
                queries = {language: tuple(each) for language, each in group.items()}
                yield self.guard(rule._replace(queries=queries))._replace(aliases=shared + own)

    def shared_aliases(self) -> tuple[str, ...]:
        """Return the aliases that stand for the whole lesson, because no pattern claims them."""
        if not self.aliases:
            return ()
        every = (q for rule in self.rules for queries in rule.queries.values() for q in queries)
        claimed = {alias for query in every for alias in query.aliases}
        return tuple(alias for alias in self.aliases if alias not in claimed)

    def guard(self, rule: Rule) -> Guard:
        words = self.id, self.title, self.instruction
        new_code = rule.new_code or self.new_code
        return Guard(*words, self.severity, rule, options=self.options, new_code=new_code)

    @property
    def in_new_code(self) -> Severity:
        return self.new_code or self.severity

    def summary(self) -> LessonSummary:
        """No finding fills the captures in here, so they are left open, and named in the instruction."""
        return LessonSummary(
            self.id,
            self._without_captures(self.title, "…"),
            self.story,
            self._without_captures(self.instruction, "{}"),
            self.severity,
            self.aliases,
            self.tags,
        )

    def _without_captures(self, text: str, stand_in: str) -> str:
        """A name that no rule can capture, such as a shell's `$HOME`, is meant as it stands."""
        if "$" not in text:
            return text
        rules = "".join(re.findall(r"(?ims)^##[ \t]+rule\b.*?(?=^##[ \t]|\Z)", self.text))
        # What a rule looks for is the same in each of its languages, so one need be decoded.
        first = (each for rule in self.rules for each in islice(rule.queries.values(), 1))
        is_coded = any(query.kind == "check" for queries in first for query in queries)
        captured = re.findall(CAPTURE, text if is_coded else rules)
        captured += (f"${name}" for name in re.findall(r"\(\?P?<(\w+)>", rules))
        return re.sub(
            CAPTURE,
            lambda name: stand_in.format(name[0][1:]) if name[0] in captured else name[0],
            text,
        )


def _by_evidence(rule: Rule) -> Iterator[Rule]:
    """A rule runs where no manifest speaks of its `dependency`, but without its own `new-code`."""
    if rule.new_code and any(fact.name.endswith("dependency") for fact in rule.scope.when):
        yield rule._replace(new_code=None)
        yield rule._replace(scope=rule.scope._replace(certain=True))
    else:
        yield rule
