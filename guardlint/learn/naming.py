"""Choose a new lesson's title and id, and refuse an id that is taken."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Mapping
from itertools import count
from typing import Any

from guardlint.learn import trial
from guardlint.learn.candidate import Candidate
from guardlint.learn.draft import code_span
from guardlint.learn.incident import Incident
from guardlint.lessons.read import ID
from guardlint.model import GuardlintError
from guardlint.project.project import Project

_MOST_ID_WORDS = 6
_MOST_ID_CHARACTERS = 100
# What a commit's subject starts and ends with that says nothing of the mistake.
_CONVENTION = (
    r"(?i)^(?:fix|bugfix|hotfix|chore|refactor|perf|feat|test)(?:\([^)]*\))?!?:\s*|\s*\(#\d+\)$"
)
_FILLER = frozenset(
    {"a", "an", "the", "to", "of", "in", "on", "for", "fix", "is", "and", "with", "instead"}
)
# How a title says that the mistake lacks something.
_ABSENCES = {
    "not": "instead of",
    "not-inside": "outside",
    **dict.fromkeys(["not-preceded-by", "not-followed-by", "not-has"], "without"),
}


def title_for(incident: Incident, candidate: Candidate | None, instruction: str) -> str:
    """Use the commit's subject, or else describe the rule, or else start the advice."""
    if subject := re.sub(_CONVENTION, "", incident.title).strip():
        plain = subject.split()[0].isalpha() and subject.split()[0].islower()
        return subject[0].upper() + subject[1:] if plain else subject
    if candidate is None:
        return re.split(r"(?<=[.!?])\s|\n", instruction.strip())[0].rstrip(".")
    return _title_of_rule(candidate.keys)


def _title_of_rule(keys: Mapping[str, Any]) -> str:
    if expression := keys.get("text") or keys.get("where", {}).get("$TEXT", {}).get("regex"):
        text = code_span(re.sub(r"^.*\.\*|\\b|^\^|\$$|\\", "", expression))
        call = keys.get("match", "").partition("(")[0]
        return f"Avoid {text}" + f" in {code_span(call)}" * ("(" in keys.get("match", ""))
    pattern = trial.as_list(keys["match"])[0]
    shown = code_span(pattern if isinstance(pattern, str) else trial.as_list(pattern["match"])[0])
    for key, joint in _ABSENCES.items():
        if key in keys:
            return f"{shown} {joint} {code_span(trial.as_list(keys[key])[0])}"
    return f"Avoid {shown}"


def free_id(project: Project, title: str) -> str:
    plain = unicodedata.normalize("NFKD", re.sub(r"\$[A-Z_0-9]+", "", title)).lower()
    found = re.findall(r"[a-z0-9]{1,30}", plain.encode("ascii", "ignore").decode())
    base = "-".join(
        [word for word in dict.fromkeys(found) if word not in _FILLER][:_MOST_ID_WORDS]
    )[:80].strip("-")
    base = base if base not in ("", "readme") else "lesson"
    taken = {name.lower() for name in project.ids}
    names = (f"{base}-{number}" if number > 1 else base for number in count(1))
    free = (n for n in names if not os.path.lexists(project.root / path_of(project, n)))
    return next(name for name in free if name not in taken)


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
