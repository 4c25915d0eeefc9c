"""Judge what a change did to files, for the rules that have `change`."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from guardlint.engine.checker import Checker, Outcome
from guardlint.engine.identity import fingerprint
from guardlint.engine.rule import UNLESS_CHANGED, Guard, Query, Rule
from guardlint.engine.scope import in_globs
from guardlint.model import Finding
from guardlint.syntax.source import Source


class Changed(NamedTuple):
    """A file that was added, edited or deleted."""

    kind: str
    # A deleted file is given as it was.
    file: Source
    # What an edited file held at the base.
    before: bytes = b""


def judge_changed(
    checker: Checker, numbers: Collection[int], changed: Changed, written: Collection[str]
) -> Outcome:
    """Check a file with the guards that apply to it. `written` is all that was added or edited."""
    file = changed.file
    guards = [_on_the_file(checker.guards[n], changed, written) for n in sorted(numbers)]
    # A deleted file can hold no suppression.
    known = () if changed.kind == "deleted" else checker.known
    plain = Checker(guards, checker.languages, {}, known, most_bytes=checker.most_bytes)
    every = (query for each in guards for part in each.rule.queries.values() for query in part)
    reads = any(query.conditions for query in every)

    def check(data: bytes) -> Outcome:
        # That a file changed is known even where it is binary, or too large to be read.
        is_text = len(data) <= checker.most_bytes and b"\0" not in data[:8000]
        kept = data if reads or (is_text and b"guardlint" in data.lower()) else b""
        source = Source(file.path, kept, file.language)
        source.package_depth = file.package_depth
        return plain.check(source, tuple(range(len(guards))))

    outcome = check(file.data)
    found = list(outcome.findings)
    # A suppression answers for the change that brings it in, and not for each later one.
    earlier = check(changed.before).silenced if outcome.silenced and changed.before else ()
    spent = {(each.finding.lesson, each.reason) for each in earlier}
    silenced = [
        each for each in outcome.silenced if (each.finding.lesson, each.reason) not in spent
    ]
    found += [each.finding for each in outcome.silenced if each not in silenced]
    return Outcome([_said(each, changed.kind) for each in found], outcome.problems, silenced)


def _said(finding: Finding, kind: str) -> Finding:
    return finding._replace(
        message=f"{finding.message}: the file was {kind}",
        identity=kind,
        fingerprint=fingerprint(finding.lesson, finding.path, kind, 1),
        snippet="",
        end_column=1,
    )


def _on_the_file(guard: Guard, changed: Changed, written: Collection[str]) -> Guard:
    """Return the guard as one about a whole file, with the queries that this change sets off."""

    def set_off(queries: tuple[Query, ...]) -> Iterator[Query]:
        for query in (each for each in queries if each.text == changed.kind):
            excuses = [each.operands for each in query.conditions if each.test == UNLESS_CHANGED]
            others = (name for name in written if name != changed.file.path)
            if not (excuses and any(in_globs(excuses[0], name) for name in others)):
                rest = tuple(each for each in query.conditions if each.test != UNLESS_CHANGED)
                yield query._replace(kind="file", conditions=rest)

    queries = {language: tuple(set_off(each)) for language, each in guard.rule.queries.items()}
    return guard._replace(rule=Rule(queries))
