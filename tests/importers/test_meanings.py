"""An imported rule flags what its own tool flags. In each file, `!` ends a line to flag."""

import json

import pytest
import yaml

from imported import agrees


def semgrep(formula, language="python"):
    rule = {"id": "rule", "languages": [language], "message": "No.", **yaml.safe_load(formula)}
    return json.dumps({"rules": [rule]})


def with_test(key, value, pattern="f($X)"):
    return f"patterns: [pattern: '{pattern}', metavariable-{key}: {{metavariable: $X, {value}}}]"


SEMGREP = [
    (
        'patterns: [pattern: "$V = f()\\n...\\n$V.x", '
        'pattern-not: "$V = f()\\n...\\nif $V:\\n  ...\\n...\\n$V.x"]',
        "a = f()\nif a: a.x\nb = f() !\nif c: b.x\n",
    ),
    (
        'patterns: [pattern: "$V = f()\\n...\\n$V.x", '
        'pattern-not: "$V = f()\\n...\\nif <... $V ...>:\\n  ...\\n..."]',
        "a = f()\nif a and a.x: g()\nb = f()\nif not b: g()\nelse: b.x\nc = f() !\nc.x\n",
    ),
    (
        "patterns: [pattern-inside: 'g($A, $B)', pattern: f(...), focus-metavariable: $B]",
        "g(f(), 1)\ng(1, [\nf()]) !\n",
    ),
    ("pattern: '$X = {...}'", "a = {} !\nb = {1: 2} !\nc = {1} !\nd = []\n"),
    ("pattern: 'f(..., **$K)'", "f(a, b=1, **c) !\nf(a)\n"),
    ("pattern: 'f($X: int)'", "f(1) !\nf('a')\n"),
    ('pattern: "@a(...)\\ndef $F(): ..."', "@a !\ndef f(): pass\n@b\ndef g(): pass\n"),
    (
        'patterns: [pattern: "$V = f()\\n...\\n$V.x", pattern-not: "$V = f()\\n...\\nif $V:\\n  ...\\n..."]',
        "a = f()\nif a: g()\na.x\nb = f()\nif b: b.x\nc = f() !\nc.x\nif c: g()\nend()\n",
    ),
    (with_test("regex", "regex: a|b"), "f(ab) !\nf(b) !\nf(cb)\nf('a')\n"),
    (with_test("regex", "regex: '(?i)\"a'"), 'f("Ab") !\nf(a)\n'),
    (with_test("comparison", "comparison: '$X > 0o10 or $X in [1, 2]'"), "f(9) !\nf(8)\nf(2) !\n"),
    (with_test("comparison", "comparison: not (1 < $X and $X < 5)"), "f(1) !\nf(2)\nf(5) !\n"),
    (with_test("pattern", "pattern: g()"), "f(g()) !\nf(1 + g()) !\nf(h())\n"),
    (with_test("pattern", "patterns: [pattern-not: a]", "o.$X()"), "o.a()\no.ab() !\n"),
    (with_test("type", "type: Pool"), "a = Pool()\nf(a) !\nf(b)\n"),
    ("""pattern: f("=~/^a/i")""", "f('Ab') !\nf('ba')\n"),
    ("pattern-regex: '# ?old'", "a  # old !\nb\n"),
    ("patterns: [pattern: f(...), pattern-not-regex: safe]", "f(a) !\nf(safe)\n"),
    ("patterns: [pattern: f(...), pattern: g(...)]", "f(\ng()) !\ng(\nf()) !\nf()\n"),
    ("patterns: [pattern-inside: f(...), pattern: g(...)]", "f(\ng()) !\ng(\nf())\n"),
    (
        "patterns: [pattern-either: [pattern: a($X), pattern: b()], focus-metavariable: $X]",
        "a(\n1) !\nb()\n",
    ),
    (
        "patterns: [patterns: [pattern: f($X), focus-metavariable: $X], pattern-not: g()]",
        "f(g())\nf(h()) !\n",
    ),
    (
        "patterns: [pattern: f(), pattern-either: [pattern-inside: a(...), pattern-inside: b(...)]]",
        "a(f()) !\nb(f()) !\nc(f())\n",
    ),
    ("match: {all: [f($X), not: f(a1)], where: [{metavariable: $X, regex: a}]}", "f(a) !\nf(a1)\n"),
    ('pattern: "def $F():\\n  ...\\n  a()"', "def f(): !\n  a()\n  b()\ndef g():\n  b()\n"),
    ('pattern: "def $F():\\n  a()"', "def f():\n  a()\n  b()\ndef g(): !\n  a()\n"),
    (
        'pattern: "class $C:\\n  def a(s): ...\\n  n = 1"',
        "class A: !\n  n = 1\n  m = 2\n  def a(s): pass\nclass B:\n  def a(s):\n    n = 1\n",
    ),
]


