"""Ruling hits out from the text around them loses no match, however the code is spelt."""

import random
import re

import pytest

from guardlint.project.project import open_project
from guardlint.scan.scan import scan
from harness import Folder, lesson, lines

# In code, `«x»` is an operand that may be wrapped or given a name, and `·` a place for a gap.
COMMON = {
    "$A == NIL": ["«a»·==·«NIL»", "«a» != «NIL»", "«NIL» == «a»", "«a» == «b»"],
    "len($X) == 0": ["«len»(·«a»·)·==·«0»", "«len(f(a, 'b)'))» == «0x0»", "«len»(a) == «10»"],
    "$D.get($K, NIL)": ["«d.get»(·«a»·,·«NIL»,·)", 'd.·get("a,", «NIL»)', "d.get(a, b, «NIL»)"],
    "tools.clock.now()": ["«tools.clock.now»(·)", "«tools.clock».·now()", "«tools».clock.now(1)"],
    "$X.rows(...).count()": ["«a.rows(1, [2]).count»()", "«a.rows»(f(g(h(i(1))))).·count()"],
    "use($A)": ["«use»(·«a»·)", "«use»(a, b)", "use(f(a, b))", "use()", 'use(",")'],
    "send($A, err, ...)": ["«send»(a,·«err»·)", "send(«err», a)", "send(a, «err», b)"],
    "$F(-1 * $A)": ["f(«-1 * 2»)", "f(«-1» * «a»)"],
    "sum($A + $B)": [
        "sum(«1·+·2»)",
        "sum(«a.b(c, d)»·+·e)",
        "sum(«a»·+ b)",
        "sum(a.b)",
        "sum(f(a))",
    ],
    "$X[-1]": ["«a»[·«-1»·]", "a[-«1»]", "a[«1»]", "a[i]"],
    "$A.size > 0": ["«a.size»·>·«0»", "«a.size» >= 0", "«a.size» > «1»"],
    "$A == $A": ["«a.b»·==·«a.b»", "«f(a, 1)»·== «f(a, 0x1)»", "a + b == a + b", '"a" == «"a"»'],
    "$A[len($A) - 1]": ["«a»[·«len»(«a»)·-·«1»]", "a.b[«len(a.b) - 1»]", "a[len(b) - 1]"],
    '$A == "ab"': ['a ==·«"ab"»', 'a == («"a"»·+·«"b"»)', 'a == "\\x61b"', 'a == «"abc"»'],
    "-1 != $X.find($S)": ["«-1»·!=·«a.find»(b)", "-«1» != «f(a, b)».·find(«c»)", "1 != a.find(b)"],
    "$X.find($S) != -1": ["«a.find(b)»·!=·«-1»", "«f(a).find»(·g(b, c)·) != -1", "«find»(b) != -1"],
    "($A + $B) * 2": ["(«a»·+·«f(b, c)»·)·*·«2»", "«1 + 2» * 2", "a + b * 2"],
    "wait(1000)": ["«wait»(·«1000»·)", "wait(«1e3»)", "wait(«1_000»)", "wait(«100»)"],
    "$X == tools.EOF": ["a == «tools.EOF»", "a == «tools».·EOF", "a == «EOF»", "a == c.EOF"],
    "same($A, NIL)": [
        "«same»(·f(a, [b]),·«NIL»·)",
        "a.same(b, «NIL»)",
        "other(a, «NIL»)",
        "other(same(a, «NIL»), «NIL»)",
    ],
    "$X.check($A, tools.EOF)": ["«a.b.check»(c,·«tools.EOF»)", "f(a).·check(«c», «tools».EOF)"],
    "show($A + $B.id)": ['show(«"x"·+·«a.b.id»»)', 'show(«a.c + "x" + «f(b).id»»)'],
    "keep($A.size == 1)": ["keep(««a.b».size»·== «1»)", "keep(«f(a == b).size» == 1)"],
    "keep($A < 2)": ["keep(«1·<·«2»»)", "keep(«-1 < 2»)", "keep(a < «2»)"],
    'log("x" + $A.id)': ['log(«"x" + «a.id»»)', 'log(«"x"» + a.id)'],
}
STATEMENTS = {
    "return NIL": ["return «NIL»", "return «a»"],
    "return -1": ["return «-1»"],
    "$A += 1": ["a += «1»", "a += «2»", "a -= 1"],
    "$A = $A + $B": [
        'a = «a·+·"x"»',
        'a.b = «(a.b) + "x"»',
        "a = «a»·+·«b»",
        "a.b = «a.b» + f(c, d)",
        "a = b + a",
    ],
    "tools.$F = $F": ["«tools».a = «a»", "tools.·a = b"],
    "tools.level = $V": ["«tools».level = 1", "tools.level += 1"],
}
JAVASCRIPT = {
    "$X as any": ["«a» as any", "<any>«a»", "a as unknown as any", "f<any>(a)"],
    "$X.get($K)!": ["«a.get(b)»!", "a?.get<T>(b)!", "a.get(b) != c", "a['get'](b)!"],
    "($X as any).$Y": ["(«a» as any)·.b", "(<any>(·a)).b", "(< any >a)?.b"],
    "$A.length === 0": [
        "«a.length»·===·«0»",
        "«a»?.length! === 0",
        'a[«"length"»] === 0',
        "vars === 0",
    ],
    "$A ? $A : $B": [
        "«a.b»·?·«a.b»·: c",
        "a ? b : a",
        "f<A, B>(a) ? f<A, B>(a) : b",
        "a?.b ? a.b : c",
    ],
    "$A.push(...$B)": ["«a.push»(·...·«b»)", "a.push(b)", "a.push(...b, c)"],
    "$A == $A": [
        "a.b == a['b']",
        "(a as T) == a",
        "f(a as T) == f(a)",
        "1.e1 == 10",
        "a?.b == a.b",
    ],
    "$A[$A]": ["(a, b)[a, b]", "a.b[«a.b»]"],
    "$A && $A.$B": [
        "f(a) && «f(a).b»",
        "a.b && (a.b).c",
        "(a || b) && (a || b).c",
        "«a»·&&·«a.b»",
        "x && a && a['b']",
        "a && b.a",
    ],
    "$A < 0": ["«a»·< «0»", "f<A>(0)"],
    "new Date()": ["new «Date»(·)", "new Date", "(new Date)(1)", "new window.Date()"],
    "$A ? true : false": ["«a»·?·«true»·:·«false»", "a ? «false» : «true»", "a ? true : b"],
    "$X!": ["«a»·!", "a! == b", "a !== b", "new A!(b)"],
    "$X!.$Y": ["«a»!.b"],
    "!!$X": ["!·!a", "!«!1»", "!a"],
    "!($A == $B)": ["!·(«a.b»·== c)", "!«1 == 2»", "!a && b == c", "!(f(a)·== b)"],
    "all($A || $B)": ["all(«a»·||·b)", "all(a && b || c)", "all(a && b)"],
    "$A || []": ["a ||·«[·]»", "a || b", "a || [,]", "a || [b]"],
    "$F([], $A)": ["f(·«[·]»,·a)", "f([a], b)", "f(a[0], b)"],
    "[...$A]": ["[·...·«a»]", "[, ...a]", "[a]"],
    "return null": ["() =>·«null»"],
    "return -1": ["() =>·«-1»"],
    'typeof $X === "string"': ['«typeof a»·===·«"string"»', "typeof a === `string`"],
    "use($A)": ["use?.(a)", "use<A, B>(a)", "use(f<A, B>(a))", "use(/,/)", "use(`,`)"],
    "wait(1000)": [
        *("`${wait(«1000»)}`", "`${`}` + wait(1000)}`", "`${f('`', wait(1000))}`"),
        *("a! / wait(«1000») / 2", "a + /'/.b(wait(«1000»), /'/)", "a + /[/*]/ + wait(«1000»)"),
    ],
    "tools.clock.now()": ['tools[«"clock"»].now()', "tools?.clock!.now()", "now()", "at()"],
    "process.env.$X": ["«process.env».A", "env.A", "vars.A", "«process»['env'].A"],
}
PYTHON = {
    "$A is not None": ["a is·not·«None»", "a is «None»"],
    "True if $A else None": ["«True»· if a else ·«None»", "«None» if a else «True»"],
    "wait(1000)": [
        "f'{wait(«1000»)}'",
        'f"{g("a", wait(«1000»))}"',
        "'wait(1000)'",
        "rf'''{wait(1000)}'''",
    ],
    "$A if $A else $B": [
        "«a.b» ·if ·«a.b» else c",
        "a if b else a",
        "{a: b} if «{a: b}» else c",
        "f(a for a in b) if f(a for a in b) else c",
        "(lambda: a) if (lambda: a) else b",
    ],
    "use(*$A)": ["use(·*·«a»)", "use(a)", "use(**a)"],
    "use(**$A)": ["use(·**·«a»)"],
    "$A or []": ["a or ·«[·]»", "a or b"],
    "$X = []": ["a := «[·]»", "a := [b]"],
    "$F({} == $A)": ["f(«{·}»·== a)", "f({a: b} == c)"],
    "lambda $A=[]: $B": ["lambda a=·«[·]»: b", "lambda a=[b]: c"],
    "$X[::-1]": ["«a»[::·«-1»]", "a[::-«1»]", "a[:-1]"],
    "not $A in $B": [
        "not ·«a»· in b",
        "a not in b",
        "not «'a' in 'b'»",
        "not a.b(c) in d",
        "not «(a or b) in c»",
        "not f(a for a in b) in c",
        "not a and b in c",
    ],
    "not $A": ["not ·inner", "a is (not b)", "a is not b", "this or not b", "not a and b"],
    "all($A or $B)": ["all(«a»· or b)", "all(a and b or c)", "all(a and b)"],
    "return None": ["lambda:·«None»"],
    "return -1": ["lambda a:·«-1»"],
    "use($A)": ["use(lambda a, b: 1)", "use(a for a, b in c)", "builtins.use(a)", "use(''',''')"],
    "use($A, k=None)": ["use(a, k=«None»)", "use(k=«None», *a)"],
    "tools.clock.now()": ["now()", "at()", "c.now()", "f'{tools.clock.now()}'"],
}
GO = {
    "use($A)": ["use[T](a)", "use(T{1, 2})", "use(`,`)", "use(a...)"],
    "tools.clock.now()": ["c.clock.now()", "clock.now()"],
}
# By suffix: the language, its null, its own cases, gaps, wrappers, ways to bind a name, and imports.
LANGUAGES = {
    "py": (
        *("python", "None", PYTHON),
        [" ", "\n", " # a, b)\n", " \\\n"],
        ["({})", "(\n{} # c\n)"],
        ["{} = {}", "{}: T[f(a=2)] = {}", "z = {} = {}  # c", "f(({} := {}))", "{} = \\\n {}"],
        [
            *("from tools.clock import now", "from tools.clock import (\n a,\n now as at,\n)"),
            *("import tools.clock as c", "from tools \\\n import clock as c"),
            "from tools.clock import *",
        ],
    ),
    "ts": (
        *("typescript", "null", JAVASCRIPT),
        [" ", "\n", " // a, b)\n", "/* , */"],
        ["({})", "({})!", "({} as T)", "(<T>({}))"],
        [
            "const {} = {}",
            "let z = 1,\n {}: T | (() => U) =\n {}, y",
            "const {} /* c */ = // d\n {};",
            "const {}: {{\n a: T,\n b: U\n}} = {}",
            "const {}:\n | A\n | B = {}",
        ],
        [
            *("const { now } = tools.clock", "const { clock: { now: at } } = tools"),
            *("import { now as at } from 'tools/clock'", "const { env: vars } = process"),
            *("const { env } = require('node:process')", "const { env: { B } } = process"),
            *(
                "const { length: vars } = f(a)",
                "import c from 'tools'",
                "const c = require('tools')",
            ),
        ],
    ),
    "go": (
        *("go", "nil", GO),
        [" ", "/* , */"],
        ["({})"],
        [
            "{} := {}",
            "var z, {} = 1, {}",
            "const {} T = {}",
            "{}, z := // c\n {}, 1",
            "z, {} := f(g(h(i(j(1))))),\n {}",
        ],
        ['import c "a/tools"', 'import . "a/go-tools"'],
    ),
}
FUNCTIONS = {
    "py": "def f{}():\n {}",
    "ts": "function f{}() {{\n {}\n}}",
    "go": "func f{}() {{\n {}\n}}",
}


