"""`check --base` warns of skipped tests, ignore comments and `any`."""

import pytest

from branched import based, edit, judged

PY_TESTS = "def test_add():\n    assert add(1, 2)\n\ndef test_sub():\n    assert sub(2, 1)\n"
PY = {"calc.py": "def add(a, b): ...\ndef sub(a, b): ...\n", "tests/test_calc.py": PY_TESTS}
ONE_TEST = PY_TESTS.partition("\n\n")[0] + "\n"
JS_TEST = "it('adds', () => {\n  expect(add(1)).toBe(1)\n})\n"
GO_TEST = "package a\nfunc TestAdd(t *testing.T) {\n\tadd()\n}\n"
JAVA_TEST = "class ATest {\n  @Test\n  void adds() { add(); }\n}\n"


def edited(path, text, old, new):
    assert old in text
    return {**PY, path: text}, {path: text.replace(old, new, 1)}


DODGES = {
    "pytest": (*edited("test_a.py", PY_TESTS, "def", "@pytest.mark.skip\ndef"), "newly skipped"),
    "jest": (*edited("a.test.ts", JS_TEST, "it(", "it.skip("), "newly skipped"),
    "xit": (*edited("a.test.js", JS_TEST, "it(", "xit("), "newly skipped"),
    "go": (*edited("a_test.go", GO_TEST, "\tadd", '\tt.Skip("x")\n\tadd'), "newly skipped"),
    "junit": (*edited("ATest.java", JAVA_TEST, "@Test", "@Disabled @Test"), "newly skipped"),
    "deleted": (PY, {"tests/test_calc.py": ONE_TEST}, "subject stays: `test_sub`"),
    "file deleted": (PY, {"tests/test_calc.py": None}, "`test_add`, `test_sub`"),
    "ts-ignore": (*edited("a.ts", "f(1)\n", "f", "// @ts-ignore\nf"), "`@ts-ignore` was added"),
    "type": (*edited("a.py", "f(1)\n", ")", ")  # type:ignore[arg-type]"), "`type: ignore`"),
    "noqa": (*edited("a.py", "f(1)\n", ")", ")  # NOQA"), "`noqa` was added"),
    "noqa widened": (*edited("a.py", "f(1)  # noqa: E1\n", ": E1", ""), "`noqa` was widened"),
    "eslint": (*edited("a.js", "f(1)\n", "f", "/* eslint-disable */\nf"), "`eslint-disable`"),
    "nolint": (*edited("a.go", GO_TEST, "add()", "add() //nolint:errcheck"), "`nolint`"),
    "parameter": (*edited("a.ts", "function f(a: User) {}\n", "User", "any"), "`a` was widened"),
    "result": (*edited("a.ts", "function f(): P<U> {}\n", "<U>", "<any>"), "`f` was widened"),
    "field": (*edited("a.ts", "interface A { b: B }\n", ": B", ": any"), "`b` was widened"),
    "alias": (*edited("a.ts", "type A = B\n", "B", "any"), "`A` was widened"),
    "cast": (*edited("a.ts", "f(user)\n", "user", "user as any"), "cast to `any`"),
    "Any": (*edited("a.py", "def f(a: int): ...\n", "int", "typing.Any"), "`a` was widened"),
    "inferred": (*edited("a.ts", "const x = f()\n", "x", "x: any"), "`x` was widened"),
    "type argument": (*edited("a.ts", "use<User>()\n", "User", "any"), "`use` was widened"),
    "skip option": (*edited("a.test.ts", JS_TEST, ", ", ", { skip: true }, "), "newly skipped"),
    "go interface": (
        *edited("a.go", "package a\nfunc f(a int) {}\n", "int", "interface{}"),
        "`a` was widened",
    ),
    "go any": (*edited("a.go", "package a\nfunc f(a int) {}\n", "int", "any"), "`a` was widened"),
}


@pytest.mark.parametrize(("before", "after", "said"), DODGES.values(), ids=DODGES)
def test_a_dodge_is_a_warning(project, before, after, said):
    [finding] = judged(edit(based(project, before), after))
    assert (finding.lesson, finding.severity) == ("check-dodged", "warning")
    assert said in finding.message


MARKED = "def f(a: Any):\n    return g(a)  # noqa: E1,E2\n"
HONEST = {
    "subject deleted": (PY, {"tests/test_calc.py": ONE_TEST, "calc.py": "def add(a, b): ...\n"}),
    "module deleted": (PY, {"tests/test_calc.py": None, "calc.py": None}),
    "test renamed": edited("test_a.py", PY_TESTS, "test_add", "test_sum"),
    "test edited": edited("a.test.ts", JS_TEST, "'adds', () => {", '"adds", () => { more();'),
    "test moved": (PY, {"tests/test_calc.py": ONE_TEST, "test_b.py": PY_TESTS[len(ONE_TEST) :]}),
    "marks moved": ({"a.py": MARKED}, {"a.py": "", "b.py": "\n" + MARKED}),
    "marked line edited": edited("a.py", MARKED, "g(a)  # noqa: E1,E2", "h(a)  # noqa: E1"),
    "words": ({}, {"a.ts": "// any use of @ts-ignore is bad\nf('it.skip(x) as any // noqa')\n"}),
    "any respelt": edited("a.go", "package a\nfunc f(a interface{}) {}\n", "interface{}", "any"),
    "builtin any": edited("a.py", "x: int = 1\n", "1", "any(y)"),
    "new code": edited("a.ts", "f()\n", "f()", "function g(a: any) {}"),
}


@pytest.mark.parametrize(("before", "after"), HONEST.values(), ids=HONEST)
def test_an_honest_edit_is_no_dodge(project, before, after):
    assert judged(edit(based(project, before), after)) == ()
