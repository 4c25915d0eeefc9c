"""A fix changes what the template changes, and nothing else."""

import ast
import os
import random
import stat
import subprocess

import pytest

from harness import SUFFIXES, findings, lesson
from tables import Row, table

TS, PY, GO = "typescript", "python", "go"


def fixed(language, pattern, template, code, **keys):
    return applied(findings(pattern, code, language, fix=template, **keys), code)


def applied(found, code):
    """Apply the first finding's edits; None if it has none."""
    first, *_ = found
    if first.fix is None:
        return None
    data = code.encode()
    for edit in reversed(first.fix.edits):
        data = data[: edit.start] + edit.text.encode() + data[edit.end :]
    return data.decode()


def with_rule(project, pattern, template, language=PY, name="r", **keys):
    rule = {
        "languages": [language],
        "match": pattern,
        "fix": template,
        "fix-safety": "safe",
        **keys,
    }
    return project.write({f"playbook/{name}.md": lesson(rule), "guardlint.toml": "builtin = false"})


FIXES = [
    (TS, "$R.rowCount", "$R.count", "(r as any)?./* n */rowCount", "(r as any)?./* n */count"),
    (TS, "$R.rowCount", "$R.count", "r['rowCount'] > 0", "r.count > 0"),
    (TS, "$R.rowCount", "$R.count", "const { rowCount } = r", None),
    (TS, "$R.rowCount", "$R.count", "r?.['rowCount']", None),
    (TS, "$R.rowCount", "size($R)", "r?.rowCount", None),
    (TS, "old(...)", "fresh(...)", "old<T>(a, // why\n b)", "fresh<T>(a, // why\n b)"),
    (TS, "old", "fresh", "f({ old })", "f({ old: fresh })"),
    (TS, "$A == $B", "$A === $B", "if (a /* why */ == b) c()", "if (a /* why */ === b) c()"),
    (TS, "save($X)", "await save($X)", "save(a).id", "(await save(a)).id"),
    (TS, "save($X)", "await save($X)", "save(a);", "await save(a);"),
    (TS, "var $X = $Y", "let $X = $Y", "var a: T = 1;", "let a: T = 1;"),
    (TS, "f({a: $X})", "f({b: $X})", "f({z: 0, a: 1})", "f({z: 0, b: 1})"),
    (TS, "f({a: $X})", "g($X)", "f({z: 0, a: 1})", None),
    (TS, "debugger", "", "a()\n  debugger;\nb()", "a()\nb()"),
    (TS, "debugger", "", "if (a) debugger;\nb()", None),
    (
        TS,
        "catch ($E) { return [] }",
        "catch ($E) { report($E); return [] }",
        "try { a() } catch (e) { return [] } finally { b() }",
        "try { a() } catch (e) { report(e); return [] } finally { b() }",
    ),
    (TS, "a(); b();", "c();", "x = a(); b();", None),
    (TS, "if (DEBUG) { ... }", "", "if (DEBUG) { a() } else { b() }", None),
    (TS, "Math.pow($A, $B)", "$A ** $B", "x = Math.pow(-a, 2)", "x = (-a) ** 2"),
    (TS, "$A || $B", "$A ?? $B", "x = a && b || c", "x = (a && b) ?? c"),
    (TS, "wrap($X)", "$X", "f(() => wrap({a: 1}))", "f(() => ({a: 1}))"),
    (TS, "make($X)", "new $X()", "x = make(a())", "x = new (a())()"),
    (TS, "each($A, $F)", "$A.forEach($F)", "g()\neach([1], f)", None),
    (TS, "each($A, $F)", "$A.forEach($F)", "g();\neach([1], f)", "g();\n[1].forEach(f)"),
    (TS, "log(...)", "", "a = b\nlog(1);\n[1].map(f)", None),
    (TS, "$X.warn(...)", "$X.warning(...)", "const w = log.warn; (log => w(1))(2)", None),
    ("javascript", "<b>...</b>", "<i>...</i>", "x = <b c='d'>t</b>", "x = <i c='d'>t</i>"),
    (PY, "import pdb", "", "import os, pdb", None),
    (PY, "from a import b", "from c import b", "from a import b, d", None),
    (PY, "import imp", "import importlib", "from imp import y", None),
    (PY, "f(..., a=$X, ...)", "g($X, ...)", "f(1, a=2, y=3)", None),
    (PY, "f($A, $B)", "g($B, $A)", "f(*a, b)", None),
    (PY, "if $C: a()", "b($C)", "if z: y()\nelif c: a()", None),
    (PY, "os.system($X)", "os.popen(os.fspath($X))", "import os as o\no.system(a)", None),
    (PY, "wrap($X)", "$X", "d = wrap('a'\n'b')", "d = ('a'\n'b')"),
    (PY, 'f("$X")', 'g("$X!")', "f(r'\\n')", None),
    (
        PY,
        "except:\n  pass",
        "except:\n  log()\n  raise",
        "try: a\nexcept:\n\tpass",
        "try: a\nexcept:\n\tlog()\n\traise",
    ),
    (PY, "double($X)", "$X * 2", "y = double(a + b)", "y = (a + b) * 2"),
    (PY, "double($X)", "$X * 2", "y = double(a.b) + 1", "y = a.b * 2 + 1"),
    (PY, "inc($X)", "$X + 1", "y = inc(a) * 3", "y = (a + 1) * 3"),
    (PY, "inc($X)", "$X + 1", "y = 3 - inc(a)", "y = 3 - (a + 1)"),
    (PY, "inc($X)", "$X + 1", "f(inc(a * b))", "f(a * b + 1)"),
    (PY, "size($X)", "$X.size", "size(a or b)", "(a or b).size"),
    (PY, "len($X) == 0", "not $X", "y = len(a or b) == 0", "y = not (a or b)"),
    (PY, "$X == None", "$X is None", "if a == None: b", "if a is None: b"),
    (
        PY,
        "get(...)",
        "get(..., timeout=5)",
        "get(\n  u,  # why\n)",
        "get(\n  u, timeout=5,  # why\n)",
    ),
    (PY, "get($...A)", "get($...A, timeout=5)", "get()", "get(timeout=5)"),
    (PY, "get($...A)", "get(s, $...A)", "get()", "get(s)"),
    (PY, "get($X)", "get($X, 1)", "get(a for a in b)", "get((a for a in b), 1)"),
    (
        PY,
        "run(..., shell=True, ...)",
        "run(..., ...)",
        "run(a, shell=True, x=1)",
        "run(a, x=1)",
    ),
    (
        PY,
        "run(..., shell=True)",
        "run(..., shell=False)",
        "run(a, shell=True, x=1)",
        "run(a, shell=False, x=1)",
    ),
    (PY, "f($A, $B)", "g($B, $A)", "f(1,  # one\n  2)", "g(2,  # one\n  1)"),
    (PY, "f($A, $B)", "$A.g($B)", "f(a,  # one\n  2)", None),
    (PY, 'f("$S")', 'g("x-$S")', "f('a')", 'g("x-a")'),
    (
        PY,
        "time.sleep($X)",
        "time.wait($X)",
        "import time as t\nt.sleep(1)",
        "import time as t\nt.wait(1)",
    ),
    (PY, "time.sleep($X)", "time.wait($X)", "from time import sleep\nsleep(1)", None),
    (PY, "a($X)", "b($X)\nc()", "if x:\r\n    a(1)\r\n", "if x:\r\n    b(1)\r\n    c()\r\n"),
    (PY, "a($X)", "b($X)\nc()", "if x: a(1)", None),
    (PY, "a($X)", "b($X)\nc()", "y = a(1)", None),
    (
        PY,
        "except: ...",
        "except Exception: ...",
        "try: a\nexcept:\n  # why\n  b",
        "try: a\nexcept Exception:\n  # why\n  b",
    ),
    (
        GO,
        "ioutil.ReadAll($R)",
        "io.ReadAll($R)",
        "package a\nvar b = ioutil.ReadAll(r)",
        "package a\nvar b = io.ReadAll(r)",
    ),
]


