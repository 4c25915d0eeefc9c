"""Find handlers that turn an error into nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint import Code, File, rule
from guardlint_rules._handlers import effects, go
from guardlint_rules._handlers.finding import discards, handlers
from guardlint_rules._handlers.handler import Handler
from guardlint_rules._handlers.intent import unless_harmless
from guardlint_rules._handlers.spellings import LITERALS
from guardlint_rules._names import is_one_of
from guardlint_rules._options import flag, option

# How most handlers start: with a statement that passes the error on, or writes in a log.
_NOT_SILENT = (
    rb"(?:throw|raise)\s+\w|raise\r?\n|panic\(|(?:[\w.]+\.)?(?:console|s?log(?:ger|ging)?)\.\w+\("
)


@rule("swallowed-error", literals=LITERALS)
def swallowed_error(file: File) -> Iterator[Code]:
    reporters, strict = option(file, "reporters"), flag(file, "strict")
    # Where only the reporters count, a handler that opens by passing the error on may still drop it.
    found = handlers(file, b".?") if reporters else handlers(file, unless=_NOT_SILENT)
    for handler in (*found, *discards(file)):
        if _swallows(handler, reporters) and not _is_the_way_out(handler):
            yield from [handler.code] if strict else unless_harmless(handler)


def _swallows(handler: Handler, reporters: list[str]) -> bool:
    if effects.answers_no_items(handler):
        return True
    if not reporters:
        return effects.gives_nothing(handler, handler.body) and effects.is_silent(handler)
    if not effects.gives_nothing(handler, effects.without_logs(handler)):
        return False
    reported = any(is_one_of(callee, reporters) for callee in effects.callees(handler.body))
    return not (reported or effects.rethrows(handler))


def _is_the_way_out(handler: Handler) -> bool:
    """Say whether the error goes on by another route, or is what the code waits for."""
    if handler.file.language == "rust":
        return _is_foreseen(handler)
    if handler.file.language != "go":
        return _is_expected(handler.code)
    if not handler.body:
        return go.has_else(handler.code)
    return go.carries_error_out(handler) or go.has_no_caller(handler)


def _is_foreseen(handler: Handler) -> bool:
    """In Rust: a channel has closed, success is what fails, or a guard has taken all other errors."""
    if handler.work and re.search(r"(rx|receiver)(\.await)?$", handler.work.text):
        return True
    arms = handler.code.text.startswith("Err(") and handler.code.enclosing("match $_ { $...ARMS }")
    others = r"Ok\(\w*\)\s*=>[\s{]*(panic|unreachable)!|Err\(\w+\)\s*if\s*!"
    return bool(arms and any(re.match(others, arm.text) for arm in arms["$...ARMS"].items))


def _is_expected(clause: Code) -> bool:
    """Say whether the error is what a test wants, as in `try { act(); fail() } catch {}`."""
    if not re.match(r"catch\s*[({]", clause.text):
        return False
    if re.match(r"catch ?\([^)]*\bexpected\b", clause.text):
        return True
    attempt = clause.enclosing("try { $...BODY } catch { ... }")
    last = attempt["$...BODY"].items[-1:] if attempt else ()
    return any(
        re.match(r"([\w$.]+(\.|->|::))?([fF]ail\w*|unreachable)[(<]", each.text) for each in last
    )
