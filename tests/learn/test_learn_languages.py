"""`add-lesson` learns from a fix in each language, and the rule finds another spelling."""

import pytest

from incidents import fixed, flagged, learn

# A file, the code around a fix, the fix's two sides, and the same mistake in another file.
FIXES = [
    (
        *("a.rs", "async fn f() {\n    %s;\n}\n"),
        *("std::thread::sleep(WAIT)", "tokio::time::sleep(WAIT).await"),
        "use std::thread::sleep; fn g() { m!(sleep(a)); }",
    ),
    (
        *("A.cs", "class A {\n  object F() => %s;\n}\n", "DateTime.Now", "DateTime.UtcNow"),
        "class B { object G() => System.DateTime.Now; }",
    ),
    (
        *("a.rb", "def f(user)\n  user.%s :name, params[:name]\nend\n"),
        *("update_attribute", "update_column", "a&.update_attribute(:b, 1)"),
    ),
    (
        *("a.php", "<?php\nfunction f($ids, $id) {\n  return in_array($id, $ids%s);\n}\n"),
        *("", ", true", "<?php \\in_array(1, $_GET);"),
    ),
    (
        *("a.tf", 'resource "aws_db" "main" {\n  engine = "pg"\n%s}\n', "", "  encrypted = true\n"),
        'resource aws_db b { engine = "my" }\nresource aws_vpc c {}',
    ),
]


@pytest.mark.parametrize(
    ("path", "around", "bad", "good", "other"), FIXES, ids=[f[0] for f in FIXES]
)
def test_the_learnt_rule_finds_the_same_mistake_elsewhere(project, path, around, bad, good, other):
    commit = fixed(project, path, around % bad, around % good, {f"other/{path}": f"{other}\n"})
    learn(project, "--from-commit", commit)
    assert flagged(project) == [f"other/{path}:1"]
