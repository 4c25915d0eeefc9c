"""What the prover proves, and the near misses that it must not."""

from functools import partial

import pytest

from guardlint.engine.rule import Scope
from guardlint.lessons.read import read_lesson
from guardlint.project.plugins import load_plugins
from guardlint.project.project import open_project
from guardlint.subsume import guards as proof
from harness import lesson

covers = partial(proof.covers, languages=load_plugins().languages)


def guard(rule, language="typescript", front=""):
    rule = {"match": rule} if isinstance(rule, str | list) else rule
    registry = load_plugins()
    text = lesson({"languages": [language], **rule}, front=front)
    [found] = read_lesson(text, "rule.md", registry.languages, registry.coded).guards()
    return found


def call(**keys):
    return {"match": "f($X)", **{key.strip("_").replace("_", "-"): v for key, v in keys.items()}}


def where(**tests):
    return call(where={"$X": {key.replace("_", "-"): value for key, value in tests.items()}})


FUNCTION = "function g() { ... }"
STRICTLY_WIDER = [
    ("$R.rowCount", "$R.rowCount > 0"),
    ("$R.rowCount", "if ($R.rowCount === 0) { ... }"),
    ("$R.rowCount", "result.rowCount"),
    ("fetch(...)", "await fetch($URL)"),
    ("JSON.stringify(...)", "JSON.parse(JSON.stringify($X))"),
    ("eq($A, $B)", "eq($A, $A)"),
    ("a(); .... b();", "a(); ... b();"),
    ("function f() { .... g() }", "function f() { ... g() }"),
    ({"node": {"kind": "number"}}, {"node": {"kind": "number"}, "not-inside": "f(...)"}),
    ({"verbatim": "old"}, {"verbatim": "old", "not-inside": {"node": {"kind": "comment"}}}),
    (where(verbatim=["a", "b"]), where(verbatim="a")),
    ("eq($A, $A, ...)", "eq($X, $X)"),
    ("f(...)", "f($A, ...)"),
    ("f(..., 1, ...)", "f($A, 1)"),
    ("f($...ALL)", "f(1, ...)"),
    ('f("...")', 'f("a")'),
    ("f({a: 1})", "f({b: 2, a: 1})"),
    ("catch { ... }", "catch { return [] }"),
    (["a()", "b()"], "b()"),
    ("f($X)", where(regex="^a")),
    ("f($X)", call(not_="f(1)")),
    ("f($X)", call(inside=FUNCTION)),
    (call(not_="f(1, 1)"), call(not_="f(1, ...)")),
    (call(not_inside=FUNCTION), call(not_inside=["function $F() { ... }", "class A { ... }"])),
    (call(inside="function $F() { ... }"), call(inside=FUNCTION)),
    (call(inside=FUNCTION), {"match": "f($X) > 1", "inside": FUNCTION}),
    (call(not_inside=FUNCTION), {"match": "f($X) > 1", "not-inside": FUNCTION}),
    (where(one_of=["a", "b"]), where(one_of="a")),
    (where(not_regex="a"), where(not_regex=["a", "b"])),
    (where(above=5), where(at_least=10)),
    (where(above=5), "f(10)"),
    ({"match": "console.$M()", "where": {"$M": "^(log|warn)$"}}, "console.log()"),
    ({"text": "TODO"}, {"text": r"TODO\(later\)"}),
    ({"text": "TODO", "languages": ["any"]}, {"text": "TODO"}),
    (call(languages=["typescript", "javascript"]), "f($X)"),
    ("f($X)", call(paths=["src/**"])),
    (call(paths=["src"]), call(paths=["src/api/*.ts", "lib/src/"])),
    (call(paths=["*.ts"]), call(paths=["src/**/*.test.ts"])),
    (call(exclude=["old/a/**"]), call(exclude=["old/"])),
    (call(exclude=["old/**"]), call(paths=["src/**"])),
    ("f($X)", call(files="tests")),
    (call(when={"dependency": ["a", "b"]}), call(when={"dependency": "a"})),
    (call(when={"no-dependency": "a"}), call(when={"no-dependency": ["a", "b"]})),
]
EQUAL = [
    ("f($X)", call(focus="$X")),
    ("$R.rowCount", '$X["rowCount"]'),
    ("f('a', (1))", 'f("a", 1,)'),
    ("eq($A, $A)", "eq($B, $B)"),
    (call(not_="f(g($X))"), {"match": "f($Y)", "not": "f(g($Y))"}),
    (call(focus="$X"), {"match": "f($Y)", "focus": "$Y"}),
    (
        {"match": "f()", "inside": "function $F() { ... }", "where": {"$F": "^a"}},
        {"match": "f()", "inside": "function $G() { ... }", "where": {"$G": "^a"}},
    ),
    (call(paths=["a/**", "b/**"]), call(paths=["./b/", "/a/**/*"])),
]
UNPROVED = [
    ("eq($A, $A)", "eq(1, 1)"),  # const one = 1; eq(one, 1)
    ("eq($A, $A)", "eq($_, $_)"),
    ("console.log", "console.log(...)"),  # const log = console.log; log()
    ('"secret"', 'f("secret")'),  # const s = "secret"; f(s)
    ("$R.rowCount", "const $N = $R.rowCount"),  # const a = r.rowCount; const b = a
    ("g()", "g().x"),  # const { x } = g()
    ("g()", "f(() => { g() })"),  # const h = () => { g() }; f(h)
    ("g()", '"a" + g() + $X'),
    ("require(...)", 'f(require("a"))'),
    ('$F("abc")', 'f("abc")'),  # f("a" + "bc")
    ("f({})", "f({a: 1})"),
    ({"text": "old"}, {"verbatim": "old"}),  # in a comment
    (where(regex="^'"), where(verbatim="^'")),
    (where(verbatim="^a"), where(regex="^a")),
    ({"node": {"code": "f($X)"}}, "f($X)"),  # under an alias
    ({"node": {"kind": "number", "regex": "1"}}, {"node": {"kind": "number"}}),
    (call(not_inside={"node": {"kind": "class"}}), call(not_inside={"node": {"kind": "object"}})),
    (call(not_has={"verbatim": "ok"}), call(not_has={"text": "ok"})),
    (
        {"node": {"code": "f($A, $B)"}, "focus": "$A"},
        {"node": {"code": "f($A, $B)"}, "focus": "$B"},
    ),
    ("f($X)", "f(...)"),
    ("function f() { $...A; g() }", "function f() { ...; g() }"),
    ({"match": "f($A, $B)", "focus": "$A"}, {"match": "f($A, $B)", "focus": "$B"}),
    ("g()", {"match": "f(g(), $B)", "focus": "$B"}),
    (call(not_inside="g(...)"), {"match": "h(g(f($X)))", "not-inside": "g(...)"}),
    (call(not_="f(1)"), {"match": "f($X) > 1", "not": "f(1)"}),
    (
        {"match": "f($A, $B)", "not-has": "g($A)"},
        {"match": "f($B, $A)", "not-has": "g($A)"},
    ),
    ({"match": "$F()", "where": {"$F": "^eval$"}}, "eval()"),  # const e = eval; e()
    (where(above=5), where(at_least=5)),
    (call(paths=["src/**"]), call(paths=["src"])),
    (call(paths=["src/**", "!src/a.ts"]), call(paths=["src/*.ts"])),
    (call(exclude=["old"]), call(paths=["src/**"])),
    (call(files="source"), call(paths=["src/**"])),
]


