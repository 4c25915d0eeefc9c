"""A pattern finds the spellings that mean the same to the language, and no others."""

import pytest

from guardlint import GuardlintError
from harness import findings, lesson
from tables import Row, table


def rows(language, *cases, path=None):
    """Each case is a rule and code, whose lines are flagged if they end in `#!`."""
    for rule, code in cases:
        lines = [n for n, line in enumerate(code.split("\n"), 1) if line.endswith("#!")]
        yield Row(rule, code.replace("#!", "") + "\n", language, path, expected=lines)


def where(pattern, **tests):
    return {"match": pattern, "where": {f"${name}": test for name, test in tests.items()}}


NO_WHERE = {"match": "DELETE FROM $T", "not-has": "WHERE"}
IMPORTS = [
    *rows(
        "python",
        ("import $X.internal", "import a.internal#!\nfrom a.b import internal#!\nimport internal"),
        ("from $X.internal import $Y", "from a.internal import b#!\nfrom a.public import b"),
        (
            where("from shop.$M import $Y", M="^db$"),
            "from shop.db import b#!\nfrom shop.ui import b",
        ),
        ("open(...)", "import builtins\nbuiltins.open(p)#!\nos.open(p)"),
    ),
    *rows(
        "python",
        (
            "import shop.db",
            "from ..db import a#!\nfrom .. import db#!\nfrom . import db\nfrom .db import a",
        ),
        ("shop.db.$_(...)", "from ..db import session as s\nfrom .. import db\ns()#!\ndb.f()#!"),
        ("shop.db.session()", "from ..db import *\nsession()#!"),
        ("from shop.db import $X", "from ..db import a#!\nfrom ...db import a"),
        (where("import $M", M=r"^shop\.db"), "from ..db import a#!\nfrom ..ui import a"),
        (
            "import requests",
            "from .requests import a\nfrom . import requests\nfrom ..requests import a",
        ),
        ("from ..db import $X", "from ..db import a#!\nfrom db import a\nfrom .db import a"),
        path="src/shop/domain/order.py",
    ),
    *rows(
        "typescript",
        (
            'import $X from "../store/orders"',
            'import a from "../store/orders.js"#!\nimport b from "../store/orders/index.js"#!\n'
            'import c from "./orders"',
        ),
        ("db.query(...)", 'import { query } from "../server/db/index.js"\nquery(1)#!'),
        ("ui.draw(...)", 'import { draw } from "."\ndraw(1)#!'),
        (
            'import $X from "lodash"',
            'import a from "lodash/get"#!\nconst b = require("lodash/fp/get")#!\n'
            'import c from "lodash-es"',
        ),
        (
            'import $X from "@aws/s3"',
            'export { a } from "@aws/s3/client"#!\nimport b from "@aws/sqs"',
        ),
        (
            where('import $X from "$M"', M="^lodash$"),
            'import a from "lodash"#!\nimport b from "lodash/get"',
        ),
        path="src/ui/a.ts",
    ),
    *rows(
        "java",
        ("import sun.misc.$C;", "import sun.misc.Unsafe;#!\nimport sun.nio.Other;"),
        ("import $P.*;", "import a.b.*;#!\nimport a.b.C;"),
    ),
    *rows(
        "kotlin",
        (
            "import kotlinx.coroutines.$X",
            "import kotlinx.coroutines.GlobalScope#!\nimport kotlinx.io.A",
        ),
        ("import $P.*", "import a.b.*#!\nimport a.b.C"),
    ),
]
SPELLINGS = [
    *rows(
        "java",
        ("$A + $B", "class A {\nint x = (a.b) + c;#!\nint y = (int) + c;\n}"),
        (
            'serve("")',
            'class A { @Value("x") private String a = ""; private String b = "";\n'
            "void f() { serve(a); }\nvoid g() { serve(b); }#!\n}",
        ),
    ),
    *rows("ruby", ('serve("")', 'a = ""\na << x\nserve(a)\nb = ""\nb.size\nserve(b)#!')),
    *rows(
        "php",
        (
            'serve("")',
            '<?php $a = ""; $b = "";\nf(function () use (&$a, $b) {});\nserve($a);\nserve($b);#!',
        ),
    ),
    *rows(
        "typescript",
        (
            'import $X from "m"',
            'export * from "m";#!\nconst a = require("m").a;#!\nlazy(() => import("m"));#!\nrequire("m");',
        ),
    ),
    *rows(
        "bash",
        (
            "git push ... --force",
            '$DRY_RUN git push -f #!\n$ECHO git push -f\ngit "${opts[@]}" push -f #!\n'
            "git $GIT_OPTS push -f #!\ngit $verb push -f\n! { git push -f; } #!\n"
            "a=$(git push -f) 2>/dev/null && b #!",
        ),
        ("rm -f ...", "$DOCKER rm -f a\n$MAYBE_SUDO rm -f a #!"),
    ),
    *rows(
        "go",
        ("Timeout: 0", "var a = http.Client{Timeout: 0}#!\nvar b = http.Client{Timeout: 1}"),
        ("Route{...}", "type Routes []Route\nvar r = Routes{\n{Path: p},#!\n}"),
        ("Timeout: time.Second", "var a = http.Client{Timeout: time.Second}#!"),
        (
            "Route{..., Public: true, ...}",
            "var r = []Route{\n{Public: true},#!\n{Path: p},\n}\nvar s = []Other{{Public: true}}",
        ),
        ("http.Server{...}", "var s = []*http.Server{\n{Addr: a},#!\n}"),
        ("&Route{...}", "var s = []*Route{\n{},#!\n}\nvar u = []Route{{}}"),
        ("Route{...}", "var s = map[Key][]Route{\n{1}: {\n{},#!\n},\n}"),
        ("Key{1}", "var s = map[Key]Route{\n{1}: {2},#!\n{2}: {1},\n}"),
    ),
    *rows(
        "java",
        (
            "$T $V = $P.acquire();",
            "class A { void f() {\ntry (var b = pool.acquire()) { }#!\ntry (b) { }\n} }",
        ),
        (
            "$V = new Reader(...)",
            "class A { void f() {\ntry (final Reader b = new Reader(p)) { }#!\n} }",
        ),
        (
            {"match": "@Tx(...)", "not": "@Tx(..., timeout = $_, ...)"},
            "class A {\n@Tx void b() {}#!\n@Tx(timeout = 1) void d() {}\n}",
        ),
        ("@Tx", "class A {\n@Tx() void b() {}#!\n}"),
        ("@Timeout(0)", "class A {\n@Timeout(value = 0) int b;#!\n@Timeout(unit = 0) int c;\n}"),
        ("@Timeout(value = 0)", "class A {\n@Timeout(0) int b;#!\n@Timeout(1) int c;\n}"),
        (
            '@Suppress("all")',
            'class A {\n@Suppress({"all"}) int b;#!\n@Suppress(value = {"all"}) int c;#!\n}',
        ),
        ('@Suppress({..., "all", ...})', 'class A {\n@Suppress("all") int b;#!\n}'),
        ("Instant.now", "class A {\nObject s = Instant::now;#!\n}"),
        ("Instant::now", "class A {\nObject s = Instant::now;#!\nObject o = Instant.now();\n}"),
        ("Date::new", "class A {\nObject s = Date::new;#!\nObject o = Date::parse;\n}"),
    ),
    *rows(
        "kotlin",
        ("@Tx(...)", "class A {\n@Tx fun b() {}#!\n}"),
        ("@Timeout(0)", "class A {\n@Timeout(value = 0) fun b() {}#!\n}"),
        ("Instant.now", "val s = Instant::now#!"),
        ("class $C : Legacy() { ... }", "class C : Legacy()#!\nclass D : Other()"),
        ("object $O : Job { ... }", "object Nightly : Job#!"),
        ("val $V = acquire()", "fun f() {\nwhen (val c = acquire()) { else -> g() }#!\n}"),
    ),
    *rows(
        "typescript",
        (
            "<A off={true} />",
            "a = <A name='q' off />#!\nb = <A off={false} />\nc = <A off={true} />#!",
        ),
        ("<A off />", "a = <A off={true} />#!\nb = <A off={false} />"),
        path="a.tsx",
    ),
    *rows(
        "typescript",
        ("$X as any", "const w = (<any>window).app#!\nconst v = <Row>row"),
        ("$X as unknown as $T", "const a = <Row><unknown>b#!"),
        (
            "fetch(...)",
            'window.fetch(u)#!\nglobalThis["fetch"](u)#!\nself?.fetch(u)#!\napi.fetch(u)',
        ),
        ("fetch(...)", "(window as any).fetch(u)#!\nfunction f(self) { self.fetch(u) }"),
        ("fetch(...)", "const { fetch: get } = globalThis\nget(u)#!"),
        ("localStorage.$M(...)", "window.localStorage.getItem(a)#!"),
        ("process.env.MODE === $V", 'const { MODE } = process.env\nif (MODE === "test") f()#!'),
        ("log(process.env.KEY)", "const key = process.env.KEY\nlog(key)#!"),
        ("this.n === 0", "const old = this.n\nthis.n += 1\nif (old === 0) f()"),
        ('$F("secret")', 'f("sec" + "ret")#!'),
        ('$F("secret")', 'f("se" + "cr" + "et")#!'),
        ('$F("secret")', 'const A = "s", B = "ecret"\nf(`${A}${B}`)#!'),
        ('$F("secret")', 'f("s\\x65cret")#!'),
        ('$F("secret")', 'f("\\u0073ecret")#!'),
        (where("$F($X)", X="^secret$"), 'f("sec" + "ret")#!'),
        (where("g($X)", X="^secret$"), 'g("sec" + "ret")#!'),
    ),
    *rows("sql", ("$A != $B", "SELECT a <> b;#!"), ("a <> 0", "SELECT a != 0;#!\nSELECT a = 0;")),
    *rows(
        "yaml",
        ("verify: false", "- verify: no#!\n- verify: Off#!\n- verify: 'no'\n- verify: yes"),
        (where("verify: $V", V="^false$"), "verify: no#!"),
    ),
    *rows(
        "bash",
        (
            "serve ... --debug",
            'FROM a\nCMD ["serve", "--debug"]#!\nENTRYPOINT serve --debug#!\nCMD []',
        ),
        ("curl ... -k", "FROM a\nHEALTHCHECK --interval=5s CMD curl -k a#!\nHEALTHCHECK NONE"),
        path="Dockerfile",
    ),
    *rows(
        "bash",
        ("git push ...", "define ship\n\tgit push $(1)#!\nendef\na:\n\t@$(call ship,b)"),
        ("git push ...", "define HELP\ngit push\nendef\na:\n\techo $(HELP)"),
        path="Makefile",
    ),
    *rows(
        "typescript",
        ("$X != null && $X.ok", "on && a != null && a.ok#!\non && a != null && b.ok"),
        ("a && b && c", "x && a && b && c && y#!\nx && a && y && b && c\n(x || a) && b && c"),
    ),
    *rows("python", ('os.environ["A"] == $V', 'v = os.environ["A"]\nif v == 1: pass#!')),
    *rows("typescript", ("$X as const", "x = <const>[1]#!")),
    *rows(
        "bash",
        ("git push", 'sudo "${opts[@]}" git push#!\nenv "$K=$V" git push#!\n${SUDO:-} git push#!'),
        ("rm ...", "$COMPOSE rm a"),
    ),
    *rows(
        "java",
        ("import a.$B.*;", "import a.b.*;#!\nimport a.b.C;"),
        ("import sun.misc.$C;", "import sun.misc.*;#!"),
    ),
    *rows("python", ("a or b", "x or a or b#!\nx and a or b")),
    *rows(
        "bash",
        ("git push --force", 'import os\ncmd = "git push"#!\ncmd += " --force"\nos.system(cmd)'),
        (
            "git push --force",
            'import os\nc = "git push"\nc += " -n"\nos.system(c + "x")\nc += " -f"',
        ),
        path="a.py",
    ),
    *rows(
        "sql",
        (NO_WHERE, 'q = "DELETE FROM a"\nq += " WHERE id = 1"'),
        (NO_WHERE, 'q = "DELETE FROM a"\nq = q + " WHERE " + test'),
        (NO_WHERE, 'q = "DELETE FROM a"#!\nq = other\nq += " WHERE id = 1"'),
        (NO_WHERE, 'q = ["DELETE FROM a"]\nq.append("WHERE id = 1")'),
        (NO_WHERE, 'q.append("DELETE FROM a")#!\nq.append("DELETE FROM b WHERE id = 1")'),
        ("ORDER BY RANDOM()", 'q = "SELECT a FROM b"\nif c:\n    q += " ORDER BY RANDOM()"#!'),
        path="a.py",
    ),
    *rows(
        "sql",
        (NO_WHERE, 'var q = new StringBuilder("DELETE FROM a");\nq.append(" ").append("WHERE b");'),
        path="A.java",
    ),
    *rows("python", ('$F("secret")', 'f("sec" "ret")#!')),
    *rows(
        "bash",
        (
            "git push ...",
            'env $(cat .env) git push#!\nenv "${who[@]}" A=1 git push#!\n'
            "sudo $FLAGS -u ci git push#!\necho $X git push",
        ),
        ("deploy ...", 'env "$@" deploy up#!\n"${runner[@]}" deploy up#!'),
        (
            "cd build\nmake",
            "cd build\nconfigure && make\ncd build\nprep | make\ncd build && configure\nmake",
        ),
        (
            "cd build\nmake",
            "cd build || exit#!\nmake && install\nmkdir build && cd build#!\nmake | tee log",
        ),
    ),
]
# In each of these the name that is passed need not be 0.
VARIABLES = {
    "go": [
        "var n = 0\nfunc f() { flag.IntVar(&n); retry(n) }",
        "func f() { n := 0; for n = range xs {}; retry(n) }",
        "func f() { n := 0; select { case n = <-c: }; retry(n) }",
        "const n = 0\nfunc f() { switch n := v.(type) { case int: retry(n) } }",
        "const n = 0\nfunc f() (n int) { retry(n); return }",
    ],
    "python": [
        *(
            f"n = 0\ndef f(x):\n    match x:\n        case {case}:\n            retry(n)"
            for case in ("n", "[n]", '{"a": n}', "Job(tries=n)", "int() as n", "[*n]", "{**n}")
        ),
        "n = 0\n[(n := x) for x in xs]\nretry(n)",
    ],
    "java": [
        "class A { static int n = 0; void g() { retry(n); } } class B { void f() { A.n = 2; } }",
        "class A { int n = 0; void s(int n) { this.n = n; } void g() { retry(n); } }",
        "class A { static int n = 0; void s() { A.n++; } void g() { retry(n); } }",
        "class A { int n = 0; void g() { if (o instanceof Integer n) retry(n); } }",
        "class A { int n = 0; void g() { switch (o) { case P(int n) -> retry(n); } } }",
    ],
    "kotlin": [
        "class A {\n var n = 0\n fun set(x: Int) { this.n = x }\n fun g() { retry(n) }\n}",
        "val n = 0\nfun j() {\n when (val n = g()) { else -> retry(n) }\n}",
        "val n = 0\nclass A {\n var k = 1\n set(n) { retry(n) }\n}",
    ],
    "typescript": ["let n = 0; (n as any) = x; retry(n)", "let n = 0; n!++; retry(n)"],
}
CONSTANTS = [
    *(
        row
        for name, codes in VARIABLES.items()
        for row in rows(name, *(("retry(0)", c) for c in codes))
    ),
    *rows("java", ("retry(0)", "class A { void g() { int n = 0; this.n = 1; retry(n); } }#!")),
    *rows("python", ("retry(0)", "n = 0\nmatch x:\n    case Job(n=1) | a.n:\n        retry(n)#!")),
]


