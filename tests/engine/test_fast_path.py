"""Choosing by words and parsing in pieces find what a walk of all of every file finds."""

import random

import pytest

from guardlint.output.formats.json import render
from guardlint.project.project import open_project
from guardlint.scan.scan import scan
from harness import Folder, findings, lesson, lines
from mark_spellings import MARKED
from programs import RULES, generated, marked_program, with_marks

FILLER = "".join(f"def f{n}(a):\n    return ordinary(a, {n})\n\n" for n in range(60))
METHODS = "".join(f"    def m{n}(a):\n        return ordinary(a, {n})\n" for n in range(60))
FUNCTIONS = "".join(f"function f{n}(a) {{ return ordinary(a, {n}) }}\n" for n in range(60))
GO_FUNCTIONS = "".join(f"func f{n}(a int) {{ ordinary(a, {n}) }}\n" for n in range(60))


@pytest.mark.parametrize("seed, line_end", [(0, b"\n"), (1, b"\n"), (2, b"\r\n")])
def test_the_fast_path_finds_what_a_walk_of_every_node_finds(tmp_path, seed, line_end):
    generated(tmp_path, seed, files=20)
    with_marks(tmp_path, seed)
    for file in (tmp_path / "src").iterdir():
        file.write_bytes(file.read_bytes().replace(b"\n", line_end))
    fast = scan(open_project(tmp_path, cache=False))
    project = open_project(tmp_path, cache=False)
    project.checker().exhaustive = True
    assert render(scan(project)) == render(fast)
    rules = sum(map(len, [*RULES.values(), *MARKED.values()]))
    assert len({finding.lesson for finding in fast.findings}) == rules


@pytest.mark.parametrize(
    "language, pattern, code",
    [
        (language, pattern, code)
        for language, patterns in MARKED.items()
        for pattern, spellings in patterns.items()
        for code in spellings
    ],
)
def test_a_mark_is_found_however_it_is_spelt(language, pattern, code):
    assert len(lines(pattern, marked_program(random.Random(0), language, [code]), language)) == 1


def test_an_error_in_another_declaration_changes_no_verdict():
    code = f"def broken(:\n    pass\n\n{FILLER}def g():\n    time.sleep(1)\n"
    assert lines("time.sleep(...)", code) == [185]


@pytest.mark.parametrize(
    "rule, broken",
    [
        ({"match": "time.sleep(...)"}, "time.sleep(1 2 +)"),
        ({"match": "$A == $A"}, "a == = a ("),
        ({"check": "swallowed-error"}, "try: a(\n    except Exception pass"),
    ],
)
def test_an_error_at_a_rules_words_is_reported_in_a_large_file(rule, broken):
    found = findings(rule, f"{FILLER}def g():\n    {broken}\n\n{FILLER}")
    assert found
    assert {finding.line for finding in found} <= {182, 183}


def test_a_comment_before_a_variance_mark_does_not_hide_a_declaration():
    code = "interface A<\n  /** why */\n  out T = B,\n> { f: typeof out }\nout(1)\n"
    assert lines("out(...)", code, "typescript") == [5]


def test_an_operator_after_a_comment_that_ends_in_a_comma_is_no_variance_mark():
    code = "const z = [k // first,\n in o, 1]; let out = 1\n"
    assert lines("$A in $B", code, "typescript") == [1]


def test_a_variable_named_out_is_no_variance_mark():
    assert lines("$A < out", "let a = b < out\nc = 1\n", "typescript") == [1]


@pytest.mark.parametrize("tail", ["", "\n\n", "  # c\n", "\n    # c\n", ";\n", "\n[use(2)]\n"])
def test_a_class_in_pieces_ends_where_it_does_as_a_whole(tmp_path, tail):
    rule = lesson({"languages": ["python"], "match": "use(1)"})
    code = f"class A:\n    b = use(1)\n{METHODS}    def z(a): return 1{tail}"
    Folder(tmp_path).write({"playbook/rule.md": rule, "a.py": code})
    project = open_project(tmp_path, cache=False)
    project.checker().exhaustive = True
    [whole] = scan(project).findings
    assert scan(open_project(tmp_path, cache=False)).findings == (whole,)


def test_a_form_feed_hides_neither_a_class_nor_a_decorator():
    code = f"class A:\n{METHODS}\fclass B:\n{METHODS}    def z(a): use(1)\n"
    assert lines("use(...)", code, inside="class B: ...") == [243]
    code = f"{FILLER}\f@task\ndef g(): use(1)\n"
    assert lines("use(...)", code, inside="@task\ndef $F(): ...") == [182]


@pytest.mark.parametrize(
    "code, outer",
    [
        (
            "const A = <p>:)</p>\nfunction g() {\nlet a\nconst b = use(1)\nlet c\n}\n",
            "function g() { ... }",
        ),
        ("!\nfunction () { use(1) }()\n", "!$X"),
        ("new\ntest(use(1))\n", "new $X(...)"),
    ],
)
def test_code_that_is_not_indented_stays_in_what_holds_it(code, outer):
    assert lines("use(...)", FUNCTIONS + code + FUNCTIONS, "javascript", inside=outer)


def test_each_of_many_declarations_is_repaired():
    code = "const A = () => <a b={use(1)}>Q&A & more</a>\n" * 50
    assert lines("use(...)", code, "typescript", "src/a.tsx") == list(range(1, 51))


@pytest.mark.parametrize(
    "language, code",
    [
        ("typescript", "let i = 0\nwhile (++i<9) use(i)\n"),
        ("python", "i = 0\nif i  := f(): use(i)\n"),
    ],
)
def test_a_write_is_seen_however_it_is_spaced(language, code):
    assert lines("use($X)", code, language, where={"$X": {"constant": False}}) == [2]