@table(
    Row(pattern, before, language, fix=template, expected=after)
    for language, pattern, template, before, after in FIXES
)
def test_the_fix_gives_this_code_or_no_edit(row):
    assert applied(row.findings, row.code) == row.expected


IMPORTS = [
    (
        PY,
        "from a import g",
        '"""Doc."""\nimport os\n\nf()\n',
        '"""Doc."""\nimport os\nfrom a import g\n\ng()\n',
    ),
    (PY, "from a import g", "from a import h\r\nf()\r\n", "from a import g, h\r\ng()\r\n"),
    (PY, "from a import g", "from a import g\nf()\n", "from a import g\ng()\n"),
    (PY, "from a import g", "f()", "from a import g\n\ng()"),
    (PY, "from a import g", "def h(g): f()\n", None),
    (PY, "from a import g", "if TYPE_CHECKING:\n    from a import g\nf()\n", None),
    (TS, "import { g } from 'a'", "import type { g } from 'a'\nf()", None),
    (TS, "import g from 'a'", "// @ts-nocheck\nf()", "// @ts-nocheck\nimport g from 'a'\ng()"),
    (
        TS,
        "import { g } from 'a'",
        "'use client'\nf()\n",
        "'use client'\nimport { g } from 'a'\ng()\n",
    ),
    (
        TS,
        "import { g } from 'a'",
        "#!/bin/node\nf()\n",
        "#!/bin/node\nimport { g } from 'a'\ng()\n",
    ),
    (
        TS,
        "import { g, h } from 'a'",
        "import { h } from 'a'\nf()",
        "import { h } from 'a'\nimport { g } from 'a'\ng()",
    ),
    (
        GO,
        'import "g"',
        'package a\n\nimport "os"\n\nvar x = f()\n',
        'package a\n\nimport "os"\nimport "g"\n\nvar x = g()\n',
    ),
]


