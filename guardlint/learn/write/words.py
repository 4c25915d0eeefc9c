"""Word a rule's title, which is each finding's message, and its instruction.

Both set the rule's pattern beside the code that the fix put in its place.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from guardlint.learn.draft.roles import is_relative
from guardlint.learn.draft.shapes import (
    LISTED,
    REST,
    VARIABLE,
    Keys,
    code_span,
    listed,
    printed,
    replaced,
    shapes_in,
)
from guardlint.learn.values import AS_EXAMPLE, AS_SHOWN, Draft
from guardlint.lessons.keys import as_list
from guardlint.patterns.compile import CAPTURE
from guardlint.syntax.tree import NAME

_MOST_NAMED, _LONGEST_IN_TITLE, _LONGEST_CODE = 3, 48, 110
_OPEN = rf"(?:{CAPTURE}|…|\.\.\.)"
# A string, a flag, a dotted name, an empty collection or an operator.
_TOKEN = r"([\"'`]).*?\1|(?:--|\.)?\w[\w.-]*|\{\}|\[\]|(?!= ?[^=])[^\s\w…(),.:\[\]{}]+"
_COMPARISON = rf"{CAPTURE} ([=!]==?) ([^$… ]+)|([^$… ]+) ([=!]==?) {CAPTURE}"
_WITH, _WITHOUT, _INSTEAD = "with {}", "without {}", "instead of {}"


def title_of(drafts: Sequence[Draft]) -> str:
    """Say what a rule flags, as in "`requests.get` is called without `timeout`"."""
    drafts = [*map(_as_written, drafts)]
    rule, said = drafts[0].rule, [_contrast(each) for each in drafts]
    names, hole = listed(rule), printed(LISTED, rule)
    pairs = [(old, new if complaint == said[0][1] else "") for old, complaint, new in said]
    pairs = [(x.replace(hole, y), z.replace(hole, y)) for x, z in pairs for y in names] or pairs
    subjects, named = zip(*(_lettered(*each) for each in pairs), strict=True)
    compared = [re.fullmatch(_COMPARISON, x) for each in drafts for x in _patterns(each.rule)]
    is_call = re.fullmatch(r"[\w$.]+[?!]?\((?:[^()]|\([^()]*\))*\)", _patterns(rule)[0])
    verb = "called" if is_call else "used"
    if all(compared) and len(named[0]) > 1:
        subjects = (*(_shortened(x[2] or x[3]) for x in compared if x),)
        verb = f"compared with {_one_of(x[1] or x[4] for x in compared if x)}"
    complaint = said[0][1].format(_one_of(filter(None, named))) if named[0] else said[0][1]
    return " ".join(filter(None, [_one_of(subjects), "is", verb, drafts[0].setting, complaint]))


def instruction_of(drafts: Sequence[Draft], *, is_partial: bool) -> str:
    """Say what to write for each pattern, unless that is long or only the example shows it."""
    drafts = [*map(_as_written, drafts)]
    (_, complaint, named), advice = _contrast(drafts[0]), drafts[0].remedy.advice
    rest = " The Good example shows what else must change." * is_partial
    forms = {_patterns(each.rule)[0]: _fixed(each) for each in drafts}
    if complaint == _WITH or "{}" not in advice:
        return (f"Leave out {code_span(named)}." if complaint == _WITH else advice) + rest
    if not (complaint and all(_can_show(each, _LONGEST_CODE) for each in forms.values())):
        return AS_SHOWN.format(*map(code_span, _lettered(named))) if named else AS_EXAMPLE
    text, code = advice.format(_one_of(forms.values())), " ".join(forms.values())
    others = [x for x in _patterns(drafts[0].rule)[1:] if re.search("[=!]=", x)]
    # A finding fills in the holes of one pattern only, and a hole alone would say nothing.
    if advice.endswith("instead.") and (others or len(forms) > 1 or re.fullmatch(CAPTURE, code)):
        each = (map(code_span, _lettered(*pair)) for pair in forms.items())
        text = f"Write {', and '.join(f'{new} instead of {old}' for old, new in each)}."
        text += "".join(
            f" For {code_span(x)}, write the opposite test." for x in _lettered(*others[:1])
        )
    text = f"{text[:-1]}, with what suits this place for `…`." if "…" in code else text
    return text + _needs(drafts, code) + rest


def _contrast(draft: Draft) -> tuple[str, str, str]:
    """Return what a draft flags, what is wrong with that, and the code for the `{}` in the latter."""
    old, new = _patterns(draft.rule)[0], _fixed(draft)
    short = _shortened(old), _shortened(new)
    if draft.remedy.complaint or not new:
        return short[0], draft.remedy.complaint, short[1]
    gained, lost = _lacking(old, new), _lacking(new, old)
    if gained and not lost and re.match(r"(?i)(?!true|false|is\b)(?:--)?[a-z]", gained[0]):
        return short[0], _WITHOUT, gained[0]
    if lost and not gained and _is_dropped(lost[0], old, new):
        return _shortened(old.partition("(")[0]), _WITH, lost[0]
    if not _can_show(short[1], _LONGEST_IN_TITLE):
        gained.sort(key=lambda word: f"{word}(" not in new)
        is_replaced = lost and old.partition("(")[0] != new.partition("(")[0]
        return short[0], (_INSTEAD if is_replaced else _WITHOUT) * bool(gained), "".join(gained[:1])
    # A name alone says too little beside its own arguments, or beside code that has holes.
    is_enough = len({x.partition("(")[0] for x in short}) > 1 and "$" not in "".join(short)
    old, new = short if is_enough else (old, new)
    return old, _INSTEAD if old != new else "", new


def _is_dropped(word: str, old: str, new: str) -> bool:
    """Say whether a word is an argument that went, or the key of one whose value went with it."""
    found = re.search(rf"(?:[({{]|, ) ?{re.escape(word)}(?:[,)]|(?:=|: )({CAPTURE})?)", old)
    return bool(found and not (found[1] and found[1] in re.findall(CAPTURE, new)))


def _needs(drafts: Sequence[Draft], code: str) -> str:
    """Name the imports of the names that some code shows."""
    words, imports = {*re.findall(r"\w+", code)}, (x for y in drafts for x in y.remedy.imports)
    used = [x for x in dict.fromkeys(imports) if words & {*re.findall(r"\w+", x)}]
    # Another file may have to take the name from another place.
    varies = any(map(is_relative, used)) or (drafts[0].remedy.exact or REST).hint == VARIABLE
    listing = " and ".join(map(code_span, used))
    return f" It needs {'an import such as ' * varies}{listing}." if used else ""


def _as_written(draft: Draft) -> Draft:
    """A pattern says `datetime.datetime` where the author imported that class, and the words do not."""
    names = {x for x in shapes_in(draft.rule) if x.kind == NAME}
    for name in (x for x in names if re.fullmatch(r"(\w+)\.\1", str(x.parts[0]))):
        own = str(name.parts[0]).partition(".")[0]
        parts = [draft.rule, *draft.remedy[:2]]
        rule, exact, loose = replaced(parts, name.__eq__, name._replace(parts=(own,)))
        imports = f"from {own} import {own}", *draft.remedy.imports
        draft = draft._replace(
            rule=rule, remedy=draft.remedy._replace(exact=exact, loose=loose, imports=imports)
        )
    return draft


def _patterns(rule: Keys) -> list[str]:
    """Return what a rule looks for, each on one line."""
    keys = printed(rule, rule)
    expression = keys.get("text") or keys.get("where", {}).get("$TEXT", {})
    if expression := expression.get("regex") if isinstance(expression, dict) else expression:
        text = re.sub(r"^.*\.\*(?=.)|\\b|^\^|\$$", "", as_list(expression)[0])
        return [re.sub(r"\\(\W)", r"\1", text)]
    found = as_list(keys.get("match") or keys.get("check") or "this file")
    return [_flat(x) if isinstance(x, str) else _patterns(x)[0] for x in found]


def _fixed(draft: Draft) -> str:
    """Return a draft's fixed form. On one line, a body that has no brackets would be other code."""
    code = printed(draft.remedy.exact or draft.remedy.loose or "", draft.rule)
    code = _flat(re.sub(r"(?s)(?<=:)\n.*\n.*", " ...", code))
    return re.sub(r"^…(?=\.\w)|(?<=…)(?:\.…|\(…\))+|\b[\w.]+\.(?=…)", "", code)


