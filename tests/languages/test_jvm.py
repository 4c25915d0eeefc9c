"""Java and Kotlin see through the same spellings as the other languages."""

from harness import lines
from tables import Row, table


def java(body, head=""):
    return "java", f"{head}\nclass A {{\n  void m() {{\n    {body}\n  }}\n}}\n"


def kotlin(body, head=""):
    return "kotlin", f"{head}\nfun m() {{\n    {body}\n}}\n"


MATCHES = [
    ("Thread.sleep(...)", *java("Thread.sleep(1);")),
    ("Thread.sleep(1000)", *java("java.lang.Thread.sleep((long) (1_000L));")),
    ("Thread.sleep(...);", *java("sleep(1);", "import static java.lang.Thread.sleep;")),
    ("Thread.sleep(...)", *java("sleep(1);", "import static java.lang.Thread.*;")),
    ("java.util.List.of()", *java("x = List.<A>of();", "import java.util.List;")),
    ('f("a")', *java('final String k = "a"; f(k);')),
    ("new Random()", *java("var r = new Random();")),
    ("new ArrayList()", *java("x = new ArrayList<>();")),
    ("$A == $A", *java("if (a.b == a.b) {}")),
    ("$X = open(); ...; $X.close();", *java("File f = open(); if (a) f.close();")),
    ("catch { }", *java("try {} catch (A | B e) { /* nothing */ } finally {}")),
    ("catch (Exception $E) { ... }", *java("try {} catch (final Exception e) { a(); }")),
    ("catch (...) { return null; }", *java("try (var r = o()) {} catch (E e) { return null; }")),
    (
        "catch ($T $E) { ... $E.printStackTrace(); ... }",
        *java("try {} catch (E e) { e.printStackTrace(); }"),
    ),
    ("for (...) { ... }", *java("for (var a : b) c();")),
    ("while (...) { ... }", *java("while (a) c();")),
    ("if ($C) { return; }", *java("if (a) return; else b();")),
    ("f($X -> $X)", *java("f((a) -> { return a; });")),
    ("throw new $E(...);", *java("throw new E(1);")),
    ("@Disabled", "java", "@Disabled class A {}"),
    ("@Disabled(...)", "java", 'class A { @Test @org.junit.Disabled("x") void m() {} }'),
    ("@Test(..., timeout = $T)", "java", "class A { @Test(timeout = 1, a = 2) void m() {} }"),
    ("@Test void $M(...) { ... }", "java", "class A { @B @Test public void m(int a) throws E {} }"),
    ("$T $M(..., String $A, ...) { ... }", "java", "class A { int m(int z, final String a) {} }"),
    (
        "class $C extends Base { ... }",
        "java",
        "public class A extends Base<T> implements I { int a; }",
    ),
    ("import com.shop.db;", "java", "import com.shop.db.Pool;"),
    ("import com.shop.db.*;", "java", "import static com.shop.db.Pool.get;"),
    ("Thread.sleep(1000)", *kotlin("Thread.sleep(1_000L)")),
    ("Thread.sleep(...)", *kotlin("nap(1)", "import java.lang.Thread.sleep as nap")),
    ("kotlinx.coroutines.delay(...)", *kotlin("delay(1)", "import kotlinx.coroutines.*")),
    ("a.b.c()", *kotlin("(a as A)?.b!!.c<T>()")),
    ("A::class", *kotlin("f(A::class)")),
    ("super(...)", "java", "class A { A() { super(1); } }"),
    ("runBlocking(...)", *kotlin("runBlocking<Unit> { a() }")),
    ("$X.close()", *kotlin("val in1 = a()\n    in1.close()")),
    ("$X!!", *kotlin("a!!.b")),
    ("f(a = 1, b = 2)", *kotlin("f(b = 2, a = 1,)")),
    ('f("a")', *kotlin('val k: String = "a"\n    f(k)')),
    ("f(<... e ...>)", *kotlin('f("failed: $e")')),
    ("runTest { ... }", *kotlin("runTest { x -> a() }")),
    ("repeat(...)", *kotlin("repeat(3) { a() }")),
    ("repeat($N) { ... }", *kotlin("repeat(3) { a() }")),
    ("catch { }", *kotlin("try { a() } catch (e: Exception) { }")),
    (
        "catch ($E: Exception) { emptyList() }",
        *kotlin("try { a() } catch (e: Exception) { emptyList<A>() }"),
    ),
    ("catch { return null }", *kotlin("try { a() } catch (e: E) { return null } finally { b() }")),
    ("for (...) { ... }", *kotlin("for ((a, b) in c) d()")),
    ("if ($C) { ... }", *kotlin("if (a) b() else c()")),
    ("$X = open()\n...\n$X.close()", *kotlin("val f = open()\n    if (a) { f.close() }")),
    ("var $X = $Y", *kotlin("var a: Int = 1")),
    ("@Ignore", "kotlin", "@Ignore\nclass A {\n}\n"),
    ("@Disabled(...)", "kotlin", 'class A {\n  @Disabled("x")\n  fun m() {}\n}\n'),
    (
        "@Test fun $M(...) { ... }",
        "kotlin",
        "class A {\n  @Test\n  suspend fun `a b`(x: Int = 1) = g()\n}\n",
    ),
    ("class $C : Base { ... }", "kotlin", "class A(val x: Int) : Base, I {\n  val y = 1\n}\n"),
    ("import com.shop.db", "kotlin", "import com.shop.db.Pool as P\n"),
    ("g()", "kotlin", "class A { val x = g() }"),
    ("f(1)", *kotlin("var n = 1\n    f(n)")),
    ("f(1)", *kotlin("f(n)", "val n = 1")),
    ("f(1)", *kotlin("f(n)", "private var n = 1")),
    ("f(1)", "kotlin", "class A {\n  private var n = 1\n  fun m() = f(n)\n}\n"),
    ("f(1)", "java", "class A { private int n = 1; void m() { f(n); } }"),
    ("f(1)", "java", "class A { public final int n = 1; void m() { f(n); } }"),
    ("f(1)", "java", "interface A { int N = 1; default void m() { f(N); } }"),
]

