"""A rule means the mistake, not one spelling of it."""

import pytest

from harness import findings, lines
from tables import Row, table

TS, JS, PY, GO = "typescript", "javascript", "python", "go"


def go(body, head=""):
    return f"package a\n{head}\nfunc f() {{\n{body}\n}}\n"


MATCHES = [
    # members
    (TS, "$X.rowCount", "r?.rowCount"),
    (TS, "$X.rowCount", "r['rowCount']"),
    (TS, "$X.rowCount", "r?.[`rowCount`]"),
    (TS, "$X.rowCount", "const K = 'rowCount'; r[K]"),
    (TS, "$X.rowCount", "const { rowCount } = r; use(rowCount)"),
    (TS, "$X.rowCount", "const { rowCount: n = 0 } = r"),
    (TS, "$X.rowCount", "const { 'rowCount': n } = r"),
    (TS, "$X.rowCount", "const { ['rowCount']: n } = r"),
    (TS, "$X.rowCount", "function f({ rowCount = 1 }: R) {}"),
    (JS, "$X.rowCount", "q.then(({ rowCount }) => rowCount)"),
    (TS, "$X.rowCount", "({ rowCount } = r)"),
    (TS, '$X["rowCount"]', "r.rowCount"),
    (TS, "a.b.c", "const { b: { c } } = a"),
    (TS, "process.env", "const { env } = process"),
    (TS, "r.rowCount > 0", "((r as any)!.rowCount satisfies number) > (0)"),
    (TS, "$X as any", "f(x as any)"),
    (TS, "$X!", "x!.y"),
    (TS, "api.get(...)", "await api.get<T>(x)"),
    (TS, "await api.get(...)", "await api.get<T>(x)"),
    (TS, "g($X)", "!g<T>(y)"),
    (TS, "db.$queryRaw`...`", "db.$queryRaw<Row>`a`"),
    (TS, "sql`...`", "sql<{a: string}[]>`select 1`"),
    (TS, "sql`...`", "sql`select ${a} from b`"),
    (TS, "catch ($E) { }", "try {} catch {}"),
    (PY, 'g(f"...")', "g(f'a{b}'); g('c')"),
    (PY, "f($A, ...)", "f(k=1, *x)"),
    (PY, "lambda $X: ...", "def f(a): return lambda b: b"),
    (GO, 'import "shop/db"', 'package a\nimport "shop/db/pool"'),
    (GO, "type $T struct { ... }", "package a\ntype (\nA struct {}\nB int\n)"),
    (TS, "return", "function f() { return }"),
    (TS, "const [$A, $B] = useState(0)", "const [n, setN] = useState<number>(0)"),
    (JS, "name = $X", "class A { name = 1 }"),
    (JS, "child_process.exec(...)", "import { default as cp } from 'child_process'; cp.exec(1)"),
    (JS, "fs.rm(...)", "const { default: x } = await import('fs'); x.rm(1)"),
    (PY, "time.sleep(5)", "A = 5\nB = A\ntime.sleep(B)"),
    (TS, "process.env.$X", "const { env } = process; env.A"),
    (TS, "var $X = $Y", "var a = 1, b = 2"),
    (TS, "any", "let a: any = 1"),
    (TS, "Promise<any>", "function f(): Promise<any> {}"),
    (TS, "interface $I { ... }", "interface A<T> extends B { a: 1 }"),
    (TS, "f(...)", "a && !await f<T>(1)"),
    (TS, "sql`...`", "sql<Array<Pick<A, 'b'>>>`a`"),
    (TS, "f({a: 1})", "f({['a']: 1})"),
    (TS, "$S.replace(/.../, ...)", "s.replace(/a+/g, '')"),
    (TS, "for (...) { ... }", "for (const a of b) c()"),
    (JS, "<$T alt=$A ...>...</$T>", "x = <b id='1' alt={a}>c</b>"),
    (PY, "def $F($V):\n  ...\n  open($V)", "def f(p):\n  with open(p) as g: pass"),
    (PY, "assert $X", "assert a, 'why'"),
    (GO, "$X = $X", go("a = a")),
    (GO, "$C <- $X", go("c <- 1")),
    (GO, "const $X = 1", "package a\nconst (\na = 1\nb = 2\n)"),
    (GO, "*http.Request", "package a\nfunc f(r *http.Request) {}"),
    (GO, "interface{}", "package a\nfunc f(r interface{}) {}"),
    (GO, "f(0o777)", go("f(0777)")),
    (TS, "import { a } from 'm'", "export { default, a } from 'm'"),
    (TS, "new Foo()", "new Foo"),
    (TS, "f(1000)", "f(1_000)"),
    (TS, "f('a', 1)", 'f(\n  "a", // why\n  1,\n)'),
    (TS, "f('ab')", "f('a' + 'b')"),
    (TS, "f({a: 1})", "f({b: 2, 'a': 1})"),
    (TS, "f({..., a: $X, ...})", "f({a})"),
    (TS, "f(...$ARGS)", "f(...rest)"),
    (TS, "f(`...${$X}...`)", "f(`a ${b} c`)"),
    (TS, "a. ... .z()", "a.b().c.z()"),
    (TS, "cy. ... .wait($N)", "cy.wait(1)"),
    (TS, "$X = 1", "const x: number = 1"),
    (TS, "var $X = $Y", "var x = 1"),
    (TS, "secret: $V", "f({secret: 1})"),
    # aliases
    (TS, "fs.readFileSync(...)", "import { readFileSync as r } from 'node:fs'; r(1)"),
    (TS, "fs.readFileSync(...)", "import * as x from 'fs'; x.readFileSync(1)"),
    (TS, "fs.readFileSync(...)", "import x from 'fs'; x.readFileSync(1)"),
    (TS, "fs.readFileSync(...)", "import x = require('fs'); x.readFileSync(1)"),
    (JS, "fs.readFileSync(...)", "const x = require('fs'); x.readFileSync(1)"),
    (JS, "fs.readFileSync(...)", "const { readFileSync: r } = require('fs'); r(1)"),
    (JS, "fs.readFileSync(...)", "const r = require('fs').readFileSync; r(1)"),
    (JS, "fs.readFileSync(...)", "require('fs').readFileSync(1)"),
    (JS, "fs.promises.rm(...)", "const { rm } = await import('node:fs/promises'); rm(1)"),
    (TS, "test.only(...)", "import { test as t } from 'vitest'; t.only('a')"),
    (TS, "console.log(...)", "const { log } = console; log(1)"),
    (TS, "console.log(...)", "const a = console.log; const b = a; b(1)"),
    (TS, "console.log(...)", "const c = console; c.log(1)"),
    (PY, "time.sleep(...)", "from time import sleep as s\ns(1)"),
    (PY, "time.sleep(...)", "import time as t\nt.sleep(1)"),
    (PY, "time.sleep(...)", "from time import *\nsleep(1)"),
    (PY, "time.sleep(...)", "import time\nnap = time.sleep\nnap(1)"),
    (PY, "time.sleep(...)", "def f():\n  from time import sleep\n  sleep(1)"),
    (PY, "time.sleep(...)", "def f(time): time.sleep(1)"),
    (PY, "time.sleep(...)", "from time import sleep as é\né(1)"),
    (
        PY,
        "time.sleep(...)",
        "from time import sleep\nclass A:\n  sleep = 1\n  def f(self): sleep(1)",
    ),
    (PY, "$M.sleep(...)", "from time import sleep\nsleep(1)"),
    (PY, "os.path.join(...)", "from os import path as p\np.join(a)"),
    (PY, "os.path.join(...)", "import os.path as p\np.join(a)"),
    (PY, "os.environ", "from os import environ\nenviron['A']"),
    (PY, "datetime.datetime.utcnow()", "from datetime import datetime\ndatetime.utcnow()"),
    (PY, "datetime.utcnow()", "from datetime import datetime as dt\ndt.utcnow()"),
    (
        PY,
        "json.loads(...)",
        "try:\n  import json as j\nexcept ImportError:\n  j = None\nj.loads(x)",
    ),
    (GO, "time.Sleep($D)", go("tm.Sleep(1)", 'import tm "time"')),
    (GO, "time.Sleep($D)", go("Sleep(1)", 'import . "time"')),
    (GO, "time.Sleep($D)", go("nap := time.Sleep\nnap(1)", 'import "time"')),
    (GO, "rand.IntN(...)", go("r.IntN(1)", 'import (r "math/rand/v2")')),
    # names bound once
    (PY, 'f("md5")', "A = 'md5'\nf(A)"),
    (PY, "f(x=True)", "on = True\nf(x=on)"),
    (PY, 'E(f"...{$X}...")', "def g(i):\n  m = f'a {i}'\n  E(m)"),
    (PY, 'E("...".format(...))', "m = 'a {}'.format(i)\nE(m)"),
    (TS, "$P.catch(() => [])", "const none = () => []; p.catch(none)"),
    (TS, "$P.catch(() => [])", "function none() { return [] }\np.catch(none)"),
    (TS, "$F(() => { risky() })", "function go() { risky() }\nrun(go)"),
    (GO, 'f("a")', go("f(k)", "const k = `a`")),
    (GO, "f(2)", go("a, b := 1, 2\nf(b)")),
    # arguments
    (PY, "f(..., 1)", "f(1, 2, 1)"),
    (PY, "f(a=1, b=2)", "f(b=2, a=1,)"),
    (PY, "f(..., a=1, ...)", "f(0, a=1, **k)"),
    (PY, "f($...A, 2, $...A)", "f(1, 2, 1)"),
    (PY, "f($A, $A)", "f(x.y, (x . y))"),
    (PY, "f($_, $_)", "f(1, 2)"),
    (PY, "f($X)", "f(x for x in y)"),
    (PY, 'f("...")', "f('a' 'b')"),
    (PY, 'f("$X", "$X")', "f('a', \"a\")"),
    (PY, 'f("wait...")', "f('wait...')"),
    (PY, 'f("a $X b")', "f('a $X b')"),
    (PY, "f(<... secret ...>)", "f(a + g(secret))"),
    (PY, "{..., 'a': 1, ...}", "{'b': 2, 'a': 1}"),
    (PY, "[..., 1]", "[2, 1]"),
    (PY, "$A == $A", "x == x"),
    (PY, "type($M).x = $V", "type(m).x = 1"),
    (GO, "f($X...)", go("f(xs...)")),
    (GO, "tls.Config{..., Skip: true, ...}", go("_ = &tls.Config{A: 1, Skip: true}")),
    (GO, "f($X)", go("f[int](x)")),
    # statements
    (
        TS,
        "catch { return [] }",
        "try { a() } catch (e: unknown) { return [] as A[]; } finally { b() }",
    ),
    (TS, "catch { ... }", "try { a() } catch (e) { }"),
    (TS, "catch ($E) { ... log($E) ... }", "try {} catch (e) { if (a) { x = log(e) } b() }"),
    (TS, "try { ... } catch { return [] }", "try { a() } catch (e) { return [] } finally { b() }"),
    (TS, "if ($C) { return }", "if (a) return; else b()"),
    (TS, "if (...) { ... }", "if (a) b()"),
    (TS, "for (...) { ... }", "for (let i = 0; i < 1; i++) b()"),
    (TS, "for (const $X of $Y) { ... }", "for (const a of b) c()"),
    (TS, "switch ($X) { ... }", "switch (a) { case 1: b() }"),
    (TS, "$F = open(); ...; $F.close()", "const f = open(); g(); if (a) { f.close() }"),
    (TS, "const $X = 1;\nuse($X);", "export const x = 1; use(x)"),
    (TS, "throw new Error(...)", "throw new Error('a');"),
    (PY, "except Exception: pass", "try: a\nexcept Exception as e:\n  pass\nfinally: b"),
    (PY, "except $T as $E:\n  ...", "try: a\nexcept (A, B) as e: b"),
    (PY, "try:\n  ...\nexcept:\n  ...", "try: a\nexcept A: b\nexcept: c"),
    (PY, "if $C:\n  b()", "if a: x\nelif c: b()"),
    (PY, "with open(...): ...", "with a() as b, open(f) as g: c"),
    (PY, "with ...: ...", "with a: c"),
    (PY, "$F = open(...)\n...\n$F.read()", "f = open(a)\nfor x in y:\n  z = f.read()"),
    (PY, "a()\nb()", "x()\na()\n# why\nb()"),
    (PY, "return ...", "def f(): return"),
    (PY, "raise E(...)", "raise E(1) from e"),
    (
        GO,
        "if err != nil { return nil }",
        go("if err := g(); err != nil {\nreturn nil\n} else { h() }"),
    ),
    (GO, "$F, $_ := os.Open(...)\n...\n$F.Close()", go("f, err := os.Open(a)\ndefer f.Close()")),
    (GO, "for ... { ... }", go("for i := range xs { g() }")),
    (GO, "return ..., nil", go("return 1, 2, nil")),
    (GO, "go $F(...)", go("go g(1)")),
    # definitions
    (TS, "function $F(...) { ... }", "export async function f<T>(a: T): Promise<T> { return a }"),
    (TS, "function f($A) { return $A }", "const f = async (a: A) => a"),
    (TS, "function ($A) { return 1 }", "g(a => 1)"),
    (JS, "($A) => 1", "g(function (a = 2) { return 1 })"),
    (TS, "(...) => ...", "g(() => { a(); b() })"),
    (TS, "async function $F(...) { ... }", "class A { @d() private async m() {} }"),
    (TS, "@Get(...) $M(...) { ... }", "class A { @Auth() @Get('/') m() {} }"),
    (TS, "@Get(...)", "class A { @Get('/') m() {} }"),
    (TS, "@Injectable() class $C { ... }", "@Injectable() export class A {}"),
    (JS, "class $C extends Base { ... }", "class A extends Base { m() {} }"),
    (TS, "class $C extends Base { ... }", "class A<T> extends Base<T> implements I { m() {} }"),
    (TS, "class $C { ... render() { ... } ... }", "class A { x = 1; render() {} }"),
    (PY, "def $F(...): ...", "@d\nasync def f(a: int = 1) -> int:\n  return a"),
    (PY, "def $F(..., $A=[], ...): ...", "def f(a, b: list = [], *c): pass"),
    (PY, "def $F($A):\n  return $A", "def f(a: int): return a"),
    (PY, "@app.route(...)\ndef $F(...): ...", "@other\n@app.route('/')\n@last\ndef f(): pass"),
    (PY, "@pytest.mark.skip", "from pytest import mark\n@mark.skip\ndef f(): pass"),
    (PY, "class $C(Base): ...", "class A(Mixin, Base, meta=M): pass"),
    (
        PY,
        "class $C:\n  ...\n  def save(...): ...\n  ...",
        "class A(B):\n  x = 1\n  def save(s): pass",
    ),
    (PY, "lambda $X: $X", "f(lambda a: a)"),
    (
        GO,
        "func $F(..., $C context.Context, ...) { ... }",
        "package a\nfunc g(a, b context.Context) error {}",
    ),
    (GO, "func ($R *S) $M(...) { ... }", "package a\nfunc (s *S) M() {}"),
    (GO, "type $T struct { ... }", "package a\ntype A struct { a int }"),
    # imports
    (PY, "import os", "import sys, os as o"),
    (PY, "import os", "from os.path import join"),
    (PY, "import app.db", "from app import db"),
    (PY, "from os import path", "from os import (sep, path as p)"),
    (PY, "from $M import *", "from a.b import *"),
    (TS, "import 'lodash'", "import { a } from 'lodash'"),
    (TS, "import 'fs'", "const fs = require('node:fs')"),
    (TS, "import $X from 'lodash'", "import * as _ from 'lodash'"),
    (TS, "import { a } from 'm'", "import d, { b, a as c } from 'm'"),
    (TS, "import { a } from 'm'", "const { a } = require('m')"),
    (TS, "import { a } from 'm'", "export { a } from 'm'"),
    (TS, "import ... from '$M'", "import d from 'm'"),
    (GO, 'import "log"', 'package a\nimport (\n"fmt"\nl "log"\n)'),
    # JSX
    (JS, '<a target="_blank">...</a>', 'x = <a href={h} target="_blank">R and D</a>'),
    (JS, "<img alt={$A} />", 'x = <img src="s" alt="" />'),
]

