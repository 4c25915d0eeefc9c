"""Cut a message to an agent's cap, and say what was left out and how to see it."""

from __future__ import annotations

import json
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence

from guardlint.model import SEVERITIES, Finding
from guardlint.output.formats.agent import groups
from guardlint.output.plain import counted

# Gives a part of a message in at most so many bytes.
Part = Callable[[int], str]
# No cap has room for more.
_MOST_FINDINGS = 400


def fitted(parts: Sequence[str | Part], most: int) -> str:
    """Join paragraphs. Plain texts stay whole, and the other parts share the room that is left."""
    texts = [part if isinstance(part, str) else part(most) for part in parts]
    room = most - sum(size(part) for part in parts if isinstance(part, str)) - 4 * len(parts)
    elastic = [(at, part) for at, part in enumerate(parts) if not isinstance(part, str)]
    # The smallest go first, and pass on what they do not need.
    elastic.sort(key=lambda each: size(texts[each[0]]))
    for done, (at, part) in enumerate(elastic):
        texts[at] = part(room // (len(elastic) - done))
        room -= size(texts[at])
    whole = "\n\n".join(text.strip("\n") for text in texts if text)
    # So many parts that even their notes do not fit.
    return text_part(whole, "guardlint gate")(most)


def findings_part(findings: Sequence[Finding], command: str) -> Part:
    """Keep errors before warnings, and one place of each lesson before a second of any."""
    seen: Counter[str] = Counter()
    ranks = []
    for at, finding in enumerate(findings):
        seen[finding.lesson] += 1
        ranks.append((SEVERITIES.index(finding.severity), seen[finding.lesson], at))
    order = [at for *_, at in sorted(ranks)]

    def first(count: int) -> str:
        shown = groups(findings[at] for at in sorted(order[:count]))
        if left := len(findings) - count:
            shown.append(f"{counted(left, 'more finding')} left out; `{command}` shows all.")
        return "\n".join(shown)

    def part(room: int) -> str:
        text = _longest(
            first, min(len(findings), _MOST_FINDINGS), room, least=min(len(findings), 1)
        )
        return text_part(text, command)(room)

    return part


def text_part(text: str, command: str, *, keep_end: bool = False) -> Part:
    """Keep the start of a text, or else its first line and its end."""

    def cut(count: int) -> str:
        if count == len(text):
            return text
        note = f"({len(text) - count} characters left out; `{command}` shows all.)"
        if not keep_end:
            return f"{text[:count]}\n{note}"
        head = text.partition("\n")[0][: count // 2]
        return f"{head}\n{note}\n{text[len(text) - count + len(head) :]}"

    return lambda room: _longest(cut, len(text), room)


def size(text: str) -> int:
    """Count bytes as JSON carries them, which is never less than any agent counts."""
    return len(json.dumps(text))


def _longest(render: Callable[[int], str], most: int, room: int, least: int = 0) -> str:
    if size(whole := render(most)) <= room:
        return whole
    fitting = bisect_right(range(most), room, key=lambda count: size(render(count)))
    return render(max(fitting - 1, least))
