"""What `guardlint add-lesson` asks on a terminal."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from contextlib import suppress

from guardlint.cli.lesson_output import place, show_candidates, show_written
from guardlint.cli.terminal import progress_bar
from guardlint.learn.propose import Proposal, Request, propose
from guardlint.learn.read import snippets
from guardlint.learn.values import Candidate
from guardlint.learn.write import authoring, naming
from guardlint.learn.write.authoring import Words
from guardlint.lessons.keys import as_list
from guardlint.lessons.lesson import Lesson
from guardlint.model import GuardlintError
from guardlint.output.plain import lines, one_line
from guardlint.project import saving
from guardlint.project.project import Project, open_project
from guardlint.ratchet.baseline.update import update

_MENU = (
    "Enter or N takes a candidate; `l N` lists its hits, `r N` rejects some, `e N` edits it;\n"
    "`a` writes advice with no rule, `q` quits."
)


class Quit(Exception):
    """The user left."""


def converse(project: Project, request: Request, proposal: Proposal, words: Words) -> int:
    """Let the user choose and name a lesson. Return the exit code."""
    with suppress(ImportError):
        import readline  # noqa: F401 (importing it gives `input` its line editing)
    try:
        chosen = _choose(project, request, proposal)
        if chosen and _joins_existing(project, chosen):
            return 0
        lesson = _named(project, request, chosen, words)
    except Quit:
        print("Nothing was written.", file=sys.stderr)
        return 1
    saving.save(project, lesson)
    print()
    show_written(lesson, chosen)
    with suppress(Quit):
        if chosen and chosen.hits and confirm("Freeze them in the baseline instead?", False):
            update(open_project(project.root), [lesson.id])
            print("The baseline holds them now, and only new ones fail.")
    return 0


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _choose(project: Project, request: Request, proposal: Proposal) -> Candidate | None:
    """Return the chosen candidate; None for advice."""
    if not proposal.candidates:
        if proposal.reason:
            print(f"No honest rule: {proposal.reason}.")
            if not confirm("Write an advice lesson, which has no rule?", True):
                raise Quit
        return None
    candidates = proposal.candidates
    show_candidates(candidates)
    print(_MENU)
    while (answer := _ask("Candidate", "1").lower()) != "a":
        if answer in ("q", "quit"):
            raise Quit
        parts = re.fullmatch(r"([lre]?)\s*(\d{0,3})", answer)
        if parts is None or not 0 < int(parts[2] or 1) <= len(candidates):
            print(f"Choose from 1 to {len(candidates)}. {_MENU}")
            continue
        action, candidate = parts[1], candidates[int(parts[2] or 1) - 1]
        if not action:
            return candidate
        if action != "e":
            for number, hit in enumerate(candidate.hits, 1):
                print(f"{number:>4}  {place(hit)}")
        try:
            revised = _revised(project, request, candidate, action)
            if revised is not request:
                candidates, request = _proposed(project, revised), revised
                show_candidates(candidates)
        except GuardlintError as error:
            print(lines(str(error)))
    return None


def _revised(project: Project, request: Request, candidate: Candidate, action: str) -> Request:
    if action == "e" and isinstance(candidate.keys.get("match"), str | list):
        old = as_list(candidate.keys["match"])[0]
        pattern = _ask("Pattern", old if isinstance(old, str) else "")
        kept = {k: v for k, v in candidate.keys.items() if k.startswith("not") or k == "where"}
        if "where" in kept and not all(name in pattern for name in kept["where"]):
            del kept["where"]
        return request._replace(rule={"match": pattern, **kept}) if pattern != old else request
    if action == "r" and candidate.hits:
        numbers = [int(n) for n in re.findall(r"\d{1,6}", _ask("Hits that are fine, as in `2 5`"))]
        hits = [candidate.hits[n - 1] for n in numbers if 0 < n <= len(candidate.hits)]
        places = [snippets.spared_place(project, hit.path, hit.line) for hit in hits]
        return request._replace(spared=[*request.spared, *places]) if places else request
    return request


def _proposed(project: Project, request: Request) -> Sequence[Candidate]:
    with progress_bar() as progress:
        proposal = propose(project, request, progress)
    if not proposal.candidates:
        raise GuardlintError(f"Then {proposal.reason}. The candidates stay as they were.")
    return proposal.candidates


def _joins_existing(project: Project, chosen: Candidate) -> bool:
    for other in authoring.covering(project, chosen):
        print(f"The lesson `{other.id}` already covers this mistake.")
        if other.origin != "project":
            if not confirm("It comes with guardlint or a plugin. Write your own as well?", False):
                raise Quit
        elif confirm(f"Add the example to {one_line(other.path)} instead?", True):
            saving.rewrite(project, authoring.with_examples(project, other, chosen.examples))
            print(f"Added the example to {one_line(other.path)}.")
            return True
    return False


def _named(project: Project, request: Request, chosen: Candidate | None, given: Words) -> Lesson:
    """Ask for the words that the flags did not give."""
    instruction = given.instruction or _ask(
        "What to do instead", chosen.instruction if chosen else ""
    )
    while True:
        try:
            title = given.title or _ask(
                "Title", naming.title_for(request.incident, chosen, instruction)
            )
            name = given.id or _ask("Id", naming.id_for(project, title))
            return authoring.author(
                project, request.incident, chosen, Words(name, title, instruction)
            )
        except GuardlintError as error:
            if given.id and given.title:
                raise
            print(lines(str(error)))


def _ask(question: str, default: str = "") -> str:
    try:
        return (
            input(f"{question}{f' [{one_line(default)}]' if default else ''}: ").strip() or default
        )
    except EOFError:
        print()
        raise Quit from None


def confirm(question: str, default: bool) -> bool:
    answer = _ask(f"{question} ({'Y/n' if default else 'y/N'})").lower()
    return answer.startswith("y") if answer else default