@table(
    Row("f()", before, language, fix="g()", imports=[needed], expected=after)
    for language, needed, before, after in IMPORTS
)
def test_a_fix_adds_the_import_that_it_needs(row):
    assert applied(row.findings, row.code) == row.expected


def test_a_text_rule_fills_in_its_named_groups():
    assert fixed(PY, {"text": r"v(?P<N>\d)-old"}, "v$N-new", "x = 'v2-old'") == "x = 'v2-new'"


def test_fix_applies_only_safe_fixes_and_diff_writes_nothing(project):
    with_rule(project, "a()", "b()")
    with_rule(project, "c()", "d()", name="risky", **{"fix-safety": "unsafe"})
    project.write({"x.py": "a()\nc()"}).commit()
    shown = project.run("check", "--diff", "--unsafe-fixes")
    assert (shown.returncode, project.read("x.py")) == (1, "a()\nc()")
    subprocess.run(
        ["git", "apply", "--check"], input=shown.stdout, text=True, cwd=project.root, check=True
    )
    assert (project.run("check", "--fix").returncode, project.read("x.py")) == (1, "b()\nc()")
    assert (project.run("check", "--unsafe-fixes").returncode, project.read("x.py")) == (
        0,
        "b()\nd()",
    )


def test_a_write_keeps_mode_bom_line_ends_stray_bytes_and_links(project):
    with_rule(project, "a($X)", "b($X, 1)")
    project.write({"real/x.py": b"\xef\xbb\xbf# caf\xe9\r\na('\xe9')\r\n"})
    (project.root / "real/x.py").chmod(0o750)
    (project.root / "link.py").symlink_to("real/x.py")
    assert project.run("check", "--fix", "link.py").returncode == 0
    assert (project.root / "link.py").is_symlink()
    assert (project.root / "real/x.py").read_bytes() == b"\xef\xbb\xbf# caf\xe9\r\nb('\xe9', 1)\r\n"
    assert stat.S_IMODE(os.stat(project.root / "real/x.py").st_mode) == 0o750


