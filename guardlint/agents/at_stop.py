"""Send an agent back while the gate is red, but never without end."""

from __future__ import annotations

from guardlint.agents.conversation import Conversation, note_start, recall, record_of, remember
from guardlint.agents.dialects import Answer
from guardlint.agents.events import Event
from guardlint.agents.fitting import Part, findings_part, fitted, text_part
from guardlint.agents.review import Review, review_work
from guardlint.engine.identity import digest
from guardlint.model import Finding, GuardlintError
from guardlint.output.plain import counted

MOST_BLOCKS = 3
_WRAPPING_BYTES = 200
_MOST_FAILURES_SHOWN = 6
_RED = "guardlint's gate is red, so the work is not done. These must be fixed first."
_UNDO = (
    "The change loosens the project's own checks. Undo that, and fix the code instead. If it is "
    "truly needed, leave it and tell the user why: they will be shown it, and only they can allow it."
)
_LAST = (
    "This is the last time that guardlint sends the work back. If anything here stays unfixed, "
    "tell the user plainly that the work is not fit to merge."
)


def at_stop(event: Event) -> Answer:
    note_start(event.folders[0], event.conversation)
    record = record_of(event.folders[0], event.conversation)
    known = _brought_up_to_date(recall(record), event)
    review = review_work(event.folders, known.start)
    untold = {_key(finding) for finding in review.weakenings} - set(known.weakenings)
    red = review.changed and review.is_red()
    blocking = (red or bool(untold)) and known.blocks < MOST_BLOCKS
    if blocking:
        told = tuple(sorted({*known.weakenings, *untold}))
        known = known._replace(blocks=known.blocks + 1, weakenings=told)
    else:
        known = known._replace(blocks=known.blocks if red else 0, released=red)
    try:
        remember(record, known._replace(next_loop=(event.loop_count or 0) + blocking))
    except GuardlintError:
        # With no count to go by, only a turn's first stop can be sent back without risking a loop.
        blocking = blocking and not (event.continued or event.loop_count)
    room = event.dialect.most_bytes - _WRAPPING_BYTES
    if not blocking:
        return Answer(to_person=fitted(_for_person(review), room))
    parts = [_RED, *_red_parts(review)] if red else []
    parts += [_UNDO, *_weakening_parts(review)] if untold else []
    return Answer(fitted([*parts, _LAST if known.blocks == MOST_BLOCKS else ""], room))


def _brought_up_to_date(known: Conversation, event: Event) -> Conversation:
    """Count follow-ups that Cursor reports and the record lacks; start anew once the person has spoken."""
    unseen = max((event.loop_count or 0) - known.next_loop, 0)
    if known.released and not (event.continued or unseen):
        return known._replace(blocks=0, released=False)
    return known._replace(blocks=known.blocks + unseen)


def _for_person(review: Review) -> list[str | Part]:
    parts: list[str | Part] = []
    if review.is_red():
        gave_up = "The gate is still red, and the agent is not sent back again."
        heading = f"This work is not fit to merge. {gave_up}"
        parts += [f"guardlint: {heading if review.changed else 'nothing can be checked.'}"]
        parts += _red_parts(review)
    if review.weakenings or review.hidden_failures:
        parts += ["guardlint: this work weakens a guardrail. Review that before you merge it."]
        parts += _weakening_parts(review)
    if review.dodges:
        parts += ["guardlint: this work sets a check aside, which may be for a good reason."]
        parts += [findings_part(review.dodges, _command("check", review))]
    return [*parts, f"guardlint: {review.advice}" if review.advice else ""]


def _red_parts(review: Review) -> list[str | Part]:
    return [
        text_part("\n".join(review.faults), _command("gate", review)),
        findings_part(review.findings, _command("check --format agent", review)),
        *_failure_parts(review.failures, review),
    ]


def _weakening_parts(review: Review) -> list[str | Part]:
    found = findings_part(review.weakenings, _command("check --format agent", review))
    return [found, *_failure_parts(review.hidden_failures, review)]


def _failure_parts(failures: list[str], review: Review) -> list[str | Part]:
    command, left = _command("gate", review), len(failures[_MOST_FAILURES_SHOWN:])
    return [
        *(text_part(text, command, keep_end=True) for text in failures[:_MOST_FAILURES_SHOWN]),
        f"{counted(left, 'more failure')} left out; `{command}` shows all." if left else "",
    ]


def _command(words: str, review: Review) -> str:
    return f"guardlint {words} --base {review.base[:12]}" if review.base else f"guardlint {words}"


def _key(finding: Finding) -> str:
    """Without the line, so that a weakening that has only moved is not sent back twice."""
    return digest(ascii((finding.path, finding.message, finding.snippet.strip())).encode())