@pytest.mark.parametrize(("formula", "code"), SEMGREP)
def test_a_semgrep_rule_keeps_its_meaning(project, formula, code):
    assert agrees(project, "rules.yml", semgrep(formula), {"a.py": code})


@pytest.mark.parametrize(
    ("formula", "code"),
    [
        ("pattern: var $X = f()", "let a = f() !\nconst b = f() !\nc = f()\n"),
        ("pattern: 'f({})'", "f({a: 1}) !\nf(1)\n"),
        ("pattern: 'if (a) { ... f(); }'", "if (a) { f(); g(); } !\nif (a) { g(); }\n"),
        ("""pattern: 'import $X from "m"'""", 'import a from "m" !\nimport {b} from "m"\n'),
    ],
)
def test_a_semgrep_rule_for_javascript_covers_typescript(project, formula, code):
    assert agrees(project, "rules.yml", semgrep(formula, "js"), {"a.js": code, "a.ts": code})


def test_a_semgrep_switch_may_have_other_cases(project):
    rule = semgrep('pattern: "switch $V {\\ncase 2:\\n  ...\\n}"', "go")
    code = "package a\nfunc f() {\nswitch v { !\ncase 1:\ncase 2: g()\ncase 3:\n}\n"
    code += "switch v {\ncase 1:\n}\n}\n"
    assert agrees(project, "rules.yml", rule, {"a.go": code})


def test_an_if_with_a_statement_of_its_own_is_next_to_nothing(project):
    rule = semgrep('pattern: "if $X {...}\\nif $X {...}"', "go")
    code = "package a\nfunc f() {\nif a {} !\nif a {}\nif b {}\nif b = g(); b {}\n}\n"
    assert agrees(project, "rules.yml", rule, {"a.go": code})


def test_semgreps_dots_enter_a_switch_and_a_callback(project):
    formula = (
        'patterns: [pattern: "$F := open()", pattern-not-inside: "$F := open()\\n...\\n$F.Close()"]'
    )
    code = """\
package a
func f() {
a := open()
defer func() { a.Close() }()
b := open()
switch k { case 1: b.Close() }
c := open() !
}
"""
    assert agrees(project, "rules.yml", semgrep(formula, "go"), {"a.go": code})


STEPS = """\
- run: make {0}
- run: make {1}
  shell: bash
- run: ${{{{ matrix.command }}}} {2}
- with: {3}
    cache: true
- with: {4}
    cache: true
    key: "a\\nb"
"""


@pytest.mark.parametrize(
    ("formula", "marked"),
    [
        ("pattern: '- run: $X'", {0, 2}),
        ("pattern: 'run: $X'", {0, 1, 2}),
        ('pattern: "- ...\\n  shell: bash"', {1}),
        ('pattern: "with:\\n  cache: true"', {3}),
        ('pattern: "with:\\n  ...\\n  cache: true"', {3, 4}),
        (with_test("regex", "regex: '.*matrix'", "run: $X"), {2}),
        ('patterns: [pattern: "run: $X\\n...", pattern-not: "run: $X\\nshell: $S\\n..."]', {0, 2}),
        (r"""pattern: 'with: {cache: true, key: "=~/a\\s/"}'""", {4}),
    ],
)
def test_a_semgrep_mapping_has_only_the_keys_that_are_written(project, formula, marked):
    code = STEPS.format(*("!" if number in marked else "" for number in range(5)))
    project.write({".gitignore": "rules.yml\n"})
    assert agrees(project, "rules.yml", semgrep(formula, "yaml"), {"a.yml": code})


def test_semgreps_paths_and_ignore_file_become_the_scope(project):
    rule = semgrep("{pattern: f(), paths: {include: [src/*.py], exclude: [a_*]}}")
    files = {"x/src/a.py": "f() !\n", "src/a_b.py": "f()\n", "src/old.py": "f()\n", "a.py": "f()\n"}
    assert agrees(project.write({".semgrepignore": "# why\nold.py\n"}), "rules.yml", rule, files)


@pytest.mark.parametrize(
    ("source", "fixed"),
    [
        (semgrep("{pattern: f($X), fix: g($X)}"), "g(1)"),
        (
            semgrep(
                "{patterns: [pattern: f($X), focus-metavariable: $X, pattern-not: f(0)], fix: '0'}"
            ),
            "f(0)",
        ),
        ("{id: rule, language: python, rule: {pattern: f($$$A)}, fix: g($$$A)}", "g(1)"),
        ("{id: rule, language: python, rule: {kind: integer, regex: '1'}, fix: '2'}", "f(2)"),
    ],
)
def test_a_fix_comes_along(project, source, fixed):
    project.write({"guardlint.toml": "builtin = false\n", "rules.yml": source, "a.py": "f(1)\n"})
    project.run("import", "rules.yml")
    project.run("check", "--fix", "--unsafe-fixes")
    assert project.read("a.py") == f"{fixed}\n"


