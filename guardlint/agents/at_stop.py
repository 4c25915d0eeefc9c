"""Send an agent back while the gate is red, but never without end."""

from __future__ import annotations

import math
import time
from collections.abc import Callable

from guardlint.agents.conversation import Conversation, note_start, recall, record_of, remember
from guardlint.agents.dialects import Answer
from guardlint.agents.events import Event
from guardlint.agents.fitting import Part, findings_part, fitted, text_part
from guardlint.agents.review import Review, review_work
from guardlint.engine.identity import digest
from guardlint.model import Finding, GuardlintError
from guardlint.output.plain import counted, one_line

MOST_BLOCKS = 3
_SPARE_SECONDS = 60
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
_MAY_WAIT = "If work in the background will mend this, stop again to wait for it."
_WAITING = "guardlint: the gate is red while the agent waits for work in the background."


def at_stop(event: Event, seconds: float | None) -> Answer:
    """A hook that outlasts its `seconds` blocks nothing, so the verifiers are ended before then."""
    until = time.monotonic() + (max(seconds / 2, seconds - _SPARE_SECONDS) if seconds else math.inf)
    note_start(event.folders[0], event.conversation)
    record = record_of(event.folders[0], event.conversation)
    known = _brought_up_to_date(recall(record), event)
    reviews = review_work(event.folders, known, until)
    untold = {_key(each) for review in reviews for each in review.weakenings}
    untold -= set(known.weakenings)
    red = [review for review in reviews if review.changed and review.is_red()]
    _log(red)
    room = event.dialect.most_bytes - _WRAPPING_BYTES
    if event.is_waiting and (red or untold):
        return _while_waiting(event, red, reviews if untold else [], room)
    blocking = bool(red or untold) and known.blocks < MOST_BLOCKS
    known = _sent_back(known, untold) if blocking else _let_go(known, reviews, is_red=bool(red))
    try:
        remember(record, known._replace(next_loop=(event.loop_count or 0) + blocking))
    except GuardlintError:
        # With no count to go by, only a turn's first stop can be sent back without risking a loop.
        blocking = blocking and not (event.continued or event.loop_count)
    if not blocking:
        return Answer(to_person=fitted(_of_each(_for_person, reviews), room))
    weakening = reviews if untold else []
    return Answer(fitted(_for_agent(red, weakening, last=known.blocks == MOST_BLOCKS), room))


def _log(red: list[Review]) -> None:
    if not red:
        return
    from guardlint.project.hook_log import record

    for review in red:
        record(review.root, "stop", review.findings)


def _sent_back(known: Conversation, untold: set[str]) -> Conversation:
    told = tuple(sorted({*known.weakenings, *untold}))
    return known._replace(blocks=known.blocks + 1, weakenings=told)


def _let_go(known: Conversation, reviews: list[Review], *, is_red: bool) -> Conversation:
    is_clean = not any(review.is_red() or review.weakenings for review in reviews)
    return known._replace(
        blocks=known.blocks if is_red else 0,
        released=is_red,
        since=None if is_clean else known.since,
        working_in="",
    )


def _while_waiting(event: Event, red: list[Review], weakening: list[Review], room: int) -> Answer:
    """Send the agent back once, uncounted: it may await the fix, or a server that never ends."""
    if event.continued:
        return Answer(to_person=_WAITING)
    return Answer(fitted([*_for_agent(red, weakening, last=False), _MAY_WAIT], room))


def _brought_up_to_date(known: Conversation, event: Event) -> Conversation:
    """Count follow-ups that Cursor reports and the record lacks; start anew once the person has spoken."""
    unseen = max((event.loop_count or 0) - known.next_loop, 0)
    if known.released and not (event.continued or unseen):
        return known._replace(blocks=0, released=False)
    return known._replace(blocks=known.blocks + unseen)


def _of_each(tell: Callable[[Review], list[str | Part]], reviews: list[Review]) -> list[str | Part]:
    """Name each project that is not where the agent stands, since its verifiers ran there."""
    parts: list[str | Part] = []
    for review in reviews:
        if told := list(filter(None, tell(review))):
            heading = "" if review.root == review.home else f"In {one_line(str(review.root))}:"
            parts += [heading, *told]
    return parts


def _for_agent(red: list[Review], weakening: list[Review], *, last: bool) -> list[str | Part]:
    parts: list[str | Part] = []
    if red:
        parts += [_RED, *_of_each(_red_parts, red)]
    if weakening:
        parts += [_UNDO, *_of_each(_weakening_parts, weakening)]
    return [*parts, _LAST if last else ""]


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
    if review.waivers:
        parts += [
            f"guardlint: this work waives {counted(len(review.waivers), 'finding')}. Read why."
        ]
        parts += [findings_part(review.waivers, review.command("check"))]
    if review.dodges:
        parts += ["guardlint: this work sets a check aside, which may be for a good reason."]
        parts += [findings_part(review.dodges, review.command("check"))]
    return [*parts, f"guardlint: {review.advice}" if review.advice else ""]


def _red_parts(review: Review) -> list[str | Part]:
    return [
        text_part("\n".join(review.faults), review.command("gate")),
        findings_part(review.findings, review.command("check", "--format", "agent")),
        *_failure_parts(review.failures, review),
    ]


def _weakening_parts(review: Review) -> list[str | Part]:
    found = findings_part(review.weakenings, review.command("check", "--format", "agent"))
    return [found if review.weakenings else "", *_failure_parts(review.hidden_failures, review)]


def _failure_parts(failures: list[str], review: Review) -> list[str | Part]:
    command, left = review.command("gate"), len(failures[_MOST_FAILURES_SHOWN:])
    return [
        *(text_part(text, command, keep_end=True) for text in failures[:_MOST_FAILURES_SHOWN]),
        f"{counted(left, 'more failure')} left out; `{command}` shows all." if left else "",
    ]


def _key(finding: Finding) -> str:
    """Without the line, so that a weakening that has only moved is not sent back twice."""
    return digest(ascii((finding.path, finding.message, finding.snippet.strip())).encode())
