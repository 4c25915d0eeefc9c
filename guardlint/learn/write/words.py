"""Word a rule's title, which is each finding's message, and its instruction."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from guardlint.learn.draft.remedies import code_span
from guardlint.learn.draft.shapes import LISTED, Keys, listed, printed
from guardlint.learn.values import Draft
from guardlint.lessons.keys import as_list
from guardlint.patterns.compile import CAPTURE

_MOST_NAMED, _MOST_GAPS = 3, 2
_COMPARED = "compared with"
_LONGEST_CODE, _LONGEST_IN_TITLE = 110, 48
# How a title says that the mistake lacks something, where no edit says it better.
_ABSENCES = {
    "not": "instead of",
    "not-inside": "outside",
    **dict.fromkeys(["not-preceded-by", "not-followed-by", "not-has", "must-contain"], "without"),
}


def title_of(drafts: Sequence[Draft], merged: Draft, others: Sequence[str]) -> str:
    """Say what the rule flags, as in "`requests.get` is called without `timeout`"."""
    subjects = [subject for each in drafts for subject in _subjects(each.rule)]
    complaint = merged.remedy.complaint if others else ""
    complaint = either(each.remedy.complaint for each in drafts) or complaint
    # An operator alone, as the `==` of `== null`, does not say what to write.
    if not re.search(r"`.*\w.*`", complaint.replace(" or ", "")):
        complaint = _complaint(merged)
    setting, (verb, *verbs) = merged.setting, dict.fromkeys(verb for _, verb in subjects)
    if verb.startswith(_COMPARED):
        verb += "".join(x.replace(_COMPARED, " or") for x in verbs if x.startswith(_COMPARED))
    # "with `loop`" says what the arguments would.
    cut = r"\(.*\)$" if complaint.startswith("with `") else "$^"
    subject = _one_of(code_span(re.sub(cut, "", name)) for name, _ in subjects)
    first, second = (setting, complaint) if complaint.startswith("and") else (complaint, setting)
    return _as_written(" ".join(filter(None, [subject, "is", verb, first, second])))


def instruction_of(draft: Draft, others: Sequence[str]) -> str:
    """Say what to write, with the fixed form unless that is long or about one place."""
    remedy, pattern = draft.remedy, as_list(printed(draft.rule.get("match"), draft.rule))[0]
    for shape in filter(None, (remedy.exact, remedy.loose) if remedy.advice else ()):
        code = printed(shape, draft.rule, unbound="…")
        code = re.sub(r"\(…(?:, …)+\)", "(...)", re.sub(r"^…(?=\.)", "", code))
        # A value to choose is a fair gap. Any other stands for code that only the example shows.
        is_new = _brief(code) != _brief(pattern)
        if is_new and len(code) <= _LONGEST_CODE and not re.search(r"(?<![=:] )(?<![={])…", code):
            advice = remedy.advice.replace("{}", code_span(code))[:-1]
            if advice.endswith("instead") and others:
                advice += f" of {code_span(pattern)}, {_for_others(pattern, others)}"
            gap = ", with what suits this place for `…`" if "…" in code else ""
            names = {*re.findall(r"\w+", code)}
            used = (each for each in remedy.imports if names & {*re.findall(r"\w+", each)})
            needs = " and ".join(map(code_span, used))
            return _as_written(f"{advice}{gap}.") + (f" It needs {needs}." if needs else "")
    return remedy.plain


def either(texts: Iterable[str]) -> str:
    """Join several sentences that differ only in the code that they name; otherwise return none."""
    first, *others = parts = [re.split(r"(`.*`)", text) for text in dict.fromkeys(texts)]
    if not others or any(each[::2] != first[::2] for each in others):
        return ""
    return first[0] + _one_of(each[1] for each in parts) + first[2]


def other_patterns(rules: Sequence[Keys]) -> list[str]:
    """Return the patterns after the first, which its fixed form would not be right for."""
    first, *others = (x for rule in rules for x in as_list(printed(rule.get("match", ""), rule)))
    return [each for each in map(str, others) if each.replace("$MODULE.", "") != first]


def _as_written(text: str) -> str:
    """Spell `datetime.datetime` as an author does who has imported the class."""
    return re.sub(r"(?<=`)(\w+)\.\1(?=\.)", r"\1", text)


def _one_of(choices: Iterable[str]) -> str:
    *others, last = dict.fromkeys(choices)
    if len(others) >= _MOST_NAMED:
        others, last = others[: _MOST_NAMED - 1], "the like"
    return f"{', '.join(others)} or {last}" if others else last


def _for_others(pattern: str, others: Sequence[str]) -> str:
    if len({re.sub(r"[=!](?==)|\bnot ", "", each) for each in (pattern, *others)}) == 1:
        return f"and the opposite test instead of {code_span(others[0])}"
    return "and mend the rule's other forms in the same way"


def _complaint(draft: Draft) -> str:
    """Name all of a short fixed form: `datetime.now` alone would be the same mistake."""
    remedy = draft.remedy
    if remedy.exact and remedy.advice and re.match("instead of|$", remedy.complaint):
        code = re.sub(r"^… (?=[a-z])|\((?:…, )+…\)$", "", _brief(printed(remedy.exact, draft.rule)))
        # Where the function stays, its name alone would be the mistake too.
        if _subjects(draft.rule)[0][0].startswith(f"{code}("):
            code = re.sub(rf"{CAPTURE}|\.\.\.", "…", printed(remedy.exact))
        is_short = len(code) <= _LONGEST_IN_TITLE and code.count("…") <= _MOST_GAPS
        if is_short and code != "…" and not listed(draft.rule):
            return f"instead of {code_span(code)}"
    return remedy.complaint or _absence(draft.rule)


def _absence(rule: Keys) -> str:
    """Say what the code lacks, by the user's own rule."""
    for key, words in _ABSENCES.items():
        if key in rule and isinstance(first := as_list(rule[key])[0], str):
            return f"{words} {code_span(_brief(first))}"
    return ""


