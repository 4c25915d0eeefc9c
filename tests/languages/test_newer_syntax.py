"""Valid code that a grammar rejects is checked like any other."""

import pytest

from harness import lines


@pytest.mark.parametrize(
    "suffix, code",
    [
        ("tsx", "const A = styled.div<{ $on: boolean }>`color: ${use(1)};`"),
        ("tsx", "const A = styled(B)<{ /** a */ on?: () => void }>`color: ${use(1)};`"),
        ("jsx", "const a = <Skeleton.default count={use(1)} />"),
        ("jsx", 'const a = <label class="a" for="b">{use(1)}</label>'),
        ("jsx", 'const a = <feOffset in="source" dx={use(1)} />'),
        ("kt", 'val query = $$"""{ a }""" + use(1)'),
        ("kt", "context(json: Json)\nfun f() = use(1)"),
        ("kt", "class A {\n  val state: Flow<Int>\n    field = use(1)\n}"),
        ("kt", "class A {\n  val state: Flow<Int>\n    field: Own<Int> = use(1)\n}"),
        ("kt", "val a = when (b) {\n  is C if use(b) -> 1\n  else -> 0\n}"),
        ("kt", "class A\n@Open(by = B.C)\nconstructor(\n  a: Int\n) {\n  val b = use(a)\n}"),
        ("kt", "@Rule(by = [], level = use(1))\nclass A"),
        ("kt", "fun f(private: Boolean) {\n  a = 1\n  private = use(private)\n}"),
        ("kt", "fun f() {\n  val a = 1\n  set(a, use(1))\n}"),
        ("kt", "fun f() {\n  val a = 1\n  set = use(a)\n}"),
    ],
)
def test_a_call_in_it_is_found_and_nothing_is_called_unparsed(suffix, code):
    language = {"tsx": "typescript", "jsx": "javascript", "kt": "kotlin"}[suffix]
    line = code[: code.index("use(")].count("\n") + 1
    # A rule with no word reports every stretch that did not parse.
    assert lines(["use(...)", "$F($A, $A)"], code, language, f"a.{suffix}") == [line]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.sh", """case "$t" in\n  *"'") t="${t%\\'}"; use ;;\nesac"""),
        ("a.sh", 'case "$f" in\n  "$dir"/* | */"$dir"/*) use ;;\nesac'),
        (
            "action.yml",
            "runs:\n  steps:\n    - run: |\n        a=$(python - <<'PY'\nimport os\n\nif a:\n  b\nPY\n)\n"
            "        use\n",
        ),
    ],
)
def test_a_command_after_awkward_shell_is_found(path, code):
    line = code[: code.index("use")].count("\n") + 1
    assert lines(["use", "$F $A $A"], code, "bash", path) == [line]
