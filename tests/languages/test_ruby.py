"""Ruby: calls without parentheses, blocks, modifiers, hashes and here documents."""

import pytest

from guardlint import GuardlintError
from harness import findings
from marked import fixed_code, fixing, marked
from tables import table

PUSH = {"languages": ["bash"], "match": "git push --force ..."}
STAR = {"languages": ["sql"], "match": "SELECT * FROM $T"}

CASES = [
    ("rescue ...", "begin\n+rescue => e\n  a\n+rescue A\nend"),
    ("class $C < Job ... end", "+class A::B < Job\n  def a; end\nend\nclass C; end"),
    ("def $F ... end", "+def a\n  b\n  c\nend"),
    ("($P: Pool).end", "class A\ndef a = @p ||= Pool.new\n+def b = @p.end\ndef c = @q.end\nend"),
    ("($P: Pool).end", "class A\ndef a = @p = Pool.new\ndef b(x) = @p = x\ndef c = @p.end\nend"),
    (
        "$M.update_all(...)",
        "+A.update_all(a: 1)\n+A.b&.update_all a: 1\n+A.update_all\nA.update(1)",
    ),
    ("$M.update_all(...)", '+a.send(:update_all, 1)\n+a.try("update_all")\na.send(:update)'),
    ("Time.now", "+Time.now\n+::Time.now().utc\n+Time::now\nTime.zone.now\nMy::Time.now"),
    ("sleep(...)", "+sleep 1\n+Kernel.sleep(1)\n+sleep\na.sleep 1\ndef f(sleep) = sleep"),
    ("sleep $X", "+sleep(1)\n+sleep 1 if a"),
    ("binding.pry", '+binding.pry\n+"#{binding.pry}"\n# binding.pry\n=begin\nbinding.pry\n=end'),
    ("Net::HTTP.get(...)", "H = Net::HTTP\n+H.get(a)\n+::Net::HTTP.get a"),
    ("f(a: 1, b: 2)", '+f b: 2, a: 1\n+f({ :a => 1, "b": 2 })\nf("a" => 1, b: 2)\nf(a: 1)'),
    ("f(..., verify: false)", "+f a, b: 1, verify: false\nf a, verify: true"),
    ("f(..., a: 1, ...)", "+f b, c: 2, a: 1, d: 3"),
    ("f($X)", "+f(a: 1, b: 2)\n+f(1) { a }\n+f(1, &b)\nf(1, 2)"),
    ("f(:a)", '+f(:"a")\nf("a")'),
    (
        'f("a")',
        "K = 'a'.freeze\n+f K\n+f %q(a)\n+f '' 'a'\n+f \"\\x61\"\nk = 'a'\nb { k = c }\nf k",
    ),
    ('f("a\\n")', "+f(<<~A)\n  a\nA\nf(<<-A)\n  a\nA"),
    (
        '$M.where("...#{$X}...")',
        '+a.where("b = #{c}")\n+a.where <<~S\n b = #{c}\nS\na.where("b", c)',
    ),
    ("g()", "f(<<~A, <<~B)\n+  #{g}\nA\n+  #{g()}\nB"),
    ("$A.each { |$X| $X.save }", "+a.each do |b|\n  b.save\nend\na.each { |b| c.save }"),
    ("$A.each do\n  ...\n  $X.save\n  ...\nend", "+a.each { |b| c; b.save if d }\na.each { b }"),
    ("a. ... .c", "+a.b(1).d.c\nb.c"),
    ("if $C\n  return\nend", "+return if a\n+if a then return else b end\nreturn unless a"),
    ("rescue Exception\n  ...", "def f\n  a\n+rescue A, ::Exception => e\n  b\nrescue B\nend"),
    ("rescue\n  nil", "+a rescue nil\nbegin\n  a\n+rescue => e\n  nil\nend"),
    ("begin\n  ...\nrescue\nend", "def f\n+  a\nrescue\nend\nb do\n+  c\nrescue\nend"),
    ("def $F(...)\n  ...\nend", "+def a; end\n+def self.b(c, d: 1, &e) = f"),
    ("def $F\n  a\nend", "+def b() = a\ndef c(d) = a"),
    ("def $F(...)\n  f(...)\nend", "+def a\n  f <<~A\n  b\n  A\nend"),
    ("class $C < Base\n  ...\nend", "+class A::B < Base; c; end\nclass D; end"),
    ("rescue Exception", "begin\n  a\n+rescue Exception => e\n  b\nend"),
    ("rescue", "begin\n  a\n+rescue A => e\nrescue\n  b\nend"),
    ("rescue nil", "+a rescue nil\na rescue b"),
    ("raise $E, ...", '+raise A, "b"\n+raise(A)'),
    ('ENV["$K"]', '+ENV["A"]\nENV[a]'),
    ("$LOAD_PATH << $X", "+$LOAD_PATH << a\nb << a"),
    ("`...`", "+`a #{b}`\n+%x(a)\n'a'"),
    (
        PUSH,
        '+system "git push --force"\n+system("git", "push", "--force", a: b)\nputs "git push --force"',
    ),
    (
        PUSH,
        '+`git push --force #{a}`\n+Open3.capture2(*%w[git push --force])\n+sh "git push --force"',
    ),
    (
        STAR,
        '+q "SELECT * FROM #{a}"\nq(<<~SQL.squish)\n+  SELECT *\n  FROM a\nSQL\n+q %(SELECT * FROM a)',
    ),
]

FIXES = [
    ("Time.now", "Time.current", "a = Time.now.utc\n", "a = Time.current.utc\n"),
    ("$A.old(...)", "$A.new(...)", "a&.old 1, b: 2 do c end\n", "a&.new 1, b: 2 do c end\n"),
    ("f($X)", "f($X, 2)", "f 1\n", "f 1, 2\n"),
    ("f($X)", "f($X, 2)", "f(1) { a }\n", None),
    ("a.b", "a.b(1)", "a.b.c\n", "a.b(1).c\n"),
    ("a.b", "c", "a.b { d }\n", None),
    ("old($X)", "new $X", "old(1).a\n", "new(1).a\n"),
    ("$A.b($X)", "c $A, $X", "a.b(1).d\n", "c(a, 1).d\n"),
    ("$A.old", "$A.new", "a.send(:old)\n", None),
    ("old", "B.new", 'require "a"\nold\n', 'require "a"\nrequire "b"\nB.new\n', 'require "b"'),
]


@table(marked("ruby", CASES))
def test_the_rule_flags_the_marked_lines(row):
    assert row.lines == row.expected


@table(fixing("ruby", FIXES))
def test_a_fix_is_right_or_is_not_offered(row):
    assert fixed_code(row) == row.expected


@pytest.mark.parametrize("pattern", ["@$X = $Y", "f(:$X)"])
def test_a_hole_after_the_mark_of_a_field_or_a_symbol_is_refused(pattern):
    with pytest.raises(GuardlintError, match="a hole stands for a whole name"):
        findings(pattern, "@a = 1\n", "ruby")