def _flat(code: str) -> str:
    return re.sub(r"\s*\n\s*", " ", code).replace("$_", "…")


def _can_show(code: str, most: int) -> bool:
    return 0 < len(re.sub(CAPTURE, "x", code)) <= most and code.count("…") < 2


def _shortened(code: str) -> str:
    """Return a call or a member by its name alone, if the rest of it is open."""
    if re.search(r"\) [^\w\s]+ ", code):  # one side of an operator would look like the other's name
        return code
    code = re.sub(rf"(?<=[\w?!])\((?:{_OPEN}(?:, {_OPEN})*)?\)$", "", code)
    return re.sub(rf"^(?:{CAPTURE}|…)(?=\??\.\w)|(?<=\))\.{CAPTURE}$", "", code)


def _lettered(*codes: str) -> list[str]:
    """Put for each hole a letter that the code does not use, and `…` for that of a member."""
    text = re.sub(rf"(?<=[^.]\.){CAPTURE}", "…", "\0".join(codes))
    free = (x for x in "xyzwvu" if not re.search(rf"\b{x}\b", text))
    letters = {hole: next(free, "…") for hole in dict.fromkeys(re.findall(CAPTURE, text))}
    return re.sub(CAPTURE, lambda hole: letters[hole[0]], text).split("\0")[: len(codes)]


def _lacking(code: str, other: str) -> list[str]:
    """Return the words, keys and operators that only the other code has."""
    own, wanted = (
        [x[0] for x in re.finditer(_TOKEN, re.sub(CAPTURE, "", y))] for y in (code, other)
    )
    return [each for each in wanted if each not in own]


def _one_of(codes: Iterable[str]) -> str:
    *others, last = map(code_span, dict.fromkeys(codes))
    if len(others) >= _MOST_NAMED or len("".join(others)) > _LONGEST_IN_TITLE:
        others, last = others[:1], "the like"
    return f"{', '.join(others)} or {last}" if others else last