@pytest.mark.parametrize(
    ("source", "named"),
    [
        (semgrep("pattern: f()", "ocaml"), "`ocaml`"),
        (semgrep("{pattern: f(), options: {symbolic_propagation: true}}"), "symbolic_propagation"),
        (semgrep(with_test("analysis", "analyzer: entropy")), "metavariable-analysis"),
        (semgrep(with_test("comparison", "comparison: $X % 2 == 0")), "$X % 2 == 0"),
        (semgrep("""pattern: '"..." "..."'"""), "side by side"),
        (semgrep("pattern: cat $F | wc", "bash"), "a pipe"),
        (semgrep("""pattern: 'a: "..."'""", "yaml"), "three dots"),
        (semgrep("pattern: 'a: {b: 1, ...}'", "yaml"), "braces"),
        (semgrep('pattern: "a: |\\n  $X"', "yaml"), "block scalar"),
        (semgrep("patterns: [pattern-not: f()]"), "no positive pattern"),
        (semgrep("pattern-regex: [a]"), "`pattern-regex` is not text"),
        ("{id: a, language: go, rule: {kind: block, range: {}}}", "`range`"),
        ("{id: a, language: go, rule: {matches: b}, utils: {b: {has: {matches: b}}}}", "recursive"),
        ("{id: a, language: go, rule: {kind: lambda}}", "no kind `lambda`"),
    ],
)
def test_what_cannot_be_said_is_skipped_and_named(project, source, named):
    project.write({"guardlint.toml": "builtin = false\n", "rules.yml": source})
    answer = project.json("import", "rules.yml")
    assert answer["imported"] == []
    assert named in str(answer["skipped"])


AST_GREP = {
    "rules/await.yml": """
id: await-in-loop
language: TypeScript
files: [src/*.ts]
ignores: ["**/{gen,old}/**"]
rule:
  pattern: await $X
  inside: {matches: loop, stopBy: {kind: arrow_function}}
constraints: {X: {not: {regex: ^pause}}}
""",
    "rules/log.yml": "{id: log, language: ts, rule: {pattern: console.log($$$)}}",
    "utils/loop.yml": "{id: loop, language: ts, rule: {kind: 'for_in_statement, while_statement'}}",
    "tests/a.yml": "{id: await-in-loop, invalid: ['while (a) await b'], valid: [await b]}",
    "tests/b.yml": """{id: log, invalid: [console.log()], valid: ['console["log"]()']}""",
}
LOOP = "while (a) {\n await b !\n await pause()\n f(async () => await c)\n}\n"


def test_an_ast_grep_project_keeps_its_utilities_scope_and_tests(project):
    config = "{ruleDirs: [rules], utilDirs: [utils], testConfigs: [testDir: tests]}"
    clean = LOOP.replace(" !", "")
    files = {"src/x/a.ts": LOOP, "src/gen/a.ts": clean, "a.ts": clean, "b.tsx": "console.log()\n"}
    files["b.ts"] = "console.log() !\nconsole['log']()\n"
    assert agrees(project.write(AST_GREP), "sgconfig.yml", config, files)
    assert "while (a) await b" in project.read("playbook/await-in-loop.md")


SHAPES = """
ts: {kind: predefined_type, regex: ^any$}
ts: {kind: enum_declaration}
ts: {kind: non_null_expression}
ts: {kind: call_expression, has: {field: function, regex: ^legacy$}}
js: {pattern: await $A, inside: {kind: for_in_statement, stopBy: end}}
js: {kind: string, regex: "http:"}
js: {kind: comment, regex: FIXME}
python: {kind: except_clause, not: {has: {kind: identifier}}}
python: {all: [pattern: print($A), inside: {kind: function_definition, stopBy: end}]}
python: {kind: wildcard_import}
python: {kind: class_definition, has: {field: name, regex: ^Old}}
go: {kind: defer_statement, inside: {kind: for_statement, stopBy: end}}
go: {kind: function_declaration, has: {field: name, regex: ^init$}}
rust: {kind: unsafe_block}
java: {kind: catch_clause, has: {kind: catch_type, regex: Throwable, stopBy: end}}
"""


def test_a_rule_of_kinds_gets_examples_in_a_project_that_keeps_it(project):
    rules = [
        {"id": f"rule-{number}", "language": language, "rule": rule}
        for number, line in enumerate(SHAPES.strip().split("\n"))
        for language, rule in yaml.safe_load(line).items()
    ]
    project.write({"guardlint.toml": "builtin = false\n", "rules.yml": yaml.safe_dump_all(rules)})
    done = project.run("import", "rules.yml")
    assert "15 rules imported" in done.stdout
    assert project.run("test").returncode == 0, done.stdout
