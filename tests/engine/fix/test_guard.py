"""An edit makes the template's tree in its place and leaves the tree around it, or there is none."""

import json
from functools import partial
from pathlib import Path

from fix_tables import FixRow, fix_table


def reported():
    """Model-labelled cases, each after a public bug report of some linter."""
    for line in Path(__file__).with_name("reported.jsonl").read_text().splitlines():
        case = json.loads(line)
        [language] = case["rule"].pop("languages")
        yield FixRow(
            case["path"], language, before=case["before"], after=case["after"], **case["rule"]
        )


@fix_table(reported())
def test_a_fix_that_once_wrote_wrong_code_is_right_or_is_not_made(row):
    assert row.fixed == row.expected


def tsx(*case, **keys):
    return FixRow("a.tsx", "typescript", *case, **keys)


def py(*case, **keys):
    return FixRow("a.py", "python", *case, **keys)


def go(match, fix, before, after):
    head = "package a\n\nfunc f() {\n\t%s\n}\n"
    return FixRow("a.go", "go", match, fix, head % before, after and head % after)


def sql(*case, **keys):
    return FixRow("a.sql", "sql", *case, **keys)


CODE = [
    tsx("$O.has($K)", "has($O, $K)", "super.has(a);\nb.has(c);", "super.has(a);\nhas(b, c);"),
    tsx("var $X = $Y", "const $X = $Y", "var a = 1, b;\nvar c = 2;", "var a = 1, b;\nconst c = 2;"),
    py('"$S" % $A', '"$S".format($A)', 'b"a" % x\n"b" % y\n', 'b"a" % x\n"b".format(y)\n'),
    py('f("old")', 'f("new")', 'f(b"old")\n', None),
    tsx(
        'import { $F } from "l"',
        'import $F from "l/$F"',
        'import { a } from "l"',
        'import a from "l/a"',
    ),
    tsx('import { $F } from "l"', 'import $F from "l/$F"', 'import { a, b } from "l"', None),
    tsx(
        'import $F from "l"', 'import { $F } from "m"', 'import a from "l"', 'import { a } from "m"'
    ),
    FixRow("a.sh", "bash", "cd $D", "cd $D || exit", "\\cd a\n", None),
    tsx("$X != null && $X.ok", "$X?.ok", "f(on && a != null && a.ok)", "f(on && a?.ok)"),
    tsx("a && b && c", "a || c", "f(x && y && a && b && c && z)", "f(x && y && (a || c) && z)"),
    tsx("a && b", "a && c", "f(x /* why */ && a && b)", "f(x /* why */ && a && c)"),
    py("$X and $X.ok", "is_ok($X)", "f(on and a and a.ok)\n", "f(on and is_ok(a))\n"),
    tsx("old($X)", "$X", "for (old(a in b); old(a in b);) {}", "for ((a in b); a in b;) {}"),
    tsx("cfg.value", "value()", "let a: typeof cfg.value", None),
    tsx("<A b={$S} />", "<A b={f($S)} />", 'x = <A b="c&amp;d" />', None),
    tsx(
        'import $X from "lodash"', 'import $X from "lodash-es"', 'import a from "lodash/get"', None
    ),
    FixRow(
        "a.rs",
        "rust",
        "old($X)",
        "$X",
        "const A: B = old(a as u8) < 3;",
        "const A: B = (a as u8) < 3;",
    ),
    FixRow(
        "a.rs",
        "rust",
        "old($X)",
        "$X",
        "const A: B = old(a < b) == c;",
        "const A: B = (a < b) == c;",
    ),
    FixRow("a.cs", "csharp", "Old($X)", "$X", 'a = $"{Old(b ? c : d)}";', 'a = $"{(b ? c : d)}";'),
    FixRow(
        "a.php",
        "php",
        "old($X)",
        "$X",
        "<?php old($a ? 1 : 2) ? 3 : 4;",
        "<?php ($a ? 1 : 2) ? 3 : 4;",
    ),
    FixRow("a.rb", "ruby", "old($X)", "$X", "puts old({a: 1})\n", "puts ({a: 1})\n"),
    FixRow("a.sh", "bash", "rm -r $D", 'rm -r "${D:?}"', "rm -r $dir\n", None),
    FixRow("a.cs", "csharp", "$A.N", "$A.M()", "class A { void F() { G(out d.N); } }", None),
    go('wrap("$M")', 'errorf("$M: %w")', r'wrap("a \"b\"\n")', r'errorf("a \"b\"\n: %w")'),
    tsx("function $F() {}", "const $F = 1", "export default function f() {}", None),
    py("a($X)", "await b($X)", "a(1)\nasync def f(): a(2)\n", "a(1)\nasync def f(): await b(2)\n"),
    py('{..., "a": $X}', '{..., "b": $X}', 'x = {"a": 1, "b": 2}\n', None),
    tsx("a($X)", "get$X()", "a(b)\n", None),
    tsx("f({a: $X})", "f({b: $X})", "f({a: 1, b() {}})", None),
    tsx("$A.b($X)", "$A.c.d($X)", "x = a?.b(1)", None),
    go("neg($X)", "-$X", "a = b<neg(c)", "a = b<(-c)"),
    FixRow("A.java", "java", "sum($A, $B)", "$A + $B", "class A { void f() { sum(a, b); } }", None),
    tsx("<Txt v={$S} />", "t($S)", "x = <p>a <Txt v={b} /></p>", "x = <p>a {t(b)}</p>"),
    tsx("<Txt v={$S} />", "$S", 'x = <p><Txt v="b" /></p>', 'x = <p>{"b"}</p>'),
    tsx(
        "t($S)",
        "<T k={$S} />",
        "x = <p title={t(a)}>{t(b)}</p>",
        "x = <p title={<T k={a} />}>{<T k={b} />}</p>",
    ),
    tsx('<a href="x" />', "<a href={url()} />", 'x = <a href="x" />', "x = <a href={url()} />"),
    tsx(
        "<img src={$S} />",
        '<img src={$S} alt="" />',
        "x = <img src={a} id='b' />",
        "x = <img src={a} alt=\"\" id='b' />",
        **{"not": "<img alt={$_} />"},
    ),
    tsx("<A old={$X} />", "<A now={$X} />", "x = <A old={1} now={2} />", None),
    tsx("<A old={$X} />", "<A />", "x = <A b old={1} c />", "x = <A b c />"),
    tsx("a($X)", "b($X); c()", "f(() => a(1))", None),
    tsx("a($X)", "b($X); c()", "if (d) a(1)\nelse e()", None),
    tsx("a($X)", "if (d) b($X)", "if (e) a(1)\nelse f()", "if (e) {if (d) b(1)}\nelse f()"),
    tsx("a($X)", "return b($X)", "function f() { a(1); }", "function f() { return b(1); }"),
    tsx(
        "a($X)",
        "await b($X)",
        "function f() { a(1) }\nasync function g() { a(2) }",
        "function f() { a(1) }\nasync function g() { await b(2) }",
    ),
    tsx(
        "$A.count",
        "$A.size()",
        "a.count++; delete b.count; c.count ||= 1; for (d.count of e);",
        None,
    ),
    tsx("$A.count", "$A?.size", "a.count = b.count", "a.count = b?.size"),
    tsx("$A.count", "$A.size", "a.count = 1", "a.size = 1"),
    tsx("$A.trim()", "clean($A)", "x = a?.b.trim()", None),
    tsx("$A.trim()", "$A.strip(1)", "x = a?.b.trim()", "x = a?.b.strip(1)"),
    tsx("$A || $B", "$A ?? $B", "x = a || b || c", "x = (a ?? b) ?? c"),
    tsx("f($X)", "a: $X", "x = f(1)", None),
    tsx("a: $X", "", "f({\n  a: 1,\n  b: 2,\n}, { c, a: 3 })", "f({\n  b: 2,\n}, { c })"),
    tsx("f($A, $B)", "f(c, $A, $B)", "f(a, /* why */ b)", "f(c, a, /* why */ b)"),
    tsx("f($X)", "g($X) // done", "x = [f(1), 2]", "x = [g(1), 2]"),
    py(
        "$A.n",
        "$A.n()",
        "for a.n in b: pass\nc.n += 1\ndel d.n\nwith e as f.n: pass\n",
        None,
        **{"not-inside": "$_()"},
    ),
    py(
        "f($A)",
        "g($A)\nh()",
        "def d():\r\n    f(a)  # why\r\n",
        "def d():\r\n    g(a)\r\n    h()  # why\r\n",
    ),
    py(
        "f($A)",
        "with lock:\n    g($A)",
        "def d():\n    f(a)\n    e()\n",
        "def d():\n    with lock:\n        g(a)\n    e()\n",
    ),
    py("s($A)", 't($A, "k")', "x = f'{s(a)}'\n", "x = f'{t(a, \"k\")}'\n"),
    py("s($A)", "lambda: $A", "x = f'{s(a)}'\n", "x = f'{(lambda: a)}'\n"),
    py("a = $X\nb()", "a = $X\nc()\nb()", "a = 1  # why\nb()\n", "a = 1  # why\nc()\nb()\n"),
    py(
        "from old.$M import $X",
        "from new.$M import $X",
        "from old.a.b import c\n",
        "from new.a.b import c\n",
    ),
    FixRow(
        "a.js", "javascript", ["a: $X", "b: $X"], "c: $X", "f({ a: 1, b: 2 })", "f({ c: 1, b: 2 })"
    ),
    py("lt($A, $B)", "$A < $B", "x = lt(a, b) == c\n", "x = (a < b) == c\n"),
    py("f(a=$X, ...)", "f(b=$X, ...)", "f(a=1, c=2)\nf(a=1, b=2)\n", "f(b=1, c=2)\nf(a=1, b=2)\n"),
    py(
        "Optional[$X]",
        "$X | None",
        "def f(a: Optional[int]) -> Optional[List[b]]: pass\n",
        "def f(a: int | None) -> List[b] | None: pass\n",
    ),
    go("zero()", "T{}", "if a == zero() {\n\t}", "if a == (T{}) {\n\t}"),
    go("add($A)", "$A + 1", "defer add(a)", None),
    go("$A.N", "$A.GetN()", "a.N++", None),
    go("f($A)", "f($A, 1)", "f(a...)", None),
    go("NewSet()", "MakeSet()", "a = NewSet[T]()", "a = MakeSet[T]()"),
    sql(
        "now()",
        "current_timestamp",
        "SELECT NOW(), a FROM b;\n",
        "SELECT current_timestamp, a FROM b;\n",
    ),
    sql(
        "$A = NULL",
        "$A IS NULL",
        "SELECT a FROM b WHERE c = NULL AND d;\n",
        "SELECT a FROM b WHERE c IS NULL AND d;\n",
    ),
    sql(
        "either($A, $B)",
        "$A OR $B",
        "SELECT a FROM b WHERE either(c, d) AND e;\n",
        "SELECT a FROM b WHERE (c OR d) AND e;\n",
    ),
    sql(
        "CREATE INDEX $N ON $T (...)",
        "CREATE INDEX CONCURRENTLY $N ON $T (...)",
        "CREATE INDEX i ON t (a);\n",
        "CREATE INDEX CONCURRENTLY i ON t (a);\n",
        **{"not": "CREATE INDEX CONCURRENTLY ..."},
    ),
]


