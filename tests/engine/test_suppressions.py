"""What a suppression silences, and what code that did not parse is reported as."""

import pytest

from harness import findings, lesson


def found(code, language="python", pattern="bad(...)"):
    return [(f.lesson, f.line) for f in findings(pattern, code, language)]


IGNORE = "guardlint: ignore[rule] a reason"


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", f"bad()  # {IGNORE}"),
        ("python", f"# {IGNORE}\r\nbad()\r\n"),
        ("python", f"bad()  # noqa: E501  # {IGNORE}"),
        ("python", f"# {IGNORE}\nx = [\n  1,\n  bad(),\n]"),
        ("python", f"x = [  # {IGNORE}\n  1,\n  bad(),\n]"),
        ("python", f"x = [\n  bad(),\n  1,\n]  # {IGNORE}"),
        ("python", f"x = [\n  1,\n  # {IGNORE}\n  bad(),\n]"),
        ("typescript", f"/* {IGNORE} */ bad()"),
        ("typescript", f"/**\n * {IGNORE}\n */\nbad()"),
        ("javascript", f"x = <a>\n  {{/* {IGNORE} */}}\n  {{bad()}}\n</a>"),
        ("go", f"package a\nfunc f() {{\n\t//{IGNORE}\n\tbad()\n}}"),
    ],
)
def test_a_suppression_silences_the_finding(language, code):
    assert found(code, language) == []


def test_a_comment_in_an_empty_handler_speaks_of_the_handler():
    assert found(f"try {{ a() }} catch {{\n  // {IGNORE}\n}}", "typescript", "catch { }") == []


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (f"bad()  # {IGNORE}\nbad()", [("rule", 2)]),
        (f"# {IGNORE}\n\nbad()", [("unused-suppression", 1), ("rule", 3)]),
        (f"# {IGNORE}\ndef f():\n  x()\n  bad()", [("unused-suppression", 1), ("rule", 4)]),
        (f"bad('# {IGNORE}')", [("rule", 1)]),
        (f"bad()  # one could write {IGNORE}", [("rule", 1)]),
        (f"# To silence it, write  # {IGNORE}\nbad()", [("rule", 2)]),
        ("bad()  # guardlint: ignore[rule]", [("rule", 1), ("bad-suppression", 1)]),
        ("bad()  # guardlint: ignore[rule] TODO", [("rule", 1), ("bad-suppression", 1)]),
        ("bad()  # guardlint: ignore[rule] <reason>", [("rule", 1), ("bad-suppression", 1)]),
        ("bad()  # guardlint: ignore[rule] the reason", [("rule", 1), ("bad-suppression", 1)]),
        ("bad()  # guardlint: ignore[rule] TODO: gone with version 2", []),
        ("bad()  # guardlint: ignore all of it", [("rule", 1), ("bad-suppression", 1)]),
        ("bad()  # guardlint: ignore[rule, rulr] why", [("rule", 1), ("bad-suppression", 1)]),
        ("ok()  # guardlint: ignore[postgres-js-rowcount] did not run here", []),
    ],
)
def test_a_suppression_silences_no_more_than_it_says(code, expected):
    assert found(code) == expected


def test_stacked_suppressions_all_reach_the_code(project):
    for name in "ab":
        project.write({f"playbook/{name}.md": lesson({"languages": ["python"], "match": "f()"})})
    project.write({"x.py": "# guardlint: ignore[a] why\n# guardlint: ignore[b] why\nf()"})
    assert project.check().findings == ()
    assert project.check(select=["a"]).findings == ()


@pytest.mark.parametrize(
    ("language", "code", "expected"),
    [
        ("python", "def f(:\n  pass\n\nok()\nbad(1)", [("rule", 5)]),
        ("python", "def f(:\n  pass\n# bad\nok('bad')", []),
        ("python", "x = = bad ) ]", [("unparsed-code", 1)]),
        ("javascript", "<<<<<<< HEAD\nbad(1)\n=======\ng(2)\n>>>>>>> b", [("unparsed-code", 2)]),
        ("typescript", "const = = bad ) ]", [("unparsed-code", 1)]),
        ("typescript", f"// {IGNORE.replace('rule', 'unparsed-code')}\nconst = = bad ) ]", []),
    ],
)
def test_unparsed_code_is_reported_only_where_it_could_hide_a_match(language, code, expected):
    assert found(code, language) == expected


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.ts", "export type * from 'a'; bad(1)"),
        ("a.ts", "interface A<out T> {}; bad(1)"),
        ("a.ts", "bad<typeof import('a')>(1)"),
        ("a.ts", "const f: {\n  <A>(a: A): B<A>\n  /** Two. */\n  <A>(a: A, b: A): C\n} = bad(1)"),
        ("a.ts", "type T = `a \\` b`; type M = { [K in A]+?: B }; bad(1)"),
        ("a.ts", 'let a: import("./x").T[] = bad(1)'),
        ("a.ts", 'let a: import("./x").T<import("./y").U["k"]> = bad(1)'),
        ("a.ts", "const using = f; assert(using({ a: bad(1) }))"),
        ("a.ts", 'declare module "a" {\n  export default function (): string;\n}\nbad(1)'),
        ("a.tsx", "x = <p>R&D {bad(1)}</p>"),
        ("a.tsx", 'x = <a href="/x?a=1&b=2" id={bad(1)} />'),
        ("a.py", "class A[T = int](bad(1)): pass"),
        ("a.py", "def f():\n    if a:\n        x = (a.\n  b + bad(1))\n"),
        ("a.go", "package a\nvar x = new(bad(42))"),
    ],
)
def test_valid_code_that_a_grammar_rejects_is_still_checked(path, code):
    language = {"py": "python", "go": "go"}.get(path[2:], "typescript")
    assert [f.lesson for f in findings("bad($X)", code, language, path)] == ["rule"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (f"-- {IGNORE}\nlegacy()\n", []),
        (f"legacy() ; {IGNORE}\nlegacy()\n", [("rule", 2)]),
        (f"<!-- {IGNORE} -->\nlegacy()\n", []),
        (f'print("{IGNORE}")\nlegacy()\n', [("rule", 2)]),
        ("% guardlint: ignore[rule]\nlegacy()\n", [("bad-suppression", 1), ("rule", 2)]),
        (f"REM {IGNORE}\nmodern()\n", [("unused-suppression", 1)]),
    ],
)
def test_a_comment_in_a_file_of_no_known_language_suppresses(code, expected):
    found = findings({"text": "legacy"}, code, "any", "a.other")
    assert [(each.lesson, each.line) for each in found] == expected


def test_a_finding_on_the_shebang_is_suppressed_below_it():
    rule = {"must-contain": "set -e"}
    assert findings(rule, "#!/bin/bash\nls\n", "bash", "a.sh")
    assert not findings(rule, f"#!/bin/bash\n# {IGNORE}\nls\n", "bash", "a.sh")
