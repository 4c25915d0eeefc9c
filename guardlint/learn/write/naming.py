"""Choose a new lesson's title, story and id."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from itertools import accumulate

from guardlint.learn.values import Candidate, Incident
from guardlint.patterns.compile import CAPTURE
from guardlint.project.project import Project
from guardlint.project.saving import free_id

_MOST_ID_WORDS = 9
_MOST_STORY_CHARACTERS = 700
# What a commit's subject starts and ends with that says nothing of the mistake.
_CONVENTION = (
    r"(?i)^(?:\[[^]]*\]\s*)*(?:(?:fix|bugfix|hotfix|chore|refactor|perf|feat|test)(?:\([^)]*\))?!?:)?"
    r"|(?:\s*\(#\d+\))+$"
)
# The words of a title that say nothing in an id.
_FILLER = (
    r"\b(?:is (?:called|used|written)|or the like|and its|or|an?|the|to|in|on|for|and|with|it)\b"
)
_HOLE = rf"{CAPTURE}|(?<![\w.])[u-z]\b"
_OPERATORS = {"==": "equals", "!=": "not-equals", "||": "or", "??": "nullish", "?.": "optional"}


def title_for(incident: Incident, candidate: Candidate | None, instruction: str) -> str:
    """Use the rule's title. Advice has the commit's subject, or else its own first sentence."""
    if candidate:
        return candidate.title
    return _subject(incident) or re.split(r"(?<=[.!?])\s|\n", instruction.strip())[0].rstrip(".")


def story_of(incident: Incident, title: str) -> str:
    """Tell what happened in the commit's words: its subject, and the start of its message."""
    subject = _subject(incident)
    paragraphs = re.split(r"\n\s*\n", _own_part(incident.story.strip(), subject))
    sizes = accumulate(map(len, paragraphs))
    kept = paragraphs[: max(1, sum(size <= _MOST_STORY_CHARACTERS for size in sizes))]
    opening = [f"From the fix “{subject}”."] if subject and subject != title else []
    return "\n\n".join([*opening, *kept])[: 4 * _MOST_STORY_CHARACTERS]


def id_for(project: Project, title: str, taken: Collection[str] = ()) -> str:
    """Return an id of the title's words that no lesson has, and that is not `taken`."""
    title = re.sub(r"(?<=`)(?:(?:,| or) `[^`]+`)+", "", title)  # one of several names will do
    prose = re.sub(rf"(`+).*?\1|{_FILLER}", lambda x: x[0] if x[1] else "", title, flags=re.I)
    prose = re.sub(r"===|!==", lambda x: f" strict {x[0][:2]} ", re.sub(_HOLE, "", prose))
    for operator, word in _OPERATORS.items():
        prose = prose.replace(operator, f" {word} ")
    prose = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", prose.replace("instead of", "not"))
    plain = unicodedata.normalize("NFKD", prose).lower()
    found = re.findall(r"[a-z0-9]{1,30}", plain.encode("ascii", "ignore").decode())
    return free_id(project, "-".join(found[:_MOST_ID_WORDS])[:80].strip("-") or "lesson", taken)


def _own_part(story: str, subject: str) -> str:
    """Of the messages that a squashed commit lists, keep the one that is most like its subject."""
    first, *parts = re.split(r"(?m)^\* (.*)(?:\n\s*\n|\Z)", story)
    if first:
        return story
    words = set(subject.lower().split())
    messages = zip(parts[::2], parts[1::2], strict=True)
    best = max(messages, key=lambda x: len(words & {*x[0].lower().split()}), default=("", ""))
    return best[1].strip()


def _subject(incident: Incident) -> str:
    subject = re.sub(_CONVENTION, "", incident.title).strip().rstrip(".")
    is_plain = re.match(r"[a-z]+(?:\s|$)", subject)
    return subject[0].upper() + subject[1:] if is_plain else subject
