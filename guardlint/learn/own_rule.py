"""Prove a rule that the user wrote, and find examples for it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from guardlint.engine.rule import Rule
from guardlint.learn import trial
from guardlint.learn.bench import Bench
from guardlint.learn.candidate import Candidate, Spared
from guardlint.learn.draft import Draft, code_span
from guardlint.learn.excerpts import excerpts
from guardlint.learn.incident import Incident
from guardlint.learn.infer import changes_in
from guardlint.learn.narrowing import narrow
from guardlint.lessons.lesson import Example
from guardlint.model import GuardlintError
from guardlint.syntax.language import Language, Languages
from guardlint.syntax.source import Source

_MOST_CHANGES = 20
# What makes code of a pattern: a value for each kind of hole.
_FILLINGS = (
    (r"<\.\.\.\s|\s\.\.\.>", ""),
    (r"(?<=[\"'`])\.\.\.(?=[\"'`])", "text"),
    (r"(?m)^(\s+)\.\.\.$", r"\1work()"),
    (r"\$(?:\.\.\.)?([A-Z_][A-Z0-9_]*)", lambda hole: hole[1].lower().strip("_") or "value"),
    (r"(?<![\w)\]])\.\.\.(?![\w(\[{])", "value"),
)


def on_incident(
    keys: Mapping[str, Any], incident: Incident, spared: Sequence[Spared], languages: Languages
) -> Candidate | None:
    """Return the rule with the examples of a change that it flags before and not after."""
    for pair in incident.pairs:
        bench = Bench([pair], spared, languages)
        try:
            rule = trial.compiled(
                {**keys, "languages": trial.family(pair.language, languages)}, languages
            )
        except GuardlintError:
            continue  # a file in another language
        before, after = bench.sources[0]
        found = trial.matches(rule, before)
        if len(found) <= len(trial.matches(rule, after)):
            continue
        near = (
            (change, match.node)
            for change in changes_in(before, after)
            for match in found
            if change.old.statement().start <= match.end
            and match.start <= change.old.statement().end
        )
        for _, (change, node) in zip(range(_MOST_CHANGES), near, strict=False):
            new = (
                *change.came,
                *(n for n in change.new.children if n.text == node.statement().text),
            )
            draft = Draft(
                keys, 0, "Change it as the Good example shows.", (node,), new or (change.new,)
            )
            if candidate := bench.prove(draft, change):
                return candidate
    return None


def on_examples(
    keys: Mapping[str, Any],
    names: Sequence[str],
    bad: Sequence[Source],
    spared: Sequence[Spared],
    languages: Languages,
) -> Candidate:
    """Return the rule with these examples. A missing one is made from the pattern."""
    keys = {"languages": list(names), **keys}
    rule = trial.compiled(keys, languages)
    for source in bad:
        if not trial.matches(rule, source):
            code = code_span(source.text(0, 200))
            raise GuardlintError(f"the pattern does not flag the bad example {code}. Widen it.")
    places = [(Source(each.path, each.data, each.language), each.line) for each in spared]
    narrowed = narrow(keys, places, languages, lambda r: all(trial.matches(r, s) for s in bad))
    if narrowed is None:
        raise GuardlintError("the pattern flags code that must stay unflagged. Narrow it.")
    rule = trial.compiled(narrowed.keys, languages)
    language = languages.all[names[0]]
    shown = [next(_excerpts(rule, source, languages)) for source in bad]
    shown = shown or [_filled_in(rule, trial.as_list(keys["match"])[0], language, languages)]
    good = narrowed.examples or (_in_a_comment(shown[0], language),)
    instruction = "Change it as the Good example shows."
    if not narrowed.examples:
        instruction = f"Do without {code_span(trial.as_list(keys['match'])[0])}."
    return Candidate(narrowed.keys, rule, instruction, (*shown, *good))


def _in_a_comment(bad: Example, language: Language) -> Example:
    """Return the one Good example that needs no knowledge of the fix: the mistake in a comment."""
    opening, closing = language.comment_syntax
    lines = (f"{opening}{line}{closing}" for line in bad.code.strip().split("\n"))
    return bad._replace(kind="good", code="\n".join(lines) if opening else "{}")


def _excerpts(rule: Rule, source: Source, languages: Languages) -> Iterator[Example]:
    whole = Example("bad", source.text(0, len(source.data)), trial.fence_word(source))
    if not source.path.startswith("<") or source.data.count(b"\n") > 10:
        node = trial.matches(rule, source)[0].node
        trail = tuple((each, each) for each in (node, *node.ancestors()))
        cut = (whole._replace(code=code) for code, _ in excerpts(trail, [node], [node]))
        yield from (example for example in cut if trial.flags(rule, example, languages))
    yield whole


def _filled_in(rule: Rule, pattern: str, language: Language, languages: Languages) -> Example:
    for hole, filling in _FILLINGS:
        pattern = re.sub(hole, filling, pattern)
    for context in language.contexts:
        for code in (pattern, context.before + pattern + context.after):
            example = Example("bad", code, language.name)
            if trial.flags(rule, example, languages):
                return example
    raise GuardlintError("the lesson needs code that the pattern flags. Give some with `--bad`.")
