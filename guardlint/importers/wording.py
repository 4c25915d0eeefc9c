"""Split a rule's message into a title, an instruction and a story."""

from __future__ import annotations

import re
import textwrap
from typing import NamedTuple

from guardlint.importers.values import Draft
from guardlint.lessons.write import as_prose, fenced

_LONGEST_TITLE = 120
_CODE = r"`[^`]*`|\([^()]*\)"
_SENTENCE_END = r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)(?<!\.)[.!?]\s+|:?\n"
_VERBS = "please|use|prefer|call|pass|replace|try|add|check"
# Within one sentence, what comes after these is the remedy.
_CLAUSE_END = rf"(?i)(?:[;,:]|\s[-\u2013\u2014]+)\s+(?=(?:{_VERBS})\b)"


class Words(NamedTuple):
    title: str
    instruction: str
    story: str


def words_of(draft: Draft) -> Words:
    message = _unwrapped(draft.message)
    title, rest = (draft.title, message) if draft.title else _split(message)
    explanation = draft.explanation.strip()
    instruction, story = (rest, explanation) if rest else (explanation, "")
    fix = next((rule.fix for rule in draft.rules if rule.fix is not None), None)
    if not instruction and fix is not None and "\n" not in fix and "`" not in fix:
        instruction = f"Write `{fix}` instead." if fix else "Delete it."
    # What is not a remedy is still all that the source says.
    instruction = instruction or (message if not draft.title else "") or "Use something else here."
    title = title or draft.source_id.replace("-", " ").replace("_", " ").capitalize()
    if len(title) > _LONGEST_TITLE:
        instruction = message if rest or not explanation else instruction
        title = textwrap.shorten(title, _LONGEST_TITLE, placeholder="…")
    return Words(title, _prose(instruction), _prose(story))


def _unwrapped(message: str) -> str:
    """Join the lines that were only wrapped. Paragraphs, lists and fences stay."""
    if "```" in message:
        return message.strip()
    return re.sub(r"(?<=\S)[ \t]*\n(?![ \t]*(?:\n|[-*] |\d+\. ))[ \t]*", " ", message.strip())


def _split(message: str) -> tuple[str, str]:
    outside_code = re.sub(_CODE, lambda code: "x" * len(code[0]), message)
    for expression in (_SENTENCE_END, _CLAUSE_END):
        if end := re.search(expression, outside_code):
            rest = textwrap.dedent(message[end.end() :]).strip()
            if re.match(r"[a-z]+\s", rest):
                rest = rest[0].upper() + rest[1:]
            return message[: end.start()].strip(), rest
    return re.sub(r"(?<!\.)\.$", "", message), ""


def _prose(text: str) -> str:
    """Keep whole fences, and escape all else that a lesson would read as its own structure."""
    parts = re.split(r"(?ms)^[ ]*```(\w*)[ ]*\n(.*?)^[ ]*```[ ]*$", text)
    written = [as_prose(parts[0])]
    for language, code, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        written += [fenced(textwrap.dedent(code), language), as_prose(after)]
    return "\n\n".join(filter(None, written))