def test_fixes_repeat_until_they_settle_and_leave_suppressed_code(project):
    with_rule(project, "wrap($X)", "$X")
    project.write({"x.py": "wrap(wrap(wrap(a)))\nwrap(b)  # guardlint: ignore[r] needed\n"})
    assert project.run("check", "--fix").returncode == 0
    assert project.read("x.py") == "a\nwrap(b)  # guardlint: ignore[r] needed\n"


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"one": ("a()", "b()"), "two": ("b()", "a()")}, "undone"),
        ({"one": ("a()", "f(a())")}, "never settle"),
    ],
)
def test_a_harmful_fix_is_reported_and_only_the_others_are_written(project, rules, cause):
    for name, (pattern, template) in {**rules, "fine": ("old", "new")}.items():
        with_rule(project, pattern, template, name=name)
    code = "if old:\n    x = 1\nelse:\n    a()\n"
    done = project.write({"x.py": code}).run("check", "--fix")
    assert (done.returncode, project.read("x.py")) == (1, code.replace("old", "new"))
    assert cause in done.stderr


def test_one_place_that_cannot_be_fixed_leaves_the_others_fixed(project):
    with_rule(project, "f($A, ...)", "g(..., $A)")
    done = project.write({"x.py": "f(1, 2)\nf(1, k=3)\nf(3, 4)\n"}).run("check", "--fix")
    assert project.read("x.py") == "g(2, 1)\nf(1, k=3)\ng(4, 3)\n"
    assert (done.returncode, "Fixed 2 findings" in done.stderr) == (1, True)


def test_deleting_statements_leaves_no_empty_body(project):
    with_rule(project, "a()", "").write({"x.py": "if c:\n    a()\n    # why\n    a()\n"})
    assert project.run("check", "--fix").returncode == 1
    assert project.read("x.py") == "if c:\n    # why\n    a()\n"


def test_a_file_that_changed_since_it_was_read_is_left(project):
    plugin = """
import guardlint, pathlib
@guardlint.rule("meddle", literals=["b()"])
def meddle(file):
    pathlib.Path("x.py").write_text("a()  # edited meanwhile")
    return []
@guardlint.hookimpl
def guardlint_coded_rules():
    return [meddle]
"""
    with_rule(project, "a()", "b()")
    project.write({"p.py": plugin, "x.py": "a()", "guardlint.toml": 'plugins = ["p.py"]'})
    project.write({"playbook/m.md": lesson({"languages": ["python"], "check": "meddle"})})
    done = project.run("check", "--fix", "x.py")
    assert (done.returncode, project.read("x.py")) == (2, "a()  # edited meanwhile")
    assert "changed while" in done.stderr


def test_fixing_stdin_prints_the_fixed_code(project):
    done = with_rule(project, "a()", "b()").run(
        "check", "--fix", "--stdin-filename", "x.py", stdin="a()\n"
    )
    assert (done.returncode, done.stdout) == (0, "b()\n")


def expression(rng, depth=0):
    if depth > 3 or rng.random() < 0.2:
        return rng.choice(["a", "b", "3"])
    forms = [
        "inc({})",
        "inc({})",
        "({})",
        "{} * {}",
        "{} - {}",
        "-{}",
        "({} if {} else 1)",
        "{} or {}",
    ]
    form = rng.choice(forms)
    return form.format(*(expression(rng, depth + 1) for _ in range(form.count("{}"))))


@pytest.mark.parametrize("seed", range(3))
def test_fixed_code_means_the_same_settles_and_keeps_every_other_byte(project, seed):
    rng = random.Random(seed)
    with_rule(project, "inc($X)", "$X + 1")
    name = f"x.{SUFFIXES[PY]}"
    rows = [f"r{n} = {expression(rng)}  # é {n}" for n in range(80)]
    before = rng.choice(["\n", "\r\n"]).join(rows)
    assert project.write({name: before}).run("check", "--fix").returncode == 0
    after = project.read(name)

    def values(code):
        scope = {"a": 5, "b": 0, "inc": lambda x: x + 1}
        exec(compile(ast.parse(code), name, "exec"), scope)
        return {key: value for key, value in scope.items() if key.startswith("r")}

    assert "inc" in before and "inc" not in after
    assert values(after) == values(before)
    for old, new in zip(before.split("\n"), after.split("\n"), strict=True):
        assert new == old if "inc" not in old else new.partition("#")[2] == old.partition("#")[2]
    project.run("check", "--fix")
    assert project.read(name) == after
