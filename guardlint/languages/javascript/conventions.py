"""The tests, branches, idioms and process launchers of JavaScript and TypeScript."""

from __future__ import annotations

from guardlint.languages.bash import OWN_LAUNCHER, Launchers, shell_in_calls
from guardlint.languages.javascript import testing
from guardlint.languages.javascript.imports import add_imports, remove_imports
from guardlint.languages.javascript.manifests import MANIFESTS as MANIFESTS
from guardlint.languages.sql import SQL_IN_STRINGS
from guardlint.syntax.conventions import (
    USUAL_MEASURES,
    Idioms,
    Spellings,
    branching,
)

TESTS = testing.TESTS
MEASURES = USUAL_MEASURES._replace(branches=branching("for_in", "ternary_expression"))
IDIOMS = Idioms(
    any_type=None,
    null_tests=("if (<... {0} ...>) ...", "{0}?.$_", "{0} && $_", "{0} ?? $_", "{0} ? $_ : $_"),
    error_check=None,
    add_imports=add_imports,
    remove_imports=remove_imports,
    spellings=Spellings(
        alias="{imported} as {name}",
        optional_chain="?.",
        cast=None,
        constant="const {name} = {value};",
    ),
)
TYPED_IDIOMS = IDIOMS._replace(
    any_type=rb"\bany\b", spellings=IDIOMS.spellings._replace(cast="({value} as any)")
)
_LAUNCHERS = Launchers(
    signs=tuple(b"child_process exec( execSync execFile execa spawn $` Deno.Command".split()),
    last_name=rb"\b(?:_?run|sh\b|shell\b|_?exec|spawn|command|getexecoutput)|\$(?![\w{])",
    whole=r"(?:(?:child_process|childProcess|cp|shell|shelljs|execa|zx|Bun|(?:.*[./])?exec"
    r"|cross-spawn)\.)?"
    r"(?:(?:exec|execFile|spawn|execa|execaCommand)(?:Sync|Async|Promise)?|getExecOutput|\$)"
    rf"|Deno\.Command|cross-spawn|{OWN_LAUNCHER}",
    spread="",
)
EMBEDDED = (shell_in_calls(_LAUNCHERS), SQL_IN_STRINGS)
