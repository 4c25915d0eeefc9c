"""`node` and `verbatim`."""

import pytest

from guardlint import GuardlintError
from harness import findings, lesson
from tables import Row, table

FINALLY = """\
def f():
    try:
        return 1
    finally:
        def g():
            return 2
        if a:
            return 3
"""
RETURNS = {"kind": "return_statement"}
IN_FINALLY = {"kind": "finally_clause"}
UNTIL_FUNCTION = {"stop-by": {"kind": "function_definition"}}
# Long enough to be parsed in pieces, were it not for `node`.
LONG = "def f():\n    pass\n" * 200


def node(code, language="python", *, expected, **keys):
    keys = {key.rstrip("_").replace("source", "code"): value for key, value in keys.items()}
    return Row({"node": keys}, code, language, expected=expected)


@table(
    [
        node(FINALLY, **RETURNS, expected=[3, 6, 8]),
        node(FINALLY, **RETURNS, inside=IN_FINALLY, expected=[]),
        node(FINALLY, **RETURNS, inside={**IN_FINALLY, "stop-by": "end"}, expected=[6, 8]),
        node(FINALLY, **RETURNS, inside=IN_FINALLY | UNTIL_FUNCTION, expected=[8]),
        node(FINALLY, **IN_FINALLY, has={"code": "return 2", "stop-by": "end"}, expected=[4]),
        node(FINALLY, **IN_FINALLY, has={"code": "return 2", **UNTIL_FUNCTION}, expected=[]),
        node(LONG + "x = lambda: 1\n", kind="lambda", expected=[401]),
        node(
            "a = b\nb = a\n", kind="assignment", has={"field": "left", "regex": "a"}, expected=[1]
        ),
        node("a = b\nb = a\n", source="a", inside={"field": "right", "regex": "="}, expected=[2]),
        node("f(\na,\nb,\n)\n", kind="identifier", position=-1, expected=[3]),
        node("f(1)\nf(a)\n", source="f($X)", where={"$X": {"kind": "integer"}}, expected=[1]),
        node(
            "a.map { |v| v.b }\na.map { |v| w.b }\n",
            "ruby",
            source="$_.map { |$V| $V.b }",
            expected=[1],
        ),
        node("a == a\na == b\nf( 1 ) == f(1)\n", source="$X == $X", expected=[1, 3]),
        node("f()\nf(k=1)\nf( # why\n1)\nf(1, 2)\n", source="f($_)", expected=[2, 3]),
        node("f()\nf(1)\nf(1, 2, 3)\n", source="f($_, $...)", expected=[3]),
        node("from os import sep\nsep\nos.sep\n", source="os.sep", expected=[3]),
        node("a()\nb()\nc()\n", source=["a()", "b()"], not_={"regex": "^b"}, expected=[1]),
        node(
            "#[a]\n#[b]\nstruct A;\nstruct B;\n",
            "rust",
            kind="struct_item",
            follows={"regex": "a", "stop-by": {"not": {"kind": "attribute_item"}}},
            expected=[3],
        ),
        node(
            "class A {\n  n = 1\n}\nn = 1\n",
            "typescript",
            source="class C { $N = 1 }",
            part="public_field_definition",
            expected=[2],
        ),
        Row(
            {"match": "f($X)", "where": {"$X": {"pattern": {"node": {"kind": "list"}}}}},
            "f([1])\nf((1,))\n",
            expected=[1],
        ),
        Row({"verbatim": "# ?old"}, "a  # old\nb  # new\n'#old'\n", expected=[1, 3]),
        Row(
            {"match": "f()", "not-inside": {"verbatim": ".*# ok"}}, "f() # ok\nf()\n", expected=[2]
        ),
        Row(
            {"match": "f($X)", "where": {"$X": {"verbatim": "^'"}}},
            "f('a')\nf(\"a\")\nA = 'a'\nf(A)\n",
            expected=[1],
        ),
    ]
)
def test_the_rule_flags_these_lines(row):
    assert row.lines == row.expected


def test_a_fix_fills_in_what_the_node_captured(project):
    rule = {"languages": ["python"], "node": {"code": "f([$A, $...B])"}, "fix": "f(($A, $...B))"}
    project.write({"playbook/tuple.md": lesson(rule), "a.py": "f([1, 2, 3])\n"})
    project.run("check", "--select", "tuple", "--fix", "--unsafe-fixes")
    assert (project.root / "a.py").read_text() == "f((1, 2, 3))\n"


@pytest.mark.parametrize(
    ("keys", "language", "cause"),
    [
        ({"kind": "lamda"}, "python", "Did you mean `lambda`"),
        ({"has": {"field": "nme", "regex": "a"}}, "python", "no field `nme`"),
        ({"code": "f("}, "python", "does not parse"),
        ({"kind": "pair"}, "yaml", "no grammar"),
        ({"has": {"stop-by": "end"}}, "python", "tests nothing"),
    ],
)
def test_a_wrong_node_is_refused(keys, language, cause):
    with pytest.raises(GuardlintError, match=cause):
        findings({"node": keys}, "", language)


def test_a_parameter_or_an_arrows_body_has_the_origin_of_its_name():
    rule = {"match": "$N", "where": {"$N": {"verbatim": "^a$", "origin": "undeclared"}}}
    code = "function f(a) {}\nconst g = (a) => a\nh(a)\n"
    assert [each.line for each in findings(rule, code, "typescript")] == [3]
