"""The gate's verdict as text and as JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from guardlint.gate.commit import Attempt, CommitVerdict, attempt_object
from guardlint.gate.run import GateVerdict
from guardlint.gate.verifiers import Result
from guardlint.output.formats import json, text
from guardlint.output.plain import counted, lines, one_line
from guardlint.scan.proofs import Proof

_ENDINGS = ("passed", "refused", "no verdict")
_STYLES = {"passed": "bold green", "skipped": "dim", "refused": "bold red", "failed": "bold red"}


def verdict_text(verdict: GateVerdict, paint: text.Paint, subject: str = "Gate") -> str:
    """Return what failed, then a line for each step, then the verdict."""
    details = [
        *(f"{row}\n\n" for row in lesson_failures(verdict.proofs)),
        text.findings_text(verdict.report.findings, paint),
        *(f"{failure_text(each)}\n" for each in verdict.results if each.status == "failed"),
    ]
    broken = sum(bool(proof.failures) for proof in verdict.proofs)
    tested = f"{counted(len(verdict.proofs), 'lesson')} of the project's own"
    steps = [
        (
            "failed" if broken else "passed",
            "lessons",
            f"{broken} of {tested}" if broken else tested,
        ),
        (
            "failed" if verdict.report.exit_code() else "passed",
            "check",
            text.summary(verdict.report),
        ),
        *((each.status, each.name, each.cause) for each in verdict.results),
    ]
    rows = []
    for status, name, note in steps:
        row = f"{paint(status.ljust(7), _STYLES[status])} {one_line(name)}"
        rows.append(f"{row}: {note.strip()}\n" if note else f"{row}\n")
    ending = _ENDINGS[verdict.exit_code()]
    last = f"{subject}: {paint(ending, _STYLES.get(ending, 'bold yellow'))}.\n"
    return "".join(details) + "".join(rows) + last


def commit_text(judged: CommitVerdict, paint: text.Paint) -> str:
    whole = verdict_text(judged.verdict, paint, f"Commit {judged.commit}")
    return whole + "".join(f"{note}\n" for note in _notes(judged))


def verdict_object(verdict: GateVerdict) -> dict[str, Any]:
    return {
        "passed": verdict.exit_code() == 0,
        "lessons": [
            {
                "id": proof.lesson.id,
                "path": proof.lesson.path,
                "passed": not proof.failures,
                "failures": [failure._asdict() for failure in proof.failures],
            }
            for proof in verdict.proofs
        ],
        **json.document(verdict.report),
        "verifiers": [result._asdict() for result in verdict.results],
    }


def commit_object(judged: CommitVerdict) -> dict[str, Any]:
    return {
        "commit": judged.commit,
        **verdict_object(judged.verdict),
        "stored": judged.stored,
        "attempts": list(map(attempt_object, judged.attempts)),
    }


def lesson_failures(proofs: Sequence[Proof]) -> list[str]:
    return [
        f"{one_line(proof.lesson.path)}:{line}: failed {proof.lesson.id}: {lines(message, '    ')}"
        for proof in proofs
        for line, message in proof.failures
    ]


def failure_text(result: Result) -> str:
    heading = f"The verifier `{result.name}` failed ({result.cause}): {result.command.strip()}"
    return f"{one_line(heading)}\n  {lines(result.output or '(it printed nothing)', '  ')}\n"


def _notes(judged: CommitVerdict) -> Iterator[str]:
    attempts, passed = judged.attempts, judged.verdict.exit_code() == 0
    if judged.borrowed:
        yield one_line(f"Borrowed from the work tree: {', '.join(judged.borrowed)}.")
    if judged.stored:
        what = "result" if passed else "refusal"
        yield f"This is the stored {what}: a verifier does not run twice on a refused commit."
    if len(attempts) > 1:
        yield (
            f"This commit was refused once, and its one retry is recorded. Host load: "
            f"{_load(attempts[0])} at the refusal, {_load(attempts[1])} at the retry."
        )
    if passed or not attempts:
        return
    yield "Commit a fix: a new commit starts clean."
    if not any(each.status == "failed" for each in judged.verdict.results):
        return
    yield "If the checkout lacked an untracked dependency, set `setup` or `borrow` under `[gate]`."
    if len(attempts) == 1:
        yield (
            f"If the host was at fault (load {_load(attempts[0])}), "
            f"`guardlint gate --commit {judged.commit[:12]} --retry` allows one re-run."
        )


def _load(attempt: Attempt) -> str:
    return f"{attempt.load:.2f} on {counted(attempt.cores, 'core')}"
