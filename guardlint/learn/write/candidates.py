"""Make a candidate of a ranked rule: print it, and give it examples, words and perhaps a fix."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from posixpath import dirname
from typing import Any, NamedTuple

from guardlint.engine.rule import Rule
from guardlint.learn import trial
from guardlint.learn.draft.shapes import Printer, generalised, without, words_in
from guardlint.learn.judge.confidence import Verdict
from guardlint.learn.judge.proof import keys_of
from guardlint.learn.judge.ranking import Joined
from guardlint.learn.read.incident import Incident
from guardlint.learn.values import Candidate, Draft, Remedy, Spared
from guardlint.learn.write import fixes, words
from guardlint.learn.write.examples import SHORT, examples_of, given_examples, in_a_comment
from guardlint.learn.write.sparing import sparing
from guardlint.lessons.lesson import Example
from guardlint.model import GuardlintError
from guardlint.project.project import Project
from guardlint.syntax.language import Languages

# The examples are the shortest of so many edits.
_MOST_SHOWN = 8


class Writer(NamedTuple):
    """This parses, so use it in a worker."""

    project: Project
    incident: Incident
    spared: Sequence[Spared]
    # The keys of the fix that came with the user's own rule.
    given_fix: Mapping[str, Any]

    @property
    def languages(self) -> Languages:
        return self.project.registry.languages

    def candidate(self, joined: Joined, verdict: Verdict) -> Candidate | None:
        """Return None where the rule cannot spare what it must, or no example shows it."""
        rules, names = zip(*generalised([part.rule for part in joined.parts]), strict=True)
        keys: Mapping[str, Any] = self._in_more_languages(_as_one(rules, joined.parts[0].languages))
        narrowed = sparing(keys, self.spared, self.languages, lambda r: self._flags(r, joined))
        if narrowed is None:
            return None
        keys, spared = narrowed
        rule = trial.compiled(keys, self.languages)
        if not (examples := self._examples(rule, joined, spared)):
            return None
        draft, agreed = _typical(joined)
        remedy = _with_listed_name(draft.remedy, names[0])
        if names[0] and _differs_by_name(joined):
            remedy = remedy._replace(exact=None, loose=None)
        path = self.incident.pairs[next(iter(joined.parts[0].drafts))[0]].path
        is_known = fixes.is_known_everywhere(self.project, remedy.undeclared, path)
        if not is_known and any(dirname(other) != dirname(path) for other, _, _ in joined.left):
            verdict = verdict.doubting("what the fix calls is not known in other folders")
        candidate = Candidate(
            keys,
            rule,
            words.title_of(rules, draft),
            words.instruction_of(rules[0], remedy, agreed),
            examples,
            "sure" if verdict.is_sure else "doubtful",
            verdict.evidence,
            path,
            fixed_form=self._fixed_form(keys["languages"], rules[0], remedy),
        )
        fix = self.given_fix
        if not fix and is_known and len(rules) == 1:
            fix = fixes.fix_for(rules[0], remedy)
            fix = (
                fix
                if fix and fixes.suits_other_hits(self.project, self.incident, joined, remedy)
                else {}
            )
        if fix and verdict.is_sure:
            with suppress(GuardlintError):
                candidate = self._with_fix(candidate, fix, joined)
        return candidate._replace(examples=_without_repeats(candidate.examples))

    def _in_more_languages(self, keys: dict[str, Any]) -> dict[str, Any]:
        """Add each language that the examples may as well be in, if the rule compiles there."""
        for name in self.incident.also:
            wider = {**keys, "languages": [*dict.fromkeys([*keys["languages"], name])]}
            with suppress(GuardlintError):
                trial.compiled(wider, self.languages)
                keys = wider
        return keys

    def _flags(self, rule: Rule, joined: Joined) -> bool:
        for (pair, _), draft in joined.drafts.items():
            found = trial.matches(rule, self.incident.pairs[pair].sources()[0])
            if not (found if self.incident.examples else trial.within(found, draft.site.before)):
                return False
        return True

    def _examples(self, rule: Rule, joined: Joined, spared: list[Example]) -> tuple[Example, ...]:
        """Return the Bad examples, and then the Good ones: first the first Bad one, mended."""
        pairs = self.incident.pairs
        if self.incident.examples:
            bad, comments = zip(
                *(given_examples(rule, x, self.languages) for x in pairs), strict=True
            )
            spared = sorted(spared, key=lambda each: each.code.encode() != pairs[0].after)
            return *bad, *(spared or comments[:1])
        drafts = list(joined.parts[0].drafts.items())[:_MOST_SHOWN]
        found = (examples_of(rule, pairs[n], x.site, self.languages) for (n, _), x in drafts)
        shown = sorted(filter(None, found), key=lambda both: len(both[0].code + both[-1].code))
        if mended := [both for both in shown if both[1:]]:
            others = [x for _, x in mended if x != mended[0][1] and x.code.count("\n") < SHORT]
            return *mended[0], *others[:1], *spared
        source = pairs[drafts[0][0][0]].sources()[0]
        return (*shown[0], *(spared or [in_a_comment(shown[0][0], source)])) if shown else ()

    def _with_fix(self, candidate: Candidate, fix: Mapping[str, Any], joined: Joined) -> Candidate:
        keys, project = {**candidate.keys, **fix}, self.project
        rule, bad = trial.compiled(keys, self.languages), candidate.examples[0]
        if not (
            fixes.repeats_every_edit(rule, self.incident, joined.drafts, self.languages)
            and fixes.is_harmless(project, rule, {path for path, _, _ in joined.left})
        ):
            return candidate
        result = trial.autofixed(rule, trial.example_source(bad, self.languages), self.languages)
        if result is None:
            return candidate
        fixed = bad._replace(kind="fixed", code=result.text(0, len(result.data)))
        shown = [fixed] if fixed.code != bad.code and self.incident.pairs[0].after else []
        return candidate._replace(keys=keys, examples=(*candidate.examples, *shown))

    def _fixed_form(self, names: list[str], rule: Mapping[str, Any], remedy: Remedy) -> Rule | None:
        """Compile a rule for the fixed code, unless that names nothing and is found everywhere."""
        if remedy.loose and words_in(remedy.loose):
            keys = {"languages": names, "match": Printer(rule).text(remedy.loose)}
            with suppress(GuardlintError):
                return trial.compiled(keys, self.languages)
        return None


def _without_repeats(examples: Sequence[Example]) -> tuple[Example, ...]:
    """The first Good example is what a Fixed one shows: drop it or, if it is the only one, that."""
    kinds = [each.kind for each in examples]
    if "fixed" not in kinds:
        return tuple(examples)
    repeat = kinds.index("good" if kinds.count("good") > 1 else "fixed")
    return *examples[:repeat], *examples[repeat + 1 :]


def _as_one(rules: Sequence[Mapping[str, Any]], languages: Sequence[str]) -> dict[str, Any]:
    """Print several rules as the alternatives of one, with what they share said once."""
    first, *others = every = [keys_of(rule, languages) for rule in rules]
    shared = {k: v for k, v in first.items() if all(other.get(k) == v for other in others)}
    if not others:
        return shared
    shared.pop("match", None)
    owns = [{k: v for k, v in keys.items() if k not in shared} for keys in every]
    match = [x for own in owns for x in (trial.as_list(own["match"]) if len(own) == 1 else [own])]
    return {"languages": shared["languages"], "match": match, **shared}


def _typical(joined: Joined) -> tuple[Draft, bool]:
    """Return the draft with the commonest fixed form, and whether all edits have that."""
    part = joined.parts[0]
    forms = {
        edit: Printer({}).text(each.remedy.exact) if each.remedy.exact else each.remedy.advice
        for edit, each in part.drafts.items()
    }
    # An edit that only puts a variable there does not show the remedy.
    telling = [form for form in forms.values() if form != "$_"] or ["$_"]
    [(form, count)] = Counter(telling).most_common(1)
    typical = next(part.drafts[edit] for edit in forms if forms[edit] == form)
    return typical._replace(remedy=_in_terms_of(typical, part.rule)), count == len(telling)


def _differs_by_name(joined: Joined) -> bool:
    """Say whether the names that a rule lists each have a remedy of their own."""
    firsts = (part.first for part in joined.parts if "widened" not in part.first.traits)
    return len({frozenset(words_in(x.remedy.loose)) - {*words_in(x.rule)} for x in firsts}) > 1


def _in_terms_of(draft: Draft, rule: Mapping[str, Any]) -> Remedy:
    """Give a draft's remedy the holes of the same rule, as another edit drafted it."""
    codes = dict(zip(Printer(draft.rule).names, Printer(rule).names, strict=False))
    remedy = draft.remedy
    exact, loose = (each and each.recoded(codes) for each in (remedy.exact, remedy.loose))
    return remedy._replace(exact=exact, loose=loose)


def _with_listed_name(remedy: Remedy, name: str) -> Remedy:
    return remedy._replace(exact=without(remedy.exact, name), loose=without(remedy.loose, name))