def _subjects(rule: Keys) -> list[tuple[str, str]]:
    """Return what a rule looks for, each with its verb."""
    keys = printed(rule, rule)
    expression = keys.get("text") or keys.get("where", {}).get("$TEXT", {})
    if expression := expression.get("regex") if isinstance(expression, dict) else expression:
        text = re.sub(r"^.*\.\*(?=.)|\\b|^\^|\$$", "", as_list(expression)[0])
        return [(re.sub(r"\\(\W)", r"\1", text), "written")]
    pattern = as_list(keys.get("match") or keys.get("check") or "this file")[0]
    if not isinstance(pattern, str):
        return _subjects(pattern)
    if found := re.fullmatch(r"\$\w+ ([=!]==?) (.*[a-z].*)|(.*[a-z].*) ([=!]==?) \$\w+", pattern):
        return [(_brief(found[2] or found[3]), f"{_COMPARED} `{found[1] or found[4]}`")]
    is_call = re.fullmatch(r"[\w$.]+[?!]?\((?:[^()]|\([^()]*\))*\)", pattern)
    patterns = [pattern.replace(printed(LISTED, rule), name) for name in listed(rule)] or [pattern]
    return [(_brief(each), "called" if is_call else "used") for each in patterns]


def _brief(pattern: str) -> str:
    """Return a pattern as prose would quote it: without the parts that are only holes."""
    text = re.sub(rf"(?:{CAPTURE}, )*\.\.\.|{CAPTURE}", "…", re.sub(r"\s*\n\s*", " ", pattern))
    text = re.sub(r"^…(?=\??\.\w)|(?<=[\w?!])\(…?\)$", "", re.sub(r"\.…(?:\(…?\))?$", "", text))
    return re.sub(r"^… (\S+(?: \w+)?) …$", r"\1", text)
