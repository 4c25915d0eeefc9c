"""Which PHP tests run, and the tools that check PHP."""

from __future__ import annotations

from guardlint.syntax import tree as t
from guardlint.syntax.conventions import TESTS_BY_FOLDER
from guardlint.syntax.tools import Tool


def _is_found(test: t.Node) -> bool:
    """PHPUnit takes only public methods."""
    return not any(
        each.kind == t.TOKEN and each.value in ("private", "protected") for each in test.children
    )


_PHPUNIT = Tool(
    "test runner",
    r"phpunit|pest|paratest",
    {r"phpunit(?:\.dist)?\.xml": r"project\.testsuites"},
    leaves_out=r"exclude",
    picks=r"--filter|--group|--testsuite",
    drops=r"--exclude-(?:group|filter|testsuite)",
    strict=r"--fail-on-[\w-]+",
)

TESTS = TESTS_BY_FOLDER._replace(
    paths=r"(?:^|/)(?:[tT]ests?|spec)/|(?:Test|TestCase|Cest|Spec)\.php$",
    definition=rb"""(?:\bfunction\s+(?=test)|(?:#\[Test\]|@test\b)[^{};]{0,400}?\bfunction\s+"""
    rb"""|(?<![\w>:$])(?:it|test)\s*\(\s*(["']))((?(1)(?:\\.|(?!\1).)*|\w+))""",
    skip=rb"\bmarkTest(?:Skipped|Incomplete)\s*\(|\}\)\s*->(?:skip\w*|todo)\s*\(",
    subject=rb"\b(?:function|class|interface|trait|enum|const)\s+&?(\w+)",
    collected=r"(?:Test|Cest|Spec)\.php$",
    is_found=_is_found,
    focus=rb"\}\)\s*->only\s*\(",
    assertion=TESTS_BY_FOLDER.assertion + rb"|\bexpect(?:s|Exception\w*|Output\w*)\(",
    ignore_comment=rb"@phpstan-ignore|@psalm-suppress|phpcs:\s*(?:ignore|disable)|@codeCoverageIgnore",
    tools=(_PHPUNIT,),
)
