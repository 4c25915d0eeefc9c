"""Which C# tests run, and the tools that check C#."""

from __future__ import annotations

from guardlint.syntax import tree as t
from guardlint.syntax.conventions import TESTS_BY_FOLDER
from guardlint.syntax.tools import Tool


def _is_found(test: t.Node) -> bool:
    """A local function is no test, whatever its attributes."""
    return test.enclosing(t.FUNCTION) is None


_DOTNET = Tool(
    "test runner",
    r"dotnet",
    picks=r"--filter",
    strict=r"--?warnaserror",
    lax=r"--list-tests",
)

TESTS = TESTS_BY_FOLDER._replace(
    paths=r"(?:^|/)(?:[tT]ests?|[^/]*\.(?:\w*Tests?|Specs?)(?:\.[^/]*)?)/|(?:Tests?|Specs)\.cs$",
    definition=rb"\[(?:[\w.]+\.)?(?:\w*Fact|\w*Theory|Test|TestCase(?:Source)?|(?:Data)?TestMethod)\b"
    rb"[^;]{0,2000}?\b(?:void|Task|ValueTask)\s+(\w+)",
    skip=rb"[(,]\s*Skip(?:When|Unless)?\s*=(?![=>])|(?<=[\[,])\s*(?:Ignore|Explicit)\s*[(\],]"
    rb"|\bAssert\.(?:Ignore|Inconclusive|Skip\w*)\(|\bSkip\.If(?:Not)?\(",
    subject=rb"\b(?:class|struct|interface|record|enum|void|(?:public|internal|protected)[^(){}=;\n]*)"
    rb"\s(\w+)",
    collected=r"\.cs$",
    is_found=_is_found,
    assertion=TESTS_BY_FOLDER.assertion + rb"|\.Should\w*[(<]|\.(?:Received|DidNotReceive)\w*\(",
    ignore_comment=rb"NOSONAR|ReSharper\s+disable",
    tools=(_DOTNET,),
)
