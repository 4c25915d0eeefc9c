"""Find handlers that log a failed write, after which the caller sees a success."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from guardlint import Code, File, rule
from guardlint_rules._handlers import effects
from guardlint_rules._handlers.finding import handlers, io_handlers
from guardlint_rules._handlers.handler import Handler, upwards
from guardlint_rules._handlers.intent import changes_records, is_named_for_a_write, with_reason
from guardlint_rules._handlers.spellings import (
    BLOCKS,
    BRANCHES,
    CLAUSES,
    FINALLY,
    LITERALS,
)

_SUCCESS = (
    r"return\b\s*((\w+, )*nil|true|True)?;?|return \{\s*['\"]?(success|ok)['\"]?: [tT]rue\b(?s:.*)"
)


@rule("logged-failed-write", literals=LITERALS)
def logged_failed_write(file: File) -> Iterator[Code]:
    opening = effects.OPENS_WITH_LOG
    for handler in (*handlers(file, opening), *io_handlers(file, opening)):
        acts = [each.text for each in effects.without_logs(handler)]
        only_logs = len(acts) < len(handler.body) and all(re.fullmatch(_SUCCESS, a) for a in acts)
        if not (only_logs and _ends_in_success(handler, acts)):
            continue
        if changes_records(handler) or is_named_for_a_write(handler):
            yield with_reason(handler)


def _ends_in_success(handler: Handler, acts: list[str]) -> bool:
    """Say whether the function ends here as it would have after a write that worked."""
    if handler.within(*CLAUSES, *FINALLY) or not handler.functions:
        return False  # a failure is already on its way
    if not handler.name_of(handler.functions[0]):
        return False  # a callback seldom has a caller who could act
    if handler.file.language == "go" and not handler.results.endswith(("error", "error)")):
        return False
    if following := acts or [each for each in handler.rest if not effects.is_log(each)]:
        return re.fullmatch(_SUCCESS, following[0]) is not None
    outer = takewhile(lambda node: node != handler.functions[0], upwards(handler.statement.parent))
    return all(node.type in (*BLOCKS, *BRANCHES) for node in outer)
