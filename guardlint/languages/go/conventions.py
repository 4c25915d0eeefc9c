"""Go's idioms, strings and process launchers."""

from __future__ import annotations

from guardlint.languages.bash import Launchers, shell_in_calls
from guardlint.languages.go.imports import add_imports, remove_imports
from guardlint.languages.sql import SQL_IN_STRINGS
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import Idioms, Spellings
from guardlint.syntax.strings import Strings

IDIOMS = Idioms(
    any_type=rb"\bany\b|\binterface\s*\{\s*\}",
    named_types=("type_spec",),
    null_tests=("{0} == nil", "{0} != nil"),
    error_check=rb"if\s+\w+\s*!=\s*nil\s*\{",
    add_imports=add_imports,
    remove_imports=remove_imports,
    spellings=Spellings(
        alias="{name} {imported}", optional_chain=None, cast=None, constant="const {name} = {value}"
    ),
)
_LAUNCHERS = Launchers(
    signs=(b"os/exec", b"exec.Command"),
    last_name=rb"command",
    whole="",
    spread=r"(?:os[./])?exec\.Command(?:Context)?",
    after_context=r".*Context",
)
STRINGS = Strings(
    keeping_functions=("Sprintf",),
    lists=(t.LIST, "elements"),
    around_lists=("composite_literal",),
    spreads=("variadic_argument",),
)
EMBEDDED = (shell_in_calls(_LAUNCHERS), SQL_IN_STRINGS)