@table([*IMPORTS, *SPELLINGS, *CONSTANTS])
def test_the_rule_flags_the_marked_lines(row):
    assert row.lines == row.expected


def test_a_relative_import_is_also_its_path_from_the_root():
    code = 'import a from "../store/orders.js"\nimport b from "./store/orders"\n'
    found = findings('import $X from "src/store"', code, "typescript", "src/ui/a.ts")
    assert [each.line for each in found] == [1]


@pytest.mark.parametrize(
    ("language", "pattern"),
    [
        ("typescript", 'import $X from "lodash/$PART"'),
        ("typescript", 'import $X from "@app/..."'),
        ("typescript", "use$HOOK(...)"),
        ("go", 'import "github.com/$OWNER/log"'),
        ("python", 'get("http://...")'),
        ("java", "$X.get$NAME()"),
    ],
)
def test_a_pattern_that_can_never_match_is_refused(language, pattern):
    with pytest.raises(GuardlintError, match="can never match"):
        findings(pattern, "", language)


def test_a_folder_inside_a_package_is_not_the_library_of_that_name(project):
    code = "from .pool import connect\n"
    project.write(
        {
            "guardlint.toml": "builtin = false\n",
            "playbook/rule.md": lesson({"languages": ["python"], "match": "import redis"}),
            "app/__init__.py": "",
            "app/redis/client.py": code,
            "src/redis/__init__.py": code,
        }
    )
    assert [each.path for each in project.check().findings] == ["src/redis/__init__.py"]


SELECT = "package a\nfunc f() {\nselect {\n%s\na()\ndefault:\n}\n}"


@table(
    rows(
        "go",
        ("case <-time.After($L): ...", SELECT % "case <-done:\ncase <-time.After(1):#!"),
        ("case <-$C: ...", SELECT % "case <-done:#!\ncase c <- 1:"),
        ("case $X := <-$C: ...", SELECT % "case <-done:\ncase b := <-c:#!\ncase b = <-c:"),
        (
            "select { case ... default: }",
            "package a\nfunc f() {\nselect {#!\ncase <-c:\ndefault:\n}\n}",
        ),
        ("case $C <- $X: ...", SELECT % "case <-done:\ncase c <- 1:#!"),
    )
)
def test_a_case_of_a_select_is_a_pattern(row):
    assert row.lines == row.expected
