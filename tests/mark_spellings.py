"""Patterns that are found by a mark, each with awkward spellings of one match."""

MARKED = {
    "python": {
        "from $M import *": ["from m import *", "from m import*", "from m import \\\n  *"],
        "import $M": ["import m", "from m import (  # c\n  n)"],
        'f"..."': [
            *("f'{a}'", 'F"a"', "rf'''{a}'''", 'fR"{a}"', 'f""', "('a'  # c\n  f'{a}')"),
            "a if b else f'{a}'",
        ],
        'run(f"...")': ["run((f'{a}'))", "q = f'{a}'; run(q)"],
        '$F(f"...", 7)': ["g(f'{a}', 7)", "v = f'{a}'; w = v; g((w), 7)"],
        "$X[:]": ["a[:]", "a[ # c ]\n  : # d\n]", "a[\\\n:\\\n]", "f'{a[:]}'", "a[\f:\f]"],
        "$X[::-1]": ["a[::-1]", "a[ : : -(1)]"],
        "$X[$A, $B:]": ["a[0, 1:]", "a[0, (1) :  # c\n,]"],
        "{...}": ["{a}", "g({a: 1})", "f'{ {a} }'"],
        "if $C: return $X": ["if(a):return b", "if a: g()\n    elif b: return 1"],
        "@$D": ["@ d\n    def g(): return"],
    },
    "typescript": {
        "`${$X}`": ["g(`${a}`)", "g(`a${`${b}`}`)", "g(/`/, `${ /* ` */ a}`)"],
        "$F(`...`, 7)": ["g(`a`, 7)", "const t = `${a}`; g((t), 7)"],
        "() => {}": [
            *("g(() => {})", "g(function () { /* } */ })", "g(() => {;})", "g(() => { // c\n})"),
            *("g(() => {\u00a0})", "g(`a${() => {}}`)"),
        ],
        "$F(() => {}, 7)": ["const e = () => {}; g(e, 7)", "function h() {\n} g(h, 7)"],
        "if ($C) {}": ["if (a) {}", "if (a) { /* c */ } else b()", 'g("{ //"); if (a) {}'],
        "switch ($X) { case $A: }": ["switch (a) { case 1: }"],
        "$X = {}": ["a = {}", "a = ({ // c\n} as A)"],
        "<$T>$X": [
            "g(<A>a)",
            "g(< A /* c */ > a)",
            "return<A>a",
            "z = <<T>(a: T) => T>x",
            "z = <A extends B ? C : D>x",
        ],
        "(<$T>$X).$Y": ["(<A>a).b", "const { c } = <A>a"],
        "$A?.$B": ["a?.b", "a /* c */\n  ?. b", "a?.['b']", "g(`a${a?.b}`)"],
        "/$R/": ["g(/a/)", "if (a) /a/.test(b)"],
        'export * from "$M"': [
            *('export*from"m"', 'export /* c */\n* from "m"', 'export type * from "m"'),
        ],
        'import "$M"': ['import"m"', 'require /* c */ ("m")', 'import("m")', 'export {} from "m"'],
        'import * as $X from "$M"': ['import*as m from"m"', 'import d, * /* c */\n as m from "m"'],
        "@$D": ["class A { @d m() { g() } }"],
    },
    "go": {
        "$X.($T)": ["_ = a.(T)", "_ = a. /* c */ (T)", "_ = (a). // c\n\t(*T)"],
        "&$T{}": [
            *("_ = &T{}", "_ = & /* c */ T{ // d\n}", "_ = &(T{})", "_ = []*T{{}}"),
            *("_ = &myinterface{}", "_ = &struct{}{}", "_ = map[K]*T{a: /* c */ { }}"),
        ],
        "&$T{$V}": ["_ = a&&&T{1} != b", "_ = []*T{ // c\n{1}}", "type L []*T; _ = L{{1}}"],
        "$X[:]": ["_ = a[:]", "_ = a[ /* ] */ : /* c */ ]"],
        "$X[$A:]": ["_ = a[1:]", "_ = a[b[1]:\n]"],
        "$X[$A:$B]": ["_ = a[1:2]", "_ = a[b[1]:2]", "_ = a[']':2]", "_ = a[1 /* ] */ :2]"],
        "if $C {}": ["if a {}", "if a { // c\n}", "if a {;}", "if a == (T{1}) {\n\n}"],
        "switch $X { case $A: }": ["switch a { case 1: }"],
        'import . "$P"': ['import ."m"', "import (\n\t. /* c */ `m`\n)"],
    },
}


def is_top_level(code):
    """Say whether a spelling cannot stand in a function."""
    return code.startswith(("from m import", "export", "import")) and "import(" not in code
