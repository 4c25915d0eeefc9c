"""Make a theory of a rule that a person or an agent wrote."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from guardlint.engine.rule import ANY_LANGUAGE, Rule
from guardlint.learn import trial
from guardlint.learn.draft.shapes import Keys, Shape
from guardlint.learn.judge.evidence import hits_of, with_edits
from guardlint.learn.read.snippets import Snippet, able_languages, likeliest, parsed
from guardlint.learn.values import AS_EXAMPLE, AS_SHOWN, Draft, Incident, Pair, Remedy, Theory
from guardlint.lessons.keys import as_list
from guardlint.model import GuardlintError
from guardlint.patterns.compile import is_sound
from guardlint.patterns.filling import filled
from guardlint.scan.discovery import language_of
from guardlint.syntax import tree as t
from guardlint.syntax.language import Language

_FIX_KEYS = ("fix", "fix-safety", "imports")
# The keys that may show the fixed form, each with its advice and the end of its title.
_FIXED_FORMS = {
    "fix": ("Write {} instead.", ""),
    **dict.fromkeys(["not-preceded-by", "not-followed-by", "not-has"], ("Add {}.", "without {}")),
    "not-inside": ("", "outside {}"),
    "not": ("", ""),
}


def on_incident(study: trial.Study, keys: Keys) -> Theory | None:
    """Return the rule with the edits that it explains; None if there is none."""
    families = {trial.family(each.language, study.languages) for each in study.incident.pairs}
    if "languages" in keys:
        families = {tuple(as_list(keys["languages"]))}
    found, errors = [], []
    # A fix may have files in languages that the rule is not written for.
    for family in sorted(families, key=lambda each: (ANY_LANGUAGE in each, each)):
        try:
            found.append(_theory(study, keys, family))
        except GuardlintError as error:
            errors.append(error)
    if errors and not found:
        raise errors[0]
    proved = (each for each in with_edits(study, found) if each.explained)
    return max(proved, key=lambda each: each.removed, default=None)


def first_example(study: trial.Study, keys: Keys, language: str) -> Incident:
    """Return a Bad example for a rule that came alone: a file that it flags, or its own pattern."""
    project, names = study.project, as_list(keys.get("languages", []))
    pattern = next((each for each in as_list(keys.get("match", "")) if isinstance(each, str)), "")
    code = pattern.encode(errors="replace")
    if not (names or pattern):
        raise GuardlintError("the rule does not show what language it is for. Add `languages`.")
    able = [*filter(None, map(study.languages.named, names))]
    if not names:
        named = [project.language(language)] if language else []
        compiled = partial(trial.compiled, languages=study.languages)
        able = able_languages(
            project, named, lambda x: bool(compiled({**keys, "languages": x.name}))
        )
        # Where it compiles in none, the likeliest one gives the error.
        able = able or likeliest(project, named or [*study.languages.all.values()], code)[:1]
        names = [each.name for each in able]
    rule = _theory(study, keys, names).compiled
    assert rule
    hosts = {hit.path: language_of(project, hit.path) for hit in hits_of(study, [rule])[rule.yaml]}
    own = {path: each for path, each in hosts.items() if each in able or not able}
    if path := next(iter(own), ""):
        pair, chosen = Pair(path, own[path], project.files.read(path), b""), [*own.values()]
    else:
        likely = likeliest(project, [each for each in able if each.names] or able, code)
        made = trial.in_isolation(project, lambda: _made_up(rule, pattern, likely[:1]))
        pair, chosen = made._replace(language=likely[0]), [*likely]
    kin = {name for each in chosen for name in trial.family(each, study.languages)}
    return Incident([pair], examples=True, also=tuple(filter(kin.__contains__, names)))


def _theory(study: trial.Study, keys: Keys, names: Sequence[str]) -> Theory:
    rule = {key: value for key, value in keys.items() if key not in ("languages", *_FIX_KEYS)}

    def compiled() -> Rule:
        # Only so that a wrong fix is refused.
        trial.compiled({**keys, "languages": list(names)}, study.languages)
        return trial.compiled({"languages": list(names), **rule}, study.languages)

    fix = {key: value for key, value in keys.items() if key in _FIX_KEYS}
    made = trial.in_isolation(study.project, compiled)
    return Theory((Draft(rule),), tuple(names), {}, compiled=made, fix=fix)


def worded(theory: Theory, keys: Keys, kind: str, *, has_good: bool) -> Theory:
    """Take the fixed form from the rule, or else from the word that its `kind` of edit brought in."""
    remedy = Remedy(advice=AS_EXAMPLE if has_good else "Do without it.")
    key = next((x for x in _FIXED_FORMS if isinstance(as_list(keys.get(x) or None)[0], str)), "")
    if kind.startswith("+") and not (key and _FIXED_FORMS[key][0]):
        complaint = "without {}" if theory.asks else "instead of {}"
        remedy = Remedy(None, Shape(t.NAME, (kind[1:],)), (), AS_SHOWN, complaint)
    elif key:
        advice, complaint = _FIXED_FORMS[key]
        # In `$_(..., timeout=$_)` the first hole stands for the function of the match.
        function = str(as_list(keys.get("match") or "")[0]).partition("(")[0]
        code = re.sub(r"^\$_(?=\()", lambda _: function, as_list(keys[key])[0])
        advice = advice or (AS_EXAMPLE if has_good else "Do without it, or make it match {}.")
        remedy = Remedy(None, Shape(t.TEXT, (code,)), (), advice, complaint)
    return theory._replace(drafts=(theory.drafts[0]._replace(remedy=remedy),))


def _made_up(rule: Rule, pattern: str, languages: Sequence[Language]) -> Pair:
    for source in (parsed(Snippet(x.encode()), y) for y in languages for x in filled(pattern, y)):
        if is_sound(source) and trial.matches(rule, source):
            return Pair(source.path, None, source.data, b"")
    raise GuardlintError("the lesson needs code that the rule flags. Give some with `--bad`.")