MISSES = [
    (TS, "$X.rowCount", "// r.rowCount\nf('r.rowCount', { rowCount: 1 }, r.rowCounts, rowCount)"),
    (TS, "$X.rowCount", "let k = 'rowCount'; k = 'other'; r[k]"),
    (TS, "$X.rowCount", "const { other: rowCount } = r; r[rowCount]"),
    (TS, "$X?.rowCount", "r.rowCount"),
    (TS, "$X as any", "f(x as string, y)"),
    (TS, "var $X = $Y", "const x = 1"),
    (TS, "f({})", "f({a: 1})"),
    (TS, "f($A)", "f(1, 2); f()"),
    (TS, "f('...')", "f(`a${b}`)"),
    (TS, "eval", "a.eval; ({ eval: 1 })"),
    (TS, "fs.rm(...)", "import { rm } from 'fs'; function f(rm) { rm(1) }"),
    (TS, "fs.rm(...)", "import { rm } from 'fs'; { const rm = g(); rm(1) }"),
    (TS, "fs.rm(...)", "import { rm } from 'fs'; try {} catch (rm) { rm(1) }"),
    (TS, "fs.rm(...)", "import { rm } from 'fs'; for (const [rm] of a) rm(1)"),
    (TS, "fs.rm(...)", "import { rm } from 'other'; rm(1)"),
    (TS, "catch { return [] }", "try {} catch (e) { log(e); return [] }"),
    (TS, "catch { return [] }", "try {} catch { return [1] }"),
    (TS, "async function $F(...) { ... }", "function f() {}"),
    (TS, "import { a } from 'm'", "import { b as a } from 'm'"),
    (TS, "a(); ...; b()", "a(); later(() => { b() })"),
    (TS, "$X++", "++a"),
    (TS, "a(); b()", "a(); c(); b()"),
    (PY, "time.sleep(...)", "from time import sleep\ndef f(sleep): sleep(1)"),
    (PY, "time.sleep(...)", "from time import sleep\ndef f():\n  sleep = g()\n  sleep(1)"),
    (PY, "time.sleep(...)", "from time import sleep\n[sleep(1) for sleep in fs]"),
    (PY, "time.sleep(...)", "from time import sleep\nf(lambda sleep: sleep(1))"),
    (PY, "time.sleep(...)", "from time import *\ndef sleep(x): pass\nsleep(1)"),
    (PY, "time.sleep(...)", "from firmware.time import sleep\nsleep(1)"),
    (PY, "time.sleep(...)", "from .time import sleep\nsleep(1)"),
    (PY, "a.b", "a['b']"),
    (PY, 'f("md5")', "a = 'md5'\nif c: a = 'sha'\nf(a)"),
    (PY, 'f("md5")', "a = 'md5'\ndef g():\n  global a\n  a = b\nf(a)"),
    (PY, "f(a=1)", "f(a=1, b=2); f(1)"),
    (PY, "f($A, $A)", "f(1, 2)"),
    (PY, "f(..., 1)", "f(1, 2)"),
    (PY, "x[1:]", "x[:1]"),
    (PY, "except: ...", "try: a\nexcept A: b"),
    (PY, "import os", "import osx\nfrom a import os"),
    (PY, "a = b\nb = a\nf(1)", "a = b\nb = a\nf(a)"),
    (GO, "time.Sleep($D)", go("tm := g()\ntm.Sleep(1)", 'import tm "time"')),
    (GO, "f(1)", go("a := 1\na++\nf(a)")),
]


@table(Row(pattern, code, language) for language, pattern, code in MATCHES)
def test_the_pattern_finds_this_spelling_once(row):
    assert len(row.lines) == 1


@table(Row(pattern, code, language) for language, pattern, code in MISSES)
def test_the_pattern_leaves_this_code_alone(row):
    assert row.lines == []


def test_a_finding_spans_the_whole_match_in_code_points():
    [found] = findings("$X.rowCount", "log('🧹é', result.rowCount)", TS)
    assert (found.line, found.column, found.end_line, found.end_column) == (1, 11, 1, 26)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_a_file_gives_the_same_findings_however_it_is_saved(bom, newline):
    code = "f(1)  # why\nif a:\n\tf(\n  2)"
    assert [(f.line, f.column, f.end_column, f.fingerprint) for f in findings("f(...)", code)] == [
        (f.line, f.column, f.end_column, f.fingerprint)
        for f in findings("f(...)", bom + code.replace("\n", newline))
    ]


def test_a_stray_latin1_byte_changes_nothing():
    assert lines("f(...)", b"# caf\xe9\nx = 'caf\xe9'\nf(x)\n") == [3]
