"""Keep the built-in lessons from raising a finding in a file that a tool wrote.

Neither a fix nor a waiver would last there.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from guardlint.engine.rule import Guard
from guardlint.model import Finding, is_lower
from guardlint.syntax.source import BOM

if TYPE_CHECKING:
    from guardlint.engine.checker import Outcome

# Room for a long licence.
HEAD_BYTES = 16_000
# What comes before the first code, in any language.
_HEAD = rb"""(?sx)(?:
    \s+
  | (?://|\#|--)[^\r\n]*
  | /\*.*?\*/ | <!--.*?--> | =begin.*?=end
  | "{3}.*?"{3} | '{3}.*?'{3}
  | <\?xml.*?\?> | <\?php | ["']use\ \w+["'];?
)*"""
# Each of these is enough.
_MARKS = (
    r"(?<![\w`'\"])@generated(?![\w/-])",
    r"<auto-?generated\b",
    r"\bthis (?:\w+ )?(?:file|code|class|module) (?:is|was|has been) (?:an? )?"
    r"(?:auto(?:matically)?[- ]?generated|machine[- ]generated|generated automatically)\b",
    r"^\W*auto(?:matically)?[- ]?generated (?:by|file|code)\b",
)
# Scaffolds and coding agents say this too, of files that people go on to edit. So it needs both.
_GENERATED = r"\b(?:auto)?generated\b"
_HANDS_OFF = r"\b(?:do not|don't|not be) (?:\w+ly |hand[- ])?(?:edit|modif)"


def is_generated(data: bytes) -> bool:
    """Say whether the comments that open a file say that a tool wrote it."""
    head = re.match(_HEAD, data[:HEAD_BYTES].removeprefix(BOM))
    text = head[0].decode(errors="replace").lower() if head else ""
    if "generated" not in text:
        return False
    if re.search(_GENERATED, text) and re.search(_HANDS_OFF, text):
        return True
    return any(re.search(mark, line) for line in text.splitlines() for mark in _MARKS)


def unraised(
    outcome: Outcome, data: bytes, guards: Sequence[Guard], built_in: Collection[str]
) -> Outcome:
    """Return a file's outcome, in which no built-in lesson raises a finding if a tool wrote it."""
    found = (*outcome.findings, *(each.finding for each in outcome.candidates))
    if not (any(map(_is_raised, found)) and is_generated(data)):
        return outcome
    lessons = set(built_in)
    # The engine's own finding on code that did not parse is as grave as the lesson that it blinded.
    if all(each.lesson in lessons for each in guards if _is_raised(each)):
        lessons.update(each.lesson for each in guards if not each.rule.queries)

    def plain(finding: Finding) -> Finding:
        if finding.lesson in lessons and _is_raised(finding):
            return finding._replace(new_code=None, unless_generated=finding.new_code)
        return finding

    return outcome._replace(
        findings=[plain(each) for each in outcome.findings],
        candidates=tuple(each._replace(finding=plain(each.finding)) for each in outcome.candidates),
    )


def _is_raised(item: Finding | Guard) -> bool:
    return item.new_code is not None and is_lower(item.severity, item.new_code)