@fix_table(CODE)
def test_new_code_fits_its_place(row):
    assert row.fixed == row.expected


def lines(text):
    return "".join(text.format(number) for number in range(150))


def long(make, match, fix, head, before, after, tail):
    return make(match, fix, head + before + tail, after and head + after + tail)


METHODS = "class A:\n" + lines("    def f{0}(self):\n        return {0}\n")
LONG = [
    long(
        py, "inc($X)", "$X + 1", METHODS, "    a = inc(b) * 2\n", "    a = (b + 1) * 2\n", METHODS
    ),
    long(py, "a()", "", METHODS, "    def g():\n        a()\n", None, METHODS),
    long(tsx, "each($A)", "$A.map()", lines("f({0})\n"), "each([1])\n", None, lines("g({0})\n")),
    long(tsx, "a: $X", "k3: $X", "x = {\n" + lines("k{0}: 0,\n"), "a: 1,\n", None, "}\n"),
    long(tsx, "a: $X", "b: $X", "x = {\n" + lines("k{0}: 0,\n"), "a: 1,\n", "b: 1,\n", "}\n"),
    long(
        tsx,
        "<A />",
        "a()",
        "x = <p>" + lines("{0} <b />"),
        "<A />",
        "{a()}",
        lines("{0} <b />") + "</p>",
    ),
    long(
        partial(FixRow, "a.sh", "bash"),
        "a",
        "b",
        lines("cat <<E\n'{0}\nE\n"),
        "a\n",
        "b\n",
        lines("cat <<E\n'{0}\nE\n"),
    ),
]


