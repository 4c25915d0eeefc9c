"""Python's tests, branches, idioms and process launchers."""

from __future__ import annotations

from guardlint.languages.bash import OWN_LAST_NAME, OWN_LAUNCHER, Launchers, shell_in_calls
from guardlint.languages.python import testing
from guardlint.languages.python.imports import add_imports, remove_imports
from guardlint.languages.python.manifests import MANIFESTS as MANIFESTS
from guardlint.languages.sql import SQL_IN_STRINGS
from guardlint.syntax.conventions import (
    USUAL_MEASURES,
    Idioms,
    Spellings,
    branching,
)

TESTS = testing.TESTS
MEASURES = USUAL_MEASURES._replace(
    branches={
        **branching("elif", "if_clause", "conditional_expression", "for_in_clause"),
        "case_clause": lambda node: node.children[0].text != "_",
    }
)
IDIOMS = Idioms(
    any_type=rb"\bAny\b",
    cast_function="cast",
    null_tests=(
        "if <... {0} ...>: ...",
        "assert <... {0} ...>",
        "$_ if <... {0} ...> else $_",
        "{0} and $_",
        "{0} or $_",
    ),
    error_check=None,
    add_imports=add_imports,
    remove_imports=remove_imports,
    spellings=Spellings(
        alias="{imported} as {name}", optional_chain=None, cast=None, constant="{name} = {value}"
    ),
)
_LAUNCHERS = Launchers(
    signs=(b"subprocess", b"os.system", b"popen", b"from os import", b"import os as", b"pexpect"),
    last_name=rb"\b(?:%b|(?:check_)?call\b|check_output|get\w*output|popen|system\b"
    rb"|spawn\b|create_subp)" % OWN_LAST_NAME,
    whole=r"subprocess\.(?:run|call|check_call|check_output|Popen|getoutput|getstatusoutput)"
    r"|os\.(?:system|popen)|asyncio\.create_subprocess_shell|pexpect\.(?:run|spawn)"
    rf"|{OWN_LAUNCHER}",
    spread=r"asyncio\.create_subprocess_exec",
)
EMBEDDED = (shell_in_calls(_LAUNCHERS), SQL_IN_STRINGS)
