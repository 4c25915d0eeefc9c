"""Where Rust's tests are, and the tools that check Rust."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint.languages.rust.grammar import is_outer
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import TESTS_BY_FOLDER
from guardlint.syntax.language import Span
from guardlint.syntax.source import Source
from guardlint.syntax.tools import Tool

_TEST = rb"(?:\w+::)*(?:\w*test|test_case|test_matrix|quickcheck)\b"
# `all` needs each of its conditions, and `any` and `not` do not.
_ONLY_IN_TESTS = (
    rb"#!?\[\s*(?:%b|bench\b|cfg\s*\(\s*(?:all\s*\((?:[^()\]]|\([^()\]]*\))*?(?<![\w\"-]))?test\s*[,)])"
    % _TEST
)


def _inline_tests(source: Source) -> Iterator[Span]:
    """Yield the items that are built only for tests."""
    for found in re.finditer(_ONLY_IN_TESTS, source.data):
        attribute = source.root.at(found.start())
        holder = attribute.parent
        if attribute.kind != t.DECORATOR or holder is None:
            continue
        if attribute.role or not is_outer(attribute):
            yield holder.start, holder.end
        else:
            later = holder.children[holder.children.index(attribute) :]
            yield attribute.start, next((n for n in later if not is_outer(n)), attribute).end


_CARGO = Tool(
    "test runner",
    r"cargo",
    {r"Cargo\.toml": r"package|lib|(?:bin|test)\b[^.]*"},
    drops=r"--skip|--exclude",
    strict=r"^(?:test|doctest|autotests)|-D|--deny",
    lax=r"--no-run|-A|--allow|--cap-lints",
)

TESTS = TESTS_BY_FOLDER._replace(
    paths=r"(?:^|/)(?:(?:tests|benches)/|(?:\w+_)?tests?\.rs$)",
    definition=rb"#\[%b[^{};]{0,400}?\bfn\s+(\w+)" % _TEST,
    skip=rb"#\[\s*(?:cfg_attr\s*\([^\]]{1,200},\s*)?ignore\b",
    subject=rb"\b(?:fn|struct|enum|trait|const|static|type|macro_rules!)\s+(\w+)",
    collected=r"\.rs$",
    is_found=lambda test: test.enclosing(t.FUNCTION) is None,
    condition=rb"#\[cfg\((?!test\))([^\]\n]*)\)\]\s*(?:#\[.*\]\s*)*(?:pub\s+)?mod\s+\w+\s*\{",
    assertion=TESTS_BY_FOLDER.assertion + rb"|\b\w+_assert\w*!|\bpanic!|\.(?:unwrap|expect)_err\(",
    tools=(_CARGO,),
    inline=_inline_tests,
)