@fix_table(LONG)
def test_a_long_file_gets_the_same_answer_though_only_a_part_of_it_is_tried(row):
    assert row.fixed == row.expected


def sh(*case, **keys):
    return FixRow("a.sh", "bash", *case, **keys)


LEASE = "git push ... --force", "git push ... --force-with-lease"
PYTHON = "python ...", "python3 ..."
SHELL = [
    sh("rm -rf $X", "rm -r $X", "rm -rf a\n", "rm -r a\n"),
    sh("a", "b", "a\nsudo a\nc | a -d\n", "b\nsudo b\nc | b -d\n"),
    sh("a", "b c", "a\nsudo a\n", "b c\nsudo b c\n"),
    sh("a --in $F", "b $F", "a --in 'c d'\na --in=e\n", "b 'c d'\nb e\n"),
    sh("sudo $...A", "$...A", "sudo a -b c\n", "a -b c\n"),
    sh("a $...A", "nice b $...A", "a -b c > d\nsudo a -e\n", "nice b -b c > d\nsudo nice b -e\n"),
    sh(
        "apt install ...",
        "apt install -y ...",
        "apt install \\\n  a\n",
        "apt install -y \\\n  a\n",
        **{"not": "apt ... -y"},
    ),
    sh(*LEASE, "f=--force\ngit push $f a\ngit push ${f} a\n", None),
    sh(*LEASE, "git push -f a\n", "git push --force-with-lease a\n"),
    sh(
        *LEASE,
        'git push "--force" a \\\r\n  b\r\n',
        'git push "--force-with-lease" a \\\r\n  b\r\n',
    ),
    sh(*LEASE, "bash -c 'git push --force a'\n", "bash -c 'git push --force-with-lease a'\n"),
    sh(*PYTHON, ".venv/bin/python a\n${PYTHON:-python} b\n$PYTHON c\n", None),
    sh(
        *PYTHON,
        'a=$(python -c "b" | c) && A=1 python d > e\n',
        'a=$(python3 -c "b" | c) && A=1 python3 d > e\n',
    ),
    sh(*PYTHON, "python - <<EOF\nprint(1)\nEOF\n", "python3 - <<EOF\nprint(1)\nEOF\n"),
    sh(
        "make a",
        "make b || exit 1",
        "make a | tee c\nmake a\n",
        "{ make b || exit 1; } | tee c\nmake b || exit 1\n",
    ),
    sh("make a", "b && c", "sudo make a\n", None),
    sh("make a", "b 'c d'", "bash -c 'make a'\n", None),
    sh("make a", "b\nc", "if d; then\n  make a\nfi\n", "if d; then\n  b\n  c\nfi\n"),
    sh("cd $D", 'pushd "$D"', 'cd $a\ncd "b c"\n', 'pushd "$a"\npushd "b c"\n'),
    sh(
        "cd $D", "cd $D || exit", 'cd "$a/b"\n', 'cd "$a/b" || exit\n', **{"not-inside": "$_ || $_"}
    ),
    sh("npm install", "npm ci", "npm install --silent\n", "npm ci --silent\n"),
    sh(
        "curl ...",
        "curl --fail ...",
        "curl -s a -o b | c\n",
        "curl --fail -s a -o b | c\n",
        **{"not": "curl ... --fail"},
    ),
    sh("curl ... --insecure", "curl ...", "curl -s --insecure a\n", "curl -s a\n"),
    sh(
        "git clone --depth 1 ...",
        "git clone --depth 9 ...",
        "git clone --depth=1 a\n",
        "git clone --depth=9 a\n",
    ),
    sh(
        "pip install ...",
        "uv pip install ...",
        "sudo pip install -U a\n",
        "sudo uv pip install -U a\n",
        **{"not-inside": "uv ..."},
    ),
    sh(
        "which $X",
        "command -v $X",
        "if which a >/dev/null; then b; fi\n",
        "if command -v a >/dev/null; then b; fi\n",
    ),
    sh("set -x", "", "set -x\na\nb || set -x\n", "a\nb || set -x\n"),
]


