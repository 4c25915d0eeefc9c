"""`guardlint hook`.

An agent takes exit 2 for a block, and would be sent back for ever by a mistake in its settings.
So whatever goes wrong here exits 1, which shows the error and blocks nothing. For Copilot, which
takes that for a denial too, it exits 0.
"""

from __future__ import annotations

import argparse
import json
import sys
from typing import NoReturn

from guardlint.agents.dialects import DIALECTS
from guardlint.agents.events import read_event, sender_of
from guardlint.agents.hook import answer
from guardlint.model import GuardlintError
from guardlint.output.plain import lines

_PRE_PUSH = "pre-push"
_LONGEST_CAUSE = 800


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def refuse(message: str) -> NoReturn:
        parser.exit(1, f"{parser.format_usage()}guardlint hook: {lines(message)}\n")

    parser.error = refuse  # type: ignore[method-assign]
    add = parser.add_argument
    add(
        "agent", type=str.lower, choices=[*DIALECTS, _PRE_PUSH], help="who sends the event on stdin"
    )
    add("remote", nargs="*", metavar="REMOTE", help=f"with {_PRE_PUSH}: git's own arguments")
    add("--exit-zero", action="store_true", help="exit 0 after a failure that the answer reports")


def run(arguments: argparse.Namespace) -> int:
    agent = arguments.agent
    if agent == _PRE_PUSH:
        from guardlint.cli.gate import before_push

        remote = arguments.remote[0] if arguments.remote else "*"
        return before_push(remote, _stdin().decode(errors="replace"))
    data = b""
    try:
        _answer(agent, data := _stdin())
    except Exception as error:
        expected = isinstance(error, GuardlintError | OSError)
        cause = str(error) if expected else f"it failed with {type(error).__name__}: {error}."
        message = (
            f"`guardlint hook {agent}` checked nothing: {lines(cause[:_LONGEST_CAUSE])} "
            f"Look at {DIALECTS[agent].settings_file}; `guardlint init --agent {agent}` sets it up."
        )
        print(message, file=sys.stderr)
        dialect = DIALECTS[sender_of(agent, data)]
        if fields := dialect.to_person(message):
            print(json.dumps(fields))
        return 0 if fields and (arguments.exit_zero or dialect.fails_closed) else 1
    return 0


def _answer(agent: str, data: bytes) -> None:
    event = read_event(agent, data)
    if event is None:
        return
    given = answer(agent, event)
    if fields := event.dialect.render(event.moment, event.name, given):
        print(json.dumps(fields))
    if given.to_person and not event.dialect.person_key:
        print(given.to_person, file=sys.stderr)


def _stdin() -> bytes:
    if sys.stdin.isatty():
        raise GuardlintError("it reads an event on stdin, and is not for running by hand.")
    return sys.stdin.buffer.read()
