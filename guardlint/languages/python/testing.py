"""Which Python tests run, and the tools that check Python."""

from __future__ import annotations

import re

from guardlint.syntax import tree as t
from guardlint.syntax.conventions import TESTS_BY_FOLDER
from guardlint.syntax.tools import Tool

_NO_CASES = r"@[\w.]*(?:fixture\b|parametrize\(\s*(?:\"[^\"]*\"|'[^']*')\s*,\s*\[\s*\])"


def _is_found(test: t.Node) -> bool:
    """pytest takes a class by its name, and unittest by its base. Neither looks inside a function."""
    if test.enclosing(t.FUNCTION) or _is_redefined(test):
        return False
    decorators = (each.text for each in test.children if each.role == "?decorator")
    if any(re.match(_NO_CASES, each) for each in decorators):
        return False
    holder = test.enclosing(t.CLASS)
    if holder is None:
        return True
    if _is_redefined(holder):
        return False
    if any(each.role == "?base" and each.text != "object" for each in holder.children):
        return True
    members = map(_name, holder.children[-1].children)
    return _name(holder).startswith("Test") and "__init__" not in members


def _is_redefined(definition: t.Node) -> bool:
    name, source = _name(definition), definition.source
    if not name or definition.parent is None:
        return False
    uses = source.occurrences(name.encode(), definition.end, definition.parent.end)
    holders = (source.root.at(offset).parent for offset in uses)
    return any(
        each and each.parent is definition.parent and _name(each) == name for each in holders
    )


def _name(definition: t.Node) -> str:
    label = definition.part(t.NAME_ROLE)
    return label.value if label else ""


def _sections(name: str) -> dict[str, str]:
    own = re.escape(name)
    return {r"pyproject\.toml": rf"tool\.{own}", r"setup\.cfg|tox\.ini": rf"(?:tool:)?{own}"}


_PYTEST = Tool(
    "test runner",
    r"pytest|py\.test|unittest|tox|nox",
    {
        r"pyproject\.toml": r"tool\.pytest(?:\.ini_options)?",
        r"\.?pytest\.(?:ini|toml)|setup\.cfg|tox\.ini": r"(?:tool:)?pytest",
        r"conftest\.py": "",
    },
    leaves_out=r"collect_ignore(?:_glob)?(?:\.\w+)?|norecursedirs|--ignore(?:-glob)?|--deselect",
    takes_in=r"testpaths|python_files",
    picks=r"-k|-m|python_functions",
    strict=r"xfail_strict|--cov-fail-under",
    lax=r"--co|--collect-only|--lf|--last-failed|--setup-(?:only|plan)|--reruns|--no-cov"
    r"|--suppress-[\w-]+-exit-code",
    arguments=r"addopts",
    is_one_run=True,
)
_MYPY = Tool(
    "type checker",
    r"d?mypy",
    {**_sections("mypy"), r"\.?mypy\.ini": r"mypy"},
    read_alone=r"\.?mypy\.ini",
    leaves_out=r"(?:--)?exclude",
    takes_in=r"files",
    expressions=r"(?:--)?exclude",
    strict=r"(?:--)?(?:strict[\w-]*|disallow[\w-]+|check.untyped.defs|enable.error.code"
    r"|warn.(?!unused.(?:configs|ignores)|redundant)[\w-]+)",
    # For one module, `ignore_missing_imports` is how a library without types is taken on.
    lax=r"(?:--)?(?:ignore.errors|follow.imports|disable.error.code|allow[_-][\w-]+|no.strict.optional)"
    r"|^(?:--)?ignore.missing.imports",
    implied=r"disallow_(?:untyped|incomplete|any_generics|subclassing)\w*|check_untyped_defs"
    r"|warn_return_any|strict_(?:equality|optional|bytes)",
    is_one_run=True,
)
_PYRIGHT = Tool(
    "type checker",
    r"(?:based)?pyright",
    {r"pyproject\.toml": r"tool\.(?:based)?pyright", r"pyrightconfig\.json": ""},
    read_alone=r"pyrightconfig\.json",
    leaves_out=r"exclude|ignore",
    takes_in=r"include",
    strict=r"typeCheckingMode|report[A-Z]\w+|strict\w*|--warnings",
)
_RUFF = Tool(
    "linter",
    r"ruff|flake8|pylint",
    {
        r"pyproject\.toml": r"tool\.ruff(?:\.lint)?",
        r"\.?ruff\.toml": r"(?:lint)?",
        r"\.flake8|setup\.cfg|tox\.ini": r"flake8",
    },
    leaves_out=r"(?:--)?(?:extend-)?exclude",
    strict=r"(?:extend-)?select",
    lax=r"(?:--)?(?:extend-)?ignore|per-file-ignores.*|--exit-zero|--disable",
    unrelated=r"format",
    is_one_run=True,
)
_COVERAGE = Tool(
    "linter",
    r"coverage|pytest",
    {
        r"pyproject\.toml": r"tool\.coverage\.report",
        r"\.coveragerc|setup\.cfg|tox\.ini": r"(?:coverage:)?report",
    },
    strict=r"fail_under|--fail-under",
    is_one_run=True,
)

TESTS = TESTS_BY_FOLDER._replace(
    paths=r"(?:^|/)(?:tests?/|(?:test_[^/]*|[^/]*_test|tests|conftest)\.py$)",
    definition=rb"\bdef\s+(test\w*)",
    skip=rb"\bmark\.(?:skip|skipif|xfail)\b|\bpytest\.(?:skip|xfail|importorskip)\(|\.skipTest\("
    rb"|@(?:unittest\.)?(?:skip|skipIf|skipUnless|expectedFailure)\b|\braise\s+[\w.]*SkipTest\b"
    rb"|\bdef\s+pytest_(?:ignore_collect|collection_modifyitems)\b|\.exitstatus\s*=\s*0",
    collected=r"(?:^|/)(?:test[^/]*|[^/]*_test)\.py$",
    is_found=_is_found,
    condition=rb"(?m)^[ \t]*((?:\w+\.)?__test__[ \t]*=[ \t]*False)",
    assertion=TESTS_BY_FOLDER.assertion + rb"|\b(?:raises|warns|deprecated_call)\(|\braise\b",
    ignore_comment=rb"(?:type|pyright|ty|pyrefly):\s*ignore|mypy:\s*(?:ignore-errors|disable-error-code)"
    rb"|pyright:\s*(?:basic|report\w+)|(?:(?:ruff|flake8):\s*)?noqa|pylint:\s*(?:disable(?:-next)?"
    rb"|skip-file)|nosec|pragma:\s*no\s*cover",
    tools=(_PYTEST, _MYPY, _PYRIGHT, _RUFF, _COVERAGE),
)
