"""`guardlint add-lesson`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from difflib import unified_diff
from typing import Any

from guardlint.cli import lesson_dialogue as dialogue
from guardlint.cli import lesson_history
from guardlint.cli import lesson_output as output
from guardlint.cli.terminal import add_format, count, print_json, progress_bar, project_for
from guardlint.learn.propose import Proposal, Request, propose
from guardlint.learn.read import incident, snippets
from guardlint.learn.values import Candidate, Incident
from guardlint.learn.write import authoring
from guardlint.learn.write.authoring import Words
from guardlint.learn.write.sparing import narrowed
from guardlint.lessons.lesson import Lesson
from guardlint.lessons.write import to_yaml
from guardlint.model import GuardlintError
from guardlint.output.plain import lines, one_line
from guardlint.project import saving
from guardlint.project.project import Project
from guardlint.system.git import commit_of

_MOST_MISSED = 25
_OFFER_ADVICE = "Keep it as advice with `--advice 'what to do'`, or give the rule with `--rule`."
# Each of these ways in, with the options that mean nothing beside it.
_SOURCES = ("from_commit", "pattern", "rule", "advice", "bad", "id", "title", "instruction")
_CONFLICTS = {
    "since": (*_SOURCES, "narrow", "good", "not"),
    "narrow": (*_SOURCES, "candidate"),
    "advice": ("pattern", "rule", "not"),
    "rule": ("pattern",),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="look only at changes under these")
    add = parser.add_argument_group(
        "what to learn from (default: the uncommitted fix)"
    ).add_argument
    many: dict[str, Any] = {"action": "append", "default": [], "metavar": "CODE"}
    add("--from-commit", metavar="REF", help="the commit that fixed the mistake")
    add("--since", metavar="REF", help="every later commit: offer the sure lessons that they give")
    add("--bad", **many, help="code, or a file, with the mistake; repeatable")
    add("--good", **many, help="code, or a file, without it; repeatable")
    add("--not", **many, help="code or a path:line to leave unflagged; repeatable")
    add("--pattern", help="the rule's pattern, if you know it: '$X.rowCount'")
    add("--rule", metavar="FILE", help="a whole rule as YAML, to be proved; `-` reads stdin")
    add("--narrow", metavar="ID", help="make this lesson spare its waived places, or each --not")
    add(
        "--advice",
        nargs="?",
        const="",
        metavar="TEXT",
        help="write a lesson with this instruction and no rule",
    )
    add(
        "--language",
        "--lang",
        "-l",
        default="",
        metavar="NAME",
        help="of the code; default: guessed",
    )
    add = parser.add_argument_group("what to write").add_argument
    add("--id", default="", help="the file's name; default: from the title")
    add("--title", default="", help="what goes wrong; default: from the rule")
    add("--instruction", default="", help="what to do instead; default: from the fix")
    add("--yes", "-y", action="store_true", help="take the best candidate and ask nothing")
    add("--candidate", type=count, metavar="N", help="take candidate N and ask nothing")
    add("--dry-run", action="store_true", help="show the lesson, and write nothing")
    add_format(parser)


def run(arguments: argparse.Namespace) -> int:
    _refuse_conflicts(arguments)
    project, paths = project_for(arguments.paths)
    if arguments.since:
        return lesson_history.run(project, paths, arguments)
    if arguments.narrow:
        return _narrow(project, paths, arguments)
    words = Words(arguments.id, arguments.title, arguments.instruction or arguments.advice or "")
    if words.id:
        saving.refuse_taken(project, words.id)
    request = _request(project, arguments, paths)
    proposal = Proposal(())
    if arguments.advice is None:
        with progress_bar() as progress:
            proposal = propose(project, request, progress)
    output.show_notes(proposal.notes)
    decided = arguments.yes or arguments.candidate or arguments.dry_run
    if not decided and arguments.format == "text" and dialogue.has_terminal():
        return dialogue.converse(project, request, proposal, words)
    return _without_asking(project, request, proposal, words, arguments)


def _without_asking(
    project: Project, request: Request, proposal: Proposal, words: Words, flags: argparse.Namespace
) -> int:
    chosen, advice = _chosen(proposal, flags.candidate or 1), flags.advice is not None
    lesson = (
        authoring.author(project, request.incident, chosen, words) if chosen or advice else None
    )
    covering = authoring.covering(project, chosen) if chosen else []
    # With advice, or with the user's own rule, there is nothing to choose.
    decided = bool(flags.yes or flags.candidate or advice or request.rule)
    written = lesson is not None and decided and not flags.dry_run
    if lesson and written:
        saving.save(project, lesson)
    if flags.format == "json":
        _print_json(proposal, lesson, covering, written)
    elif lesson is None:
        output.show_notes([_refusal(proposal, request)])
    else:
        _print_text(proposal, chosen, lesson, covering, written=written, dry=flags.dry_run)
    return 0 if written or (lesson and flags.dry_run) else 1


def _refusal(proposal: Proposal, request: Request) -> str:
    if not request.rule:
        return f"no honest rule: {proposal.reason}.\n{_OFFER_ADVICE}"
    missed = "".join(f"\n{output.edit_place(each)}" for each in proposal.missed[:_MOST_MISSED])
    return f"{proposal.reason}. It misses:{missed}" if missed else f"{proposal.reason}."


def _refuse_conflicts(arguments: argparse.Namespace) -> None:
    if arguments.bad and arguments.paths:
        raise GuardlintError(
            f"`{arguments.paths[0]}` would narrow a fix, and `--bad` stands in for one. "
            "Quote each example, and give it its own `--bad`."
        )
    given = [name for name, value in vars(arguments).items() if value or value == ""]
    given = [x for x in given if x not in ("id", "title", "instruction") or getattr(arguments, x)]
    for way in given:
        if other := next((each for each in _CONFLICTS.get(way, ()) if each in given), ""):
            raise GuardlintError(f"{_flag(way)} does not go with {_flag(other)}. Leave one out.")
        needs_value = way in ("pattern", "from_commit", "since", "rule", "narrow")
        if needs_value and not getattr(arguments, way).strip():
            raise GuardlintError(f"{_flag(way)} is empty. Give it a value.")


def _flag(name: str) -> str:
    return f"`--{name.replace('_', '-')}`"


def _request(project: Project, arguments: argparse.Namespace, paths: Sequence[str]) -> Request:
    rule = {"match": arguments.pattern.strip()} if arguments.pattern else {}
    if arguments.rule:
        rule = snippets.read_rule(project, arguments.rule)
    if arguments.bad:
        bad, good = (
            [snippets.read_snippet(project, x) for x in each]
            for each in (arguments.bad, arguments.good)
        )
        found = snippets.from_snippets(project, bad, good, arguments.language)
        if arguments.from_commit:
            told = incident.described(project, commit_of(project.root, arguments.from_commit))
            found = found._replace(title=told.title, story=told.story, commit=told.commit)
    elif arguments.from_commit:
        found = incident.from_commit(project, arguments.from_commit, paths)
    elif arguments.advice is not None or (rule and arguments.good):
        found = Incident()
    else:
        found = incident.from_work_tree(project, paths)
        if not found.pairs and not rule:
            raise GuardlintError(
                f"there is no uncommitted edit{' under those paths' * bool(paths)} to learn from.\n"
                "Give `--from-commit HEAD`, `--bad` and `--good`, `--rule` or `--advice`."
            )
    spared = [snippets.read_spared(project, each) for each in _spared(arguments)]
    return Request(found, spared, rule, arguments.language)


def _spared(arguments: argparse.Namespace) -> list[str]:
    return [*arguments.good, *getattr(arguments, "not")]


def _narrow(project: Project, paths: Sequence[str], flags: argparse.Namespace) -> int:
    lesson = project.lesson(flags.narrow)
    spared = [snippets.read_spared(project, each) for each in _spared(flags)]
    if not (spared := spared or snippets.waived_places(project, lesson.id, paths)):
        cause = f"nothing waives `{lesson.id}`. Name what it must spare with `--not`."
        raise GuardlintError(cause)
    new = narrowed(project, lesson, spared)
    is_text, written = flags.format == "text", flags.yes and not flags.dry_run
    if is_text:
        rows = unified_diff(lesson.text.splitlines(), new.text.splitlines(), lineterm="")
        print(lines("\n".join([f"{one_line(lesson.path)}:", *list(rows)[2:]])))
        if not (flags.yes or flags.dry_run) and dialogue.has_terminal():
            with suppress(dialogue.Quit):
                written = dialogue.confirm("Write it?", True)
    if written:
        saving.rewrite(project, new)
    if not is_text:
        print_json(written=written, lesson=output.lesson_fields(new))
    elif written:
        print("Wrote it. Next: `guardlint check` names the suppressions that can go.")
    elif not flags.dry_run:
        print("Nothing was written. Add `--yes` to write it.")
    return 0 if written or flags.dry_run else 1


def _chosen(proposal: Proposal, number: int) -> Candidate | None:
    if number > len(proposal.candidates) > 0:
        raise output.no_such_candidate(number, len(proposal.candidates))
    return proposal.candidates[number - 1] if proposal.candidates else None


def _print_text(
    proposal: Proposal,
    chosen: Candidate | None,
    lesson: Lesson,
    covering: Sequence[Lesson],
    *,
    written: bool,
    dry: bool,
) -> None:
    if not written:
        output.show_candidates(proposal.candidates)
    elif chosen:
        print(lines(to_yaml(chosen.keys)))
    for other in covering:
        print(f"The lesson `{other.id}` already covers this mistake ({one_line(other.path)}).")
    if written:
        output.show_written(lesson, chosen)
    elif dry:
        print(f"{one_line(lesson.path)} would be:\n\n{lines(lesson.text)}", end="")
    else:
        remedy = "Add `--yes` to take the first candidate, or `--candidate N`."
        sys.stdout.flush()  # in a log, this must come after the candidates
        print(
            f"guardlint: nothing was written: there is no terminal to ask on. {remedy}",
            file=sys.stderr,
        )


def _print_json(
    proposal: Proposal, lesson: Lesson | None, covering: Sequence[Lesson], written: bool
) -> None:
    print_json(
        written=written,
        lesson=lesson and output.lesson_fields(lesson),
        covered_by=[each.id for each in covering],
        reason=proposal.reason,
        missed=output.edit_fields(proposal.missed),
        candidates=[output.candidate_fields(*each) for each in enumerate(proposal.candidates, 1)],
    )
