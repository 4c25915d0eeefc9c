"""C#: `using`, qualified names, `?.`, named arguments and string forms."""

from harness import lesson
from marked import fixed_code, fixing, marked
from tables import table

PUSH = {"languages": ["bash"], "match": "git push --force ..."}
STAR = {"languages": ["sql"], "match": "SELECT * FROM $T"}

CASES = [
    (
        "DateTime.Now",
        "+a = DateTime.Now;\n+a = global::System.DateTime.Now;\na = clock.DateTime.Now;",
    ),
    ("DateTime.Now", "using D = System.DateTime;\n+a = D.Now.Year;\na = D.UtcNow;"),
    ("DateTime.Now", 'using static System.DateTime;\n+a = $"{Now:yyyy} Now";'),
    ("DateTime.Now", "using static System.DateTime;\nclass A { int Now; int F() => Now; }"),
    ("System.Threading.Thread.Sleep(...)", "+Thread.Sleep(1);\n+System.Threading.Thread.Sleep(1);"),
    ("Thread.Sleep(5)", "+Thread.Sleep(millisecondsTimeout: 5);\n+Thread.Sleep((int) 5L);"),
    ("Shop.Db.Pool.Get()", "using Shop.Db;\n+Pool.Get();\n+Shop.Db.Pool.Get();"),
    ("Shop.Db.Pool.Get()", "using Shop.Web;\nclass Db { void F() { Pool.Get(); } }"),
    ("Shop.Db.Pool.Get()", "namespace Shop.Db;\nclass A {\n+void F() { Pool.Get(); }\n}"),
    ("MD5.Create()", "+System.Security.Cryptography.MD5.Create();\nSHA256.Create();"),
    ("$T.Result", "+a = b()?.Result;\n+a = b!.Result.C;\n+a = b\n  ?.c?[1].Result;"),
    ("a.b.c(...)", "+a?.b?.c<int>(1);\n+(a as A).b.c();"),
    ("$A?.b", "+x = a?.b;\nx = a.b;"),
    ("f(a: 1, b: 2)", "+f(b: 2, a: 1);\nf(a: 2, b: 1);"),
    ("f(1, 2)", "+f(1, b: 2);\nf(b: 1, a: 2);"),
    ("f($X)", "+f(this);\n+f(out var a);\n+f(ref a);\nf();"),
    ("string.Format(...)", '+String.Format("a");'),
    ("[AllowAnonymous]", "+[AllowAnonymousAttribute]\nclass A { }"),
    ("Save()", "+this.Save();\nother.Save();"),
    (
        'f("a\\\\b")',
        '+f(@"a\\b");\n+f("""a\\b""");\n+f($"a\\\\b");\n+f("""\n  a\\b\n  """);\nf("a");',
    ),
    ('f("a")', 'class A { const string K = "a";\nvoid F(string k) {\n+f(K);\n+f(A.K);\nf(k);\n} }'),
    ('f("a")', 'var k = "a";\ng(out k);\nf(k);'),
    ("f(1)", "class A { public int a = 1; int b = 1;\nvoid F() { f(a);\n+f(b); } }"),
    (
        "f(1)",
        "class A { public const int a = 1; public readonly int b = 1;\nvoid F() {\n+f(a);\n+f(b); } }",
    ),
    ('f($"...")', '+f($"a{b}");\n+f($@"{b}");\nf("a");'),
    (
        "new HttpClient()",
        "+a = new HttpClient { B = 1 };\n+HttpClient c = new();\nOther d = new();",
    ),
    ("new HttpClient(...)", "+var a = new System.Net.Http.HttpClient(b);"),
    ("new A { Verify = false }", "+a = new A() { B = 1, Verify = false };\na = new A { B = 1 };"),
    ("catch { }", "try { a(); }\n+catch (A e) when (b) { }\ncatch { throw; }"),
    (
        "catch (Exception $E) { ... throw $E; }",
        "try { }\n+catch (System.Exception e) { a(); throw e; }",
    ),
    ("catch (...) { return null; }", "try { }\n+catch { return null; }"),
    (
        "async void $M(...) { ... }",
        "class A {\n+public async void F(int a) { }\nasync Task G() { }\n}",
    ),
    ("$T $M(...) { return $X; }", "class A {\n+int F(params int[] a) => 1;\n}"),
    ("class $C : Base { ... }", "+public class A : Base<int>, I { int a; }\nclass B { }"),
    (
        "[Obsolete]",
        'class A {\n+[B, System.Obsolete("a")] int a;\n+[Obsolete] int b;\n[C] int c;\n}',
    ),
    (
        "[Fact(..., Skip = $X)]",
        'class A {\n+[Fact(Skip = "a", B = 1)] void F() { }\n[Fact] void G() { }\n}',
    ),
    (
        "using Shop.Db;",
        "+using Shop.Db.Pools;\n+using P = Shop.Db.Pool;\nnamespace Shop.Db;",
    ),
    ("if ($C) { return; }", "+if (a) return; else b();"),
    ("foreach (var $A in $B) { ... }", "+foreach (var a in b) c();"),
    ("lock (this) { ... }", "+lock (this) { a(); }\nlock (b) { }"),
    ("f($A => $A.B)", "+f((a) => { return a.B; });\n+f(a => a.B);"),
    ("g()", "#if A\nif (a) {\n#elif B\n+if (g()) {\n#else\n+if (!g()) {\n#endif\n+g(); }"),
    ("a.D()", "+var x = a\n#if A\n.C()\n#else\n.D()\n#endif\n;\nb.D();"),
    ("g()", "x = 1 +\n#if A\n2\n#else\n#if B\n+g()\n#else\n+g()\n#endif\n#endif\n;"),
    ("f(1, $B)", "+f(a: 1, 2);\nf(a: 2, 1);"),
    ("f($A, ...)", "+f(a: 1, b: 2);"),
    ("g()", "#if A\n+g();\n#else\n+g();\n#endif"),
    (PUSH, '+Process.Start("git", "push --force");\nProcess.Start("git", "push");'),
    (PUSH, '+a = new ProcessStartInfo { FileName = "git", Arguments = $"push --force {b}" };'),
    (PUSH, '+a = new ProcessStartInfo("git") { ArgumentList = { "push", "--force" } };'),
    (
        STAR,
        '+q(@"SELECT *\n FROM a");\n+q($"SELECT * FROM {a}");\nq("""\n+  SELECT * FROM a\n  """);',
    ),
]

