"""Make a candidate of a ranked rule: print it, and give it examples, words and perhaps a fix."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from guardlint.engine.rule import Rule
from guardlint.learn import trial
from guardlint.learn.draft.edits import compared_once, typical
from guardlint.learn.draft.shapes import Keys, generalised, listed, printed, words_in
from guardlint.learn.judge.confidence import verdict
from guardlint.learn.judge.evidence import surveyed
from guardlint.learn.judge.ranking import Scale
from guardlint.learn.read.snippets import in_language_of
from guardlint.learn.values import AS_IT_DOES, Candidate, Draft, Spared, Theory
from guardlint.learn.write import fixes, words
from guardlint.learn.write.examples import examples_of
from guardlint.learn.write.sparing import beside_its_remedy, sparing
from guardlint.lessons.keys import as_list
from guardlint.model import GuardlintError


def candidate(scale: Scale, theory: Theory, spared: Sequence[Spared]) -> Candidate | None:
    """Return None where the rule cannot spare what it must, or no example shows it. This parses."""
    study, pairs, drafts = scale.study, scale.study.incident.pairs, _merged(theory.drafts)

    def still_explains(rule: Rule) -> bool:
        hits = ((compared_once(pairs[n])[0], hit) for (n, _), hit in theory.explained.items())
        return all(trial.within(trial.matches(rule, source), *hit) for source, hit in hits)

    spared = in_language_of(pairs[min(theory.explained)[0]], spared)
    try:
        keys = _as_one(study, generalised([each.rule for each in drafts]), theory.languages)
        theory, keys = beside_its_remedy(study.project, theory, keys)
        if not (narrowed := sparing(keys, spared, study.languages, still_explains)):
            return None
        keys, good = narrowed
        rule = trial.compiled(keys, study.languages)
    except GuardlintError:  # rules that each compile need not do so as one
        return None
    if spared:
        [theory] = surveyed(study, [theory._replace(compiled=rule)], whole=True)
    instruction = words.instruction_of(drafts, is_partial=theory.is_partial)
    evidence, doubt, missed = verdict(theory, scale, is_told=AS_IT_DOES not in instruction)
    examples, another = examples_of(scale, rule, theory, good)
    if not examples:
        return None
    made = Candidate(
        keys,
        rule,
        words.title_of(theory.drafts),
        instruction,
        examples,
        "doubtful" if doubt else "sure",
        f"{evidence}; {doubt}." if doubt else f"{evidence}.",
        [scale.edits[edit] for edit in sorted(theory.explained)],
        missed,
        "mentioned" in theory.traits,
        _fixed_form(study, keys["languages"], drafts[0]),
    )
    if doubt or drafts[1:] or not (fix := fixes.fix_for(study, theory, drafts[0], made)):
        return made
    keys, fixed = fix
    # The first Good example shows what the Fixed one would, so another edit must give one.
    if another:
        examples = examples[0], another, *examples[2:], fixed
    return made._replace(keys=made.keys | keys, examples=examples)


def _merged(drafts: Sequence[Draft]) -> Sequence[Draft]:
    """Make one of the drafts that differ in a name, if one remedy holds for all those names."""
    first, *others = generalised([each.rule for each in drafts])
    if others or not drafts[1:]:
        return drafts
    general = [each.listing(listed(first)) for each in drafts]
    remedies = {(x.gained(), x.remedy.exact and x.remedy.exact.kind) for x in general}
    return [typical(general)] if len(remedies) == 1 else drafts


def _as_one(study: trial.Study, rules: Sequence[Keys], languages: Sequence[str]) -> Keys:
    """Print several rules as the alternatives of one, with what they share said once."""
    keys, *others = every = [printed(rule, rule) for rule in rules]
    if others and "text" in keys:
        keys = {key: [*dict.fromkeys(x for y in every for x in as_list(y[key]))] for key in keys}
    elif others:
        same = {k: v for k, v in keys.items() if all(x.get(k) == v for x in others if k != "match")}
        owns = [{k: v for k, v in x.items() if k == "match" or k not in same} for x in every]
        match = [x for own in owns for x in (as_list(own["match"]) if len(own) == 1 else [own])]
        keys = {**same, "match": match}
    # The examples may as well be in other languages.
    for name in study.incident.also:
        with suppress(GuardlintError):
            trial.compiled({"languages": [name], **keys}, study.languages)
            languages = [*dict.fromkeys([*languages, name])]
    return {"languages": list(languages), **keys}


def _fixed_form(study: trial.Study, names: list[str], draft: Draft) -> Rule | None:
    """Compile a rule for the fixed code, unless that names nothing and is found everywhere."""
    keys = {"languages": names, "match": printed(draft.remedy.loose, draft.rule)}
    with suppress(GuardlintError):
        return trial.compiled(keys, study.languages) if words_in(draft.remedy.loose) else None
    return None
