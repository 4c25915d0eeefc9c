"""What `guardlint add-lesson` shows of candidates and lessons, as text and as JSON."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from typing import Any

from guardlint.cli.terminal import painter
from guardlint.learn.values import Candidate, Edit
from guardlint.lessons.lesson import Lesson
from guardlint.lessons.write import to_yaml
from guardlint.model import Finding, GuardlintError
from guardlint.output.plain import counted, lines, one_line

_FEW_PLACES = 3
_MANY_PLACES = 25
_MOST_HITS_IN_JSON = 100


def show_candidates(candidates: Sequence[Candidate]) -> None:
    for number, each in enumerate(candidates, 1):
        # A rule that stands alone is mostly the user's own, who needs to see all that it does.
        show_candidate(number, each, _FEW_PLACES if candidates[1:] else _MANY_PLACES)
        print()


def show_candidate(number: int, candidate: Candidate, most: int = _FEW_PLACES) -> None:
    paint = painter()
    print(f"{paint(f'{number}.', 'bold')} {one_line(candidate.title)}")
    print(f"   {candidate.confidence.title()}. {one_line(candidate.evidence)}")
    rule = to_yaml({key: value for key, value in candidate.keys.items() if key != "languages"})
    print("   " + paint(lines(rule.rstrip(), "   "), "cyan"))
    hits = counted(len(candidate.hits), "hit" if candidate.is_sure else "possible hit")
    support = f", the fixed form in {counted(candidate.support, 'place')}"
    print(f"   {hits}{support if candidate.support else ''}")
    _show_places([*map(place, candidate.hits)], most, "     ")
    if candidate.missed:
        print(f"   It misses {counted(len(candidate.missed), 'edit')}:")
        _show_places([*map(edit_place, candidate.missed)], most, "     ")


def show_written(lesson: Lesson, chosen: Candidate | None) -> None:
    print(f"Wrote {one_line(lesson.path)}.")
    if chosen and not chosen.is_sure:
        print(f"It is doubtful, so it is a warning with no autofix. {one_line(chosen.evidence)}")
    if chosen and chosen.missed:
        print(f"It misses {counted(len(chosen.missed), 'edit')}:")
        _show_places([*map(edit_place, chosen.missed)], _MANY_PLACES, "  ")
    if not (chosen and chosen.hits):
        print("The mistake is nowhere else." if chosen else "It is advice: nothing enforces it.")
        print("Next: read the lesson over, and commit it.")
        return
    verb = "is" if chosen.is_sure else "is possible"
    print(f"The same mistake {verb} in {counted(len(chosen.hits), 'place')}:")
    _show_places([*map(place, chosen.hits)], _MANY_PLACES, "  ")
    if not chosen.is_sure:
        print("Next: read them. If all are mistakes, take `severity` out of the lesson. If not,")
        print(f"narrow it: `guardlint add-lesson --narrow {lesson.id} --not PATH:LINE --yes`.")
        return
    fix = " --fix --unsafe-fixes" if lesson.rules[0].fix else ""
    print(f"Next: fix them (`guardlint check --select {lesson.id}{fix}`),")
    print(f"or freeze them (`guardlint baseline --accept {lesson.id}`), and commit the lesson.")


def show_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"guardlint: {lines(note, '  ')}", file=sys.stderr)


def place(hit: Finding) -> str:
    return f"{one_line(hit.path)}:{hit.line}  {one_line(hit.snippet.strip()[:100])}"


def edit_place(edit: Edit) -> str:
    return f"{one_line(edit.path)}:{edit.line}  {one_line(edit.code[:100])}"


def no_such_candidate(number: int, total: int) -> GuardlintError:
    there = counted(total, "candidate")
    return GuardlintError(f"there is no candidate {number}, with only {there}. Choose another.")


def candidate_fields(rank: int, candidate: Candidate) -> dict[str, Any]:
    return {
        "rank": rank,
        "title": candidate.title,
        "rule": candidate.keys,
        "confidence": candidate.confidence,
        "evidence": candidate.evidence,
        "explained": len(candidate.explained),
        "missed": edit_fields(candidate.missed),
        "count": len(candidate.hits),
        "support": candidate.support,
        "hits": [
            {"path": hit.path, "line": hit.line, "column": hit.column, "code": hit.snippet.strip()}
            for hit in candidate.hits[:_MOST_HITS_IN_JSON]
        ],
    }


def edit_fields(edits: Sequence[Edit]) -> list[dict[str, Any]]:
    return [{"path": x.path, "line": x.line, "code": x.code} for x in edits[:_MOST_HITS_IN_JSON]]


def lesson_fields(lesson: Lesson) -> dict[str, str]:
    return {"id": lesson.id, "path": lesson.path, "text": lesson.text}


def _show_places(places: Sequence[str], most: int, margin: str) -> None:
    for each in places[:most]:
        print(margin + each)
    if len(places) > most:
        print(f"{margin}and {len(places) - most} more")
