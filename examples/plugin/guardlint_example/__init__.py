"""An example plugin: a libcst rule, a lesson pack and an output format."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterator
from pathlib import Path

from guardlint import Code, CodedRule, File, Report, hookimpl, rule


@hookimpl
def guardlint_coded_rules() -> list[CodedRule]:
    return [environment_at_import]


@hookimpl
def guardlint_playbooks() -> list[Path]:
    return [Path(__file__).with_name("playbook")]


@hookimpl
def guardlint_formats() -> dict[str, Callable[[Report], str]]:
    return {"csv": render_csv}


@rule("environment-at-import", literals=["environ", "getenv"])
def environment_at_import(file: File) -> Iterator[Code]:
    """Find reads of the environment that no function holds."""
    # Imported here, so that a run in which no file holds the literals does not pay for it.
    from libcst import matchers
    from libcst.metadata import FunctionScope

    for node in matchers.findall(file.cst, matchers.Call() | matchers.Subscript()):
        scope = file.scopes.get(node)
        names = {name.name for name in scope.get_qualified_names_for(node)} if scope else set()
        if names & {"os.environ", "os.environ.get", "os.getenv"}:
            while scope is not scope.globals and not isinstance(scope, FunctionScope):
                scope = scope.parent
            if scope is scope.globals:
                yield file.at(node, READ=node)


def render_csv(report: Report) -> str:
    text = io.StringIO()
    rows = ((each.path, each.line, each.lesson, each.message) for each in report.findings)
    csv.writer(text, lineterminator="\n").writerows([("path", "line", "lesson", "message"), *rows])
    return text.getvalue()
