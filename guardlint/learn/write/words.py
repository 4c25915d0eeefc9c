"""Word a rule's title, which is each finding's message, and its instruction."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from guardlint.learn.draft.remedies import code_span
from guardlint.learn.draft.shapes import Printer, Shape, listed, shapes_in
from guardlint.learn.trial import as_list
from guardlint.learn.values import Draft, Remedy
from guardlint.patterns.compile import CAPTURE

_MOST_NAMED = 3
_LONGEST_CODE = 110
# How a title says that the mistake lacks something, where no edit says it better.
_ABSENCES = {
    "not": "instead of",
    "not-inside": "outside",
    **dict.fromkeys(["not-preceded-by", "not-followed-by", "not-has", "must-contain"], "without"),
}


def title_of(rules: Sequence[Mapping[str, Any]], draft: Draft) -> str:
    """Say what the rule flags, as in "`requests.get` is called without `timeout`"."""
    subjects = list(dict.fromkeys(name for rule in rules for name in _subjects(rule)))
    # "with `loop`" says what the arguments would.
    cut = r"\(.*\)$" if draft.remedy.complaint.startswith("with `") else "$^"
    spans = list(dict.fromkeys(code_span(re.sub(cut, "", name)) for name, _ in subjects))
    if len(spans) > _MOST_NAMED:
        spans = [*spans[: _MOST_NAMED - 1], "the like"]
    subject = " or ".join([", ".join(spans[:-1]), spans[-1]] if spans[1:] else spans)
    keys = Printer(rules[0]).value(rules[0])
    lacks = ((joint, as_list(keys[key])[0]) for key, joint in _ABSENCES.items() if key in keys)
    said = (f"{joint} {code_span(_brief(x))}" for joint, x in lacks if isinstance(x, str))
    complaint = draft.remedy.complaint or ("" if any(shapes_in(rules[0])) else next(said, ""))
    # Of several names, each has its own counterpart.
    if names := "|".join(map(re.escape, listed(rules[0]) if any(shapes_in(rules[0])) else ())):
        complaint = re.sub(
            rf"of `([\w.]+)\.(?:{names})`$", r"of its counterpart in `\1`", complaint
        )
    parts = (
        [draft.setting, complaint] if complaint.startswith("and") else [complaint, draft.setting]
    )
    return " ".join(filter(None, [subject, "is", subjects[0][1], *parts]))


def instruction_of(rule: Mapping[str, Any], remedy: Remedy, agreed: bool) -> str:
    """Say what to write. The author's own values are named only where the edits `agreed` on them."""
    for shape in filter(None, (remedy.exact if agreed else None, remedy.loose, remedy.exact)):
        code = Printer(rule).text(shape, unbound="…")
        code = code if "(..., " in code else code.replace(", ...)", ")")
        code = re.sub(
            r"\(…(?:, …)+\)", "(...)", code.removeprefix("…") if "…." in code[:2] else code
        )
        # A value to choose is a fair gap. Any other stands for code that only the example shows.
        gaps = len(re.findall(r"(?<![=:] )(?<![={])…", code))
        if len(code) <= _LONGEST_CODE and not (gaps and remedy.plain):
            advice = remedy.advice.replace("{}", code_span(code))
            return (
                f"{advice[:-1]}, with what suits this place for `…`." if "…" in advice else advice
            )
    fallback = "Write it as the Good example does." if "{}" in remedy.advice else remedy.advice
    return remedy.plain or fallback


def _subjects(rule: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Return what a rule looks for, each with its verb."""
    printer = Printer(rule)
    keys = printer.value(rule)
    expression = keys.get("text") or keys.get("where", {}).get("$TEXT", {})
    if expression := expression.get("regex") if isinstance(expression, dict) else expression:
        return [(re.sub(r"^.*\.\*|\\b|^\^|\$$|\\", "", as_list(expression)[0]), "written")]
    pattern = as_list(keys.get("match") or keys.get("check") or "this file")[0]
    if not isinstance(pattern, str):
        return _subjects(pattern)
    names = listed(rule) if isinstance(rule.get("match"), Shape | list) else []
    patterns = [pattern.replace(printer.names[1], name) for name in names] or [pattern]
    is_call = re.fullmatch(r"[\w$.]+\((?:[^()]|\([^()]*\))*\)", pattern)
    if compared := re.fullmatch(r"\$\w+ ([=!]==?) (.*\w.*)|(.+) ([=!]==?) \$\w+", pattern):
        operator = compared[1] or compared[4]
        sides = (re.sub(rf"^\$\w+ {operator} | {operator} \$\w+$", "", x) for x in patterns)
        if (briefs := [*map(_brief, sides)]) != ["…"]:
            return [(each, f"compared with `{operator}`") for each in briefs]
    return [(_brief(each), "called" if is_call else "used") for each in patterns]


def _brief(pattern: str) -> str:
    """Return a pattern as prose would quote it: without the parts that are only holes."""
    text = re.sub(rf"(?:{CAPTURE}, )*\.\.\.|{CAPTURE}", "…", " ".join(pattern.split()))
    text = re.sub(r"^…(?=\??\.\w)|(?<=\w)\(…?\)$", "", text)
    return re.sub(r"^… (\S+(?: \w+)?) …$", r"\1", text)
