"""What a language says of its test runners, type checkers and linters."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

from guardlint.tuples import NamedTuple


class Tool(NamedTuple):
    """A program whose settings and options decide what passes. The texts are regular expressions.

    A key is the dotted path to a value, below the tool's own part of a file. An expression for keys
    must match the end of that path, from a dot on. An empty expression matches nothing.
    """

    kind: Literal["test runner", "type checker", "linter"]
    # Its name in a command line.
    command: str
    # The names of the files that hold its settings, each with the path to its part of them.
    files: Mapping[str, str] = {}
    # Those of the names whose file is read in place of the others in its folder.
    read_alone: str = ""
    # Finds, in a file of settings, the name of another that it builds on, without folder and suffix.
    extends: bytes = b""
    # Keys and options that list the paths that it leaves out, and the only ones that it takes in.
    leaves_out: str = ""
    takes_in: str = ""
    # Whether a path that any list takes in is taken. Otherwise each list must take it in.
    lists_add_up: bool = False
    # Those of them whose values are regular expressions, and not globs.
    expressions: str = ""
    # Keys and options that choose tests by name or label, and that drop them so.
    picks: str = ""
    drops: str = ""
    # Keys and options that make it stricter, and laxer, by being on, higher or longer.
    strict: str = ""
    lax: str = ""
    # The keys that the key `strict` turns on.
    implied: str = ""
    # Keys that hold options for its command line.
    arguments: str = ""
    # Keys below which settings are about something else, such as coverage.
    unrelated: str = ""
    # Whether all its files make one run. Otherwise each is a run of its own.
    is_one_run: bool = False