def cases(suffix):
    _, null, own, *_ = LANGUAGES[suffix]
    for table in (COMMON, STATEMENTS, own):
        for pattern, codes in table.items():
            for code in codes:
                code = code.replace("'b)'", '"b)"').replace("[2]", "b[2]").replace("NIL", null)
                yield pattern.replace("NIL", null), code if table is STATEMENTS else f"g({code})"


def spelt(rng, suffix, code):
    """Return some statements that say the same as the code."""
    _, _, _, gaps, wrappers, binders, _ = LANGUAGES[suffix]
    before = []

    def operand(found):
        if rng.random() < 0.25:
            name = f"{rng.choice('nnné')}{rng.randrange(10**6)}"
            before.append(rng.choice(binders).format(name, found[1]))
            return f"«{name}»"
        return rng.choice(wrappers).format(found[1]) if rng.random() < 0.25 else found[1]

    while "«" in code:
        code = re.sub("«([^«»]*)»", operand, code)
    code = re.sub("·", lambda _: rng.choice(gaps) if rng.random() < 0.3 else "", code)
    return (";\n " if suffix == "ts" else "\n ").join([*before, code])


@pytest.mark.parametrize("suffix", LANGUAGES)
def test_no_spelling_is_ruled_out_that_a_walk_of_every_node_finds(tmp_path, suffix, files=150):
    rng, (language, *_, imports) = random.Random(files), LANGUAGES[suffix]
    patterns, codes = zip(*cases(suffix), strict=True)
    folder = Folder(tmp_path).write({"guardlint.toml": "builtin = false\n"})
    for number, pattern in enumerate(dict.fromkeys(patterns)):
        folder.write(
            {f"playbook/r{number}.md": lesson({"languages": [language], "match": pattern})}
        )
    for number in range(files):
        # Which word leads depends on how often each stands in the file.
        words = re.findall(r"\w+|==|\[", " ".join(rng.sample(patterns, 6)))
        parts = ["package a"] * (suffix == "go") + rng.sample(imports, rng.randrange(2))
        for at, code in enumerate(rng.sample(codes, 4)):
            parts.append(FUNCTIONS[suffix].format(at, spelt(rng, suffix, code)))
        parts.append(("# " if suffix == "py" else "// ") + " ".join(rng.sample(words, 5) * 40))
        text = rng.choice(["", "\ufeff"]) + "\n".join(parts) + "\n"
        path = tmp_path / f"src/{number}.{suffix}"
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, newline=rng.choice(["\n", "\n", "\r\n", "\r"]))
    fast = scan(open_project(tmp_path, cache=False))
    project = open_project(tmp_path, cache=False)
    project.checker().exhaustive = True
    walked = scan(project)
    assert {f[:5] for f in fast.findings} == {f[:5] for f in walked.findings}
    assert len({f.lesson for f in walked.findings} - {"unparsed-code"}) >= len(set(patterns)) - 2


