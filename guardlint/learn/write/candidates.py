"""Make a candidate of a ranked rule: print it, and give it examples, words and perhaps a fix."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from guardlint.engine.rule import Rule
from guardlint.learn import trial
from guardlint.learn.draft.edits import compared_once, typical
from guardlint.learn.draft.shapes import Keys, generalised, listed, printed, without, words_in
from guardlint.learn.judge.confidence import verdict
from guardlint.learn.judge.given import FIX_KEYS
from guardlint.learn.judge.ranking import Scale
from guardlint.learn.judge.survey import surveyed
from guardlint.learn.read.snippets import in_language_of
from guardlint.learn.values import Candidate, Draft, Spared, Theory
from guardlint.learn.write import fixes, words
from guardlint.learn.write.examples import examples_of
from guardlint.learn.write.sparing import beside_its_remedy, sparing
from guardlint.lessons.keys import as_list
from guardlint.model import GuardlintError


class Writer(NamedTuple):
    """This parses, so use it in a worker."""

    study: trial.Study
    spared: Sequence[Spared]
    scale: Scale
    redefined: Collection[str] = ()
    # The user's own rule, if that is what is written.
    given: Keys = {}

    def candidate(self, theory: Theory) -> Candidate | None:
        """Return None where the rule cannot spare what it must, or no example shows it."""
        # Rules that each compile need not do so as one.
        with suppress(GuardlintError):
            return self._candidate(beside_its_remedy(self.study.project, theory))
        return None

    def _candidate(self, theory: Theory) -> Candidate | None:
        study, rules = self.study, generalised([each.rule for each in theory.drafts])
        spared = in_language_of(study.incident.pairs[min(theory.explained)[0]], self.spared)
        keys = self._in_more_languages(_as_one(rules, theory.languages))
        narrowed = sparing(keys, spared, study.languages, lambda rule: self._flags(rule, theory))
        if narrowed is None:
            return None
        keys, rule = narrowed[0], trial.compiled(narrowed[0], study.languages)
        if spared:
            [theory] = surveyed(study, [theory._replace(compiled=rule)], whole=True)
        draft, others = _merged(theory, rules), words.other_patterns(rules)
        is_given = bool(self.given)
        evidence, doubt, missed = verdict(theory, self.scale, self.redefined, given=is_given)
        if not doubt and fixes.is_private(study, theory, draft.remedy.undeclared):
            doubt = "what the fix calls is not known in other folders"
        fix: Keys = {} if doubt else {k: v for k, v in self.given.items() if k in FIX_KEYS}
        if not (doubt or is_given) and len(rules) == 1:
            fix = fixes.fix_for(study, theory, draft, rule)
        # A fix shows its result as the Fixed example, so the Good one must be another edit's.
        examples = examples_of(study, rule, theory, self.scale.edits, narrowed[1], twice=bool(fix))
        if not examples:
            return None
        candidate = Candidate(
            keys,
            rule,
            words.title_of(theory.drafts, draft, others),
            words.instruction_of(draft, others),
            examples,
            "doubtful" if doubt else "sure",
            f"{evidence}; {doubt}." if doubt else f"{evidence}.",
            [self.scale.edits[edit] for edit in sorted(theory.explained)],
            missed,
            "mentioned" in theory.traits,
            self._fixed_form(keys["languages"], draft),
        )
        return fixes.with_fix(study, theory, candidate, fix) if fix else candidate

    def _in_more_languages(self, keys: Keys) -> Keys:
        """Add each language that the examples may as well be in, if the rule compiles there."""
        for name in self.study.incident.also:
            wider = {**keys, "languages": [*dict.fromkeys([*keys["languages"], name])]}
            with suppress(GuardlintError):
                keys = wider if trial.compiled(wider, self.study.languages) else keys
        return keys

    def _flags(self, rule: Rule, theory: Theory) -> bool:
        pairs = self.study.incident.pairs
        hits = ((compared_once(pairs[n])[0], hit) for (n, _), hit in theory.explained.items())
        return all(trial.within(trial.matches(rule, source), *hit) for source, hit in hits)

    def _fixed_form(self, names: list[str], draft: Draft) -> Rule | None:
        """Compile a rule for the fixed code, unless that names nothing and is found everywhere."""
        with suppress(GuardlintError):
            if words_in(draft.remedy.loose):
                keys = {"languages": names, "match": printed(draft.remedy.loose, draft.rule)}
                return trial.compiled(keys, self.study.languages)
        return None


def _as_one(rules: Sequence[Keys], languages: Sequence[str]) -> Keys:
    """Print several rules as the alternatives of one, with what they share said once."""
    first, *others = every = [printed(rule, rule) for rule in rules]
    if not others:
        return {"languages": list(languages), **first}
    shared = {k: v for k, v in first.items() if k != "match" and all(x.get(k) == v for x in others)}
    owns = [{k: v for k, v in keys.items() if k not in shared} for keys in every]
    match = [x for own in owns for x in (as_list(own["match"]) if len(own) == 1 else [own])]
    return {"languages": list(languages), "match": match, **shared}


def _merged(theory: Theory, rules: Sequence[Keys]) -> Draft:
    """Return the first rule as a draft, with a remedy that holds for all the names that it lists."""
    drafts, own = theory.drafts, theory.drafts[0].remedy
    shared, names = typical(drafts).remedy, listed(rules[0])
    exact = shared.exact and without(own.exact, names)
    loose = shared.loose and without(own.loose, names)
    plain = words.either(each.remedy.plain for each in drafts) or shared.plain
    if len(theory.explained) >= 2 * theory.removed and "Good example" not in plain:
        plain += " The Good example shows what else must change."
    forms = {frozenset(words_in(without(each.remedy.loose, names))) for each in drafts}
    if len(rules) == 1 and len(forms) > 1:  # each listed name has a remedy of its own
        shared = shared._replace(advice="")
    remedy = shared._replace(complaint=own.complaint, plain=plain, exact=exact, loose=loose)
    return drafts[0]._replace(rule=rules[0], remedy=remedy)
