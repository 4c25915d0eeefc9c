"""The flags that say how `check` and `gate` judge a change."""

import argparse

from guardlint.verdict import Comparison


def add_base_flags(parser: argparse.ArgumentParser) -> None:
    """Add the flags that go with `--base`, which each command describes itself."""
    add = parser.add_argument
    add(
        "--allow-weakening",
        action="store_true",
        help="make notes of weakened guardrails, and of what lessons with `change` find",
    )
    add(
        "--as-hook",
        action="store_true",
        help="with --base: judge lessons with `change` by the default branch, as the hooks do",
    )


def comparison_from(arguments: argparse.Namespace) -> Comparison:
    return Comparison(
        arguments.base, is_guessed=arguments.as_hook, allow_weakening=arguments.allow_weakening
    )
