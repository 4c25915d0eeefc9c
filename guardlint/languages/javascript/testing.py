"""Which JavaScript and TypeScript tests run, and the tools that check those languages."""

from __future__ import annotations

from guardlint.syntax import tree as t
from guardlint.syntax.conventions import TESTS_BY_FOLDER
from guardlint.syntax.tools import Tool

_SCRIPT = r"\.[cm]?[jt]s"


def _is_found(test: t.Node) -> bool:
    """The failure of a test that is `todo`, or in such a group, fails no run."""
    for call in (each for each in (test, *test.ancestors()) if each.kind == t.CALL):
        options = (each for each in call.children[-1].children if each.kind == t.OBJECT)
        pairs = (pair.children for each in options for pair in each.children if pair.kind == t.PAIR)
        is_todo = any(pair[0].value == "todo" and pair[-1].value != "false" for pair in pairs)
        if is_todo or call.children[0].text.endswith((".todo", ".each([])")):
            return False
    return True


_COMMON = r"--passWithNoTests|--onlyChanged|--changed\w*|--listTests|--dry-run"
_JEST = Tool(
    "test runner",
    r"jest|react-scripts",
    {
        rf"jest(?:\.[\w-]+)?\.config(?:{_SCRIPT}|\.json)|\.jestconfig\.json": "",
        r"package\.json": "jest",
    },
    leaves_out=r"(?:--)?(?:test|module)PathIgnorePatterns",
    takes_in=r"testMatch|testRegex|roots|--testPathPatterns?",
    expressions=r"(?:--)?\w+Patterns?|testRegex",
    picks=r"-t|(?:--)?testNamePattern",
    strict=r"coverageThreshold\..*",
    lax=rf"{_COMMON}|-u|--updateSnapshot",
)
_VITEST = Tool(
    "test runner",
    r"vitest",
    {rf"vite(?:st)?(?:\.[\w-]+)?\.config(?:\.[\w-]+)?{_SCRIPT}": r"(?:.*\.)?test"},
    leaves_out=r"(?:--)?exclude",
    takes_in=r"include",
    picks=r"-t|(?:--)?testNamePattern",
    strict=r"thresholds\..*",
    lax=rf"{_COMMON}|-u|--update|(?:--)?dangerouslyIgnoreUnhandledErrors",
    unrelated=r"coverage|typecheck|deps|benchmark|optimizeDeps",
)
_MOCHA = Tool(
    "test runner",
    r"_?mocha",
    {r"\.mocharc(?:\.\w+)?": "", r"package\.json": "mocha"},
    leaves_out=r"(?:--)?(?:ignore|exclude)",
    takes_in=r"spec",
    picks=r"-g|-f|(?:--)?f?grep",
    lax=r"--invert|--dry-run|--pass-on-failing-test-suite",
)
_PLAYWRIGHT = Tool(
    "test runner",
    r"playwright|cypress",
    {rf"(?:playwright|cypress)(?:\.[\w-]+)?\.config{_SCRIPT}": ""},
    leaves_out=r"testIgnore|excludeSpecPattern",
    takes_in=r"testDir|testMatch|specPattern|--spec",
    picks=r"-g|(?:--)?grep",
    drops=r"grepInvert|--grep-invert",
    lax=r"--list|--pass-with-no-tests|--ignore-snapshots|--update-snapshots",
)
_NODE = Tool(
    "test runner",
    r"--test|ava|tap|jasmine|karma|(?:bun|deno) test",
    picks=r"--test-name-pattern|--match|--filter",
    drops=r"--test-skip-pattern",
    lax=r"--test-only",
)
_TSC = Tool(
    "type checker",
    r"(?:vue-)?tsc|tsgo|svelte-check",
    {r"[tj]sconfig(?:\.[\w-]+)*\.json": r"(?:compilerOptions)?"},
    extends=rb'"extends"\s*:[\s[]*"(?:[^"]*[/\\])?([^"/\\]+?)(?:\.json)?"',
    leaves_out=r"^exclude",
    takes_in=r"^include|^files",
    lists_add_up=True,
    strict=r"(?:--)?(?:strict\w*|noImplicit\w+|noUnchecked\w+|noUnused\w+|noFallthrough\w+|checkJs"
    r"|exactOptionalPropertyTypes|useUnknownInCatchVariables|noPropertyAccess\w+)",
    lax=r"(?:--)?(?:noCheck|skipLibCheck|suppress\w+|allowUnreachableCode|noStrictGenericChecks)",
    implied=r"strict\w+|noImplicit(?:Any|This)|useUnknownInCatchVariables",
)
_ESLINT = Tool(
    "linter",
    r"eslint|oxlint|biome",
    {
        rf"eslint\.config{_SCRIPT}|\.(?:es|ox)lintrc(?:\.\w+)?|biome\.jsonc?": "",
        r"package\.json": "eslintConfig",
    },
    leaves_out=r"ignores|ignorePatterns|globalIgnores|--ignore-pattern",
    strict=r"(?<!linter\.)rules\.[^.]+|linter\.rules\.\w+\.\w+",
    lax=r"--max-warnings|--rule|--no-eslintrc",
)

TESTS = TESTS_BY_FOLDER._replace(
    paths=r"(?:^|/)(?:tests?|__tests__|e2e|cypress)/|[._-](?:test|spec|cy|e2e)\.[^./]+$",
    definition=rb"(?<![.\w])[xf]?(?:it|test|specify)(?:\.(?!describe|step)\w+){0,3}"
    rb"(?:\((?:[^()]|\([^()]*\)){0,2000}\))?\s*\(\s*([\"'`])((?:\\.|(?!\1).)*)\1",
    skip=rb"\b(?:it|test|describe|context|suite|specify|this|t|ctx)(?:\s*\.\w+){0,3}?"
    rb"\s*\.(?:skip|skipIf|runIf|fixme|failing|fails|todo)\s*[(.`]"
    rb"|(?<![.\w])x(?:it|test|describe|context)\s*[(.]"
    rb"|\b(?:it|test|describe)\s*\([^(){}]{0,200},\s*\{\s*skip\s*:(?!\s*false)",
    collected=r"(?:^|/)(?:test|__tests__)/|(?:^|[/._-])(?:test|spec|cy|e2e)(?:-d)?\.[^./]+$",
    is_found=_is_found,
    focus=rb"\b(?:it|test|describe|context|suite)(?:\.\w+){0,2}?\.only\s*[(.]"
    rb"|(?<![.\w])f(?:it|describe)\s*\(\s*[\"'`]",
    assertion=TESTS_BY_FOLDER.assertion
    + rb"|\bt\.(?:is|not|true|false|truthy|falsy|ok|like|same|match|regex|snapshot|\w*[eE]qual"
    rb"|\w*[tT]hrows\w*)\(|\b(?:deepS|s)trictEqual\(|\bdeepEqual\(|\.(?:get|find)(?:All)?By\w+\(",
    ignore_comment=rb"@ts-(?:ignore|nocheck|expect-error)|(?:es|ox)lint-disable(?:-next-line|-line)?"
    rb"|biome-ignore|deno-lint-ignore|(?:istanbul|c8|v8)\s+ignore",
    tools=(_JEST, _VITEST, _MOCHA, _PLAYWRIGHT, _NODE, _TSC, _ESLINT),
)
