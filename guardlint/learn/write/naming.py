"""Choose a new lesson's title, story and id, and refuse an id that is taken."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Collection
from itertools import accumulate, count

from guardlint.learn.read.incident import Incident
from guardlint.learn.values import Candidate
from guardlint.lessons.read import ID
from guardlint.model import GuardlintError
from guardlint.patterns.compile import CAPTURE
from guardlint.project.project import Project

_MOST_ID_WORDS = 9
_MOST_ID_CHARACTERS = 100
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


def free_id(project: Project, title: str, taken: Collection[str] = ()) -> str:
    """Return an id of the title's words that no lesson has, and that is not `taken`."""
    title = re.sub(r"(?<=`)(?:(?:,| or) `[^`]+`)+", "", title)  # one of several names will do
    prose = re.sub(rf"(`+).*?\1|{_FILLER}", lambda x: x[0] if x[1] else "", title, flags=re.I)
    prose = re.sub(r"===|!==", lambda x: f" strict {x[0][:2]} ", re.sub(CAPTURE, "", prose))
    for operator, word in _OPERATORS.items():
        prose = prose.replace(operator, f" {word} ")
    prose = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", prose.replace("instead of", "not"))
    plain = unicodedata.normalize("NFKD", prose).lower()
    found = re.findall(r"[a-z0-9]{1,30}", plain.encode("ascii", "ignore").decode())
    base = "-".join(found[:_MOST_ID_WORDS])[:80].strip("-")
    base = base if base not in ("", "readme") else "lesson"
    used = {name.lower() for name in (*project.ids, *taken)}
    names = (f"{base}-{number}" if number > 1 else base for number in count(1))
    free = (n for n in names if not os.path.lexists(project.root / path_of(project, n)))
    return next(name for name in free if name not in used)


def path_of(project: Project, name: str) -> str:
    return f"{project.settings.playbook}/{name}.md"


def refuse_taken(project: Project, name: str) -> None:
    if not re.fullmatch(ID, name) or len(name) > _MOST_ID_CHARACTERS or name.lower() == "readme":
        raise GuardlintError(
            f"`{name}` cannot be an id. Use a few words with hyphens between them."
        )
    own = (each for each in project.lessons if each.origin in ("project", "core"))
    paths = [each.path for each in own if name.lower() in map(str.lower, (each.id, *each.aliases))]
    if paths or os.path.lexists(project.root / path_of(project, name)):
        cause = f"there is already a lesson `{name}`, and it stays as it is. Choose another `--id`."
        raise GuardlintError(cause, paths[0] if paths else path_of(project, name))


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
    subject = re.sub(_CONVENTION, "", incident.title).strip()
    is_plain = re.match(r"[a-z]+(?:\s|$)", subject)
    return subject[0].upper() + subject[1:] if is_plain else subject
