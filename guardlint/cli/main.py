"""Choose the command, and turn whatever ends it into an exit code."""

from __future__ import annotations

import argparse
import gc
import keyword
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import NoReturn

from guardlint.model import GuardlintError, suggestion
from guardlint.output.plain import lines
from guardlint.version import __version__

# Each is a module here, with `add_arguments(parser)` and `run(arguments) -> int`.
COMMANDS = {
    "check": "check the project, or some paths, against the lessons",
    "test": "prove each lesson on its own examples",
    "search": "find code that matches a pattern",
    "lessons": "list the lessons",
    "explain": "show one lesson",
    "init": "set up settings, hooks or CI",
    "add-lesson": "turn a fix into a lesson",
    "import": "turn the rules of another tool or playbook into lessons",
    "replay": "run a lesson on the commit that it came from",
    "consolidate": "merge overlapping lessons, with proof",
    "report": "show which lessons earn their keep, and what to do about the rest",
    "baseline": "freeze today's findings, so that they can only fall",
    "gate": "test the lessons, check, and run the project's verifiers",
    "schema": "print the JSON Schema of the settings or of a rule",
    "hook": "answer a coding agent's hook",
    "lsp": "serve diagnostics to an editor",
    "mcp": "serve guardlint's tools to an agent over MCP",
}
_EXIT_CODES = "exit codes: 0 passed, 1 a finding or a broken ratchet, 2 could not give a verdict"


def run() -> NoReturn:
    """The console script."""
    # Start-up makes many objects and no garbage.
    gc.set_threshold(100_000)
    # argparse would import `locale` to look for translations, and all else here is in English.
    # On a Python whose argparse has no `_`, this sets a name that nothing reads.
    vars(argparse)["_"] = str
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # it was closed
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    # A parent that ignores this passes that on, and the status of git and of each worker is lost.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    try:
        try:
            status = main(sys.argv[1:])
        finally:  # argparse exits by itself
            sys.stdout.flush()
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        status = 128 + signal.SIGPIPE
    except OSError as error:
        status = 2
        with suppress(OSError):
            print(f"guardlint: the output cannot be written: {error.strerror}.", file=sys.stderr)
    # Everything is written, and taking the interpreter down would add a tenth to a short run.
    with suppress(OSError):
        sys.stderr.flush()
    os._exit(status)


def main(argv: Sequence[str]) -> int:
    try:
        if not argv or argv[0] not in COMMANDS:
            return _without_command(argv)
        name, summary = argv[0], COMMANDS[argv[0]]
        module = name.replace("-", "_") + ("_" if keyword.iskeyword(name) else "")
        command = import_module(f"guardlint.cli.{module}")
        parser = argparse.ArgumentParser(
            f"guardlint {name}",
            description=f"{summary[0].upper()}{summary[1:]}.",
            allow_abbrev=False,
            # Asking the terminal for its width costs several imports.
            formatter_class=partial(argparse.HelpFormatter, width=100),
        )
        command.add_arguments(parser)
        arguments, left = parser.parse_known_args(argv[1:])
        if left:
            # Paths among the options take a second, slower way of parsing.
            parse = parser.parse_args if "--" in argv else parser.parse_intermixed_args
            arguments = parse(argv[1:])
        return int(command.run(arguments))
    except GuardlintError as error:
        print(lines(str(error) if error.path else f"guardlint: {error}"), file=sys.stderr)
    except BrokenPipeError:
        raise
    except OSError as error:
        print(
            lines(f"{error.filename or 'guardlint'}: {error.strerror or error}."), file=sys.stderr
        )
    except Exception:
        # Python would exit with 1, which means that a verdict was given.
        sys.excepthook(*sys.exc_info())
        print("guardlint: this is a bug in guardlint, and there is no verdict.", file=sys.stderr)
    return 2


def _without_command(argv: Sequence[str]) -> int:
    if argv and argv[0] in ("--version", "-V"):
        print(f"guardlint {__version__}")
        return 0
    if len(argv) > 1 and argv[0] == "help":
        return main([argv[1], "--help"])
    if argv and argv[0] not in ("--help", "-h", "help"):
        raise GuardlintError(f"there is no command `{argv[0]}`. {suggestion(argv[0], COMMANDS)}")
    listing = "".join(f"  {name:<12} {summary}\n" for name, summary in COMMANDS.items())
    print(
        "usage: guardlint COMMAND [OPTIONS]\n\n"
        "Check code against a playbook of lessons. Start with `guardlint check`.\n\n"
        f"{listing}\n`guardlint COMMAND --help` gives a command's options.\n{_EXIT_CODES}",
        file=sys.stdout if argv else sys.stderr,
    )
    return 0 if argv else 2