MISSES = [
    ("Thread.sleep(...)", *java("sleep(1);", "import static firmware.Power.sleep;")),
    (
        "Thread.sleep(...)",
        "java",
        "import static java.lang.Thread.*;\nclass A { void sleep() { sleep(); } }",
    ),
    ('f("a")', *java('String k = "a"; k += b; f(k);')),
    ('f("a")', "java", 'class A { String k = "a"; void m(String k) { f(k); } }'),
    ("catch (Exception $E) { ... }", *java("try {} catch (IOException e) {}")),
    ("import com.shop.db;", "java", "import com.shop.dbx.Pool;"),
    (
        "Thread.sleep(...)",
        *kotlin("val nap = g()\n    nap(1)", "import java.lang.Thread.sleep as nap"),
    ),
    ('f("...")', *kotlin('f("a $b")')),
    ("f(<... e ...>)", *kotlin('f("costs \\$e")')),
    ("var $X = $Y", *kotlin("val a = 1")),
    ("f(1)", *kotlin("f(n)", "var n = 1")),
    ("f(1)", "kotlin", "class A {\n  var n = 1\n  fun m() = f(n)\n}\n"),
    (
        "f(1)",
        "kotlin",
        "class A {\n  companion object {\n    var n = 1\n    fun m() = f(n)\n  }\n}\n",
    ),
    ("f(1)", "java", "class A { int n = 1; void m() { f(n); } }"),
]


@table(Row(pattern, code, language) for pattern, language, code in MATCHES)
def test_the_pattern_finds_this_spelling_once(row):
    assert len(row.lines) == 1


@table(Row(pattern, code, language) for pattern, language, code in MISSES)
def test_the_pattern_leaves_this_code_alone(row):
    assert row.lines == []


def test_kotlin_without_a_final_newline_does_not_hang():
    assert lines("g()", "val x = g()\n@Foo", "kotlin") == [1]
