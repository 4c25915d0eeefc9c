"""PHP: variables beside holes, namespaces, letter case and string forms."""

from marked import fixed_code, fixing, marked
from tables import table

PUSH = {"languages": ["bash"], "match": "git push --force ..."}
STAR = {"languages": ["sql"], "match": "SELECT * FROM $T"}

CASES = [
    ("f($_GET[$K])", "+f($_GET['a']);\nf($_POST['a']);\nf($a['a']);"),
    ("f($a, $X)", "+f($a, $b);\nf($b, $a);\nf($ab, $a);"),
    ("DB::raw()", "+db::RAW();\n+\\A\\Db::Raw();\n$db::raw();"),
    ([f"$O->get{letter}()" for letter in "ABCDEFGH"], "+$a->getA();\n+$a->GETh();\n$a->getZ();"),
    ("$O->getAll()", "+$a->getall();\n$a->getall;"),
    (["$O->name", "A::MAX", "f(MAX)", "$a"], "$b->Name;\nA::max;\nf(max);\n$A;\n+a::MAX;"),
    (["new DateTime()", "$_ instanceof Row"], "+new \\Datetime;\n+$a instanceof ROW;"),
    ("function setUp() { ... }", "class A {\n+function setup() { }\n}"),
    ("f($A, $B)", "+f(a: 1, b: 2);\n+f(1, b: 2);\nf(a: 2);"),
    ("echo $_GET[$K];", "?>\n+<p><?= $_GET['a'] ?></p>\n<?php $_GET['a'] ?>"),
    ("echo $A, f(...), $B;", "?>\n+<?= $a, f($b, [1, 2]), ',?>' ?>\n<?= $a, f(); $b ?>"),
    ("echo $A, $B;", "if ($a): ?>\n+<p><?=$a,$b?>, </p>\n<?= $a ?>, <?= $b ?><?php endif;"),
    ("g()", "?>\n+<?= g(), $a ?>\n+<?= $a, g(); ?>"),
    ("$X = $X", "+$a = $a;\n$a = $b;"),
    ("var_dump(...)", "+\\var_dump($a);\n+@VAR_DUMP($a);\n$a->var_dump();\nA\\var_dump();"),
    ("var_dump(...)", "use function var_dump as show;\n+show($a);"),
    ("A\\doIt()", "use function A\\doIt;\n+doIt();\n+\\A\\doIt();"),
    ("DB::raw(...)", "use A\\B\\DB as Base;\n+Base::raw(1);\n+\\A\\B\\DB::raw(1);\n$db->raw(1);"),
    ("\\A\\B\\DB::raw(...)", "use A\\{B\\DB, C};\n+DB::raw(1);\nC::raw(1);"),
    ("A\\DB::raw(...)", "namespace A;\n+DB::raw(1);"),
    ("A\\DB::raw(...)", "namespace A;\nuse B\\DB;\nDB::raw(1);"),
    ("$O->query(...)", "+$a?->query(1);\n+$this->a->query();\nA::query(1);\n$a->$query();"),
    ("$O->$M()", "+$a->b();\n+$a->$b();"),
    ("$O->...->c()", "+$a->b(1)->d->c();"),
    ("new DateTime()", "+new \\DateTime;\n+(new DateTime())->a();\nnew DateTime('a');"),
    ("f(a: 1, b: true)", "+f(b: TRUE, a: 1);\nf(a: 1);"),
    ("sleep(5)", "+sleep(seconds: 5);\n+sleep((int) 5);"),
    ("f('a')", "+f(\"\\x61\");\n+f('' . 'a');\n+f(<<<A\n  a\n  A);"),
    (
        "f('a')",
        "$k = 'a';\n+f($k);\nfunction g() { f($k); }",
    ),
    ("f('a')", "class A { const K = 'a';\nfunction g($k = 'a') {\n+f(self::K);\nf($k);\n} }"),
    ("f('a')", "$k = 'a';\n$k .= $b;\nf($k);"),
    ('f("$X")', "+f('a');\nf(\"a $b\");"),
    ('f("...$X...")', '+f("a $b");\n+f("{$b->c} d");\nf(\'a $b\');'),
    ("f($A . $B)", "$q = 'a' . $b;\n+f($q);"),
    (
        "[..., 'verify' => false, ...]",
        "+f(array('a' => 1, \"verify\" => false));\nf(['verify' => true]);",
    ),
    ("exit(...)", "+exit;\n+exit(1);\n+a() or exit('b');"),
    ("die(...)", "+die;\n+die(1);"),
    ("echo $X;", "+echo $a;\nprint $a;"),
    ("catch (Exception $E) { }", "try { a(); }\n+catch (A | \\Exception $e) { }\ncatch (B) { }"),
    ("catch { return null; }", "try { }\n+catch (A) { return NULL; }"),
    (
        "function $F(...) { ... }",
        "+function a($b) { }\nclass C {\n+static function d(): e { f(); }\n}",
    ),
    (
        "function $F(..., array $A, ...) { ... }",
        "+function a(int $b, array $c = []) { }\nfunction d($e) { }",
    ),
    (
        "class $C extends Base { ... }",
        "+final class A extends Base implements I { }\nclass C { }",
    ),
    ("#[Route(...)]", "+#[A, Route('a')]\nfunction a() { }\n+#[Route]\nfunction b() { }"),
    ("use Shop\\Db;", "+use Shop\\Db\\Pool;\n+use Shop\\{Db\\Row as R};\nuse Shop\\Dbx;"),
    ("if ($C) { return; }", "+if ($a) return; else b();\n+if ($a): return; endif;"),
    ("foreach (...) { ... }", "+foreach ($a as $b => $c) d();"),
    ("g()", "?><p>g()</p>\n+<?= g() ?>\n<?php # g()"),
    (PUSH, "+exec('git push --force ' . $a);\n+`git push --force`;\necho 'git push --force';"),
    (PUSH, "+new Process(['git', 'push', '--force']);\n+\\shell_exec(\"git push --force $a\");"),
    (STAR, "+q('SELECT * ' . \"FROM {$a}\");\nq(<<<SQL\n+  SELECT * FROM a\n  SQL);"),
]

FIXES = [
    ("$_GET[$K]", "input($K)", "<?php f($_GET['a']);", "<?php f(input('a'));"),
    ("f($X)", "g($X, $_POST, $a)", "<?php f($b);", "<?php g($b, $_POST, $a);"),
    ("echo $X;", "echo e($X);", "<p><?= $a ?></p>", "<p><?= e($a) ?></p>"),
    ("$A == $B", "$A === $B", "<?php if ($a == 1) {}", "<?php if ($a === 1) {}"),
    ("$O->old(...)", "$O->fresh(...)", "<?php $a?->old(b: 1);", "<?php $a?->fresh(b: 1);"),
    (
        *("old()", "B::c()", "<?php\nnamespace A;\n\nold();\n"),
        *("<?php\nnamespace A;\n\nuse D\\B;\n\nB::c();\n", "use D\\B;"),
    ),
]


def tagged(code):
    return f"+<?php {code[1:]}" if code.startswith("+") else f"<?php {code}"


@table(marked("php", [*((rule, tagged(code)) for rule, code in CASES), ("g()", "+g();")]))
def test_the_rule_flags_the_marked_lines(row):
    assert row.lines == row.expected


@table(fixing("php", FIXES))
def test_a_fix_is_right_or_is_not_offered(row):
    assert fixed_code(row) == row.expected
