"""Terraform: blocks are matched by structure, and expressions as code."""

from marked import fixed_code, fixing, marked
from tables import table

BUCKET = 'resource "bucket" "$N" { ... }'
PUSH = {"languages": ["bash"], "match": "git push --force ..."}

CASES = [
    (
        {"match": "destroy = true", "inside": BUCKET},
        'resource bucket a {\n+destroy = "true"\n}\nresource "user" "b" {\ndestroy = true\n}',
    ),
    (
        'resource "bucket" $N {\n  b = 2\n  a = 1\n}',
        '+resource "bucket" "a" {\na = 1\nc = 3\nb = 2\n}',
    ),
    ('resource "bucket" $N {\n  ...\n  a = 1\n  ...\n}', '+resource "bucket" "a" { a = 1 }'),
    (
        {"match": BUCKET, "not-has": "lifecycle { keep = true }"},
        '+resource "bucket" "a" {}\nresource "bucket" "b" {\nlifecycle {\nkeep = true\n}\n}',
    ),
    (
        {"match": 'resource "$T" "$N" { ... }', "where": {"T": "^aws_s3$", "N": "^a$"}},
        '+resource "aws_s3" "a" {}\nresource "aws_s3" "b" {}\nresource "aws_iam" "a" {}',
    ),
    ("a {\n  ...\n  b {\n    ...\n    c = 1\n  }\n  ...\n}", "+a {\nd = 1\nb {\nc = 1\n}\n}"),
    ("a = 1\nb = 2", "+c {\nb = 2\nd = 3\na = 1\n}\ne {\na = 1\n}"),
    ('module "$M" { ... }', '+module "a" { source = "b" }\nvariable "a" {}'),
    (
        "ingress { port = 22 }",
        'a {\n+dynamic "ingress" {\nfor_each = b\ncontent { port = 22 }\n}\n}',
    ),
    ('cidr = [..., "0.0.0.0/0", ...]', 'locals { all = ["0.0.0.0/0"] }\na {\n+cidr = local.all\n}'),
    (
        'acl = "public"',
        'a {\n+acl = "${"public"}"\nb = {\n+"acl" : "public"\n}\n}\n# acl = "public"',
    ),
    ('Action = "*"', 'a = jsonencode({ S = [{\n+Action = "*"\n}] })'),
    ("var.secret", '+a = "b${var.secret}"\n+c = 1 + var["secret"].d[0]'),
    (
        "var.secret",
        '+e = "%{ if var.secret }f%{ endif }"',
    ),
    (
        "var.secret",
        "a = <<-E\n  var.secret\n+  ${var.secret}\n  E\n+b = [for c in (var.secret) : c]",
    ),
    ("file(...)", '+a = trim(file("b"))\nc = filemd5("d")'),
    ("$A == $A", "+a = b.c == b.c ? 1 : 0\nd = b.c == b.d"),
    ('a = "b\\n"', "+a = <<-E\n    b\n  E"),
    ('a = " b"', 'x {\n+a =   " b"\n}\na = "b"'),
    (PUSH, 'a {\nprovisioner "local-exec" {\n+command = "git push --force ${b}"\n}\n}'),
    (
        PUSH,
        'a {\ncommand = "git push --force"\n}',
    ),
    (PUSH, "user_data = <<-E\n  #!/bin/bash\n+  git push --force\nE"),
]

FIXES = [
    ("a = true", "a = false", "b {\n  a   = true # c\n}\n", "b {\n  a   = false # c\n}\n"),
    ("list($A)", "tolist([$A])", "a = list(1)\n", "a = tolist([1])\n"),
    ("a = 1", "a = 2", "locals { b = 1 }\nc { a = local.b }\n", None),
]


@table(marked("terraform", CASES))
def test_the_rule_flags_the_marked_lines(row):
    assert row.lines == row.expected


@table(fixing("terraform", FIXES))
def test_a_fix_is_right_or_is_not_offered(row):
    assert fixed_code(row) == row.expected