@pytest.mark.parametrize(
    "path, code",
    [
        (
            ".github/workflows/a.yml",
            "jobs:\n  a:\n    steps:\n      - run: $KUBECTL_BIN delete x\n",
        ),
        ("Makefile", "a:\n\t$(KUBECTL_BIN) delete x\n"),
        ("a.py", 'import subprocess\ngo: Callable = subprocess.run\ngo("kubectl delete x")\n'),
        (
            "a.ts",
            'import { exec } from "child_process"\n'
            'const go =\n  promisify(\n    exec)\ngo("kubectl delete x")\n',
        ),
    ],
)
def test_a_glance_at_a_host_misses_no_command(path, code):
    assert len(lines("kubectl delete ...", code, "bash", path)) == 1


def test_two_runs_give_equal_reports(project):
    rule = lesson({"languages": ["python"], "match": "use(...)"})
    project.write({"playbook/rule.md": rule, "a.py": "use(1)\n"})
    first = project.check()
    assert {first} == {project.check()}
    assert first != project.write({"a.py": "use(2)\n"}).check()


@pytest.mark.parametrize("expression", ["[^[:alnum:]]key", "[_[:upper:]]+"])
def test_a_posix_class_hides_no_match(expression):
    assert lines({"text": expression}, "use(key, A)\n") == [1]
    assert lines("$F(...)", "x.keyA()\n", where={"$F": expression}) == [1]


@pytest.mark.parametrize("pattern", ["get($URL)", "$GET($URL)"])
@pytest.mark.parametrize(
    "code",
    [
        'const HOST = "http://example.com"\nget(HOST + "/v1")\n',
        'const URL = "http://example.com" + "/v1"\nget(URL)\n',
        '\nget("http:\\/\\/example.com\\/v1")\n',
    ],
)
def test_a_regex_sees_a_string_that_is_joined_or_escaped_between_its_words(pattern, code):
    assert lines(pattern, code, "typescript", where={"$URL": r"example\.com/v1"}) == [2]


@pytest.mark.parametrize(
    "language, expression, path, code",
    [
        ("bash", r"PATH=\$PATH", "Makefile", "a:\n\tPATH=$$PATH make\n"),
        ("sql", r"public\.users", "a.py", 'q = ("SELECT a FROM "\n  "public." "users")\n'),
    ],
)
def test_a_text_rule_sees_what_its_host_spells_otherwise(language, expression, path, code):
    assert lines({"text": expression}, code, language, path) == [2]


@pytest.mark.parametrize(
    "language, filler, code, outer",
    [
        ("javascript", FUNCTIONS, "const a = b >\ntest(use(1))\n", "$A > $B"),
        ("javascript", FUNCTIONS, "typeof\ntest(use(1))\n", "typeof $A"),
        ("go", GO_FUNCTIONS, "var a = b &&\nfunc () bool { return use(1) }()\n", "$A && $B"),
    ],
    ids=["comparison", "typeof", "go"],
)
def test_an_operand_that_is_not_indented_stays_with_its_operator(language, filler, code, outer):
    assert lines("use(...)", filler + code, language, inside=outer)


def test_a_negative_number_of_jobs_uses_every_core(project):
    rule = lesson({"languages": ["python"], "match": "use(...)"})
    project.write({"playbook/rule.md": rule, "a.py": "use(1)\n"})
    assert project.check(jobs=-2) == project.check()


@pytest.mark.parametrize(
    "language, pattern, code",
    [
        ("python", "def $F(...): ...", "def f():\n    go()\n    # done\n"),
        ("python", "def $F(...): ...", "def f():\n    go()  # done\n"),
        ("javascript", "function $F(...) { ... }", "function f() { go() } // done\n"),
        ("go", "&$T{}", "var a = []*T{{}}\n"),
        ("java", "$F(...)", '@Named("a") class A {}\n'),
    ],
)
def test_a_pattern_with_no_word_finds_every_node_of_its_kind(language, pattern, code):
    assert lines(pattern, code, language) == [1]


@pytest.mark.parametrize(
    "pattern, broken",
    [
        ("$X[-1]", "a[ = ("),
        ("$A += 1", "a += ("),
        ("from $M import *", "from ( import *"),
        ('f"..."', 'a = ( f"{b'),
    ],
)
def test_broken_code_can_hide_a_pattern_with_no_word_only_if_it_has_the_symbol(pattern, broken):
    assert [each.lesson for each in findings(pattern, f"{broken}\n")] == ["unparsed-code"]
    assert not findings(pattern, "a = (\n")


@pytest.mark.parametrize("elsewhere", ["const s = ''", "const s = '</p>'"])
@pytest.mark.parametrize(
    "pattern, code",
    [
        ("use(1)", "const a: A = use\n  <T>(1)\n"),
        ("use(1)", "const a = b || use\n  <T, U>(1)\nfunction g<T>(a: T) {}\n"),
        ("$A < MAX", "const a = b || c\n  <MAX\n"),
        ("use(1)", "const a = use(1) as {\n  (): B\n  <T>(c: T): C\n}\n"),
        ("use(1)", "const a = use(1) as {\n  (): B\n  <T>(c): C\n}\n"),
    ],
)
def test_a_line_that_starts_with_an_angle_is_a_signature_only_in_a_type(elsewhere, pattern, code):
    assert lines(pattern, f"{elsewhere}\n{FUNCTIONS}{code}", "typescript") == [62]