FIXES = [
    ("DateTime.Now", "DateTime.UtcNow", "a = DateTime.Now;", "a = DateTime.UtcNow;"),
    ("DateTime.Now", "DateTime.UtcNow", "a = System.DateTime.Now;", "a = System.DateTime.UtcNow;"),
    ("$A.Old()", "$A.New()", "a?.Old<int>();", "a?.New<int>();"),
    ("$T.Result", "await $T", "a = b().Result.C;", "a = (await b()).C;"),
    ("$T.Result", "await $T", "a = b?.Result;", None),
    ("Old()", "A.New()", "using B;\nOld();\n", "using B;\nusing C.D;\nA.New();\n", "using C.D;"),
    (
        "Old()",
        "New()",
        "// MIT\n#define A\nOld();",
        "// MIT\n#define A\n\nusing C;\nNew();",
        "using C;",
    ),
]


@table(marked("csharp", CASES))
def test_the_rule_flags_the_marked_lines(row):
    assert row.lines == row.expected


@table(fixing("csharp", FIXES))
def test_a_fix_is_right_or_is_not_offered(row):
    assert fixed_code(row) == row.expected


def test_a_branch_that_is_a_part_of_a_statement_is_fixed_and_suppressed_once(project):
    code = "x =\n#if A\ng()\n#else\ng() +\n\ng() // guardlint: ignore[r] it is cheap\n#endif\n;\n"
    rule = {"languages": ["csharp"], "match": "g()", "fix": "h(1)"}
    project.write({"a.cs": code, "playbook/r.md": lesson(rule)})
    assert [(each.lesson, each.line) for each in project.check().findings] == [("r", 3), ("r", 5)]
    project.run("check", "--unsafe-fixes")
    assert project.read("a.cs") == code.replace("g()", "h(1)", 2)
