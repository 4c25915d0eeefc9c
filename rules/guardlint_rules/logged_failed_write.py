"""Find handlers that log a failed write, after which the caller sees a success."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from guardlint import Code, File, rule
from guardlint_rules._handlers import effects
from guardlint_rules._handlers.finding import handlers
from guardlint_rules._handlers.handler import Handler, upwards
from guardlint_rules._handlers.intent import changes_records, with_reason
from guardlint_rules._handlers.spellings import BLOCKS, BRANCHES, CLAUSES, FINALLY, LITERALS

_SUCCESS = r"return\b\s*(nil|true|True)?;?|return \{\s*['\"]?(success|ok)['\"]?: [tT]rue\b(?s:.*)"


@rule("logged-failed-write", literals=LITERALS)
def logged_failed_write(file: File) -> Iterator[Code]:
    for handler in handlers(file, effects.OPENS_WITH_LOG):
        acts = [each.text for each in effects.without_logs(handler)]
        only_logs = len(acts) < len(handler.body) and all(re.fullmatch(_SUCCESS, a) for a in acts)
        if only_logs and changes_records(handler) and _ends_in_success(handler, acts):
            yield with_reason(handler)


def _ends_in_success(handler: Handler, acts: list[str]) -> bool:
    """Say whether the function ends here as it would have after a write that worked."""
    if handler.within(*CLAUSES, *FINALLY) or not handler.functions:
        return False  # a failure is already on its way
    if not handler.name_of(handler.functions[0]):
        return False  # a callback seldom has a caller who could act
    if handler.file.language == "go" and not handler.results.endswith(("error", "error)")):
        return False
    if following := acts or handler.rest:
        return re.fullmatch(_SUCCESS, following[0]) is not None
    outer = takewhile(lambda node: node != handler.functions[0], upwards(handler.statement.parent))
    return all(node.type in (*BLOCKS, *BRANCHES) for node in outer)
