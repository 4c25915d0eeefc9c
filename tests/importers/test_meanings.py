"""An imported rule flags what its own tool flags. In each file, `!` ends a line to flag."""

import json

import pytest
import yaml


def agrees(project, source, text, files):
    """Import, and compare the flagged lines with the marked ones. The gate's tests must pass too."""
    project.write({"guardlint.toml": "builtin = false\n", source: text})
    done = project.run("import", source)
    assert done.returncode == 0, done.stdout + done.stderr
    assert project.run("test").returncode == 0, done.stdout
    project.write({name: code.replace(" !\n", "\n") for name, code in files.items()})
    marked = {
        (name, number)
        for name, code in files.items()
        for number, line in enumerate(code.split("\n"), 1)
        if line.endswith(" !")
    }
    assert {(each.path, each.line) for each in project.check().findings} == marked
    return True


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


def test_ruffs_bans_keep_their_ignored_files(project):
    settings = """
[tool.ruff.lint]
flake8-tidy-imports.banned-api = {"os.getenv".msg = "Use settings.", cgi.msg = "It is gone."}
per-file-ignores = {"tools/*.py" = ["TID"], "conf.py" = ["TID251"], "a.py" = ["E501"]}
"""
    code = "import os as o\nfrom os import getenv !\ngetenv()\no.getenv !\nimport cgi.x !\n"
    files = {"a.py": code + "def f(os): os.getenv\n", "tools/x/a.py": "import cgi\n"}
    assert agrees(project, "pyproject.toml", settings, files | {"x/conf.py": "import cgi\n"})


def test_eslints_bans_keep_their_exceptions_and_overrides(project):
    paths = [
        "fs",
        {"name": "lib", "importNames": ["old"]},
        {"name": "db", "allowTypeImports": True},
    ]
    rules = {
        "no-restricted-imports": [2, {"paths": paths, "patterns": ["ui/*", "!ui/ok"]}],
        "no-restricted-globals": ["warn", "event"],
        "no-restricted-properties": ["error", {"object": "Math", "property": "pow"}],
    }
    overrides = [{"files": "*.test.ts", "rules": {"no-restricted-imports": "off"}}]
    code = """\
import "fs" !
import "fs/promises"
require("fs")
export * from "lib" !
import { old as a } from "lib" !
import { fresh as old } from "lib"
import type { A } from "db"
import { B } from "db" !
import c from "UI/a/b" !
import d from "ui/ok"
use(event) !
let e: event
function f(event) { return [event, a.event] }
const { pow } = Math !
"""
    settings = "// ours\n" + json.dumps({"rules": rules, "overrides": overrides})
    assert agrees(
        project, ".eslintrc.json", settings, {"a.ts": code, "x/a.test.ts": 'import "fs"\n'}
    )


def test_depguard_and_forbidigo_keep_their_files_and_exclusions(project):
    settings = r"""
linters:
  settings:
    depguard:
      rules:
        main:
          files: [$all, "!$test"]
          deny: [{pkg: io/ioutil, desc: Use os.}, {pkg: log$}]
        core: {files: ["**/core/**"], allow: [$gostd]}
    forbidigo:
      forbid: [{pattern: ^fmt\.Print.*$, msg: Log it.}, ^panic$]
  exclusions:
    rules: [{path: ^cmd/, linters: [forbidigo]}]
"""
    code = 'package a\nimport (\n"io/ioutil" !\n"log" !\n"log/slog"\n"a.io/b"\n)\n'
    files = {
        "a.go": code + "func f() {\nfmt.Println() !\npanic(1) !\nx.panic()\n}\n",
        "a_test.go": code.replace(" !", ""),
        "cmd/a.go": "package a\nfunc f() { panic(1) }\n",
        "core/a.go": 'package a\nimport "os"\nimport "a.io/b" !\n',
    }
    assert agrees(project, ".golangci.yml", settings, files)


def test_an_exclusion_of_all_but_some_paths_keeps_only_those(project):
    settings = "linters:\n  enable: [forbidigo]\n  exclusions:\n"
    settings += "    rules: [{path-except: ^pkg/db/, linters: [forbidigo]}]\n"
    code = "package a\nfunc f() { println() } !\n"
    files = {"pkg/db/x/a.go": code, "pkg/a.go": code.replace(" !", "")}
    assert agrees(project, ".golangci.yml", settings, files)


def test_clippys_bans_follow_imports_and_one_that_needs_types_is_skipped(project):
    settings = """
disallowed-methods = [{path = "std::env::var", reason = "Use the config."}, "std::time::Instant::now"]
disallowed-types = ["std::sync::Mutex"]
disallowed-macros = ["std::dbg"]
"""
    code = """\
use std::{env, time::Instant};
use std::sync::Mutex; !
fn f(a: Mutex<u8>) { !
    env::var("a"); !
    Instant::now(); !
    dbg!(a); !
    other::var("a");
}
"""
    assert agrees(project, "clippy.toml", settings, {"a.rs": code})
    project.write({"clippy.toml": 'disallowed-methods = ["std::vec::Vec::leak"]\n'})
    assert "receiver" in project.json("import", "clippy.toml")["skipped"][0]["reason"]
