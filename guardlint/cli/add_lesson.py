"""`guardlint add-lesson`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from typing import Any

from guardlint.cli import lesson_dialogue as dialogue
from guardlint.cli.terminal import add_format, count, print_json, progress_bar, project_for
from guardlint.learn import authoring, incident, naming, snippets
from guardlint.learn.authoring import Words
from guardlint.learn.candidate import Candidate
from guardlint.learn.proposal import Proposal, Request, propose
from guardlint.lessons.lesson import Lesson
from guardlint.lessons.write import to_yaml
from guardlint.model import GuardlintError
from guardlint.output.plain import counted, lines, one_line
from guardlint.project.project import Project
from guardlint.system.git import commit_of

_MOST_HITS_IN_JSON = 100
_OFFER_ADVICE = "Keep it as advice with `--advice 'what to do'`, or give the rule with `--pattern`."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="look only at changes under these")
    add = parser.add_argument_group(
        "what to learn from (default: the uncommitted fix)"
    ).add_argument
    many: dict[str, Any] = {"action": "append", "default": [], "metavar": "CODE"}
    add("--from-commit", metavar="REF", help="the commit that fixed the mistake")
    add("--bad", **many, help="code, or a file, with the mistake; repeatable")
    add("--good", **many, help="code, or a file, without it; repeatable")
    add("--not", **many, dest="spared", help="code or a path:line to leave unflagged; repeatable")
    add("--pattern", help="the rule's pattern, if you know it: '$X.rowCount'")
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
    add("--title", default="", help="what goes wrong; default: the commit's subject")
    add("--instruction", default="", help="what to do instead; default: from the fix")
    add("--yes", "-y", action="store_true", help="take the best candidate and ask nothing")
    add("--candidate", type=count, metavar="N", help="take candidate N and ask nothing")
    add("--dry-run", action="store_true", help="show the lesson, and write nothing")
    add_format(parser)


def run(arguments: argparse.Namespace) -> int:
    _refuse_conflicts(arguments)
    project, paths = project_for(arguments.paths)
    words = Words(arguments.id, arguments.title, arguments.instruction or arguments.advice or "")
    if words.id:
        naming.refuse_taken(project, words.id)
    request = _request(project, arguments, paths)
    proposal = Proposal(())
    if arguments.advice is None:
        with progress_bar() as progress:
            proposal = propose(project, request, progress)
    for note in proposal.notes:
        print(f"guardlint: {lines(note, '  ')}", file=sys.stderr)
    decided = arguments.yes or arguments.candidate or arguments.dry_run
    if not decided and arguments.format == "text" and sys.stdin.isatty() and sys.stdout.isatty():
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
    # With advice, or with a pattern, there is nothing to choose.
    decided = bool(flags.yes or flags.candidate or advice or flags.pattern)
    written = lesson is not None and decided and not flags.dry_run
    if lesson and written:
        authoring.save(project, lesson)
    if flags.format == "json":
        _print_json(proposal, lesson, covering, written)
    elif lesson is None:
        print(f"guardlint: no honest rule: {proposal.reason}.\n{_OFFER_ADVICE}", file=sys.stderr)
    else:
        _print_text(proposal, chosen, lesson, covering, written=written, dry=flags.dry_run)
    return 0 if written or (lesson and flags.dry_run) else 1


def _refuse_conflicts(arguments: argparse.Namespace) -> None:
    if arguments.bad and arguments.paths:
        raise GuardlintError(
            f"`{arguments.paths[0]}` would narrow a fix, and `--bad` stands in for one. "
            "Quote each example, and give it its own `--bad`."
        )
    if arguments.advice is not None and (arguments.pattern or arguments.spared):
        raise GuardlintError(
            "advice has no rule. Leave out `--advice`, or `--pattern` and `--not`."
        )
    for flag in ("pattern", "from_commit"):
        if getattr(arguments, flag) is not None and not getattr(arguments, flag).strip():
            raise GuardlintError(f"`--{flag.replace('_', '-')}` is empty. Give it a value.")


def _request(project: Project, arguments: argparse.Namespace, paths: Sequence[str]) -> Request:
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
    elif arguments.advice is not None or (arguments.pattern and arguments.good):
        found = incident.Incident()
    else:
        found = incident.from_work_tree(project, paths)
        if not found.pairs and not arguments.pattern:
            raise GuardlintError(
                f"there is no uncommitted edit{' under those paths' * bool(paths)} to learn from.\n"
                "Give `--from-commit HEAD`, `--bad` and `--good`, `--pattern` or `--advice`."
            )
    like = next(iter(found.pairs), None) if found.examples or not arguments.pattern else None
    spared = [
        snippets.read_spared(project, each, like) for each in (*arguments.good, *arguments.spared)
    ]
    rule = {"match": arguments.pattern.strip()} if arguments.pattern else {}
    return Request(found, spared, rule, arguments.language)


def _chosen(proposal: Proposal, number: int) -> Candidate | None:
    if number > len(proposal.candidates) > 0:
        there = counted(len(proposal.candidates), "candidate")
        raise GuardlintError(f"there is no candidate {number}, with only {there}. Choose another.")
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
        dialogue.show_candidates(proposal.candidates)
    elif chosen:
        print(lines(to_yaml(chosen.keys)))
    for other in covering:
        print(f"The lesson `{other.id}` already covers this mistake ({one_line(other.path)}).")
    if written:
        dialogue.show_written(lesson, chosen)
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
        lesson=lesson and {"id": lesson.id, "path": lesson.path, "text": lesson.text},
        covered_by=[each.id for each in covering],
        reason=proposal.reason,
        candidates=[
            {
                "rank": rank,
                "rule": each.keys,
                "count": len(each.hits),
                "support": each.support,
                "hits": [
                    {
                        "path": hit.path,
                        "line": hit.line,
                        "column": hit.column,
                        "code": hit.snippet.strip(),
                    }
                    for hit in each.hits[:_MOST_HITS_IN_JSON]
                ],
            }
            for rank, each in enumerate(proposal.candidates, 1)
        ],
    )
