"""The tests, branches, idioms and process launchers of JavaScript and TypeScript."""

from __future__ import annotations

from collections.abc import Iterable

from guardlint.languages.bash import OWN_LAST_NAME, OWN_LAUNCHER, Launchers, shell_in_calls
from guardlint.languages.javascript import testing
from guardlint.languages.javascript.imports import add_imports, remove_imports
from guardlint.languages.javascript.manifests import MANIFESTS as MANIFESTS
from guardlint.languages.sql import SQL_IN_STRINGS
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import (
    USUAL_MEASURES,
    Idioms,
    Spellings,
    branching,
)
from guardlint.syntax.meaning import definition, dotted_names
from guardlint.syntax.tree import Node

TESTS = testing.TESTS
MEASURES = USUAL_MEASURES._replace(branches=branching("for_in", "ternary_expression"))
IDIOMS = Idioms(
    any_type=None,
    null_tests=(
        "if ({0}) ...",
        "!{0}",
        "{0} == $_",
        "{0} != $_",
        "{0} === $_",
        "{0} !== $_",
        "{0}?.$_",
        "{0} && $_",
        "{0} ?? $_",
        "{0} ? $_ : $_",
    ),
    error_check=None,
    add_imports=add_imports,
    remove_imports=remove_imports,
    spellings=Spellings(
        alias="{imported} as {name}",
        optional_chain="?.",
        cast=None,
        constant="const {name} = {value};",
    ),
    tag="jsx_tag",
    attribute="jsx_attribute",
    # A promise that is awaited or returned is somebody's to handle.
    as_good_as={".catch": ("await {0}", "return {0}")},
)
TYPED_IDIOMS = IDIOMS._replace(
    any_type=rb"\bany\b",
    named_types=("interface_declaration", "type_alias_declaration"),
    spellings=IDIOMS.spellings._replace(cast="({value} as any)"),
)


def _launcher_names(callee: Node) -> Iterable[str]:
    """A launcher may be wrapped in `promisify`, or come from a call that only sets options."""
    made = definition(callee) or callee
    maker = made.operands[0] if made.kind == t.CALL else None
    if maker and maker.text.rpartition(".")[2] == "promisify":
        callee = next(iter(made.children[-1].operands), callee)
    elif maker and maker.text.rpartition(".")[2] in ("$", "execa"):
        callee = maker
    return dotted_names(callee)


_LAUNCHERS = Launchers(
    signs=tuple(b"child_process exec( execSync execFile execa spawn $` Deno.Command".split()),
    last_name=rb"\b(?:%b|exec(?!ut)|spawn|command\b|getexecoutput)" % OWN_LAST_NAME
    + rb"|\$(?<![\w$]\$)(?![\w{/])",
    whole=r"(?:(?:child_process|childProcess|cp|shell|shelljs|execa|zx|Bun|(?:.*[./])?exec"
    r"|cross-spawn)\.)?"
    r"(?:(?:exec|execFile|spawn|execa|execaCommand)(?:Sync|Async|Promise)?|getExecOutput|\$)"
    rf"|Deno\.Command|cross-spawn|{OWN_LAUNCHER}",
    spread="",
    names=_launcher_names,
)
EMBEDDED = (shell_in_calls(_LAUNCHERS), SQL_IN_STRINGS)
