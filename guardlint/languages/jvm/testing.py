"""Which Java and Kotlin tests run, and the tools that run them."""

from __future__ import annotations

from guardlint.syntax import tree as t
from guardlint.syntax.conventions import TESTS_BY_FOLDER
from guardlint.syntax.tools import Tool


def _is_found(test: t.Node) -> bool:
    """JUnit passes over these methods and classes without a word."""
    holder = test.enclosing(t.CLASS)
    is_abstract = holder is not None and "abstract" in _modifiers(holder)
    return not is_abstract and not _modifiers(test) & {"private", "static"}


def _modifiers(definition: t.Node) -> set[str]:
    return {each.value for each in definition.children if each.kind == t.TOKEN}


_MAVEN = Tool(
    "test runner",
    r"mvnw?",
    {r"pom\.xml": r"project\.(?:properties|.*maven-surefire-plugin.*?\.configuration)"},
    leaves_out=r"excludes\.exclude",
    takes_in=r"includes\.include",
    picks=r"-Dtest|groups",
    drops=r"(?:-D)?excludedGroups",
    lax=r"(?:-D)?(?:skipTests|maven\.test\.(?:skip|failure\.ignore)|testFailureIgnore)|^skip"
    r"|-fn|--fail-never",
)
_GRADLE = Tool(
    "test runner",
    r"gradlew?",
    {r"build\.gradle(?:\.kts)?": r"(?:.*\.)?[^.]*\b[tT]est\b[^.]*"},
    leaves_out=r"exclude",
    takes_in=r"include",
    picks=r"--tests|includeTestsMatching|includeTags",
    drops=r"excludeTestsMatching|excludeTags",
    strict=r"^enabled",
    lax=r"ignoreFailures|-x|--exclude-task|--dry-run",
)

TESTS = TESTS_BY_FOLDER._replace(
    paths=r"(?:^|/)(?:tests?|src/\w*Test|testFixtures)/|(?:Tests?|[a-z]IT|TestCase)\.\w+$",
    definition=rb"@(?:\w*Test)\b(?:[^{};()]|\([^()]*\)){0,400}?\b(?:void|fun)\s+(`[^`\n]+`|\w+)",
    skip=rb"@(?:[\w.]+\.)?(?:Disabled\w*|Enabled(?:If|On|For)\w*|Ignore)\b"
    rb"|@Test\s*\(\s*enabled\s*=\s*false|\bassume(?:True|False|That)\(",
    subject=rb"\b(?:class|interface|enum|fun|const|void)\s+(\w+)",
    collected=r"(?:^|/)(?:tests?|src/\w*Test)/|(?:Tests?|[a-z]IT|TestCase)\.\w+$",
    is_found=_is_found,
    assertion=TESTS_BY_FOLDER.assertion + rb"|\.andExpect\w*\(|\bthen\(",
    ignore_comment=rb"NOSONAR|NOPMD|CHECKSTYLE:\s*OFF|ktlint-disable|noinspection",
    tools=(_MAVEN, _GRADLE),
)
