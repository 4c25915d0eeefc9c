"""Which Go tests run, and the tools that check Go."""

from __future__ import annotations

from guardlint.syntax import tree as t
from guardlint.syntax.conventions import TESTS_BY_FOLDER
from guardlint.syntax.tools import Tool


def _is_found(test: t.Node) -> bool:
    """`Testing` is no test: a small letter may not follow the prefix."""
    name = test.part(t.NAME_ROLE)
    return name is None or not name.value[4:5].islower()


_GO_TEST = Tool(
    "test runner",
    r"go test|gotestsum",
    picks=r"--?run",
    drops=r"--?skip",
    strict=r"--?race|--?tags",
    lax=r"--?short|--?list|--?vet",
)
_GOLANGCI = Tool(
    "linter",
    r"golangci-lint|go vet|staticcheck",
    {r"\.golangci\.(?:ya?ml|toml|json)": ""},
    leaves_out=r"(?:skip|exclude)-(?:dirs|files)|exclusions\.paths",
    expressions=r".*",
    strict=r"linters\.enable",
    lax=r"linters\.disable|--disable|-D|--issues-exit-code|--new(?:-from-rev)?",
)

TESTS = TESTS_BY_FOLDER._replace(
    paths=r"_test\.go$",
    definition=rb"\bfunc\s+(?:\([^)]*\)\s*)?((?:Test|Fuzz)\w*)",
    skip=rb"\b(?:[tbf]|tb|T\(\))\.Skip(?:f|Now)?\(",
    collected=r"^(?:(?![_.]|testdata/)[^/]+/)*(?![_.])[^/]*_test\.go$",
    is_found=_is_found,
    condition=rb"(?m)^(//go:build[ \t].*\S|func TestMain\b(?![\s\S]*(?:\.Run\(\)|\(m[,)]|, m[,)])))",
    assertion=TESTS_BY_FOLDER.assertion
    + rb"|\b(?:[tbf]|tb|T\(\))\.(?:Error|Fatal|Fail)\w*\(|\brequire\.[A-Z]|\.Require\(\)|\bpanic\("
    rb"|\bm\.Run\(\)",
    ignore_comment=rb"nolint|lint:(?:file-)?ignore|#?nosec",
    tools=(_GO_TEST, _GOLANGCI),
)