@fix_table(SHELL)
def test_a_command_keeps_its_words_and_its_place_in_a_list(row):
    assert row.fixed == row.expected


def step(run):
    other_job = "  a:\n    steps:\n      - run: a\n"
    return f"on: push\njobs:\n{other_job}  b:\n    steps:\n      - run: a\n      - run: {run}\n"


def workflow(match, fix, before, after):
    return FixRow(
        ".github/workflows/a.yml", "bash", match, fix, step(before), after and step(after)
    )


QUOTED = "make a", 'make "b c"'
EMBEDDED = [
    workflow(
        *QUOTED,
        "|\n" + lines("          b {0}\n") + "          make a",
        "|\n" + lines("          b {0}\n") + '          make "b c"',
    ),
    workflow(*LEASE, "git push --force ${{ a }}", "git push --force-with-lease ${{ a }}"),
    workflow(*QUOTED, '"make a"', '"make \\"b c\\""'),
    workflow(*QUOTED, "|\n          make a", '|\n          make "b c"'),
    workflow("make a", "b\nc", "|\n          make a", "|\n          b\n          c"),
    workflow("make a", "b\nc", ">\n          make a", None),
    workflow("make a", "b\nc", "make a", None),
    workflow("make a", "echo 'b: c'", "make a", None),
    workflow("make a", "b || c", "d && make a", "d && { b || c; }"),
    workflow("make $A $B", "build $B $A", "make ${{ a }} b", "build b ${{ a }}"),
    FixRow(
        "package.json",
        "bash",
        *QUOTED,
        '{"scripts": {"a": "make a"}}',
        '{"scripts": {"a": "make \\"b c\\""}}',
    ),
    FixRow("Makefile", "bash", "make a", "make ${b}", "c:\n\tmake a\n", "c:\n\tmake $${b}\n"),
    FixRow(
        "Dockerfile", "bash", "make a", "b && c", "FROM a\nRUN make a\n", "FROM a\nRUN b && c\n"
    ),
    FixRow(
        "a.py",
        "bash",
        *LEASE,
        'import subprocess\nsubprocess.run(["git", "push", "--force"])\n',
        'import subprocess\nsubprocess.run(["git", "push", "--force-with-lease"])\n',
    ),
    FixRow(
        "a.py",
        "bash",
        "egrep ...",
        "grep -E ...",
        'import subprocess\nsubprocess.run(["egrep", "a"])\n',
        None,
    ),
    FixRow(
        "a.py", "bash", "make $A $B", "build $B $A", 'import os\nos.system(f"make {a} b")\n', None
    ),
    FixRow(
        "a.py",
        "sql",
        "now()",
        "ago('1 day')",
        "db.execute('SELECT now() FROM a')\n",
        "db.execute('SELECT ago(\\'1 day\\') FROM a')\n",
    ),
]


@fix_table(EMBEDDED)
def test_code_in_a_host_is_spelt_as_the_host_needs_or_is_left(row):
    assert row.fixed == row.expected