PADDING = {
    "python": "".join(f"def f{n}(a):\n    return ordinary(a, {n})\n" for n in range(60)),
    "typescript": "".join(f"function f{n}(a) {{ return ordinary(a, {n}) }}\n" for n in range(60)),
}


@pytest.mark.parametrize(
    "path, pattern, code",
    [
        ("a.ts", "$X as any", "const b = <any>( a )"),
        ("a.ts", "$X as any", "const b = < any >a"),
        ("a.ts", "$X as any", "function g() { return<any>a }"),
        ("a.ts", "$X as any", "if (a) <any>b"),
        ("a.ts", "$A === 0", f"const n: {'T | ' * 90}U = 0; a === n"),
        ("a.ts", "$A === 0", "`${(() => { const n = 0; return a === n })()}`"),
        ("a.ts", "$A === now", 'import { "now" as at } from "m"; a === at'),
        ("a.ts", "use($A, $B)", "use(a! / 2, b / 3)"),
        ("a.ts", "use(1)", "// a\u2028use(1)"),
        ("a.ts", "$A === null", "/[/*]/ === null"),
        ("a.ts", "$A === 0", "g(a + /[/*]/); const n /* c */ = 0; a === n"),
        ("a.ts", "$A.catch(1)", "g(b + /[/*]/); a./* c */ catch(1)"),
        ("a.py", 'log("x" + $A.id)', 'n = "x" + (a.id); log(n)  # log log log log'),
        ("a.ts", "($A + $B) * 2", "const n = 1 + 2; g(n! * 2)"),
        ("a.ts", "$A.use(1)", "g(b + /[/*]/); a./* c */use(1)"),
        ("a.ts", "$A === 0", "function g() { a === n }; const n: keyof\n typeof b = 0"),
        ("a.tsx", "use(1)", "const A = <p>don't {use(1)}, won't</p>"),
        ("a.tsx", "use(1)", "const A = <a>http://b.c {use(1)}</a>"),
        ("a.tsx", "use(1)", "const A = <p>src/*.ts {use(1)}</p> /* c */"),
        ("a.tsx", "$A.catch(1)", "const A = <p>it's {a./* it's */catch(1)}</p>"),
        ("a.tsx", "use($A)", "use(<p>a, b) c</p>)"),
        ("a.tsx", "$A === 0", "const A = <p>don't</p>, n = 0, b = 'c'; a === n"),
        ("a.py", "use($A)", 'use(f"{a["b,c"]}")'),
        ("a.py", "use(1)", "f\"{a} {d['}'] + use(1)}\""),
        ("a.py", "use(1)", 'f"}}{a:{b}}{use(1)}"'),
        ("a.ts", "use(1)", "`{a} ${/}/.test(use(1))}`"),
        ("a.ts", "$P.catch($H)", "const { catch: c } = p; c(h)"),
        ("a.ts", "$P.size === 0", "(p.size as size) === 0"),
        ("a.py", "$A == $A", "... == ..."),
        ("a.py", 'log("x" + $A.id)', 'm = a.id; n = "x" + m; log(n)  # log log log log log log'),
        ("a.ts", "return $A.b()", "function g() { return.5.b() } // return return return"),
        ("a.py", "$A = $A + $B", "a: int = a + 1"),
        ("a.py", "$A[$A]", "(a := b)[a := b]"),
        ("a.py", "log($A + $B)", 'n = a.b + ("x"); log(n)  # log log log log'),
        ("a.py", "$A == 0", 'f"{(n := 0)}"; a == n'),
        ("a.py", "tools.now()", "é = tools; é.now()  # now now now now now now"),
    ],
)
def test_text_that_looks_like_something_else_hides_no_match(path, pattern, code):
    language = "python" if path.endswith(".py") else "typescript"
    padding = PADDING[language]
    assert lines(pattern, f"{padding}{code}\n", language, path) == [padding.count("\n") + 1]


def test_a_comment_mark_on_a_line_of_jsx_text_hides_no_match():
    code = "const A = <pre>\n/**\n</pre>\nuse(1) /* c */\n"
    assert lines("use(1)", code + PADDING["typescript"], "typescript", "a.tsx") == [4]


def test_a_value_is_followed_where_jsx_text_looks_like_the_start_of_a_comment():
    code = "const A = <p>src/*</p>\nconst n:\n | B\n | C = 0 /* c */\na === n\n"
    assert lines("$A === 0", code + PADDING["typescript"], "typescript", "a.tsx") == [5]


def test_many_holes_in_a_long_chain_do_not_multiply_the_looks():
    chain = "+".join("a" * 150)
    assert lines("$A + $B + $C + $D + $E + $F + None", f"x = {chain}\nx = {chain} + None\n") == [2]


def test_a_function_is_followed_to_its_name_from_its_own_keyword():
    code = "package a\n// handle handle handle handle\nfunc f() {}\nvar _ = handle(f)\n"
    code += "var b = handle(c)\n" * 30
    assert lines("handle(func() { ... })", code, "go") == [4]
