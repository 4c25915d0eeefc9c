"""Which Ruby tests run, and the tools that check Ruby."""

from __future__ import annotations

from guardlint.syntax import tree as t
from guardlint.syntax.conventions import TESTS_BY_FOLDER
from guardlint.syntax.tools import Tool


def _is_found(test: t.Node) -> bool:
    """A runner takes no test that is defined in a method which nothing may call."""
    return not any(each.kind == t.FUNCTION and each.value == "def" for each in test.ancestors())


_RSPEC = Tool(
    "test runner",
    r"rspec",
    leaves_out=r"--exclude-pattern",
    picks=r"-e|--example|-t|--tag",
    lax=r"--dry-run|--only-failures|--failure-exit-code",
)
_RUBOCOP = Tool(
    "linter",
    r"rubocop",
    {r"\.rubocop\.ya?ml": ""},
    leaves_out=r"Exclude",
    strict=r"Enabled",
    lax=r"Max|DisabledByDefault|--except",
)

TESTS = TESTS_BY_FOLDER._replace(
    paths=r"(?:^|/)(?:(?:tests?|spec|features/(?:step_definitions|support))/|test_[^/]*\.rb$)"
    r"|_(?:test|spec)\.rb$",
    definition=rb"""(?<![.\w])(?:def\s+(?=test_)|[xf]?(?:it|specify|scenario|test)[ (]+(["']))"""
    rb"""((?(1)(?:\\.|(?!\1).)*|\w+))""",
    skip=rb"(?<![.:@$\w])(?:skip|pending|x(?:it|specify|scenario|describe|context))"
    rb"(?=[ \t]*(?:[(\"'#\r\n]|\Z|(?:if|unless|do)\b))|,\s*(?::skip\b|skip:\s*(?:true|[\"'])).*\bdo\b",
    subject=rb"\b(?:def(?:\s+self\.)?|class|module)\s*\b(\w+)",
    collected=r"_(?:test|spec)\.rb$|(?:^|/)test_[^/]*\.rb$",
    is_found=_is_found,
    focus=rb"(?<![.\w])f(?:it|describe|context)[ (]|,\s*(?::focus\b|focus:\s*true)",
    assertion=rb"\b(?:assert|refute)\w*|\bexpect\s*(?:[({]|do\b)|\b(?:is_expected|should(?:_not)?|flunk)\b"
    rb"|\.(?:must|wont)_\w+|\.verify\b",
    ignore_comment=rb"(?:rubocop|standard):\s*(?:disable|todo)|steep:ignore|:nocov:",
    tools=(_RSPEC, _RUBOCOP),
)