@pytest.mark.parametrize(("wide", "narrow"), STRICTLY_WIDER)
def test_a_wider_rule_covers_a_narrower_one_and_not_the_reverse(wide, narrow):
    assert covers([guard(wide)], guard(narrow))
    assert not covers([guard(narrow)], guard(wide))


@pytest.mark.parametrize(("one", "other"), EQUAL)
def test_two_spellings_of_a_rule_cover_each_other(one, other):
    assert covers([guard(one)], guard(other))
    assert covers([guard(other)], guard(one))


@pytest.mark.parametrize(("wide", "narrow"), UNPROVED)
def test_a_near_miss_is_not_proved(wide, narrow):
    assert not covers([guard(wide)], guard(narrow))


def test_an_ellipsis_takes_keyword_arguments_and_a_hole_does_not():
    narrow = guard("get($URL, verify=False)", "python")
    assert covers([guard("get($URL, ...)", "python")], narrow)
    assert covers([guard("get(..., verify=$V)", "python")], narrow)
    assert not covers([guard("get($URL, $OTHER)", "python")], narrow)


def test_a_lower_severity_covers_nothing():
    error, warning = guard("f()"), guard("f()", front="severity: warning")
    assert covers([error], warning)
    assert not covers([warning], error)


def test_several_guards_cover_one_between_them():
    narrow = guard({"match": ["f()", "g()"], "paths": ["a/**", "b/**"]})
    wide = [guard({"match": "f()", "paths": [glob]}) for glob in ("a/**", "b/**")]
    wide += [guard({"match": "g()", "files": files}) for files in ("tests", "source")]
    assert covers(wide, narrow)
    assert not any(covers([*wide[:i], *wide[i + 1 :]], narrow) for i in range(len(wide)))


def test_settings_narrow_a_guard():
    whole = guard("f()")
    part = whole._replace(narrowed=(Scope(exclude=("old/**",)),))
    assert covers([whole], part)
    assert covers([part], part)
    assert not covers([part], whole)


def test_options_count_by_their_values():
    rule = call(where={"$X": {"one-of": {"option": "names"}}})
    few, many = (guard(rule, front=f"options: {{names: {names}}}") for names in ("[a]", "[a, b]"))
    assert covers([many], few)
    assert not covers([few], many)


def test_every_built_in_guard_covers_itself(project):
    opened = open_project(project.write({"guardlint.toml": ""}).root, cache=False)
    guards = [*opened.guards([each.id for each in opened.lessons]), guard({"text": "a+"})]
    assert all(covers([each], each) for each in guards)
