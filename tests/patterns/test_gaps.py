"""How far the statement after `...` or `....` may be nested."""

from tables import Row, table

GO = "package a\nfunc f() {\n\ta := open()\n\t%s\n}\n"
CASES = [
    ("go", "$A := open()\n%s\n$A.use()", GO % "switch k {\ncase 1:\nif z { a.use() }\n}"),
    ("go", "$A := open()\n%s\n$A.use()", GO % "select {\ncase <-c:\na.use()\n}"),
    ("ruby", "$A = open()\n%s\n$A.use()", "a = open()\ncase k\nwhen 1 then a.use()\nend\n"),
    ("java", "open();\n%s\nuse();", "class A { void f() { open(); g(); use(); } }\n"),
    ("csharp", "F();\n%s\nusing ($T $P = ...) { ... }", "F(); G(); using (A a = H()) { a.B(); }\n"),
    ("csharp", "Open();\n%s\n$A.Use();", "class A { void F() { Open(); G(); a.Use(); } }\n"),
]
CALLBACKS = [
    ("go", "$A := open()\n%s\n$A.use()", GO % "defer func() { a.use() }()"),
    ("go", "$A := open()\n%s\nif z { ... }", GO % 'if y { t.Run("a", func() { if z {} }) }'),
    ("javascript", "const $A = open(); %s $A.use();", "const a = open(); f(() => { a.use() })\n"),
    ("java", "open(); %s use();", "class A { void f() { open(); g(x -> { use(); }); } }\n"),
    ("ruby", "$A = open()\n%s\n$A.use()", "a = open()\nxs.each do |x|\n  a.use()\nend\n"),
    ("rust", "open(); %s run();", "fn f() { open(); g(|x| { run(); }); }\n"),
    ("kotlin", "open()\n%s\nuse()", "fun f() {\n  open()\n  g { use() }\n}\n"),
    ("php", "open(); %s run();", "<?php open(); g(function () { run(); });\n"),
    ("csharp", "Open(); %s Use();", "class A { void F() { Open(); G(x => { Use(); }); } }\n"),
]


@table(Row(pattern % "...", code, language) for language, pattern, code in CASES)
def test_three_dots_pass_statements_and_enter_the_cases_of_a_switch(row):
    assert len(row.lines) == 1


@table(Row(pattern % "...", code, language) for language, pattern, code in CALLBACKS)
def test_three_dots_enter_no_callback(row):
    assert row.lines == []


@table(Row(pattern % "....", code, language) for language, pattern, code in CASES + CALLBACKS)
def test_four_dots_also_enter_callbacks(row):
    assert len(row.lines) == 1
