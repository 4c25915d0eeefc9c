"""Operators hold their operands as the language says, whatever the grammar's tree does."""

from random import Random

import pytest

from guardlint.project.plugins import load_plugins
from guardlint.syntax import tree as t
from guardlint.syntax.source import Source
from tables import Row, table

LANGUAGES = load_plugins().languages


def java(code):
    return f"class A {{ A() {{ {code} }} }}"


# A language, a pattern, and code in which it is found once.
FOUND = [
    ("kotlin", "Files.exists(...)", "if (!Files.exists(p)) go()"),
    ("kotlin", "BuildConfig.DEBUG", "if (!BuildConfig.DEBUG) go()"),
    ("kotlin", "flags.enabled(...)", "val b = ok && !flags.enabled(1)"),
    ("kotlin", "File($P).exists()", "if (!File(p).exists()) go()"),
    ("kotlin", "!$X.isEmpty()", "val b = !a.b.isEmpty()"),
    ("kotlin", "a[0]", "val b = -a[0]"),
    ("kotlin", "a.count", "++a.count"),
    ("kotlin", "xs.any { ... }", "val b = !xs.any { it }"),
    ("kotlin", "Json.decode(...)", "val t = cached ?: Json.decode<User>(s)"),
    ("kotlin", "decode(...)", "if (a == decode<Int>(s)) go()"),
    ("kotlin", "decode(s)", "decode<a.B>(s)"),
    ("kotlin", "decode(s)", "val t = a to decode<Int>(s)"),
    ("kotlin", "decode<Int>(...)", "val t = !decode<Int>(s)\nval u = decode<Long>(s)"),
    ("kotlin", "decode<Int>($X)", "val t = a ?: decode<Int>(s + 1)"),
    ("kotlin", "size() * 2", "val t = a + size<T>() * 2"),
    ("kotlin", "a < b", "val t = a < b || c > (d)"),
    ("typescript", "session.user.isAdmin", "if (ready && session.user!.isAdmin) go()"),
    ("typescript", "session.user.isAdmin", "if (!session.user!.isAdmin) go()"),
    ("typescript", "process.env.$K!", 'const url = "https://" + process.env.HOST!'),
    ("typescript", "m.get(k)!", "const c = a ?? m.get(k)!"),
    ("typescript", "c * d", "x = a && b! + c * d!"),
    ("typescript", "a.b", "typeof a!.b"),
    ("typescript", "a.b", "++a!.b"),
    ("typescript", "a.b.c", "x = <T>a.b!.c"),
    ("typescript", "raw as Row", "const r = cached ?? raw as Row"),
    ("typescript", "b satisfies T", "x = a || b satisfies T"),
    ("typescript", "(a + b) as T", "x = a + b as T"),
    ("typescript", "load(...)", 'const b = !load<User>("/u")'),
    ("typescript", "await load(...).json()", 'await load<User>("/u").json()'),
    ("typescript", "new a.B(url)", "x = new a!.B(url)"),
    ("typescript", "new A(url)", "x = new A!(url)"),
    ("typescript", "a.b", "class C implements a.b.D<T> {}"),
    ("python", "glob.glob(...)", 'files = [*glob.glob("*.a")]'),
    ("python", "os.scandir(...)", "names = {*os.scandir(root)}"),
    ("python", "sys.argv[1:]", "run([*sys.argv[1:]])"),
    ("python", "os.listdir(...)", "c = *os.listdir(p), 1"),
    ("python", "os.listdir(...)", "print(1, *os.listdir(p))"),
    ("python", "a + b", "[*a + b]"),
    ("python", "b & c", "a ^ b & c"),
    ("python", "await f()", "await f() ** 2"),
    ("python", "b if c else d", "(a := b if c else d)"),
    ("python", "Color.RED", "match c:\n    case Color.RED: pass"),
    ("go", "NewSet(...)", "var s = NewSet[string]()"),
    ("go", "cache.New(...)", "var s = cache.New[string](1, 2)"),
    ("go", "cache.New()", "var s = cache.New[string, int]()"),
    ("go", "Must(x, y)", "var s = Must[int, string](x, y)"),
    ("go", "Must(x)", "var s = Must[[]pkg.T](x)"),
    ("go", "Must(x)", "var s = *Must[Set[T]](x)"),
    ("go", "Must[int](...)", "var s, u = Must[int](), Must[bool]()"),
    ("go", "$H[$K](...)", "var s = handlers[k](x)"),
    ("go", "handlers[$K]", "var s = s2(handlers[k](x))"),
    ("go", "run(...)", 'func f(i int) { run[i](); run["a"](); run() }'),
    ("java", "super($X)", java("super(a);")),
    ("java", "this(...)", java("this(a, b);")),
    ("java", "Base.super.get($X)", java("Base.super.get(a);")),
    ("java", "$O.size", java("f(Base.super.size);")),
    ("java", "$C.class", java("f(a.B.class);")),
]


@table(Row(pattern, code + "\n", language) for language, pattern, code in FOUND)
def test_the_pattern_is_found_once(row):
    assert len(row.lines) == 1


# For each language, its operators from the loosest to the tightest.
LEVELS = {
    "typescript": [
        *(["{} || {}"], ["{} && {}"], ["{} === {}"], ["{} + {}", "{} - {}"], ["{} * {}"]),
        ["!{}", "typeof {}", "await {}"],
        ["{}!", "{}.p", "{}(x)", "{}[0]", "{}?.q"],
    ],
    "kotlin": [
        *(["{} || {}"], ["{} && {}"], ["{} == {}"], ["{} ?: {}"], ["{} to {}"], ["{} + {}"]),
        *(["{} * {}"], ["! {}", "- {}"]),
        ["{}!!", "{}.p", "{}.f(x)", "{}.g<T>(x)", "{}.h<T>()", "{}[0]", "{}?.q"],
    ],
    "python": [
        *(["{} or {}"], ["{} and {}"], ["not {}"], ["{} | {}"], ["{} ^ {}"], ["{} & {}"]),
        *(["{} + {}"], ["{} * {}"], ["- {}"], ["{}.p", "{}(x)", "{}[0]"]),
    ],
}


def expression(random, levels, lowest, depth):
    """Return an expression as people write it, and with parentheses around each operand."""
    if depth == 0 or lowest == len(levels):
        return "a", "a"
    level = random.randrange(lowest, len(levels))
    form = random.choice(levels[level])
    operands = [expression(random, levels, level + i, depth - 1) for i in range(form.count("{}"))]
    return form.format(*(o[0] for o in operands)), form.format(*(f"({o[1]})" for o in operands))


def structure(node):
    if node.kind == t.GROUP:
        return structure(node.children[0])
    return node.kind, node.value, [structure(child) for child in node.children]


@pytest.mark.parametrize("name", LEVELS)
def test_parentheses_that_change_nothing_give_the_same_tree(name):
    language, random = LANGUAGES.named(name), Random(name)
    around = "x = [*{}]\n" if name == "python" else "x = {}\n"
    for _ in range(300):
        plain, grouped = expression(random, LEVELS[name], 3 if name == "python" else 0, 4)
        one, other = (
            Source(f"a{language.suffixes[0]}", around.format(code).encode(), language).root
            for code in (plain, f"({grouped})")
        )
        assert structure(one) == structure(other), plain


def test_a_comment_after_a_function_is_no_part_of_it():
    code = b"f(\n  () => {\n    g()\n  } // why\n)\n"
    root = Source("a.ts", code, LANGUAGES.named("typescript")).root
    assert root.at(code.index(b"=>")).text == "() => {\n    g()\n  }"
